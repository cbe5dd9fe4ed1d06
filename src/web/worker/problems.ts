/** The checker's findings in a disassembly, which has no source lines. */
import { type Finding, fullName, type Site } from '../../check/findings.js';
import type { Problem } from '../protocol/listing.js';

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
