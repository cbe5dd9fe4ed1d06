/** The inline constants of each type of operand, and what a literal means to it. */
import { BRAIN, doubleHigh, HALF, narrowFloat, SINGLE } from '../core/floats.js';
import type { Constant } from '../isa/instruction.js';
import { Code } from '../isa/registers.js';
import type { ValueType } from '../isa/signature.js';

const INLINE_FLOATS = [0.5, -0.5, 1, -1, 2, -2, 4, -4];
const INV_2PI_DOUBLE = { hi: 0x3fc45f30, lo: 0x6dc9c882 };

const bitsOfInlineFloats = (narrow: (value: number) => number | undefined, inv2Pi: number): number[] => [
  ...INLINE_FLOATS.map((value) => narrow(value) ?? 0),
  inv2Pi,
];
const toSingle = (value: number) => narrowFloat(value, SINGLE);
const toHalf = (value: number) => narrowFloat(value, HALF);
/** The hardware's 1/(2π) is cut short, where rounding would go up. */
const toBrain = (value: number) =>
  Math.fround(value) === Math.fround(0.15915494) ? 0x3e22 : narrowFloat(value, BRAIN);

const SINGLES = bitsOfInlineFloats(toSingle, 0x3e22f983);
const HALVES = bitsOfInlineFloats(toHalf, 0x3118);
const BRAINS = bitsOfInlineFloats(toBrain, 0x3e22);
const DOUBLES = bitsOfInlineFloats(doubleHigh, INV_2PI_DOUBLE.hi);

export interface ConstantType {
  /** The width of an integer that is written for it. */
  readonly bits: 16 | 32 | 64;
  /** The bits of a float that is written for it. Undefined on overflow and underflow. */
  readonly fromFloat: (value: number) => number | undefined;
  /** The bits that the inline floats stand for; for 64-bit types, their high halves. */
  readonly floats: readonly number[];
  readonly isFloat: boolean;
}

const SINGLE_TYPE: ConstantType = { bits: 32, fromFloat: toSingle, floats: SINGLES, isFloat: true };
const INTEGER_TYPE: ConstantType = { ...SINGLE_TYPE, isFloat: false };

export const CONSTANT_TYPES: Record<ValueType, ConstantType> = {
  // A 16-bit integer operand reads inline floats as singles.
  i16: { ...INTEGER_TYPE, bits: 16, fromFloat: (value) => (toHalf(value) === undefined ? undefined : toSingle(value)) },
  f16: { bits: 16, fromFloat: toHalf, floats: HALVES, isFloat: true },
  bf16: { bits: 16, fromFloat: toBrain, floats: BRAINS, isFloat: true },
  sf16: {
    ...INTEGER_TYPE,
    bits: 16,
    fromFloat: (value) => (SINGLES.includes(toSingle(value) ?? 0) ? toSingle : toHalf)(value),
  },
  v2i16: INTEGER_TYPE,
  v2f16: { bits: 32, fromFloat: toHalf, floats: HALVES, isFloat: true },
  v2bf16: { bits: 32, fromFloat: toBrain, floats: BRAINS, isFloat: true },
  splatf16: { bits: 32, fromFloat: toHalf, floats: HALVES.map((bits) => bits | (bits << 16)), isFloat: true },
  i32: INTEGER_TYPE,
  f32: SINGLE_TYPE,
  v2i32: INTEGER_TYPE,
  v2f32: SINGLE_TYPE,
  i64: { bits: 64, fromFloat: doubleHigh, floats: DOUBLES, isFloat: false },
  f64: { bits: 64, fromFloat: doubleHigh, floats: DOUBLES, isFloat: true },
};

export const signBit = (type: ConstantType): number => (type.floats === SINGLES ? 1 << 31 : 1 << 15);

export const NOT_INLINE = -1;

function inlineInteger(value: number): number {
  if (value < -16 || value > 64) return NOT_INLINE;
  return value >= 0 ? Code.Zero + value : Code.Zero + 64 - value;
}

function inlineFloat(type: ConstantType, bits: number): number {
  const index = type.floats.indexOf(bits);
  return index < 0 ? NOT_INLINE : Code.FirstFloat + index;
}

/** The code that stands for these bits. `hi` counts for 64-bit types alone. */
export function inlineCode(type: ConstantType, lo: number, hi: number): number {
  if (type.bits === 64) {
    if (hi === lo >> 31) return inlineInteger(lo);
    return lo === (hi === INV_2PI_DOUBLE.hi ? INV_2PI_DOUBLE.lo : 0) ? inlineFloat(type, hi) : NOT_INLINE;
  }
  const isHalfFloat = type.bits === 16 && type.isFloat;
  const code = inlineInteger(isHalfFloat ? (lo << 16) >> 16 : lo);
  return code === NOT_INLINE ? inlineFloat(type, isHalfFloat ? lo & 0xffff : lo) : code;
}

/** Whether a 64-bit integer loses nothing as `bits` bits, signed or unsigned. */
export function fitsIn(bits: 16 | 32, lo: number, hi: number): boolean {
  if (bits === 32) return hi === 0 || (hi === -1 && lo < 0);
  return hi === lo >> 31 && lo >= -0x8000 && lo <= 0xffff;
}

export const inlineIntegerOf = (code: number): number =>
  code <= Code.Zero + 64 ? code - Code.Zero : Code.Zero + 64 - code;

export function inlineConstant(code: number, type: ConstantType): Constant {
  if (code < Code.FirstFloat) return { kind: 'constant', value: inlineIntegerOf(code) };
  const bits = type.floats[code - Code.FirstFloat] >>> 0;
  if (type.bits !== 64) return { kind: 'constant', value: bits };
  return { kind: 'constant', value: code === Code.Inv2Pi ? INV_2PI_DOUBLE.lo : 0, high: bits };
}

export const lowBits = ({ value }: Constant): number => value | 0;
export const highBits = ({ value, high }: Constant): number => (high ?? Math.floor(value / 2 ** 32)) | 0;
