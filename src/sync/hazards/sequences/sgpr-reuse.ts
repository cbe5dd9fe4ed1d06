/**
 * On gfx12.0, once the vector ALU has read either SGPR of a pair, later writes of the pair are no longer ordered with
 * the reads that follow them.
 */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Flag, firstOf, overlaps } from '../../../isa/summary/access.js';
import type { Summary } from '../../../isa/summary/summary.js';
import { Confidence, leavesRoutine, NO_NEEDS, type Policy } from '../../model.js';
import type { HazardNeed, Tracker } from '../hazard.js';
import {
  afterAluWait,
  counterOf,
  hasAny,
  isAlu,
  isSgpr,
  isVcc,
  joinWrites,
  NO_SGPRS,
  NO_WRITES,
  needFor,
  type SgprSet,
  type SgprWrite,
  type SgprWrites,
  union,
  withCodes,
  without,
  withWrite,
} from './sgpr-writes.js';

export const SGPR_REUSE = 'sgpr-reuse';

interface State {
  /** The pairs that the vector ALU has read. */
  readonly read: SgprSet;
  /** A caller or a callee may have read any other. */
  readonly isAfterCall: boolean;
  readonly writes: SgprWrites;
}

/** These wait for all writes of SGPRs by themselves. The instructions of the flat formats do not. */
const waitsForWrites = ({ kind: { unit, definition } }: Summary): boolean =>
  unit === 'smem' || ['MUBUF', 'MTBUF', 'MIMG'].includes(definition.encoding);

/** The scalar ALU does wait for the results of the vector ALU. */
const isReadEarly = ({ kind, accesses }: Summary, { registers, counter }: SgprWrite): boolean =>
  (kind.unit !== 'salu' || counter === 'depctr_sa_sdst') &&
  accesses.some((access) => access & Flag.Read && (overlaps(access, registers) || (isVcc(access) && isVcc(registers))));

export class SgprReuse implements Tracker<State> {
  readonly initial: State = { read: NO_SGPRS, isAfterCall: false, writes: NO_WRITES };
  readonly afterCall: State = { ...this.initial, isAfterCall: true };

  constructor(private readonly isa: InstructionSet) {}

  needs({ writes }: State, next: Summary, policy: Policy): readonly HazardNeed[] {
    if (writes.length === 0 || !isAlu(next)) return NO_NEEDS;
    const leaves = leavesRoutine(next.kind);
    const early = leaves ? writes : writes.filter((write) => isReadEarly(next, write));
    return needFor(this.isa, SGPR_REUSE, early, policy, (register, { confidence }) => {
      const use = leaves ? `other code may read ${register}` : `this reads ${register}`;
      return `${use} without a wait, though it was rewritten after a vector instruction ${confidence === Confidence.Likely ? 'had' : 'in another function may have'} read it`;
    });
  }

  step(state: State, next: Summary, origin: number): State {
    let { read, isAfterCall, writes } = state;
    if (writes.length > 0) writes = waitsForWrites(next) ? NO_WRITES : afterAluWait(writes, next);
    const { kind, accesses } = next;
    const count = isAlu(next) ? accesses.length : 0;
    for (let i = 0; i < count; i++) {
      const access = accesses[i];
      if (!isSgpr(access, Flag.Read)) continue;
      const pair = firstOf(access) & ~1;
      if (kind.unit !== 'salu') read = withCodes(read, pair, pair + 2, true);
      else if (writes.length > 0) {
        const awaited = isVcc(access) ? 'depctr_va_vcc' : 'depctr_va_sdst';
        writes = without(writes, ({ counter }) => counter === awaited);
      }
    }
    if (kind.flow === 'call') {
      isAfterCall = true;
      writes = NO_WRITES;
    }
    for (let i = 0; i < count; i++) {
      const registers = accesses[i];
      if (!isSgpr(registers, Flag.Write) || !(isAfterCall || hasAny(read, registers))) continue;
      if (isVcc(registers)) writes = without(writes, (write) => isVcc(write.registers));
      const confidence = hasAny(read, registers) ? Confidence.Likely : Confidence.Precaution;
      writes = withWrite(writes, { registers, counter: counterOf(next, registers), origin, confidence });
    }
    return changed(state, read, isAfterCall, writes);
  }

  join(known: State, { read, isAfterCall, writes }: State): State {
    return changed(known, union(known.read, read), known.isAfterCall || isAfterCall, joinWrites(known.writes, writes));
  }
}

const changed = (state: State, read: SgprSet, isAfterCall: boolean, writes: SgprWrites): State =>
  read === state.read && isAfterCall === state.isAfterCall && writes === state.writes
    ? state
    : { read, isAfterCall, writes };
