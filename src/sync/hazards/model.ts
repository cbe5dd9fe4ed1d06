/** The guards that an instruction needs because it follows another too closely. The rules are in table.ts. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag, findAccess, overlaps, type PackedAccess, rangeOf } from '../../isa/summary/access.js';
import { immediateOf, type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import { type Need, NO_NEEDS, type Policy, type SyncModel } from '../model.js';
import { type HazardRule, hazardRules, longestNop, type Pair } from './rules.js';
import { joinWindows, NO_WINDOWS, type Opening, Window, type Windows } from './windows.js';

/** After this many instructions, even a hazard for which only vector instructions count is over. */
const LONGEST_WINDOW = 32;
/** A window has a bit for each. */
const MOST_OPENINGS = 31;

export interface HazardNeed extends Need, Pair {
  readonly rule: HazardRule;
  /** That of the first instruction. */
  readonly origin: number;
  /** In wait states, or in vector instructions if the rule counts those. */
  readonly needed: number;
  readonly present: number;
}

/** What a kind of instruction means to the rules. */
interface Involvement {
  readonly openings: readonly Opening[];
  /** By rule, whether it can be the second instruction, and whether it ends the hazard. */
  readonly closes: readonly boolean[];
  readonly ends: readonly boolean[];
  readonly isNop: boolean;
}

const lowestBit = (mask: number): number => 31 - Math.clz32(mask & -mask);

/** Needs come in the order of what they lack, the most first. No hazard is followed into or out of a call. */
export class HazardModel implements SyncModel<Windows, HazardNeed> {
  readonly initial = NO_WINDOWS;
  readonly join = joinWindows;
  private readonly involvement = perKind((kind) => this.findInvolvement(kind));
  private readonly longestNop: number;

  constructor(
    isa: InstructionSet,
    readonly rules: readonly HazardRule[] = hazardRules(isa),
  ) {
    this.longestNop = longestNop(isa.processor);
  }

  needs(state: Windows, next: Summary, policy: Policy): readonly HazardNeed[] {
    if (state.length === 0) return NO_NEEDS;
    const { closes } = this.involvement(next.kind);
    let needs: readonly HazardNeed[] = NO_NEEDS;
    for (let i = 0; i < state.length; i++) {
      const window = state[i];
      for (let open = window.open; open !== 0; open &= open - 1) {
        const opening = window.openings[lowestBit(open)];
        const need = closes[opening.number] ? breachOf(window, opening, next) : undefined;
        if (need && (policy === 'strict' || need.isCertain)) needs = [...needs, need];
      }
    }
    return needs.length < 2 ? needs : needs.toSorted((a, b) => b.needed - b.present - (a.needed - a.present));
  }

  step(state: Windows, next: Summary, origin: number): Windows {
    const involvement = this.involvement(next.kind);
    const opened = involvement.openings.length > 0 ? openWindow(next, origin, involvement.openings) : undefined;
    if (state.length === 0 || next.kind.flow === 'call') return opened ? [opened] : NO_WINDOWS;
    const waitStates = involvement.isNop ? (immediateOf(next) % this.longestNop) + 1 : 1;
    const windows: Window[] = [];
    for (let i = 0; i < state.length; i++) {
      const window = advance(state[i], next, waitStates, involvement.ends);
      if (window) windows.push(window);
    }
    if (opened) windows.push(opened);
    return windows;
  }

  private findInvolvement(kind: Kind): Involvement {
    const { rules } = this;
    const openings = rules
      .map((rule, number) => ({ rule, number, waitStates: rule.first.fits(kind) ? rule.waitStates(kind.passes) : 0 }))
      .filter(({ waitStates }) => waitStates > 0);
    if (openings.length > MOST_OPENINGS) throw new Error(`${kind.definition.name} opens too many hazards`);
    return {
      openings,
      closes: rules.map(({ second }) => second.fits(kind)),
      ends: rules.map(({ until }) => until.some((tag) => kind.tags.has(tag))),
      isNop: kind.tags.has('nop'),
    };
  }
}

