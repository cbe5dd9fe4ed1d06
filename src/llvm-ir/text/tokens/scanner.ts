import { Char, isDigit } from '../../../core/text/chars.js';
import { mixHash, Scanner } from '../../../core/text/scanner.js';
import { byteString } from '../../../core/text/text.js';
import { quote } from '../../build/messages.js';
import { IrError } from '../../module.js';
import { KEYWORDS, type Keyword, NO_WORD, UNKNOWN_WORD } from './keywords.js';

export enum Brace {
  Open = 123,
  Close = 125,
}

/** What `peek` gives at the end of the text. */
export const END = 0;

const byteSet = (chars: string): Uint8Array => {
  const set = new Uint8Array(256);
  for (let i = 0; i < chars.length; i++) set[chars.charCodeAt(i)] = 1;
  return set;
};

const NAME_PARTS = byteSet('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._');
const BLANKS = byteSet(' \t\r\n');
/** The bytes at which skipping to a closing brace, or to a closing parenthesis, must look. */
const BRACE_STOPS = byteSet('{}";/\0');
const PARENTHESIS_STOPS = byteSet('()";/\0');

/** Most of a module is skipped this way, so it tests four bytes at a time. The zeros after the text stop it. */
function findStop(bytes: Uint8Array, start: number, stops: Uint8Array): number {
  let pos = start;
  while ((stops[bytes[pos]] | stops[bytes[pos + 1]] | stops[bytes[pos + 2]] | stops[bytes[pos + 3]]) === 0) pos += 4;
  while (stops[bytes[pos]] === 0) pos++;
  return pos;
}

export const isNamePart = (char: number): boolean => NAME_PARTS[char] !== 0;

