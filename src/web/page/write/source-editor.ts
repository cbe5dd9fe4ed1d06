/** The editor of the Write tab. It builds and checks its document as that is typed. */
import { history, historyKeymap } from '@codemirror/commands';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, runScopeHandlers, type ViewUpdate } from '@codemirror/view';
import { macroCompletions, symbolCompletions } from '../../../language/assist/complete.js';
import { problemOfIr } from '../../../language/problems.js';
import { includedFiles, isIr, isSameProject } from '../../../language/project.js';
import { chosenGpu, retarget, withProcessor } from '../../../language/text/named-target.js';
import type { BitLayout, ListedInstruction, MachineInstruction, Problem } from '../../protocol/listing.js';
import type { Build, Project } from '../../protocol/source.js';
import { coalesce } from '../coalesce.js';
import type { SourceDocument } from '../documents/document.js';
import { fill, html } from '../dom.js';
import { CodeView, textOf } from '../editor/code-view.js';
import { mnemonicCompletion } from '../editor/completion.js';
import { changeGpu, gpuAfter, gpuHistory } from '../editor/gpu-history.js';
import { Engine } from '../engine.js';
import { messageOf } from '../format.js';
import { failure, ProblemList } from '../panels/problem-list.js';
import { GpuPicker } from './gpu-picker.js';
import { IrView } from './ir-view.js';

/** A pause in typing. Shorter, and every half-written word would flash an error. */
const BUILD_DELAY_MS = 120;
/** A build that has run this long, perhaps of a runaway `.rept`, is abandoned when the text changes. */
const PATIENCE_MS = 2000;

export interface SourceEditorEvents {
  /** The user has changed the shown document. `show` is called again with the result, before this returns. */
  onEdit(change: Partial<Pick<SourceDocument, 'text' | 'gpu'>>): void;
  /** Undefined as soon as the last build is out of date. */
  onBuild(build: Build | undefined): void;
  onSelect(instructions: readonly ListedInstruction[]): void;
  /** The user has followed a problem into another document. */
  onChoose(id: string): void;
}

const failedBuild = (error: unknown): Build => ({
  instructions: [],
  problems: [failure(messageOf(error))],
  codeObject: undefined,
  kernels: [],
  program: undefined,
});

function firstLineWithCode({ compiled, instructions }: Build): number | undefined {
  return compiled ? compiled.origins.values().next().value : instructions.at(0)?.line;
}

export class SourceEditor {
  readonly element = html('div', { class: 'editors' });
  private readonly picker = new GpuPicker({
    onChoose: (processor) => this.chooseGpu(processor),
    onHistoryKey: (event) =>
      this.source.run((view) => runScopeHandlers(view, event, 'editor') && event.preventDefault()),
  });
  readonly gpuPicker = this.picker.element;
  readonly problems = new ProblemList({ goTo: (problem) => this.goTo(problem) });
  /** The view whose lines are instructions: the source itself, or the pane beside IR. */
  readonly assembly: CodeView;
  private readonly ir: IrView;
  private readonly editing: Extension = [
    history(),
    gpuHistory,
    keymap.of(historyKeymap),
    EditorView.updateListener.of((update) => this.updated(update)),
  ];
  private readonly completion = mnemonicCompletion({
    mnemonics: () => this.engine.call('completions', this.project.gpu),
    macros: () => macroCompletions(this.project),
    symbols: (offset) => symbolCompletions(this.project, offset),
  });
  private engine = new Engine();
  private readonly rebuild = coalesce(() => this.build());
  private document: SourceDocument | undefined;
  private included: readonly SourceDocument[] = [];
  private project: Project = { main: { name: '', text: '' }, gpu: '', others: [] };
  private built: Build | undefined;
  private buildStart: number | undefined;
  private timer: number | undefined;
  /** A document opens at its first instruction. */
  private isNew = true;
  /** A problem that the user has followed into a document which is yet to be shown. */
  private followed: Problem | undefined;

  /** `extensions` are for the view whose lines are instructions. */
  constructor(
    private readonly events: SourceEditorEvents,
    extensions: Extension,
  ) {
    this.assembly = new CodeView({
      label: 'Assembly source',
      onSelect: (instructions) => this.showsIr || events.onSelect(instructions),
      extensions: [extensions, lineNumbers()],
    });
    this.ir = new IrView(this.assembly, events.onSelect);
  }

