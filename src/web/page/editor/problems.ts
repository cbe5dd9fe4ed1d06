/** Problems in place: an underline, and the message after the end of the line. */
import { type Diagnostic, forEachDiagnostic, setDiagnostics, setDiagnosticsEffect } from '@codemirror/lint';
import { type EditorState, StateField, type Text, type TransactionSpec } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import type { Problem } from '../../protocol/listing.js';
import { html } from '../dom.js';

/** The operand at the problem's column, or else the whole statement. */
export function rangeOf(
  doc: Text,
  { line = 1, column }: Pick<Problem, 'line' | 'column'>,
): { from: number; to: number } {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  const start = Math.min(column === undefined ? text.search(/\S|$/) : column - 1, text.length);
  const [marked] = (column === undefined ? /^[^;]*/ : /^[^\s,]*/).exec(text.slice(start)) ?? [''];
  return { from: from + start, to: from + start + marked.trimEnd().length };
}

export function markProblems(state: EditorState, problems: readonly Problem[]): TransactionSpec {
  const related = problems.flatMap((problem) =>
    problem.relatedLine === problem.line ? [] : { ...problem, line: problem.relatedLine, column: undefined },
  );
  const diagnostics = [...problems, ...related]
    .filter(({ line }) => line !== undefined)
    .map(
      (problem): Diagnostic => ({
        ...rangeOf(state.doc, problem),
        severity: problem.severity === 'note' ? 'info' : problem.severity,
        message: [problem.message, ...problem.notes].join('\n'),
        source: problem.rule,
      }),
    );
  return setDiagnostics(state, diagnostics);
}

class Message extends WidgetType {
  constructor(private readonly diagnostic: Diagnostic) {
    super();
  }

  override eq({ diagnostic }: Message): boolean {
    return diagnostic.message === this.diagnostic.message && diagnostic.severity === this.diagnostic.severity;
  }

  override toDOM(): HTMLElement {
    const { severity, message } = this.diagnostic;
    return html('span', { class: `message ${severity}`, 'aria-hidden': 'true' }, message.split('\n')[0]);
  }
}

function messages(state: EditorState): DecorationSet {
  const worst = new Map<number, Diagnostic>();
  forEachDiagnostic(state, (diagnostic, from) => {
    const { to } = state.doc.lineAt(from);
    if (worst.get(to)?.severity !== 'error') worst.set(to, diagnostic);
  });
  const widgets = [...worst].map(([at, each]) => Decoration.widget({ widget: new Message(each), side: 1 }).range(at));
  return Decoration.set(widgets, true);
}

export const inlineMessages = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects, changes, state }) =>
    effects.some((effect) => effect.is(setDiagnosticsEffect)) ? messages(state) : shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});
