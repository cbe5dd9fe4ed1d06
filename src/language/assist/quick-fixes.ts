/** The changes that are offered for a problem. */
import { nearestNames } from '../../core/text/suggestions.js';
import { splitSuffix } from '../../syntax/mnemonics.js';
import type { Project } from '../project.js';
import type { TextChange } from '../text/named-target.js';
import { codeOf, lineAt, lineSpan, statementSpan, textOf, uncommented, wordAt } from '../text/text.js';
import { mnemonicPrefix } from './complete.js';
import { completionsAt } from './completions.js';
import type { Mark } from './marks.js';
import { machineOf } from './vocabulary.js';

export interface QuickFix {
  readonly title: string;
  /** To the file of the problem. */
  readonly changes: readonly TextChange[];
  readonly isPreferred?: boolean;
}

const MOST_CORRECTIONS = 4;

/** Whether `check --fix` may have a wait or a guard for it. */
export const needsGuard = ({ rule = '' }: Mark): boolean => /^(missing-wait|hazard)\b/.test(rule);

function corrections(project: Project, { file, from, severity }: Mark): QuickFix[] {
  const found = severity === 'error' ? wordAt(file, from) : undefined;
  if (!found || mnemonicPrefix(codeOf(file).slice(lineSpan(file, lineAt(file, from)).from, found.to)) === undefined)
    return [];
  const known = completionsAt(project, found.to).offers.map(({ label }) => label);
  const [name, suffix] = splitSuffix(found.word);
  if (known.includes(found.word) || known.includes(name) || machineOf(project.gpu)?.find(name)) return [];
  const near = [...nearestNames(name, known).map((each) => each + suffix), ...nearestNames(found.word, known)];
  const names = [...new Set(near)].slice(0, MOST_CORRECTIONS);
  return names.map((insert) => ({
    title: `Change to ${insert}`,
    changes: [{ from: found.from, to: found.to, insert }],
    isPreferred: names.length === 1,
  }));
}

function silence({ file, from }: Mark, rule: string): QuickFix {
  const line = lineSpan(file, lineAt(file, from));
  const text = textOf(file, line).trimEnd();
  const listed = /wavesmith-ignore[ \t]+/.exec(text);
  const at = line.from + (listed ? listed.index + listed[0].length : text.length);
  const insert = listed ? `${rule}, ` : ` ; wavesmith-ignore ${rule}`;
  return { title: `Ignore ${rule} on this line`, changes: [{ from: at, to: at, insert }] };
}

/** A guard goes on its instruction's line, or before the `s_clause` that the instruction opens. */
function guardFor({ file, from }: Mark, guards: readonly TextChange[]): QuickFix[] {
  const { from: start, to: end } = statementSpan(file, lineAt(file, from));
  const guard = guards.findLast((each) => each.from <= end);
  if (!guard || !/^(s_clause\b.*\s*)?$/i.test(uncommented(file).slice(guard.from, start))) return [];
  return [
    {
      title: `Insert ${guard.insert
        .trim()
        .split(/\s*[\r\n]\s*/)
        .join(' and ')}`,
      changes: [guard],
      isPreferred: true,
    },
  ];
}

export const fixAll = (guards: readonly TextChange[]): QuickFix => ({
  title: 'Insert all missing waits and guards',
  changes: guards,
});

/** The mark is in the project's main file, and `guards` are the changes to it that `missingGuards` gives. */
export function quickFixes(project: Project, mark: Mark, guards: readonly TextChange[]): QuickFix[] {
  if (!mark.rule) return corrections(project, mark);
  return [...(needsGuard(mark) ? guardFor(mark, guards) : []), silence(mark, mark.rule)];
}
