/** Computes in one word the integers of two whose high word nothing needs. The next rewrite tidies their users. */
import { mapShort } from '../../core/collections/lists.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag } from '../../llvm-ir/module.js';
import type { Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { MOST_WORD } from '../ir/known-bits.js';
import { type Node, Op } from '../ir/node.js';

/** Whether its low word depends only on the low words of its arguments. */
const carriesUpwards = ({ op, size, args }: Node): boolean =>
  size === 2 &&
  ((op >= Op.Add && op <= Op.Mul) ||
    op === Op.MulWide ||
    op === Op.Select ||
    op === Op.Phi ||
    (op === Op.Shl && args[1].most < 32));

const isLowWord = ({ op, imm, size }: Node): boolean => op === Op.Extract && imm === 0 && size === 1;

/** Undefined if there are none. */
function findNarrowable({ blocks, nodeCount }: Body): Uint8Array | undefined {
  const isNarrow = new Uint8Array(nodeCount);
  const wide: Node[] = [];
  let count = 0;
  const visit = (node: Node) => {
    if (carriesUpwards(node)) {
      isNarrow[node.id] = 1;
      count++;
    } else if (!isLowWord(node)) {
      const { args } = node;
      for (let i = 0; i < args.length; i++) if (args[i].size === 2) wide.push(args[i]);
    }
  };
  for (const { phis, nodes } of blocks) {
    for (let i = 0; i < phis.length; i++) visit(phis[i]);
    for (let i = 0; i < nodes.length; i++) visit(nodes[i]);
  }
  for (let node = wide.pop(); node; node = wide.pop()) {
    if (!isNarrow[node.id]) continue;
    isNarrow[node.id] = 0;
    count--;
    for (const arg of node.args) wide.push(arg);
  }
  return count > 0 ? isNarrow : undefined;
}

export function narrowLongs(body: Body, isa: InstructionSet): void {
  const isNarrow = findNarrowable(body);
  if (!isNarrow) return;
  const b = new Builder(body, isa, body.blocks[0]);
  const narrow = (node: Node) => {
    node.size = 1;
    node.needsFolding = true;
    node.flags = Flag.None;
    node.most = Math.min(node.most, MOST_WORD);
    if (node.op !== Op.MulWide) return;
    node.op = Op.Mul;
    node.imm = 0;
  };
  const lowOf = (arg: Node): Node => (arg.size === 2 && !isNarrow[arg.id] ? b.extract(arg, 0) : arg);
  const needsNarrowing = (node: Node) => isNarrow[node.id] === 1;
  for (const block of body.blocks) {
    const { nodes } = block;
    if (!nodes.some(needsNarrowing)) continue;
    b.block = block;
    block.nodes = [];
    for (const node of nodes) {
      if (needsNarrowing(node)) {
        b.origin = node.origin;
        node.args = mapShort(node.args, lowOf);
        narrow(node);
      }
      block.nodes.push(node);
    }
  }
  for (const { phis, predecessors } of body.blocks) {
    for (const phi of phis.filter(needsNarrowing)) {
      for (const [i, arg] of phi.args.entries()) {
        b.block = predecessors[i];
        phi.args[i] = lowOf(arg);
      }
      narrow(phi);
    }
  }
}