function openWindow(first: Summary, origin: number, openings: readonly Opening[]): Window | undefined {
  const { accesses } = first;
  let open = 0;
  let live = 0;
  for (let i = 0; i < openings.length; i++) {
    const pattern = openings[i].rule.first.access;
    if (!pattern) open |= 1 << i;
    for (let at = 0; pattern && at < accesses.length; at++) {
      if (!pattern.matches(accesses[at])) continue;
      open |= 1 << i;
      live |= 1 << at;
    }
  }
  return open === 0 ? undefined : new Window(first, origin, openings, open, live);
}

/** The window after one more instruction, unless that closes it. */
function advance(window: Window, next: Summary, length: number, ends: readonly boolean[]): Window | undefined {
  const { first, openings } = window;
  const { unit, passes } = next.kind;
  const waitStates = window.waitStates + length;
  const valu = window.valuInstructions + (unit === 'valu' || unit === 'wmma' ? 1 : 0);
  let open = window.open;
  for (let left = open; left !== 0; left &= left - 1) {
    const opening = openings[lowestBit(left)];
    const elapsed = opening.rule.countsOnlyValu ? valu : waitStates;
    if (elapsed >= opening.waitStates || ends[opening.number]) open &= ~(left & -left);
  }
  if (open === 0 || window.instructions === LONGEST_WINDOW) return undefined;
  let { stalls } = window;
  if (passes > 0) {
    // A later product into the same registers takes over their hazards.
    if (first.kind.passes > 0 && overlaps(resultOf(first), resultOf(next))) return undefined;
    stalls += Math.max(passes, first.kind.passes) - 1;
  }
  const live = unit === 'salu' ? window.live & ~replacedBy(next, first) : window.live;
  return new Window(first, window.origin, openings, open, live, waitStates, valu, window.instructions + 1, stalls);
}

const resultOf = ({ accesses }: Summary): PackedAccess => findAccess(accesses, Flag.Write);

/** A bit for each result of `first` that `next` overwrites without reading it, so that it is no longer awaited. */
function replacedBy(next: Summary, { accesses }: Summary): number {
  const written = resultOf(next);
  let replaced = 0;
  for (let at = 0; at < accesses.length && !(written & Flag.Read); at++) {
    if (accesses[at] & Flag.Write && rangeOf(accesses[at]) === rangeOf(written)) replaced |= 1 << at;
  }
  return replaced;
}

function breachOf(window: Window, opening: Opening, second: Summary): HazardNeed | undefined {
  const { first, second: closing } = opening.rule;
  if (!first.access) return needFor(window, opening, second, 0, 0);
  for (let live = window.live; live !== 0; live &= live - 1) {
    const firstAccess = window.first.accesses[lowestBit(live)];
    if (!first.access.matches(firstAccess)) continue;
    let need = closing.access ? undefined : needFor(window, opening, second, firstAccess, 0);
    for (let at = 0; closing.access && !need && at < second.accesses.length; at++) {
      const access = second.accesses[at];
      if (overlaps(access, firstAccess) && closing.access.matches(access)) {
        need = needFor(window, opening, second, firstAccess, access);
      }
    }
    if (need) return need;
  }
  return undefined;
}

/** Undefined if the rule's relations do not hold. */
function needFor(
  window: Window,
  { rule, waitStates: needed }: Opening,
  second: Summary,
  firstAccess: PackedAccess,
  secondAccess: PackedAccess,
): HazardNeed | undefined {
  const { first, origin } = window;
  const pair = { first, second, firstAccess, secondAccess };
  if (!rule.relations.every((holds) => holds(pair))) return undefined;
  const present = window.elapsed(rule);
  const stalls = first.kind.passes > 0 || second.kind.passes > 0 ? window.stalls : 0;
  const isCertain = rule.isCertain && present + stalls < needed;
  return { ...pair, rule, origin, needed, present, isCertain, fix: rule.fix(needed - present) };
}
