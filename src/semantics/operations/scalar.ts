/** The scalar ALU's operations on integers. */
import { Long } from '../lanes/long.js';
import { Bool, type Word, word } from '../lanes/word.js';
import {
  type ByOp,
  fieldsOf,
  forAll,
  forEach,
  longOf,
  type Operation,
  onLongs,
  onWords,
  packFields,
  packHalves,
  type Results,
  SIGNS,
} from '../operation.js';
import {
  addWithCarry,
  differenceOverflows,
  extractField,
  extractLongField,
  firstOneFromBottom,
  firstOneFromTop,
  firstUnlikeSign,
  LOGIC,
  lowOnes,
  subtractWithBorrow,
  sumOverflows,
} from './bits.js';

const isNotZero = (words: readonly Word[]): Bool => words.reduce((a, b) => a.or(b)).ne(0);

/** Most operations set SCC if their result is not zero. */
function tested(value: Word | Long | readonly Word[]): Results {
  const words = value instanceof Long ? value.words : [value].flat();
  return [...words, isNotZero(words)];
}

const bitAt = (index: Word, size: number): Word[] => (size === 1 ? [word(1).shl(index)] : Long.of(1).shl(index).words);

const sum = (words: readonly Word[]): Word => words.reduce((a, b) => a.add(b));

/** Bit `4n` is set where any bit of quad `n` is. */
const occupiedQuads = (bits: Word): Word => bits.or(bits.shr(1)).or(bits.shr(2)).or(bits.shr(3)).and(0x11111111);

const quadMask = (words: readonly Word[]): Word =>
  packFields(
    words.flatMap((each) => fieldsOf(occupiedQuads(each), 4)),
    1,
  );

function doubleBits(half: Word): Word {
  const spread = (bits: Word, mask: number, i: number) => bits.or(bits.shl(8 >> i)).and(mask);
  return [0x00ff00ff, 0x0f0f0f0f, 0x33333333, 0x55555555].reduce(spread, half).mul(3);
}

const choose: Operation = ([a, b, [scc]]) => a.map((each, i) => each.merge(b[i], scc));

/** These are the same for one word and for two. */
const ofAnyWidth = (type: string): ByOp => ({
  [`s_mov_${type}`]: ([a]) => a,
  [`s_cmov_${type}`]: choose,
  [`s_cselect_${type}`]: choose,
  [`s_not_${type}`]: ([a]) => tested(a.map((each) => each.not())),
  [`s_wqm_${type}`]: ([a]) => tested(a.map((each) => occupiedQuads(each).mul(15))),
  [`s_quadmask_${type}`]: ([a]) => tested(a.map((_, i) => (i === 0 ? quadMask(a) : word(0)))),
  [`s_brev_${type}`]: ([a]) => a.map((each) => each.reverseBits()).reverse(),
  [`s_bcnt0_i32_${type}`]: ([a]) => tested(sum(a.map((each) => each.not().countOnes()))),
  [`s_bcnt1_i32_${type}`]: ([a]) => tested(sum(a.map((each) => each.countOnes()))),
  [`s_bitset0_${type}`]: ([[index], old]) => bitAt(index, old.length).map((bit, i) => old[i].andNot(bit)),
  [`s_bitset1_${type}`]: ([[index], old]) => bitAt(index, old.length).map((bit, i) => old[i].or(bit)),
  [`s_bitcmp0_${type}`]: ([a, [index]]) => isNotZero(bitAt(index, a.length).map((bit, i) => a[i].and(bit))).not(),
  [`s_bitcmp1_${type}`]: ([a, [index]]) => isNotZero(bitAt(index, a.length).map((bit, i) => a[i].and(bit))),
  ...forEach(LOGIC, (name, logic): ByOp => {
    const apply = (a: readonly Word[], b: readonly Word[]) => a.map((each, i) => logic(each, b[i]));
    return {
      [`s_${name}_${type}`]: ([a, b]) => tested(apply(a, b)),
      [`s_${name}_saveexec_${type}`]: ([a, exec]) => [...exec, ...[tested(apply(a, exec))].flat()],
      [`s_${name}_wrexec_${type}`]: ([a, exec]) => [...apply(a, exec), ...[tested(apply(a, exec))].flat()],
    };
  }),
});

