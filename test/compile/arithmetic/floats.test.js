import { describe, expect, test } from 'vitest';
import { instructionsOf } from '../harness.js';
import { computation, intrinsic, ofPairs, onNumbers, testOnTargets } from './cases.js';
import {
  decode,
  encode,
  FLOAT_TYPES,
  fractionBitsOf,
  leastNormalOf,
  lengthOf,
  magnitude,
  partsOf,
  rounded,
  signBit,
  signed,
  widthOf,
} from './numbers.js';

const withSignOf = (size, x) => (x < 0 || Object.is(x, -0) ? -Math.abs(size) : Math.abs(size));
const roundAway = (x) => withSignOf(Math.round(Math.abs(x)), x);
const roundEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * roundAway(x / 2) : roundAway(x));
const isOrdinary = (x) => Number.isFinite(x) && x !== 0;
const overNaN = (choose) => (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : choose(x, y));

function exactCases(type) {
  const call = (name, compute, arity = compute.length) =>
    intrinsic(type, name, new Array(arity).fill(type), onNumbers(type, compute));
  const field = (result, name, whole, at, reference) =>
    intrinsic(result, name, [type], reference, { whole, field: at });
  const exponentOf = (bits) => {
    const [whole, exponent] = partsOf(type, bits);
    return whole === 0n ? 0 : lengthOf(magnitude(whole)) + exponent;
  };
  const scaled = (bits, power) => {
    const [whole, exponent] = partsOf(type, bits);
    const bounded = Math.min(Math.max(power, -5000), 5000);
    return isOrdinary(decode(type, bits)) ? rounded(type, whole, exponent + bounded) : decode(type, bits);
  };
  const fused = (...args) => {
    const [x, y, z] = args.map((bits) => decode(type, bits));
    if (![x, y].every(isOrdinary)) return x * y + z;
    if (!Number.isFinite(z)) return z;
    const [[a, p], [b, q], [c, r]] = args.map((bits) => partsOf(type, bits));
    const least = Math.min(p + q, r);
    return rounded(type, ((a * b) << BigInt(p + q - least)) + (c << BigInt(r - least)), least);
  };
  const classOf = (bits) => {
    const x = decode(type, bits);
    if (Number.isNaN(x)) return Number((bits >> BigInt(fractionBitsOf(type) - 1)) & 1n);
    const rank = x === 0 ? 0 : Math.abs(x) < leastNormalOf(type) ? 1 : Number.isFinite(x) ? 2 : 3;
    return bits & signBit(type) ? 5 - rank : 6 + rank;
  };
  const zeros = { rows: [0n, signBit(type)].map((zero) => [zero, zero ^ signBit(type)]) };
  const extremes = { num: overNaN, imumnum: overNaN, imum: (choose) => choose };
  return [
    ...['floor', 'ceil', 'trunc', 'sqrt'].map((name) => call(name, Math[name])),
    call('rint', roundEven),
    call('round', roundAway),
    call('canonicalize', (x) => x),
    intrinsic(type, 'copysign', [type, type], (x, y) => (x & ~signBit(type)) | (y & signBit(type))),
    intrinsic(type, 'fma', [type, type, type], fused),
    ...['min', 'max'].flatMap((stem) =>
      Object.entries(extremes).map(([end, of]) => ({ ...call(stem + end, of(Math[stem]), 2), ...zeros })),
    ),
    computation(
      type,
      [type, type, type],
      `%a = call ${type} @llvm.maxnum(${type} %0, ${type} %1)\n%r = call ${type} @llvm.maxnum(${type} %a, ${type} %2)`,
      onNumbers(type, (...args) => args.reduce(overNaN(Math.max))),
    ),
    computation(
      type,
      [type],
      `%a = call ${type} @llvm.maxnum(${type} %0, ${type} 0.5)\n%r = call ${type} @llvm.minnum(${type} %a, ${type} 3.0)`,
      onNumbers(type, (x) => Math.min(overNaN(Math.max)(x, 0.5), 3)),
    ),
    ...['i8', 'i32', 'i64'].map((integer) =>
      intrinsic(type, 'ldexp', [type, integer], (x, power) => scaled(x, Number(signed(integer, power)))),
    ),
    field(type, 'frexp', `{${type}, i32}`, 0, (x) => scaled(x, -exponentOf(x))),
    field('i32', 'frexp', `{${type}, i32}`, 1, (x) => (Number.isFinite(decode(type, x)) ? exponentOf(x) : undefined)),
    field(
      type,
      'modf',
      `{${type}, ${type}}`,
      0,
      onNumbers(type, (x) => withSignOf(Math.abs(x) === Number.POSITIVE_INFINITY ? 0 : x % 1, x)),
    ),
    ...[0x155, 0x0f1, 0x333, 0x2].map((mask) =>
      intrinsic('i1', 'is.fpclass', [type, `i32 ${mask}`], (x) => (mask >> classOf(x)) & 1),
    ),
    ...Object.entries({
      fadd: (x, y) => x + y,
      fmul: (x, y) => x * y,
      fdiv: (x, y) => x / y,
      frem: (x, y) => x % y,
    }).map(([opcode, compute]) =>
      computation(type, [type, type], `%r = ${opcode} ${type} %0, %1`, onNumbers(type, compute)),
    ),
    ...[4, 3].map((y) =>
      computation(
        type,
        [type],
        `%r = fdiv ${type} %0, ${y}.0`,
        onNumbers(type, (x) => x / y),
      ),
    ),
  ];
}

