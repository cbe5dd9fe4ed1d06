/** The recent instructions whose hazards have not passed yet. */
import type { Summary } from '../../isa/summary/summary.js';
import type { Test } from './conditions.js';
import type { HazardRule } from './rules.js';

/** A rule that a kind of instruction may be the first of. */
export interface Opening {
  readonly rule: HazardRule;
  /** The rule's index among those of the model. */
  readonly number: number;
  readonly test: Test;
  readonly distance: number;
}

/** The time since one instruction, along one path. */
export class Window {
  constructor(
    readonly first: Summary,
    readonly origin: number,
    readonly openings: readonly Opening[],
    /** A bit for each opening that is not over, and one for each access of `first` that still matters. */
    readonly open: number,
    readonly live: number,
    /** One for each result that the scalar ALU has overwritten since, so that nothing awaits it. */
    readonly replaced = 0,
    /** A bit for each opening whose `via`, or the first of whose `until-two`, has been passed. */
    readonly passed = 0,
    readonly waitStates = 0,
    readonly valuInstructions = 0,
    readonly sgprWrites = 0,
    /** An MFMA waits for the passes of the one before it, which may add this many wait states. */
    readonly stalls = 0,
  ) {}

  elapsed({ unit }: HazardRule): number {
    if (unit === 'wait state') return this.waitStates;
    return unit === 'vector instruction' ? this.valuInstructions : this.sgprWrites;
  }

  /** Whether whatever breaks a rule after `other` breaks it at least as badly after this one. */
  covers(other: Window): boolean {
    return (
      this.openings === other.openings &&
      this.waitStates <= other.waitStates &&
      this.valuInstructions <= other.valuInstructions &&
      this.sgprWrites <= other.sgprWrites &&
      this.stalls <= other.stalls &&
      (other.open & ~this.open) === 0 &&
      (other.live & ~this.live) === 0 &&
      (this.replaced & ~other.replaced) === 0 &&
      ((other.passed ^ this.passed) & other.open) === 0 &&
      (this.first === other.first || this.isAlike(other))
    );
  }

  /** A rule without relations sees only the kind of an instruction and its accesses. */
  private isAlike({ first, live, open }: Window): boolean {
    return (
      first.accesses.every((access, i) => !(live & (1 << i)) || access === this.first.accesses[i]) &&
      this.openings.every(({ rule }, i) => !(open & (1 << i)) || rule.relations.length === 0)
    );
  }
}

export type Windows = readonly Window[];

export const NO_WINDOWS: Windows = [];

export function joinWindows(known: Windows, arriving: Windows): Windows {
  if (known === arriving || arriving.length === 0) return known;
  const added = arriving.filter((window) => !known.some((other) => other.covers(window)));
  if (added.length === 0) return known;
  return [...known.filter((window) => !added.some((other) => other.covers(window))), ...added];
}
