/**
 * Correct rounding, made of operations that round to nearest. A result that is first rounded to odd, in a format with
 * at least two more bits, then rounds to any narrower format in any direction as the exact result would.
 */
import { type Expr, Type, withFallback } from '../../wasm/expression.js';
import { hasFusedMultiplyAdd } from '../../wasm/fused.js';
import { f32x4, f64x2, i64, i64x2, v128 } from '../../wasm/instructions.js';
import { routine } from '../../wasm/linker.js';
import { guarded } from '../lanes/guard.js';
import { doubleFunction } from '../lanes/host.js';
import { Double, type Real, Single, single } from '../lanes/real.js';
import { Bool } from '../lanes/word.js';
import { exactFma } from './exact.js';
import { Rounding } from './mode.js';

/** The rounded sum, and what rounding took from it. */
function sumAndError<T extends Real<T>>(a: T, b: T): [sum: T, error: T] {
  const sum = a.add(b);
  const fromB = sum.sub(a);
  return [sum, a.sub(sum.sub(fromB)).add(b.sub(fromB))];
}

/** `rounding` is the direction of the rounding that follows, which gives a sum of zero its sign. */
export function sumToOdd<T extends Real<T>>(a: T, b: T, rounding = Rounding.NearestEven): T {
  const [sum, error] = sumAndError(a, b);
  const odd = sum.toOdd(error.bitwise('xor', sum.sign).lt(0), error.abs().gt(0));
  return rounding === Rounding.Down ? a.bitwise('or', b).sign.where(sum.eq(0), odd) : odd;
}

/** Whether a directed rounding moves a value away from zero. */
export function roundsAway(isNegative: Bool, rounding: Rounding): Bool {
  if (rounding === Rounding.Up) return isNegative.not();
  return rounding === Rounding.Down ? isNegative : Bool.of(false);
}

function compareSizes(value: Double, rounded: Single): [isTooFar: Bool, isShort: Bool] {
  const [exact, size] = [value.abs(), rounded.toDouble().abs()];
  return [size.gt(exact), size.lt(exact)];
}

export function toSingle(value: Double, rounding: Rounding): Single {
  const nearest = value.toSingle();
  if (rounding === Rounding.NearestEven) return nearest;
  const [isTooFar, isShort] = compareSizes(value, nearest);
  const away = roundsAway(value.isNegative, rounding);
  return nearest.step(isShort.and(away), isTooFar.andNot(away));
}

export function toOddSingle(value: Double): Single {
  const nearest = value.toSingle();
  const [isTooFar, isShort] = compareSizes(value, nearest);
  return nearest.toOdd(isTooFar, isTooFar.or(isShort));
}

/** A product of two singles is exact as a double. */
export const fmaToOdd = (a: Single, b: Single, c: Single, rounding: Rounding): Double =>
  sumToOdd(a.toDouble().mul(b.toDouble()), c.toDouble(), rounding);

/** A fused multiply-add of singles, rounded to nearest. */
export function fmaOfSingles(a: Single, b: Single, c: Single): Single {
  if (hasFusedMultiplyAdd()) return single(f32x4.relaxed_madd(a.bits.expr, b.bits.expr, c.bits.expr));
  const sum = a.toDouble().mul(b.toDouble()).add(c.toDouble());
  const { bits } = sum.toSingle();
  // Rounding twice errs only if the first lands halfway between two singles. For subnormals that is at another bit.
  const isHalfway = sum.bits.low.shl(3).eq(1 << 31);
  const isTiny = bits.add(bits).add(0x7fffffff).lt(0x81000000, true);
  const shortcut = { isRare: isHalfway.or(isTiny), usual: [bits] };
  const [result] = guarded('fma of singles', [a.bits, b.bits, c.bits], shortcut, (words) => {
    const [x, y, z] = words.map((each) => new Single(each));
    return [fmaToOdd(x, y, z, Rounding.NearestEven).toSingle().bits];
  });
  return new Single(result);
}

/** The operands are a, b, c, a power of two for the result, and a `Rounding`. */
export const slowFma = doubleFunction('fma of doubles', exactFma);

/** Two parts of at most 26 bits each, so that their products are exact. */
function halves(value: Double): [high: Double, low: Double] {
  const [half, mask] = [2 ** 26, -(2 ** 27)].map((bits) => i64x2.splat(i64.const(bits)));
  const high = Double.map((lanes) => v128.and(i64x2.add(lanes, half), mask), value);
  return [high, value.sub(high)];
}

/** Below this, a product's error may underflow. */
const LEAST_SAFE_PRODUCT = 2 ** -900;

/** a × b + c is exactly `sum` plus the two errors, by Dekker's product, unless something overflows or underflows. */
function fmaParts(a: Double, b: Double, c: Double) {
  const product = a.mul(b);
  const [[aHigh, aLow], [bHigh, bLow]] = [halves(a), halves(b)];
  const productError = aHigh.mul(bHigh).sub(product).add(aHigh.mul(bLow)).add(aLow.mul(bHigh)).add(aLow.mul(bLow));
  const [sum, sumError] = sumAndError(c, product);
  const mayUnderflow = product.abs().lt(LEAST_SAFE_PRODUCT).and(a.abs().atMost(b.abs()).gt(0));
  // Adding an error of +0 would turn a sum of -0 into +0.
  const plus = (error: Double) => sum.sub(Double.of(0).sub(error));
  return { sumError, productError, mayUnderflow, plus };
}

/** It rounds the errors to odd, as Boldo and Melquiond proved correct. It takes two lanes of a, b, c and a mask. */
const CAREFUL_FMA = routine('careful fma of doubles', new Array(4).fill(Type.V128), Type.V128, (writer, ...params) => {
  for (const param of params) param.varies = true;
  const [a, b, c, active] = params.map((pair) => new Double(pair, pair));
  const { sumError, productError, mayUnderflow, plus } = fmaParts(a, b, c);
  const result = plus(sumToOdd(sumError, productError));
  const isHard = mayUnderflow.or(result.isFinite().not()).and(new Bool(active.bits.low));
  writer.return(slowFma.instead(result, isHard, a, b, c, Double.of(0), Double.of(Rounding.NearestEven)).first);
});

/** A fused multiply-add of doubles, rounded to nearest. */
export function fmaOfDoubles(a: Double, b: Double, c: Double, active: Bool): Double {
  if (hasFusedMultiplyAdd()) return Double.map(f64x2.relaxed_madd, a, b, c);
  const { sumError, productError, mayUnderflow, plus } = fmaParts(a, b, c);
  const error = sumError.add(productError);
  const result = plus(error);
  // Rounding the errors' sum matters only if that makes a tie, and Graillat and Muller showed that it is then 1 or 3
  // times a power of two. Where either error is zero, their sum is exact.
  const isShort = Double.map((lanes) => i64x2.shl(lanes, 13), error).eq(0);
  const mayTie = isShort.and(sumError.ne(0)).and(productError.ne(0));
  const isRare = mayTie.or(mayUnderflow).or(result.isFinite().not());
  const fallBack = (usual: Expr, rare: Expr, ...operands: Expr[]) =>
    withFallback(usual, v128.any_true(rare), CAREFUL_FMA, operands);
  return Double.map(fallBack, result, Double.mask(isRare), a, b, c, Double.mask(active));
}
