/** Writes the ELF file that a description states, laid out as LLVM's `yaml2obj` does. */
import { Sink } from '../../core/bytes/sink.js';
import { Binding, EM_AMDGPU, FileType, RecordSize, SectionFlag, SectionType } from '../../elf/constants.js';
import type { FileHeader, SectionHeader } from '../../elf/records.js';
import { TailMergedStrings } from '../../elf/string-table.js';
import {
  writeFileHeader,
  writeNullSectionHeader,
  writeRelocation,
  writeSectionHeader,
  writeSymbol,
} from '../../elf/write-records.js';
import { NOTE_ALIGNMENT } from '../../object/notes.js';
import * as constants from './constants.js';
import type { Constants, YamlNode } from './node.js';

/** Sizes and addresses are held exactly up to this many bits. */
const SIZE_BITS = 53;

const readSection = (node: YamlNode) =>
  node.fields(
    ['Type'],
    ['Name', 'Flags', 'Address', 'AddressAlign', 'EntSize', 'Link', 'Info', 'Content', 'Size', 'Notes', 'Relocations'],
  );
const readSymbol = (node: YamlNode) =>
  node.fields([], ['Name', 'Type', 'Section', 'Index', 'Binding', 'Value', 'Size', 'Other']);

interface Section {
  /** With any suffix that tells it from another of its name. */
  readonly label: string;
  readonly type: SectionType;
  /** Its description, or the document for one that is implied. */
  readonly node: YamlNode;
  readonly fields: Partial<ReturnType<typeof readSection>>;
  readonly impliedAlignment?: number;
}

const ENTRY_SIZES: Partial<Record<SectionType, number>> = {
  [SectionType.Symtab]: RecordSize.Symbol,
  [SectionType.Rel]: RecordSize.Rel,
  [SectionType.Rela]: RecordSize.Rela,
  [SectionType.Dynamic]: RecordSize.Dynamic,
  [SectionType.Hash]: 4,
  [SectionType.Group]: 4,
};

