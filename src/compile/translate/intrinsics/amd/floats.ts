/** The GPU's own float instructions, with their own accuracy. */
import type { FloatType, ScalarType } from '../../../../llvm-ir/types.js';
import type { Builder } from '../../../ir/builder.js';
import { FloatBuilder } from '../../../ir/float-builder.js';
import { BOOL, Format, type Node, Op, Relation } from '../../../ir/node.js';
import { type Call, type Intrinsic, type Intrinsics, immediate, lanewise } from '../intrinsic.js';
import { direct, rowOf } from './operands.js';

const LARGEST_SINGLE = (2 - 2 ** -23) * 2 ** 127;

function suffixOf(type: ScalarType): string {
  const { name, bits } = type as FloatType;
  return name === 'bfloat' ? 'bf16' : `f${bits}`;
}

/** The instruction with the first of these stems that the GPU has for the type. */
export const floatInstruction = (b: Builder, stems: readonly string[], type: ScalarType, ...args: Node[]): Node =>
  b.compute(rowOf(b, ...stems.map((stem) => `v_${stem}_${suffixOf(type)}`)).op, ...args);

const byStem = (signature: string, ...stems: string[]): Intrinsic => [
  signature,
  lanewise(({ b }, type, ...args) => floatInstruction(b, stems, type, ...args)),
];

const unary = (stem: string): Intrinsic => byStem('F <- F', stem);

const isHalf = (type: ScalarType): boolean => suffixOf(type) === 'f16';

function exponentOf({ b }: Call, type: ScalarType, x: Node): Node {
  if (!isHalf(type)) return floatInstruction(b, ['frexp_exp_i32'], type, x);
  return b.clean(b.compute('v_frexp_exp_i16_f16', x), 16, true);
}

function scaled({ b }: Call, type: ScalarType, x: Node, exponent: Node): Node {
  const fitted = isHalf(type) ? b.binary(Op.SMin, b.binary(Op.SMax, exponent, -0x8000), 0x7fff) : exponent;
  return floatInstruction(b, ['ldexp'], type, x, fitted);
}

function clampedRoot({ b }: Call, type: ScalarType, x: Node): Node {
  if (b.has('v_rsq_clamp_f32')) return floatInstruction(b, ['rsq_clamp'], type, x);
  const limit = (sign: number) => (x.size === 2 ? b.double(sign * Number.MAX_VALUE) : b.single(sign * LARGEST_SINGLE));
  const below = floatInstruction(b, ['min', 'min_num'], type, floatInstruction(b, ['rsq'], type, x), limit(1));
  return floatInstruction(b, ['max', 'max_num'], type, below, limit(-1));
}

/** The reciprocal of a very large divisor would be flushed to zero, so such a one is scaled down. */
function fastQuotient({ b, args: [[x], [y]] }: Call): Node[] {
  const f = new FloatBuilder(b, Format.F32);
  const scale = f.select(f.compare(f.abs(y), Relation.Greater, 2 ** 96), 2 ** -32, 1);
  return [f.mul(scale, f.mul(x, f.compute('rcp', f.mul(y, scale))))];
}

function scaleForDivision(call: Call): Node[] {
  const { b, types } = call;
  const [[dividend], [divisor]] = call.args;
  const chosen = immediate(call, 2) ? dividend : divisor;
  const result = floatInstruction(b, ['div_scale'], types[0] as ScalarType, chosen, divisor, dividend);
  return [result, b.node(Op.FlagOf, BOOL, [result])];
}

export const floatIntrinsics = (): Intrinsics => ({
  rcp: unary('rcp'),
  rsq: unary('rsq'),
  sqrt: unary('sqrt'),
  exp2: unary('exp'),
  log: unary('log'),
  sin: unary('sin'),
  cos: unary('cos'),
  tanh: unary('tanh'),
  fract: unary('fract'),
  'rcp.legacy': unary('rcp_legacy'),
  'rsq.legacy': unary('rsq_legacy'),
  'log.clamp': unary('log_clamp'),
  'rsq.clamp': ['f32 <- f32 | f64 <- f64', lanewise(clampedRoot)],
  'frexp.mant': unary('frexp_mant'),
  'frexp.exp': ['i32 <- f32 | i32 <- f64 | i32 <- f16 | i16 <- f16', lanewise(exponentOf)],
  ldexp: ['F <- F i32', lanewise(scaled)],
  class: byStem('i1 <- f16 i32 | i1 <- f32 i32 | i1 <- f64 i32', 'cmp_class'),
  fmed3: byStem('F <- F F F', 'med3', 'med3_num'),
  'fmad.ftz': byStem('F <- F F F', 'mad'),
  'fmul.legacy': byStem('f32 <- f32 f32', 'mul_dx9_zero'),
  'fma.legacy': byStem('f32 <- f32 f32 f32', 'fma_dx9_zero'),
  'fdiv.fast': ['f32 <- f32 f32', fastQuotient],
  'div.scale': ['{f32,i1} <- f32 f32 #i1 | {f64,i1} <- f64 f64 #i1', scaleForDivision],
  'div.fmas': byStem('F <- F F F i1', 'div_fmas'),
  'div.fixup': byStem('F <- F F F', 'div_fixup'),
  'trig.preop': byStem('F <- F i32', 'trig_preop'),
  cubeid: direct('f32 <- f32 f32 f32', 'v_cubeid_f32'),
  cubema: direct('f32 <- f32 f32 f32', 'v_cubema_f32'),
  cubesc: direct('f32 <- f32 f32 f32', 'v_cubesc_f32'),
  cubetc: direct('f32 <- f32 f32 f32', 'v_cubetc_f32'),
});
