// What the operations on floats compute. Each is found by a pattern for its name.
import {
  add,
  decode,
  encode,
  extreme,
  FORMATS,
  flushing,
  fraction,
  inMode,
  isNan,
  isOrdinary,
  multiply,
  NEAREST,
  scaled,
  sizeOf,
  TO_ZERO,
} from '../float-reference.js';
import { as, join } from '../integer-reference.js';
import { times } from '../sweep.js';

const { f16, f32 } = FORMATS;
export const [DX10_CLAMP, IEEE, FP16_OVERFLOW] = [1 << 8, 1 << 9, 1 << 23];

/** The other widths get another rounding and other denormals, so that a mix-up shows. */
const modeOf = (rounding, denormals) =>
  rounding | (((rounding + 1) & 3) << 2) | (denormals << 4) | ((3 - denormals) << 6);
const ALL_MODES = times(16, (i) => modeOf(i & 3, i >> 2));
const SOME_MODES = times(4, (i) => modeOf(i, 3 - i) | (i & 1 ? IEEE : 0));
const TWO_MODES = [0xf0, 0];

const roundToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const WHOLE = { ceil: Math.ceil, floor: Math.floor, trunc: Math.trunc, rndne: roundToEven };

function toInteger(type, value) {
  const limit = 2 ** (type.slice(1) - (type[0] === 'i' ? 1 : 0));
  return BigInt(Math.min(Math.max(Math.trunc(value) || 0, type[0] === 'i' ? -limit : 0), limit - 1));
}

const toNormalized = (type, value) => {
  const scale = type === 'i16' ? 32767 : 65535;
  return toInteger(type, roundToEven(Math.max(value, -1) * scale));
};

function frexp(value) {
  let [size, exponent] = [value, 0];
  for (; Math.abs(size) >= 1; exponent++) size /= 2;
  for (; Math.abs(size) < 0.5; exponent--) size *= 2;
  return [size, exponent];
}

/** Which of less, equal, greater and unordered make each comparison true. */
const RELATIONS = {
  f: '',
  lt: '<',
  eq: '=',
  le: '<=',
  gt: '>',
  lg: '<>',
  ge: '>=',
  o: '<=>',
  u: '?',
  t: '<=>?',
  tru: '<=>?',
};
function compare(name, x, y) {
  const relation = x < y ? '<' : x > y ? '>' : x === y ? '=' : '?';
  return name in RELATIONS ? RELATIONS[name].includes(relation) : !RELATIONS[name.slice(1)].includes(relation);
}

function classOf(format, bits) {
  if (isNan(format, bits)) return bits & format.quiet ? 1n : 0n;
  const step = BigInt([1n, format.leastNormal, format.infinity].filter((each) => sizeOf(format, bits) >= each).length);
  return bits & format.sign ? 5n - step : 6n + step;
}

function cube(name, x, y, z) {
  const [X, Y, Z] = [x, y, z].map(Math.abs);
  const axis = Z >= X && Z >= Y ? 2 : Y >= X ? 1 : 0;
  const face = 2 * axis + Number([x, y, z][axis] < 0);
  return { id: face, sc: [-z, z, x, x, x, -x][face], tc: [-y, -y, z, -z, -y, -y][face], ma: 2 * [x, y, z][axis] }[name];
}

/** Some operations pass a NaN on as it is. */
const orAnyNan = ({ format, write }, value) => (Number.isNaN(value) ? (bits) => isNan(format, bits) : write(value));

function choose({ major, mode, unit, a, b, c }, steps, family) {
  const rule = { imum: 'strict', _num: 'number' }[family] ?? (mode & IEEE ? 'ieee' : 'plain');
  const [x, y, z] = [a, b, c].map((bits) => (major < 9 ? BigInt.asUintN(unit.format.width, bits) : unit.input(bits)));
  const of = (name) => (p, q) => extreme(unit.format, name, rule, p, q, major < 11 && !family);
  if (steps[0] !== 'med') return steps.reduce((result, name, i) => of(name)(result, [y, z][i]), x);
  if ([x, y, z].some((bits) => isNan(unit.format, bits))) return [x, y, z].reduce(of('min'));
  // Among zeros of both signs, the manuals' median is not the one in the middle.
  const middle = [x, y, z].map((bits) => decode(unit.format, bits)).sort((p, q) => Number(p > q) - Number(p < q))[1];
  return (bits) => decode(unit.format, bits) === middle;
}

