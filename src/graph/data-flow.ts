import type { Graph } from './graph.js';
import { reverse } from './reverse.js';

/** A monotone data-flow problem. A state is never `undefined`, and is not changed once it is made. */
export interface FlowProblem<State> {
  /** The state before the entry or, going backwards, after each exit. */
  readonly initial: State;
  /** The state on the other side of a node. */
  transfer(node: number, state: State): State;
  /** Merges the states where two paths meet. Returns `known` itself if `arriving` adds nothing to it. */
  join(known: State, arriving: State): State;
}

class MinHeap {
  private readonly values: number[] = [];

  push(value: number): void {
    const { values } = this;
    let at = values.length;
    for (; at > 0 && values[(at - 1) >> 1] > value; at = (at - 1) >> 1) values[at] = values[(at - 1) >> 1];
    values[at] = value;
  }

  pop(): number | undefined {
    const { values } = this;
    const last = values.pop();
    if (last === undefined || values.length === 0) return last;
    const least = values[0];
    let at = 0;
    for (let child = 1; child < values.length; child = 2 * at + 1) {
      if (child + 1 < values.length && values[child + 1] < values[child]) child++;
      if (values[child] >= last) break;
      values[at] = values[child];
      at = child;
    }
    values[at] = last;
    return least;
  }
}

/**
 * By node, the state before it. A node that cannot be reached has none. The solver sweeps over the nodes whose state
 * has changed, in reverse postorder and then against it, and leaves a change that goes the other way to the next sweep.
 * So all loops settle together, and a change passes down a chain of backward edges in one sweep.
 * It does not call `transfer` for a node without successors.
 */
export function solveForward<State>(graph: Graph, problem: FlowProblem<State>): State[] {
  const { reversePostorder, position } = graph;
  const { starts, nodes } = graph.successors;
  const { length } = reversePostorder;
  const states = new Array<State>(graph.size);
  if (length === 0) return states;
  const isWaiting = new Uint8Array(graph.size);
  // A visit is known by its sweep, times the number of nodes, plus its node's position in that sweep.
  const visits = new MinHeap();
  states[graph.entry] = problem.initial;
  for (let visit: number | undefined = 0; visit !== undefined; visit = visits.pop()) {
    const step = visit % length;
    const isBackward = Math.floor(visit / length) % 2 === 1;
    const node = reversePostorder[isBackward ? length - 1 - step : step];
    isWaiting[node] = 0;
    if (starts[node] === starts[node + 1]) continue;
    const after = problem.transfer(node, states[node]);
    for (let at = starts[node]; at < starts[node + 1]; at++) {
      const next = nodes[at];
      const known = states[next];
      states[next] = known === undefined ? after : problem.join(known, after);
      if (states[next] === known || isWaiting[next]) continue;
      isWaiting[next] = 1;
      const nextStep = isBackward ? length - 1 - position[next] : position[next];
      visits.push(visit - step + (nextStep > step ? nextStep : 2 * length - 1 - nextStep));
    }
  }
  return states;
}

/** By node, the state after it. The exits are those of `findExits`, so an endless loop has one too. */
export function solveBackward<State>(graph: Graph, problem: FlowProblem<State>): State[] {
  const states = solveForward(reverse(graph), {
    initial: problem.initial,
    transfer: (node, state) => (node === graph.size ? state : problem.transfer(node, state)),
    join: (known, arriving) => problem.join(known, arriving),
  });
  states.length = graph.size;
  return states;
}
