/** Integers of up to 128 bits. The bits above a narrow one are made clean only for an operation that depends on them. */
import { Flag, type Opcode } from '../../../llvm-ir/module.js';
import type { Builder } from '../../ir/builder.js';
import { BOOL, type Node, Op, Relation } from '../../ir/node.js';
import type { Translation } from '../translation.js';
import { fromBit, sizeOfBits, toBit } from '../values.js';
import { compareWide, wideBinary, wideDivision } from './wide.js';

export const INTEGER_OPS: ReadonlyMap<Opcode, Op> = new Map([
  ['add', Op.Add],
  ['sub', Op.Sub],
  ['mul', Op.Mul],
  ['shl', Op.Shl],
  ['lshr', Op.LShr],
  ['ashr', Op.AShr],
  ['udiv', Op.UDiv],
  ['urem', Op.URem],
  ['sdiv', Op.SDiv],
  ['srem', Op.SRem],
  ['and', Op.And],
  ['or', Op.Or],
  ['xor', Op.Xor],
]);

const WRAP_FLAGS = Flag.NoSignedWrap | Flag.NoUnsignedWrap;

/** The value of the low `bits`, in `size` words. */
export function extended(b: Builder, x: Node, bits: number, signed: boolean, size = Math.max(x.size, 1)): Node {
  if (bits === 32 * size && x.size === size) return x;
  if (x.size === 1 && size <= 2)
    return size === 1 ? b.clean(x, bits, signed) : b.extend(b.clean(x, bits, signed), signed);
  if (x.size === BOOL) return extended(b, b.select(x, signed ? -1 : 1, 0), 32, signed, size);
  const top = (bits - 1) >> 5;
  const words = b.words(x).slice(0, top + 1);
  words[top] = b.clean(words[top], bits - 32 * top, signed);
  const fill = words.length < size && signed ? b.ashr(words[top], 31) : b.word(0);
  while (words.length < size) words.push(fill);
  return b.tuple(words);
}

/** `trunc`, `zext` or `sext`. */
export function resized(b: Builder, x: Node, from: number, to: number, signed = false): Node {
  const size = sizeOfBits(to);
  if (to > from) return extended(b, x, from, signed, size);
  if (to === from) return x;
  return to === 1 ? fromBit(b, b.extract(x, 0)) : b.extract(x, 0, size);
}

/** On values that fill their words. It takes every size, but no division of four words. */
export function arithmetic(b: Builder, op: Op, x: Node, y: Node, flags = Flag.None): Node {
  if (op === Op.And) return b.and(x, y);
  if (op === Op.Or || op === Op.Xor) return op === Op.Or ? b.or(x, y) : b.xor(x, y);
  if (op >= Op.UMin && op <= Op.SMax && x.size > 1) {
    const isLess = compareAny(b, x, Relation.Less, y, op >= Op.SMin);
    return op === Op.UMin || op === Op.SMin ? b.select(isLess, x, y) : b.select(isLess, y, x);
  }
  const other = op >= Op.Shl && op <= Op.AShr && y.size > 1 ? b.low(y) : y;
  return x.size > 2 ? wideBinary(b, op, x, other) : b.binary(op, x, other, flags);
}

/** A word of copies of the top bit. */
export const signOf = (b: Builder, x: Node): Node => b.ashr(b.extract(x, x.size - 1), 31);

export const limitsOf = (bits: number, signed: boolean): [least: bigint, most: bigint] =>
  signed ? [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n] : [0n, (1n << BigInt(bits)) - 1n];

/** The nearest value that `bits` can hold. `x` fills its words. */
export function clamped(b: Builder, x: Node, bits: number, signed: boolean): Node {
  if (bits >= 32 * x.size) return x;
  const [least, most] = limitsOf(bits, signed).map((limit) => b.integer(limit, x.size));
  return signed ? arithmetic(b, Op.SMin, arithmetic(b, Op.SMax, x, least), most) : arithmetic(b, Op.UMin, x, most);
}

/** The lower half of two values side by side, after a shift right by less than the width of one. */
export function shiftedPair(b: Builder, high: Node, low: Node, count: number): Node {
  const words = [...b.words(low), ...b.words(high)].slice(count >> 5);
  const wordAt = (word: Node, i: number) => b.extract(b.lshr(b.tuple([word, words[i + 1]]), count & 31), 0);
  return b.tuple(words.slice(0, low.size).map(wordAt));
}

export const compareAny = (b: Builder, x: Node, relation: Relation, y: Node, signed = false): Node =>
  x.size > 2 ? compareWide(b, x, relation, y, signed) : b.compare(x, relation, y, signed);

export function integerBinary(t: Translation, op: Op, bits: number, x: Node, y: Node, flags = Flag.None): Node {
  const { b } = t;
  const isFull = bits === 32 * x.size;
  if (op === Op.Or && isFull && flags & Flag.Disjoint && x.size <= 2) return b.add(x, y, WRAP_FLAGS);
  if (bits === 32) return b.binary(op, x, y, op <= Op.AShr ? flags & WRAP_FLAGS : Flag.None);
  if (op >= Op.And && op <= Op.Xor) return arithmetic(b, op, x, y);
  if (bits === 1)
    return fromBit(b, integerBinary(t, op, 32, extended(b, x, 1, isSigned(op)), extended(b, y, 1, isSigned(op))));
  if (op <= Op.Mul) return arithmetic(b, op, x, y, isFull ? flags & WRAP_FLAGS : Flag.None);
  const first = op === Op.Shl ? x : extended(b, x, bits, isSigned(op));
  if (op <= Op.AShr)
    return arithmetic(b, op, first, bits < 5 ? b.clean(y, bits, false) : y, isFull ? flags & WRAP_FLAGS : Flag.None);
  const second = extended(b, y, bits, isSigned(op));
  return op <= Op.SRem && x.size > 2 ? wideDivision(t, op, first, second) : arithmetic(b, op, first, second);
}

const isSigned = (op: Op): boolean =>
  op === Op.AShr || op === Op.SDiv || op === Op.SRem || op === Op.SMin || op === Op.SMax;

const PREDICATES: Readonly<Record<string, Relation>> = {
  eq: Relation.Equal,
  ne: Relation.Unequal,
  ult: Relation.Less,
  ule: Relation.LessOrEqual,
  ugt: Relation.Greater,
  uge: Relation.GreaterOrEqual,
  slt: Relation.Less,
  sle: Relation.LessOrEqual,
  sgt: Relation.Greater,
  sge: Relation.GreaterOrEqual,
};

export function integerCompare(b: Builder, predicate: string, bits: number, x: Node, y: Node): Node {
  const signed = predicate[0] === 's';
  const relation = PREDICATES[predicate];
  if (bits > 1) return compareAny(b, extended(b, x, bits, signed), relation, extended(b, y, bits, signed), signed);
  if (predicate.length === 2) return relation === Relation.Equal ? b.not(b.xor(x, y)) : b.xor(x, y);
  return signed
    ? b.compare(extended(b, x, 1, true), relation, extended(b, y, 1, true), true)
    : b.compare(toBit(b, x), relation, toBit(b, y));
}