const APPROXIMATED = {
  rcp: (x) => 1 / x,
  rsq: (x) => 1 / Math.sqrt(x),
  sqrt: Math.sqrt,
  exp: (x) => 2 ** x,
  log: Math.log2,
  tanh: Math.tanh,
  sin: (x) => Math.sin(2 * Math.PI * (x % 1)),
  cos: (x) => Math.cos(2 * Math.PI * (x % 1)),
};

function approximate({ major, mode, unit: { format }, a }, name, variant) {
  const isPeriodic = name === 'sin' || name === 'cos';
  const unit = inMode(format, format === f32 && !isPeriodic && name !== 'tanh' ? flushing(mode) : mode);
  const x = unit.read(a);
  const exact = APPROXIMATED[name](isPeriodic && major < 9 && Math.abs(x) > 256 ? 0 * x : x);
  const nearest = unit.write(exact, NEAREST);
  if (typeof nearest === 'function') return nearest;
  if (sizeOf(format, nearest) === format.infinity) {
    return { _clamp: nearest - 1n, _legacy: name[0] === 'r' ? nearest & format.sign : nearest }[variant] ?? nearest;
  }
  // The reference's own π is inexact, which shows where a sine should be zero.
  const slack = isPeriodic && Math.abs(x) >= 0.25 ? 2 ** -50 : -1;
  return function withinOneUlp(bits) {
    const distance = sizeOf(format, nearest) === 0n ? 0n : 1n;
    return (bits >= nearest - distance && bits <= nearest + distance) || Math.abs(decode(format, bits) - exact) < slack;
  };
}

const zeroRule = (x, y) => (x === 0 || y === 0 ? 0 : multiply(x, y));
const TYPE = '(?:b?f16|f32|f64)';

