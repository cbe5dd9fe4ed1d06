/** Orders a block for few registers: a node that frees none waits until something needs it. */
import { mayAlias } from '../analyze/aliases.js';
import type { Block } from '../ir/body.js';
import { type Behaviour, Effect, type Node, Op } from '../ir/node.js';
import { writesMemory } from '../optimize/rewrite.js';
import type { Pressure } from './pressure.js';

/** With more loads waiting than this, a write is not compared with each. */
const MOST_WAITING_LOADS = 64;

export const isBoundary = ({ op, detail }: Node): boolean =>
  op === Op.Return || ((op === Op.Machine || op === Op.Custom) && (detail as Behaviour).isBoundary === true);

/** It names registers that its argument has filled, so it stays with that. */
export const isPart = ({ op }: Node): boolean => op === Op.Extract || op === Op.FlagOf;

/** `isWaiting` has room for every node, and is left as it was found. */
export function delayed(
  block: Block,
  nodes: readonly Node[],
  pressure: Pressure,
  isWaiting: Uint8Array,
  isEager?: (node: Node) => boolean,
): Node[] {
  const order: Node[] = [];
  const parts = new Map<Node, Node[]>();
  let waiting: Node[] = [];
  let loads: Node[] = [];
  const { left } = pressure;
  const waits = ({ id }: Node): boolean => isWaiting[id] === 1;
  const stack: Node[] = [];
  const place = (root: Node): void => {
    for (stack.push(root); stack.length > 0; ) {
      const node = stack[stack.length - 1];
      const needed = isWaiting[node.id] ? node.args.find(waits) : undefined;
      if (needed) {
        stack.push(needed);
        continue;
      }
      stack.pop();
      if (!isWaiting[node.id]) continue;
      isWaiting[node.id] = 0;
      order.push(node);
      pressure.pass(node);
      const own = parts.size > 0 ? parts.get(node) : undefined;
      if (own) stack.push(...own);
    }
  };
  const freesAsMuch = (node: Node): boolean => {
    const { args } = node;
    let freed = 0;
    for (let i = 0; i < args.length; i++)
      if (args[i].block && !isWaiting[args[i].id] && left[args[i].id] === 1) freed += pressure.demandOf(args[i]);
    return freed > 0 && freed >= pressure.demandOf(node);
  };
  const placeAll = (nodes: readonly Node[]) => {
    for (const node of nodes) if (isWaiting[node.id]) place(node);
  };
  pressure.enter(block);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    const { effect } = node;
    if (isBoundary(node)) {
      placeAll(waiting);
      waiting = [];
    } else if (loads.length > 0 && writesMemory(node)) {
      placeAll(
        loads.length > MOST_WAITING_LOADS ? loads : loads.filter((load) => isWaiting[load.id] && mayAlias(load, node)),
      );
      loads = loads.filter(waits);
    }
    isWaiting[node.id] = 1;
    if (isPart(node) && isWaiting[node.args[0].id]) parts.set(node.args[0], [node, ...(parts.get(node.args[0]) ?? [])]);
    else if (effect === Effect.Writes || node.op === Op.Input || isPart(node) || isEager?.(node) || freesAsMuch(node))
      place(node);
    else {
      waiting.push(node);
      if (effect === Effect.Reads) loads.push(node);
    }
  }
  placeAll(waiting);
  return order;
}
