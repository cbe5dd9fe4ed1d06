import type { SourcePlace } from '../../core/diagnostics.js';
import { Char } from '../../core/text/chars.js';
import { byteString, utf8Bytes, utf8Text } from '../../core/text/text.js';

/** The line and the column of an offset in a file's text. The column counts characters, as an editor does. */
export function placeInText(file: string, bytes: Uint8Array, offset: number): SourcePlace {
  let line = 1;
  let start = 0;
  let end = bytes.indexOf(Char.Newline);
  while (end >= 0 && end < offset) {
    line++;
    start = end + 1;
    end = bytes.indexOf(Char.Newline, start);
  }
  const text = utf8Text(bytes.subarray(start, end < 0 ? bytes.length : end)).replace(/\r$/, '');
  return { file, line, column: utf8Text(bytes.subarray(start, offset)).length + 1, text };
}

/** For finding the lines of many offsets. */
export class LineIndex {
  private readonly path: string;
  private readonly starts = [0];

  constructor(file: string, bytes: Uint8Array) {
    this.path = byteString(utf8Bytes(file));
    for (let at = bytes.indexOf(Char.Newline); at >= 0; at = bytes.indexOf(Char.Newline, at + 1))
      this.starts.push(at + 1);
  }

  find(offset: number): { path: string; line: number; column: number } {
    const { path, starts } = this;
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return { path, line: low + 1, column: offset - starts[low] + 1 };
  }
}
