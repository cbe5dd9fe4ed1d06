/**
 * `flip:[w0, w1, …]` ends an instruction whose bytes no ordinary text gives. The rules across operands are waived,
 * and each number is XORed into a word. Numbers past the instruction's last word lengthen it.
 */

import type { Sink } from '../core/bytes/sink.js';
import { Char } from '../core/text/chars.js';
import { byteString } from '../core/text/text.js';
import type { Parser } from './parse/parser.js';

const KEYWORD = 'flip';
const BEFORE_COMMENT = new RegExp(`^((?:(?!;|//).)*?[ \\t,])${KEYWORD}[ \\t]*:`);

/** Where the modifier starts in the statement at `start`, if it has one. */
export function findFlips(bytes: Uint8Array, start: number): number | undefined {
  const before = BEFORE_COMMENT.exec(byteString(bytes, start, bytes.indexOf(Char.Newline, start)))?.[1];
  return before === undefined ? undefined : start + before.length;
}

/** Applies the modifier to the parser's first `count` words. Returns their new count, or 0 after a failure. */
export function applyFlips(parser: Parser, count: number): number {
  const { scanner, words } = parser;
  if (!parser.acceptWord(KEYWORD) || !parser.expect(Char.Colon) || !parser.expect(Char.OpenBracket)) return 0;
  words.fill(0, count);
  let index = 0;
  do {
    const bits = parser.integerIn(0, 2 ** 32 - 1, 'word of flipped bits');
    if (Number.isNaN(bits)) return 0;
    words[index++] ^= bits;
  } while (index < words.length && scanner.accept(Char.Comma));
  if (!parser.expect(Char.CloseBracket)) return 0;
  if (scanner.atEnd()) return Math.max(count, index);
  parser.fail(scanner.pos, `${KEYWORD} must be the last modifier`);
  return 0;
}

export function printFlips(flips: readonly number[], out: Sink): void {
  out.text(` ${KEYWORD}:[${flips.map((bits) => (bits ? `0x${(bits >>> 0).toString(16)}` : '0')).join(',')}]`);
}