const signedAdd = onWords((a, b) => [a.add(b), sumOverflows(a, b, a.add(b))]);
const multiply = onWords((a, b) => a.mul(b));

export const scalarOperations = (): ByOp => ({
  ...ofAnyWidth('b32'),
  ...ofAnyWidth('b64'),
  s_movk_i32: ([a]) => a,
  s_cmovk_i32: choose,

  s_add_co_u32: onWords((a, b) => addWithCarry(a, b)),
  s_sub_co_u32: onWords((a, b) => subtractWithBorrow(a, b)),
  s_add_co_ci_u32: onWords((a, b, scc) => addWithCarry(a, b, new Bool(scc))),
  s_sub_co_ci_u32: onWords((a, b, scc) => subtractWithBorrow(a, b, new Bool(scc))),
  s_add_co_i32: signedAdd,
  s_addk_co_i32: signedAdd,
  s_sub_co_i32: onWords((a, b) => [a.sub(b), differenceOverflows(a, b, a.sub(b))]),
  s_add_nc_u64: onLongs((a, b) => a.add(b)),
  s_sub_nc_u64: onLongs((a, b) => a.sub(b)),
  s_mul_i32: multiply,
  s_mulk_i32: multiply,
  s_mul_u64: onLongs((a, b) => a.mul(b)),
  s_abs_i32: onWords((a) => tested(a.abs())),
  s_absdiff_i32: onWords((a, b) => tested(a.sub(b).abs())),
  ...forAll([1, 2, 3, 4], (count) => ({
    [`s_lshl${count}_add_u32`]: onLongs((a, b) => {
      const { low, high } = a.shl(count).add(b);
      return [low, high.ne(0)];
    }),
  })),
  ...forEach(
    SIGNS,
    (sign, signed): ByOp => ({
      [`s_min_${sign}32`]: onWords((a, b) => [a.min(b, signed), a.lt(b, signed)]),
      [`s_max_${sign}32`]: ([[a], [b]], { isa }) => [
        a.max(b, signed),
        isa.has('max-tie-sets-scc') ? a.ge(b, signed) : a.gt(b, signed),
      ],
      [`s_mul_hi_${sign}32`]: onWords((a, b) => Long.product(a, b, signed).high),
      [`s_bfe_${sign}32`]: onWords((a, b) => tested(extractField(a, b, b.field(16, 7).min(32), signed))),
      [`s_bfe_${sign}64`]: onLongs((a, { low }) => tested(extractLongField(a, low, low.field(16, 7).min(64), signed))),
    }),
  ),

  s_lshl_b32: onWords((a, b) => tested(a.shl(b))),
  s_lshr_b32: onWords((a, b) => tested(a.shr(b))),
  s_ashr_i32: onWords((a, b) => tested(a.shrSigned(b))),
  s_lshl_b64: onLongs((a, b) => tested(a.shl(b.low))),
  s_lshr_b64: onLongs((a, b) => tested(a.shr(b.low))),
  s_ashr_i64: onLongs((a, b) => tested(a.shr(b.low, true))),
  s_bfm_b32: onWords((width, offset) => lowOnes(width).shl(offset)),
  s_bfm_b64: onWords((width, offset) => Long.of(-1).shl(width).not().shl(offset)),

  s_ctz_i32_b32: onWords(firstOneFromBottom),
  s_ctz_i32_b64: onLongs(firstOneFromBottom),
  s_ff0_i32_b32: onWords((a) => firstOneFromBottom(a.not())),
  s_ff0_i32_b64: ([a]) => firstOneFromBottom(longOf(a).not()),
  s_clz_i32_u32: onWords(firstOneFromTop),
  s_clz_i32_u64: onLongs(firstOneFromTop),
  s_cls_i32: onWords(firstUnlikeSign),
  s_cls_i32_i64: onLongs(firstUnlikeSign),

  s_sext_i32_i8: onWords((a) => a.field(0, 8, true)),
  s_sext_i32_i16: onWords((a) => a.field(0, 16, true)),
  s_bitreplicate_b64_b32: onWords((a) => fieldsOf(a, 16).map(doubleBits)),
  ...forEach({ ll: [0, 0], lh: [0, 16], hl: [16, 0], hh: [16, 16] }, (name, [first, second]) => ({
    [`s_pack_${name}_b32_b16`]: onWords((a, b) => packHalves(a.shr(first), b.shr(second))),
  })),
});
