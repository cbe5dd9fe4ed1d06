/**
 * The integers and truth values of the notation in which operations are defined. Each stands for one lane's value.
 * Using one computes nothing: it builds WebAssembly that will do so for four lanes at a time.
 */
import { type Expr, toExpr } from '../../wasm/expression.js';
import { i8x16, i16x8, i32, i32x4, i64x2, v128 } from '../../wasm/instructions.js';

export type WordLike = Word | number;

export const word = (value: WordLike): Word =>
  typeof value === 'number' ? new Word(i32x4.splat(value), toExpr(value), value | 0) : value;

/** The same i32 in every lane. */
export const uniform = (scalar: Expr): Word => new Word(i32x4.splat(scalar), scalar);

/** Applies a scalar instruction to each lane, where SIMD has no such instruction. */
export function perLane(compute: (...lanes: Expr[]) => Expr, ...words: Word[]): Word {
  if (words.every(({ expr }) => !expr.varies)) return uniform(compute(...words.map((each) => each.scalar)));
  const at = (lane: number) => compute(...words.map((each) => each.lane(lane)));
  return new Word([1, 2, 3].reduce((vector, lane) => i32x4.replace_lane(vector, lane, at(lane)), i32x4.splat(at(0))));
}

const SIGN_BITS = i32x4.splat(1 << 31);

type Binary = (a: Expr, b: Expr) => Expr;

/** 32 bits. A method reads them as unsigned unless its name says otherwise. */
export class Word {
  /** `vector` is four lanes. `same` is an i32, if one is known to fill them. */
  constructor(
    readonly expr: Expr,
    private readonly same: Expr | undefined = undefined,
    readonly constant: number | undefined = undefined,
  ) {}

  /** The i32 of a value that is the same in every lane. */
  get scalar(): Expr {
    return this.same ?? i32x4.extract_lane(this.expr, 0);
  }

  lane(index: number): Expr {
    return this.same ?? i32x4.extract_lane(this.expr, index);
  }

  add(other: WordLike): Word {
    const b = word(other);
    if (this.constant === 0 || b.constant === 0) return b.constant === 0 ? this : b;
    return this.combine(b, i32x4.add, i32.add, (x, y) => x + y);
  }

  sub(other: WordLike): Word {
    const b = word(other);
    return b.constant === 0 ? this : this.combine(b, i32x4.sub, i32.sub, (x, y) => x - y);
  }

  mul(other: WordLike): Word {
    return this.combine(word(other), i32x4.mul, i32.mul, Math.imul);
  }

  /** The low and the high word of the whole product. */
  mulWide(other: Word, signed: boolean): [low: Word, high: Word] {
    const first = (signed ? i64x2.extmul_low_i32x4_s : i64x2.extmul_low_i32x4_u)(this.expr, other.expr);
    const second = (signed ? i64x2.extmul_high_i32x4_s : i64x2.extmul_high_i32x4_u)(this.expr, other.expr);
    return [this.mul(other), new Word(i32x4.shuffle(first, second, 1, 3, 5, 7))];
  }

  /** The products of the low and of the high halves, which are signed, added together. */
  dotOfHalves(other: Word): Word {
    return new Word(i32x4.dot_i16x8_s(this.expr, other.expr));
  }

  neg(): Word {
    return word(0).sub(this);
  }

  abs(): Word {
    return new Word(i32x4.abs(this.expr));
  }

  and(other: WordLike): Word {
    const b = word(other);
    if (b.constant === -1 || this.constant === 0) return this;
    return this.constant === -1 || b.constant === 0 ? b : this.combine(b, v128.and, i32.and, (x, y) => x & y);
  }

  andNot(other: Word): Word {
    if (other.constant !== undefined || (this.same && other.same)) return this.and(other.not());
    return new Word(v128.andnot(this.expr, other.expr));
  }

  or(other: WordLike): Word {
    const b = word(other);
    if (this.constant === 0 || b.constant === 0) return b.constant === 0 ? this : b;
    return this.combine(b, v128.or, i32.or, (x, y) => x | y);
  }

  xor(other: WordLike): Word {
    const b = word(other);
    return b.constant === 0 ? this : this.combine(b, v128.xor, i32.xor, (x, y) => x ^ y);
  }

  not(): Word {
    return this.same ? this.xor(-1) : new Word(v128.not(this.expr));
  }

  /** As on the GPU, a shift takes the low five bits of its count. */
  shl(count: WordLike): Word {
    return this.shift(word(count), i32x4.shl, i32.shl, (x, y) => x << y);
  }

  shr(count: WordLike): Word {
    return this.shift(word(count), i32x4.shr_u, i32.shr_u, (x, y) => x >>> y);
  }

  shrSigned(count: WordLike): Word {
    return this.shift(word(count), i32x4.shr_s, i32.shr_s, (x, y) => x >> y);
  }

  /** `width` bits from bit `offset` on. */
  field(offset: number, width: number, signed = false): Word {
    if (signed) return this.shl(32 - offset - width).shrSigned(32 - width);
    return offset + width >= 32 ? this.shr(offset) : this.shr(offset).and(2 ** width - 1);
  }

  /** The bits of this where `mask` has ones, and those of `other` elsewhere. */
  merge(other: WordLike, mask: WordLike): Word {
    const bits = word(mask);
    if (bits.constant === 0 || bits.constant === -1) return bits.constant ? this : word(other);
    return new Word(v128.bitselect(this.expr, word(other).expr, bits.expr));
  }

