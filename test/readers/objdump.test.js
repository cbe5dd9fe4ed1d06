import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Decoder } from '../../src/codec/decoder.js';
import { Sink } from '../../src/core/bytes/sink.js';
import { byteString } from '../../src/core/text/text.js';
import { ElfFile } from '../../src/elf/file.js';
import { PrintingDecoder } from '../../src/syntax/printers.js';
import { makeTarget } from '../../src/target/target.js';
import { assembled, dump, listing } from './harness.js';

const func = (name, body) => `.globl ${name}\n.type ${name},@function\n${name}:\n${body}\n`;
const heading = (address, name) => `${address.toString(16).padStart(16, '0')} <${name}>:`;

describe('instructions', () => {
  test('a line has the text, the address and the words', () => {
    expect(dump(assembled(func('f', 's_mov_b32 s1, 0x12345\ns_branch -2')), ['disassemble']).text).toBe(`
k.o:\tfile format elf64-amdgpu

Disassembly of section .text:

0000000000000000 <f>:
\ts_mov_b32 s1, 0x12345                                      // 000000000000: BE8100FF 00012345
\ts_branch 65534                                             // 000000000008: BF82FFFE <f+0x4>
`);
  });

  test('a label stands in for an offset, even where the same branch had none before', () => {
    const object = assembled(func('f', 's_branch 0\ns_branch 0\ns_branch 0\nhere: s_endpgm'));
    expect(listing(object).slice(1, 4)).toEqual(['s_branch 0 <f+0x4>', 's_branch 0 <f+0x8>', 's_branch here']);
  });

  test('a relocation follows its instruction, seen before or not', () => {
    const object = assembled(`${'s_add_u32 s0, s0, x@rel32@lo-4\n'.repeat(2)}s_nop 0\ns_nop 0\ns_nop 0`);
    expect(listing(object, {}, ['reloc']).slice(1, 6)).toEqual([
      's_add_u32 s0, s0, lit(0x0)',
      '0000000000000004:  R_AMDGPU_REL32_LO\tx-0x4',
      's_add_u32 s0, s0, lit(0x0)',
      '000000000000000c:  R_AMDGPU_REL32_LO\tx-0x4',
      's_nop 0',
    ]);
  });

  test('zeros are skipped, objects are data, and a tail is bytes', () => {
    const object = assembled(
      `.long 0\ns_nop 0\n.fill 4,4,0\n.type t,@object\nt: .ascii "abcd"\n${func('f', '.byte 1,2')}`,
    );
    expect(listing(object).slice(2)).toEqual([
      's_nop 0',
      '...',
      heading(0x18, 't'),
      '18: 61 62 63 64                     abcd',
      heading(0x1c, 'f'),
      '.byte 0x01, 0x02',
    ]);
    expect(listing(object, { showZeros: true })).not.toContain('...');
  });

  test('instructions that differ only in their registers are decoded once', () => {
    const lines = Array.from({ length: 100 }, (_, i) => `v_fma_f32 v${i}, s${i}, -v${2 * i}, 1.0`);
    const object = assembled(lines.join('\n'));
    const decode = vi.spyOn(Decoder.prototype, 'decode');
    onTestFinished(() => decode.mockRestore());
    expect(listing(object).slice(1)).toEqual(lines);
    expect(decode).toHaveBeenCalledTimes(1);
  });

  test('a load of scales that has stood alone may still start a scaled product', () => {
    const product = 'v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], v[20:23], v24, v25';
    const elf = new ElfFile('k.o', assembled(product, 'gfx950'));
    const scales = elf.words(elf.sections.find(({ name }) => name === '.text')).slice(0, 2);
    const lines = listing(assembled(`.long ${scales}\ns_nop 0\n${product}\ns_nop 0`, 'gfx950'));
    expect(lines[1]).toContain('v_mfma_ld_scale_b32');
    expect(lines[3]).toContain(product);
  });

  test('a repeated instruction reads as the decoder reads it, at its own address', () => {
    const word = fc.constantFrom(0xbe8100ff, 0x7e0202ff, 0xd1cb0000, 0x040e0501, 0xbf800001, 0xffffffff, 0x12345);
    const decoder = new PrintingDecoder(makeTarget({ mcpu: 'gfx942' }));
    fc.assert(
      fc.property(fc.array(word, { minLength: 30, maxLength: 80 }), (words) => {
        const bytes = new Uint8Array(Uint32Array.from(words).buffer);
        const lines = dump(assembled(`.long ${words}`), ['disassemble'])
          .text.split('\n')
          .slice(6, -1);
        let at = 0;
        for (const line of lines) {
          const size = decoder.decode(bytes, at, bytes.length);
          const sink = new Sink();
          decoder.print(sink);
          const [, text, address] = /^\t(.*?) *\/\/ (\w+):/.exec(line);
          expect([text.replace(/^\.long.*/, ''), Number.parseInt(address, 16)]).toEqual([byteString(sink.view()), at]);
          at += size || 4;
        }
        expect(at).toBe(bytes.length);
      }),
      { numRuns: 25 },
    );
  });

  test('a long listing leaves in chunks', () => {
    const { text, chunks } = dump(assembled('.rept 5000\ns_nop 1\n.endr'), ['disassemble']);
    expect(chunks).toBeGreaterThan(3);
    expect(text.match(/\ts_nop 1 /g)).toHaveLength(5000);
    expect(text).toMatch(/000000004E1C: BF800001\n$/);
  });

  test('symbols are chosen by their demangled names with -C, and a missing one is named', () => {
    const object = assembled(func('_Z1fi', 's_nop 1') + func('g', 's_nop 2'));
    const options = { symbols: ['f(int)', 'h'], demangle: true };
    expect(listing(object, options)).toEqual([heading(0, 'f(int)'), 's_nop 1']);
    expect(dump(object, ['disassemble'], options).messages).toEqual([
      "warning: 'k.o': failed to disassemble missing symbol h",
    ]);
  });
});

