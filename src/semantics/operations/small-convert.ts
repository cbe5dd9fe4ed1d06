/** Conversions to and from the floats of eight bits and fewer, and those that round stochastically. */
import { BF16, F16, F32, type Format, type FormatClass } from '../float/formats.js';
import { Rounding } from '../float/mode.js';
import { floatResult } from '../float/results.js';
import {
  fromScale,
  fromSmall,
  packElements,
  packedElement,
  SMALL_FORMATS,
  type SmallFormat,
  type SmallType,
  smallFormat,
  toSmall,
} from '../float/small.js';
import { Single } from '../lanes/real.js';
import type { Word } from '../lanes/word.js';
import { type ByOp, type Context, forAll, forEach, type Operation, packHalves } from '../operation.js';
import { nextRandom } from './bitwise.js';

interface WideType {
  readonly Format: FormatClass<Single>;
  readonly width: number;
}

const WIDE_TYPES: Readonly<Record<string, WideType>> = {
  f32: { Format: F32, width: 32 },
  f16: { Format: F16, width: 16 },
  bf16: { Format: BF16, width: 16 },
};

const SMALL_TYPES: readonly SmallType[] = ['fp8', 'bf8', 'fp6', 'bf6', 'fp4'];

/** How many values a conversion takes, by the word in its name. */
const COUNTS = { '': 1, pk_: 2, pk8_: 8, pk16_: 16, pk32_: 32 };

interface Conversion {
  readonly wide: WideType;
  readonly small: SmallType;
  readonly count: number;
  /** A source is a single whose exponent is the scale. The wide value is the small one times the scale. */
  readonly isScaled?: boolean;
}

const indices = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

const scaleOfSingle = ([bits]: readonly Word[]): Single => fromScale(bits.shr(23));

/** Where gfx1250 converts between singles and `fp8` with no scale, `clamp` chooses the format of its block scales. */
function formatOf({ wide, small }: Conversion, { isa, modifiers }: Context): SmallFormat {
  const isE5m3 = modifiers.clamp && isa.has('gfx1250') && small === 'fp8' && wide.width === 32;
  return isE5m3 ? SMALL_FORMATS.e5m3 : smallFormat(small, isa);
}

/** `value`, but no larger than `limit` if `origin` is finite. */
const keptFinite = (value: Single, origin: Single, limit: number): Single =>
  value.abs().atMost(limit).withSignOf(origin).where(origin.isFinite(), value.withSignOf(origin));

/** Applies the mode that saturates an overflow, which is for both kinds of 16-bit result. */
const saturated = (value: Single, origin: Single, format: Format<Single>, { mode }: Context): Single =>
  mode.saturatesHalves && !(format instanceof F32) ? keptFinite(value, origin, format.greatest) : value;

function widen(conversion: Conversion, words: readonly Word[], scale: Single | undefined, context: Context): Word[] {
  const { wide, count } = conversion;
  const from = formatOf(conversion, context);
  const to = new wide.Format(context, { rounding: Rounding.NearestEven });
  const elements = indices(count).flatMap((i) => {
    const value = fromSmall(from, packedElement(words, from.width, i));
    const scaled = scale ? saturated(value.mul(scale), value, to, context) : value;
    return to.write(scaled.invalid.where(scaled.isNaN(), scaled));
  });
  return packElements(elements, wide.width);
}

/** A source of less than a word is the byte or the half that a modifier chooses. SDWA and halves have done so already. */
const widening =
  (conversion: Conversion): Operation =>
  ([source, scale], context) => {
    const { byte_sel = 0, op_sel = 0 } = context.modifiers;
    const bits = conversion.count * SMALL_FORMATS[conversion.small].width;
    const index = conversion.isScaled ? op_sel & (32 / bits - 1) : byte_sel;
    const words = bits < 32 ? [source[0].shr(index * bits)] : source;
    return widen(conversion, words, conversion.isScaled ? scaleOfSingle(scale) : undefined, context);
  };

/** The random bits of each value. On gfx1250 two values share a word, which is taken to give the top of each fraction. */
function randomWords(seed: Word, count: number, { isa }: Context): Word[] {
  const words = [seed];
  while (words.length < count) words.push(nextRandom(words[words.length - 1]));
  return isa.has('gfx1250') && count > 1 ? words.flatMap(randomHalves) : words;
}

const randomHalves = (random: Word): Word[] => [random.shl(16), random.and(0xffff0000)];

/** Puts a result of one or two bytes into the part of its register that a modifier chooses. */
function insert(result: Word, bits: number, old: Word, { modifiers: { byte_sel, op_sel = 0 } }: Context): Word {
  const offset = 8 * (byte_sel ?? (op_sel >> 2) & (bits === 8 ? 3 : 2));
  return result.shl(offset).merge(old, (2 ** bits - 1) << offset);
}

/**
 * The values come from `inputs` sources in turn. The random bits follow, then the scale, and then the old result.
 * The manuals' pseudocode for stochastic rounding drops the carry into the exponent and then rounds to nearest. That
 * would bias the result, so this follows their prose: add, and cut off.
 */
