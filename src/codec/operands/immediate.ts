/** Operands that are numbers. */
import type { Field } from '../../isa/formats/field.js';
import type { Operand } from '../../isa/instruction.js';
import type { ImmediateType, ValueType } from '../../isa/signature.js';
import { CONSTANT_TYPES, type ConstantType, fitsIn, highBits, lowBits } from '../constants.js';
import { type Draft, SECOND_LITERAL } from '../draft.js';
import type { OperandSlot, Refusal } from '../form.js';
import { sourceModifiersOf } from './source-modifiers.js';

/** What the number means, which decides how a source writes it. */
export type ImmediateKind = ImmediateType | 'offset' | 'attr' | 'param' | 'export-target';

export interface ImmediateOptions {
  readonly min?: number;
  readonly max?: number;
  /** The field is sign-extended. */
  readonly signed?: boolean;
  /** The value is this many times the field. */
  readonly scale?: number;
  /** It is zero if it is left out. */
  readonly optional?: boolean;
  /** The field is a word of its own. */
  readonly literal?: boolean;
  /** The fields that it is made of, as the format names them. */
  readonly fields?: readonly Field[];
}

/** A number in a field. `min` and `max` bound the field, and not the scaled value. */
export class ImmediateSlot implements OperandSlot {
  readonly fields: readonly Field[];
  readonly min: number;
  readonly max: number;
  readonly signed: boolean;
  readonly optional: boolean;
  private readonly scale: number;
  private readonly literal: boolean;

  constructor(
    readonly kind: ImmediateKind,
    readonly field: Field,
    { signed = false, min, max, scale = 1, optional = false, literal = false, fields = [field] }: ImmediateOptions = {},
  ) {
    this.fields = fields;
    this.max = max ?? (signed ? field.max >> 1 : field.max);
    this.min = min ?? (signed ? -this.max - 1 : 0);
    this.signed = signed;
    this.optional = optional;
    this.scale = scale;
    this.literal = literal;
  }

  get(words: Int32Array): number {
    return this.signed ? this.field.getSigned(words) : this.field.get(words) >>> 0;
  }

  read({ words }: Draft): Operand {
    const value = this.scale * this.get(words);
    return this.literal ? { kind: 'constant', value, literal: 32 } : { kind: 'constant', value };
  }

  write({ words }: Draft, operand: Operand): Refusal | undefined {
    if (operand.kind === 'off' && this.optional) return undefined;
    if (operand.kind !== 'constant' || sourceModifiersOf(operand) || operand.high !== undefined) return this;
    const value = operand.value / this.scale;
    this.field.set(words, value);
    const fits = Number.isInteger(value) && value >= this.min && value <= this.max;
    return fits && (!operand.literal || this.literal) ? undefined : this;
  }

  explain(): string {
    const { min, max, scale } = this;
    return `expected ${scale === 1 ? 'a number' : `a multiple of ${scale}`} from ${min * scale} to ${max * scale}`;
  }
}

/** A constant that always follows the instruction, such as the addend of `v_fmaak_f32`. */
export class LiteralSlot implements OperandSlot {
  readonly fields: readonly Field[] = [];
  readonly type: ConstantType;
  /** In words. */
  readonly size: number;

  constructor(readonly valueType: ValueType) {
    this.type = CONSTANT_TYPES[valueType];
    this.size = this.type.bits === 64 ? 2 : 1;
  }

  literalSize(): number {
    return this.size;
  }

  read({ literalLo, literalHi, symbol }: Draft): Operand {
    if (symbol !== undefined) return { kind: 'symbol', name: symbol };
    const value = literalLo >>> 0;
    return this.size === 2
      ? { kind: 'constant', value, high: literalHi >>> 0, literal: 64 }
      : { kind: 'constant', value, literal: 32 };
  }

  write(draft: Draft, operand: Operand): Refusal | undefined {
    const { size, type } = this;
    if (operand.kind === 'symbol' && this.valueType === 'f32') {
      return draft.setSymbol(size, operand.name) ? undefined : SECOND_LITERAL;
    }
    if (operand.kind !== 'constant' || sourceModifiersOf(operand)) return this;
    const [lo, hi] = [lowBits(operand), highBits(operand)];
    if (type.bits !== 64 && !fitsIn(operand.literal ? 32 : type.bits, lo, hi)) return this;
    return draft.shareLiteral(size, lo, size === 2 ? hi : 0) ? undefined : SECOND_LITERAL;
  }

  explain(): string {
    return `this operand must be a constant that fits ${this.valueType}`;
  }
}
