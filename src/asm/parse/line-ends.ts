import { Char } from '../../core/text/chars.js';
import { byteString, byteStringBytes } from '../../core/text/text.js';

const LONE_RETURN = /\r(?!\n)/g;
/** A string, a character, a comment or a lone CR. The string's closing quote and the character are captured. */
const TOKEN =
  /"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*(?:(")|\n)?|('\\?[^\n]')|\/\*.*?(?:\*\/|$)|(?:[;#]|\/\/)[^\r\n]*|\r(?!\n)/gs;

function hasLoneReturn(bytes: Uint8Array): boolean {
  let at = bytes.indexOf(Char.Return);
  while (at >= 0 && bytes[at + 1] === Char.Newline) at = bytes.indexOf(Char.Return, at + 2);
  return at >= 0;
}

/** Between quotes a carriage return is data, except in a file that has no other line ends. */
function replaceLoneReturns(text: string): string {
  if (!text.includes('\n')) return text.replace(LONE_RETURN, '\n');
  return text.replace(TOKEN, (token, closingQuote?: string, character?: string) =>
    closingQuote || character ? token : token.replace(LONE_RETURN, '\n'),
  );
}

/** The text as the scanner needs it: every line ends in LF or CRLF, the last one too. No byte moves. */
export function withNewlines(given: Uint8Array): Uint8Array {
  const bytes = hasLoneReturn(given) ? byteStringBytes(replaceLoneReturns(byteString(given))) : given;
  if (bytes.at(-1) === Char.Newline) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const longer = new Uint8Array(bytes.length + 1);
  longer.set(bytes);
  longer[bytes.length] = Char.Newline;
  return longer;
}
