/** The vector ALU's moves, logic, shifts and bit fields. */
import { Long } from '../lanes/long.js';
import { type Word, word } from '../lanes/word.js';
import {
  type ByOp,
  fieldsOf,
  forAll,
  forEach,
  type Operation,
  onLongs,
  onWords,
  packFields,
  reversed,
  SIGNS,
} from '../operation.js';
import { extractField, firstOneFromBottom, firstOneFromTop, firstUnlikeSign, LOGIC, lowOnes } from './bits.js';

const move: Operation = ([a]) => a;
const swap: Operation = ([a, b]) => [...a, ...b];
const choose = onWords((a, b, condition) => b.merge(a, condition));

/** Bit `i` of `table` is the result where the inputs' bits, first input highest, spell `i`. */
function truthTable(table: number, [first, ...others]: readonly Word[]): Word {
  if (!first) return word(table & 1 ? -1 : 0);
  const size = 2 ** others.length;
  const [whenClear, whenSet] = [table & (2 ** size - 1), table >> size];
  if (whenClear === whenSet) return truthTable(whenSet, others);
  return truthTable(whenSet, others).merge(truthTable(whenClear, others), first);
}

const lookUpBits: Operation = ([[a], [b], c], { modifiers }) =>
  truthTable(modifiers.bitop3 ?? 0, [a, b, c?.[0] ?? word(0)]);

/** Selectors 0 to 7 are the bytes, 8 to 11 the signs of the halves, 12 is zeros, and the rest are ones. */
function pickByte(bytes: Long, selector: Word): Word {
  const sign = bytes.shr(selector.shl(4).add(15)).low.bit(0).mask;
  const special = selector.lt(12).select(sign, selector.ne(12).mask);
  return selector.lt(8).select(bytes.shr(selector.shl(3)).low, special);
}

/** How many of the lanes below this one have their bit set in the half of a mask that starts at lane `first`. */
const countBelow =
  (first: number): Operation =>
  ([[mask], [addend]], { lanesBelow }) =>
    mask
      .and(first === 0 ? lanesBelow.low : lanesBelow.high)
      .countOnes()
      .add(addend);

/** Before gfx11 the assembler takes `op_sel` here, and no manual says what it does. */
const align =
  (bitsOf: (count: Word) => Word): Operation =>
  ([[high], [low], [count]], { modifiers, isa, unsupported }) =>
    modifiers.op_sel && !isa.has('true16')
      ? unsupported('op_sel on v_alignbit_b32 and v_alignbyte_b32')
      : new Long(low, high).shr(bitsOf(count)).low;

const SHIFTS: ByOp = {
  v_lshl_b32: onWords((a, count) => a.shl(count)),
  v_lshr_b32: onWords((a, count) => a.shr(count)),
  v_ashr_i32: onWords((a, count) => a.shrSigned(count)),
  v_lshl_b16: onWords((a, count) => a.shl(count.and(15))),
  v_lshr_b16: onWords((a, count) => a.field(0, 16).shr(count.and(15))),
  v_ashr_i16: onWords((a, count) => a.field(0, 16, true).shrSigned(count.and(15))),
  v_lshl_b64: onLongs((a, count) => a.shl(count.low)),
  v_lshr_b64: onLongs((a, count) => a.shr(count.low)),
  v_ashr_i64: onLongs((a, count) => a.shr(count.low, true)),
};

/** One step of a linear feedback shift register. */
export const nextRandom = (seed: Word): Word => seed.shl(1).xor(seed.isNegative.select(197, 0));

export const bitwiseOperations = (): ByOp => ({
  ...forAll(['b16', 'b32'], (type) => ({
    [`v_mov_${type}`]: move,
    [`v_swap_${type}`]: swap,
    [`v_cndmask_${type}`]: choose,
    [`v_not_${type}`]: onWords((a) => a.not()),
    [`v_bitop3_${type}`]: lookUpBits,
    ...forEach(LOGIC, (name, logic) => ({ [`v_${name}_${type}`]: onWords(logic) })),
  })),
  ...forEach(SHIFTS, (op, shift) => ({ [op]: shift, [op.replace(/_(?=.\d+$)/, 'rev_')]: reversed(shift) })),
  v_mov_b64: move,
  v_accvgpr_mov_b32: move,
  v_accvgpr_read_b32: move,
  v_accvgpr_write_b32: move,
  v_bitop2_b32: lookUpBits,
  v_or3_b32: onWords((a, b, c) => a.or(b).or(c)),
  v_xor3_b32: onWords((a, b, c) => a.xor(b).xor(c)),
  v_and_or_b32: onWords((a, b, c) => a.and(b).or(c)),
  v_lshl_or_b32: onWords((a, b, c) => a.shl(b).or(c)),
  v_bfi_b32: onWords((mask, a, b) => a.merge(b, mask)),
  v_bfm_b32: onWords((width, offset) => lowOnes(width).shl(offset)),
  ...forEach(SIGNS, (sign, signed) => ({
    [`v_bfe_${sign}32`]: onWords((a, offset, width) => extractField(a, offset, width.and(31), signed)),
  })),
  v_alignbit_b32: align((count) => count.and(31)),
  v_alignbyte_b32: align((count) => count.and(3).shl(3)),
  v_perm_b32: onWords((high, low, selectors) =>
    packFields(
      fieldsOf(selectors, 8).map((selector) => pickByte(new Long(low, high), selector)),
      8,
    ),
  ),
  v_bfrev_b32: onWords((a) => a.reverseBits()),
  v_clz_i32_u32: onWords(firstOneFromTop),
  v_ctz_i32_b32: onWords(firstOneFromBottom),
  v_cls_i32: onWords(firstUnlikeSign),
  v_bcnt_u32_b32: onWords((a, addend) => a.countOnes().add(addend)),
  v_mbcnt_lo_u32_b32: countBelow(0),
  v_mbcnt_hi_u32_b32: countBelow(32),
  v_prng_b32: onWords(nextRandom),
});
