/** Aligned text for a terminal, or for a pipe. */
import { printable } from '../../core/diagnostics.js';

const SGR_CODES = { heading: 1, faint: 2, bad: 31, good: 32, warning: 33, name: 36 } as const;

export type Tone = keyof typeof SGR_CODES;
export type Cell = string | { readonly text: string; readonly tone: Tone | undefined };

export interface Style {
  readonly colour: boolean;
  /** The terminal's width. Without one, nothing is shortened. */
  readonly width?: number;
}

export interface Column<Row> {
  readonly heading: string;
  readonly alignRight?: boolean;
  readonly cell: (row: Row) => Cell;
}

const GAP = '  ';
/** With less room than this beside the figures, a name gets a line of its own. */
const NARROWEST_NAME = 36;

const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

/** Text from a file, made safe for one line of a table. */
export const safe = (text: string): string => printable(text).replaceAll('\t', ' ');

export function paint(cell: Cell, { colour }: Style): string {
  if (typeof cell === 'string' || !colour || !cell.tone) return textOf(cell);
  return `\x1b[${SGR_CODES[cell.tone]}m${cell.text}\x1b[0m`;
}

export const grouped = (count: number): string =>
  count < 1000 ? String(count) : String(count).replace(/\B(?=(\d{3})+$)/g, ',');
export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Where the parameter list that ends a demangled name starts, or its length. */
function parametersStart(name: string): number {
  if (!name.endsWith(')')) return name.length;
  let depth = 0;
  for (let at = name.length - 1; at > 0; at--) {
    if (name[at] === ')') depth++;
    else if (name[at] === '(' && --depth === 0) return at;
  }
  return name.length;
}

/**
 * Shortens a name by dropping its least useful parts first: the return type, the parameters, the scopes, and then the
 * middle.
 */
export function shortened(name: string, room: number): string {
  if (name.length <= room) return name;
  const bare = name.slice(name.startsWith('void ') ? 'void '.length : 0, parametersStart(name));
  if (bare.length <= room) return bare;
  const unscoped = bare.replace(/\b\w+::|\(anonymous namespace\)::/g, '');
  if (unscoped.length <= room) return unscoped;
  const tail = Math.floor(room / 3);
  return `${unscoped.slice(0, room - tail - 1)}…${unscoped.slice(unscoped.length - tail)}`;
}

/** Whether the names stay recognisable, and different from each other, when they are shortened. */
function fitIn(room: number, names: ReadonlySet<string>): boolean {
  if (room < NARROWEST_NAME) return [...names].every(({ length }) => length <= room);
  return new Set([...names].map((name) => shortened(name, room))).size === names.size;
}

/** The lines of a table, without newlines. `nameOf` gives a last column, of kernels' names, which is made to fit. */
export function* tableLines<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  style: Style,
  nameOf?: (row: Row) => string,
): Generator<string> {
  const widths = columns.map(({ heading, cell }) =>
    rows.reduce((width, row) => Math.max(width, textOf(cell(row)).length), heading.length),
  );
  const line = (cellOf: (column: Column<Row>) => Cell) =>
    columns
      .map((column, index) => {
        const cell = cellOf(column);
        const padding = ' '.repeat(widths[index] - textOf(cell).length);
        return column.alignRight ? padding + paint(cell, style) : paint(cell, style) + padding;
      })
      .join(GAP);
  const { width = Infinity } = style;
  const room = widths.reduce((left, each) => left - each - GAP.length, width);
  const isNarrow = nameOf !== undefined && room < Infinity && !fitIn(room, new Set(rows.map(nameOf)));

  const headings = line(({ heading }) => heading) + (nameOf && !isNarrow ? `${GAP}Kernel` : '');
  if (headings.trim() !== '') yield paint({ text: headings.trimEnd(), tone: 'heading' }, style);
  let previous: string | undefined;
  for (const row of rows) {
    const name = nameOf && safe(nameOf(row));
    if (name !== undefined && isNarrow && name !== previous)
      yield paint({ text: shortened(name, width), tone: 'name' }, style);
    previous = name;
    const cells = line(({ cell }) => cell(row));
    yield name === undefined || isNarrow ? cells.trimEnd() : cells + GAP + shortened(name, room);
  }
}
