/** Division of integers, for which the GPU has no instruction. */
import type { Builder } from '../ir/builder.js';
import { FloatBuilder } from '../ir/float-builder.js';
import { exponentOf, unextended } from '../ir/fold/integers.js';
import { mulHighLong } from '../ir/long-products.js';
import { Format, type Node, Op, Relation } from '../ir/node.js';

/** Gives the quotient and the remainder. What is not wanted is removed later. */
type Division = (b: Builder, x: Node, y: Node) => [quotient: Node, remainder: Node];

const withRemainder = (b: Builder, x: Node, y: Node, quotient: Node): [Node, Node] => [
  quotient,
  b.sub(x, b.mul(quotient, y)),
];

const scalarIfUniform = (b: Builder, word: Node): Node => b.node(Op.PreferScalar, 1, [word]);

/** The least shift with which a rounded-up reciprocal is exact for all dividends up to `most` (Granlund and Montgomery). */
function magicFor(divisor: bigint, most: bigint, width: number): [factor: bigint, shift: number] {
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(width + shift);
    const factor = power / divisor + 1n;
    if ((factor * divisor - power) * most < power) return [factor, shift];
  }
}

const byConstant: Division = (b, x, y) => {
  const width = 32 * x.size;
  const [factor, shift] = magicFor(
    y.bits,
    Number.isFinite(x.most) ? BigInt(x.most) : (1n << BigInt(width)) - 1n,
    width,
  );
  const high = x.size === 1 ? b.mulHigh(x, b.integer(factor, 1)) : mulHighLong(b, x, b.integer(factor, 2));
  if (factor >> BigInt(width) === 0n) return withRemainder(b, x, y, b.lshr(high, shift));
  // The factor has one bit more than a register, so the dividend is added once more, in a way that cannot overflow.
  return withRemainder(b, x, y, b.lshr(b.add(b.lshr(b.sub(x, high), 1), high), shift - 1));
};

function corrected(b: Builder, [quotient, remainder]: [Node, Node], y: Node): [Node, Node] {
  const isShort = b.compare(remainder, Relation.GreaterOrEqual, y);
  return [b.select(isShort, b.add(quotient, 1), quotient), b.select(isShort, b.sub(remainder, y), remainder)];
}

const ofWords: Division = (b, x, y) => {
  const f = new FloatBuilder(b, Format.F32);
  const reciprocal = f.compute('rcp_iflag', b.compute('v_cvt_f32_u32', y));
  // Half a unit keeps so small a quotient further from the integers than the reciprocal's error could take it.
  if (x.most < 2 ** 20) {
    const quotient = f.compute('cvt_u32', f.mul(f.add(b.compute('v_cvt_f32_u32', x), 0.5), reciprocal));
    return withRemainder(b, x, y, b.bounded(scalarIfUniform(b, quotient), 2 ** 20));
  }
  // The estimate of 2³²/y is never too large. One step of Newton's method then leaves the quotient at most two short.
  const estimate = scalarIfUniform(b, f.compute('cvt_u32', f.mul(reciprocal, 2 ** 32 - 512)));
  const inverse = b.add(estimate, b.mulHigh(estimate, b.mul(b.sub(0, y), estimate)));
  return corrected(b, corrected(b, withRemainder(b, x, y, b.mulHigh(x, inverse)), y), y);
};

/** Doubles give 48 bits of the quotient, and then the rest of it. The reciprocal is made a little small, so both fall short. */
const ofLongs: Division = (b, x, y) => {
  const f = new FloatBuilder(b, Format.F64);
  const toDouble = (long: Node) =>
    f.fma(b.compute('v_cvt_f64_u32', b.high(long)), 2 ** 32, b.compute('v_cvt_f64_u32', b.extract(long, 0)));
  const toWord = (double: Node) => scalarIfUniform(b, f.compute('cvt_u32', double));
  const reciprocal = f.mul(f.reciprocal(toDouble(y), 2), 1 - 2 ** -49);
  const estimate = f.mul(toDouble(x), reciprocal);
  const upper = f.compute('floor', f.mul(estimate, 2 ** -32));
  const [most, rest] = withRemainder(b, x, y, b.tuple([toWord(f.fma(upper, -(2 ** 32), estimate)), toWord(upper)]));
  const [more, remainder] = withRemainder(b, rest, y, b.extend(toWord(f.mul(toDouble(rest), reciprocal))));
  return corrected(b, [b.add(most, more), remainder], y);
};

const unsigned: Division = (b, x, y) => {
  const exponent = exponentOf(y);
  if (exponent !== undefined) return [b.lshr(x, exponent), b.and(x, b.integer(y.bits - 1n, y.size))];
  if (x.size === 2 && Math.max(x.most, y.most) < 2 ** 32) {
    const [quotient, remainder] = unsigned(b, b.low(x), b.low(y));
    return [b.extend(quotient), b.extend(remainder)];
  }
  return (y.isConstant && !y.is(0) ? byConstant : x.size === 1 ? ofWords : ofLongs)(b, x, y);
};

/** By a positive constant. The product rounds down, so a negative dividend needs one more. */
function signedByConstant(b: Builder, x: Node, y: Node): Node {
  const width = 32 * x.size;
  const exponent = exponentOf(y);
  if (exponent === 0) return x;
  if (exponent !== undefined) return b.ashr(b.add(x, b.lshr(b.ashr(x, width - 1), width - exponent)), exponent);
  const [factor, shift] = magicFor(y.bits, 1n << 31n, 32);
  const high = b.mulHigh(x, b.integer(factor, 1), true);
  return b.add(b.ashr(factor >> 31n ? b.add(high, x) : high, shift), b.lshr(x, 31));
}

const signed: Division = (b, x, y) => {
  const top = 32 * x.size - 1;
  if (y.isConstant && y.most > 0 && y.most < 2 ** 31 && (x.size === 1 || exponentOf(y) !== undefined))
    return withRemainder(b, x, y, signedByConstant(b, x, y));
  const [xSign, ySign] = [b.ashr(x, top), b.ashr(y, top)];
  const negatedIf = (sign: Node, value: Node) => b.sub(b.xor(value, sign), sign);
  const magnitude = (value: Node, sign: Node): Node => {
    const word = value.size === 1 ? value : unextended(b, value, true);
    if (!word) return negatedIf(sign, value);
    const size = b.binary(Op.SMax, word, b.sub(0, word));
    return value.size === 1 ? size : b.extend(size);
  };
  const [quotient, remainder] = unsigned(b, magnitude(x, xSign), magnitude(y, ySign));
  return [negatedIf(b.xor(xSign, ySign), quotient), negatedIf(xSign, remainder)];
};

export function expandDivision(b: Builder, { op, args: [x, y] }: Node): Node {
  return (op >= Op.SDiv ? signed : unsigned)(b, x, y)[op === Op.UDiv || op === Op.SDiv ? 0 : 1];
}
