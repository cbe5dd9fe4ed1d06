import { constant, instruction, register } from '../../../src/isa/instruction.js';

const LITERAL = { kind: 'symbol', name: 'pending' };

export const NOP = { instruction: instruction('s_nop', [], [constant(0)]) };
export const branch = (target, op = 's_branch') => ({ instruction: instruction(op, [], [constant(0)]), target });

/** Leaves the address in s[4:5]. The literals are 12 and 20 bytes into it. */
export function addressOf(to, { throughGot = false, offset = 0 } = {}) {
  const add = (op, index, half) => ({
    instruction: instruction(op, [register('s', index)], [register('s', index), LITERAL]),
    reference: { to, throughGot, offset, half },
  });
  const getPc = { instruction: instruction('s_get_pc_i64', [register('s', 4, 2)], []) };
  return [getPc, NOP, add('s_add_co_u32', 4, 'low'), add('s_add_co_ci_u32', 5, 'high')];
}

/** Three words of arguments follow the pointer to them. */
export const PRELOADING = {
  userSgprs: 5,
  preloads: [
    { name: 'kernarg_ptr', file: 's', first: 0, count: 2 },
    { name: 'kernarg_preload', file: 's', first: 2, count: 3 },
    { name: 'workgroup_id_x', file: 's', first: 5, count: 1 },
  ],
};
