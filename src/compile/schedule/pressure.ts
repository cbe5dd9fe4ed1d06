/** How many registers the values of the SSA form take, in each block and at each place in an order of its nodes. */
import { mapShort } from '../../core/collections/lists.js';
import type { Block, Body } from '../ir/body.js';
import { BOOL, type Node, Op, VOID } from '../ir/node.js';

/** SGPRs count in the low half of a number and vector registers in the high half, so one sum carries both. */
export type Demand = number;
const VECTOR = 2 ** 16;

export const demandFor = (vectors: number, scalars: number): Demand => vectors * VECTOR + scalars;
export const vectorsOf = (demand: Demand): number => Math.floor(demand / VECTOR);
export const scalarsOf = (demand: Demand): number => demand % VECTOR;

function demandOf({ size, file, op }: Node, maskSize: number): Demand {
  // These become modifiers of their users.
  if (size === VOID || op === Op.FNeg || op === Op.FAbs) return 0;
  return size === BOOL ? maskSize : file === 's' ? size : size * VECTOR;
}

export class Pressure {
  /** By node: how many uses in the present block are still to come, with one more if it outlives the block. */
  readonly left: Int32Array;
  /** By node. Constants have none. */
  private readonly demands: Int32Array;
  /** By block: the values that later ones need. A value may be there twice. */
  private readonly liveOut: Node[][];

  constructor({ blocks, nodeCount }: Body, maskSize: number) {
    const demands = new Int32Array(nodeCount);
    const liveOut = mapShort(blocks, (): Node[] => []);
    this.left = new Int32Array(nodeCount);
    this.demands = demands;
    this.liveOut = liveOut;
    const users = new Map<Node, Block[]>();
    const useOutside = (node: Node, block: Block) => {
      const list = users.get(node);
      if (!list) users.set(node, [block]);
      else if (list[list.length - 1] !== block) list.push(block);
    };
    const useAtEnd = (node: Node, block: Block) => {
      if (!node.block) return;
      liveOut[block.index].push(node);
      if (node.block !== block) useOutside(node, block);
    };
    for (const block of blocks) {
      const { phis, nodes, predecessors, condition } = block;
      for (let at = 0; at < phis.length; at++) {
        const { args, id } = phis[at];
        demands[id] = demandOf(phis[at], maskSize);
        for (let i = 0; i < args.length; i++) useAtEnd(args[i], predecessors[i]);
      }
      for (let at = 0; at < nodes.length; at++) {
        const { args, id } = nodes[at];
        demands[id] = demandOf(nodes[at], maskSize);
        for (let i = 0; i < args.length; i++) if (args[i].block !== block && args[i].block) useOutside(args[i], block);
      }
      if (condition) useAtEnd(condition, block);
    }
    const owners: number[] = new Array(blocks.length).fill(-1);
    users.forEach((pending, node) => {
      for (let block = pending.pop(); block; block = pending.pop()) {
        const { predecessors } = block;
        for (let i = 0; i < predecessors.length; i++) {
          const before = predecessors[i];
          if (owners[before.index] === node.id) continue;
          owners[before.index] = node.id;
          liveOut[before.index].push(node);
          if (before !== node.block) pending.push(before);
        }
      }
    });
  }

  demandOf({ id }: Node): Demand {
    return this.demands[id];
  }

  /** Counts the uses in a block, and gives the registers in use at its start. */
  enter(block: Block): Demand {
    const { left, demands } = this;
    const { nodes } = block;
    const outliving = this.liveOut[block.index];
    for (let i = 0; i < nodes.length; i++) {
      const { args, id } = nodes[i];
      left[id] = 0;
      for (let j = 0; j < args.length; j++) left[args[j].id] = 0;
    }
    for (let i = 0; i < outliving.length; i++) left[outliving[i].id] = 0;
    // What is live at the end, and then what each node changes, backwards.
    let demand = 0;
    for (let i = 0; i < outliving.length; i++) {
      const { id } = outliving[i];
      if (left[id] === 0) demand += demands[id];
      left[id] = 1;
    }
    for (let i = nodes.length - 1; i >= 0; i--) {
      const { args, id } = nodes[i];
      if (left[id] > 0) demand -= demands[id];
      for (let j = 0; j < args.length; j++) if (left[args[j].id]++ === 0) demand += demands[args[j].id];
    }
    return demand;
  }

  /** Passes a node, and gives the change that it makes. */
  pass({ args, id }: Node): Demand {
    const { left, demands } = this;
    let change = left[id] > 0 ? demands[id] : 0;
    for (let i = 0; i < args.length; i++) if (--left[args[i].id] === 0) change -= demands[args[i].id];
    return change;
  }

  /** By place, the registers in use after the node there. */
  profile(block: Block, order: readonly Node[]): Demand[] {
    const profile: Demand[] = [];
    if (order.length === 0) return profile;
    let demand = this.enter(block);
    for (let i = 0; i < order.length; i++) {
      demand += this.pass(order[i]);
      profile.push(demand);
    }
    return profile;
  }
}
