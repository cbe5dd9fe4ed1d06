/** A virtualized table of any size: only the visible cells exist as elements. */
import { clamp } from '../../../core/numbers.js';
import { fill, html } from '../dom.js';

export interface Cell {
  readonly text: string;
  readonly class?: string;
  readonly title?: string;
}

export interface GridModel {
  readonly count: number;
  /** The length of a row. The default is the largest power of two that fits. */
  readonly columns?: number;
  /** The most characters in a row's heading. */
  readonly headingWidth: number;
  rowHeading(position: number): Cell;
  columnHeading(column: number): Cell;
  cell(position: number): Cell;
}

const ROW_HEIGHT = 20;
/** No monospaced font of 12 pixels is wider. */
const CHARACTER_WIDTH = 7.3;
const CELL_PADDING = 10;
/** Browsers limit the size of an element, so a longer table scrolls by more than its rows' height. */
const MAX_SCROLL = 4e6;
const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const widthOf = (characters: number): number => Math.ceil(characters * CHARACTER_WIDTH + CELL_PADDING);

/** The rows or the columns that are in sight. */
class Axis {
  first = 0;
  shown = 1;
  /** How far it can scroll. */
  extent = 0;
  private hidden = 0;

  fit(count: number, room: number, size: number): void {
    this.shown = Math.min(count, Math.max(1, Math.floor(room / size)));
    this.hidden = count - this.shown;
    this.extent = Math.min(this.hidden * size, MAX_SCROLL);
    this.first = clamp(this.first, 0, this.hidden);
  }

  get indices(): number[] {
    return Array.from({ length: this.shown }, (_, i) => this.first + i);
  }

  get offset(): number {
    return this.hidden && (this.first * this.extent) / this.hidden;
  }

  /**
   * Follows the scroll position, but ignores the event that setting it causes, which could round `first` to another
   * row.
   */
  follow(offset: number): void {
    if (Math.abs(offset - this.offset) >= 1)
      this.first = this.extent && Math.round((offset * this.hidden) / this.extent);
  }

  reveal(index: number): void {
    if (index < this.first || index >= this.first + this.shown) this.first = index - Math.floor(this.shown / 2);
  }
}

export class NumberGrid {
  private readonly table = html('table');
  private readonly sizer = html('div', {}, this.table);
  readonly element = html('div', { class: 'number-grid', tabindex: 0, role: 'region' }, this.sizer);
  private readonly rows = new Axis();
  private readonly columns = new Axis();
  private model: GridModel | undefined;
  private rowLength = 1;
  /** The longest text that has been in sight. It only grows, so that scrolling seldom shifts the columns. */
  private characters = 0;

  constructor(label: string) {
    const { element } = this;
    element.ariaLabel = label;
    element.addEventListener('scroll', () => {
      this.rows.follow(element.scrollTop);
      this.columns.follow(element.scrollLeft);
      this.draw();
    });
    element.addEventListener('keydown', (event) => {
      const [down, right] = ARROWS[event.key] ?? [];
      if (down === undefined || event.altKey) return;
      event.preventDefault();
      this.rows.first += down;
      this.columns.first += right;
      this.scroll();
    });
    // Drawing may add a scroll bar, which an observer must not do to what it observes.
    new ResizeObserver(() => requestAnimationFrame(() => this.scroll())).observe(element);
  }

  /** It stays where it was scrolled to, and with `keepsWidth` its columns get no narrower. */
  show(model: GridModel, keepsWidth = false): void {
    this.model = model;
    if (!keepsWidth) this.characters = 0;
    this.scroll();
  }

  reveal(position: number): void {
    this.rows.reveal(Math.floor(position / this.rowLength));
    this.columns.reveal(position % this.rowLength);
    this.scroll();
  }

  revealRow(row: number): void {
    this.rows.reveal(row);
    this.scroll();
  }

  private scroll(): void {
    this.draw();
    this.element.scrollTo(this.columns.offset, this.rows.offset);
  }

  private draw(): void {
    const { model, rows, columns, table } = this;
    const { clientWidth, clientHeight } = this.element;
    if (!model || clientWidth === 0) return;
    const [headingWidth, cellWidth] = [widthOf(model.headingWidth), widthOf(this.characters)];
    const room = clientWidth - headingWidth;
    const length = Math.max(1, model.columns ?? 2 ** Math.floor(Math.log2(Math.max(1, room / cellWidth))));
    rows.first = Math.floor((rows.first * this.rowLength) / length);
    this.rowLength = length;
    rows.fit(Math.ceil(model.count / length), clientHeight - ROW_HEIGHT, ROW_HEIGHT);
    columns.fit(length, room, cellWidth);

    const headings = columns.indices.map((column) => model.columnHeading(column));
    const cells = rows.indices.map((row) =>
      columns.indices.flatMap((column) =>
        row * length + column < model.count ? model.cell(row * length + column) : [],
      ),
    );
    const longest = Math.max(0, ...[headings, ...cells].flat().map(({ text }) => text.length));
    if (longest > this.characters) {
      this.characters = longest;
      this.draw();
      return;
    }
    const draw = (tag: 'th' | 'td', { text, ...attributes }: Cell, scope?: string) =>
      html(tag, { ...attributes, scope }, text);
    const corner = html('th');
    corner.style.width = `${headingWidth}px`;
    const body = rows.indices.map((row, i) =>
      html('tr', {}, draw('th', model.rowHeading(row * length), 'row'), ...cells[i].map((cell) => draw('td', cell))),
    );
    fill(
      table,
      html('thead', {}, html('tr', {}, corner, ...headings.map((cell) => draw('th', cell, 'col')))),
      html('tbody', {}, ...body),
    );
    table.style.width = `${Math.min(clientWidth, headingWidth + 2 * cellWidth * columns.shown)}px`;
    this.sizer.style.width = `${clientWidth + columns.extent}px`;
    this.sizer.style.height = `${clientHeight + rows.extent}px`;
  }
}
