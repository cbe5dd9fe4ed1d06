/**
 * Where two neighbouring words of a result are computed alike from singles, packed instructions compute both. This is
 * superword-level parallelism: it starts at a tuple, such as the data of a store, and follows the operands upwards.
 */
import type { Block, Body } from '../ir/body.js';
import { Format, type Node, Op, resolve } from '../ir/node.js';
import { areNegated, pairOfSingles } from '../ir/packed.js';
import type { Rule } from '../optimize/rewrite.js';

interface Pair {
  readonly low: Node;
  readonly high: Node;
}

const isArithmetic = ({ op, imm, isDivergent }: Node): boolean =>
  op >= Op.FAdd && op <= Op.Fma && imm === Format.F32 && isDivergent;

/** Whether a packed instruction can read the two where they are. */
const lieTogether = (low: Node, high: Node): boolean =>
  low === high ||
  (low.op === Op.Extract && high.op === Op.Extract && low.args[0] === high.args[0] && low.imm >> 1 === high.imm >> 1);

/** In moves, of two words that must be put side by side. */
const GATHER_COST = 2;

class Planner {
  /** By each of its two nodes. */
  readonly pairs = new Map<Node, Pair>();
  /** What has been tried once is not tried again, which keeps this linear. */
  private readonly tried = new Set<Node>();
  private readonly places = new Map<Node, { at: number; firstUse: number }>();

  /** Keeps the pairs that it finds if they save more instructions than they take moves. */
  growFrom(seed: Pair): void {
    const found: Pair[] = [];
    let gain = 0;
    for (const pending = [seed]; pending.length > 0; ) {
      const pair = pending.pop() as Pair;
      const { low, high } = pair;
      const known = this.pairs.get(low);
      if (lieTogether(low, high) || (known?.low === low && known.high === high)) continue;
      if (areNegated(low, high, Format.F32) && !isArithmetic(low.args[0]))
        pending.push({ low: low.args[0], high: high.args[0] });
      else if (this.canPair(low, high)) {
        found.push(pair);
        this.tried.add(low).add(high);
        this.pairs.set(low, pair).set(high, pair);
        if (low.op !== Op.Phi) gain++;
        for (const [i, arg] of low.args.entries()) {
          // A phi starts from its constants once, whether it is paired or not.
          if (!(low.op === Op.Phi && arg.isConstant)) pending.push({ low: arg, high: high.args[i] });
        }
      } else if (pair !== seed) gain -= GATHER_COST;
    }
    if (gain > 0) return;
    for (const { low, high } of found) for (const node of [low, high]) this.pairs.delete(node);
  }

  private canPair(low: Node, high: Node): boolean {
    if (low.op !== high.op || low.block !== high.block || this.tried.has(low) || this.tried.has(high)) return false;
    if (low.op === Op.Phi) return low.isDivergent && high.isDivergent;
    if (!isArithmetic(low) || !isArithmetic(high)) return false;
    // The pair takes the later one's place. An only user is part of the pair that led here, which comes later still.
    if (low.uses === 1 && high.uses === 1) return true;
    if (!this.places.has(low)) this.survey(low.block as Block);
    const [first, second] = [low, high].map((node) => this.places.get(node) ?? { at: 0, firstUse: 0 });
    return Math.min(first.firstUse, second.firstUse) > Math.max(first.at, second.at);
  }

  private survey({ nodes }: Block): void {
    for (const [at, node] of nodes.entries()) {
      if (isArithmetic(node)) this.places.set(node, { at, firstUse: nodes.length });
      for (const arg of node.args) {
        const place = arg.block === node.block ? this.places.get(arg) : undefined;
        if (place) place.firstUse = Math.min(place.firstUse, at);
      }
    }
  }
}

/** Gives the rule that packs the pairs, if there are any. The counts of uses must be exact. */
export function packSingles({ blocks }: Body): Rule | undefined {
  const planner = new Planner();
  const mayStart = (node: Node) => node.op === Op.Phi || isArithmetic(node);
  for (const { nodes } of blocks) {
    for (let at = 0; at < nodes.length; at++) {
      const { op, args } = nodes[at];
      for (let i = 0; op === Op.Tuple && i + 1 < args.length; i += 2)
        if (mayStart(args[i])) planner.growFrom({ low: args[i], high: args[i + 1] });
    }
  }
  const { pairs } = planner;
  if (pairs.size === 0) return undefined;
  const halfMet = new Set<Pair>();
  return (b, node) => {
    const pair = pairs.get(node);
    if (!pair) return undefined;
    // The earlier of the two is left out, and is replaced when the later is met.
    if (!halfMet.has(pair)) {
      halfMet.add(pair);
      return node;
    }
    const { low, high } = pair;
    const args = low.args.map((arg, i) => pairOfSingles(b, resolve(arg), resolve(high.args[i])));
    const [first, second] = b.words(b.float(node.op, Format.V2F32, args, low.flags & high.flags));
    if (node === low) high.replacement = second;
    else low.replacement = first;
    return node === low ? first : second;
  };
}
