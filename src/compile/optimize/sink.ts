/** Moves what only one side of a branch needs to that side. The blocks must be arranged. */
import { mayAlias } from '../analyze/aliases.js';
import type { Block, Body } from '../ir/body.js';
import { Effect, type Node, Op } from '../ir/node.js';
import { writesMemory } from './rewrite.js';

const MOST_WRITES = 16;

export function sinkValues({ blocks, nodeCount }: Body): void {
  const isSide = (block: Block, side: Block) => side.predecessors.length === 1 && side.loop === block.loop;
  if (!blocks.some((block) => block.condition && block.successors.some((side) => isSide(block, side)))) return;
  // By node, the first and the last block that uses it.
  const firstUses = new Int32Array(nodeCount).fill(blocks.length);
  const lastUses = new Int32Array(nodeCount);
  const use = ({ id }: Node, { index }: Block) => {
    if (index < firstUses[id]) firstUses[id] = index;
    if (index > lastUses[id]) lastUses[id] = index;
  };
  for (const { phis, predecessors } of blocks)
    for (const { args } of phis) for (let i = 0; i < args.length; i++) use(args[i], predecessors[i]);
  for (let index = blocks.length - 1; index >= 0; index--) {
    const block = blocks[index];
    const { nodes, condition } = block;
    const sides = condition ? block.successors.filter((side) => isSide(block, side)) : [];
    const writes: Node[] = [];
    if (condition) use(condition, block);
    const mayMove = (node: Node): boolean =>
      node.effect === Effect.None
        ? node.op !== Op.Input
        : node.op === Op.Load &&
          node.effect === Effect.Reads &&
          // A scalar load is cheap, and best made early.
          !node.access.isInvariant &&
          writes.length <= MOST_WRITES &&
          !writes.some((write) => mayAlias(node, write));
    for (let i = nodes.length - 1; i >= 0; i--) {
      const node = nodes[i];
      const { id, args } = node;
      if (sides.length > 0 && node.op >= Op.Machine && writesMemory(node)) writes.push(node);
      const side =
        firstUses[id] > index
          ? sides.find((each) => firstUses[id] >= each.index && lastUses[id] <= each.lastDominated)
          : undefined;
      if (side && mayMove(node)) node.block = side;
      for (let at = 0; at < args.length; at++) use(args[at], node.block as Block);
    }
    for (const side of sides) {
      const moved = nodes.filter((node) => node.block === side);
      if (moved.length === 0) continue;
      side.nodes = moved.concat(side.nodes);
      block.nodes = block.nodes.filter((node) => node.block === block);
    }
  }
}
