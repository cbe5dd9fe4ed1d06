/** An ELF file's symbols, relocations and groups, with their indices followed to names. */
import { groupBy } from '../../core/collections/group-by.js';
import { byteString, utf8Bytes } from '../../core/text/text.js';
import { demangle } from '../../demangle/demangle.js';
import { GRP_COMDAT, SectionType, SymbolType } from '../../elf/constants.js';
import type { ElfFile, ElfSection, ElfSymbol } from '../../elf/file.js';
import type { RelocationRecord } from '../../elf/records.js';
import { relocationName } from './names.js';

export interface NamedRelocation extends RelocationRecord {
  readonly typeName: string;
  readonly symbol: ElfSymbol | undefined;
}

export interface Group {
  readonly section: ElfSection;
  readonly flags: number;
  readonly kind: string;
  readonly signature: string;
  readonly members: readonly ElfSection[];
}

/** Turns a symbol's name into the one to show. */
export type Demangle = (name: string) => string;

export const isRelocationTable = ({ type }: ElfSection): boolean =>
  type === SectionType.Rel || type === SectionType.Rela;

export class Tables {
  readonly demangle: Demangle;
  private readonly symbolLists = new Map<number, readonly ElfSymbol[]>();
  private tablesByTarget: Map<number, ElfSection[]> | undefined;

  constructor(
    readonly elf: ElfFile,
    demangles = false,
  ) {
    this.demangle = demangles ? demangle : (name) => name;
  }

  /** As a byte string, like all other output. */
  get fileName(): string {
    return byteString(utf8Bytes(this.elf.name));
  }

  find(type: SectionType): ElfSection | undefined {
    return this.elf.sections.find((section) => section.type === type);
  }

  /** With the null symbol. A table that is absent has none. */
  symbols(table: ElfSection | undefined): readonly ElfSymbol[] {
    if (!table) return [];
    const symbols = this.symbolLists.get(table.index) ?? this.elf.symbols(table);
    this.symbolLists.set(table.index, symbols);
    return symbols;
  }

  /** A section's symbol has no name of its own. */
  nameOf({ name, type, section }: ElfSymbol): string {
    return name === '' && type === SymbolType.Section ? (section?.name ?? '<?>') : this.demangle(name);
  }

  /** A symbol of the table that `referrer` links to. */
  symbolFor(referrer: ElfSection, index: number): ElfSymbol {
    const { elf } = this;
    if (elf.sections.length === 0) elf.fail('symbols are found through section headers, and it has none');
    return (
      this.symbols(elf.linked(referrer, referrer.link))[index] ??
      elf.failIn(referrer, `refers to symbol ${index}, which does not exist`)
    );
  }

  relocations(table: ElfSection): NamedRelocation[] {
    return this.elf.relocations(table).map((relocation) => ({
      ...relocation,
      typeName: relocationName(relocation.type, this.elf.machine),
      symbol: relocation.symbolIndex === 0 ? undefined : this.symbolFor(table, relocation.symbolIndex),
    }));
  }

  /** The tables that apply to `section`. */
  relocationTablesOf(section: ElfSection): ElfSection[] {
    this.tablesByTarget ??= groupBy(this.elf.sections.filter(isRelocationTable), ({ info }) => info);
    return this.tablesByTarget.get(section.index) ?? [];
  }

  groups(): Group[] {
    const { elf } = this;
    return elf.sections
      .filter(({ type }) => type === SectionType.Group)
      .map((section) => {
        const [flags = elf.failIn(section, 'is empty'), ...members] = elf.words(section);
        return {
          section,
          flags,
          kind: flags & GRP_COMDAT ? 'COMDAT' : '(unknown)',
          signature: this.demangle(this.symbolFor(section, section.info).name),
          members: members.map((index) => elf.linked(section, index)),
        };
      });
  }

  /** The symbols that a SHT_LLVM_ADDRSIG lists, each with its index. */
  significantSymbols(section: ElfSection): [ElfSymbol, number][] {
    const bytes = this.elf.data(section);
    const symbols: [ElfSymbol, number][] = [];
    for (let at = 0; at < bytes.length; ) {
      const [index, next] = this.uleb128(section, bytes, at);
      symbols.push([this.symbolFor(section, index), index]);
      at = next;
    }
    return symbols;
  }

  /** The number at `start` in a section's bytes, and where it ends. */
  uleb128(section: ElfSection, bytes: Uint8Array, start: number): [value: number, end: number] {
    let value = 0;
    for (let at = start; at < Math.min(bytes.length, start + 10); at++) {
      value += (bytes[at] & 0x7f) * 2 ** (7 * (at - start));
      if (bytes[at] < 0x80) return [value, at + 1];
    }
    return this.elf.failIn(section, `has a number at offset ${start} that does not end`);
  }
}
