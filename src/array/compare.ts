/** Compares a result with what was expected. */
import { type NdArray, numberCount, numberReader } from './array.js';
import type { Numeric } from './elements.js';

/** A number may be off by `absolute + relative * |expected|`, as in NumPy's `allclose`. */
export interface Tolerance {
  readonly relative: number;
  readonly absolute: number;
}

export interface Mismatch {
  readonly position: number;
  readonly actual: Numeric;
  readonly expected: Numeric;
}

export interface Comparison {
  /** How many numbers are outside the tolerance. */
  readonly mismatches: number;
  readonly firstMismatches: readonly Mismatch[];
  /** The largest errors over all the elements. */
  readonly absoluteError: number;
  readonly relativeError: number;
}

const MISMATCHES_KEPT = 5;

/** A NaN matches only a NaN, and an infinity only itself. Integers of 64 bits are subtracted exactly. */
function distance(a: Numeric, b: Numeric): number {
  if (a === b || Object.is(a, b)) return 0;
  const isInteger = (value: Numeric) => typeof value === 'bigint' || Number.isInteger(value);
  const isWide = (typeof a === 'bigint' || typeof b === 'bigint') && isInteger(a) && isInteger(b);
  const difference = Math.abs(isWide ? Number(BigInt(a) - BigInt(b)) : Number(a) - Number(b));
  return Number.isNaN(difference) ? Number.POSITIVE_INFINITY : difference;
}

/** The arrays have as many numbers as each other, but their types may differ. */
export function compareArrays(result: NdArray, wanted: NdArray, { relative, absolute }: Tolerance): Comparison {
  const [readResult, readWanted] = [numberReader(result), numberReader(wanted)];
  const firstMismatches: Mismatch[] = [];
  let [mismatches, absoluteError, relativeError] = [0, 0, 0];
  for (let position = 0, count = numberCount(result); position < count; position++) {
    const actual = readResult(position);
    const expected = readWanted(position);
    const error = distance(actual, expected);
    if (error === 0) continue;
    const scale = Math.abs(Number(expected));
    const isBounded = Number.isFinite(error);
    absoluteError = Math.max(absoluteError, error);
    relativeError = Math.max(relativeError, isBounded ? error / scale : error);
    if (isBounded && error <= absolute + relative * scale) continue;
    if (mismatches++ < MISMATCHES_KEPT) firstMismatches.push({ position, actual, expected });
  }
  return { mismatches, firstMismatches, absoluteError, relativeError };
}
