/** The floats of the notation. They compute as IEEE 754 does by default: to nearest even, and with subnormals. */
import type { Expr } from '../../wasm/expression.js';
import { f32x4, f64x2, i32x4, i64, i64x2, v128 } from '../../wasm/instructions.js';
import { Long } from './long.js';
import { Bool, Word, word } from './word.js';

type Shared = Exclude<keyof typeof f32x4 & keyof typeof f64x2, 'extract_lane' | 'relaxed_madd'>;
type Unary = 'abs' | 'neg' | 'sqrt' | 'ceil' | 'floor' | 'trunc' | 'nearest';
type Comparison = 'eq' | 'ne' | 'lt' | 'le';
type Binary = Exclude<Shared, Unary | Comparison>;

const scratch = new DataView(new ArrayBuffer(8));

/** What singles and doubles have in common, so that an operation is defined once for both. */
export abstract class Real<T extends Real<T>> {
  /** A constant of this type. */
  abstract like(value: number): T;
  /** The word that holds the sign and the exponent. */
  abstract get top(): Word;
  /** This where the condition holds, and `otherwise` elsewhere. */
  abstract where(condition: Bool, otherwise: T | number): T;
  abstract bitwise(operation: 'and' | 'or' | 'xor', other: T): T;
  /** The next float away from zero where `outward` holds, and the next toward it where `inward` does. */
  abstract step(outward: Bool, inward: Bool): T;
  /** Rounds to odd a value that was rounded to nearest: `isTooFar` from zero, or otherwise `isInexact`. */
  abstract toOdd(isTooFar: Bool, isInexact: Bool): T;
  /** A NaN with its quiet bit set. */
  abstract get quieted(): T;
  abstract get hasQuietBit(): Bool;
  /** Rounds toward zero and saturates. A NaN gives zero. */
  abstract toInteger(signed: boolean): Word;
  abstract toDouble(): Double;
  protected abstract unary(name: Unary): T;
  protected abstract binary(name: Binary, other: T): T;
  protected abstract compare(name: Comparison, other: T): Bool;

  add(other: T | number): T {
    return this.binary('add', this.of(other));
  }

  sub(other: T | number): T {
    return this.binary('sub', this.of(other));
  }

  mul(other: T | number): T {
    return this.binary('mul', this.of(other));
  }

  div(other: T | number): T {
    return this.binary('div', this.of(other));
  }

  /** This, unless `other` is less. So a NaN in this stays, and one in `other` is ignored. */
  atMost(other: T | number): T {
    return this.binary('pmin', this.of(other));
  }

  atLeast(other: T | number): T {
    return this.binary('pmax', this.of(other));
  }

  neg(): T {
    return this.unary('neg');
  }

  abs(): T {
    return this.unary('abs');
  }

  sqrt(): T {
    return this.unary('sqrt');
  }

  round(direction: 'ceil' | 'floor' | 'trunc' | 'nearest'): T {
    return this.unary(direction);
  }

  eq(other: T | number): Bool {
    return this.compare('eq', this.of(other));
  }

  /** True where either is a NaN. */
  ne(other: T | number): Bool {
    return this.compare('ne', this.of(other));
  }

  lt(other: T | number): Bool {
    return this.compare('lt', this.of(other));
  }

  le(other: T | number): Bool {
    return this.compare('le', this.of(other));
  }

  gt(this: T, other: T | number): Bool {
    return this.of(other).lt(this);
  }

  ge(this: T, other: T | number): Bool {
    return this.of(other).le(this);
  }

  isNaN(this: T): Bool {
    return this.ne(this);
  }

  isSignalling(this: T): Bool {
    return this.isNaN().andNot(this.hasQuietBit);
  }

  isInfinite(): Bool {
    return this.abs().eq(Number.POSITIVE_INFINITY);
  }

  isFinite(): Bool {
    return this.abs().lt(Number.POSITIVE_INFINITY);
  }

  /** Whether the sign bit is set, which it is in -0. */
  get isNegative(): Bool {
    return this.top.isNegative;
  }

