/** The interface through which checks, profiles and debuggers observe a run. An observed run has one thread. */
import type { Instruction } from '../../isa/instruction.js';
import type { Definition } from '../../isa/instruction-set.js';
import type { Touch } from './touch.js';
import type { Wave } from './wave.js';

/** How an instruction orders accesses to memory. The checks keep time by these. */
export enum Fence {
  None,
  Wait,
  /** After it, a wave's loads see what other work-groups have released. */
  Invalidation,
}

export interface Executed {
  readonly pc: number;
  readonly mode: number;
  readonly instruction: Instruction;
  readonly definition: Definition;
  readonly fence: Fence;
}

/** Instructions that run without a break. An observed block also ends after a fence, or else after every instruction. */
export type Block = readonly Executed[];

/** Observes the work-groups that have one slot, one after another. */
export interface GroupObserver {
  start?(waves: readonly Wave[]): void;
  /** True pauses the launch before the block. It is asked again when the launch resumes. */
  pauses?(wave: Wave, block: Block): boolean;
  enter?(wave: Wave, block: Block): void;
  leave?(wave: Wave, block: Block): void;
  end?(wave: Wave): void;
  /** These are called before the data moves, for all of an instruction's lanes together or for one at a time. */
  touchLds?(wave: Wave, touch: Touch): void;
  touchGlobal?(wave: Wave, touch: Touch): void;
  signal?(wave: number, barrier: number): void;
  complete?(barrier: number): void;
  pass?(wave: number, barrier: number): void;
}

/** The extra points at which translated code returns to the scheduler, for the observers. */
export type Stops = 'none' | 'blocks' | 'instructions';

export interface Observer {
  /** Undefined if the observer has no interest in the wave's blocks or in its memory accesses. */
  stopsFor(group: number, wave: number): Exclude<Stops, 'none'> | undefined;
  forSlot(): GroupObserver;
  /** Set while the launch is paused. It gives a promise that settles when the launch may resume. */
  readonly pause?: (() => Promise<void>) | undefined;
}
