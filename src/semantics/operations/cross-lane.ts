/** Operations in which a lane takes a value from another. */
import { type DppPattern, dppArgument, dppControlsOf, findDppControl, LAST_QUAD_PERM } from '../../isa/dpp.js';
import { Long } from '../lanes/long.js';
import { Bool, type Word, word } from '../lanes/word.js';
import type { ByOp, Context, Operation } from '../operation.js';

/** The lane with number `index` in this lane's group of `size`. */
const inGroup = (lane: Word, size: number, index: Word): Word => index.merge(lane, size - 1);

/** The field of `selectors` that belongs to this lane's place in its group of `size`. */
const selectorOf = (lane: Word, size: number, selectors: number): Word =>
  word(selectors).shr(lane.and(size - 1).mul(Math.log2(size)));

type Pattern = (lane: Word, argument: number, last: number) => [from: Word, exists?: Bool];

const DPP_PATTERNS: Record<DppPattern, Pattern> = {
  row_shl: (lane, count) => [lane.add(count), lane.and(15).lt(16 - count, true)],
  row_shr: (lane, count) => [lane.sub(count), lane.and(15).ge(count, true)],
  row_ror: (lane, count) => [inGroup(lane, 16, lane.sub(count))],
  row_mirror: (lane) => [lane.xor(15)],
  row_half_mirror: (lane) => [lane.xor(7)],
  row_bcast: (lane, from) => [from === 15 ? lane.and(~15).sub(1) : word(31), lane.gt(from, true)],
  wave_shl: (lane, _, last) => [lane.add(1), lane.ne(last)],
  wave_rol: (lane) => [lane.add(1)],
  wave_shr: (lane) => [lane.sub(1), lane.ne(0)],
  wave_ror: (lane) => [lane.sub(1)],
  row_newbcast: (lane, index) => [inGroup(lane, 16, word(index))],
  row_share: (lane, index) => [inGroup(lane, 16, word(index))],
  row_xmask: (lane, mask) => [lane.xor(mask)],
};

export interface DppRoute {
  /** The lane that the moved source comes from, modulo the size of the wave. */
  readonly from: Word;
  /** Where this is false, the source is zero. */
  readonly isValid: Bool;
  /** Where this is false, the lane keeps its old results. */
  readonly writes: Bool;
}

/** Undefined for an instruction without DPP. */
export function dppRoute({ modifiers, lane, isa, isActive }: Context): DppRoute | undefined {
  const { dpp_ctrl, dpp8, fi, bound_ctrl, row_mask = 15, bank_mask = 15 } = modifiers;
  const always = Bool.of(true);
  if (dpp8 !== undefined) {
    const from = inGroup(lane, 8, selectorOf(lane, 8, dpp8));
    return { from, isValid: fi ? always : isActive(from), writes: always };
  }
  if (dpp_ctrl === undefined) return undefined;
  const control = dpp_ctrl > LAST_QUAD_PERM ? findDppControl(dppControlsOf(isa), dpp_ctrl) : undefined;
  const [from, exists = always] = control
    ? DPP_PATTERNS[control.name](lane, dppArgument(control, dpp_ctrl), isa.wavefrontSize - 1)
    : [inGroup(lane, 4, selectorOf(lane, 4, dpp_ctrl))];
  const isValid = fi ? exists : exists.and(isActive(from));
  const isIn = (mask: number, index: Word) => (mask === 15 ? always : word(mask).bit(index));
  const isEnabled = isIn(row_mask, lane.shr(4)).and(isIn(bank_mask, lane.field(2, 2)));
  return { from, isValid, writes: bound_ctrl ? isEnabled : isEnabled.and(isValid) };
}

/** Here the first bit of `op_sel` allows reading an inactive lane, and the second makes one read as zero. */
const withinRows =
  (otherRow: number): Operation =>
  (sources, { lane, modifiers: { op_sel = 0 }, sourceIn, isActive }) => {
    const [, [first], [second]] = sources;
    const isVariable = sources.length === 3;
    const selector = isVariable ? first : new Long(first, second).shr(lane.and(15).shl(2)).low;
    const from = inGroup(lane, 16, selector).xor(otherRow);
    if (op_sel & 1) return sourceIn(from, 0);
    return isActive(from).select(sourceIn(from, 0), op_sel & 2 ? 0 : sources[sources.length - 1][0]);
  };

