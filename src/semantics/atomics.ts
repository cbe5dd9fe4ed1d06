/**
 * The update that each atomic applies to the value in memory. The same ones serve LDS, buffers, and flat and scalar
 * accesses.
 */
import { BF16, type Environment, F16, F32, F64, type Format, type FormatClass } from './float/formats.js';
import { legacyExtreme, numberExtreme } from './float/order.js';
import { Long } from './lanes/long.js';
import type { Real } from './lanes/real.js';
import type { Bool, Word, WordLike } from './lanes/word.js';
import { type ByOp, forAll, forEach, longOf, packHalves, SIGNS } from './operation.js';
import { LOGIC } from './operations/bits.js';

type Words = readonly Word[];

/** A compare-and-swap takes the new value and then the one to compare with. */
export type Update = (old: Words, data: Words, second: Words, environment: Environment) => Words;

const choose = (condition: Bool, a: Words, b: Words): Words => a.map((each, i) => condition.select(each, b[i]));

/** A word is computed as the low half of a long. */
const onIntegers =
  (compute: (old: Long, data: Long, second: Long) => Long, signed = false): Update =>
  (...operands) => {
    const extend = (words: Words) => (words.length === 1 ? Long.extend(words[0], signed) : longOf(words));
    const [old, data, second] = operands;
    return compute(extend(old), extend(data), extend(second)).words.slice(0, old.length);
  };

const ZERO = Long.of(0);
const ONE = Long.of(1);

const ofIntegers = (bits: number): ByOp<Update> => ({
  [`swap_b${bits}`]: (_, data) => data,
  [`cmpswap_b${bits}`]: onIntegers((old, data, expected) => Long.select(old.eq(expected), data, old)),
  [`add_u${bits}`]: onIntegers((old, data) => old.add(data)),
  [`sub_u${bits}`]: onIntegers((old, data) => old.sub(data)),
  [`rsub_u${bits}`]: onIntegers((old, data) => data.sub(old)),
  [`inc_u${bits}`]: onIntegers((old, limit) => Long.select(old.lt(limit), old.add(ONE), ZERO)),
  [`dec_u${bits}`]: onIntegers((old, limit) => Long.select(old.isZero.or(limit.lt(old)), limit, old.sub(ONE))),
  [`sub_clamp_u${bits}`]: onIntegers((old, data) => Long.select(old.lt(data), ZERO, old.sub(data))),
  [`cond_sub_u${bits}`]: onIntegers((old, data) => Long.select(old.lt(data), old, old.sub(data))),
  [`wrap_b${bits}`]: onIntegers((old, data, step) => Long.select(old.lt(data), old.add(step), old.sub(data))),
  [`mskor_b${bits}`]: (old, mask, data) => old.map((each, i) => each.andNot(mask[i]).or(data[i])),
  ...forAll<string, Update>(['and', 'or', 'xor'], (name) => ({
    [`${name}_b${bits}`]: (old, data) => old.map((each, i) => LOGIC[name](each, data[i])),
  })),
  ...forEach(SIGNS, (sign, signed) => ({
    [`min_${sign}${bits}`]: onIntegers((old, data) => Long.select(data.lt(old, signed), data, old), signed),
    [`max_${sign}${bits}`]: onIntegers((old, data) => Long.select(old.lt(data, signed), data, old), signed),
  })),
});

/** The mode of an atomic is not the wave's. It rounds to nearest, and is the same for every width. */
function ofFloats<T extends Real<T>>(type: string, Format: FormatClass<T>): ByOp<Update> {
  const on =
    (compute: (format: Format<T>, old: Words, data: Words, second: Words) => Words): Update =>
    (old, data, second, environment) =>
      compute(new Format(environment, environment.mode.single), old, data, second);
  return {
    [`add_${type}`]: on((format, ...words) => {
      const [old, data] = words.map((each) => format.read(each));
      const sum = old.add(data);
      const ofNumbers = sum.invalid.where(sum.isNaN(), sum);
      return format.write(old.quieted.where(old.isNaN(), data.quieted.where(data.isNaN(), ofNumbers)));
    }),
    [`cmpswap_${type}`]: on((format, ...words) => {
      const [old, data, expected] = words.map((each) => format.read(each));
      return format.write(data.where(old.eq(expected), old));
    }),
    ...forAll(['min', 'max'] as const, (extreme) => ({
      // These flush only to compare, and then store one of the two as it was.
      [`${extreme}_${type}`]: on((format, old, data) => {
        const before = format.read(old);
        const chosen = legacyExtreme(extreme, before, format.read(data), true);
        const isOld = chosen.eq(before).andNot(chosen.isNegative.xor(before.isNegative));
        return choose(chosen.isNaN(), format.write(chosen), choose(isOld, old, data));
      }),
      [`${extreme}_num_${type}`]: on((format, old, data) =>
        format.write(numberExtreme(extreme, format.read(data), format.read(old))),
      ),
    })),
  };
}

const onPairs =
  (update: Update): Update =>
  ([old], [data], second, environment) => {
    const [[low], [high]] = [0, 16].map((shift) => update([old.shr(shift)], [data.shr(shift)], second, environment));
    return [packHalves(low, high)];
  };

/** The manual calls the width of a barrier's count configurable. This is the one that AMD's compilers assume. */
const PENDING_BITS = 29;

/** A barrier in LDS is a count with a phase above it, and then the count with which each phase starts. */
function arrive([state, initial]: Words, count: WordLike): Words {
  const after = state.sub(count);
  const restarted = initial.and(0xffff).merge(after, 2 ** PENDING_BITS - 1);
  return [after.bit(PENDING_BITS - 1).select(restarted, after), initial];
}

export const atomicUpdates = (): ByOp<Update> => ({
  ...forAll([32, 64], ofIntegers),
  ...ofFloats('f32', F32),
  ...ofFloats('f64', F64),
  pk_add_f16: onPairs(ofFloats('f16', F16).add_f16),
  pk_add_bf16: onPairs(ofFloats('bf16', BF16).add_bf16),
  barrier_arrive_b64: (old, [count]) => arrive(old, count),
  async_barrier_arrive_b64: (old) => arrive(old, 1),
  condxchg32_b64: (old, data) => old.map((each, i) => data[i].isNegative.select(data[i].and(0x7fffffff), each)),
});
