// Drives the codec alone: one statement to words, and words to text.

import { SymbolTable } from '../../src/asm/parse/symbols.js';
import { Sink } from '../../src/core/bytes/sink.js';
import { Scanner } from '../../src/core/text/scanner.js';
import { utf8Bytes, utf8Text } from '../../src/core/text/text.js';
import { ExpressionParser } from '../../src/expr/parser.js';
import { PrintingDecoder } from '../../src/syntax/printers.js';
import { StatementEncoder } from '../../src/syntax/statement-encoder.js';
import { PROCESSORS } from '../../src/target/processors.js';
import { makeTarget } from '../../src/target/target.js';

/** One processor for each generation and set of features, which is all that the tables can tell apart. */
export const DISTINCT = [
  ...new Map(PROCESSORS.map((processor) => [`${processor.major} ${[...processor.features]}`, processor.name])).values(),
];

export const hexOf = (words, count) =>
  Array.from(words.subarray(0, count), (word) => (word >>> 0).toString(16).padStart(8, '0')).join(' ');

export const wordsOf = (hex) => Int32Array.from(hex.split(' '), (word) => Number.parseInt(word, 16));

/** `name` is a processor, with features after it as in `gfx1100+wavefrontsize64`. */
export function codecFor(name) {
  const [mcpu, ...features] = name.split('+');
  const target = makeTarget({ mcpu, mattr: features.map((feature) => `+${feature}`).join() });
  const symbols = new SymbolTable();
  const encoder = new StatementEncoder(
    target,
    new ExpressionParser({ symbols, here: () => symbols.temporary(), numbered: () => undefined }),
  );
  const decoder = new PrintingDecoder(target);
  const scanner = new Scanner();
  return {
    target,
    encoder,
    decoder,
    /** The words in hexadecimal, or `error: …`. */
    encode(text) {
      scanner.bytes = utf8Bytes(`${text}\n`);
      scanner.pos = 0;
      scanner.word();
      return encoder.encode(scanner) ? hexOf(encoder.words, encoder.wordCount) : `error: ${encoder.failure().message}`;
    },
    /** The text of the first instruction and the words that it takes, or undefined. */
    decode(words) {
      const bytes = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
      const size = decoder.decode(bytes, 0, bytes.length);
      if (size === 0) return undefined;
      const out = new Sink();
      decoder.print(out);
      return { text: utf8Text(out.view()), hex: hexOf(words, size / 4) };
    },
  };
}
