/** What software must put between instructions: waits for counters, and guards against hazards. */
import type { Instruction } from '../isa/instruction.js';
import type { Summary } from '../isa/summary/summary.js';

/** `certain` asks only for what the hardware is known to need. `strict` is for code that has to be right. */
export type Policy = 'certain' | 'strict';

export interface Need {
  /** The instructions to insert directly before the one that has the need. */
  readonly fix: readonly Instruction[];
  readonly isCertain: boolean;
}

/**
 * A forward data-flow analysis, one instruction at a time. A state is never changed. The checker reports needs. To meet
 * them, insert the fix of the first, step over it, and ask again until there is none.
 */
export interface SyncModel<State, N extends Need = Need> {
  /** Nothing is outstanding. */
  readonly initial: State;
  needs(state: State, next: Summary, policy: Policy): readonly N[];
  /** `origin` is the caller's number for the instruction, by which a later need names its cause. */
  step(state: State, next: Summary, origin: number): State;
  /** What holds where two paths meet: `known` itself if `arriving` adds nothing to it. */
  join(known: State, arriving: State): State;
}

export const NO_NEEDS: readonly never[] = [];
