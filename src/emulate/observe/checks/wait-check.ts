/** Finds registers that are used before their loads have been waited for, on the path that a wave really takes. */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Confidence } from '../../../sync/model.js';
import { afterWait, type Claims } from '../../../sync/waits/claims.js';
import type { Conflict } from '../../../sync/waits/conflict.js';
import { describeConflict, worstConflict } from '../../../sync/waits/describe.js';
import type { WaitModel, WaitNeed } from '../../../sync/waits/model.js';
import { describeInsertion } from '../../../syntax/printers.js';
import type { Block } from '../../state/observer.js';
import type { Wave } from '../../state/wave.js';
import type { Reports } from './reports.js';
import { summaryOf } from './summaries.js';

interface Mistake {
  readonly pc: number;
  readonly conflict: Conflict;
  readonly need: WaitNeed;
}

/** Waves go through the same blocks in the same states again and again, so each step is worked out once. */
interface State {
  readonly claims: Claims;
  readonly steps: Map<Block, { readonly next: State; readonly mistakes: readonly Mistake[] }>;
}

/** Past this many states, the known ones are forgotten. */
const MOST_STATES = 20_000;

export class WaitStates {
  private readonly states = new Map<string, State>();

  constructor(
    readonly isa: InstructionSet,
    readonly model: WaitModel,
  ) {}

  of(claims: Claims): State {
    const key = claims
      .map(({ hold, later, surelyLater, laterCompletions }) => [
        hold.key,
        hold.origin,
        later,
        surelyLater,
        laterCompletions,
      ])
      .join();
    if (this.states.size > MOST_STATES) {
      for (const { steps } of this.states.values()) steps.clear();
      this.states.clear();
    }
    const state = this.states.get(key) ?? { claims, steps: new Map() };
    this.states.set(key, state);
    return state;
  }

  step(state: State, block: Block): { readonly next: State; readonly mistakes: readonly Mistake[] } {
    const known = state.steps.get(block);
    if (known) return known;
    const mistakes: Mistake[] = [];
    let { claims } = state;
    for (const executed of block) {
      const summary = summaryOf(executed, this.isa);
      for (const need of this.model.needs(claims, summary, 'likely')) {
        // A run knows the addresses of a load into LDS, so copies.ts judges those.
        const conflicts = need.conflicts.filter(({ reason }) => reason !== 'copy' && reason !== 'copy-at-barrier');
        if (conflicts.length === 0) continue;
        mistakes.push({ pc: executed.pc, conflict: worstConflict(conflicts), need });
        // One missing wait is one finding, so this goes on as if it were there.
        claims = need.waits.reduce(afterWait, claims);
      }
      claims = this.model.step(claims, summary, executed.pc);
    }
    const step = { next: this.of(claims), mistakes };
    state.steps.set(block, step);
    return step;
  }
}

export class WaitCheck {
  private current: State[] = [];

  constructor(
    private readonly reports: Reports,
    private readonly states: WaitStates,
  ) {}

  start(waves: readonly Wave[]): void {
    const initial = this.states.of(this.states.model.initial);
    this.current = waves.map(() => initial);
  }

  enter(wave: Wave, block: Block): void {
    const { isa } = this.states;
    const { next, mistakes } = this.states.step(this.current[wave.index], block);
    this.current[wave.index] = next;
    for (const { pc, conflict, need } of mistakes) {
      this.reports.add('missing-wait', wave, pc, () => {
        const { message, cause } = describeConflict(isa, conflict);
        return {
          message,
          fix: describeInsertion(isa, need.fix),
          isCertain: conflict.confidence === Confidence.Certain,
          cause: { pc: conflict.claim.hold.origin, group: wave.group, wave: wave.index, message: cause },
        };
      });
    }
  }
}
