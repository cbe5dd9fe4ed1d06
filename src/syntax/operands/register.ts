import { type ConstantType, fitsIn } from '../../codec/constants.js';
import type { Machine } from '../../codec/machine.js';
import type { Half, Location } from '../../codec/operands/location.js';
import { NO_LITERAL, NO_SUCH_MODIFIER, type RegisterSlot } from '../../codec/operands/register.js';
import { SourceModifier } from '../../codec/operands/source-modifiers.js';
import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import { ANY_SIZE, Place, type RegisterFile } from '../../isa/registers.js';
import type { Parser } from '../parse/parser.js';
import { WrittenKind, type WrittenOperand } from '../parse/written-operand.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { Forced, type TextDraft } from '../text-draft.js';
import { ConstantBits, Conversion, printInline, printLiteral, printLiteralByValue } from './constants.js';

const INEXACT_DOUBLE = 'a literal holds only the high 32 bits of a double, so this value loses its low 32';

/** A register, a range of them or a constant, inside its source modifiers. */
export class RegisterSyntax implements OperandSyntax {
  readonly optional = false;
  private readonly size: number;
  private readonly type: ConstantType;
  private readonly location: Location;
  private readonly registers: RegisterFile;
  private readonly encoded: SourceModifier;
  private readonly folded: SourceModifier;
  private readonly ignored: SourceModifier;
  private readonly hasLiteral64: boolean;
  private readonly bits = new ConstantBits();

  constructor(
    readonly slot: RegisterSlot,
    machine: Machine,
    readonly separator?: string,
  ) {
    this.size = slot.size;
    this.type = slot.type;
    this.location = slot.location;
    this.registers = slot.registers;
    this.encoded = slot.encoded;
    this.folded = slot.options.folded ?? SourceModifier.None;
    this.ignored = slot.options.ignored ?? SourceModifier.None;
    this.hasLiteral64 = machine.has('literal64');
  }

  parse(parser: Parser, index: number): boolean {
    const operand = parser.operand(index);
    if (operand === undefined) return false;
    const isRegister = operand.kind === WrittenKind.Register;
    const { modifiers, start, code, size, half } = operand;
    if (modifiers & ~(this.encoded | this.ignored | (isRegister ? 0 : this.folded))) {
      return parser.fail(start, NO_SUCH_MODIFIER);
    }
    const isTaken = isRegister
      ? this.takeRegister(parser, code, size, half, start)
      : this.takeConstant(parser, operand);
    if (!isTaken) return false;
    if (modifiers === SourceModifier.None) return true;
    this.slot.putModifiers(parser.words, modifiers);
    if (modifiers & this.ignored) {
      parser.warn(start, `${this.ignored === SourceModifier.Sext ? 'sext' : 'abs'} has no effect in this encoding`);
    }
    return true;
  }

  takeRegister(parser: Parser, code: number, size: number, half: Half, start: number): boolean {
    const hasSize = size === this.size || this.takesOtherSize(parser, code, size, start);
    const refusal = hasSize ? this.slot.putRegister(parser.words, code, half) : this.slot;
    return refusal === undefined || parser.fail(start, refusal);
  }

  private takesOtherSize(parser: Parser, code: number, size: number, at: number): boolean {
    if (size === ANY_SIZE) return this.size <= 2 || this.registers.places[code] === Place.Null;
    if (size !== 2 || !this.slot.options.toleratesPair || !this.registers.hasRange(code, size)) return false;
    parser.warn(at, 'the instruction reads only the first register of this pair');
    return true;
  }

  takeConstant(parser: Parser, operand: WrittenOperand): boolean {
    const { bits, type, slot } = this;
    const { start, forced } = operand;
    if (!(slot.places & Place.Constant)) return parser.fail(start, slot);
    if (operand.kind === WrittenKind.Deferred) return this.takeSymbol(parser, operand);
    // Without 64-bit literals, LLVM takes `lit64` for `lit` where the operand is an integer.
    if (forced === Forced.Literal64 && !this.hasLiteral64 && type.isFloat) {
      return parser.fail(start, 'lit64 needs a GPU with 64-bit literals');
    }
    if (!bits.convert(operand, type, this.encoded === SourceModifier.None ? Conversion.Folding : Conversion.Plain)) {
      return parser.fail(start, `the value does not fit an operand of type ${slot.spec.type}`);
    }
    // Inside a source modifier, `lit` does not insist.
    const mayBeInline = forced === Forced.No || operand.modifiers !== SourceModifier.None;
    if (mayBeInline && slot.putInline(parser.words, bits.lo, bits.hi)) return true;
    if (!(slot.places & Place.Literal)) return parser.fail(start, NO_LITERAL);
    parser.draft.forced = forced;
    if (type.bits === 64) return this.takeLiteral64(parser, operand);
    const isHalfFloat = type.bits === 16 && type.isFloat;
    return this.literal(parser, start, 1, isHalfFloat ? bits.lo & 0xffff : bits.lo, 0);
  }

