import { defaultKeymap } from '@codemirror/commands';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension, StateField, type TransactionSpec } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
} from '@codemirror/view';
import type { ListedInstruction, Listing, Problem } from '../../protocol/listing.js';
import { html } from '../dom.js';
import { language } from './language.js';
import { instructionsAt, machineCode, setInstructions, wordGutter } from './machine-code.js';
import { inlineMessages, markProblems, problemKeymap, rangeOf } from './problems.js';
import { theme } from './theme.js';

export interface CodeViewOptions {
  /** For screen readers. */
  readonly label: string;
  readonly extensions: Extension;
  /** In place of the highlighting of assembly and the gutter with its words. */
  readonly syntax?: Extension;
  /** Told of the instructions on the cursor's line, whenever those change. */
  readonly onSelect?: (instructions: readonly ListedInstruction[]) => void;
}

/** Left to type over a selection itself, Chromium makes inline styles, which a strict policy reports as a breach. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== 'insertText' || data === null || state.selection.main.empty || state.readOnly) return false;
    view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

/** Each key asks for the text several times, and joining the lines of a large document is slow. */
const joinedText = StateField.define<{ text?: string }>({
  create: () => ({}),
  update: (cached, { docChanged }) => (docChanged ? {} : cached),
});

export function textOf(state: EditorState): string {
  const cached = state.field(joinedText);
  cached.text ??= state.doc.toString();
  return cached.text;
}

/** Assembly text with its machine code and its problems: the editor, and also a disassembly. */
export class CodeView {
  readonly element = html('div', { class: 'code' });
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** The documents that were shown before, each with its cursor, its history and its place in the window. */
  private readonly hidden = new Map<string, { state: EditorState; scroll: ReturnType<EditorView['scrollSnapshot']> }>();
  private id: string | undefined;

  constructor({ label, extensions, syntax = [language, wordGutter], onSelect }: CodeViewOptions) {
    // In a shadow root CodeMirror adopts its style sheet. Elsewhere it adds a <style>, which a strict policy forbids.
    const root = this.element.attachShadow({ mode: 'open' });
    let selected: readonly ListedInstruction[] | undefined;
    this.extensions = [
      extensions,
      theme,
      joinedText,
      machineCode,
      syntax,
      inlineMessages,
      typeOverSelection,
      drawSelection(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      highlightSelectionMatches({ wholeWords: true, minSelectionLength: 2 }),
      search({ top: true }),
      keymap.of([...defaultKeymap, ...searchKeymap, ...problemKeymap]),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.updateListener.of(({ state }) => {
        const instructions = instructionsAt(state, state.selection.main.head);
        if (instructions !== selected) onSelect?.(instructions);
        selected = instructions;
      }),
    ];
    this.view = new EditorView({ root, parent: root, extensions: this.extensions });
  }

  /** Puts the shown document aside. It must come before the element is moved, which loses the scroll position. */
  leave(): void {
    const { view, id } = this;
    if (id !== undefined) this.hidden.set(id, { state: view.state, scroll: view.scrollSnapshot() });
    this.id = undefined;
  }

  /** Shows another document as it was left, or else with `text` and `own`. Returns whether it kept a cursor. */
  switchTo(id: string, text: string, own: Extension): boolean {
    const { view } = this;
    this.leave();
    this.id = id;
    const left = this.hidden.get(id);
    // After a conflict between tabs, a copy takes over while its user types, so the cursor must stay where it is.
    const selection = text === this.text ? view.state.selection : undefined;
    view.setState(left?.state ?? EditorState.create({ doc: text, selection, extensions: [own, this.extensions] }));
    view.dispatch({ effects: left?.scroll ?? EditorView.scrollIntoView(view.state.selection.main) });
    return left !== undefined || selection !== undefined;
  }

  /** Replaces only the part that differs, so that the cursor and the marks around it stay. */
  setText(text: string): void {
    const old = this.text;
    if (old === text) return;
    const shortest = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shortest && old[start] === text[start]) start++;
    while (start + end < shortest && old[old.length - 1 - end] === text[text.length - 1 - end]) end++;
    this.replace(text.slice(start, text.length - end), start, old.length - end);
  }

  get state(): EditorState {
    return this.view.state;
  }

  dispatch(transaction: TransactionSpec): void {
    this.view.dispatch(transaction);
  }

  get text(): string {
    return textOf(this.view.state);
  }

  replace(insert: string, from = 0, to = this.view.state.doc.length): void {
    this.view.dispatch({ changes: { from, to, insert } });
  }

  get cursorLine(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** Runs a CodeMirror command. */
  run(command: (view: EditorView) => void): void {
    command(this.view);
  }

  annotate({ instructions, problems }: Listing): void {
    this.view.dispatch({ effects: setInstructions.of(instructions) }, markProblems(this.view.state, problems));
  }

  /** Puts the cursor there. */
  reveal(place: Pick<Problem, 'line' | 'column'>, y: 'center' | 'nearest' = 'center'): void {
    const { from } = rangeOf(this.view.state.doc, place);
    const effects = EditorView.scrollIntoView(from, { y, yMargin: 70, xMargin: this.element.clientWidth / 2 });
    this.view.dispatch({ selection: { anchor: from }, effects });
  }

  goTo(problem: Problem): void {
    if (problem.line !== undefined) this.reveal(problem);
    this.focus();
  }

  focus(): void {
    this.view.focus();
  }
}
