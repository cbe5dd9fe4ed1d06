/** Minimum and maximum. The variants differ in how they treat a NaN, and all put -0 below +0. */
import type { Real } from '../lanes/real.js';

export type Extreme = 'min' | 'max';

/** Neither is a NaN. Where they are equal the two orders of the operands disagree only on the sign of a zero. */
const ofNumbers = <T extends Real<T>>(extreme: Extreme, a: T, b: T): T =>
  extreme === 'min' ? a.atMost(b).bitwise('or', b.atMost(a)) : a.atLeast(b).bitwise('and', b.atLeast(a));

/** A number wins over a NaN, and of two NaNs the first does. */
function preferNumber<T extends Real<T>>(extreme: Extreme, a: T, b: T): T {
  return a.where(b.isNaN(), b.where(a.isNaN(), ofNumbers(extreme, a, b)));
}

const withSignalling = <T extends Real<T>>(a: T, b: T, otherwise: T): T =>
  a.quieted.where(a.isSignalling(), b.quieted.where(b.isSignalling(), otherwise));

/** As IEEE 754-2008 has it if `ieee` is set, where a signalling NaN wins. Otherwise no NaN is special. */
export function legacyExtreme<T extends Real<T>>(
  extreme: Extreme,
  a: T,
  b: T,
  ieee: boolean,
  secondNaNWins = false,
): T {
  const result = secondNaNWins ? preferNumber(extreme, b, a) : preferNumber(extreme, a, b);
  return ieee ? withSignalling(a, b, result) : result;
}

/** IEEE 754-2019's minimumNumber and maximumNumber. */
export function numberExtreme<T extends Real<T>>(extreme: Extreme, a: T, b: T): T {
  const result = preferNumber(extreme, a, b);
  return result.quieted.where(result.isNaN(), result);
}

/** IEEE 754-2019's minimum and maximum, where any NaN wins. */
export function strictExtreme<T extends Real<T>>(extreme: Extreme, a: T, b: T): T {
  return withSignalling(a, b, a.where(a.isNaN(), b.where(b.isNaN(), ofNumbers(extreme, a, b))));
}
