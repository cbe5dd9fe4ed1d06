import type { Field } from '../../isa/formats/field.js';
import type { Constant, Operand, Register, SymbolRef } from '../../isa/instruction.js';
import { Code, Place, type RegisterFile } from '../../isa/registers.js';
import { isValueType, type OperandSpec } from '../../isa/signature.js';
import {
  CONSTANT_TYPES,
  type ConstantType,
  fitsIn,
  highBits,
  inlineCode,
  inlineConstant,
  lowBits,
  NOT_INLINE,
} from '../constants.js';
import { type Draft, SECOND_LITERAL } from '../draft.js';
import type { OperandSlot, Refusal } from '../form.js';
import type { Machine } from '../machine.js';
import { Half, type Location } from './location.js';
import { absentRegister, describePlaces, misalignment } from './places.js';
import { SourceModifier, sourceModifiersOf, withSourceModifiers } from './source-modifiers.js';

export interface ModifierBits {
  readonly neg?: Field;
  readonly abs?: Field;
  readonly sext?: Field;
  /**
   * The modifiers that have no bits, but that a source may still write on a constant: they are applied to its value.
   */
  readonly folded?: SourceModifier;
  /** A modifier that has no bit. LLVM accepts it in a source and drops it, so there it is only a warning. */
  readonly ignored?: SourceModifier;
}

export interface RegisterOptions extends ModifierBits {
  readonly places: Place;
  /** A literal of 64 bits may follow, where the processor has them. Another operand may make it `always` do. */
  readonly wideLiteral?: 'allowed' | 'always';
  /** A 32-bit literal is sign-extended to a 64-bit integer. */
  readonly signed?: boolean;
  /** A 64-bit integer may be a symbol that has no value yet. */
  readonly takesSymbol64?: boolean;
  /** A range may start at any register. */
  readonly unaligned?: boolean;
  /** An earlier operand has set the AGPR bit that this one shares. */
  readonly sharesAgprBit?: boolean;
  /** A source may write a pair for one register, with a warning. LLVM allows that where DPP can move pairs. */
  readonly toleratesPair?: boolean;
}

export const NO_SUCH_MODIFIER = 'this operand cannot take this source modifier';
export const NO_LITERAL = 'this constant is not an inline one, and the operand cannot take a literal';

/** A register or a range of them, or a constant where `places` allows one. */
export class RegisterSlot implements OperandSlot {
  readonly fields: readonly Field[];
  readonly size: number;
  readonly places: Place;
  readonly registers: RegisterFile;
  readonly type: ConstantType;
  /** The source modifiers that it has bits for. */
  readonly encoded: SourceModifier;
  readonly wideLiteral: RegisterOptions['wideLiteral'];
  readonly takesSymbols: boolean;
  private readonly neg: Field | undefined;
  private readonly abs: Field | undefined;
  private readonly sext: Field | undefined;
  private readonly unaligned: boolean;
  private readonly sharesAgprBit: boolean;

  constructor(
    machine: Machine,
    readonly spec: OperandSpec,
    readonly location: Location,
    readonly options: RegisterOptions,
  ) {
    const { places, neg, abs, sext, takesSymbol64 = false } = options;
    this.fields = [...location.fields, neg, abs, sext].filter((field) => field !== undefined);
    this.size = spec.size;
    this.places = places;
    this.registers = machine.registers;
    this.type = CONSTANT_TYPES[isValueType(spec.type) ? spec.type : 'i32'];
    this.neg = neg;
    this.abs = abs;
    this.sext = sext;
    this.encoded = (neg ? SourceModifier.Neg : 0) | (abs ? SourceModifier.Abs : 0) | (sext ? SourceModifier.Sext : 0);
    this.wideLiteral = machine.has('literal64') ? options.wideLiteral : undefined;
    // A symbol is an address or an offset, so it makes no sense as a narrow or packed value, or as a double.
    this.takesSymbols =
      (places & Place.Literal) !== 0 &&
      (spec.type === 'i32' || spec.type === 'f32' || (spec.type === 'i64' && takesSymbol64));
    this.unaligned = options.unaligned ?? false;
    this.sharesAgprBit = options.sharesAgprBit ?? false;
  }

  code(words: Int32Array): number {
    return this.location.get(words);
  }

  modifiers(words: Int32Array): SourceModifier {
    if (this.encoded === SourceModifier.None) return SourceModifier.None;
    return (
      (this.neg?.get(words) ? SourceModifier.Neg : 0) |
      (this.abs?.get(words) ? SourceModifier.Abs : 0) |
      (this.sext?.get(words) ? SourceModifier.Sext : 0)
    );
  }

  explain(): string {
    return `this operand must be ${describePlaces(this.places, this.size, this.location)}`;
  }

  decodes({ words }: Draft): boolean {
    const { registers } = this;
    const code = this.code(words);
    return (
      (registers.places[code] & this.places) !== 0 &&
      registers.hasRange(code, this.size, this.unaligned) &&
      this.location.refusal(code, words) === undefined
    );
  }

  literalSize(words: Int32Array): number {
    if (!(this.places & Place.Literal)) return 0;
    const code = this.code(words);
    if (this.registers.places[code] !== Place.Literal) return 0;
    return code === Code.Literal ? 1 : 2;
  }

  read(draft: Draft): Operand {
    const { words } = draft;
    const code = this.code(words);
    const place = this.registers.places[code];
    if (place === Place.Literal && draft.symbol !== undefined) return { kind: 'symbol', name: draft.symbol };
    const modifiers = this.modifiers(words);
    if (place === Place.Inline) return withSourceModifiers(inlineConstant(code, this.type), modifiers);
    if (place === Place.Literal) return withSourceModifiers(this.readLiteral(code, draft), modifiers);
    const register = withSourceModifiers(this.registers.decode(code, this.size), modifiers);
    const { halfBit } = this.location;
    return halfBit && place === Place.Vgpr ? { ...register, half: halfBit.get(words) ? 'high' : 'low' } : register;
  }

