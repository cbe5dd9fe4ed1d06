/** Turns the vector registers that an instruction names into the ones that the wave has. */
import type { Instruction, Operand } from '../../isa/instruction.js';
import type { Definition, InstructionSet } from '../../isa/instruction-set.js';
import { rolesOf, unitOf } from '../../isa/roles.js';
import { ModeBit } from '../../semantics/float/mode.js';
import type { RegisterLayout } from '../state/layout.js';
import { registerFault } from './indexing.js';
import { isVector } from './translation.js';

const BANK_SIZE = 256;

/** The fields of MODE that hold a bank, in their order there. */
enum Bank {
  Result,
  Source0,
  Source1,
  Source2,
  None,
}

function bankOfSource(definition: Definition, index: number): Bank {
  const { uses } = rolesOf(definition);
  const { role } = uses[index];
  const unit = unitOf(definition);
  if (unit === 'valu' || unit === 'wmma') return role === 'scale' && index > 2 ? Bank.None : Bank.Source0 + index;
  if (role === 'address') return Bank.Source0;
  if (role === 'lds-address') return definition.traits.has('store') ? Bank.Source1 : Bank.Result;
  if (definition.encoding === 'MUBUF') return Bank.Result;
  return Bank.Source1 + index - uses.findIndex((spec) => spec.role === 'data');
}

/** Throws a `Fault` for a register that the kernel's header does not ask for. */
export function allocate(
  instruction: Instruction,
  mode: number,
  isa: InstructionSet,
  layout: RegisterLayout,
): Instruction {
  const banks = isa.has('vgpr-banks') ? (mode >> ModeBit.VgprBanks) & 0xff : 0;
  function place(operand: Operand, bankOf: () => Bank): Operand {
    if (!isVector(operand)) return operand;
    const index = operand.index + (banks && BANK_SIZE * ((banks >> (2 * bankOf())) & 3));
    const count = operand.file === 'v' ? layout.vgprs : layout.agprs;
    // A block transfer names 32 registers, of which M0 may choose only the first few.
    const size =
      isa.definitionOf(instruction.op).implicitReads.includes('m0') && operand.size === 32 ? 1 : operand.size;
    if (index + size > count) throw registerFault(operand.file, index + size - 1, count);
    return index === operand.index ? operand : { ...operand, index };
  }
  const { op, defs, uses, dual } = instruction;
  return {
    ...instruction,
    defs: defs.map((operand) => place(operand, () => Bank.Result)),
    uses: uses.map((operand, i) => place(operand, () => bankOfSource(isa.definitionOf(op), i))),
    dual: dual && allocate(dual, mode, isa, layout),
  };
}
