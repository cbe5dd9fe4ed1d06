/** Completion as far as the text alone decides it: where a mnemonic goes, and the names that the files define. */
import type { Project, SourceFile } from '../project.js';
import { type Definition, type DefinitionKind, definitionsIn } from '../text/definitions.js';
import { isNumbered, visibleAt } from './navigate.js';

export interface Completion {
  readonly label: string;
  readonly detail: string;
  readonly kind: DefinitionKind | 'instruction' | 'directive' | 'modifier';
}

/** A word is a mnemonic at the start of a line, after a label, and after the `::` of a dual-issue instruction. */
const BEFORE_MNEMONIC = /^\s*(?:[\w.$]+:\s*)?$|^[^;]*::\s*$/;
const WORD = /(?<![\w.$])[\w.$]*$/;

/** `before` is a line up to the cursor. */
export const typedWord = (before: string): string => before.slice(before.search(WORD));

/** Gives what is typed of the mnemonic, or undefined if none goes there. */
export function mnemonicPrefix(before: string): string | undefined {
  const word = typedWord(before);
  return BEFORE_MNEMONIC.test(before.slice(0, before.length - word.length)) ? word : undefined;
}

type Files = Pick<Project, 'main' | 'others'>;

function completionsOf(definitions: readonly Definition[], main: SourceFile): Completion[] {
  const byName = new Map<string, Completion>();
  for (const { name, kind, detail, file } of definitions) {
    const origin = file === main ? kind : `${kind} in ${file.name.replace(/^.*[\\/]/, '')}`;
    // A later assignment, such as `n = n + 1`, says less than the first.
    if (kind === 'symbol' && byName.has(name)) continue;
    byName.set(name, { label: name, kind, detail: [detail, origin].filter(Boolean).join(' · ') });
  }
  return [...byName.values()];
}

export const macroCompletions = ({ main, others }: Files): Completion[] =>
  completionsOf(
    [...others, main].flatMap(definitionsIn).filter(({ kind }) => kind === 'macro'),
    main,
  );

/** What an operand at an offset of the main file may name. A macro's parameters come only after a backslash. */
export function symbolCompletions({ main, others }: Files, offset: number): Completion[] {
  const before = main.text.slice(main.text.lastIndexOf('\n', offset - 1) + 1, offset);
  const wantsParameter = before.at(-1 - typedWord(before).length) === '\\';
  const fitting = visibleAt([...others, main], { file: main, offset })
    .filter((each) => each.kind !== 'macro' && (each.kind === 'parameter') === wantsParameter && !isNumbered(each))
    .map((each) => (wantsParameter ? { ...each, name: each.name.slice(1) } : each));
  return completionsOf(fitting, main);
}
