import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { link as linkNatively } from '../../src/api/build/build.js';
import { InputError } from '../../src/core/errors.js';
import { link } from '../../src/link/link.js';
import { addressOf, disasm, image, kernel, linked, metadata, object, section, symbols } from './harness.js';

const GFX900 = { mcpu: 'gfx900' };

const PROGRAM = `
  .type helper,@function
helper:
  ${addressOf('table')}
  s_setpc_b64 s[30:31]
  .size helper, .-helper
${kernel('first', `s_cbranch_scc0 1f\n${addressOf('helper')}s_swappc_b64 s[30:31], s[4:5]\n1: s_endpgm`)}
${kernel('second', `${addressOf('shared', 'gotpcrel32')}${addressOf('pointer')}s_endpgm`)}
  .rodata
  .p2align 4
  .type table,@object
table: .long 1, 2, 3, 4
  .size table, 16
  .data
  .p2align 3
  .type pointer,@object
pointer: .quad counters+4, shared+8
  .size pointer, 16
  .bss
  .globl shared
  .type shared,@object
shared: .zero 16
  .size shared, 16
  .type counters,@object
counters: .zero 32
  .size counters, 32
${metadata('first', 'second')}`;

const grown = (text) => text.replace(/^\t(s_add\w+|s_endpgm|s_setpc_b64)\b/gm, '\t.fill 70, 4, 0xbf800000\n$&');

/** Where the pc-relative pairs of a linked file lead, read from its bytes. */
function pairTargets(bytes) {
  const { data, address } = section(bytes, '.text');
  const words = new Int32Array(data.slice().buffer);
  const [getPc, add] = [0xbe841c00 | 0, 0x8004ff04 | 0];
  return [...words.keys()]
    .filter((at) => words[at] === getPc)
    .map((at) => address + 4 * at + 4 + words[words.indexOf(add, at) + 1]);
}

