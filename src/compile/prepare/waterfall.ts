/**
 * Some operands must be in SGPRs, such as a callee's address or a buffer's resource. Where lanes may disagree on one,
 * a loop serves the lanes that agree with the first, until none is left.
 */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { rolesOf } from '../../isa/roles.js';
import type { Block, Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { type Behaviour, Effect, type Node, Op, resolve, VOID } from '../ir/node.js';
import { removeDeadCode } from '../optimize/dead-code.js';

const READ_FIRST_LANE = { op: 'v_readfirstlane_b32', effect: Effect.Convergent, uniformity: 'uniform' } as const;

export const firstLaneOf = (b: Builder, value: Node): Node =>
  b.tuple(b.words(value).map((word) => b.machine(READ_FIRST_LANE, word)));

/** Only these nodes can have operands that must be scalar. */
const mayNeedLoop = ({ op, args }: Node): boolean =>
  (op === Op.Machine || op === Op.Custom || op === Op.Call) && args.some(({ isDivergent }) => isDivergent);

function divergentScalars(node: Node, isa: InstructionSet): number[] {
  const { op, args } = node;
  if (op === Op.Call) return args[0].isDivergent ? [0] : [];
  const listed = (node.detail as Behaviour).scalarArguments;
  if (listed || op === Op.Custom || node.effect < Effect.Reads)
    return listed?.filter((at) => args[at].isDivergent) ?? [];
  const { uses } = rolesOf(isa.definitionOf(node.machine.op));
  return uses.flatMap(({ role }, at) =>
    (role === 'resource' || role === 'offset' || role === 'base') && args[at]?.isDivergent ? at : [],
  );
}

/** Gives the block that has what followed the node. */
function wrap(body: Body, isa: InstructionSet, block: Block, node: Node, scalars: readonly number[]): Block {
  const [header, inside, latch, after] = [body.addBlock(), body.addBlock(), body.addBlock(), body.addBlock()];
  after.nodes = block.nodes.splice(block.nodes.indexOf(node)).slice(1);
  for (const moved of after.nodes) moved.block = after;
  Object.assign(after, { successors: block.successors, condition: block.condition });
  for (const { predecessors } of after.successors) predecessors[predecessors.indexOf(block)] = after;
  Object.assign(block, { successors: [], condition: undefined });
  block.connect(header);

  const b = new Builder(body, isa, header);
  b.origin = node.origin;
  const args = node.args.map(resolve);
  let agrees = body.bool(true);
  for (const at of scalars) {
    const first = firstLaneOf(b, args[at]);
    for (const [i, word] of b.words(args[at]).entries()) agrees = b.and(agrees, b.eq(word, b.extract(first, i)));
    args[at] = first;
  }
  header.condition = agrees;
  header.connect(inside);
  header.connect(latch);
  b.block = inside;
  const result = b.node(node.op, node.size, args, node.imm, node.extra, node.detail);
  inside.connect(latch);
  node.replacement = node.size === VOID ? result : body.addPhi(latch, node.size, [body.undefined(node.size), result]);
  latch.condition = agrees;
  latch.connect(after);
  latch.connect(header);
  return after;
}

/** Gives whether it added a loop. Then the blocks must be arranged again. */
export function addWaterfalls(body: Body, isa: InstructionSet): boolean {
  const count = body.blocks.length;
  for (let index = 0; index < count; index++) {
    let block = body.blocks[index];
    if (!block.nodes.some(mayNeedLoop)) continue;
    for (const node of block.nodes.filter(mayNeedLoop)) {
      const scalars = divergentScalars(node, isa);
      if (scalars.length > 0) block = wrap(body, isa, block, node, scalars);
    }
  }
  if (body.blocks.length > count) removeDeadCode(body);
  return body.blocks.length > count;
}
