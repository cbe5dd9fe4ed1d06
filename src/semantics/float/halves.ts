/** The two 16-bit floats, to and from singles. A NaN keeps its sign and the top of its payload. */
import { Single } from '../lanes/real.js';
import type { Word } from '../lanes/word.js';
import { Rounding } from './mode.js';
import { roundsAway } from './rounding.js';

/** How many more bits a single's fraction has than a half's. */
const EXTRA_BITS = 13;
/** The difference between the biases of their exponents, in a single's exponent field. */
const BIAS_STEP = (127 - 15) << 23;
const HALF_INFINITY = 0x7c00;
const LEAST_NORMAL_HALF = 2 ** -14;
const LEAST_HALF = 2 ** -24;
const GREATEST_BFLOAT = 2 ** 128 - 2 ** 120;

/** Reads the low 16 bits. */
export function fromHalf(bits: Word): Single {
  const size = bits.and(0x7fff);
  const normal = size.shl(EXTRA_BITS).add(BIAS_STEP).add(size.ge(HALF_INFINITY, true).select(BIAS_STEP, 0));
  const subnormal = Single.fromInteger(size, true).mul(LEAST_HALF);
  return new Single(size.lt(0x400, true).select(subnormal.bits, normal).or(bits.and(0x8000).shl(16)));
}

/** Drops the low `count` bits of a magnitude. */
function roundOff(size: Word, count: number, value: Single, rounding: Rounding): Word {
  const increment =
    rounding === Rounding.NearestEven
      ? size.field(count, 1).add(2 ** (count - 1) - 1)
      : roundsAway(value.isNegative, rounding).select(2 ** count - 1, 0);
  return size.add(increment).shr(count);
}

/** A NaN must be quiet, or have a payload that a half can hold. */
export function toHalf(value: Single, rounding: Rounding, saturates = false): Word {
  const size = value.abs();
  const away = roundsAway(value.isNegative, rounding);
  const isNearest = rounding === Rounding.NearestEven;
  const units = size.mul(1 / LEAST_HALF);
  // The last place of 0.5 is that of a subnormal half.
  const subnormal = isNearest
    ? size.add(0.5).bits.sub(Single.of(0.5).bits)
    : units.round('ceil').where(away, units).toInteger(true);
  const most = isNearest ? HALF_INFINITY : away.select(HALF_INFINITY, HALF_INFINITY - 1);
  const rounded = roundOff(size.bits.sub(BIAS_STEP), EXTRA_BITS, value, rounding);
  const normal = rounded.min(saturates ? HALF_INFINITY - 1 : most);
  const finite = size.lt(LEAST_NORMAL_HALF).select(subnormal, normal);
  const special = size.bits.shr(EXTRA_BITS).and(0x7fff);
  return size.isFinite().select(finite, special).or(value.bits.shr(16).and(0x8000));
}

/** Reads the low 16 bits. */
export const fromBfloat = (bits: Word): Single => new Single(bits.shl(16));

/** A NaN must be quiet, or have a payload that a bfloat can hold. */
export function toBfloat(value: Single, rounding: Rounding, saturates = false): Word {
  const bounded = saturates
    ? value.atMost(GREATEST_BFLOAT).atLeast(-GREATEST_BFLOAT).where(value.isFinite(), value)
    : value;
  return value.isNaN().select(value.bits.shr(16), roundOff(bounded.bits, 16, value, rounding));
}
