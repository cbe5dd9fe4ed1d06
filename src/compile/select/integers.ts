/** Arithmetic and logic on one word or two. */
import { CONSTANT_TYPES } from '../../codec/constants.js';
import type { Op as IsaOp, Operand, Register } from '../../isa/instruction.js';
import { shiftOf } from '../ir/fold/integers.js';
import { sourceOf } from '../ir/fold/parts.js';
import { signBits } from '../ir/known-bits.js';
import { type Node, Op } from '../ir/node.js';
import { isIn, Mark, part, wordConstant } from '../machine/code.js';
import { isInline } from './emit/legalize.js';
import { type Selector, ZERO } from './selector.js';

/** The scalar and the vector operation on one word. The vector shifts take their count first. */
const WORD_OPS: Partial<Record<Op, readonly [IsaOp, IsaOp]>> = {
  [Op.Add]: ['s_add_co_i32', 'v_add_nc_u32'],
  [Op.Sub]: ['s_sub_co_i32', 'v_sub_nc_u32'],
  [Op.Mul]: ['s_mul_i32', 'v_mul_lo_u32'],
  [Op.Shl]: ['s_lshl_b32', 'v_lshlrev_b32'],
  [Op.LShr]: ['s_lshr_b32', 'v_lshrrev_b32'],
  [Op.AShr]: ['s_ashr_i32', 'v_ashrrev_i32'],
  [Op.And]: ['s_and_b32', 'v_and_b32'],
  [Op.Or]: ['s_or_b32', 'v_or_b32'],
  [Op.Xor]: ['s_xor_b32', 'v_xor_b32'],
  [Op.UMin]: ['s_min_u32', 'v_min_u32'],
  [Op.UMax]: ['s_max_u32', 'v_max_u32'],
  [Op.SMin]: ['s_min_i32', 'v_min_i32'],
  [Op.SMax]: ['s_max_i32', 'v_max_i32'],
};

/** The last is gfx7's, which takes its count second. */
const LONG_SHIFTS: Partial<Record<Op, readonly [IsaOp, IsaOp, IsaOp]>> = {
  [Op.Shl]: ['s_lshl_b64', 'v_lshlrev_b64', 'v_lshl_b64'],
  [Op.LShr]: ['s_lshr_b64', 'v_lshrrev_b64', 'v_lshr_b64'],
  [Op.AShr]: ['s_ashr_i64', 'v_ashrrev_i64', 'v_ashr_i64'],
};

type Fusion = readonly [inner: Op, fused: IsaOp, applies?: (inner: Node) => boolean];

const fitsUnsigned24 = ({ args }: Node): boolean => args[0].most < 2 ** 24 && args[1].most < 2 ** 24;
const fitsSigned24 = ({ args }: Node): boolean => signBits(args[0]) > 8 && signBits(args[1]) > 8;

/** By the outer operation: `outer(inner(a, b), c)` is `fused(a, b, c)`. */
const FUSIONS: Partial<Record<Op, readonly Fusion[]>> = {
  [Op.Add]: [
    [Op.Shl, 'v_lshl_add_u32'],
    [Op.Mul, 'v_mad_u32_u24', fitsUnsigned24],
    [Op.Mul, 'v_mad_i32_i24', fitsSigned24],
    [Op.Mul, 'v_mad_u32'],
    [Op.Add, 'v_add3_u32'],
    [Op.Xor, 'v_xad_u32'],
  ],
  [Op.Shl]: [[Op.Add, 'v_add_lshl_u32']],
  [Op.Or]: [
    [Op.Shl, 'v_lshl_or_b32'],
    [Op.And, 'v_and_or_b32'],
    [Op.Or, 'v_or3_b32'],
  ],
  [Op.Xor]: [[Op.Xor, 'v_xor3_b32']],
  [Op.UMin]: [
    [Op.UMin, 'v_min3_u32'],
    [Op.UMax, 'v_maxmin_u32'],
  ],
  [Op.UMax]: [
    [Op.UMax, 'v_max3_u32'],
    [Op.UMin, 'v_minmax_u32'],
  ],
  [Op.SMin]: [
    [Op.SMin, 'v_min3_i32'],
    [Op.SMax, 'v_maxmin_i32'],
  ],
  [Op.SMax]: [
    [Op.SMax, 'v_max3_i32'],
    [Op.SMin, 'v_minmax_i32'],
  ],
};

