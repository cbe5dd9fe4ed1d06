/** Lines, spans and words of a file's text, cached for each version of the file. */
import { firstIndexWhere } from '../../core/collections/search.js';
import type { SourceFile } from '../project.js';
import { withoutComments } from './comments.js';

/** Offsets in a text, in UTF-16 code units. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface FileSpan extends Span {
  readonly file: SourceFile;
}

/** Memoizes a function of a file. A file never changes, since an edit makes a new one. */
export function perFile<T>(make: (file: SourceFile) => T): (file: SourceFile) => T {
  const known = new WeakMap<SourceFile, T>();
  return (file) => {
    if (!known.has(file)) known.set(file, make(file));
    return known.get(file) as T;
  };
}

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;

export const uncommented = perFile(withoutComments);

/** The text with spaces in place of its comments, and of what its strings hold. */
export const codeOf = perFile((file) =>
  uncommented(file).replace(STRING, ({ length }) => `"${' '.repeat(length - 2)}"`),
);

const lineStarts = perFile(({ text }) => [
  0,
  ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
]);

/** The number of the line that holds an offset, from 1. */
export function lineAt(file: SourceFile, offset: number): number {
  const starts = lineStarts(file);
  return firstIndexWhere(0, starts.length, (index) => starts[index] > offset);
}

/** The span of a line without its line end. A line past the last gives the end of the text. */
export function lineSpan(file: SourceFile, line: number): Span {
  const { text } = file;
  const starts = lineStarts(file);
  const [from = text.length, next] = [starts[line - 1], starts[line]];
  if (next === undefined) return { from, to: text.length };
  return { from, to: next - (text.startsWith('\r\n', next - 2) && next - 2 >= from ? 2 : 1) };
}

/** A line's code, without the spaces and comments around it. */
export function statementSpan(file: SourceFile, line: number): Span {
  const { from, to } = lineSpan(file, line);
  const code = codeOf(file).slice(from, to).trimEnd();
  return { from: from + code.length - code.trimStart().length, to: from + code.length };
}

export const textOf = ({ text }: SourceFile, { from, to }: Span): string => text.slice(from, to);

const WORD_CHARACTER = /[\w.$]/;

/** The word of code that an offset is in or just after. A macro's parameter has its backslash. */
export function wordAt(file: SourceFile, offset: number): (Span & { readonly word: string }) | undefined {
  const code = codeOf(file);
  let from = code[offset] === '\\' ? offset + 1 : offset;
  let to = from;
  while (WORD_CHARACTER.test(code.charAt(from - 1))) from--;
  while (WORD_CHARACTER.test(code.charAt(to))) to++;
  if (from === to) return undefined;
  if (code[from - 1] === '\\') from--;
  return { from, to, word: code.slice(from, to) };
}
