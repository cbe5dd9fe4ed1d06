/** Checks that a body is well formed. Tests run it after every pass. */
import { dominators } from '../../graph/dominators.js';
import type { Block, Body } from './body.js';
import { BOOL, type Node, Op } from './node.js';
import { printBody } from './print.js';

function sizeFault({ op, size, args, imm }: Node): boolean {
  const sizes = args.map((arg) => arg.size);
  if (op === Op.Phi || op === Op.Opaque) return sizes.some((each) => each !== size);
  if (op === Op.Tuple) return sizes.length !== size || sizes.some((each) => each !== 1);
  if (op === Op.Extract) return imm + size > sizes[0];
  if (op === Op.Select) return sizes[0] !== BOOL || sizes[1] !== size || sizes[2] !== size;
  if (op === Op.ICmp || op === Op.FCmp) return sizes[0] !== sizes[1];
  if (op >= Op.Shl && op <= Op.AShr) return sizes[0] !== size || sizes[1] !== 1;
  const isPlain = (op >= Op.Add && op <= Op.MulHigh) || (op >= Op.FAdd && op <= Op.FAbs);
  return isPlain && sizes.some((each) => each !== size);
}

export function validate(body: Body, after: string): void {
  const tree = dominators(body.graph());
  const fail = (problem: string): never => {
    throw new Error(`after ${after}, ${problem}\n${printBody(body)}`);
  };
  const places = new Map<Node, number>();
  for (const { phis, nodes } of body.blocks) for (const [i, node] of [...phis, ...nodes].entries()) places.set(node, i);
  const checkUse = (arg: Node, block: Block, place: number) => {
    if (arg.op === Op.Const || arg.op === Op.Undef) return;
    const home = places.has(arg) ? arg.block : undefined;
    const isReady = home === block ? (places.get(arg) ?? 0) < place : home && tree.dominates(home.index, block.index);
    if (!isReady) fail(`%${arg.id} is used in b${block.index}, where it is not defined`);
  };
  for (const block of body.blocks) {
    const { phis, nodes, predecessors, successors, condition } = block;
    if (new Set(successors).size < successors.length || (successors.length === 2) !== (condition?.size === BOOL))
      fail(`b${block.index} ends badly`);
    const isLinked =
      successors.every((other) => other.predecessors.includes(block)) &&
      predecessors.every((other) => other.successors.includes(block));
    if (!isLinked) fail(`the edges of b${block.index} do not match`);
    for (const [place, node] of [...phis, ...nodes].entries()) {
      if (node.block !== block || sizeFault(node) || (node.op === Op.Phi && node.args.length !== predecessors.length))
        fail(`%${node.id} is malformed`);
      for (const [i, arg] of node.args.entries()) {
        if (node.op === Op.Phi) checkUse(arg, predecessors[i], Number.POSITIVE_INFINITY);
        else checkUse(arg, block, place);
      }
    }
    if (condition) checkUse(condition, block, Number.POSITIVE_INFINITY);
  }
}
