/** The vector ALU's arithmetic on integers. With `clamp`, a result saturates. */
import { Long } from '../lanes/long.js';
import { Bool, type Word } from '../lanes/word.js';
import {
  type ByOp,
  type Context,
  fieldsOf,
  forEach,
  longOf,
  type Operation,
  onLongs,
  onWords,
  packFields,
  packHalves,
  reversed,
  SIGNS,
} from '../operation.js';
import { addWithCarry, subtractWithBorrow, sumOverflows } from './bits.js';

/** The nearest value of `width` bits to a signed word. */
export const saturate = (value: Word, width: number, signed: boolean): Word =>
  signed ? value.clampSigned(-(2 ** (width - 1)), 2 ** (width - 1) - 1) : value.clampSigned(0, 2 ** width - 1);

/** The nearest word to a signed long. */
function saturateLong({ low, high }: Long, signed: boolean): Word {
  const sign = high.shrSigned(31);
  return signed ? high.eq(low.shrSigned(31)).select(low, sign.xor(0x7fffffff)) : high.eq(0).select(low, sign.not());
}

export const toWord = (exact: Long, signed: boolean, { modifiers }: Context): Word =>
  modifiers.clamp ? saturateLong(exact, signed) : exact.low;

/** The end of the range that a signed overflow with this first operand passed. */
const signedLimit = ({ high }: Long): Long => new Long(high.shrSigned(31).not(), high.shrSigned(31).xor(0x7fffffff));

function addLongs(a: Long, b: Long, signed: boolean, { modifiers }: Context): Long {
  const sum = a.add(b);
  if (!modifiers.clamp) return sum;
  if (!signed) return Long.select(sum.lt(b), Long.of(-1), sum);
  return Long.select(sumOverflows(a.high, b.high, sum.high), signedLimit(a), sum);
}

const carrying =
  (compute: typeof addWithCarry, limit: number): Operation =>
  ([[a], [b], carryIn], { modifiers }) => {
    const [value, carry] = compute(a, b, carryIn && new Bool(carryIn[0]));
    return [modifiers.clamp ? carry.select(limit, value) : value, carry];
  };

const median = (a: Word, b: Word, c: Word, signed: boolean): Word =>
  a.min(b, signed).max(a.max(b, signed).min(c, signed), signed);

function ordering(type: string, width: number, signed: boolean): ByOp {
  const on = (compute: (...words: Word[]) => Word) =>
    onWords((...words) => compute(...words.map((each) => each.field(0, width, signed))));
  const addThen =
    (order: 'min' | 'max'): Operation =>
    (sources, { modifiers }) => {
      const [a, b, c] = sources.map(([each]) => each.field(0, width, signed));
      const exact = Long.extend(a, signed).add(Long.extend(b, signed));
      const sum = width === 32 ? saturateLong(exact, signed) : saturate(exact.low, width, signed);
      return modifiers.clamp ? sum[order](c, signed).max(0, signed) : sum[order](c, signed);
    };
  return {
    [`v_min_${type}`]: on((a, b) => a.min(b, signed)),
    [`v_max_${type}`]: on((a, b) => a.max(b, signed)),
    [`v_min3_${type}`]: on((a, b, c) => a.min(b, signed).min(c, signed)),
    [`v_max3_${type}`]: on((a, b, c) => a.max(b, signed).max(c, signed)),
    [`v_minmax_${type}`]: on((a, b, c) => a.min(b, signed).max(c, signed)),
    [`v_maxmin_${type}`]: on((a, b, c) => a.max(b, signed).min(c, signed)),
    [`v_med3_${type}`]: on((a, b, c) => median(a, b, c, signed)),
    [`v_add_min_${type}`]: addThen('min'),
    [`v_add_max_${type}`]: addThen('max'),
  };
}

