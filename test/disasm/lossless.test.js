import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assemble } from '../../src/api/build/build.js';
import { decode } from '../../src/api/instructions/decode.js';
import { StatementEncoder } from '../../src/syntax/statement-encoder.js';
import { run } from '../asm/harness.js';
import { disasm, image, kernel, linked, object, section } from './harness.js';

const GPUS = [
  ...['gfx600', 'gfx700', 'gfx803', 'gfx900', 'gfx908', 'gfx90a', 'gfx942', 'gfx950'],
  ...['gfx1010', 'gfx1030', 'gfx1100', 'gfx1151', 'gfx1201', 'gfx1250'],
];
const SEED = 6;
const WORDS = 3000;

const longs = (words) => words.map((word) => `.long ${word >>> 0}\n`).join('');
const hexOf = (bytes) => Buffer.from(bytes).toString('hex');
const word = fc.noBias(fc.integer());
/** Uniform bits seldom make a valid long instruction, so some words have few bits set below their format's. */
const sparse = fc.tuple(word, word, word).map(([a, b, c]) => a & ((b & c) | 0xff800000));
const thin = fc.tuple(word, word, word).map(([a, b, c]) => a & b & c);
const words = (length) => fc.array(fc.oneof(word, sparse, thin), { minLength: length, maxLength: length });
const check = (property, numRuns) => fc.assert(property, { seed: SEED, numRuns, endOnFailure: true });

describe('random words come back as the same bytes', () => {
  test.each(GPUS)('%s', (mcpu) => {
    const property = fc.property(words(WORDS), (code) => {
      const original = object(longs(code), { mcpu });
      const { text } = disasm(original);
      const { data } = section(original, '.text');
      expect(hexOf(section(object(text), '.text').data)).toBe(hexOf(data));
      // The rest name what no text can, such as an export target that does not exist.
      const decoded = [...decode(data, { mcpu })].filter(({ mnemonic }) => mnemonic).length;
      expect(text.match(/^\t[a-z]/gm).length).toBeGreaterThan(0.98 * decoded);
    });
    check(property, 1);
  });

  // One proof stands for instructions that differ only in their registers, so these differ in a byte or so.
  test.each(GPUS)('%s, in runs of near neighbours', (mcpu) => {
    const property = fc.property(words(2 * 100), words(WORDS / 2), (bases, changes) => {
      const code = changes.flatMap((change, index) => {
        const pair = bases.slice(2 * (index % 100), 2 * (index % 100) + 2);
        pair[(change >>> 8) & 1] ^= (change & 0xff) << ((change >>> 9) % 19);
        return pair;
      });
      const original = object(longs(code), { mcpu });
      expect(hexOf(object(disasm(original).text))).toBe(hexOf(original));
    });
    check(property, 1);
  });

  test.each(['gfx1030', 'gfx1201'])('%s in a linked wave64 kernel', (mcpu) => {
    const property = fc.property(words(WORDS), (code) => {
      const original = linked(kernel('k', longs(code), '.amdhsa_wavefront_size32 0'), { mcpu });
      expect(image(linked(disasm(original).text))).toEqual(image(original));
    });
    check(property, 1);
  });
});

describe('one proof stands for other registers', () => {
  /** Checks that the lines come back as they are, and returns how often the encoder was asked. */
  function proofsOf(lines) {
    const original = object(lines.join('\n'), { mcpu: 'gfx900' });
    const encode = vi.spyOn(StatementEncoder.prototype, 'encode');
    onTestFinished(() => encode.mockRestore());
    const { text } = disasm(original);
    expect(text.trimEnd().split('\n\t').slice(-lines.length)).toEqual(lines);
    return encode.mock.calls.length;
  }

  test('of the same file', () => {
    expect(proofsOf(Array.from({ length: 100 }, (_, i) => `v_fma_f32 v${i}, s${i}, v${2 * i}, 1.0`))).toBe(1);
  });

  test('but not for another file, a special register or a constant', () => {
    const sources = ['v1', 's1', 'vcc_lo', 'm0', '1', '2'];
    expect(proofsOf(sources.map((source) => `v_mov_b32_e32 v0, ${source}`))).toBe(sources.length);
  });

  test('nor for those that break a rule', () => {
    const lines = ['s1, s1, v0', 's1, s2, v0 flip:[0]', 's2, s2, v0', 's1, s2, v0 flip:[0]'];
    expect(proofsOf(lines.map((sources) => `v_fma_f32 v0, ${sources}`))).toBeGreaterThan(1);
  });
});

