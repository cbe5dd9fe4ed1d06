/** Problems in place: an underline, and the message after the end of the line. */
import {
  type Diagnostic,
  forEachDiagnostic,
  openLintPanel,
  setDiagnostics,
  setDiagnosticsEffect,
} from '@codemirror/lint';
import { type EditorState, StateField, type Text, type TransactionSpec } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, type KeyBinding, WidgetType } from '@codemirror/view';
import { describePlace } from '../../../language/problems.js';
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

/** A problem in another file is marked only on the line that led there, and says where it is. */
function marksOf(problem: Problem): Problem[] {
  const { file, line, relatedLine, message } = problem;
  const related = { ...problem, line: relatedLine, column: undefined };
  if (file !== undefined) return [{ ...related, message: `${describePlace(problem)}: ${message}` }];
  return relatedLine === line ? [problem] : [problem, related];
}

export function markProblems(state: EditorState, problems: readonly Problem[]): TransactionSpec {
  const diagnostics = problems
    .flatMap(marksOf)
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

/** CodeMirror's own command selects the marked text, which the next key would then replace. */
function goToProblem(view: EditorView, forward: boolean): boolean {
  const all: { from: number; message: string }[] = [];
  forEachDiagnostic(view.state, ({ message }, from) => all.push({ from, message }));
  all.sort((a, b) => (forward ? a.from - b.from : b.from - a.from));
  const { head } = view.state.selection.main;
  const next = all.find(({ from }) => (forward ? from > head : from < head)) ?? all.at(0);
  if (!next) return false;
  const effects = [EditorView.scrollIntoView(next.from, { yMargin: 70 }), EditorView.announce.of(next.message)];
  view.dispatch({ selection: { anchor: next.from }, effects });
  return true;
}

export const problemKeymap: readonly KeyBinding[] = [
  { key: 'F8', run: (view) => goToProblem(view, true), shift: (view) => goToProblem(view, false) },
  { key: 'Mod-Shift-m', run: openLintPanel, preventDefault: true },
];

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