function arithmetic(sign: string, signed: boolean): ByOp {
  const exactly =
    (compute: (...words: Word[]) => Long): Operation =>
    (sources, context) =>
      toWord(compute(...sources.map(([each]) => each)), signed, context);
  const long = (value: Word) => Long.extend(value, signed);
  const product = (a: Word, b: Word, width: number) =>
    Long.product(a.field(0, width, signed), b.field(0, width, signed), signed);
  // An unsigned product of halves may not fit a signed word, but it is never negative.
  const ofHalves =
    (compute: (...words: Word[]) => Word, mayBeNegative = true): Operation =>
    (sources, { modifiers }) => {
      if (!modifiers.clamp) return compute(...sources.map(([each]) => each));
      const exact = compute(...sources.map(([each]) => each.field(0, 16, signed)));
      return mayBeNegative ? saturate(exact, 16, signed) : exact.min(0xffff);
    };
  const subtract = exactly((a, b) => long(a).sub(long(b)));
  const subtractHalves = ofHalves((a, b) => a.sub(b));
  const wideMad: Operation = ([[a], [b], c], context) => {
    const [term, addend] = [Long.product(a, b, signed), longOf(c)];
    const sum = term.add(addend);
    // The carry is bit 64 of the exact sum.
    const carry = signed ? sum.high.isNegative.xor(sumOverflows(term.high, addend.high, sum.high)) : sum.lt(addend);
    return [addLongs(term, addend, signed, context), carry];
  };
  return {
    ...ordering(`${sign}32`, 32, signed),
    ...ordering(`${sign}16`, 16, signed),
    [`v_min_${sign}64`]: onLongs((a, b) => Long.select(a.lt(b, signed), a, b)),
    [`v_max_${sign}64`]: onLongs((a, b) => Long.select(a.lt(b, signed), b, a)),
    [`v_add_nc_${sign}32`]: exactly((a, b) => long(a).add(long(b))),
    [`v_sub_nc_${sign}32`]: subtract,
    [`v_subrev_nc_${sign}32`]: reversed(subtract),
    [`v_add_nc_${sign}16`]: ofHalves((a, b) => a.add(b)),
    [`v_sub_nc_${sign}16`]: subtractHalves,
    [`v_subrev_nc_${sign}16`]: reversed(subtractHalves),
    [`v_mul_lo_${sign}32`]: onWords((a, b) => a.mul(b)),
    [`v_mul_hi_${sign}32`]: onWords((a, b) => Long.product(a, b, signed).high),
    [`v_mul_${sign}32_${sign}24`]: exactly((a, b) => product(a, b, 24)),
    [`v_mul_hi_${sign}32_${sign}24`]: onWords((a, b) => product(a, b, 24).high),
    [`v_mad_${sign}32_${sign}24`]: exactly((a, b, c) => product(a, b, 24).add(long(c))),
    [`v_mad_${sign}32_${sign}16`]: exactly((a, b, c) => product(a, b, 16).add(long(c))),
    [`v_mad_${sign}16`]: ofHalves((a, b, c) => a.mul(b).add(c), signed),
    [`v_mad_legacy_${sign}16`]: ofHalves((a, b, c) => a.mul(b).add(c), signed),
    [`v_mad_co_${sign}64_${sign}32`]: wideMad,
    [`v_mad_nc_${sign}64_${sign}32`]: wideMad,
    [`v_cvt_${sign}32_${sign}16`]: onWords((a) => a.field(0, 16, signed)),
    [`v_cvt_pk_${sign}16_${sign}32`]: onWords((...pair) =>
      packFields(
        pair.map((each) => (signed ? saturate(each, 16, true) : each.min(0xffff))),
        16,
      ),
    ),
    [`v_sat_pk4_${sign}4_${sign}8`]: onWords((a) =>
      packFields(
        fieldsOf(a, 8, signed).map((byte) => saturate(byte, 4, signed)),
        4,
      ),
    ),
  };
}

const distance = (a: Word, b: Word): Word => a.max(b).sub(a.min(b));

/** A masked sum skips the fields that are zero in `reference`. */
function sumOfDistances(value: Word, reference: Word, width: number, isMasked = false): Word {
  const values = fieldsOf(value, width);
  const terms = fieldsOf(reference, width).map((each, i) =>
    isMasked ? each.eq(0).select(0, distance(values[i], each)) : distance(values[i], each),
  );
  return terms.reduce((a, b) => a.add(b));
}

const accumulate = (sum: Word, addend: Word, context: Context): Word =>
  toWord(Long.extend(sum).add(Long.extend(addend)), false, context);