const narrowing =
  (conversion: Conversion, inputs: number, isStochastic = false): Operation =>
  (sources, context) => {
    const { wide, count, isScaled } = conversion;
    const [from, to] = [new wide.Format(context), formatOf(conversion, context)];
    const rest = sources.slice(inputs);
    const randoms = isStochastic ? randomWords(rest.splice(0, 1)[0][0], count, context) : [];
    const factor = isScaled ? Single.of(1).div(scaleOfSingle(rest.splice(0, 1)[0])) : undefined;
    // Only as many random bits are used as the conversion drops.
    const usedBits = -1 << (32 - (from.digits - 1 - to.fractionBits));
    const saturates = context.mode.saturatesHalves;
    const losesInfinity = saturates && isScaled && to.nan !== undefined && context.isa.has('gfx1250');
    // The manual of RDNA 4 says that an infinity saturates too, but Mesa's developers found that it does not.
    const keepsInfinity = !context.isa.has('cdna3') && !context.isa.has('gfx1250');
    const codes = indices(count).map((i) => {
      const value = from.read([packedElement(sources[i % inputs], wide.width, Math.floor(i / inputs))]);
      let scaled = factor ? value.mul(factor).withSignOf(value) : value;
      if (losesInfinity) scaled = value.quieted.where(value.isInfinite(), scaled);
      return toSmall(to, scaled, { saturates, keepsInfinity, random: randoms.at(i)?.and(usedBits) });
    });
    const words = packElements(codes, to.width);
    return rest.length > 0 ? insert(words[0], count * to.width, rest[0][0], context) : words;
  };

const HALF: SmallFormat = {
  width: 16,
  fractionBits: 10,
  bias: 15,
  sign: 0x8000,
  greatest: 0x7bff,
  infinity: 0x7c00,
  nan: 0x7e00,
};

/** Rounds a single to 16 bits stochastically. */
function roundToHalf(To: FormatClass<Single>, source: readonly Word[], random: Word, context: Context): Word {
  const [from, to] = [new F32(context, { flushesOutputs: false }), new To(context)];
  const clamping = { ...context, modifiers: { clamp: context.modifiers.clamp } };
  const exact = from.unpack(floatResult(from, from.read(source), clamping));
  const value = saturated(exact, exact, to, context);
  const bits = To === F16 ? toSmall(HALF, value, { random }) : value.bits.add(random.shr(16)).shr(16);
  return to.write(value.quieted.where(value.isNaN(), to.unpack([bits])))[0];
}

/** The table names many conversions that no processor has. */
export const smallConversions = (): ByOp => ({
  ...forEach(WIDE_TYPES, (name, wide) =>
    forAll(SMALL_TYPES, (small) => ({
      ...forEach(COUNTS, (packing, count) => {
        const plain = { wide, small, count };
        const scaled = { ...plain, isScaled: true };
        const inputs = count === 2 && wide.width === 32 ? 2 : 1;
        return {
          [`v_cvt_${packing}${name}_${small}`]: widening(plain),
          [`v_cvt_${packing}${small}_${name}`]: narrowing(plain, inputs),
          [`v_cvt_sr_${packing}${small}_${name}`]: narrowing(plain, 1, true),
          [`v_cvt_scalef32_${packing}${name}_${small}`]: widening(scaled),
          [`v_cvt_scalef32_${packing}${small}_${name}`]: narrowing(scaled, inputs),
          [`v_cvt_scalef32_sr_${packing}${small}_${name}`]: narrowing(scaled, 1, true),
        };
      }),
      [`v_cvt_scalef32_2xpk16_${small}_${name}`]: narrowing({ wide, small, count: 32, isScaled: true }, 2),
    })),
  ),
  ...forEach(
    { f16: F16, bf16: BF16 },
    (name, To): ByOp => ({
      [`v_cvt_sr_${name}_f32`]: ([source, [random]], context) => roundToHalf(To, source, random, context),
      [`v_cvt_sr_pk_${name}_f32`]: (sources, context) => {
        const [low, high] = randomHalves(sources[2][0]).map((random, i) =>
          roundToHalf(To, sources[i], random, context),
        );
        return packHalves(low, high);
      },
    }),
  ),
});

/**
 * Sixteen lanes hold four scales each, for both halves of the wave. This gives the first of those lanes, the byte
 * that the low half takes, and how much further on the byte of the high half is.
 */
function chosenScales(width: number, context: Context): [lane: number, byte: number, step: number] {
  const { scale_sel = 0 } = context.modifiers;
  const [bit0, bit1, bit2, bit3] = indices(4).map((i) => (scale_sel >> i) & 1);
  if (width < 8) return bit2 ? [16 * bit0, bit1, 2] : [16 * bit0, 2 * bit1, 1];
  if (!bit3) return [16 * bit0, 2 * bit1 + bit2, 0];
  return bit2 ? context.unsupported(`scale_sel:${scale_sel}, which is reserved`) : [16 * bit1, 2 * bit1, 1];
}

const wideningWithSharedScale =
  (conversion: Conversion): Operation =>
  ([source, [own]], context) => {
    const { lane } = context;
    const [first, byte, step] = chosenScales(SMALL_FORMATS[conversion.small].width, context);
    const scales = own.expr.varies ? context.sourceIn(lane.and(15).or(first), 1) : own;
    const scale = lane.bit(4).select(scales.shr(8 * (byte + step)), scales.shr(8 * byte));
    return widen(conversion, source, fromScale(scale), context);
  };

/** These take their scale from another lane. */
export const sharedScaleConversions = (): ByOp =>
  forEach(WIDE_TYPES, (name, wide) =>
    forAll(SMALL_TYPES, (small) => {
      const count = SMALL_FORMATS[small].width === 6 ? 16 : 8;
      return { [`v_cvt_scale_pk${count}_${name}_${small}`]: wideningWithSharedScale({ wide, small, count }) };
    }),
  );
