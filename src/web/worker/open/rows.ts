/** The rows of the table, and the search among them. */
import { readable } from '../../../core/text/text.js';
import { demangle } from '../../../demangle/demangle.js';
import { SectionFlag, SymbolType } from '../../../elf/constants.js';
import type { Kernel } from '../../../inspect/kernels/model.js';
import { gpuName, type ListedObject, type Row } from '../../../inspect/report/kernel-table.js';
import { ORDERS } from '../../../inspect/report/orders.js';
import { matchesGpu } from '../../../object/containers/gpu-filter.js';
import { DESCRIPTOR_SUFFIX } from '../../../object/headers/kernel-descriptor.js';
import type { Symbols } from '../../../program/symbols.js';
import { FUNCTION_KEYS, type LibraryRow, type Query, type SortKey } from '../../protocol/library.js';

export type TableRow = Row & LibraryRow;

type Order = (a: TableRow, b: TableRow) => number;

const OWN_ORDERS: Partial<Record<SortKey, Order>> = {
  member: ({ member: a }, { member: b }) => (a.name ?? '').localeCompare(b.name ?? '') || a.index - b.index,
  wave: (a, b) => b.kernel.wavefrontSize - a.kernel.wavefrontSize,
  limit: (a, b) => (b.kernel.occupancyLimit ?? '').localeCompare(a.kernel.occupancyLimit ?? ''),
};

const NO_FIGURES = {
  vgprs: null,
  agprs: null,
  sgprs: null,
  roundedCounts: false,
  ldsBytes: null,
  scratchBytes: 0,
  dynamicStack: false,
  vgprSpills: null,
  sgprSpills: null,
  wavefrontSize: 64,
  maxWorkGroupSize: null,
  occupancy: null,
  occupancyLimit: null,
} as const;

/** The functions that are not kernels, in the order of the symbol table. */
export function functionsOf({ kernels }: ListedObject, symbols: Symbols): Kernel[] {
  const headers = new Set(symbols.all.map(({ name }) => name).filter((name) => name.endsWith(DESCRIPTOR_SUFFIX)));
  const code = symbols.all.filter(
    ({ type, name, section }) =>
      type === SymbolType.Func &&
      (section?.flags ?? 0) & SectionFlag.ExecInstr &&
      !headers.has(name + DESCRIPTOR_SUFFIX),
  );
  // A shader has no descriptor.
  const listed = new Set(code.length > 0 ? kernels.map(({ name }) => name) : []);
  return code
    .filter(({ name }) => !listed.has(readable(name)))
    .map((symbol) => ({
      ...NO_FIGURES,
      name: readable(symbol.name),
      demangledName: readable(demangle(symbol.name)),
      codeBytes: symbols.sizeOf(symbol),
    }));
}

function matcherOf(word: string): (row: TableRow) => boolean {
  const pattern = new RegExp(word.replace(/\W/g, '\\$&'), 'i');
  const lower = word.toLowerCase();
  const isGpu = /^gfx\d/.test(lower);
  return ({ object: { target }, kernel, member }) =>
    pattern.test(kernel.demangledName) ||
    pattern.test(kernel.name) ||
    member.name?.toLowerCase() === lower ||
    (isGpu && target !== null && (target.startsWith(lower) || matchesGpu(target, lower)));
}

/** The places of the rows that match, in the order that is asked for. */
export function selectRows(rows: readonly TableRow[], { search, gpu, sort }: Query): Uint32Array {
  const words = (search.match(/\S+/g) ?? []).map(matcherOf);
  const matches = (row: TableRow) =>
    (gpu === '' || matchesGpu(gpuName(row.object.target), gpu)) && words.every((word) => word(row));
  const chosen = [...rows.keys()].filter((index) => matches(rows[index]));
  if (sort) {
    const order = OWN_ORDERS[sort.key] ?? ORDERS[sort.key];
    const rank = (index: number) => Number(rows[index].isFunction && !FUNCTION_KEYS.includes(sort.key));
    chosen.sort((a, b) => rank(a) - rank(b) || (sort.reversed ? -1 : 1) * order(rows[a], rows[b]));
  }
  return Uint32Array.from(chosen);
}
