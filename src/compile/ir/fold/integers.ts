/** Arithmetic and logic on one word or two. */
import { Flag } from '../../../llvm-ir/module.js';
import type { Builder } from '../builder.js';
import { areDisjoint, isNonNegative, MOST_WORD, POWERS, signBits } from '../known-bits.js';
import { type Node, Op } from '../node.js';
import { withLowBits } from './parts.js';

const WRAP_FLAGS = Flag.NoSignedWrap | Flag.NoUnsignedWrap;

const isCommutative = (op: Op): boolean => op === Op.Add || op === Op.Mul || op >= Op.And;

/** Undefined for a constant that is no power of two. */
export function exponentOf({ op, size, imm, extra }: Node): number | undefined {
  if (op !== Op.Const) return undefined;
  const isHigh = size === 2 && extra !== 0;
  if (isHigh && imm !== 0) return undefined;
  const word = isHigh ? extra : imm;
  return word !== 0 && (word & (word - 1)) === 0 ? (isHigh ? 63 : 31) - Math.clz32(word) : undefined;
}

/** The count by which an `Op.MulWide` shifts its word, if that is all it does. As a signed factor, 2^31 is negative. */
export function shiftOf({ args }: Node): number | undefined {
  const exponent = exponentOf(args[1]);
  return exponent !== undefined && exponent < 31 ? exponent : undefined;
}

/** The word that a long is the extension of. */
export function unextended(b: Builder, long: Node, signed: boolean): Node | undefined {
  if (long.most <= (signed ? 0x7fffffff : MOST_WORD))
    return long.op === Op.Tuple || long.isConstant ? b.extract(long, 0) : b.low(long);
  if (!signed) return undefined;
  if (long.isConstant) return long.extra === long.imm >> 31 ? b.word(long.imm) : undefined;
  if (long.op !== Op.Tuple) return undefined;
  const low = long.args[0];
  const high = long.args[1];
  if (high.op !== Op.AShr || !high.args[1].is(31)) return undefined;
  return high.args[0] === low || (low.op === Op.AShr && low.args[0] === high.args[0]) ? low : undefined;
}

function evaluateWords(op: Op, x: number, y: number): number | undefined {
  switch (op) {
    case Op.Add:
      return x + y;
    case Op.Sub:
      return x - y;
    case Op.Mul:
      return Math.imul(x, y);
    case Op.Shl:
      return x << y;
    case Op.LShr:
      return x >>> y;
    case Op.AShr:
      return x >> y;
    case Op.And:
      return x & y;
    case Op.Or:
      return x | y;
    case Op.Xor:
      return x ^ y;
    default:
      return undefined;
  }
}

function evaluate({ op, args, imm }: Node): bigint {
  const width = 32 * args[0].size;
  const isSigned = [Op.AShr, Op.SDiv, Op.SRem, Op.SMin, Op.SMax].includes(op) || imm === 1;
  const [x, y] = args.map(({ bits }) => (isSigned ? BigInt.asIntN(width, bits) : bits));
  switch (op) {
    case Op.Add:
      return x + y;
    case Op.Sub:
      return x - y;
    case Op.Shl:
      return x << (y & 63n);
    case Op.LShr:
    case Op.AShr:
      return x >> (y & 63n);
    case Op.UDiv:
    case Op.SDiv:
      return y === 0n ? 0n : x / y;
    case Op.URem:
    case Op.SRem:
      return y === 0n ? 0n : x % y;
    case Op.UMin:
    case Op.SMin:
      return [x, y][Number(x > y)];
    case Op.UMax:
    case Op.SMax:
      return [x, y][Number(x < y)];
    case Op.MulHigh:
      return (x * y) >> 32n;
    default:
      return x * y;
  }
}

