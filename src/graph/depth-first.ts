import { type Adjacency, NONE } from './adjacency.js';

/**
 * A depth-first search from each root in turn. It takes a node's edges from last to first, so that reverse postorder
 * puts the first successor first where it has the choice.
 */
export class DepthFirstSearch {
  /** The nodes that the roots reach, in the order in which the search enters them, and in which it leaves them. */
  readonly preorder: Int32Array;
  readonly postorder: Int32Array;
  /** By node, its index in `preorder`, or `NONE`. */
  readonly number: Int32Array;
  /** By node, the number that follows those of its descendants. */
  readonly end: Int32Array;
  readonly parent: Int32Array;

  constructor({ size, starts, nodes }: Adjacency, roots: Iterable<number>) {
    const preorder = new Int32Array(size);
    const postorder = new Int32Array(size);
    const number = new Int32Array(size).fill(NONE);
    const end = new Int32Array(size);
    const parent = new Int32Array(size).fill(NONE);
    const nextEdge = starts.slice(1);
    let entered = 0;
    let left = 0;
    for (const root of roots) {
      if (number[root] !== NONE) continue;
      for (let node = root; node !== NONE; ) {
        if (number[node] === NONE) {
          number[node] = entered;
          preorder[entered++] = node;
        }
        if (nextEdge[node] === starts[node]) {
          end[node] = entered;
          postorder[left++] = node;
          node = parent[node];
          continue;
        }
        const child = nodes[--nextEdge[node]];
        if (number[child] !== NONE) continue;
        parent[child] = node;
        node = child;
      }
    }
    this.preorder = entered === size ? preorder : preorder.slice(0, entered);
    this.postorder = entered === size ? postorder : postorder.slice(0, entered);
    this.number = number;
    this.end = end;
    this.parent = parent;
  }

  /** A node that the search reached is its own ancestor. */
  isAncestor(ancestor: number, node: number): boolean {
    const { number } = this;
    return number[node] !== NONE && number[ancestor] <= number[node] && number[node] < this.end[ancestor];
  }
}
