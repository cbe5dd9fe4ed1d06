import { Char } from '../../core/chars.js';
import type { SourcePlace } from '../../core/diagnostics.js';
import { utf8Text } from '../../core/text.js';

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
