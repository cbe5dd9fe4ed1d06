/** Everything about one kernel. */
import { hex } from '../../core/text/text.js';
import type { KernelArgument, KernelDetails, OccupancyLimit } from '../kernels/model.js';
import { AMBIGUOUS_LDS, figure, gpuName, hasAmbiguousLds, LIMIT_NAMES, type Row } from './kernel-table.js';
import { type Cell, type Column, counted, grouped, paint, type Style, safe, tableLines } from './table.js';

type Pair = readonly [label: string, value: Cell];

const bytes = (count: number | null): string | false => count !== null && counted(count, 'byte');
const joined = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(', ');

function occupancyText({ object, kernel }: Row, { occupancyBy }: KernelDetails): string {
  if (!occupancyBy) return '';
  const limit = kernel.occupancyLimit && `limited by ${LIMIT_NAMES[kernel.occupancyLimit]}`;
  const each = Object.entries(occupancyBy).map(([key, waves]) => `${LIMIT_NAMES[key as OccupancyLimit]} ${waves}`);
  return `${joined(`${kernel.occupancy} of ${object.maxOccupancy} waves per SIMD`, limit)} (${each.join(', ')})`;
}

function overview(row: Row, details: KernelDetails): Pair[] {
  const { object, kernel } = row;
  const registers = (measure: 'vgprs' | 'agprs' | 'sgprs', spills: number | null) =>
    kernel[measure] === null
      ? ''
      : joined(figure(measure, kernel), Boolean(spills) && `${grouped(spills ?? 0)} spilled`);
  const group =
    details.requiredWorkGroupSize?.join(' x ') ?? (kernel.maxWorkGroupSize && `up to ${kernel.maxWorkGroupSize}`);
  const version = object.codeObjectVersion !== null && `code object V${object.codeObjectVersion}`;
  const pairs: (readonly [string, string | false])[] = [
    ['Symbol', kernel.name !== kernel.demangledName && safe(kernel.name)],
    ['GPU', joined(gpuName(object.target), `wave${kernel.wavefrontSize}`, object.os !== 'none' && object.os, version)],
    ['Found in', joined(safe(object.location), object.location !== object.file && `member ${object.member}`)],
    ['VGPRs', registers('vgprs', kernel.vgprSpills)],
    ['AGPRs', Boolean(kernel.agprs) && registers('agprs', null)],
    ['SGPRs', registers('sgprs', kernel.sgprSpills)],
    ['LDS', joined(`${bytes(kernel.ldsBytes)} per work-group`, hasAmbiguousLds(row) && `or less: ${AMBIGUOUS_LDS}`)],
    ['Scratch', joined(`${bytes(kernel.scratchBytes)} per work-item`, kernel.dynamicStack && 'and a dynamic stack')],
    ['Work-group', group ? `${group} work-items` : false],
    ['Arguments', bytes(details.kernargBytes)],
    ['Code', bytes(kernel.codeBytes)],
    ['Occupancy', occupancyText(row, details)],
  ];
  return pairs.flatMap(([label, value]): Pair[] => (value ? [[label, value]] : []));
}

const PAIR_COLUMNS: readonly Column<Pair>[] = [0, 1].map((side) => ({ heading: '', cell: (pair) => pair[side] }));

function argumentColumns(all: readonly KernelArgument[]): Column<KernelArgument>[] {
  const texts: Record<string, (argument: KernelArgument) => string | undefined> = {
    Kind: ({ kind }) => kind,
    Name: ({ name }) => name,
    Type: ({ type }) => type,
    Qualifiers: ({ addressSpace, qualifiers }) => [addressSpace ?? [], qualifiers].flat().join(' '),
  };
  return [
    { heading: 'Offset', alignRight: true, cell: ({ offset }) => String(offset) },
    { heading: 'Size', alignRight: true, cell: ({ size }) => String(size) },
    ...Object.entries(texts)
      .filter(([, textOf]) => all.some(textOf))
      .map(([heading, textOf]) => ({ heading, cell: (argument: KernelArgument) => safe(textOf(argument) ?? '') })),
  ];
}

/** Fields are in lower case and hardware registers in capitals, and only the latter are read in hexadecimal. */
export const descriptorText = (name: string, value: number): string =>
  /^[A-Z]/.test(name) ? hex(value, 8) : String(value);

function descriptorPair([name, value]: [string, number]): Pair {
  return [name, { text: descriptorText(name, value), tone: value === 0 ? 'faint' : undefined }];
}

export function* fullKernel(row: Row, style: Style): Generator<string> {
  const { details, demangledName } = row.kernel;
  if (!details) return;
  function* section<T>(title: string, columns: readonly Column<T>[], rows: readonly T[]): Generator<string> {
    if (rows.length === 0) return;
    yield paint({ text: title, tone: title === safe(demangledName) ? 'name' : 'heading' }, style);
    for (const line of tableLines(columns, rows, style)) yield `  ${line}`;
    yield '';
  }
  const preloaded = details.preloadedRegisters.map(({ register, contents }): Pair => [register, contents]);
  yield* section(safe(demangledName), PAIR_COLUMNS, overview(row, details));
  yield* section('Arguments', argumentColumns(details.arguments), details.arguments);
  yield* section('Preloaded registers', PAIR_COLUMNS, preloaded);
  yield* section('Descriptor', PAIR_COLUMNS, Object.entries(details.descriptor).map(descriptorPair));
}
