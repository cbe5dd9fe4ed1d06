/** Comparisons of integers, logic on conditions, and selection. */
import type { Builder } from '../builder.js';
import { isNonNegative, MOST_WORD } from '../known-bits.js';
import { BOOL, type Node, Op, Relation, swapped } from '../node.js';
import { unextended } from './integers.js';

/** The condition that this one is the opposite of. */
export const negated = (node: Node): Node | undefined =>
  node.op === Op.Xor && node.size === BOOL && node.args[1].isConstant ? node.args[0] : undefined;

export function foldCondition(b: Builder, node: Node): Node | undefined {
  const { op, args } = node;
  for (let i = 0; i < 2; i++) if (args[i].op === Op.Undef) args[i] = b.body.bool(false);
  if (args[0].isConstant || (!args[1].isConstant && args[0].id > args[1].id)) args.reverse();
  const x = args[0];
  const y = args[1];
  if (x === y) return op === Op.Xor ? b.body.bool(false) : x;
  if (!y.isConstant) return undefined;
  if (op !== Op.Xor) return y.is(0) === (op === Op.And) ? y : x;
  if (y.is(0)) return x;
  if (x.isConstant) return b.body.bool(x.is(0));
  if (x.op === Op.ICmp) return b.compare(x.args[0], x.extra ^ Relation.Ordered, x.args[1], x.imm === 1);
  return x.op === Op.FCmp ? b.compareFloats(x.imm, x.args[0], x.extra ^ Relation.Always, x.args[1]) : negated(x);
}

const isEquality = (relation: Relation): boolean => relation === Relation.Equal || relation === Relation.Unequal;

function relationOf(x: Node, y: Node, signed: boolean): Relation {
  const [first, second] = [x, y].map(({ bits, size }) => (signed ? BigInt.asIntN(32 * size, bits) : bits));
  return first < second ? Relation.Less : first > second ? Relation.Greater : Relation.Equal;
}

export function foldCompare(b: Builder, node: Node): Node | undefined {
  const { args } = node;
  for (let i = 0; i < 2; i++) if (args[i].op === Op.Undef) args[i] = b.integer(0, args[i].size);
  if (args[0].isConstant && !args[1].isConstant) {
    args.reverse();
    node.extra = swapped(node.extra);
  }
  const x = args[0];
  const y = args[1];
  const relation: Relation = node.extra;
  if (isEquality(relation) || (isNonNegative(x) && isNonNegative(y))) node.imm = 0;
  const signed = node.imm === 1;
  if (x.isConstant) return b.body.bool((relationOf(x, y, signed) & relation) !== 0);
  let possible = x === y ? Relation.Equal : Relation.Ordered;
  if (y.isConstant && !signed) {
    if (x.most <= y.most && x.most < 2 ** 52) possible &= x.most < y.most ? Relation.Less : Relation.LessOrEqual;
    if (y.is(0)) possible &= Relation.GreaterOrEqual;
    if (y.imm & x.zeros) possible &= Relation.Unequal;
  } else if (y.isConstant && isNonNegative(x))
    possible = (y.size === 2 ? y.extra : y.imm) < 0 ? Relation.Greater : Relation.Less;
  if ((possible & relation) === 0 || (possible & ~relation) === 0) return b.body.bool((possible & relation) !== 0);
  if (x.op === Op.Select && y.isConstant && x.args[1].isConstant && x.args[2].isConstant) {
    const [ifTrue, ifFalse] = [1, 2].map((i) => b.compare(x.args[i], relation, y, signed));
    return b.select(x.args[0], ifTrue, ifFalse);
  }
  if (x.size === 1) return undefined;
  if (Math.max(x.most, y.most) <= MOST_WORD) return b.compare(b.low(x), relation, b.low(y));
  const first = unextended(b, x, true);
  const second = first && unextended(b, y, true);
  if (first && second) return b.compare(first, relation, second, signed);
  const testsSign =
    signed &&
    ((y.is(0) && (relation === Relation.Less || relation === Relation.GreaterOrEqual)) ||
      (y.is(-1) && (relation === Relation.Greater || relation === Relation.LessOrEqual)));
  return testsSign ? b.compare(b.high(x), relation, y.imm, true) : undefined;
}

export function foldSelect(b: Builder, { args: [condition, x, y], size }: Node): Node | undefined {
  if (condition.isConstant || condition.op === Op.Undef) return condition.imm ? x : y;
  if (x === y || y.op === Op.Undef) return x;
  if (x.op === Op.Undef) return y;
  const opposite = negated(condition);
  if (opposite) return b.select(opposite, y, x);
  if (size === BOOL) {
    if (x.isConstant) return x.is(0) ? b.and(b.not(condition), y) : b.or(condition, y);
    return y.is(-1) ? b.or(b.not(condition), x) : b.or(b.and(condition, x), b.and(b.not(condition), y));
  }
  if (x.op === Op.Select && x.args[0] === condition) return b.select(condition, x.args[1], y);
  if (y.op === Op.Select && y.args[0] === condition) return b.select(condition, x, y.args[2]);
  const hasWords = (long: Node) => long.op === Op.Tuple || long.isConstant;
  if (size === 2) {
    if (!hasWords(x) || !hasWords(y)) return undefined;
    return b.tuple([0, 1].map((i) => b.select(condition, b.extract(x, i), b.extract(y, i))));
  }
  const [p, q] = condition.args;
  const order = condition.extra & Relation.Unequal;
  if (condition.op !== Op.ICmp || order === 0 || order === Relation.Unequal) return undefined;
  if (!(p === x && q === y) && !(p === y && q === x)) return undefined;
  const isLeast = (order === Relation.Less) === (p === x);
  return b.binary(condition.imm === 1 ? (isLeast ? Op.SMin : Op.SMax) : isLeast ? Op.UMin : Op.UMax, x, y);
}
