/** Counting, reversing and rotating the bits of an integer. */
import type { Builder } from '../../../ir/builder.js';
import { type Machine, type Node, Op } from '../../../ir/node.js';
import { leadingZeros } from '../../arithmetic/conversions.js';
import { arithmetic, extended, integerBinary, shiftedPair } from '../../arithmetic/integers.js';
import { type Call, type Intrinsics, immediate } from '../intrinsic.js';
import { integerwise, requireTypes } from './elements.js';

/** The vector instruction adds its second source, so the scalar one stands for it only where that is zero. */
const COUNT_ONES: Machine = { op: 'v_bcnt_u32_b32', scalarOp: 's_bcnt1_i32_b32' };

const asCount = (b: Builder, count: Node, like: Node): Node => extended(b, count, 32, false, like.size);

function countOnes({ b }: Call, bits: number, x: Node): Node {
  const [first, ...others] = b.words(extended(b, x, bits, false)).slice(0, Math.ceil(bits / 32));
  const countOf = (word: Node) => b.bounded(b.machine(COUNT_ONES, word, 0), 32);
  const count = others.reduce(
    (sum, word) => (word.isDivergent ? b.compute(COUNT_ONES.op, word, sum) : b.add(sum, countOf(word))),
    countOf(first),
  );
  return asCount(b, b.bounded(count, bits), x);
}

function countLeading(call: Call, bits: number, x: Node): Node {
  const { b } = call;
  const padding = 32 * x.size - bits;
  const mayBeZero = immediate(call, 1) === 0;
  if (x.size > 1) return asCount(b, b.sub(leadingZeros(b, extended(b, x, bits, false)), padding), x);
  if (padding === 0 && mayBeZero) return leadingZeros(b, x);
  // A bit below the value stops the count at its width.
  return b.compute('v_clz_i32_u32', b.or(b.shl(x, padding), mayBeZero ? 1 << (padding - 1) : 0));
}

function countTrailing(call: Call, bits: number, x: Node): Node {
  const { b } = call;
  // The instruction gives all ones for zero, which stays the largest when a count of words is put in.
  const counts = b
    .words(x)
    .slice(0, Math.ceil(bits / 32))
    .map((word, i) => b.or(b.compute('v_ctz_i32_b32', word), 32 * i));
  if (immediate(call, 1) === 0) counts.push(b.word(bits));
  return asCount(
    b,
    counts.reduce((least, count) => b.binary(Op.UMin, least, count)),
    x,
  );
}

function reverseBits({ b }: Call, bits: number, x: Node): Node {
  const words = b.words(x).map((word) => b.compute('v_bfrev_b32', word));
  return arithmetic(b, Op.LShr, b.tuple(words.reverse()), b.word(32 * x.size - bits));
}

function swapBytes(call: Call, bits: number, x: Node): Node {
  const { b } = call;
  requireTypes(call, bits % 16 === 0, 'an even number of bytes');
  const byteAt = (at: number): Node => {
    const from = bits / 8 - 1 - at;
    return from < 0 ? b.body.undefined(1) : b.lshr(b.extract(x, from >> 2), 8 * (from & 3));
  };
  const wordAt = (_: Node, i: number) =>
    b.node(
      Op.Bytes,
      1,
      [0, 1, 2, 3].map((at) => byteAt(4 * i + at)),
    );
  return b.tuple(b.words(x).map(wordAt));
}

/** Gives the upper half of `high` and `low` side by side after a shift left, or the lower half after a shift right. */
function funnel({ t, b }: Call, isLeft: boolean, bits: number, high: Node, low: Node, amount: Node): Node {
  const count =
    bits & (bits - 1)
      ? b.extract(integerBinary(t, Op.URem, bits, amount, b.integer(BigInt(bits), amount.size)), 0)
      : b.and(b.extract(amount, 0), bits - 1);
  if (count.is(0)) return isLeft ? high : low;
  if (bits === 32 * low.size && count.isConstant)
    return shiftedPair(b, high, low, isLeft ? bits - count.imm : count.imm);
  if (bits === 32) {
    const right = (upper: Node, lower: Node, by: Node) => b.extract(b.lshr(b.tuple([lower, upper]), b.and(by, 31)), 0);
    if (!isLeft) return right(high, low, count);
    if (high === low) return right(high, low, b.sub(0, amount));
    return right(b.lshr(high, 1), right(high, low, b.word(1)), b.not(amount));
  }
  const lower = extended(b, low, bits, false);
  if (bits <= 16) {
    const both = b.or(b.shl(high, bits), lower);
    return isLeft ? b.lshr(b.shl(both, count), bits) : b.lshr(both, count);
  }
  // The other half moves in two steps, since it may have to move by the whole width.
  const rest = bits === 32 * low.size ? b.not(b.extract(amount, 0)) : b.sub(bits - 1, count);
  const [own, op, other, back] = isLeft ? [high, Op.Shl, lower, Op.LShr] : [lower, Op.LShr, high, Op.Shl];
  return b.or(arithmetic(b, op, own, count), arithmetic(b, back, arithmetic(b, back, other, b.word(1)), rest));
}

export const BIT_INTRINSICS: Intrinsics = {
  ctpop: ['I <- I', integerwise(countOnes)],
  ctlz: ['I <- I #i1', integerwise(countLeading)],
  cttz: ['I <- I #i1', integerwise(countTrailing)],
  bitreverse: ['I <- I', integerwise(reverseBits)],
  bswap: ['I <- I', integerwise(swapBytes)],
  fshl: ['I <- I I I', integerwise((call, bits, x, y, amount) => funnel(call, true, bits, x, y, amount))],
  fshr: ['I <- I I I', integerwise((call, bits, x, y, amount) => funnel(call, false, bits, x, y, amount))],
};
