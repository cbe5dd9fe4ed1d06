/** The passes that need to know nothing of the GPU's instructions. They leave the blocks arranged. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { arrange } from '../analyze/arrange.js';
import type { Body } from '../ir/body.js';
import { Op } from '../ir/node.js';
import { inferSpace, settleSpaceTest } from './address-spaces.js';
import { readConstant } from './constant-loads.js';
import { hoistInvariants } from './loops/hoist.js';
import { rotateLoops } from './loops/rotate.js';
import { unrollLoops } from './loops/unroll.js';
import { narrowLongs } from './narrow.js';
import { promoteSlots } from './promote.js';
import { type Rule, simplify as simplifyWith } from './rewrite.js';
import { sinkValues } from './sink.js';

/** A slot may hold the address of another, and a loop may hold another. */
const MOST_ROUNDS = 6;

const simplification: Rule = (b, node) =>
  node.op >= Op.FromFlat ? (inferSpace(b, node) ?? readConstant(b, node)) : undefined;

/** `check` is called after each pass, with its name. */
export function optimize(body: Body, isa: InstructionSet, check: (pass: string) => void): void {
  const simplify = (pass: string, rule = simplification) => {
    simplifyWith(body, isa, rule);
    check(pass);
  };
  const promote = (takesIndices: boolean): boolean => {
    let rounds = 0;
    for (; rounds < MOST_ROUNDS && promoteSlots(body, isa, takesIndices); rounds++) simplify('promotion');
    return rounds > 0;
  };
  simplify('translation');
  // An optimiser leaves no slot that is easy to promote, and few loops to rotate.
  let wasOptimised = !promote(false);
  if (body.blocks.some(({ condition }) => condition?.op === Op.IsKnownIn))
    simplify('choosing address spaces', (b, node) => settleSpaceTest(b, node, true));
  arrange(body, isa);
  if (rotateLoops(body, isa)) {
    wasOptimised = false;
    simplify('rotation');
    arrange(body, isa);
  }
  for (let round = 0; round < MOST_ROUNDS && body.loops.length > 0 && unrollLoops(body, isa, wasOptimised); round++) {
    simplify('unrolling');
    promote(false);
    arrange(body, isa);
  }
  if (promote(true)) arrange(body, isa);
  narrowLongs(body, isa);
  hoistInvariants(body);
  check('hoisting');
  if (wasOptimised) return;
  sinkValues(body);
  check('sinking');
}
