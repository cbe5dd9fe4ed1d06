import { Char, isWordPart } from '../core/text/chars.js';
import { byteString } from '../core/text/text.js';

const REGISTER_NAME = /^([sva]\d+|ttmp\d+|(vcc|exec)(_lo|_hi)?|m0|scc|null)$/i;

/** What to tell someone who wrote `S1`, which is taken for a symbol. Undefined for any other name. */
export function miscasedRegisterHint(name: string): string | undefined {
  const lower = name.toLowerCase();
  return name !== lower && REGISTER_NAME.test(name) ? `register names are lower case: ${lower}` : undefined;
}

/** The same for the word at `at`, or before it if the `[` of a range is there. */
export function miscasedRegisterHintAt(bytes: Uint8Array, at: number): string | undefined {
  let [start, end] = [at, at];
  while (isWordPart(bytes[start - 1])) start--;
  while (isWordPart(bytes[end])) end++;
  const name = byteString(bytes, start, end);
  return bytes[end] === Char.OpenBracket
    ? miscasedRegisterHint(`${name}0`)?.replace(/0$/, '[…]')
    : miscasedRegisterHint(name);
}
