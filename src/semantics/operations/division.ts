/**
 * The three steps around the Newton iteration that divides floats. The first scales the operands so that nothing on the
 * way is subnormal or infinite, the second undoes that as it rounds, and the third handles the special cases.
 */
import { F16, F32, F64, type Format, type FormatClass } from '../float/formats.js';
import { Rounding } from '../float/mode.js';
import { floatResult, onFloats } from '../float/results.js';
import { fmaToOdd, roundsAway, slowFma } from '../float/rounding.js';
import { guarded, type Shortcut } from '../lanes/guard.js';
import { Double, type Real, Single } from '../lanes/real.js';
import { Bool, type Word, word } from '../lanes/word.js';
import type { ByOp, Operation } from '../operation.js';

/** Exponents here are biased, as the format holds them. */
interface Scaling {
  /** The power of two by which an operand is scaled. */
  readonly power: number;
  /** The difference of exponents from which a quotient is close to overflow. */
  readonly wideGap: number;
  /** The exponent up to which the remainders of a numerator would be subnormal. */
  readonly tinyNumerator: number;
}

const OF_SINGLES: Scaling = { power: 64, wideGap: 96, tinyNumerator: 23 };
const OF_DOUBLES: Scaling = { power: 128, wideGap: 768, tinyNumerator: 53 };

const exponentOf = <T extends Real<T>>(value: T): Word =>
  value instanceof Double ? value.top.field(20, 11) : value.top.field(23, 8);

/** Whether an operand is so far from 1 that a quotient with it might need care. Few real ones are. */
const isExtreme = <T extends Real<T>>(value: T, format: Format<T>, { wideGap }: Scaling): Bool =>
  exponentOf(value)
    .sub(format.bias)
    .abs()
    .ge(wideGap / 2, true);

/** As `guarded`, for the float operands of a step. */
function onExtremes<T extends Real<T>>(
  name: string,
  format: Format<T>,
  operands: readonly T[],
  shortcut: Shortcut,
  general: (operands: T[]) => Word[],
): Word[] {
  const words = operands.map((each) => format.pack(each));
  const { length } = words[0];
  return guarded(`${name} ${format.digits} ${format.precision.rounding}`, words.flat(), shortcut, (all) =>
    general(operands.map((_, i) => format.unpack(all.slice(i * length, (i + 1) * length)))),
  );
}

/** The scaled operand's words, and then the mask that says to scale the quotient back. */
function scaled<T extends Real<T>>(
  [operand, denominator, numerator]: T[],
  format: Format<T>,
  { power, wideGap, tinyNumerator }: Scaling,
): Word[] {
  const { leastNormal } = format;
  const [up, down, same] = [2 ** power, 2 ** -power, 1].map((factor) => operand.like(factor));
  const [isDenominator, isNumerator] = [operand.eq(denominator), operand.eq(numerator)];
  const hasHugeDenominator = denominator.abs().gt(1 / leastNormal);
  // The hardware judges the quotient by the exponents alone, even where an operand is zero.
  const gap = exponentOf(numerator).sub(exponentOf(denominator));
  const hasTinyQuotient = gap.le(1 - format.bias, true);
  // The first that holds applies. Where only one operand is scaled, the quotient has to be scaled back.
  const cases: [Bool, factor: T, isLopsided: boolean][] = [
    [gap.ge(wideGap, true), up.where(isDenominator, same), true],
    [denominator.abs().lt(leastNormal), up, false],
    [hasHugeDenominator.and(hasTinyQuotient), down.where(isDenominator, same), true],
    [hasHugeDenominator, down, false],
    [hasTinyQuotient, up.where(isNumerator, same), true],
    [exponentOf(numerator).le(tinyNumerator), up, false],
  ];
  const factor = cases.reduceRight((later, [holds, own]) => own.where(holds, later), same);
  const lopsided = cases.reduceRight(
    (later, [holds, , own]) => (own ? later.or(holds) : later.andNot(holds)),
    Bool.of(false),
  );
  const hasZero = numerator.eq(0).or(denominator.eq(0));
  const result = operand.invalid.where(hasZero, operand.mul(factor));
  return [...format.pack(result), lopsided.mask];
}

