/** The table of kernels. It is virtualized: only the visible rows exist as elements. */

import { clamp } from '../../../core/numbers.js';
import type { Measure } from '../../../inspect/kernels/diff.js';
import { figure, gpuName, LIMIT_NAMES, MEASURE_HEADINGS } from '../../../inspect/report/kernel-table.js';
import { grouped, safe } from '../../../inspect/report/table.js';
import { FUNCTION_KEYS, type LibraryRow, type Query, type SortKey } from '../../protocol/library.js';
import { button, type Child, html } from '../dom.js';
import { roomIn, showName } from './name-label.js';
import { KernelNames } from './names.js';

/** Rows that are drawn beyond each edge, so that quick scrolling shows no gap. */
const SPARE_ROWS = 12;

interface Column {
  readonly key: SortKey;
  readonly title: string;
  readonly cell: (row: LibraryRow) => Child[];
  /** Whether the first click sorts in ascending order. */
  readonly ascends?: boolean;
}

/** Members of an archive may share a name, and a member may have several code objects. */
function memberCell({ member: { index, name } }: LibraryRow): Child[] {
  return name === undefined ? [`${index}`] : [html('span', { title: safe(name) }, `${index} ${safe(name)}`)];
}

function occupancyCell({ object: { maxOccupancy }, kernel: { occupancy } }: LibraryRow): Child[] {
  if (occupancy === null || maxOccupancy === null) return ['-'];
  const bar = html('i');
  bar.style.width = `${(100 * occupancy) / maxOccupancy}%`;
  return [`${occupancy}`, html('span', { class: 'soft' }, `/${maxOccupancy}`), html('span', { class: 'meter' }, bar)];
}

const measure = (key: Measure): Column => ({
  key,
  title: MEASURE_HEADINGS[key],
  cell: ({ kernel }) => [figure(key, kernel)],
});

const COLUMNS: readonly Column[] = [
  { key: 'name', title: 'Kernel', cell: () => [html('span', { class: 'name' })], ascends: true },
  { key: 'member', title: 'Member', cell: memberCell, ascends: true },
  { key: 'gpu', title: 'GPU', cell: ({ object }) => [gpuName(object.target)], ascends: true },
  ...(['vgprs', 'agprs', 'sgprs', 'lds', 'scratch', 'spills'] as const).map(measure),
  { key: 'wave', title: 'Wave', cell: ({ kernel }) => [`${kernel.wavefrontSize}`] },
  { key: 'code', title: 'Code', cell: ({ kernel: { codeBytes } }) => [codeBytes === null ? '-' : grouped(codeBytes)] },
  { key: 'occupancy', title: 'Occupancy', cell: occupancyCell, ascends: true },
  {
    key: 'limit',
    title: 'Limited by',
    cell: ({ kernel: { occupancyLimit } }) => [occupancyLimit ? LIMIT_NAMES[occupancyLimit] : ''],
  },
];

function cellOf({ key, cell }: Column, row: LibraryRow): HTMLElement {
  const isBlank = row.isFunction && !FUNCTION_KEYS.includes(key);
  const children = !isBlank ? cell(row) : key === 'occupancy' ? [html('span', { class: 'soft' }, 'function')] : [];
  const isNothing = key !== 'member' && (children[0] === '0' || children[0] === '-');
  return html('div', { role: 'gridcell', 'data-column': key, class: isNothing && 'zero' }, ...children);
}

export interface TableEvents {
  onSort(): void;
  onOpen(kernel: number): void;
}

export class KernelTable {
  sort: Query['sort'];
  private readonly headers = COLUMNS.map(({ key, title }) =>
    html(
      'div',
      { role: 'columnheader', 'data-column': key },
      button({}, () => this.sortBy(key), title),
    ),
  );
  private readonly body = html('div', { class: 'rows', role: 'rowgroup' });
  readonly element = html(
    'div',
    { class: 'kernels', role: 'grid', 'aria-label': 'Kernels', tabindex: 0 },
    html('div', { class: 'head', role: 'row', 'aria-rowindex': 1 }, ...this.headers),
    this.body,
  );
  private rows: readonly LibraryRow[] = [];
  private names = new KernelNames();
  /** In pixels and in characters. Both follow the width of the window. */
  private rowHeight = 1;
  private nameRoom = 0;
  /** Which of `rows` are shown, and in what order. The other numbers here are places in this list. */
  private order: Uint32Array = new Uint32Array();
  private readonly drawn = new Map<number, HTMLElement>();
  private current = 0;

