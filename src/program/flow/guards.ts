/** The waits and guards that a routine of an image lacks. */
import { NONE } from '../../graph/adjacency.js';
import type { Instruction } from '../../isa/instruction.js';
import { insertSync, type Step, type SyncOptions } from '../../sync/insert.js';
import type { QueueName } from '../../sync/waits/counters.js';
import type { ControlFlow } from './control-flow.js';
import type { Routine } from './routine.js';

export interface GuardOptions extends Pick<SyncOptions<Step>, 'policy' | 'startsBusy'> {
  /** Nothing may hold a register across a call, since a callee that is written by hand keeps no convention. */
  readonly waitsAtCalls?: boolean;
  /** The address of an instruction before which nothing may hold a register. */
  readonly waitsAt?: number;
  /** Whether to meet the needs of the instruction at an address. By default all are met. */
  readonly meets?: (address: number, need: 'wait' | 'hazard') => boolean;
}

interface Placed extends Step {
  /** Its own index, or that of the instruction that it goes before. */
  readonly index: number;
  readonly isGuard?: boolean;
}

const HOLDING: readonly QueueName[] = ['vector', 'sampler', 'ray', 'lds', 'gds', 'export', 'parameter', 'scalar'];

/** By the index of the instruction that they go before. */
export function findGuards(flow: ControlFlow, routine: Routine, options: GuardOptions): Map<number, Instruction[]> {
  const { instructions, addresses } = flow;
  const { waitsAtCalls, waitsAt, meets, ...rest } = options;
  // In the order of their addresses, each block falls into the next.
  const blocks = routine.blocks.toSorted((a, b) => addresses[a.start] - addresses[b.start]);
  const positions = new Map(blocks.map((block, position) => [block, position]));
  const isCall = (index: number) => instructions[index]?.kind.flow === 'call';
  const steps = blocks.map(({ start, end, target }) => {
    const own: Placed[] = [];
    for (let index = start; index < end; index++) {
      if (addresses[index] === waitsAt || (waitsAtCalls && (isCall(index) || isCall(index - 1))))
        own.push({ instruction: undefined, drains: HOLDING, index });
      const to = index === end - 1 && target !== NONE ? positions.get(routine.blocks[target]) : undefined;
      own.push({ instruction: instructions[index].instruction, target: to, index });
    }
    return own;
  });
  const guarded = insertSync<Placed>(
    steps,
    flow.image.target,
    routine.machine,
    (instruction, { index }) => ({ instruction, index, isGuard: true }),
    {
      ...rest,
      entry: positions.get(routine.blocks[0]),
      meets: meets && (({ index, isGuard }, need) => isGuard === true || meets(addresses[index], need)),
    },
  );
  const guards = new Map<number, Instruction[]>();
  for (const { instruction, index, isGuard } of guarded.flat()) {
    if (isGuard && instruction) guards.set(index, [...(guards.get(index) ?? []), instruction]);
  }
  return guards;
}
