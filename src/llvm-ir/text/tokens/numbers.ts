/** The bits of the numbers that are too long or too rare for the fast path. */
import { BRAIN, type FloatFormat, floatBits, floatValue, HALF, SINGLE } from '../../../core/floats.js';
import { quote, quoteType } from '../../build/messages.js';
import { MOST_INTEGER_BITS } from '../../limits.js';
import { IrError } from '../../module.js';
import type { FloatType, IntegerType } from '../../types.js';

const NARROW_FORMATS: Partial<Record<FloatType['name'], FloatFormat>> = { half: HALF, bfloat: BRAIN, float: SINGLE };
/** The letter after `0x` that says that the digits are the type's own bits. */
const LETTERS: Partial<Record<FloatType['name'], string>> = {
  half: 'H',
  bfloat: 'R',
  x86_fp80: 'K',
  fp128: 'L',
  ppc_fp128: 'M',
};

const scratch = new DataView(new ArrayBuffer(8));

export function integerBits(text: string, type: IntegerType, position: number): bigint {
  if (text.length > MOST_INTEGER_BITS) throw new IrError('this number is too long', position);
  if (/^-?\d+$/.test(text)) return BigInt.asUintN(type.bits, BigInt(text));
  if (!/^[us]0x[\da-fA-F]+$/.test(text)) throw new IrError(`${quote(text)} is not an integer`, position);
  const value = BigInt(text.slice(1));
  return BigInt.asUintN(type.bits, text[0] === 's' ? BigInt.asIntN(value.toString(2).length, value) : value);
}

/** The double in `scratch` in a narrower format, if that loses nothing, not even of a NaN's payload. */
function narrowExactly(format: FloatFormat): bigint | undefined {
  const value = scratch.getFloat64(0);
  if (!Number.isNaN(value)) {
    const bits = floatBits(value, format);
    return floatValue(bits, format) === value ? BigInt(bits >>> 0) : undefined;
  }
  const wide = scratch.getBigUint64(0);
  const dropped = 52 - format.fractionBits;
  if (BigInt.asUintN(dropped, wide) !== 0n) return undefined;
  const signAt = format.exponentBits + format.fractionBits;
  return ((wide >> 63n) << BigInt(signAt)) | BigInt.asUintN(signAt, wide >> BigInt(dropped));
}

export function floatLiteralBits(text: string, type: FloatType, position: number): bigint {
  const [, letter, digits] = /^0x([HRKLM]?)([\da-fA-F]+)$/.exec(text) ?? [];
  const format = NARROW_FORMATS[type.name];
  if (letter ? letter !== LETTERS[type.name] : !format && type.name !== 'double') {
    throw new IrError(`${quote(text)} is not a constant of type ${quoteType(type)}`, position);
  }
  if (digits) {
    const width = letter ? type.bits : 64;
    const bits = BigInt(`0x${digits}`);
    if (bits >> BigInt(width) !== 0n) throw new IrError(`${quote(text)} has more than ${width} bits`, position);
    // The formats of 128 bits are written with their low half first.
    if (letter) return width === 128 ? (bits >> 64n) | BigInt.asUintN(128, bits << 64n) : bits;
    scratch.setBigUint64(0, bits);
  } else if (/^[-+]?\d+\.\d*([eE][-+]?\d+)?$/.test(text)) scratch.setFloat64(0, Number(text));
  else throw new IrError(`${quote(text)} is not a float, which has a decimal point or is hexadecimal`, position);
  const bits = format ? narrowExactly(format) : scratch.getBigUint64(0);
  if (bits === undefined) throw new IrError(`${quoteType(type)} cannot hold ${quote(text)} exactly`, position);
  return bits;
}
