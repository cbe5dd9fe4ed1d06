import { type Bool, type Word, type WordLike, word } from './word.js';

/** A 64-bit integer, as the two words in which registers hold it. */
export class Long {
  readonly low: Word;
  readonly high: Word;

  constructor(low: WordLike, high: WordLike) {
    this.low = word(low);
    this.high = word(high);
  }

  /** `value` is a safe integer. */
  static of(value: number): Long {
    return new Long(value | 0, Math.floor(value / 2 ** 32));
  }

  static extend(value: Word, signed = false): Long {
    return new Long(value, signed ? value.shrSigned(31) : 0);
  }

  static product(a: Word, b: Word, signed = false): Long {
    return new Long(...a.mulWide(b, signed));
  }

  static select(condition: Bool, ifTrue: Long, ifFalse: Long): Long {
    return ifTrue.pairwise(ifFalse, (a, b) => condition.select(a, b));
  }

  get words(): [Word, Word] {
    return [this.low, this.high];
  }

  get isZero(): Bool {
    return this.low.or(this.high).eq(0);
  }

  pairwise(other: Long, combine: (a: Word, b: Word) => Word): Long {
    return new Long(combine(this.low, other.low), combine(this.high, other.high));
  }

  add(other: Long): Long {
    const low = this.low.add(other.low);
    const high = this.high.add(other.high);
    const cannotCarry = this.low.constant === 0 || other.low.constant === 0;
    return new Long(low, cannotCarry ? high : high.sub(low.lt(other.low).mask));
  }

  sub(other: Long): Long {
    return new Long(this.low.sub(other.low), this.high.sub(other.high).add(this.low.lt(other.low).mask));
  }

  mul(other: Long): Long {
    const { low, high } = Long.product(this.low, other.low);
    return new Long(low, high.add(this.low.mul(other.high)).add(this.high.mul(other.low)));
  }

  not(): Long {
    return new Long(this.low.not(), this.high.not());
  }

  /** A shift takes the low six bits of its count. */
  shl(count: WordLike): Long {
    const by = word(count);
    const low = this.low.shl(by);
    // Two steps, because a shift by 32 would be one by 0.
    const carried = by.constant === undefined ? this.low.shr(1).shr(by.not()) : crossing(this.low, by.constant, 'shr');
    return Long.select(by.bit(5), new Long(0, low), new Long(low, this.high.shl(by).or(carried)));
  }

  shr(count: WordLike, signed = false): Long {
    const by = word(count);
    const high = signed ? this.high.shrSigned(by) : this.high.shr(by);
    const carried =
      by.constant === undefined ? this.high.shl(1).shl(by.not()) : crossing(this.high, by.constant, 'shl');
    return Long.select(by.bit(5), Long.extend(high, signed), new Long(this.low.shr(by).or(carried), high));
  }

  eq(other: Long): Bool {
    return this.low.eq(other.low).and(this.high.eq(other.high));
  }

  lt(other: Long, signed = false): Bool {
    return this.high.lt(other.high, signed).or(this.high.eq(other.high).and(this.low.lt(other.low)));
  }

  /** 64 for zero. */
  leadingZeros(): Word {
    return this.high.leadingZeros().add(this.high.eq(0).select(this.low.leadingZeros(), 0));
  }

  /** 64 for zero. */
  trailingZeros(): Word {
    return this.low.trailingZeros().add(this.low.eq(0).select(this.high.trailingZeros(), 0));
  }
}

/** The bits that a shift by a known count moves from one word into the other. */
const crossing = (from: Word, count: number, direction: 'shl' | 'shr'): Word =>
  count & 31 ? from[direction](32 - (count & 31)) : word(0);
