import type { Instruction } from '../isa/instruction.js';
import type { Subtarget } from '../target/target.js';
import { Draft, MAX_WORDS } from './draft.js';
import type { Form } from './form.js';
import type { Machine } from './machine.js';
import { OpcodeMap } from './opcode-map.js';
import { perSubtarget } from './shared.js';
import { readInstruction } from './values.js';

const opcodesOf = perSubtarget((machine) => new OpcodeMap(machine));

/** Whether a field that the form does not use holds something other than what an assembler puts there. */
function hasStrayBits({ template, unused }: Form, words: Int32Array): boolean {
  for (let i = 0; i < template.length; i++) if ((words[i] ^ template[i]) & unused[i]) return true;
  return false;
}

/** Reads one instruction at a time. Any bytes give an instruction or are invalid. */
export class Decoder {
  readonly machine: Machine;
  /** Of the last instruction. */
  form: Form | undefined;
  private readonly opcodes: OpcodeMap;

  constructor(
    subtarget: Subtarget,
    readonly draft = new Draft(),
  ) {
    this.opcodes = opcodesOf(subtarget);
    this.machine = this.opcodes.machine;
    this.draft.decoded = true;
  }

  /** The size in bytes of the instruction at `offset`, or 0 if the bytes there are none. */
  decode(bytes: Uint8Array, offset: number, end: number): number {
    const { draft } = this;
    const { words } = draft;
    const available = Math.min((end - offset) >> 2, MAX_WORDS);
    for (let i = 0, at = offset; i < available; i++, at += 4) {
      words[i] = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    }
    const forms = this.opcodes.candidates(words);
    this.form = this.choose(forms, available, false) ?? this.choose(forms, available, true);
    return this.form ? 4 * (draft.size + draft.literalSize) : 0;
  }

  /** The value of the last instruction. It leaves out any bits that its form does not use. */
  instruction(): Instruction {
    if (!this.form) throw new Error('no instruction was decoded');
    return readInstruction(this.form, this.draft);
  }

  /** In words from the next instruction, if the last one has a branch target. */
  branchOffset(): number | undefined {
    return this.form?.target?.getSigned(this.draft.words);
  }

  /** The other forms that were tried before that of the last instruction. */
  rivals(): readonly Form[] {
    const { form, draft } = this;
    const forms = this.opcodes.candidates(draft.words);
    if (form && !hasStrayBits(form, draft.words)) return forms.slice(0, forms.indexOf(form));
    return forms.filter((other) => other !== form);
  }

  private choose(forms: readonly Form[], available: number, strayBits: boolean): Form | undefined {
    const { draft } = this;
    for (let i = 0; i < forms.length; i++) {
      const form = forms[i];
      if (form.template.length > available || (!strayBits && hasStrayBits(form, draft.words))) continue;
      if (this.fits(form) && draft.size + draft.literalSize <= available) return form;
    }
    return undefined;
  }

  private fits({ identity, identityMask, operands, modifiers }: Form): boolean {
    const { draft } = this;
    const { words } = draft;
    const size = identity.length;
    for (let i = 0; i < size; i++) if ((words[i] & identityMask[i]) !== identity[i]) return false;
    let literalSize = 0;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.decodes?.(draft) === false) return false;
      literalSize = Math.max(literalSize, operand.literalSize?.(words) ?? 0);
    }
    for (let i = 0; i < modifiers.length; i++) if (modifiers[i].decodes?.(draft) === false) return false;
    draft.size = size;
    draft.literalSize = literalSize;
    draft.literalLo = words[size];
    draft.literalHi = literalSize === 2 ? words[size + 1] : 0;
    return true;
  }
}
