/** In a disassembly, the label of a branch and the name of a callee are links. */
import { type Extension, Prec } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap } from '@codemirror/view';
import type { Link } from '../../protocol/library.js';

export interface LinkHost {
  /** Those of the text, which must be known before the text is shown. */
  links(): readonly Link[];
  follow(link: Link): void;
  /** Returns to where the last jump started, if there was one. */
  back(): void;
}

const MARKS = { up: Decoration.mark({ class: 'link up' }), down: Decoration.mark({ class: 'link down' }) };

const handled = (action: () => void) => () => {
  action();
  return true;
};

export function branchLinks(host: LinkHost): Extension {
  function followAt({ state }: EditorView, position: number): boolean {
    const { number } = state.doc.lineAt(position);
    const link = host.links().find(({ line }) => line === number);
    if (link) host.follow(link);
    return link !== undefined;
  }
  // Outer, so that highlighting does not cut a link into several, each with its own arrow.
  const marks = EditorView.outerDecorations.compute(['doc'], ({ doc }): DecorationSet => {
    const ranges = host.links().map(({ line, from, to, target }) => {
      const start = doc.line(line).from;
      return MARKS[target <= line ? 'up' : 'down'].range(start + from, start + to);
    });
    return Decoration.set(ranges);
  });
  const clicks = EditorView.domEventHandlers({
    mousedown({ target, button }, view) {
      const link = button === 0 && target instanceof Element && target.closest('.link');
      return link ? followAt(view, view.posAtDOM(link)) : false;
    },
  });
  const keys = keymap.of([
    { key: 'Enter', run: (view) => followAt(view, view.state.selection.main.head) },
    { key: 'Backspace', run: handled(() => host.back()) },
    // The editor would take the browser's own keys for moves of the cursor.
    { key: 'Alt-ArrowLeft', mac: 'Cmd-[', run: handled(() => history.back()) },
    { key: 'Alt-ArrowRight', mac: 'Cmd-]', run: handled(() => history.forward()) },
  ]);
  // A link in a comment keeps its own colour.
  const colour = EditorView.theme({ '.link span': { color: 'inherit' } });
  return [marks, colour, clicks, Prec.high(keys)];
}
