/** Finds the values that may differ between the active lanes of a wave. The blocks must be arranged. */
import type { Block, Body, Loop } from '../ir/body.js';
import { startsDivergence } from '../ir/builder.js';
import { Node, Op } from '../ir/node.js';
import { WaveFlow } from './wave-flow.js';

/** After so many walks over one loop, all its phis count as divergent. */
const MOST_WALKS = 16;

/** Whether lanes may have got a value in different turns of a loop by the time that they use it in `block`. */
function leavesDivergentLoop({ block: home }: Node, block: Block): boolean {
  for (let loop = home?.loop; loop && !loop.contains(block); loop = loop.parent) if (loop.isDivergent) return true;
  return false;
}

/** Gives whether it marked a phi. */
function markPhis(block: Block, isJoin: boolean): boolean {
  let isChanged = false;
  for (let i = 0; i < block.phis.length; i++) {
    const phi = block.phis[i];
    if (phi.isDivergent) continue;
    phi.isDivergent = isJoin || phi.args.some((arg) => arg.isDivergent);
    isChanged ||= phi.isDivergent;
  }
  return isChanged;
}

function markNodes({ nodes }: Block): void {
  for (let i = 0; i < nodes.length; i++) if (!nodes[i].isDivergent) nodes[i].isDivergent = startsDivergence(nodes[i]);
}

/** Carries divergence round a loop. Gives whether there was any to carry. */
function settle({ blocks }: Body, { header, latch }: Loop): boolean {
  let walks = 0;
  for (; markPhis(header, walks === MOST_WALKS); walks++) {
    for (let i = header.index; i <= latch.index; i++) {
      if (i > header.index) markPhis(blocks[i], false);
      markNodes(blocks[i]);
    }
  }
  return walks > 0;
}

/**
 * A lane that has left a loop must keep its values while other lanes go on. So each is copied, under the mask, to a
 * place with room for every lane, and the uses after the loop read that.
 */
function copyLeavingValues(body: Body): void {
  const copies = new Map<Node, Node>();
  const read = (node: Node, block: Block): Node => {
    if ((node.op === Op.Opaque && node.imm === 1) || !leavesDivergentLoop(node, block)) return node;
    let copy = copies.get(node);
    if (!copy) {
      copy = body.number(new Node(Op.Opaque, node.size, [node], 1));
      Object.assign(copy, {
        block: node.block,
        origin: node.origin,
        zeros: node.zeros,
        most: node.most,
        isDivergent: true,
      });
      copies.set(node, copy);
    }
    copy.uses++;
    return copy;
  };
  for (const block of body.blocks) {
    for (const { args } of block.phis)
      for (let i = 0; i < args.length; i++) args[i] = read(args[i], block.predecessors[i]);
    for (const { args } of block.nodes) for (let i = 0; i < args.length; i++) args[i] = read(args[i], block);
    block.condition &&= read(block.condition, block);
  }
  for (const [node, copy] of copies) {
    node.uses++;
    copy.block?.nodes.push(copy);
  }
}

function sweep(body: Body): WaveFlow {
  const flow = new WaveFlow(body);
  for (const block of body.blocks) {
    markPhis(block, flow.isJoin[block.index] === 1);
    markNodes(block);
    flow.pass(block);
    if (block.loop?.latch === block && settle(body, block.loop)) flow.isStale = true;
  }
  return flow;
}

function reset({ blocks, loops }: Body): void {
  for (const loop of loops) loop.isDivergent = false;
  for (const { phis, nodes } of blocks) {
    for (let i = 0; i < phis.length; i++) phis[i].isDivergent = false;
    for (let i = 0; i < nodes.length; i++) nodes[i].isDivergent = false;
  }
}

/** It leaves a copy of each value that is used after a divergent loop, and `Op.Opaque` keeps later passes from undoing it. */
export function findDivergence(body: Body): WaveFlow {
  reset(body);
  for (let divergent = 0; ; ) {
    const flow = sweep(body);
    if (!flow.isStale) return flow;
    const count = body.loops.filter(({ isDivergent }) => isDivergent).length;
    if (count > divergent) copyLeavingValues(body);
    divergent = count;
  }
}
