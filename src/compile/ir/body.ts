import { copyShort, mapShort } from '../../core/collections/lists.js';
import { Graph } from '../../graph/graph.js';
import type { Instruction } from '../../llvm-ir/module.js';
import { MOST_NODES, MOST_PREDECESSORS, TooLarge } from '../size-limits.js';
import { BOOL, Node, Op } from './node.js';

/** How far `Block.dominates` climbs before it answers no, which is always safe for its callers. */
const MOST_STEPS = 8;

export class Block {
  /** Its place in `Body.blocks`, as of the last `Body.graph`. */
  index = 0;
  phis: Node[] = [];
  nodes: Node[] = [];
  /** A phi has an argument for each, in this order. None is here twice. */
  predecessors: Block[] = [];
  /** With two, the first is taken if `condition` holds. */
  successors: Block[] = [];
  condition: Node | undefined = undefined;
  /** What its branch was compiled from, for the line table. */
  origin: Instruction | undefined = undefined;
  /** Of the header of a loop: what the program says of unrolling it. */
  unroll: 'never' | 'wanted' | undefined = undefined;
  /** As of the last `arrange`: its immediate dominator and its innermost loop. */
  dominator: Block | undefined = undefined;
  loop: Loop | undefined = undefined;
  /** The index up to which it dominates the blocks that follow it. It may dominate later ones too. */
  lastDominated = 0;
  /** The last of `Body.walks` that passed it. */
  passedIn = 0;

  /** The blocks must be arranged. */
  dominates(other: Block): boolean {
    let block: Block | undefined = other;
    for (let steps = 0; block && block.index > this.lastDominated && steps < MOST_STEPS; steps++)
      block = block.dominator;
    return block !== undefined && block.index >= this.index && block.index <= this.lastDominated;
  }

  /** Its phis must then be given their arguments for the new edge. */
  connect(to: Block): void {
    this.successors.push(to);
    if (to.predecessors.push(this) > MOST_PREDECESSORS)
      throw new TooLarge(`has more than ${MOST_PREDECESSORS} branches to one block`);
  }

  disconnect(from: Block): void {
    this.successors.splice(this.successors.indexOf(from), 1);
    this.condition = undefined;
    from.dropPredecessor(this);
  }

  /** Gives the arguments that the phis had for it. */
  dropPredecessor(predecessor: Block): Node[] {
    const at = this.predecessors.indexOf(predecessor);
    this.predecessors.splice(at, 1);
    return this.phis.map((phi) => phi.args.splice(at, 1)[0]);
  }

  /** Changes only this end of the edge. */
  retarget(from: Block, to: Block): void {
    this.successors[this.successors.indexOf(from)] = to;
  }
}

/** Its blocks run from its header to its latch. Its preheader has no other successor than the header. */
export class Loop {
  readonly depth: number;
  /** Lanes may leave it in different turns. */
  isDivergent = false;

  constructor(
    readonly preheader: Block,
    readonly header: Block,
    readonly latch: Block,
    readonly parent: Loop | undefined,
  ) {
    this.depth = (parent?.depth ?? 0) + 1;
  }

  contains({ index }: Block): boolean {
    return index >= this.header.index && index <= this.latch.index;
  }
}

/** The outermost loop that holds `inner` and not `outer`. */
export function loopBetween(inner: Block, outer: Block | undefined): Loop | undefined {
  let found: Loop | undefined;
  for (let { loop } = inner; loop && !(outer && loop.contains(outer)); loop = loop.parent) found = loop;
  return found;
}

const indexOf = ({ index }: Block): number => index;

export interface StackSlot {
  readonly size: number;
  readonly alignment: number;
}

/** One function. Exactly one block returns, unless none does. */
export class Body {
  /** The entry is first, and has no predecessors. */
  blocks: Block[] = [];
  /** As of the last `arrange`. Each comes before those within it. */
  loops: Loop[] = [];
  readonly slots: StackSlot[] = [];
  /** The ids of nodes are below this. */
  nodeCount = 0;
  /** How many walks have marked nodes. Each marks with its own number, so none need clear the marks. */
  walks = 0;
  /** It writes LDS by loads, which count as accesses of global memory. */
  loadsToLds = false;
  private readonly words = new Map<number, Node>();
  /** By their high word, and then by their low one. */
  private readonly longs = new Map<number, Map<number, Node>>();
  private readonly undefineds = new Map<number, Node>();
  private readonly bools = [this.constant(BOOL, 0, 0), this.constant(BOOL, -1, 0)];

  addBlock(): Block {
    const block = new Block();
    block.index = this.blocks.push(block) - 1;
    return block;
  }

  addPhi(block: Block, size: number, args: Node[] = []): Node {
    const phi = this.number(new Node(Op.Phi, size, copyShort(args)));
    phi.block = block;
    block.phis.push(phi);
    return phi;
  }

  number(node: Node): Node {
    if (this.nodeCount === MOST_NODES) throw new TooLarge(`expands to more than ${MOST_NODES} operations`);
    node.id = this.nodeCount++;
    return node;
  }

  word(value: number): Node {
    let node = this.words.get(value | 0);
    if (!node) {
      node = this.constant(1, value | 0, 0);
      this.words.set(value | 0, node);
    }
    return node;
  }

  long(low: number, high: number): Node {
    let row = this.longs.get(high | 0);
    if (!row) {
      row = new Map();
      this.longs.set(high | 0, row);
    }
    let node = row.get(low | 0);
    if (!node) {
      node = this.constant(2, low | 0, high | 0);
      row.set(low | 0, node);
    }
    return node;
  }

  bool(value: boolean): Node {
    return this.bools[value ? 1 : 0];
  }

  undefined(size: number): Node {
    let node = this.undefineds.get(size);
    if (!node) {
      node = this.number(new Node(Op.Undef, size, []));
      this.undefineds.set(size, node);
    }
    return node;
  }

  /** Numbers the blocks as they are now. */
  graph(): Graph {
    const { blocks } = this;
    for (let i = 0; i < blocks.length; i++) blocks[i].index = i;
    return Graph.from(blocks.length, (i) => mapShort(blocks[i].successors, indexOf));
  }

  /** Puts a new block on the edges from `sources` to `block`. Phis are split with them. */
  splitEdges(block: Block, sources: readonly Block[]): Block {
    const middle = this.addBlock();
    const columns = sources.map((source) => {
      source.retarget(block, middle);
      middle.predecessors.push(source);
      return block.dropPredecessor(source);
    });
    middle.connect(block);
    for (const [i, phi] of block.phis.entries()) {
      const args = columns.map((column) => column[i]);
      phi.args.push(args.every((arg) => arg === args[0]) ? args[0] : this.addPhi(middle, phi.size, args));
    }
    return middle;
  }

  private constant(size: number, low: number, high: number): Node {
    const node = this.number(new Node(Op.Const, size, [], low, high));
    node.zeros = ~low;
    node.most = (high >>> 0) * 2 ** 32 + (low >>> 0);
    return node;
  }
}
