/** Operations on bits and bytes, and dot products. */
import type { Op as IsaOp } from '../../../../isa/instruction.js';
import type { Node } from '../../../ir/node.js';
import { sizeOfScalar } from '../../values.js';
import { type Call, type Intrinsic, type Intrinsics, immediate, lanewise } from '../intrinsic.js';
import { apply, direct, field, resultOf, uniformArgument, withoutZeros } from './operands.js';

const WORDS = 'i32 <- i32 i32 i32';

const bitField = (signed: boolean): Intrinsic => [
  WORDS,
  lanewise(({ b }, _, x, offset, width) => {
    if (!offset.isConstant || !width.isConstant) return b.compute(signed ? 'v_bfe_i32' : 'v_bfe_u32', x, offset, width);
    // As shifts, it can be simplified, and done by the scalar unit.
    const [first, bits] = [offset.imm & 31, width.imm & 31];
    if (bits === 0) return b.word(0);
    if (!signed) return b.clean(b.lshr(x, first), bits, false);
    return first + bits >= 32 ? b.ashr(x, first) : b.ashr(b.shl(x, 32 - first - bits), 32 - bits);
  }),
];

const product24 = (type: string): Intrinsic => [
  'i32 <- i32 i32 | i64 <- i32 i32',
  ({ b, type: result, args: [[x], [y]] }) => {
    const low = b.compute(`v_mul_${type}`, x, y);
    const isLong = result.kind === 'integer' && sizeOfScalar(result) === 2;
    return [isLong ? b.tuple([low, b.compute(`v_mul_hi_${type}`, x, y)]) : low];
  },
];

/** An operation of the scalar unit alone. `op` gives it for the number of words of the argument. */
const scalar = (signature: string, op: (size: number) => IsaOp): Intrinsic => [
  signature,
  (call) => {
    const x = uniformArgument(call, 0);
    return resultOf(call, call.b.compute(op(x.size), x));
  },
];

/** Since gfx11, one instruction multiplies signed and unsigned elements, and `neg_lo` says which are signed. */
function mixedDot(call: Call, count: number, signs: number, positions: readonly number[]): readonly Node[] {
  const modifiers = withoutZeros({ neg_lo: signs, clamp: immediate(call, call.args.length - 1) });
  return apply(call, { op: `v_dot${count}_i32_iu${32 / count}`, modifiers }, positions);
}

function integerDots(count: number): Intrinsics {
  const signature = `${WORDS} #i1`;
  const signedOp = `v_dot${count}_i32_i${32 / count}`;
  const [, signedDot] = direct(signature, signedOp, 'clamp');
  return {
    [`udot${count}`]: direct(signature, `v_dot${count}_u32_u${32 / count}`, 'clamp'),
    [`sdot${count}`]: [
      signature,
      (call) => (call.b.has(signedOp) ? signedDot(call) : mixedDot(call, count, 3, [0, 1, 2])),
    ],
    [`sudot${count}`]: [
      'i32 <- #i1 i32 #i1 i32 i32 #i1',
      (call) => mixedDot(call, count, immediate(call, 0) | (immediate(call, 2) << 1), [1, 3, 4]),
    ],
  };
}

/** Intrinsics that are named after their instructions. */
const named = (signature: string, names: string, modifier?: 'clamp'): Intrinsics =>
  Object.fromEntries(
    names.split(' ').map((name) => [name, direct(signature, `v_${name.replaceAll('.', '_')}`, modifier)]),
  );

export const integerIntrinsics = (): Intrinsics => ({
  ubfe: bitField(false),
  sbfe: bitField(true),
  sffbh: ['i32 <- i32', lanewise(({ b }, _, x) => b.compute('v_cls_i32', x))],
  perm: direct(WORDS, 'v_perm_b32'),
  alignbit: direct(WORDS, 'v_alignbit_b32'),
  alignbyte: direct(WORDS, 'v_alignbyte_b32'),
  lerp: direct(WORDS, 'v_lerp_u8'),
  'mul.i24': product24('i32_i24'),
  'mul.u24': product24('u32_u24'),
  'mulhi.i24': direct('i32 <- i32 i32', 'v_mul_hi_i32_i24'),
  'mulhi.u24': direct('i32 <- i32 i32', 'v_mul_hi_u32_u24'),
  // The low half of a word is the same whichever width computes it.
  bitop3: [
    `${WORDS} #i32 | i16 <- i16 i16 i16 #i32`,
    (call) => apply(call, { op: 'v_bitop3_b32', modifiers: { bitop3: field(call, 3, 255) } }, [0, 1, 2]),
  ],
  ...named(WORDS, 'sad.u8 sad.hi.u8 sad.u16 msad.u8'),
  ...named('i64 <- i64 i32 i64', 'qsad.pk.u16.u8 mqsad.pk.u16.u8'),
  ...named('v4i32 <- i64 i32 v4i32', 'mqsad.u32.u8'),
  ...named('i32 <- i32', 'prng.b32'),
  ...named('i16 <- i32 i32 i32', 'ashr.pk.i8.i32 ashr.pk.u8.i32'),
  ...named('i16 <- i32', 'sat.pk4.i4.i8 sat.pk4.u4.u8'),
  ...named('v2i32 <- i32 i32 v2i32', 'perm.pk16.b4.u4'),
  ...named('v3i32 <- i32 i64 v2i32', 'perm.pk16.b6.u4'),
  ...named('v4i32 <- i64 i64 v2i32', 'perm.pk16.b8.u4'),
  ...named(`${WORDS} #i1`, 'add.max.i32 add.max.u32 add.min.i32 add.min.u32', 'clamp'),
  ...named('v2i16 <- v2i16 v2i16 v2i16 #i1', 'pk.add.max.i16 pk.add.max.u16 pk.add.min.i16 pk.add.min.u16', 'clamp'),
  's.bitreplicate': scalar('i64 <- i32', () => 's_bitreplicate_b64_b32'),
  's.quadmask': scalar('i32 <- i32 | i64 <- i64', (size) => `s_quadmask_b${32 * size}`),
  's.wqm': scalar('i32 <- i32 | i64 <- i64', (size) => `s_wqm_b${32 * size}`),

  ...integerDots(4),
  ...integerDots(8),
  sdot2: direct('i32 <- v2i16 v2i16 i32 #i1', 'v_dot2_i32_i16', 'clamp'),
  udot2: direct('i32 <- v2i16 v2i16 i32 #i1', 'v_dot2_u32_u16', 'clamp'),
  fdot2: direct('f32 <- v2f16 v2f16 f32 #i1', 'v_dot2_f32_f16', 'clamp'),
  'fdot2.f16.f16': direct('f16 <- v2f16 v2f16 f16', 'v_dot2_f16_f16'),
  // Before LLVM 19, these took a bfloat as an integer.
  'fdot2.bf16.bf16': direct('bf16 <- v2bf16 v2bf16 bf16 | i16 <- v2i16 v2i16 i16', 'v_dot2_bf16_bf16'),
  'fdot2.f32.bf16': direct('f32 <- v2bf16 v2bf16 f32 #i1 | f32 <- v2i16 v2i16 f32 #i1', 'v_dot2_f32_bf16', 'clamp'),
  'fdot2c.f32.bf16': direct('f32 <- v2bf16 v2bf16 f32 #i1', 'v_dot2_f32_bf16', 'clamp'),
  ...named('f32 <- i32 i32 f32', 'dot4.f32.fp8.fp8 dot4.f32.fp8.bf8 dot4.f32.bf8.fp8 dot4.f32.bf8.bf8'),
});
