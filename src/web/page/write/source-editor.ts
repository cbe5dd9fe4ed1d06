/** The editor of the Write tab. It builds and checks its document as that is typed. */
import { history, historyKeymap } from '@codemirror/commands';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { findProcessor } from '../../../target/processors.js';
import type { BitLayout, ListedInstruction, MachineInstruction, Problem } from '../../protocol/listing.js';
import type { Build, Project } from '../../protocol/source.js';
import { coalesce } from '../coalesce.js';
import type { SourceDocument } from '../documents/document.js';
import { html, option } from '../dom.js';
import { CodeView } from '../editor/code-view.js';
import { mnemonicCompletion } from '../editor/completion.js';
import { Engine } from '../engine.js';
import { messageOf } from '../format.js';
import { failure, ProblemList } from '../panels/problem-list.js';
import { gpuFamilies } from './gpu-families.js';

/** A pause in typing. Shorter, and every half-written word would flash an error. */
const BUILD_DELAY_MS = 120;
/** A build that has run so long, of a runaway repeat perhaps, is given up when the text changes. */
const PATIENCE_MS = 2000;
/** The processor and its settings in an `.amdgcn_target` directive. */
const NAMED_GPU = /^([ \t]*\.amdgcn_target[ \t]+"[^"\n]*?-)(gfx[\da-f]+(?:(?:-\d+)?-generic)?)([^"\n]*)"/m;

export interface SourceEditorEvents {
  /** The user has changed the shown document. `show` is called again with the result, before this returns. */
  onEdit(change: Partial<Pick<SourceDocument, 'text' | 'gpu'>>): void;
  /** Undefined as soon as the last build is out of date. */
  onBuild(build: Build | undefined): void;
  onSelect(instructions: readonly ListedInstruction[]): void;
  /** The user has followed a problem into another document. */
  onChoose(id: string): void;
}

export class SourceEditor {
  readonly element = html('div', { class: 'editors' });
  readonly gpuPicker = html('select');
  readonly problems: ProblemList;
  /** The view whose lines are instructions. */
  readonly assembly: CodeView;
  private engine = new Engine();
  private readonly rebuild = coalesce(() => this.build());
  private id: string | undefined;
  private project: Project = { main: { name: '', text: '' }, gpu: '', others: [] };
  private built: Build | undefined;
  private buildStart: number | undefined;
  private timer: number | undefined;
  /** A document opens at its first instruction. */
  private isNew = true;

  /** `extensions` are for the view whose lines are instructions. */
  constructor(
    private readonly events: SourceEditorEvents,
    extensions: Extension,
  ) {
    this.assembly = new CodeView({
      label: 'Assembly source',
      onSelect: events.onSelect,
      extensions: [
        extensions,
        lineNumbers(),
        history(),
        keymap.of(historyKeymap),
        mnemonicCompletion(() => this.engine.call('completions', this.gpuPicker.value)),
        EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
          if (selectionSet) this.isNew = false;
          const text = docChanged && state.doc.toString();
          if (text !== false && text !== this.project.main.text) events.onEdit({ text });
        }),
      ],
    });
    this.element.append(this.assembly.element);
    this.problems = new ProblemList(this.assembly);
    this.gpuPicker.addEventListener('change', () => this.chooseGpu(this.gpuPicker.value));
    for (const { family, names } of gpuFamilies()) {
      this.gpuPicker.append(html('optgroup', { label: family }, ...names.map((name) => option(name))));
    }
  }

  /** Is called whenever any document changes, in this tab or in another. */
  show({ id, name, text, gpu }: SourceDocument, others: readonly SourceDocument[]): void {
    const last = this.project;
    const isOther = id !== this.id;
    this.id = id;
    this.project = { main: { name, text }, gpu, others: others.map((each) => ({ name: each.name, text: each.text })) };
    if (isOther) this.isNew = !this.assembly.switchTo(id, text);
    this.assembly.setText(text);
    if (isOther || text !== last.main.text || gpu !== last.gpu || name !== last.main.name) {
      this.changed(isOther ? 0 : BUILD_DELAY_MS);
    }
  }

  focus(): void {
    this.assembly.focus();
  }

  bitLayout(instruction: MachineInstruction): Promise<BitLayout | undefined> {
    return this.engine.call('bitLayout', instruction);
  }

  /** The build of the text as it stands, with the last keys in it. */
  async latestBuild(): Promise<Build> {
    while (!this.built) await this.rebuild();
    return this.built;
  }

  /** Adds the findings of a run, on lines of `assembly`, to those of the build. They stay until the next edit or run. */
  showRunProblems(found: readonly Problem[]): void {
    if (!this.built) return;
    const problems = [...found, ...this.built.problems];
    this.assembly.annotate({ ...this.built, problems });
    this.problems.show(problems);
  }

  /** A source that names its GPU has the last word, so the choice is written there. */
  private chooseGpu(gpu: string): void {
    const named = NAMED_GPU.exec(this.assembly.text);
    if (named) this.assembly.replace(gpu, named.index + named[1].length, named.index + named[0].length - 1);
    else this.events.onEdit({ gpu });
  }

  private changed(delay: number): void {
    this.built = undefined;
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
    // A name that is half typed is left for the assembler to report, on its line.
    const gpu = findProcessor(NAMED_GPU.exec(project.main.text)?.[2] ?? '')?.name ?? project.gpu;
    this.gpuPicker.value = gpu;
    this.buildStart = performance.now();
    const built = await engine.call('build', { ...project, gpu }).catch(
      (error): Build => ({
        instructions: [],
        problems: [failure(messageOf(error))],
        codeObject: undefined,
        kernels: [],
        program: undefined,
      }),
    );
    this.buildStart = undefined;
    if (timer !== this.timer) return;
    this.built = built;
    this.assembly.annotate(built);
    this.problems.show(built.problems);
    this.events.onBuild(built);
    if (this.isNew) this.assembly.reveal({ line: built.instructions[0]?.line }, 'nearest');
  }
}
