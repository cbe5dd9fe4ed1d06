/** Turns functions on floats into operations, which read the sources and apply `omod` and `clamp` to the result. */
import type { Real } from '../lanes/real.js';
import type { Word } from '../lanes/word.js';
import type { Context, Operation } from '../operation.js';
import type { Format, FormatClass } from './formats.js';
import type { Precision } from './mode.js';

export const FLUSH: Partial<Precision> = { flushesInputs: true, flushesOutputs: true };

/** By the value of `omod`. */
const OUTPUT_FACTORS = [1, 2, 4, 0.5];

/** Before gfx12, `omod` is ignored in IEEE mode and where subnormal results are kept. */
export const appliesOmod = ({ flushesOutputs }: Precision, { modifiers, mode, isa }: Context): boolean =>
  !!modifiers.omod && (isa.has('fixed-ieee-mode') || (flushesOutputs && !mode.ieee));

export function floatResult<T extends Real<T>>(format: Format<T>, value: T, context: Context): Word[] {
  const { modifiers, mode } = context;
  let result = value;
  if (appliesOmod(format.precision, context)) {
    const scaled = format.mul(format.round(result), value.like(OUTPUT_FACTORS[modifiers.omod ?? 0]));
    // Adding zero turns -0 into +0, as the hardware does.
    result = format.flush(format.round(scaled)).add(0);
  }
  if (modifiers.clamp) {
    const clamped = result.atMost(1);
    result = mode.clampsNaN ? clamped.where(result.gt(0), 0) : value.like(0).where(result.le(0), clamped);
  }
  return format.write(result);
}

export type FloatFunction<T extends Real<T>> = (values: T[], format: Format<T>, context: Context) => T;

/** An operation whose sources and result have one format. */
export const onFloats =
  <T extends Real<T>>(Format: FormatClass<T>, compute: FloatFunction<T>, overrides?: Partial<Precision>): Operation =>
  (sources, context) => {
    const format = new Format(context, overrides);
    const values = sources.map((source) => format.read(source));
    return floatResult(format, compute(values, format, context), context);
  };
