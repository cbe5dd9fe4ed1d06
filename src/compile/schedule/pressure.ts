/** How many registers the values of the SSA form take, in each block and at each place in an order of its nodes. */
import type { Block, Body } from '../ir/body.js';
import { BOOL, type Node, Op, VOID } from '../ir/node.js';

/** SGPRs count in the low half of a number and vector registers in the high half, so one sum carries both. */
export type Demand = number;
const VECTOR = 2 ** 16;

export const vectorsOf = (demand: Demand): number => Math.floor(demand / VECTOR);
export const scalarsOf = (demand: Demand): number => demand % VECTOR;

export class Pressure {
  /** By block: the values that later ones need, and the registers in use at its end. */
  private readonly liveOut: Node[][];
  /** By node: how many uses in the present block are still to come, with one more if it outlives the block. */
  readonly left: Int32Array;

  constructor(
    { blocks, nodeCount }: Body,
    private readonly maskSize: number,
  ) {
    this.left = new Int32Array(nodeCount);
    this.liveOut = blocks.map(() => []);
    const users = new Map<Node, Block[]>();
    const use = (node: Node, block: Block, isAtEnd: boolean) => {
      if (!node.block) return;
      if (isAtEnd) this.liveOut[block.index].push(node);
      if (node.block === block) return;
      const list = users.get(node);
      if (!list) users.set(node, [block]);
      else if (list[list.length - 1] !== block) list.push(block);
    };
    for (const block of blocks) {
      for (const { args } of block.phis)
        for (let i = 0; i < args.length; i++) use(args[i], block.predecessors[i], true);
      for (const { args } of block.nodes) for (let i = 0; i < args.length; i++) use(args[i], block, false);
      if (block.condition) use(block.condition, block, true);
    }
    const owners = new Int32Array(blocks.length).fill(-1);
    for (const [node, pending] of users) {
      for (let block = pending.pop(); block; block = pending.pop()) {
        for (const before of block.predecessors) {
          if (owners[before.index] === node.id) continue;
          owners[before.index] = node.id;
          this.liveOut[before.index].push(node);
          if (before !== node.block) pending.push(before);
        }
      }
    }
  }

  demandOf({ size, file, op }: Node): Demand {
    // These become modifiers of their users.
    if (size === VOID || op === Op.FNeg || op === Op.FAbs) return 0;
    return size === BOOL ? this.maskSize : file === 's' ? size : size * VECTOR;
  }

  /** Counts the uses in a block, and gives the registers in use at its start. */
  enter(block: Block): Demand {
    const { left } = this;
    const { nodes } = block;
    const outliving = this.liveOut[block.index];
    for (let i = 0; i < nodes.length; i++) {
      const { args, id } = nodes[i];
      left[id] = 0;
      for (let j = 0; j < args.length; j++) left[args[j].id] = 0;
    }
    for (const { id } of outliving) left[id] = 0;
    let demand = 0;
    const count = (node: Node) => {
      if (left[node.id]++ === 0 && node.block && (node.block !== block || node.op === Op.Phi))
        demand += this.demandOf(node);
    };
    for (const node of outliving) if (left[node.id] === 0) count(node);
    for (let i = 0; i < nodes.length; i++) for (let j = 0; j < nodes[i].args.length; j++) count(nodes[i].args[j]);
    return demand;
  }

  /** Passes a node, and gives the change that it makes. */
  pass(node: Node): Demand {
    const { left } = this;
    const { args } = node;
    let change = left[node.id] > 0 ? this.demandOf(node) : 0;
    for (let i = 0; i < args.length; i++)
      if (--left[args[i].id] === 0 && args[i].block) change -= this.demandOf(args[i]);
    return change;
  }

  /** By place, the registers in use after the node there. */
  profile(block: Block, order: readonly Node[]): Demand[] {
    let demand = this.enter(block);
    return order.map((node) => {
      demand += this.pass(node);
      return demand;
    });
  }
}
