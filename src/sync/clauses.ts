/**
 * Memory instructions of one unit in a row form a clause. After a page fault, XNACK runs the clause again from its
 * start, so none of them may overwrite a register that the clause reads, or memory that it has loaded.
 */
import type { Unit } from '../isa/roles.js';
import { Flag, findAccess, firstOf, overlaps, type PackedAccess, sizeOf } from '../isa/summary/access.js';
import type { Summary } from '../isa/summary/summary.js';
import { mayBeOn, type Target } from '../target/target.js';
import { nops } from './hazards/guards.js';
import { admits, Confidence, type Need, NO_NEEDS, type Policy, type SyncModel } from './model.js';

interface Clause {
  readonly unit: Unit;
  /** A clause is known to start with its first load. LLVM also counts the stores before that. */
  readonly startsWithLoad: boolean;
  /** The origin of its first instruction. */
  readonly origin: number;
  /** Its accesses, without duplicates. */
  readonly accesses: readonly PackedAccess[];
  /** Some registers that it both reads and writes, or zero. */
  readonly clash: PackedAccess;
  /** Its last instruction, if that may be a part of a spill, and whether it would be the first part. */
  readonly spill: Summary | undefined;
  readonly startsSpill: boolean;
}

/** The clauses that the last instruction belongs to. */
export type Clauses = readonly Clause[];

export interface ClauseNeed extends Need {
  readonly origin: number;
  /** Zero if the trouble is a store. */
  readonly clash: PackedAccess;
  /** The clause has no load, and its stores only look like a spill. */
  readonly isSpill?: boolean;
}

const NO_CLAUSES: Clauses = [];

function emptyClause(unit: Unit, startsWithLoad: boolean, origin: number, spill?: Summary): Clause {
  return { unit, startsWithLoad, origin, accesses: [], clash: 0, spill, startsSpill: false };
}

function extend(clause: Clause, added: readonly PackedAccess[], spill?: Summary, startsSpill = false): Clause {
  const accesses = clause.accesses.slice();
  let { clash } = clause;
  for (let i = 0; i < added.length; i++) {
    const access = added[i];
    if (accesses.includes(access)) continue;
    accesses.push(access);
    const opposite = (access & Flag.Read ? Flag.Write : 0) | (access & Flag.Write ? Flag.Read : 0);
    for (let j = 0; clash === 0 && j < accesses.length; j++) {
      if (accesses[j] & opposite && overlaps(accesses[j], access)) clash = access;
    }
  }
  const { unit, startsWithLoad, origin } = clause;
  return { unit, startsWithLoad, origin, accesses, clash, spill, startsSpill };
}

/** A word goes to a constant place in a buffer. */
const maySpill = ({ kind, accesses }: Summary): boolean =>
  kind.definition.op === 'buffer_store_b32' && !findAccess(accesses, Flag.Address | Flag.Vector);

/** The next register goes to the next word. */
function continuesSpill(last: Summary | undefined, next: Summary): boolean {
  if (!last || !maySpill(next)) return false;
  const [before, after] = [last, next].map(({ accesses }) => findAccess(accesses, Flag.Data));
  const [from, to] = [last, next].map(({ instruction }) => instruction.modifiers.offset ?? 0);
  return firstOf(after) === firstOf(before) + sizeOf(before) && to === from + 4;
}

/** The clauses after an access of a unit that forms them. */
function extendAll(state: Clauses, next: Summary, origin: number): Clauses {
  const { kind, accesses } = next;
  const spill = maySpill(next) ? next : undefined;
  const startsSpill = spill !== undefined && !state.some((clause) => continuesSpill(clause.spill, next));
  const clauses: Clause[] = [];
  let hasLoadFirst = false;
  for (let i = 0; i < state.length; i++) {
    if (state[i].unit !== kind.unit || state[i].accesses.length === 0) continue;
    clauses.push(extend(state[i], accesses, spill, startsSpill));
    hasLoadFirst ||= state[i].startsWithLoad;
  }
  const isLoad = findAccess(accesses, Flag.Write) !== 0;
  if (clauses.length === 0 || (isLoad && !hasLoadFirst)) {
    clauses.push(extend(emptyClause(kind.unit, isLoad, origin), accesses, spill, startsSpill));
  }
  return clauses;
}

/** Whether a page fault happens is not known, so no need is certain. */
export class ClauseModel implements SyncModel<Clauses, ClauseNeed> {
  readonly initial = NO_CLAUSES;
  /** If not, no instruction ever has a need. */
  readonly applies: boolean;

  constructor(private readonly target: Pick<Target, 'xnack' | 'processor'>) {
    this.applies = mayBeOn(target.xnack);
  }

  needs(state: Clauses, next: Summary, policy: Policy): readonly ClauseNeed[] {
    let worst: ClauseNeed | undefined;
    for (let i = 0; i < state.length; i++) {
      const need = state[i].unit === next.kind.unit ? this.needAfter(state[i], next) : undefined;
      if (need && need.confidence > (worst?.confidence ?? -1)) worst = need;
    }
    return worst && admits(policy, worst.confidence) ? [worst] : NO_NEEDS;
  }

  step(state: Clauses, next: Summary, origin: number): Clauses {
    const { kind } = next;
    const { unit } = kind;
    // From gfx10 on, only scalar accesses are run again from the start of their clause.
    const formsClauses = unit === 'smem' || (unit === 'vmem' && this.target.processor.major < 10);
    if (!this.applies || !formsClauses) {
      // The spill that an `s_nop` has parted goes on after it.
      const last = state.length > 0 && kind.tags.has('nop') ? state.find(({ spill }) => spill) : undefined;
      return last ? [emptyClause(last.unit, last.startsWithLoad, last.origin, last.spill)] : NO_CLAUSES;
    }
    return extendAll(state, next, origin);
  }

  join(known: Clauses, arriving: Clauses): Clauses {
    if (arriving.length === 0) return known;
    let joined = known;
    for (const clause of arriving) {
      const own = joined.find((each) => each.unit === clause.unit && each.startsWithLoad === clause.startsWithLoad);
      const merged = own ? extend(own, clause.accesses) : clause;
      if (merged.accesses.length !== own?.accesses.length)
        joined = [...joined.filter((other) => other !== own), merged];
    }
    return joined;
  }

  private needAfter(clause: Clause, next: Summary): ClauseNeed | undefined {
    const { origin, startsWithLoad } = clause;
    const need = (confidence: Confidence, clash = 0) => ({
      fix: nops(1, this.target.processor),
      confidence,
      origin,
      clash,
    });
    if (!findAccess(clause.accesses, Flag.Write)) {
      // To LLVM, the first store of a spill of several registers writes them all, as if it were a load.
      const isSpill = clause.startsSpill && continuesSpill(clause.spill, next);
      return isSpill ? { ...need(Confidence.Precaution), isSpill } : undefined;
    }
    const { clash } = extend(clause, next.accesses);
    if (clash !== 0) return need(startsWithLoad ? Confidence.Likely : Confidence.Precaution, clash);
    if (!findAccess(next.accesses, Flag.Data) && !next.kind.tags.has('to-lds')) return undefined;
    // A store does harm only if it is to an address that the clause loads.
    return need(this.target.xnack === 'on' ? Confidence.Likely : Confidence.Precaution);
  }
}
