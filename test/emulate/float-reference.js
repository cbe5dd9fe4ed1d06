// IEEE 754 arithmetic on exact fractions. A value is a Number, which holds any float, or a fraction [n, d] of BigInts.
import { join } from './integer-reference.js';
import { times } from './sweep.js';

function format(exponentBits, fractionBits) {
  const width = 1 + exponentBits + fractionBits;
  const leastNormal = 1n << BigInt(fractionBits);
  const sign = 1n << BigInt(width - 1);
  const bias = 2 ** (exponentBits - 1) - 1;
  return {
    width,
    fractionBits,
    bias,
    sign,
    leastNormal,
    infinity: sign - leastNormal,
    quiet: leastNormal / 2n,
    values: new Map(),
  };
}

export const FORMATS = { f16: format(5, 10), bf16: format(8, 7), f32: format(8, 23), f64: format(11, 52) };
export const [NEAREST, UP, DOWN, TO_ZERO] = [0, 1, 2, 3];

export const sizeOf = ({ sign }, bits) => bits & (sign - 1n);
export const isNan = (format, bits) => sizeOf(format, bits) > format.infinity;
const isSignalling = (format, bits) => isNan(format, bits) && !(bits & format.quiet);
export const flush = (format, bits) => (sizeOf(format, bits) < format.leastNormal ? bits & format.sign : bits);
const quietNan = (format) =>
  function aQuietNan(bits) {
    return isNan(format, bits) && !isSignalling(format, bits);
  };

/** Many cases read the same operands, so each value is worked out once. */
export function decode(format, bits) {
  if (!format.values.has(bits)) format.values.set(bits, valueOfBits(format, bits));
  return format.values.get(bits);
}

function valueOfBits(format, bits) {
  const { fractionBits, bias, leastNormal, infinity, sign } = format;
  const size = sizeOf(format, bits);
  if (size > infinity) return Number.NaN;
  const exponent = Number(size / leastNormal);
  const significand = Number(size % leastNormal) / 2 ** fractionBits + Math.sign(exponent);
  const value = size === infinity ? Number.POSITIVE_INFINITY : significand * 2 ** (Math.max(exponent, 1) - bias);
  return bits & sign ? -value : value;
}

const lengthOf = (whole) => {
  const digits = whole.toString(16);
  return 4 * digits.length + 28 - Math.clz32(Number.parseInt(digits[0], 16));
};

export const scaled = ([n, d], power) => (power < 0 ? [n, d << BigInt(-power)] : [n << BigInt(power), d]);

export function fraction(value) {
  let [whole, power] = [value, 0];
  for (; !Number.isInteger(whole); power -= 64) whole *= 2 ** 64;
  return scaled([BigInt(whole), 1n], power);
}

export const isOrdinary = (value) => Number.isFinite(value) && value !== 0;

/** The bits of a value other than a NaN. */
export function encode(format, value, rounding = NEAREST, saturates = false) {
  const { fractionBits, bias, leastNormal, infinity, sign } = format;
  if (typeof value === 'number' && !isOrdinary(value))
    return (value ? infinity : 0n) | (1 / value < 0 || value < 0 ? sign : 0n);
  const [n, d] = typeof value === 'number' ? fraction(value) : value;
  const size = [n < 0n ? -n : n, d];
  const guess = lengthOf(size[0]) - lengthOf(d);
  const [above, below] = scaled(size, -guess);
  const exponent = Math.max(above < below ? guess - 1 : guess, 1 - bias);
  const [top, bottom] = scaled(size, fractionBits - exponent);
  const [floor, rest] = [top / bottom, top % bottom];
  const isAway = rounding === (n < 0n ? DOWN : UP);
  const isNearer = 2n * rest > bottom || (2n * rest === bottom && floor % 2n === 1n);
  const bits =
    BigInt(exponent + bias - 1) * leastNormal + floor + BigInt(rounding === NEAREST ? isNearer : isAway && rest > 0n);
  const overflow = (rounding === NEAREST || isAway) && !saturates ? infinity : infinity - 1n;
  return (bits < infinity ? bits : overflow) | (n < 0n ? sign : 0n);
}

export function multiply(a, b) {
  if (!isOrdinary(a) || !isOrdinary(b)) return a * b;
  const [[an, ad], [bn, bd]] = [fraction(a), fraction(b)];
  return [an * bn, ad * bd];
}

export function divide(a, b) {
  if (!isOrdinary(a) || !isOrdinary(b)) return a / b;
  const [[an, ad], [bn, bd]] = [fraction(a * Math.sign(b)), fraction(Math.abs(b))];
  return [an * bd, ad * bn];
}

/** `b` is a Number. Terms that cancel give -0 only when rounding down. */
export function add(a, b, rounding) {
  const isNumber = typeof a === 'number';
  if (!Number.isFinite(b) || (isNumber && !Number.isFinite(a))) return (isNumber ? a : 1) + b;
  if (Object.is(a, b) && b === 0) return b;
  const [[an, ad], [bn, bd]] = [isNumber ? fraction(a) : a, fraction(b)];
  const n = an * bd + bn * ad;
  return n !== 0n ? [n, ad * bd] : rounding === DOWN ? -0 : 0;
}

