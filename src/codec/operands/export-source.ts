import type { Field } from '../../isa/formats/field.js';
import { OFF, type Operand } from '../../isa/instruction.js';
import type { Draft } from '../draft.js';
import type { OperandSlot, Refusal } from '../form.js';
import type { RegisterSlot } from './register.js';

/** A VGPR that is exported, or `off`. With `compr`, two registers hold four halves, and each is named twice. */
export class ExportSourceSlot implements OperandSlot {
  readonly fields: readonly Field[];

  /** `twin` is the enable bit of the other source that names the register. `repeats` says that that one is the first. */
  constructor(
    readonly register: RegisterSlot,
    readonly enabled: Field,
    readonly twin: Field | undefined,
    readonly repeats: boolean,
  ) {
    this.fields = [...(repeats ? [] : register.fields), enabled];
  }

  read(draft: Draft): Operand {
    return this.enabled.get(draft.words) ? this.register.read(draft) : OFF;
  }

  write(draft: Draft, operand: Operand): Refusal | undefined {
    const { words } = draft;
    this.enabled.set(words, Number(operand.kind !== 'off'));
    if (operand.kind === 'off') return undefined;
    const earlier = this.register.code(words);
    const refusal = this.register.write(draft, operand);
    const differs = this.repeats && this.twin?.get(words) && this.register.code(words) !== earlier;
    return refusal ?? (differs ? 'a compressed export names each register twice' : undefined);
  }
}
