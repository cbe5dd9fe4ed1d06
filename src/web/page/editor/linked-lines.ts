/** Highlights the lines that belong to the cursor's line in another view. */
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';

const LINKED = Decoration.line({ class: 'linked' });

const setLinked = StateEffect.define<DecorationSet>();

export const linkedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setLinked))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** `lines` are in order. */
export function highlightLines(view: EditorView, lines: readonly number[], scrolls: boolean): void {
  const starts = lines.map((line) => view.state.doc.line(line).from);
  view.dispatch({ effects: setLinked.of(Decoration.set(starts.map((start) => LINKED.range(start)))) });
  if (!scrolls || starts.length === 0) return;
  const { top, bottom } = view.lineBlockAt(starts[0]);
  const { scrollTop, clientHeight } = view.scrollDOM;
  // A view that moved at every line would be hard to follow, so it stays while the first of them is well in sight.
  const margin = Math.min(3 * view.defaultLineHeight, clientHeight / 4);
  if (top >= scrollTop && bottom <= scrollTop + clientHeight - margin) return;
  view.dispatch({ effects: EditorView.scrollIntoView(starts[0], { y: 'start', yMargin: clientHeight / 3 }) });
}
