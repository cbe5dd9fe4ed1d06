/** The headers and tables of `llvm-objdump`. */
import {
  Binding,
  DynamicTag,
  FileType,
  SectionFlag,
  SectionIndex,
  SectionType,
  SegmentFlag,
  SegmentType,
  SymbolType,
} from '../../elf/constants.js';
import type { ElfFile, ElfSection, ElfSymbol } from '../../elf/file.js';
import { DynamicTable, tagName } from '../elf/dynamic.js';
import { hex, hexRows, rightAligned } from '../elf/format.js';
import { formatOf, SEGMENT_TYPES, VISIBILITIES } from '../elf/names.js';
import type { Report } from '../elf/report.js';
import { isRelocationTable, type NamedRelocation, type Tables } from '../elf/tables.js';

export function printFileHeader(elf: ElfFile, report: Report): void {
  report.line(`architecture: ${formatOf(elf).architecture}\nstart address: 0x${hex(elf.header.entry, 16)}`);
}

export function printPrivateHeaders(elf: ElfFile, report: Report): void {
  const word = (value: number) => `0x${hex(value, 16)}`;
  report.line('\nProgram Header:');
  for (const { type, flags, offset, address, physicalAddress, fileSize, memorySize, alignment } of elf.segments()) {
    const name = (type !== SegmentType.Null && SEGMENT_TYPES[type]?.replace('GNU_', '')) || 'UNKNOWN';
    const power = alignment === 0 ? 64 : (/0*$/.exec(alignment.toString(2))?.[0].length ?? 0);
    const access = [SegmentFlag.Read, SegmentFlag.Write, SegmentFlag.Execute].map((flag, i) =>
      flags & flag ? 'rwx'[i] : '-',
    );
    const addresses = `vaddr ${word(address)} paddr ${word(physicalAddress)}`;
    report.line(`${name.padStart(8)} off    ${word(offset)} ${addresses} align 2**${power}`);
    report.line(`         filesz ${word(fileSize)} memsz ${word(memorySize)} flags ${access.join('')}`);
  }
  const table = new DynamicTable(elf);
  const width = table.entries.reduce((widest, { tag }) => Math.max(widest, tagName(tag).length), 0);
  report.line('\nDynamic Section:');
  for (const entry of table.entries) {
    if (entry.tag === DynamicTag.Null) continue;
    report.line(`  ${tagName(entry.tag).padEnd(width)} ${table.stringOf(entry) ?? `0x${hex(entry.value, 16)}`}`);
  }
}

const isBss = ({ type, flags }: ElfSection): boolean =>
  type === SectionType.Nobits && (flags & (SectionFlag.Alloc | SectionFlag.Write)) !== 0;

function sectionKinds(section: ElfSection): string {
  const { name, type, flags } = section;
  const kinds = {
    TEXT: flags & SectionFlag.ExecInstr,
    DATA: type !== SectionType.Nobits && flags & SectionFlag.Alloc && !(flags & SectionFlag.ExecInstr),
    BSS: isBss(section),
    DEBUG: /^\.z?debug|^\.gdb_index$/.test(name),
  };
  return Object.entries(kinds)
    .flatMap(([kind, holds]) => (holds ? kind : []))
    .join(', ');
}

export function printSectionHeaders(
  elf: ElfFile,
  sections: readonly ElfSection[],
  forceLma: boolean,
  report: Report,
): void {
  const loads = elf.segments().filter(({ type }) => type === SegmentType.Load);
  const loadAddress = ({ address, flags }: ElfSection) => {
    const segment = loads.find(
      (load) => flags & SectionFlag.Alloc && address >= load.address && address < load.address + load.memorySize,
    );
    return segment ? address - segment.address + segment.physicalAddress : address;
  };
  const showsLma = forceLma || sections.some((section) => loadAddress(section) !== section.address);
  const width = sections.reduce((widest, { name }) => Math.max(widest, name.length), 13);
  report.line(
    `\nSections:\nIdx ${'Name'.padEnd(width)} Size     VMA              ${showsLma ? 'LMA'.padEnd(17) : ''}Type`,
  );
  for (const section of sections) {
    const { index, name, size, address } = section;
    const addresses = hex(address, 16) + (showsLma ? ` ${hex(loadAddress(section), 16)}` : '');
    report.line(
      `${rightAligned(index, 3)} ${name.padEnd(width)} ${hex(size, 8)} ${addresses} ${sectionKinds(section)}`,
    );
  }
}

