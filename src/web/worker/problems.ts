/** The assembler's diagnostics and the checker's findings, in the one form that the page shows. */
import { type Finding, fullName, type Site } from '../../check/findings.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import type { Problem } from '../protocol/listing.js';

export function problemOfDiagnostic({ severity, message, place, notes = [] }: Diagnostic): Problem {
  return {
    severity,
    message,
    line: place?.line,
    column: place?.column,
    relatedLine: notes.at(-1)?.place?.line,
    notes: notes.map((note) => (note.place ? `line ${note.place.line}: ${note.message}` : note.message)),
  };
}

/** `lineOf` finds a site in the text that is shown. */
export function problemOfFinding(finding: Finding, lineOf: (site: Partial<Site>) => number | undefined): Problem {
  const { severity, message, fix, cause, source = [] } = finding;
  const where = (site: Site) => (site.source ? `line ${lineOf(site)}` : `at ${site.address.toString(16)}`);
  return {
    severity,
    message,
    rule: fullName(finding),
    line: lineOf(finding),
    relatedLine: source.length > 1 ? source.at(-1)?.line : undefined,
    notes: [...(cause ? [`${where(cause)}: ${cause.message}`] : []), `fix: ${fix}`],
  };
}
