/** The walk that most passes are made of: it puts every node back through a builder, with its arguments up to date. */
import { dominators } from '../../graph/dominators.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Block, Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { negated } from '../ir/fold/conditions.js';
import { learn } from '../ir/known-bits.js';
import { type Behaviour, Effect, type Node, Op, resolve } from '../ir/node.js';
import type { ValueTable } from '../ir/value-table.js';
import { removeDeadCode, trivialValue } from './dead-code.js';
import { learnFromStep } from './loops/induction.js';
import { removeUnreachable, tidyBlocks } from './tidy-blocks.js';

/** Gives what stands for a node, or undefined to keep it. It may add nodes first. */
export type Rule = (b: Builder, node: Node) => Node | undefined;

export const writesMemory = (node: Node): boolean =>
  node.effect === Effect.Writes &&
  !((node.op === Op.Machine || node.op === Op.Custom) && (node.detail as Behaviour).leavesMemory);

function enterPhis({ phis }: Block, walk: number): void {
  for (let i = 0; i < phis.length; i++) {
    const phi = phis[i];
    const { args, size } = phi;
    phi.replacement ??= trivialValue(phi);
    if (phi.replacement || (size !== 1 && size !== 2)) continue;
    // What is known of an argument from later in a loop was found without this phi's help, and still holds.
    let zeros = -1;
    let most = 0;
    for (let at = 0; at < args.length; at++) {
      zeros &= args[at].zeros;
      if (args[at].most > most) most = args[at].most;
    }
    learn(phi, zeros, most);
    learnFromStep(phi);
    if (phi.needsFolding) phi.changedIn = walk;
    phi.needsFolding = false;
  }
}

function foldBranch(block: Block): void {
  if (!block.condition) return;
  const condition = resolve(block.condition);
  const opposite = negated(condition);
  block.condition = opposite ?? condition;
  if (opposite) block.successors.reverse();
  else if (condition.isConstant || condition.op === Op.Undef) block.disconnect(block.successors[condition.imm ? 1 : 0]);
}

/** One walk over a body. */
class Rewriter {
  readonly walk: number;
  private readonly b: Builder;
  /** It changes whenever memory may have. */
  private memoryVersion = 0;

  constructor(
    body: Body,
    isa: InstructionSet,
    private readonly rule: Rule,
    dominates: ValueTable['dominates'],
  ) {
    this.walk = ++body.walks;
    this.b = new Builder(body, isa, body.blocks[0], body.nodeCount);
    this.b.values.dominates = dominates;
  }

  /** A node is folded again only if it has changed, or an argument has, since most have not. */
  rewriteBlock(block: Block): void {
    const { b, rule, walk } = this;
    const { nodes } = block;
    block.nodes = [];
    b.block = block;
    this.memoryVersion++;
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (node.replacement) continue;
      const { args, op } = node;
      for (let i = 0; i < args.length; i++) {
        if (args[i].replacement) args[i] = resolve(args[i]);
        else if (args[i].changedIn !== walk) continue;
        node.needsFolding = true;
      }
      if (op === Op.Load) node.extra = node.access.isInvariant ? 0 : this.memoryVersion;
      if (node.effect === Effect.Writes && writesMemory(node)) this.memoryVersion++;
      b.origin = node.origin;
      let result = rule(b, node);
      if (result === undefined) {
        if (node.needsFolding) node.changedIn = walk;
        result = node.needsFolding ? b.insert(node) : b.keep(node);
      }
      if (result !== node) node.replacement = result;
    }
  }
}

/** It also folds constants and branches, merges equal values, and removes the nodes and blocks that are dead. */
export function simplify(body: Body, isa: InstructionSet, rule: Rule): void {
  const graph = removeUnreachable(body);
  const { blocks } = body;
  const tree = blocks.length > 1 ? dominators(graph) : undefined;
  const rewriter = new Rewriter(body, isa, rule, tree && ((a, b) => tree.dominates(a.index, b.index)));
  const { position } = graph;
  const isReached = new Set([blocks[0]]);
  let edges = 0;
  for (const block of blocks) {
    const { index, successors } = block;
    edges += successors.length;
    // In an irreducible loop, a block may be reached only from one that comes later.
    const mayReach = (other: Block) =>
      position[other.index] > position[index] ? !tree?.dominates(index, other.index) : other !== block;
    const isLive = isReached.has(block);
    if (isLive || block.predecessors.some(mayReach)) {
      // In a loop that turns out to be dead, a phi's one argument may depend on the phi.
      if (isLive) enterPhis(block, rewriter.walk);
      rewriter.rewriteBlock(block);
      foldBranch(block);
    } else for (const successor of successors.slice()) block.disconnect(successor);
    edges -= successors.length;
    for (let i = 0; isLive && i < successors.length; i++) isReached.add(successors[i]);
  }
  if (edges > 0) removeUnreachable(body);
  tidyBlocks(body);
  removeDeadCode(body);
}

/** After a divergent loop, a uniform value from within it would no longer be uniform. */
const dominatesWithinLoop = (a: Block, b: Block): boolean => a.dominates(b) && (!a.loop || a.loop.contains(b));

/** Like `simplify`, but the blocks must be arranged, and stay as they are. */
export function rewrite(body: Body, isa: InstructionSet, rule: Rule): void {
  const rewriter = new Rewriter(body, isa, rule, dominatesWithinLoop);
  for (const block of body.blocks) {
    enterPhis(block, rewriter.walk);
    rewriter.rewriteBlock(block);
  }
  removeDeadCode(body);
}
