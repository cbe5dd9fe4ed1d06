/**
 * How one element of D is summed. The terms are taken in the order of K, in groups: each group gives a partial sum,
 * which then goes into the total. The total starts as C. Rounding is always to nearest even.
 *
 * The manuals define singles and doubles as chains of fused multiply-adds. For narrower factors, the hardware adds
 * several products at once in a way that they leave open. Such a sum is a chain here too, so it can differ from a GPU's
 * in its last bits unless it is exact.
 */
import { fmaOfDoubles, fmaOfSingles } from '../float/rounding.js';
import { Double, Single } from '../lanes/real.js';
import { Bool, type Word, word } from '../lanes/word.js';
import { longOf } from '../operation.js';
import { flush, type ResultType } from './elements.js';

/** One word, or the two of a double. */
export type Value = readonly Word[];

export interface Arithmetic {
  /** Two with one name must do the same. */
  readonly name: string;
  /** Whether a factor is a word with two consecutive elements in its halves. */
  readonly takesPairs?: boolean;
  /** All the terms are one group if this is left out. */
  readonly termsPerGroup?: number;
  /** Where a partial sum starts. If this is left out, it goes on from the total. */
  readonly zero?: Value;
  multiplyAdd(a: Value, b: Value, partial: Value): Value;
  /** The new total, which is the partial sum if this is left out. `scales` are those of A and B, if there are any. */
  fold?(total: Value, partial: Value, scales: readonly Word[]): Value;
}

export const DOUBLES: Arithmetic = {
  name: 'doubles',
  multiplyAdd(...values) {
    const [a, b, c] = values.map((value) => Double.fromBits(longOf(value)));
    return fmaOfDoubles(a, b, c, Bool.of(true)).bits.words;
  },
};

/** Factors have eight bits at most, so only adding C can overflow. */
export const integers = (saturates: boolean, takesPairs: boolean): Arithmetic => ({
  name: saturates ? 'saturating integers' : 'integers',
  takesPairs,
  zero: [word(0)],
  multiplyAdd: ([a], [b], [partial]) => [partial.add(takesPairs ? a.dotOfHalves(b) : a.mul(b))],
  fold([total], [partial]) {
    const sum = total.add(partial);
    const overflows = sum.xor(total).and(sum.xor(partial)).isNegative;
    return [saturates ? overflows.select(total.shrSigned(31).xor(0x7fffffff), sum) : sum];
  },
});

const GREATEST_SINGLE = (2 - 2 ** -23) * 2 ** 127;

/** An infinity that was among the operands is no overflow, and stays. */
function saturate(result: Single, operands: readonly Single[]): Single {
  const areFinite = operands.map((each) => each.isFinite()).reduce((all, each) => all.and(each));
  return result.atMost(GREATEST_SINGLE).atLeast(-GREATEST_SINGLE).where(areFinite, result);
}

export interface SingleRules {
  /** The factors are singles. The product of any others is exact, as long as it is in the range of normal singles. */
  readonly isFused: boolean;
  readonly flushes: boolean;
  readonly saturates: boolean;
}

export const singles = (rules: SingleRules): Arithmetic => ({
  name: `singles ${JSON.stringify(rules)}`,
  multiplyAdd(...values) {
    const [a, b, c] = values.map(([bits]) => new Single(bits));
    const sum = rules.isFused ? fmaOfSingles(a, b, c) : a.mul(b).add(c);
    const limited = rules.saturates ? saturate(sum, [a, b, c]) : sum;
    return [(rules.flushes ? flush(limited) : limited).bits];
  },
});

/** The total has only the precision of `type` from one group to the next. */
export const narrowing = (arithmetic: Arithmetic, type: ResultType, termsPerGroup: number): Arithmetic => ({
  ...arithmetic,
  name: `${arithmetic.name} narrowed to ${type.name}`,
  termsPerGroup,
  fold: (_, [partial]) => [type.read(type.write(partial))],
});

/** Each group's sum is multiplied by its two scales. That is done in doubles, since one may undo the other. */
export const scaling = (termsPerGroup: number, saturates: boolean): Arithmetic => ({
  ...singles({ isFused: false, flushes: false, saturates: false }),
  name: saturates ? 'saturating scaled singles' : 'scaled singles',
  termsPerGroup,
  zero: [Single.of(-0).bits],
  fold([total], [partial], scales) {
    const operands = [total, partial, ...scales].map((bits) => new Single(bits));
    const [c, sum, aScale, bScale] = operands.map((each) => each.toDouble());
    const result = sum.mul(aScale).mul(bScale).add(c).toSingle();
    return [(saturates ? saturate(result, operands) : result).bits];
  },
});
