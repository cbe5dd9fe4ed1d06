import type { Instruction } from '../isa/instruction.js';
import type { Decoder } from './decoder.js';
import type { Encoder } from './encoder.js';

/**
 * The value of the decoder's last instruction, with a `flip` if the words have stray bits or break a rule, so that it
 * encodes to the same words. Undefined if it has none, as when a field holds a number that is out of range.
 */
export function exactValue(decoder: Decoder, encoder: Encoder): Instruction | undefined {
  const value = decoder.instruction();
  const { words, size, literalSize } = decoder.draft;
  const count = size + literalSize;
  const obeysRules = encoder.tryEncode(value);
  if ((!obeysRules && !encoder.tryEncode({ ...value, flip: [] })) || encoder.wordCount > count) return undefined;
  const flip = Array.from(
    { length: count },
    (_, i) => (words[i] ^ (i < encoder.wordCount ? encoder.words[i] : 0)) >>> 0,
  );
  while (flip.at(-1) === 0 && encoder.wordCount === count) flip.pop();
  return obeysRules && flip.length === 0 ? value : { ...value, flip };
}
