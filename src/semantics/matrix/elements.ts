/** The types of a matrix's elements. Each is computed with as a single, a double or a 32-bit integer. */
import { fromBfloat, fromHalf, toBfloat, toHalf } from '../float/halves.js';
import { Rounding } from '../float/mode.js';
import { fromScale, fromSmall, type SmallFormat } from '../float/small.js';
import { Single } from '../lanes/real.js';
import type { Word } from '../lanes/word.js';

export interface ElementType {
  /** Two types with one name must do the same. */
  readonly name: string;
  readonly bits: number;
  /** Reads the low bits. A double is read a word at a time. */
  read(bits: Word): Word;
}

/** A type that D can have. */
export interface ResultType extends ElementType {
  /** Only the low bits of what this gives count. */
  write(value: Word): Word;
}

const same = (bits: Word): Word => bits;

export const DOUBLE: ResultType = { name: 'f64', bits: 64, read: same, write: same };
export const WORD: ResultType = { name: 'b32', bits: 32, read: same, write: same };

export const half = (saturates: boolean): ResultType => ({
  name: saturates ? 'saturating f16' : 'f16',
  bits: 16,
  read: (bits) => fromHalf(bits).bits,
  write: (value) => toHalf(new Single(value), Rounding.NearestEven, saturates),
});

const GREATEST_BFLOAT = (2 - 2 ** -7) * 2 ** 127;

export const bfloat = (saturates: boolean): ResultType => ({
  name: saturates ? 'saturating bf16' : 'bf16',
  bits: 16,
  read: (bits) => fromBfloat(bits).bits,
  write(bits) {
    const value = new Single(bits);
    const limited = value.atMost(GREATEST_BFLOAT).atLeast(-GREATEST_BFLOAT).where(value.isFinite(), value);
    return toBfloat(saturates ? limited : value, Rounding.NearestEven);
  },
});

/** A single with ten bits of fraction. The manual says both that the rest is rounded and, more often, that it is cut. */
export const XF32: ElementType = {
  name: 'xf32',
  bits: 32,
  read: (bits) => new Single(bits).isNaN().select(bits, bits.and(-1 << 13)),
};

export const smallFloat = (format: SmallFormat, bits = format.width): ElementType => ({
  name: JSON.stringify(format),
  bits,
  read: (code) => fromSmall(format, code).bits,
});

export const E8M0: ElementType = { name: 'e8m0', bits: 8, read: (bits) => fromScale(bits).bits };

export const integer = (bits: number, signed: boolean): ElementType => ({
  name: `${signed ? 'i' : 'u'}${bits}`,
  bits,
  read: (word) => word.field(0, bits, signed),
});

export const flush = (value: Single, leastNormal = 2 ** -126): Single =>
  value.sign.where(value.abs().lt(leastNormal), value);

/** The same type, except that a subnormal is read as zero. */
export const flushing = (type: ElementType, leastNormal?: number): ElementType => ({
  name: `flushed ${type.name}`,
  bits: type.bits,
  read: (bits) => flush(new Single(type.read(bits)), leastNormal).bits,
});
