/** The Open tab: a place to drop a file, and then the file's kernels. */

import { gpuName } from '../../../inspect/report/kernel-table.js';
import { counted, grouped, safe } from '../../../inspect/report/table.js';
import type { LibraryRow, Progress } from '../../protocol/library.js';
import { coalesce } from '../coalesce.js';
import { newId } from '../documents/document.js';
import { button, fill, html, labelled, option, svg } from '../dom.js';
import { Engine } from '../engine.js';
import { byteSize, messageOf } from '../format.js';
import { sortFiles } from './dropped-files.js';
import { gpuChoices } from './gpu-choices.js';
import { KernelTable } from './kernel-table.js';
import type { ChosenKernel } from './kernel-view.js';
import { onViewKey } from './keys.js';
import { KernelNames } from './names.js';

export interface OpenViewEvents {
  onKernel(kernel: number): void;
  /** A file turned out to be text. */
  onSource(name: string, text: string): Promise<void>;
  /** There is something to see in this tab. */
  onShow(): void;
}

/** A file, and the worker that has read it. */
interface Library {
  readonly id: string;
  name: string;
  readonly engine: Engine;
  readonly rows: LibraryRow[];
  readonly names: KernelNames;
  readonly gpus: Set<string>;
  /** The numbers of the code objects that have rows. */
  readonly members: Set<number>;
  functions: number;
  /** Messages about the parts that could not be read. */
  notices: readonly string[];
}

const TRAY = 'M24 8v22m-8-8 8 8 8-8M8 30v6a4 4 0 0 0 4 4h24a4 4 0 0 0 4-4v-6';

export class OpenView {
  private readonly input = html('input', { type: 'file', multiple: true, hidden: true });
  private readonly chooser = button({ class: 'primary' }, () => this.input.click(), 'Choose a file…');
  private readonly welcome = html(
    'div',
    { class: 'welcome' },
    svg('svg', { viewBox: '0 0 48 48', 'aria-hidden': 'true' }, svg('path', { d: TRAY })),
    html('h1', {}, 'Drop a library or a code object'),
    html('p', {}, 'A ROCm library, a HIP program, an offload bundle, an archive or a .hsaco file.'),
    html('p', {}, 'Sources and their includes open as documents.'),
    this.chooser,
    html('p', { class: 'soft' }, 'It is read in this browser, and sent nowhere.'),
  );
  private readonly title = html('h1', { class: 'file-name' });
  private readonly summary = html('span', { class: 'soft summary', role: 'status' });
  private readonly search = html('input', {
    type: 'search',
    placeholder: 'Search (press /)',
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
  /** What went wrong in the last attempt to open files, apart from the notices of the file that is shown. */
  private failures: readonly string[] = [];

  constructor(private readonly events: OpenViewEvents) {
    this.input.addEventListener('change', () => {
      this.openFiles([...(this.input.files ?? [])]);
      this.input.value = '';
    });
    this.search.addEventListener('input', () => this.restart());
    this.gpuPicker.addEventListener('change', () => this.restart());
    this.search.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.clearSearch();
      else if (event.key === 'ArrowDown' || event.key === 'Enter') this.focus();
      else return;
      event.preventDefault();
    });
    onViewKey(this.element, (event) => {
      if (!this.library) return;
      if (event.key === '/') this.focusSearch();
      else if (event.key === 'Escape') this.clearSearch();
      else if (!this.table.takeKey(event)) return;
      event.preventDefault();
    });
    this.layOut();
  }

  /** Differs for each file that is opened. */
  get fileId(): string {
    return this.library?.id ?? '';
  }

  /** Undefined if the open file has no such row. */
  kernelAt(index: number): ChosenKernel | undefined {
    const { library } = this;
    const row = library?.rows[index];
    return row && { engine: library.engine, index, row, names: library.names };
  }

  focusSearch(): void {
    this.search.focus();
    this.search.select();
  }

  focus(): void {
    (this.library ? this.table.element : this.chooser).focus();
  }

