/** The ways in which a modifier is encoded. Each uses the field of its own name unless it is given another. */
import type { Field } from '../isa/formats/field.js';
import type { Format } from '../isa/formats/format.js';
import type { ModifierName } from '../isa/instruction.js';
import type { Draft } from './draft.js';
import type { ModifierSlot } from './form.js';

export interface NumberOptions {
  readonly min?: number;
  readonly max?: number;
  /** The field is sign-extended. */
  readonly signed?: boolean;
  /** An instruction lists it at any value, since it has no default, or one other than zero. */
  readonly always?: boolean;
  /** The value that is not listed, if that is not zero. */
  readonly unlisted?: number;
  /** Words in which it has another value are no instruction. */
  readonly accepts?: (value: number) => boolean;
  /** The bits of the field that belong to something else, such as the return bit of an atomic. */
  readonly foreign?: number;
}

/** A number in a field. */
export class NumberModifier implements ModifierSlot {
  readonly fields: readonly Field[];
  readonly min: number;
  readonly max: number;
  readonly signed: boolean;
  readonly unlisted: number | undefined;
  readonly accepts: ((value: number) => boolean) | undefined;
  readonly decodes: ((draft: Draft) => boolean) | undefined;
  private readonly foreign: number;

  constructor(
    readonly name: ModifierName,
    readonly field: Field,
    { min = 0, max = field.max, signed = false, always, unlisted = 0, accepts, foreign = 0 }: NumberOptions = {},
  ) {
    this.fields = [field];
    this.min = min;
    this.max = max;
    this.signed = signed;
    this.unlisted = always ? undefined : unlisted;
    this.accepts = accepts;
    this.decodes = accepts && (({ words }) => accepts(field.get(words)));
    this.foreign = foreign;
  }

  get(words: Int32Array): number {
    return this.signed ? this.field.getSigned(words) : this.field.get(words) & ~this.foreign;
  }

  set(words: Int32Array, value: number): boolean {
    const { field, foreign } = this;
    field.set(words, value | (field.get(words) & foreign));
    return value >= this.min && value <= this.max && (value & foreign) === 0 && this.accepts?.(value) !== false;
  }
}

export const number = (name: ModifierName, field: Field, options?: NumberOptions): NumberModifier =>
  new NumberModifier(name, field, options);

/** One of `count` named values. */
export const choice = (name: ModifierName, field: Field, count: number, options?: NumberOptions): NumberModifier =>
  number(name, field, { ...options, max: count - 1, accepts: (value) => value < count });

/** Keeps the modifiers that `format` has a field for. */
export const modifiersOf = (format: Format, ...names: ModifierName[]): NumberModifier[] =>
  names.flatMap((name) => {
    const field = format.optional(name);
    return field ? number(name, field) : [];
  });

/** A modifier that has no bits: the form implies its value. */
export class FixedModifier implements ModifierSlot {
  readonly fields: readonly Field[] = [];
  readonly unlisted = 0;

  constructor(
    readonly name: ModifierName,
    readonly value: number,
  ) {}

  get(): number {
    return this.value;
  }

  set(_words: Int32Array, value: number): boolean {
    return value === this.value;
  }
}

export const fixed = (name: ModifierName, value = 1): FixedModifier => new FixedModifier(name, value);

/** A flag that a source may name, though its bit must stay clear in this instruction. */
export const withoutEffect = (name: ModifierName): FixedModifier => fixed(name, 0);

export interface BitListOptions {
  /** The default of every bit. */
  readonly usual?: 0 | 1;
  /** The bits that are part of an operand in these words, since they choose the half of its VGPR. */
  readonly halves?: (words: Int32Array) => number;
  /** A source may not write more elements than the list has. */
  readonly closed?: boolean;
}

/** A bit for each operand, as in `op_sel:[0,1,0]`. */
export class BitListModifier implements ModifierSlot {
  readonly fields: readonly Field[];
  /** The bit for each element of the written list. An element that has no bit must be zero. */
  readonly bits: readonly (Field | undefined)[];
  readonly unlisted: number | undefined;
  private readonly mask: number;

  /** `positions` has the bit of `field` for each element. */
  constructor(
    readonly name: ModifierName,
    private readonly field: Field,
    readonly positions: readonly (number | undefined)[],
    readonly options: BitListOptions = {},
  ) {
    this.bits = positions.map((position) => (position === undefined ? undefined : field.bit(position)));
    this.fields = this.bits.filter((bit) => bit !== undefined);
    this.unlisted = options.usual ? undefined : 0;
    this.mask = positions.reduce<number>(
      (mask, position) => (position === undefined ? mask : mask | (1 << position)),
      0,
    );
  }

  get(words: Int32Array): number {
    return this.field.get(words) & this.mask & ~(this.options.halves?.(words) ?? 0);
  }

  /** The operands are in the words by now. */
  set(words: Int32Array, value: number): boolean {
    const own = this.mask & ~(this.options.halves?.(words) ?? 0);
    this.field.set(words, (this.field.get(words) & ~own) | value);
    return (value & ~own) === 0;
  }
}

export const bitList = (...args: ConstructorParameters<typeof BitListModifier>): BitListModifier =>
  new BitListModifier(...args);

export const firstBits = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** The positions of the first `count` sources, of which only those that `letters` names, from A to C, have a bit. */
export const onlyFor = (letters: string, count: number): (number | undefined)[] =>
  firstBits(count).map((i) => (letters.includes('abc'[i]) ? i : undefined));
