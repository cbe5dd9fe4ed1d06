import { expect, test } from 'vitest';
import { add, decode, encode, FORMATS, floatRows, flushing, inMode, multiply } from '../float-reference.js';
import { runWave } from '../harness.js';
import { as, join } from '../integer-reference.js';
import { expectCases, randomRows, seeded, times } from '../sweep.js';
import { pair } from './float-operations.js';

const { f16, bf16, f32 } = FORMATS;
const ROWS = randomRows(64, seeded(1));
const half = (bits, isHigh) => as('u16', isHigh ? bits >> 16n : bits);
const bitsOf = (number, count) => times(count, (i) => (number >> i) & 1);

const SELECTIONS = {
  BYTE_0: [0, 8],
  BYTE_1: [8, 8],
  BYTE_2: [16, 8],
  BYTE_3: [24, 8],
  WORD_0: [0, 16],
  WORD_1: [16, 16],
  DWORD: [0, 32],
};

test.each(['gfx803', 'gfx1030'])('SDWA on %s', (gpu) => {
  const { pick } = seeded(2);
  const source = (register) => {
    const [name, extend] = [pick(Object.keys(SELECTIONS)), pick([false, true])];
    const [first, width] = SELECTIONS[name];
    return [
      extend ? `sext(${register})` : register,
      name,
      (bits) => as((extend ? 'i' : 'u') + width, bits >> BigInt(first)),
    ];
  };
  const cases = Object.entries(SELECTIONS).flatMap(([name, [first, width]]) =>
    times(9, (i) => {
      const [unused, [x, xName, readX], [y, yName, readY]] = [
        ['PAD', 'SEXT', 'PRESERVE'][i % 3],
        source('v0'),
        source('v2'),
      ];
      const reference = (a, b, _, old) => {
        const placed = as((unused === 'SEXT' ? 'i' : 'u') + width, readX(a) ^ readY(b)) << BigInt(first);
        return unused === 'PRESERVE' ? placed + old - (as(`u${width}`, old >> BigInt(first)) << BigInt(first)) : placed;
      };
      return [
        `v_xor_b32_sdwa v12, ${x}, ${y} dst_sel:${name} dst_unused:UNUSED_${unused} src0_sel:${xName} src1_sel:${yName}`,
        32,
        reference,
      ];
    }),
  );
  const { read, write } = inMode(f16, 0xf0);
  const product = (a, b) => write(multiply(-read(a >> 16n), Math.abs(read(b))));
  const line = 'v_mul_f16_sdwa v12, -v0, |v2| src0_sel:WORD_1 src1_sel:WORD_0';
  return expectCases(
    gpu,
    [
      ...cases,
      [line.replace('src0', 'dst_sel:WORD_1 src0'), 32, (a, b, _, old) => pair(16, [half(old), product(a, b)])],
      [line.replace('src0', 'dst_sel:DWORD src0'), 32, (a, b) => pair(16, [product(a, b), 0n])],
    ],
    ROWS,
  );
});

test.each([
  ['gfx803', 'v_add_f16 v12, 1.0, v20', 'cleared'],
  ['gfx803', 'v_fma_f16 v12, v20, v20, 1.0', 'cleared'],
  ['gfx900', 'v_add_f16 v12, 1.0, v20', 'cleared'],
  ['gfx900', 'v_cvt_f16_f32 v12, 1.0', 'cleared'],
  ['gfx900', 'v_fma_legacy_f16 v12, v20, v20, 1.0', 'cleared'],
  ['gfx900', 'v_fma_f16 v12, v20, v20, 1.0', 'kept'],
  ['gfx900', 'v_mad_mixlo_f16 v12, v20, v20, 1.0', 'kept'],
  ['gfx1030', 'v_add_f16 v12, 1.0, v20', 'kept'],
  ['gfx1030', 'v_sat_pk_u8_i16 v12, v21', 'cleared'],
  ['gfx1100', 'v_sat_pk_u8_i16 v12.l, v21', 'kept'],
  ['gfx1201', 'v_cvt_f16_f32 v12, 1.0', 'kept'],
  ['gfx950', 'v_ashr_pk_u8_i32 v12, 0, 60, 0', 'kept'],
])('on %s, after %s the other half is %s', (gpu, line, fate) =>
  expectCases(gpu, [[line, 32, (_, __, ___, old) => join(16, [0x3c00n, fate === 'kept' ? old >> 16n : 0n])]], ROWS, {
    setup: 'v_mov_b32 v20, 0\nv_mov_b32 v21, 0x3c0000',
  }),
);

