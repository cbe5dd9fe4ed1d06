import { Char, isDigit, isWordStart } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import { byteString, readable } from '../../core/text/text.js';
import { type Distance, Evaluator, NOT_YET_KNOWN } from '../../expr/evaluate.js';
import { constant, type Expression } from '../../expr/expression.js';
import { closingQuote, ESCAPES, scanName } from '../../expr/literals.js';
import type { ExpressionParser } from '../../expr/parser.js';
import { Parsed } from '../../expr/reader.js';
import type { Input } from './input.js';
import { StatementError } from './reporter.js';

/** Bytes that may start a string, a comment or the next statement. */
const STOPS = new Uint8Array(256);
for (const char of '\n\r;/"\'') STOPS[char.charCodeAt(0)] = 1;

/** Reads the operands of directives. Each method throws a `StatementError` at what it cannot take. */
export class StatementParser {
  readonly scanner: Scanner;

  constructor(
    private readonly input: Input,
    readonly expressions: ExpressionParser,
    private readonly distance: Distance,
  ) {
    this.scanner = input.scanner;
  }

  /** Where the next operand starts. */
  position(): number {
    this.scanner.peek();
    return this.scanner.pos;
  }

  fail(message: string, at = this.position()): never {
    throw new StatementError(message, this.input.locate(at));
  }

  expect(char: number, message = `expected '${String.fromCharCode(char)}'`): void {
    if (!this.scanner.accept(char)) this.fail(message);
  }

  /** The statement must be over. */
  end(): void {
    if (!this.scanner.atEnd()) this.fail('expected the end of the line');
  }

  /** Calls `item` for each of a list with commas, which may be empty. */
  list(item: () => void): void {
    if (this.scanner.atEnd()) return;
    do item();
    while (this.scanner.accept(Char.Comma));
    if (!this.scanner.atEnd()) this.fail("expected ',' or the end of the line");
  }

  /** A word, or any text in quotes, as a byte string. */
  name(message = 'expected a name'): string {
    return scanName(this.scanner) ?? this.fail(message);
  }

  /** The text between quotes, as it is written. */
  rawString(message = 'expected a string in double quotes'): string {
    const { scanner } = this;
    if (scanner.peek() !== Char.Quote) this.fail(message);
    const open = scanner.pos;
    const close = closingQuote(scanner.bytes, open, this.input.source.end);
    if (close < 0) this.fail('this string has no closing quote');
    scanner.pos = close + 1;
    return byteString(scanner.bytes, open + 1, close);
  }

  /** A string with its escapes replaced, as a byte string. */
  string(message?: string): string {
    const at = this.position();
    return this.rawString(message).replace(/\\([xX][\da-fA-F]+|[0-7]{1,3}|.)/gs, (_, code: string) => {
      if (code === '"' || code === '\\') return code;
      if (/^x./i.test(code)) return String.fromCharCode(Number.parseInt(code.slice(1).slice(-2), 16));
      const byte = isDigit(code.charCodeAt(0)) ? Number.parseInt(code, 8) : ESCAPES[code];
      return byte !== undefined && byte < 256
        ? String.fromCharCode(byte)
        : this.fail(`the escape \\${readable(code)} stands for no byte; a backslash itself is \\\\`, at);
    });
  }

  /** Reads an expression. Undefined means a constant, which is left in `expressions` and allocates nothing. */
  deferred(): Expression | undefined {
    const { expressions } = this;
    const parsed = expressions.read(this.scanner);
    if (parsed === Parsed.Failed) this.fail(expressions.failure, expressions.failureAt);
    return parsed === Parsed.Constant ? undefined : expressions.deferred;
  }

  /** An expression, folded to a constant where it can be. */
  expression(): Expression {
    return this.deferred() ?? constant(this.expressions.toBigInt());
  }

  /** The value of an expression, given the labels so far. */
  evaluateNow(expression: Expression): bigint | undefined {
    return new Evaluator(this.distance, this.expressions.maxDepth).absolute(expression);
  }

  /** An expression that must have a value now. It is rounded beyond 2⁵³; `expressions` holds it exactly. */
  absolute(): number {
    const at = this.position();
    const deferred = this.deferred();
    if (deferred) this.expressions.setBigInt(this.evaluateNow(deferred) ?? this.fail(NOT_YET_KNOWN, at));
    return this.expressions.toNumber();
  }

  absoluteBigInt(): bigint {
    this.absolute();
    return this.expressions.toBigInt();
  }

  /** Moves to the end of the statement: its line comment or its newline. */
  skipStatement(): void {
    const { scanner } = this;
    const { bytes } = scanner;
    for (let pos = scanner.pos; ; pos++) {
      while (STOPS[bytes[pos]] === 0) pos++;
      const char = bytes[pos];
      if (char === Char.Quote) {
        pos = Math.max(pos, closingQuote(bytes, pos, this.input.source.end));
      } else if (char === Char.Apostrophe) {
        if (bytes[pos + 1] !== Char.Newline && bytes[pos + 2] === Char.Apostrophe) pos += 2;
      } else {
        scanner.pos = pos;
        if (scanner.atEnd()) return;
        pos = Math.max(pos, scanner.pos - 1);
      }
    }
  }

  /** The rest of the statement as a byte string, without blanks around it. */
  rest(): string {
    const start = this.position();
    this.skipStatement();
    return byteString(this.scanner.bytes, start, this.scanner.pos).replace(/[ \t]+$/, '');
  }

  /** Moves past the next newline, whatever lies before it. */
  skipLine(): void {
    const { scanner } = this;
    const { bytes } = scanner;
    let pos = scanner.pos;
    while (bytes[pos] !== Char.Newline) pos++;
    scanner.pos = pos + 1;
  }

  /** For a directive of many lines: moves past blank lines and comments. False at the end of the text. */
  nextStatement(onSkip?: () => void): boolean {
    const { scanner } = this;
    while (scanner.pos < this.input.source.end) {
      const char = scanner.peek();
      if (isWordStart(char) || (char !== Char.Hash && !scanner.atEnd())) return true;
      onSkip?.();
      this.skipLine();
    }
    // The statement loop expects to stand before a newline.
    scanner.pos = this.input.source.end - 1;
    return false;
  }
}
