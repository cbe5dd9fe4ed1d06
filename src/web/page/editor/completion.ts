import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  currentCompletions,
  selectedCompletion,
  setSelectedCompletion,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import { type Completion, mnemonicPrefix, typedWord } from '../../../language/assist/complete.js';

export interface CompletionSources {
  /** Those of the GPU. */
  mnemonics(): Promise<readonly Completion[]>;
  macros(): readonly Completion[];
  /** Those that an operand at this offset may name. */
  symbols(offset: number): readonly Completion[];
}

/** With nothing left to complete, Enter is meant to end the line. */
function closeIfTypedOut(view: EditorView): boolean {
  const { doc, selection } = view.state;
  const label = selectedCompletion(view.state)?.label;
  const { head } = selection.main;
  if (label && doc.sliceString(Math.max(0, head - label.length), head) === label) closeCompletion(view);
  return false;
}

function acceptSelectedOrFirst(view: EditorView): boolean {
  if (currentCompletions(view.state).length === 0) return false;
  if (!selectedCompletion(view.state)) view.dispatch({ effects: setSelectedCompletion(0) });
  acceptCompletion(view);
  return true;
}

export function mnemonicCompletion({ mnemonics, macros, symbols }: CompletionSources): Extension {
  async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
    const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    const word = mnemonicPrefix(before);
    if (word === undefined) {
      // Most operands are registers and numbers, so symbols are offered only when they are asked for.
      return explicit ? { from: pos - typedWord(before).length, options: symbols(pos), validFor: /^[\w.$]*$/ } : null;
    }
    const from = pos - word.length;
    // Labels are words at the start of a line too, so wait for the `_` that every mnemonic has early on.
    if (explicit || word.includes('_')) {
      return { from, options: [...macros(), ...(await mnemonics())], validFor: /^[\w.$]*$/ };
    }
    return word.length < 2 ? null : { from, options: macros().filter(({ label }) => label.startsWith(word)) };
  }
  return [
    Prec.highest(
      keymap.of([
        { key: 'Enter', run: closeIfTypedOut },
        { key: 'Tab', run: acceptSelectedOrFirst },
      ]),
    ),
    // Nothing is selected until an arrow key selects it, so Enter never replaces a word by a guess.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  ];
}
