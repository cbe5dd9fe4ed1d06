import type { Processor } from '../target/processors.js';
import { type Constant, constant, type Instruction, instruction, register } from './instruction.js';

/** Always a literal, so that the jump has the same size whatever its distance. */
const literal = (value: number): Constant => ({ kind: 'constant', value, literal: 32 });

/**
 * A jump of `distance` bytes from the end of its first instruction, through the pair of SGPRs from `sgpr` on. The
 * additions would destroy SCC, so the first adds it into bit 0 of the address, from where it is restored.
 */
export function longJump(sgpr: number, distance: number, { major, minor }: Processor): Instruction[] {
  const [pair, low, high] = [register('s', sgpr, 2), register('s', sgpr), register('s', sgpr + 1)];
  return [
    instruction('s_get_pc_i64', [pair], []),
    // gfx12 zero-extends the 48-bit address, though the upper half of the address space is its sign extension.
    ...(major === 12 && minor === 0 ? [instruction('s_sext_i32_i16', [high], [high])] : []),
    instruction('s_add_co_ci_u32', [low], [low, literal(distance | 0)]),
    instruction('s_add_co_ci_u32', [high], [high, literal(Math.floor(distance / 2 ** 32))]),
    instruction('s_bitcmp1_b32', [], [low, constant(0)]),
    instruction('s_bitset0_b32', [low], [constant(0)]),
    instruction('s_set_pc_i64', [], [pair]),
  ];
}
