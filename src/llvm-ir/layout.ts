/** The sizes and alignments of types, by AMDGPU's data layout. LLVM's back end imposes that on every module too. */
import { alignUp } from '../core/numbers.js';
import { AddressSpace, type ScalarType, type StructType, type Type } from './types.js';

const POINTER_BITS: Partial<Record<AddressSpace, number>> = {
  [AddressSpace.Region]: 32,
  [AddressSpace.Local]: 32,
  [AddressSpace.Private]: 32,
  [AddressSpace.Constant32]: 32,
  [AddressSpace.BufferPointer]: 160,
  [AddressSpace.BufferResource]: 128,
  [AddressSpace.BufferStridedPointer]: 192,
};

export const bitsOf = (type: ScalarType): number =>
  type.kind === 'pointer' ? (POINTER_BITS[type.space as AddressSpace] ?? 64) : type.bits;

/** The one target type of AMD's GPUs is the named barrier. */
export const BARRIER_BYTES = 16;

const powerOfTwoFrom = (bytes: number): number => (bytes <= 1 ? 1 : 1 << (32 - Math.clz32(bytes - 1)));

export interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly alignment: number;
}

const structs = new WeakMap<StructType, StructLayout>();

export function layoutOf(type: StructType): StructLayout {
  let layout = structs.get(type);
  if (!layout) {
    let [end, alignment] = [0, 1];
    const offsets = (type.fields ?? []).map((field) => {
      const own = type.isPacked ? 1 : alignmentOf(field);
      const offset = alignUp(end, own);
      [end, alignment] = [offset + sizeOf(field), Math.max(alignment, own)];
      return offset;
    });
    layout = { offsets, size: alignUp(end, alignment), alignment };
    structs.set(type, layout);
  }
  return layout;
}

/** The bytes that a store of the type writes. */
export function storeSizeOf(type: Type): number {
  if (type.kind === 'vector') return Math.ceil((bitsOf(type.element) * type.count) / 8);
  if (type.kind === 'array') return sizeOf(type.element) * type.count;
  if (type.kind === 'struct') return layoutOf(type).size;
  if (type.kind === 'target') return BARRIER_BYTES;
  return type.kind === 'integer' || type.kind === 'float' || type.kind === 'pointer' ? Math.ceil(bitsOf(type) / 8) : 0;
}

export function alignmentOf(type: Type): number {
  if (type.kind === 'array') return alignmentOf(type.element);
  if (type.kind === 'struct') return layoutOf(type).alignment;
  const natural = powerOfTwoFrom(storeSizeOf(type));
  return type.kind === 'integer' ? Math.min(natural, 8) : natural;
}

/** The distance from one element of an array to the next. */
export function sizeOf(type: Type): number {
  if (type.kind === 'array' || type.kind === 'struct') return storeSizeOf(type);
  const bytes = storeSizeOf(type);
  return (bytes & (bytes - 1)) === 0 ? bytes : alignUp(bytes, alignmentOf(type));
}
