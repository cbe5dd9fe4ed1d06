import { plural } from '../../core/text/text.js';
import type { Field } from '../../isa/formats/field.js';
import { OFF, type Operand } from '../../isa/instruction.js';
import { Place, type RegisterFile } from '../../isa/registers.js';
import type { Draft } from '../draft.js';
import type { OperandSlot, Refusal, Rule } from '../form.js';
import type { FormBuilder } from '../form-builder.js';
import { Half, type Location } from './location.js';
import { misalignment, plainCode } from './places.js';

export interface SizedOptions {
  /** How many registers the rest of the instruction calls for. Zero is written `off`. */
  readonly sizeOf: (words: Int32Array) => number;
  /** Whether another size may be written for it. */
  readonly tolerates?: (written: number, size: number) => boolean;
  /** What decides the size, for a message. */
  readonly dependsOn: string;
}

/** A range of vector registers whose size follows from modifiers. It must be the form's next operand. */
export function sized(form: FormBuilder, location: Location, options: SizedOptions): SizedSlot {
  const slot = new SizedSlot(form.machine.registers, location, form.operands.length, options);
  form.rule(slot.rule);
  return slot;
}

export class SizedSlot implements OperandSlot {
  readonly fields: readonly Field[];
  private readonly places: Place;

  constructor(
    readonly registers: RegisterFile,
    readonly location: Location,
    private readonly index: number,
    private readonly options: SizedOptions,
  ) {
    this.fields = location.fields;
    this.places = location.agprBit ? Place.Vector : Place.Vgpr;
  }

  readonly rule: Rule = (draft) => {
    const { sizeOf, tolerates, dependsOn } = this.options;
    const size = sizeOf(draft.words);
    const written = this.size(draft);
    if (written === size || tolerates?.(written, size)) return undefined;
    const expected = size === 0 ? 'off' : plural(size, 'register');
    return { operand: this, message: `the settings of ${dependsOn} call for ${expected} here` };
  };

  size(draft: Draft): number {
    return draft.decoded ? this.options.sizeOf(draft.words) : draft.sizes[this.index];
  }

  explain(): string {
    return 'this operand must be vector registers';
  }

  decodes(draft: Draft): boolean {
    const size = this.size(draft);
    const code = this.location.get(draft.words);
    return size === 0 || ((this.registers.places[code] & this.places) !== 0 && this.registers.hasRange(code, size));
  }

  read(draft: Draft): Operand {
    const size = this.size(draft);
    return size === 0 ? OFF : this.registers.decode(this.location.get(draft.words), size);
  }

  write(draft: Draft, operand: Operand): Refusal | undefined {
    if (operand.kind === 'off') return this.put(draft, 0, 0);
    const code = plainCode(this.registers, operand);
    return code !== undefined && operand.kind === 'register' ? this.put(draft, code, operand.size) : this;
  }

  /** A size of zero is `off`. */
  put(draft: Draft, code: number, size: number): Refusal | undefined {
    draft.sizes[this.index] = size;
    if (size === 0) return undefined;
    if (!(this.registers.places[code] & this.places)) return this;
    if (!this.registers.hasRange(code, size)) return misalignment(this.registers, code, size);
    this.location.set(draft.words, code, Half.None);
    return undefined;
  }
}