describe('unedited', () => {
  test('a linked file comes back whole, with its addresses as symbols', () => {
    const original = linked(PROGRAM, GFX900);
    const { text, messages } = disasm(original);
    expect(image(linked(text))).toEqual(image(original));
    expect(messages).toEqual([]);
    for (const part of [
      'table@rel32@lo-.Lpc_',
      'helper@rel32@hi-.Lpc_',
      'shared@gotpcrel32@lo-.Lpc_',
      '.quad counters+4',
      '.quad shared+8',
      '.symbol:         second.kd',
    ]) {
      expect(text).toContain(part);
    }
    expect(text).not.toContain('.wavesmith');
  });

  test.each(['amdgcn-amd-amdhsa', 'amdgcn-amd-amdpal'])('an object for %s keeps its relocations', (triple) => {
    const source = `
      .globl f
      f: ${addressOf('local')}${addressOf('outside', 'gotpcrel32')}
      s_mov_b32 s0, outside@abs32@lo
      s_branch cold
      .section .text.cold,"axG",@progbits,group,comdat
      s_nop 0
      cold: s_endpgm
      .data
      .long outside+4, outside-.
      local: .quad f+8
      .reloc local, R_AMDGPU_NONE, f`;
    const original = object(source, { ...GFX900, triple });
    const rebuilt = object(disasm(original).text);
    expect(image(rebuilt)).toEqual(image(original));
    const asLinked = (bytes) =>
      image(
        link(
          [
            { name: 'a.o', bytes },
            {
              name: 'b.o',
              bytes: object('.globl outside\n.protected outside\n.data\noutside:', { ...GFX900, triple }),
            },
          ],
          { kind: 'executable' },
        ),
      );
    expect(asLinked(rebuilt)).toEqual(asLinked(original));
  });

  test.each([
    ['lld before 18', { relroPadding: false }],
    ['lld before 10', { relroPadding: false, separateSegments: true }],
    ['another order', { sectionOrder: ['.dynsym', '.note', '.data', '.got', '.dynamic'], relro: false }],
    ['flags', { hashStyle: 'gnu', soname: 'k.so', bindNow: true, maxPageSize: 0x4000, entry: 'second' }],
    ['-Bsymbolic', { symbolic: 'all' }],
    ['a build ID', { buildId: { size: 8, compute: () => Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8) } }],
    ['no symbol table', { strip: 'all' }],
    ['e_flags of its own', { elfFlags: 0x2c }],
  ])('a file linked with %s', (_, options) => {
    const original = link([{ name: 'a.o', bytes: object(PROGRAM, GFX900) }], options);
    const { text, messages } = disasm(original);
    expect(messages).toEqual([]);
    expect(image(linked(text))).toEqual(image(original));
    expect(image(linkNatively(object(text)).bytes)).toEqual(image(original));
  });

  test('frames, shared local names and symbols for the loader', () => {
    const part = (name) =>
      `.type f,@function\nf: .cfi_startproc\n${addressOf('outside', 'gotpcrel32')}s_endpgm\n.cfi_endproc\n${kernel(name, `${addressOf('f')}s_endpgm`)}`;
    const original = linked([part('a'), part('b')], { ...GFX900, allowUndefined: true });
    expect(section(original, '.eh_frame').size).toBeGreaterThan(0);
    expect(image(linked(disasm(original).text))).toEqual(image(original));
  });

  test('a 64-bit literal of gfx1250 leads to its GOT slot', () => {
    const source = 's_get_pc_i64 s[4:5]\ns_add_nc_u64 s[4:5], s[4:5], shared@gotpcrel+4\n.data\n.globl shared\nshared:';
    for (const make of [object, linked]) {
      const original = make(source, { mcpu: 'gfx1250' });
      const { text } = disasm(original);
      expect(text).toContain('\n\ts_add_nc_u64 s[4:5], s[4:5], shared@gotpcrel-.Lpc_');
      expect(image(make(text))).toEqual(image(original));
    }
  });

  test('a layout that the linker does not make gets a warning', () => {
    const original = linked(PROGRAM, GFX900);
    const flagsOfFirstLoad = 64 + 56 + 4;
    original[flagsOfFirstLoad] |= 1;
    expect(disasm(original).messages).toEqual([expect.stringContaining('will not rebuild to the same bytes')]);
  });

  test('each kernel is read in the wavefront size of its descriptor', () => {
    const compare = '.long 0x7c980501\ns_endpgm';
    const source =
      kernel('wide', compare, '.amdhsa_wavefront_size32 0') + kernel('narrow', compare, '.amdhsa_wavefront_size32 1');
    const original = linked(source, { mcpu: 'gfx1100' });
    const { text } = disasm(original);
    expect(text.match(/v_cmp.*/g)).toEqual(['v_cmp_gt_u32_e32 vcc, v1, v2', 'v_cmp_gt_u32_e32 vcc_lo, v1, v2']);
    expect(image(linked(text))).toEqual(image(original));
  });

  test('names are demangled, quoted where they must be, and never control characters', () => {
    const original = linked(
      `${kernel('_Z5scalePfi', `${addressOf('"v0"')}s_endpgm`)}.data\n"v0": .long 1\n"a\x1bb": .long 2`,
      GFX900,
    );
    const { text, messages } = disasm(original);
    expect(text).toContain('// scale(float*, int)\n');
    expect(text).not.toContain('\x1b');
    expect(messages).toEqual([expect.stringContaining("is written as 'a_b'")]);
    expect(image(linked(text))).toEqual(image(original));
  });

  test.each([
    ['a string that looks like a number', '.language: OpenCL C, .vec_type_hint: !str 12', '.amdgpu_metadata'],
    ['escapes and a float', '.vec_type_hint: "a\\tb\\u00e9", .scale: 0.5', '.amdgpu_metadata'],
    ['a float that YAML would round', '.scale: 0.123456789', 'No directive gives'],
  ])('metadata with %s', (_, keys, expected) => {
    const original = linked(kernel('k', 's_endpgm') + metadata('k').replace('.name: k', `${keys}, $&`), GFX900);
    const { text } = disasm(original);
    expect(text).toContain(expected);
    expect(image(linked(text))).toEqual(image(original));
  });

  test('debug sections get a notice', () => {
    expect(disasm(linked(PROGRAM, { ...GFX900, debug: true })).messages).toEqual([
      expect.stringMatching(/^debug information is left out: .*\.debug_line/),
    ]);
  });

  test('a setting from a later release is an error', () => {
    expect(() => linked('.section .wavesmith.link,"e"\n.asciz "colour=red"', GFX900)).toThrow(
      "unknown setting 'colour=red'",
    );
  });
});

