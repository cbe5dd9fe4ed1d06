import type { Block, Body } from '../ir/body.js';
import { Effect, type Node, resolve } from '../ir/node.js';

/** The one value that a phi can have, if there is only one. Its arguments are brought up to date. */
export function trivialValue(phi: Node): Node | undefined {
  const { args } = phi;
  let only: Node | undefined;
  let isTrivial = true;
  for (let i = 0; i < args.length; i++) {
    if (args[i].replacement) args[i] = resolve(args[i]);
    if (args[i] === phi || args[i] === only) continue;
    if (only) isTrivial = false;
    only = args[i];
  }
  return isTrivial ? only : undefined;
}

/** One walk backwards meets nearly every user before what it uses. Only what a loop carries needs a work list. */
class Marker {
  /** The nodes that were first used after the walk had passed them. */
  private readonly late: Node[] = [];

  constructor(private readonly walk: number) {}

  /** Gives whether some of its nodes may be dead. */
  visit(block: Block): boolean {
    const { walk, late } = this;
    const { nodes, phis } = block;
    let hasUnused = false;
    if (block.condition) block.condition = this.use(block.condition);
    for (let i = nodes.length - 1; i >= 0; i--) {
      const node = nodes[i];
      if (node.usedIn !== walk && node.effect === Effect.Writes && !node.replacement) {
        node.usedIn = walk;
        node.uses = 0;
      }
      if (node.usedIn === walk) this.useArguments(node);
      else hasUnused = true;
    }
    block.passedIn = walk;
    for (let i = 0; i < phis.length; i++) {
      if (phis[i].usedIn === walk) late.push(phis[i]);
      else hasUnused = true;
    }
    for (let node = late.pop(); node; node = late.pop()) this.useArguments(node);
    return hasUnused;
  }

  private useArguments(node: Node): void {
    const { args } = node;
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      if (arg.replacement) node.needsFolding = true;
      args[i] = this.use(arg);
    }
  }

  private use(stale: Node): Node {
    const node = stale.replacement ? resolve(stale) : stale;
    if (node.usedIn === this.walk) node.uses++;
    else {
      node.usedIn = this.walk;
      node.uses = 1;
      if (node.block?.passedIn === this.walk) this.late.push(node);
    }
    return node;
  }
}

function dropUnused(nodes: Node[], walk: number): void {
  let count = 0;
  for (let i = 0; i < nodes.length; i++) if (nodes[i].usedIn === walk) nodes[count++] = nodes[i];
  if (count < nodes.length) nodes.length = count;
}

/** Keeps what an effect or a branch depends on. It follows every replacement, and counts the uses of each node. */
export function removeDeadCode(body: Body): void {
  const { blocks } = body;
  const walk = ++body.walks;
  for (let i = blocks.length - 1; i >= 0; i--) {
    const { phis } = blocks[i];
    for (let at = 0; at < phis.length; at++) phis[at].replacement ??= trivialValue(phis[at]);
  }
  const marker = new Marker(walk);
  const untidy: Block[] = [];
  for (let i = blocks.length - 1; i >= 0; i--) if (marker.visit(blocks[i])) untidy.push(blocks[i]);
  for (const { phis, nodes } of untidy) {
    dropUnused(phis, walk);
    dropUnused(nodes, walk);
  }
}