  constructor(private readonly events: TableEvents) {
    this.element.addEventListener('scroll', () => this.draw(), { passive: true });
    const observer = new ResizeObserver(() => this.layOut());
    for (const element of [this.element, this.headers[0]]) observer.observe(element);
  }

  /** For another file. */
  reset(names: KernelNames): void {
    this.names = names;
    this.element.classList.remove('with-members');
    this.show([], new Uint32Array());
  }

  showMembers(): void {
    this.element.classList.add('with-members');
  }

  show(rows: readonly LibraryRow[], order: Uint32Array): void {
    // Rows that stay are left alone, since more arrive all the while that a large file is read.
    this.erase((place) => rows[order[place]] !== this.rows[this.order[place]]);
    this.rows = rows;
    this.order = order;
    this.current = clamp(this.current, 0, order.length - 1);
    this.element.ariaRowCount = `${order.length + 1}`;
    this.layOut();
  }

  moveTo(place: number): void {
    const { element } = this;
    this.current = clamp(place, 0, this.order.length - 1);
    const top = this.current * this.rowHeight;
    const lowest = top + this.rowHeight + this.body.offsetTop - element.clientHeight;
    element.scrollTop = Math.min(top, Math.max(lowest, element.scrollTop));
    this.draw();
  }

  openCurrent(): void {
    if (this.order.length > 0) this.events.onOpen(this.order[this.current]);
  }

  private sortBy(key: SortKey): void {
    const reversed = this.sort?.key === key && !this.sort.reversed;
    this.sort = { key, reversed };
    for (const [i, { key: own, ascends = false }] of COLUMNS.entries()) {
      this.headers[i].ariaSort = own !== key ? null : ascends === reversed ? 'descending' : 'ascending';
    }
    this.events.onSort();
  }

  /** Says whether the key is one of the table's. Enter on a button or a link is that control's own. */
  takeKey({ key, target }: KeyboardEvent): boolean {
    const page = Math.floor(this.element.clientHeight / this.rowHeight) - 2;
    const moves: Partial<Record<string, number>> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const move = moves[key];
    if (move !== undefined) {
      this.element.focus();
      this.moveTo(this.current + move);
    } else if (key === 'Enter' && (target === this.element || target === document.body)) this.openCurrent();
    else return false;
    return true;
  }

  /** Also after new rows, since they may change what tells the names in sight apart. */
  private layOut(): void {
    this.rowHeight = Number.parseFloat(getComputedStyle(this.element).getPropertyValue('--row-height'));
    this.nameRoom = roomIn(this.headers[0]);
    this.body.style.height = `${this.order.length * this.rowHeight}px`;
    for (const [place, row] of this.drawn) this.fit(row, place);
    this.draw();
  }

  private fit(row: HTMLElement, place: number): void {
    const { demangledName } = this.rows[this.order[place]].kernel;
    row.style.top = `${place * this.rowHeight}px`;
    for (const label of row.querySelectorAll<HTMLElement>('.name')) {
      showName(label, demangledName, this.names.wrap(demangledName, this.nameRoom));
    }
  }

  private erase(isOutdated: (place: number) => boolean): void {
    for (const [place, row] of this.drawn) {
      if (!isOutdated(place)) continue;
      row.remove();
      this.drawn.delete(place);
    }
  }

  private draw(): void {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / this.rowHeight) - SPARE_ROWS);
    const end = Math.min(this.order.length, Math.ceil((scrollTop + clientHeight) / this.rowHeight) + SPARE_ROWS);
    this.erase((place) => place < first || place >= end);
    // The elements are kept in the order of their rows, which is the order in which a screen reader takes them.
    for (let place = end - 1, next: HTMLElement | null = null; place >= first; place--) {
      const row: HTMLElement = this.drawn.get(place) ?? this.body.insertBefore(this.makeRow(place), next);
      row.ariaSelected = `${place === this.current}`;
      this.drawn.set(place, row);
      next = row;
    }
    this.element.setAttribute('aria-activedescendant', this.drawn.get(this.current)?.id ?? '');
  }

  private makeRow(place: number): HTMLElement {
    const kernel = this.rows[this.order[place]];
    const cells = COLUMNS.map((column) => cellOf(column, kernel));
    const row = html('div', { role: 'row', id: `row-${place}`, 'aria-rowindex': place + 2 }, ...cells);
    this.fit(row, place);
    row.addEventListener('click', () => {
      this.moveTo(place);
      this.openCurrent();
    });
    return row;
  }
}