const INTEGERS = ['i1', 'i8', 'i32', 'i40', 'i64', 'i128'];

function integerConversions(type, integer, prefix) {
  const least = prefix === 's' ? -signBit(integer) : 0n;
  const most = least + 2n * signBit(integer) - 1n;
  const saturated = (x) => (Number.isNaN(x) ? 0n : x < least ? least : x > most ? most : BigInt(Math.trunc(x)));
  const within = (x) => (Math.trunc(x) >= least && Math.trunc(x) <= most ? saturated(x) : undefined);
  const toFloat = (bits) => rounded(type, prefix === 's' ? signed(integer, bits) : bits, 0);
  // Just above a tie, by a bit that a first rounding would lose.
  const aboveTies = [31, 38, 62, 126].map((top) => [
    BigInt.asUintN(widthOf(integer), (1n << BigInt(top)) + (1n << BigInt(top - fractionBitsOf(type) - 1)) + 1n),
  ]);
  return [
    computation(integer, [type], `%r = fpto${prefix}i ${type} %0 to ${integer}`, onNumbers(type, within)),
    intrinsic(integer, `fpto${prefix}i.sat`, [type], onNumbers(type, saturated)),
    computation(type, [integer], `%r = ${prefix}itofp ${integer} %0 to ${type}`, toFloat, { rows: aboveTies }),
  ];
}

/** Whether a magnitude that is cut short is rounded up, given the sign. */
const DIRECTIONS = {
  towardzero: () => () => false,
  upward: (x) => () => x > 0,
  downward: (x) => () => x < 0,
  tonearestaway: () => (rest, half) => rest >= half,
};

function floatConversions(from, to) {
  const same = onNumbers(from, (x) => x);
  if (widthOf(from) === widthOf(to)) return [];
  if (widthOf(from) < widthOf(to)) return computation(to, [from], `%r = fpext ${from} %0 to ${to}`, same);
  const ties = [1, 3, -1].map((odd) => encode(from, Math.sign(odd) + odd * 2 ** (-fractionBitsOf(to) - 1)));
  const rows = ties.flatMap((tie) => [[tie - 1n], [tie], [tie + 1n]]);
  return [
    computation(to, [from], `%r = fptrunc ${from} %0 to ${to}`, same, { rows }),
    ...Object.entries(DIRECTIONS).map(([mode, direction]) => {
      const reference = onNumbers(from, (x) => (Number.isNaN(x) ? x : encode(to, x, direction(x))));
      return intrinsic(to, 'fptrunc.round', [from, `metadata !"round.${mode}"`], reference, { rows });
    }),
  ];
}

const conversionCases = (type) => [
  ...INTEGERS.flatMap((integer) => ['s', 'u'].flatMap((prefix) => integerConversions(type, integer, prefix))),
  ...FLOAT_TYPES.flatMap((to) => floatConversions(type, to)),
  ...Object.entries({ llround: roundAway, llrint: roundEven }).map(([name, round]) =>
    intrinsic(
      'i64',
      name,
      [type],
      onNumbers(type, (x) => (Math.abs(x) < 2 ** 63 ? BigInt(round(x)) : undefined)),
    ),
  ),
];

const FUNCTIONS = {
  exp2: (x) => 2 ** x,
  exp: Math.exp,
  exp10: (x) => 10 ** x,
  log2: Math.log2,
  log: Math.log,
  log10: Math.log10,
};

/** Unlike JavaScript's, C's power of one is always one. */
const power = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Number.POSITIVE_INFINITY) ? 1 : x ** y);

function approximateCases(type) {
  const call = (name, parameters, compute, options) =>
    intrinsic(type, name, parameters, onNumbers(type, compute), options);
  const rows = [-149.5, -140, -126.5, -100, -88, -40, 38.5, 88.7, 127.9].map((x) => [encode(type, x)]);
  const nearZero = (compute) => (x) => (Number.isFinite(x) && Math.abs(x) > 16 ? undefined : compute(x));
  const moderate = (compute) => (x, y) =>
    isOrdinary(x) && Math.abs(Math.log2(Math.abs(x))) > 12 ? undefined : compute(x, y);
  const smallPower = (x, n) => moderate((a, b) => a ** b)(decode(type, x), Number(signed('i32', n)));
  return [
    ...Object.entries(FUNCTIONS).flatMap(([name, compute]) => [
      call(name, [type], compute, { ulps: 1, rows }),
      call(name, [type], compute, { ulps: type === 'float' ? 128 : 1, rows, flags: 'afn' }),
    ]),
    ...['sin', 'cos'].map((name) => call(name, [type], nearZero(Math[name]), { ulps: 1, absolute: 2e-6 })),
    call('pow', [type, type], power, { ulps: type === 'float' ? 200 : 1 }),
    intrinsic(type, 'powi', [type, 'i32'], smallPower, {
      ulps: 8,
      limit: ([x, n]) => [x, BigInt.asUintN(32, (n % 19n) - 9n)],
    }),
    intrinsic(type, 'powi', [type, 'i32 -5'], (x) => smallPower(x, -5n), { ulps: 4 }),
  ];
}

