import type { CheckRule, PlacedFault } from '../../state/plan.js';
import type { Wave } from '../../state/wave.js';

type Details = Omit<PlacedFault, 'rule' | 'pc' | 'group' | 'wave'>;

interface Tally {
  readonly fault: PlacedFault & { count: number };
  /** Which wave last made the mistake, and when. */
  wave: Wave;
  group: number;
  clock: number;
}

/** The findings of a checked run: one for each rule and instruction, with a count of how often it happened. */
export class Reports {
  private readonly byRule = new Map<CheckRule, Map<number, Tally>>();
  private readonly racesAllowed = new Set<number>();

  get all(): PlacedFault[] {
    return [...this.byRule.values()]
      .flatMap((byPc) => [...byPc.values()].map(({ fault }) => fault))
      .sort((a, b) => a.pc - b.pc);
  }

  /** Says that the instruction at `pc` may race, and withdraws the races that it has had a part in. */
  allowRaces(pc: number): void {
    if (this.racesAllowed.has(pc)) return;
    this.racesAllowed.add(pc);
    for (const rule of ['lds-race', 'global-race'] as const) {
      const byPc = this.byRule.get(rule);
      for (const [at, { fault }] of byPc ?? []) if (at === pc || fault.cause?.pc === pc) byPc?.delete(at);
    }
  }

  allowsRace(pc: number, otherPc: number): boolean {
    return this.racesAllowed.has(pc) || this.racesAllowed.has(otherPc);
  }

  /** `describe` is called only the first time. */
  add(rule: CheckRule, wave: Wave, pc: number, describe: () => Details): void {
    const byPc = this.byRule.get(rule) ?? new Map<number, Tally>();
    this.byRule.set(rule, byPc);
    const known = byPc.get(pc);
    const { clock, group, index } = wave;
    if (!known) byPc.set(pc, { fault: { ...describe(), rule, pc, group, wave: index, count: 1 }, wave, clock, group });
    // The lanes of one instruction count once.
    else if (known.wave !== wave || known.clock !== clock || known.group !== group) {
      Object.assign(known, { wave, clock, group }).fault.count++;
    }
  }
}
