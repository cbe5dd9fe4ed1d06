/** Finds what a kernel changed in a buffer. */
import { viewOf } from '../core/bytes/byte-source.js';
import { type NdArray, numberReader } from './array.js';
import type { Numeric } from './elements.js';

/** The statistics cover only the elements whose bits changed. */
export interface Changes {
  readonly count: number;
  /** Positions among the array's numbers. */
  readonly first: number;
  readonly last: number;
  /** Undefined if all are NaN. */
  readonly min: Numeric | undefined;
  readonly max: Numeric | undefined;
  readonly nans: number;
}

/** Undefined if nothing changed. */
export function findChanges(before: Uint8Array, after: NdArray): Changes | undefined {
  const { bytes, type } = after;
  const [old, now, read] = [viewOf(before), viewOf(bytes), numberReader(after)];
  let [count, first, last, nans] = [0, 0, 0, 0];
  let min: Numeric | undefined;
  let max: Numeric | undefined;
  for (let at = 0; at < bytes.length; ) {
    if (at + 4 <= bytes.length && old.getInt32(at, true) === now.getInt32(at, true)) at += 4;
    else if (before[at] === bytes[at]) at++;
    else {
      last = Math.floor(at / type.size);
      if (count++ === 0) first = last;
      const value = read(last);
      if (Number.isNaN(value)) nans++;
      else {
        if (min === undefined || value < min) min = value;
        if (max === undefined || value > max) max = value;
      }
      at = (last + 1) * type.size;
    }
  }
  return count === 0 ? undefined : { count, first, last, min, max, nans };
}
