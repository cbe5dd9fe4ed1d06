/** One row for each kernel. */
import { MEASURES, type Measure } from '../kernels/diff.js';
import type { CodeObjectInfo, Kernel, OccupancyLimit } from '../kernels/model.js';
import { type Cell, type Column, grouped, paint, type Style, safe, tableLines } from './table.js';

/** Where a member of a container was found. */
export interface Origin {
  readonly file: string;
  readonly member: number;
  /** The file and the place in it, as messages give them. */
  readonly location: string;
  readonly sizeBytes: number;
}

export interface ListedObject extends Origin, CodeObjectInfo {}

export interface Row {
  readonly object: ListedObject;
  readonly kernel: Kernel;
}

export const rowsOf = (objects: readonly ListedObject[]): Row[] =>
  objects.flatMap((object) => object.kernels.map((kernel) => ({ object, kernel })));

export const MEASURE_HEADINGS: Readonly<Record<Measure, string>> = {
  vgprs: 'VGPRs',
  agprs: 'AGPRs',
  sgprs: 'SGPRs',
  lds: 'LDS',
  scratch: 'Scratch',
  spills: 'Spills',
  occupancy: 'Occupancy',
};
export const LIMIT_NAMES: Readonly<Record<OccupancyLimit, string>> = {
  vgprs: 'VGPRs',
  sgprs: 'SGPRs',
  lds: 'LDS',
  workGroupSize: 'group size',
};

export const gpuName = (target: string | null | undefined): string => safe(target ?? 'unknown');

/** A figure as text: `-` if it is not recorded, `~` before a rounded count, and `+` after a stack that may grow. */
export function figure(measure: Measure, kernel: Kernel): string {
  const value = MEASURES[measure](kernel);
  if (value === null) return '-';
  if (measure === 'scratch' && kernel.dynamicStack) return `${grouped(value)}+`;
  return (kernel.roundedCounts && (measure === 'vgprs' || measure === 'sgprs') ? '~' : '') + grouped(value);
}

export const AMBIGUOUS_LDS = 'on gfx950 LLVM counts blocks of 2,048 bytes, and Wavesmith blocks of 1,280';

/** Whether the LDS was read as LLVM's blocks from a file that Wavesmith may have written, where it would be less. */
export const hasAmbiguousLds = ({ object: { target, os }, kernel: { roundedCounts, ldsBytes } }: Row): boolean =>
  roundedCounts && os !== 'amdhsa' && os !== 'amdpal' && Boolean(ldsBytes) && Boolean(target?.startsWith('gfx950'));

export function figureColumn<T>(heading: string, textOf: (row: T) => string, isCostly = false): Column<T> {
  function cell(row: T): Cell {
    const text = textOf(row);
    return { text, tone: text === '0' || text === '-' ? 'faint' : isCostly ? 'warning' : undefined };
  }
  return { heading, alignRight: true, cell };
}

function occupancyCell({ object: { maxOccupancy }, kernel: { occupancy, occupancyLimit } }: Row): Cell {
  if (occupancy === null || maxOccupancy === null) return { text: ' -', tone: 'faint' };
  const text = `${String(occupancy).padStart(2)}/${maxOccupancy}`;
  if (!occupancyLimit) return { text, tone: 'good' };
  const tone = 4 * occupancy <= maxOccupancy ? 'bad' : 2 * occupancy <= maxOccupancy ? 'warning' : undefined;
  return { text: `${text.padEnd(5)} ${LIMIT_NAMES[occupancyLimit]}`, tone };
}

export function* kernelTable(
  rows: readonly Row[],
  style: Style,
  nameOf: (kernel: Kernel) => string,
): Generator<string> {
  const objects = [...new Set(rows.map(({ object }) => object))];
  const distinct = (keyOf: (object: ListedObject) => unknown) => new Set(objects.map(keyOf)).size;
  const measure = (which: Measure, isCostly = false) =>
    figureColumn<Row>(MEASURE_HEADINGS[which], ({ kernel }) => figure(which, kernel), isCostly);
  const columns: (Column<Row> | false)[] = [
    distinct(({ file }) => file) > 1 && { heading: 'File', cell: ({ object }) => safe(object.file) },
    // The number is needed only where the GPU does not tell code objects apart.
    distinct(({ file, target }) => `${target} ${file}`) < distinct(({ file, member }) => `${member} ${file}`) && {
      heading: 'Member',
      alignRight: true,
      cell: ({ object }) => String(object.member),
    },
    { heading: 'GPU', cell: ({ object }) => gpuName(object.target) },
    measure('vgprs'),
    measure('agprs'),
    measure('sgprs'),
    measure('lds'),
    measure('scratch', true),
    measure('spills', true),
    figureColumn('Wave', ({ kernel }) => String(kernel.wavefrontSize)),
    figureColumn('Code', ({ kernel }) => (kernel.codeBytes === null ? '-' : grouped(kernel.codeBytes))),
    { heading: 'Occupancy', cell: occupancyCell },
  ];
  yield* tableLines(
    columns.filter((column) => column !== false),
    rows,
    style,
    ({ kernel }) => nameOf(kernel),
  );

  const note = (text: string) => paint({ text, tone: 'faint' }, style);
  yield '';
  if (rows.some(({ kernel }) => kernel.roundedCounts))
    yield note('~ as allocated, in whole blocks: no exact count is recorded');
  if (rows.some(({ kernel }) => kernel.dynamicStack))
    yield note('+ and a stack whose size the compiler could not bound');
  if (rows.some(hasAmbiguousLds)) yield note(`LDS may be less: ${AMBIGUOUS_LDS}`);
}
