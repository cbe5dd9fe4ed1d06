import { NONE } from './adjacency.js';
import { stronglyConnectedComponents } from './components.js';
import { Graph } from './graph.js';

/**
 * The reachable nodes that have no successor, and one node of each cycle that nothing leaves: its last in reverse
 * postorder. So every reachable node leads to an exit, even in a program that never ends.
 */
export function findExits({ successors, reversePostorder }: Graph): number[] {
  const { count, componentOf } = stronglyConnectedComponents(successors);
  const { starts, nodes } = successors;
  const isLeft = new Uint8Array(count);
  const last = new Int32Array(count).fill(NONE);
  for (const node of reversePostorder) {
    const component = componentOf[node];
    last[component] = node;
    for (let at = starts[node]; at < starts[node + 1]; at++) {
      if (componentOf[nodes[at]] !== component) isLeft[component] = 1;
    }
  }
  return [...last.filter((node, component) => node !== NONE && !isLeft[component])];
}

/** The graph with its edges turned around. Its entry is one more node, `graph.size`, which leads to the exits. */
export function reverse(graph: Graph): Graph {
  const { size, predecessors } = graph;
  const successorsOf = (node: number) =>
    node === size ? findExits(graph) : predecessors.of(node).filter((other) => graph.isReachable(other));
  return Graph.from(size + 1, successorsOf, size);
}
