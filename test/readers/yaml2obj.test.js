import { expect, test } from 'vitest';
import { RELOCATION_NAMES } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';
import { yaml2obj } from '../../src/llvm-tools/yaml2obj/yaml2obj.js';
import { HEADER, read } from './harness.js';

const elfOf = (text, options) => new ElfFile('k.o', yaml2obj(text, options));

test('sections are laid out in order, with the implied tables last', () => {
  const elf = elfOf(`${HEADER}Sections:
  - { Name: .a, Type: SHT_PROGBITS, Flags: [SHF_ALLOC, SHF_WRITE], Content: 0010, Size: 3 }
  - { Name: .a (1), Type: SHT_NOBITS, AddressAlign: 16, Size: 0x100 }
Symbols:
  - { Name: local, Section: .a (1), Value: 4 }
  - { Name: big, Index: SHN_ABS, Binding: STB_WEAK, Value: 0xffffffffffffffff, Other: [STV_HIDDEN] }`);
  expect(elf.sections.map(({ name }) => name)).toEqual(['', '.a', '.a', '.symtab', '.strtab', '.shstrtab']);
  expect(elf.sections.slice(1, 4)).toMatchObject([
    { offset: 64, size: 3, flags: 3 },
    { offset: 80, size: 256 },
    { offset: 80, link: 4, info: 2, entrySize: 24 },
  ]);
  expect([...elf.data(elf.sections[1])]).toEqual([0, 0x10, 0]);
  expect(elf.symbols(elf.sections[3]).slice(1)).toMatchObject([
    { name: 'local', sectionIndex: 2, value: 4 },
    { name: 'big', sectionIndex: 0xfff1, binding: 2, other: 2, value: 2n ** 64n - 1n },
  ]);
});

test('every relocation type goes through by name', () => {
  const names = RELOCATION_NAMES.filter(Boolean);
  const file = yaml2obj(`${HEADER}Sections:
  - { Name: .rela.text, Type: SHT_RELA, Relocations: [${names.map((name) => `{ Type: ${name} }`)}] }`);
  expect(read(file, 'LLVM', ['relocs']).text.match(/R_AMDGPU_\w+/g)).toEqual(names);
});

test('a document is chosen by number, and macros are put in', () => {
  const second = HEADER.replace('ET_REL', '[[TYPE]], ABIVersion: [[ABI=2]], Flags: [EF_AMDGPU_FEATURE_XNACK_ON_V4]');
  const options = { document: 2, macros: new Map([['TYPE', 'ET_DYN']]) };
  expect(elfOf(`# a test\n${HEADER}\n${second}`, options).header).toMatchObject({
    type: 3,
    abiVersion: 2,
    flags: 0x300,
  });
});

test.each([
  ['ProgramHeaders: []', "unsupported key 'ProgramHeaders'"],
  ['Sections: [{ Name: a }]', "missing required key 'Type'"],
  ['Sections: [{ Type: SHT_WRONG }]', "unknown section type 'SHT_WRONG'"],
  ['Sections: [{ Type: SHT_NOTE, Content: 123 }]', 'pairs of hexadecimal digits'],
  ['Sections: [{ Type: SHT_NOTE, Content: 1234, Size: 1 }]', 'Size is less'],
  ['Sections: [{ Type: SHT_NOTE, Size: 0xffffffffff }]', 'raise --max-size'],
  ['Sections: [{ Type: SHT_NOTE, AddressAlign: 0xffffffffff }]', 'raise --max-size'],
  ['Symbols: [{ Section: .none }]', "unknown section '.none'"],
  ['Symbols: [{ Name: a }, { Name: a }]', "repeated symbol name 'a'"],
])('%s is refused on its line', (line, message) => {
  expect(() => yaml2obj(HEADER + line)).toThrow(
    expect.objectContaining({ line: 2, message: expect.stringContaining(message) }),
  );
});

test('other formats are refused', () => {
  expect(() => yaml2obj('--- !COFF\nheader: {}')).toThrow('expected a document tagged !ELF');
  expect(() => yaml2obj(HEADER.replace('CLASS64', 'CLASS32'))).toThrow('only ELFCLASS64');
});