export function foldInteger(b: Builder, node: Node): Node | undefined {
  const { op, args, size } = node;
  if (args[0].op === Op.Undef) args[0] = b.integer(0, args[0].size);
  if (args[1].op === Op.Undef) args[1] = b.integer(0, args[1].size);
  if (args[0].isConstant && args[1].isConstant) {
    return b.integer((size === 1 ? evaluateWords(op, args[0].imm, args[1].imm) : undefined) ?? evaluate(node), size);
  }
  if (isCommutative(op) && !args[1].isConstant && (args[0].isConstant || args[0].id > args[1].id)) args.reverse();
  const x = args[0];
  const y = args[1];
  switch (op) {
    case Op.Add:
      return foldAdd(b, node, x, y);
    case Op.Sub:
      if (x === y) return b.integer(0, size);
      if (x.op === Op.Add && x.args.includes(y)) return x.args[x.args[0] === y ? 1 : 0];
      if (!y.isConstant) return undefined;
      return b.add(
        x,
        b.integer(-y.bits, size),
        size === 1 && y.imm !== 1 << 31 ? node.flags & Flag.NoSignedWrap : Flag.None,
      );
    case Op.Mul:
      return foldMul(b, node, x, y);
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
      return foldShift(b, node);
    case Op.UDiv:
    case Op.URem:
    case Op.SDiv:
    case Op.SRem:
      return foldDivision(b, node, x, y);
    case Op.And:
      return foldAnd(b, x, y);
    case Op.Or:
      if (y.is(0) || x === y) return x;
      if (y.is(-1)) return y;
      return areDisjoint(x, y) ? b.add(x, y) : reassociated(b, node, x, y);
    case Op.Xor:
      if (y.is(0)) return x;
      return x === y ? b.word(0) : reassociated(b, node, x, y);
    case Op.MulWide:
      if (y.is(0) || y.is(1)) return y.is(0) ? b.integer(0, 2) : b.extend(x, node.imm === 1);
      if (node.imm === 1 && isNonNegative(x) && isNonNegative(y)) return b.mulWide(x, y);
      return node.imm === 0 && x.most * y.most <= MOST_WORD ? b.extend(b.mul(x, y)) : undefined;
    case Op.MulHigh:
      return node.imm === 0 && x.most * y.most <= MOST_WORD ? b.word(0) : undefined;
    default:
      if (x === y) return x;
      if (
        !y.isConstant ||
        !(op === Op.UMin || (op === Op.SMin && isNonNegative(y)) || (op === Op.SMax && isNonNegative(x)))
      )
        return undefined;
      return (op === Op.SMax ? y.imm <= 0 : x.most <= y.most) ? x : undefined;
  }
}

/** `(x op c) op d` is `x op (c op d)`. */
const reassociated = (b: Builder, { op }: Node, x: Node, y: Node): Node | undefined =>
  y.isConstant && x.op === op && x.args[1].isConstant ? b.binary(op, x.args[0], b.binary(op, x.args[1], y)) : undefined;

/** Computes in one word what is known to fit in one. */
const narrowed = (b: Builder, op: Op, x: Node, y: Node): Node => b.extend(b.binary(op, b.low(x), b.low(y)));

function foldAdd(b: Builder, node: Node, x: Node, y: Node): Node | undefined {
  if (y.is(0)) return x;
  if (y.isConstant && x.op === Op.Add && x.args[1].isConstant) {
    const sum = b.add(x.args[1], y);
    const isExact = node.size === 1 && sum.imm === x.args[1].imm + y.imm;
    return b.add(x.args[0], sum, node.flags & x.flags & (isExact ? WRAP_FLAGS : Flag.NoUnsignedWrap));
  }
  if (y.op === Op.Sub && y.args[0].is(0)) return b.sub(x, y.args[1]);
  if (x.op === Op.Sub && x.args[0].is(0) && !y.isConstant) return b.sub(y, x.args[1]);
  return node.size === 2 && x.most + y.most <= MOST_WORD ? narrowed(b, Op.Add, x, y) : undefined;
}

function foldMul(b: Builder, node: Node, x: Node, y: Node): Node | undefined {
  if (y.is(0)) return y;
  if (y.is(-1)) return b.sub(0, x);
  const exponent = exponentOf(y);
  if (exponent !== undefined) return b.shl(x, exponent, exponent < 31 ? node.flags : Flag.None);
  if (node.size === 1) return reassociated(b, node, x, y);
  for (const signed of [false, true]) {
    const first = unextended(b, x, signed);
    const second = first && unextended(b, y, signed);
    if (first && second) return b.mulWide(first, second, signed);
  }
  return undefined;
}

