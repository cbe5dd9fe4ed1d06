/** Dot products of 8-bit floats, and the table lookups that turn 4-bit indices into small floats. */
import { fromSmall, packElements, packedElement, type SmallType, smallFormat } from '../float/small.js';
import { Single } from '../lanes/real.js';
import type { Word } from '../lanes/word.js';
import { type ByOp, fieldsOf, forAll, type Operation } from '../operation.js';

const ADDEND = 1 << 2;

/** As in the other dot products, the sum is rounded once. For the addend, `neg_hi` means the absolute value. */
const dot =
  (...types: SmallType[]): Operation =>
  (sources, { isa, modifiers: { neg_lo = 0, neg_hi = 0 } }) => {
    const [a, b] = types.map((type, i) =>
      fieldsOf(sources[i][0], 8).map((bits) => fromSmall(smallFormat(type, isa), bits)),
    );
    const addend = new Single(sources[2][0]);
    const size = neg_hi & ADDEND ? addend.abs() : addend;
    const start = (neg_lo & ADDEND ? size.neg() : size).toDouble();
    return a.reduce((sum, factor, i) => sum.add(factor.mul(b[i]).toDouble()), start).toSingle().bits;
  };

/** The number of entries is a power of two. */
function entryAt(entries: readonly Word[], index: Word): Word {
  if (entries.length === 1) return entries[0];
  const half = entries.length / 2;
  return index.bit(Math.log2(half)).select(entryAt(entries.slice(half), index), entryAt(entries.slice(0, half), index));
}

const lookUp =
  (width: number): Operation =>
  ([high, low, indices]) => {
    const table = Array.from({ length: 16 }, (_, i) => packedElement([...low, ...high], width, i));
    const found = indices.flatMap((each) => fieldsOf(each, 4)).map((index) => entryAt(table, index).field(0, width));
    return packElements(found, width);
  };

const EIGHT_BITS: readonly SmallType[] = ['fp8', 'bf8'];

export const smallOperations = (): ByOp => ({
  ...forAll(EIGHT_BITS, (a) => forAll(EIGHT_BITS, (b) => ({ [`v_dot4_f32_${a}_${b}`]: dot(a, b) }))),
  ...forAll([4, 6, 8], (width) => ({ [`v_perm_pk16_b${width}_u4`]: lookUp(width) })),
});
