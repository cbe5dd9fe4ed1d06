/** What is known of an integer's bits, from what is known of its arguments'. */
import { Flag } from '../../llvm-ir/module.js';
import { type Node, Op } from './node.js';

export const MOST_WORD = 0xffffffff;
export const MOST_SIGNED = 0x7fffffff;
/** Above this a bound is no longer exact as a double. */
const MOST_EXACT = 2 ** 53 - 1;

/** Of two. The operator is a slow call unless its operands are constants. */
export const POWERS: readonly number[] = Array.from({ length: 65 }, (_, exponent) => 2 ** exponent);

export const trailingZeros = ({ zeros }: Node): number => (zeros === -1 ? 32 : 31 - Math.clz32(~zeros & (zeros + 1)));

const lowMask = (count: number): number => (count >= 32 ? -1 : (1 << count) - 1);

export const isNonNegative = (node: Node): boolean => node.most <= (node.size === 1 ? MOST_SIGNED : MOST_EXACT);

/** No bit may be set in both. */
export const areDisjoint = (a: Node, b: Node): boolean => (a.zeros | b.zeros) === -1;

/** For a node of one word or two. Sets `zeros` and `most`, and the flags that they prove. What was known still holds. */
export function analyse(node: Node): void {
  const { op, size, args } = node;
  if (op >= Op.FAdd && op <= Op.FAbs) {
    if (size === 1 && node.most > MOST_WORD) node.most = MOST_WORD;
    return;
  }
  // Reading past the end of an array is slow.
  const a = args.length > 0 ? args[0] : node;
  const b = args.length > 1 ? args[1] : node;
  let zeros = 0;
  let most = Number.POSITIVE_INFINITY;
  switch (op) {
    case Op.Add:
      most = a.most + b.most;
      if (size === 1 && areDisjoint(a, b)) {
        zeros = a.zeros & b.zeros;
        node.flags |= Flag.NoSignedWrap | Flag.NoUnsignedWrap;
      } else zeros = lowMask(Math.min(trailingZeros(a), trailingZeros(b)));
      break;
    case Op.Sub:
      zeros = lowMask(Math.min(trailingZeros(a), trailingZeros(b)));
      if (a.isConstant && b.most <= a.most && a.most <= MOST_WORD) most = a.most;
      break;
    case Op.Mul:
    case Op.MulWide:
      zeros = lowMask(trailingZeros(a) + trailingZeros(b));
      if (node.imm === 0) most = a.most * b.most;
      break;
    case Op.MulHigh:
      if (node.imm === 0) most = Math.floor((a.most * b.most) / 2 ** 32) + 1;
      break;
    case Op.Shl:
      zeros = lowMask(trailingZeros(a));
      if (!b.isConstant) break;
      zeros = b.imm >= 32 ? -1 : (a.zeros << b.imm) | lowMask(b.imm);
      most = a.most * POWERS[b.imm];
      break;
    case Op.LShr:
      most = b.isConstant ? Math.floor(a.most / POWERS[b.imm]) : a.most;
      if (size === 1 && b.isConstant) zeros = ~(~a.zeros >>> b.imm);
      break;
    case Op.And:
      zeros = a.zeros | b.zeros;
      most = Math.min(a.most, b.most);
      break;
    case Op.Or:
    case Op.Xor:
      zeros = a.zeros & b.zeros;
      break;
    case Op.UMin:
      most = Math.min(a.most, b.most);
      break;
    case Op.UMax:
    case Op.SMin:
    case Op.SMax:
      zeros = a.zeros & b.zeros;
      if (op === Op.SMax && (isNonNegative(a) || isNonNegative(b))) zeros |= 1 << 31;
      break;
    case Op.UDiv:
      most = b.isConstant && b.most > 0 && b.most <= MOST_WORD ? Math.floor(a.most / b.most) + 1 : a.most;
      break;
    case Op.URem:
      most = Math.min(a.most, Math.max(b.most - 1, 0));
      break;
    case Op.Select:
      zeros = b.zeros & args[2].zeros;
      most = Math.max(b.most, args[2].most);
      break;
    case Op.Tuple:
      zeros = a.zeros;
      most = b.most * 2 ** 32 + a.most;
      break;
    case Op.Extract:
      if (a.size !== 2) break;
      zeros = node.imm === 0 ? a.zeros : 0;
      most = node.imm === 0 ? a.most : Math.floor(a.most / 2 ** 32);
      break;
    case Op.Halves:
      zeros = (a.zeros & 0xffff) | (b.zeros << 16);
      break;
    case Op.PreferScalar:
    case Op.Cast:
    case Op.Opaque:
      ({ zeros, most } = a);
      break;
    case Op.Load:
      if (node.access.bytes < 4 && !node.access.isSigned) most = lowMask(8 * node.access.bytes);
      break;
  }
  if (op === Op.Add || op === Op.Mul || op === Op.Shl) {
    if (most <= (size === 1 ? MOST_WORD : MOST_EXACT)) node.flags |= Flag.NoUnsignedWrap;
    if (most <= (size === 1 ? MOST_SIGNED : MOST_EXACT)) node.flags |= Flag.NoSignedWrap;
  }
  learn(node, zeros, most);
}

export function learn(node: Node, zeros: number, most: number): void {
  let bound = most < node.most && most <= MOST_EXACT ? most : node.most;
  let known = node.zeros | zeros;
  if (node.size !== 2 || bound <= MOST_WORD) {
    if (bound > ~known >>> 0) bound = ~known >>> 0;
    known |= bound === 0 ? -1 : ~(-1 >>> Math.clz32(bound));
  }
  if (known === node.zeros && bound === node.most) return;
  node.zeros = known;
  node.most = bound;
  node.needsFolding = true;
}

/** How many of a word's top bits are sure to equal its sign, with the sign itself. */
export function signBits(node: Node, depth = 3): number {
  const { args } = node;
  const ofZeros = Math.max(Math.clz32(Math.min(node.most, MOST_WORD)), 1);
  if (node.isConstant) return Math.clz32(node.imm ^ (node.imm >> 31));
  if (node.op === Op.Load && node.access.isSigned) return 33 - 8 * node.access.bytes;
  if (depth === 0) return ofZeros;
  const of = (at: number) => signBits(args[at], depth - 1);
  switch (node.op) {
    case Op.AShr:
      return Math.min(of(0) + (args[1].isConstant ? args[1].imm : 0), 32);
    case Op.Add:
    case Op.Sub:
      return Math.max(Math.min(of(0), of(1)) - 1, ofZeros);
    case Op.Mul:
      return Math.max(of(0) + of(1) - 33, ofZeros);
    case Op.And:
    case Op.Or:
    case Op.Xor:
    case Op.SMin:
    case Op.SMax:
      return Math.max(Math.min(of(0), of(1)), ofZeros);
    case Op.Select:
      return Math.min(of(1), of(2));
    default:
      return ofZeros;
  }
}
