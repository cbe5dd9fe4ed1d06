/** Moves what is the same in every turn of a loop to before it. The blocks must be arranged. */
import { mayAlias } from '../../analyze/aliases.js';
import type { Block, Body, Loop } from '../../ir/body.js';
import { Effect, type Node, Op } from '../../ir/node.js';
import { writesMemory } from '../rewrite.js';

const MOST_WRITES = 64;

function hasArgumentIn(loop: Loop, { args }: Node): boolean {
  for (let i = 0; i < args.length; i++) {
    const { block } = args[i];
    if (block && loop.contains(block)) return true;
  }
  return false;
}

export function hoistInvariants({ blocks, loops }: Body): void {
  if (loops.length === 0) return;
  const writes = new Map<Loop, Node[]>();
  const writesIn = (loop: Loop): Node[] => {
    const found =
      writes.get(loop) ??
      blocks.slice(loop.header.index, loop.latch.index + 1).flatMap(({ nodes }) => nodes.filter(writesMemory));
    writes.set(loop, found);
    return found;
  };
  // A load in the header would have run at least once anyway.
  const isSteadyLoad = (node: Node, loop: Loop, block: Block): boolean =>
    node.op === Op.Load &&
    node.effect === Effect.Reads &&
    block === loop.header &&
    writesIn(loop).length <= MOST_WRITES &&
    !writesIn(loop).some((write) => mayAlias(node, write));
  for (const block of blocks) {
    if (!block.loop) continue;
    block.nodes = block.nodes.filter((node) => {
      const isPure = node.effect === Effect.None;
      let home = block;
      for (let { loop } = block; loop; loop = loop.parent) {
        if (hasArgumentIn(loop, node) || !(isPure || isSteadyLoad(node, loop, home))) break;
        home = loop.preheader;
      }
      if (home === block) return true;
      node.block = home;
      home.nodes.push(node);
      return false;
    });
  }
}