const WORD = { type: CONSTANT_TYPES.i32 };

/** Whether a three-source instruction could read these with no move before it. In a loop, a move is made only once. */
export function needsNoMove(s: Selector, ...operands: Operand[]): boolean {
  const scalars = operands.filter((each) =>
    each.kind === 'constant' ? !isInline(each, WORD, s.isa) : isIn('s', each),
  );
  const literals = scalars.filter(({ kind }) => kind === 'constant').length;
  if (s.isa.has('vop3-literal')) return scalars.length <= 2 && literals <= 1;
  return scalars.length <= 1 && (literals === 0 || s.block.loop !== undefined);
}

function fuse(s: Selector, node: Node): boolean {
  const { op, args } = node;
  const isInner = (arg: Node) => arg.uses === 1 && arg.op >= Op.Add && arg.op <= Op.SMax;
  if (!isInner(args[0]) && !isInner(args[1])) return false;
  for (const [inner, fused, applies] of FUSIONS[op] ?? []) {
    for (let i = 0; i < (op === Op.Shl ? 1 : 2); i++) {
      const first = args[i];
      if (
        !s.isAbsorbable(first, inner) ||
        (first.file !== 'v' && inner !== Op.Shl) ||
        s.hasAbsorbed(first) ||
        !s.has(fused) ||
        applies?.(first) === false
      )
        continue;
      const uses = [s.operand(first.args[0]), s.operand(first.args[1]), s.operand(args[1 - i])];
      if (!needsNoMove(s, ...uses)) continue;
      s.absorb(node, fused, ...uses);
      return true;
    }
  }
  return false;
}

/** A field of a word, as a shift and a mask or as two shifts. */
function extractField(s: Selector, node: Node): boolean {
  const [inner, outer] = node.args;
  if (!outer.isConstant || !s.isAbsorbable(inner, node.op === Op.And ? Op.LShr : Op.Shl) || !inner.args[1].isConstant)
    return false;
  const [word, { imm: shift }] = inner.args;
  const isMask = node.op === Op.And;
  if (inner.file !== node.file || (isMask ? (outer.imm & (outer.imm + 1)) !== 0 : outer.imm < shift)) return false;
  const [offset, width] = isMask ? [shift, 32 - Math.clz32(outer.imm)] : [outer.imm - shift, 32 - outer.imm];
  const type = node.op === Op.AShr ? 'i32' : 'u32';
  if (node.file === 's') s.absorb(node, `s_bfe_${type}`, word, wordConstant(offset | (width << 16)));
  else s.absorb(node, `v_bfe_${type}`, word, wordConstant(offset), wordConstant(width));
  return true;
}

const complemented = ({ op, args }: Node): Node | undefined => (op === Op.Xor && args[1].is(-1) ? args[0] : undefined);

function selectLogic(s: Selector, node: Node): boolean {
  const { op, args, file } = node;
  if (complemented(node)) {
    s.become(node, file === 's' ? 's_not_b32' : 'v_not_b32', args[0]);
    return true;
  }
  for (let i = 0; i < 2; i++) {
    const inner = args[i];
    const other = args[1 - i];
    const plain = op !== Op.Xor && s.isAbsorbable(inner, Op.Xor) && inner.file === file && complemented(inner);
    if (plain && file === 's') s.absorb(node, op === Op.And ? 's_and_not1_b32' : 's_or_not1_b32', other, plain);
    else if (plain && op === Op.And) s.absorb(node, 'v_bfi_b32', plain, ZERO, other);
    else if (op === Op.Xor && file === 'v' && s.isAbsorbable(inner, Op.And)) {
      // Optimisers write a choice of bits as `((a ^ b) & mask) ^ b`.
      const at = inner.args.findIndex((each) => s.isAbsorbable(each, Op.Xor) && each.args.includes(other));
      if (at < 0) continue;
      const [a, b] = inner.args[at].args;
      s.absorb(node, 'v_bfi_b32', inner.args[1 - at], a === other ? b : a, other);
    } else continue;
    return true;
  }
  return false;
}