const sad =
  (width: number, isMasked = false, shift = 0): Operation =>
  ([[a], [b], [c]], context) =>
    accumulate(sumOfDistances(a, b, width, isMasked).shl(shift), c, context);

/** The sums for the four windows of four bytes that start in the first word of `bytes`. */
const slidingSums = (bytes: readonly Word[], reference: Word, isMasked: boolean): Word[] =>
  [0, 8, 16, 24].map((shift) => sumOfDistances(longOf(bytes).shr(shift).low, reference, 8, isMasked));

const packedQuadSad =
  (isMasked: boolean): Operation =>
  ([bytes, [reference], addends], { modifiers }) => {
    const halves = addends.flatMap((each) => fieldsOf(each, 16));
    const exact = slidingSums(bytes, reference, isMasked).map((sum, i) => sum.add(halves[i]));
    const [w, x, y, z] = modifiers.clamp ? exact.map((sum) => sum.min(0xffff)) : exact;
    return [packHalves(w, x), packHalves(y, z)];
  };

export const integerOperations = (): ByOp => ({
  ...forEach(SIGNS, arithmetic),
  v_add_co_u32: carrying(addWithCarry, -1),
  v_add_co_ci_u32: carrying(addWithCarry, -1),
  v_sub_co_u32: carrying(subtractWithBorrow, 0),
  v_sub_co_ci_u32: carrying(subtractWithBorrow, 0),
  v_subrev_co_u32: reversed(carrying(subtractWithBorrow, 0)),
  v_subrev_co_ci_u32: reversed(carrying(subtractWithBorrow, 0)),
  v_add_nc_u64: ([a, b], context) => addLongs(longOf(a), longOf(b), false, context),
  v_sub_nc_u64: (sources, { modifiers }) => {
    const [a, b] = sources.map(longOf);
    return modifiers.clamp ? Long.select(a.lt(b), Long.of(0), a.sub(b)) : a.sub(b);
  },
  v_add3_u32: onWords((a, b, c) => a.add(b).add(c)),
  v_mul_lo_u16: ([[a], [b]], { modifiers }) =>
    modifiers.clamp ? a.field(0, 16).mul(b.field(0, 16)).min(0xffff) : a.mul(b),
  v_mul_u64: onLongs((a, b) => a.mul(b)),
  v_mad_u32: onWords((a, b, c) => a.mul(b).add(c)),
  v_xad_u32: onWords((a, b, c) => a.xor(b).add(c)),
  v_lshl_add_u32: onWords((a, b, c) => a.shl(b).add(c)),
  v_add_lshl_u32: onWords((a, b, c) => a.add(b).shl(c)),
  // The hardware takes a count above four for zero.
  v_lshl_add_u64: onLongs((a, b, c) => a.shl(b.low.and(7).le(4).select(b.low.and(7), 0)).add(c)),
  v_sat_pk_u8_i16: onWords((a) =>
    packFields(
      fieldsOf(a, 16, true).map((half) => saturate(half, 8, false)),
      8,
    ),
  ),
  v_lerp_u8: onWords((a, b, c) => {
    const halved = a.xor(b).shr(1).and(0x7f7f7f7f);
    return a.and(b).add(halved).add(a.xor(b).and(c).and(0x01010101));
  }),
  v_sad_u8: sad(8),
  v_sad_hi_u8: sad(8, false, 16),
  v_sad_u16: sad(16),
  v_sad_u32: sad(32),
  v_msad_u8: sad(8, true),
  v_qsad_pk_u16_u8: packedQuadSad(false),
  v_mqsad_pk_u16_u8: packedQuadSad(true),
  v_mqsad_u32_u8: ([bytes, [reference], addends], context) =>
    slidingSums(bytes, reference, true).map((sum, i) => accumulate(sum, addends[i], context)),
  // By the manuals these write half a register. LLVM takes the other half for zero.
  ...forEach(
    SIGNS,
    (sign, signed): ByOp => ({
      [`v_ashr_pk_${sign}8_i32`]: onWords((a, b, count) =>
        packFields(
          [a, b].map((each) => saturate(each.shrSigned(count), 8, signed)),
          8,
        ),
      ),
    }),
  ),
});