  /** Zero with the sign of this. */
  get sign(): T {
    return this.bitwise('and', this.like(-0));
  }

  withSignOf(other: T): T {
    return this.abs().bitwise('or', other.sign);
  }

  /** The NaN that AMD's GPUs make of an invalid operation: quiet and negative. */
  get invalid(): T {
    return this.like(Number.NEGATIVE_INFINITY).quieted;
  }

  protected of(value: T | number): T {
    return typeof value === 'number' ? this.like(value) : value;
  }
}

const SINGLE_QUIET_BIT = 22;
const DOUBLE_QUIET_BIT = 19;

export class Single extends Real<Single> {
  private widened: Double | undefined = undefined;

  constructor(readonly bits: Word) {
    super();
  }

  static of(value: number): Single {
    scratch.setFloat32(0, value);
    return new Single(word(scratch.getInt32(0)));
  }

  static fromInteger({ expr }: Word, signed: boolean): Single {
    return single((signed ? f32x4.convert_i32x4_s : f32x4.convert_i32x4_u)(expr));
  }

  like(value: number): Single {
    return Single.of(value);
  }

  get top(): Word {
    return this.bits;
  }

  where(condition: Bool, otherwise: Single | number): Single {
    return new Single(condition.select(this.bits, this.of(otherwise).bits));
  }

  bitwise(operation: 'and' | 'or' | 'xor', other: Single): Single {
    return new Single(this.bits[operation](other.bits));
  }

  step(outward: Bool, inward: Bool): Single {
    return new Single(this.bits.sub(outward.mask).add(inward.mask));
  }

  toOdd(isTooFar: Bool, isInexact: Bool): Single {
    return new Single(this.bits.add(isTooFar.mask).or(isInexact.mask.shr(31)));
  }

  get quieted(): Single {
    return new Single(this.bits.or(1 << SINGLE_QUIET_BIT));
  }

  get hasQuietBit(): Bool {
    return this.bits.bit(SINGLE_QUIET_BIT);
  }

  toInteger(signed: boolean): Word {
    return new Word((signed ? i32x4.trunc_sat_f32x4_s : i32x4.trunc_sat_f32x4_u)(this.bits.expr));
  }

  toDouble(): Double {
    this.widened ??= Double.widen(this.bits, f64x2.promote_low_f32x4);
    return this.widened;
  }

  protected unary(name: Unary): Single {
    if (name === 'abs') return new Single(this.bits.and(0x7fffffff));
    return name === 'neg' ? new Single(this.bits.xor(1 << 31)) : single(f32x4[name](this.bits.expr));
  }

  protected binary(name: Binary, other: Single): Single {
    return single(f32x4[name](this.bits.expr, other.bits.expr));
  }

  protected compare(name: Comparison, other: Single): Bool {
    return new Bool(new Word(f32x4[name](this.bits.expr, other.bits.expr)));
  }
}

export const single = (expr: Expr): Single => new Single(new Word(expr));

const widen = ({ mask: { expr }, wide }: Bool): readonly [Expr, Expr] =>
  wide ?? [i32x4.shuffle(expr, expr, 0, 0, 1, 1), i32x4.shuffle(expr, expr, 2, 2, 3, 3)];

/** By its low word, a double that was split. An instruction that reads another's result need not join it again. */
const wholes = new WeakMap<Word, Double>();

export class Double extends Real<Double> {
  private split: Long | undefined = undefined;

  /** A vector holds two doubles, so four lanes take two. */
  constructor(
    readonly first: Expr,
    readonly second: Expr,
  ) {
    super();
  }

  static of(value: number): Double {
    scratch.setFloat64(0, value);
    return Double.fromBits(new Long(scratch.getInt32(4), scratch.getInt32(0)));
  }

  static fromBits(bits: Long): Double {
    const { low, high } = bits;
    const whole = wholes.get(low);
    if (whole?.bits.high === high) return whole;
    const pair = (lane: number) => i32x4.shuffle(low.expr, high.expr, lane, lane + 4, lane + 1, lane + 5);
    let value: Double;
    if (low.expr.varies || high.expr.varies) value = new Double(pair(0), pair(2));
    else {
      const upper = i64.shl(i64.extend_i32_u(high.scalar), i64.const(32));
      const both = i64x2.splat(i64.or(upper, i64.extend_i32_u(low.scalar)));
      value = new Double(both, both);
    }
    value.split = bits;
    return value;
  }

