/** Takes an address apart into a base, a 32-bit index and a constant, so that accesses share the first two. */
import { Flag } from '../../../llvm-ir/module.js';
import { AddressSpace } from '../../../llvm-ir/types.js';
import type { Block } from '../../ir/body.js';
import type { Builder } from '../../ir/builder.js';
import { unextended } from '../../ir/fold/integers.js';
import { isNonNegative, MOST_SIGNED, MOST_WORD, trailingZeros } from '../../ir/known-bits.js';
import { type Access, type Node, Op } from '../../ir/node.js';

type Split = readonly [rest: Node, offset: number];

/** The addresses that have been taken apart, each with the block in which that was last done. */
export type KnownIndices = Map<number, { readonly base: Node; readonly index: Node; readonly block: Block }>;

const DEEPEST = 6;
const LARGEST_OFFSET = 2 ** 30;

/** Undefined for a constant that is too large to be an offset. */
function offsetOf(node: Node): number | undefined {
  return node.isConstant && node.is(node.imm) && Math.abs(node.imm) < LARGEST_OFFSET ? node.imm : undefined;
}

const scaleOf = ({ op, args }: Node): number | undefined =>
  op === Op.Shl && args[1].isConstant && args[1].imm < 30
    ? 1 << args[1].imm
    : op === Op.Mul
      ? offsetOf(args[1])
      : undefined;

/** `flag` is one that every step must have, so that the sum holds among the integers too. */
export function splitSum(b: Builder, node: Node, flag: Flag, depth: number): Split {
  return findOffset(b, node, flag, depth) ?? [node, 0];
}

/** Undefined if it has none. */
function findOffset(b: Builder, node: Node, flag: Flag, depth: number): Split | undefined {
  const { op, args, size } = node;
  if (op === Op.Const) {
    const own = offsetOf(node);
    return own && !(flag && own < 0) ? [b.integer(0, size), own] : undefined;
  }
  if (op > Op.MulWide || depth <= 0 || (node.flags & flag) !== flag) return undefined;
  let result: Split | undefined;
  const scale = scaleOf(node);
  if (op === Op.Add || (op === Op.Sub && !flag)) {
    const x = findOffset(b, args[0], flag, depth - 1);
    const y = findOffset(b, args[1], flag, depth - 1);
    if (!x && !y) return undefined;
    const first = x ? x[0] : args[0];
    const second = y ? y[0] : args[1];
    const offset = (x ? x[1] : 0) + (y ? y[1] : 0) * (op === Op.Add ? 1 : -1);
    result = [second.is(0) ? first : b.binary(op, first, second, flag), offset];
  } else if (scale !== undefined && !(flag && scale < 0)) {
    const x = findOffset(b, args[0], flag, depth - 1);
    result = x && [b.binary(op, x[0], args[1], flag), x[1] * scale];
  } else if (size === 2) result = splitExtension(b, node, depth - 1);
  return result && Math.abs(result[1]) < LARGEST_OFFSET ? result : undefined;
}

/** A word that is extended, and perhaps scaled. */
function splitExtension(b: Builder, node: Node, depth: number): Split | undefined {
  const { op, args } = node;
  const isProduct = op === Op.MulWide && args[1].isConstant && args[1].imm > 0;
  if (!isProduct && op !== Op.Tuple) return undefined;
  const signed = isProduct ? node.imm === 1 : node.most > MOST_WORD;
  const word = isProduct ? args[0] : unextended(b, node, signed);
  if (!word) return undefined;
  const scale = isProduct ? args[1].imm : 1;
  if (signed) return splitSigned(b, word, scale, depth);
  const [rest, offset] = splitSum(b, word, Flag.NoUnsignedWrap, depth);
  return offset === 0 ? undefined : [b.mulWide(rest, scale), offset * scale];
}

/** A signed word as a smaller word and a constant, such that no step on the way overflows. */
function lowered(b: Builder, word: Node, depth: number): Split {
  if (isNonNegative(word)) {
    const split = splitSum(b, word, Flag.NoUnsignedWrap, depth);
    if (split[1] > 0 && isNonNegative(split[0])) return split;
  }
  if (word.op !== Op.Add || !(word.flags & Flag.NoSignedWrap) || depth <= 0) return [word, 0];
  const last = offsetOf(word.args[1]);
  if (last !== undefined) return [word.args[0], last];
  const [[x, p], [y, q]] = word.args.map((arg) => lowered(b, arg, depth - 1));
  // The new sum is no less than its other term, and no more than the old sum.
  const fits = p + q > 0 && (isNonNegative(x) || isNonNegative(y));
  return fits ? [b.add(x, y, Flag.NoSignedWrap), p + q] : [word, 0];
}