function foldShift(b: Builder, node: Node): Node | undefined {
  const { op, size, args } = node;
  const width = 32 * size;
  args[1] = args[1].isConstant ? b.word(args[1].imm & (width - 1)) : withLowBits(args[1], 4 + size);
  const x = args[0];
  const y = args[1];
  if (y.is(0) || x.is(0)) return x;
  if (op === Op.AShr && isNonNegative(x)) return b.lshr(x, y);
  if (!y.isConstant)
    return size === 2 && op === Op.LShr && x.most <= MOST_WORD && y.most < 32
      ? b.extend(b.lshr(b.low(x), y))
      : undefined;
  const count = y.imm;
  if (size === 2) return foldLongShift(b, node, x, count);
  const [inner, by] = x.args;
  if (x.op === op && by.isConstant) {
    if (count + by.imm < 32)
      return b.binary(op, inner, count + by.imm, op === Op.Shl ? node.flags & x.flags : Flag.None);
    return op === Op.AShr ? b.ashr(inner, 31) : b.word(0);
  }
  if (op === Op.Shl) {
    if (x.op === Op.LShr && by === y) return b.and(inner, -1 << count);
    args[0] = withLowBits(x, 32 - count);
    if (args[0] !== x) node.flags = Flag.None;
    return undefined;
  }
  if (x.op === Op.And && by.isConstant && by.imm >> count === -1) return b.binary(op, inner, count);
  if (x.op === Op.Shl && by === y) {
    if (op === Op.LShr) return b.and(inner, -1 >>> count);
    if (signBits(inner) > count) return inner;
  }
  if (op === Op.LShr && count === 16 && x.op === Op.Halves) return b.and(by, 0xffff);
  return op === Op.AShr && signBits(x) === 32 ? x : undefined;
}

function foldLongShift(b: Builder, { op }: Node, x: Node, count: number): Node | undefined {
  if (count >= 32) {
    if (op === Op.Shl) return b.tuple([b.word(0), b.shl(b.low(x), count - 32)]);
    return b.extend(b.binary(op, b.high(x), count - 32), op === Op.AShr);
  }
  if (op !== Op.Shl) {
    const word = unextended(b, x, op === Op.AShr);
    if (word) return b.extend(b.binary(op, word, count), op === Op.AShr);
    // This is how a shift left and back extends a word and scales it.
    const isRaised = x.op === Op.Tuple && x.args[0].is(0) && count >= 2;
    return isRaised ? b.mulWide(x.args[1], 2 ** (32 - count), op === Op.AShr) : undefined;
  }
  if (x.op === Op.MulWide && x.args[1].isConstant) {
    const scale = x.args[1].imm * POWERS[count];
    if (Math.abs(scale) < 2 ** 31 && (x.imm === 1 || scale > 0)) return b.mulWide(x.args[0], scale, x.imm === 1);
  }
  // Neither count is above 31 here, so their sum is a count too.
  if (x.op === Op.Shl && x.args[1].isConstant) return b.shl(x.args[0], count + x.args[1].imm);
  if (count === 31) return undefined;
  const unsigned = unextended(b, x, false);
  const word = unsigned ?? unextended(b, x, true);
  return word && b.mulWide(word, 1 << count, !unsigned);
}

function foldAnd(b: Builder, x: Node, y: Node): Node | undefined {
  if (x === y || (y.isConstant && (y.imm | x.zeros) === -1)) return x;
  if (!y.isConstant) return undefined;
  if (x.op === Op.And && x.args[1].isConstant) return b.and(x.args[0], x.args[1].imm & y.imm);
  const bits = 32 - Math.clz32(y.imm);
  const simpler = bits > 0 && bits < 32 ? withLowBits(x, bits) : x;
  if (simpler !== x) return b.and(simpler, y);
  const isFieldOfShift = x.op === Op.AShr && x.args[1].isConstant && x.args[1].imm + bits <= 32;
  return isFieldOfShift ? b.and(b.lshr(x.args[0], x.args[1]), y) : undefined;
}

function foldDivision(b: Builder, { op, size }: Node, x: Node, y: Node): Node | undefined {
  const isRemainder = op === Op.URem || op === Op.SRem;
  if (op === Op.SDiv || op === Op.SRem) {
    return isNonNegative(x) && isNonNegative(y) ? b.binary(isRemainder ? Op.URem : Op.UDiv, x, y) : undefined;
  }
  const exponent = exponentOf(y);
  if (exponent !== undefined) return isRemainder ? b.and(x, b.integer(y.bits - 1n, size)) : b.lshr(x, exponent);
  if (y.isConstant && x.most < y.most && y.most <= MOST_WORD) return isRemainder ? x : b.integer(0, size);
  return size === 2 && Math.max(x.most, y.most) <= MOST_WORD ? narrowed(b, op, x, y) : undefined;
}
