import { Graph } from '../../graph/graph.js';
import { MOST_NODES, MOST_PREDECESSORS, TooLarge } from '../size-limits.js';
import { BOOL, Node, Op } from './node.js';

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
  /** Of the header of a loop: what the program says of unrolling it. */
  unroll: 'never' | 'wanted' | undefined = undefined;
  /** As of the last `arrange`: its immediate dominator and its innermost loop. */
  dominator: Block | undefined = undefined;
  loop: Loop | undefined = undefined;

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
  /** It writes LDS by loads, which count as accesses of global memory. */
  loadsToLds = false;
  private readonly words = new Map<number, Node>();
  private readonly others = new Map<string | number, Node>();

  addBlock(): Block {
    const block = new Block();
    block.index = this.blocks.push(block) - 1;
    return block;
  }

  addPhi(block: Block, size: number, args: Node[] = []): Node {
    const phi = this.number(new Node(Op.Phi, size, args));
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
    return this.shared(`${low | 0} ${high | 0}`, () => this.constant(2, low | 0, high | 0));
  }

  bool(value: boolean): Node {
    return this.shared(`${value}`, () => this.constant(BOOL, value ? -1 : 0, 0));
  }

  undefined(size: number): Node {
    return this.shared(size, () => this.number(new Node(Op.Undef, size, [])));
  }

  /** Numbers the blocks as they are now. */
  graph(): Graph {
    const { blocks } = this;
    for (let i = 0; i < blocks.length; i++) blocks[i].index = i;
    return Graph.from(blocks.length, (i) => blocks[i].successors.map(({ index }) => index));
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

  private shared(key: string | number, make: () => Node): Node {
    const node = this.others.get(key) ?? make();
    this.others.set(key, node);
    return node;
  }
}
