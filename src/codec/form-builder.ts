import type { Field } from '../isa/formats/field.js';
import type { Format } from '../isa/formats/format.js';
import type { Definition } from '../isa/instruction-set.js';
import type { Trait } from '../isa/traits.js';
import type { Component, Form, ModifierSlot, OperandSlot, Rule, Suffix } from './form.js';
import type { Machine } from './machine.js';

/** Stands for a slot that a form does not have, so that a list of slots can hold its own conditions. */
type Absent = undefined | false;

class ComponentBuilder implements Component {
  readonly defs: OperandSlot[] = [];
  readonly uses: OperandSlot[] = [];
  readonly modifiers: ModifierSlot[] = [];
  readonly required: ModifierSlot[] = [];

  constructor(readonly definition: Definition) {}
}

/** Collects the slots of one form, in the order in which a source names them. */
export class FormBuilder {
  name: string;
  mnemonic: string;
  suffix: Suffix;
  yields = false;
  target: Field | undefined = undefined;
  readonly operands: OperandSlot[] = [];
  /** The one that slots are added to. What is pushed here directly is part of the value, and not of the text. */
  component: ComponentBuilder;
  private readonly first: ComponentBuilder;
  private size: number;
  private readonly fixed: (readonly [Field, number])[] = [];
  private readonly identifying: (readonly [Field, number])[] = [];
  private readonly presets: (readonly [Field, number])[] = [];
  private readonly modifiers: ModifierSlot[] = [];
  private readonly ranks: number[] = [];
  private readonly rules: Rule[] = [];

  constructor(
    readonly machine: Machine,
    readonly definition: Definition,
    readonly format: Format = machine.formats.get(definition.encoding),
    opcode = definition.opcode,
  ) {
    this.name = format.name;
    this.mnemonic = definition.name;
    this.suffix = '_e32';
    this.size = format.size;
    this.first = this.component = new ComponentBuilder(definition);
    this.fixed.push(...format.fixed);
    this.fix(format.optional('op'), opcode);
  }

  field(name: string): Field {
    return this.format.field(name);
  }

  has(trait: Trait): boolean {
    return this.definition.traits.has(trait);
  }

  /** Adds words after those so far, and returns the place of the first. */
  extend(words: number): number {
    this.size += words;
    return this.size - words;
  }

  /** A value that tells this form from others. */
  fix(field: Field | Absent, value: number): void {
    if (field) this.fixed.push([field, value]);
  }

  /** A value that tells this form from others, and that a source must set with a modifier. */
  identify(field: Field, value: number): void {
    this.identifying.push([field, value]);
  }

  /** A default other than zero, also of a field that the instruction does not use. */
  preset(field: Field | Absent, value: number): void {
    if (field) this.presets.push([field, value]);
  }

  beginSecondHalf(definition: Definition): void {
    this.component = new ComponentBuilder(definition);
  }

  result(...slots: (OperandSlot | Absent)[]): void {
    this.add(this.component.defs, slots);
  }

  source(...slots: (OperandSlot | Absent)[]): void {
    this.add(this.component.uses, slots);
  }

  /** Modifiers that must be written in this order. */
  modifier(...slots: (ModifierSlot | Absent)[]): void {
    for (const slot of slots) this.anyOrder(slot);
  }

  /** Modifiers that may be written in any order among themselves. */
  anyOrder(...slots: (ModifierSlot | Absent)[]): void {
    const rank = this.modifiers.length;
    for (const slot of slots) {
      if (!slot) continue;
      this.modifiers.push(slot);
      this.component.modifiers.push(slot);
      this.ranks.push(rank);
    }
  }

  requiredModifier(slot: ModifierSlot): void {
    this.component.required.push(slot);
    this.modifier(slot);
  }

  rule(...rules: (Rule | Absent)[]): void {
    for (const rule of rules) if (rule) this.rules.push(rule);
  }

  build(): Form {
    const { definition, name, mnemonic, suffix, operands, modifiers, ranks, first, component, rules, size } = this;
    const template = new Int32Array(size);
    const identity = new Int32Array(size);
    const identityMask = new Int32Array(size);
    const unused = new Int32Array(size).fill(-1);
    for (const [field, value] of [...this.presets, ...this.fixed]) field.set(template, value);
    for (const [field, value] of [...this.fixed, ...this.identifying]) {
      field.set(identityMask, -1);
      field.set(identity, value);
      field.set(unused, 0);
    }
    for (const slot of [...operands, ...modifiers]) for (const field of slot.fields) field.set(unused, 0);
    return {
      definition,
      name,
      mnemonic,
      suffix,
      format: this.format,
      fixed: this.fixed,
      template,
      identity,
      identityMask,
      unused,
      operands,
      modifiers,
      ranks,
      first,
      second: component === first ? undefined : component,
      target: this.target,
      rules,
      yields: this.yields,
    };
  }

  private add(list: OperandSlot[], slots: readonly (OperandSlot | Absent)[]): void {
    for (const slot of slots) {
      if (!slot) continue;
      this.operands.push(slot);
      list.push(slot);
    }
  }
}
