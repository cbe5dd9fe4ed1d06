/**
 * From gfx12 on, scheduling mode 2 turns off two of the hardware's checks. A memory instruction no longer waits for the
 * VGPRs of the vector ALU, nor a write of a VGPR for the memory instructions that have yet to read it.
 */
import { Flag, makeAccess } from '../../isa/summary/access.js';
import { immediateOf, type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import { afterIssue, afterPause, type Claims, Hold, withHold, withoutQueues } from './claims.js';
import { bitsOf, type Counters, type Queue, type QueueName } from './counters.js';

const HWREG_SCHED_MODE = 26;
const UNCHECKED_MODE = 2;
/** While the mode may be on, there is a claim on these, which are no registers. It comes before all others. */
const MODE = makeAccess(0, 0);

export const isAluQueue = ({ counter }: Queue): boolean => counter.name === 'depctr_va_vdst';
export const isSourceQueue = ({ counter }: Queue): boolean => counter.name === 'depctr_vm_vsrc';

/** Undefined if the instruction does not set the mode to a constant. */
function modeSetBy(next: Summary): number | undefined {
  const [field, value] = next.instruction.uses;
  const setsLowBits =
    field.kind === 'constant' && (field.value & 0x7ff) === HWREG_SCHED_MODE && field.value >> 11 !== 0;
  return setsLowBits && value.kind === 'constant' ? immediateOf(next) & 3 : undefined;
}

function queueNameOf({ unit, tags, definition }: Kind): QueueName | undefined {
  if (unit === 'vmem') return tags.has('flat') ? 'flat-source' : 'vector-source';
  if (unit === 'ds') return 'lds-source';
  if (unit !== 'valu') return unit === 'wmma' ? 'wmma' : undefined;
  return tags.has('trans') ? 'trans' : definition.sources.some(({ type }) => type === 'f64') ? 'double' : 'alu';
}

export class SchedulingMode {
  private readonly modeQueue: Queue;
  private readonly aluQueues: number;
  private readonly allQueues: number;
  private readonly queueOf = perKind((kind) => {
    const name = queueNameOf(kind);
    return name ? this.counters.queue(name) : false;
  });

  constructor(private readonly counters: Counters) {
    this.modeQueue = counters.queue('mode');
    this.aluQueues = bitsOf(counters.queues.filter((queue) => isAluQueue(queue) && queue !== this.modeQueue));
    this.allQueues = this.aluQueues | bitsOf(counters.queues.filter(isSourceQueue)) | this.modeQueue.bit;
  }

  step(state: Claims, next: Summary, origin: number): Claims {
    const { kind, accesses } = next;
    const mode = kind.unit === 'salu' && kind.tags.has('setreg') ? modeSetBy(next) : undefined;
    if (mode === UNCHECKED_MODE) return withHold(state, new Hold(MODE, this.modeQueue, origin, kind));
    if (mode !== undefined) return withoutQueues(state, this.allQueues);
    if (state.length === 0 || state[0].hold.queue !== this.modeQueue) return state;
    let claims = afterPause(state, this.aluQueues);
    const queue = this.queueOf(kind);
    if (!queue) return claims;
    claims = afterIssue(claims, { joins: queue.bit, keepsTurn: queue.bit });
    const { queues } = this.counters.trafficOf(kind);
    const completion = queues.length === 1 ? queues[0] : undefined;
    for (const access of accesses) {
      if (!(access & Flag.Vector) || (isSourceQueue(queue) && !(access & Flag.Read))) continue;
      claims = withHold(claims, new Hold(access, queue, origin, kind, completion));
    }
    return claims;
  }
}
