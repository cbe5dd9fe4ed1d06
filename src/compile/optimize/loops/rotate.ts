/**
 * Moves the test at the top of a loop to its end, with a copy before the loop, so that a turn takes one branch. The
 * blocks must be arranged.
 */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import type { Block, Body, Loop } from '../../ir/body.js';
import { Builder } from '../../ir/builder.js';
import { Effect, type Node, Op } from '../../ir/node.js';
import { exitingBlock } from './induction.js';

const LARGEST_HEADER = 24;

/** What stands for a value of the old header in the rest of its loop, and after the loop. */
interface Renaming {
  readonly loop: Loop;
  readonly within: Node;
  readonly after: Node;
}

const isRotatable = ({ blocks }: Body, loop: Loop): boolean =>
  loop.header !== loop.latch &&
  loop.header.nodes.length <= LARGEST_HEADER &&
  loop.header.nodes.every(({ effect }) => effect === Effect.None || effect === Effect.Reads) &&
  exitingBlock(blocks.slice(loop.header.index, loop.latch.index + 1), loop) === loop.header;

function rotate(body: Body, isa: InstructionSet, loop: Loop, renamings: Map<Node, Renaming>): void {
  const { header, preheader } = loop;
  const [first, exit] = loop.contains(header.successors[0]) ? header.successors : header.successors.toReversed();
  const after = body.splitEdges(exit, [header]);
  // It is in the same loops as the exit.
  after.index = exit.index;
  const entering = header.dropPredecessor(preheader);
  const copies = new Map(header.phis.map((phi, i) => [phi, entering[i]]));
  const copyOf = (node: Node): Node => copies.get(node) ?? node;
  const b = new Builder(body, isa, preheader);
  for (const node of header.nodes) copies.set(node, b.copy(node, node.args.map(copyOf)));
  preheader.successors = [];
  preheader.condition = copyOf(header.condition as Node);
  preheader.origin = header.origin;
  for (const successor of header.successors) preheader.connect(successor);
  const { nodes } = first;
  first.nodes = [];
  const steps = new Builder(body, isa, first);
  for (const [node, copy] of copies) {
    // A counter's next value is computed again, since with a phi of its own it would hide that the counter is one.
    const isStep = node.op === Op.Add && node.args[0].op === Op.Phi && node.args[1].isConstant;
    const within = isStep ? steps.copy(node, node.args) : body.addPhi(first, node.size, [node, copy]);
    renamings.set(node, { loop, within, after: body.addPhi(after, node.size, [node, copy]) });
  }
  first.nodes = first.nodes.concat(nodes);
  first.unroll = header.unroll;
  header.unroll = undefined;
}

/** Gives whether it rotated any. */
export function rotateLoops(body: Body, isa: InstructionSet): boolean {
  const renamings = new Map<Node, Renaming>();
  const loops = body.loops.filter((loop) => isRotatable(body, loop));
  if (loops.length === 0) return false;
  for (const loop of loops) rotate(body, isa, loop, renamings);
  const renamed = (node: Node, place: Block): Node => {
    const renaming = node.block === place ? undefined : renamings.get(node);
    return renaming ? (renaming.loop.contains(place) ? renaming.within : renaming.after) : node;
  };
  for (const block of body.blocks) {
    for (const { args } of block.phis)
      for (let i = 0; i < args.length; i++) args[i] = renamed(args[i], block.predecessors[i]);
    for (const { args } of block.nodes) for (let i = 0; i < args.length; i++) args[i] = renamed(args[i], block);
    block.condition &&= renamed(block.condition, block);
  }
  return true;
}
