// Builds small objects and archives for the tests, and reads what the linker made of them.
import { Sink } from '../../src/core/bytes/sink.js';
import { byteStringBytes } from '../../src/core/text/text.js';
import { Binding, FileType, SectionFlag, SectionType, SymbolType } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';
import { TailMergedStrings } from '../../src/elf/string-table.js';
import * as write from '../../src/elf/write-records.js';

const { Alloc, ExecInstr, Write } = SectionFlag;
const USUAL_FLAGS = { text: Alloc | ExecInstr, rodata: Alloc, data: Alloc | Write, bss: Alloc | Write, note: Alloc };
const GFX900_V5 = { osAbi: 64, abiVersion: 3, flags: 0x12c };

function bytesOf(records, writeRecord) {
  const sink = new Sink();
  for (const record of records) writeRecord(sink, record);
  return sink.view();
}

/**
 * `sections` maps names to { data, flags, type, alignment, entrySize, group, relocations }, where `data` is bytes, text
 * or a size, and a relocation is [offset, type, symbol, addend]. `symbols` maps names to { section, value, size,
 * binding, type, visibility }. Each section has a symbol of its name, and a name that is only used is undefined.
 */
export function object(name, { sections = {}, symbols = {}, target = {}, rel = false }) {
  const all = Object.entries(sections).map(([name, { data = 0, ...rest }]) => ({
    name,
    type: name === '.bss' ? SectionType.Nobits : SectionType.Progbits,
    flags: USUAL_FLAGS[name.split('.')[1]] ?? 0,
    alignment: 4,
    data: typeof data === 'string' ? byteStringBytes(data) : new Uint8Array(data),
    ...rest,
  }));
  const used = all.flatMap(({ relocations = [] }) => relocations.map(([, , symbol]) => [symbol, {}]));
  const own = all.map(({ name }) => [name, { section: name, binding: Binding.Local, type: SymbolType.Section }]);
  const entries = [...new Map([['', { binding: Binding.Local }], ...used, ...own, ...Object.entries(symbols)])]
    .map(([name, symbol]) => ({ name, binding: Binding.Global, type: 0, value: 0, size: 0, ...symbol }))
    .sort((a, b) => Math.sign(a.binding) - Math.sign(b.binding));
  const symbolIndices = new Map(entries.map(({ name }, index) => [name, index]));
  const indexOf = (section) => (typeof section === 'string' ? Object.keys(sections).indexOf(section) + 1 : section);

  const [symtab, strtab] = [all.length + 1, all.length + 2];
  const tables = [];
  for (const { name, relocations, group } of all) {
    if (group) {
      const data = bytesOf([1, indexOf(name)], (sink, word) => sink.u32(word));
      tables.push({ name: '.group', type: SectionType.Group, link: symtab, info: symbolIndices.get(group), data });
    }
    if (!relocations) continue;
    const data = bytesOf(relocations, (sink, [offset, type, symbol, addend = 0]) => {
      const symbolIndex = symbolIndices.get(symbol);
      write.writeRelocation(sink, { offset, type, symbolIndex, addend: rel ? undefined : addend });
    });
    const type = rel ? SectionType.Rel : SectionType.Rela;
    tables.push({ name: `.rel${rel ? '' : 'a'}${name}`, type, link: symtab, info: indexOf(name), data });
  }
  const names = new TailMergedStrings(['.symtab', '.strtab', ...[...all, ...tables, ...entries].map((x) => x.name)]);
  const symbolBytes = bytesOf(entries, (sink, { name, section = 0, visibility = 0, ...symbol }) => {
    const nameOffset = symbol.type === SymbolType.Section ? 0 : names.offsetOf(name);
    write.writeSymbol(sink, { ...symbol, nameOffset, other: visibility, sectionIndex: indexOf(section) });
  });
  const locals = entries.filter(({ binding }) => binding === Binding.Local).length;
  all.push({ name: '.symtab', type: SectionType.Symtab, link: strtab, info: locals, data: symbolBytes });
  all.push({ name: '.strtab', type: SectionType.Strtab, data: names.bytes }, ...tables);

  const file = new Sink();
  const header = { ...GFX900_V5, ...target, type: FileType.Rel, entry: 0, segmentTableOffset: 0, segmentCount: 0 };
  Object.assign(header, { sectionTableOffset: 64, sectionCount: all.length + 1, sectionNamesIndex: strtab });
  write.writeFileHeader(file, header);
  write.writeNullSectionHeader(file, header);
  let offset = 64 * (all.length + 2);
  for (const section of all) {
    const unset = { flags: 0, address: 0, link: 0, info: 0, alignment: 1, entrySize: 0, size: section.data.length };
    write.writeSectionHeader(file, { ...unset, ...section, nameOffset: names.offsetOf(section.name), offset });
    offset += section.data.length;
  }
  for (const { data } of all) file.append(data);
  return { name, bytes: file.view().slice() };
}

/** `members` are { name, bytes }, with each name as its header spells it. A `size` overrides the true one. */
export function archive(name, members, magic = '!<arch>\n') {
  const file = new Sink();
  file.text(magic);
  for (const { name, bytes, size = bytes.length } of members) {
    file.text(`${name.padEnd(48)}${String(size).padEnd(10)}\`\n`);
    file.append(bytes);
    file.align(2);
  }
  return { name, bytes: file.view() };
}

/** A linked file, by names and addresses. */
export class Image {
  constructor(bytes) {
    this.elf = new ElfFile('out', bytes);
  }

  section(name) {
    return this.elf.sections.find((section) => section.name === name);
  }

  data(name) {
    return this.elf.data(this.section(name));
  }

  view(name) {
    const data = this.data(name);
    return new DataView(data.buffer, data.byteOffset, data.length);
  }

  symbols(table = '.symtab') {
    return this.elf.symbols(this.section(table));
  }

  symbol(name) {
    return this.symbols().find((symbol) => symbol.name === name);
  }

  /** The names in .dynsym, sorted. */
  get exported() {
    return this.symbols('.dynsym')
      .slice(1)
      .map(({ name }) => name)
      .sort();
  }

  /** As [address, type, symbol, addend]. */
  get dynamicRelocations() {
    const symbols = this.symbols('.dynsym');
    const records = this.section('.rela.dyn') ? this.elf.relocations(this.section('.rela.dyn')) : [];
    return records.map(({ offset, type, symbolIndex, addend }) => [offset, type, symbols[symbolIndex].name, addend]);
  }
}
