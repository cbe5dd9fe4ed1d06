import { Adjacency, NONE } from './adjacency.js';
import { DepthFirstSearch } from './depth-first.js';
import type { Graph } from './graph.js';

/** The forest of Lengauer and Tarjan's algorithm, with path compression. */
class SemidominatorForest {
  private readonly ancestor: Int32Array;
  /** By node, the one with the least semidominator on the path that has been compressed into its edge. */
  private readonly best: Int32Array;
  private readonly path: number[] = [];

  constructor(private readonly semi: Int32Array) {
    this.ancestor = new Int32Array(semi.length).fill(NONE);
    this.best = semi.map((_, node) => node);
  }

  link(parent: number, node: number): void {
    this.ancestor[node] = parent;
  }

  /** The node with the least semidominator from `node` up to, but not including, its root. */
  least(node: number): number {
    const { ancestor, best, semi, path } = this;
    for (let at = node; ancestor[at] !== NONE && ancestor[ancestor[at]] !== NONE; at = ancestor[at]) path.push(at);
    for (let at = path.pop(); at !== undefined; at = path.pop()) {
      const above = ancestor[at];
      if (semi[best[above]] < semi[best[at]]) best[at] = best[above];
      ancestor[at] = ancestor[above];
    }
    return best[node];
  }
}

/** By node, its parent in the tree. */
export function immediateDominators({ size, search, predecessors }: Graph): Int32Array {
  const { preorder, number, parent } = search;
  const { starts, nodes } = predecessors;
  const idom = new Int32Array(size).fill(NONE);
  // By node, the preorder number of its semidominator.
  const semi = number.slice();
  const forest = new SemidominatorForest(semi);
  // Linked lists of the nodes that share a semidominator.
  const bucket = new Int32Array(size).fill(NONE);
  const nextInBucket = new Int32Array(size);
  for (let index = preorder.length - 1; index > 0; index--) {
    const node = preorder[index];
    for (let at = starts[node]; at < starts[node + 1]; at++) {
      if (number[nodes[at]] !== NONE) semi[node] = Math.min(semi[node], semi[forest.least(nodes[at])]);
    }
    const semidominator = preorder[semi[node]];
    nextInBucket[node] = bucket[semidominator];
    bucket[semidominator] = node;
    const above = parent[node];
    forest.link(above, node);
    for (let waiting = bucket[above]; waiting !== NONE; waiting = nextInBucket[waiting]) {
      const least = forest.least(waiting);
      idom[waiting] = semi[least] < semi[waiting] ? least : above;
    }
    bucket[above] = NONE;
  }
  for (let index = 1; index < preorder.length; index++) {
    const node = preorder[index];
    if (idom[node] !== preorder[semi[node]]) idom[node] = idom[idom[node]];
  }
  return idom;
}

/** A node dominates another if every path from the entry to the other passes it. */
export class DominatorTree {
  readonly root: number;
  /** By node, its immediate dominator. It is `NONE` for the root and for a node that cannot be reached. */
  readonly parent: Int32Array;
  /** By node, its number in a preorder of the tree, and the number that follows those of all that it dominates. */
  private readonly number: Int32Array;
  private readonly end: Int32Array;

  constructor(private readonly graph: Graph) {
    const parent = immediateDominators(graph);
    this.root = graph.entry;
    this.parent = parent;
    // A node comes after its dominators in reverse postorder, so numbering the tree needs no search.
    const order = graph.reversePostorder;
    const number = new Int32Array(graph.size).fill(NONE);
    // Until a node has its number, this counts its descendants. Then it rises past each child's in turn.
    const end = new Int32Array(graph.size);
    for (let at = order.length - 1; at > 0; at--) end[parent[order[at]]] += end[order[at]] + 1;
    for (let at = 0; at < order.length; at++) {
      const node = order[at];
      number[node] = at === 0 ? 0 : end[parent[node]];
      if (at > 0) end[parent[node]] += end[node] + 1;
      end[node] = number[node] + 1;
    }
    this.number = number;
    this.end = end;
  }

  /** The reachable nodes, each directly followed by all that it dominates. */
  preorder(): Int32Array {
    const { parent, root } = this;
    const children = Adjacency.from(parent.length, (node) => (parent[node] === NONE ? [] : [parent[node]])).reversed();
    return new DepthFirstSearch(children, parent.length === 0 ? [] : [root]).preorder;
  }

  /** Takes constant time. A reachable node dominates itself. */
  dominates(dominator: number, node: number): boolean {
    const { number } = this;
    return number[node] !== NONE && number[dominator] <= number[node] && number[node] < this.end[dominator];
  }

  /** The dominance frontier of each node. */
  frontiers(): Adjacency {
    const { graph, parent } = this;
    const frontiers = Array.from(parent, (): number[] => []);
    for (const node of graph.reversePostorder) {
      for (const predecessor of graph.predecessors.of(node)) {
        if (!graph.isReachable(predecessor)) continue;
        for (let at = predecessor; at !== parent[node] && frontiers[at].at(-1) !== node; at = parent[at]) {
          frontiers[at].push(node);
        }
      }
    }
    return Adjacency.from(graph.size, (node) => frontiers[node]);
  }
}

export const dominators = (graph: Graph): DominatorTree => new DominatorTree(graph);
