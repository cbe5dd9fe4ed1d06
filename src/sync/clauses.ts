/**
 * Memory instructions of one unit in a row form a clause. After a page fault, XNACK runs the clause again from its
 * start, so none of them may overwrite a register that the clause reads.
 */
import type { Unit } from '../isa/roles.js';
import { Flag, findAccess, overlaps, type PackedAccess } from '../isa/summary/access.js';
import type { Summary } from '../isa/summary/summary.js';
import { mayBeOn, type Target } from '../target/target.js';
import { nops } from './hazards/rules.js';
import { type Need, NO_NEEDS, type Policy, type SyncModel } from './model.js';

interface Clause {
  readonly unit: Unit;
  /** That of its first instruction. */
  readonly origin: number;
  /** Each once. */
  readonly accesses: readonly PackedAccess[];
  /** Some registers that it both reads and writes, or zero. */
  readonly clash: PackedAccess;
}

/** The clause that the last instruction belongs to. Where paths meet, each unit may have one. */
export type Clauses = readonly Clause[];

export interface ClauseNeed extends Need {
  readonly origin: number;
  readonly clash: PackedAccess;
}

const NO_CLAUSES: Clauses = [];

function extend(clause: Clause, added: readonly PackedAccess[]): Clause {
  const accesses = clause.accesses.slice();
  let { clash } = clause;
  for (const access of added) {
    if (accesses.includes(access)) continue;
    accesses.push(access);
    const opposite = (access & Flag.Read ? Flag.Write : 0) | (access & Flag.Write ? Flag.Read : 0);
    if (clash === 0 && accesses.some((other) => other & opposite && overlaps(other, access))) clash = access;
  }
  return accesses.length === clause.accesses.length
    ? clause
    : { unit: clause.unit, origin: clause.origin, accesses, clash };
}

/** Whether a page fault happens is not known, so no need is certain. */
export class ClauseModel implements SyncModel<Clauses, ClauseNeed> {
  readonly initial = NO_CLAUSES;
  /** If not, no instruction ever has a need. */
  readonly applies: boolean;

  constructor(private readonly target: Pick<Target, 'xnack' | 'processor'>) {
    this.applies = mayBeOn(target.xnack) && target.processor.major < 10;
  }

  needs(state: Clauses, { kind, accesses }: Summary, policy: Policy): readonly ClauseNeed[] {
    const clause = state.find(({ unit }) => unit === kind.unit);
    const clash = clause && policy === 'strict' ? extend(clause, accesses).clash : 0;
    if (!clause || clash === 0) return NO_NEEDS;
    return [{ fix: nops(1, this.target.processor), isCertain: false, origin: clause.origin, clash }];
  }

  step(state: Clauses, { kind: { unit }, accesses }: Summary, origin: number): Clauses {
    if (!this.applies || (unit !== 'smem' && unit !== 'vmem')) return NO_CLAUSES;
    const clause = state.find((each) => each.unit === unit);
    // A clause starts with its first load.
    if (!clause && !findAccess(accesses, Flag.Write)) return NO_CLAUSES;
    return [extend(clause ?? { unit, origin, accesses: [], clash: 0 }, accesses)];
  }

  join(known: Clauses, arriving: Clauses): Clauses {
    let joined = known;
    for (const clause of arriving) {
      const own = joined.find(({ unit }) => unit === clause.unit);
      const merged = own ? extend(own, clause.accesses) : clause;
      if (merged !== own) joined = [...joined.filter((other) => other !== own), merged];
    }
    return joined;
  }
}
