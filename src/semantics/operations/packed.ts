/** Operations on pairs, on a mix of halves and singles, and dot products. */
import type { Modifiers, Op } from '../../isa/instruction.js';
import { BF16, F16, F32, type FormatClass } from '../float/formats.js';
import { IEEE_DEFAULT } from '../float/mode.js';
import { FLUSH, type FloatFunction, floatResult } from '../float/results.js';
import { Long } from '../lanes/long.js';
import type { Single } from '../lanes/real.js';
import type { Word } from '../lanes/word.js';
import { type ByOp, fieldsOf, forAll, type Operation, packHalves, wordsOf } from '../operation.js';
import { unfused } from './float.js';
import { toWord } from './integer.js';

const bitOf = (list: number | undefined, index: number): number => ((list ?? 0) >> index) & 1;

/** What the source at `index` gives to the low or the high element of the result. */
function elementOf(source: readonly Word[], index: number, isHigh: boolean, width: number, modifiers: Modifiers): Word {
  const chosen = bitOf(isHigh ? (modifiers.op_sel_hi ?? 7) : modifiers.op_sel, index);
  // A source of one register serves both elements of a pair of singles.
  const element = width === 16 ? source[0].shr(16 * chosen) : (source[chosen] ?? source[0]);
  return element.xor(bitOf(isHigh ? modifiers.neg_hi : modifiers.neg_lo, index) << (width - 1));
}

const packed =
  (operation: Operation, width: number): Operation =>
  (sources, context) => {
    const plain = { ...context, modifiers: { clamp: context.modifiers.clamp } };
    const [low, high] = [false, true].map((isHigh) => {
      const elements = sources.map((source, i) => [elementOf(source, i, isHigh, width, context.modifiers)]);
      return wordsOf(operation(elements, plain))[0];
    });
    return width === 16 ? packHalves(low, high) : [low, high];
  };

/** For these `clamp` turns a negative result into zero. */
const rectified =
  (operation: Operation): Operation =>
  (sources, context) => {
    const [result] = wordsOf(operation(sources, context));
    return context.modifiers.clamp ? result.max(0, true) : result;
  };

/** The packed form of each is named `v_pk_…`, without any `nc_`. */
const ELEMENTWISE = {
  16: `mad_i16 mad_u16 mul_lo_u16 add_nc_i16 add_nc_u16 sub_nc_i16 sub_nc_u16 lshlrev_b16 lshrrev_b16 ashrrev_i16
    min_i16 min_u16 max_i16 max_u16 min3_u16 max3_u16 add_min_i16 add_min_u16 add_max_i16 add_max_u16
    add_f16 mul_f16 fma_f16 fmac_f16 min_f16 max_f16 min_num_f16 max_num_f16 min3_num_f16 max3_num_f16
    minimum_f16 maximum_f16 minimum3_f16 maximum3_f16 add_bf16 mul_bf16 fma_bf16 min_num_bf16 max_num_bf16`,
  32: 'add_f32 mul_f32 fma_f32',
};

/** Each source is a single, or one of the 16-bit floats if its bit of `op_sel_hi` is set. */
const mixed =
  (Narrow: FormatClass<Single>, Result: FormatClass<Single>, isFused: boolean): Operation =>
  (sources, context) => {
    const [wide, narrow] = [new F32(context, isFused ? undefined : FLUSH), new Narrow(context)];
    const values = sources.map((source, i) => (bitOf(context.modifiers.op_sel_hi, i) ? narrow : wide).read(source));
    const compute: FloatFunction<Single> = isFused ? ([a, b, c]) => wide.fma(a, b, c) : unfused;
    // Unlike other results in bfloat16, this one follows the rounding mode of halves.
    const result = Result === F32 ? wide : new Result(context, { rounding: context.mode.halfAndDouble.rounding });
    return floatResult(result, compute(values, wide, context), context);
  };