/** The value of a hexadecimal digit, or -1. */
export function hexDigit(char: number): number {
  if (isDigit(char)) return char - Char.Zero;
  const letter = (char | 32) - 97;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

/** A cursor over IR, where line breaks are blanks. `pos` is an offset in the file, and `base` makes a position of it. */
export class IrScanner extends Scanner {
  readonly end: number;
  /** Names with escapes are spelt out after the text, so that every name is a span of `bytes`. */
  private spare: number;
  /** What `keyword` last found, and where. */
  private lastKeyword = NO_WORD;
  private keywordStart = -1;
  private keywordEnd = 0;

  constructor(
    text: Uint8Array,
    readonly base: number,
  ) {
    super();
    this.end = text.length;
    this.spare = text.length + 4;
    // The zeros after the text stop every loop without a bounds test.
    this.bytes = new Uint8Array(text.length + 64);
    this.bytes.set(text);
  }

  /** Skips blanks and comments, and returns the next byte without consuming it. */
  override peek(): number {
    const bytes = this.bytes;
    let pos = this.pos;
    let char = bytes[pos];
    while (char === Char.Space || char === Char.Newline) char = bytes[++pos];
    this.pos = pos;
    return char < Char.Space || char === Char.Semicolon || char === Char.Slash ? this.peekAfterComments() : char;
  }

  /** Consumes a phrase if it stands at `pos` byte for byte. That is a short cut through text as LLVM prints it. */
  acceptPhrase(phrase: Uint8Array): boolean {
    const { bytes, pos } = this;
    for (let i = 0; i < phrase.length; i++) if (bytes[pos + i] !== phrase[i]) return false;
    this.pos = pos + phrase.length;
    return true;
  }

  /** The same for another part of the text. */
  acceptRepeat(start: number, end: number): boolean {
    const { bytes } = this;
    let { pos } = this;
    for (let at = start; at < end; at++) if (bytes[pos++] !== bytes[at]) return false;
    this.pos = pos;
    return true;
  }

  /** The position of what comes next. */
  position(): number {
    this.peek();
    return this.base + this.pos;
  }

  expect(char: number): void {
    if (this.bytes[this.pos] !== char && this.peek() !== char) throw this.expected(`'${String.fromCharCode(char)}'`);
    this.pos++;
  }

  /** Scans any run of the bytes that names are made of. */
  override wordHere(): void {
    const bytes = this.bytes;
    let pos = this.pos;
    let hash = 0;
    this.wordStart = pos;
    for (let char = bytes[pos]; NAME_PARTS[char] !== 0; char = bytes[++pos]) hash = mixHash(hash, char);
    this.pos = pos;
    this.wordEnd = pos;
    this.wordHash = hash;
  }

  /** The word that comes next, which stays there until `skipKeyword`. Asking again costs nothing. */
  keyword(): Keyword {
    if (this.pos === this.keywordStart) return this.lastKeyword;
    const char = this.peek();
    const start = this.pos;
    let keyword = NO_WORD;
    if (char >= 65 && NAME_PARTS[char] !== 0) {
      this.wordHere();
      keyword = KEYWORDS.find(this) ?? UNKNOWN_WORD;
    }
    this.lastKeyword = keyword;
    this.keywordStart = start;
    this.keywordEnd = this.pos;
    this.pos = start;
    return keyword;
  }

  skipKeyword(): void {
    this.pos = this.keywordEnd;
  }

  /** The spelling of the word that `keyword` found. */
  keywordText(): string {
    return byteString(this.bytes, this.keywordStart, this.keywordEnd);
  }

  /** The byte that directly follows the word that `keyword` found. */
  afterKeyword(): number {
    return this.bytes[this.keywordEnd];
  }

  /** `text` must be in the table of keywords. */
  acceptKeyword(text: string): boolean {
    if (this.keyword().text !== text) return false;
    this.pos = this.keywordEnd;
    return true;
  }

  expectKeyword(text: string): void {
    if (!this.acceptKeyword(text)) throw this.expected(`'${text}'`);
  }

  /** Scans the name at `pos`, which may be in quotes, as a word. */
  nameHere(): void {
    if (this.bytes[this.pos] === Char.Quote) this.quotedName();
    else this.wordHere();
    if (this.wordEnd === this.wordStart) throw this.error('expected a name');
  }

  /** An unsigned decimal number. One past 2^53 is not exact, and every limit is below that. */
  unsigned(): number {
    const bytes = this.bytes;
    let char = bytes[this.pos];
    if (!isDigit(char)) char = this.peek();
    if (!isDigit(char)) throw this.expected('a number');
    let pos = this.pos;
    let value = 0;
    do {
      value = value * 10 + (char - Char.Zero);
      char = bytes[++pos];
    } while (isDigit(char));
    this.pos = pos;
    return value;
  }

  stringBytes(): Uint8Array {
    if (this.peek() !== Char.Quote) throw this.expected('a string');
    const start = this.pos + 1;
    this.skipString();
    const text = this.bytes.subarray(start, this.pos - 1);
    if (!text.includes(Char.Backslash)) return text;
    const bytes = new Uint8Array(text.length);
    let length = 0;
    for (let at = 0; at < text.length; at++) {
      let byte = text[at];
      if (byte === Char.Backslash) {
        if (text[at + 1] === Char.Backslash) at++;
        else if (at + 2 < text.length && hexDigit(text[at + 1]) >= 0 && hexDigit(text[at + 2]) >= 0) {
          byte = hexDigit(text[at + 1]) * 16 + hexDigit(text[at + 2]);
          at += 2;
        }
      }
      bytes[length++] = byte;
    }
    return bytes.subarray(0, length);
  }

  /** A byte string. */
  string(): string {
    if (this.peek() === Char.Quote) {
      const { bytes, pos: quote } = this;
      let pos = quote + 1;
      while (pos < this.end && bytes[pos] !== Char.Quote && bytes[pos] !== Char.Backslash) pos++;
      if (bytes[pos] === Char.Quote) {
        this.pos = pos + 1;
        return byteString(bytes, quote + 1, pos);
      }
    }
    return byteString(this.stringBytes());
  }

  /** Skips the string whose quote is at `pos`. */
  skipString(): void {
    const { bytes, end } = this;
    let pos = this.pos + 1;
    while (pos < end && bytes[pos] !== Char.Quote) pos++;
    if (pos >= end) throw this.error('this string is never closed');
    this.pos = pos + 1;
  }

  /** Skips from the brace or parenthesis that comes next to the one that closes it. */
  skipGroup(open: Brace.Open | Char.OpenParen): void {
    const close = open === Brace.Open ? Brace.Close : Char.CloseParen;
    this.expect(open);
    const { bytes, pos: start } = this;
    const stops = open === Brace.Open ? BRACE_STOPS : PARENTHESIS_STOPS;
    for (let depth = 1; depth > 0; ) {
      const pos = findStop(bytes, this.pos, stops);
      this.pos = pos;
      const char = bytes[pos];
      if (pos >= this.end) throw this.error(`this '${String.fromCharCode(open)}' is never closed`, start - 1);
      if (char === Char.Quote) this.skipString();
      else if (!this.skipComment()) this.pos++;
      if (char === open) depth++;
      else if (char === close) depth--;
    }
  }

  /** Whether what comes next is the first thing on its line. */
  startsLine(): boolean {
    this.peek();
    let pos = this.pos - 1;
    while (this.bytes[pos] === Char.Space || this.bytes[pos] === Char.Tab) pos--;
    return this.bytes[pos] === Char.Newline;
  }

  error(message: string, offset = this.pos): IrError {
    return new IrError(message, this.base + offset);
  }

  expected(what: string): IrError {
    this.peek();
    const { bytes, pos } = this;
    let end = pos + 1;
    const isWord = isNamePart(bytes[pos]) || '%@!#'.includes(String.fromCharCode(bytes[pos]));
    while ((isWord && isNamePart(bytes[end])) || (bytes[pos] >= 128 && bytes[end] >= 128)) end++;
    const found = pos >= this.end ? 'the end of the file' : quote(byteString(bytes, pos, end));
    return this.error(`expected ${what}, but found ${found}`);
  }

  private quotedName(): void {
    const start = this.pos + 1;
    const name = this.stringBytes();
    if (name.includes(0)) throw this.error('a name cannot contain a zero byte', start);
    this.wordStart = name.buffer === this.bytes.buffer ? start : this.spell(name);
    this.wordEnd = this.wordStart + name.length;
    this.wordHash = name.reduce(mixHash, 0);
  }

  private spell(name: Uint8Array): number {
    const start = this.spare;
    this.spare += name.length;
    if (this.spare > this.bytes.length) {
      const larger = new Uint8Array(this.spare + (this.spare >> 1));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes.set(name, start);
    return start;
  }

  private skipComment(): boolean {
    const { bytes, end } = this;
    let pos = this.pos;
    if (bytes[pos] === Char.Semicolon) {
      while (pos < end && bytes[pos] !== Char.Newline && bytes[pos] !== Char.Return) pos++;
    } else if (bytes[pos] === Char.Slash && bytes[pos + 1] === Char.Star) {
      for (pos += 4; bytes[pos - 2] !== Char.Star || bytes[pos - 1] !== Char.Slash; pos++) {
        if (pos >= end) throw this.error('this comment is never closed');
      }
    } else return false;
    this.pos = pos;
    return true;
  }

  private peekAfterComments(): number {
    do while (BLANKS[this.bytes[this.pos]] !== 0) this.pos++;
    while (this.skipComment());
    return this.bytes[this.pos];
  }
}
