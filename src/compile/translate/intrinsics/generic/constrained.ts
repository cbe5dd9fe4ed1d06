/** The constrained operations that are one instruction, and so follow whatever rounding mode the wave has. */
import { Flag } from '../../../../llvm-ir/module.js';
import { Effect, type Node, Op } from '../../../ir/node.js';
import { floatArithmetic, isNative, negation } from '../../arithmetic/floats.js';
import type { Translation } from '../../translation.js';
import type { Intrinsic, Intrinsics } from '../intrinsic.js';
import { floatNameOf, refuse } from './elements.js';

/** A copy that stays in order with changes of the mode. What lies between two of them is not folded or moved out. */
const pinned = (t: Translation, x: Node): Node =>
  t.custom(x.size, [x], {
    effect: Effect.Writes,
    leavesMemory: true,
    select: (s, node) => s.copy(s.result(node), s.operand(node.args[0])),
  });

const constrained = (op: Op, subtracts = false): Intrinsic => [
  `F <- F F ${op === Op.Fma ? 'F' : ''} metadata metadata`,
  (call) => {
    const { t, b, type, args } = call;
    const name = floatNameOf(type);
    if (!isNative(b, name)) return refuse(call, `for ${name} on ${t.target.processor.name}`);
    const operands = args.slice(0, -2).map((values) => values.map((x) => pinned(t, x)));
    if (subtracts) operands[1] = operands[1].map((x) => negation(b, name, x));
    return floatArithmetic(t, op, name, operands, Flag.None).map((x) => pinned(t, x));
  },
];

export const CONSTRAINED_INTRINSICS: Intrinsics = {
  'experimental.constrained.fadd': constrained(Op.FAdd),
  'experimental.constrained.fsub': constrained(Op.FAdd, true),
  'experimental.constrained.fmul': constrained(Op.FMul),
  'experimental.constrained.fma': constrained(Op.Fma),
  'experimental.constrained.fmuladd': constrained(Op.Fma),
};
