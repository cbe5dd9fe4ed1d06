import { overlapTooMuch } from '../core/bytes/byte-source.js';
import { readable } from '../core/text/text.js';
import { FileType, SectionFlag, SectionIndex, SectionType, SymbolType } from '../elf/constants.js';
import type { ElfFile, ElfSection, ElfSymbol } from '../elf/file.js';
import { DESCRIPTOR_SUFFIX } from '../object/headers/kernel-descriptor.js';

/** Names may share their ends, but not so much that listing them is endless. */
const MOST_NAME_BYTES_PER_BYTE = 16;

/** The defined symbols of a code object, and the bytes behind them. */
export class Symbols {
  readonly all: readonly ElfSymbol[];
  /** Some LDS variable is left for the loader to place. */
  readonly hasUnplacedLds: boolean;
  private byName: Map<string, ElfSymbol> | undefined;
  /** Where the symbol after the last one found is. */
  private next = 0;
  private readonly contents = new Map<ElfSection, Uint8Array>();
  private ends: Map<ElfSymbol, number> | undefined;

  constructor(private readonly file: ElfFile) {
    const ofType = (wanted: SectionType) => file.sections.find(({ type }) => type === wanted);
    const table = ofType(SectionType.Symtab) ?? ofType(SectionType.Dynsym);
    const entries = table ? file.symbols(table) : [];
    this.all = entries.filter(({ section }) => section);
    this.hasUnplacedLds = entries.some(({ sectionIndex }) => sectionIndex === SectionIndex.AmdgpuLds);
    const stored = file.sections.filter(({ type }) => type !== SectionType.Nobits);
    if (overlapTooMuch(file.source, stored)) file.fail('the sections overlap');
    const nameBytes = this.all.reduce((total, { name }) => total + name.length, 0);
    if (nameBytes > MOST_NAME_BYTES_PER_BYTE * file.source.size) file.fail("the symbols' names overlap");
  }

  /** Compilers list kernels in the order of their symbols, and a guess is much cheaper than hashing long names. */
  find(name: string): ElfSymbol | undefined {
    const { all } = this;
    if (!this.byName) {
      for (let at = this.next; at < all.length; at++) {
        if (all[at].name !== name) continue;
        this.next = at + 1;
        return all[at];
      }
      this.byName = new Map(all.map((symbol) => [symbol.name, symbol]));
    }
    return this.byName.get(name);
  }

  /** In the order of their code. */
  ofType(...types: SymbolType[]): ElfSymbol[] {
    return this.all.filter(({ type }) => types.includes(type)).sort(byPlace);
  }

  /** The record that a symbol starts, such as a descriptor. */
  record(symbol: ElfSymbol, size: number): Uint8Array {
    const { file, contents } = this;
    const { section } = symbol;
    const start = this.offsetOf(symbol);
    if (section && section.type !== SectionType.Nobits && start >= 0 && start + size <= section.size) {
      const bytes = contents.get(section) ?? file.data(section);
      contents.set(section, bytes);
      return bytes.subarray(start, start + size);
    }
    return file.fail(`the ${size} bytes of '${readable(symbol.name)}' lie outside its section`);
  }

  /** Hand-written code often states no size. It then reaches to the next function, or to the end of its section. */
  sizeOf(symbol: ElfSymbol): number {
    if (symbol.size) return Number(symbol.size);
    this.ends ??= this.findEnds();
    return Math.max(0, (this.ends.get(symbol) ?? 0) - this.offsetOf(symbol));
  }

  private offsetOf({ value, section }: ElfSymbol): number {
    return Number(value) - (this.file.header.type === FileType.Rel ? 0 : (section?.address ?? 0));
  }

  private findEnds(): Map<ElfSymbol, number> {
    const ends = new Map<ElfSymbol, number>();
    const inCode = this.all.filter(({ section }) => (section?.flags ?? 0) & SectionFlag.ExecInstr);
    let next: ElfSymbol | undefined;
    for (const symbol of inCode.sort(byPlace).reverse()) {
      if (!next || next.section !== symbol.section) ends.set(symbol, symbol.section?.size ?? 0);
      else ends.set(symbol, next.value === symbol.value ? (ends.get(next) ?? 0) : this.offsetOf(next));
      if (symbol.type !== SymbolType.NoType || this.find(symbol.name + DESCRIPTOR_SUFFIX)) next = symbol;
    }
    return ends;
  }
}

const byPlace = (a: ElfSymbol, b: ElfSymbol): number =>
  (a.section?.index ?? 0) - (b.section?.index ?? 0) || Number(a.value) - Number(b.value);
