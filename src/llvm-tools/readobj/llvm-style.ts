/** The nested records that `llvm-readobj` prints. */
import { DynamicTag, EM_AMDGPU, SectionIndex, SectionType, SymbolType } from '../../elf/constants.js';
import { Fields } from '../../elf/fields.js';
import type { ElfFile, ElfSection, ElfSymbol } from '../../elf/file.js';
import type { ProgramHeader } from '../../elf/records.js';
import type { Note } from '../../object/notes.js';
import { type ChainLengths, DynamicTable, histogram, tagName } from '../elf/dynamic.js';
import { hex, hexBytes, upperHex } from '../elf/format.js';
import {
  BINDINGS,
  FILE_TYPES,
  formatOf,
  MACHINES,
  OS_ABIS,
  SECTION_FLAGS,
  SECTION_TYPES,
  SEGMENT_TYPES,
  symbolTypeNames,
  VISIBILITIES,
} from '../elf/names.js';
import type { Report } from '../elf/report.js';
import { isRelocationTable, type Tables } from '../elf/tables.js';
import { storedAndReal } from './gnu-headers.js';
import { headerFlags } from './header-flags.js';
import { noteAreas, readNote } from './notes.js';
import { named, Outline } from './outline.js';
import type { Style, StyleMaker, View } from './style.js';

const prefixed = (prefix: string, name: string | undefined): string => (name ? prefix + name : 'Unknown');

function fileTypeName(type: number): string {
  const range = type >= 0xff00 ? 'Processor Specific' : type >= 0xfe00 ? 'OS Specific' : 'Unknown';
  return `${FILE_TYPES[type]?.[0] ?? range} (0x${hex(type)})`;
}

function homeOf({ section, sectionIndex }: ElfSymbol): string {
  if (section) return named(section.name, section.index);
  const range =
    sectionIndex < 0xff20 ? 'Processor Specific' : sectionIndex < 0xff40 ? 'Operating System Specific' : 'Reserved';
  const special = new Map([
    [SectionIndex.Undef, 'Undefined'],
    [SectionIndex.Abs, 'Absolute'],
    [SectionIndex.Common, 'Common'],
  ]);
  return named(special.get(sectionIndex) ?? range, sectionIndex);
}

export function printNeededLibraries(elf: ElfFile, out: Outline): void {
  out.list('NeededLibraries', new DynamicTable(elf).stringsOf(DynamicTag.Needed).sort(), (name) => out.line(name));
}

class LlvmStyle implements Style {
  private readonly elf: ElfFile;
  private readonly out: Outline;

  constructor(
    private readonly tables: Tables,
    private readonly report: Report,
    private readonly views: ReadonlySet<View>,
  ) {
    this.elf = tables.elf;
    this.out = new Outline(report);
  }

  title(): void {
    const { format, architecture } = formatOf(this.elf);
    this.report.line();
    this.out.fields({ File: this.tables.fileName, Format: format, Arch: architecture, AddressSize: '64bit' });
    this.out.fields({ LoadName: new DynamicTable(this.elf).stringsOf(DynamicTag.Soname).at(-1) ?? '<Not found>' });
  }

  'file-header'(): void {
    const { out } = this;
    const { header, machine } = this.elf;
    const stored = this.elf.storedHeader();
    const flags = machine === EM_AMDGPU ? headerFlags(header) : [];
    out.record('ElfHeader', () => {
      out.record('Ident', () =>
        out.fields({
          Magic: '(7F 45 4C 46)',
          Class: '64-bit (0x2)',
          DataEncoding: 'LittleEndian (0x1)',
          FileVersion: stored.ident[6],
          'OS/ABI': named(OS_ABIS[header.osAbi]?.[0], header.osAbi),
          ABIVersion: header.abiVersion,
          Unused: `(${hexBytes(stored.ident.subarray(9), ' ').toUpperCase()})`,
        }),
      );
      out.fields({
        Type: fileTypeName(header.type),
        Machine: named(MACHINES[machine]?.constant, machine),
        Version: stored.version,
        Entry: upperHex(header.entry),
        ProgramHeaderOffset: upperHex(header.segmentTableOffset),
        SectionHeaderOffset: upperHex(header.sectionTableOffset),
      });
      if (flags)
        out.flags(
          'Flags',
          header.flags,
          flags.map(({ constant, value }) => [constant, value]),
        );
      else out.fields({ Flags: upperHex(header.flags) });
      out.fields({
        HeaderSize: stored.size,
        ProgramHeaderEntrySize: stored.segmentEntrySize,
        ProgramHeaderCount: header.segmentCount,
        SectionHeaderEntrySize: stored.sectionEntrySize,
        SectionHeaderCount: storedAndReal(stored.sectionCount, header.sectionCount),
        StringTableSectionIndex: storedAndReal(stored.sectionNamesIndex, header.sectionNamesIndex),
      });
    });
  }

