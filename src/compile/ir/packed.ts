/** Two floats as the source of a packed instruction, which can negate them both. */
import type { Builder } from './builder.js';
import { Format, type Node, Op, resolve } from './node.js';

export const areNegated = (low: Node, high: Node, format: Format): boolean =>
  low.op === Op.FNeg && high.op === Op.FNeg && low.imm === format && high.imm === format;

export const pairOfHalves = (b: Builder, low: Node, high: Node): Node =>
  areNegated(low, high, Format.F16)
    ? b.float(Op.FNeg, Format.V2F16, [b.halves(low.args[0], high.args[0])])
    : b.halves(low, high);

export const pairOfSingles = (b: Builder, low: Node, high: Node): Node =>
  areNegated(low, high, Format.F32)
    ? b.float(Op.FNeg, Format.V2F32, [b.tuple([resolve(low.args[0]), resolve(high.args[0])])])
    : b.tuple([low, high]);
