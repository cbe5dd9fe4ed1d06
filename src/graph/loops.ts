import { NONE } from './adjacency.js';
import type { Graph } from './graph.js';

/**
 * A strongly connected set of nodes. The loops within it are those that are left when its header is taken away. If it
 * is reducible, it is the natural loop of its header.
 */
export interface Loop {
  /** The node of the loop that the depth-first search meets first. */
  readonly header: number;
  readonly parent: Loop | undefined;
  readonly children: readonly Loop[];
  /** An outermost loop has depth 1. */
  readonly depth: number;
  /** Whether control can enter it only at its header. */
  readonly isReducible: boolean;
  /** Its nodes, with those of the loops within it, are those of `LoopForest.order` from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
}

/**
 * The edges that close no cycle, listed under the nearest common ancestor of their ends in the search tree. No loop
 * with a header below that ancestor can hold such an edge. Each takes two entries: its source and its target.
 */
function edgesByCommonAncestor({ search, successors }: Graph): (number[] | undefined)[] {
  const { preorder, number, parent } = search;
  const edges = new Array<number[] | undefined>(successors.size);
  const ancestors: number[] = [];
  for (const from of preorder) {
    while (ancestors.length > 0 && ancestors[ancestors.length - 1] !== parent[from]) ancestors.pop();
    ancestors.push(from);
    for (let at = successors.starts[from]; at < successors.starts[from + 1]; at++) {
      const to = successors.nodes[at];
      if (search.isAncestor(to, from)) continue;
      let low = 0;
      for (let high = ancestors.length - 1; low < high; ) {
        const middle = (low + high + 1) >> 1;
        if (number[ancestors[middle]] <= number[to]) low = middle;
        else high = middle - 1;
      }
      const list = edges[ancestors[low]] ?? [];
      list.push(from, to);
      edges[ancestors[low]] = list;
    }
  }
  return edges;
}

/**
 * Finds loops from the inside out, and collapses each into its header. This is Havlak's algorithm with Ramalingam's
 * change, which looks at each edge once and so stays near-linear on irreducible graphs.
 */
class Nesting {
  /** By node, the header of the innermost loop that holds it and that it does not head. */
  readonly outerHeader: Int32Array;
  /** By header, the number of nodes in its loop. It is 0 for any other node. */
  readonly loopSize: Int32Array;
  readonly isIrreducible: Uint8Array;
  /** A union-find forest, in which a node leads to the header that it has been collapsed into. */
  private readonly collapsed: Int32Array;
  /** By node, the least and greatest preorder number of a predecessor of it or of a node collapsed into it. */
  private readonly lowest: Int32Array;
  private readonly highest: Int32Array;
  private readonly sources: (number[] | undefined)[];

  constructor(private readonly graph: Graph) {
    const { size, search } = graph;
    this.outerHeader = new Int32Array(size).fill(NONE);
    this.loopSize = new Int32Array(size);
    this.isIrreducible = new Uint8Array(size);
    this.collapsed = this.loopSize.map((_, node) => node);
    this.lowest = search.number.slice();
    this.highest = search.number.slice();
    this.sources = new Array(size);
    const edges = edgesByCommonAncestor(graph);
    for (const node of search.preorder.toReversed()) {
      const list = edges[node] ?? [];
      for (let at = 0; at < list.length; at += 2) {
        const target = this.find(list[at + 1]);
        this.sources[target] ??= [];
        this.sources[target].push(list[at]);
      }
      this.collapseLoopAt(node);
    }
  }

  private find(node: number): number {
    const { collapsed } = this;
    let at = node;
    for (; collapsed[at] !== at; at = collapsed[at]) collapsed[at] = collapsed[collapsed[at]];
    return at;
  }

