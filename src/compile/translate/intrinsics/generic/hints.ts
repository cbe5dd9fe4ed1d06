/** The intrinsics that speak to an optimiser or a tool, and need little or no code. */
import { Op } from '../../../ir/node.js';
import { elementOf, scalarsOf, sizeOfScalar, type Values } from '../../values.js';
import { type Call, type Handler, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { requireLengths, requireTypes, widthOf } from './elements.js';

const IGNORED: Intrinsic = ['void <- ...', () => []];

const first: Handler = ({ args }) => args[0];

const filledWith = ({ b, type }: Call, value: bigint): Values =>
  scalarsOf(type).map((each) => b.integer(value, sizeOfScalar(each)));

const zero: Handler = (call) => filledWith(call, 0n);

const TRUE: Intrinsic = ['i1 <- ...', ({ b }) => [b.body.bool(true)]];

function maskPointer(call: Call): Values {
  const { b, type, types, args } = call;
  requireTypes(call, elementOf(type).kind === 'pointer', 'pointers');
  requireLengths(call, args[0].length, types[1]);
  return args[0].map((pointer, i) => {
    // The mask has the width of an index, and the bits of the pointer above that stay as they are.
    const mask = b.words(args[1][i]);
    requireTypes(call, widthOf(types[1]) === 32 * mask.length, 'a mask of whole words');
    return b.tuple(b.words(pointer).map((word, at) => b.and(word, mask[at] ?? -1)));
  });
}

export const HINT_INTRINSICS: Intrinsics = {
  assume: IGNORED,
  'codeview.annotation': IGNORED,
  donothing: IGNORED,
  'experimental.noalias.scope.decl': IGNORED,
  'fake.use': IGNORED,
  'invariant.end': IGNORED,
  'lifetime.end': IGNORED,
  'lifetime.start': IGNORED,
  pcmarker: IGNORED,
  prefetch: IGNORED,
  pseudoprobe: IGNORED,
  sideeffect: IGNORED,
  'var.annotation': IGNORED,
  annotation: ['I <- I ...', first],
  'ptr.annotation': ['P <- P ...', first],
  expect: ['I <- I I', first],
  'expect.with.probability': ['I <- I I #f64', first],
  'launder.invariant.group': ['P <- P', first],
  'strip.invariant.group': ['P <- P', first],
  'ssa.copy': ['T <- T', first],
  'threadlocal.address': ['P <- P', first],
  'invariant.start': ['P <- ...', zero],
  // Zero is the answer for an address that cannot be identified.
  returnaddress: ['P <- #i32', zero],
  frameaddress: ['P <- #i32', zero],
  'allow.runtime.check': TRUE,
  'allow.ubsan.check': TRUE,
  'experimental.widenable.condition': TRUE,
  'is.constant': [
    'i1 <- *',
    ({ b, args: [values] }) => [
      b.body.bool(values.every((x) => (x.op === Op.Tuple ? x.args : [x]).every(({ isConstant }) => isConstant))),
    ],
  ],
  // These are the answers for a size that is not known, as a lower bound and as an upper one.
  objectsize: ['I <- P #i1 ...', (call) => filledWith(call, immediate(call, 1) ? 0n : -1n)],
  'arithmetic.fence': ['F <- F', ({ b, args }) => args[0].map((x) => b.node(Op.Opaque, x.size, [x]))],
  ptrmask: ['T <- T I', maskPointer],
};