  /** Is called whenever any document changes, in this tab or in another. */
  show(document: SourceDocument, others: readonly SourceDocument[]): void {
    const { id, name, text } = document;
    const last = this.project;
    const isOther = id !== this.document?.id || isIr(document) !== this.showsIr;
    this.document = document;
    this.included = includedFiles(document, others);
    const files = { main: { name, text }, others: this.included.map((each) => ({ name: each.name, text: each.text })) };
    const { gpu, file } = chosenGpu({ ...files, gpu: document.gpu });
    this.project = { ...files, gpu };
    this.picker.show(gpu, file === files.main ? undefined : file?.name);
    if (isOther) this.switchTo(document);
    if (isOther || !isSameProject(last, this.project)) this.changed(isOther ? 0 : BUILD_DELAY_MS);
    this.source.setText(text);
    if (this.followed?.file === name) this.source.reveal(this.followed);
    if (isOther) this.followed = undefined;
  }

  focus(): void {
    this.source.focus();
  }

  bitLayout(instruction: MachineInstruction): Promise<BitLayout | undefined> {
    return this.engine.call('bitLayout', instruction);
  }

  signatures(codeObject: Uint8Array) {
    return this.engine.call('signatures', codeObject);
  }

  /** The build of the text as it stands, with the last keys in it. */
  async latestBuild(): Promise<Build> {
    while (!this.built) await this.rebuild();
    return this.built;
  }

  /** Adds the findings of a run, on lines of `assembly`, to those of the build. They stay until the next edit or run. */
  showRunProblems(found: readonly Problem[]): void {
    const { built } = this;
    if (!built) return;
    const { compiled } = built;
    const problems = [...found.map((each) => (compiled ? problemOfIr(each, compiled) : each)), ...built.problems];
    if (this.showsIr) this.ir.annotate(built, problems);
    else this.assembly.annotate({ ...built, problems });
    this.problems.show(problems);
  }

  private get showsIr(): boolean {
    return isIr(this.project.main);
  }

  /** The view that holds the document's text. */
  private get source(): CodeView {
    return this.showsIr ? this.ir.source : this.assembly;
  }

  private switchTo({ id, text }: SourceDocument): void {
    this.events.onSelect([]);
    this.problems.wait('Building…');
    for (const view of [this.assembly, this.ir.source]) view.leave();
    fill(this.element, ...(this.showsIr ? this.ir.open(id) : [this.assembly.element]));
    this.isNew = !this.source.switchTo(id, text, this.showsIr ? this.editing : [this.editing, this.completion]);
  }

  private updated(update: ViewUpdate): void {
    if (update.selectionSet) this.isNew = false;
    const stored = this.document;
    const text = update.docChanged ? textOf(update.state) : stored?.text;
    const gpu = gpuAfter(update) ?? stored?.gpu;
    if (text !== stored?.text || gpu !== stored?.gpu) this.events.onEdit({ text, gpu });
  }

  /** A text that names its GPU has the last word, so the choice is written there too. */
  private chooseGpu(processor: string): void {
    const from = this.document?.gpu ?? '';
    const change = { from, to: withProcessor(from, processor) };
    this.source.run((view) => changeGpu(view, change, retarget(this.project.main, processor)));
  }

  private goTo(problem: Problem): void {
    const other = this.included.find(({ name }) => name === problem.file);
    if (other) {
      this.followed = problem;
      this.events.onChoose(other.id);
    } else {
      (problem.file === undefined ? this.source : this.assembly).goTo(problem);
    }
  }

  private changed(delay: number): void {
    this.built = undefined;
    this.ir.unlink();
    this.events.onBuild(undefined);
    if (this.buildStart !== undefined && performance.now() - this.buildStart > PATIENCE_MS) {
      this.engine.stop();
      this.engine = new Engine();
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(this.rebuild, delay);
  }

  private async build(): Promise<void> {
    if (this.built) return;
    const { engine, project, timer } = this;
    this.buildStart = performance.now();
    const built = await engine.call('build', project).catch(failedBuild);
    this.buildStart = undefined;
    if (timer !== this.timer) return;
    this.built = built;
    if (this.showsIr) this.ir.show(built);
    else this.assembly.annotate(built);
    this.problems.show(built.problems);
    this.events.onBuild(built);
    if (this.isNew) this.source.reveal({ line: firstLineWithCode(built) }, 'nearest');
  }
}
