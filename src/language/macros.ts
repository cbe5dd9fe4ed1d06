/** Completion as far as the text alone decides it: where a mnemonic goes, and the macros that may stand there. */
import { withoutComments } from './comments.js';
import type { Project } from './project.js';

export interface Completion {
  readonly label: string;
  readonly detail: string;
}

/** A word is a mnemonic at the start of a line, after a label, and after the `::` of a dual-issue instruction. */
const BEFORE_MNEMONIC = /^\s*(?:[\w.$]+:\s*)?$|^[^;]*::\s*$/;
const WORD = /(?<![\w.$])[\w.$]*$/;
const MACRO = /^[ \t]*\.macro[ \t]+([\w.$]+)[ \t,]*(.*)/gim;

/** `before` is a line up to the cursor. Gives what is typed of the mnemonic, or undefined if none goes there. */
export function mnemonicPrefix(before: string): string | undefined {
  const start = before.search(WORD);
  return BEFORE_MNEMONIC.test(before.slice(0, start)) ? before.slice(start) : undefined;
}

export function macroCompletions({ main, others }: Project): Completion[] {
  const macros = new Map<string, Completion>();
  for (const file of [...others, main]) {
    for (const [, label, parameters] of withoutComments(file).matchAll(MACRO)) {
      const kind = file === main ? 'macro' : `macro in ${file.name}`;
      macros.set(label, { label, detail: [parameters.trim(), kind].filter(Boolean).join(' · ') });
    }
  }
  return [...macros.values()];
}