  'section-headers'(): void {
    const { out } = this;
    out.list('Sections', this.elf.sections, (section) => out.record('Section', () => this.section(section)));
  }

  'program-headers'(): void {
    const { out } = this;
    out.list('ProgramHeaders', this.elf.segments(), (segment) =>
      out.record('ProgramHeader', () => this.segment(segment)),
    );
  }

  'dynamic-table'(): void {
    const table = new DynamicTable(this.elf);
    const { entries } = table;
    if (entries.length === 0) return;
    const width = entries.reduce((widest, { tag }) => Math.max(widest, tagName(tag).length), 0);
    const lines = entries.map(
      (entry) => `${upperHex(entry.tag, 16)} ${tagName(entry.tag).padEnd(width)} ${table.describe(entry, upperHex)}`,
    );
    lines.unshift(`Tag                ${'Type'.padEnd(width)} Name/Value`);
    this.out.list('DynamicSection', lines, (line) => this.out.line(line), `${entries.length} entries`);
  }

  relocs(): void {
    this.out.list('Relocations', this.elf.sections.filter(isRelocationTable), (table) =>
      this.out.record(`Section (${table.index}) ${table.name}`, () => this.relocations(table)),
    );
  }

  'dyn-relocations'(): void {
    this.out.record('Dynamic Relocations', () => {
      for (const table of new DynamicTable(this.elf).relocationTables()) this.relocations(table);
    });
  }

  symbols(): void {
    this.symbolList('Symbols', this.tables.symbols(this.tables.find(SectionType.Symtab)));
  }

  'dyn-syms'(): void {
    this.symbolList('DynamicSymbols', this.tables.symbols(this.tables.find(SectionType.Dynsym)));
  }

  /** Code objects have no symbol versions. */
  'version-info'(): void {
    for (const title of ['Symbols', 'Definitions', 'Requirements']) this.out.list(`Version${title}`, [], () => {});
  }

  'section-groups'(): void {
    const { out } = this;
    const groups = this.tables.groups();
    out.record('Groups', () => {
      if (groups.length === 0) out.line('There are no group sections in the file.');
      for (const { section, kind, flags, signature, members } of groups) {
        out.record('Group', () => {
          out.fields({ Name: `${section.name} (${section.nameOffset})`, Index: section.index, Link: section.link });
          out.fields({ Info: section.info, Type: named(kind, flags), Signature: signature });
          out.list('Section(s) in group', members, ({ name, index }) => out.line(`${name} (${index})`));
        });
      }
    });
  }

  histogram(): void {
    const table = new DynamicTable(this.elf);
    this.histogramOf('HashHistogram', 'Chain', table.chainLengths());
    this.histogramOf('GnuHashHistogram', 'Bucket', table.gnuChainLengths());
  }

  addrsig(): void {
    const { tables, out } = this;
    const section = tables.find(SectionType.LlvmAddrsig);
    out.list('Addrsig', section ? tables.significantSymbols(section) : [], ([symbol, index]) =>
      out.line(`Sym: ${tables.nameOf(symbol)} (${index})`),
    );
  }

  notes(): void {
    const { out } = this;
    out.list('NoteSections', noteAreas(this.elf), ({ name = '<?>', offset, size, notes }) =>
      out.record('NoteSection', () => {
        out.fields({ Name: name, Offset: upperHex(offset), Size: upperHex(size) });
        out.list('Notes', notes, (note) => out.record('', () => this.note(note)));
      }),
    );
  }

  'stack-sizes'(): void {
    const sections = this.elf.sections.filter(({ name }) => name === '.stack_sizes');
    this.out.list('StackSizes', sections, (section) => this.stackSizes(section));
  }

  private section(section: ElfSection): void {
    const { out, views, tables } = this;
    const { type, flags } = section;
    out.fields({ Index: section.index, Name: `${section.name} (${section.nameOffset})` });
    out.fields({ Type: named(prefixed('SHT_', SECTION_TYPES[type]), type) });
    out.flags(
      'Flags',
      flags,
      SECTION_FLAGS.filter(([bit]) => flags & bit).map(([bit, name]) => [name, bit]),
    );
    out.fields({
      Address: upperHex(section.address),
      Offset: upperHex(section.offset),
      Size: section.size,
      Link: section.link,
      Info: section.info,
      AddressAlignment: section.alignment,
      EntrySize: section.entrySize,
    });
    if (views.has('section-relocations')) {
      out.list('Relocations', [section].filter(isRelocationTable), (table) => this.relocations(table));
    }
    if (views.has('section-symbols')) {
      const symbols = tables.symbols(tables.find(SectionType.Symtab));
      this.symbolList(
        'Symbols',
        symbols.filter((symbol) => symbol.section === section),
      );
    }
    if (views.has('section-data') && type !== SectionType.Nobits) out.bytes('SectionData', this.elf.data(section));
  }

