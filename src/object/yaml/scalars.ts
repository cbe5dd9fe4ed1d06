/** How LLVM types the scalars of metadata. It goes by the text alone: `"12"` is an integer even in quotes. */
import { exactInteger, Float, type Scalar } from '../../msgpack/value.js';

/** Gives a scalar its type, or undefined where its tag does not suit it. */
export type Typing = (text: string, tag: string) => Scalar | undefined;

const SMALL_DECIMAL = /^(?:0|[1-9]\d{0,14})$/;
const INTEGER = /^(-?)(?:(0[xX][\da-fA-F]+|0[bB][01]+|0o[0-7]+|[1-9]\d*)|(0[0-7]*))$/;
/** The forms of C's `strtod`. */
const DECIMAL_FLOAT = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEX_FLOAT = /^\s*([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/i;
const SPECIAL_FLOAT = /^\s*([+-]?)(?:(inf|infinity)|nan(?:\(\w*\))?)$/i;
/** Lets nearly every key and name skip the patterns above. */
const MAY_BE_NUMBER = /^(?:[\s\d+-]|\.\d|inf|nan|$)/i;

const TRUE = /^(?:[yY]|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON)$/;
const FALSE = /^(?:[nN]|[nN]o|NO|[fF]alse|FALSE|[oO]ff|OFF)$/;

/** An integer as C writes it, within 64 bits. */
export function parseInteger(text: string): number | bigint | undefined {
  if (SMALL_DECIMAL.test(text)) return Number(text);
  const match = INTEGER.exec(text);
  if (!match) return undefined;
  const [, minus, digits, octal] = match;
  const size = BigInt(digits ?? `0o${octal}`);
  if (size > (minus ? 2n ** 63n : 2n ** 64n - 1n)) return undefined;
  return exactInteger(minus ? -size : size);
}

export const parseBoolean = (text: string): boolean | undefined =>
  TRUE.test(text) ? true : FALSE.test(text) ? false : undefined;

function parseReal(text: string): Float | undefined {
  // `strtod` stops at the end of an empty string, which LLVM takes for success.
  if (text === '' || DECIMAL_FLOAT.test(text)) return new Float(Number(text));
  const signed = (sign: string, size: number) => new Float(sign === '-' ? -size : size);
  const special = SPECIAL_FLOAT.exec(text);
  if (special) return special[2] ? signed(special[1], Infinity) : new Float(NaN);
  const hex = HEX_FLOAT.exec(text);
  if (!hex) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = hex;
  return signed(sign, Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length));
}

/** A scalar without a tag. Only `true` and `false` are booleans, so that an argument may be called `n` or `y`. */
export function inferScalar(text: string): Scalar {
  if (MAY_BE_NUMBER.test(text)) return parseInteger(text) ?? parseReal(text) ?? text;
  return text === 'true' ? true : text === 'false' ? false : text;
}

/** Undefined where the text does not suit its tag. Any tag that LLVM does not know makes a string. */
export function typeScalar(text: string, tag: string): Scalar | undefined {
  switch (tag) {
    case '':
    case '!':
    case '!!str':
      return inferScalar(text);
    case '!int':
      return parseInteger(text);
    case '!bool':
      return parseBoolean(text);
    case '!float':
      return parseReal(text);
    case '!nil':
      return null;
    default:
      return text;
  }
}
