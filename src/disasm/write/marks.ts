/** What stands between a section's instructions and data: labels, sizes and alignment. */

import { Fact } from '../code/line.js';
import { isFunction, isObject, type Part, type SourceSymbol } from '../read/section.js';
import { hex, plus, spell } from './names.js';
import { attributeLines, demangledLine } from './symbol-lines.js';

export const KERNEL_ALIGNMENT = 256;
const DESCRIPTOR_ALIGNMENT = 64;
const S_NOP = 0xbf800000;

/** The order of the marks at one offset. Those that `Close` belong to the bytes before them. */
export enum Rank {
  Close,
  Align,
  Symbol,
  Label,
}

export interface Mark {
  readonly offset: number;
  readonly rank: Rank;
  /** `ahead` is 0, unless the mark lies within the next instruction or directive. */
  text(ahead: number): string;
}

const define = (name: string, ahead: number): string => (ahead === 0 ? `${name}:\n` : `${name} = .${plus(ahead)}\n`);

/** A word that fills the space between functions. */
export const isFiller = (part: Part, offset: number): boolean => {
  const word = part.view.getUint32(offset, true);
  return word === 0 || word === S_NOP || Boolean(part.instructionAt(offset)?.is(Fact.Padding));
};

/** The largest alignment that `offset` has in a section. */
export const alignmentAt = ({ alignment }: Part, offset: number): number =>
  offset % alignment === 0 ? alignment : (offset & -offset) >>> 0;

/** Where the padding before `offset` starts: one value over and over, which nothing names, refers to or runs into. */
function paddingStart(part: Part, offset: number, floor: number, isFloorAnEnd: boolean): number {
  if (part.isZeros) return isFloorAnEnd ? floor : offset;
  let start = offset;
  if (!part.isCode) {
    while (start > floor && part.bytes[start - 1] === 0) start--;
    return start === floor && isFloorAnEnd ? start : offset;
  }
  if (offset % 4 !== 0 || offset - 4 < floor || !isFiller(part, offset - 4)) return offset;
  const filler = part.view.getUint32(offset - 4, true);
  while (start - 4 >= floor && part.view.getUint32(start - 4, true) === filler) start -= 4;
  if (start === floor && isFloorAnEnd) return start;
  const before = start > 0 ? part.instructionAt(start - 4) : undefined;
  return before?.is(Fact.Stops) && before.size === 4 ? start : offset;
}

function alignmentLine(part: Part, alignment: number, filler: number | undefined): string {
  const log2 = Math.log2(alignment);
  return !part.isCode || filler === undefined || filler === S_NOP
    ? `\t.p2align ${log2}\n`
    : `\t.p2alignl ${log2}, ${hex(filler)}\n`;
}

export class Marks {
  readonly list: Mark[] = [];

  /** Also adds the padding to the part's blocks. */
  constructor(
    private readonly part: Part,
    private readonly isLegacy: boolean,
  ) {
    for (const symbol of part.symbols) this.addSymbol(symbol);
    for (const [offset, name] of part.labels) this.add(offset, Rank.Label, (ahead) => define(name, ahead));
    for (const [offset, name] of part.anchors) this.add(offset, Rank.Close, (ahead) => define(name, ahead));
    for (const [offset, text] of part.cautions) this.add(offset, Rank.Label, () => `\t// warning: ${text}\n`);
    for (const { offset, text } of part.relocations) {
      this.add(offset, Rank.Label, (ahead) => `\t.reloc .${plus(ahead)}, ${text}\n`);
    }
    this.sort();
    this.addAlignment();
    this.sort();
  }

  private add(offset: number, rank: Rank, text: Mark['text']): void {
    this.list.push({ offset, rank, text });
  }

  private sort(): void {
    this.list.sort((a, b) => a.offset - b.offset || a.rank - b.rank);
  }

  private addSymbol(symbol: SourceSymbol): void {
    const { part, isLegacy } = this;
    const { offset, size } = symbol;
    const name = spell(symbol.name);
    if (symbol.hasDescriptor && isObject(symbol) && part.blocks.has(offset)) {
      // The block defines it.
      this.add(offset, Rank.Symbol, () => '');
      this.add(offset + size, Rank.Close, () => '');
      return;
    }
    const isMeasured = size > 0 && offset >= 0 && offset + size <= part.size;
    const fixedSize = size > 0 && !isMeasured ? `\t.size ${name}, ${symbol.entry.size}\n` : '';
    const lines = () => demangledLine(symbol) + attributeLines(symbol, isLegacy) + fixedSize;
    this.add(offset, Rank.Symbol, (ahead) => lines() + define(name, ahead));
    if (isMeasured) this.add(offset + size, Rank.Close, (ahead) => `\t.size ${name}, .${plus(ahead)}-${name}\n`);
  }

  /** Each function and object gets the alignment that it has, so that it keeps it when what is before it grows. */
  private addAlignment(): void {
    const { part } = this;
    const marks = [...this.list];
    const fieldEnds = [...part.references]
      .filter(() => !part.isCode)
      .map(([at, { size }]) => at + size)
      .sort((a, b) => a - b);
    let [next, nextField, done] = [0, 0, 0];
    for (const symbol of part.symbols) {
      const { offset } = symbol;
      const isStart = isFunction(symbol) || isObject(symbol) || part.kernels.has(offset);
      if (!isStart || offset <= done || offset > part.size) continue;
      done = offset;
      while (marks[next].offset < offset) next++;
      while (fieldEnds[nextField] <= offset) nextField++;
      const before = marks[next].rank === Rank.Close ? marks[next] : marks[next - 1];
      const floor = Math.max(0, before?.offset ?? 0, fieldEnds[nextField - 1] ?? 0);
      const start = paddingStart(part, offset, floor, before?.rank === Rank.Close && before.offset === floor);
      const alignment = this.alignmentOf(symbol, offset - start);
      const unit = part.isCode ? 4 : 1;
      const from = Math.max(start, offset - Math.max(0, alignment - unit));
      const filler = part.isCode && from < offset ? part.view.getUint32(from, true) : undefined;
      const text = `\n${alignment > 1 ? alignmentLine(part, alignment, filler) : ''}`;
      if (from < offset) part.blocks.set(from, { size: offset - from, text });
      else this.add(offset, Rank.Align, (ahead) => (ahead === 0 ? text : ''));
    }
  }

  private alignmentOf(symbol: SourceSymbol, padding: number): number {
    const { part } = this;
    const most = alignmentAt(part, symbol.offset);
    const usual = part.kernels.has(symbol.offset) ? KERNEL_ALIGNMENT : symbol.hasDescriptor ? DESCRIPTOR_ALIGNMENT : 4;
    if (isObject(symbol) && !symbol.hasDescriptor) return most;
    return Math.min(most, Math.max(usual, 2 ** Math.ceil(Math.log2(padding + 1))));
  }
}
