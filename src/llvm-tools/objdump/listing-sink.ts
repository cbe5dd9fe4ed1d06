/** Text written several characters to a store, for the fixed columns of a listing. */
import { WideSink } from '../../core/wide-sink.js';

const STEP = 8;
const FOUR_SPACES = 0x20202020;

/** The two upper-case digits of each byte, as they lie in memory. */
const DIGIT_PAIRS = Uint16Array.from({ length: 256 }, (_, byte) => {
  const digits = '0123456789ABCDEF';
  return digits.charCodeAt(byte >> 4) | (digits.charCodeAt(byte & 15) << 8);
});

/** Moves whole steps, so it may pass the end. Printable ASCII never reads as a NaN, whose bits a move may change. */
export function moveText(from: DataView, start: number, to: DataView, at: number, length: number): void {
  for (let i = 0; i < length; i += STEP) to.setFloat64(at + i, from.getFloat64(start + i, true), true);
}

/** Eight upper-case digits. */
export function setHexWord(text: DataView, at: number, word: number): void {
  text.setInt32(at, DIGIT_PAIRS[word >>> 24] | (DIGIT_PAIRS[(word >> 16) & 255] << 16), true);
  text.setInt32(at + 4, DIGIT_PAIRS[(word >> 8) & 255] | (DIGIT_PAIRS[word & 255] << 16), true);
}

export class ListingSink extends WideSink {
  /** Spaces until the length is `end`. */
  padTo(end: number): void {
    if (end <= this.length) return;
    const wide = this.room(end - this.length);
    for (let at = this.length; at < end; at += 4) wide.setInt32(at, FOUR_SPACES);
    this.length = end;
  }

  hexWord(word: number): void {
    setHexWord(this.room(8), this.length, word);
    this.length += 8;
  }
}