/** The product of a signed word and a scale. What might overflow without its constant is summed in 64 bits. */
function splitSigned(b: Builder, word: Node, scale: number, depth: number): Split | undefined {
  const [rest, offset] = lowered(b, word, depth);
  if (offset !== 0) {
    const [further, more] = splitSigned(b, rest, scale, depth - 1) ?? [b.mulWide(rest, scale, true), 0];
    return [further, offset * scale + more];
  }
  if (!(word.flags & Flag.NoSignedWrap) || depth <= 0) return undefined;
  const factor = scaleOf(word) ?? 0;
  if (factor > 0)
    return scale * factor < LARGEST_OFFSET ? splitSigned(b, word.args[0], scale * factor, depth - 1) : undefined;
  const parts = word.op === Op.Add ? word.args.map((arg) => splitSigned(b, arg, scale, depth - 1)) : [];
  if (!parts.some(Boolean)) return undefined;
  const [[x, p], [y, q]] = parts.map((part, i): Split => part ?? [b.mulWide(word.args[i], scale, true), 0]);
  return [b.add(x, y), p + q];
}

function termsOf(node: Node, terms: Node[], depth = 3): Node[] {
  if (node.op !== Op.Add || depth === 0) terms.push(node);
  else for (const arg of node.args) termsOf(arg, terms, depth - 1);
  return terms;
}

const loopDepthOf = ({ block }: Node): number => block?.loop?.depth ?? 0;

/** What loops leave alone is added first, so that it can be hoisted. */
function sumOf(b: Builder, terms: readonly Node[]): Node {
  if (terms.length === 1) return terms[0];
  return terms
    .toSorted((x, y) => loopDepthOf(x) - loopDepthOf(y) || Number(x.isDivergent) - Number(y.isDivergent))
    .reduce((sum, term) => b.add(sum, term));
}

const isScalarIndex = (term: Node): boolean => term.most <= MOST_WORD && trailingZeros(term) >= 2 && !term.isConstant;

/** The terms that fit in the index register: each lane's own for a vector access, and any aligned one for a scalar load. */
function splitIndex(b: Builder, address: Node, isScalar: boolean): [base: Node, index: Node] {
  if (address.op !== Op.Add) return [address, b.word(0)];
  const terms = termsOf(address, []);
  const narrow = isScalar ? terms.filter(isScalarIndex).slice(0, 1) : terms.filter((term) => term.isDivergent);
  const wide = terms.filter((term) => !narrow.includes(term));
  // gfx1250 takes the index as signed.
  const fits = narrow.reduce((sum, { most }) => sum + most, 0) <= (b.isa.has('gfx1250') ? MOST_SIGNED : MOST_WORD);
  if (fits && narrow.length > 0 && wide.length > 0)
    return [
      sumOf(b, wide),
      sumOf(
        b,
        narrow.map((term) => b.low(term)),
      ),
    ];
  const isMixed = terms.length > 2 && new Set(terms.map(loopDepthOf)).size > 1;
  return [isMixed ? sumOf(b, terms) : address, b.word(0)];
}

export function splitAddress(
  b: Builder,
  address: Node,
  { space, isScalar, bytes }: Access,
  known: KnownIndices,
): { base: Node; index: Node; offset: number } {
  const { major } = b.isa.processor;
  // The base alone chooses the aperture of a flat address, and before gfx12 that of scratch must not be negative.
  if (space === AddressSpace.Flat || (space === AddressSpace.Private && major < 12)) {
    const [rest, offset] = splitSum(b, address, Flag.NoUnsignedWrap, space === AddressSpace.Flat ? 1 : DEEPEST);
    return { base: rest, index: b.word(0), offset };
  }
  const split = findOffset(b, address, Flag.None, DEEPEST);
  const rest = split ? split[0] : address;
  const offset = split ? split[1] : 0;
  if (address.size === 1 || major < 9 || (isScalar && bytes < 4)) return { base: rest, index: b.word(0), offset };
  // An unrolled loop has many accesses that differ only in their offsets.
  const key = 2 * rest.id + (isScalar ? 1 : 0);
  let found = known.get(key);
  if (found?.block !== b.block) {
    const [base, index] = splitIndex(b, rest, isScalar === true);
    found = { base, index, block: b.block };
    known.set(key, found);
  }
  return { base: found.base, index: found.index, offset };
}
