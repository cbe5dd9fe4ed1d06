/** The waits that an instruction needs because memory operations still hold its registers. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag, findAccess, overlaps, type PackedAccess } from '../../isa/summary/access.js';
import type { Summary } from '../../isa/summary/summary.js';
import { type Need, NO_NEEDS, type Policy, type SyncModel } from '../model.js';
import { afterBranch, afterIssue, afterWait, Claim, type Claims, joinClaims, NO_CLAIMS, withClaim } from './claims.js';
import { type Counter, Counters, type Wait } from './counters.js';

/** Why code may be right without the wait. */
export type Doubt =
  /** The register is data that an export or a store has probably read by now. */
  | 'data'
  /** A flat load has one of its two waits, which is enough unless its address is in LDS, or unless it is not. */
  | 'flat-in-lds'
  | 'flat-in-memory'
  /** Only some paths lack the wait, and they pass several conditional branches. */
  | 'path'
  /** Loads that only warm a cache may well share a register that nobody reads. */
  | 'unread';

export interface Conflict {
  readonly access: PackedAccess;
  readonly claim: Claim;
  readonly doubt: Doubt | undefined;
}

export interface WaitNeed extends Need {
  readonly conflicts: readonly Conflict[];
  /** For each counter, the largest count that is enough. */
  readonly waits: readonly Wait[];
}

type Clash = Omit<Conflict, 'doubt'>;

/** An instruction has at most one need, which covers all its conflicts. */
export class WaitModel implements SyncModel<Claims, WaitNeed> {
  readonly initial = NO_CLAIMS;
  readonly join = joinClaims;
  readonly counters: Counters;

  constructor(private readonly isa: InstructionSet) {
    this.counters = new Counters(isa);
  }

  needs(state: Claims, next: Summary, policy: Policy): readonly WaitNeed[] {
    if (state.length === 0 || next.accesses.length === 0) return NO_NEEDS;
    const clashes = this.findClashes(this.afterOwnWaits(state, next), next);
    if (!clashes) return NO_NEEDS;
    const conflicts = clashes
      .map((clash) => ({ ...clash, doubt: this.doubtOf(clash, clashes, next) }))
      .filter(({ doubt }) => policy === 'strict' || doubt === undefined);
    if (conflicts.length === 0) return NO_NEEDS;
    const counts = new Map<Counter, number>();
    for (const { queue, later } of conflicts.map(({ claim }) => claim)) {
      counts.set(queue.counter, Math.min(later, counts.get(queue.counter) ?? later));
    }
    const waits = [...counts].map(([counter, count]) => ({ counter, count }));
    const isCertain = conflicts.some(({ doubt }) => doubt === undefined);
    return [{ fix: this.counters.instructionsFor(waits), isCertain, conflicts, waits }];
  }

  step(state: Claims, next: Summary, origin: number): Claims {
    const { kind, accesses } = next;
    let claims = state;
    if (claims.length > 0) claims = kind.flow === 'branch' ? afterBranch(claims) : this.afterOwnWaits(claims, next);
    const { queues, dataQueue } = this.counters.trafficOf(kind);
    if (queues.length === 0 && !dataQueue) return claims;
    for (const queue of queues) claims = afterIssue(claims, queue);
    if (dataQueue) claims = afterIssue(claims, dataQueue);
    for (const access of accesses) {
      if (access & Flag.Write) {
        for (const queue of queues) claims = withClaim(claims, new Claim(access, queue, origin, kind));
      } else if (dataQueue && access & Flag.Data && !returnsIn(next, access)) {
        claims = withClaim(claims, new Claim(access, dataQueue, origin, kind));
      }
    }
    return claims;
  }

  private afterOwnWaits(state: Claims, next: Summary): Claims {
    const waits = this.counters.waitsOf(next);
    return waits.length === 0 ? state : waits.reduce(afterWait, state);
  }

  private findClashes(claims: Claims, next: Summary): Clash[] | undefined {
    const { accesses } = next;
    let clashes: Clash[] | undefined;
    for (let i = 0; i < accesses.length; i++) {
      const access = accesses[i];
      for (let j = 0; j < claims.length; j++) {
        const claim = claims[j];
        if (!overlaps(access, claim.registers) || !this.clashes(access, next, claim)) continue;
        clashes ??= [];
        clashes.push({ access, claim });
      }
    }
    return clashes;
  }

  private clashes(access: PackedAccess, next: Summary, { registers, queue, kind }: Claim): boolean {
    const { isa } = this;
    if (!(registers & Flag.Write)) return (access & Flag.Write) !== 0;
    // The other half of the register may be the one that is meant.
    if (registers & Flag.Partial && isa.has('true16') && access & (Flag.Partial | Flag.Data)) return false;
    // Before there were global instructions, flat ones did their job, and nothing but vmcnt was waited for.
    if (queue.name === 'lds' && kind.tags.has('flat') && isa.processor.major < 9) return false;
    return (access & Flag.Read) !== 0 || !queue.isOrdered || !this.counters.trafficOf(next.kind).queues.includes(queue);
  }

  private doubtOf({ access, claim }: Clash, clashes: readonly Clash[], next: Summary): Doubt | undefined {
    if (!(claim.registers & Flag.Write)) return 'data';
    if (claim.kind.tags.has('flat') && this.isa.processor.major >= 9) {
      const [lds, memory] = ['lds', 'vector'].map((name) => clashes.some((each) => each.claim.queue.name === name));
      if (lds !== memory) return lds ? 'flat-in-lds' : 'flat-in-memory';
    }
    if (!claim.isCertain) return 'path';
    const isLoad = this.counters.trafficOf(next.kind).queues.length > 0;
    return isLoad && !(access & Flag.Read) ? 'unread' : undefined;
  }
}

/** An atomic that returns the old value in the registers of its data has read them by the time that it arrives. */
const returnsIn = ({ kind, accesses }: Summary, data: PackedAccess): boolean =>
  kind.unit === 'vmem' && overlaps(findAccess(accesses, Flag.Write), data);
