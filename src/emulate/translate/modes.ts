/** The instructions that write MODE. Most write a constant, so the mode of the code after them is known. */
import type { Instruction, Operand } from '../../isa/instruction.js';
import { ModeBit } from '../../semantics/float/mode.js';
import { type Word, word } from '../../semantics/lanes/word.js';
import type { ByOp } from '../../semantics/operation.js';

export const MODE_REGISTER = 1;

export interface RegisterField {
  readonly id: number;
  readonly offset: number;
  readonly width: number;
}

export const immediateOf = (operand: Operand | undefined): number => (operand?.kind === 'constant' ? operand.value : 0);

/** Takes `hwreg(…)` apart. */
export function registerField(operand: Operand): RegisterField {
  const bits = immediateOf(operand);
  return { id: bits & 63, offset: (bits >> 6) & 31, width: ((bits >> 11) & 31) + 1 };
}

export function withField(old: Word, { offset, width }: Omit<RegisterField, 'id'>, value: Word): Word {
  const mask = (2 ** width - 1) << offset;
  return old.and(~mask).or(value.shl(offset).and(mask));
}

/** Gives the new mode, from the old one and the sources. Undefined if this instance leaves MODE alone. */
type Change = (mode: Word, sources: readonly Word[], instruction: Instruction) => Word | undefined;

const setField =
  (offset: ModeBit, width: number, of: (...sources: Word[]) => Word = (value) => value): Change =>
  (mode, sources) =>
    withField(mode, { offset, width }, of(...sources));

const setRegister: Change = (mode, [, value], { uses }) => {
  const field = registerField(uses[0]);
  return field.id === MODE_REGISTER ? withField(mode, field, value) : undefined;
};

const CHANGES: ByOp<Change> = {
  s_round_mode: setField(ModeBit.Round32, 4),
  s_denorm_mode: setField(ModeBit.Denorm32, 4),
  s_setreg_b32: setRegister,
  s_setreg_imm32_b32: setRegister,
  s_set_gpr_idx_on: setField(ModeBit.GprIndexing, 1, () => word(1)),
  s_set_gpr_idx_off: setField(ModeBit.GprIndexing, 1, () => word(0)),
  s_setvskip: setField(ModeBit.SkipVectors, 1, (bits, index) => bits.shr(index)),
  // The immediate has the result's bank last, and MODE has it first.
  s_set_vgpr_msb: setField(ModeBit.VgprBanks, 8, (banks) => banks.shl(2).or(banks.field(6, 2))),
};

/** `read` gives a source's first word. The result is a constant unless a register goes into it. */
export function modeAfter(instruction: Instruction, mode: number, read: (operand: Operand) => Word): Word | undefined {
  return CHANGES[instruction.op]?.(word(mode), instruction.uses.map(read), instruction);
}
