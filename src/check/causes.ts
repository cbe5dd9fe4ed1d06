/** Groups findings by their cause, so that one mistake is reported once however many places it affects. */
import { type Finding, fullName, type Site, type Verdict } from './findings.js';

/** One place where a mistake shows, with what its rule knows of the cause. */
export interface Occurrence extends Pick<Verdict, 'causeKey' | 'likeness'> {
  readonly at: number;
  readonly finding: Finding;
}

/** The sites of this many other places are kept. */
const LISTED_PLACES = 10;

/** A line in a macro or a repeat is one cause. Where there are no lines, so are the places that look alike. */
function keysOf({ finding, causeKey, likeness }: Occurrence): string[] {
  const line = finding.instruction === undefined ? undefined : finding.source?.[0];
  const copies = line ? `${line.file}:${line.line}:${line.column}` : likeness;
  const kind = `${fullName(finding)} ${finding.severity}`;
  return [causeKey, copies].flatMap((key, i) => (key === undefined ? [] : `${kind} ${i} ${key}`));
}

/** The occurrences are in order, so each finding is at the first place of its cause. */
export function groupByCause(occurrences: readonly Occurrence[]): Finding[] {
  const groups: Finding[][] = [];
  const byKey = new Map<string, Finding[]>();
  for (const occurrence of occurrences) {
    const keys = keysOf(occurrence);
    const group = keys.map((key) => byKey.get(key)).find(Boolean) ?? [];
    if (group.push(occurrence.finding) === 1) groups.push(group);
    for (const key of keys) if (!byKey.has(key)) byKey.set(key, group);
  }
  return groups.map(([first, ...others]) =>
    others.length === 0
      ? first
      : { ...first, otherPlaces: others.length, otherSites: others.slice(0, LISTED_PLACES).map(siteOf) },
  );
}

const siteOf = ({ section = '', address = 0, symbol, instruction, source }: Finding): Site => ({
  section,
  address,
  symbol,
  instruction,
  source,
});