const withHalf = (old, isHigh, value) => join(16, isHigh ? [old, value] : [value, old >> 16n]);

test.each(['gfx900', 'gfx1030', 'gfx1100'])('op_sel and named halves on %s', (gpu) => {
  const cases = times(16, (i) => {
    const [x, y, z, d] = bitsOf(i, 4);
    const named = `v_mad_u16 v12.${'lh'[d]}, v0.${'lh'[x]}, v2.${'lh'[y]}, v4.${'lh'[z]}`;
    const line = `${gpu === 'gfx1100' ? named : 'v_mad_u16 v12, v0, v2, v4'} op_sel:[${[x, y, z, d]}]`;
    return [line, 32, (a, b, c, old) => withHalf(old, d, half(a, x) * half(b, y) + half(c, z))];
  });
  const later = [
    ['v_mov_b16 v12.h, v0.l', 32, (a, _, __, old) => withHalf(old, true, a)],
    ['v_not_b16 v12.l, v0.h', 32, (a, _, __, old) => withHalf(old, false, ~a >> 16n)],
    ['v_swap_b16 v12.l, v12.h', 32, (_, __, ___, old) => join(16, [old >> 16n, old])],
    ['v_swap_b16 v12.h, v13.l', 64, (_, __, ___, old) => join(16, [old, old >> 32n, old >> 16n, old >> 48n])],
    [
      'v_cndmask_b16 v12.h, -v0.h, |v2.l|, vcc_lo',
      32,
      (a, b, _, old, flag) => withHalf(old, true, flag ? b & 0x7fffn : (a >> 16n) ^ 0x8000n),
    ],
  ];
  return expectCases(gpu, [...cases, ...(gpu === 'gfx1100' ? later : [])], ROWS);
});

test.each([
  ['gfx900', 'f16'],
  ['gfx942', 'f32'],
  ['gfx1250', 'bf16'],
])('on %s, packed %s takes any element with either sign', (gpu, type) => {
  const [format, { below }] = [FORMATS[type], seeded(3)];
  const { read, write } = inMode(format, 0xf0);
  const operands = type === 'f32' ? 'v[12:13], v[0:1], v[2:3], v[4:5]' : 'v12, v0, v2, v4';
  const cases = times(16, () => {
    const [select, selectHigh, negate, negateHigh] = times(4, () => bitsOf(below(8), 3));
    const element = (sources, choices, signs) => {
      const [x, y, z] = choices.map(
        (choice, i) => read(sources[i] >> BigInt(choice * format.width)) * (signs[i] ? -1 : 1),
      );
      return write(add(multiply(x, y), z));
    };
    return [
      `v_pk_fma_${type} ${operands} op_sel:[${select}] op_sel_hi:[${selectHigh}] neg_lo:[${negate}] neg_hi:[${negateHigh}]`,
      2 * format.width,
      (...sources) => pair(format.width, [element(sources, select, negate), element(sources, selectHigh, negateHigh)]),
    ];
  });
  const moves = times(type === 'f32' ? 4 : 0, (i) => [
    `v_pk_mov_b32 v[12:13], v[0:1], v[2:3] op_sel:[${bitsOf(i, 2)}]`,
    64,
    (a, b) => join(32, [i & 1 ? a >> 32n : a, i & 2 ? b >> 32n : b]),
  ]);
  return expectCases(gpu, [...cases, ...moves], floatRows(format, 128, seeded(4)));
});

