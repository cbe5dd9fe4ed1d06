/**
 * The functions that the hardware approximates. The manuals give only a bound on the error, so these compute in
 * doubles and round to nearest, which is within any of the bounds. The last bit may differ from a GPU's.
 */
import { roundToDouble } from '../float/exact.js';
import { BF16, F16, F32, F64, fractionAndExponent } from '../float/formats.js';
import { type Precision, Rounding } from '../float/mode.js';
import { FLUSH, type FloatFunction, floatResult, onFloats } from '../float/results.js';
import { doubleFunction } from '../lanes/host.js';
import { Double, type Real, type Single } from '../lanes/real.js';
import { type ByOp, type Context, forEach } from '../operation.js';

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
const series = (length: number, term: (n: number) => number): number[] => Array.from({ length }, (_, n) => term(n));

function polynomial(x: Double, [first, ...others]: readonly number[]): Double {
  return others.length === 0 ? Double.of(first) : polynomial(x, others).mul(x).add(first);
}

// Each series has enough terms for 32 bits over the range to which its argument is reduced.
const POWER_OF_TWO = series(9, (n) => Math.LN2 ** n / factorial(n));
const LOGARITHM = series(7, (n) => (2 * Math.LOG2E) / (2 * n + 1));
const SINE = series(8, (n) => ((-1) ** n * (2 * Math.PI) ** (2 * n + 1)) / factorial(2 * n + 1));

function exp2(value: Single): Double {
  const bounded = value.atLeast(-200).atMost(200);
  const whole = bounded.round('nearest');
  return polynomial(bounded.sub(whole).toDouble(), POWER_OF_TWO).mul(Double.power(whole.toInteger(true)));
}

function log2(single: Single): Double {
  const value = single.toDouble();
  const [fraction, exponent] = fractionAndExponent(value);
  const isLow = fraction.lt(Math.SQRT1_2);
  const nearOne = fraction.add(fraction).where(isLow, fraction);
  const ratio = nearOne.sub(1).div(nearOne.add(1));
  const ordinary = polynomial(ratio.mul(ratio), LOGARITHM)
    .mul(ratio)
    .add(Double.fromInteger(exponent.add(isLow.mask), true));
  const special = value.like(Number.NEGATIVE_INFINITY).where(value.eq(0), value.invalid.where(value.lt(0), value));
  return ordinary.where(value.gt(0).and(value.isFinite()), special);
}

/** `turns` is from -1/4 to 1/4. */
const sine = (turns: Double): Double => polynomial(turns.mul(turns), SINE).mul(turns);

/** Where the range is reduced, a larger angle counts as zero. */
const MAX_TURNS = 256;

const periodic =
  (ofFraction: (turns: Double) => Double) =>
  (given: Single, { isa }: Context): Double => {
    const value = isa.has('reduced-trig-range') ? given.like(0).where(given.abs().gt(MAX_TURNS), given) : given;
    const fraction = value.where(value.eq(0), value.sub(value.round('nearest'))).toDouble();
    return fraction.invalid.where(given.isInfinite(), ofFraction(fraction));
  };

const sin = periodic((turns) => sine(turns.like(0.5).withSignOf(turns).sub(turns).where(turns.abs().gt(0.25), turns)));
const cos = periodic((turns) => sine(turns.like(0.25).sub(turns.abs())));
const hyperbolicTangent = doubleFunction('tanh', Math.tanh);

const reciprocal = <T extends Real<T>>(value: T): T => value.like(1).div(value);
const squareRoot = <T extends Real<T>>(value: T): T => value.invalid.where(value.lt(0), value.sqrt());
const reciprocalRoot = <T extends Real<T>>(value: T): Double => reciprocal(squareRoot(value.toDouble()));

const NEAREST: Partial<Precision> = { rounding: Rounding.NearestEven };

const viaDouble =
  (compute: (value: Single, context: Context) => Double): FloatFunction<Single> =>
  ([value], format, context) =>
    format.fromDouble(compute(value, context));

/** In single precision these never take or give a subnormal. */
const FLUSHING: Readonly<Record<string, FloatFunction<Single>>> = {
  rcp: ([value]) => reciprocal(value),
  sqrt: ([value]) => squareRoot(value),
  rsq: viaDouble(reciprocalRoot),
  exp: viaDouble(exp2),
  log: viaDouble(log2),
};

