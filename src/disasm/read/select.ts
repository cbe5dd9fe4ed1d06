/** Chooses what one kernel needs. */

import { readable } from '../../core/text.js';
import { demangle } from '../../demangle/demangle.js';
import { SymbolType } from '../../elf/constants.js';
import { DESCRIPTOR_SUFFIX } from '../../object/headers/kernel-descriptor.js';
import { Fact } from '../code/line.js';
import { isFiller } from '../write/marks.js';
import type { Range } from '../write/write-section.js';
import type { Program } from './program.js';
import {
  isFunction,
  isObject,
  lastAtOrBefore,
  type SectionOffset,
  type SourceSection,
  type SourceSymbol,
} from './section.js';

const SHOWN_KERNELS = 5;

/** A function, an object, or the bytes between two. */
interface Piece {
  readonly offset: number;
  end: number;
  readonly needs: (SectionOffset | SourceSymbol)[];
  isKept: boolean;
}

export interface Selection {
  /** The name by which metadata knows the kernel. */
  readonly key: string;
  readonly ranges: ReadonlyMap<SourceSection, readonly Range[]>;
  readonly symbols: ReadonlySet<SourceSymbol>;
}

/** Whether control runs off the end of the code from `start` to `end`. */
function fallsThrough(section: SourceSection, start: number, end: number): boolean {
  for (let at = (end & ~3) - 4; at >= start; at -= 4) {
    const instruction = section.instructionAt(at);
    if (instruction && (instruction.is(Fact.Stops) || !isFiller(section, at))) return !instruction.is(Fact.Stops);
  }
  return true;
}

function splitIntoPieces(section: SourceSection): Piece[] {
  const cuts = new Set([0]);
  let covered = 0;
  for (const symbol of section.symbols) {
    const { offset, size } = symbol;
    const isStart = isFunction(symbol) || isObject(symbol) || section.kernels.has(offset);
    if (!isStart || offset < 0 || offset >= section.size) continue;
    if (offset >= covered) {
      cuts.add(covered).add(offset);
      covered = offset;
    }
    covered = Math.min(section.size, Math.max(covered, offset + size));
  }
  const offsets = [...cuts.add(covered)]
    .filter((offset) => offset === 0 || offset < section.size)
    .sort((a, b) => a - b);
  const pieces = offsets.map(
    (offset, index): Piece => ({ offset, end: offsets[index + 1] ?? section.size, needs: [], isKept: false }),
  );
  for (const { offset, target } of section.dependencies) pieces[lastAtOrBefore(pieces, offset)].needs.push(target);
  return pieces;
}

/** The symbol that stands for each kernel: its descriptor, or in V2 its code. */
function findKernel(program: Program, wanted: string): SourceSymbol {
  const isDescriptor = (symbol: SourceSymbol) => isObject(symbol) && symbol.name.endsWith(DESCRIPTOR_SUFFIX);
  const nameOf = (symbol: SourceSymbol) =>
    readable(isDescriptor(symbol) ? symbol.name.slice(0, -DESCRIPTOR_SUFFIX.length) : symbol.name);
  const kernels = program.symbols.filter(
    (symbol) => symbol.section && (isDescriptor(symbol) || symbol.entry.type === SymbolType.AmdgpuHsaKernel),
  );
  const found =
    kernels.find((each) => nameOf(each) === wanted) ?? kernels.find((each) => demangle(nameOf(each)) === wanted);
  if (found) return found;
  const near = kernels.map(nameOf).filter((name) => name.includes(wanted) || demangle(name).includes(wanted));
  const shown = near.slice(0, SHOWN_KERNELS).join(', ') + (near.length > SHOWN_KERNELS ? ', ...' : '');
  const advice =
    near.length > 0 ? `it is part of the name of ${shown}` : `\`wavesmith info\` lists the file's ${kernels.length}`;
  return program.elf.fail(`has no kernel named '${wanted}': ${advice}`);
}

export function selectKernel(program: Program, name: string): Selection {
  const kernel = findKernel(program, name);
  const pieces = new Map(program.sections.map((section) => [section, splitIntoPieces(section)]));
  const pieceAt = ({ section, offset }: SectionOffset | SourceSymbol) => {
    const list = section && pieces.get(section);
    return list?.[Math.max(0, lastAtOrBefore(list, offset))];
  };
  const symbols = new Set<SourceSymbol>();
  const pending: (SectionOffset | SourceSymbol)[] = [kernel];
  for (let need = pending.pop(); need; need = pending.pop()) {
    if ('entry' in need) symbols.add(need);
    const { section } = need;
    const piece = pieceAt(need);
    if (!section || !piece || piece.isKept) continue;
    piece.isKept = true;
    for (const each of piece.needs) pending.push(each);
    if (section.isCode && piece.end < section.size && fallsThrough(section, piece.offset, piece.end))
      pending.push({ section, offset: piece.end });
  }
  const ranges = new Map<SourceSection, Range[]>();
  for (const [section, list] of pieces) {
    const kept: { start: number; end: number }[] = [];
    for (const { offset, end } of list.filter(({ isKept }) => isKept)) {
      const last = kept.at(-1);
      if (last?.end === offset) last.end = end;
      else kept.push({ start: offset, end });
    }
    if (kept.length > 0) ranges.set(section, kept);
    for (const symbol of section.symbols) if (pieceAt(symbol)?.isKept) symbols.add(symbol);
  }
  return { key: kernel.name, ranges, symbols };
}
