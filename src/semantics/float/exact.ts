/** Arithmetic on doubles with no error before the last rounding. It is slow, and serves the cases that SIMD cannot. */
import { Rounding } from './mode.js';

const PRECISION = 53;
const LEAST_EXPONENT = -1074;

const view = new DataView(new ArrayBuffer(8));

/** A finite value as a whole number times a power of two. */
function split(value: number): [whole: bigint, exponent: number] {
  view.setFloat64(0, value);
  const biased = (view.getUint16(0) >> 4) & 0x7ff;
  const whole = BigInt.asUintN(PRECISION - 1, view.getBigUint64(0)) | (biased ? 1n << 52n : 0n);
  return [value < 0 ? -whole : whole, Math.max(biased, 1) - 1 + LEAST_EXPONENT];
}

/** Rounds `whole` × 2^`exponent`, which is not zero. */
export function roundToDouble(whole: bigint, exponent: number, rounding: Rounding): number {
  const isNegative = whole < 0n;
  const size = isNegative ? -whole : whole;
  const dropped = Math.max(size.toString(2).length - PRECISION, LEAST_EXPONENT - exponent, 0);
  const kept = size >> BigInt(dropped);
  const twiceRest = 2n * BigInt.asUintN(dropped, size);
  const unit = 1n << BigInt(dropped);
  const isNearest = rounding === Rounding.NearestEven;
  const isAway = rounding === (isNegative ? Rounding.Down : Rounding.Up);
  const grows = isNearest ? twiceRest + (kept & 1n) > unit : isAway && twiceRest > 0n;
  const rounded = Number(grows ? kept + 1n : kept) * 2 ** (exponent + dropped);
  const finite = isNearest || isAway ? rounded : Math.min(rounded, Number.MAX_VALUE);
  return isNegative ? -finite : finite;
}

/** (a × b + c) × 2^`scale`, rounded once. */
export function exactFma(a: number, b: number, c: number, scale: number, rounding: Rounding): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c + 0;
  const [[x, xExponent], [y, yExponent], [z, zExponent]] = [split(a), split(b), split(c)];
  const exponent = Math.min(xExponent + yExponent, zExponent);
  const sum = ((x * y) << BigInt(xExponent + yExponent - exponent)) + (z << BigInt(zExponent - exponent));
  if (sum !== 0n) return roundToDouble(sum, exponent + scale, rounding);
  // The product is then -c, so it is exact. Terms that cancel give -0 only when rounding down.
  return rounding === Rounding.Down ? -(-(a * b) - c) : a * b + c;
}
