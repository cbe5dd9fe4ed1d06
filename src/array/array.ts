import { viewOf } from '../core/bytes/byte-source.js';
import { type NumberType, type Numeric, TYPES } from './elements.js';

/** An array of any number of dimensions, in row-major order. */
export interface NdArray {
  readonly type: NumberType;
  /** NumPy's types that a kernel sees as others: a boolean is a `u8`, and a complex number is a pair of floats. */
  readonly meaning?: 'boolean' | 'complex';
  readonly shape: readonly number[];
  readonly bytes: Uint8Array;
}

export const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

/** The shape as the kernel sees it: a complex array has a last dimension of 2. */
export const numberShape = ({ shape, meaning }: Omit<NdArray, 'bytes'>): readonly number[] =>
  meaning === 'complex' ? [...shape, 2] : shape;

export const numberCount = ({ type, bytes }: NdArray): number => bytes.length / type.size;

/** Such as `f32[16,16]`. */
export const formatShape = (array: Omit<NdArray, 'bytes'>): string =>
  `${array.type.name}[${numberShape(array).join(',')}]`;

/** The index in each dimension of the array's `position`th number. */
export function indicesOf(array: NdArray, position: number): number[] {
  const shape = numberShape(array);
  return shape.map((size, axis) => Math.floor(position / product(shape.slice(axis + 1))) % size);
}

export function numberReader({ type, bytes }: NdArray): (position: number) => Numeric {
  const view = viewOf(bytes);
  return (position) => type.read(view, position * type.size);
}

/** NumPy has no bfloat16, so integers of 16 bits stand for it. */
export const asBfloat = (array: NdArray): NdArray | undefined =>
  array.type.size === 2 && array.type.kind !== 'float' ? { ...array, type: TYPES.bf16 } : undefined;
