import type { Diagnostic, SourcePlace } from '../core/diagnostics.js';
import { hex, plural } from '../core/text/text.js';
import { Confidence } from '../sync/model.js';

export const RULE_NAMES = [
  'missing-wait',
  'hazard',
  'register-count',
  'lds-size',
  'uninitialized-register',
  'metadata-mismatch',
  'entry-alignment',
  'missing-end',
] as const;
export type RuleName = (typeof RULE_NAMES)[number];

/** An error is certain, and a warning is likely. */
export type Severity = 'error' | 'warning';

export const severityOf = (confidence: Confidence): Severity =>
  confidence === Confidence.Certain ? 'error' : 'warning';

/** Ends the message of a finding that only a strict check gives. */
export const PRECAUTION = '; LLVM guards against this, though nothing is known to go wrong';

/** A place in a code object. */
export interface Site {
  readonly section: string;
  /** In a relocatable object, the offset within the section. */
  readonly address: number;
  /** The kernel or function that it belongs to. */
  readonly symbol?: string;
  readonly instruction?: string;
  /** Its line, then the lines of the macro calls and includes that led there. */
  readonly source?: readonly SourcePlace[];
}

/** A mistake. One in the metadata as a whole has no site. */
export interface Finding extends Partial<Site> {
  readonly rule: RuleName;
  /** Which of the rule's cases it is, where the rule has named ones. */
  readonly case?: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly file: string;
  /** The other party, such as the load that is not waited for. */
  readonly cause?: Site & { readonly message: string };
  /** How many more places have the same cause, if any do, and the first ten of those. */
  readonly otherPlaces?: number;
  readonly otherSites?: readonly Site[];
}

/** A finding of the checker or of a run. */
export type AnyFinding = Omit<Finding, 'rule'> & Named;

/** The part of a finding that its rule supplies. */
export interface Verdict extends Pick<Finding, 'case' | 'severity' | 'message' | 'fix'> {
  /** Equal for the places of this case that have one cause. */
  readonly causeKey?: string;
  /** Equal for those that may be copies of one source line. */
  readonly likeness?: string;
}

/** An address of the image, with what a rule knows of it. */
export interface Spot extends Pick<Site, 'symbol' | 'instruction'> {
  readonly at: number;
}

export type Report = (verdict: Verdict, spot?: Spot, cause?: Spot & { readonly message: string }) => void;

/** The fields that name a finding, whether it comes from the checker or from a run. */
export interface Named {
  readonly rule: string;
  readonly case?: string;
}

/** As `rule` or `rule/case`, which is also how it is silenced. */
export const fullName = (finding: Named): string => (finding.case ? `${finding.rule}/${finding.case}` : finding.rule);

function atSite(severity: Diagnostic['severity'], message: string, site: Partial<Site>): Diagnostic {
  const { section, address, symbol, instruction, source: [place, ...callers] = [] } = site;
  const notes = callers.map((caller): Diagnostic => ({ severity: 'note', message: 'from here', place: caller }));
  if (place?.text || address === undefined) return { severity, message, place, notes };
  const where = `${section} ${hex(address)}${symbol ? ` in ${symbol}` : ''}`;
  const described = { severity, message: `${where}: ${instruction ? `'${instruction}': ` : ''}${message}` };
  // A line table has no text to show, so the instruction stands in for it.
  return place ? { ...described, file: `${place.file}:${place.line}:${place.column}` } : described;
}

function describeOthers({ otherPlaces = 0, otherSites = [] }: AnyFinding): Diagnostic[] {
  if (otherPlaces === 0) return [];
  const names = otherSites.map(({ source, address }) => {
    const place = source?.at(-1);
    return place ? `line ${place.line}` : hex(address);
  });
  const list = [...new Set(names)].join(', ') + (otherPlaces > otherSites.length ? ' and more' : '');
  return [{ severity: 'note', message: `the same cause shows at ${plural(otherPlaces, 'other place')}: ${list}` }];
}

/** For printing beside the assembler's own messages. */
export function toDiagnostic(finding: AnyFinding): Diagnostic {
  const { severity, message, fix, cause } = finding;
  const main = atSite(severity, `${message} [${fullName(finding)}]`, finding);
  const causes = cause ? [atSite('note', cause.message, { ...cause, symbol: undefined })] : [];
  const file = finding.source?.[0]?.file ?? finding.file;
  const advice: Diagnostic = { severity: 'note', message: `fix: ${fix}` };
  return { file, ...main, notes: [...(main.notes ?? []), ...causes, advice, ...describeOthers(finding)] };
}
