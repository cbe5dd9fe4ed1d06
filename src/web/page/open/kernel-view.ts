/** One kernel or function of the opened file: its disassembly beside its figures. */
import { EditorState } from '@codemirror/state';
import { gpuName } from '../../../inspect/report/kernel-table.js';
import { safe } from '../../../inspect/report/table.js';
import type { LibraryRow, Link } from '../../protocol/library.js';
import { button, download, fill, html, section } from '../dom.js';
import { branchLinks } from '../editor/branches.js';
import { CodeView } from '../editor/code-view.js';
import { addressGutter } from '../editor/machine-code.js';
import type { Engine } from '../engine.js';
import { byteSize, messageOf } from '../format.js';
import { Notices } from '../notices.js';
import { BitDiagram } from '../panels/bit-diagram.js';
import { KernelPanel } from '../panels/kernel-panel.js';
import { failure, ProblemList } from '../panels/problem-list.js';
import { onViewKey } from './keys.js';
import { roomIn, showName } from './name-label.js';
import { baseName, type KernelNames } from './names.js';

export interface KernelViewEvents {
  onClose(): void;
  onSearch(): void;
  /** The user follows a link between these lines. */
  onJump(from: number, to: number): void;
  /** The user wants to go back along the last jump. */
  onReturn(): void;
  onEdit(name: string, source: string, gpu: string | undefined): void;
}

/** A row of the table, with the worker that has its file. */
export interface ChosenKernel {
  readonly engine: Engine;
  readonly index: number;
  readonly row: LibraryRow;
  readonly names: KernelNames;
}

const CURSOR_KEYS = /^(?:Arrow|Page|Home$|End$)/;

/** Part of a file's name, from a name that may hold anything. */
const fileStem = (name: string): string => name.replace(/[^\w+-]+/g, '_').slice(0, 80) || 'kernel';

/** The full name and origin, which the title may have no room for. */
function identity({ kernel, member, isFunction }: LibraryRow): HTMLElement {
  const remark = `${byteSize(kernel.codeBytes)} of code. It uses the registers and the stack of the kernel that calls it.`;
  return section(
    isFunction ? 'Function' : 'Kernel',
    html('p', { class: 'full-name', tabindex: 0 }, safe(kernel.demangledName)),
    member.name !== undefined && html('p', { class: 'soft' }, `In ${safe(member.name)}, code object ${member.index}`),
    isFunction && html('p', { class: 'soft' }, remark),
  );
}

export class KernelView {
  private readonly title = html('h1', { class: 'name' });
  private readonly gpu = html('span', { class: 'badge' });
  private readonly notices = new Notices();
  private readonly identity = html('div');
  private readonly panel = new KernelPanel();
  private readonly figures = html('div', { class: 'figures' }, this.identity, this.panel.element);
  private readonly diagram = new BitDiagram(async (instruction) => this.shown?.engine.call('bitLayout', instruction));
  private links: readonly Link[] = [];
  private readonly code = new CodeView({
    label: 'Disassembly',
    extensions: [
      EditorState.readOnly.of(true),
      addressGutter,
      branchLinks({
        links: () => this.links,
        follow: ({ line, target }) => this.events.onJump(line, target),
        back: () => this.events.onReturn(),
      }),
    ],
    onSelect: (instructions) => this.diagram.show(instructions),
  });
  private readonly problems = new ProblemList(this.code);
  readonly element = html(
    'div',
    { class: 'view kernel-view' },
    html(
      'div',
      { class: 'toolbar' },
      button({ 'aria-keyshortcuts': 'Escape' }, () => this.events.onClose(), '← Kernels'),
      this.gpu,
      this.title,
      button({}, () => this.attempt((shown) => this.edit(shown)), 'Edit in Write'),
      button({}, () => this.attempt((shown) => this.download(shown)), 'Download code object'),
    ),
    this.notices.element,
    html(
      'div',
      { class: 'bench' },
      this.code.element,
      this.diagram.element,
      html('aside', {}, this.figures, this.problems.element),
    ),
  );
  private shown: ChosenKernel | undefined;
  /** The line that the page's address names. */
  private line: number | undefined;

  constructor(private readonly events: KernelViewEvents) {
    onViewKey(this.element, (event) => this.onKey(event));
    new ResizeObserver(() => this.showTitle()).observe(this.title);
  }

  focus(): void {
    this.code.focus();
  }

  /** Without a line, a kernel that was shown last stays as it was left. */
  show(chosen: ChosenKernel, line: number | undefined): void {
    this.line = line;
    if (this.shown?.engine === chosen.engine && this.shown.index === chosen.index) {
      if (line !== undefined) this.code.reveal({ line });
      return;
    }
    this.shown = chosen;
    this.links = [];
    this.code.replace('');
    this.code.annotate({ instructions: [], problems: [] });
    this.notices.clear('action');
    this.gpu.textContent = gpuName(chosen.row.object.target);
    this.showTitle();
    fill(this.identity, identity(chosen.row));
    this.panel.show(undefined);
    this.problems.wait('Disassembling…');
    this.load(chosen).catch((error) => chosen === this.shown && this.problems.show([failure(messageOf(error))]));
  }

  private showTitle(): void {
    if (!this.shown) return;
    const { demangledName: name } = this.shown.row.kernel;
    const room = roomIn(this.title);
    const whole = [{ text: safe(name), kind: 'distinct' }] as const;
    showName(this.title, name, name.length <= room ? whole : this.shown.names.wrap(name, room));
  }

  private onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    // The key then acts on the code, as if that had had the focus.
    if (CURSOR_KEYS.test(key) && !(target instanceof Node && this.figures.contains(target))) this.focus();
    if (key === 'Escape') this.events.onClose();
    else if (key === '/') this.events.onSearch();
    else if (key === 'Backspace') this.events.onReturn();
    else return;
    event.preventDefault();
  }

  /** A failure leaves the findings where they are. */
  private async attempt(task: (shown: ChosenKernel) => Promise<void>): Promise<void> {
    const { shown, notices } = this;
    try {
      if (shown) await task(shown);
    } catch (error) {
      if (shown !== this.shown) return;
      notices.show('action', 'error', messageOf(error), { Dismiss: () => notices.clear('action') });
    }
  }

  private async load(shown: ChosenKernel): Promise<void> {
    const { engine, index, row } = shown;
    const report = row.isFunction ? undefined : await engine.call('report', index);
    if (shown !== this.shown) return;
    this.panel.show(report);

    const { text, instructions, links } = await engine.call('disassemble', index);
    if (shown !== this.shown) return;
    this.links = links;
    this.code.replace(text);
    this.code.annotate({ instructions, problems: [] });
    this.code.reveal({ line: this.line ?? instructions[0]?.line });
    this.problems.wait('Checking…');

    const problems = await engine.call('check', index);
    if (shown !== this.shown) return;
    this.code.annotate({ instructions, problems });
    this.problems.show(problems);
  }

  private async edit(shown: ChosenKernel): Promise<void> {
    const source = await shown.engine.call('kernelSource', shown.index);
    const { kernel, object } = shown.row;
    const name = `${fileStem(baseName(kernel.demangledName))}.s`;
    if (shown === this.shown) this.events.onEdit(name, source, object.target ?? undefined);
  }

  private async download({ engine, index }: ChosenKernel): Promise<void> {
    const { name, bytes } = await engine.call('codeObject', index);
    download(name, bytes);
  }
}
