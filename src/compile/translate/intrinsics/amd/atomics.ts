/** The intrinsics for atomics. Later versions of LLVM have replaced most of them by `atomicrmw`. */
import { storeSizeOf } from '../../../../llvm-ir/layout.js';
import type { Ordering } from '../../../../llvm-ir/module.js';
import type { Type } from '../../../../llvm-ir/types.js';
import { placeOf } from '../../memory/accesses.js';
import { isUsed, readModifyWrite } from '../../memory/atomics.js';
import { type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';

/** By the number that an argument gives. Any other number, or none, stands for `seq_cst`. */
const ORDERINGS: Readonly<Record<number, Ordering>> = { 2: 'monotonic', 4: 'acquire', 5: 'release', 6: 'acq_rel' };

/** These were written as integers before LLVM had the type. */
const TWO_BFLOATS: Type = { kind: 'vector', count: 2, element: { kind: 'float', name: 'bfloat', bits: 16 } };

const updating = (operation: string, signature: string, usual: Ordering = 'seq_cst'): Intrinsic => [
  signature,
  (call) => {
    const { t, instruction, args } = call;
    const type = call.type.kind === 'vector' && call.type.element.kind === 'integer' ? TWO_BFLOATS : call.type;
    const ordering = (args.length > 2 && ORDERINGS[immediate(call, 2)]) || usual;
    const update = {
      operation,
      type,
      value: args[1],
      atomicity: { ordering, failureOrdering: undefined, scope: 'agent' },
      // They stood for one instruction, so the program has promised all that this needs.
      isCoarseGrained: true,
      isOnDevice: false,
      ignoresDenormals: true,
      isNeverPrivate: true,
      isResultUsed: () => isUsed(t, instruction),
    };
    return readModifyWrite(
      t,
      update,
      ...placeOf(t, instruction, instruction.operands[1], args[0][0], storeSizeOf(type)),
    );
  },
];

/** The ordering, the scope and whether it is volatile. */
const OPTIONS = '#i32 #i32 #i1';
const WRAPPING = `i32 <- P i32 ${OPTIONS} | i64 <- P i64 ${OPTIONS}`;
const FLOATS = 'F <- P F | v2i16 <- P v2i16';

export const atomicIntrinsics = (): Intrinsics => ({
  'atomic.inc': updating('uinc_wrap', WRAPPING),
  'atomic.dec': updating('udec_wrap', WRAPPING),
  'atomic.cond.sub.u32': updating('usub_cond', 'i32 <- P i32'),
  'global.atomic.csub': updating('usub_sat', 'i32 <- P i32', 'monotonic'),
  'ds.fadd': updating('fadd', `F <- P F ${OPTIONS} | v2i16 <- P v2i16`),
  'ds.fmin': updating('fmin', `F <- P F ${OPTIONS}`),
  'ds.fmax': updating('fmax', `F <- P F ${OPTIONS}`),
  ...Object.fromEntries(
    ['global', 'flat'].flatMap((unit) => [
      [`${unit}.atomic.fadd`, updating('fadd', FLOATS)],
      ...['fmin', 'fmax'].flatMap((operation) => [
        [`${unit}.atomic.${operation}`, updating(operation, 'F <- P F')],
        [`${unit}.atomic.${operation}.num`, updating(operation, 'F <- P F', 'monotonic')],
      ]),
    ]),
  ),
});
