/** The ASCII codes that the scanners test for. */
export enum Char {
  Tab = 9,
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  Ampersand = 38,
  Apostrophe = 39,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
  At = 64,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  Caret = 94,
  Bar = 124,
  Tilde = 126,
}

/** Lower-case letters. */
export enum Letter {
  A = 97,
  C = 99,
  E = 101,
  H = 104,
  L = 108,
  P = 112,
  S = 115,
  T = 116,
  V = 118,
  X = 120,
}

/** The bit that makes a letter lower-case. */
export const LOWER_CASE = 32;

export enum CharClass {
  WordStart = 1,
  WordPart = 2,
  /** A part of a word, but not the `@` that starts a suffix such as `@rel32`. */
  NamePart = 4,
}

/** The `CharClass` bits of each byte. */
export const CHAR_CLASSES = new Uint8Array(256);
for (const char of 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.') {
  CHAR_CLASSES[char.charCodeAt(0)] = CharClass.WordStart | CharClass.WordPart | CharClass.NamePart;
}
for (const char of '0123456789$?') CHAR_CLASSES[char.charCodeAt(0)] = CharClass.WordPart | CharClass.NamePart;
CHAR_CLASSES[Char.At] = CharClass.WordPart;

export const isDigit = (char: number): boolean => (char - Char.Zero) >>> 0 < 10;
export const isWordStart = (char: number): boolean => (CHAR_CLASSES[char] & CharClass.WordStart) !== 0;
export const isWordPart = (char: number): boolean => (CHAR_CLASSES[char] & CharClass.WordPart) !== 0;
