import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NONE } from '../../src/graph/adjacency.js';
import { stronglyConnectedComponents } from '../../src/graph/components.js';
import { solveBackward, solveForward } from '../../src/graph/data-flow.js';
import { dominators } from '../../src/graph/dominators.js';
import { Graph } from '../../src/graph/graph.js';
import { LoopForest } from '../../src/graph/loops.js';
import { findExits, reverse } from '../../src/graph/reverse.js';

const range = (size) => Array.from({ length: size }, (_, node) => node);
const sorted = (nodes) => [...nodes].sort((a, b) => a - b);

/** The nodes that `roots` lead to, themselves included, by way of allowed nodes only. */
function reach(lists, roots, isAllowed = () => true) {
  const seen = new Set(roots.filter(isAllowed));
  for (const node of seen) for (const next of lists[node]) if (isAllowed(next)) seen.add(next);
  return seen;
}

function forRandomGraphs(check) {
  const graphs = fc.integer({ min: 1, max: 14 }).chain((size) => {
    const node = fc.nat(size - 1);
    const successors = fc.oneof(fc.array(node, { maxLength: 3 }), fc.array(node, { minLength: 1, maxLength: 2 }));
    return fc.tuple(fc.array(successors, { minLength: size, maxLength: size }), node);
  });
  const property = fc.property(fc.noBias(graphs), ([lists, entry]) => {
    const graph = Graph.from(lists.length, (node) => lists[node], entry);
    check(graph, lists, reach(lists, [entry]));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
}

test('predecessors mirror successors, and only an edge of a cycle goes backwards', () => {
  forRandomGraphs((graph, lists, reached) => {
    const nodes = range(graph.size);
    const edgesTo = (to) => nodes.flatMap((from) => lists[from].filter((next) => next === to).map(() => from));
    expect(nodes.map((node) => [...graph.successors.of(node)])).toEqual(lists);
    expect(nodes.map((node) => [...graph.predecessors.of(node)])).toEqual(nodes.map(edgesTo));
    expect(sorted(graph.reversePostorder)).toEqual(sorted(reached));
    expect([...graph.position]).toEqual(nodes.map((node) => graph.reversePostorder.indexOf(node)));
    for (const from of reached) {
      const backwards = lists[from].filter((to) => graph.position[to] <= graph.position[from]);
      expect(backwards.every((to) => reach(lists, [to]).has(from))).toBe(true);
    }
  });
});

test('a component is the nodes that reach each other, and edges go to later components', () => {
  forRandomGraphs((graph, lists) => {
    const { componentOf, members } = stronglyConnectedComponents(graph.successors);
    for (const node of range(graph.size)) {
      const mutual = [...reach(lists, [node])].filter((other) => reach(lists, [other]).has(node));
      expect(sorted(members[componentOf[node]])).toEqual(sorted(mutual));
      expect(lists[node].every((next) => componentOf[next] >= componentOf[node])).toBe(true);
    }
  });
});

function expectDominators(tree, lists, root) {
  const nodes = range(lists.length);
  const reached = reach(lists, [root]);
  const without = nodes.map((removed) => reach(lists, [root], (node) => node !== removed));
  const above = nodes.map((node) => nodes.filter((other) => reached.has(node) && !without[other].has(node)));
  const deepest = (list) => list.toSorted((a, b) => above[b].length - above[a].length)[0] ?? NONE;
  const strictlyAbove = (node) => above[node].filter((other) => other !== node);
  const follows = (dominator, node) =>
    nodes.some((from) => lists[from].includes(node) && above[from].includes(dominator));
  const frontiers = tree.frontiers();
  expect(nodes.map((node) => nodes.filter((other) => tree.dominates(other, node)))).toEqual(above);
  expect([...tree.parent]).toEqual(nodes.map((node) => deepest(strictlyAbove(node))));
  expect(nodes.map((node) => sorted(frontiers.of(node)))).toEqual(
    nodes.map((node) => nodes.filter((other) => follows(node, other) && !strictlyAbove(other).includes(node))),
  );
}

test('a dominator is a node without which another cannot be reached', () => {
  forRandomGraphs((graph, lists) => expectDominators(dominators(graph), lists, graph.entry));
});

test('every node leads to an exit, and the reversed graph starts at the exits', () => {
  forRandomGraphs((graph, lists, reached) => {
    const exits = findExits(graph);
    const exitsFrom = (node) => exits.filter((exit) => reach(lists, [node]).has(exit));
    expect([...reached].every((node) => exitsFrom(node).length > 0)).toBe(true);
    for (const exit of exits) {
      for (const node of reach(lists, [exit])) expect(exitsFrom(node)).toEqual([exit]);
    }
    const turned = range(graph.size).map((to) => [...reached].filter((from) => lists[from].includes(to)));
    expectDominators(dominators(reverse(graph)), [...turned, exits], graph.size);
  });
});

test('the loops are the cycles that remain as headers are taken away', () => {
  let irreducible = 0;
  forRandomGraphs((graph, lists, reached) => {
    const forest = new LoopForest(graph);
    const tree = dominators(graph);
    function expectLoops(loops, parent, nodes) {
      const from = (node) => reach(lists, lists[node], (other) => nodes.includes(other));
      const cycleOf = (node) => sorted(from(node)).filter((other) => from(other).has(node));
      const cycles = new Set(nodes.map((node) => cycleOf(node).join()).filter(Boolean));
      expect(loops.map((loop) => sorted(forest.nodes(loop)).join()).sort()).toEqual([...cycles].sort());
      for (const node of nodes) if (cycleOf(node).length === 0) expect(forest.loopOf(node)).toBe(parent);
      for (const loop of loops) {
        const [header, ...rest] = forest.nodes(loop);
        const own = [header, ...rest];
        const outside = [...reached].filter((node) => !own.includes(node));
        const entries = own.filter((to) => to === graph.entry || outside.some((node) => lists[node].includes(to)));
        expect([loop.header, loop.depth]).toEqual([header, (parent?.depth ?? 0) + 1]);
        expect(loop.parent === parent && forest.loopOf(header) === loop).toBe(true);
        expect(forest.entries(loop)).toEqual(entries);
        expect(sorted(forest.exits(loop))).toEqual(
          sorted(outside.filter((to) => own.some((node) => lists[node].includes(to)))),
        );
        expect(loop.isReducible).toBe(own.every((node) => tree.dominates(header, node)));
        expectLoops(loop.children, loop, rest);
      }
    }
    expectLoops(forest.outermost, undefined, [...reached]);
    expect(sorted(forest.order)).toEqual(sorted(reached));
    for (const from of reached) {
      for (const to of lists[from].filter((node) => forest.position[node] <= forest.position[from])) {
        expect(forest.loopOf(to).header === to && forest.contains(forest.loopOf(to), from)).toBe(true);
      }
    }
    if (!forest.isReducible) irreducible++;
  });
  expect(irreducible).toBeGreaterThan(100);
});

test('data flow finds the nodes that can come before a node, and after it', () => {
  const bits = (nodes) => [...nodes].reduce((mask, node) => mask | (1 << node), 0);
  const problem = { initial: 0, transfer: (node, mask) => mask | (1 << node), join: (a, b) => a | b };
  forRandomGraphs((graph, lists, reached) => {
    const each = (value) => range(graph.size).map((node) => (reached.has(node) ? bits(value(node)) : undefined));
    const after = (node) => reach(lists, lists[node]);
    const before = (node) => [...reached].filter((other) => after(other).has(node));
    expect([...solveForward(graph, problem)]).toEqual(each(before));
    expect([...solveBackward(graph, problem)]).toEqual(each(after));
  });
});

test('a graph may be empty, but an edge must lead to a node', () => {
  const graph = Graph.from(0, () => []);
  expect([...dominators(graph).preorder(), ...new LoopForest(graph).order, ...solveForward(graph, {})]).toEqual([]);
  expect(() => Graph.from(2, () => [2])).toThrow('node 0 of 2 has an edge to 2');
});

const SIZE = 100_000;
const HALF = SIZE / 2;
const onwards = (node) => (node + 1 < SIZE ? [node + 1] : []);

test.each([
  ['a chain', onwards, 0, true],
  ['nested loops', (node) => (node < HALF ? [node + 1] : [SIZE - 1 - node, ...onwards(node)]), HALF, true],
  [
    'nested loops entered at the core',
    (node) => (node < HALF ? [HALF, node + 1] : [SIZE - 1 - node, ...onwards(node)]),
    HALF,
    false,
  ],
])('%s of 100,000 nodes overflows no stack', (_, successorsOf, depth, isReducible) => {
  const graph = Graph.from(SIZE, successorsOf);
  const forest = new LoopForest(graph);
  const problem = { initial: 0, transfer: (node, most) => Math.max(node, most), join: Math.max };
  expect([forest.depthOf(HALF), forest.isReducible]).toEqual([depth, isReducible]);
  expect(dominators(graph).parent[SIZE - 1]).toBe(SIZE - 2);
  expect(dominators(reverse(graph)).dominates(SIZE - 1, 0)).toBe(true);
  expect(solveBackward(graph, problem)[0]).toBe(SIZE - 1);
});
