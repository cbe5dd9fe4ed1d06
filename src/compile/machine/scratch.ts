import { type Modifiers, OFF, type Op, type Operand, type Register } from '../../isa/instruction.js';
import { type Frame, isIn, wordConstant } from './code.js';

/** Every family's scratch instructions have room for an offset below this. */
export const NEAR_SCRATCH = 4096;

/** An access of scratch at `address` plus `offset`. `stack` stands for an address in the units of the stack pointer. */
export function scratchAccess(
  { buffer }: Frame,
  name: string,
  data: readonly Operand[],
  { address, stack, offset }: { address?: Operand; stack?: Register; offset: number },
): { op: Op; uses: Operand[]; modifiers: Modifiers } {
  if (buffer) {
    const modifiers = address ? { offen: 1, offset } : { offset };
    return { op: `buffer_${name}`, uses: [...data, address ?? OFF, buffer, stack ?? wordConstant(0)], modifiers };
  }
  const [vector, scalar] = address && isIn('s', address) ? [OFF, address] : [address ?? OFF, stack ?? OFF];
  return { op: `scratch_${name}`, uses: [vector, ...data, scalar], modifiers: { offset } };
}