/** Before gfx9, every vector addition has a carry. */
export function addWords(s: Selector, stem: 'add' | 'sub', result: Register, a: Operand, b: Operand): void {
  if (s.has('v_add_nc_u32')) s.emit(stem === 'add' ? 'v_add_nc_u32' : 'v_sub_nc_u32', [result], [a, b]);
  else s.emit(`v_${stem}_co_u32`, [result, s.vcc], [a, b]);
}

function selectWord(s: Selector, node: Node): void {
  const { op, args, file } = node;
  const a = args[0];
  const b = args[1];
  if ((op === Op.And || op === Op.LShr || op === Op.AShr) && extractField(s, node)) return;
  if (op >= Op.And && op <= Op.Xor && selectLogic(s, node)) return;
  const { 0: scalar, 1: vector } = WORD_OPS[op] as readonly [IsaOp, IsaOp];
  if (file === 's') {
    const shifted =
      op === Op.Add && s.has('s_lshl1_add_u32')
        ? args.find((arg) => s.isAbsorbable(arg, Op.Shl) && arg.args[1].isConstant && arg.args[1].imm <= 4)
        : undefined;
    if (shifted) s.absorb(node, `s_lshl${shifted.args[1].imm}_add_u32`, shifted.args[0], shifted === a ? b : a);
    else s.become(node, scalar, a, b);
  } else if (fuse(s, node)) return;
  else if (op === Op.Add || op === Op.Sub)
    addWords(s, op === Op.Add ? 'add' : 'sub', s.result(node), s.operand(a), s.operand(b));
  else if (op === Op.Mul)
    s.become(node, fitsUnsigned24(node) ? 'v_mul_u32_u24' : fitsSigned24(node) ? 'v_mul_i32_i24' : vector, a, b);
  else if (op in LONG_SHIFTS) s.become(node, vector, b, a);
  else s.become(node, vector, a, b);
}

function multiplyAdd(s: Selector, node: Node, { args: [a, b], imm: signed }: Node, addend: Operand): void {
  const types = signed ? 'i64_i32' : 'u64_u32';
  const uses = [s.operand(a), s.operand(b), addend];
  const inst = s.has('v_mad_nc_u64_u32')
    ? s.emit(`v_mad_nc_${types}`, [s.result(node)], uses)
    : s.emit(`v_mad_co_${types}`, [s.result(node), s.noCarry], uses);
  // gfx11 may forward the low half of the result to a source that has not been read yet.
  if (s.isa.processor.major === 11) inst.marks |= Mark.EarlyClobber;
}

function shiftWord(s: Selector, op: Op, result: Register, word: Operand, count: number): void {
  const ops = WORD_OPS[op] as readonly [IsaOp, IsaOp];
  if (result.file === 's') s.emit(ops[0], [result], [word, wordConstant(count)]);
  else s.emit(ops[1], [result], [wordConstant(count), word]);
}

function selectWideProduct(s: Selector, node: Node): void {
  const { args, imm: signed, file } = node;
  const exponent = shiftOf(node);
  const isShift = exponent !== undefined;
  if (!isShift && file === 'v') {
    multiplyAdd(s, node, node, ZERO);
    return;
  }
  const [low, high] = s.halvesOf(node);
  const x = s.operand(args[0]);
  if (isShift) {
    shiftWord(s, signed ? Op.AShr : Op.LShr, high, x, 32 - exponent);
    shiftWord(s, Op.Shl, low, x, exponent);
  } else {
    s.emit('s_mul_i32', [low], [x, s.operand(args[1])]);
    s.emit(signed ? 's_mul_hi_i32' : 's_mul_hi_u32', [high], [x, s.operand(args[1])]);
  }
}

