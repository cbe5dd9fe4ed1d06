/** The walk that most passes are made of: it puts every node back through a builder, with its arguments up to date. */
import { dominators } from '../../graph/dominators.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Block, Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { negated } from '../ir/fold/conditions.js';
import { learn } from '../ir/known-bits.js';
import { type Behaviour, Effect, type Node, Op, resolve } from '../ir/node.js';
import { removeDeadCode, trivialValue } from './dead-code.js';
import { learnFromStep } from './loops/induction.js';
import { tidyBlocks } from './tidy-blocks.js';

/** Gives what stands for a node, or undefined to keep it. It may add nodes first. */
export type Rule = (b: Builder, node: Node) => Node | undefined;

export const writesMemory = (node: Node): boolean =>
  node.effect === Effect.Writes &&
  !((node.op === Op.Machine || node.op === Op.Custom) && (node.detail as Behaviour).leavesMemory);

function enterPhis({ phis }: Block): void {
  for (const phi of phis) {
    phi.replacement ??= trivialValue(phi);
    if (phi.replacement || (phi.size !== 1 && phi.size !== 2)) continue;
    // What is known of an argument from later in a loop was found without this phi's help, and still holds.
    const zeros = phi.args.reduce((known, arg) => known & arg.zeros, -1);
    learn(
      phi,
      zeros,
      phi.args.reduce((most, arg) => Math.max(most, arg.most), 0),
    );
    learnFromStep(phi);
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

/** It also folds constants and branches, merges equal values, and removes what is dead. */
export function rewrite(body: Body, isa: InstructionSet, rule?: Rule, { keepsBlocks = false } = {}): void {
  const graph = body.graph();
  const { blocks } = body;
  const tree = dominators(graph);
  const b = new Builder(body, isa, blocks[0]);
  // After a divergent loop, a uniform value from within it would no longer be uniform.
  b.dominates = (a, other) =>
    a === other || (tree.dominates(a.index, other.index) && !(keepsBlocks && a.loop && !a.loop.contains(other)));
  const isReached = new Uint8Array(blocks.length);
  let memory = 0;
  isReached[0] = 1;
  for (const index of graph.reversePostorder) {
    const block = blocks[index];
    // In an irreducible loop, a block may be reached only from one that comes later.
    const mayReach = (other: Block) =>
      graph.position[other.index] > graph.position[index] ? !tree.dominates(index, other.index) : other !== block;
    if (!isReached[index] && !block.predecessors.some(mayReach)) {
      for (const successor of block.successors.slice()) block.disconnect(successor);
      continue;
    }
    const { nodes } = block;
    // In a loop that turns out to be dead, a phi's one argument may depend on the phi.
    if (isReached[index]) enterPhis(block);
    block.nodes = [];
    b.block = block;
    memory++;
    for (const node of nodes) {
      if (node.replacement) continue;
      const { args } = node;
      for (let i = 0; i < args.length; i++) args[i] = resolve(args[i]);
      if (node.op === Op.Load) node.extra = node.access.isInvariant ? 0 : memory;
      if (node.op >= Op.Machine && writesMemory(node)) memory++;
      b.origin = node.origin;
      const result = rule?.(b, node) ?? b.insert(node);
      if (result !== node) node.replacement = result;
    }
    if (!keepsBlocks) foldBranch(block);
    for (const successor of block.successors) isReached[successor.index] |= isReached[index];
  }
  if (!keepsBlocks) tidyBlocks(body);
  removeDeadCode(body);
}
