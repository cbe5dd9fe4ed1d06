import { type Adjacency, NONE } from './adjacency.js';
import { DepthFirstSearch } from './depth-first.js';

export interface Components {
  readonly count: number;
  /** By node. No edge goes to a component with a lower number, so callers come before their callees. */
  readonly componentOf: Int32Array;
  /** The nodes of each component. */
  readonly members: readonly Int32Array[];
}

/** The strongly connected components of all the nodes, by Kosaraju's two searches. */
export function stronglyConnectedComponents(successors: Adjacency): Components {
  const componentOf = new Int32Array(successors.size);
  const { postorder } = new DepthFirstSearch(successors, componentOf.keys());
  const { preorder, parent, end } = new DepthFirstSearch(successors.reversed(), postorder.reverse());
  const members: Int32Array[] = [];
  for (let at = 0; at < preorder.length; at++) {
    const node = preorder[at];
    if (parent[node] === NONE) members.push(preorder.subarray(at, end[node]));
    componentOf[node] = members.length - 1;
  }
  return { count: members.length, componentOf, members };
}