describe('edited', () => {
  test('every reference follows, also when code goes into the middle of a sequence', () => {
    const rebuilt = linked(grown(disasm(linked(PROGRAM, GFX900)).text));
    const { table, helper, pointer, first, second } = symbols(rebuilt);
    expect(pairTargets(rebuilt)).toEqual([table, helper, section(rebuilt, '.got').address, pointer]);
    expect([first % 256, second % 256]).toEqual([0, 0]);
    const { data, address } = section(rebuilt, '.rodata');
    expect(address + Number(new DataView(data.buffer, data.byteOffset).getBigInt64(16, true))).toBe(first);
  });

  test.each([
    ['gfx900', 's_getpc_b64 s[4:5]\n0: s_add_u32 s4, s4, (9f-0b)&0xffffffff\ns_addc_u32 s5, s5, (9f-0b)>>32'],
    ['gfx900', 's_getpc_b64 s[4:5]\n0: s_add_u32 s4, s4, 9f-0b\ns_addc_u32 s5, s5, 0'],
    ['gfx900', 's_getpc_b64 s[4:5]\n0: s_sub_u32 s4, s4, 0b-8b\ns_subb_u32 s5, s5, 0'],
    ['gfx900', 's_getpc_b64 s[4:5]\n0: s_add_i32 s6, 9f-0b-4, 4\ns_add_u32 s4, s4, s6\ns_addc_u32 s5, s5, 0'],
    [
      'gfx900',
      's_getpc_b64 s[4:5]\n0: s_add_i32 s6, 8b-0b-4, 4\ns_abs_i32 s6, s6\ns_sub_u32 s4, s4, s6\ns_subb_u32 s5, s5, 0',
    ],
    [
      'gfx1201',
      's_getpc_b64 s[4:5]\n0: s_sext_i32_i16 s5, s5\ns_add_co_u32 s4, s4, (8b-0b)&0xffffffff\ns_wait_alu 0xfffe\ns_add_co_ci_u32 s5, s5, (8b-0b)>>32',
    ],
    ['gfx1250', 's_get_pc_i64 s[4:5]\n0: s_add_nc_u64 s[4:5], s[4:5], 8b-0b'],
    ['gfx1250', 's_add_pc_i64 9f-0f\n0:'],
  ])('a long branch on %s: %s', (mcpu, jump) => {
    const source = (gap) =>
      kernel(
        'k',
        `s_nop 1\n8: s_nop 2\n${gap}${jump}\ns_setpc_b64 s[4:5]\n${gap}9: s_endpgm`.replace(
          's_setpc_b64',
          mcpu === 'gfx1250' ? 's_set_pc_i64' : '$&',
        ),
      );
    const { text, messages } = disasm(linked(source('s_sleep 1\n'), { mcpu }));
    expect(messages).toEqual([]);
    const gap = '.fill 100, 4, 0xbf800000\n';
    expect(image(linked(text.replaceAll('\ts_sleep 1\n', gap)))).toEqual(image(linked(source(gap), { mcpu })));
  });

  test.each([
    ['s_getpc_b64 s[4:5]\ns_load_dword s0, s[4:5], 0x40', 'k+0x0: cannot tell what address'],
    ['s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, 8\ns_addc_u32 s5, s5, 0', 'k+0x0: cannot tell what address'],
    [
      's_getpc_b64 s[4:5]\ns_add_u32 s4, s4, 0x700000\ns_addc_u32 s5, s5, 0',
      'k+0x0: the pc-relative address leads to nothing',
    ],
    [`${addressOf('k')}s_add_u32 s4, s4, s6`, 'k+0x0: the code works out other addresses'],
    ['s_nop 0\ns_branch 20000', 'k+0x4: the branch leads out of the code'],
  ])('what cannot follow gets a warning: %s', (code, warning) => {
    const original = linked(kernel('k', `${code}\ns_endpgm`), GFX900);
    const { text, messages } = disasm(original);
    expect(messages).toEqual([expect.stringContaining(warning)]);
    expect(text).toMatch(/\/\/ warning: .* moving code here is unsafe\n/);
    expect(image(linked(text))).toEqual(image(original));
  });

  test('code that prefetches itself gets none', () => {
    const code = 's_get_pc_i64 s[4:5]\ns_prefetch_inst s[4:5], 0x1000, m0, 31\ns_endpgm';
    expect(disasm(linked(kernel('k', code), { mcpu: 'gfx1250' })).messages).toEqual([]);
  });
});

describe('one kernel', () => {
  const alone = (name) => linked(disasm(linked(PROGRAM, GFX900), { kernel: name }).text);
  const names = (bytes) =>
    Object.keys(symbols(bytes))
      .filter((name) => name && name !== '_DYNAMIC')
      .sort();

  test('has the functions and the data that it needs, and no more', () => {
    const [first, second] = [alone('first'), alone('second')];
    expect(names(first)).toEqual(['first', 'first.kd', 'helper', 'table']);
    expect(pairTargets(first)).toEqual([symbols(first).table, symbols(first).helper]);
    expect(names(second)).toEqual(['counters', 'pointer', 'second', 'second.kd', 'shared']);
    expect(disasm(second).text.match(/\.name: .*/g)).toEqual(['.name:           second']);
  });

  test('keeps nameless data, and code that it runs into', () => {
    const source = `${kernel('a', 's_endpgm')}${kernel('b', addressOf('.Ltext'))}.type tail,@function\ntail: s_endpgm\n.rodata\n.byte 9\n.Ltext: .asciz "nameless"`;
    const rebuilt = linked(disasm(linked(source, GFX900), { kernel: 'b' }).text);
    const { data, address } = section(rebuilt, '.rodata');
    expect(names(rebuilt)).toEqual(['b', 'b.kd', 'tail']);
    expect(Buffer.from(data.subarray(pairTargets(rebuilt)[0] - address)).toString()).toBe('nameless\0');
  });

  test('a wrong name is answered with near ones', () => {
    expect(() => alone('sec')).toThrow("in.co: has no kernel named 'sec': it is part of the name of second");
  });
});

test.each([
  ['linked', () => linked(PROGRAM, GFX900)],
  ['relocatable', () => object(PROGRAM, GFX900)],
])('a damaged %s file gives a source or an InputError', (_, make) => {
  const original = make();
  const change = fc.tuple(fc.noBias(fc.nat(original.length - 1)), fc.nat(255));
  const property = fc.property(
    fc.array(change, { minLength: 1, maxLength: 8 }),
    fc.constantFrom(undefined, 'first'),
    (changes, name) => {
      const bytes = original.slice();
      for (const [at, byte] of changes) bytes[at] = byte;
      try {
        expect(disasm(bytes, { kernel: name }).text).toContain('.amdgcn_target');
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    },
  );
  fc.assert(property, { seed: 6, numRuns: 200 });
});
