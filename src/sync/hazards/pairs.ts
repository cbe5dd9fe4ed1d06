/** The hazards between two instructions, by the rows of table.ts. None is followed into or out of a call. */
import { plural } from '../../core/text/text.js';
import type { Instruction } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { common, Flag, findAccess, overlaps, type PackedAccess, rangeOf } from '../../isa/summary/access.js';
import { immediateOf, type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import { admits, Confidence, NO_NEEDS, type Policy } from '../model.js';
import { passes, type Test } from './conditions.js';
import { longestNop } from './guards.js';
import { describeAccess, type HazardNeed, type Tracker } from './hazard.js';
import type { HazardRule, Pair } from './rules.js';
import { joinWindows, NO_WINDOWS, type Opening, Window, type Windows } from './windows.js';

/** No row needs this many wait states. After them, a guard against a hazard that counts in other units is a precaution. */
const LONGEST_WAIT = 32;
/** A window has a bit for each. */
const MOST_OPENINGS = 31;

/** No row needs more vector instructions after a WMMA. */
const LONGEST_WMMA = 9;

const isProduct = ({ passes: count, unit }: Kind): boolean => count > 0 || unit === 'wmma';

class PairNeed implements HazardNeed {
  readonly name: string;
  readonly source: string;
  readonly origin: number;
  readonly missing: number;
  readonly confidence: Confidence;
  private readonly mayBeHidden: boolean;

  constructor(
    private readonly isa: InstructionSet,
    readonly rule: HazardRule,
    private readonly pair: Pair,
    private readonly needed: number,
    window: Window,
  ) {
    const { first, second, present } = pair;
    this.name = rule.name;
    this.source = rule.source;
    this.origin = window.origin;
    this.missing = Number.isFinite(needed) ? needed - present : 1;
    this.mayBeHidden = (isProduct(first.kind) || second.kind.passes > 0) && window.stalls >= this.missing;
    const hasPassed = Number.isFinite(needed) && window.waitStates >= LONGEST_WAIT;
    const isReplaced = window.replaced & (1 << first.accesses.indexOf(pair.firstAccess));
    const limit =
      hasPassed || isReplaced ? Confidence.Precaution : this.mayBeHidden ? Confidence.Likely : Confidence.Certain;
    this.confidence = Math.min(rule.confidence, limit);
  }

  get fix(): Instruction[] {
    return this.rule.fix(this.missing, this.pair.second.instruction);
  }

  describe(): string {
    const { first, firstAccess, secondAccess, present } = this.pair;
    const shared = firstAccess && secondAccess ? common(firstAccess, secondAccess) : firstAccess;
    const deed = describeAccess(this.isa, first, shared | (firstAccess & Flag.Write));
    if (!Number.isFinite(this.needed)) return `this needs a guard after ${deed}`;
    const rest = this.mayBeHidden ? '; a matrix product between them may take up the rest' : '';
    return `this needs ${plural(this.needed, this.rule.unit)} after ${deed}, and has ${present}${rest}`;
  }
}

/** The part that a kind of instruction plays in each rule. */
interface Involvement {
  readonly openings: readonly Opening[];
  /** If there are any, it opens nothing unless one access has all these flags. */
  readonly required: Flag;
  /** Some of them last until something ends them, so their windows could pile up. */
  readonly isEndless: boolean;
  /** By rule, whether it is the second instruction, whether it ends the hazard, and whether it is to be remembered. */
  readonly closes: readonly Test[];
  readonly ends: readonly Test[];
  readonly marks: readonly Test[];
  readonly isNop: boolean;
}

const lowestBit = (mask: number): number => 31 - Math.clz32(mask & -mask);

/** Its needs are sorted by how much is missing, the most first. */
export class PairHazards implements Tracker<Windows> {
  readonly initial = NO_WINDOWS;
  readonly join = joinWindows;
  private readonly involvement = perKind((kind) => this.findInvolvement(kind));
  private readonly longestNop: number;

  constructor(
    private readonly isa: InstructionSet,
    private readonly rules: readonly HazardRule[],
  ) {
    this.longestNop = longestNop(isa.processor);
  }

  needs(state: Windows, next: Summary, policy: Policy): readonly PairNeed[] {
    if (state.length === 0) return NO_NEEDS;
    const { closes } = this.involvement(next.kind);
    let needs: readonly PairNeed[] = NO_NEEDS;
    for (let i = 0; i < state.length; i++) {
      const window = state[i];
      for (let open = window.open; open !== 0; open &= open - 1) {
        const opening = window.openings[lowestBit(open)];
        if (!passes(closes[opening.number], next) || (opening.rule.via && !(window.passed & open & -open))) continue;
        const pair = findPair(window, opening.rule, next);
        const need = pair && new PairNeed(this.isa, opening.rule, pair, opening.distance, window);
        if (need && admits(policy, need.confidence)) needs = [...needs, need];
      }
    }
    return needs.length < 2 ? needs : needs.toSorted((a, b) => b.missing - a.missing);
  }

  step(state: Windows, next: Summary, origin: number): Windows {
    const involvement = this.involvement(next.kind);
    const { openings, required } = involvement;
    const mayOpen = openings.length > 0 && (required === Flag.None || findAccess(next.accesses, required) !== 0);
    const opened = mayOpen ? openWindow(next, origin, openings) : undefined;
    if (state.length === 0 || next.kind.flow === 'call') return opened ? [opened] : NO_WINDOWS;
    const waitStates = involvement.isNop ? (immediateOf(next) % this.longestNop) + 1 : 1;
    const windows: Window[] = [];
    for (let i = 0; i < state.length; i++) {
      const window = advance(state[i], next, waitStates, involvement);
      if (window && !(involvement.isEndless && opened?.covers(window))) windows.push(window);
    }
    if (opened) windows.push(opened);
    return windows.length === 0 ? NO_WINDOWS : windows;
  }

  private findInvolvement(kind: Kind): Involvement {
    const { rules } = this;
    const openings = rules
      .map((rule, number) => ({ rule, number, test: rule.first.test(kind), distance: rule.distance(kind.passes) }))
      .filter(({ test, distance }) => test && distance > 0);
    if (openings.length > MOST_OPENINGS) throw new Error(`${kind.definition.name} opens too many hazards`);
    return {
      openings,
      required: openings.reduce<number>((flags, { rule }) => flags & (rule.first.access?.required ?? Flag.None), -1),
      isEndless: openings.some(({ distance }) => !Number.isFinite(distance)),
      closes: rules.map(({ second }) => second.test(kind)),
      ends: rules.map(({ until }) => until(kind)),
      marks: rules.map(({ via, untilTwo }) => (via ?? untilTwo)(kind)),
      isNop: kind.tags.has('nop'),
    };
  }
}

function openWindow(first: Summary, origin: number, openings: readonly Opening[]): Window | undefined {
  const { accesses } = first;
  let open = 0;
  let live = 0;
  for (let i = 0; i < openings.length; i++) {
    if (!passes(openings[i].test, first)) continue;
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
function advance(window: Window, next: Summary, length: number, { ends, marks }: Involvement): Window | undefined {
  const { first, openings } = window;
  const { unit, passes: products } = next.kind;
  const waitStates = Math.min(window.waitStates + length, LONGEST_WAIT);
  const valu = window.valuInstructions + (unit === 'valu' || unit === 'wmma' ? 1 : 0);
  let { open, passed, sgprWrites, stalls, live, replaced } = window;
  for (let left = open; left !== 0; left &= left - 1) {
    const bit = left & -left;
    const { rule, number, distance } = openings[lowestBit(left)];
    if (rule.unit === 'SGPR write') sgprWrites = window.sgprWrites + Number(writesSgpr(next));
    const elapsed = rule.unit === 'wait state' ? waitStates : rule.unit === 'SGPR write' ? sgprWrites : valu;
    if (elapsed >= distance || passes(ends[number], next)) open &= ~bit;
    else if (!passes(marks[number], next)) continue;
    else if (passed & bit && !rule.via) open &= ~bit;
    else passed |= bit;
  }
  if (open === 0) return undefined;
  if (products > 0) stalls += Math.max(products, first.kind.passes) - 1;
  // A WMMA counts as one instruction, but cannot start until the one before it has left their pipeline.
  if (unit === 'wmma' && first.kind.unit === 'wmma') stalls = LONGEST_WMMA;
  // A later product into the same registers takes over their hazards.
  if (products > 0 && first.kind.passes > 0) live &= ~replacedBy(next, first);
  if (unit === 'salu' && first.kind.unit === 'valu') replaced |= replacedBy(next, first);
  return new Window(first, window.origin, openings, open, live, replaced, passed, waitStates, valu, sgprWrites, stalls);
}

const writesSgpr = ({ kind: { unit }, accesses }: Summary): boolean =>
  (unit === 'salu' || unit === 'valu') &&
  accesses.some((access) => (access & (Flag.Write | Flag.Scalar | Flag.Implicit)) === (Flag.Write | Flag.Scalar));

/** A bit for each result of `first` that `next` overwrites. */
function replacedBy(next: Summary, { accesses }: Summary): number {
  const written = findAccess(next.accesses, Flag.Write);
  let replaced = 0;
  for (let at = 0; at < accesses.length; at++) {
    if (
      accesses[at] & Flag.Write &&
      overlaps(accesses[at], written) &&
      rangeOf(common(accesses[at], written)) === rangeOf(accesses[at])
    )
      replaced |= 1 << at;
  }
  return replaced;
}

function findPair(window: Window, rule: HazardRule, second: Summary): Pair | undefined {
  const pattern = rule.first.access;
  if (!pattern) return pairWith(window, rule, second, 0);
  for (let live = window.live; live !== 0; live &= live - 1) {
    const firstAccess = window.first.accesses[lowestBit(live)];
    const pair = pattern.matches(firstAccess) ? pairWith(window, rule, second, firstAccess) : undefined;
    if (pair) return pair;
  }
  return undefined;
}

function pairWith(window: Window, rule: HazardRule, second: Summary, firstAccess: PackedAccess): Pair | undefined {
  const pattern = rule.second.access;
  const count = pattern ? second.accesses.length : 1;
  for (let at = 0; at < count; at++) {
    const secondAccess = pattern ? second.accesses[at] : 0;
    if (pattern && !((firstAccess === 0 || overlaps(secondAccess, firstAccess)) && pattern.matches(secondAccess)))
      continue;
    const pair = { first: window.first, second, firstAccess, secondAccess, present: window.elapsed(rule) };
    if (rule.relations.every((holds) => holds(pair))) return pair;
  }
  return undefined;
}
