import { describe, expect, test } from 'vitest';
import { mnemonics } from '../../../dist/index.js';
import { runWave } from '../harness.js';
import { among, below, multiplyOn, SMALL, shapeOf } from './matrix-model.js';

const GPUS = [
  'gfx908',
  'gfx90a',
  'gfx942',
  'gfx950',
  'gfx1100',
  'gfx1100+wave64',
  'gfx1170',
  'gfx1200',
  'gfx1200+wave64',
  'gfx1250',
];
const RDNA = GPUS.filter((gpu) => /^gfx1(1|20)/.test(gpu));
const GREATEST = (2 - 2 ** -23) * 2 ** 127;
const { NaN: NAN, POSITIVE_INFINITY: INFINITY } = Number;

const namesOn = (gpu) =>
  mnemonics({ mcpu: gpu.split('+')[0] }).filter((name) => /^v_(mfma|smfmac|wmma|swmmac)_.*\dx\d/.test(name));

/** gfx1250 has none of the products of gfx1200, though they assemble for it. */
const productsOn = (gpu) => {
  const lacking = gpu === 'gfx1250' ? namesOn('gfx1200') : [];
  return namesOn(gpu).filter((name) => !lacking.includes(name));
};

async function agrees(gpu, name, options) {
  const { findings = [], found, expected } = await multiplyOn(gpu, name, options);
  expect(findings).toEqual([]);
  expect(found, `${name} ${JSON.stringify(options?.modifiers ?? {})}`).toEqual(expected);
}

/** The different values in D. A number for an operand is all its elements, and a list is each lane's first few. */
async function valuesOf(gpu, name, { a, b, c = 0, ...options }) {
  const fill = (value) => (position) => (Array.isArray(value) ? (value[position] ?? 0) : value);
  const { found } = await multiplyOn(gpu, name, { a: fill(a), b: fill(b), c: fill(c), ...options });
  return [...new Set(found)];
}

describe.each(GPUS)('%s multiplies as JavaScript does', (gpu) => {
  // op_sel_hi is part of a scaled MFMA's choice of bytes, so the model must know it.
  const plain = (name) => (name.startsWith('v_mfma_scale') ? { modifiers: { op_sel_hi: [0, 0, 0] } } : {});
  test.each(productsOn(gpu))('%s', (name) => agrees(gpu, name, plain(name)));
});

test('the products that gfx1250 lacks are refused', async () => {
  const lacking = namesOn('gfx1200').filter((each) => namesOn('gfx1250').includes(each));
  expect(lacking).not.toEqual([]);
  for (const name of lacking) {
    const { findings } = await multiplyOn('gfx1250', name);
    expect(findings, name).toMatchObject([{ rule: 'unsupported-instruction' }]);
  }
});

