/** The most that a kernel uses of something, with all that it calls. */
import type { Summary } from '../../isa/summary/summary.js';
import type { Routine } from '../../program/flow/routine.js';
import type { Program } from '../program.js';

/** The instruction that uses the most. */
export interface Peak {
  readonly amount: number;
  readonly routine: Routine;
  readonly index: number;
  /** It is in a function that may not be called after all. */
  readonly isGuess: boolean;
}

/** For each routine, the peak that it is sure to reach and, if that is higher, one that it may. */
export class Usage {
  private readonly sure = new Map<Routine, Peak>();
  private readonly possible = new Map<Routine, Peak>();

  /** `measure` gives zero for an instruction that uses none. */
  constructor({ routines, instructions }: Program, measure: (instruction: Summary) => number) {
    for (const routine of routines) {
      let amount = 0;
      let index = -1;
      for (let at = routine.start; at < routine.end; at++) {
        const used = measure(instructions[at]);
        if (used <= amount) continue;
        amount = used;
        index = at;
      }
      this.sure.set(routine, { amount, routine, index, isGuess: false });
      this.possible.set(routine, { amount, routine, index, isGuess: true });
    }
    spread(this.sure, routines, ({ callees }) => callees);
    spread(this.possible, routines, (routine) =>
      routine.hasUnknownCall ? [...routine.callees, ...routine.mentioned] : routine.callees,
    );
  }

  /** The peak of a routine, if it is above `limit`. */
  beyond(routine: Routine, limit: number): Peak | undefined {
    return [this.sure.get(routine), this.possible.get(routine)].find((peak) => peak && peak.amount > limit);
  }
}

/** Callees come first, so only recursion takes a second round. */
function spread(
  peaks: Map<Routine, Peak>,
  routines: readonly Routine[],
  callees: (routine: Routine) => Iterable<Routine>,
): void {
  for (let changed = true; changed; ) {
    changed = false;
    for (const routine of routines) {
      for (const callee of callees(routine)) {
        const peak = peaks.get(callee);
        if (!peak || peak.amount <= (peaks.get(routine)?.amount ?? 0)) continue;
        peaks.set(routine, peak);
        changed = true;
      }
    }
  }
}
