import type { Sink } from '../../core/bytes/sink.js';
import { WideSink } from '../../core/bytes/wide-sink.js';
import { Char, isWordPart } from '../../core/text/chars.js';
import { closingQuote } from '../../expr/literals.js';
import type { StatementParser } from '../parse/parser.js';

/** Blanks around these do not separate arguments. `%` is not among them, since `.altmacro` starts a value with it. */
const OPERATORS = new Uint8Array(256);
for (const char of '+-~/*=|^&!<>') OPERATORS[char.charCodeAt(0)] = 1;

const PLAIN = Uint8Array.from({ length: 256 }, (_, char) => Number(isWordPart(char)));
for (const char of '+-~*|^&%[]:') PLAIN[char.charCodeAt(0)] = 1;

/** The values of one call, end to end in a buffer that the next call reuses. */
export class Arguments {
  private readonly text = new WideSink();
  /** The start and the end of each value. */
  private readonly spans: number[] = [];
  count = 0;

  /** Leaves `count` empty values. */
  reset(count: number): void {
    this.text.length = 0;
    this.count = count;
    for (let i = 0; i < 2 * count; i++) this.spans[i] = 0;
  }

  size(index: number): number {
    return this.spans[2 * index + 1] - this.spans[2 * index];
  }

  write(out: WideSink, index: number): void {
    out.move(this.text.room(0), this.spans[2 * index], this.spans[2 * index + 1]);
  }

  /** Where the next value is written. `commit` ends it. */
  begin(index: number): Sink {
    this.spans[2 * index] = this.text.length;
    return this.text;
  }

  commit(index: number): void {
    this.spans[2 * index + 1] = this.text.length;
    this.count = Math.max(this.count, index + 1);
  }
}

/** Copies the rest of the statement as it is written, for a `:vararg` parameter. */
export function readRest(parser: StatementParser, out: Sink): void {
  const start = parser.position();
  parser.skipStatement();
  out.copy(parser.scanner.bytes, start, parser.scanner.pos);
}

/** Under `.altmacro`: copies the value of `%expression`, or the text of `<text>`, if either comes next. */
export function readAlternate(parser: StatementParser, out: Sink): boolean {
  const { scanner } = parser;
  if (scanner.accept(Char.Percent)) {
    const value = parser.absolute();
    if (Number.isSafeInteger(value)) out.decimal(value);
    else out.text(String(parser.expressions.toBigInt()));
    return true;
  }
  if (scanner.peek() !== Char.Less) return false;
  const { bytes } = scanner;
  const mark = out.length;
  for (let pos = scanner.pos + 1; bytes[pos] !== Char.Newline; pos++) {
    if (bytes[pos] === Char.Greater) {
      scanner.pos = pos + 1;
      return true;
    }
    if (bytes[pos] === Char.Bang && bytes[pos + 1] !== Char.Newline) pos++;
    out.u8(bytes[pos]);
  }
  out.length = mark;
  return false;
}

/**
 * Copies one argument. Outside parentheses it ends at a comma, or at a blank that no operator is next to.
 * Strings lose their quotes. Returns whether there was anything, be it only `""`.
 */
export function readArgument(parser: StatementParser, out: Sink): boolean {
  const { scanner } = parser;
  const { bytes } = scanner;
  const start = parser.position();
  const plainEnd = endOfPlainArgument(bytes, start);
  if (plainEnd >= 0) {
    out.copy(bytes, start, plainEnd);
    scanner.pos = plainEnd;
    return plainEnd > start;
  }
  let depth = 0;
  let afterOperator = false;
  for (;;) {
    const gap = scanner.pos;
    if (scanner.atEnd()) break;
    const { pos } = scanner;
    const char = bytes[pos];
    const isOperator = OPERATORS[char] === 1 || isLoneDot(bytes, pos);
    if (depth === 0 && (char === Char.Comma || (pos > gap && !isOperator && !afterOperator))) break;
    if (depth > 0 && pos > gap) out.copy(bytes, gap, pos);
    const end = tokenEnd(bytes, pos);
    if (char === Char.Equals && end === pos + 1 && (pos === gap || depth > 0)) {
      parser.fail("a macro's argument can hold '=' only in double quotes");
    }
    if (char === Char.OpenParen) depth++;
    else if (char === Char.CloseParen && depth > 0) depth--;
    if (char === Char.Quote && end > pos + 1) out.copy(bytes, pos + 1, end - 1);
    else out.copy(bytes, pos, end);
    afterOperator = isOperator;
    scanner.pos = end;
  }
  if (depth > 0) parser.fail("this argument has a '(' with no ')'");
  return scanner.pos > start;
}

/** The usual argument has no blanks, quotes or comments, and is copied as it stands. -1 for any other. */
function endOfPlainArgument(bytes: Uint8Array, start: number): number {
  let depth = 0;
  for (let pos = start; ; pos++) {
    while (PLAIN[bytes[pos]] === 1) pos++;
    const char = bytes[pos];
    if (char === Char.OpenParen) depth++;
    else if (char === Char.CloseParen && depth > 0) depth--;
    else return depth === 0 && (char === Char.Comma || char === Char.Newline) ? pos : -1;
  }
}

const isLoneDot = (bytes: Uint8Array, pos: number): boolean => bytes[pos] === Char.Dot && !isWordPart(bytes[pos + 1]);

function tokenEnd(bytes: Uint8Array, pos: number): number {
  const char = bytes[pos];
  let end = pos + 1;
  if (isWordPart(char)) {
    while (isWordPart(bytes[end])) end++;
  } else if (char === Char.Quote) {
    const close = closingQuote(bytes, pos);
    if (close >= 0 && !bytes.subarray(pos, close).includes(Char.Newline)) end = close + 1;
  } else if (char === Char.Apostrophe) {
    if (bytes[end] !== Char.Newline && bytes[end + 1] === Char.Apostrophe) end += 2;
  } else if (bytes[end] === Char.Equals) {
    if (char === Char.Equals || char === Char.Bang || char === Char.Less || char === Char.Greater) end++;
  }
  return end;
}
