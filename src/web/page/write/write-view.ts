/** The Write tab: a source that is built and checked as it is typed. */
import { EXAMPLES } from 'wavesmith:examples';
import { history, historyKeymap } from '@codemirror/commands';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { safe } from '../../../inspect/report/table.js';
import { findProcessor } from '../../../target/processors.js';
import type { Build } from '../../protocol.js';
import { button, download, fill, html, labelled, option } from '../dom.js';
import { CodeView } from '../editor/code-view.js';
import { mnemonicCompletion } from '../editor/completion.js';
import { coalesce, Engine } from '../engine.js';
import { messageOf } from '../format.js';
import { BitDiagram } from '../panels/bit-diagram.js';
import { KernelPanel } from '../panels/kernel-panel.js';
import { failure, ProblemList } from '../panels/problem-list.js';
import { recall, remember } from '../storage.js';
import { gpuFamilies } from './gpu-families.js';

const DEFAULT_GPU = 'gfx942';
/** A pause in typing. Shorter, and every half-written word would flash an error. */
const BUILD_DELAY_MS = 120;
/** A build that has run so long, of a runaway repeat perhaps, is given up when the text changes. */
const PATIENCE_MS = 2000;
/** The processor and its settings in an `.amdgcn_target` directive. */
const NAMED_GPU = /^([ \t]*\.amdgcn_target[ \t]+"[^"\n]*?-)(gfx[\da-f]+(?:(?:-\d+)?-generic)?)([^"\n]*)"/m;
const NO_KERNEL = 'Registers and occupancy appear here once the source declares a kernel.';

export class WriteView {
  readonly element: HTMLElement;
  private engine = new Engine();
  private readonly diagram = new BitDiagram((instruction) => this.engine.call('bitLayout', instruction));
  private readonly gpuPicker = html('select');
  private readonly examplePicker = html('select');
  private readonly kernelPicker = html('select');
  private readonly kernelChoice = html('section', { hidden: true }, labelled('Kernel', this.kernelPicker));
  private readonly noKernel = html('p', { class: 'hint', hidden: true }, NO_KERNEL);
  private readonly panel = new KernelPanel();
  private readonly downloadButton = button(
    { class: 'primary', disabled: true },
    () => this.download(),
    'Download code object',
  );
  private readonly code: CodeView;
  private readonly problems: ProblemList;
  private readonly rebuild = coalesce(() => this.build());
  private name = recall('name') ?? EXAMPLES[0].name;
  private gpu = recall('gpu') ?? DEFAULT_GPU;
  /** Of the text as it stands. */
  private built: Build | undefined;
  private buildStart: number | undefined;
  private timer: number | undefined;
  /** A new text opens at its first instruction. */
  private isNew = true;
  private isKept = true;

  constructor() {
    this.code = new CodeView({
      label: 'Assembly source',
      text: recall('source') ?? EXAMPLES[0].text,
      onSelect: (instructions) => this.diagram.show(instructions),
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...historyKeymap, { key: 'Mod-s', run: () => this.saveSource() }]),
        mnemonicCompletion(() => this.engine.call('completions', this.gpu)),
        EditorView.updateListener.of(({ docChanged, selectionSet }) => {
          if (selectionSet) this.isNew = false;
          if (docChanged) this.changed();
        }),
      ],
    });
    this.problems = new ProblemList(this.code);
    this.element = html(
      'div',
      { class: 'view' },
      html(
        'div',
        { class: 'toolbar' },
        labelled('GPU', this.gpuPicker),
        labelled('Example', this.examplePicker),
        html('span', { class: 'spacer' }),
        button({}, () => this.saveSource(), 'Save source'),
        this.downloadButton,
      ),
      html(
        'div',
        { class: 'bench' },
        this.code.element,
        this.diagram.element,
        html(
          'aside',
          {},
          html('div', { class: 'figures' }, this.kernelChoice, this.noKernel, this.panel.element),
          this.problems.element,
        ),
      ),
    );
    this.setUpPickers();
    addEventListener('pagehide', () => this.keep());
    addEventListener('beforeunload', (event) => this.isKept || event.preventDefault());
    this.rebuild();
  }

  /** An edit like any other, so that Undo brings the earlier text back. */
  load(name: string, text: string): void {
    this.name = name;
    this.code.replace(text);
    this.code.reveal({ line: 1 });
    this.isNew = true;
  }

  focus(): void {
    this.code.focus();
  }

  private setUpPickers(): void {
    fill(this.examplePicker, option('', 'Choose…'), ...EXAMPLES.map(({ name }) => option(name)));
    this.examplePicker.addEventListener('change', () => {
      const example = EXAMPLES.find(({ name }) => name === this.examplePicker.value);
      if (example) this.load(example.name, example.text);
    });
    this.kernelPicker.addEventListener('change', () => this.showKernel());
    this.gpuPicker.addEventListener('change', () => this.chooseGpu(this.gpuPicker.value));
    for (const { family, names } of gpuFamilies()) {
      this.gpuPicker.append(html('optgroup', { label: family }, ...names.map((name) => option(name))));
    }
  }

  /** A source that names its GPU has the last word, so the choice is written there. */
  private chooseGpu(gpu: string): void {
    this.gpu = gpu;
    const named = NAMED_GPU.exec(this.code.text);
    if (named) this.code.replace(gpu, named.index + named[1].length, named.index + named[0].length - 1);
    else this.changed();
  }

  private changed(): void {
    this.built = undefined;
    this.element.ariaBusy = 'true';
    if (this.buildStart !== undefined && performance.now() - this.buildStart > PATIENCE_MS) {
      this.engine.stop();
      this.engine = new Engine();
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(this.rebuild, BUILD_DELAY_MS);
  }

  private keep(): void {
    this.isKept = remember('source', this.code.text) && remember('name', this.name) && remember('gpu', this.gpu);
  }

  private async build(): Promise<void> {
    const { text } = this.code;
    // A name that is half typed is left for the assembler to report, on its line.
    this.gpu = findProcessor(NAMED_GPU.exec(text)?.[2] ?? '')?.name ?? this.gpu;
    this.gpuPicker.value = this.gpu;
    this.examplePicker.value = EXAMPLES.find((example) => example.text === text)?.name ?? '';
    this.keep();
    const { engine, gpu } = this;
    this.buildStart = performance.now();
    const built = await engine.call('build', text, gpu).catch(
      (error): Build => ({
        instructions: [],
        problems: [failure(messageOf(error))],
        codeObject: undefined,
        kernels: [],
      }),
    );
    this.buildStart = undefined;
    if (engine === this.engine && text === this.code.text && gpu === this.gpu) this.show(built);
  }

  private show(built: Build): void {
    this.built = built;
    this.element.ariaBusy = 'false';
    this.code.annotate(built);
    this.problems.show(built.problems);
    this.downloadButton.disabled = !built.codeObject;
    // The last good figures stay through an error, faded, so that the panel does not jump with each key.
    this.panel.element.classList.toggle('stale', !built.codeObject);
    if (built.codeObject || this.isNew) {
      const chosen = this.kernelPicker.selectedIndex;
      fill(this.kernelPicker, ...built.kernels.map(({ kernel }) => option(safe(kernel.demangledName))));
      this.kernelPicker.selectedIndex = Math.max(0, Math.min(chosen, built.kernels.length - 1));
      this.kernelChoice.hidden = built.kernels.length < 2;
      this.noKernel.hidden = built.kernels.length > 0 || !built.codeObject;
      this.showKernel();
    }
    if (this.isNew) this.code.reveal({ line: built.instructions[0]?.line }, 'nearest');
  }

  private showKernel(): void {
    if (this.built) this.panel.show(this.built.kernels[this.kernelPicker.selectedIndex]);
  }

  private saveSource(): boolean {
    download(this.name, this.code.text);
    return true;
  }

  /** Builds anew, since the last keys may not have been built yet. */
  private async download(): Promise<void> {
    const { codeObject } = this.built ?? (await this.engine.call('build', this.code.text, this.gpu));
    if (codeObject) download(`${this.name.replace(/\.[^.]*$/, '')}.hsaco`, codeObject);
  }
}