  /** Each text becomes a document, and the first binary is listed here. */
  async openFiles(files: readonly File[]): Promise<void> {
    if (files.length === 0) return;
    const library = this.newLibrary();
    const { sources, binary, refusals } = await sortFiles(files, library.engine);
    for (const { name, text } of sources) await this.events.onSource(name, text);
    this.failures = refusals;
    this.notify();
    if (binary || refusals.length > 0) this.events.onShow();
    if (binary) await this.read(library, binary.name, binary);
    else library.engine.stop();
  }

  /** Resolves to the reasons why the file could not be opened. */
  async openAddress(name: string, address: string): Promise<readonly string[]> {
    await this.read(this.newLibrary(), name, address);
    return this.failures;
  }

  /** Each file gets a worker of its own, so that a long read can be dropped and its memory freed. */
  private newLibrary(): Library {
    const library: Library = {
      id: newId(),
      name: '',
      engine: new Engine((progress) => this.advance(library, progress)),
      rows: [],
      names: new KernelNames(),
      gpus: new Set(),
      members: new Set(),
      functions: 0,
      notices: [],
    };
    return library;
  }

  private async read(library: Library, name: string, file: Blob | string): Promise<void> {
    if (this.incoming !== this.library) this.incoming?.engine.stop();
    library.name = name;
    this.incoming = library;
    this.progress.removeAttribute('value');
    this.progress.hidden = false;
    const opened = await library.engine.call('open', name, file).catch(messageOf);
    if (library === this.incoming) this.progress.hidden = true;
    else if (library !== this.library) return;
    const notices = typeof opened === 'string' ? [opened] : opened.kind === 'binary' ? opened.notices : [];
    if (library === this.library) library.notices = notices;
    else {
      this.failures = [...this.failures, ...notices];
      library.engine.stop();
    }
    this.notify();
    if (typeof opened === 'string') return;
    if (opened.kind === 'source') await this.events.onSource(name, opened.text);
    else if (library === this.library) {
      this.contents = ` · ${counted(opened.codeObjects, 'code object')} · ${byteSize(opened.size)}`;
      this.refresh();
    }
  }

  private advance(library: Library, { rows, fraction }: Progress): void {
    if (library === this.incoming) this.progress.value = fraction;
    if (rows.length === 0 || (library !== this.incoming && library !== this.library)) return;
    if (library !== this.library) this.adopt(library);
    const { gpus, members } = library;
    const knownGpus = gpus.size;
    for (const row of rows) {
      library.rows.push(row);
      library.names.add(row.kernel.demangledName);
      gpus.add(gpuName(row.object.target));
      members.add(row.member.index);
      if (row.isFunction) library.functions++;
    }
    if (gpus.size > knownGpus) this.listGpus(gpus);
    // The column is needed only where the GPU does not say which code object a kernel is in.
    if (members.size > gpus.size || rows[0].member.name !== undefined) this.table.showMembers();
    this.refresh();
  }

  private adopt(library: Library): void {
    this.library?.engine.stop();
    this.library = library;
    this.contents = '';
    this.title.textContent = safe(library.name);
    this.search.value = '';
    this.gpuPicker.value = '';
    this.table.reset(library.names);
    this.notify();
    this.layOut();
    this.focus();
  }

  private listGpus(gpus: ReadonlySet<string>): void {
    const { value } = this.gpuPicker;
    fill(this.gpuPicker, option('', 'All'), ...gpuChoices(gpus).map((gpu) => option(gpu)));
    this.gpuPicker.value = value;
  }

  private clearSearch(): void {
    this.focus();
    if (this.search.value === '') return;
    this.search.value = '';
    this.restart();
  }

  private notify(): void {
    const notices = [...this.failures, ...(this.library?.notices ?? [])];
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
    if (typeof order === 'string') {
      this.failures = [order];
      return this.notify();
    }
    table.show(library.rows, order);
    const { length } = library.rows;
    const part = order.length < length && (search.value || gpuPicker.value) ? `${grouped(order.length)} of ` : '';
    const functions = library.functions > 0 ? ` and ${counted(library.functions, 'function')}` : '';
    this.summary.textContent = `${part}${counted(length - library.functions, 'kernel')}${functions}${this.contents}`;
    this.nothing.hidden = order.length > 0;
  }
}
