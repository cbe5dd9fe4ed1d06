/** The lines that have breakpoints. They move with the text. */
import { type EditorState, StateEffect, StateField, type Transaction } from '@codemirror/state';

export const toggleBreakpoint = StateEffect.define<number>();

/** A breakpoint follows the first word of its line, and goes when the line is deleted. */
function moved(line: number, { startState, changes, newDoc }: Transaction): number[] {
  const { from, to, text } = startState.doc.line(line);
  let isDeleted = false;
  changes.iterChangedRanges((start, end) => {
    isDeleted ||= start <= from && end >= to && end - start > to - from;
  });
  return isDeleted ? [] : [newDoc.lineAt(changes.mapPos(from + text.search(/\S|$/), 1)).number];
}

/** In rising order. */
export const breakpoints = StateField.define<readonly number[]>({
  create: () => [],
  update(old, transaction) {
    const toggled = transaction.effects.find((each) => each.is(toggleBreakpoint))?.value;
    if (toggled === undefined && !transaction.docChanged) return old;
    const lines = new Set(old.flatMap((line) => moved(line, transaction)));
    if (toggled !== undefined && !lines.delete(toggled)) lines.add(toggled);
    return [...lines].sort((a, b) => a - b);
  },
});

export const breakpointsOf = (state: EditorState): readonly number[] => state.field(breakpoints);
