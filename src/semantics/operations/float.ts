/** Arithmetic on floats. The scalar ALU's is the same as the vector ALU's. */
import { BF16, F16, F32, F64, type Format, type FormatClass, fractionAndExponent } from '../float/formats.js';
import { type Extreme, legacyExtreme, numberExtreme, strictExtreme } from '../float/order.js';
import { appliesOmod, FLUSH, type FloatFunction, floatResult, onFloats } from '../float/results.js';
import type { Real, Single } from '../lanes/real.js';
import { type ByOp, type Context, forAll, forEach, type Operation, packHalves, reversed } from '../operation.js';

type Choice<T> = (extreme: Extreme, a: T, b: T, context: Context) => T;

/** `min` and `max` are the words in the names of this family, and `type` is what ends them. */
function extremes<T extends Real<T>>(Format: FormatClass<T>, [min, max, type]: string[], choose: Choice<T>): ByOp {
  const on =
    (compute: FloatFunction<T>): Operation =>
    (sources, context) => {
      const { precision } = new Format(context);
      const flushesInputs = context.isa.has('min-max-flush') && precision.flushesInputs;
      const flushesOutputs = appliesOmod(precision, context);
      return onFloats(Format, compute, { flushesInputs, flushesOutputs })(sources, context);
    };
  const chain = (...order: Extreme[]) =>
    on(([first, ...others], _, context) => others.reduce((a, b, i) => choose(order[i], a, b, context), first));
  const median = on(([a, b, c], _, context) => {
    const [least, most] = (['min', 'max'] as const).map((extreme) => (x: T, y: T) => choose(extreme, x, y, context));
    const top = most(most(a, b), c);
    const ofOthers = most(b, c).where(top.eq(a), most(a, c).where(top.eq(b), most(a, b)));
    return least(least(a, b), c).where(a.isNaN().or(b.isNaN()).or(c.isNaN()), ofOthers);
  });
  return {
    [`s_${min}_${type}`]: chain('min'),
    [`s_${max}_${type}`]: chain('max'),
    [`v_${min}_${type}`]: chain('min'),
    [`v_${max}_${type}`]: chain('max'),
    [`v_${min}3_${type}`]: chain('min', 'min'),
    [`v_${max}3_${type}`]: chain('max', 'max'),
    [`v_${min}${max}_${type}`]: chain('min', 'max'),
    [`v_${max}${min}_${type}`]: chain('max', 'min'),
    ...(min === 'min' && { [`v_med3_${type}`]: median }),
  };
}

function fractionalPart<T extends Real<T>>([value]: T[], format: Format<T>): T {
  const fraction = format.add(value, value.round('floor').neg()).atMost(1 - 2 ** -format.digits);
  return value.invalid.where(value.isInfinite(), fraction);
}

function arithmetic<T extends Real<T>>(type: string, Format: FormatClass<T>): ByOp {
  const on = (compute: FloatFunction<T>) => onFloats(Format, compute);
  const subtract = on(([a, b], format) => format.sub(a, b));
  const fma = on(([a, b, c], format) => format.fma(a, b, c));
  const onBothUnits: ByOp = {
    add: on(([a, b], format) => format.add(a, b)),
    sub: subtract,
    subrev: reversed(subtract),
    mul: on(([a, b], format) => format.mul(a, b)),
    fma,
    fmac: fma,
    fmaak: fma,
    fmamk: fma,
    ...forEach({ ceil: 'ceil', floor: 'floor', trunc: 'trunc', rndne: 'nearest' } as const, (name, direction) => ({
      [name]: on(([a]) => a.round(direction)),
    })),
  };
  const isOrdinary = (value: T) => value.isFinite().and(value.ne(0));
  return {
    ...forEach(onBothUnits, (name, operation) => ({
      [`v_${name}_${type}`]: operation,
      [`s_${name}_${type}`]: operation,
    })),
    ...extremes(Format, ['min', 'max', type], (extreme, a, b, { mode, isa }) =>
      // gfx1170 has no IEEE bit, and keeps only the scalar forms of these, which then follow IEEE 754-2008.
      legacyExtreme(extreme, a, b, mode.ieee || isa.has('gfx1170'), isa.has('min-max-second-nan')),
    ),
    ...extremes(Format, ['min', 'max', `num_${type}`], numberExtreme),
    ...extremes(Format, ['minimum', 'maximum', type], strictExtreme),
    [`v_fract_${type}`]: on(fractionalPart),
    [`v_ldexp_${type}`]: ([value, [exponent]], context) => {
      const format = new Format(context);
      const power = format instanceof F16 ? exponent.field(0, 16, true) : exponent;
      return floatResult(format, format.scale(format.read(value), power), context);
    },
    [`v_frexp_mant_${type}`]: on(([a], format) =>
      format.fromDouble(fractionAndExponent(a.toDouble())[0]).where(isOrdinary(a), a),
    ),
    [`v_frexp_exp_${type === 'f16' ? 'i16' : 'i32'}_${type}`]: ([source], context) => {
      const value = new Format(context).read(source);
      return isOrdinary(value).select(fractionAndExponent(value.toDouble())[1], 0);
    },
  };
}