describe('operands', () => {
  test.each([
    ['gfx908', { a: 'a8', b: 'v32' }],
    ['gfx90a', { a: 'v8', b: 'a32', c: 'a128', d: 'a64' }],
    ['gfx950', { a: 'a8', b: 'a32', c: 'a128', d: 'a64' }],
  ])('may be AGPRs on %s', (gpu, at) =>
    agrees(
      gpu,
      productsOn(gpu).find((name) => /32x32x8_?f16/.test(name)),
      { at },
    ),
  );

  test.each([
    ['gfx942', 'v_mfma_f32_32x32x8_f16', { c: 'v64' }],
    ['gfx942', 'v_mfma_f32_16x16x4_f32', { a: 'v64', b: 'v66' }],
    ['gfx942', 'v_mfma_f32_16x16x16_f16', { c: 'v62' }],
    ['gfx1100', 'v_wmma_f32_16x16x16_f16', { c: 'v61' }],
    ['gfx1100', 'v_wmma_f32_16x16x16_f16', { c: 'v67' }],
    ['gfx1200', 'v_wmma_i32_16x16x16_iu8', { a: 'v64', b: 'v70' }],
    ['gfx1250', 'v_wmma_bf16f32_16x16x32_bf16', { c: 'v64' }],
    ['gfx1250', 'v_wmma_bf16f32_16x16x32_bf16', { c: 'v60' }],
  ])('are read before the result overwrites them: %s %s %j', (gpu, name, at) => agrees(gpu, name, { at }));

  test.each([
    ['gfx90a', 'v_mfma_f32_32x32x8f16', '0.5'],
    ['gfx942', 'v_mfma_f64_16x16x4_f64', '-4.0'],
    ['gfx942', 'v_mfma_i32_16x16x32_i8', '-7'],
    ['gfx1100', 'v_wmma_bf16_16x16x16_bf16', '2.0'],
    ['gfx1200', 'v_wmma_f16_16x16x16_f16', '-1.0'],
    ['gfx1200', 'v_wmma_f32_16x16x16_f16', 'null'],
    ['gfx1250', 'v_wmma_bf16f32_16x16x32_bf16', '4.0'],
    ['gfx1250', 'v_wmma_f32_32x16x128_f4', '1.0'],
  ])('C may be a constant: %s %s %s', (gpu, name, constant) => agrees(gpu, name, { constant }));

  test.each([
    ['gfx942', 'v_mfma_f32_16x16x16_f16'],
    ['gfx1100+wave64', 'v_wmma_f32_16x16x16_f16'],
  ])('are taken from all lanes, and written to all, whatever EXEC holds on %s', async (gpu, name) => {
    for (const mask of [0, 5]) await agrees(gpu, name, { rewrite: (line) => `s_mov_b64 exec, ${mask}\n${line}` });
  });

  test('hold what earlier instructions wrote, and later ones see the result', async () => {
    const body = `v_mov_b32 v1, 2.0\nv_mov_b32 v4, 1.0
      v_mfma_f32_16x16x4_f32 v[4:7], v1, v1, 0.5\nv_mov_b32 v1, 0\nv_add_f32 v2, v4, v4`;
    const { v2 } = await runWave('gfx942', body, { outputs: ['v2'] });
    expect(new Set(new Float32Array(v2.slice().buffer))).toEqual(new Set([33]));
  });

  test('may be in any bank of gfx1250', async () => {
    const fill = [0, 1].map((i) => `v_mov_b32 v${2 + i}, 2.0`).join('\n');
    const body = `s_set_vgpr_msb 0x40\n${fill}\ns_set_vgpr_msb 0x85
      v_wmma_f32_16x16x4_f32 v[8:15], v[2:3], v[2:3], 1.0\ns_set_vgpr_msb 2\nv_mov_b32 v1, v15\ns_set_vgpr_msb 0`;
    const { v1 } = await runWave('gfx1250', body, { outputs: ['v1'], settings: { next_free_vgpr: 1024 } });
    expect(new Set(new Float32Array(v1.slice().buffer))).toEqual(new Set([17]));
  });
});