/** The manuals leave the rounding open, and GPUs differ in the last bit. Here the terms are added as doubles. */
const floatDot =
  (Element: FormatClass<Single>, Result: FormatClass<Single>): Operation =>
  ([first, second, [addend]], context) => {
    const { modifiers, isa } = context;
    const flushes = isa.has('cdna2') || Result === BF16;
    const [element, result] = [Element, Result].map(
      (Each) => new Each(context, { ...IEEE_DEFAULT, ...(flushes && FLUSH) }),
    );
    // With a 16-bit result, `op_sel` is for the addend and the result alone.
    const choices = Result === F32 ? modifiers : {};
    const [low, high] = [false, true].map((isHigh) => {
      const [a, b] = [first, second].map((pair, i) => element.read([elementOf(pair, i, isHigh, 16, choices)]));
      return a.toDouble().mul(b.toDouble());
    });
    const start = result.read([addend.xor(bitOf(choices.neg_lo, 2) << 31)]);
    const sum = result.fromDouble(low.add(high).add(start.toDouble()));
    // From gfx11 on, `clamp` does nothing here.
    return floatResult(result, sum, { ...context, modifiers: isa.has('true16') ? {} : { clamp: modifiers.clamp } });
  };

/** Where the name leaves the signs open, `neg_lo` gives each source's. */
const integerDot =
  (width: number, signs: 'signed' | 'unsigned' | 'chosen'): Operation =>
  ([first, second, [addend]], context) => {
    const { modifiers } = context;
    const signed = signs !== 'unsigned';
    const [a, b] = [first, second].map((source, i) => {
      if (width !== 16) return fieldsOf(source[0], width, signs === 'chosen' ? !!bitOf(modifiers.neg_lo, i) : signed);
      return [false, true].map((isHigh) => elementOf(source, i, isHigh, 16, modifiers).field(0, 16, signed));
    });
    const sum = a.reduce(
      (total, each, i) => total.add(Long.extend(each.mul(b[i]), signed)),
      Long.extend(addend, signed),
    );
    return toWord(sum, signed, context);
  };

/** `find` gives the operation on one element. */
export const packedOperations = (find: (op: Op) => Operation): ByOp => ({
  ...forAll([16, 32] as const, (width) =>
    forAll(ELEMENTWISE[width].split(/\s+/), (name) => ({
      [`v_pk_${name.replace('nc_', '')}`]: packed(find(`v_${name}`), width),
    })),
  ),
  ...forAll(['min3_i16', 'max3_i16'], (name) => ({ [`v_pk_${name}`]: packed(rectified(find(`v_${name}`)), 16) })),
  v_pk_mov_b32: (sources, { modifiers }) => sources.map((source, i) => elementOf(source, i, false, 32, modifiers)),

  v_mad_mix_f32: mixed(F16, F32, false),
  v_fma_mix_f32: mixed(F16, F32, true),
  v_fma_mix_f32_bf16: mixed(BF16, F32, true),
  ...forAll(['lo', 'hi'], (half) => ({
    [`v_mad_mix${half}_f16`]: mixed(F16, F16, false),
    [`v_fma_mix${half}_f16`]: mixed(F16, F16, true),
    [`v_fma_mix${half}_bf16`]: mixed(BF16, BF16, true),
  })),

  v_dot2_f32_f16: floatDot(F16, F32),
  v_dot2acc_f32_f16: floatDot(F16, F32),
  v_dot2_f32_bf16: floatDot(BF16, F32),
  v_dot2acc_f32_bf16: floatDot(BF16, F32),
  v_dot2_f16_f16: floatDot(F16, F16),
  v_dot2_bf16_bf16: floatDot(BF16, BF16),
  ...forAll([16, 8, 4], (width) => ({
    [`v_dot${32 / width}_i32_i${width}`]: integerDot(width, 'signed'),
    [`v_dot${32 / width}c_i32_i${width}`]: integerDot(width, 'signed'),
    [`v_dot${32 / width}_u32_u${width}`]: integerDot(width, 'unsigned'),
    [`v_dot${32 / width}_i32_iu${width}`]: integerDot(width, 'chosen'),
  })),
});
