/** What stands between a section's instructions and data: labels, sizes and alignment. */

import { Fact } from '../code/line.js';
import { isFunction, isObject, lastAtOrBefore, type SourceSection, type SourceSymbol } from '../read/section.js';
import { hex, plus, spell } from './names.js';
import { attributeLines, demangledLine } from './symbol-lines.js';

export const KERNEL_ALIGNMENT = 256;
const DESCRIPTOR_ALIGNMENT = 64;
/** Compilers start a loop on a line of the instruction cache. */
const LOOP_ALIGNMENT = 64;
/** Fewer fillers before a label are as likely to be there by hand. */
const SHORTEST_PADDING = 12;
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

/** A quick test that few places within a section pass, but all do that have padding before them. */
const followsRepeat = ({ view, size }: SourceSection, offset: number): boolean =>
  offset >= SHORTEST_PADDING && offset < size && view.getInt32(offset - 4, true) === view.getInt32(offset - 8, true);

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
    // These are nearly all the marks, and a typed array sorts far faster than the list does.
    for (const offset of new Float64Array(section.labels.keys()).sort()) {
      const name = section.labels.get(offset) as string;
      this.add(offset, Rank.Label, (ahead) => define(name, ahead));
    }
    for (const [offset, name] of section.anchors) this.add(offset, Rank.Close, (ahead) => define(name, ahead));
    for (const [offset, text] of section.cautions) this.add(offset, Rank.Label, () => `\t// warning: ${text}\n`);
    for (const [offset, text] of section.remarks) this.add(offset, Rank.Label, () => `\t// ${text}\n`);
    for (const { offset, text } of section.relocations) {
      this.add(offset, Rank.Label, (ahead) => `\t.reloc .${plus(ahead)}, ${text}\n`);
    }
    this.sort();
    const marks = [...this.list];
    this.addAlignment(marks);
    if (section.isCode) this.addInnerAlignment(marks);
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
  private addAlignment(marks: readonly Mark[]): void {
    const { section } = this;
    const fields = section.isCode ? [] : [...section.references];
    const fieldEnds = fields.map(([at, { size }]) => at + size).sort((a, b) => a - b);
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

  /** Within a function, the entry for preloaded arguments and the labels after padding keep their alignment too. */
  private addInnerAlignment(marks: readonly Mark[]): void {
    const { section } = this;
    const floorOf = (offset: number) => Math.max(0, marks[lastAtOrBefore(marks, offset - 1)]?.offset ?? 0);
    const aligned = new Set(
      section.symbols.filter((each) => isFunction(each) || isObject(each)).map((each) => each.offset),
    );
    for (const kernel of section.preloadingKernels) {
      const entry = kernel.offset + KERNEL_ALIGNMENT;
      const isInside = kernel.size > 0 ? kernel.size > KERNEL_ALIGNMENT : !aligned.has(entry);
      if (!isInside || alignmentAt(section, entry) < KERNEL_ALIGNMENT || !section.instructionAt(entry)) continue;
      aligned.add(entry);
      const floor = Math.max(floorOf(entry), kernel.offset + 4);
      let start = entry;
      while (start > floor && section.instructionAt(start - 4) && section.view.getUint32(start - 4, true) === S_NOP)
        start -= 4;
      // Code that outgrows its room makes `.org` fail, where `.p2align` alone would move on to the next boundary.
      const check = `\t.org ${spell(kernel.name)}+${KERNEL_ALIGNMENT} // The entry when the arguments are preloaded.\n`;
      const text = alignmentLine(section, KERNEL_ALIGNMENT, S_NOP) + check;
      if (start < entry) section.blocks.set(start, { size: entry - start, text });
      else this.add(entry, Rank.Align, () => text);
    }
    for (const { offset, rank } of marks) {
      const isLabel = rank === Rank.Label || rank === Rank.Symbol;
      if (!isLabel || !followsRepeat(section, offset) || aligned.has(offset) || section.kernels.has(offset)) continue;
      const start = paddingStart(section, offset, floorOf(offset), false);
      const [size, most] = [offset - start, alignmentAt(section, offset)];
      if (size < SHORTEST_PADDING || size >= most) continue;
      const alignment = Math.min(most, Math.max(LOOP_ALIGNMENT, 2 ** Math.ceil(Math.log2(size + 1))));
      section.blocks.set(start, { size, text: alignmentLine(section, alignment, section.view.getUint32(start, true)) });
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
