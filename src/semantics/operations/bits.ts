/** The integer operations that the scalar and the vector ALU share. */
import { Long } from '../lanes/long.js';
import { type Bool, type Word, word } from '../lanes/word.js';

/** The searches for a bit give -1 where they find none. */
const orNone = (count: Word, width: number): Word => count.or(count.eq(width).mask);

export const firstOneFromTop = (value: Word | Long): Word => orNone(value.leadingZeros(), widthOf(value));
export const firstOneFromBottom = (value: Word | Long): Word => orNone(value.trailingZeros(), widthOf(value));

const widthOf = (value: Word | Long): number => (value instanceof Long ? 64 : 32);

/** The place, from the top, of the first bit that differs from the sign. */
export function firstUnlikeSign(value: Word | Long): Word {
  if (!(value instanceof Long)) return firstOneFromTop(value.xor(value.shrSigned(31)));
  const sign = value.high.shrSigned(31);
  return firstOneFromTop(new Long(value.low.xor(sign), value.high.xor(sign)));
}

/** `count` is taken modulo 32. */
export const lowOnes = (count: Word): Word => word(-1).shl(count).not();

/** `width` is from 0 to 32. Past the top, a signed field has copies of the sign. */
export function extractField(value: Word, offset: Word, width: Word, signed: boolean): Word {
  const spare = width.neg();
  const raised = (signed ? value.shrSigned(offset) : value.shr(offset)).shl(spare);
  return width.eq(0).select(0, signed ? raised.shrSigned(spare) : raised.shr(spare));
}

/** `width` is from 0 to 64. */
export function extractLongField(value: Long, offset: Word, width: Word, signed: boolean): Long {
  const spare = width.neg();
  return Long.select(width.eq(0), Long.of(0), value.shr(offset, signed).shl(spare).shr(spare, signed));
}

export function addWithCarry(a: Word, b: Word, carry?: Bool): [sum: Word, carry: Bool] {
  const sum = a.add(b);
  if (!carry) return [sum, sum.lt(b)];
  return [sum.sub(carry.mask), sum.lt(b).or(carry.and(sum.eq(-1)))];
}

export function subtractWithBorrow(a: Word, b: Word, borrow?: Bool): [difference: Word, borrow: Bool] {
  if (!borrow) return [a.sub(b), a.lt(b)];
  return [a.sub(b).add(borrow.mask), a.lt(b).or(borrow.and(a.eq(b)))];
}

/** Whether the signed sum of two words, or of two longs with these high words, overflowed. */
export const sumOverflows = (a: Word, b: Word, sum: Word): Bool => a.xor(sum).and(b.xor(sum)).isNegative;

export const differenceOverflows = (a: Word, b: Word, difference: Word): Bool => sumOverflows(difference, b, a);

type Logic = (a: Word, b: Word) => Word;

export const LOGIC: Readonly<Record<string, Logic>> = {
  and: (a, b) => a.and(b),
  or: (a, b) => a.or(b),
  xor: (a, b) => a.xor(b),
  nand: (a, b) => a.and(b).not(),
  nor: (a, b) => a.or(b).not(),
  xnor: (a, b) => a.xor(b).not(),
  and_not0: (a, b) => b.andNot(a),
  or_not0: (a, b) => b.or(a.not()),
  and_not1: (a, b) => a.andNot(b),
  or_not1: (a, b) => a.or(b.not()),
};
