import { expect, test } from 'vitest';
import {
  add,
  divide,
  encode,
  FORMATS,
  floatRows,
  flushing,
  inMode,
  multiply,
  NEAREST,
  scaled,
} from '../float-reference.js';
import { expectCases, hex, isaOf, lineOf, newRowsOf, seeded, setMode, times } from '../sweep.js';
import { DX10_CLAMP, FP16_OVERFLOW, IEEE, pair, REFERENCES } from './float-operations.js';

const sourceTypeOf = (op) => /b?f\d\d$/.exec(op)?.[0] ?? 'f32';

/** The cases for a row of the tables. A packed one gets two elements from each source. */
function casesOf(gpu, row) {
  const { op, results, sources, encoding } = row;
  const isPacked = op.startsWith('v_pk_');
  const name = op.replace('v_pk_', 'v_');
  const [pattern, modes, compute] = REFERENCES.find(([each]) => each.test(name)) ?? [];
  expect(pattern, `the reference of ${op}`).toBeDefined();
  const [format, captured] = [FORMATS[sourceTypeOf(op)], pattern.exec(name).slice(1)];
  const width =
    results.length === 0 || results[0].type === 'mask'
      ? 0
      : /^(b?f|i)16$/.test(results[0].type)
        ? 16
        : 32 * results[0].size;
  const literal = encode(format, -1.2345);
  let line = lineOf(gpu, row, hex(literal));
  if (op.includes('ldexp')) line = line.replace(/v2$/, 'v6');
  if (op.startsWith('v_s_')) line = line.replace(/v(?=\d)/g, 's');
  const accumulates = results[0]?.reads && !results[0].merges;
  const move = (i) =>
    encoding.startsWith('SOP') ? `s_mov_b32 s${12 + i}, s${4 + i}` : `v_mov_b32 v${12 + i}, v${4 + i}`;
  if (accumulates) line = [...times(results[0].size, move), line].join('\n');
  const { major } = isaOf(gpu).processor;
  const constantAt = sources.findIndex(({ size }) => size === 0);
  return modes.map((mode) => {
    const unit = inMode(format, mode);
    const one = (a, b, c, old) => {
      const [x, y, z] = [a, b, c].map(unit.read);
      return compute({ major, mode, unit, a, b, c, old, x, y, z }, ...captured);
    };
    const shift = BigInt(format.width);
    const reference = isPacked
      ? (a, b, c) => pair(format.width, [one(a, b, c), one(a >> shift, b >> shift, c >> shift)])
      : (...all) => one(...all.map((each, i) => (i === constantAt ? literal : each)));
    return [`${setMode(mode)}\n${line}`, width, reference];
  });
}

