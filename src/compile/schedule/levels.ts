/**
 * Orders a block by each node's distance from the loads that it depends on. Generators write one sum after another,
 * and this advances them side by side, so that what they share is loaded once and is soon dead.
 */
import type { Block } from '../ir/body.js';
import { Effect, type Node, Op } from '../ir/node.js';
import { isBoundary } from './delay.js';

export interface Levelled {
  readonly nodes: readonly Node[];
  /** Whether a node combines values that come from the block's loads. The others can wait until they are needed. */
  readonly isEager: (node: Node) => boolean;
}

export function levelled(block: Block, nodes: readonly Node[]): Levelled {
  const levels = new Map<Node, number>();
  const consumers = new Set<Node>();
  const combiners = new Set<Node>();
  const rows: Node[][] = [];
  // Nothing passes a boundary, no effect passes a write, and a write passes no effect.
  let [floor, lastWrite, lastEffect] = [0, 0, 0];
  for (const node of nodes) {
    const { args, effect } = node;
    let level = isBoundary(node) ? Math.max(rows.length - 1, 0) : floor;
    const loaded = args.filter((arg) => consumers.has(arg));
    const combines = node.op !== Op.Tuple && loaded.some((arg) => arg !== loaded[0]);
    if (loaded.length > 0) consumers.add(node);
    if (combines) combiners.add(node);
    for (const arg of args) if (arg.block === block) level = Math.max(level, (levels.get(arg) ?? 0) + Number(combines));
    if (effect >= Effect.Reads) {
      level = Math.max(level, effect === Effect.Writes ? lastEffect : lastWrite);
      lastEffect = Math.max(lastEffect, level);
      if (effect === Effect.Writes) lastWrite = level;
      else consumers.add(node);
    }
    if (isBoundary(node)) floor = level;
    levels.set(node, level);
    while (rows.length <= level) rows.push([]);
    rows[level].push(node);
  }
  return { nodes: rows.flat(), isEager: (node) => node.effect < Effect.Reads && combiners.has(node) };
}
