/** One kernel of the opened file: its disassembly beside its figures. */
import { EditorState } from '@codemirror/state';
import { gpuName } from '../../../inspect/report/kernel-table.js';
import { safe } from '../../../inspect/report/table.js';
import type { KernelReport } from '../../protocol/report.js';
import { button, download, fill, html } from '../dom.js';
import { branchLinks } from '../editor/branches.js';
import { CodeView } from '../editor/code-view.js';
import { addressGutter } from '../editor/machine-code.js';
import type { Engine } from '../engine.js';
import { messageOf } from '../format.js';
import { BitDiagram } from '../panels/bit-diagram.js';
import { KernelPanel } from '../panels/kernel-panel.js';
import { failure, ProblemList } from '../panels/problem-list.js';

export interface KernelViewEvents {
  onClose(): void;
  onEdit(name: string, source: string): void;
}

interface Shown {
  readonly engine: Engine;
  readonly kernel: number;
  report?: KernelReport;
}

/** Part of a file's name, from a name that may hold anything. */
const fileStem = (name: string | null | undefined): string => (name ?? 'kernel').replace(/[^\w+-]+/g, '_').slice(0, 80);

export class KernelView {
  private readonly title = html('h1');
  private readonly gpu = html('span', { class: 'badge' });
  private readonly panel = new KernelPanel();
  private readonly diagram = new BitDiagram(async (instruction) => this.shown?.engine.call('bitLayout', instruction));
  private readonly code = new CodeView({
    label: 'Disassembly',
    extensions: [EditorState.readOnly.of(true), addressGutter, branchLinks],
    onSelect: (instructions) => this.diagram.show(instructions),
  });
  private readonly problems = new ProblemList(this.code);
  readonly element = html(
    'div',
    { class: 'view' },
    html(
      'div',
      { class: 'toolbar' },
      button({ 'aria-keyshortcuts': 'Escape' }, () => this.events.onClose(), '← Kernels'),
      this.gpu,
      this.title,
      button({}, () => this.attempt((shown) => this.edit(shown)), 'Edit in Write'),
      button({}, () => this.attempt((shown) => this.download(shown)), 'Download code object'),
    ),
    html(
      'div',
      { class: 'bench' },
      this.code.element,
      this.diagram.element,
      html('aside', {}, html('div', { class: 'figures' }, this.panel.element), this.problems.element),
    ),
  );
  private shown: Shown | undefined;

  constructor(private readonly events: KernelViewEvents) {
    this.element.addEventListener('keydown', (event) => {
      if (event.key === 'Escape' && !event.defaultPrevented) events.onClose();
    });
  }

  focus(): void {
    this.code.focus();
  }

  show(engine: Engine, kernel: number): void {
    if (this.shown?.engine === engine && this.shown.kernel === kernel) return;
    this.shown = { engine, kernel };
    this.code.replace('');
    this.code.annotate({ instructions: [], problems: [] });
    fill(this.title);
    this.panel.show(undefined);
    this.problems.wait('Disassembling…');
    this.attempt((shown) => this.load(shown));
  }

  private async attempt(task: (shown: Shown) => Promise<void>): Promise<void> {
    const { shown } = this;
    try {
      if (shown) await task(shown);
    } catch (error) {
      if (shown === this.shown) this.problems.show([failure(messageOf(error))]);
    }
  }

  private async load(shown: Shown): Promise<void> {
    const report = await shown.engine.call('report', shown.kernel);
    if (shown !== this.shown) return;
    shown.report = report;
    this.title.textContent = this.title.title = safe(report.kernel.demangledName);
    this.gpu.textContent = gpuName(report.object.target);
    this.panel.show(report);

    const { text, instructions } = await shown.engine.call('disassemble', shown.kernel);
    if (shown !== this.shown) return;
    this.code.replace(text);
    this.code.annotate({ instructions, problems: [] });
    this.code.reveal({ line: instructions[0]?.line });
    this.problems.wait('Checking…');

    const problems = await shown.engine.call('check', shown.kernel);
    if (shown !== this.shown) return;
    this.code.annotate({ instructions, problems });
    this.problems.show(problems);
  }

  private async edit(shown: Shown): Promise<void> {
    const source = await shown.engine.call('kernelSource', shown.kernel);
    if (shown === this.shown) this.events.onEdit(`${fileStem(shown.report?.kernel.name)}.s`, source);
  }

  private async download({ engine, kernel, report }: Shown): Promise<void> {
    download(`${fileStem(report?.object.target)}.hsaco`, await engine.call('codeObject', kernel));
  }
}
