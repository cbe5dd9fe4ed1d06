/** The terminals of the grammar: fixed codes, numbers and identifiers. */
import { refuse } from '../limits.js';

const ZERO = 0x30;
const NINE = 0x39;
const CAPITAL_A = 0x41;
const UNDERSCORE = 0x5f;

export function isDigit(character: string): boolean {
  return character >= '0' && character <= '9';
}

export class Scanner {
  private position = 0;

  constructor(private readonly text: string) {}

  /** A character that has not been read yet, or the empty string past the end. */
  peek(ahead = 0): string {
    const at = this.position + ahead;
    return at < this.text.length ? this.text[at] : '';
  }

  peekCharacterCode(): number {
    return this.position < this.text.length ? this.text.charCodeAt(this.position) : 0;
  }

  /** The next two characters, which is the length of most codes. */
  peekPair(): string {
    return this.text.slice(this.position, this.position + 2);
  }

  skip(count: number): void {
    this.position += count;
  }

  take(count: number): string {
    const start = this.position;
    this.position += count;
    if (this.position > this.text.length) refuse();
    return this.text.slice(start, this.position);
  }

  takeRest(): string {
    return this.take(this.text.length - this.position);
  }

  accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position++;
    return true;
  }

  acceptCode(code: string): boolean {
    if (!this.text.startsWith(code, this.position)) return false;
    this.position += code.length;
    return true;
  }

  expect(character: string): void {
    if (!this.accept(character)) refuse();
  }

  /** Any number of decimal digits, as text, since a literal may be too large for a double. */
  digits(): string {
    const start = this.position;
    this.decimal();
    return this.text.slice(start, this.position);
  }

  /** `<number>`, as C++ writes it. */
  number(): string {
    const sign = this.accept('n') ? '-' : '';
    return sign + (this.digits() || refuse());
  }

  /** The value of the digits that follow, or zero if there are none. */
  decimal(): number {
    const { text } = this;
    let value = 0;
    let at = this.position;
    for (; at < text.length; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    this.position = at;
    return value;
  }

  /** An index that ends in `_`. It is 0 without digits, and otherwise one more than their value. */
  index(radix: 10 | 36): number {
    const { text } = this;
    const start = this.position;
    let value = 0;
    for (let at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === UNDERSCORE) {
        this.position = at + 1;
        return at === start ? 0 : value + 1;
      }
      const digit = code >= CAPITAL_A ? code - CAPITAL_A + 10 : code <= NINE ? code - ZERO : -1;
      if (digit < 0 || digit >= radix) break;
      value = value * radix + digit;
    }
    return refuse();
  }

  /** `<source-name>`: an identifier after its length. */
  sourceName(): string {
    if (this.peek() === '0') refuse();
    const identifier = this.take(this.decimal() || refuse());
    return identifier[0] === '_' && identifier.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : identifier;
  }
}
