import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { byteString, byteStringBytes } from '../../src/core/text/text.js';
import { archiveMembers } from '../../src/elf/archive.js';
import { RelocationType, SectionIndex } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';
import { compareTails, TailMergedStrings } from '../../src/elf/string-table.js';
import { archive, object } from '../link/objects.js';

describe('ElfFile', () => {
  const { bytes } = object('a.o', {
    sections: { '.text': { data: [1, 2, 3, 4], relocations: [[0, RelocationType.Rel32, 'big', -4]] } },
    symbols: { big: { section: SectionIndex.Abs, value: 2n ** 64n - 2n } },
  });

  test('reads views of sections, exact values and signed addends', () => {
    const elf = new ElfFile('a.o', bytes);
    const [, text, symtab, , rela] = elf.sections;
    expect([...elf.data(text)]).toEqual([1, 2, 3, 4]);
    expect(elf.data(text).buffer).toBe(bytes.buffer);
    const [{ symbolIndex, addend }] = elf.relocations(rela);
    expect(addend).toBe(-4);
    expect(elf.symbols(symtab)[symbolIndex]).toMatchObject({ name: 'big', value: 2n ** 64n - 2n, section: undefined });
  });

  test('reads the sound parts of a truncated file, and names the others', () => {
    const elf = new ElfFile('a.o', bytes.subarray(0, -1));
    expect(elf.data(elf.sections[1])).toHaveLength(4);
    expect(() => elf.relocations(elf.sections[4])).toThrow(/^a\.o: section '\.rela\.text' \(24 bytes at .* runs past/);
  });

  test.each([
    [0, 'a.o: not an ELF file'],
    [20, 'a.o: the ELF header (64 bytes at offset 0) runs past the end of the file (20 bytes)'],
    [100, 'a.o: the section header table'],
  ])('refuses a file cut to %i bytes', (length, message) => {
    expect(() => new ElfFile('a.o', bytes.subarray(0, length)).sections).toThrow(message);
  });
});

describe('archiveMembers', () => {
  const member = (name, text, size) => ({ name, bytes: byteStringBytes(text), size });
  const read = (members, magic) =>
    [...archiveMembers('x.a', archive('x.a', members, magic).bytes)].map((m) => [
      m.name,
      m.bytes && byteString(m.bytes),
    ]);

  test('reads GNU names and skips the index', () => {
    const members = [member('/', 'index'), member('//', 'a/long name.o/\n'), member('/0', 'odd'), member('b.o/', 'bb')];
    expect(read(members)).toEqual([
      ['a/long name.o', 'odd'],
      ['b.o', 'bb'],
    ]);
  });

  test('reads BSD names and skips the index', () => {
    expect(read([member('#1/12', '__.SYMDEF\0\0\0index'), member('#1/4', 'a.o\0data')])).toEqual([['a.o', 'data']]);
  });

  test('gives only the paths in a thin archive', () => {
    expect(read([member('//', 'sub/a.o/\n'), member('/0', '', 999)], '!<thin>\n')).toEqual([['sub/a.o', undefined]]);
  });

  test('says where a member is damaged', () => {
    expect(() => read([member('a.o/', 'ab', 3000)])).toThrow('x.a: the member at offset 8 (3000 bytes) runs past');
    expect(() => read([member('a.o/', 'ab', 'two')])).toThrow('has a damaged header');
    expect(() => read([member('/5', 'ab')])).toThrow('has a name outside the table of long names');
  });
});

test('a tail-merged string table holds every name, and no tail on its own', () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[ab]{0,5}$/)), (names) => {
      const table = new TailMergedStrings(names);
      const text = byteString(table.bytes);
      for (const name of names) expect(text.startsWith(`${name}\0`, table.offsetOf(name))).toBe(true);
      const stored = text.split('\0').slice(1, -1);
      for (const name of stored) expect(stored.filter((other) => other.endsWith(name))).toHaveLength(1);
    }),
  );
});

test('many names are stored in the order of their tails', () => {
  const name = fc.string({ unit: fc.constantFrom('a', 'b', '\xff'), minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(fc.array(name, { minLength: 100, maxLength: 400 }), (names) => {
      const kept = [...new Set(names)].filter((each) => !names.some((other) => other !== each && other.endsWith(each)));
      expect(byteString(new TailMergedStrings(names).bytes)).toBe(`\0${kept.sort(compareTails).join('\0')}\0`);
    }),
    { numRuns: 20 },
  );
});
