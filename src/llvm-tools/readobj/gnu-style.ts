/** The tables of GNU readelf, which `llvm-readelf` prints. */
import { SectionIndex, SectionType } from '../../elf/constants.js';
import type { ElfSection, ElfSymbol } from '../../elf/file.js';
import type { Note } from '../../object/notes.js';
import { DynamicTable, histogram, tagName } from '../elf/dynamic.js';
import { hex, hexBytes, rightAligned, row } from '../elf/format.js';
import { BINDINGS, symbolTypeNames, VISIBILITIES } from '../elf/names.js';
import type { Report } from '../elf/report.js';
import { isRelocationTable, type Tables } from '../elf/tables.js';
import { printFileHeader, printProgramHeaders, printSectionHeaders, printSectionMapping } from './gnu-headers.js';
import { noteAreas, readNote } from './notes.js';
import type { StyleMaker } from './style.js';

function printDynamicTable({ elf }: Tables, report: Report): void {
  const table = new DynamicTable(elf);
  const { entries } = table;
  if (entries.length === 0) return;
  const types = entries.map(({ tag }) => `(${tagName(tag)})`);
  const width = types.reduce((widest, type) => Math.max(widest, type.length), 0);
  report.line(`Dynamic section at offset 0x${hex(table.offset)} contains ${entries.length} entries:`);
  report.line(`  Tag                ${'Type'.padEnd(width)} Name/Value`);
  for (const [i, entry] of entries.entries()) {
    report.line(
      `  0x${hex(entry.tag, 16)} ${types[i].padEnd(width)} ${table.describe(entry, (value) => `0x${hex(value)}`)}`,
    );
  }
}

const RELOCATION_COLUMNS = [0, 18, 35, 58, 69];

function printRelocationTable(
  tables: Tables,
  table: ElfSection,
  report: Report,
  title: (count: number) => string,
): void {
  const relocations = tables.relocations(table);
  const addendTitle = table.type === SectionType.Rela ? ' + Addend' : '';
  report.line(`\n${title(relocations.length)}`);
  report.line(`    Offset             Info             Type               Symbol's Value  Symbol's Name${addendTitle}`);
  for (const { offset, type, typeName, symbolIndex, symbol, addend } of relocations) {
    const name = symbol ? tables.nameOf(symbol) || '<null>' : '';
    let rest = '';
    if (addend !== undefined) rest = !symbol ? hex(addend) : addend < 0 ? ` - ${hex(-addend)}` : ` + ${hex(addend)}`;
    const cells = [hex(offset, 16), hex(symbolIndex, 8) + hex(type, 8), typeName, symbol ? hex(symbol.value, 16) : ''];
    report.line(row(RELOCATION_COLUMNS, [...cells, name + rest]));
  }
}

function printRelocations(tables: Tables, report: Report): void {
  const sections = tables.elf.sections.filter(isRelocationTable);
  if (sections.length === 0) report.line('\nThere are no relocations in this file.');
  for (const table of sections) {
    const title = (count: number) =>
      `Relocation section '${table.name}' at offset 0x${hex(table.offset)} contains ${count} entries:`;
    printRelocationTable(tables, table, report, title);
  }
}

function printDynamicRelocations(tables: Tables, report: Report): void {
  for (const table of new DynamicTable(tables.elf).relocationTables()) {
    const title = `'${table.name}' relocation section at offset 0x${hex(table.offset)} contains ${table.size} bytes:`;
    printRelocationTable(tables, table, report, () => title);
  }
}

function sectionNumber({ section, sectionIndex }: ElfSymbol): string {
  if (section) return rightAligned(section.index, 3);
  if (sectionIndex === SectionIndex.Undef) return 'UND';
  if (sectionIndex === SectionIndex.Abs) return 'ABS';
  if (sectionIndex === SectionIndex.Common) return 'COM';
  return `${sectionIndex < 0xff20 ? 'PRC' : sectionIndex < 0xff40 ? 'OS' : 'RSV'}[0x${hex(sectionIndex)}]`;
}

