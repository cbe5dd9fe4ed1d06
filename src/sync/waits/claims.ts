/**
 * The registers that outstanding operations will still write, or will still read if they are their data. While an
 * operation is unfinished, so is every later one of an ordered queue, whatever else shares the counter. A wait for at
 * most N therefore finishes those that have N after them.
 */
import { type PackedAccess, rangeOf } from '../../isa/summary/access.js';
import type { Kind } from '../../isa/summary/summary.js';
import type { Queue, Wait } from './counters.js';

/** With this many, their conditions may well rule the path out. */
const MANY_BRANCHES = 3;
const MOST_QUEUES = 16;

export class Claim {
  /** Equal for claims on the same registers in the same queue. */
  readonly key: number;

  constructor(
    readonly registers: PackedAccess,
    readonly queue: Queue,
    /** The instruction. */
    readonly origin: number,
    readonly kind: Kind,
    /** How many operations of its queue are sure to finish after it. */
    readonly later = 0,
    /** How many conditional branches it has passed, up to `MANY_BRANCHES`. */
    readonly branches = 0,
    /** It is open, and equally recent, on every path that leads here. */
    readonly onEveryPath = true,
  ) {
    this.key = rangeOf(registers) * MOST_QUEUES + queue.id;
  }

  /** Whether a run can be taken to arrive with it open. */
  get isCertain(): boolean {
    return this.onEveryPath || this.branches < MANY_BRANCHES;
  }

  with(later: number, branches: number, onEveryPath: boolean): Claim {
    if (later === this.later && branches === this.branches && onEveryPath === this.onEveryPath) return this;
    return new Claim(this.registers, this.queue, this.origin, this.kind, later, branches, onEveryPath);
  }
}

/** In the order of their keys. */
export type Claims = readonly Claim[];

export const NO_CLAIMS: Claims = [];

export const afterWait = (claims: Claims, { counter, count }: Wait): Claims =>
  claims.filter(({ queue, later }) => queue.counter !== counter || later < count);

export const afterBranch = (claims: Claims): Claims =>
  claims.map((claim) => claim.with(claim.later, Math.min(claim.branches + 1, MANY_BRANCHES), claim.onEveryPath));

/** Another operation joins a queue. A counter that is full lets it in only once the oldest has left. */
export function afterIssue(claims: Claims, queue: Queue): Claims {
  if (!queue.isOrdered) return claims;
  const after: Claim[] = [];
  for (let i = 0; i < claims.length; i++) {
    const claim = claims[i];
    if (claim.queue !== queue) after.push(claim);
    else if (claim.later + 1 < queue.counter.max)
      after.push(claim.with(claim.later + 1, claim.branches, claim.onEveryPath));
  }
  return after;
}

/** The new claim replaces one with the same key. */
export function withClaim(claims: Claims, claim: Claim): Claims {
  let at = 0;
  while (at < claims.length && claims[at].key < claim.key) at++;
  return claims.toSpliced(at, at < claims.length && claims[at].key === claim.key ? 1 : 0, claim);
}

/** Of two claims with one key, the more recent is harder to wait out. */
function worse(claim: Claim, other: Claim | undefined): Claim {
  const onEveryPath = claim.onEveryPath && other?.onEveryPath === true && other.later === claim.later;
  const chosen = other && (claim.later - other.later || claim.branches - other.branches) > 0 ? other : claim;
  return chosen.with(chosen.later, chosen.branches, onEveryPath);
}

/** What may be outstanding where two paths meet. */
export function joinClaims(known: Claims, arriving: Claims): Claims {
  if (known === arriving) return known;
  const joined: Claim[] = [];
  let next = 0;
  for (const claim of known) {
    while (next < arriving.length && arriving[next].key < claim.key) joined.push(worse(arriving[next++], undefined));
    joined.push(
      worse(claim, next < arriving.length && arriving[next].key === claim.key ? arriving[next++] : undefined),
    );
  }
  while (next < arriving.length) joined.push(worse(arriving[next++], undefined));
  return joined.every((claim, i) => claim === known[i]) ? known : joined;
}
