/** Conversions among integers and the floats of 16 bits and more. */
import { BF16, F16, F32, F64, type FormatClass } from '../float/formats.js';
import { type Precision, Rounding } from '../float/mode.js';
import { floatResult } from '../float/results.js';
import { Double, type Real, Single } from '../lanes/real.js';
import { type Word, word } from '../lanes/word.js';
import { type ByOp, type Context, forAll, forEach, type Operation, packFields, SIGNS, wordsOf } from '../operation.js';
import { saturate } from './integer.js';

const between =
  <S extends Real<S>, T extends Real<T>>(From: FormatClass<S>, To: FormatClass<T>): Operation =>
  ([source], context) => {
    const format = new To(context);
    return floatResult(format, format.fromDouble(new From(context).read(source).toDouble()), context);
  };

/** The 16-bit formats compute in singles, so only `write` has anything to convert. */
const amongSingles =
  (From: FormatClass<Single>, To: FormatClass<Single>, overrides?: Partial<Precision>): Operation =>
  ([source], context) => {
    const value = new From(context).read(source);
    return floatResult(new To(context, overrides), value.quieted.where(value.isNaN(), value), context);
  };

/** Converts each of two sources to 16 bits. */
const pairOf =
  (convert: Operation): Operation =>
  (sources, context) =>
    packFields(
      sources.flatMap((source) => wordsOf(convert([source], context))),
      16,
    );

const fromSmallInteger =
  (To: FormatClass<Single>, read: (bits: Word) => Word, factor = 1): Operation =>
  ([[bits]], context) => {
    const value = Single.fromInteger(read(bits), true);
    return floatResult(new To(context), factor === 1 ? value : value.mul(factor), context);
  };

const toInteger =
  <T extends Real<T>>(From: FormatClass<T>, convert: (value: T) => Word): Operation =>
  ([source], context) =>
    convert(new From(context).read(source));

function withIntegers(sign: string, signed: boolean): ByOp {
  const toWord = <T extends Real<T>>(value: T) => value.toInteger(signed);
  const toShort = (value: Single) => saturate(value.toInteger(true), 16, signed);
  const toNormalized = (value: Single) => {
    const bounded = value
      .atLeast(signed ? -1 : 0)
      .atMost(1)
      .toDouble();
    return bounded
      .mul(signed ? 0x7fff : 0xffff)
      .round('nearest')
      .toInteger(true);
  };
  const wordToSingle: Operation = ([[bits]], context) => {
    const format = new F32(context);
    const isNearest = format.precision.rounding === Rounding.NearestEven;
    const value = isNearest ? Single.fromInteger(bits, signed) : format.fromDouble(Double.fromInteger(bits, signed));
    return floatResult(format, value, context);
  };
  return {
    ...forAll(['v', 's'], (unit) => ({
      [`${unit}_cvt_f32_${sign}32`]: wordToSingle,
      [`${unit}_cvt_${sign}32_f32`]: toInteger(F32, toWord),
    })),
    [`v_cvt_f64_${sign}32`]: ([[bits]], context) =>
      floatResult(new F64(context), Double.fromInteger(bits, signed), context),
    [`v_cvt_${sign}32_f64`]: toInteger(F64, toWord),
    [`v_cvt_f16_${sign}16`]: fromSmallInteger(F16, (bits) => bits.field(0, 16, signed)),
    [`v_cvt_${sign}16_f16`]: toInteger(F16, toShort),
    [`v_cvt_pk_${sign}16_f32`]: pairOf(toInteger(F32, toShort)),
    [`v_cvt_norm_${sign}16_f16`]: toInteger(F16, toNormalized),
    [`v_cvt_pk_norm_${sign}16_f16`]: pairOf(toInteger(F16, toNormalized)),
    [`v_cvt_pk_norm_${sign}16_f32`]: pairOf(toInteger(F32, toNormalized)),
  };
}

const insertByte: Operation = ([source, [index], [others]], context) => {
  const byte = saturate(new F32(context).read(source).round('nearest').toInteger(true), 8, false);
  return byte.shl(index.shl(3)).merge(others, word(0xff).shl(index.shl(3)));
};

const withoutOmod = (context: Context): Context => ({ ...context, modifiers: { ...context.modifiers, omod: 0 } });

function packedPair(To: FormatClass<Single>, rounding: Rounding): Operation {
  const convert = pairOf(amongSingles(F32, To, { rounding }));
  return (sources, context) => convert(sources, withoutOmod(context));
}

export const conversions = (): ByOp => ({
  ...forEach(SIGNS, withIntegers),
  ...forAll(['v', 's'], (unit) => ({
    [`${unit}_cvt_f16_f32`]: amongSingles(F32, F16),
    [`${unit}_cvt_f32_f16`]: amongSingles(F16, F32),
    [`${unit}_cvt_pk_rtz_f16_f32`]: packedPair(F16, Rounding.TowardZero),
  })),
  s_cvt_hi_f32_f16: ([[pair]], context) => amongSingles(F16, F32)([[pair.shr(16)]], context),
  v_cvt_f32_bf16: amongSingles(BF16, F32),
  v_cvt_pk_f16_f32: packedPair(F16, Rounding.NearestEven),
  v_cvt_pk_bf16_f32: packedPair(BF16, Rounding.NearestEven),
  v_cvt_f32_f64: between(F64, F32),
  v_cvt_f64_f32: between(F32, F64),
  v_cvt_floor_i32_f32: toInteger(F32, (value) => value.round('floor').toInteger(true)),
  v_cvt_nearest_i32_f32: toInteger(F32, (value) => value.toDouble().add(0.5).round('floor').toInteger(true)),
  v_cvt_off_f32_i4: fromSmallInteger(F32, (bits) => bits.field(0, 4, true), 1 / 16),
  ...forAll([0, 1, 2, 3], (index) => ({
    [`v_cvt_f32_ubyte${index}`]: fromSmallInteger(F32, (bits) => bits.field(8 * index, 8)),
  })),
  v_cvt_pk_u8_f32: insertByte,
  v_cvt_pkaccum_u8_f32: insertByte,
});
