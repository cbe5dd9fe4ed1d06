/** The types of number that buffers and arguments hold. In memory they are little-endian, as on the GPU. */
import { viewOf } from '../core/bytes/byte-source.js';
import { BRAIN, type FloatFormat, floatBits, floatValue, HALF } from '../core/floats.js';

/** Integers of 64 bits are bigints. */
export type Numeric = number | bigint;

export interface NumberType {
  /** As `.kernel` spells it. */
  readonly name: string;
  readonly kind: 'signed' | 'unsigned' | 'float';
  readonly size: number;
  read(view: DataView, at: number): Numeric;
  /** The caller has made sure that the type `holds` the value. */
  write(view: DataView, at: number, value: Numeric): void;
}

type Accessor = `${'Int' | 'Uint'}${8 | 16 | 32}` | `Float${32 | 64}`;

function native(name: string, kind: NumberType['kind'], size: number, accessor: Accessor): NumberType {
  const [get, set] = [DataView.prototype[`get${accessor}`], DataView.prototype[`set${accessor}`]];
  return {
    name,
    kind,
    size,
    read: (view, at) => get.call(view, at, true),
    write: (view, at, value) => set.call(view, at, Number(value), true),
  };
}

const wideInteger = (name: string, kind: 'signed' | 'unsigned'): NumberType => ({
  name,
  kind,
  size: 8,
  read: (view, at) => (kind === 'signed' ? view.getBigInt64(at, true) : view.getBigUint64(at, true)),
  write: (view, at, value) => view.setBigInt64(at, BigInt(value), true),
});

const narrowFloat = (name: string, format: FloatFormat): NumberType => ({
  name,
  kind: 'float',
  size: 2,
  read: (view, at) => floatValue(view.getUint16(at, true), format),
  write: (view, at, value) => view.setUint16(at, floatBits(Number(value), format), true),
});

export const TYPES = {
  i8: native('i8', 'signed', 1, 'Int8'),
  i16: native('i16', 'signed', 2, 'Int16'),
  i32: native('i32', 'signed', 4, 'Int32'),
  i64: wideInteger('i64', 'signed'),
  u8: native('u8', 'unsigned', 1, 'Uint8'),
  u16: native('u16', 'unsigned', 2, 'Uint16'),
  u32: native('u32', 'unsigned', 4, 'Uint32'),
  u64: wideInteger('u64', 'unsigned'),
  f16: narrowFloat('f16', HALF),
  bf16: narrowFloat('bf16', BRAIN),
  f32: native('f32', 'float', 4, 'Float32'),
  f64: native('f64', 'float', 8, 'Float64'),
} as const;

const ALL = Object.values(TYPES);

export const typeNamed = (name: string): NumberType | undefined => ALL.find((type) => type.name === name);

/** A float of two bytes is IEEE's. */
export const typeOfSize = (kind: NumberType['kind'], size: number): NumberType | undefined =>
  ALL.find((type) => type.kind === kind && type.size === size);

/** The value that `type` stores in place of `value`. */
export function rounded(type: NumberType, value: Numeric): Numeric {
  const view = new DataView(new ArrayBuffer(type.size));
  type.write(view, 0, value);
  return type.read(view, 0);
}

/** An integer must be exact. A float is rounded, but must not overflow. */
export function holds(type: NumberType, value: Numeric): boolean {
  const isSpecial = typeof value === 'number' && !Number.isFinite(value);
  if (type.kind === 'float') return isSpecial || Number.isFinite(rounded(type, value));
  // A larger number has lost its last digits.
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return false;
  return BigInt(rounded(type, value)) === BigInt(value);
}

/** Undefined unless the type `holds` the value. */
export function numberBytes(type: NumberType, value: Numeric): Uint8Array | undefined {
  if (!holds(type, value)) return undefined;
  const bytes = new Uint8Array(type.size);
  type.write(viewOf(bytes), 0, value);
  return bytes;
}

/** With no more digits than tell it from its neighbours in `type`. */
export function formatNumber(type: NumberType, value: Numeric): string {
  if (typeof value === 'bigint' || type.kind !== 'float') return String(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value < 0 ? '-inf' : 'inf';
  if (Object.is(value, -0)) return '-0';
  // Zeros in place of an integer's last digits would be no shorter.
  if (Number.isSafeInteger(value)) return String(value);
  for (let digits = 1; digits < 17; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (rounded(type, shorter) === value) return String(shorter);
  }
  return String(value);
}
