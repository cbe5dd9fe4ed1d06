/** A file as functions and variables that can be taken or left, and what each of them needs. */
import { Fact } from '../code/line.js';
import { FOLDED_BYTES, rivalOf } from '../read/data-address.js';
import type { Program } from '../read/program.js';
import { GOT_SECTION, GOT_SLOT_SIZE } from '../read/references.js';
import {
  isDescriptor,
  isFunction,
  isObject,
  lastAtOrBefore,
  type SectionOffset,
  type SourceSection,
  type SourceSymbol,
} from '../read/section.js';
import { isFiller } from '../write/marks.js';
import type { Range } from '../write/write-section.js';

export type Need = SectionOffset | SourceSymbol;

/** A function, an object, the bytes between two, or a slot of the GOT. */
export interface Piece extends SectionOffset {
  readonly end: number;
  /** The function or the object. */
  readonly symbol: SourceSymbol | undefined;
  readonly needs: Need[];
}

/** The part of a file that a source has. */
export interface Selection {
  readonly ranges: ReadonlyMap<SourceSection, readonly Range[]>;
  /** Those to declare. A global one that is defined in the ranges but is not among these becomes local. */
  readonly symbols: ReadonlySet<SourceSymbol>;
}

export const isSymbol = (need: Need): need is SourceSymbol => 'entry' in need;

/** Whether it is a variable, or bytes among variables. */
export const isData = ({ section, symbol }: Piece): boolean =>
  !section.isCode && section.name !== GOT_SECTION && !(symbol && isDescriptor(symbol));

/** Whether control runs off the end of the code. */
function fallsThrough({ section, offset, end }: Piece): boolean {
  for (let at = (end & ~3) - 4; at >= offset; at -= 4) {
    const instruction = section.instructionAt(at);
    if (instruction && (instruction.is(Fact.Stops) || !isFiller(section, at))) return !instruction.is(Fact.Stops);
  }
  return true;
}

/** Whether a piece only fills the space between two others. */
export function isPadding({ section, offset, end, symbol, needs }: Piece): boolean {
  if (symbol || needs.length > 0 || section.symbols[lastAtOrBefore(section.symbols, end - 1)]?.offset >= offset)
    return false;
  if (!section.isCode) return section.bytes.subarray(offset, end).every((byte) => byte === 0);
  for (let at = offset; at + 4 <= end; at += 4) if (!isFiller(section, at)) return false;
  return true;
}

function splitIntoPieces(section: SourceSection): Piece[] {
  const cuts = new Map<number, SourceSymbol | undefined>([[0, undefined]]);
  let covered = 0;
  const cutAtEnd = () => cuts.set(covered, cuts.get(covered));
  for (const symbol of section.symbols) {
    const { offset, size } = symbol;
    const isStart = isFunction(symbol) || isObject(symbol) || section.kernels.has(offset);
    if (!isStart || offset < 0 || offset >= section.size) continue;
    if (offset >= covered) {
      cutAtEnd().set(offset, symbol);
      covered = offset;
    }
    covered = Math.min(section.size, Math.max(covered, offset + size));
  }
  if (section.name === GOT_SECTION) for (let at = 0; at < section.size; at += GOT_SLOT_SIZE) cuts.set(at, cuts.get(at));
  const offsets = [...cutAtEnd().keys()]
    .filter((offset) => offset === 0 || offset < section.size)
    .sort((a, b) => a - b);
  const pieces = offsets.map(
    (offset, index): Piece => ({
      section,
      offset,
      end: offsets[index + 1] ?? section.size,
      symbol: cuts.get(offset),
      needs: [],
    }),
  );
  for (const { offset, target } of section.dependencies) pieces[lastAtOrBefore(pieces, offset)].needs.push(target);
  return pieces;
}

export class Pieces {
  /** By section, and then by offset. */
  readonly all: readonly Piece[];
  private readonly bySection: ReadonlyMap<SourceSection, readonly Piece[]>;

  constructor({ sections }: Program) {
    this.bySection = new Map(sections.map((section) => [section, splitIntoPieces(section)]));
    this.all = [...this.bySection.values()].flat();
  }

  at({ section, offset }: Need): Piece | undefined {
    const list = section && this.bySection.get(section);
    return list?.[Math.max(0, lastAtOrBefore(list, offset))];
  }

  /** The pieces that `roots` lead to, other than through those that are `excluded`. */
  reach(roots: Iterable<Piece | undefined>, excluded: ReadonlySet<Piece> = new Set()): Set<Piece> {
    const reached = new Set<Piece>();
    const add = (piece: Piece | undefined) => piece && !excluded.has(piece) && reached.add(piece);
    for (const piece of roots) add(piece);
    for (const piece of reached) {
      const { section, end, needs } = piece;
      for (const need of needs) for (const each of this.meantBy(need)) add(each);
      if (section.isCode && end < section.size && fallsThrough(piece)) add(this.at({ section, offset: end }));
    }
    return reached;
  }

  select(kept: ReadonlySet<Piece>): Selection {
    const ranges = new Map<SourceSection, { start: number; end: number }[]>();
    const symbols = new Set<SourceSymbol>();
    for (const { section, offset, end, needs } of this.all.filter((piece) => kept.has(piece))) {
      const list = ranges.get(section) ?? [];
      ranges.set(section, list);
      const last = list.at(-1);
      if (last?.end === offset) last.end = end;
      else list.push({ start: offset, end });
      for (const need of needs) if (isSymbol(need)) symbols.add(need);
    }
    for (const section of ranges.keys())
      for (const symbol of section.symbols) if (kept.has(this.at(symbol) as Piece)) symbols.add(symbol);
    return { ranges, symbols };
  }

  /** An address in data may be the end of what comes before it, or be made from a variable that follows. */
  private meantBy(need: Need): (Piece | undefined)[] {
    const own = this.at(need);
    if (!own || isSymbol(need) || !isData(own)) return [own];
    const list = this.bySection.get(need.section) ?? [];
    const last = Math.max(need.offset + FOLDED_BYTES, rivalOf(need)?.offset ?? 0);
    const near = list.slice(Math.max(0, lastAtOrBefore(list, need.offset - 1)), lastAtOrBefore(list, last) + 1);
    return [own, ...near.filter(isData)];
  }
}
