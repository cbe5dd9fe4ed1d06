import { type Finding, fullName, type Named } from './findings.js';

const NAMES = '[ \\t]+([\\w/-]+(?:[ \\t]*,[ \\t]*[\\w/-]+)*)';
const ON_LINE = new RegExp(`wavesmith-ignore${NAMES}`, 'g');
const IN_FILE = new RegExp(`wavesmith-ignore-file${NAMES}`, 'g');

const namesIn = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap(([, names]) => names.split(',').map((name) => name.trim()));

/** The rules that `wavesmith-ignore-file` comments name in a source. */
export const ignoredInFile = (source: string): string[] => namesIn(source, IN_FILE);

/** Whether `ignored`, or a `wavesmith-ignore` comment on one of its lines, names the finding's rule or its case. */
export function isSilenced(finding: Named & Pick<Finding, 'source'>, ignored: readonly string[]): boolean {
  const comments = (finding.source ?? []).flatMap(({ text }) => namesIn(text, ON_LINE));
  return [...ignored, ...comments].some((name) => name === finding.rule || name === fullName(finding));
}
