/** Bytes as data directives. */

import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import { byteString } from '../../core/text/text.js';

const BYTES_PER_LINE = 32;
const SHORTEST_ZEROS = 16;
const SHORTEST_TEXT = 6;

const escaped = (character: string): string =>
  character === '\n'
    ? '\\n'
    : `\\${/["\\]/.test(character) ? character : character.charCodeAt(0).toString(8).padStart(3, '0')}`;

/** A byte string in quotes. */
export const quote = (text: string): string => `"${text.replace(/[^ -~]|["\\]/g, escaped)}"`;

/** Where the zeros from `start` on end. */
function zerosEnd(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end && bytes[at] === 0) at++;
  return at;
}

/** Where the text from `start` on has its closing zero, or `start` if there is no such text. */
function textEnd(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end && ((bytes[at] >= Char.Space && bytes[at] < 0x7f) || bytes[at] === Char.Newline)) at++;
  return at < end && bytes[at] === 0 && at - start >= SHORTEST_TEXT ? at : start;
}

/** One line of bytes or of words. */
export function writeNumbers(out: Sink, bytes: Uint8Array, start: number, end: number, size: 1 | 4): void {
  out.text(size === 4 ? '\t.long ' : '\t.byte ');
  for (let at = start; at < end; at += size) {
    out.text(at === start ? '0x' : ', 0x');
    const upper = size === 4 ? (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24) : 0;
    out.hex(bytes[at] | upper, 2 * size);
  }
  out.u8(Char.Newline);
}

export function writeData(out: Sink, bytes: Uint8Array, start: number, end: number): void {
  // Text is looked for only where other text has ended, so that tables of numbers stay whole.
  let mayBeText = true;
  for (let at = start; at < end; ) {
    const zeros = zerosEnd(bytes, at, end);
    const text: number = mayBeText ? textEnd(bytes, zeros, end) : zeros;
    if (zeros > at && (zeros === end || zeros - at >= SHORTEST_ZEROS || text > zeros)) {
      const next = zeros === end || text > zeros ? zeros : zeros & ~3;
      out.text(`\t.zero ${next - at}\n`);
      at = next;
    } else if (text > zeros) {
      out.text(`\t.asciz ${quote(byteString(bytes.subarray(at, text)))}\n`);
      at = text + 1;
    } else {
      const words = at % 4 === 0 ? Math.min(BYTES_PER_LINE, end - at) & ~3 : 0;
      const next = words > 0 ? at + words : Math.min(end, (at | 3) + 1);
      writeNumbers(out, bytes, at, next, words > 0 ? 4 : 1);
      at = next;
      mayBeText = false;
    }
  }
}