test.each([
  ['gfx900', 'mad', 'f16'],
  ['gfx1100', 'fma', 'f16'],
  ['gfx1250', 'fma', 'bf16'],
])('%s mixes singles in a %s with %s', (gpu, name, type) => {
  const { below } = seeded(5);
  const narrow = inMode(FORMATS[type], 0xf0);
  const wide = inMode(f32, name === 'mad' ? flushing(0xf0) : 0xf0);
  const cases = times(24, (i) => {
    const [isNarrow, isHigh] = [bitsOf(i, 3), bitsOf(below(8), 3)];
    const sum = (...sources) => {
      const [x, y, z] = times(3, (at) =>
        isNarrow[at] ? narrow.read(half(sources[at], isHigh[at])) : wide.read(sources[at]),
      );
      const product = multiply(-x, Math.abs(y));
      return add(name === 'mad' ? wide.round(product) : product, z);
    };
    const halves = (all) => [narrow.write(wide.round(sum(...all))), half(all[3], i < 16)];
    const [suffix, reference] = [
      [type === 'f16' ? '_f32' : '_f32_bf16', (...all) => wide.write(sum(...all))],
      [`lo_${type}`, (...all) => pair(16, halves(all))],
      [`hi_${type}`, (...all) => pair(16, halves(all).reverse())],
    ][i >> 3];
    return [`v_${name}_mix${suffix} v12, -v0, |v2|, v4 op_sel:[${isHigh}] op_sel_hi:[${isNarrow}]`, 32, reference];
  });
  return expectCases(
    gpu,
    cases,
    [f32, FORMATS[type]].flatMap((format) => floatRows(format, 128, seeded(6))),
  );
});

// The manuals leave the rounding of a dot product open, so these sums are exact.
test.each([
  ['gfx906', 'v_dot2_f32_f16 v12, v0, v2, v4', f16, f32, (p, q, c) => p + q + c],
  ['gfx906', 'v_dot2_f32_f16 v12, v0, v2, v4 clamp', f16, f32, (p, q, c) => Math.min(Math.max(p + q + c, 0), 1)],
  ['gfx1100', 'v_dot2_f32_f16 v12, v0, v2, v4 neg_lo:[1,0,1] clamp', f16, f32, (p, q, c) => q - p - c],
  ['gfx942', 'v_mov_b32 v12, v4\nv_dot2c_f32_f16 v12, v0, v2', f16, f32, (p, q, c) => p + q + c],
  ['gfx950', 'v_mov_b32 v12, v4\nv_dot2c_f32_bf16 v12, v0, v2', bf16, f32, (p, q, c) => p + q + c],
  ['gfx1201', 'v_dot2_f32_bf16 v12, v0, v2, v4 neg_hi:[0,1,0]', bf16, f32, (p, q, c) => p - q + c],
  ['gfx1201', 'v_dot2_f16_f16 v12, v0, v2, v4', f16, f16, (p, q, c) => p + q + c],
  ['gfx1201', 'v_dot2_bf16_bf16 v12, v0, v2, v4', bf16, bf16, (p, q, c) => p + q + c],
])('on %s, %s', (gpu, line, element, result, sum) => {
  const { between } = seeded(7);
  const small = (format) => encode(format, between(-8, 8) / 4);
  const rows = times(64, () => [...times(2, () => join(16, [small(element), small(element)])), small(result), 0n]);
  const product = (a, b, isHigh) => decode(element, half(a, isHigh)) * decode(element, half(b, isHigh));
  const reference = (a, b, c) => encode(result, sum(product(a, b, false), product(a, b, true), decode(result, c)));
  return expectCases(gpu, [[line, result.width, reference]], rows);
});

