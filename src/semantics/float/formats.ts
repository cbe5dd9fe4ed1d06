/**
 * The float formats of the ALU, each with its arithmetic in a given mode. The 16-bit formats compute in singles, and
 * their results are not yet rounded: `write` does that.
 */
import { Long } from '../lanes/long.js';
import { Double, type Real, Single } from '../lanes/real.js';
import { type Bool, type Word, word } from '../lanes/word.js';
import { fromBfloat, fromHalf, toBfloat, toHalf } from './halves.js';
import { type FloatMode, IEEE_DEFAULT, type Precision, Rounding } from './mode.js';
import { fmaOfDoubles, fmaOfSingles, fmaToOdd, slowFma, sumToOdd, toOddSingle, toSingle } from './rounding.js';

export interface Environment {
  readonly mode: FloatMode;
  /** Only these lanes' results are kept. */
  readonly active: Bool;
}

/** For instructions that ignore some of the mode. */
export type FormatClass<T extends Real<T>> = new (
  environment: Environment,
  overrides?: Partial<Precision>,
) => Format<T>;

/** A finite value other than zero, as a fraction whose size is in [0.5, 1) times a power of two. */
export function fractionAndExponent(value: Double): [fraction: Double, exponent: Word] {
  const isSubnormal = value.abs().lt(2 ** -1022);
  const { low, high } = value.mul(2 ** 64).where(isSubnormal, value).bits;
  const fraction = Double.fromBits(new Long(low, word(1022 << 20).merge(high, 0x7ff00000)));
  return [fraction, high.field(20, 11).sub(isSubnormal.select(1022 + 64, 1022))];
}

export abstract class Format<T extends Real<T>> {
  /** In bits, with the implied one. */
  abstract readonly digits: number;
  /** Also the greatest exponent. */
  abstract readonly bias: number;
  readonly precision: Precision;

  constructor(
    protected readonly environment: Environment,
    overrides: Partial<Precision> | undefined = undefined,
  ) {
    const precision = this.precisionIn(environment.mode);
    this.precision = overrides ? { ...precision, ...overrides } : precision;
  }

  /** The value of a register or a pair, whatever the mode. */
  abstract unpack(words: readonly Word[]): T;
  /** Rounds, but does not flush. */
  abstract pack(value: T): Word[];
  /** `value` is exact, or rounded to odd, or an approximation in any case. */
  abstract fromDouble(value: Double): T;
  abstract add(a: T, b: T): T;
  abstract mul(a: T, b: T): T;
  abstract fma(a: T, b: T, c: T): T;
  protected abstract precisionIn(mode: FloatMode): Precision;

  get leastNormal(): number {
    return 2 ** (1 - this.bias);
  }

  get greatest(): number {
    return (2 - 2 ** (1 - this.digits)) * 2 ** this.bias;
  }

  protected get rounding(): Rounding {
    return this.precision.rounding;
  }

  protected get isNearest(): boolean {
    return this.precision.rounding === Rounding.NearestEven;
  }

  read(words: readonly Word[]): T {
    const value = this.unpack(words);
    return this.precision.flushesInputs ? this.flush(value) : value;
  }

  write(value: T): Word[] {
    return this.pack(this.precision.flushesOutputs ? this.flush(this.round(value)) : value);
  }

  sub(a: T, b: T): T {
    return this.add(a, b.neg());
  }

  /** What `pack` would store. */
  round(value: T): T {
    return this.unpack(this.pack(value));
  }

  flush(value: T): T {
    return value.sign.where(value.abs().lt(this.leastNormal), value);
  }

  /** `value` × 2^`exponent`. */
  scale(value: T, exponent: Word): T {
    return this.fromDouble(value.toDouble().mul(Double.power(exponent.clampSigned(-400, 400))));
  }
}

export class F32 extends Format<Single> {
  readonly digits = 24;
  readonly bias = 127;

  unpack([bits]: readonly Word[]): Single {
    return new Single(bits);
  }

  pack({ bits }: Single): Word[] {
    return [bits];
  }

  fromDouble(value: Double): Single {
    return toSingle(value, this.rounding);
  }

