/** Brings an optimised body down to what selection has instructions for. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { isAccess } from '../analyze/aliases.js';
import { arrange } from '../analyze/arrange.js';
import { findDivergence } from '../analyze/divergence.js';
import type { WaveFlow } from '../analyze/wave-flow.js';
import type { Body } from '../ir/body.js';
import { type Node, Op } from '../ir/node.js';
import { hoistInvariants } from '../optimize/loops/hoist.js';
import { type Rule, rewrite } from '../optimize/rewrite.js';
import type { Settings } from '../settings.js';
import { expandDivision } from './division.js';
import { expand } from './expand.js';
import { type FrameLayout, lowerCast } from './frame.js';
import { AccessSplitter } from './memory/accesses.js';
import { finishAccess } from './memory/addressing.js';
import { type Merged, planMerges } from './memory/merge.js';
import { trimLoads } from './memory/trim-loads.js';
import { packSingles } from './pack-singles.js';
import { addWaterfalls } from './waterfall.js';

/** What merging stores makes may need expanding in its turn. */
function needsExpansion({ blocks }: Body, isa: InstructionSet): boolean {
  for (const { nodes } of blocks) {
    for (let i = 0; i < nodes.length; i++) {
      const { op, size } = nodes[i];
      if (op === Op.Bytes || (op === Op.Mul && size === 2) || (op === Op.Halves && !isa.findOp('v_perm_b32')))
        return true;
    }
  }
  return false;
}

export function prepare(
  body: Body,
  isa: InstructionSet,
  settings: Settings,
  frame: FrameLayout,
  check: (pass: string) => void,
): WaveFlow {
  const run = (pass: string, rule: Rule) => {
    rewrite(body, isa, rule);
    check(pass);
  };
  findDivergence(body);
  const splitter = new AccessSplitter(body, settings);
  run('splitting addresses', (b, node) => {
    const { op } = node;
    if (op >= Op.UDiv && op <= Op.SRem) return expandDivision(b, node);
    if (op >= Op.ToFlat && op <= Op.Cast) return lowerCast(b, node);
    if (op === Op.Frame) return frame.place(b, node);
    return op >= Op.Load && isAccess(node) ? splitter.split(b, node) : undefined;
  });
  const merges = new Map<Node, Merged>();
  for (const block of body.blocks) planMerges(block, settings.target, merges);
  run('merging accesses', (b, node) =>
    isAccess(node) ? finishAccess(b, settings.target, node, merges.get(node)) : expand(b, node),
  );
  while (needsExpansion(body, isa)) run('expanding', expand);
  const packing = isa.findOp('v_pk_fma_f32') && packSingles(body);
  if (packing) run('packing singles', packing);
  trimLoads(body, settings.target);
  hoistInvariants(body);
  const flow = findDivergence(body);
  if (!addWaterfalls(body, isa)) return flow;
  arrange(body, isa);
  check('adding waterfalls');
  return findDivergence(body);
}
