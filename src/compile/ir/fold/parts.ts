/** Putting words together and taking them apart. */
import type { Builder } from '../builder.js';
import { POWERS } from '../known-bits.js';
import { type Node, Op } from '../node.js';

const isUndefined = ({ op }: Node): boolean => op === Op.Undef;

export function foldTuple(b: Builder, { args, size }: Node): Node | undefined {
  const first = args[0];
  if (size === 2 && first.isConstant && args[1].isConstant) return b.body.long(first.imm, args[1].imm);
  if (isUndefined(first) && args.every(isUndefined)) return b.body.undefined(size);
  if (first.op !== Op.Extract) return undefined;
  const whole = first.args[0];
  for (let i = 1; i < size; i++)
    if (args[i].op !== Op.Extract || args[i].args[0] !== whole || args[i].imm !== first.imm + i) return undefined;
  return b.extract(whole, first.imm, size);
}

export function foldExtract(b: Builder, { args, imm, size }: Node): Node | undefined {
  const whole = args[0];
  switch (whole.op) {
    case Op.Const:
      return b.word(imm === 0 ? whole.imm : whole.extra);
    case Op.Undef:
      return b.body.undefined(size);
    case Op.Tuple:
      return size === 1 ? whole.args[imm] : b.tuple(whole.args.slice(imm, imm + size));
    case Op.Extract:
      return b.extract(whole.args[0], whole.imm + imm, size);
    default:
      return size === whole.size ? whole : undefined;
  }
}

/** A word that has the same low `bits`, and is cheaper. */
export function withLowBits(node: Node, bits: number): Node {
  if (node.op !== Op.And && node.op !== Op.AShr && node.op !== Op.Halves && node.op !== Op.Bytes) return node;
  const mask = POWERS[bits] - 1;
  const [a, b] = node.args;
  if (node.op === Op.And && b.isConstant && (b.imm & mask) === mask) return withLowBits(a, bits);
  if ((node.op === Op.Halves && bits <= 16) || (node.op === Op.Bytes && bits <= 8)) return a;
  const isExtension = node.op === Op.AShr && b.isConstant && a.op === Op.Shl && a.args[1] === b && b.imm <= 32 - bits;
  return isExtension ? withLowBits(a.args[0], bits) : node;
}

/** The word that the low `bits` of a node are a part of, and where they start in it. */
export function sourceOf(node: Node, bits: number): [word: Node, offset: number] {
  const [a, b] = node.args;
  const isShift = (node.op === Op.LShr || node.op === Op.AShr) && b.isConstant;
  return isShift && b.imm % bits === 0 && b.imm + bits <= 32 ? [a, b.imm] : [node, 0];
}

/** What a `Halves` or a `Bytes` is if it only puts a word together again, or is constant. */
function reassembled(b: Builder, node: Node, bits: number): Node | undefined {
  const { args } = node;
  for (let i = 0; i < args.length; i++) args[i] = withLowBits(args[i], bits);
  if (args.every(isUndefined)) return args[0];
  if (args.every((arg) => arg.isConstant || isUndefined(arg))) {
    return b.word(args.reduce((word, { imm }, i) => word | ((imm & (2 ** bits - 1)) << (i * bits)), 0));
  }
  const [whole] = sourceOf(args.find((arg) => !isUndefined(arg)) ?? args[0], bits);
  const isInPlace = (arg: Node, i: number) => {
    const [word, offset] = sourceOf(arg, bits);
    return isUndefined(arg) || (word === whole && offset === i * bits);
  };
  return args.every(isInPlace) ? whole : undefined;
}

export function foldHalves(b: Builder, node: Node): Node | undefined {
  const whole = reassembled(b, node, 16);
  if (whole) return whole;
  const [low, high] = node.args;
  if (isUndefined(high)) return low;
  if (high.is(0)) return b.and(low, 0xffff);
  return isUndefined(low) || low.is(0) ? b.shl(high, 16) : undefined;
}

export function foldBytes(b: Builder, node: Node): Node | undefined {
  const whole = reassembled(b, node, 8);
  if (whole) return whole;
  const [first, ...others] = node.args;
  return others.every(isUndefined) ? first : undefined;
}