  add(a: Single, b: Single): Single {
    return this.isNearest ? a.add(b) : this.fromDouble(sumToOdd(a.toDouble(), b.toDouble(), this.rounding));
  }

  mul(a: Single, b: Single): Single {
    return this.isNearest ? a.mul(b) : this.fromDouble(a.toDouble().mul(b.toDouble()));
  }

  fma(a: Single, b: Single, c: Single): Single {
    return this.isNearest ? fmaOfSingles(a, b, c) : this.fromDouble(fmaToOdd(a, b, c, this.rounding));
  }

  protected precisionIn({ single }: FloatMode): Precision {
    return single;
  }
}

export class F16 extends Format<Single> {
  readonly digits = 11;
  readonly bias = 15;

  unpack([bits]: readonly Word[]): Single {
    return fromHalf(bits);
  }

  pack(value: Single): Word[] {
    return [toHalf(value, this.rounding, this.environment.mode.saturatesHalves)];
  }

  fromDouble(value: Double): Single {
    return toOddSingle(value);
  }

  /** A single has more than twice a half's digits, so rounding a sum to nearest twice does no harm. */
  add(a: Single, b: Single): Single {
    return this.isNearest ? a.add(b) : sumToOdd(a, b, this.rounding);
  }

  mul(a: Single, b: Single): Single {
    return a.mul(b);
  }

  fma(a: Single, b: Single, c: Single): Single {
    return sumToOdd(a.mul(b), c, this.rounding);
  }

  protected precisionIn({ halfAndDouble }: FloatMode): Precision {
    return halfAndDouble;
  }
}

export class BF16 extends Format<Single> {
  readonly digits = 8;
  readonly bias = 127;

  unpack([bits]: readonly Word[]): Single {
    return fromBfloat(bits);
  }

  pack(value: Single): Word[] {
    return [toBfloat(value, this.rounding, this.environment.mode.saturatesBfloats)];
  }

  fromDouble(value: Double): Single {
    return toOddSingle(value);
  }

  add(a: Single, b: Single): Single {
    return this.fma(a, a.like(1), b);
  }

  mul(a: Single, b: Single): Single {
    return this.fromDouble(a.toDouble().mul(b.toDouble()));
  }

  fma(a: Single, b: Single, c: Single): Single {
    return this.fromDouble(fmaToOdd(a, b, c, this.rounding));
  }

  protected precisionIn(): Precision {
    return IEEE_DEFAULT;
  }
}

export class F64 extends Format<Double> {
  readonly digits = 53;
  readonly bias = 1023;

  unpack([low, high]: readonly Word[]): Double {
    return Double.fromBits(new Long(low, high));
  }

  pack({ bits }: Double): Word[] {
    return bits.words;
  }

  override round(value: Double): Double {
    return value;
  }

  fromDouble(value: Double): Double {
    return value;
  }

  add(a: Double, b: Double): Double {
    return this.isNearest ? a.add(b) : this.fma(a, a.like(1), b);
  }

  /** The zero that is added is the one that leaves either zero as it is. */
  mul(a: Double, b: Double): Double {
    return this.isNearest ? a.mul(b) : this.fma(a, b, a.like(this.rounding === Rounding.Down ? 0 : -0));
  }

  fma(a: Double, b: Double, c: Double): Double {
    if (this.isNearest) return fmaOfDoubles(a, b, c, this.environment.active);
    return slowFma(a, b, c, Double.of(0), Double.of(this.rounding));
  }

  /** No one power of two spans the range. Of the two steps, only the second can round. */
  override scale(value: Double, exponent: Word): Double {
    const [fraction, own] = fractionAndExponent(value);
    const total = own.add(exponent.clampSigned(-4096, 4096)).clampSigned(-1100, 1100);
    const first = total.shrSigned(1);
    const scaled = this.mul(fraction.mul(Double.power(first)), Double.power(total.sub(first)));
    return scaled.where(value.isFinite().and(value.ne(0)), value.add(value));
  }

  protected precisionIn({ halfAndDouble }: FloatMode): Precision {
    return halfAndDouble;
  }
}
