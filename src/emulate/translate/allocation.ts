/** Maps the vector registers that an instruction names to the ones that the wave has allocated. */
import { withBanks } from '../../isa/effects/banks.js';
import type { Instruction } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { ModeBit } from '../../semantics/float/mode.js';
import type { RegisterLayout } from '../state/layout.js';
import { registerFault } from './instructions/indexing.js';
import { isVector } from './translation.js';

export const withBanksOfMode = (instruction: Instruction, mode: number, isa: InstructionSet): Instruction =>
  withBanks(instruction, isa.has('vgpr-banks') ? (mode >> ModeBit.VgprBanks) & 0xff : 0, isa);

function checkAllocated({ op, defs, uses, dual }: Instruction, isa: InstructionSet, layout: RegisterLayout): void {
  for (const operand of [...defs, ...uses]) {
    if (!isVector(operand)) continue;
    const count = operand.file === 'v' ? layout.vgprs : layout.agprs;
    // A block transfer names 32 registers, of which M0 may choose only the first few.
    const size = isa.definitionOf(op).implicitReads.includes('m0') && operand.size === 32 ? 1 : operand.size;
    if (operand.index + size > count) throw registerFault(operand.file, operand.index + size - 1, count);
  }
  if (dual) checkAllocated(dual, isa, layout);
}

/** Throws a `Fault` for a register that the kernel's header does not ask for. */
export function allocate(
  instruction: Instruction,
  mode: number,
  isa: InstructionSet,
  layout: RegisterLayout,
): Instruction {
  const placed = withBanksOfMode(instruction, mode, isa);
  checkAllocated(placed, isa, layout);
  return placed;
}
