/** Gives each loop one entry. Its former entries are reached from a new header, which a number steers. */
import type { Graph } from '../../graph/graph.js';
import { LoopForest } from '../../graph/loops.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Block, Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { MOST_LOOP_DEPTH, TooLarge } from '../size-limits.js';

function dispatch(body: Body, isa: InstructionSet, entries: readonly Block[]): void {
  const header = body.addBlock();
  const choice = body.addPhi(header, 1);
  const moved = entries.flatMap(({ phis }) => phis);
  const merged = moved.map((phi) => body.addPhi(header, phi.size));
  for (const [number, entry] of entries.entries()) {
    for (const [at, source] of entry.predecessors.entries()) {
      const edge = body.addBlock();
      source.retarget(entry, edge);
      edge.predecessors.push(source);
      edge.connect(header);
      choice.args.push(body.word(number));
      for (const [i, phi] of moved.entries()) {
        merged[i].args.push(phi.block === entry ? phi.args[at] : body.undefined(phi.size));
      }
    }
  }
  for (const [i, phi] of moved.entries()) phi.replacement = merged[i];
  let test = header;
  for (const [number, entry] of entries.entries()) {
    entry.phis = [];
    entry.predecessors = [];
    test.connect(entry);
    if (number === entries.length - 1) break;
    test.condition = new Builder(body, isa, test).eq(choice, number);
    test.connect(body.addBlock());
    test = test.successors[1];
  }
}

export function findLoops(graph: Graph): LoopForest {
  const forest = new LoopForest(graph);
  if (forest.loops.some(({ depth }) => depth > MOST_LOOP_DEPTH))
    throw new TooLarge(`has loops nested more than ${MOST_LOOP_DEPTH} deep`);
  return forest;
}

/** Gives whether it changed anything. The uses of the phis that it moves are left to follow their replacements. */
export function makeReducible(body: Body, isa: InstructionSet, forest: LoopForest): boolean {
  if (forest.isReducible) return false;
  for (let current = forest; !current.isReducible; current = findLoops(body.graph())) {
    const { blocks } = body;
    const chosen: Block[][] = [];
    let end = 0;
    // A new header changes the loops within its own, so those wait for the next round.
    for (const loop of current.loops.toSorted((a, b) => a.start - b.start)) {
      if (loop.isReducible || loop.start < end) continue;
      chosen.push(current.entries(loop).map((index) => blocks[index]));
      end = loop.end;
    }
    for (const entries of chosen) dispatch(body, isa, entries);
  }
  return true;
}