describe('modifiers', () => {
  const triples = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [bits & 1, (bits >> 1) & 1, bits >> 2]);

  test.each([
    ['gfx908', 'v_mfma_f32_32x32x1f32'],
    ['gfx90a', 'v_mfma_f32_16x16x4f16'],
    ['gfx942', 'v_mfma_i32_4x4x4_16b_i8'],
  ])('broadcast blocks of A and lanes of B: %s %s', async (gpu, name) => {
    for (let cbsz = 1; 2 ** cbsz <= shapeOf(name).blocks; cbsz++) {
      for (const abid of [0, 2 ** cbsz - 1, below(2 ** cbsz)]) await agrees(gpu, name, { modifiers: { cbsz, abid } });
    }
    for (let blgp = 1; blgp < 8; blgp++) await agrees(gpu, name, { modifiers: { cbsz: 1, abid: 1, blgp } });
  });

  test('move the lanes of a single block of B', async () => {
    for (const blgp of [2, 3, 6]) {
      await agrees('gfx90a', 'v_mfma_f32_16x16x16f16', { modifiers: { blgp } });
      await agrees('gfx950', 'v_mfma_f32_32x32x2_f32', { modifiers: { blgp } });
    }
  });

  test('negate doubles', async () => {
    for (const neg of triples) await agrees('gfx942', 'v_mfma_f64_4x4x4_4b_f64', { modifiers: { neg } });
  });

  test.each(RDNA)('negate halves of A and B, and negate C or drop its sign, on %s', async (gpu) => {
    for (const name of ['v_wmma_f32_16x16x16_bf16', 'v_wmma_f16_16x16x16_f16']) {
      for (const [i, neg_lo] of triples.entries()) {
        await agrees(gpu, name, { modifiers: { neg_lo, neg_hi: triples[(3 * i + 1) % 8] } });
      }
    }
  });

  test('negate the other kinds of operand', async () => {
    const modifiers = { neg_lo: [0, 0, 1], neg_hi: [0, 0, 1] };
    await agrees('gfx1200', 'v_wmma_f32_16x16x16_fp8_bf8', { modifiers, constant: '2.0' });
    await agrees('gfx1250', 'v_wmma_f16_16x16x64_bf8_bf8', { modifiers });
    await agrees('gfx1200', 'v_swmmac_f32_16x16x32_f16', { modifiers: { neg_lo: [1, 0, 0], neg_hi: [0, 1, 0] } });
  });

  test.each([...RDNA, 'gfx1250'])('make integers signed, and their sums saturate, on %s', async (gpu) => {
    const c = () => among([2 ** 31 - 1 - below(300), below(300) - 2 ** 31])();
    const names = productsOn(gpu).filter((each) => each.includes('_iu'));
    expect(names).not.toEqual([]);
    for (const name of names) {
      for (const neg_lo of triples.slice(0, 4)) await agrees(gpu, name, { c, modifiers: { neg_lo, clamp: true } });
      await agrees(gpu, name, { c, modifiers: { neg_lo: [1, 0, 0] } });
    }
  });

  test.each(['gfx1100', 'gfx1100+wave64'])('choose the half of a 16-bit sum on %s, and keep the other', async (gpu) => {
    for (const half of [0, 1]) {
      const modifiers = { op_sel: [0, 0, half] };
      const { found, expected, before, after } = await multiplyOn(gpu, 'v_wmma_f16_16x16x16_f16', { modifiers });
      const others = (words) => Array.from(words, (word) => (half ? word & 0xffff : word >>> 16));
      expect(found).toEqual(expected);
      expect(others(after.v65)).toEqual(others(before.v65));
      await agrees(gpu, 'v_wmma_bf16_16x16x16_bf16', { modifiers, constant: '1.0' });
    }
  });

  test.each([
    ['gfx942', 'v_smfmac_f32_16x16x32_f16', [{ abid: 1 }, { abid: 3 }, { cbsz: 1, abid: 2 }]],
    ['gfx942', 'v_smfmac_i32_32x32x32_i8', [{ abid: 1 }, { abid: 2 }]],
    ['gfx950', 'v_smfmac_f32_32x32x32_bf16', [{ abid: 1 }]],
    ['gfx950', 'v_smfmac_f32_16x16x128_fp8_bf8', [{ abid: 1 }]],
    ['gfx1200', 'v_swmmac_f32_16x16x32_f16', [{ index_key: 1 }]],
    ['gfx1200+wave64', 'v_swmmac_i32_16x16x32_iu8', [{ index_key: 1 }, { index_key: 3 }]],
    ['gfx1200+wave64', 'v_swmmac_i32_16x16x32_iu4', [{ index_key: 1 }]],
    ['gfx1200+wave64', 'v_swmmac_i32_16x16x64_iu4', [{ index_key: 1 }]],
  ])('choose a set of indices: %s %s', async (gpu, name, choices) => {
    for (const modifiers of choices) await agrees(gpu, name, { modifiers });
  });

  test.each([
    ['gfx950', 'v_mfma_f32_16x16x128_f8f6f4', 'cbsz', 'blgp'],
    ['gfx950', 'v_mfma_f32_32x32x64_f8f6f4', 'cbsz', 'blgp'],
    ['gfx1250', 'v_wmma_f32_16x16x128_f8f6f4', 'matrix_a_fmt', 'matrix_b_fmt'],
  ])('choose the formats of A and B: %s %s', async (gpu, name, ofA, ofB) => {
    for (const a of SMALL.keys()) {
      for (const b of SMALL.keys()) await agrees(gpu, name, { modifiers: { [ofA]: a, [ofB]: b } });
    }
  });

  test.each([
    ['gfx90a', 'v_mfma_f32_16x16x16f16', { cbsz: 1 }],
    ['gfx90a', 'v_mfma_f32_16x16x4f16', { cbsz: 1, abid: 2 }],
    ['gfx90a', 'v_mfma_f64_16x16x4f64', { blgp: 1 }],
    ['gfx942', 'v_mfma_f32_16x16x16_f16', { blgp: 1 }],
    ['gfx950', 'v_mfma_f32_16x16x128_f8f6f4', {}, ' cbsz:5'],
    ['gfx1100', 'v_wmma_i32_16x16x16_iu8', { neg_hi: [1, 0, 0] }],
    ['gfx1250', 'v_wmma_f32_16x16x32_f16', { neg_lo: [1, 0, 0] }],
    ['gfx1250', 'v_swmmac_f32_16x16x64_f16', { index_key: 1 }],
  ])('are refused where their effect is not defined: %s %s %j', async (gpu, name, modifiers, more = '') => {
    const { findings } = await multiplyOn(gpu, name, { modifiers, rewrite: (line) => line + more });
    expect(findings).toMatchObject([{ rule: 'unsupported-instruction', message: expect.stringContaining('define') }]);
  });
});