const isModerate = (x) => Math.abs(x) > 2 ** -100 && Math.abs(x) < 2 ** 100;

/** `flush` is what the denormal mode does to a single. */
function relaxedCases(flush) {
  const quotient = (x, y) => flush(Math.fround(flush(x) / flush(y)));
  const root = onNumbers('float', (x) => Math.sqrt(flush(x)));
  const divide = (type, operands, compute, ulps) =>
    computation(type, [type, type], `%r = fdiv ${operands}`, onNumbers(type, compute), { ulps });
  const rough = (x, y) => ([x, y, x / y].every(isModerate) ? x / y : undefined);
  const unlessTiny = (compute) => (x, y) => (flush(compute(x, y) / 2) === 0 ? undefined : compute(x, y));
  return [
    divide('float', 'float %0, %1', quotient, 0),
    divide('float', 'float %0, %1, !fpmath !0', unlessTiny(quotient), 2),
    divide('float', 'float -1.0, %0, !fpmath !1', (x) => quotient(-1, x), 1),
    divide(
      'float',
      'arcp float %0, 3.0',
      unlessTiny((x) => quotient(x, 3)),
      1,
    ),
    ...FLOAT_TYPES.map((type) => divide(type, `afn ${type} %0, %1`, rough, 2)),
    intrinsic('float', 'sqrt', ['float'], root),
    intrinsic('float', 'sqrt', ['float'], root, { ulps: 1, metadata: ', !fpmath !1' }),
    intrinsic('float', 'canonicalize', ['float'], onNumbers('float', flush)),
  ];
}

const flushed = (x) => (Math.abs(x) < leastNormalOf('float') ? withSignOf(0, x) : x);

function pairCases() {
  const V = '<2 x half>';
  const ofHalves = (step, compute) =>
    ofPairs('half', step, (x, y) => {
      const result = onNumbers('half', compute)(x, y);
      return Number.isNaN(result) ? undefined : encode('half', result);
    });
  return [
    ofHalves(`call ${V} @llvm.maxnum(${V} %x, ${V} %y)`, overNaN(Math.max)),
    ofHalves(`call ${V} @llvm.minnum(${V} %x, ${V} splat (half 1.0))`, (x) => overNaN(Math.min)(x, 1)),
    ofPairs('half', `call ${V} @llvm.maxnum(${V} %x, ${V} <half 2.0, half 0.0>)`, (x, _, i) =>
      encode('half', overNaN(Math.max)(decode('half', x), [2, 0][i])),
    ),
    ofHalves(`call ${V} @llvm.minimum(${V} %x, ${V} %y)`, Math.min),
    ofHalves(`call ${V} @llvm.fabs(${V} %x)`, (x) => Math.abs(x)),
    ofHalves(`fneg ${V} %x`, (x) => -x),
  ];
}

describe.each([
  ['computes exactly', FLOAT_TYPES.map(exactCases), ''],
  ['converts', FLOAT_TYPES.map(conversionCases), ''],
  ['approximates', ['half', 'bfloat', 'float'].map(approximateCases), ''],
  ['computes pairs of halves', [pairCases()], ''],
  ['is as exact as flags ask', [relaxedCases((x) => x)], ''],
  ['flushes denormals', [relaxedCases(flushed)], '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'],
])('%s', (_, groups, attributes) => testOnTargets(groups, attributes));

test('quiets only what may be a signalling NaN', () => {
  const extremes = (gpu, flags) =>
    instructionsOf(
      `define float @f(float %x, float %y) {
  %sum = fadd float %x, %y
  %inner = call ${flags} float @llvm.maxnum.f32(float %sum, float %y)
  %outer = call ${flags} float @llvm.maxnum.f32(float %inner, float 2.0)
  ret float %outer
}`,
      gpu,
    ).flatMap((line) => line.match(/v_max3?/g) ?? []);
  expect(extremes('gfx900', '')).toEqual(['v_max', 'v_max3']);
  expect(extremes('gfx900', 'nnan')).toEqual(['v_max3']);
  expect(extremes('gfx1201', '')).toEqual(['v_max3']);
});

test('a function that runs in the denormal mode of its caller divides exactly in either', () => {
  const text = (mode) => `define float @f(float %x, float %y) "denormal-fp-math-f32"="${mode}" {
  %r = fdiv float %x, %y
  ret float %r
}`;
  // The sequence for singles needs denormals, and that for doubles meets none.
  expect(instructionsOf(text('ieee'), 'gfx900').join()).toContain('v_div_fmas_f32');
  expect(instructionsOf(text('dynamic'), 'gfx900').join()).toContain('v_div_fmas_f64');
});
