import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import type { Completion } from '../../protocol/source.js';

/** A word is a mnemonic at the start of a line, after a label, and after the `::` of a dual-issue instruction. */
const BEFORE_MNEMONIC = /^\s*(?:[\w.$]+:\s*)?$|^[^;]*::\s*$/;
const WORD = /[\w.]*$/;

/** With nothing left to complete, Enter is meant to end the line. */
function closeIfTypedOut(view: EditorView): boolean {
  const { doc, selection } = view.state;
  const label = selectedCompletion(view.state)?.label;
  const { head } = selection.main;
  if (label && doc.sliceString(Math.max(0, head - label.length), head) === label) closeCompletion(view);
  return false;
}

export function mnemonicCompletion(completions: () => Promise<readonly Completion[]>): Extension {
  async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
    const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    const start = before.search(WORD);
    const word = before.slice(start);
    // Labels are words at the start of a line too, so wait for the `_` that every mnemonic has early on.
    if (!BEFORE_MNEMONIC.test(before.slice(0, start)) || !(explicit || word.includes('_'))) return null;
    return { from: pos - word.length, options: await completions(), validFor: /^[\w.]*$/ };
  }
  return [
    Prec.highest(
      keymap.of([
        { key: 'Enter', run: closeIfTypedOut },
        { key: 'Tab', run: acceptCompletion },
      ]),
    ),
    autocompletion({ override: [complete], icons: false }),
  ];
}
