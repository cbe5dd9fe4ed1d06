/** The interface of the models that find the waits for counters, and the guards against hazards, that code needs. */
import type { Instruction } from '../isa/instruction.js';
import type { Kind, Summary } from '../isa/summary/summary.js';

export enum Confidence {
  /** LLVM guards against it, but nothing is known to go wrong without the guard. */
  Precaution,
  /** No manual confirms it, or it depends on what the code does not show, such as an address. */
  Likely,
  Certain,
}

/** The least confidence that a need must have. `strict` admits every need, and is for code that has to be right. */
export type Policy = 'certain' | 'likely' | 'strict';

export const admits = (policy: Policy, confidence: Confidence): boolean =>
  policy === 'strict' || confidence >= (policy === 'likely' ? Confidence.Likely : Confidence.Certain);

export interface Need {
  /** The instructions to insert directly before the one that has the need. */
  readonly fix: readonly Instruction[];
  readonly confidence: Confidence;
}

/**
 * A forward data-flow analysis, one instruction at a time. A state is never changed. The checker reports needs. To meet
 * them, insert the fix of the first, step over it, and ask again until there is none, as insert.ts does.
 */
export interface SyncModel<State, N extends Need = Need> {
  /** Nothing is outstanding, as at the start of a kernel. */
  readonly initial: State;
  needs(state: State, next: Summary, policy: Policy): readonly N[];
  /** `origin` is the caller's number for the instruction, by which a later need names its cause. */
  step(state: State, next: Summary, origin: number): State;
  /** Merges the states where two paths meet. Returns `known` itself if `arriving` adds nothing to it. */
  join(known: State, arriving: State): State;
}

export const NO_NEEDS: readonly never[] = [];

/** The code that a call or a computed jump leads to cannot know what is outstanding. */
export const leavesRoutine = ({ flow, definition }: Kind): boolean =>
  flow === 'call' || (flow === 'jump' && definition.encoding !== 'SOPP');
