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

/** A bucket is a list through `Node.sibling`, the latest first. So a node can be in only one table. */
export class ValueTable {
  /** By default, only the nodes of the present block are reused. */
  dominates: ((a: Block, b: Block) => boolean) | undefined = undefined;
  private buckets: (Node | undefined)[];
  private count = 0;

  constructor(expected: number) {
    this.buckets = new Array(1 << (32 - Math.clz32(Math.max(expected, 15))));
  }

  /** Gives a node that can stand for this one in `block`, or else adds it. */
  findOrAdd(node: Node, block: Block): Node | undefined {
    const hash = hashOf(node);
    const at = hash & (this.buckets.length - 1);
    let tried = 0;
    for (let other = this.buckets[at]; other !== undefined && tried < MOST_TRIED; other = other.sibling, tried++) {
      if (other.hash !== hash || !isSame(node, other)) continue;
      if (other.block === block || this.dominates?.(other.block as Block, block)) return other;
    }
    node.hash = hash;
    node.sibling = this.buckets[at];
    this.buckets[at] = node;
    if (++this.count > this.buckets.length) this.grow();
    return undefined;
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