/** A pattern, the modes to try, and a function of the operands `x`, `y` and `z`, their bits, and what was captured. */
export const REFERENCES = [
  [`add_${TYPE}`, ALL_MODES, ({ x, y, unit }) => unit.write(add(x, y, unit.rounding))],
  [`sub_${TYPE}`, SOME_MODES, ({ x, y, unit }) => unit.write(add(x, -y, unit.rounding))],
  [`subrev_${TYPE}`, SOME_MODES, ({ x, y, unit }) => unit.write(add(y, -x, unit.rounding))],
  [`mul_${TYPE}`, ALL_MODES, ({ x, y, unit }) => unit.write(multiply(x, y))],
  [`fma_${TYPE}`, ALL_MODES, ({ x, y, z, unit }) => unit.write(add(multiply(x, y), z, unit.rounding))],
  [
    `fma(?:c|ak|mk|_legacy)_${TYPE}`,
    SOME_MODES,
    ({ x, y, z, unit }) => unit.write(add(multiply(x, y), z, unit.rounding)),
  ],
  ['mul_dx9_zero_f32', SOME_MODES, ({ x, y, unit }) => unit.write(zeroRule(x, y))],
  [
    '(fma|ma)(?:d|c|dak|dmk)?(_legacy|_dx9_zero)?_f(..)',
    SOME_MODES,
    ({ a, b, c, mode, unit: { format } }, name, variant, width) => {
      const { read, round, write, rounding } = inMode(format, flushing(mode));
      const product = (variant && width === '32' ? zeroRule : multiply)(read(a), read(b));
      return write(add(name === 'fma' ? product : round(product), read(c), rounding));
    },
  ],
  [
    'mullit_f32',
    TWO_MODES,
    ({ x, y, z, unit }) => (y > decode(f32, 0xff7fffffn) && z > 0 ? unit.write(zeroRule(x, y)) : 0xff7fffffn),
  ],
  [
    'ldexp_f(..)',
    ALL_MODES,
    ({ x, old, unit }, width) => {
      const power = Math.min(Math.max(Number(as(width === '16' ? 'i16' : 'i32', old)), -3000), 3000);
      return unit.write(isOrdinary(x) ? scaled(fraction(x), power) : x);
    },
  ],
  [`(ceil|floor|trunc|rndne)_${TYPE}`, SOME_MODES, ({ x, unit }, name) => unit.write(WHOLE[name](x))],
  [
    `fract_${TYPE}`,
    SOME_MODES,
    ({ x, unit }) => {
      const bits = unit.write(add(x, -Math.floor(x), unit.rounding));
      return bits === encode(unit.format, 1) ? bits - 1n : bits;
    },
  ],
  [`frexp_mant_${TYPE}`, TWO_MODES, ({ x, unit }) => orAnyNan(unit, isOrdinary(x) ? frexp(x)[0] : x)],
  [`frexp_exp_i.._${TYPE}`, TWO_MODES, ({ x }) => BigInt(isOrdinary(x) ? frexp(x)[1] : 0)],
  [
    'cube(..)_f32',
    TWO_MODES,
    ({ a, b, c }, name, unit = inMode(f32, 0)) => orAnyNan(unit, cube(name, ...[a, b, c].map(unit.read))),
  ],

  ['cmpx?_class_f..', TWO_MODES, ({ a, b, unit }) => [0n, ((b >> classOf(unit.format, a)) & 1n) === 1n]],
  ['cmps?x?_(\\w+)_f..', TWO_MODES, ({ x, y }, name) => [0n, compare(name, x, y)]],
  [
    `(min|max)(imum)?(3|min|max)?(?:imum)?(_num)?_${TYPE}`,
    SOME_MODES,
    (all, first, strict, second, number) =>
      choose(all, second ? [first, second === '3' ? first : second] : [first], strict ?? number),
  ],
  ['med3(_num)?_f..', SOME_MODES, (all, family) => choose(all, ['med'], family)],
  ['min_legacy_f32', TWO_MODES, ({ x, y, unit }) => orAnyNan(unit, [y, x][Number(x < y)])],
  ['max_legacy_f32', TWO_MODES, ({ x, y, unit }) => orAnyNan(unit, [y, x][Number(x >= y)])],

  [`cvt_(f..)_${TYPE}`, ALL_MODES, ({ x, mode }, to) => inMode(FORMATS[to], mode).write(x)],
  [
    'cvt_(f..)_([iu]\\d\\d)',
    SOME_MODES,
    ({ a, mode }, to, from) => inMode(FORMATS[to], mode).write(Number(as(from, a))),
  ],
  ['cvt_f32_ubyte(.)', [0], ({ a }, at) => encode(f32, Number(as('u8', a >> BigInt(8 * at))))],
  ['cvt_off_f32_i4', [0], ({ a }) => encode(f32, Number(as('i4', a)) / 16)],
  ['cvt_hi_f32_f16', TWO_MODES, ({ a, mode }) => inMode(f32, mode).write(inMode(f16, mode).read(a >> 16n))],
  ['cvt_([iu]..)_f..', TWO_MODES, ({ x }, type) => toInteger(type, x)],
  ['cvt_floor_i32_f32', TWO_MODES, ({ x }) => toInteger('i32', Math.floor(x))],
  ['cvt_nearest_i32_f32', TWO_MODES, ({ x }) => toInteger('i32', Math.round(x))],
  ['cvt_norm_(...)_f16', TWO_MODES, ({ x }, type) => toNormalized(type, x)],
  ['cvt_pk_norm_(...)_f..', TWO_MODES, ({ x, y }, type) => join(16, [toNormalized(type, x), toNormalized(type, y)])],
  ['cvt_pk_([iu]16)_f32', TWO_MODES, ({ x, y }, type) => join(16, [toInteger(type, x), toInteger(type, y)])],
  [
    'cvt_pk(accum)?_u8_f32',
    [0xf0],
    ({ x, b, c, old }, accumulates, at = 8n * (b & 3n)) =>
      ((accumulates ? old : c) & ~(0xffn << at)) | (toInteger('u8', roundToEven(x)) << at),
  ],
  [
    'cvt_pk(_rtz)?_(b?f16)_f32',
    SOME_MODES,
    ({ x, y, mode }, truncates, to) =>
      pair(
        16,
        [x, y].map((each) => inMode(FORMATS[to], mode).write(each, truncates ? TO_ZERO : NEAREST)),
      ),
  ],
  ['pack_b32_f16', TWO_MODES, ({ x, y, unit }) => pair(16, [orAnyNan(unit, x), orAnyNan(unit, y)])],

  [`(?:s_)?(${Object.keys(APPROXIMATED).join('|')})(_iflag|_legacy|_clamp)?_${TYPE}`, TWO_MODES, approximate],
].map(([pattern, ...rest]) => [new RegExp(`^[sv]_${pattern}$`), ...rest]);

const accepts = (wanted, bits) => (typeof wanted === 'function' ? wanted(bits) : wanted === bits);
export const pair = (width, halves) =>
  function bothHalves(bits) {
    return halves.every((wanted, i) => accepts(wanted, BigInt.asUintN(width, bits >> BigInt(width * i))));
  };
