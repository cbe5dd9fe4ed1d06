/** Operands that have no bits of their own. */
import type { Field } from '../../isa/formats/field.js';
import { OFF, type Operand } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import type { Draft } from '../draft.js';
import type { OperandSlot, Refusal } from '../form.js';
import type { Machine } from '../machine.js';
import { plainCode } from './places.js';

/** The part of an address that this form does without. */
export class OffSlot implements OperandSlot {
  readonly fields: readonly Field[] = [];

  read(): Operand {
    return OFF;
  }

  write(_draft: Draft, { kind }: Operand): Refusal | undefined {
    return kind === 'off' ? undefined : this;
  }

  explain(): string {
    return 'this operand must be off';
  }
}

/** The carry or the condition of a 32-bit encoding. */
export class VccSlot implements OperandSlot {
  readonly fields: readonly Field[] = [];
  readonly size: number;
  readonly name: string;

  /** `omissible` says that a source may leave it out. */
  constructor(
    private readonly machine: Machine,
    readonly omissible = false,
  ) {
    this.size = machine.wavefrontSize / 32;
    this.name = machine.registers.name(Code.Vcc, this.size);
  }

  read(): Operand {
    return this.machine.registers.decode(Code.Vcc, this.size);
  }

  write(_draft: Draft, operand: Operand): Refusal | undefined {
    const isVcc = plainCode(this.machine.registers, operand) === Code.Vcc;
    return isVcc && operand.kind === 'register' && operand.size === this.size ? undefined : this;
  }

  explain(): string {
    return `this operand must be ${this.name} in wave${this.machine.wavefrontSize}`;
  }
}

/** The old value that an atomic returns, if `bit` is set, in the first `size` registers of its data, or in all. */
export class ReturnedSlot implements OperandSlot {
  readonly fields: readonly Field[] = [];

  constructor(
    private readonly data: OperandSlot,
    private readonly bit: Field,
    private readonly size?: number,
  ) {}

  read(draft: Draft): Operand {
    const data = this.data.read(draft);
    return this.bit.get(draft.words) && data.kind === 'register' ? { ...data, size: this.size ?? data.size } : OFF;
  }

  /** The data is in the words by now. */
  write(draft: Draft, operand: Operand): Refusal | undefined {
    if (operand.kind === 'off') return undefined;
    this.bit.set(draft.words, 1);
    const expected = this.read(draft);
    const isTied =
      operand.kind === 'register' &&
      expected.kind === 'register' &&
      operand.file === expected.file &&
      operand.index === expected.index &&
      operand.size === expected.size;
    return isTied ? undefined : 'this atomic returns the old value in the registers of its data';
  }
}
