/**
 * The registers that outstanding operations will still write or read. While an operation is unfinished, so is every
 * later one of an ordered queue, whatever else shares the counter. A wait for at most N therefore finishes those that
 * have N after them.
 */
import { Code } from '../../isa/registers.js';
import { Flag, footprintOf, makeAccess, type PackedAccess, rangeOf } from '../../isa/summary/access.js';
import type { Kind } from '../../isa/summary/summary.js';
import type { Queue, Wait } from './counters.js';

/** With this many, their conditions may well rule the path out. */
const MANY_BRANCHES = 2;
const MOST_QUEUES = 32;
/** In place of a count of later operations: more than any wait asks for. */
const FINISHED = 1 << 8;

/** The pseudo-register that an operation holds when it writes memory. No instruction accesses it. */
export const MEMORY = makeAccess(Code.Literal, 1, Flag.Write);

/** The registers that one instruction holds while it is in one queue. */
export class Hold {
  /** Equal for the same registers in the same queues. */
  readonly key: number;
  readonly footprint: number;

  constructor(
    readonly registers: PackedAccess,
    readonly queue: Queue,
    /** The instruction. */
    readonly origin: number,
    readonly kind: Kind,
    /** For a source: the queue of the whole operation, whose end also ends the hold. */
    readonly completion?: Queue,
  ) {
    this.footprint = footprintOf(registers);
    const part = registers & Flag.High ? 3 : registers & Flag.Partial ? 2 : registers & Flag.Write ? 1 : 0;
    this.key = ((4 * rangeOf(registers) + part) * MOST_QUEUES + queue.id) * MOST_QUEUES + (completion ?? queue).id;
  }
}

export class Claim {
  constructor(
    readonly hold: Hold,
    /** How many operations have joined its queue after it. */
    readonly later = 0,
    /** How many of those are sure to finish after it. Before gfx10, a flat access may be reported out of turn. */
    readonly surelyLater = 0,
    /** How many have joined the hold's `completion` after it. Without one, see `afterPause`. */
    readonly laterCompletions = 0,
    /** How many conditional branches it has passed, up to `MANY_BRANCHES`. */
    readonly branches = 0,
    /** Whether the claim is open, and equally recent, on every path that leads here. */
    readonly onEveryPath = true,
  ) {}

  /** Whether a run can be taken to arrive with it open. */
  get isCertain(): boolean {
    return this.onEveryPath || this.branches < MANY_BRANCHES;
  }

  /** Whether it has been waited for, assuming that no flat access has finished out of order. */
  get isProbablyFinished(): boolean {
    return this.later >= FINISHED;
  }

  withCounts(later: number, surelyLater: number, laterCompletions: number): Claim {
    if (later === this.later && surelyLater === this.surelyLater && laterCompletions === this.laterCompletions)
      return this;
    return new Claim(this.hold, later, surelyLater, laterCompletions, this.branches, this.onEveryPath);
  }

  withPaths(branches: number, onEveryPath: boolean): Claim {
    if (branches === this.branches && onEveryPath === this.onEveryPath) return this;
    return new Claim(this.hold, this.later, this.surelyLater, this.laterCompletions, branches, onEveryPath);
  }
}

/** The open claims, sorted by key. */
export type Claims = readonly Claim[];

export const NO_CLAIMS: Claims = [];

/** Changes or drops each claim. The result is `claims` itself if none changes. */
function update<T>(claims: Claims, change: (claim: Claim, given: T) => Claim | undefined, given: T): Claims {
  let changed: Claim[] | undefined;
  for (let i = 0; i < claims.length; i++) {
    const claim = change(claims[i], given);
    if (claim !== claims[i]) changed ??= claims.slice(0, i);
    if (claim) changed?.push(claim);
  }
  return changed === undefined ? claims : changed.length > 0 ? changed : NO_CLAIMS;
}

export function claimAfterWait(claim: Claim, { counter, count }: Wait): Claim | undefined {
  const { queue, completion } = claim.hold;
  if (completion?.counter === counter && count <= claim.laterCompletions) return undefined;
  if (queue.counter !== counter || claim.later < count) return claim;
  return claim.surelyLater < count ? claim.withCounts(FINISHED, claim.surelyLater, claim.laterCompletions) : undefined;
}

