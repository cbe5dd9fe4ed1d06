/** The waits that an instruction needs because earlier operations are still outstanding. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { Flag, findAccess, firstOf, makeAccess, overlaps, type PackedAccess } from '../../isa/summary/access.js';
import { type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import { admits, Confidence, leavesRoutine, type Need, NO_NEEDS, type Policy, type SyncModel } from '../model.js';
import {
  afterBranch,
  afterIssue,
  afterWait,
  type Claim,
  type Claims,
  claimAfterWait,
  Hold,
  joinClaims,
  MEMORY,
  NO_CLAIMS,
  withHold,
  withoutQueues,
} from './claims.js';
import type { Conflict, Doubt } from './conflict.js';
import { type Counter, Counters, type Traffic, type Wait } from './counters.js';
import { holdsMemory, ORDERINGS } from './ordering.js';
import { type Clash, clashOf } from './registers.js';
import { SchedulingMode } from './scheduling.js';

export interface WaitNeed extends Need {
  readonly conflicts: readonly Conflict[];
  /** For each counter, the largest count that is enough. */
  readonly waits: readonly Wait[];
}

type Found = Clash & Pick<Conflict, 'access' | 'claim'>;

/** An instruction has at most one need, which covers all its conflicts. */
export class WaitModel implements SyncModel<Claims, WaitNeed> {
  readonly initial = NO_CLAIMS;
  readonly join = joinClaims;
  readonly counters: Counters;
  private readonly scheduling: SchedulingMode | undefined;
  private readonly orderingsOf = perKind((kind) => ORDERINGS.filter(({ waits }) => waits(kind, this.isa)));
  private readonly holdsMemory = perKind((kind) => holdsMemory(kind, this.isa));
  private readonly exec: PackedAccess;
  /** Before there were global instructions, flat ones did their job, and compilers count them like any other load. */
  private readonly flatConfidence: Confidence;

  constructor(private readonly isa: InstructionSet) {
    const { major } = isa.processor;
    this.counters = new Counters(isa);
    this.scheduling = major >= 12 ? new SchedulingMode(this.counters) : undefined;
    this.exec = makeAccess(Code.Exec, isa.wavefrontSize / 32, Flag.Read);
    this.flatConfidence = major < 9 ? Confidence.Precaution : Confidence.Likely;
  }

  needs(state: Claims, next: Summary, policy: Policy): readonly WaitNeed[] {
    const found = state.length === 0 ? undefined : this.findClashes(this.afterOwnWaits(state, next), next);
    if (!found) return NO_NEEDS;
    const conflicts = found.map((each) => this.judge(each, found)).filter((each) => admits(policy, each.confidence));
    if (conflicts.length === 0) return NO_NEEDS;
    const waits = waitsFor(
      conflicts.map(({ claim }) => claim),
      admits(policy, this.flatConfidence),
    );
    const confidence = conflicts.reduce((most, each) => Math.max(most, each.confidence), Confidence.Precaution);
    return [{ fix: this.counters.instructionsFor(waits), confidence, conflicts, waits }];
  }

  step(state: Claims, next: Summary, origin: number): Claims {
    const { kind } = next;
    let claims = state;
    if (claims.length > 0) claims = kind.flow === 'branch' ? afterBranch(claims) : this.afterOwnWaits(claims, next);
    const traffic = this.counters.trafficOf(kind);
    if (traffic.queues.length > 0 || traffic.dataQueue) claims = this.issue(claims, next, origin, traffic);
    return this.scheduling ? this.scheduling.step(claims, next, origin) : claims;
  }

  /** A callee has waited for everything by the time that it returns. Only the scheduling mode lasts. */
  afterCall(state: Claims): Claims {
    return state.filter(({ hold }) => hold.queue.name === 'mode');
  }

  private issue(state: Claims, next: Summary, origin: number, traffic: Traffic): Claims {
    const { kind, accesses } = next;
    const { queues, dataQueue, replayQueue } = traffic;
    let claims = afterIssue(traffic.ends === 0 ? state : withoutQueues(state, traffic.ends), traffic);
    let hasResult = false;
    for (const access of accesses) {
      if (access & Flag.Write) {
        for (const queue of queues) claims = withHold(claims, new Hold(access, queue, origin, kind));
        hasResult = true;
      } else if (dataQueue && readsLate(next, access)) {
        claims = withHold(claims, new Hold(access, dataQueue, origin, kind));
      } else if (replayQueue) claims = withHold(claims, new Hold(access, replayQueue, origin, kind, queues[0]));
    }
    if (dataQueue && kind.unit !== 'vmem') claims = withHold(claims, new Hold(this.exec, dataQueue, origin, kind));
    if (replayQueue && kind.unit === 'vmem') {
      claims = withHold(claims, new Hold(this.exec, replayQueue, origin, kind, queues[0]));
    }
    if (hasResult || !this.holdsMemory(kind)) return claims;
    for (const queue of queues) claims = withHold(claims, new Hold(MEMORY, queue, origin, kind));
    return claims;
  }

