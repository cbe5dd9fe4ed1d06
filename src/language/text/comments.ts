/** Blanks out comments, so that a regular expression can search the code alone. */
import { isIr, type SourceFile } from '../project.js';

// The first group is a comment. Strings are matched so that a comment's sign in one counts for nothing.
const ASSEMBLY = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'\\?.'|((?:;|\/\/|^[ \t]*#).*|\/\*[\s\S]*?(?:\*\/|(?![\s\S])))/gm;
const IR = /"[^"\n]*"|(;.*|\/\*[\s\S]*?(?:\*\/|$))/g;

const blank = (line: string): string => ' '.repeat(line.length);

/** The text with spaces in place of its comments, so that every offset and line stays. */
export const withoutComments = (file: SourceFile): string =>
  file.text.replace(isIr(file) ? IR : ASSEMBLY, (token, comment?: string) => comment?.replace(/.+/g, blank) ?? token);
