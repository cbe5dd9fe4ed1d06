import { CHAR_CLASSES, Char, CharClass, isWordStart } from './chars.js';
import { byteString } from './text.js';

/** One step of the hash that `Scanner.word` computes and `NameIndex` looks names up by. */
export const mixHash = (hash: number, char: number): number => (Math.imul(hash, 31) + char) | 0;

/**
 * A cursor over assembly text. There are no tokens: parsers peek at a byte and scan what they expect.
 * The text must end with a newline, which stops every loop without a bounds test.
 */
export class Scanner {
  /** A plain `Uint8Array`: a Node `Buffer` here would make every read polymorphic. */
  bytes: Uint8Array = Uint8Array.of(Char.Newline);
  pos = 0;
  /** The last word scanned. */
  wordStart = 0;
  wordEnd = 0;
  wordHash = 0;

  /** Skips blanks and block comments, and returns the next byte without consuming it. */
  peek(): number {
    const bytes = this.bytes;
    let pos = this.pos;
    let char = bytes[pos];
    while (char === Char.Space || char === Char.Tab) char = bytes[++pos];
    this.pos = pos;
    return char === Char.Slash ? this.peekPastComments() : char;
  }

  /** Consumes `char` if it comes next. */
  accept(char: number): boolean {
    if (this.peek() !== char) return false;
    this.pos++;
    return true;
  }

  /** Whether only a line comment, or nothing, is left of the statement. */
  atEnd(): boolean {
    const char = this.peek();
    if (char === Char.Newline || char === Char.Semicolon || char === Char.Return) return true;
    return char === Char.Slash && this.bytes[this.pos + 1] === Char.Slash;
  }

  /** Consumes an identifier if one comes next. */
  word(): boolean {
    if (!isWordStart(this.peek())) return false;
    this.wordHere();
    return true;
  }

  /** Consumes the identifier that is known to start at `pos`. */
  wordHere(parts = CharClass.WordPart): void {
    let char = this.bytes[this.pos];
    const bytes = this.bytes;
    let pos = this.pos;
    let hash = 0;
    this.wordStart = pos;
    do {
      hash = mixHash(hash, char);
      char = bytes[++pos];
    } while ((CHAR_CLASSES[char] & parts) !== 0);
    this.pos = pos;
    this.wordEnd = pos;
    this.wordHash = hash;
  }

  wordIs(text: string): boolean {
    if (this.wordEnd - this.wordStart !== text.length) return false;
    for (let i = 0; i < text.length; i++) if (this.bytes[this.wordStart + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  /** Allocates: keep it off the hot path. */
  wordText(): string {
    return byteString(this.bytes, this.wordStart, this.wordEnd);
  }

  /** A comment that is never closed is left in place, for the parser to reject. */
  private peekPastComments(): number {
    const bytes = this.bytes;
    while (bytes[this.pos] === Char.Slash && bytes[this.pos + 1] === Char.Star) {
      let close = bytes.indexOf(Char.Slash, this.pos + 3);
      while (close >= 0 && bytes[close - 1] !== Char.Star) close = bytes.indexOf(Char.Slash, close + 1);
      if (close < 0) break;
      this.pos = close + 1;
      while (bytes[this.pos] === Char.Space || bytes[this.pos] === Char.Tab) this.pos++;
    }
    return bytes[this.pos];
  }
}