/** `.text (1)` and `.text (2)` are both called `.text`. */
const withoutSuffix = (label: string): string => label.replace(/(?:^| )\([^(]*\)$/, '');

const alignUp = (value: number, alignment: number): number => Math.ceil(value / (alignment || 1)) * (alignment || 1);

/** Each label with its index. Only an empty one may repeat. */
function indexLabels(kind: string, items: readonly { label: string; node: YamlNode }[], first: number): Constants {
  const indices = new Map<string, number>();
  for (const [i, { label, node }] of items.entries()) {
    if (indices.has(label)) node.fail(`repeated ${kind} name '${label}': write a second one as '${label} (1)'`);
    if (label !== '') indices.set(label, first + i);
  }
  return indices;
}

class ElfWriter {
  private readonly out = new Sink();
  private readonly header;
  private readonly type: FileType;
  private readonly machine: number;
  private readonly sections: Section[];
  private readonly sectionIndices: Constants;
  private readonly sectionNames: TailMergedStrings;
  private readonly symbols;
  private readonly symbolIndices: Constants;
  private readonly symbolNames: TailMergedStrings;
  private nextAddress = 0;

  constructor(
    root: YamlNode,
    private readonly maxSize: number,
  ) {
    const { FileHeader, Sections, Symbols } = root.fields(['FileHeader'], ['Sections', 'Symbols']);
    const header = FileHeader.fields(['Class', 'Data', 'Type'], ['Machine', 'OSABI', 'ABIVersion', 'Flags', 'Entry']);
    if (header.Class.text() !== 'ELFCLASS64') header.Class.fail('only ELFCLASS64 is supported');
    if (header.Data.text() !== 'ELFDATA2LSB') header.Data.fail('only ELFDATA2LSB is supported');
    this.header = header;
    this.type = header.Type.number(16, constants.FILE_TYPES, 'file type');
    this.machine = header.Machine?.number(16, constants.MACHINES, 'machine') ?? 0;

    const sections = (Sections?.items() ?? []).map((node): Section => {
      const fields = readSection(node);
      return {
        label: fields.Name?.text() ?? '',
        type: fields.Type.number(32, constants.SECTION_TYPES, 'section type'),
        node,
        fields,
      };
    });
    if (sections[0]?.type === SectionType.Null) sections.shift()?.node.fields(['Type'], []);
    const imply = (label: string, type: SectionType, impliedAlignment: number) => {
      if (!sections.some((section) => section.label === label))
        sections.push({ label, type, node: root, fields: {}, impliedAlignment });
    };
    if (Symbols) imply('.symtab', SectionType.Symtab, 8);
    imply('.strtab', SectionType.Strtab, 1);
    imply('.shstrtab', SectionType.Strtab, 1);
    this.sections = sections;
    this.sectionIndices = indexLabels('section', sections, 1);
    this.sectionNames = new TailMergedStrings(sections.map(({ label }) => withoutSuffix(label)));

    this.symbols = (Symbols?.items() ?? []).map((node) => {
      const fields = readSymbol(node);
      const binding = fields.Binding?.number(4, constants.BINDINGS, 'binding') ?? Binding.Local;
      return { label: fields.Name?.text() ?? '', binding, node, fields };
    });
    this.symbolIndices = indexLabels('symbol', this.symbols, 1);
    this.symbolNames = new TailMergedStrings(this.symbols.map(({ label }) => withoutSuffix(label)));
  }

  write(): Uint8Array {
    const { out, header } = this;
    out.fill(0, RecordSize.FileHeader);
    const headers = this.sections.map((section) => this.writeSection(section));
    out.align(8);
    const abiVersion = header.ABIVersion?.number(8) ?? 0;
    const file: FileHeader = {
      type: this.type,
      abiVersion,
      osAbi: header.OSABI?.number(8, constants.OS_ABIS, 'OS ABI') ?? 0,
      flags: header.Flags?.flags(32, this.ofAmdgpu(constants.headerFlags(abiVersion))) ?? 0,
      entry: header.Entry?.word64() ?? 0,
      segmentTableOffset: 0,
      segmentCount: 0,
      sectionTableOffset: out.length,
      sectionCount: headers.length + 1,
      sectionNamesIndex: this.sectionIndices.get('.shstrtab') ?? 0,
    };
    writeNullSectionHeader(out, file);
    for (const section of headers) writeSectionHeader(out, section);
    const start = new Sink(RecordSize.FileHeader);
    writeFileHeader(start, file, this.machine);
    out.bytes.set(start.view());
    return out.view();
  }

  private ofAmdgpu(names: Constants): Constants {
    return this.machine === EM_AMDGPU ? names : new Map();
  }

  /** Fills the file with zeros up to `end`. */
  private padTo(end: number, cause: YamlNode): void {
    if (end > this.maxSize) cause.fail(`the file would have more than ${this.maxSize} bytes: raise --max-size`);
    this.out.fill(0, end - this.out.length);
  }

  private writeSection(section: Section): SectionHeader {
    const { out } = this;
    const { label, type, node, fields } = section;
    const alignment = fields.AddressAlign?.number(SIZE_BITS) ?? section.impliedAlignment ?? 0;
    this.padTo(alignUp(out.length, alignment), node);
    const offset = out.length;
    this.writeContents(section, alignment);
    const size = fields.Size?.number(SIZE_BITS) ?? out.length - offset;
    if (size < out.length - offset) node.fail('Size is less than the size of the contents');
    if (type !== SectionType.Nobits) this.padTo(offset + size, node);

    const flags = fields.Flags?.flags(32, constants.SECTION_FLAGS) ?? 0;
    const isPlaced = this.type !== FileType.Rel && (flags & SectionFlag.Alloc) !== 0;
    const address = fields.Address?.number(SIZE_BITS) ?? (isPlaced ? alignUp(this.nextAddress, alignment) : undefined);
    this.nextAddress = (address ?? this.nextAddress) + size;

    const isSymbolTable = type === SectionType.Symtab;
    const usesSymbols = [SectionType.Rel, SectionType.Rela, SectionType.Group, SectionType.LlvmAddrsig].includes(type);
    const usualLink = this.sectionIndices.get(isSymbolTable ? '.strtab' : usesSymbols ? '.symtab' : '');
    const firstGlobal =
      this.symbols.findIndex(({ binding }) => binding !== Binding.Local) + 1 || this.symbols.length + 1;
    return {
      nameOffset: this.sectionNames.offsetOf(withoutSuffix(label)),
      type,
      flags,
      address: address ?? 0,
      offset,
      size,
      link: fields.Link?.number(32, this.sectionIndices, 'section') ?? usualLink ?? 0,
      info: fields.Info?.number(32, this.sectionIndices, 'section') ?? (isSymbolTable ? firstGlobal : 0),
      alignment,
      entrySize: fields.EntSize?.number(SIZE_BITS) ?? ENTRY_SIZES[type] ?? 0,
    };
  }

  private writeContents({ label, type, fields }: Section, alignment: number): void {
    const { Content, Size, Notes, Relocations } = fields;
    if (type !== SectionType.Note) Notes?.fail('only a SHT_NOTE section has Notes');
    if (type !== SectionType.Rel && type !== SectionType.Rela)
      Relocations?.fail('only a SHT_REL or SHT_RELA section has Relocations');
    if (type === SectionType.Nobits) Content?.fail('a SHT_NOBITS section has no Content');
    if (Content || Size) {
      (Notes ?? Relocations)?.fail('a list of entries cannot be used with Content or Size');
      if (Content) this.out.append(Content.bytes());
    } else if (Notes) this.writeNotes(Notes, alignment);
    else if (Relocations) this.writeRelocations(Relocations, type === SectionType.Rela);
    else if (label === '.symtab') this.writeSymbols();
    else if (label === '.strtab') this.out.append(this.symbolNames.bytes);
    else if (label === '.shstrtab') this.out.append(this.sectionNames.bytes);
  }

  private writeNotes(notes: YamlNode, stated: number): void {
    const { out } = this;
    const alignment = stated || NOTE_ALIGNMENT;
    if (alignment !== 4 && alignment !== 8) notes.fail('a section of notes is aligned to 4 or 8');
    if (out.length % alignment !== 0) notes.fail(`the notes would start at offset ${out.length}: give AddressAlign`);
    for (const note of notes.items()) {
      const { Name, Type, Desc } = note.fields(['Type'], ['Name', 'Desc']);
      const owner = Name?.text() ? `${Name.text()}\0` : '';
      const description = Desc?.bytes() ?? new Uint8Array();
      out.u32(owner.length);
      out.u32(description.length);
      out.u32(Type.number(32, constants.NOTE_TYPES, 'note type'));
      out.text(owner);
      if (description.length > 0) out.align(alignment);
      out.append(description);
      out.align(alignment);
    }
  }

  private writeRelocations(relocations: YamlNode, hasAddends: boolean): void {
    for (const relocation of relocations.items()) {
      const { Offset, Type, Addend, Symbol: symbol } = relocation.fields(['Type'], ['Offset', 'Symbol', 'Addend']);
      writeRelocation(this.out, {
        offset: Offset?.number(SIZE_BITS) ?? 0,
        type: Type.number(32, this.ofAmdgpu(constants.RELOCATION_TYPES), 'relocation type'),
        symbolIndex: symbol?.number(32, this.symbolIndices, 'symbol') ?? 0,
        addend: hasAddends ? (Addend?.word64() ?? 0) : undefined,
      });
    }
  }

  private writeSymbols(): void {
    this.out.fill(0, RecordSize.Symbol);
    for (const { label, binding, fields } of this.symbols) {
      if (fields.Section) fields.Index?.fail('a symbol has a Section or an Index, not both');
      writeSymbol(this.out, {
        nameOffset: this.symbolNames.offsetOf(withoutSuffix(label)),
        binding,
        type: fields.Type?.number(4, constants.SYMBOL_TYPES, 'symbol type') ?? 0,
        other: fields.Other?.flags(8, constants.VISIBILITIES) ?? 0,
        sectionIndex:
          fields.Section?.number(16, this.sectionIndices, 'section') ??
          fields.Index?.number(16, constants.SECTION_INDICES) ??
          0,
        value: fields.Value?.word64() ?? 0,
        size: fields.Size?.word64() ?? 0,
      });
    }
  }
}

export const writeDescribedElf = (root: YamlNode, maxSize: number): Uint8Array => new ElfWriter(root, maxSize).write();
