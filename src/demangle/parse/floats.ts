/** `<float>`: the bits of a value in hexadecimal, which are shown as C's `%a` shows the value. */
import { refuse } from '../limits.js';
import type { Scanner } from './scanner.js';

/** The code of `float`, `double` or `long double`, and a value of that type. */
export function floatLiteral(scanner: Scanner): string {
  const code = scanner.take(1);
  const hex = scanner.take(code === 'f' ? 8 : code === 'd' ? 16 : 20);
  if (!/^[0-9a-f]+$/.test(hex)) refuse();
  const sign = hex[0] >= '8' ? '-' : '';
  const magnitude = BigInt.asUintN(hex.length * 4 - 1, BigInt(`0x${hex}`));
  if (code === 'f') return `${sign}${double(widened(magnitude))}f`;
  return code === 'd' ? sign + double(magnitude) : `${sign}${extended(magnitude)}L`;
}

/** The bits of the double that equals a float. */
function widened(bits: bigint): bigint {
  const view = new DataView(new ArrayBuffer(8));
  view.setUint32(0, Number(bits));
  view.setFloat64(0, view.getFloat32(0));
  return BigInt.asUintN(63, view.getBigUint64(0));
}

function double(bits: bigint): string {
  const exponent = Number(bits >> 52n);
  const fraction = BigInt.asUintN(52, bits);
  if (exponent === 0x7ff) return fraction ? 'nan' : 'inf';
  return exponent ? hexadecimal(fraction | (1n << 52n), 13, exponent - 1023) : hexadecimal(fraction, 13, -1022);
}

/** The 80-bit format of the x87. It stores the leading bit, and glibc shows four bits before the point. */
function extended(bits: bigint): string {
  const exponent = Number(bits >> 64n);
  const significand = BigInt.asUintN(64, bits);
  if (exponent === 0x7fff) return significand === 1n << 63n ? 'inf' : 'nan';
  if (exponent !== 0 && significand < 1n << 63n) return 'nan';
  return hexadecimal(significand, 15, Math.max(exponent, 1) - 16383 - 3);
}

function hexadecimal(significand: bigint, fractionDigits: number, exponent: number): string {
  if (significand === 0n) return '0x0p+0';
  const digits = significand.toString(16).padStart(fractionDigits + 1, '0');
  const fraction = digits.slice(1).replace(/0+$/, '');
  return `0x${digits[0]}${fraction && '.'}${fraction}p${exponent < 0 ? '' : '+'}${exponent}`;
}