describe('scales', () => {
  const MFMA = 'v_mfma_scale_f32_16x16x128_f8f6f4';
  const WMMA = 'v_wmma_scale_f32_16x16x128_f8f6f4';
  const LOW_BYTES = { op_sel_hi: [0, 0, 0] };
  const withScales = (text) => (line) => line.replace('v48, v50', text);

  test.each([MFMA, 'v_mfma_scale_f32_32x32x64_f8f6f4'])('%s takes any byte, with any formats', async (name) => {
    for (let byte = 0; byte < 4; byte++) {
      const bytes = { op_sel: [byte & 1, 1 - (byte & 1), 0], op_sel_hi: [byte >> 1, 1 - (byte >> 1), 0] };
      await agrees('gfx950', name, { modifiers: { ...bytes, cbsz: byte + 1, blgp: (2 * byte) % 5 } });
    }
  });

  test.each(productsOn('gfx1250').filter((name) => name.includes('scale')))(
    '%s takes either half of the wave, in any format',
    async (name) => {
      for (const [matrix_a_scale, matrix_b_scale, format] of [
        [1, 0, 0],
        [0, 1, 1],
        [1, 1, 2],
      ]) {
        const factors = name.endsWith('f8f6f4') ? { matrix_a_fmt: 4, matrix_b_fmt: format ? 4 : 1 } : {};
        const formats = { matrix_a_scale_fmt: format, matrix_b_scale_fmt: format };
        const values = among(format ? [0.75, 1, 1.5, 2] : [0.5, 1, 2]);
        const modifiers = { ...factors, matrix_a_scale, matrix_b_scale, ...formats };
        await agrees('gfx1250', name, { modifiers, scales: [values, values] });
      }
    },
  );

  test('may undo each other from the ends of their range, and may be NaN', async () => {
    const given = (a, b) => ({ a: 6, b: 6, modifiers: LOW_BYTES, scales: [() => a, () => b] });
    expect(await valuesOf('gfx950', MFMA, given(2 ** 127, 2 ** -127))).toEqual([128 * 36]);
    expect(await valuesOf('gfx950', MFMA, given(2 ** 127, 1))).toEqual([INFINITY]);
    expect(await valuesOf('gfx950', MFMA, given(1, NAN))).toEqual([NAN]);
  });

  test('on gfx1250 may be the low byte of an SGPR, or 0 for no scale', async () => {
    const rewrite = (line) => `s_mov_b32 s4, 0x12345681\n${withScales('s4, 0')(line)}`;
    await agrees('gfx1250', WMMA, { rewrite, scales: [() => 4, () => 1] });
  });

  // AMD's hand-written kernels differ from LLVM in these fields, which mean nothing.
  test.each([
    [WMMA, '0, 0x4000000'],
    ['v_wmma_scale_f32_32x16x128_f4', '0, 0, 0x4000'],
    ['v_wmma_scale16_f32_32x16x128_f4', '0, 0x4000000, 0x4000'],
  ])('apply whatever the unused fields of %s hold', (name, flip) =>
    agrees('gfx1250', name, { rewrite: (line) => `${line} flip:[${flip}]` }),
  );

  describe('that v_mfma_ld_scale_b32 loads', () => {
    const apart = (scales, flip) => (line) =>
      `v_mfma_ld_scale_b32 ${scales} op_sel_hi:[0,0]\n${line.replace('_scale', '').replace(/, v48.*/, flip)}`;

    test('may be the exponents of inline floats', async () => {
      const rewrite = apart('4.0, v50', ' flip:[0x800]');
      await agrees('gfx950', MFMA, { modifiers: LOW_BYTES, rewrite, scales: [() => 4, among([1, 2])] });
    });

    test('are ignored by a product that does not ask for them', () =>
      agrees('gfx950', MFMA, { modifiers: LOW_BYTES, rewrite: apart('4.0, 2.0', ''), scales: [() => 1, () => 1] }));

    test('are refused in an SGPR', async () => {
      const { findings } = await multiplyOn('gfx950', MFMA, { rewrite: apart('s4, v50', ' flip:[0x800]') });
      expect(findings).toMatchObject([{ rule: 'unsupported-instruction' }]);
    });
  });
});

