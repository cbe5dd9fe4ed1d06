/** Removes the blocks that nothing reaches or that do nothing, and joins those that always follow each other. */
import type { Graph } from '../../graph/graph.js';
import type { Block, Body } from '../ir/body.js';
import { resolve } from '../ir/node.js';

/** Leaves the blocks in reverse postorder, with their numbers in the graph that it gives. */
export function removeUnreachable(body: Body): Graph {
  const graph = body.graph();
  const { position, reversePostorder } = graph;
  const { blocks } = body;
  for (const block of blocks) {
    if (position[block.index] < 0) for (const successor of block.successors.slice()) block.disconnect(successor);
  }
  body.blocks = [];
  for (let i = 0; i < reversePostorder.length; i++) body.blocks.push(blocks[reversePostorder[i]]);
  return graph;
}

function absorb(block: Block, next: Block): void {
  for (const phi of next.phis) phi.replacement ??= phi.args[0];
  for (const node of next.nodes) {
    node.block = block;
    block.nodes.push(node);
  }
  block.successors = next.successors;
  block.condition = next.condition;
  block.origin = next.origin;
  for (const { predecessors } of next.successors) predecessors[predecessors.indexOf(next)] = block;
  next.predecessors = [];
}

/** Along a chain of empty blocks, each edge would otherwise move once for each of them. */
const MOST_MOVED_EDGES = 256;

/** Sends the predecessors of an empty block straight to its successor, where they can go there. */
function bypass(block: Block): void {
  const [next] = block.successors;
  if (block.predecessors.length + next.predecessors.length > MOST_MOVED_EDGES) return;
  const own = next.predecessors.indexOf(block);
  for (const source of block.predecessors.slice()) {
    const other = next.predecessors.indexOf(source);
    if (other < 0) {
      source.retarget(block, next);
      block.dropPredecessor(source);
      next.predecessors.push(source);
      for (const { args } of next.phis) args.push(args[own]);
    } else if (next.phis.every(({ args }) => resolve(args[own]) === resolve(args[other]))) source.disconnect(block);
  }
  if (block.predecessors.length === 0) block.disconnect(next);
}

/** Every block must be reachable. */
export function tidyBlocks(body: Body): void {
  if (body.blocks.length === 1) return;
  const [entry] = body.blocks;
  const isGone = (block: Block) => block !== entry && block.predecessors.length === 0;
  for (const block of body.blocks) {
    const isEmpty = block.nodes.length === 0 && block.phis.length === 0;
    if (isEmpty && block !== entry && block.successors.length === 1 && block.successors[0] !== block) bypass(block);
  }
  for (const block of body.blocks) {
    while (!isGone(block) && block.successors.length === 1 && block.successors[0].predecessors.length === 1) {
      absorb(block, block.successors[0]);
    }
  }
  body.blocks = body.blocks.filter((block) => !isGone(block));
}
