import { Sink } from '../../core/bytes/sink.js';
import { byteString } from '../../core/text/text.js';

export const wordsOf = (bytes: Uint8Array): number[] => [...new Uint32Array(bytes.slice().buffer)];

export const bytesOf = (words: readonly number[]): Uint8Array => new Uint8Array(Uint32Array.from(words).buffer);

/** What the codec prints of an instruction, or of a part of one. */
export function printed(print: (sink: Sink) => void): string {
  const sink = new Sink();
  print(sink);
  return byteString(sink.view()).trim();
}
