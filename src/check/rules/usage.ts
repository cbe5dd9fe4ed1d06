/** Finds the peak use of a resource by a kernel and by all the functions that it calls. */
import type { Kind, Summary } from '../../isa/summary/summary.js';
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

/** The first of a routine's instructions to use the most, so far. */
export class OwnPeak {
  amount = 0;
  index = -1;

  constructor(readonly routine: Routine) {}

  note(amount: number, index: number): void {
    if (amount <= this.amount) return;
    this.amount = amount;
    this.index = index;
  }
}

/** Only the kinds of instruction that `uses` accepts are measured. */
export function measureUsage(
  { routines, instructions }: Program,
  uses: (kind: Kind) => boolean,
  measure: (instruction: Summary) => number,
): Usage {
  return new Usage(
    routines.map((routine) => {
      const peak = new OwnPeak(routine);
      if (![...routine.kinds].some(uses)) return peak;
      for (let index = routine.start; index < routine.end; index++) {
        if (uses(instructions[index].kind)) peak.note(measure(instructions[index]), index);
      }
      return peak;
    }),
  );
}

/** For each routine, the peak that it is sure to reach and, if that is higher, one that it may. */
export class Usage {
  private readonly sure = new Map<Routine, Peak>();
  private readonly possible = new Map<Routine, Peak>();

  /** `own` has the peak of each routine's own instructions. */
  constructor(own: readonly OwnPeak[]) {
    const routines = own.map(({ routine }) => routine);
    for (const { amount, routine, index } of own) {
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
