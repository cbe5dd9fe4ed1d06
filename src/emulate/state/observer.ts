/** What checks, profiles and debuggers are told of a run. Such a run has one thread. */
import type { Instruction } from '../../isa/instruction.js';
import type { Definition } from '../../isa/instruction-set.js';
import type { Wave } from './wave.js';

export type Direction = 'load' | 'store' | 'atomic';

/** How an instruction uses memory. */
export interface Use {
  readonly direction: Direction;
  /** It asks to get past the caches, as the loads and stores do that pass data between work-groups. */
  readonly isCoherent?: boolean;
  /** For a store of registers as they are, their offset in the wave's state and the distance between them. */
  readonly data?: { readonly offset: number; readonly stride: number };
}

export interface Touch extends Use {
  /** Undefined for a scalar access. */
  readonly lane: number | undefined;
  /** In bytes. */
  readonly size: number;
  /** How far into the lane's data these bytes start. */
  readonly skip: number;
}

export interface Executed {
  readonly pc: number;
  readonly mode: number;
  readonly instruction: Instruction;
  readonly definition: Definition;
}

/** Instructions that run without a break. An observed block also ends after a wait, or else after every instruction. */
export type Block = readonly Executed[];

/** Observes the work-groups that have one slot, one after another. */
export interface GroupObserver {
  start?(waves: readonly Wave[]): void;
  /** True pauses the launch before the block. It is asked again when the launch resumes. */
  pauses?(wave: Wave, block: Block): boolean;
  enter?(wave: Wave, block: Block): void;
  leave?(wave: Wave, block: Block): void;
  end?(wave: Wave): void;
  /** These come before the data moves. `touch` is reused for the next call. */
  touchLds?(wave: Wave, touch: Touch, offset: number, place: number): void;
  touchGlobal?(wave: Wave, touch: Touch, place: number): void;
  signal?(wave: number, barrier: number): void;
  complete?(barrier: number): void;
  pass?(wave: number, barrier: number): void;
}

/** Where translated code comes back to the scheduler, apart from where it must. */
export type Stops = 'none' | 'blocks' | 'instructions';

export interface Observer {
  /** Undefined if the observer has no interest in the wave's blocks or in its memory accesses. */
  stopsFor(group: number, wave: number): Exclude<Stops, 'none'> | undefined;
  forSlot(): GroupObserver;
  /** Set while the launch is paused. It gives a promise that settles when the launch may resume. */
  readonly pause?: (() => Promise<void>) | undefined;
}
