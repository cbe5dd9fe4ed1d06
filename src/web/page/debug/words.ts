/** The ways to read a register's 32 bits. */

import { type NumberType, TYPES } from '../../../array/elements.js';
import { hexDigits } from '../../../core/text/text.js';
import { compactNumber } from '../format.js';

const view = new DataView(new ArrayBuffer(4));

/** A word with two numbers gives the low one first, as memory has them. */
const as = (type: NumberType) => (word: number) => {
  view.setUint32(0, word, true);
  const numbers = Array.from({ length: 4 / type.size }, (_, i) => type.read(view, i * type.size));
  return numbers.map((number) => compactNumber(type, number)).join(', ');
};

export const WORD_FORMATS = {
  Hex: (word: number) => hexDigits(word, 8),
  Signed: as(TYPES.i32),
  Unsigned: as(TYPES.u32),
  f32: as(TYPES.f32),
  '2 × f16': as(TYPES.f16),
  '2 × bf16': as(TYPES.bf16),
};

export type WordFormat = keyof typeof WORD_FORMATS;