function printSymbols(tables: Tables, type: SectionType, report: Report): void {
  const table = tables.find(type);
  const symbols = tables.symbols(table);
  if (!table || symbols.length === 0) return;
  const otherWidth = symbols.some(({ other }) => other > 3) ? 13 : 0;
  const columns = [0, 8, 25, 31, 39, 46, 56 + otherWidth, 60 + otherWidth];
  report.line(`\nSymbol table '${table.name}' contains ${symbols.length} entries:`);
  report.line(`   Num:    Value          Size Type    Bind   Vis${' '.repeat(otherWidth)}       Ndx Name`);
  for (const [index, symbol] of symbols.entries()) {
    const { other } = symbol;
    report.line(
      row(columns, [
        `${rightAligned(index, 6)}:`,
        hex(symbol.value, 16),
        rightAligned(symbol.size, 5),
        symbolTypeNames(symbol.type, tables.elf.machine)?.[1] ?? hex(symbol.type),
        BINDINGS[symbol.binding]?.[1] ?? hex(symbol.binding),
        VISIBILITIES[other & 3] + (other > 3 ? ` [<other: 0x${hex(other)}>]` : ''),
        sectionNumber(symbol),
        tables.nameOf(symbol),
      ]),
    );
  }
}

function printGroups(tables: Tables, report: Report): void {
  const groups = tables.groups();
  if (groups.length === 0) report.line('There are no section groups in this file.');
  for (const { section, kind, signature, members } of groups) {
    const title = `${kind} group section [${rightAligned(section.index, 5)}] \`${section.name}' [${signature}]`;
    report.line(`\n${title} contains ${members.length} sections:\n   [Index]    Name`);
    for (const { index, name } of members) report.line(`   [${rightAligned(index, 5)}]   ${name}`);
  }
}

function printHistograms({ elf }: Tables, report: Report): void {
  const table = new DynamicTable(elf);
  for (const [name, lengths = []] of Object.entries({
    '': table.chainLengths(),
    "`.gnu.hash' ": table.gnuChainLengths(),
  })) {
    const rows = histogram(lengths);
    if (rows.length === 0) continue;
    report.line(`Histogram for ${name}bucket list length (total of ${lengths.length} buckets)`);
    report.line(' Length  Number     % of total  Coverage');
    for (const { length, count, percentage, coverage } of rows) {
      report.line(`${rightAligned(length, 7)}  ${String(count).padEnd(10)} (${percentage}%)     ${coverage}%`);
    }
  }
}

function printSignificantSymbols(tables: Tables, report: Report): void {
  const section = tables.find(SectionType.LlvmAddrsig);
  if (!section) return;
  const symbols = tables.significantSymbols(section);
  report.line(`\nAddress-significant symbols section '${section.name}' contains ${symbols.length} entries:`);
  report.line('   Num: Name');
  for (const [i, [symbol]] of symbols.entries()) report.line(`${rightAligned(i + 1, 6)}: ${tables.nameOf(symbol)}`);
}

function printNote(note: Note, report: Report): void {
  const { owner, type, description } = note;
  const { typeName = `Unknown note type: (0x${hex(type, 8)})`, fields, isBlock } = readNote(note);
  report.line(`  ${owner.padEnd(20)} 0x${hex(description.length, 8)}\t${typeName}`);
  if (fields) report.line(`    ${fields.map((field) => field.join(isBlock ? ':\n        ' : ': ')).join(', ')}`);
  else if (description.length > 0) report.line(`   description data: ${hexBytes(description, ' ')}`);
}

function printNotes({ elf }: Tables, report: Report): void {
  let gap = '';
  for (const { name, offset, size, notes } of noteAreas(elf)) {
    const place =
      name === undefined ? `at file offset 0x${hex(offset, 8)} with length 0x${hex(size, 8)}:` : `in: ${name}`;
    report.line(`${gap}Displaying notes found ${place}\n  Owner                Data size \tDescription`);
    for (const note of notes) printNote(note, report);
    gap = '\n';
  }
}

export const gnuStyle: StyleMaker = (tables, report, views) => ({
  title: (isOneOfMany) => isOneOfMany && report.line(`\nFile: ${tables.fileName}`),
  'file-header': () => printFileHeader(tables.elf, report),
  'section-headers': () => printSectionHeaders(tables.elf, report),
  'program-headers': () => printProgramHeaders(tables.elf, report),
  'section-mapping': () => printSectionMapping(tables.elf, report),
  'dynamic-table': () => printDynamicTable(tables, report),
  relocs: () => printRelocations(tables, report),
  'dyn-relocations': () => printDynamicRelocations(tables, report),
  'dyn-syms': () => views.has('symbols') || printSymbols(tables, SectionType.Dynsym, report),
  symbols: () => {
    printSymbols(tables, SectionType.Dynsym, report);
    printSymbols(tables, SectionType.Symtab, report);
  },
  'section-groups': () => printGroups(tables, report),
  histogram: () => printHistograms(tables, report),
  addrsig: () => printSignificantSymbols(tables, report),
  notes: () => printNotes(tables, report),
});
