/** The text of integer and string literals. */
import { type BracedList, type IntegerLiteral, is } from '../tree.js';
import type { Printer } from './printer.js';

const SUFFIXES: ReadonlyMap<unknown, string> = new Map([
  ['int', ''],
  ['unsigned int', 'u'],
  ['long', 'l'],
  ['unsigned long', 'ul'],
  ['long long', 'll'],
  ['unsigned long long', 'ull'],
]);

/** A value of a type that has no suffix is shown with a cast. */
export function integerLiteral(printer: Printer, { type, value }: IntegerLiteral): string {
  printer.spend(value.length);
  const suffix = SUFFIXES.get(type);
  return suffix === undefined ? printer.inParentheses(type) + value : value + suffix;
}

const SIMPLE_ESCAPES: Readonly<Record<number, string>> = {
  7: '\\a',
  8: '\\b',
  9: '\\t',
  10: '\\n',
  11: '\\v',
  12: '\\f',
  13: '\\r',
  34: '\\"',
  92: '\\\\',
};

/** The string that a braced list spells, if it initializes an array of `char` with bytes. */
export function stringLiteral(printer: Printer, { type, elements }: BracedList): string | undefined {
  if (!is(type, 'array-type') || type.type !== 'char') return undefined;
  let text = '';
  let afterNumericEscape = false;
  for (const element of elements) {
    if (!is(element, 'integer-literal') || element.value[0] === '-') return undefined;
    const byte = Number(printer.print(element.value));
    if (byte > 255) return undefined;
    const character = String.fromCharCode(byte);
    // A numeric escape would take in a digit that follows it, so the literal is split there.
    if (afterNumericEscape && /[0-9a-f]/i.test(character)) text += '""';
    const simple = SIMPLE_ESCAPES[byte];
    afterNumericEscape = simple === undefined && (byte < 32 || byte === 127);
    if (afterNumericEscape) text += `\\${byte < 8 ? '' : 'x'}${byte.toString(16).toUpperCase()}`;
    else text += simple ?? character;
  }
  return `"${text}"`;
}
