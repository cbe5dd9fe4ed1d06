/** The Open tab: a place to drop a file, and then the file's kernels. */

import { gpuName } from '../../../inspect/report/kernel-table.js';
import { counted, grouped, safe } from '../../../inspect/report/table.js';
import type { Opened, Progress } from '../../protocol/library.js';
import type { KernelRow } from '../../protocol/report.js';
import { coalesce } from '../coalesce.js';
import { button, fill, html, labelled, option, svg } from '../dom.js';
import { Engine } from '../engine.js';
import { byteSize, messageOf } from '../format.js';
import { KernelTable } from './kernel-table.js';

export interface OpenViewEvents {
  onKernel(kernel: number): void;
  /** The file turned out to be text. */
  onSource(name: string, text: string): void;
}

/** A file, and the worker that has read it. */
interface Library {
  readonly name: string;
  readonly engine: Engine;
  readonly rows: KernelRow[];
  readonly gpus: Set<string>;
}

const TRAY = 'M24 8v22m-8-8 8 8 8-8M8 30v6a4 4 0 0 0 4 4h24a4 4 0 0 0 4-4v-6';

export class OpenView {
  private readonly input = html('input', { type: 'file', hidden: true });
  private readonly chooser = button({ class: 'primary' }, () => this.input.click(), 'Choose a file…');
  private readonly welcome = html(
    'div',
    { class: 'welcome' },
    svg('svg', { viewBox: '0 0 48 48', 'aria-hidden': 'true' }, svg('path', { d: TRAY })),
    html('h1', {}, 'Drop a library or a code object'),
    html('p', {}, 'A ROCm library, a HIP program, an offload bundle, an archive or a .hsaco file.'),
    this.chooser,
    html('p', { class: 'soft' }, 'It is read in this browser, and sent nowhere.'),
  );
  private readonly title = html('h1', { class: 'file-name' });
  private readonly summary = html('span', { class: 'soft summary', role: 'status' });
  private readonly search = html('input', {
    type: 'search',
    placeholder: 'Search kernels (press /)',
    'aria-label': 'Search kernels',
  });
  private readonly gpuPicker = html('select');
  private readonly toolbar = html(
    'div',
    { class: 'toolbar' },
    this.search,
    labelled('GPU', this.gpuPicker),
    this.title,
    this.summary,
    button({}, () => this.input.click(), 'Open another…'),
  );
  private readonly progress = html('progress', { 'aria-label': 'Reading the file', hidden: true });
  private readonly notices = html('ul', { class: 'notices', role: 'alert' });
  private readonly nothing = html('p', { class: 'hint', hidden: true }, 'No kernel matches.');
  private readonly table = new KernelTable({
    onSort: () => this.restart(),
    onOpen: (kernel) => this.events.onKernel(kernel),
  });
  readonly element = html(
    'div',
    { class: 'view open' },
    this.toolbar,
    this.progress,
    this.notices,
    this.welcome,
    this.table.element,
    this.nothing,
    this.input,
  );
  private readonly refresh = coalesce(() => this.query());
  private library: Library | undefined;
  /** The file that is being read. It takes the place of `library` once it has shown a kernel. */
  private incoming: Library | undefined;
  private contents = '';

  constructor(private readonly events: OpenViewEvents) {
    this.input.addEventListener('change', () => {
      const file = this.input.files?.[0];
      if (file) this.open(file.name, file);
      this.input.value = '';
    });
    this.search.addEventListener('input', () => this.restart());
    this.gpuPicker.addEventListener('change', () => this.restart());
    this.search.addEventListener('keydown', (event) => {
      if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
      event.preventDefault();
      this.table.element.focus();
    });
    this.element.addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target === this.search) return;
      event.preventDefault();
      this.search.select();
    });
    this.layOut();
  }

  /** Undefined if the open file has no such kernel. */
  engineFor(kernel: number): Engine | undefined {
    return this.library?.rows[kernel] && this.library.engine;
  }

  focus(): void {
    (this.library ? this.table.element : this.chooser).focus();
  }

  /** Each file gets a worker of its own, so that a long read can be dropped and its memory freed. */
  async open(name: string, file: Blob | string): Promise<void> {
    if (this.incoming !== this.library) this.incoming?.engine.stop();
    const engine = new Engine((progress) => this.advance(library, progress));
    const library: Library = { name, engine, rows: [], gpus: new Set() };
    this.incoming = library;
    this.progress.removeAttribute('value');
    this.progress.hidden = false;
    this.notify([]);
    const opened = await engine.call('open', name, file).catch(messageOf);
    if (library === this.incoming || library === this.library) this.finish(library, opened);
  }

  private advance(library: Library, { rows, fraction }: Progress): void {
    if (library === this.incoming) this.progress.value = fraction;
    if (rows.length === 0 || (library !== this.incoming && library !== this.library)) return;
    if (library !== this.library) this.adopt(library);
    for (const row of rows) {
      library.rows.push(row);
      const gpu = gpuName(row.object.target);
      if (!library.gpus.has(gpu)) this.gpuPicker.append(option(gpu));
      library.gpus.add(gpu);
    }
    this.refresh();
  }

  private adopt(library: Library): void {
    this.library?.engine.stop();
    this.library = library;
    this.contents = '';
    this.title.textContent = safe(library.name);
    this.search.value = '';
    fill(this.gpuPicker, option('', 'All'));
    this.table.show([], new Uint32Array());
    this.layOut();
    this.focus();
  }

  /** A string says why the file could not be opened. */
  private finish(library: Library, opened: Opened | string): void {
    if (library === this.incoming) this.progress.hidden = true;
    if (typeof opened === 'string') this.notify([opened]);
    else if (opened.kind === 'source') this.events.onSource(library.name, opened.text);
    else this.notify(opened.notices);
    if (library !== this.library) library.engine.stop();
    else if (typeof opened !== 'string' && opened.kind === 'binary') {
      this.contents = ` · ${counted(opened.codeObjects, 'code object')} · ${byteSize(opened.size)}`;
      this.refresh();
    }
  }

  private notify(notices: readonly string[]): void {
    fill(this.notices, ...notices.map((notice) => html('li', {}, safe(notice))));
  }

  private layOut(): void {
    this.welcome.hidden = this.library !== undefined;
    this.toolbar.hidden = this.table.element.hidden = this.library === undefined;
  }

  private restart(): void {
    this.table.moveTo(0);
    this.refresh();
  }

  private async query(): Promise<void> {
    const { library, search, gpuPicker, table } = this;
    if (!library) return;
    const query = { search: search.value, gpu: gpuPicker.value, sort: table.sort };
    const order = await library.engine.call('query', query).catch(messageOf);
    if (library !== this.library) return;
    if (typeof order === 'string') return this.notify([order]);
    table.show(library.rows, order);
    const { length } = library.rows;
    const part = order.length < length && (search.value || gpuPicker.value) ? `${grouped(order.length)} of ` : '';
    this.summary.textContent = `${part}${counted(length, 'kernel')}${this.contents}`;
    this.nothing.hidden = order.length > 0;
  }
}