/** The product is rounded before the sum, and nothing subnormal survives. */
export const unfused: FloatFunction<Single> = ([a, b, c], format) =>
  format.add(format.flush(format.round(format.mul(a, b))), c);

/** By Direct3D 9's rule, zero times anything is zero. */
const hasZeroFactor = ([a, b]: Single[]) => a.eq(0).or(b.eq(0));
const zeroRuleProduct: FloatFunction<Single> = (values, format) =>
  values[0].like(0).where(hasZeroFactor(values), format.mul(values[0], values[1]));

/** Chooses by the axis of a direction's largest component, and by that component's sign. */
const onCubeFace = (choices: (x: Single, y: Single, z: Single) => (Single | number)[]): Operation =>
  onFloats(
    F32,
    ([x, y, z]) => {
      const values = choices(x, y, z).map((each) => (typeof each === 'number' ? x.like(each) : each));
      const [alongX, alongY, alongZ] = [x, y, z].map((axis, i) => values[2 * i + 1].where(axis.lt(0), values[2 * i]));
      const isZ = z.abs().ge(x.abs()).and(z.abs().ge(y.abs()));
      return alongZ.where(isZ, alongY.where(y.abs().ge(x.abs()), alongX));
    },
    FLUSH,
  );

/** The product is +0, so an addend of -0 is lost. LLVM folds it so, though the later manuals give the addend. */
const zeroRuleFma = onFloats(
  F32,
  ([a, b, c], format) => {
    const [x, y] = [a, b].map((factor) => factor.like(0).where(hasZeroFactor([a, b]), factor));
    return format.fma(x, y, c);
  },
  FLUSH,
);
const zeroRuleMad = onFloats(
  F32,
  (values, format, context) => format.add(format.flush(zeroRuleProduct(values, format, context)), values[2]),
  FLUSH,
);

export const floatOperations = (): ByOp => ({
  ...arithmetic('f16', F16),
  ...arithmetic('bf16', BF16),
  ...arithmetic('f32', F32),
  ...arithmetic('f64', F64),
  ...forAll(['mad', 'mac', 'madak', 'madmk'], (name) => ({
    [`v_${name}_f32`]: onFloats(F32, unfused, FLUSH),
    [`v_${name}_f16`]: onFloats(F16, unfused, FLUSH),
  })),
  v_fma_legacy_f16: onFloats(F16, ([a, b, c], format) => format.fma(a, b, c)),
  v_mad_legacy_f16: onFloats(F16, unfused, FLUSH),
  v_mad_legacy_f32: zeroRuleMad,
  v_mac_legacy_f32: zeroRuleMad,
  v_mul_dx9_zero_f32: onFloats(F32, zeroRuleProduct),
  v_fma_dx9_zero_f32: zeroRuleFma,
  v_fmac_dx9_zero_f32: zeroRuleFma,
  v_min_legacy_f32: onFloats(F32, ([a, b]) => b.atMost(a)),
  v_max_legacy_f32: onFloats(F32, ([a, b]) => a.where(a.ge(b), b)),
  v_mullit_f32: onFloats(F32, (values, format, context) =>
    zeroRuleProduct(values, format, context).where(
      values[1].gt(-format.greatest).and(values[2].gt(0)),
      -format.greatest,
    ),
  ),
  v_pack_b32_f16: (sources, context) => {
    const format = new F16(context);
    const { flushesInputs, flushesOutputs } = format.precision;
    const isPlain = !flushesInputs && !flushesOutputs && !context.modifiers.clamp;
    const [[low], [high]] = isPlain ? sources : sources.map((half) => floatResult(format, format.read(half), context));
    return packHalves(low, high);
  },
  v_cubeid_f32: onCubeFace(() => [0, 1, 2, 3, 4, 5]),
  v_cubesc_f32: onCubeFace((x, _, z) => [z.neg(), z, x, x, x, x.neg()]),
  v_cubetc_f32: onCubeFace((_, y, z) => [y.neg(), y.neg(), z, z.neg(), y.neg(), y.neg()]),
  v_cubema_f32: onCubeFace((...axes) => axes.flatMap((axis) => [axis.add(axis), axis.add(axis)])),
});