  min(other: WordLike, signed = false): Word {
    return new Word((signed ? i32x4.min_s : i32x4.min_u)(this.expr, word(other).expr));
  }

  max(other: WordLike, signed = false): Word {
    return new Word((signed ? i32x4.max_s : i32x4.max_u)(this.expr, word(other).expr));
  }

  clampSigned(least: number, most: number): Word {
    return this.max(least, true).min(most, true);
  }

  eq(other: WordLike): Bool {
    return this.compare(word(other), i32x4.eq, i32.eq, (x, y) => x === y);
  }

  ne(other: WordLike): Bool {
    return this.compare(word(other), i32x4.ne, i32.ne, (x, y) => x !== y);
  }

  lt(other: WordLike, signed = false): Bool {
    if (signed) return this.compare(word(other), i32x4.lt_s, i32.lt_s, (x, y) => x < y);
    // x86 compares only signed lanes, and engines make more instructions than these of an unsigned comparison.
    const biased: Binary = (a, b) => i32x4.lt_s(...([a, b].map((each) => v128.xor(each, SIGN_BITS)) as [Expr, Expr]));
    return this.compare(word(other), biased, i32.lt_u, (x, y) => x >>> 0 < y >>> 0);
  }

  le(other: WordLike, signed = false): Bool {
    if (signed) return this.compare(word(other), i32x4.le_s, i32.le_s, (x, y) => x <= y);
    return this.compare(word(other), i32x4.le_u, i32.le_u, (x, y) => x >>> 0 <= y >>> 0);
  }

  gt(other: WordLike, signed = false): Bool {
    return word(other).lt(this, signed);
  }

  ge(other: WordLike, signed = false): Bool {
    return word(other).le(this, signed);
  }

  bit(index: WordLike): Bool {
    const moved = typeof index === 'number' ? this.shl(31 - index) : this.shr(index).shl(31);
    return new Bool(moved.shrSigned(31));
  }

  get isNegative(): Bool {
    return this.bit(31);
  }

  countOnes(): Word {
    if (this.same) return perLane(i32.popcnt, this);
    return new Word(i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(this.expr))));
  }

  /** 32 for zero. */
  leadingZeros(): Word {
    return perLane(i32.clz, this);
  }

  /** 32 for zero. */
  trailingZeros(): Word {
    return perLane(i32.ctz, this);
  }

  reverseBits(): Word {
    const swap = (bits: Word, mask: number, i: number) => bits.shr(1 << i).merge(bits.shl(1 << i), mask);
    return [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff].reduce(swap, this);
  }

  private combine(other: Word, vector: Binary, scalar: Binary, fold: (x: number, y: number) => number): Word {
    if (this.constant !== undefined && other.constant !== undefined) return word(fold(this.constant, other.constant));
    return this.same && other.same ? uniform(scalar(this.same, other.same)) : new Word(vector(this.expr, other.expr));
  }

  private compare(other: Word, vector: Binary, scalar: Binary, fold: (x: number, y: number) => boolean): Bool {
    const toMask: Binary = (a, b) => i32.sub(0, scalar(a, b));
    return new Bool(this.combine(other, vector, toMask, (x, y) => (fold(x, y) ? -1 : 0)));
  }

  private shift(count: Word, vector: Binary, scalar: Binary, fold: (x: number, y: number) => number): Word {
    if (this.constant === 0 || (count.constant !== undefined && (count.constant & 31) === 0)) return this;
    if (count.expr.varies) return perLane(scalar, this, count);
    return this.combine(count, (lanes) => vector(lanes, count.scalar), scalar, fold);
  }
}

/** A truth value, held as a word of all ones or all zeros. */
export class Bool {
  /** `wide` is the same mask for lanes of 64 bits, if the value came from comparing those. */
  constructor(
    readonly mask: Word,
    readonly wide: readonly [Expr, Expr] | undefined = undefined,
  ) {}

  static of(value: boolean): Bool {
    return new Bool(word(value ? -1 : 0));
  }

  /** 1 or 0. */
  get asWord(): Word {
    return this.mask.neg();
  }

  and(other: Bool): Bool {
    return new Bool(this.mask.and(other.mask), this.bothWide(other, v128.and));
  }

  andNot(other: Bool): Bool {
    return new Bool(this.mask.andNot(other.mask), this.bothWide(other, v128.andnot));
  }

  or(other: Bool): Bool {
    return new Bool(this.mask.or(other.mask), this.bothWide(other, v128.or));
  }

  xor(other: Bool): Bool {
    return new Bool(this.mask.xor(other.mask));
  }

  not(): Bool {
    return new Bool(this.mask.not(), this.bothWide(this, v128.not));
  }

  select(ifTrue: WordLike, ifFalse: WordLike): Word {
    const [a, b] = [word(ifTrue), word(ifFalse)];
    if (b.constant === 0) return a.and(this.mask);
    return a.constant === 0 ? b.andNot(this.mask) : a.merge(b, this.mask);
  }

  private bothWide({ wide }: Bool, combine: Binary): Bool['wide'] {
    return this.wide && wide && [combine(this.wide[0], wide[0]), combine(this.wide[1], wide[1])];
  }
}