  private segment(segment: ProgramHeader): void {
    const { type, flags } = segment;
    this.out.fields({
      Type: named(prefixed('PT_', SEGMENT_TYPES[type]), type),
      Offset: upperHex(segment.offset),
      VirtualAddress: upperHex(segment.address),
      PhysicalAddress: upperHex(segment.physicalAddress),
      FileSize: segment.fileSize,
      MemSize: segment.memorySize,
    });
    this.out.flags(
      'Flags',
      flags,
      Object.entries({ PF_X: 1, PF_W: 2, PF_R: 4 }).filter(([, bit]) => flags & bit),
    );
    this.out.fields({ Alignment: segment.alignment });
  }

  private relocations(table: ElfSection): void {
    const { out, tables } = this;
    for (const { offset, type, typeName, symbol, symbolIndex, addend } of tables.relocations(table)) {
      const name = symbol ? tables.nameOf(symbol) : '-';
      const addendText = addend === undefined ? undefined : upperHex(addend);
      if (this.views.has('expand-relocs')) {
        out.record('Relocation', () => {
          out.fields({ Offset: upperHex(offset), Type: `${typeName} (${type})` });
          out.fields({ Symbol: `${name} (${symbolIndex})`, Addend: addendText });
        });
      } else out.line(`${upperHex(offset)} ${typeName} ${name}${addendText ? ` ${addendText}` : ''}`);
    }
  }

  private symbolList(title: string, symbols: readonly ElfSymbol[]): void {
    this.out.list(title, symbols, (symbol) => this.out.record('Symbol', () => this.symbol(symbol)));
  }

  private symbol(symbol: ElfSymbol): void {
    const { out } = this;
    const { binding, type, other } = symbol;
    out.fields({
      Name: `${this.tables.nameOf(symbol)} (${symbol.nameOffset})`,
      Value: upperHex(symbol.value),
      Size: symbol.size,
      Binding: named(BINDINGS[binding]?.[0], binding),
      Type: named(symbolTypeNames(type, this.elf.machine)?.[0], type),
    });
    if (other === 0) out.fields({ Other: 0 });
    else out.flags('Other', other, other & 3 ? [[`STV_${VISIBILITIES[other & 3]}`, other & 3]] : []);
    out.fields({ Section: homeOf(symbol) });
  }

  private histogramOf(title: string, item: string, lengths: ChainLengths = []): void {
    const { out } = this;
    const rows = histogram(lengths);
    if (rows.length === 0) return;
    out.record(title, () => {
      out.fields({ TotalBuckets: lengths.length });
      out.list(`${item}s`, rows, ({ length, count, percentage, coverage }) =>
        out.record(item, () =>
          out.fields({ Length: length, Count: count, Percentage: percentage, Coverage: coverage }),
        ),
      );
    });
  }

  private note(note: Note): void {
    const { owner, type, description } = note;
    const { typeName = `Unknown (0x${hex(type, 8)})`, fields } = readNote(note);
    this.out.fields({ Owner: owner, 'Data size': upperHex(description.length), Type: typeName });
    if (fields) this.out.fields(Object.fromEntries(fields));
    else if (description.length > 0) this.out.bytes('Description data', description);
  }

  /** Each entry is a function's address, which in an object a relocation gives, and a ULEB128 size. */
  private stackSizes(section: ElfSection): void {
    const { tables, out } = this;
    const bytes = this.elf.data(section);
    const functions = tables.symbols(tables.find(SectionType.Symtab)).filter(({ type }) => type === SymbolType.Func);
    const relocations = tables.relocationTablesOf(section).flatMap((table) => tables.relocations(table));
    for (let at = 0; at < bytes.length; ) {
      const [size, end] = tables.uleb128(section, bytes, at + 8);
      const { symbol, addend } = relocations.find(({ offset }) => offset === at) ?? {};
      const address = Number(symbol?.value ?? 0) + Number(addend ?? new Fields(bytes).size(at));
      const names = functions
        .filter((each) => each.value === address && (!symbol || each.section === symbol.section))
        .map((each) => tables.nameOf(each));
      out.record('Entry', () => out.fields({ Functions: `[${names.join(', ') || '?'}]`, Size: upperHex(size) }));
      at = end;
    }
  }
}

export const llvmStyle: StyleMaker = (tables, report, views) => new LlvmStyle(tables, report, views);