  private afterOwnWaits(state: Claims, next: Summary): Claims {
    // The reply to `s_barrier_signal_isfirst` arrives before the barrier opens.
    if (next.kind.definition.op === 's_barrier_wait') return state.filter(({ hold }) => !isBarrierReply(hold));
    if (leavesRoutine(next.kind)) return withoutQueues(state, this.counters.replayQueues);
    const waits = this.counters.waitsOf(next);
    return waits.length === 0 ? state : waits.reduce(afterWait, state);
  }

  private findClashes(claims: Claims, next: Summary): Found[] | undefined {
    const { accesses, kind } = next;
    let found: Found[] | undefined;
    for (let j = 0; j < claims.length; j++) {
      const claim = claims[j];
      const { registers } = claim.hold;
      for (let i = 0; i < accesses.length; i++) {
        const access = accesses[i];
        const clash =
          overlaps(access, registers) && clashOf(this.isa, claim, access, kind, this.counters.trafficOf(kind));
        if (!clash) continue;
        found ??= [];
        found.push({ ...clash, access, claim });
      }
    }
    const orderings = this.orderingsOf(kind);
    for (let i = 0; i < orderings.length; i++) {
      for (const claim of claims) {
        const confidence = orderings[i].confidence(claim.hold, next);
        if (confidence === undefined) continue;
        found ??= [];
        found.push({ reason: orderings[i].reason, confidence, access: 0, claim });
      }
    }
    return found;
  }

  private judge(found: Found, all: readonly Found[]): Conflict {
    const doubt = this.doubtOf(found.claim, all);
    const limit = doubt === undefined ? Confidence.Certain : doubt === 'path' ? Confidence.Likely : this.flatConfidence;
    return { ...found, doubt, confidence: Math.min(found.confidence, limit) };
  }

  private doubtOf(claim: Claim, all: readonly Found[]): Doubt | undefined {
    const { kind, queue } = claim.hold;
    if (claim.isProbablyFinished) return 'flat-order';
    if (isFlatLoad(kind, claim.hold.registers)) {
      const isOtherHalf = ({ hold }: Claim) => hold.queue !== queue && isFlatLoad(hold.kind, hold.registers);
      const lacksOther = all.some((other) => isOtherHalf(other.claim) && !other.claim.isProbablyFinished);
      const hasGlobals = this.flatConfidence !== Confidence.Precaution;
      if (queue.name === 'lds' && !(lacksOther && hasGlobals)) return 'flat-in-lds';
      if (queue.name !== 'lds' && !lacksOther && hasGlobals) return 'flat-in-memory';
    }
    return claim.isCertain ? undefined : 'path';
  }
}

const isFlatLoad = ({ tags }: Kind, registers: PackedAccess): boolean =>
  tags.has('flat') && (registers & Flag.Write) !== 0 && registers !== MEMORY;

const isBarrierReply = ({ kind, registers }: Hold): boolean =>
  kind.tags.has('arrives') && firstOf(registers) === Code.Scc;

/** A source that another wait frees anyway asks for none of its own. */
function waitsFor(claims: readonly Claim[], distrustsFlat: boolean): Wait[] {
  const counts = new Map<Counter, number>();
  const waits = () => [...counts].map(([counter, count]) => ({ counter, count }));
  const isSource = ({ hold }: Claim) => Number(hold.completion !== undefined);
  for (const claim of claims.toSorted((a, b) => isSource(a) - isSource(b))) {
    if (isSource(claim) && waits().some((wait) => !claimAfterWait(claim, wait))) continue;
    const { counter } = claim.hold.queue;
    const count = distrustsFlat ? claim.surelyLater : claim.later;
    counts.set(counter, Math.min(count, counts.get(counter) ?? count));
  }
  return waits();
}

/**
 * Whether a source is read only once the operation has been granted. An atomic that returns the old value in the
 * registers of its data has read them by the time that it arrives.
 */
function readsLate({ kind, accesses }: Summary, source: PackedAccess): boolean {
  if (kind.unit !== 'vmem') return (source & Flag.Vector) !== 0;
  return (source & Flag.Data) !== 0 && !overlaps(findAccess(accesses, Flag.Write), source);
}