export function afterWait(claims: Claims, wait: Wait): Claims {
  let left = update(claims, claimAfterWait, wait);
  if (left === claims || left.length === 0) return left;
  // An operation that has ended has given up its sources, and so have those before it.
  for (let i = 0; i < claims.length; i++) {
    const claim = claims[i];
    const { queue, completion } = claim.hold;
    if (completion?.counter !== wait.counter || wait.count > claim.laterCompletions || !claim.onEveryPath) continue;
    if (queue.isOrdered) left = update(left, unlessOlder, claim);
  }
  return left;
}

const unlessOlder = (claim: Claim, than: Claim) =>
  claim.hold.queue === than.hold.queue && claim.later > than.later ? undefined : claim;

const pastBranch = (claim: Claim) => claim.withPaths(Math.min(claim.branches + 1, MANY_BRANCHES), claim.onEveryPath);

export const afterBranch = (claims: Claims): Claims => update(claims, pastBranch, undefined);

const pastPause = (claim: Claim, mask: number) =>
  claim.hold.queue.bit & mask ? claim.withCounts(claim.later, claim.surelyLater, 1) : claim;

/** Marks the claims in some queues, by a `laterCompletions` of 1, as no longer those of the very last instruction. */
export const afterPause = (claims: Claims, mask: number): Claims => update(claims, pastPause, mask);

const unlessIn = (claim: Claim, mask: number) => (claim.hold.queue.bit & mask ? undefined : claim);

/** Drops the claims in the queues whose bits `mask` has. */
export const withoutQueues = (claims: Claims, mask: number): Claims => update(claims, unlessIn, mask);

/** The ordered queues that an operation joins, as bits. */
export interface Issue {
  readonly joins: number;
  /** The queues in which it is sure to finish in order. */
  readonly keepsTurn: number;
}

/** A counter that is full lets an operation in only once the oldest has left. */
function pastIssue(claim: Claim, { joins, keepsTurn }: Issue): Claim | undefined {
  const { queue, completion, kind } = claim.hold;
  const completions = claim.laterCompletions + (completion && completion.bit & joins ? 1 : 0);
  if (completion && completions >= completion.counter.max) return undefined;
  if (!(queue.bit & joins)) return claim.withCounts(claim.later, claim.surelyLater, completions);
  const isSure = queue.bit & keepsTurn && !(queue.flatJumpsTurn && kind.tags.has('flat'));
  const surelyLater = claim.surelyLater + (isSure ? 1 : 0);
  if (surelyLater >= queue.counter.max) return undefined;
  return claim.withCounts(claim.later + 1 < queue.counter.max ? claim.later + 1 : FINISHED, surelyLater, completions);
}

export const afterIssue = (claims: Claims, issue: Issue): Claims =>
  issue.joins === 0 ? claims : update(claims, pastIssue, issue);

/** Adds a claim, which replaces any with the same key. */
export function withHold(claims: Claims, hold: Hold): Claims {
  if (claims.length === 0) return [new Claim(hold)];
  let at = 0;
  while (at < claims.length && claims[at].hold.key < hold.key) at++;
  return claims.toSpliced(at, at < claims.length && claims[at].hold.key === hold.key ? 1 : 0, new Claim(hold));
}

const onSomePaths = (claim: Claim): Claim => claim.withPaths(claim.branches, false);

/** Of two claims with one key, the more recent is harder to wait out. */
function worse(claim: Claim, other: Claim): Claim {
  if (claim === other) return claim;
  const onEveryPath = claim.onEveryPath && other.onEveryPath && other.later === claim.later;
  const chosen = (claim.later - other.later || claim.branches - other.branches) > 0 ? other : claim;
  const surelyLater = Math.min(claim.surelyLater, other.surelyLater);
  const completions = Math.min(claim.laterCompletions, other.laterCompletions);
  return chosen.withCounts(chosen.later, surelyLater, completions).withPaths(chosen.branches, onEveryPath);
}

/** The claims that may be outstanding where two paths meet. */
export function joinClaims(known: Claims, arriving: Claims): Claims {
  if (known === arriving) return known;
  let joined: Claim[] | undefined;
  for (let own = 0, next = 0; own < known.length || next < arriving.length; ) {
    const order =
      own === known.length ? 1 : next === arriving.length ? -1 : known[own].hold.key - arriving[next].hold.key;
    const claim =
      order === 0 ? worse(known[own], arriving[next]) : onSomePaths(order < 0 ? known[own] : arriving[next]);
    if (order > 0 || claim !== known[own]) joined ??= known.slice(0, own);
    joined?.push(claim);
    if (order <= 0) own++;
    if (order >= 0) next++;
  }
  return joined ?? known;
}
