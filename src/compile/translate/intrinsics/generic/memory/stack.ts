/** The intrinsics for the stack and for variable arguments. */
import type { PointerType } from '../../../../../llvm-ir/types.js';
import { restoreStack, saveStack } from '../../../convention/stack.js';
import { copyArguments, type List, startArguments } from '../../../convention/variadic.js';
import { placeOf } from '../../../memory/accesses.js';
import type { Call, Intrinsics } from '../../intrinsic.js';

const listAt = ({ t, instruction, args }: Call, at: number): List =>
  placeOf(t, instruction, instruction.operands[at + 1], args[at][0], 4);

export const STACK_INTRINSICS: Intrinsics = {
  stacksave: ['P <-', ({ t, type }) => saveStack(t, type)],
  stackrestore: ['void <- P', ({ t, args, types }) => restoreStack(t, args[0][0], types[0] as PointerType)],
  va_start: ['void <- P', (call) => startArguments(call.t, listAt(call, 0))],
  va_copy: ['void <- P P', (call) => copyArguments(call.t, listAt(call, 0), listAt(call, 1))],
  va_end: ['void <- P', () => []],
};
