/** Arithmetic on floats, with negations and magnitudes as source modifiers. */
import { CONSTANT_TYPES } from '../../codec/constants.js';
import type { Modifiers, Operand } from '../../isa/instruction.js';
import { SUFFIXES } from '../ir/float-builder.js';
import { SIGN_BITS } from '../ir/fold/floats.js';
import { sourceOf } from '../ir/fold/parts.js';
import { Format, type Node, Op } from '../ir/node.js';
import { isIn, part, wordConstant } from '../machine/code.js';
import { isInline } from './emit/legalize.js';
import type { Selector } from './selector.js';

const named = (stem: string): readonly string[] =>
  [Format.F16, Format.F32, Format.F64, Format.V2F16, Format.V2F32].map(
    (format) => `v_${format > Format.F64 ? 'pk_' : ''}${stem}_${SUFFIXES[format]}`,
  );

const VECTOR_OPS: Partial<Record<Op, readonly string[]>> = {
  [Op.FAdd]: named('add'),
  [Op.FMul]: named('mul'),
  [Op.Fma]: named('fma'),
};
const SUBTRACTIONS = named('sub');

const isSign = (node: Node, op: Op, format: Format): boolean => node.op === op && node.imm === format;

export function floatSource(s: Selector, node: Node, format: Format, allowsAbs = true): Operand {
  if (node.op !== Op.FNeg && node.op !== Op.FAbs) return s.operand(node);
  const neg = isSign(node, Op.FNeg, format);
  const inner = neg ? node.args[0] : node;
  const abs = allowsAbs && isSign(inner, Op.FAbs, format);
  const operand = s.operand(abs ? inner.args[0] : inner);
  return (neg || abs) && operand.kind === 'register' ? { ...operand, neg, abs } : s.operand(node);
}

/** A source of a packed instruction, with the half of it that each half of the result is made from. */
interface PackedSource {
  readonly operand: Operand;
  readonly low: number;
  readonly high: number;
}

const halvesOf = (operand: Operand, low: number, high: number): PackedSource => ({ operand, low, high });

function packedSource(s: Selector, node: Node, format: Format): PackedSource {
  if (format === Format.V2F16) {
    if (node.isConstant) {
      const half = wordConstant(node.imm & 0xffff);
      const isSplat = node.imm >>> 16 === half.value && isInline(half, { type: CONSTANT_TYPES.v2f16 }, s.isa);
      return isSplat ? halvesOf(half, 0, 0) : halvesOf(s.inFile('s', s.operand(node), 1), 0, 1);
    }
    const [first, second] = node.op === Op.Halves ? node.args.map((arg) => sourceOf(arg, 16)) : [];
    return first && first[0] === second[0]
      ? halvesOf(s.operand(first[0]), first[1] / 16, second[1] / 16)
      : halvesOf(s.operand(node), 0, 1);
  }
  const first = node.op === Op.Tuple ? node.args[0] : undefined;
  const second = first && node.args[1];
  if (first?.op === Op.Extract && second?.op === Op.Extract && first.args[0] === second.args[0]) {
    const whole = s.operand(first.args[0]);
    const start = first.imm & ~1;
    if (whole.kind === 'register' && whole.file === 'v' && whole.size >= start + 2 && (second.imm & ~1) === start)
      return halvesOf(part(whole, start, 2), first.imm & 1, second.imm & 1);
  }
  const takesScalars = !s.isa.has('packed-scalar-splat');
  if (first && first === second) return halvesOf(s.splat(first.file === 's' && takesScalars ? 's' : 'v', first), 0, 0);
  if (
    node.isConstant &&
    node.imm === node.extra &&
    isInline(wordConstant(node.imm), { type: CONSTANT_TYPES.f32 }, s.isa)
  )
    return halvesOf(wordConstant(node.imm), 0, 0);
  const operand = s.operand(node);
  const file = takesScalars && !isIn('v', operand) && !isIn('a', operand) ? 's' : 'v';
  return halvesOf(s.inFile(file, operand, 2), 0, 1);
}

