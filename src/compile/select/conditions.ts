/** Conditions are masks. Where the scalar unit needs one in SCC, a scalar comparison is made again on the spot. */
import { mapShort } from '../../core/collections/lists.js';
import type { Op as IsaOp, Operand, Register } from '../../isa/instruction.js';
import { SUFFIXES } from '../ir/float-builder.js';
import { negated } from '../ir/fold/conditions.js';
import { exponentOf } from '../ir/fold/integers.js';
import { Format, type Node, Op, Relation, swapped } from '../ir/node.js';
import { isIn, part, wordConstant } from '../machine/code.js';
import { UNDEFINE } from '../machine/operations.js';
import { opNames } from './emit/op-names.js';
import { floatSource } from './floats.js';
import { type Selector, ZERO } from './selector.js';

/** By `Relation`. */
const RELATIONS = ['f', 'lt', 'eq', 'le', 'gt', 'lg', 'ge', 'o', 'u', 'nge', 'nlg', 'ngt', 'nle', 'neq', 'nlt'];
const ALL = wordConstant(-1);

const isEquality = (relation: Relation): boolean => relation === Relation.Equal || relation === Relation.Unequal;

const integerType = (signed: number, size: number): string => `${signed ? 'i' : 'u'}${32 * size}`;
const floatComparison = opNames(
  (isVector, relation, format) => `${isVector ? 'v' : 's'}_cmp_${RELATIONS[relation]}_${SUFFIXES[format as Format]}`,
);
const scalarIntegerComparison = opNames(
  (relation, signed, size) => `s_cmp_${RELATIONS[relation]}_${integerType(signed, size)}`,
);
const vectorIntegerComparison = opNames(
  (relation, signed, size) =>
    `v_cmp_${relation === Relation.Unequal ? 'ne' : RELATIONS[relation]}_${integerType(signed, size)}`,
);

function scalarComparison(s: Selector, { op, args, imm, extra }: Node): IsaOp | undefined {
  if ((op !== Op.ICmp && op !== Op.FCmp) || args[0].file !== 's' || args[1].file !== 's') return undefined;
  const a = args[0];
  if (op === Op.FCmp) return imm <= Format.F32 && s.has('s_add_f32') ? floatComparison(0, extra, imm) : undefined;
  return a.size === 1 || (isEquality(extra) && s.has('s_cmp_eq_u64'))
    ? scalarIntegerComparison(extra, imm, a.size)
    : undefined;
}

/** Whether its mask has no bit set for an inactive lane. */
function isClean(s: Selector, node: Node, depth = 3): boolean {
  if (node.block !== s.block || depth === 0) return node.is(0);
  const { op, args } = node;
  if (op === Op.And) return args.some((arg) => isClean(s, arg, depth - 1));
  if (op === Op.Or || op === Op.Xor) return args.every((arg) => isClean(s, arg, depth - 1));
  return (op === Op.ICmp || op === Op.FCmp) && !scalarComparison(s, node);
}

/** The active lanes in which a condition holds, or in which it does not. */
export function activeLanes(s: Selector, condition: Node, holds = true): Operand {
  if (holds && isClean(s, condition)) return s.operand(condition);
  return s.combine(holds ? 's_and' : 's_and_not1', s.exec, s.operand(condition));
}

/** The condition must be uniform. */
export function putInScc(s: Selector, condition: Node): void {
  if (s.inScc === condition) return;
  const op = scalarComparison(s, condition);
  const [a, b] = condition.args;
  const isBitTest =
    op && condition.op === Op.ICmp && a.op === Op.And && a.uses === 1 && b.is(0) && isEquality(condition.extra);
  const bit = isBitTest ? exponentOf(a.args[1]) : undefined;
  if (bit !== undefined)
    s.emit(
      condition.extra === Relation.Equal ? 's_bitcmp0_b32' : 's_bitcmp1_b32',
      [],
      [s.operand(a.args[0]), wordConstant(bit)],
    );
  else if (op) s.emit(op, [], [s.operand(a), s.operand(b)]);
  else s.combine('s_and', s.exec, s.operand(condition));
  s.inScc = condition;
}

export function selectComparison(s: Selector, node: Node): void {
  const { op, args, imm } = node;
  if (scalarComparison(s, node)) {
    putInScc(s, node);
    s.become(node, s.maskOp('s_cselect'), ALL, ZERO);
    return;
  }
  const uses = mapShort(args, (arg) => (op === Op.FCmp ? floatSource(s, arg, imm) : s.operand(arg)));
  const swaps = isIn('v', uses[0]) && !isIn('v', uses[1]);
  const relation = swaps ? swapped(node.extra) : node.extra;
  const name =
    op === Op.FCmp ? floatComparison(1, relation, imm) : vectorIntegerComparison(relation, imm, args[0].size);
  s.emit(name, [s.result(node)], swaps ? uses.reverse() : uses);
}

export function selectMaskLogic(s: Selector, node: Node): void {
  const { op, args } = node;
  if (negated(node)) {
    s.become(node, s.maskOp('s_not'), args[0]);
    return;
  }
  const stem = op === Op.And ? 's_and' : op === Op.Or ? 's_or' : 's_xor';
  const at = op === Op.Xor ? -1 : args.findIndex(negated);
  if (at < 0) s.become(node, s.maskOp(stem), args[0], args[1]);
  else s.become(node, s.maskOp(`${stem}_not1`), args[1 - at], args[at].args[0]);
}

export function selectChoice(s: Selector, node: Node): void {
  const {
    size,
    args: [condition, a, b],
  } = node;
  if (node.file === 's') {
    putInScc(s, condition);
    s.become(node, size === 1 ? 's_cselect_b32' : 's_cselect_b64', a, b);
    return;
  }
  const mask = s.operand(condition);
  if (size === 1) {
    s.become(node, 'v_cndmask_b32', floatSource(s, b, Format.F32), floatSource(s, a, Format.F32), mask);
    return;
  }
  const result = s.result(node);
  for (let i = 0; i < size; i++) s.emit('v_cndmask_b32', [part(result, i)], [s.word(b, i), s.word(a, i), mask]);
}

/** Sets the bits of the active lanes in a variable, and keeps the others. */
export function mergeLanes(s: Selector, variable: Register, condition: Node): void {
  if (condition.op === Op.Undef) return;
  if (condition.isConstant) s.combine(condition.imm ? 's_or' : 's_and_not1', variable, s.exec, variable);
  else s.combine('s_or', s.combine('s_and_not1', variable, s.exec), activeLanes(s, condition), variable);
}

/** A condition that lanes take with them as they leave a loop. */
export function selectKeptCondition(s: Selector, node: Node): void {
  let outermost = s.block.loop;
  for (let loop = outermost; loop; loop = loop.parent) if (loop.isDivergent) outermost = loop;
  if (!outermost) {
    s.define(node, s.operand(node.args[0]));
    return;
  }
  const variable = s.variable('s', s.func.maskSize);
  const { list } = s;
  s.list = s.lists[outermost.preheader.index];
  s.push(UNDEFINE, [variable], []);
  s.list = list;
  mergeLanes(s, variable, node.args[0]);
  s.define(node, variable);
}