function selectLongSum(s: Selector, node: Node): void {
  const { op, args, file } = node;
  const a = args[0];
  const b = args[1];
  const stem = op === Op.Add ? 'add' : 'sub';
  const isWhole = args.every(
    (arg) => arg.op !== Op.Tuple && (!arg.isConstant || arg.most < 2 ** 31 || (arg.is(arg.imm) && arg.imm >= -16)),
  );
  if (op === Op.Add && file === 'v') {
    // A product that is used twice costs no more as two multiply-adds than as itself and two additions.
    const product = args.find(
      (arg) =>
        arg.op === Op.MulWide &&
        arg.file === 'v' &&
        (arg.uses === 1 || arg.args[1].isConstant) &&
        arg.block?.loop === s.block.loop,
    );
    if (product) {
      multiplyAdd(s, node, product, s.operand(product === a ? b : a));
      return;
    }
    if (s.has('v_lshl_add_u64')) {
      const shifted = args.find(
        (arg) =>
          arg.op === Op.Shl &&
          arg.block?.loop === s.block.loop &&
          arg.file === 'v' &&
          arg.args[1].isConstant &&
          arg.args[1].imm <= 4,
      );
      // On these GPUs a carry must wait two cycles for its reader, so one more move is no loss.
      if (shifted || (!s.has('v_add_nc_u64') && args.some((arg) => arg.op !== Op.Tuple))) {
        s.become(node, 'v_lshl_add_u64', shifted?.args[0] ?? a, shifted?.args[1] ?? ZERO, shifted === b ? a : b);
        return;
      }
    }
  }
  const whole = `${file}_${stem}_nc_u64`;
  if (isWhole && s.has(whole)) {
    s.become(node, whole, a, b);
    return;
  }
  const [low, high] = s.halvesOf(node);
  const lows = [s.word(a, 0), s.word(b, 0)];
  const highs = [s.word(a, 1), s.word(b, 1)];
  if (file === 's') {
    s.emit(`s_${stem}_co_u32`, [low], lows);
    s.emit(`s_${stem}_co_ci_u32`, [high], highs);
  } else {
    const carry = s.mask();
    s.emit(`v_${stem}_co_u32`, [low, carry], lows);
    s.emit(`v_${stem}_co_ci_u32`, [high, s.noCarry], [...highs, carry]);
  }
}

export function selectInteger(s: Selector, node: Node): void {
  const { op, size, args, file, imm } = node;
  const a = args[0];
  const b = args[1];
  if (op === Op.MulWide) selectWideProduct(s, node);
  else if (op === Op.MulHigh) s.become(node, `${file}_mul_hi_${imm ? 'i32' : 'u32'}`, a, b);
  else if (size === 1) selectWord(s, node);
  else if (op === Op.Add || op === Op.Sub) selectLongSum(s, node);
  else {
    const [scalar, vector, old] = LONG_SHIFTS[op] as readonly [IsaOp, IsaOp, IsaOp];
    // gfx90a may misread a count in the last VGPR that a wave has, and the first of a pair is never that.
    const count = b.file === 'v' && s.isa.has('cdna2') && !s.isa.has('cdna3') ? part(s.splat('v', b), 0) : b;
    if (file === 'v' && s.has(vector)) s.become(node, vector, count, a);
    else s.become(node, file === 's' ? scalar : old, a, b);
  }
}

export function selectHalves(s: Selector, node: Node): void {
  const [first, second] = node.args;
  const [[low, lowOffset], [high, highOffset]] = [sourceOf(first, 16), sourceOf(second, 16)];
  if (node.file === 's') {
    const op = `s_pack_${lowOffset ? 'h' : 'l'}${highOffset ? 'h' : 'l'}_b32_b16`;
    if (s.has(op)) s.become(node, op, low, high);
    else s.become(node, 's_pack_ll_b32_b16', first, second);
  } else if (first.most < 2 ** 16 && !lowOffset && !highOffset && s.has('v_lshl_or_b32'))
    s.become(node, 'v_lshl_or_b32', high, wordConstant(16), low);
  else if (lowOffset && !highOffset) s.become(node, 'v_alignbit_b32', high, low, wordConstant(16));
  else
    s.become(
      node,
      'v_perm_b32',
      high,
      low,
      wordConstant((lowOffset ? 0x0302 : 0x0100) | ((highOffset ? 0x0706 : 0x0504) << 16)),
    );
}
