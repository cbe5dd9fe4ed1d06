/** The table of kernels. Only the rows in sight exist as elements, so its length costs nothing. */

import type { Measure } from '../../../inspect/kernels/diff.js';
import { figure, gpuName, LIMIT_NAMES, MEASURE_HEADINGS } from '../../../inspect/report/kernel-table.js';
import { grouped, safe } from '../../../inspect/report/table.js';
import type { Query, SortKey } from '../../protocol/library.js';
import type { KernelRow } from '../../protocol/report.js';
import { button, type Child, html } from '../dom.js';

const ROW_HEIGHT = 30;
/** Rows that are drawn beyond each edge, so that quick scrolling shows no gap. */
const SPARE_ROWS = 12;

interface Column {
  readonly key: SortKey;
  readonly title: string;
  readonly cell: (row: KernelRow) => Child[];
  /** Which way its first order runs. */
  readonly ascends?: boolean;
}

const SCOPES = /(?:\b\w+|\(anonymous namespace\))::/g;
/** More than the widest screen shows. */
const LONGEST_NAME = 400;

/** Kernels mostly differ in their template arguments, so namespaces give way to those. */
function nameCell({ kernel }: KernelRow): Child[] {
  const name = safe(kernel.demangledName);
  const short = name
    .slice(0, 4 * LONGEST_NAME)
    .replace(/^void /, '')
    .replace(SCOPES, '')
    .slice(0, LONGEST_NAME);
  const end = short.search(/[<(]|$/);
  return [html('span', { title: name }, html('b', {}, short.slice(0, end)), short.slice(end))];
}

function occupancyCell({ object: { maxOccupancy }, kernel: { occupancy } }: KernelRow): Child[] {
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
  { key: 'name', title: 'Kernel', cell: nameCell, ascends: true },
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

function cellOf({ key, cell }: Column, row: KernelRow): HTMLElement {
  const children = cell(row);
  const isNothing = children[0] === '0' || children[0] === '-';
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
  private rows: readonly KernelRow[] = [];
  /** Which of `rows` are shown, and in what order. The other numbers here are places in this list. */
  private order: Uint32Array = new Uint32Array();
  private readonly drawn = new Map<number, HTMLElement>();
  private current = 0;

  constructor(private readonly events: TableEvents) {
    this.element.addEventListener('scroll', () => this.draw(), { passive: true });
    this.element.addEventListener('keydown', (event) => this.onKey(event));
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  show(rows: readonly KernelRow[], order: Uint32Array): void {
    // Rows that stay are left alone, since more arrive all the while that a large file is read.
    this.erase((place) => rows[order[place]] !== this.rows[this.order[place]]);
    this.rows = rows;
    this.order = order;
    this.current = Math.max(0, Math.min(this.current, order.length - 1));
    this.element.ariaRowCount = `${order.length + 1}`;
    this.body.style.height = `${order.length * ROW_HEIGHT}px`;
    this.draw();
  }

  moveTo(place: number): void {
    const { element } = this;
    this.current = Math.max(0, Math.min(place, this.order.length - 1));
    const top = this.current * ROW_HEIGHT;
    const lowest = top + ROW_HEIGHT + this.body.offsetTop - element.clientHeight;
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

  private onKey(event: KeyboardEvent): void {
    if (event.target !== this.element || event.altKey) return;
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    const moves: Partial<Record<string, number>> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const move = moves[event.key];
    if (move !== undefined) this.moveTo(this.current + move);
    else if (event.key === 'Enter') this.openCurrent();
    else return;
    event.preventDefault();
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
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.order.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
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
    row.style.top = `${place * ROW_HEIGHT}px`;
    row.style.height = `${ROW_HEIGHT}px`;
    row.addEventListener('click', () => {
      this.moveTo(place);
      this.openCurrent();
    });
    return row;
  }
}