/** The lanes of the source without `bit` trade values with the lanes of the result that have it. */
const swapRows =
  (bit: number): Operation =>
  ([[source], [result]], { lane, sourceIn, areSame }) => {
    const [isUpper, partner] = [lane.and(bit).ne(0), lane.xor(bit)];
    if (areSame(0, 1)) return new Array<Word>(2).fill(sourceIn(partner, 0));
    return [isUpper.select(sourceIn(partner, 0), result), isUpper.select(source, sourceIn(partner, 1))];
  };

/** `choose` gives a lane's source. One that would lie outside the lane's group is the lane itself. */
const withinGroups =
  (choose: (lane: Word, argument: Word, first: Word, size: Word) => [from: Word, exists: Bool]): Operation =>
  ([, [argument], [size]], { lane, sourceIn }) => {
    const [from, exists] = choose(lane, argument, lane.and(size.neg()), size);
    return sourceIn(exists.select(from, lane), 0);
  };

function swizzledLane(pattern: number, { lane, isa }: Context): Word {
  const [low, middle, high] = [0, 5, 10].map((shift) => (pattern >> shift) & 31);
  if (pattern < 0x8000) return inGroup(lane, 32, lane.and(low).or(middle).xor(high));
  if (pattern < 0xc000 || !isa.has('swizzle-fft')) return inGroup(lane, 4, selectorOf(lane, 4, pattern));
  if (pattern < 0xe000) return inGroup(lane, 32, lane.merge(lane.add(high & 1 ? -middle : middle), low));
  return inGroup(lane, 32, lane.reverseBits().shr(27).shr(word(low).countOnes()).or(lane.and(low)));
}

const ifActive = (from: Word, source: number, { isActive, sourceIn }: Context): Word =>
  isActive(from).select(sourceIn(from, source), 0);

/** The lane that a permute's byte address names. */
const addressedLane = (address: Word, { lane, isa, modifiers }: Context): Word =>
  inGroup(lane, isa.has('permute-within-halves') ? 32 : isa.wavefrontSize, address.add(modifiers.offset ?? 0).shr(2));

export const crossLaneOperations = (): ByOp => ({
  v_readlane_b32: ([, [lane]], { sourceIn }) => sourceIn(lane, 0),
  v_readfirstlane_b32: (_, { sourceIn, firstActiveLane }) => sourceIn(firstActiveLane(), 0),
  v_permlane16_b32: withinRows(0),
  v_permlanex16_b32: withinRows(16),
  v_permlane16_var_b32: withinRows(0),
  v_permlanex16_var_b32: withinRows(16),
  v_permlane64_b32: (_, { lane, sourceIn }) => sourceIn(lane.xor(32), 0),
  v_permlane16_swap_b32: swapRows(16),
  v_permlane32_swap_b32: swapRows(32),
  v_permlane_bcast_b32: withinGroups((_, index, first, size) => [first.or(index.and(size.sub(1))), Bool.of(true)]),
  v_permlane_up_b32: withinGroups((lane, count, first) => [lane.sub(count), lane.sub(first).ge(count)]),
  v_permlane_down_b32: withinGroups((lane, count, first, size) => [
    lane.add(count),
    first.add(size).sub(lane).gt(count),
  ]),
  v_permlane_xor_b32: withinGroups((lane, mask, first, size) => [lane.xor(mask), lane.xor(mask).lt(first.add(size))]),
  v_permlane_idx_gen_b32: ([[index], [size]], { lane }) => index.and(63).merge(lane, size.sub(1)).shl(2),
  ds_swizzle_b32: (_, context) => ifActive(swizzledLane(context.modifiers.offset ?? 0, context), 0, context),
  ds_bpermute_b32: ([[address]], context) => ifActive(addressedLane(address, context), 1, context),
  ds_bpermute_fi_b32: ([[address]], context) => context.sourceIn(addressedLane(address, context), 1),
  ds_permute_b32: ([[address], [data]], context) => context.send(data, addressedLane(address, context)),
});
