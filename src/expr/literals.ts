import { Char, isDigit, isWordPart, Letter } from '../core/text/chars.js';
import type { Scanner } from '../core/text/scanner.js';
import { byteString } from '../core/text/text.js';
import { Operator, operatorAt } from './operators.js';

/** The value of each byte as a hexadecimal digit, or -1. */
export const HEX_DIGITS = new Int8Array(256).fill(-1);
for (const digit of '0123456789abcdefABCDEF') HEX_DIGITS[digit.charCodeAt(0)] = Number.parseInt(digit, 16);

const DIGITS = String.raw`0x[\da-f]+|0b[01]+|\d+`;
const INTEGER = new RegExp(`^(${DIGITS})u?l{0,2}`, 'i');
const DECIMAL_REAL = /^(?:\d+\.\d*|\.\d+|[1-9]\d*(?=e))(?:e[-+]?\d*)?/i;
const HEX_REAL = /^0x([\da-f]*)\.?([\da-f]*)p([-+]?\d+)/i;

/** The text of the number at the scanner, and maybe a little more. */
function numberText({ bytes, pos }: Scanner): string {
  const isExponentSign = (at: number): boolean =>
    (bytes[at] === Char.Plus || bytes[at] === Char.Minus) && 'eEpP'.includes(String.fromCharCode(bytes[at - 1]));
  let end = pos + 1;
  while (isWordPart(bytes[end]) || isExponentSign(end)) end++;
  return byteString(bytes, pos, end);
}

/** Whether a number such as `.5` comes next, and not a name such as `.5x`. */
export function startsFraction({ bytes, pos }: Scanner): boolean {
  if (bytes[pos] !== Char.Dot || !isDigit(bytes[pos + 1])) return false;
  let end = pos + 2;
  while (isDigit(bytes[end])) end++;
  return !isWordPart(bytes[end]) || (bytes[end] | 32) === 'e'.charCodeAt(0);
}

/** Consumes a floating-point literal, decimal or hexadecimal, if one is at the scanner. */
export function scanReal(scanner: Scanner): number | undefined {
  const text = numberText(scanner);
  const hex = HEX_REAL.exec(text);
  const match = hex ?? DECIMAL_REAL.exec(text);
  if (!match) return undefined;
  scanner.pos += match[0].length;
  if (!hex) return Number.parseFloat(match[0]);
  const [, whole, fraction, exponent] = hex;
  // Scaling in two steps reaches the subnormals, where one factor would underflow.
  const scale = Number(exponent) - 4 * fraction.length;
  return Number(BigInt(`0x0${whole}${fraction}`)) * 2 ** Math.ceil(scale / 2) * 2 ** Math.floor(scale / 2);
}

/** Consumes the integer of any size that starts at the scanner. A string says what is wrong with it. */
export function scanInteger(scanner: Scanner): bigint | string {
  const text = numberText(scanner);
  const [whole, digits] = INTEGER.exec(text) ?? ['', ''];
  if (/^0x(?![\da-f])/i.test(text)) return 'expected hexadecimal digits after 0x';
  if (/^0b[2-9]/i.test(text)) return 'a binary number has only the digits 0 and 1';
  const octal = /^0\d/.test(digits);
  if (octal && /[89]/.test(digits)) return 'a number that starts with 0 is octal, and cannot have the digit 8 or 9';
  scanner.pos += whole.length;
  return BigInt(octal ? `0o${digits}` : digits);
}

export const NO_INTEGER = -1;

/** Consumes an expression that is only a decimal or hexadecimal number of up to 32 bits. Otherwise `NO_INTEGER`. */
export function scanPlainInteger(scanner: Scanner): number {
  const { bytes, pos: start } = scanner;
  if (!isDigit(bytes[start])) return NO_INTEGER;
  let value = bytes[start] - Char.Zero;
  let pos = start + 1;
  let char = bytes[pos];
  if (value !== 0) {
    for (; isDigit(char) && pos - start < 9; char = bytes[++pos]) value = (value * 10 + char - Char.Zero) | 0;
  } else if (char === Letter.X && HEX_DIGITS[bytes[pos + 1]] >= 0) {
    for (char = bytes[++pos]; HEX_DIGITS[char] >= 0 && pos - start < 10; char = bytes[++pos])
      value = (value << 4) | HEX_DIGITS[char];
  }
  if (char !== Char.Comma && char !== Char.Newline) {
    if (isWordPart(char)) return NO_INTEGER;
    while (char === Char.Space || char === Char.Tab) char = bytes[++pos];
    // A block comment looks like a division here, and so it is left to the parser too.
    if (operatorAt(bytes, pos) !== Operator.None) return NO_INTEGER;
  }
  scanner.pos = pos;
  return value >>> 0;
}

/** The byte that a backslash and one letter stand for. */
export const ESCAPES: Readonly<Record<string, number | undefined>> = { b: 8, t: 9, n: 10, f: 12, r: 13 };

/** Consumes `'c'` or `'\n'`. */
export function scanCharacter(scanner: Scanner): number | undefined {
  const { bytes, pos } = scanner;
  const escaped = bytes[pos + 1] === Char.Backslash;
  const close = pos + (escaped ? 3 : 2);
  const char = bytes[close - 1];
  if (char === Char.Newline || bytes[close] !== Char.Apostrophe) return undefined;
  scanner.pos = close + 1;
  return escaped ? (ESCAPES[String.fromCharCode(char)] ?? char) : char;
}

/** The offset of the quote that closes the string opened at `open`, or -1. A string may span lines. */
export function closingQuote(bytes: Uint8Array, open: number, end = bytes.length): number {
  for (let pos = open + 1; pos < end; pos++) {
    if (bytes[pos] === Char.Quote) return pos;
    if (bytes[pos] === Char.Backslash) pos++;
  }
  return -1;
}

/** Consumes a symbol's name: a word, which may start with `$` or `@`, or any text in quotes. */
export function scanName(scanner: Scanner): string | undefined {
  if (scanner.word()) return scanner.wordText();
  const { bytes, pos } = scanner;
  if (bytes[pos] === Char.Quote) {
    const close = closingQuote(bytes, pos);
    if (close < 0) return undefined;
    scanner.pos = close + 1;
    return byteString(bytes, pos + 1, close).replace(/\\(["\\])/g, '$1');
  }
  if ((bytes[pos] !== Char.Dollar && bytes[pos] !== Char.At) || !isWordPart(bytes[pos + 1])) return undefined;
  while (isWordPart(bytes[scanner.pos])) scanner.pos++;
  return byteString(bytes, pos, scanner.pos);
}