const GPUS = ['gfx700', 'gfx803', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1150', 'gfx1170', 'gfx1201', 'gfx1250'];
const ELSEWHERE = /[fb]p?[468](_|$)|_sr_|_mix|_dot|_div_|trig_preop|interp|cmps?x/;
const isFloat = ({ op, encoding }) =>
  /^(VOP[123C]P?|SOP.)$/.test(encoding) && /_b?f(16|32|64)/.test(op) && !ELSEWHERE.test(op);
const isScalar = ({ op }) => /^(v_)?s_/.test(op);

const sweeps = newRowsOf(GPUS, isFloat).flatMap(([gpu, rows]) =>
  Object.keys(FORMATS).flatMap((type) =>
    ['vector', 'scalar'].flatMap((unit) => {
      const own = rows.filter((row) => sourceTypeOf(row.op) === type && isScalar(row) === (unit === 'scalar'));
      return own.length > 0 ? [[unit, type, gpu, own]] : [];
    }),
  ),
);

test.each(sweeps)('%s operations on %s on %s', (unit, type, gpu, rows) =>
  expectCases(
    gpu,
    rows.flatMap((row) => casesOf(gpu, row)),
    floatRows(FORMATS[type], unit === 'scalar' ? 96 : 256, seeded(1)),
    { scalar: unit === 'scalar' },
  ),
);

const casesNamed = (gpu, names) => names.flatMap((name) => casesOf(gpu, isaOf(gpu).find(name)));

test.each([
  ['gfx942', 'f32', 'v_min_f32 v_max3_f32 v_med3_f32 v_sin_f32'],
  ['gfx1100', 'f32', 'v_min_f32 v_max3_f32 v_med3_f32'],
  ['gfx1030', 'f64', 'v_max_f64'],
  ['gfx1100', 'f16', 'v_max_f16 v_pk_min_f16'],
])('where the rules changed, %s has its own for %s', (gpu, type, names) =>
  expectCases(gpu, casesNamed(gpu, names.split(' ')), floatRows(FORMATS[type], 256, seeded(2))),
);

/** One rare operand sends its group of four lanes down the careful path, so each row also gets a group to itself. */
const alsoInFours = (rows) => [...rows, ...rows.flatMap((row) => times(4, () => row))];

// Without a fused multiply-add in the engine, these are the longest definitions.
test.each(['f16', 'f32', 'f64'])('a fused multiply-add of %s rounds once', (type) => {
  const [format, row] = [FORMATS[type], isaOf('gfx942').find(`v_fma_${type}`)];
  const { read, write } = inMode(format, 0xf0);
  const reference = (a, b, c) => write(add(multiply(read(a), read(b)), read(c), NEAREST));
  const rows = alsoInFours(floatRows(format, 4096, seeded(3)));
  return expectCases('gfx942', [[lineOf('gfx942', row), format.width, reference]], rows);
});

test.each(['f32', 'f64'])('a fused multiply-add of %s sees a product that is just off a tie', (type) => {
  const [format, { between, pick }] = [FORMATS[type], seeded(7)];
  const { read, write } = inMode(format, 0xf0);
  const digits = type === 'f32' ? 24 : 53;
  // (1 + e)(1 - e) is 1 - e², so each product falls short of a few quarters of the addend's last place.
  const rows = times(1024, () => {
    const e = between(1, 8) * 2 ** (3 - digits);
    const addend = pick([1, -1]) * (2 ** (digits - 1) + between(0, 3));
    const factors = [pick([1, -1]) * pick([0.25, 0.5, 0.75, 1.25, 1.5]) * (1 + e), 1 - e];
    return [...factors, addend, 0].map((value) => encode(format, value));
  });
  const reference = (a, b, c) => write(add(multiply(read(a), read(b)), read(c), NEAREST));
  const line = lineOf('gfx942', isaOf('gfx942').find(`v_fma_${type}`));
  return expectCases('gfx942', [[line, format.width, reference]], alsoInFours(rows));
});

const WITH_OUTPUT_MODIFIERS = [
  ['gfx90a', [0, DX10_CLAMP, IEEE | DX10_CLAMP, 0xf0, 0x5f]],
  ['gfx1201', [0, 0xf0, 0x5f]],
].flatMap(([gpu, modes]) => ['f16', 'f32', 'f64'].map((type) => [type, gpu, modes]));

test.each(WITH_OUTPUT_MODIFIERS)('neg, abs, omod and clamp of %s on %s', (type, gpu, modes) => {
  const format = FORMATS[type];
  const line = lineOf(gpu, isaOf(gpu).find(`v_add_${type}`)).replace(/, (v\S+), (\S+)$/, ', -|$1|, -$2');
  const MODIFIERS = [
    ['clamp', 1],
    ['mul:2', 2],
    ['mul:4', 4],
    ['div:2', 0.5],
    ['clamp div:2', 0.5],
  ];
  const cases = modes.flatMap((mode) =>
    MODIFIERS.map(([modifier, factor]) => {
      const unit = inMode(format, mode);
      const scales = factor !== 1 && (gpu === 'gfx1201' || !(mode & (IEEE | 0xa0)));
      const reference = (a, b) => {
        const exact = add(-Math.abs(unit.read(a)), -unit.read(b), unit.rounding);
        // The sum is scaled before it is flushed.
        const sum = inMode(format, scales ? mode | 0xa0 : mode).round(exact);
        const value = scales ? inMode(format, flushing(mode)).round(multiply(sum, factor)) + 0 : sum;
        if (!modifier.includes('clamp')) return unit.write(value);
        const keepsNan = gpu !== 'gfx1201' && !(mode & DX10_CLAMP);
        return unit.write(Number.isNaN(value) && !keepsNan ? 0 : Math.min(Math.max(value, 0), 1));
      };
      return [`${setMode(mode)}\n${line} ${modifier}`, format.width, reference];
    }),
  );
  return expectCases(gpu, cases, floatRows(format, 256, seeded(4)));
});

test.each([
  ['gfx942', 'f16', 'v_mul_f16'],
  ['gfx1250', 'bf16', 'v_pk_mul_bf16'],
])('FP16_OVFL keeps an overflow finite on %s, in %s', (gpu, type, name) => {
  const { read, write } = inMode(FORMATS[type], FP16_OVERFLOW | 0xf0);
  const line = `${setMode(FP16_OVERFLOW | 0xf0)}\n${name} v12, v0, v2`;
  return expectCases(
    gpu,
    [[line, 16, (a, b) => write(multiply(read(a), read(b)))]],
    floatRows(FORMATS[type], 256, seeded(5)),
  );
});

test('a mix rounds its bfloat16 in the mode of halves', () => {
  const [{ read }, { write }] = [inMode(FORMATS.f32, 0xf0), inMode(FORMATS.bf16, 0xf0)];
  const cases = times(4, (rounding) => [
    `${setMode(0xf0 | (rounding << 2))}\nv_fma_mixlo_bf16 v12, v0, 1.0, neg(0)`,
    16,
    (a) => write(read(a), rounding),
  ]);
  return expectCases('gfx1250', cases, floatRows(FORMATS.f32, 128, seeded(7)));
});

/** What LLVM 22 emits for `fdiv`. Where denormals are flushed, it keeps them between the first and the last steps. */
const DIVISIONS = {
  f32: (mode) => `v_div_scale_f32 v20, s[20:21], v2, v2, v0
    v_rcp_f32 v21, v20
    v_div_scale_f32 v22, vcc, v0, v2, v0
    ${setMode(0xf0)}
    v_fma_f32 v23, -v20, v21, 1.0
    v_fmac_f32 v21, v23, v21
    v_mul_f32 v23, v22, v21
    v_fma_f32 v24, -v20, v23, v22
    v_fmac_f32 v23, v24, v21
    v_fma_f32 v20, -v20, v23, v22
    ${setMode(mode)}
    v_div_fmas_f32 v20, v20, v21, v23
    v_div_fixup_f32 v12, v20, v2, v0`,
  f64: () => `v_div_scale_f64 v[20:21], s[20:21], v[2:3], v[2:3], v[0:1]
    v_rcp_f64 v[22:23], v[20:21]
    v_div_scale_f64 v[24:25], vcc, v[0:1], v[2:3], v[0:1]
    ${'v_fma_f64 v[26:27], -v[20:21], v[22:23], 1.0\nv_fmac_f64 v[22:23], v[22:23], v[26:27]\n'.repeat(2)}
    v_mul_f64 v[26:27], v[24:25], v[22:23]
    v_fma_f64 v[20:21], -v[20:21], v[26:27], v[24:25]
    v_div_fmas_f64 v[20:21], v[20:21], v[22:23], v[26:27]
    v_div_fixup_f64 v[12:13], v[20:21], v[2:3], v[0:1]`,
  f16: () => `v_cvt_f32_f16 v20, v2
    v_cvt_f32_f16 v21, v0
    v_rcp_f32 v20, v20
    v_mul_f32 v21, v21, v20
    v_fma_mix_f32 v22, -v2, v21, v0 op_sel_hi:[1,0,1]
    v_fmac_f32 v21, v22, v20
    v_fma_mix_f32 v22, -v2, v21, v0 op_sel_hi:[1,0,1]
    v_mul_f32 v20, v22, v20
    v_and_b32 v20, 0xff800000, v20
    v_add_f32 v20, v20, v21
    v_cvt_f16_f32 v20, v20
    v_div_fixup_f16 v12, v20, v2, v0`,
};

test.each([
  ['f16', 0xf0],
  ['f32', 0xf0],
  ['f32', 0xc0],
  ['f64', 0xf0],
])('the division of %s is correctly rounded in mode %i', (type, mode) => {
  const { format, read, write } = inMode(FORMATS[type], mode);
  const line = `${setMode(mode)}\n${DIVISIONS[type](mode)}\ns_mov_b64 vcc, 0`;
  const reference = (a, b) => [write(divide(read(a), read(b))), false];
  return expectCases('gfx942', [[line, format.width, reference]], alsoInFours(floatRows(format, 4096, seeded(6))));
});

test('the segments of 2/π add up to it', () => {
  // The first 192 bits after the point.
  const TWO_OVER_PI = 0xa2f9836e4e441529fc2757d1f534ddc0db6295993c439041n;
  const cases = times(2, (segment) => [
    `v_trig_preop_f64 v[12:13], v[0:1], ${segment}`,
    64,
    (a) => {
      const end = 53 * (segment + 1) + Math.max(Number(a >> 52n) - 1077, 0);
      return encode(FORMATS.f64, scaled([BigInt.asUintN(53, TWO_OVER_PI >> BigInt(192 - end)), 1n], -end));
    },
  ]);
  return expectCases(
    'gfx942',
    cases,
    times(128, (i) => [BigInt(1030 + i) << 52n, 0n, 0n, 0n]),
  );
});