/** Reads and writes one format as the value `mode` of the MODE register says. */
export function inMode(format, mode) {
  const shift = format.width === 32 ? 0 : 2;
  const [rounding, kept] = format === FORMATS.bf16 ? [NEAREST, 3] : [(mode >> shift) & 3, (mode >> (4 + shift)) & 3];
  const input = (bits) => BigInt.asUintN(format.width, kept & 1 ? bits : flush(format, bits));
  function write(value, direction = rounding) {
    if (Number.isNaN(value)) return quietNan(format);
    const bits = encode(format, value, direction, format.width === 16 && (mode >> 23) & 1);
    return kept & 2 ? bits : flush(format, bits);
  }
  const round = (value) => (Number.isNaN(value) ? value : decode(format, write(value)));
  return { format, rounding, input, read: (bits) => decode(format, input(bits)), write, round };
}

/** The same mode with the denormals of every width flushed. */
export const flushing = (mode) => mode & ~0xf0;

/**
 * The least or greatest of two floats, as bits. `rule` is what a NaN does: `number` and `strict` are the two pairs of
 * IEEE 754-2019, `ieee` is that of 2008, and `plain` treats all NaNs alike.
 */
export function extreme(format, name, rule, a, b, secondNanWins = false) {
  const nans = [a, b].filter((each) => isNan(format, each));
  const signalling = nans.find((each) => isSignalling(format, each));
  if (signalling && (rule === 'ieee' || rule === 'strict')) return signalling | format.quiet;
  if (nans.length === 2) return rule === 'number' ? a | format.quiet : secondNanWins ? b : a;
  if (nans.length === 1) return (rule === 'strict') === (nans[0] === a) ? a : b;
  return encode(format, Math[name](decode(format, a), decode(format, b)));
}

/** Makes three operands, aimed at what goes wrong in rounding. */
function operandMaker(format, { pick, below, between, bits }) {
  const { fractionBits, bias, leastNormal, infinity, quiet, sign } = format;
  const one = BigInt(bias) * leastNormal;
  const signed = (size) => size | pick([0n, sign]);
  const sparse = () => bits(fractionBits) & -(1n << BigInt(below(fractionBits + 1)));
  const someFraction = () =>
    pick([sparse, sparse, () => bits(fractionBits), () => leastNormal - 1n - bits(1), () => bits(2)])();
  const make = (exponent, fractionPart = someFraction()) => {
    const biased = Math.min(exponent + bias, 2 * bias);
    return signed(
      biased > 0 ? BigInt(biased) * leastNormal + fractionPart : (leastNormal + fractionPart) >> BigInt(1 - biased),
    );
  };
  const EDGES = [0n, 0n, 1n, leastNormal - 1n, leastNormal, one - 1n, one, infinity - 1n, infinity, infinity];
  const edge = () =>
    signed(pick([...EDGES, infinity | quiet | bits(3), infinity + 1n + bits(3), infinity | (quiet / 2n)]));
  const anywhere = () => between(-bias - fractionBits, bias);
  const landmark = () =>
    pick([0, 0, 7, 15, 16, 31, 32, -14, -25, -126, -150, 127, -900, -bias, -bias - fractionBits, bias]) +
    between(-2, 2);
  const single = () => pick([edge, () => make(anywhere()), () => make(landmark()), () => make(between(-4, 12))])();
  /** Two exponents with this sum. */
  const factors = (sum) => {
    const first = between(Math.max(sum - bias, 1 - bias - fractionBits), Math.min(sum + bias + fractionBits, bias));
    return [first, sum - first];
  };
  const product = (a, b) => {
    const value = multiply(decode(format, a), decode(format, b));
    return Number.isNaN(value) ? 0n : encode(format, value);
  };
  const at = () => Math.max(Math.min(landmark(), bias + 1), -bias - fractionBits - 2);
  const kinds = [
    () => times(3, edge),
    () => times(3, single),
    // Terms that overlap, are equal, or only just miss each other.
    (e = at(), a = make(e)) => [a, pick([signed(sizeOf(format, a)), make(e - below(fractionBits + 4))]), make(e)],
    // A quotient near a limit.
    (e = at(), [x, y] = factors(e)) => [make(x), make(-y), single()],
    // An addend that cancels the product.
    ([a, b] = factors(at()).map((each) => make(each))) => [a, b, product(a, b) ^ sign ^ bits(1)],
    // A product that may be a tie, with an addend that breaks it.
    (e = at()) => [
      ...factors(e).map((each) => make(each, sparse())),
      make(e - between(fractionBits, 4 * fractionBits)),
    ],
    // A product just short of half the addend's last place, where rounding twice goes wrong.
    (e = at(), [x, y] = factors(Math.max(e, 1 - bias) - fractionBits - 1), k = 1n + bits(2)) => [
      make(x, k),
      make(y - 1, leastNormal - 2n * k),
      make(e),
    ],
  ];
  return () => pick(kinds)();
}

/** Rows for a sweep, with a float in each part of a register. `old` is an exponent. */
export function floatRows(format, count, random) {
  const next = operandMaker(format, random);
  return times(count, () => {
    const parts = times(64 / format.width, next);
    const range = random.pick([8, 2 * format.bias + format.fractionBits + 4, 2 * format.bias, 2 ** 27]);
    const exponent = BigInt(random.between(-range, range - 1)) * (range > 9999 ? 16n : 1n);
    const operand = (i) =>
      join(
        format.width,
        parts.map((part) => part[i]),
      );
    return [...times(3, operand), join(32, [exponent, random.bits(32)])];
  });
}