/** The seven columns of letters: scope, weakness, two unused, indirection, debugging or dynamic, and kind. */
function symbolLetters({ binding, type, section, sectionIndex }: ElfSymbol, isDynamic: boolean): string {
  const hasScope = (section || sectionIndex === SectionIndex.Abs) && binding !== Binding.Weak;
  const scope = binding === Binding.GnuUnique ? 'u' : !hasScope ? ' ' : binding === Binding.Local ? 'l' : 'g';
  const indirect = type === SymbolType.AmdgpuHsaKernel ? 'i' : ' ';
  const use = isDynamic ? 'D' : type === SymbolType.Section || type === SymbolType.File ? 'd' : ' ';
  return `${scope}${binding === Binding.Weak ? 'w' : ' '}  ${indirect}${use}${' OF fO'[type] ?? ' '}`;
}

export function printSymbols(
  tables: Tables,
  type: SectionType,
  isShown: (address: number) => boolean,
  report: Report,
): void {
  const isDynamic = type === SectionType.Dynsym;
  const isObject = tables.elf.header.type === FileType.Rel;
  report.line(`\n${isDynamic ? 'DYNAMIC ' : ''}SYMBOL TABLE:`);
  for (const symbol of tables.symbols(tables.find(type)).slice(1)) {
    const { section, sectionIndex, other, value, size } = symbol;
    const isCommon = sectionIndex === SectionIndex.Common || symbol.type === SymbolType.Common;
    const address = isCommon ? size : isObject && section?.address ? BigInt(value) + BigInt(section.address) : value;
    if (!isShown(Number(address))) continue;
    const home = sectionIndex === SectionIndex.Abs ? '*ABS*' : isCommon ? '*COM*' : (section?.name ?? '*UND*');
    const extent = !isCommon ? size : sectionIndex === SectionIndex.Common ? value : 0;
    const visibility = other === 0 ? '' : other > 3 ? ` 0x${hex(other, 2)}` : ` .${VISIBILITIES[other].toLowerCase()}`;
    const start = `${hex(address, 16)} ${symbolLetters(symbol, isDynamic)} ${home}`;
    report.line(`${start}\t${hex(extent, 16)}${visibility} ${tables.nameOf(symbol)}`);
  }
}

export function relocationValue(tables: Tables, { symbol, addend = 0 }: NamedRelocation): string {
  const name = symbol ? tables.nameOf(symbol) : '*ABS*';
  return addend === 0 ? name : addend < 0 ? `${name}-0x${hex(-addend)}` : `${name}+0x${hex(addend)}`;
}

function printRecords(tables: Tables, title: string, relocations: readonly NamedRelocation[], report: Report): void {
  report.line(`\n${title}\nOFFSET           TYPE                     VALUE`);
  for (const relocation of relocations) {
    report.line(
      `${hex(relocation.offset, 16)} ${relocation.typeName.padEnd(24)} ${relocationValue(tables, relocation)}`,
    );
  }
}

export function printRelocations(
  tables: Tables,
  sections: readonly ElfSection[],
  isShown: (address: number) => boolean,
  report: Report,
): void {
  for (const table of sections) {
    if (!isRelocationTable(table) || table.flags & SectionFlag.Alloc || table.size === 0) continue;
    const title = `RELOCATION RECORDS FOR [${tables.elf.linked(table, table.info).name}]:`;
    printRecords(
      tables,
      title,
      tables.relocations(table).filter(({ offset }) => isShown(offset)),
      report,
    );
  }
}

export function printDynamicRelocations(tables: Tables, report: Report): void {
  const dynamic = new DynamicTable(tables.elf);
  if (dynamic.entries.length === 0) tables.elf.fail('not a dynamic object');
  const relocations = dynamic.relocationTables().flatMap((table) => tables.relocations(table));
  if (relocations.length > 0) printRecords(tables, 'DYNAMIC RELOCATION RECORDS', relocations, report);
}

export function printContents(elf: ElfFile, section: ElfSection, report: Report): void {
  const { name, address, size } = section;
  if (size === 0) return;
  report.line(`Contents of section ${name}:`);
  if (isBss(section)) {
    report.line(`<skipping contents of bss section at [${hex(address, 4)}, ${hex(address + size, 4)})>`);
  }
  for (const { offset, groups, text } of hexRows(elf.data(section)))
    report.line(` ${hex(address + offset, 4)} ${groups}  ${text}`);
}