const scaleOperand =
  <T extends Real<T>>(Format: FormatClass<T>, scaling: Scaling): Operation =>
  (sources, context) => {
    const format = new Format(context, { flushesOutputs: false });
    const operands = sources.map((source) => format.read(source));
    const [operand, denominator, numerator] = operands;
    const isRare = isExtreme(denominator, format, scaling)
      .or(isExtreme(numerator, format, scaling))
      .or(operand.isNaN());
    const shortcut = { isRare, usual: [...format.pack(operand), word(0)] };
    const words = onExtremes('scale', format, operands, shortcut, (values) => scaled(values, format, scaling));
    return [...floatResult(format, format.unpack(words), context), new Bool(words[words.length - 1])];
  };

/** A quotient that was scaled down is far above 1, and one that was scaled up is far below. */
const powerToUndo = <T extends Real<T>>(quotient: T, isScaled: Word, { power }: Scaling): Word =>
  quotient.abs().ge(2).select(power, -power).and(isScaled);

const finishSingle: Operation = ([first, second, third, [isScaled]], context) => {
  const format = new F32(context);
  const [a, b, c] = [first, second, third].map((source) => format.unpack(source));
  const shortcut = { isRare: new Bool(isScaled), usual: [format.fma(a, b, c).bits] };
  const result = onExtremes('finish', format, [a, b, c, new Single(isScaled)], shortcut, ([x, y, z, mask]) => {
    const exact = fmaToOdd(x, y, z, format.precision.rounding).mul(Double.power(powerToUndo(z, mask.bits, OF_SINGLES)));
    return [format.fromDouble(exact).bits];
  });
  return floatResult(format, format.unpack(result), context);
};

const finishDouble: Operation = ([first, second, third, [isScaled]], context) => {
  const format = new F64(context);
  const [a, b, c] = [first, second, third].map((source) => format.unpack(source));
  const power = Double.fromInteger(powerToUndo(c, isScaled, OF_DOUBLES), true);
  const operands = [a, b, c, power, Double.of(format.precision.rounding)];
  const result = slowFma.instead(format.fma(a, b, c), new Bool(isScaled).and(context.active), ...operands);
  return floatResult(format, result, context);
};

function fixUp<T extends Real<T>>([quotient, denominator, numerator]: T[], format: Format<T>): T {
  const sign = numerator.bitwise('xor', denominator);
  const { rounding } = format.precision;
  const away = roundsAway(sign.isNegative, rounding);
  const [zero, infinity] = [sign.like(0), sign.like(Number.POSITIVE_INFINITY)];
  const least = sign.like(format.leastNormal * 2 ** (1 - format.digits));
  const overflow = rounding === Rounding.NearestEven ? infinity : infinity.where(away, format.greatest);
  const isZero = denominator.isInfinite().or(numerator.eq(0));
  const isInfinite = denominator.eq(0).or(numerator.isInfinite());
  // Only an overflow leaves the iteration on ordinary operands without a finite result.
  let size = quotient.where(quotient.isFinite(), overflow);
  if (!(format instanceof F16)) {
    const underflows = exponentOf(numerator)
      .sub(exponentOf(denominator))
      .lt(1 - format.bias - format.digits, true);
    size = least.where(away, zero).where(underflows, size);
  }
  const ofNumbers = sign.invalid.where(
    isZero.and(isInfinite),
    infinity.where(isInfinite, zero.where(isZero, size)).withSignOf(sign),
  );
  return numerator.quieted.where(numerator.isNaN(), denominator.quieted.where(denominator.isNaN(), ofNumbers));
}

const guardedFixUp = <T extends Real<T>>(Format: FormatClass<T>, scaling: Scaling): Operation =>
  onFloats(Format, (operands, format) => {
    const [quotient, denominator, numerator] = operands;
    const isExtraordinary = isExtreme(denominator, format, scaling).or(isExtreme(numerator, format, scaling));
    const usual = format.pack(quotient.withSignOf(numerator.bitwise('xor', denominator)));
    const shortcut = { isRare: isExtraordinary.or(quotient.isFinite().not()), usual };
    return format.unpack(
      onExtremes('fix up', format, operands, shortcut, (values) => format.pack(fixUp(values, format))),
    );
  });

export const divisionSteps = (): ByOp => ({
  v_div_scale_f32: scaleOperand(F32, OF_SINGLES),
  v_div_scale_f64: scaleOperand(F64, OF_DOUBLES),
  v_div_fmas_f32: finishSingle,
  v_div_fmas_f64: finishDouble,
  v_div_fixup_f16: onFloats(F16, fixUp),
  v_div_fixup_legacy_f16: onFloats(F16, fixUp),
  v_div_fixup_f32: guardedFixUp(F32, OF_SINGLES),
  v_div_fixup_f64: guardedFixUp(F64, OF_DOUBLES),
});
