/** What the debugger draws in the editor: breakpoints, and the line at which the wave stands. */
import { type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import {
  type BlockInfo,
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  lineNumbers,
} from '@codemirror/view';
import { html } from '../dom.js';
import { instructionsAt } from '../editor/machine-code.js';
import { breakpoints, breakpointsOf, toggleBreakpoint } from './breakpoints.js';

class Dot extends GutterMarker {
  constructor(private readonly attributes: Readonly<Record<string, string>>) {
    super();
  }

  override toDOM(): Node {
    return html('span', this.attributes);
  }
}

const ARMED = new Dot({ class: 'breakpoint', title: 'Breakpoint' });
const IDLE = new Dot({ class: 'breakpoint idle', title: 'This line has no instruction, so no wave stops here' });

/** The instruction's own line, then those of the macro calls that led there. */
export const setStopLines = StateEffect.define<readonly number[]>();

const [STOP, CALL] = ['stop-line', 'call-line'].map((name) => Decoration.line({ class: name }));

const stopLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, docChanged, newDoc }) {
    const lines = effects.find((each) => each.is(setStopLines))?.value;
    if (!lines) return docChanged ? Decoration.none : shown;
    const marks = lines.map((line, depth) => (depth === 0 ? STOP : CALL).range(newDoc.line(line).from));
    return Decoration.set(marks, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const domEventHandlers = {
  click(view: EditorView, { from }: BlockInfo): boolean {
    view.dispatch({ effects: toggleBreakpoint.of(view.state.doc.lineAt(from).number) });
    return true;
  },
};

const DOT = { display: 'block', width: '10px', height: '10px', margin: '5px 0 0 4px', borderRadius: '50%' };
const tint = (share: number) => `color-mix(in srgb, var(--good) ${share}%, transparent)`;

const theme = EditorView.theme({
  '.breakpoints': { width: '16px', marginRight: '-8px', zIndex: '1' },
  '.cm-gutters .cm-gutter.breakpoints .cm-activeLineGutter': { backgroundClip: 'content-box', paddingRight: '8px' },
  '.breakpoints, .cm-lineNumbers': { cursor: 'pointer' },
  '.breakpoint': { ...DOT, background: 'var(--error)' },
  '.breakpoint.idle': { background: 'none', boxShadow: '0 0 0 1.5px var(--faint) inset' },
  '.breakpoints .cm-gutterElement:empty:hover::before': { ...DOT, content: '""', background: 'var(--selection)' },
  '.cm-content .cm-line.stop-line': { backgroundImage: `linear-gradient(${tint(22)} 0 0)` },
  '.stop-line, .call-line': { boxShadow: '3px 0 var(--good) inset' },
  '.cm-content .cm-line.call-line': { backgroundImage: `linear-gradient(${tint(9)} 0 0)` },
});

/** `onChange` is called when the user sets or clears a breakpoint. */
export const debugMarks = (onChange: () => void): Extension => [
  breakpoints,
  stopLines,
  theme,
  gutter({
    class: 'breakpoints',
    renderEmptyElements: true,
    domEventHandlers,
    markers: ({ state }) =>
      RangeSet.of(
        breakpointsOf(state).map((line) => {
          const { from } = state.doc.line(line);
          return (instructionsAt(state, from).length > 0 ? ARMED : IDLE).range(from);
        }),
      ),
  }),
  lineNumbers({ domEventHandlers }),
  EditorView.updateListener.of(({ transactions }) => {
    if (transactions.some(({ effects }) => effects.some((effect) => effect.is(toggleBreakpoint)))) onChange();
  }),
];
