/** Makes arrays: of given numbers, of a ramp, or of random numbers. */
import { viewOf } from '../core/bytes/byte-source.js';
import { type NdArray, product } from './array.js';
import type { NumberType, Numeric } from './elements.js';

/** An empty list fills with zeros, a list of one repeats its value, and a longer one gives each element. */
export type Fill = readonly Numeric[] | 'arange' | { readonly seed: number };

/** Every type holds the integers below this. */
const RANDOM_INTEGERS = 100;

/** A counter through an integer hash, so that a seed gives the same numbers everywhere. */
function randomNumbers({ kind }: NumberType, seed: number): (position: number) => number {
  const mix = (word: number) => Math.imul(word ^ (word >>> 16), 0x45d9f3b);
  const hash = (word: number) => mix(mix(mix(word)));
  const start = hash(seed + 1);
  return (position) => {
    const fraction = (hash(start + position) >>> 8) / 2 ** 24;
    return kind === 'float' ? fraction : Math.floor(fraction * RANDOM_INTEGERS);
  };
}

export function newArray({ type, shape, fill }: Pick<NdArray, 'type' | 'shape'> & { readonly fill: Fill }): NdArray {
  const count = product(shape);
  const bytes = new Uint8Array(count * type.size);
  const view = viewOf(bytes);
  if (fill === 'arange' || 'seed' in fill) {
    const numberAt = fill === 'arange' ? (position: number) => position : randomNumbers(type, fill.seed);
    for (let i = 0; i < count; i++) type.write(view, i * type.size, numberAt(i));
  } else if (fill.length > 0 && count > 0) {
    for (const [i, value] of fill.entries()) type.write(view, i * type.size, value);
    for (let done = fill.length * type.size; done < bytes.length; done *= 2) bytes.copyWithin(done, 0, done);
  }
  return { type, shape, bytes };
}
