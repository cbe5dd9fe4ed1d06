/** Writes a relocatable object, with its parts in the order in which LLVM's assembler puts them. */
import { Sink } from '../core/bytes/sink.js';
import { Binding, FileType, GRP_COMDAT, RecordSize, SectionFlag, SectionIndex, SectionType } from './constants.js';
import type { ElfIdentity, FileHeader, RelocationRecord, SectionHeader, SymbolRecord } from './records.js';
import { TailMergedStrings } from './string-table.js';
import {
  writeFileHeader,
  writeNullSectionHeader,
  writeRelocation,
  writeSectionHeader,
  writeSymbol,
} from './write-records.js';

export interface ObjectGroup {
  /** The index of the symbol that names it. */
  signature: number;
  readonly comdat: boolean;
}

export interface ObjectSection {
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
  readonly alignment: number;
  readonly entrySize: number;
  /** Of a SHT_NOBITS section, only the length counts. */
  readonly bytes: Uint8Array;
  readonly group?: ObjectGroup;
  /** For SHF_LINK_ORDER. */
  linkedTo?: ObjectSection;
  relocations: readonly RelocationRecord[];
}

export interface ObjectSymbol extends Omit<SymbolRecord, 'nameOffset' | 'sectionIndex'> {
  readonly name: string;
  readonly home: ObjectSection | ObjectGroup | SectionIndex;
}

export interface RelocatableObject extends ElfIdentity {
  readonly sections: readonly ObjectSection[];
  /** The local ones first. Their indices count from 1, after the null symbol. */
  readonly symbols: readonly ObjectSymbol[];
  /** The contents of `.llvm_addrsig`. */
  readonly addressTable?: Uint8Array;
}

type Header = { -readonly [Field in keyof SectionHeader]: SectionHeader[Field] } & { name: string; index: number };

class ObjectWriter {
  private readonly out: Sink;
  private readonly headers: Header[] = [];
  private readonly headerOf = new Map<ObjectSection | ObjectGroup, Header>();
  private readonly groupMembers = new Map<ObjectGroup, number[]>();
  private readonly relocationTables = new Map<Header, readonly RelocationRecord[]>();

  constructor(private readonly object: RelocatableObject) {
    const stored = object.sections.filter(({ type }) => type !== SectionType.Nobits);
    const sectionBytes = stored.reduce((sum, { bytes, alignment }) => sum + bytes.length + alignment, 0);
    this.out = new Sink(sectionBytes + 4096 + 256 * object.sections.length + 64 * object.symbols.length);
  }

  write(): Uint8Array {
    const { object, out, headers } = this;
    out.fill(0, RecordSize.FileHeader);
    const strtab = this.add('.strtab', SectionType.Strtab, 1);
    for (const section of object.sections) this.addSection(section);
    const addrsig =
      object.addressTable && this.add('.llvm_addrsig', SectionType.LlvmAddrsig, 1, 0, SectionFlag.Exclude);
    const symtab = this.add('.symtab', SectionType.Symtab, 8, RecordSize.Symbol);
    const indices = object.symbols.map(({ home }) => (typeof home === 'number' ? 0 : this.indexOf(home)));
    const overflows = indices.some((index) => index >= SectionIndex.LoReserve);
    const shndx = overflows ? this.add('.symtab_shndx', SectionType.SymtabShndx, 4, 4) : undefined;
    const strings = new TailMergedStrings([...headers, ...object.symbols].map(({ name }) => name));

    for (const [group, members] of this.groupMembers) {
      this.fill(headers[this.indexOf(group) - 1], symtab, () =>
        this.words([group.comdat ? GRP_COMDAT : 0, ...members]),
      );
    }
    this.fill(symtab, strtab, () => this.writeSymbols(indices, strings));
    symtab.info = 1 + object.symbols.filter(({ binding }) => binding === Binding.Local).length;
    if (shndx)
      this.fill(shndx, symtab, () => this.words([0, ...indices.map((i) => (i < SectionIndex.LoReserve ? 0 : i))]));
    for (const [header, relocations] of this.relocationTables) {
      this.fill(header, symtab, () => {
        for (const relocation of relocations) writeRelocation(out, relocation);
      });
    }
    if (addrsig) this.fill(addrsig, symtab, () => out.append(object.addressTable ?? new Uint8Array()));
    this.fill(strtab, undefined, () => out.append(strings.bytes));
    for (const section of object.sections) {
      if (section.linkedTo) headers[this.indexOf(section) - 1].link = this.indexOf(section.linkedTo);
    }
    this.writeHeaders(strtab, strings);
    return out.view();
  }

