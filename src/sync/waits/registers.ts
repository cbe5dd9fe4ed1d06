/** Whether an access to a register conflicts with a claim on it, and how sure that is. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag, type PackedAccess, sizeOf } from '../../isa/summary/access.js';
import type { Kind } from '../../isa/summary/summary.js';
import { Confidence } from '../model.js';
import type { Claim } from './claims.js';
import type { Reason } from './conflict.js';
import { isScalarPrefetch, type Traffic } from './counters.js';
import { isAluQueue, isSourceQueue } from './scheduling.js';

export interface Clash {
  readonly reason: Reason;
  readonly confidence: Confidence;
}

const likely = (reason: Reason): Clash => ({ reason, confidence: Confidence.Likely });

const isMemory = ({ unit }: Kind): boolean => unit === 'vmem' || unit === 'ds' || unit === 'export';

const areOtherHalves = (a: PackedAccess, b: PackedAccess): boolean =>
  (a & b & Flag.Partial) !== 0 && ((a ^ b) & Flag.High) !== 0 && sizeOf(a) === 1 && sizeOf(b) === 1;

/** The access overlaps the claim's registers, and belongs to an instruction of this kind and traffic. */
export function clashOf(
  isa: InstructionSet,
  claim: Claim,
  access: PackedAccess,
  kind: Kind,
  traffic: Traffic,
): Clash | undefined {
  const { registers, queue } = claim.hold;
  const writes = (access & Flag.Write) !== 0;
  if (isAluQueue(queue)) {
    if (!isMemory(kind) || !(writes || registers & Flag.Write)) return undefined;
    // Each instruction in between gives the result time to arrive.
    return !writes && claim.laterCompletions === 0 ? { reason: 'alu', confidence: Confidence.Certain } : likely('alu');
  }
  if (isSourceQueue(queue)) return writes && kind.unit !== claim.hold.kind.unit ? likely('source') : undefined;
  if (queue.counter.name === 'xcnt') {
    // Addresses are translated in order, and one unit's accesses all before those of the other.
    if (!writes || traffic.replayQueue) return undefined;
    // By CDNA5 8.5 a prefetch never runs again, but LLVM waits for a scalar one.
    return {
      reason: 'replay',
      confidence: isScalarPrefetch(claim.hold.kind) ? Confidence.Precaution : Confidence.Likely,
    };
  }
  if (!(registers & Flag.Write)) return writes ? likely('data') : undefined;
  const isLoad = traffic.queues.length > 0 && !(access & Flag.Read);
  if (isa.has('true16') && areOtherHalves(registers, access)) {
    const landsInOrder = isLoad && overwriteOf(isa, claim, kind, traffic) === undefined;
    return landsInOrder ? undefined : { reason: 'other-half', confidence: Confidence.Precaution };
  }
  return isLoad ? overwriteOf(isa, claim, kind, traffic) : { reason: 'load', confidence: Confidence.Certain };
}

const samplesOrTraces = ({ tags }: Kind): number => (tags.has('sampler') ? 1 : tags.has('ray') ? 2 : 0);

/** Loads that only warm a cache may well share a register that nobody reads, so this is never certain. */
function overwriteOf(isa: InstructionSet, { hold }: Claim, kind: Kind, { queues }: Traffic): Clash | undefined {
  const { major } = isa.processor;
  if (!hold.queue.isOrdered || !queues.includes(hold.queue)) return likely('load');
  // The two halves of a flat access finish apart. Before gfx9, most flat accesses are to global memory.
  if (kind.tags.has('flat'))
    return { reason: 'order', confidence: major < 9 ? Confidence.Precaution : Confidence.Likely };
  if (kind.unit !== 'vmem') return undefined;
  const mayPass = major >= 12 || (major >= 10 && samplesOrTraces(kind) !== samplesOrTraces(hold.kind));
  return mayPass ? likely('order') : undefined;
}
