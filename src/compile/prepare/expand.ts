/** Replaces the operations that the GPU lacks, and joins those that it has one instruction for. */
import { Flag } from '../../llvm-ir/module.js';
import type { Builder } from '../ir/builder.js';
import { foldBytes, sourceOf, withLowBits } from '../ir/fold/parts.js';
import { Format, type Node, Op } from '../ir/node.js';
import { simplifyExtreme } from './extremes.js';
import { packPair } from './pairs.js';

function longProduct(b: Builder, { args: [x, y] }: Node): Node {
  const [[x0, x1], [y0, y1]] = [b.words(x), b.words(y)];
  const low = b.mulWide(x0, y0);
  return b.tuple([b.extract(low, 0), b.add(b.add(b.high(low), b.mul(x0, y1)), b.mul(x1, y0))]);
}

function shiftedTogether(b: Builder, { args }: Node): Node {
  const bits = 32 / args.length;
  return args
    .map((arg, i) => b.shl(i === args.length - 1 ? arg : b.clean(arg, bits, false), i * bits))
    .reduce((all, each) => b.or(all, each));
}

/** One permutation takes any bytes of two words. */
function permuted(b: Builder, bytes: readonly Node[]): Node {
  const sources = bytes.map((byte) => sourceOf(byte, 8));
  const words = [...new Set(sources.filter(([word]) => word.op !== Op.Undef && !word.is(0)).map(([word]) => word))];
  if (words.length > 2) return b.halves(permuted(b, bytes.slice(0, 2)), permuted(b, bytes.slice(2)));
  if (words.length === 0) return b.word(0);
  const ZERO_BYTE = 12;
  const selector = sources.reduce(
    (all, [word, offset], i) =>
      all | ((words.includes(word) ? 4 * words.indexOf(word) + offset / 8 : ZERO_BYTE) << (8 * i)),
    0,
  );
  return b.compute('v_perm_b32', words[words.length - 1], words[0], selector);
}

function fused(b: Builder, { args, imm: format, flags }: Node): Node | undefined {
  if (!(flags & Flag.Contract) || (format === Format.F32 && b.isa.processor.major < 9)) return undefined;
  for (let i = 0; i < 2; i++) {
    const isNegated = args[i].op === Op.FNeg && args[i].imm === format && args[i].uses <= 1;
    const product = isNegated ? args[i].args[0] : args[i];
    if (
      product.op !== Op.FMul ||
      product.imm !== format ||
      !(product.flags & Flag.Contract) ||
      product.uses > 1 ||
      product.block?.loop !== b.block.loop
    )
      continue;
    const [x, y] = product.args;
    return b.float(Op.Fma, format, [isNegated ? b.float(Op.FNeg, format, [x]) : x, y, args[1 - i]], flags);
  }
  return undefined;
}

/** The vector unit has one instruction for the low word of a pair that is shifted by less than a word. */
function funnelShift(b: Builder, { args: [long], imm, isDivergent }: Node): Node | undefined {
  if (long.op !== Op.LShr || imm !== 0 || !isDivergent || long.uses > 1 || long.args[1].most >= 32) return undefined;
  const [low, high] = b.words(long.args[0]);
  return b.compute('v_alignbit_b32', high, low, withLowBits(long.args[1], 5));
}

export function expand(b: Builder, node: Node): Node | undefined {
  switch (node.op) {
    case Op.Mul:
      return node.size === 2 ? longProduct(b, node) : undefined;
    case Op.Halves:
      return b.has('v_perm_b32') ? packPair(b, node) : shiftedTogether(b, node);
    case Op.Bytes:
      // Merging loads may have made its bytes the parts of one word.
      return foldBytes(b, node) ?? (b.has('v_perm_b32') ? permuted(b, node.args) : shiftedTogether(b, node));
    case Op.Extract:
      return funnelShift(b, node);
    case Op.Machine:
      return simplifyExtreme(b, node);
    case Op.FAdd:
      return fused(b, node);
    default:
      return undefined;
  }
}
