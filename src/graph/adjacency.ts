/** Stands for no node: the parent of a root, or the position of a node that cannot be reached. */
export const NONE = -1;

/** A list of nodes for each node, in two flat arrays. Those of `n` run from `starts[n]` up to `starts[n + 1]`. */
export class Adjacency {
  private constructor(
    readonly starts: Int32Array,
    readonly nodes: Int32Array,
  ) {}

  static from(size: number, listOf: (node: number) => ArrayLike<number>): Adjacency {
    const starts = new Int32Array(size + 1);
    const nodes: number[] = [];
    for (let node = 0; node < size; node++) {
      const list = listOf(node);
      for (let i = 0; i < list.length; i++) {
        const other = list[i];
        if (!(other >= 0 && other < size)) throw new RangeError(`node ${node} of ${size} has an edge to ${other}`);
        nodes.push(other);
      }
      starts[node + 1] = nodes.length;
    }
    return new Adjacency(starts, new Int32Array(nodes));
  }

  get size(): number {
    return this.starts.length - 1;
  }

  count(node: number): number {
    return this.starts[node + 1] - this.starts[node];
  }

  /** A view, which must not be changed. A hot loop reads `starts` and `nodes` instead. */
  of(node: number): Int32Array {
    return this.nodes.subarray(this.starts[node], this.starts[node + 1]);
  }

  /** Every edge turned around. Each list is in ascending order. */
  reversed(): Adjacency {
    const { size } = this;
    const starts = new Int32Array(size + 1);
    const nodes = new Int32Array(this.nodes.length);
    for (let at = 0; at < nodes.length; at++) starts[this.nodes[at]]++;
    for (let node = 1; node <= size; node++) starts[node] += starts[node - 1];
    for (let node = size - 1; node >= 0; node--) {
      for (let at = this.starts[node]; at < this.starts[node + 1]; at++) nodes[--starts[this.nodes[at]]] = node;
    }
    return new Adjacency(starts, nodes);
  }
}
