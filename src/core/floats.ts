/** A binary floating-point format no wider than a single. */
export interface FloatFormat {
  readonly exponentBits: number;
  readonly fractionBits: number;
}

export const SINGLE: FloatFormat = { exponentBits: 8, fractionBits: 23 };
export const HALF: FloatFormat = { exponentBits: 5, fractionBits: 10 };
export const BRAIN: FloatFormat = { exponentBits: 8, fractionBits: 7 };

const scratch = new DataView(new ArrayBuffer(8));

export function doubleHigh(value: number): number {
  scratch.setFloat64(0, value);
  return scratch.getInt32(0);
}

export function doubleLow(value: number): number {
  scratch.setFloat64(0, value);
  return scratch.getInt32(4);
}

const infinityOf = ({ exponentBits, fractionBits }: FloatFormat): number => (2 ** exponentBits - 1) * 2 ** fractionBits;

/** The bits of the nearest value in `format`, as an int32. Overflow gives infinity, and a NaN gives the quiet one. */
export function floatBits(value: number, format: FloatFormat): number {
  const { exponentBits, fractionBits } = format;
  if (Number.isNaN(value)) return infinityOf(format) | (1 << (fractionBits - 1));
  const high = doubleHigh(value);
  const sign = (high >>> 31) << (exponentBits + fractionBits);
  if (!Number.isFinite(value)) return sign | infinityOf(format);
  const minExponent = 2 - 2 ** (exponentBits - 1);
  const exponent = Math.max(((high >>> 20) & 0x7ff) - 1023, minExponent);
  const units = Math.abs(value) / 2 ** (exponent - fractionBits);
  const below = Math.floor(units);
  const rounded = units - below === 0.5 ? below + (below % 2) : Math.round(units);
  // The hidden bit of `rounded` carries into the exponent field.
  return sign | Math.min((exponent - minExponent) * 2 ** fractionBits + rounded, infinityOf(format));
}

/** The inverse of `floatBits`. */
export function floatValue(bits: number, { exponentBits, fractionBits }: FloatFormat): number {
  const sign = (bits >>> (exponentBits + fractionBits)) & 1 ? -1 : 1;
  const exponent = (bits >>> fractionBits) & (2 ** exponentBits - 1);
  const fraction = bits & (2 ** fractionBits - 1);
  if (exponent === 2 ** exponentBits - 1) return fraction === 0 ? sign * Number.POSITIVE_INFINITY : Number.NaN;
  const units = exponent === 0 ? fraction : fraction + 2 ** fractionBits;
  return sign * units * 2 ** (Math.max(exponent, 1) + 1 - 2 ** (exponentBits - 1) - fractionBits);
}

/**
 * `floatBits` as an assembler wants it. Undefined on overflow, and on underflow: where the result is subnormal and
 * not exact.
 */
export function narrowFloat(value: number, format: FloatFormat): number | undefined {
  if (!Number.isFinite(value)) return floatBits(doubleHigh(value) < 0 ? -Infinity : Infinity, format);
  const bits = floatBits(value, format);
  const field = bits & infinityOf(format);
  return field === infinityOf(format) || (field === 0 && floatValue(bits, format) !== value) ? undefined : bits;
}
