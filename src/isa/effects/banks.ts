/** gfx1250 has four banks of 256 VGPRs. MODE has two bits that choose one for the result, and for each of three sources. */
import type { Instruction, Operand } from '../instruction.js';
import type { Definition, InstructionSet } from '../instruction-set.js';
import { rolesOf, unitOf } from '../roles.js';

export const BANK_SIZE = 256;
export const BANK_COUNT = 4;

/** The fields of MODE that hold a bank, in their order there. */
enum Field {
  Result,
  Source0,
  Source1,
  Source2,
  None,
}

function fieldOfSource(definition: Definition, index: number): Field {
  const { uses } = rolesOf(definition);
  const { role } = uses[index];
  const unit = unitOf(definition);
  // The scales of a matrix product are always in the first bank.
  if (definition.traits.has('prefix') || (role === 'scale' && index > 2)) return Field.None;
  if (unit === 'valu' || unit === 'wmma') return Field.Source0 + index;
  if (role === 'address') return Field.Source0;
  if (role === 'lds-address') return definition.traits.has('store') ? Field.Source1 : Field.Result;
  if (definition.encoding === 'MUBUF') return Field.Result;
  return Field.Source1 + index - uses.findIndex((spec) => spec.role === 'data');
}

const HWREG_MODE = 1;
const FIRST_BIT_IN_MODE = 12;

/** After `s_set_vgpr_msb` or a write of a hardware register. A value from an SGPR is taken to leave them as they are. */
export function banksAfter({ uses: [first, value] }: Instruction, banks: number): number {
  if (first.kind !== 'constant') return banks;
  // The immediate of `s_set_vgpr_msb` has the result's bank last, and MODE has it first.
  if (value === undefined) return ((first.value << 2) | ((first.value >> 6) & 3)) & 0xff;
  if ((first.value & 0x3f) !== HWREG_MODE || value.kind !== 'constant') return banks;
  const offset = (first.value >> 6) & 31;
  const mask = (-1 >>> (31 - ((first.value >> 11) & 31))) << offset;
  const mode = ((banks << FIRST_BIT_IN_MODE) & ~mask) | ((value.value << offset) & mask);
  return (mode >> FIRST_BIT_IN_MODE) & 0xff;
}

/** The instruction with its VGPRs renumbered by their banks, up to v1023. `banks` are those eight bits of MODE. */
export function withBanks(instruction: Instruction, banks: number, isa: InstructionSet): Instruction {
  if (banks === 0) return instruction;
  const { op, defs, uses, dual } = instruction;
  const place = (operand: Operand, fieldOf: () => Field): Operand =>
    operand.kind === 'register' && operand.file === 'v'
      ? { ...operand, index: operand.index + BANK_SIZE * ((banks >> (2 * fieldOf())) & 3) }
      : operand;
  return {
    ...instruction,
    defs: defs.map((operand) => place(operand, () => Field.Result)),
    uses: uses.map((operand, i) => place(operand, () => fieldOfSource(isa.definitionOf(op), i))),
    dual: dual && withBanks(dual, banks, isa),
  };
}