  /** A 32-bit literal is the high half of a double, and is extended to a 64-bit integer. */
  private takeLiteral64(parser: Parser, operand: WrittenOperand): boolean {
    const { lo, hi } = this.bits;
    const { forced, start, kind } = operand;
    const { wideLiteral } = this.slot;
    if (this.type.isFloat) {
      const needs64 = forced === Forced.Literal64 || wideLiteral === 'always' || (lo !== 0 && forced === Forced.No);
      if (needs64 && wideLiteral) return this.literal(parser, start, 2, lo, hi);
      const isLong = kind === WrittenKind.Integer && !fitsIn(32, operand.lo, operand.hi);
      if (isLong && (lo !== 0 || !this.hasLiteral64)) return parser.fail(start, this.slot);
      if (lo !== 0) parser.warn(start, INEXACT_DOUBLE);
      return this.literal(parser, start, 1, hi, 0);
    }
    if (kind === WrittenKind.Float) return parser.fail(start, 'this operand must be an integer');
    if (wideLiteral && forced === Forced.Literal) return this.literal(parser, start, 2, lo, 0);
    // Instructions differ in how they extend a literal, so one with bit 31 set is written out where it can be.
    if (wideLiteral && (forced !== Forced.No || hi !== 0 || lo < 0)) return this.literal(parser, start, 2, lo, hi);
    if (!fitsIn(32, lo, hi)) return parser.fail(start, 'the value does not fit the 32 bits of a literal');
    return this.literal(parser, start, 1, lo, 0);
  }

  private literal(parser: Parser, at: number, size: number, lo: number, hi: number): boolean {
    this.slot.selectLiteral(parser.words, size);
    return parser.setLiteral(at, size, lo, hi);
  }

  private takeSymbol(parser: Parser, { start, deferred }: WrittenOperand): boolean {
    const { slot } = this;
    if (!slot.takesSymbols) {
      return parser.fail(start, 'this name is neither a register nor a symbol with a value');
    }
    const wide = this.size === 2 && slot.wideLiteral;
    slot.selectLiteral(parser.words, wide ? 2 : 1);
    return parser.defer(start, wide ? 'literal64' : 'literal32', deferred);
  }

  print(draft: TextDraft, out: Sink): void {
    const code = this.location.get(draft.words);
    const modifiers = this.slot.modifiers(draft.words);
    if (modifiers === SourceModifier.None) {
      this.printBare(code, draft, out);
      return;
    }
    // `-1` is another constant than `neg(1)`.
    const spellsNeg = modifiers === SourceModifier.Neg && this.registers.places[code] & Place.Constant;
    if (modifiers & SourceModifier.Sext) out.text('sext(');
    if (modifiers & SourceModifier.Neg) out.text(spellsNeg ? 'neg(' : '-');
    if (modifiers & SourceModifier.Abs) out.u8(Char.Bar);
    this.printBare(code, draft, out);
    if (modifiers & SourceModifier.Abs) out.u8(Char.Bar);
    if (modifiers & SourceModifier.Sext || spellsNeg) out.u8(Char.CloseParen);
  }

  private printBare(code: number, draft: TextDraft, out: Sink): void {
    const place = this.registers.places[code];
    if (place === Place.Inline) printInline(code, this.type, out);
    else if (place === Place.Literal && this.slot.places & Place.Inline) printLiteral(draft, this.type, false, out);
    else if (place === Place.Literal) printLiteralByValue(draft, this.type, out);
    else {
      draft.onRegister?.(this.slot, out.length);
      out.text(this.registers.name(code, this.size));
      const { halfBit } = this.location;
      if (halfBit !== undefined && place === Place.Vgpr) out.text(halfBit.get(draft.words) ? '.h' : '.l');
    }
  }
}
