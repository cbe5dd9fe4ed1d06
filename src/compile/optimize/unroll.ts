/** Unrolls the loops whose number of turns is known and small. The blocks must be arranged. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Block, type Body, type Loop } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { type Node, Op, resolve } from '../ir/node.js';
import { findSlotAddresses } from './promote.js';

/** How many nodes a loop may grow to: as a rule, where that would take a slot's indices away, and where it is asked for. */
const BUDGETS = { usual: 640, indexesSlot: 6000, wanted: 30_000 };
/** What all the loops of a function may add. */
const MOST_GROWTH = 100_000;

/** The one block that leaves a loop, if every turn passes it. */
function exitingBlock(blocks: readonly Block[], loop: Loop): Block | undefined {
  const exiting = blocks.filter(({ successors }) => !successors.every((each) => loop.contains(each)));
  if (exiting.length !== 1 || exiting[0].loop !== loop) return undefined;
  let block: Block | undefined = loop.latch;
  while (block && block !== exiting[0] && block !== loop.header) block = block.dominator;
  return block === exiting[0] ? block : undefined;
}

/** How often the header runs, found by computing the condition turn by turn. */
function countTurns(b: Builder, loop: Loop, exiting: Block, most: number): number | undefined {
  const { header, preheader, latch } = loop;
  const [entering, returning] = [preheader, latch].map((block) => header.predecessors.indexOf(block));
  let values = new Map<Node, Node | undefined>(header.phis.map((phi) => [phi, resolve(phi.args[entering])]));
  const evaluate = (stale: Node, depth = 0): Node | undefined => {
    const node = resolve(stale);
    if (node.isConstant) return node;
    if (!values.has(node) && node.op >= Op.Tuple && node.op <= Op.Select && depth < 32) {
      const args = node.args.map((arg) => evaluate(arg, depth + 1));
      values.set(
        node,
        args.every((arg) => arg !== undefined) ? b.node(node.op, node.size, args, node.imm, node.extra) : undefined,
      );
    }
    const value = values.get(node);
    return value?.isConstant ? value : undefined;
  };
  for (let turns = 1; turns <= most; turns++) {
    const condition = evaluate(exiting.condition as Node);
    if (!condition) return undefined;
    if (!loop.contains(exiting.successors[condition.imm ? 0 : 1])) return turns;
    values = new Map(
      header.phis.map((phi) => [phi, values.get(phi)?.isConstant ? evaluate(phi.args[returning]) : undefined]),
    );
  }
  return undefined;
}

function unrollFully(
  body: Body,
  b: Builder,
  loop: Loop,
  blocks: readonly Block[],
  exiting: Block,
  turns: number,
): void {
  const { header, preheader, latch } = loop;
  const [inside, exit] = loop.contains(exiting.successors[0]) ? exiting.successors : exiting.successors.toReversed();
  const returning = header.predecessors.indexOf(latch);
  let copies = new Map<Node, Node>();
  const copyOf = (node: Node): Node => copies.get(resolve(node)) ?? resolve(node);
  let incoming = header.phis.map((phi) => resolve(phi.args[1 - returning]));
  let last = preheader;
  preheader.successors = [];
  for (let turn = 1; turn <= turns; turn++) {
    const twins = new Map(blocks.map((block) => [block, body.addBlock()]));
    const twinOf = (block: Block) => twins.get(block) as Block;
    copies = new Map(header.phis.map((phi, i) => [phi, incoming[i]]));
    last.connect(twinOf(header));
    for (const block of blocks) {
      const twin = twinOf(block);
      b.block = twin;
      if (block !== header) {
        twin.unroll = block.unroll;
        twin.predecessors = block.predecessors.map(twinOf);
        for (const phi of block.phis) copies.set(phi, body.addPhi(twin, phi.size));
      }
      for (const node of block.nodes) {
        b.origin = node.origin;
        const copy = b.node(
          node.op,
          node.size,
          node.args.map(copyOf),
          node.imm,
          node.op === Op.Load ? 0 : node.extra,
          node.detail,
          node.flags,
        );
        copies.set(node, copy);
      }
      twin.successors = (block === exiting ? [inside] : block.successors).filter((each) => each !== header).map(twinOf);
      if (twin.successors.length === 2) twin.condition = copyOf(block.condition as Node);
    }
    for (const block of blocks.slice(1))
      for (const phi of block.phis) (copies.get(phi) as Node).args = phi.args.map(copyOf);
    incoming = header.phis.map((phi) => copyOf(phi.args[returning]));
    last = twinOf(turn < turns ? latch : exiting);
  }
  for (const successor of last.successors.slice()) last.disconnect(successor);
  last.successors = [exit];
  exit.predecessors[exit.predecessors.indexOf(exiting)] = last;
  for (const block of blocks) Object.assign(block, { successors: [], predecessors: [], condition: undefined });
  for (const [node, copy] of copies) node.replacement = copy;
}

/** Gives whether it unrolled any. A loop that holds one that was unrolled waits for the next call. */
export function unrollLoops(body: Body, isa: InstructionSet): boolean {
  const all = body.blocks.slice();
  const addresses = body.slots.length > 0 ? findSlotAddresses(body) : undefined;
  const changed = new Set<Loop | undefined>();
  const plans: (() => void)[] = [];
  let room = MOST_GROWTH - body.nodeCount / 4;
  for (const loop of body.loops.toReversed()) {
    if (changed.has(loop)) changed.add(loop.parent);
    if (changed.has(loop) || loop.header.unroll === 'never') continue;
    const blocks = all.slice(loop.header.index, loop.latch.index + 1);
    const exiting = exitingBlock(blocks, loop);
    if (!exiting) continue;
    const size = blocks.reduce((sum, { nodes }) => sum + nodes.filter(({ op }) => op > Op.Extract).length + 1, 0);
    const indexesSlot =
      addresses && blocks.some(({ nodes }) => nodes.some((node) => addresses.get(node)?.indices.length));
    const budget = loop.header.unroll === 'wanted' ? BUDGETS.wanted : indexesSlot ? BUDGETS.indexesSlot : BUDGETS.usual;
    const turns = countTurns(
      new Builder(body, isa, new Block()),
      loop,
      exiting,
      Math.max(Math.min(budget, room) / size, 1),
    );
    if (turns === undefined) continue;
    room -= turns * size;
    changed.add(loop.parent);
    plans.push(() => unrollFully(body, new Builder(body, isa, loop.preheader), loop, blocks, exiting, turns));
  }
  for (const plan of plans.reverse()) plan();
  return plans.length > 0;
}
