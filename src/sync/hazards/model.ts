/** The guards that an instruction needs because of what has just run. Most hazards are rows of table.ts. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import { NO_NEEDS, type Policy, type SyncModel } from '../model.js';
import type { HazardNeed, Tracker } from './hazard.js';
import { PairHazards } from './pairs.js';
import { type HazardRule, hazardRules, isAmong, TABLE_NAMES } from './rules.js';
import { PARTIAL_FORWARDING, PartialForwarding } from './sequences/forwarding.js';
import { MASK_WRITE, MaskWrite } from './sequences/mask-write.js';
import { PRECEDED_NAMES, PrecededHazards } from './sequences/preceded.js';
import { SGPR_REUSE, SgprReuse } from './sequences/sgpr-reuse.js';
import { STALE_VCCZ, VcczHazards } from './sequences/vccz.js';

export const HAZARD_NAMES: readonly string[] = [
  ...new Set([...TABLE_NAMES, ...PRECEDED_NAMES, STALE_VCCZ, PARTIAL_FORWARDING, MASK_WRITE, SGPR_REUSE]),
];

/** The state of each tracker. */
export type Hazards = readonly unknown[];

/** The hazards that take more than two instructions to describe. */
function sequenceTrackers(isa: InstructionSet): Tracker<unknown>[] {
  const { processor, wavefrontSize } = isa;
  if (isAmong('gfx6-cdna4', processor)) return [new VcczHazards(isa)];
  if (isAmong('gfx12', processor)) return [new SgprReuse(isa)];
  const isAffected = isAmong('gfx11-gfx11.7', processor) && wavefrontSize === 64;
  return isAffected ? [new MaskWrite(isa), new PartialForwarding(isa)] : [];
}

export class HazardModel implements SyncModel<Hazards, HazardNeed> {
  readonly initial: Hazards;
  /** The state at the start of a function. */
  readonly afterCall: Hazards;
  private readonly trackers: readonly Tracker<unknown>[];

  constructor(
    isa: InstructionSet,
    rules: readonly HazardRule[] = hazardRules(isa),
    preceded = isAmong('gfx11-gfx1250', isa.processor) ? [new PrecededHazards(isa)] : [],
  ) {
    // A guard that must stand directly before its instruction is asked for last.
    this.trackers = [...sequenceTrackers(isa), ...(rules.length > 0 ? [new PairHazards(isa, rules)] : []), ...preceded];
    this.initial = this.trackers.map(({ initial }) => initial);
    this.afterCall = this.trackers.map(({ initial, afterCall }) => afterCall ?? initial);
  }

  /** If not, no instruction ever has a need. */
  get applies(): boolean {
    return this.trackers.length > 0;
  }

  needs(state: Hazards, next: Summary, policy: Policy): readonly HazardNeed[] {
    let all: readonly HazardNeed[] = NO_NEEDS;
    for (let i = 0; i < state.length; i++) {
      const needs = this.trackers[i].needs(state[i], next, policy);
      if (needs.length > 0) all = all.length === 0 ? needs : [...all, ...needs];
    }
    return all;
  }

  step(state: Hazards, next: Summary, origin: number): Hazards {
    let after: unknown[] | undefined;
    for (let i = 0; i < state.length; i++) {
      const part = this.trackers[i].step(state[i], next, origin);
      if (part === state[i]) continue;
      after ??= state.slice();
      after[i] = part;
    }
    return after ?? state;
  }

  readonly join = (known: Hazards, arriving: Hazards): Hazards => {
    if (known === arriving) return known;
    let joined = known;
    for (let i = 0; i < known.length; i++) {
      const part = this.trackers[i].join(known[i], arriving[i]);
      if (part !== known[i]) joined = joined.with(i, part);
    }
    return joined;
  };
}

/** Most code has both instructions of only a few rules, and a model without the other rules is much faster. */
export function hazardModels(isa: InstructionSet): (kinds: Iterable<Kind>) => HazardModel {
  const rules = hazardRules(isa);
  const preceded = new PrecededHazards(isa);
  const bits = rules.map((_, i) => 1n << BigInt(i));
  const sidesOf = perKind((kind) => {
    const sides = { firsts: 0n, seconds: 0n, isPreceded: preceded.concerns(kind) };
    for (let i = 0; i < rules.length; i++) {
      if (rules[i].first.test(kind)) sides.firsts |= bits[i];
      if (rules[i].second.test(kind)) sides.seconds |= bits[i];
    }
    return sides;
  });
  const models = new Map<bigint, HazardModel>();
  return (kinds) => {
    let [firsts, seconds, isPreceded] = [0n, 0n, false];
    for (const kind of kinds) {
      const sides = sidesOf(kind);
      firsts |= sides.firsts;
      seconds |= sides.seconds;
      isPreceded ||= sides.isPreceded;
    }
    const mask = firsts & seconds;
    const key = 2n * mask + BigInt(isPreceded);
    const isChosen = (_: HazardRule, i: number) => mask & bits[i];
    const model = models.get(key) ?? new HazardModel(isa, rules.filter(isChosen), isPreceded ? [preceded] : []);
    models.set(key, model);
    return model;
  };
}
