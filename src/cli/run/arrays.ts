/** The arrays that the arguments and expectations of `run` stand for. */
import { type NdArray, product } from '../../array/array.js';
import { TYPES, viewOf } from '../../array/elements.js';
import { leastNpyData, readNpy } from '../../array/npy.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { openInput, totalSize } from '../io/files.js';
import type { Meaning, NpyPath } from './syntax.js';

/** NumPy has no bfloat16, so integers of 16 bits stand for it. */
export const asBfloat = (array: NdArray): NdArray | undefined =>
  array.type.size === 2 && array.type.kind !== 'float' ? { ...array, type: TYPES.bf16 } : undefined;

/** No more than the bytes of an argument's array. It reads nothing, since a pipe can be read only once. */
export function leastSize(argument: Meaning): number {
  if (argument.kind === 'new') return product(argument.shape) * argument.type.size;
  return argument.kind === 'file' ? leastNpyData(totalSize([argument.path])) : 0;
}

export function loadArray({ path, isBfloat }: NpyPath, maxBytes: number): NdArray {
  const file = openInput(path);
  try {
    const array = readNpy(path, file, maxBytes);
    const viewed = isBfloat ? asBfloat(array) : array;
    if (viewed) return viewed;
    throw new InputError(printable(`${path}: bf16: takes the bits of bfloat16 as uint16, not ${array.type.name}`));
  } finally {
    file.close();
  }
}

export function newArray({ type, shape, fill }: Meaning & { kind: 'new' }): NdArray {
  const count = product(shape);
  const bytes = new Uint8Array(count * type.size);
  const view = viewOf(bytes);
  if (fill === 'arange') for (let i = 0; i < count; i++) type.write(view, i * type.size, i);
  else if (fill.length > 0 && count > 0) {
    for (const [i, value] of fill.entries()) type.write(view, i * type.size, value);
    for (let done = fill.length * type.size; done < bytes.length; done *= 2) bytes.copyWithin(done, 0, done);
  }
  return { type, shape, bytes };
}
