/** Integer arithmetic that reports its overflow, saturates, or has a fixed point. */
import type { Builder } from '../../../ir/builder.js';
import { type Node, Op, Relation } from '../../../ir/node.js';
import { negatedIf } from '../../arithmetic/conversions.js';
import {
  arithmetic,
  clamped,
  compareAny,
  extended,
  integerBinary,
  integerCompare,
  limitsOf,
  resized,
  shiftedPair,
  signOf,
} from '../../arithmetic/integers.js';
import { fromBit, sizeOfBits } from '../../values.js';
import { type Call, type Intrinsic, type Intrinsics, immediate, lanewise } from '../intrinsic.js';
import { asWords, converting, integerwise, pairwise, requireTypes, widthOf } from './elements.js';

/** A result that has wrapped, and whether it has. */
type Checked = [result: Node, overflows: Node];

const differ = (b: Builder, x: Node, y: Node): Node => compareAny(b, x, Relation.Unequal, y);

const isNegative = (b: Builder, x: Node): Node => b.lt(b.extract(x, x.size - 1), 0, true);

/** Both halves of the product of two integers that fill their words. */
function fullProduct(b: Builder, x: Node, y: Node, signed: boolean): [low: Node, high: Node] {
  if (x.size === 1) return [b.mul(x, y), b.mulHigh(x, y, signed)];
  const words = new Array<Node>(x.size).fill(b.word(0));
  for (const [i, factor] of b.words(x).entries()) {
    let carry = b.word(0);
    for (const [j, other] of b.words(y).entries()) {
      const sum = b.add(b.add(b.mulWide(factor, other), b.extend(words[i + j])), b.extend(carry));
      [words[i + j], carry] = b.words(sum);
    }
    words.push(carry);
  }
  const [low, high] = [b.tuple(words.slice(0, x.size)), b.tuple(words.slice(x.size))];
  if (!signed) return [low, high];
  // Read as unsigned, a negative factor is too large by a power of two that falls in the upper half.
  const excess = (factor: Node, other: Node) => b.and(extended(b, signOf(b, factor), 32, true, x.size), other);
  return [low, arithmetic(b, Op.Sub, high, arithmetic(b, Op.Add, excess(x, y), excess(y, x)))];
}

/** The product without its last `scale` bits. The factors have been extended. */
function checkedProduct(b: Builder, bits: number, signed: boolean, x: Node, y: Node, scale = 0): Checked {
  const [shift, width] = [signed ? Op.AShr : Op.LShr, 32 * x.size];
  const exceeds = (result: Node) => differ(b, result, extended(b, result, bits, signed));
  if (2 * bits <= width) {
    const result = arithmetic(b, shift, arithmetic(b, Op.Mul, x, y), b.word(scale));
    return [result, exceeds(result)];
  }
  const [low, high] = fullProduct(b, x, y, signed);
  if (scale === width) return [high, b.body.bool(false)];
  const result = shiftedPair(b, high, low, scale);
  const expected = extended(b, signed ? signOf(b, result) : b.word(0), 32, true, x.size);
  return [result, b.or(differ(b, arithmetic(b, shift, high, b.word(scale)), expected), exceeds(result))];
}

/** The operands have been extended. */
function checked(b: Builder, op: Op, bits: number, signed: boolean, x: Node, y: Node): Checked {
  if (op === Op.Mul) return checkedProduct(b, bits, signed, x, y);
  const result = arithmetic(b, op, x, y);
  if (!signed && op === Op.Sub) return [result, compareAny(b, x, Relation.Less, y)];
  if (bits < 32 * x.size) return [result, differ(b, result, extended(b, result, bits, signed))];
  if (!signed) return [result, compareAny(b, result, Relation.Less, x)];
  const shouldFall = op === Op.Add ? isNegative(b, y) : compareAny(b, y, Relation.Greater, b.integer(0n, y.size), true);
  return [result, b.xor(compareAny(b, result, Relation.Less, x, true), shouldFall)];
}

const withOverflow = (op: Op, signed: boolean): Intrinsic => [
  '{I,B} <- I I',
  pairwise((call, ...args) => {
    const { b } = call;
    const bits = widthOf(call.types[0]);
    const [x, y] = args.map((arg) => extended(b, asWords(call, arg), bits, signed));
    const [result, overflows] = checked(b, op, bits, signed, x, y);
    return [bits === 1 ? fromBit(b, result) : result, overflows];
  }),
];

/** The limit that a value with the sign of `direction` runs into. */
function limitToward(b: Builder, bits: number, signed: boolean, direction: Node): Node {
  const most = b.integer(limitsOf(bits, signed)[1], direction.size);
  return signed ? b.xor(most, extended(b, signOf(b, direction), 32, true, direction.size)) : most;
}

function saturatingSum(b: Builder, op: Op, bits: number, signed: boolean, first: Node, second: Node): Node {
  const instruction = `v_${op === Op.Add ? 'add' : 'sub'}_nc_${signed ? 'i' : 'u'}${bits}`;
  if ((bits === 16 || bits === 32) && b.has(instruction) && !(first.isConstant && second.isConstant))
    return b.machine({ op: instruction, modifiers: { clamp: 1 } }, first, second);
  const [x, y] = [first, second].map((each) => extended(b, each, bits, signed));
  if (x.size === 1 && !signed && op === Op.Sub) return b.sub(b.binary(Op.UMax, x, y), y);
  if (bits < 32) return clamped(b, b.binary(op, x, y), bits, signed);
  if (x.size === 1 && !signed) return b.add(b.binary(Op.UMin, x, b.not(y)), y);
  const [result, overflows] = checked(b, op, bits, signed, x, y);
  return b.select(
    overflows,
    !signed && op === Op.Sub ? b.integer(0n, x.size) : limitToward(b, bits, signed, x),
    result,
  );
}

