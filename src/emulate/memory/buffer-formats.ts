/** The formats of typed buffers, and how a component passes between memory and a register. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { DATA_FORMATS, NUMBER_FORMATS, UNIFIED_FORMATS } from '../../isa/symbols.js';
import { readRows } from '../../isa/table.js';
import { Rounding } from '../../semantics/float/mode.js';
import { unsupported } from '../state/plan.js';
import { formatMask } from './buffer.js';

/** A register holds a component in 32 bits, or in 16 for a d16 access. */
export type RegisterWidth = 16 | 32;

/** `width` is that of the component in memory, and `bits` has nothing above its width. */
type Conversion = (bits: number, width: number, register: RegisterWidth) => number;

export interface NumberFormat {
  readonly load: Conversion;
  /** Some formats can only be read. */
  readonly store?: Conversion;
  /** What a register holds for the number one. */
  one(register: RegisterWidth): number;
}

export interface BufferFormat extends NumberFormat {
  readonly name: string;
  /** The bits of each component, from the lowest. The invalid format has none. */
  readonly widths: readonly number[];
}

/** Floats of 10 and 11 bits are halves with no sign and a shorter fraction. */
const fractionBitsOf = (width: number): number => Math.min(width - 5, 10);

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

function fromFloat(bits: number, width: number): number {
  if (width === 32) {
    singleBits[0] = bits;
    return single[0];
  }
  const unit = 2 ** fractionBitsOf(width);
  const [exponent, fraction] = [Math.floor(bits / unit) & 31, (bits % unit) / unit];
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

const nearestEven = (value: number): number =>
  Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

/** `rounding` is for the floats that are narrower than a single. */
function toFloat(value: number, width: number, rounding = Rounding.NearestEven): number {
  if (width === 32) {
    single[0] = value;
    return singleBits[0];
  }
  const unit = 2 ** fractionBitsOf(width);
  const infinity = 31 * unit;
  if (Number.isNaN(value)) return infinity + unit / 2;
  const isNegative = value < 0 || Object.is(value, -0);
  if (isNegative && width < 16) return 0;
  const [sign, size] = [isNegative ? 0x8000 : 0, Math.abs(value)];
  if (size === Number.POSITIVE_INFINITY) return sign | infinity;
  const binade = 31 - Math.clz32(Math.min(Math.max(size * 2 ** 14, 1), 2 ** 30));
  const [round, most] = rounding === Rounding.TowardZero ? [Math.trunc, infinity - 1] : [nearestEven, infinity];
  return sign | Math.min(binade * unit + round(size * unit * 2 ** (14 - binade)), most);
}

const extend = (bits: number, width: number, signed: boolean): number =>
  signed ? (bits << (32 - width)) >> (32 - width) : bits;

const greatest = (width: number, signed: boolean): number => 2 ** (width - Number(signed)) - 1;

const within = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** An integer that does not fit saturates. */
function integer(signed: boolean): NumberFormat {
  const convert = (bits: number, from: number, to: number) =>
    within(extend(bits, from, signed), signed ? -(2 ** (to - 1)) : 0, greatest(to, signed));
  return { load: convert, store: (bits, width, register) => convert(bits, register, width), one: () => 1 };
}

const floatOne = (register: RegisterWidth): number => toFloat(1, register);

/** An integer in memory that stands for a float. */
const fixedPoint = (signed: boolean, valueFor: (stored: number, width: number) => number): NumberFormat => ({
  load: (bits, width, register) => toFloat(valueFor(extend(bits, width, signed), width), register),
  one: floatOne,
});

const normalized = (signed: boolean): NumberFormat => ({
  ...fixedPoint(signed, (stored, width) => Math.max(stored / greatest(width, signed), -1)),
  store: (bits, width, register) =>
    nearestEven(within(fromFloat(bits, register) || 0, signed ? -1 : 0, 1) * greatest(width, signed)),
});

/** The manuals say that a load narrows a float toward zero. They are silent on stores, which are taken to do the same. */
const resize = (bits: number, from: number, to: number): number =>
  from === to ? bits : toFloat(fromFloat(bits, from), to, Rounding.TowardZero);

const NUMBERS: Readonly<Record<string, NumberFormat>> = {
  UNORM: normalized(false),
  SNORM: normalized(true),
  USCALED: fixedPoint(false, (stored) => stored),
  SSCALED: fixedPoint(true, (stored) => stored),
  SNORM_OGL: fixedPoint(true, (stored, width) => (2 * stored + 1) / greatest(width, false)),
  UINT: integer(false),
  SINT: integer(true),
  FLOAT: { load: resize, store: (bits, width, register) => resize(bits, register, width), one: floatOne },
};

const DATA_BITS = 4;

/** As gfx10 names it, such as `8_8_UNORM`. */
function nameOf(code: number, isa: InstructionSet): string {
  const find = (table: string, at: number) =>
    readRows(table, isa.processor)
      .find((row) => row.code === at)
      ?.name.replace(/^BUF_(FMT|\w+_FORMAT)_/, '');
  if (isa.has('unified-buffer-format')) return find(UNIFIED_FORMATS, code) ?? `${code}`;
  return `${find(DATA_FORMATS, code % 2 ** DATA_BITS)}_${find(NUMBER_FORMATS, code >> DATA_BITS)}`;
}

/** `code` is as an instruction has it. Before gfx10 its fields can name pairs that no manual defines. */
export function bufferFormat(code: number, isa: InstructionSet): BufferFormat {
  const name = nameOf(code, isa);
  if (name.startsWith('INVALID')) return { ...NUMBERS.UNORM, name, widths: [] };
  const [, layout = '', kind = ''] = /^([\d_]+)_(\D+)$/.exec(name) ?? [];
  // A name starts with the highest component.
  const widths = layout.split('_').map(Number).reverse();
  const exists = kind === 'FLOAT' ? Math.min(...widths) >= 10 : widths[0] < 32 || kind.endsWith('INT');
  if (!exists || !(kind in NUMBERS)) throw unsupported(`an access in the buffer format ${name}`);
  return { ...NUMBERS[kind], name, widths };
}

/** The code of the format in the last word of a descriptor. */
export function formatCodeIn(last: number, isa: InstructionSet): number {
  if (isa.has('unified-buffer-format')) return (last & formatMask(isa)) >> 12;
  return ((last >> 15) & 15) | (((last >> 12) & 7) << DATA_BITS);
}
