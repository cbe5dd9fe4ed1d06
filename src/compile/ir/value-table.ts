/** A hash table of nodes, for finding one that computes the same as another. */
import type { Block } from './body.js';
import { type Node, Op } from './node.js';

/** The same expression may stand in thousands of blocks that do not dominate each other. */
const MOST_TRIED = 16;

function hashOf({ op, args, imm, extra }: Node): number {
  let hash = Math.imul(op + 1, 0x9e3779b1) ^ Math.imul(imm, 0x85ebca6b) ^ extra;
  for (let i = 0; i < args.length; i++) hash = Math.imul(hash ^ args[i].id, 0x01000193) + 0x7f4a7c15;
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

function isSame(a: Node, b: Node): boolean {
  if (a.op !== b.op || a.size !== b.size || a.imm !== b.imm || a.extra !== b.extra) return false;
  if (a.args.length !== b.args.length) return false;
  for (let i = 0; i < a.args.length; i++) if (a.args[i] !== b.args[i]) return false;
  if (a.detail === b.detail) return true;
  if (a.op === Op.Input || a.op === Op.Address) return false;
  if (a.op === Op.Machine)
    return a.machine.op === b.machine.op && JSON.stringify(a.machine.modifiers) === JSON.stringify(b.machine.modifiers);
  const [x, y] = [a.access, b.access];
  return (
    a.op === Op.Load &&
    x.stride === y.stride &&
    x.space === y.space &&
    x.bytes === y.bytes &&
    !x.isSigned === !y.isSigned
  );
}

/**
 * Most nodes are the first user of one of their arguments, and so can equal no earlier node. Such a node is kept in that
 * argument's `firstUser`, which saves a cache miss in the buckets. A bucket is a list through `Node.sibling`, the latest
 * first. So a body can have only one table in use at a time.
 */
export class ValueTable {
  /** By default, only the nodes of the present block are reused. */
  dominates: ((a: Block, b: Block) => boolean) | undefined = undefined;
  private buckets: (Node | undefined)[];
  private count = 0;

  /** `walk` is one of `Body.walks`, and `expected` is about how many nodes it will be given. */
  constructor(
    private readonly walk: number,
    expected: number,
  ) {
    this.buckets = new Array(1 << (32 - Math.clz32(Math.max(expected >> 2, 15))));
  }

  /** Gives a node that can stand for this one in `block`, or else adds it. */
  findOrAdd(node: Node, block: Block): Node | undefined {
    const { args } = node;
    for (let i = 0; i < args.length; i++) {
      if (args[i].firstUsedIn === this.walk) continue;
      this.addFirstUser(node);
      return undefined;
    }
    const hash = hashOf(node);
    const at = hash & (this.buckets.length - 1);
    let tried = 0;
    for (let other = this.buckets[at]; other !== undefined && tried < MOST_TRIED; other = other.sibling, tried++) {
      if (other.hash === hash && this.standsFor(other, node, block)) return other;
    }
    for (let i = 0; i < args.length && tried < MOST_TRIED; i++) {
      const other = args[i].firstUser as Node;
      if (this.standsFor(other, node, block)) return other;
    }
    node.hash = hash;
    node.sibling = this.buckets[at];
    this.buckets[at] = node;
    if (++this.count > this.buckets.length) this.grow();
    return undefined;
  }

  private standsFor(other: Node, node: Node, block: Block): boolean {
    return isSame(node, other) && (other.block === block || this.dominates?.(other.block as Block, block) === true);
  }

  private addFirstUser(node: Node): void {
    const { args } = node;
    for (let i = 0; i < args.length; i++) {
      if (args[i].firstUsedIn === this.walk) continue;
      args[i].firstUsedIn = this.walk;
      args[i].firstUser = node;
    }
  }

  private grow(): void {
    const old = this.buckets;
    const buckets: (Node | undefined)[] = new Array(4 * old.length);
    const chain: Node[] = [];
    for (let i = 0; i < old.length; i++) {
      for (let node = old[i]; node !== undefined; node = node.sibling) chain.push(node);
      for (let node = chain.pop(); node !== undefined; node = chain.pop()) {
        const at = node.hash & (buckets.length - 1);
        node.sibling = buckets[at];
        buckets[at] = node;
      }
    }
    this.buckets = buckets;
  }
}
