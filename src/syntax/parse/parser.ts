import { SECOND_LITERAL } from '../../codec/draft.js';
import type { Refusal } from '../../codec/form.js';
import type { Machine } from '../../codec/machine.js';
import { Char, isWordStart } from '../../core/text/chars.js';
import { Scanner } from '../../core/text/scanner.js';
import { NOT_YET_KNOWN } from '../../expr/evaluate.js';
import { NO_INTEGER, scanPlainInteger } from '../../expr/literals.js';
import { type ExpressionReader, NO_LABEL, Parsed } from '../../expr/reader.js';
import { Forced, TextDraft } from '../text-draft.js';
import { OperandReader } from './operand-reader.js';
import type { WrittenOperand } from './written-operand.js';

export type FixupKind = 'branch' | 'literal32' | 'literal64';

/** What operands and modifiers parse with. A method that returns false, or NaN, has recorded why. */
export class Parser {
  scanner = new Scanner();
  readonly draft = new TextDraft();
  readonly words = this.draft.words;
  readonly operands: OperandReader;
  failureAt = 0;
  reason: Refusal = '';
  fixupKind: FixupKind | undefined;
  fixupAt = 0;
  fixupExpression: unknown;
  /** A branch may have this in place of an expression. */
  label = NO_LABEL;
  warningAt = 0;
  warning: string | undefined;

  constructor(
    machine: Machine,
    readonly expressions: ExpressionReader<unknown>,
  ) {
    this.operands = new OperandReader(this, machine);
  }

  /** Starts an attempt at a form. */
  begin(template: Int32Array): void {
    this.draft.begin(template);
    this.draft.forced = Forced.No;
    this.fixupKind = undefined;
    this.label = NO_LABEL;
    this.warning = undefined;
  }

  fail(at: number, reason: Refusal): false {
    this.failureAt = at;
    this.reason = reason;
    return false;
  }

  warn(at: number, message: string): void {
    this.warningAt = at;
    this.warning = message;
  }

  /** Where the next thing starts. */
  here(): number {
    this.scanner.peek();
    return this.scanner.pos;
  }

  expect(char: Char): boolean {
    return this.scanner.accept(char) || this.fail(this.scanner.pos, EXPECTED.get(char) as string);
  }

  /** Consumes `text` if it is the next word. */
  acceptWord(text: string): boolean {
    const start = this.scanner.pos;
    if (this.scanner.word() && this.scanner.wordIs(text)) return true;
    this.scanner.pos = start;
    return false;
  }

  /** Consumes `name(`, as in `hwreg(`. */
  acceptCall(name: string): boolean {
    const start = this.scanner.pos;
    if (this.acceptWord(name) && this.scanner.accept(Char.OpenParen)) return true;
    this.scanner.pos = start;
    return false;
  }

  /** Consumes the next word if it is the name of one of `symbols`. */
  acceptName<T extends { readonly name: string }>(symbols: readonly T[]): T | undefined {
    const { scanner } = this;
    const start = scanner.pos;
    if (scanner.word()) for (const symbol of symbols) if (scanner.wordIs(symbol.name)) return symbol;
    scanner.pos = start;
    return undefined;
  }

  /** Consumes the next word if it is one of `names`, and returns its index, or else -1. */
  acceptOneOf(names: readonly string[]): number {
    const { scanner } = this;
    const start = scanner.pos;
    if (scanner.word()) for (let i = 0; i < names.length; i++) if (scanner.wordIs(names[i])) return i;
    scanner.pos = start;
    return -1;
  }

  /** Fails if the next word starts with `prefix`, like names of this kind, and is no symbol with a value. */
  rejectsName(prefix: string, what: string): boolean {
    const { scanner } = this;
    const at = this.here();
    const name = scanner.word() ? scanner.wordText() : '';
    scanner.pos = at;
    return name.startsWith(prefix) && this.isUnknownName() && !this.fail(at, `this GPU knows no ${what} ${name}`);
  }

  /** Whether a name comes next that starts no expression with a value. */
  isUnknownName(): boolean {
    const { scanner } = this;
    const at = this.here();
    const isUnknown = isWordStart(scanner.peek()) && this.expression() !== Parsed.Constant;
    scanner.pos = at;
    return isUnknown;
  }

  /** The result is left in `expressions`. */
  expression(primary = false): Parsed {
    const { scanner, expressions } = this;
    scanner.peek();
    return primary ? expressions.readPrimary(scanner) : expressions.read(scanner);
  }

  /** An expression whose value is known here. */
  integer(): number {
    const at = this.here();
    const plain = scanPlainInteger(this.scanner);
    if (plain !== NO_INTEGER) return plain;
    const { expressions } = this;
    const parsed = this.expression();
    if (parsed === Parsed.Constant) {
      return expressions.hi === expressions.lo >> 31
        ? expressions.lo
        : expressions.hi * 2 ** 32 + (expressions.lo >>> 0);
    }
    if (parsed === Parsed.Failed) this.fail(expressions.failureAt, expressions.failure);
    else this.fail(at, NOT_YET_KNOWN);
    return Number.NaN;
  }

  /** `what` names the value in a message. */
  integerIn(min: number, max: number, what: string): number {
    const at = this.here();
    const value = this.integer();
    if (!(value < min || value > max)) return value;
    this.fail(at, `this ${what} must be from ${min} to ${max}`);
    return Number.NaN;
  }

  /** A register or a constant, with its modifiers. */
  operand(index: number): WrittenOperand | undefined {
    return this.operands.read(index);
  }

  /** `size` is in words. */
  setLiteral(at: number, size: number, lo: number, hi: number): boolean {
    return this.draft.setLiteral(size, lo, hi) || this.fail(at, SECOND_LITERAL);
  }

  /** Leaves a literal, or a branch's offset, to be filled in when `expression` has a value. */
  defer(at: number, kind: FixupKind, expression: unknown): boolean {
    if (kind !== 'branch' && !this.draft.setSymbol(kind === 'literal64' ? 2 : 1, ''))
      return this.fail(at, SECOND_LITERAL);
    this.fixupKind = kind;
    this.fixupAt = at;
    this.fixupExpression = expression;
    return true;
  }
}

/** Made ahead, since a form that does not fit fails on the hot path. */
const EXPECTED = new Map([...':,|()[]'].map((char) => [char.charCodeAt(0), `the instruction needs '${char}' here`]));
