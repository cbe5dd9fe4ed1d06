/** The comment after an instruction, which has its address and its words. It is written several characters to a store. */
import { Char } from '../../core/text/chars.js';
import { utf8Bytes } from '../../core/text/text.js';

/** `setComment` needs this much room. */
export const COMMENT_ROOM = 256;
/** An address has at least this many digits before those of its low half. */
export const HIGH_DIGITS = 4;

const COMMENT_COLUMN = 60;
/** How many `setSpaces` writes. */
const SPACES = 32;
const OPENING = `// ${'0'.repeat(HIGH_DIGITS)}`;

/** Eight characters for one store. ASCII is never the bits of a NaN, so a double carries it unchanged. */
const packed = (text: string): number => new DataView(utf8Bytes(text.padEnd(8)).buffer).getFloat64(0, true);
const PACKED_SPACES = packed('');
const PACKED_OPENING = packed(OPENING);

/** The two upper-case digits of each byte, as they lie in memory. */
const DIGIT_PAIRS = Uint16Array.from({ length: 256 }, (_, byte) => {
  const digits = '0123456789ABCDEF';
  return digits.charCodeAt(byte >> 4) | (digits.charCodeAt(byte & 15) << 8);
});

/** Eight upper-case digits. */
export function setHexWord(text: DataView, at: number, word: number): void {
  text.setInt32(at, DIGIT_PAIRS[word >>> 24] | (DIGIT_PAIRS[(word >> 16) & 255] << 16), true);
  text.setInt32(at + 4, DIGIT_PAIRS[(word >> 8) & 255] | (DIGIT_PAIRS[word & 255] << 16), true);
}

function setSpaces(text: DataView, at: number): void {
  text.setFloat64(at, PACKED_SPACES, true);
  text.setFloat64(at + 8, PACKED_SPACES, true);
  text.setFloat64(at + 16, PACKED_SPACES, true);
  text.setFloat64(at + 24, PACKED_SPACES, true);
}

/** Where the low half of the address goes, in a line whose instruction ends at `end`. */
export const addressOffset = (lineStart: number, end: number): number =>
  Math.max(end, lineStart + COMMENT_COLUMN) + OPENING.length;

/** Appends to the line at `end` the low half of an address and the whole words at `at`, and returns its new end. */
export function setComment(
  text: DataView,
  lineStart: number,
  end: number,
  address: number,
  code: DataView,
  at: number,
  size: number,
): number {
  // Too many spaces cost less than a loop whose length the processor cannot foresee.
  setSpaces(text, end);
  if (end + SPACES < lineStart + COMMENT_COLUMN) setSpaces(text, end + SPACES);
  let position = addressOffset(lineStart, end);
  text.setFloat64(position - OPENING.length, PACKED_OPENING, true);
  setHexWord(text, position, address);
  text.setUint8(position + 8, Char.Colon);
  position += 9;
  for (let i = 0; i + 4 <= size; i += 4, position += 9) {
    text.setUint8(position, Char.Space);
    setHexWord(text, position + 1, code.getInt32(at + i, true));
  }
  return position;
}
