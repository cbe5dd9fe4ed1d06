/** What stands between a section's instructions and data: labels, sizes and alignment. */

import { Fact } from '../code/line.js';
import { isFunction, isObject, type SourceSection, type SourceSymbol } from '../read/section.js';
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
export const isFiller = (section: SourceSection, offset: number): boolean => {
  const word = section.view.getUint32(offset, true);
  return word === 0 || word === S_NOP || Boolean(section.instructionAt(offset)?.is(Fact.Padding));
};

/** The largest alignment that `offset` has in a section. */
export const alignmentAt = ({ alignment }: SourceSection, offset: number): number =>
  offset % alignment === 0 ? alignment : (offset & -offset) >>> 0;

/** Where the padding before `offset` starts: one value over and over, which nothing names, refers to or runs into. */
function paddingStart(section: SourceSection, offset: number, floor: number, isFloorAnEnd: boolean): number {
  if (section.isZeros) return isFloorAnEnd ? floor : offset;
  let start = offset;
  if (!section.isCode) {
    while (start > floor && section.bytes[start - 1] === 0) start--;
    return start === floor && isFloorAnEnd ? start : offset;
  }
  if (offset % 4 !== 0 || offset - 4 < floor || !isFiller(section, offset - 4)) return offset;
  const filler = section.view.getUint32(offset - 4, true);
  while (start - 4 >= floor && section.view.getUint32(start - 4, true) === filler) start -= 4;
  if (start === floor && isFloorAnEnd) return start;
  const before = start > 0 ? section.instructionAt(start - 4) : undefined;
  return before?.is(Fact.Stops) && before.size === 4 ? start : offset;
}

function alignmentLine(section: SourceSection, alignment: number, filler: number | undefined): string {
  const log2 = Math.log2(alignment);
  return !section.isCode || filler === undefined || filler === S_NOP
    ? `\t.p2align ${log2}\n`
    : `\t.p2alignl ${log2}, ${hex(filler)}\n`;
}

export class Marks {
  readonly list: Mark[] = [];

  /** Also adds the padding to the section's blocks. */
  constructor(
    private readonly section: SourceSection,
    private readonly isLegacy: boolean,
  ) {
    for (const symbol of section.symbols) this.addSymbol(symbol);
    for (const [offset, name] of section.labels) this.add(offset, Rank.Label, (ahead) => define(name, ahead));
    for (const [offset, name] of section.anchors) this.add(offset, Rank.Close, (ahead) => define(name, ahead));
    for (const [offset, text] of section.cautions) this.add(offset, Rank.Label, () => `\t// warning: ${text}\n`);
    for (const { offset, text } of section.relocations) {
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
    const { section, isLegacy } = this;
    const { offset, size } = symbol;
    const name = spell(symbol.name);
    if (symbol.hasDescriptor && isObject(symbol) && section.blocks.has(offset)) {
      // The block defines it.
      this.add(offset, Rank.Symbol, () => '');
      this.add(offset + size, Rank.Close, () => '');
      return;
    }
    const isMeasured = size > 0 && offset >= 0 && offset + size <= section.size;
    const fixedSize = size > 0 && !isMeasured ? `\t.size ${name}, ${symbol.entry.size}\n` : '';
    const lines = () => demangledLine(symbol) + attributeLines(symbol, isLegacy) + fixedSize;
    this.add(offset, Rank.Symbol, (ahead) => lines() + define(name, ahead));
    if (isMeasured) this.add(offset + size, Rank.Close, (ahead) => `\t.size ${name}, .${plus(ahead)}-${name}\n`);
  }

  /** Each function and object gets the alignment that it has, so that it keeps it when what is before it grows. */
  private addAlignment(): void {
    const { section } = this;
    const marks = [...this.list];
    const fieldEnds = [...section.references]
      .filter(() => !section.isCode)
      .map(([at, { size }]) => at + size)
      .sort((a, b) => a - b);
    let [next, nextField, done] = [0, 0, 0];
    for (const symbol of section.symbols) {
      const { offset } = symbol;
      const isStart = isFunction(symbol) || isObject(symbol) || section.kernels.has(offset);
      if (!isStart || offset <= done || offset > section.size) continue;
      done = offset;
      while (marks[next].offset < offset) next++;
      while (fieldEnds[nextField] <= offset) nextField++;
      const before = marks[next].rank === Rank.Close ? marks[next] : marks[next - 1];
      const floor = Math.max(0, before?.offset ?? 0, fieldEnds[nextField - 1] ?? 0);
      const start = paddingStart(section, offset, floor, before?.rank === Rank.Close && before.offset === floor);
      const alignment = this.alignmentOf(symbol, offset - start);
      const unit = section.isCode ? 4 : 1;
      const from = Math.max(start, offset - Math.max(0, alignment - unit));
      const filler = section.isCode && from < offset ? section.view.getUint32(from, true) : undefined;
      const text = `\n${alignment > 1 ? alignmentLine(section, alignment, filler) : ''}`;
      if (from < offset) section.blocks.set(from, { size: offset - from, text });
      else this.add(offset, Rank.Align, (ahead) => (ahead === 0 ? text : ''));
    }
  }

  private alignmentOf(symbol: SourceSymbol, padding: number): number {
    const { section } = this;
    const most = alignmentAt(section, symbol.offset);
    const usual = section.kernels.has(symbol.offset)
      ? KERNEL_ALIGNMENT
      : symbol.hasDescriptor
        ? DESCRIPTOR_ALIGNMENT
        : 4;
    if (isObject(symbol) && !symbol.hasDescriptor) return most;
    return Math.min(most, Math.max(usual, 2 ** Math.ceil(Math.log2(padding + 1))));
  }
}
