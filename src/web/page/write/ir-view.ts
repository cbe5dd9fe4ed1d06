/** A document of LLVM IR beside the assembly that it compiles to, with the lines of the two linked. */
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import type { ListedInstruction, Problem } from '../../protocol/listing.js';
import type { Build } from '../../protocol/source.js';
import { html } from '../dom.js';
import { CodeView } from '../editor/code-view.js';
import { irLanguage } from '../editor/ir-language.js';
import { highlightLines, linkedLines } from '../editor/linked-lines.js';
import { dotGutter } from '../editor/machine-code.js';

/** Each pane has half the room, and lines of IR are long. */
const COMPACT: Extension = [
  EditorState.tabSize.of(2),
  EditorView.lineWrapping,
  EditorView.editorAttributes.of({ class: 'compact' }),
];

const byLine = (a: ListedInstruction, b: ListedInstruction): number => a.line - b.line;

export class IrView {
  readonly source: CodeView;
  private readonly caption = html('p', { class: 'caption' });
  private readonly assemblyPane = html('div', { class: 'pane' }, this.caption);
  private readonly sourcePane: HTMLElement;
  /** The view whose cursor the other one follows. */
  private leader: CodeView;
  private leaderLine = 0;
  /** Undefined while the two texts don't belong together. */
  private build: Build | undefined;

  /** `assembly` is borrowed while IR is shown. `onSelect` is told of the instructions that the cursor stands for. */
  constructor(
    private readonly assembly: CodeView,
    private readonly onSelect: (instructions: readonly ListedInstruction[]) => void,
  ) {
    const extensions = [COMPACT, lineNumbers(), this.linking(() => this.source)];
    this.source = new CodeView({ label: 'LLVM IR', extensions, syntax: [irLanguage, dotGutter] });
    this.sourcePane = html('div', { class: 'pane' }, html('p', { class: 'caption' }, 'LLVM IR'), this.source.element);
    this.leader = this.source;
  }

  /** Returns the panes, to be put in the page. The source is left for the caller to switch. */
  open(id: string): HTMLElement[] {
    this.unlink();
    this.leader = this.source;
    this.assembly.switchTo(`${id}/assembly`, '', [
      COMPACT,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': 'Compiled assembly' }),
      this.linking(() => this.assembly),
    ]);
    this.showState(true);
    this.assemblyPane.append(this.assembly.element);
    return [this.sourcePane, this.assemblyPane];
  }

  unlink(): void {
    this.build = undefined;
  }

  /** After an error the last assembly stays, faded, so that the pane does not jump with each key. */
  show(build: Build): void {
    const { compiled } = build;
    this.unlink();
    this.showState(compiled !== undefined);
    if (compiled) this.assembly.setText(compiled.assembly.text);
    this.annotate(build, build.problems);
    this.build = build;
    this.follow();
  }

  /** A problem in the assembly is marked there, and on its line of IR. */
  annotate({ compiled, instructions }: Build, problems: readonly Problem[]): void {
    const inIr = instructions.flatMap((instruction) => {
      const line = compiled?.origins.get(instruction.line);
      return line === undefined ? [] : { ...instruction, line };
    });
    const inAssembly = problems
      .filter(({ file }) => file !== undefined)
      .map((problem) => ({ ...problem, file: undefined, relatedLine: undefined }));
    this.source.annotate({ instructions: inIr.sort(byLine), problems });
    this.assembly.annotate({ instructions, problems: inAssembly });
  }

  private showState(isCurrent: boolean): void {
    this.caption.textContent = isCurrent ? 'Assembly, read-only' : 'Assembly, waiting for the IR to compile';
    this.assemblyPane.classList.toggle('outdated', !isCurrent);
  }

  private linking(own: () => CodeView): Extension {
    const listener = EditorView.updateListener.of(({ selectionSet, focusChanged, docChanged, view }) => {
      const code = own();
      if (docChanged || !(selectionSet || (focusChanged && view.hasFocus))) return;
      if (code === this.leader && code.cursorLine === this.leaderLine) return;
      this.leader = code;
      this.follow();
    });
    return [linkedLines, listener];
  }

  private follow(): void {
    const { build, leader, source, assembly } = this;
    if (!build) return;
    const origins: ReadonlyMap<number, number> = build.compiled?.origins ?? new Map();
    const line = leader.cursorLine;
    this.leaderLine = line;
    const isInIr = leader === source;
    const irLine = isInIr ? line : origins.get(line);
    const linked = build.instructions.filter((each) => irLine !== undefined && origins.get(each.line) === irLine);
    const lines = linked.map((each) => each.line);
    source.run((view) => highlightLines(view, irLine !== undefined && lines.length > 0 ? [irLine] : [], !isInIr));
    assembly.run((view) => highlightLines(view, lines, isInIr));
    this.onSelect(isInIr ? linked : build.instructions.filter((each) => each.line === line));
  }
}