const OTHERS: Readonly<Record<string, FloatFunction<Single>>> = {
  sin: viaDouble(sin),
  cos: viaDouble(cos),
  tanh: viaDouble((value) => hyperbolicTangent(value.toDouble())),
};

/** The older variants give zero, or the largest finite value, in place of an infinity. */
const finite =
  <T extends Real<T>>(compute: FloatFunction<T>, limit: 'zero' | 'greatest'): FloatFunction<T> =>
  (values, format, context) => {
    const result = compute(values, format, context);
    return result
      .like(limit === 'zero' ? 0 : format.greatest)
      .withSignOf(result)
      .where(result.isInfinite(), result);
  };

const TWO_OVER_PI_BITS = 1201;
let twoOverPi: bigint | undefined;

/** The first bits after the point, by Machin's formula. */
function computeTwoOverPi(): bigint {
  const precision = BigInt(TWO_OVER_PI_BITS + 64);
  function arctangentOfInverse(x: bigint): bigint {
    let sum = 0n;
    for (let power = (1n << precision) / x, n = 1n; power !== 0n; power /= -x * x, n += 2n) sum += power / n;
    return sum;
  }
  const pi = 16n * arctangentOfInverse(5n) - 4n * arctangentOfInverse(239n);
  return (2n << (precision + BigInt(TWO_OVER_PI_BITS))) / pi;
}

/** 53 bits of 2/π, after those that make only whole turns of an angle with this biased exponent. */
const segmentOfTwoOverPi = doubleFunction('segment of 2/pi', (exponent, segment) => {
  twoOverPi ??= computeTwoOverPi();
  const end = 53 * (segment + 1) + Math.max(exponent - 1077, 0);
  const bits = BigInt.asUintN(53, (twoOverPi << BigInt(end)) >> BigInt(TWO_OVER_PI_BITS));
  return bits === 0n ? 0 : roundToDouble(bits, (exponent >= 1968 ? 128 : 0) - end, Rounding.TowardZero);
});

export function transcendentals(): ByOp {
  const ofSingle = (compute: FloatFunction<Single>) => onFloats(F32, compute, { ...NEAREST, ...FLUSH });
  const [ofDouble, rootOfDouble]: FloatFunction<Double>[] = [([a]) => reciprocal(a), ([a]) => reciprocalRoot(a)];
  return {
    ...forEach({ ...FLUSHING, ...OTHERS }, (name, compute) => {
      const single = name in FLUSHING ? ofSingle(compute) : onFloats(F32, compute, NEAREST);
      const half = onFloats(F16, compute, NEAREST);
      return {
        [`v_${name}_f32`]: single,
        [`v_s_${name}_f32`]: single,
        [`v_${name}_f16`]: half,
        [`v_s_${name}_f16`]: half,
        [`v_${name}_bf16`]: onFloats(BF16, compute),
      };
    }),
    v_rcp_iflag_f32: ofSingle(FLUSHING.rcp),
    v_exp_legacy_f32: ofSingle(FLUSHING.exp),
    v_log_legacy_f32: ofSingle(FLUSHING.log),
    v_rcp_legacy_f32: ofSingle(finite(FLUSHING.rcp, 'zero')),
    v_rsq_legacy_f32: ofSingle(finite(FLUSHING.rsq, 'zero')),
    v_rcp_clamp_f32: ofSingle(finite(FLUSHING.rcp, 'greatest')),
    v_rsq_clamp_f32: ofSingle(finite(FLUSHING.rsq, 'greatest')),
    v_log_clamp_f32: ofSingle(finite(FLUSHING.log, 'greatest')),
    v_rcp_clamp_f64: onFloats(F64, finite(ofDouble, 'greatest')),
    v_rsq_clamp_f64: onFloats(F64, finite(rootOfDouble, 'greatest')),
    v_rcp_f64: onFloats(F64, ofDouble),
    v_rsq_f64: onFloats(F64, rootOfDouble),
    v_sqrt_f64: onFloats(F64, ([a]) => squareRoot(a)),
    v_trig_preop_f64: ([[, high], [segment]], context) => {
      const operands = [high.field(20, 11), segment.and(31)].map((each) => Double.fromInteger(each, true));
      return floatResult(new F64(context), segmentOfTwoOverPi(...operands), context);
    },
  };
}
