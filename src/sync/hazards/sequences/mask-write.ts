/** In a wave64 on gfx11, SGPRs that a vector instruction has read as a lane mask are rewritten, and then read again. */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { endOf, Flag, firstOf, overlaps, type PackedAccess } from '../../../isa/summary/access.js';
import type { Summary } from '../../../isa/summary/summary.js';
import { Confidence, leavesRoutine, NO_NEEDS, type Policy } from '../../model.js';
import type { HazardNeed, Tracker } from '../hazard.js';
import {
  afterAluWait,
  counterOf,
  hasAny,
  isAlu,
  isSgpr,
  joinWrites,
  NO_SGPRS,
  NO_WRITES,
  needFor,
  type SgprSet,
  type SgprWrite,
  type SgprWrites,
  union,
  withCodes,
  withWrite,
} from './sgpr-writes.js';

export const MASK_WRITE = 'mask-write';

interface State {
  /** The SGPRs that have been read as a mask since they were last written. */
  readonly masks: SgprSet;
  /** The mask that the last instruction has read, or zero. */
  readonly justRead: PackedAccess;
  readonly writes: SgprWrites;
}

/**
 * Only the three instructions in a row, with the scalar ALU as the writer, are known to fail. LLVM also waits before
 * any other SGPR is read and before a branch, and so does the strict policy.
 */
function judge(next: Summary, write: SgprWrite): SgprWrite[] {
  const { kind, accesses } = next;
  const isOrdered = kind.unit === 'salu' && write.counter !== 'depctr_sa_sdst';
  const reads = accesses.some((access) => access & Flag.Read && overlaps(access, write.registers));
  if (reads && isAlu(next) && !isOrdered) return [write];
  if (leavesRoutine(next.kind)) return [{ ...write, confidence: Confidence.Likely }];
  const isLate = kind.flow !== 'next' || accesses.some((access) => isSgpr(access, Flag.Read));
  return isLate ? [{ ...write, confidence: Confidence.Precaution }] : [];
}

export class MaskWrite implements Tracker<State> {
  readonly initial: State = { masks: NO_SGPRS, justRead: 0, writes: NO_WRITES };

  constructor(private readonly isa: InstructionSet) {}

  needs({ writes }: State, next: Summary, policy: Policy): readonly HazardNeed[] {
    if (writes.length === 0) return NO_NEEDS;
    const early = writes.flatMap((write) => judge(next, write));
    return needFor(
      this.isa,
      MASK_WRITE,
      early,
      policy,
      (register) => `this needs a wait for ${register}, which was read as a lane mask and then rewritten`,
    );
  }

  step(state: State, next: Summary, origin: number): State {
    const { kind, accesses } = next;
    let { masks, writes } = state;
    if (writes.length > 0) writes = kind.flow === 'call' ? NO_WRITES : afterAluWait(writes, next).map(aged);
    for (let i = 0; i < accesses.length; i++) {
      const registers = accesses[i];
      if (!isSgpr(registers, Flag.Write) || !hasAny(masks, registers)) continue;
      masks = withCodes(masks, firstOf(registers), endOf(registers), false);
      if (!isAlu(next)) continue;
      const isKnown = kind.unit === 'salu' && overlaps(registers, state.justRead);
      const confidence = isKnown ? Confidence.Certain : Confidence.Likely;
      writes = withWrite(writes, { registers, counter: counterOf(next, registers), origin, confidence });
    }
    let justRead = 0;
    for (let i = 0; i < accesses.length && kind.unit === 'valu'; i++) {
      const access = accesses[i];
      // `v_div_fmas` reads VCC without an operand.
      if (!isSgpr(access, Flag.Read) || !(access & (Flag.Mask | Flag.Implicit))) continue;
      masks = withCodes(masks, firstOf(access), endOf(access), true);
      justRead = access;
    }
    return changed(state, masks, justRead, writes);
  }

  join(known: State, { masks, justRead, writes }: State): State {
    return changed(known, union(known.masks, masks), known.justRead || justRead, joinWrites(known.writes, writes));
  }
}

const aged = (write: SgprWrite): SgprWrite =>
  write.confidence === Confidence.Certain ? { ...write, confidence: Confidence.Likely } : write;

const changed = (state: State, masks: SgprSet, justRead: PackedAccess, writes: SgprWrites): State =>
  masks === state.masks && justRead === state.justRead && writes === state.writes ? state : { masks, justRead, writes };
