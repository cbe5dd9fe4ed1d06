import { type ByteSource, bytesSource, peek, readAll } from '../core/bytes/byte-source.js';
import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { hasPrefix, readable } from '../core/text/text.js';
import { ELF_MAGIC, ELFCLASS64, ELFDATA2LSB, RecordSize, SectionIndex, SectionType } from './constants.js';
import { Fields } from './fields.js';
import type { FileHeader, ProgramHeader, RelocationRecord, SectionHeader, SymbolRecord, Word64 } from './records.js';
import { StringTableView } from './string-table-view.js';

export interface ElfSection extends SectionHeader {
  readonly index: number;
  /** A byte string. */
  readonly name: string;
}

export interface ElfSymbol extends SymbolRecord {
  /** A byte string. */
  readonly name: string;
  /** Where it is defined, with SHN_XINDEX followed. Undefined for every other `SectionIndex`. */
  readonly section: ElfSection | undefined;
}

export interface DynamicEntry {
  readonly tag: number;
  readonly value: Word64;
}

/** The fields of the file header that `FileHeader` leaves out or resolves, for a dump to show as they are. */
export interface StoredHeader {
  /** e_ident. */
  readonly ident: Uint8Array;
  readonly version: number;
  readonly size: number;
  readonly segmentEntrySize: number;
  readonly sectionEntrySize: number;
  readonly sectionCount: number;
  readonly sectionNamesIndex: number;
}

export const isElf = (bytes: Uint8Array): boolean => hasPrefix(bytes, ELF_MAGIC);

/**
 * A view of a little-endian ELF64 file for any machine. Each part is checked when it is first asked for, so the
 * sound parts of a damaged file can still be read. A fault is an `InputError` that names the file.
 * Of a `ByteSource`, only the parts that are asked for are read.
 */
export class ElfFile {
  readonly header: FileHeader;
  readonly machine: number;
  readonly source: ByteSource;
  /** Of the file header. */
  private readonly fields: Fields;
  private readonly stringTables = new Map<number, StringTableView>();
  private sectionList: readonly ElfSection[] | undefined;

  constructor(
    readonly name: string,
    contents: Uint8Array | ByteSource,
  ) {
    this.source = 'read' in contents ? contents : bytesSource(contents);
    const bytes = peek(this.source, 0, RecordSize.FileHeader);
    if (!isElf(bytes)) this.fail('not an ELF file');
    this.checkRange('the ELF header', 0, RecordSize.FileHeader);
    if (bytes[4] !== ELFCLASS64 || bytes[5] !== ELFDATA2LSB) this.fail('not a little-endian 64-bit ELF file');
    this.fields = new Fields(bytes);
    this.machine = this.fields.u16(18);
    this.header = this.readHeader();
  }

  /** The whole file. */
  get bytes(): Uint8Array {
    return readAll(this.source);
  }

  fail(cause: string): never {
    throw new InputError(printable(`${this.name}: ${cause}`));
  }

  /** Blames one section. */
  failIn(section: ElfSection, cause: string): never {
    return this.fail(`${describe(section)} ${cause}`);
  }

  /** By index, so the null section comes first. */
  get sections(): readonly ElfSection[] {
    this.sectionList ??= this.readSections();
    return this.sectionList;
  }

  storedHeader(): StoredHeader {
    const { fields } = this;
    return {
      ident: this.source.read(0, 16),
      version: fields.u32(20),
      size: fields.u16(52),
      segmentEntrySize: fields.u16(54),
      sectionEntrySize: fields.u16(58),
      sectionCount: fields.u16(60),
      sectionNamesIndex: fields.u16(62),
    };
  }

  segments(): ProgramHeader[] {
    const { segmentTableOffset, segmentCount } = this.header;
    if (segmentCount === 0) return [];
    const size = RecordSize.ProgramHeader;
    const table = this.readTable('program header', segmentTableOffset, segmentCount, this.fields.u16(54), size);
    return mapRecords(table, size, (fields, at) => ({
      type: fields.u32(at),
      flags: fields.u32(at + 4),
      offset: fields.size(at + 8),
      address: fields.size(at + 16),
      physicalAddress: fields.size(at + 24),
      fileSize: fields.size(at + 32),
      memorySize: fields.size(at + 40),
      alignment: fields.size(at + 48),
    }));
  }

  /** The section's bytes, not a copy. */
  data(section: ElfSection): Uint8Array {
    if (section.type === SectionType.Nobits) return new Uint8Array(0);
    const { offset, size } = section;
    if (offset + size > this.source.size) this.checkRange(describe(section), offset, size);
    return this.source.read(offset, size);
  }

  /** The section whose index `referrer` holds in its sh_link or sh_info. */
  linked(referrer: ElfSection, index: number): ElfSection {
    return this.sections[index] ?? this.failIn(referrer, `refers to section ${index}, which does not exist`);
  }

  strings(section: ElfSection): StringTableView {
    let table = this.stringTables.get(section.index);
    if (!table) {
      if (section.type !== SectionType.Strtab) this.failIn(section, 'is not a string table');
      table = new StringTableView(this.data(section), (cause) => this.failIn(section, cause));
      this.stringTables.set(section.index, table);
    }
    return table;
  }