function selectPacked(s: Selector, node: Node, op: string): void {
  const format: Format = node.imm;
  let op_sel = 0;
  let op_sel_hi = 0;
  let negated = 0;
  const uses = node.args.map((arg, i) => {
    const isNegated = isSign(arg, Op.FNeg, format);
    const { operand, low, high } = packedSource(s, isNegated ? arg.args[0] : arg, format);
    op_sel |= low << i;
    op_sel_hi |= high << i;
    negated |= Number(isNegated) << i;
    return operand;
  });
  const modifiers: Modifiers = { op_sel, op_sel_hi, neg_lo: negated, neg_hi: negated };
  s.emit(op, [s.result(node)], uses, modifiers);
}

function selectSign(s: Selector, node: Node): void {
  const {
    op,
    imm,
    file,
    args: [arg],
  } = node;
  const setsSign = op === Op.FNeg && isSign(arg, Op.FAbs, imm);
  const source = setsSign ? arg.args[0] : arg;
  const result = s.result(node);
  for (let i = 0; i < node.size; i++) {
    const bits = SIGN_BITS[imm as Format][i];
    const word = s.word(source, i);
    if (bits === 0) s.copy(part(result, i), word);
    else
      s.emit(
        `${file}_${op === Op.FAbs ? 'and' : setsSign ? 'or' : 'xor'}_b32`,
        [part(result, i)],
        [wordConstant(op === Op.FAbs ? ~bits : bits), word],
      );
  }
}

function selectScalar(s: Selector, node: Node): void {
  const {
    op,
    imm,
    args: [a, b, c],
  } = node;
  const suffix = SUFFIXES[imm as Format];
  if (op === Op.Fma) {
    const result = s.result(node);
    s.copy(result, s.operand(c));
    s.emit(`s_fmac_${suffix}`, [result], [s.operand(a), s.operand(b), result]);
  } else if (op === Op.FAdd && isSign(b, Op.FNeg, imm)) s.become(node, `s_sub_${suffix}`, a, b.args[0]);
  else s.become(node, `s_${op === Op.FAdd ? 'add' : 'mul'}_${suffix}`, a, b);
}

/** The two instructions whose literal is part of their encoding take one on every family that has them. */
function selectWithLiteral(s: Selector, node: Node, [a, b, c]: Operand[]): boolean {
  const isLiteral = (operand: Operand) =>
    operand.kind === 'constant' && !isInline(operand, { type: CONSTANT_TYPES.f32 }, s.isa);
  const isPlain = (operand: Operand) =>
    operand.kind === 'register' && operand.file === 'v' && !operand.neg && !operand.abs;
  if (!s.has('v_fmaak_f32') || !isPlain(a)) return false;
  if (isPlain(b) && isLiteral(c)) s.become(node, 'v_fmaak_f32', a, b, c);
  else if (isLiteral(b) && isPlain(c)) s.become(node, 'v_fmamk_f32', a, b, c);
  else return false;
  return true;
}

export function selectFloat(s: Selector, node: Node): void {
  const { op, args } = node;
  const format: Format = node.imm;
  const vector = VECTOR_OPS[op]?.[format];
  if (!vector) selectSign(s, node);
  else if (node.file === 's') selectScalar(s, node);
  else if (format > Format.F64) selectPacked(s, node, vector);
  else {
    const maySubtract = op === Op.FAdd && format !== Format.F64;
    const at = !maySubtract ? -1 : isSign(args[1], Op.FNeg, format) ? 1 : isSign(args[0], Op.FNeg, format) ? 0 : -1;
    const first = floatSource(s, args[at === 0 ? 1 : 0], format);
    const second = floatSource(s, at < 0 ? args[1] : args[at].args[0], format);
    const uses = op === Op.Fma ? [first, second, floatSource(s, args[2], format)] : [first, second];
    const mayHaveLiteral = op === Op.Fma && format === Format.F32 && (args[1].isConstant || args[2].isConstant);
    if (mayHaveLiteral && selectWithLiteral(s, node, uses)) return;
    s.emit(at < 0 ? vector : SUBTRACTIONS[format], [s.result(node)], uses);
  }
}