// v20 and v21 are zero, and v22 is a pair of halves that are one.
const CONSTANTS = {
  gfx803: [
    ['v_mov_b32 v12, 0.15915494', 0x3e22f983],
    ['v_add_f16 v12, 0.15915494, v20', 0x3118],
    ['v_add_f64 v[12:13], 0.15915494309189532, v[20:21]', 0x6dc9c882, 0x3fc45f30],
    ['v_add_f64 v[12:13], -4.0, v[20:21]', 0, 0xc0100000],
    ['v_lshlrev_b64 v[12:13], 0, -16', -16, -1],
    ['v_lshlrev_b64 v[12:13], 0, 1.0', 0, 0x3ff00000],
    ['v_floor_f64 v[12:13], 0x40092000', 0, 0x40080000],
    ['v_add_u16 v12, -1, v20', 0xffff],
  ],
  gfx942: [
    ['v_pk_add_f16 v12, v20, 2.0', 0x4000],
    ['v_pk_add_f16 v12, v20, 2.0 op_sel_hi:[1,0]', 0x40004000],
    ['v_pk_add_u16 v12, v20, -2', 0xfffffffe],
    ['v_pk_add_f32 v[12:13], v[20:21], 2.0 op_sel_hi:[1,0]', 0x40000000, 0x40000000],
    ['v_fma_mix_f32 v12, 0.15915494, 1.0, 0', 0x3e22f983],
    ['v_fma_mix_f32 v12, 0.15915494, 1.0, 0 op_sel_hi:[1,1,0]', 0x3e230000],
  ],
  gfx1100: [
    ['v_pk_add_u16 v12, v20, 2.0', 0x40000000],
    ['v_pk_add_f16 v12, v20, 0x12345678', 0x12345678],
    ['v_pk_fmac_f16 v12, 0x40004000, v22', 0x40004000],
    ['v_dot2_f32_f16 v12, 2.0, v22, 1.0', 0x40a00000],
    ['v_dual_dot2acc_f32_f16 v12, 2.0, v22 :: v_dual_mov_b32 v13, 3', 0x40800000, 3],
    ['v_ashrrev_i64 v[12:13], 0, 0x80000000', 0x80000000, -1],
    ['v_lshrrev_b64 v[12:13], 0, 0x80000000', 0x80000000, 0],
  ],
  gfx1201: [
    ['s_cvt_f32_f16 s20, 2.0\nv_mov_b32 v12, s20', 0x40000000],
    ['s_ceil_f16 s20, 0.5\nv_mov_b32 v12, s20', 0x3c00],
    ['s_add_f16 s20, 0.5, 2.0\nv_mov_b32 v12, s20', 0x4100],
  ],
  gfx1250: [
    // An inline bfloat16 is the top half of a single.
    ['v_pk_add_bf16 v12, v20, 2.0 op_sel:[0,1]', 0x40004000],
    ['v_fma_mix_f32_bf16 v12, 0.5, 4.0, 0', 0x40000000],
    ['v_mov_b64 v[12:13], 0x123456789abcdef0', 0x9abcdef0, 0x12345678],
  ],
};

test.each(Object.entries(CONSTANTS))('constants on %s', (gpu, lines) =>
  expectCases(
    gpu,
    lines.map(([line, low, high = 0]) => [line, 64, () => join(32, [BigInt(low), BigInt(high)])]),
    [[0n, 0n, 0n, 0n]],
    { setup: 'v_mov_b32 v20, 0\nv_mov_b32 v21, 0\nv_mov_b32 v22, 0x3c003c00' },
  ),
);

test('both halves of a dual-issue instruction read before either writes', async () => {
  const { read, write } = inMode(f32, 0xf0);
  const cases = [
    ['v_dual_mov_b32 v12, v13 :: v_dual_mov_b32 v13, v12', (_, __, ___, old) => join(32, [old >> 32n, old])],
    [
      'v_dual_cndmask_b32 v12, v0, v2 :: v_dual_add_nc_u32 v13, v1, v12',
      (a, b, _, old, flag) => join(32, [flag ? b : a, (a >> 32n) + old]),
    ],
    [
      'v_dual_fmac_f32 v12, v0, v2 :: v_dual_fmamk_f32 v13, v1, 0x40400000, v5',
      (a, b, c, old) =>
        pair(32, [
          write(add(multiply(read(a), read(b)), read(old))),
          write(add(multiply(read(a >> 32n), 3), read(c >> 32n))),
        ]),
    ],
  ];
  const later = [
    [
      'v_dual_lshrrev_b32 v12, v0, v2 :: v_dual_bitop2_b32 v13, v1, v12 bitop3:0x14',
      (a, b, _, old) => join(32, [as('u32', b) >> (a & 31n), (a >> 32n) ^ old]),
    ],
    [
      'v_dual_cndmask_b32 v12, -v0, v2, vcc_lo :: v_dual_sub_nc_u32 v13, v1, v3',
      (a, b, _, __, flag) => join(32, [flag ? b : a ^ f32.sign, (a >> 32n) - (b >> 32n)]),
    ],
  ];
  const wide = ([line, reference]) => [line, 64, reference];
  await expectCases('gfx1100', cases.map(wide), ROWS);
  await expectCases('gfx1250', [...cases, ...later].map(wide), ROWS);
});

test('a form whose result is not known is refused', async () => {
  const { findings } = await runWave('gfx900', 'v_alignbit_b32 v1, v2, v3, v4 op_sel:[0,0,1,0]');
  expect(findings.map(({ rule }) => rule)).toEqual(['unsupported-instruction']);
});
