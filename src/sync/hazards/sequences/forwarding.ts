/**
 * In a wave64 on gfx11, a vector instruction may get a wrong value if two of its sources have just been written, one
 * before the scalar ALU changed EXEC and one after.
 */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Code } from '../../../isa/registers.js';
import {
  Flag,
  findAccess,
  makeAccess,
  overlaps,
  type PackedAccess,
  registerName,
} from '../../../isa/summary/access.js';
import type { Summary } from '../../../isa/summary/summary.js';
import { admits, Confidence, NO_NEEDS, type Policy } from '../../model.js';
import { drains, passes } from '../conditions.js';
import { drain } from '../guards.js';
import type { HazardNeed, Tracker } from '../hazard.js';

export const PARTIAL_FORWARDING = 'partial-forwarding';

/** The most vector instructions between the two writes, and between the second and the read. */
const BETWEEN_WRITES = 2;
const BEFORE_READ = 4;

/** A start of the sequence, along one path. */
interface Progress {
  readonly origin: number;
  readonly before: PackedAccess;
  readonly execChanged: boolean;
  /** Zero until a write has followed the change. */
  readonly after: PackedAccess;
  /** Vector instructions since the later of its writes. */
  readonly age: number;
}

type State = readonly Progress[];

const NOTHING: State = [];
const EXEC = makeAccess(Code.Exec, 2);
const VECTOR_WRITE = Flag.Write | Flag.Vector;
const DRAINS = drains('depctr_va_vdst');

const isVectorAlu = ({ kind: { unit } }: Summary): boolean => unit === 'valu' || unit === 'wmma';

const covers = (a: Progress, b: Progress): boolean =>
  a.before === b.before && a.after === b.after && a.execChanged >= b.execChanged && a.age <= b.age;

export class PartialForwarding implements Tracker<State> {
  readonly initial = NOTHING;

  constructor(private readonly isa: InstructionSet) {}

  needs(state: State, next: Summary, policy: Policy): readonly HazardNeed[] {
    if (!isVectorAlu(next) || !admits(policy, Confidence.Likely)) return NO_NEEDS;
    for (let i = 0; i < state.length; i++) {
      const { before, after, origin } = state[i];
      if (after === 0 || !readsBoth(next, before, after)) continue;
      const describe = () =>
        `this reads ${registerName(this.isa, before)}, written just before the scalar ALU changed EXEC, ` +
        `and ${registerName(this.isa, after)}, written just after`;
      const fix = [drain('depctr_va_vdst')];
      return [{ name: PARTIAL_FORWARDING, source: 'llc', confidence: Confidence.Likely, origin, fix, describe }];
    }
    return NO_NEEDS;
  }

  step(state: State, next: Summary, origin: number): State {
    const { kind, accesses } = next;
    if (isVectorAlu(next)) return afterVectorAlu(state, findAccess(accesses, VECTOR_WRITE), origin);
    if (state.length === 0 || kind.unit === 'smem' || kind.unit === 'parameter') return state;
    // A memory instruction waits for the vector ALU.
    if (kind.unit !== 'salu' || kind.flow === 'call' || passes(DRAINS.test(kind), next)) return NOTHING;
    const changesExec = accesses.some((access) => access & Flag.Write && overlaps(access, EXEC));
    return changesExec ? state.map((progress) => ({ ...progress, execChanged: true })) : state;
  }

  join(known: State, arriving: State): State {
    const added = arriving.filter((progress) => !known.some((other) => covers(other, progress)));
    return added.length === 0 ? known : [...known, ...added];
  }
}

function afterVectorAlu(state: State, written: PackedAccess, origin: number): State {
  const next: Progress[] = [];
  for (const { origin, before, execChanged, after, age } of state) {
    if (overlaps(written, before) || overlaps(written, after)) continue;
    if (age < (after === 0 ? BETWEEN_WRITES : BEFORE_READ))
      next.push({ origin, before, execChanged, after, age: age + 1 });
    if (written && execChanged && after === 0) next.push({ origin, before, execChanged, after: written, age: 0 });
  }
  if (written) next.push({ origin, before: written, execChanged: false, after: 0, age: 0 });
  return next;
}

/** Whether two different operands read the two registers. */
const readsBoth = ({ accesses }: Summary, a: PackedAccess, b: PackedAccess): boolean =>
  accesses.some(
    (first) =>
      first & Flag.Read &&
      overlaps(first, a) &&
      !overlaps(first, b) &&
      accesses.some((second) => second & Flag.Read && overlaps(second, b)),
  );
