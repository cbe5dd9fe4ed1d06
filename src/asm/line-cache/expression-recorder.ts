import { Char, isDigit, isWordPart } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { Expression } from '../../expr/expression.js';
import type { ExpressionParser } from '../../expr/parser.js';
import { type ExpressionReader, NO_LABEL, Parsed, type RegisterName, type RegisterNames } from '../../expr/reader.js';
import type { RegisterUse } from '../../syntax/statement-encoder.js';
import type { RegisterCounters } from '../extension.js';
import type { SymbolTable } from '../parse/symbols.js';

/** Whether the expression from `start` to the scanner's place is one number. */
function isNumber({ bytes, pos }: Scanner, start: number): boolean {
  let at = bytes[start] === Char.Minus ? start + 1 : start;
  if (!isDigit(bytes[at])) return false;
  while (isWordPart(bytes[at]) || bytes[at] === Char.Space) at++;
  return at >= pos;
}

/** Stands between the encoder and the expression parser, and notes what a statement depends on besides its text. */
export class ExpressionRecorder implements ExpressionReader<Expression> {
  lo = 0;
  hi = 0;
  /** Where the expressions that are more than a number start. The same text may have other values later. */
  readonly starts: number[] = [];
  count = 0;
  /** The statement depends on more than those values, such as a register's name or a symbol that has no value. */
  dependsOnContext = false;
  readonly registerNames: RegisterNames = { find: (scanner) => this.findRegister(scanner) };

  /** The encoder, which knows the registers that the statement has named so far. */
  named: RegisterUse = { nextFreeSgpr: 0, nextFreeVgpr: 0, nextFreeAgpr: 0 };

  /** Present if a branch may go to a compact label, and so needs no expression. */
  labels: SymbolTable | undefined = undefined;

  constructor(
    private readonly reader: ExpressionParser,
    private readonly counters: RegisterCounters,
  ) {}

  get deferred(): Expression | undefined {
    return this.reader.deferred;
  }

  get failure(): string {
    return this.reader.failure;
  }

  get failureAt(): number {
    return this.reader.failureAt;
  }

  /** Before each statement. */
  reset(): void {
    this.count = 0;
    this.dependsOnContext = false;
  }

  read(scanner: Scanner): Parsed {
    const start = scanner.pos;
    const restore = this.counters.raiseForNow(this.named);
    const parsed = this.note(this.reader.read(scanner));
    restore?.();
    if (!isNumber(scanner, start)) this.starts[this.count++] = start;
    return parsed;
  }

  readPrimary(scanner: Scanner): Parsed {
    const start = scanner.pos;
    const restore = this.counters.raiseForNow(this.named);
    const parsed = this.note(this.reader.readPrimary(scanner));
    restore?.();
    this.dependsOnContext ||= !isNumber(scanner, start);
    return parsed;
  }

  readLabel(scanner: Scanner): number {
    const start = scanner.pos;
    const label = this.labels && this.reader.scanLoneName(scanner) ? this.labels.compactLabel(scanner) : NO_LABEL;
    if (label === NO_LABEL) scanner.pos = start;
    return label;
  }

  private note(parsed: Parsed): Parsed {
    this.lo = this.reader.lo;
    this.hi = this.reader.hi;
    if (parsed !== Parsed.Constant) this.dependsOnContext = true;
    return parsed;
  }

  private findRegister(scanner: Scanner): RegisterName | undefined {
    const name = this.reader.registerNames?.find(scanner);
    if (name !== undefined) this.dependsOnContext = true;
    return name;
  }
}
