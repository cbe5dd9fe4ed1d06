/**
 * Before gfx10, VCCZ follows only a write of all of VCC. On gfx6 and gfx7 a scalar load may also corrupt it as it lands.
 * Copying VCC to itself puts it right.
 */
import { instruction, register } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Code } from '../../../isa/registers.js';
import { Flag, makeAccess, overlaps, sizeOf } from '../../../isa/summary/access.js';
import type { Summary } from '../../../isa/summary/summary.js';
import { admits, Confidence, NO_NEEDS, type Policy } from '../../model.js';
import { passes, waitsForScalars } from '../conditions.js';
import type { HazardNeed, Tracker } from '../hazard.js';

export const STALE_VCCZ = 'stale-vccz';

enum Staleness {
  None,
  HalfWritten,
  AfterLoad,
  /** The load may land yet, so no write of VCC is enough. */
  UnderLoad,
}

interface State {
  readonly staleness: Staleness;
  readonly origin: number;
}

const FRESH: State = { staleness: Staleness.None, origin: 0 };
const VCC = makeAccess(Code.Vcc, 2);
const REFRESH = instruction('s_mov_b64', [register('vcc', 0, 2)], [register('vcc', 0, 2)]);
const WAIT = instruction('s_waitcnt', [], [], { lgkmcnt: 0 });

const readsVccz = ({ kind, accesses }: Summary): boolean =>
  accesses.some((access) => overlaps(access, VCC) && (kind.flow === 'branch' || access & Flag.Zero));

export class VcczHazards implements Tracker<State> {
  readonly initial = FRESH;
  private readonly loadsCorrupt: boolean;

  constructor({ processor }: InstructionSet) {
    this.loadsCorrupt = processor.major < 8;
  }

  needs({ staleness, origin }: State, next: Summary, policy: Policy): readonly HazardNeed[] {
    if (staleness === Staleness.None || !admits(policy, Confidence.Likely) || !readsVccz(next)) return NO_NEEDS;
    const cause = staleness === Staleness.HalfWritten ? 'a write of half of VCC' : 'a scalar load';
    const fix = staleness === Staleness.UnderLoad ? [WAIT, REFRESH] : [REFRESH];
    const describe = () => `this reads VCCZ, which may not match VCC after ${cause}`;
    return [{ name: STALE_VCCZ, source: 'llc', confidence: Confidence.Likely, origin, fix, describe }];
  }

  step(state: State, next: Summary, origin: number): State {
    const { kind, accesses } = next;
    if (this.loadsCorrupt && kind.unit === 'smem') return { staleness: Staleness.UnderLoad, origin };
    if (kind.flow === 'call') return FRESH;
    if (state.staleness === Staleness.UnderLoad) {
      return passes(waitsForScalars(kind), next) ? { staleness: Staleness.AfterLoad, origin: state.origin } : state;
    }
    for (let i = 0; i < accesses.length; i++) {
      if (!(accesses[i] & Flag.Write) || !overlaps(accesses[i], VCC)) continue;
      return sizeOf(accesses[i]) > 1 ? FRESH : { staleness: Staleness.HalfWritten, origin };
    }
    return state;
  }

  join(known: State, arriving: State): State {
    return arriving.staleness > known.staleness ? arriving : known;
  }
}
