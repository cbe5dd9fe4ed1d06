import { Code } from '../../isa/registers.js';
import type { Rule } from '../form.js';
import type { RegisterSlot } from '../operands/register.js';

/** A large matrix result is written while its addend is still being read, so they are the same registers or apart. */
export function accumulatorOverlap(result: RegisterSlot, addend: RegisterSlot): Rule | undefined {
  if (result.size <= 4) return undefined;
  return ({ words }) => {
    const code = addend.code(words);
    const distance = Math.abs(result.code(words) - code);
    if (code < Code.Vgpr || distance === 0 || distance >= result.size) return undefined;
    return {
      operand: addend,
      message: 'the addend must be in the same registers as the result, or share none with it',
    };
  };
}