  write(draft: Draft, operand: Operand): Refusal | undefined {
    const { kind } = operand;
    if (kind !== 'register' && kind !== 'constant') return kind === 'symbol' ? this.writeSymbol(draft, operand) : this;
    const modifiers = sourceModifiersOf(operand);
    if (modifiers !== SourceModifier.None) {
      if (modifiers & ~this.encoded) return NO_SUCH_MODIFIER;
      this.putModifiers(draft.words, modifiers);
    }
    return kind === 'register' ? this.writeRegister(draft, operand) : this.writeConstant(draft, operand);
  }

  /** The range from `code` on, whose size the caller has checked. */
  putRegister(words: Int32Array, code: number, half: Half): Refusal | undefined {
    const { registers, location } = this;
    const place = registers.places[code];
    const needsHalf = place === Place.Vgpr && location.halfBit !== undefined;
    if (!(place & this.places) || needsHalf !== (half !== Half.None)) return this;
    const refusal = location.refusal(code, words);
    if (refusal !== undefined) return refusal;
    if (!registers.hasRange(code, this.size, this.unaligned)) return misalignment(registers, code, this.size);
    if (this.sharesAgprBit && location.agprBit?.get(words) !== Number(place === Place.Agpr)) {
      return 'the data and the result cannot mix VGPRs with AGPRs';
    }
    location.set(words, code, half);
    return undefined;
  }

  /** False if these bits are no inline constant here. */
  putInline(words: Int32Array, lo: number, hi: number): boolean {
    const code = inlineCode(this.type, lo, hi);
    if (code === NOT_INLINE || !(this.registers.places[code] & this.places & Place.Inline)) return false;
    this.location.set(words, code, Half.None);
    return true;
  }

  /** Makes the operand the literal of `size` words, whose value the caller sets. */
  selectLiteral(words: Int32Array, size: number): void {
    this.location.set(words, size === 2 ? Code.Literal64 : Code.Literal, Half.None);
  }

  putModifiers(words: Int32Array, modifiers: SourceModifier): void {
    if (modifiers & SourceModifier.Neg) this.neg?.set(words, 1);
    if (modifiers & SourceModifier.Abs) this.abs?.set(words, 1);
    if (modifiers & SourceModifier.Sext) this.sext?.set(words, 1);
  }

  /** A 32-bit literal is the high half of a double, and is extended to a 64-bit integer. */
  private readLiteral(code: number, { literalLo, literalHi }: Draft): Constant {
    const { bits, isFloat } = this.type;
    if (code === Code.Literal64)
      return { kind: 'constant', value: literalLo >>> 0, high: literalHi >>> 0, literal: 64 };
    if (bits === 64 && isFloat) return { kind: 'constant', value: 0, high: literalLo >>> 0, literal: 32 };
    return { kind: 'constant', value: bits === 64 && this.options.signed ? literalLo : literalLo >>> 0, literal: 32 };
  }

  private writeRegister({ words }: Draft, register: Register): Refusal | undefined {
    const code = this.registers.encode(register);
    if (code === undefined) return absentRegister(register);
    const { size, half } = register;
    if (size !== this.size) return this;
    return this.putRegister(words, code, half === undefined ? Half.None : half === 'high' ? Half.High : Half.Low);
  }

  private writeConstant(draft: Draft, constant: Constant): Refusal | undefined {
    const { type } = this;
    const { literal } = constant;
    const lo = lowBits(constant);
    const hi = highBits(constant);
    if (!(this.places & Place.Constant)) return this;
    if (literal === 64) {
      return this.registers.places[Code.Literal64] === Place.Literal
        ? this.writeLiteral(draft, 2, lo, hi)
        : 'this GPU has no 64-bit literals';
    }
    if (type.bits !== 64) {
      // A 16-bit operand ignores the rest of a literal, and a 16-bit integer reads an inline float as a single.
      const fits = fitsIn(literal || type.floats.includes(lo) ? 32 : type.bits, lo, hi);
      if (!fits) return `the value does not fit ${this.spec.type}`;
      if (!literal && this.putInline(draft.words, lo, hi)) return undefined;
      return this.writeLiteral(draft, 1, type.bits === 16 && !literal ? lo & 0xffff : lo, 0);
    }
    if (!literal && this.putInline(draft.words, lo, hi)) return undefined;
    const fits32 = type.isFloat ? lo === 0 : hi === (this.options.signed ? lo >> 31 : 0);
    if (fits32 && (literal || this.wideLiteral !== 'always'))
      return this.writeLiteral(draft, 1, type.isFloat ? hi : lo, 0);
    return this.wideLiteral && !literal
      ? this.writeLiteral(draft, 2, lo, hi)
      : 'the value does not fit a 32-bit literal';
  }

  private writeLiteral(draft: Draft, size: number, lo: number, hi: number): Refusal | undefined {
    if (!(this.places & Place.Literal)) return NO_LITERAL;
    this.selectLiteral(draft.words, size);
    return draft.shareLiteral(size, lo, hi) ? undefined : SECOND_LITERAL;
  }

  private writeSymbol(draft: Draft, { name }: SymbolRef): Refusal | undefined {
    if (!this.takesSymbols) return 'it cannot be a symbol';
    const size = this.size === 2 && this.wideLiteral ? 2 : 1;
    this.selectLiteral(draft.words, size);
    return draft.setSymbol(size, name) ? undefined : SECOND_LITERAL;
  }
}