  /** Every entry of a SHT_SYMTAB or SHT_DYNSYM, by index. */
  symbols(table: ElfSection): ElfSymbol[] {
    const { sections } = this;
    const names = this.strings(this.linked(table, table.link));
    const extension = sections.find(({ type, link }) => type === SectionType.SymtabShndx && link === table.index);
    const largeIndices = extension ? this.words(extension) : [];
    return this.records(table, RecordSize.Symbol, (fields, at, index) => {
      const nameOffset = fields.u32(at);
      const sectionIndex = fields.u16(at + 6);
      let section: ElfSection | undefined;
      if (sectionIndex === SectionIndex.Xindex || (sectionIndex > 0 && sectionIndex < SectionIndex.LoReserve)) {
        section = sections[sectionIndex === SectionIndex.Xindex ? largeIndices[index] : sectionIndex];
        if (!section) this.fail(`symbol ${index} is in a section that does not exist`);
      }
      return {
        name: names.at(nameOffset),
        nameOffset,
        binding: fields.u8(at + 4) >> 4,
        type: fields.u8(at + 4) & 15,
        other: fields.u8(at + 5),
        sectionIndex,
        section,
        value: fields.unsigned64(at + 8),
        size: fields.unsigned64(at + 16),
      };
    });
  }

  /** The entries of a SHT_RELA or SHT_REL. */
  relocations(table: ElfSection): RelocationRecord[] {
    const explicit = table.type === SectionType.Rela;
    return this.records(table, explicit ? RecordSize.Rela : RecordSize.Rel, (fields, at) => ({
      offset: fields.size(at),
      type: fields.u32(at + 8),
      symbolIndex: fields.u32(at + 12),
      addend: explicit ? fields.signed64(at + 16) : undefined,
    }));
  }

  dynamicEntries(table: ElfSection): DynamicEntry[] {
    return this.records(table, RecordSize.Dynamic, (fields, at) => ({
      tag: fields.size(at),
      value: fields.unsigned64(at + 8),
    }));
  }

  /** A section of 32-bit words, such as a SHT_GROUP. */
  words(section: ElfSection): number[] {
    return this.records(section, 4, (fields, at) => fields.u32(at));
  }

  private records<T>(section: ElfSection, size: number, read: RecordReader<T>): T[] {
    const bytes = this.data(section);
    const { length } = bytes;
    if (length % size !== 0) this.failIn(section, `has ${length} bytes, not a whole number of ${size}-byte entries`);
    return mapRecords(bytes, size, read);
  }

  private readHeader(): FileHeader {
    const { fields } = this;
    const sectionTableOffset = fields.size(40);
    let sectionCount = sectionTableOffset === 0 ? 0 : fields.u16(60);
    let sectionNamesIndex = fields.u16(62);
    // Values too large for the header are kept in the null section.
    if (sectionTableOffset !== 0 && (sectionCount === 0 || sectionNamesIndex === SectionIndex.Xindex)) {
      this.checkRange('the first section header', sectionTableOffset, RecordSize.SectionHeader);
      const first = new Fields(this.source.read(sectionTableOffset, RecordSize.SectionHeader));
      sectionCount ||= first.size(32);
      if (sectionNamesIndex === SectionIndex.Xindex) sectionNamesIndex = first.u32(40);
    }
    return {
      osAbi: fields.u8(7),
      abiVersion: fields.u8(8),
      type: fields.u16(16),
      entry: fields.unsigned64(24),
      segmentTableOffset: fields.size(32),
      sectionTableOffset,
      flags: fields.u32(48),
      segmentCount: fields.u16(56),
      sectionCount,
      sectionNamesIndex,
    };
  }

  private readSections(): ElfSection[] {
    const { sectionTableOffset, sectionCount, sectionNamesIndex } = this.header;
    if (sectionCount === 0) return [];
    const size = RecordSize.SectionHeader;
    const table = this.readTable('section header', sectionTableOffset, sectionCount, this.fields.u16(58), size);
    const sections = mapRecords(table, size, (fields, at, index) => ({
      index,
      name: '',
      nameOffset: fields.u32(at),
      type: fields.u32(at + 4),
      flags: fields.size(at + 8),
      address: fields.size(at + 16),
      offset: fields.size(at + 24),
      size: fields.size(at + 32),
      link: fields.u32(at + 40),
      info: fields.u32(at + 44),
      alignment: fields.size(at + 48),
      entrySize: fields.size(at + 56),
    }));
    if (sectionNamesIndex === SectionIndex.Undef) return sections;
    const names = this.strings(
      sections[sectionNamesIndex] ??
        this.fail(`section names are in section ${sectionNamesIndex}, which does not exist`),
    );
    for (const section of sections) section.name = names.at(section.nameOffset);
    return sections;
  }

  private readTable(entry: string, offset: number, count: number, statedSize: number, size: number): Uint8Array {
    if (statedSize !== size) this.fail(`a ${entry} is said to have ${statedSize} bytes, not ${size}`);
    this.checkRange(`the ${entry} table`, offset, count * size);
    return this.source.read(offset, count * size);
  }

  private checkRange(what: string, offset: number, size: number): void {
    const length = this.source.size;
    if (offset + size <= length) return;
    this.fail(`${what} (${size} bytes at offset ${offset}) runs past the end of the file (${length} bytes)`);
  }
}

const describe = ({ name, index }: ElfSection): string => (name ? `section '${readable(name)}'` : `section ${index}`);

type RecordReader<T> = (fields: Fields, at: number, index: number) => T;

function mapRecords<T>(table: Uint8Array, size: number, read: RecordReader<T>): T[] {
  const fields = new Fields(table);
  const count = table.length / size;
  const records: T[] = [];
  for (let index = 0; index < count; index++) records.push(read(fields, index * size, index));
  return records;
}
