/** The intrinsics that every target has. */
import { bitsOf } from '../../../llvm-ir/layout.js';
import type { FloatType } from '../../../llvm-ir/types.js';
import { Op } from '../../ir/node.js';
import { accuracyOf, floatRoot } from '../arithmetic/division.js';
import { floatArithmetic, inFormat, layoutFormat, multiplyAdd } from '../arithmetic/floats.js';
import { integerBinary } from '../arithmetic/integers.js';
import { elementOf } from '../values.js';
import { type Call, type Intrinsic, type Intrinsics, lanewise } from './intrinsic.js';

const nameOf = ({ types }: Call) => (elementOf(types[0]) as FloatType).name;

const extreme = (op: Op): Intrinsic => [
  'I <- I I',
  lanewise(({ t }, type, x, y) => integerBinary(t, op, bitsOf(type), x, y)),
];

const rounding = (stem: string): Intrinsic => [
  'F <- F',
  lanewise((call, _, x) =>
    inFormat(call.b, nameOf(call), [x], call.instruction.flags, (f, [each]) => f.compute(stem, each)),
  ),
];

const IGNORED: Intrinsic = ['void <- ...', () => []];

export const GENERIC_INTRINSICS: Intrinsics = {
  'lifetime.start': IGNORED,
  'lifetime.end': IGNORED,
  assume: IGNORED,
  'experimental.noalias.scope.decl': IGNORED,
  smin: extreme(Op.SMin),
  smax: extreme(Op.SMax),
  umin: extreme(Op.UMin),
  umax: extreme(Op.UMax),
  fabs: ['F <- F', lanewise((call, _, x) => call.b.float(Op.FAbs, layoutFormat(nameOf(call)), [x]))],
  fma: ['F <- F F F', (call) => floatArithmetic(call.t, Op.Fma, nameOf(call), call.args, call.instruction.flags)],
  fmuladd: ['F <- F F F', (call) => multiplyAdd(call.t, nameOf(call), call.args, call.instruction.flags)],
  sqrt: ['F <- F', lanewise((call, _, x) => floatRoot(call.t, nameOf(call), x, accuracyOf(call.instruction)))],
  floor: rounding('floor'),
  ceil: rounding('ceil'),
  trunc: rounding('trunc'),
  rint: rounding('rndne'),
  nearbyint: rounding('rndne'),
  roundeven: rounding('rndne'),
};