  private indexOf(part: ObjectSection | ObjectGroup): number {
    return this.headerOf.get(part)?.index ?? 0;
  }

  private add(name: string, type: SectionType, alignment: number, entrySize = 0, flags = 0): Header {
    const index = this.headers.length + 1;
    const header = {
      name,
      index,
      type,
      alignment,
      entrySize,
      flags,
      nameOffset: 0,
      address: 0,
      offset: 0,
      size: 0,
      link: 0,
      info: 0,
    };
    this.headers.push(header);
    return header;
  }

  /** Writes a section's contents at the end of the file. */
  private fill(header: Header, link: Header | undefined, write: () => void): void {
    this.out.align(header.alignment);
    header.offset = this.out.length;
    write();
    header.size = this.out.length - header.offset;
    header.link = link?.index ?? 0;
  }

  private words(values: readonly number[]): void {
    for (const value of values) this.out.u32(value);
  }

  /** A group comes before its first member, and a relocation table after its section. */
  private addSection(section: ObjectSection): void {
    const { name, type, alignment, entrySize, flags, bytes, group, relocations } = section;
    if (group && !this.groupMembers.has(group)) {
      this.headerOf.set(group, Object.assign(this.add('.group', SectionType.Group, 4, 4), { info: group.signature }));
      this.groupMembers.set(group, []);
    }
    const members = group && this.groupMembers.get(group);
    const header = this.add(name, type, alignment, entrySize, flags);
    this.headerOf.set(section, header);
    members?.push(header.index);
    this.fill(header, undefined, () => type === SectionType.Nobits || this.out.append(bytes));
    header.size = bytes.length;
    if (relocations.length === 0) return;
    const tableFlags = flags & SectionFlag.Group || SectionFlag.InfoLink;
    const table =
      relocations[0].addend === undefined
        ? this.add(`.rel${name}`, SectionType.Rel, 8, RecordSize.Rel, tableFlags)
        : this.add(`.rela${name}`, SectionType.Rela, 8, RecordSize.Rela, tableFlags);
    table.info = header.index;
    members?.push(table.index);
    this.relocationTables.set(table, relocations);
  }

  private writeSymbols(indices: readonly number[], strings: TailMergedStrings): void {
    this.out.fill(0, RecordSize.Symbol);
    const { symbols } = this.object;
    const nameOffsets = strings.offsets.subarray(this.headers.length);
    for (let i = 0; i < symbols.length; i++) {
      const { home, binding, type, other, value, size } = symbols[i];
      const index = indices[i] < SectionIndex.LoReserve ? indices[i] : SectionIndex.Xindex;
      const sectionIndex = typeof home === 'number' ? home : index;
      writeSymbol(this.out, { nameOffset: nameOffsets[i], binding, type, other, sectionIndex, value, size });
    }
  }

  private writeHeaders(strtab: Header, strings: TailMergedStrings): void {
    const { out, headers } = this;
    const { osAbi, abiVersion, flags } = this.object;
    out.align(8);
    const file: FileHeader = {
      osAbi,
      abiVersion,
      flags,
      type: FileType.Rel,
      entry: 0,
      segmentTableOffset: 0,
      segmentCount: 0,
      sectionTableOffset: out.length,
      sectionCount: headers.length + 1,
      sectionNamesIndex: strtab.index,
    };
    writeNullSectionHeader(out, file);
    for (const header of headers) {
      header.nameOffset = strings.offsets[header.index - 1];
      writeSectionHeader(out, header);
    }
    const start = new Sink(RecordSize.FileHeader);
    writeFileHeader(start, file);
    out.bytes.set(start.view());
  }
}

export const writeObject = (object: RelocatableObject): Uint8Array => new ObjectWriter(object).write();
