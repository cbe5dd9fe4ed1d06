/** How a number in the source becomes the bits of an operand's type, and how constants are printed. */
import { type ConstantType, fitsIn, inlineCode, inlineIntegerOf, NOT_INLINE, signBit } from '../../codec/constants.js';
import { SourceModifier } from '../../codec/operands/source-modifiers.js';
import type { Sink } from '../../core/bytes/sink.js';
import { doubleLow } from '../../core/floats.js';
import { Code } from '../../isa/registers.js';
import { WrittenKind, type WrittenOperand } from '../parse/written-operand.js';
import { Forced, type TextDraft } from '../text-draft.js';

const INLINE_FLOAT_NAMES = ['0.5', '-0.5', '1.0', '-1.0', '2.0', '-2.0', '4.0', '-4.0', '0.15915494'];
const INV_2PI_DOUBLE = '0.15915494309189532';

export enum Conversion {
  Plain,
  /** `neg` and `abs` change the value, since the encoding has no bits for them. */
  Folding,
  /** The operand cannot be an inline constant. */
  AsLiteral,
}

/** The bits of a constant as an operand of some type sees them. */
export class ConstantBits {
  lo = 0;
  hi = 0;

  /** False if `value` does not fit. */
  convert(value: WrittenOperand, type: ConstantType, conversion: Conversion): boolean {
    const modifiers = conversion === Conversion.Folding ? value.modifiers : SourceModifier.None;
    if (value.kind === WrittenKind.Float) return this.fromFloat(value.float, type, modifiers);
    const { lo, hi } = value;
    this.lo = lo;
    this.hi = hi;
    if (type.bits === 64) {
      if (!type.isFloat || value.forced === Forced.Literal64) return true;
      if (modifiers & (SourceModifier.Neg | SourceModifier.Abs)) return false;
      // An integer of 32 bits gives a double its high half.
      const isLiteral = conversion === Conversion.AsLiteral || value.forced !== Forced.No;
      if (fitsIn(32, lo, hi) && (isLiteral || inlineCode(type, lo, hi) === NOT_INLINE)) {
        this.lo = 0;
        this.hi = lo;
      }
      return true;
    }
    if (!fitsIn(type.bits, lo, hi)) return false;
    const sign = signBit(type);
    if (modifiers & SourceModifier.Abs) this.lo &= ~sign;
    if (modifiers & SourceModifier.Neg) this.lo ^= sign;
    return true;
  }

  private fromFloat(written: number, type: ConstantType, modifiers: SourceModifier): boolean {
    const magnitude = modifiers & SourceModifier.Abs ? Math.abs(written) : written;
    const float = modifiers & SourceModifier.Neg ? -magnitude : magnitude;
    const bits = type.fromFloat(float);
    if (bits === undefined) return false;
    this.lo = type.bits === 64 ? doubleLow(float) : bits;
    this.hi = type.bits === 64 ? bits : 0;
    return true;
  }
}

export function printInline(code: number, type: ConstantType, out: Sink): void {
  if (code < Code.FirstFloat) out.decimal(inlineIntegerOf(code));
  else if (code === Code.Inv2Pi && type.bits === 64) out.text(INV_2PI_DOUBLE);
  else out.text(INLINE_FLOAT_NAMES[code - Code.FirstFloat]);
}

export function printHex(lo: number, hi: number, out: Sink): void {
  out.text('0x');
  if (hi !== 0) out.hex(hi);
  out.hex(lo, hi === 0 ? 1 : 8);
}

function printForced(forced: Forced, lo: number, hi: number, out: Sink): void {
  if (forced !== Forced.No) out.text(forced === Forced.Literal ? 'lit(' : 'lit64(');
  printHex(lo, hi, out);
  if (forced !== Forced.No) out.text(')');
}

/** `always` says that the operand is a literal by its nature, and so needs no `lit`. */
export function printLiteral(draft: TextDraft, type: ConstantType, always: boolean, out: Sink): void {
  const { literalLo: lo, literalHi: hi, literalSize, decoded } = draft;
  if (draft.printDeferred) {
    draft.printDeferred();
  } else if (literalSize === 2 && type.bits === 64) {
    const forced = decoded ? (hi === 0 && (lo !== 0 || !always) ? Forced.Literal64 : Forced.No) : draft.forced;
    if (type.isFloat && lo === 0 && forced === Forced.No) printHex(hi, 0, out);
    else printForced(forced, lo, hi, out);
  } else {
    const isDouble = type.bits === 64 && type.isFloat;
    const couldBeInline = !always && inlineCode(type, isDouble ? 0 : lo, isDouble ? lo : 0) !== NOT_INLINE;
    const forced = decoded ? (couldBeInline ? Forced.Literal : Forced.No) : draft.forced;
    printForced(forced, type.bits === 16 && forced === Forced.No && !(always && decoded) ? lo & 0xffff : lo, 0, out);
  }
}

/** For an operand that is never inline, so that `1` or `-9` cannot be mistaken for an inline constant. */
export function printLiteralByValue(draft: TextDraft, type: ConstantType, out: Sink): void {
  const code = draft.printDeferred ? NOT_INLINE : inlineCode(type, draft.literalLo, 0);
  if (code === NOT_INLINE || (type.isFloat && code >= Code.FirstFloat)) printLiteral(draft, type, true, out);
  else printInline(code, type, out);
}
