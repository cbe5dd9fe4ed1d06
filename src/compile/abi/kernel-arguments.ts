/** Where a kernel's arguments lie in the kernarg segment. */
import { alignUp } from '../../core/numbers.js';
import { alignmentOf, sizeOf } from '../../llvm-ir/layout.js';
import type { Argument, Func } from '../../llvm-ir/module.js';
import type { Type } from '../../llvm-ir/types.js';
import { firstArgumentOffset } from '../../object/abi/hidden-arguments.js';
import type { Target } from '../../target/target.js';

export interface PlacedArgument {
  readonly argument: Argument;
  /** With `byref`, the argument points to these bytes and `type` is theirs. */
  readonly isByReference: boolean;
  readonly type: Type;
  readonly offset: number;
  readonly size: number;
  readonly alignment: number;
}

export interface KernelArguments {
  readonly placed: readonly PlacedArgument[];
  /** Of the last of them. */
  readonly end: number;
}

export function placeKernelArguments(kernel: Func, target: Target): KernelArguments {
  const start = firstArgumentOffset(target);
  let end = 0;
  // To have the first hidden arguments preloaded, LLVM's optimiser appends them to the signature.
  const count = kernel.arguments.findLastIndex(({ attributes }) => !attributes.has('amdgpu-hidden-argument')) + 1;
  const placed = kernel.arguments.slice(0, count).map((argument) => {
    const referent = argument.attributes.get('byref');
    const isByReference = typeof referent === 'object';
    const type = isByReference ? referent : argument.type;
    const stated = argument.attributes.get('align');
    const alignment = isByReference && typeof stated === 'number' ? stated : alignmentOf(type);
    const offset = alignUp(end, alignment);
    const size = sizeOf(type);
    end = offset + size;
    return { argument, isByReference, type, offset: start + offset, size, alignment };
  });
  return { placed, end: start + end };
}