describe('arithmetic', () => {
  test.each([
    ['gfx942', 'v_mfma_f32_16x16x4_f32'],
    ['gfx908', 'v_mfma_f32_32x32x2f32'],
    ['gfx1250', 'v_wmma_f32_16x16x4_f32'],
  ])('on singles is a chain of fused multiply-adds, to nearest in any mode: %s %s', async (gpu, name) => {
    // Products have 40 bits and sums fewer than 53, so a double holds each step exactly.
    const value = () => (below(2 ** 21) - 2 ** 20) / 2 ** 18;
    const add = (sum, a, b) => Math.fround(sum + a * b);
    await agrees(gpu, name, { a: value, b: value, c: value, add, settings: { float_round_mode_32: 3 } });
  });

  test('on doubles is such a chain too', async () => {
    const value = () => below(2 ** 20) * 2 ** 20 + below(2 ** 20) - 2 ** 39;
    const add = (sum, a, b) => Number(BigInt(sum) + BigInt(a) * BigInt(b));
    const settings = { float_round_mode_16_64: 1 };
    await agrees('gfx90a', 'v_mfma_f64_16x16x4f64', { a: value, b: value, c: value, add, settings });
  });

  test('on xf32 uses ten bits of each fraction', async () => {
    const a = 1 + 2 ** -10 + 2 ** -11 + 2 ** -12;
    expect(await valuesOf('gfx942', 'v_mfma_f32_16x16x8_xf32', { a, b: -1 })).toEqual([-8 - 2 ** -7]);
  });

  test.each([
    ['gfx942', 'fp8', 240, 2 ** -10],
    ['gfx942', 'bf8', 57344, 2 ** -17],
    ['gfx950', 'fp8', 448, 2 ** -9],
    ['gfx950', 'bf8', 57344, 2 ** -16],
  ])('on %s covers the range of its %s', async (gpu, type, greatest, least) => {
    const name = `v_mfma_f32_16x16x32_${type}_${type}`;
    expect(await valuesOf(gpu, name, { a: greatest, b: least })).toEqual([32 * greatest * least]);
    expect(await valuesOf(gpu, name, { a: NAN, b: 0 })).toEqual([NAN]);
  });

  test('makes a NaN of an infinity times zero, unless a sparse A leaves that term out', async () => {
    const b = [1, 1, INFINITY, INFINITY];
    expect(await valuesOf('gfx942', 'v_mfma_f32_16x16x16_f16', { a: [1, 1], b })).toEqual([NAN]);
    expect(await valuesOf('gfx942', 'v_smfmac_f32_16x16x32_f16', { a: 1, b, pairs: () => 0b0100 })).toEqual([8]);
  });

  const FLUSHING = { float_denorm_mode_32: 0, float_denorm_mode_16_64: 0 };
  const TINY = 2 ** -130;

  test.each([
    ['gfx908', 'v_mfma_f32_16x16x16f16', true],
    ['gfx90a', 'v_mfma_f32_16x16x16f16', false],
    ['gfx942', 'v_mfma_f32_16x16x16_f16', true],
    ['gfx1100', 'v_wmma_f32_16x16x16_f16', true],
    ['gfx1200', 'v_wmma_f32_16x16x16_f16', true],
  ])('on halves ignores the mode for subnormals: %s %s keeps them: %s', async (gpu, name, keeps) => {
    const settings = keeps ? FLUSHING : {};
    expect(await valuesOf(gpu, name, { a: 2 ** -24, b: 1, settings })).toEqual([keeps ? 2 ** -20 : 0]);
    expect(await valuesOf(gpu, name, { a: 0, b: 0, c: TINY, settings })).toEqual([keeps ? TINY : 0]);
  });

  test.each([
    ['gfx90a', 'v_mfma_f32_4x4x1f32', [0, 0, 0]],
    ['gfx942', 'v_mfma_f32_4x4x1_16b_f32', [0, TINY, TINY]],
    ['gfx1250', 'v_wmma_f32_16x16x4_f32', [2 ** -28, TINY, 4 * TINY]],
  ])('on singles flushes what its GPU does: %s', async (gpu, name, expected) => {
    const cases = [
      { a: TINY, b: 2 ** 100 },
      { a: 0, b: 0, c: TINY },
      { a: 2 ** -65, b: 2 ** -65 },
    ];
    for (const [i, values] of cases.entries()) {
      expect(await valuesOf(gpu, name, { ...values, settings: FLUSHING })).toEqual([expected[i]]);
      expect(await valuesOf(gpu, name, values)).not.toEqual([0]);
    }
  });

  test('rounds a 16-bit sum after two terms on RDNA3, four on RDNA4, and once on gfx1250', async () => {
    // Halves from 2048 on are even, so adding less than 1 changes nothing, and adding more than 1 adds 2.
    const given = (b) => ({ a: 1, b, c: 2048 });
    expect(await valuesOf('gfx1100', 'v_wmma_f16_16x16x16_f16', given(0.375))).toEqual([2048]);
    expect(await valuesOf('gfx1100', 'v_wmma_f16_16x16x16_f16', given(0.75))).toEqual([2064]);
    expect(await valuesOf('gfx1200', 'v_wmma_f16_16x16x16_f16', given(0.375))).toEqual([2056]);
    expect(await valuesOf('gfx1250', 'v_wmma_f16_16x16x32_f16', given(0.375))).toEqual([2060]);
  });

  test.each([
    ['gfx942', 'v_mfma_f32_16x16x16_bf16', { a: 2 ** 100, b: -(2 ** 100) }, -INFINITY, -GREATEST],
    ['gfx942', 'v_mfma_f32_16x16x16_bf16', { a: INFINITY, b: 1 }, INFINITY, INFINITY],
    ['gfx942', 'v_mfma_i32_16x16x32_i8', { a: 1, b: 1, c: 2 ** 31 - 1 }, 31 - 2 ** 31, 2 ** 31 - 1],
    ['gfx90a', 'v_mfma_i32_16x16x16i8', { a: 1, b: 1, c: 2 ** 31 - 1 }, 15 - 2 ** 31, 15 - 2 ** 31],
    ['gfx1200', 'v_wmma_f16_16x16x16_f16', { a: 256, b: 256 }, INFINITY, 65504],
    ['gfx1250', 'v_wmma_bf16_16x16x32_bf16', { a: 2 ** 100, b: 2 ** 100 }, INFINITY, (2 - 2 ** -7) * 2 ** 127],
    ['gfx1250', 'v_wmma_f32_16x16x4_f32', { a: 2 ** 100, b: 2 ** 100 }, INFINITY, INFINITY],
  ])('overflows as the mode says: %s %s %j', async (gpu, name, values, usual, saturated) => {
    expect(await valuesOf(gpu, name, values)).toEqual([usual]);
    expect(await valuesOf(gpu, name, { ...values, settings: { fp16_overflow: 1 } })).toEqual([saturated]);
  });
});
