/**
 * Puts the blocks in the order in which a wave visits them. Only a latch's edge to its header goes backwards. A loop's
 * blocks stay together, and so do those of one loop that a block dominates.
 */

import { mapShort } from '../../core/collections/lists.js';
import { immediateDominators } from '../../graph/dominators.js';
import { LoopForest } from '../../graph/loops.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { type Block, type Body, Loop } from '../ir/body.js';
import { Op } from '../ir/node.js';
import { removeDeadCode } from '../optimize/dead-code.js';
import { findLoops, makeReducible } from './reducible.js';

/** Gives each loop a preheader and a latch of its own, and says whether that took new blocks. */
function isolateLoops(body: Body, forest: LoopForest): boolean {
  const { blocks } = body;
  const count = blocks.length;
  const plans = forest.loops.map((loop) => {
    const header = blocks[loop.header];
    const inside = header.predecessors.filter(({ index }) => forest.contains(loop, index));
    const outside = header.predecessors.filter(({ index }) => !forest.contains(loop, index));
    return { header, inside, outside, hasLatch: inside.length === 1 && forest.loopOf(inside[0].index) === loop };
  });
  for (const { header, inside, outside, hasLatch } of plans) {
    if (!hasLatch) body.splitEdges(header, inside);
    if (outside.length > 1 || outside[0].successors.length > 1) body.splitEdges(header, outside);
  }
  return blocks.length > count;
}

const returns = ({ nodes }: Block): boolean => nodes.at(-1)?.op === Op.Return;

function pushReversed(stack: Block[], blocks: readonly Block[]): void {
  for (let i = blocks.length - 1; i >= 0; i--) stack.push(blocks[i]);
}

export function arrange(body: Body, isa: InstructionSet): void {
  body.loops = [];
  if (body.blocks.length === 1) {
    Object.assign(body.blocks[0], { index: 0, lastDominated: 0 });
    return;
  }
  let graph = body.graph();
  let forest = findLoops(graph);
  if (makeReducible(body, isa, forest)) {
    removeDeadCode(body);
    graph = body.graph();
    forest = new LoopForest(graph);
  }
  if (isolateLoops(body, forest)) {
    graph = body.graph();
    forest = new LoopForest(graph);
  }
  const { blocks } = body;
  const parent = immediateDominators(graph);
  // A block that follows a loop counts as a child of the loop's header, after those within the loop.
  const within = mapShort(blocks, (): Block[] => []);
  const after = mapShort(blocks, (): Block[] => []);
  for (const index of graph.reversePostorder) {
    blocks[index].dominator = blocks[parent[index]];
    if (index === 0) continue;
    let list = within[parent[index]];
    for (let loop = forest.loopOf(parent[index]); loop && !forest.contains(loop, index); loop = loop.parent) {
      list = after[loop.header];
    }
    list.push(blocks[index]);
  }
  const order: Block[] = [];
  const pending = [blocks[0]];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (!returns(block)) order.push(block);
    pushReversed(pending, after[block.index]);
    pushReversed(pending, within[block.index]);
  }
  order.push(...blocks.filter(returns));

  const made = new Map<object | undefined, Loop>();
  for (const block of order) {
    const found = forest.loopOf(block.index);
    if (found?.header === block.index) {
      const [first, second] = block.predecessors;
      const [preheader, latch] = forest.contains(found, first.index) ? [second, first] : [first, second];
      made.set(found, new Loop(preheader, block, latch, made.get(found.parent)));
    }
    block.loop = made.get(found);
  }
  for (let index = order.length - 1; index >= 0; index--) {
    order[index].index = index;
    let last = index;
    while (last + 1 < order.length && order[last + 1].dominator === order[index]) last = order[last + 1].lastDominated;
    order[index].lastDominated = last;
  }
  body.blocks = order;
  body.loops = [...made.values()];
}
