/** The waits that an instruction needs because earlier operations are still outstanding. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import {
  Flag,
  findAccess,
  firstOf,
  footprintOf,
  makeAccess,
  overlaps,
  type PackedAccess,
} from '../../isa/summary/access.js';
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
import { Counters, type Traffic, type Wait } from './counters.js';
import { holdsMemory, ORDERINGS, type Ordering } from './ordering.js';
import { clashOf } from './registers.js';
import { SchedulingMode } from './scheduling.js';

export interface WaitNeed extends Need {
  readonly conflicts: readonly Conflict[];
  /** For each counter, the largest count that is enough. */
  readonly waits: readonly Wait[];
}

/** A conflict that may not have been judged yet. */
type Found = { -readonly [Key in keyof Conflict]: Conflict[Key] };

/** The part that a kind of instruction plays in the model. */
interface Involvement {
  readonly traffic: Traffic;
  readonly orderings: readonly Ordering[];
  readonly holdsMemory: boolean;
  readonly endsClaims: boolean;
}

/** An instruction has at most one need, which covers all its conflicts. */
export class WaitModel implements SyncModel<Claims, WaitNeed> {
  readonly initial = NO_CLAIMS;
  readonly join = joinClaims;
  readonly counters: Counters;
  private readonly scheduling: SchedulingMode | undefined;
  private readonly involvement = perKind<Involvement>((kind) => ({
    traffic: this.counters.trafficOf(kind),
    orderings: ORDERINGS.filter(({ waits }) => waits(kind, this.isa)),
    holdsMemory: holdsMemory(kind, this.isa),
    endsClaims: kind.definition.op === 's_barrier_wait' || leavesRoutine(kind) || this.counters.mayWait(kind),
  }));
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
    if (state.length === 0) return NO_NEEDS;
    const { endsClaims, orderings } = this.involvement(next.kind);
    if (next.accesses.length === 0 && orderings.length === 0) return NO_NEEDS;
    const claims = endsClaims ? this.afterOwnWaits(state, next) : state;
    if (orderings.length === 0 && !touchesAny(claims, next.accesses)) return NO_NEEDS;
    return this.needsFor(this.findClashes(claims, next), policy);
  }

  step(state: Claims, next: Summary, origin: number): Claims {
    const { kind } = next;
    const { traffic, endsClaims } = this.involvement(kind);
    let claims = state;
    if (claims.length > 0) {
      if (kind.flow === 'branch') claims = afterBranch(claims);
      else if (endsClaims) claims = this.afterOwnWaits(claims, next);
    }
    if (traffic.queueBits !== 0 || traffic.dataQueue) claims = this.issue(claims, next, origin, traffic);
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
    for (let i = 0; i < accesses.length; i++) {
      const access = accesses[i];
      if (access & Flag.Write) {
        for (let j = 0; j < queues.length; j++) claims = withHold(claims, new Hold(access, queues[j], origin, kind));
        hasResult = true;
      } else if (dataQueue && readsLate(next, access)) {
        claims = withHold(claims, new Hold(access, dataQueue, origin, kind));
      } else if (replayQueue) claims = withHold(claims, new Hold(access, replayQueue, origin, kind, queues[0]));
    }
    if (dataQueue && kind.unit !== 'vmem') claims = withHold(claims, new Hold(this.exec, dataQueue, origin, kind));
    if (replayQueue && kind.unit === 'vmem') {
      claims = withHold(claims, new Hold(this.exec, replayQueue, origin, kind, queues[0]));
    }
    if (hasResult || !this.involvement(kind).holdsMemory) return claims;
    for (const queue of queues) claims = withHold(claims, new Hold(MEMORY, queue, origin, kind));
    return claims;
  }

  private afterOwnWaits(state: Claims, next: Summary): Claims {
    // The reply to `s_barrier_signal_isfirst` arrives before the barrier opens.
    if (next.kind.definition.op === 's_barrier_wait') return state.filter(({ hold }) => !isBarrierReply(hold));
    if (leavesRoutine(next.kind)) return withoutQueues(state, this.counters.replayQueues);
    const waits = this.counters.waitsOf(next);
    let claims = state;
    for (let i = 0; i < waits.length; i++) claims = afterWait(claims, waits[i]);
    return claims;
  }

  private findClashes(claims: Claims, next: Summary): Found[] {
    const { accesses, kind } = next;
    const { traffic, orderings } = this.involvement(kind);
    const found: Found[] = [];
    const touched = footprintOfAll(accesses);
    for (let j = 0; j < claims.length; j++) {
      const claim = claims[j];
      const { registers, footprint } = claim.hold;
      if ((footprint & touched) === 0) continue;
      for (let i = 0; i < accesses.length; i++) {
        const access = accesses[i];
        const clash = overlaps(access, registers) && clashOf(this.isa, claim, access, kind, traffic);
        if (clash) found.push({ reason: clash.reason, confidence: clash.confidence, access, claim, doubt: undefined });
      }
    }
    for (let i = 0; i < orderings.length; i++) {
      const { reason, confidence: confidenceOf } = orderings[i];
      for (let j = 0; j < claims.length; j++) {
        const confidence = confidenceOf(claims[j].hold, next);
        if (confidence !== undefined) found.push({ reason, confidence, access: 0, claim: claims[j], doubt: undefined });
      }
    }
    return found;
  }

  private needsFor(found: readonly Found[], policy: Policy): readonly WaitNeed[] {
    const conflicts: Conflict[] = [];
    let confidence = Confidence.Precaution;
    for (let i = 0; i < found.length; i++) {
      const conflict = found[i];
      const doubt = this.doubtOf(conflict.claim, found);
      const limit =
        doubt === undefined ? Confidence.Certain : doubt === 'path' ? Confidence.Likely : this.flatConfidence;
      conflict.doubt = doubt;
      conflict.confidence = Math.min(conflict.confidence, limit);
      if (!admits(policy, conflict.confidence)) continue;
      conflicts.push(conflict);
      confidence = Math.max(confidence, conflict.confidence);
    }
    if (conflicts.length === 0) return NO_NEEDS;
    const waits = waitsFor(conflicts, admits(policy, this.flatConfidence));
    return [{ fix: this.counters.instructionsFor(waits), confidence, conflicts, waits }];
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

const isFlatLoad = ({ definition }: Kind, registers: PackedAccess): boolean =>
  definition.encoding === 'FLAT' && (registers & Flag.Write) !== 0 && registers !== MEMORY;

const isBarrierReply = ({ kind, registers }: Hold): boolean =>
  kind.tags.has('arrives') && firstOf(registers) === Code.Scc;

function footprintOfAll(accesses: readonly PackedAccess[]): number {
  let footprint = 0;
  for (let i = 0; i < accesses.length; i++) footprint |= footprintOf(accesses[i]);
  return footprint;
}

function touchesAny(claims: Claims, accesses: readonly PackedAccess[]): boolean {
  const touched = footprintOfAll(accesses);
  for (let j = 0; j < claims.length; j++) {
    const { registers, footprint } = claims[j].hold;
    if ((footprint & touched) === 0) continue;
    for (let i = 0; i < accesses.length; i++) if (overlaps(accesses[i], registers)) return true;
  }
  return false;
}

/** Adds the wait for a claim, or lowers the count of the one for its counter. */
function addWait(waits: Wait[], claim: Claim, distrustsFlat: boolean): void {
  const { counter } = claim.hold.queue;
  const count = distrustsFlat ? claim.surelyLater : claim.later;
  let at = 0;
  while (at < waits.length && waits[at].counter !== counter) at++;
  if (at === waits.length) waits.push({ counter, count });
  else if (count < waits[at].count) waits[at] = { counter, count };
}

/** A source that another wait frees anyway asks for none of its own. */
function waitsFor(conflicts: readonly Conflict[], distrustsFlat: boolean): Wait[] {
  const waits: Wait[] = [];
  const sources: Claim[] = [];
  for (let i = 0; i < conflicts.length; i++) {
    const { claim } = conflicts[i];
    if (claim.hold.completion === undefined) addWait(waits, claim, distrustsFlat);
    else sources.push(claim);
  }
  for (const claim of sources) {
    if (waits.every((wait) => claimAfterWait(claim, wait))) addWait(waits, claim, distrustsFlat);
  }
  return waits;
}

/**
 * Whether a source is read only once the operation has been granted. An atomic that returns the old value in the
 * registers of its data has read them by the time that it arrives.
 */
function readsLate({ kind, accesses }: Summary, source: PackedAccess): boolean {
  if (kind.unit !== 'vmem') return (source & Flag.Vector) !== 0;
  return (source & Flag.Data) !== 0 && !overlaps(findAccess(accesses, Flag.Write), source);
}
