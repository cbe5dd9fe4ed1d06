/** The instructions that end hazards. */
import { constant, type Instruction, instruction, type Modifiers, register } from '../../isa/instruction.js';
import type { Processor } from '../../target/processors.js';

/** The most wait states that one `s_nop` gives. */
export const longestNop = ({ major }: Processor): number => (major < 8 ? 8 : 16);

export function nops(waitStates: number, processor: Processor): Instruction[] {
  const longest = longestNop(processor);
  return Array.from({ length: Math.ceil(waitStates / longest) }, (_, i) =>
    instruction('s_nop', [], [constant(Math.min(longest, waitStates - i * longest) - 1)]),
  );
}

export const vectorNops = (count: number): Instruction[] => new Array(count).fill(instruction('v_nop', [], []));

export type AluCounter = Extract<keyof Modifiers, `depctr_${string}`>;

/** Waits until some counters of the ALUs are zero. */
export const drain = (...counters: readonly AluCounter[]): Instruction =>
  instruction('s_wait_alu', [], [], Object.fromEntries(counters.map((counter) => [counter, 0])));

export const SCALAR_FILLER = instruction('s_mov_b32', [register('null')], [constant(0)]);
