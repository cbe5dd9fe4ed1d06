import { Adjacency, NONE } from './adjacency.js';
import { DepthFirstSearch } from './depth-first.js';

/**
 * A control-flow graph whose nodes are the integers from 0 up to `size`. An edge may be repeated. A node that the
 * entry does not reach keeps its edges, but is in no order, tree or loop.
 */
export class Graph {
  readonly size: number;
  readonly search: DepthFirstSearch;
  /** The reachable nodes. Only an edge that closes a cycle goes backwards in this order. */
  readonly reversePostorder: Int32Array;
  /** By node, its index in `reversePostorder`, or `NONE`. */
  readonly position: Int32Array;
  private reversedEdges: Adjacency | undefined = undefined;

  constructor(
    readonly successors: Adjacency,
    readonly entry = 0,
  ) {
    this.size = successors.size;
    this.search = new DepthFirstSearch(successors, this.size === 0 ? [] : [entry]);
    this.reversePostorder = this.search.postorder.toReversed();
    this.position = new Int32Array(this.size).fill(NONE);
    for (let at = 0; at < this.reversePostorder.length; at++) this.position[this.reversePostorder[at]] = at;
  }

  static from(size: number, successorsOf: (node: number) => ArrayLike<number>, entry = 0): Graph {
    return new Graph(Adjacency.from(size, successorsOf), entry);
  }

  get predecessors(): Adjacency {
    this.reversedEdges ??= this.successors.reversed();
    return this.reversedEdges;
  }

  isReachable(node: number): boolean {
    return this.position[node] !== NONE;
  }
}
