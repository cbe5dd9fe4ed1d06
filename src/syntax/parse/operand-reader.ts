import { MAX_OPERANDS } from '../../codec/draft.js';
import { SourceModifier } from '../../codec/operands/source-modifiers.js';
import { Char, isDigit, isWordPart, isWordStart, Letter, LOWER_CASE } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import { scanReal, startsFraction } from '../../expr/literals.js';
import { Parsed } from '../../expr/reader.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Forced } from '../text-draft.js';
import type { Parser } from './parser.js';
import { RegisterReader, Scanned } from './register-reader.js';
import { WrittenKind, WrittenOperand } from './written-operand.js';

const WRAPPERS = ['neg', 'abs', 'sext', 'lit', 'lit64'];
enum Wrapper {
  None = -1,
  Neg,
  Abs,
  Sext,
  Lit,
  Lit64,
}

/** A quick look, which spares integers the float scanner. Only a float has a point, or an exponent and no `0x`. */
export function mayBeFloat(scanner: Scanner): boolean {
  if (!isDigit(scanner.peek())) return startsFraction(scanner);
  const { bytes, pos } = scanner;
  const exponent = (bytes[pos + 1] | LOWER_CASE) === Letter.X ? Letter.P : Letter.E;
  for (let next = pos + 1; isWordPart(bytes[next]); next++) {
    if (bytes[next] === Char.Dot || (bytes[next] | LOWER_CASE) === exponent) return true;
  }
  return false;
}

/** Reads a register or a constant inside its modifiers: `-|v0|`, `neg(abs(1.0))`, `sext(s1)`, `lit(4)`. */
export class OperandReader {
  readonly registers: RegisterReader;
  /** Those of this statement. The next form to be tried finds its operands already read. */
  private readonly operands = Array.from({ length: MAX_OPERANDS }, () => new WrittenOperand());
  private readonly spare = new WrittenOperand();
  /** A bit for each of `operands` that is of this statement. */
  private fresh = 0;

  constructor(
    private readonly parser: Parser,
    { registers, wavefrontSize }: InstructionSet,
  ) {
    this.registers = new RegisterReader(parser, registers, wavefrontSize);
  }

  beginStatement(): void {
    const { registers } = this;
    this.fresh = 0;
    registers.nextFreeSgpr = registers.nextFreeVgpr = registers.nextFreeAgpr = 0;
  }

  read(index: number): WrittenOperand | undefined {
    const { scanner } = this.parser;
    const operand = this.operands[index];
    scanner.peek();
    if (this.fresh & (1 << index) && operand.start === scanner.pos) {
      scanner.pos = operand.end;
      return operand;
    }
    this.fresh &= ~(1 << index);
    operand.start = scanner.pos;
    operand.modifiers = SourceModifier.None;
    operand.forced = Forced.No;
    const scanned = this.registers.read(operand);
    if (scanned === Scanned.Failed || (scanned === Scanned.Nothing && !this.modified(operand, false))) return undefined;
    operand.end = scanner.pos;
    this.fresh |= 1 << index;
    return operand;
  }

  isRegisterNext(): boolean {
    const { scanner } = this.parser;
    if (isDigit(scanner.peek())) return false;
    const start = scanner.pos;
    const isRegister = this.registers.read(this.spare) !== Scanned.Nothing;
    scanner.pos = start;
    return isRegister;
  }

  /** Between bars only a primary expression is read, since `|` is also an operator. */
  private inner(operand: WrittenOperand, inBars: boolean): boolean {
    const scanned = this.registers.read(operand);
    return scanned === Scanned.Nothing ? this.modified(operand, inBars) : scanned === Scanned.Register;
  }

  /** Anything but a bare register. */
  private modified(operand: WrittenOperand, inBars: boolean): boolean {
    const { parser } = this;
    const { scanner } = parser;
    const char = scanner.peek();
    const at = scanner.pos;
    if (char === Char.Bar) {
      scanner.pos++;
      return this.add(operand, SourceModifier.Abs, at) && this.inner(operand, true) && parser.expect(Char.Bar);
    }
    if (char === Char.Minus && this.isNegation()) {
      return this.add(operand, SourceModifier.Neg, at) && this.inner(operand, inBars);
    }
    const wrapper = isWordStart(char) ? this.wrapper() : Wrapper.None;
    if (wrapper === Wrapper.None) return this.constant(operand, inBars);
    if (wrapper <= Wrapper.Sext) {
      return this.add(operand, 1 << wrapper, at) && this.inner(operand, false) && parser.expect(Char.CloseParen);
    }
    operand.forced = wrapper === Wrapper.Lit ? Forced.Literal : Forced.Literal64;
    if (!this.constant(operand, false)) return false;
    if (operand.kind === WrittenKind.Deferred) return parser.fail(at, 'lit takes a number that is known here');
    return parser.expect(Char.CloseParen);
  }

  /** Consumes the name and the parenthesis. */
  private wrapper(): Wrapper {
    const { scanner } = this.parser;
    const start = scanner.pos;
    const wrapper = this.parser.acceptOneOf(WRAPPERS);
    if (wrapper !== Wrapper.None && scanner.accept(Char.OpenParen)) return wrapper;
    scanner.pos = start;
    return Wrapper.None;
  }

  /** Consumes a minus that is a modifier. Before a number it is part of the number, so `-1` and `neg(1)` differ. */
  private isNegation(): boolean {
    const { scanner } = this.parser;
    const minus = scanner.pos++;
    const next = scanner.peek();
    const isModifier = next === Char.Bar || this.isRegisterNext() || this.wrapper() === Wrapper.Abs;
    scanner.pos = isModifier ? minus + 1 : minus;
    return isModifier;
  }

  /** The hardware takes the magnitude first and negates last, and extends the sign of integers only. */
  private add(operand: WrittenOperand, modifier: SourceModifier, at: number): boolean {
    const fits =
      operand.modifiers === SourceModifier.None ||
      (operand.modifiers === SourceModifier.Neg && modifier === SourceModifier.Abs);
    operand.modifiers |= modifier;
    return fits || this.parser.fail(at, 'the only source modifiers that combine are neg around abs, as in -|v0|');
  }

  private constant(operand: WrittenOperand, inBars: boolean): boolean {
    const { parser } = this;
    const { scanner, expressions } = parser;
    const at = parser.here();
    const negative = scanner.accept(Char.Minus);
    if (negative && scanner.peek() === Char.Minus)
      return parser.fail(at, 'two minus signs are ambiguous: write neg(-1) to negate a negative number');
    const float = mayBeFloat(scanner) ? scanReal(scanner) : undefined;
    if (float !== undefined) {
      operand.kind = WrittenKind.Float;
      operand.float = negative ? -float : float;
      return true;
    }
    scanner.pos = at;
    const parsed = parser.expression(inBars);
    if (parsed === Parsed.Failed) return parser.fail(expressions.failureAt, expressions.failure);
    if (parsed === Parsed.Constant) {
      operand.kind = WrittenKind.Integer;
      operand.lo = expressions.lo;
      operand.hi = expressions.hi;
      return true;
    }
    operand.kind = WrittenKind.Deferred;
    operand.deferred = expressions.deferred;
    const end = scanner.pos;
    scanner.pos = at;

    const wrapper = parser.acceptOneOf(WRAPPERS);
    if (wrapper !== Wrapper.None)
      return parser.fail(scanner.pos, `${WRAPPERS[wrapper]} takes its operand in parentheses`);
    scanner.pos = end;
    return (
      operand.modifiers === SourceModifier.None ||
      parser.fail(at, 'a source modifier needs a register, or a number that is known here')
    );
  }
}