describe('where LLVM is at fault', () => {
  test('a made-up label does not end the chosen function', () => {
    const object = assembled(func('f', 's_cbranch_scc0 .Lskip\ns_nop 1\n.Lskip: s_endpgm') + func('g', 's_nop 2'));
    expect(listing(object, { symbolize: true, symbols: ['f'] })).toEqual([
      heading(0, 'f'),
      's_cbranch_scc0 L0',
      's_nop 1',
      heading(8, 'L0'),
      's_endpgm',
    ]);
  });

  test('a literal where the processor has none is an invalid word', () => {
    const lines = listing(assembled('.long 0xd1010001, 0x000204ff\ns_nop 0\ns_endpgm', 'gfx906'));
    expect([lines[1], lines.at(-1)]).toEqual(['.long 0xd1010001', 's_endpgm']);
  });

  test.each(['gfx600', 'gfx701'])('%s disassembles', (mcpu) => {
    expect(listing(assembled('s_mov_b32 s2, 5\ns_endpgm', mcpu)).slice(1)).toEqual(['s_mov_b32 s2, 5', 's_endpgm']);
  });

  const kernel = (name, wave32) => `.text\n.p2align 8\n${func(name, '.long 0x7c940501\ns_nop 0\ns_nop 0')}
    .rodata\n.p2align 6\n.amdhsa_kernel ${name}\n.amdhsa_next_free_vgpr 3\n.amdhsa_next_free_sgpr 0
    .amdhsa_wavefront_size32 ${wave32}\n.end_amdhsa_kernel\n`;

  test("each kernel has its descriptor's wavefront size, unless a flag gives one", () => {
    const object = assembled(kernel('narrow', 1) + kernel('wide', 0), 'gfx1101');
    const masks = (options) => listing(object, options).flatMap((line) => line.match(/vcc\w*/) ?? []);
    expect(masks({})).toEqual(['vcc_lo', 'vcc']);
    expect(masks({ mattr: '+wavefrontsize32' })).toEqual(['vcc_lo', 'vcc_lo']);
  });

  const rodata = (bytes) => {
    const elf = new ElfFile('k.o', bytes);
    return elf.data(elf.sections.find(({ name }) => name === '.rodata'));
  };

  test.each([
    ['no reserved bits', 0x60af0001, '.amdhsa_next_free_vgpr 16'],
    ['an SGPR count on gfx10', 0x60af00c1, '; \t.amdhsa_next_free_vgpr 16'],
  ])('a descriptor with %s shows its fields and assembles to the same bytes', (_, rsrc1, field) => {
    const object = assembled(
      `.rodata\n.type k.kd,@object\nk.kd: .fill 12,4,0\n.long ${rsrc1}, 0x84, 0x408, 0`,
      'gfx1031',
    );
    const lines = listing(object, { all: true, sections: ['.rodata'] }).slice(1);
    expect(lines).toContain(field);
    expect(lines.includes('.long 0x60af00c1 ; reserved bits 0x000000c0')).toBe(field.startsWith(';'));
    expect(rodata(assembled(`.rodata\n${lines.join('\n')}`, 'gfx1031'))).toEqual(rodata(object));
  });
});

test('tables', () => {
  const object = assembled(`${func('f', 's_endpgm')}.hidden f\n.size f,4\n.data\n.quad f+2\n.ascii "xy"`);
  const options = { sections: ['.data', '.rela.data'] };
  expect(dump(object, ['section-headers', 'syms', 'reloc'], options).text.split('\n').slice(3)).toEqual([
    'Sections:',
    'Idx Name          Size     VMA              Type',
    '  3 .data         0000000a 0000000000000000 DATA',
    '  4 .rela.data    00000018 0000000000000000 ',
    '',
    'SYMBOL TABLE:',
    '0000000000000000 g     F .text\t0000000000000004 .hidden f',
    '',
    'RELOCATION RECORDS FOR [.data]:',
    'OFFSET           TYPE                     VALUE',
    '0000000000000000 R_AMDGPU_ABS64           f+0x2',
    '',
  ]);
  expect(dump(object, ['full-contents'], options).text).toContain(
    ' 0000 00000000 00000000 7879               ........xy\n',
  );
});
