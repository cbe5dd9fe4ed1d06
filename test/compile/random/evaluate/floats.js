// The floats of LLVM IR as bits and as Numbers.
import { floatBits, floatValue } from '../../../../src/core/floats.js';
import { FORMATS } from '../../../emulate/float-reference.js';

export const FLOAT_FORMATS = { half: FORMATS.f16, bfloat: FORMATS.bf16, float: FORMATS.f32, double: FORMATS.f64 };

/** A NaN that arithmetic has made. Its sign and payload may be any, so its bits count as poison. */
export const ANY_NAN = Symbol('any NaN');

const NARROW = { half: { exponentBits: 5, fractionBits: 10 }, bfloat: { exponentBits: 8, fractionBits: 7 } };
const view = new DataView(new ArrayBuffer(8));

export function floatOf({ name }, bits) {
  if (bits === ANY_NAN) return Number.NaN;
  if (name in NARROW) return floatValue(Number(bits), NARROW[name]);
  view.setBigUint64(0, bits);
  return name === 'float' ? view.getFloat32(4) : view.getFloat64(0);
}

/** Rounds to the nearest. */
export function bitsOfFloat({ name }, value) {
  if (Number.isNaN(value)) return ANY_NAN;
  if (name in NARROW) return BigInt(floatBits(value, NARROW[name]));
  view.setFloat64(0, value);
  if (name === 'double') return view.getBigUint64(0);
  view.setFloat32(0, value);
  return BigInt(view.getUint32(0));
}