const saturating = (op: Op, signed: boolean): Intrinsic => [
  'I <- I I',
  integerwise(({ b }, bits, x, y) => saturatingSum(b, op, bits, signed, x, y)),
];

const saturatingShift = (signed: boolean): Intrinsic => [
  'I <- I I',
  integerwise(({ b }, bits, value, amount) => {
    const [x, count] = [extended(b, value, bits, signed), extended(b, amount, bits, false)];
    const result = extended(b, arithmetic(b, Op.Shl, x, count), bits, signed);
    const back = arithmetic(b, signed ? Op.AShr : Op.LShr, result, count);
    return b.select(differ(b, back, x), limitToward(b, bits, signed, x), result);
  }),
];

type FixedPoint = (call: Call, bits: number, signed: boolean, x: Node, y: Node, scale: number) => Checked;

/** It rounds down, as the product does. */
const fixedQuotient: FixedPoint = (call, bits, signed, x, y, scale) => {
  const { t, b } = call;
  // One more bit holds the quotient of the least value and -1.
  const needed = Math.max(bits + scale + Number(signed), 32 * x.size);
  requireTypes(call, needed <= 128, 'a width and a scale that come to at most 128 bits');
  const size = sizeOfBits(needed);
  const [dividend, divisor] = [x, y].map((each) => extended(b, each, bits, signed, size));
  const scaled = arithmetic(b, Op.Shl, dividend, b.word(scale));
  let quotient = integerBinary(t, signed ? Op.SDiv : Op.UDiv, 32 * size, scaled, divisor);
  if (signed) {
    const isInexact = differ(b, arithmetic(b, Op.Mul, quotient, divisor), scaled);
    const correction = extended(b, b.and(isInexact, isNegative(b, b.xor(x, y))), 1, true, size);
    quotient = arithmetic(b, Op.Add, quotient, correction);
  }
  return [b.extract(quotient, 0, x.size), differ(b, quotient, extended(b, quotient, bits, signed))];
};

const fixedProduct: FixedPoint = ({ b }, ...rest) => checkedProduct(b, ...rest);

const fixedPoint = (compute: FixedPoint, signed: boolean, saturates: boolean): Intrinsic => [
  'I <- I I #i32',
  integerwise((call, bits, first, second) => {
    const { b } = call;
    const scale = immediate(call, 2);
    requireTypes(call, scale <= bits - Number(signed), 'a scale that its type has bits for');
    const [x, y] = [first, second].map((each) => extended(b, each, bits, signed));
    const [result, overflows] = compute(call, bits, signed, x, y, scale);
    return saturates ? b.select(overflows, limitToward(b, bits, signed, b.xor(x, y)), result) : result;
  }),
];

const threeWay = (prefix: string): Intrinsic => [
  'J <- I I',
  converting(
    lanewise(({ b, type }, element, x, y) => {
      const holds = (relation: string) => integerCompare(b, prefix + relation, widthOf(element), x, y);
      return resized(b, b.select(holds('lt'), -1, b.select(holds('gt'), 1, 0)), 32, widthOf(type), true);
    }),
  ),
];

const extreme = (op: Op): Intrinsic => [
  'I <- I I',
  lanewise(({ t }, type, x, y) => integerBinary(t, op, widthOf(type), x, y)),
];

function magnitude({ b }: Call, bits: number, value: Node): Node {
  const x = extended(b, value, bits, true);
  return x.size === 1 ? b.binary(Op.SMax, x, b.sub(0, x)) : negatedIf(b, signOf(b, x), x);
}

function ofSignedness(prefix: 's' | 'u'): Intrinsics {
  const signed = prefix === 's';
  return {
    [`${prefix}min`]: extreme(signed ? Op.SMin : Op.UMin),
    [`${prefix}max`]: extreme(signed ? Op.SMax : Op.UMax),
    [`${prefix}cmp`]: threeWay(prefix),
    [`${prefix}add.with.overflow`]: withOverflow(Op.Add, signed),
    [`${prefix}sub.with.overflow`]: withOverflow(Op.Sub, signed),
    [`${prefix}mul.with.overflow`]: withOverflow(Op.Mul, signed),
    [`${prefix}add.sat`]: saturating(Op.Add, signed),
    [`${prefix}sub.sat`]: saturating(Op.Sub, signed),
    [`${prefix}shl.sat`]: saturatingShift(signed),
    [`${prefix}mul.fix`]: fixedPoint(fixedProduct, signed, false),
    [`${prefix}mul.fix.sat`]: fixedPoint(fixedProduct, signed, true),
    [`${prefix}div.fix`]: fixedPoint(fixedQuotient, signed, false),
    [`${prefix}div.fix.sat`]: fixedPoint(fixedQuotient, signed, true),
  };
}

export const INTEGER_INTRINSICS: Intrinsics = {
  abs: ['I <- I #i1', integerwise(magnitude)],
  ...ofSignedness('s'),
  ...ofSignedness('u'),
};
