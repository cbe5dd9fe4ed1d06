/** A kernel's arguments, which it loads from the kernarg segment. */
import { alignUp } from '../../../core/numbers.js';
import { alignmentOf, sizeOf } from '../../../llvm-ir/layout.js';
import { AddressSpace, type PointerType, type Type } from '../../../llvm-ir/types.js';
import { type PlacedArgument, placeKernelArguments } from '../../abi/kernel-arguments.js';
import { alignmentAt } from '../../ir/bytes.js';
import type { Node } from '../../ir/node.js';
import { implicitPointer, kernargPointer } from '../inputs.js';
import { load } from '../memory/accesses.js';
import { castSpace, toFlat } from '../memory/pointers.js';
import type { Translation } from '../translation.js';
import { isBufferPointer, type Values } from '../values.js';

const KERNARG_ALIGNMENT = 16;
const HIDDEN_ALIGNMENT = 4;

const loadAt = (t: Translation, type: Type, base: Node, alignment: number, offset: number): Values =>
  load(t, type, t.b.add(base, offset), {
    space: AddressSpace.Constant,
    alignment: alignmentAt(alignment, offset),
    isInvariant: true,
  });

function explicitArgument(t: Translation, { argument, isByReference, type, offset }: PlacedArgument): Values {
  if (isByReference) {
    const address = t.b.add(kernargPointer(t), offset);
    return [castSpace(t, address, AddressSpace.Constant, (argument.type as PointerType).space)];
  }
  if (isBufferPointer(type)) throw t.error("a kernel's argument cannot be in address space 7: pass its resource");
  if (argument.attributes.has('byval')) throw t.error("a kernel's argument cannot be byval: use byref");
  const values = loadAt(t, type, kernargPointer(t), KERNARG_ALIGNMENT, offset);
  // A host has no address of LDS or scratch to pass.
  const isFlat = type.kind === 'pointer' && type.space === AddressSpace.Flat;
  return isFlat ? [toFlat(t, AddressSpace.Global, values[0])] : values;
}

export function kernelArguments(t: Translation): Values[] {
  const { placed } = placeKernelArguments(t.func, t.target);
  const args = placed.map((each) => explicitArgument(t, each));
  let end = 0;
  for (const { type } of t.func.arguments.slice(placed.length)) {
    const offset = alignUp(end, alignmentOf(type));
    args.push(loadAt(t, type, implicitPointer(t), HIDDEN_ALIGNMENT, offset));
    end = offset + sizeOf(type);
  }
  return args;
}