  private collapseLoopAt(header: number): void {
    const { lowest, highest, loopSize } = this;
    const { search, predecessors } = this.graph;
    const waiting: number[] = [];
    for (let at = predecessors.starts[header]; at < predecessors.starts[header + 1]; at++) {
      const from = predecessors.nodes[at];
      if (search.number[from] === NONE) continue;
      lowest[header] = Math.min(lowest[header], search.number[from]);
      highest[header] = Math.max(highest[header], search.number[from]);
      if (search.isAncestor(header, from)) waiting.push(from);
    }
    if (waiting.length > 0) loopSize[header] = 1;
    for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
      const node = this.find(next);
      if (node === header) continue;
      this.collapsed[node] = header;
      this.outerHeader[node] = header;
      loopSize[header] += loopSize[node] || 1;
      // A predecessor that does not descend from the header is outside the loop.
      if (lowest[node] < search.number[header] || highest[node] >= search.end[header]) this.isIrreducible[header] = 1;
      lowest[header] = Math.min(lowest[header], lowest[node]);
      highest[header] = Math.max(highest[header], highest[node]);
      for (const source of this.sources[node] ?? []) waiting.push(source);
    }
  }
}

/** The loops of a graph, reducible or not, and how they nest. */
export class LoopForest {
  /** Each comes before the loops within it. */
  readonly loops: readonly Loop[];
  readonly outermost: readonly Loop[];
  /**
   * The reachable nodes, with those of each loop together and its header first. Every edge goes forwards in this
   * order, except one from within a loop to its header.
   */
  readonly order: Int32Array;
  /** By node, its index in `order`, or `NONE`. */
  readonly position: Int32Array;
  private readonly innermost: (Loop | undefined)[];

  constructor(private readonly graph: Graph) {
    const { outerHeader, loopSize, isIrreducible } = new Nesting(graph);
    const innermost = new Array<(Loop & { children: Loop[] }) | undefined>(graph.size);
    const loops: Loop[] = [];
    const outermost: Loop[] = [];
    this.order = new Int32Array(graph.reversePostorder.length);
    this.position = new Int32Array(graph.size).fill(NONE);
    // By header plus one, the next free index within its loop. The first entry is for the nodes outside all loops.
    const free = new Int32Array(graph.size + 1);
    for (const node of graph.reversePostorder) {
      const parent = outerHeader[node] === NONE ? undefined : innermost[outerHeader[node]];
      const start = free[outerHeader[node] + 1];
      const end = start + (loopSize[node] || 1);
      free[outerHeader[node] + 1] = end;
      this.order[start] = node;
      this.position[node] = start;
      innermost[node] = parent;
      if (loopSize[node] === 0) continue;
      const depth = (parent?.depth ?? 0) + 1;
      const loop = { header: node, parent, children: [], depth, isReducible: !isIrreducible[node], start, end };
      (parent?.children ?? outermost).push(loop);
      loops.push(loop);
      innermost[node] = loop;
      free[node + 1] = start + 1;
    }
    this.loops = loops;
    this.outermost = outermost;
    this.innermost = innermost;
  }

  get isReducible(): boolean {
    return this.loops.every((loop) => loop.isReducible);
  }

  /** The innermost loop that holds a node. */
  loopOf(node: number): Loop | undefined {
    return this.innermost[node];
  }

  depthOf(node: number): number {
    return this.innermost[node]?.depth ?? 0;
  }

  contains(loop: Loop, node: number): boolean {
    return this.position[node] >= loop.start && this.position[node] < loop.end;
  }

  nodes(loop: Loop): Int32Array {
    return this.order.subarray(loop.start, loop.end);
  }

  /** The nodes at which control enters a loop, the header first. */
  entries(loop: Loop): number[] {
    const { graph } = this;
    const isOutside = (node: number) => graph.isReachable(node) && !this.contains(loop, node);
    return [...this.nodes(loop)].filter((node) => node === loop.header || graph.predecessors.of(node).some(isOutside));
  }

  /** The nodes outside a loop that it has an edge to, each once. */
  exits(loop: Loop): number[] {
    const targets = [...this.nodes(loop)].flatMap((node) => [...this.graph.successors.of(node)]);
    return [...new Set(targets)].filter((node) => !this.contains(loop, node));
  }
}
