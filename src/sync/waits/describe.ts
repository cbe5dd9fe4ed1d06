/** Puts a missing wait into words, for the checker and for checked runs alike. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { common, Flag, registerName } from '../../isa/summary/access.js';
import type { Conflict, Doubt } from './model.js';

const CONDITIONS: { readonly [Name in Doubt]?: string } = {
  'flat-in-lds': ', if its address is in LDS',
  'flat-in-memory': ', if its address is not in LDS',
  path: ', if the branches between them allow it',
};

/** `cause` is for the instruction that was not waited for. */
export function describeConflict(
  isa: InstructionSet,
  { access, claim, doubt }: Conflict,
): { message: string; cause: string } {
  const name = registerName(isa, common(access, claim.registers));
  if (doubt === 'data') {
    return {
      message: `${name} is overwritten while an export or a store may still be reading it`,
      cause: 'it is read here',
    };
  }
  const use = `${name} is ${access & Flag.Read ? 'read' : 'overwritten'} while a load into it may be outstanding`;
  return { message: use + ((doubt && CONDITIONS[doubt]) ?? ''), cause: 'the load is here' };
}