  static fromInteger(value: Word, signed: boolean): Double {
    return Double.widen(value, signed ? f64x2.convert_low_i32x4_s : f64x2.convert_low_i32x4_u);
  }

  /** `convert` reads the low two lanes of its operand. */
  static widen({ expr }: Word, convert: (lanes: Expr) => Expr): Double {
    const first = convert(expr);
    return new Double(first, expr.varies ? convert(i32x4.shuffle(expr, expr, 2, 3, 2, 3)) : first);
  }

  /** 2 to the power of `exponent`, which is from -1022 to 1023. */
  static power(exponent: Word): Double {
    return Double.fromBits(new Long(0, exponent.add(1023).shl(20)));
  }

  /** Applies an instruction to both halves of its operands. */
  static map(compute: (...halves: Expr[]) => Expr, ...operands: Double[]): Double {
    const first = compute(...operands.map((each) => each.first));
    const isUniform = operands.every((each) => each.first === each.second);
    return new Double(first, isUniform ? first : compute(...operands.map((each) => each.second)));
  }

  get bits(): Long {
    const words = (at: number) => new Word(i32x4.shuffle(this.first, this.second, at, at + 2, at + 4, at + 6));
    if (!this.split) {
      this.split = new Long(words(0), words(1));
      wholes.set(this.split.low, this);
    }
    return this.split;
  }

  like(value: number): Double {
    return Double.of(value);
  }

  get top(): Word {
    return this.bits.high;
  }

  where(condition: Bool, otherwise: Double | number): Double {
    const known = condition.mask.constant;
    if (known !== undefined) return known ? this : this.of(otherwise);
    return Double.map(v128.bitselect, this, this.of(otherwise), Double.mask(condition));
  }

  /** All ones where the condition holds. */
  static mask(condition: Bool): Double {
    return new Double(...widen(condition));
  }

  bitwise(operation: 'and' | 'or' | 'xor', other: Double): Double {
    return Double.map(v128[operation], this, other);
  }

  step(outward: Bool, inward: Bool): Double {
    const move = (value: Expr, up: Expr, down: Expr) => i64x2.add(i64x2.sub(value, up), down);
    return Double.map(move, this, Double.mask(outward), Double.mask(inward));
  }

  toOdd(isTooFar: Bool, isInexact: Bool): Double {
    const move = (value: Expr, down: Expr, odd: Expr) => v128.or(i64x2.add(value, down), i64x2.shr_u(odd, 63));
    return Double.map(move, this, Double.mask(isTooFar), Double.mask(isInexact));
  }

  get quieted(): Double {
    return this.bitwise('or', Double.fromBits(new Long(0, 1 << DOUBLE_QUIET_BIT)));
  }

  get hasQuietBit(): Bool {
    return this.top.bit(DOUBLE_QUIET_BIT);
  }

  toInteger(signed: boolean): Word {
    return this.narrow(signed ? i32x4.trunc_sat_f64x2_s_zero : i32x4.trunc_sat_f64x2_u_zero);
  }

  toSingle(): Single {
    return new Single(this.narrow(f32x4.demote_f64x2_zero));
  }

  toDouble(): Double {
    return this;
  }

  /** `convert` fills the low two lanes of its result. */
  private narrow(convert: (half: Expr) => Expr): Word {
    const { first, second } = Double.map(convert, this);
    return new Word(i32x4.shuffle(first, second, 0, 1, 4, 5));
  }

  protected unary(name: Unary): Double {
    return Double.map(f64x2[name], this);
  }

  protected binary(name: Binary, other: Double): Double {
    return Double.map(f64x2[name], this, other);
  }

  protected compare(name: Comparison, other: Double): Bool {
    const masks = Double.map(f64x2[name], this, other);
    return new Bool(masks.bits.low, [masks.first, masks.second]);
  }
}
