import { describe, expect, test } from 'vitest';
import { Binding, SectionFlag, SectionIndex, SectionType, SymbolType, Visibility } from '../../src/elf/constants.js';
import { bytes, errors, listing, object, words } from './harness.js';

test.each([
  ['.byte 1, -1\n.short 0x1234\n.long -2', [1, 255, 0x34, 0x12, 254, 255, 255, 255]],
  ['.quad 1 << 56', [0, 0, 0, 0, 0, 0, 0, 1]],
  ['.float -2', [0, 0, 0, 0xc0]],
  ['.ascii "a\\x41\\101\\n"\n.asciz ""', [97, 65, 65, 10, 0]],
  ['.fill 2, 3, 0x10203\n.space 2, 9', [3, 2, 1, 3, 2, 1, 9, 9]],
  ['.ds.w 1\n.dcb.w 2, -2', [0, 0, 254, 255, 254, 255]],
  ['.uleb128 300\n.sleb128 -65', [0xac, 2, 0xbf, 0x7f]],
  ['.byte 1\n.balign 4, 7\n.p2align 4,,3\n.byte 2', [1, 7, 7, 7, 2]],
  ['.org 2, 5\n. = . + 1\n.byte .Lend - 0f\n0: .byte 9\n.Lend:', [5, 5, 0, 1, 9]],
  ['.fill b - a, 1, 4\na: .short 0\nb:', [4, 4, 0, 0]],
  ['.incbin "data", 1, 2', [2, 3]],
  ['.byte x\nx = 1\n.byte x\nx = 2\n.byte x', [1, 1, 2]],
  ['x = y + 1\n.byte x\nx = 7\ny = 2\n.byte x', [3, 7]],
])('%j', (source, expected) => {
  expect(bytes(source, { files: { data: Uint8Array.of(1, 2, 3, 4) } })).toEqual(expected);
});

test('code is padded with s_nop, after zeros up to a whole word', () => {
  expect(words('.byte 1\n.p2align 4')).toEqual([1, 0xbf800000, 0xbf800000, 0xbf800000]);
});

test('a LEB128 that spans itself grows until it fits', () => {
  expect(bytes('a: .uleb128 b - a\n.zero 127\nb:').slice(0, 3)).toEqual([0x81, 1, 0]);
});

test('symbols that are defined through one another take linear time', () => {
  const chain = Array.from({ length: 100 }, (_, i) => `s${i + 1} = (s${i} + s${i}) / 2`).join('\n');
  expect(bytes(`${chain}\n.byte s100\ns0 = 5`)).toEqual([5]);
});

describe('sections', () => {
  test('a name implies its flags, and both spellings of flags add to them', () => {
    const { section } = object('.section .text.hot\n.section .a,#alloc,#write\n.section .s,"aMS",@progbits,2\n.bss');
    expect(section('.text.hot').flags).toBe(SectionFlag.Alloc | SectionFlag.ExecInstr);
    expect(section('.a').flags).toBe(SectionFlag.Alloc | SectionFlag.Write);
    expect(section('.s').entrySize).toBe(2);
    expect(section('.bss').type).toBe(SectionType.Nobits);
  });

  test('.pushsection and .previous come back', () => {
    const built = object('.byte 1\n.pushsection .data\n.byte 2\n.popsection\n.byte 3\n.data\n.previous\n.byte 4');
    expect([built.bytes(), built.bytes('.data')]).toEqual([[1, 3, 4], [2]]);
  });

  test('a group lists its sections and their relocations', () => {
    const { elf, section, symbols } = object('.section .text.f,"axG",@progbits,f,comdat\nf: .long g');
    const [flags, ...members] = elf.words(section('.group'));
    expect([flags, ...members.map((index) => elf.sections[index].name)]).toEqual([1, '.text.f', '.rela.text.f']);
    expect(symbols[section('.group').info].name).toBe('f');
  });

  test('there may be more than 65280 of them', () => {
    const source = Array.from({ length: 65300 }, (_, i) => `.section s${i}\n`).join('');
    const { elf, section } = object(`${source}last:`);
    expect(elf.sections[elf.words(section('.symtab_shndx'))[1]].name).toBe('s65299');
  });
});

test('symbols carry their attributes, locals first', () => {
  const { symbols, symbol } = object(
    '.globl f\n.protected f\n.type f,@function\n.long 0\nf: .long u\n.size f, .-f\n.Lhidden:\nalias = f\nn = 3\n.comm c, 8, 4',
  );
  expect(symbols.map(({ name }) => name)).toEqual(['', 'alias', 'n', 'f', 'u', 'c']);
  expect(symbol('f')).toMatchObject({ binding: Binding.Global, other: Visibility.Protected, value: 4, size: 4 });
  expect(symbol('alias')).toMatchObject({ binding: Binding.Local, type: SymbolType.Func, value: 4, size: 4 });
  expect(symbol('n')).toMatchObject({ sectionIndex: SectionIndex.Abs, value: 3 });
  expect(symbol('c')).toMatchObject({ sectionIndex: SectionIndex.Common, value: 16, size: 8 });
});

describe('relocations', () => {
  test.each([
    ['.long u + 4\n.quad u', ['0 ABS32 u 4', '4 ABS64 u 0']],
    ['.long 0\nl: .quad l + 1', ['4 ABS64 .text 5']],
    ['l: .long 0\n.quad u - l', ['4 REL64 u 4']],
    ['.long u@gotpcrel32@hi + 12', ['0 GOTPCREL32_HI u 12']],
    ['.long SCRATCH_RSRC_DWORD1', ['0 ABS32_LO SCRATCH_RSRC_DWORD1 0']],
    ['.long s, s + 1\n.section .m,"aMS",@progbits,1\ns: .asciz "a"', ['0 ABS32 .m 0', '4 ABS32 s 1']],
    ['.long 0\n.reloc 2, R_AMDGPU_NONE, u + 1', ['2 NONE u 1']],
  ])('%j', (source, expected) => {
    expect(object(source).relocations).toEqual(expected);
  });

  test('outside amdhsa the addend is in the field', () => {
    const built = object('.long u + 7', { target: { triple: 'amdgcn--amdpal' } });
    expect([built.section('.rel.text').type, built.bytes()]).toEqual([SectionType.Rel, [7, 0, 0, 0]]);
  });

  test.each([
    ['.byte u', '1: there is no relocation for a 1-byte value'],
    ['.long .Lu', "1: '.Lu' is not defined, and a name that starts with .L cannot come from another file"],
    ['.long 1f', '1: no label with this number follows'],
    ['a: .long a - b\n.data\nb:', "1: cannot subtract 'b', since it is in another section"],
  ])('%j is refused', (source, expected) => {
    expect(errors(source)).toEqual([expected]);
  });
});

test('text output is the source in canonical form', () => {
  expect(listing('.section .rodata\nx: .int 1+1, x+(2*3)\n\n.balign 8\n.string "ab"')).toBe(
    '\t.section\t.rodata,"a",@progbits\nx:\n\t.long\t2\n\t.long\tx+6\n\n\t.p2align\t3, 0x0\n\t.ascii\t"ab"\n\t.byte\t0\n',
  );
});
