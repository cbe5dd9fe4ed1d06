import type { Body } from '../ir/body.js';
import { Effect, type Node, Op, resolve } from '../ir/node.js';

/** The one value that a phi can have, if there is only one. Its arguments are brought up to date. */
export function trivialValue(phi: Node): Node | undefined {
  const { args } = phi;
  let only: Node | undefined;
  let isTrivial = true;
  for (let i = 0; i < args.length; i++) {
    args[i] = resolve(args[i]);
    if (args[i] === phi || args[i] === only) continue;
    if (only) isTrivial = false;
    only = args[i];
  }
  return isTrivial ? only : undefined;
}

/** Keeps what an effect or a branch depends on. It follows every replacement, and counts the uses of each node. */
export function removeDeadCode({ blocks }: Body): void {
  const pending: Node[] = [];
  const use = (node: Node): Node => {
    const found = resolve(node);
    if (found.uses++ === 0 && found.block && found.effect !== Effect.Writes) pending.push(found);
    return found;
  };
  for (let i = blocks.length - 1; i >= 0; i--) {
    for (const phi of blocks[i].phis) {
      phi.replacement ??= trivialValue(phi);
      phi.uses = 0;
    }
    for (const node of blocks[i].nodes) {
      node.uses = 0;
      if (node.op >= Op.Machine && node.effect === Effect.Writes && !node.replacement) pending.push(node);
    }
  }
  for (const block of blocks) if (block.condition) block.condition = use(block.condition);
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { args } = node;
    for (let i = 0; i < args.length; i++) args[i] = use(args[i]);
  }
  const isLive = (node: Node) =>
    node.uses > 0 || (node.op >= Op.Machine && node.effect === Effect.Writes && !node.replacement);
  for (const block of blocks) {
    if (block.phis.length > 0) block.phis = block.phis.filter(isLive);
    block.nodes = block.nodes.filter(isLive);
  }
}
