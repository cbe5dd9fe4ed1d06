/** Buffer descriptors, and the addresses and range checks that they give. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { highWord, SCRATCH_BASE } from '../state/address-space.js';

const bits = (word: number, first: number, width: number): number => (word >>> first) & (2 ** width - 1);

/** How a descriptor's range is checked. The first four are the values of OOB_SELECT. */
export enum RangeCheck {
  IndexAndOffset,
  Index,
  NotEmpty,
  /** Checks the offset in bytes, without the index. */
  Offset,
  /** Checks the offset in bytes plus the index times the stride. */
  Total,
  TotalAndStride,
  None,
}

const STRIDE_SCALES = [1, 4, 8, 32];
export const ADD_LANE_BIT = 23;

/** The bits of the last word that are all zero in a descriptor that is not bound to anything. */
export const formatMask = (isa: InstructionSet): number =>
  isa.has('wide-swizzle') ? 0x3f000 : isa.has('unified-buffer-format') ? 0x7f000 : 0x78000;

export class BufferDescriptor {
  /** Exact for any address that leads somewhere. */
  readonly base: number;
  readonly stride: number;
  readonly records: number;
  readonly addsLane: boolean = false;
  /** Zero unless the buffer is swizzled. */
  readonly elementSize: number;
  readonly indexStride: number = 32;
  private readonly isBound: boolean = true;

  /** `isTyped` says that the instruction converts its data, and `ownFormat` that it does so by a format of its own. */
  constructor(
    readonly words: ArrayLike<number>,
    private readonly isa: InstructionSet,
    { isTyped = false, ownFormat = false } = {},
  ) {
    const [low, high, count, last] = Array.from(words);
    if (isa.has('gfx1250')) {
      this.base = (low >>> 0) + bits(high, 0, 25) * 2 ** 32;
      this.records = bits(high, 25, 7) + (count >>> 0) * 2 ** 7 + bits(last, 0, 6) * 2 ** 39;
      this.stride = bits(last, 12, 14) * STRIDE_SCALES[bits(last, 26, 2)];
      this.elementSize = bits(last, 28, 1) * 16;
      return;
    }
    this.base = (low >>> 0) + bits(high, 0, 16) * 2 ** 32;
    this.records = count >>> 0;
    this.addsLane = bits(last, ADD_LANE_BIT, 1) === 1;
    this.indexStride = 8 << bits(last, 21, 2);
    this.isBound = ownFormat || (last & formatMask(isa)) !== 0 || (this.addsLane && !isTyped);
    const extension = this.addsLane && !isTyped && isa.has('dpp-across-rows') ? bits(last, 15, 4) << 14 : 0;
    this.stride =
      (bits(high, 16, 14) + extension) * (isa.has('register-soffset') ? STRIDE_SCALES[bits(last, 18, 2)] : 1);
    if (isa.has('wide-swizzle')) this.elementSize = [0, 4, 0, 16][bits(high, 30, 2)];
    else this.elementSize = bits(high, 31, 1) * (isa.has('element-size-field') ? 2 << bits(last, 19, 2) : 4);
  }

  /** From the base. From gfx12 on, the scalar offset is swizzled with the rest. */
  offsetOf(index: number, offset: number, scalarOffset: number): number {
    if (this.elementSize === 0) return index * this.stride + offset + scalarOffset;
    if (this.isa.has('swizzled-soffset')) return this.swizzle(index, offset + scalarOffset);
    return this.swizzle(index, offset) + scalarOffset;
  }

  /** The bytes that a scalar load may read. It ignores all but the count of records and the plain stride. */
  get scalarSize(): number {
    return this.isa.has('gfx1250') ? this.records : (bits(this.words[1], 16, 14) || 1) * this.records;
  }

  private swizzle(index: number, offset: number): number {
    const { stride, elementSize, indexStride } = this;
    const block = Math.floor(index / indexStride) * stride + Math.floor(offset / elementSize) * elementSize;
    return block * indexStride + (index % indexStride) * elementSize + (offset % elementSize);
  }

  rangeCheck(hasIndex: boolean): RangeCheck {
    const { isa, stride, elementSize } = this;
    const last = this.words[3];
    if (isa.has('gfx1250'))
      return elementSize ? RangeCheck.None : bits(last, 29, 1) ? RangeCheck.TotalAndStride : RangeCheck.Total;
    if (isa.has('oob-select')) {
      const chosen: RangeCheck = bits(last, 28, 2);
      return chosen === RangeCheck.Offset && elementSize && stride ? RangeCheck.IndexAndOffset : chosen;
    }
    if (this.addsLane && !hasIndex) return RangeCheck.None;
    if (!hasIndex || stride === 0) return RangeCheck.Offset;
    // Only gfx8 counts the records of a linear buffer in bytes even when it has a stride.
    return isa.processor.major === 8 && !elementSize ? RangeCheck.Total : RangeCheck.Index;
  }

  /**
   * Whether the bytes before `end` in record `index` are in range. The manuals of gfx9 leave out the scalar offset and
   * the size of the access, but gfx950 has been measured to count both.
   */
  holds(check: RangeCheck, index: number, end: number, scalarOffset: number): boolean {
    const { records, stride } = this;
    const counted = end + scalarOffset;
    if (!this.isBound) return false;
    switch (check) {
      case RangeCheck.IndexAndOffset:
        return index < records && end <= stride;
      case RangeCheck.Index:
        return index < records;
      case RangeCheck.NotEmpty:
        return records > 0;
      case RangeCheck.Offset:
        return counted <= records;
      case RangeCheck.Total:
        return index * stride + counted <= records;
      case RangeCheck.TotalAndStride:
        return index * stride + counted <= records && counted <= stride;
      case RangeCheck.None:
        return true;
    }
  }
}

/** The descriptor that a launch gives for scratch: swizzled by words, with the lane's number as the index. */
export function scratchDescriptor(isa: InstructionSet): number[] {
  const indexStride = Math.log2(isa.wavefrontSize / 8) << 21;
  const elementSize = isa.has('element-size-field') ? 1 << 19 : 0;
  const rangeCheck = isa.has('oob-select') ? RangeCheck.NotEmpty << 28 : 0;
  const swizzle = isa.has('wide-swizzle') ? 1 << 30 : 1 << 31;
  return [
    SCRATCH_BASE | 0,
    highWord(SCRATCH_BASE) | swizzle,
    -1,
    (1 << ADD_LANE_BIT) | indexStride | elementSize | rangeCheck,
  ];
}
