import type { Field } from '../../isa/formats/field.js';
import type { Operand } from '../../isa/instruction.js';
import { Code, Place } from '../../isa/registers.js';
import type { OperandSpec } from '../../isa/signature.js';
import type { Draft } from '../draft.js';
import type { OperandSlot, Refusal } from '../form.js';
import type { Machine } from '../machine.js';
import { VccSlot } from './fixed.js';
import { Location } from './location.js';
import { RegisterSlot } from './register.js';

/** The result of an SDWA compare: VCC, unless `chosen` says that `sdst` names another register. */
export class SdwaDestinationSlot implements OperandSlot {
  readonly fields: readonly Field[];
  readonly named: RegisterSlot;
  readonly implied: VccSlot;

  constructor(
    machine: Machine,
    spec: OperandSpec,
    private readonly sdst: Field,
    readonly chosen: Field,
  ) {
    this.fields = [sdst, chosen];
    this.named = new RegisterSlot(machine, spec, new Location(sdst), { places: Place.Scalar });
    this.implied = new VccSlot(machine);
  }

  decodes(draft: Draft): boolean {
    return !this.chosen.get(draft.words) || this.named.decodes(draft);
  }

  read(draft: Draft): Operand {
    return this.chosen.get(draft.words) ? this.named.read(draft) : this.implied.read();
  }

  write(draft: Draft, operand: Operand): Refusal | undefined {
    const refusal = this.named.write(draft, operand);
    this.choose(draft.words);
    return refusal;
  }

  /** Called once `named` holds the register. */
  choose(words: Int32Array): void {
    if (this.named.code(words) === Code.Vcc) this.sdst.set(words, 0);
    else this.chosen.set(words, 1);
  }
}