describe('random headers come back as the same bytes, with named fields', () => {
  test.each(GPUS)('a descriptor of %s', (mcpu) => {
    const property = fc.property(words(14), (fields) => {
      const source = `
        .globl k, k.kd
        .protected k
        .type k,@function
        .p2align 8
        k: s_endpgm
        .rodata
        .p2align 6
        .type k.kd,@object
        .size k.kd, 64
        k.kd: ${longs(fields.slice(0, 4))} .quad k-k.kd\n${longs(fields.slice(4))}`;
      const original = linked(source, { mcpu });
      const { text } = disasm(original);
      expect(text).toContain('.amdhsa_kernel k\n');
      expect(image(linked(text))).toEqual(image(original));
    });
    check(property, 10);
  });

  test.each(['gfx803', 'gfx900', 'gfx1010'])('amd_kernel_code_t of %s', (mcpu) => {
    const property = fc.property(words(64), (fields) => {
      const source = `.globl k\n.p2align 8\n.amdgpu_hsa_kernel k\nk:\n${longs(fields)}s_endpgm`;
      const original = linked(source, { mcpu, codeObjectVersion: 2 });
      const { text } = disasm(original);
      expect(text).toContain('.amd_kernel_code_t\n');
      expect(image(linked(text))).toEqual(image(original));
    });
    check(property, 10);
  });
});

describe('flip', () => {
  const encoded = (line, mcpu) => [...new Uint32Array(section(object(line, { mcpu }), '.text').data.slice().buffer)];
  const shown = (code, mcpu) =>
    disasm(object(longs(code), { mcpu }))
      .text.trimEnd()
      .split('\n\t')
      .at(-1);
  const error = (line) =>
    assemble(line, { mcpu: 'gfx900' }).diagnostics.map((each) => `${each.place.column}: ${each.message}`);

  test.each([
    ['gfx900', 'v_nop flip:[0x5]', [0x7e000005]],
    ['gfx900', 'v_cndmask_b32_e32 v1, s2, v3, vcc flip:[0]', [0x00020602]],
    ['gfx900', 'v_madak_f16 v0, v0, v0, 0x8012 flip:[0,0x40530000]', [0x4a000100, 0x40538012]],
    ['gfx1250', 'v_mov_b32_e32 v3, 0x11223344 flip:[0x1,0,0x55667788]', [0x7e0602fe, 0x11223344, 0x55667788]],
  ])('%s: %s', (mcpu, line, code) => {
    expect(encoded(line, mcpu)).toEqual(code);
    expect(shown(code, mcpu)).toBe(line);
  });

  test('goes with a label, an optional operand and a comment', () => {
    expect(encoded('a: s_branch a flip:[0x10000] // flip:[1]\ns_endpgm flip:[2]', 'gfx900')).toEqual([
      0xbf83ffff, 0xbf810002,
    ]);
  });

  test('waives the rules for its own statement alone, however often that occurs', () => {
    const line = 'v_cndmask_b32_e32 v1, s2, v3, vcc';
    expect(error(`${`${line} flip:[0]\n`.repeat(5000)}${line}`)).toEqual([expect.stringContaining('constant bus')]);
  });

  test('has errors that name the place', () => {
    expect(error('v_nop flip:[1] clamp')).toEqual(['16: flip must be the last modifier']);
    expect(error('v_nop flip:[0,0,0,0,0,0,0,0]')).toEqual(["26: the instruction needs ']' here"]);
    expect(error('v_nop flip:[-1]')[0]).toMatch(/^13: this word of flipped bits must be from 0/);
    expect(error('  s_mov_b32 s0, v0 flip:[1]')[0]).toMatch(/^17: this operand must be an SGPR/);
  });

  test('is no part of the language of llvm-mc', () => {
    for (const line of ['v_nop flip:[1]', '.wavesmith_wavefront_size 64', '.wavesmith_flip a, 1']) {
      expect(run(line, { dialect: 'llvm' }).failed).toBe(true);
    }
  });

  test('.wavesmith_flip takes only a word that is there and settled', () => {
    expect(encoded('a: .long 1, 2\n.wavesmith_flip a+4, 0x80000003', 'gfx900')).toEqual([1, 0x80000001]);
    expect(error('a: .long 1\n.wavesmith_flip a+4, 1')).toEqual([
      '17: expected a word that is already in this section',
    ]);
    expect(error('a: .long b\n.wavesmith_flip a, 1')).toEqual([
      '17: cannot flip bits of a word that waits for a symbol',
    ]);
  });
});
