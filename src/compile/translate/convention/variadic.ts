/**
 * Variable arguments lie in the caller's frame, each at a multiple of four bytes. Their flat address is passed after the
 * fixed arguments, and a `va_list` is such an address.
 */
import { alignUp } from '../../../core/numbers.js';
import { sizeOf } from '../../../llvm-ir/layout.js';
import { type Attributes, Flag } from '../../../llvm-ir/module.js';
import { AddressSpace, type PointerType, type Type } from '../../../llvm-ir/types.js';
import type { Node } from '../../ir/node.js';
import { addSlot, load, type Place, store } from '../memory/accesses.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import { copiedType } from './passing.js';
import { copyArgument, ON_STACK, stackAddress } from './stack.js';

export interface Passed {
  readonly type: Type;
  readonly values: Values;
  readonly attributes: Attributes;
}

export const VA_LIST: PointerType = { kind: 'pointer', space: AddressSpace.Flat };

const roomFor = (type: Type): number => alignUp(sizeOf(type), 4);

/** Gives the one argument that stands for these. */
export function packArguments(t: Translation, args: readonly Passed[]): Passed {
  const sizes = args.map(({ type, attributes }) => roomFor(copiedType(attributes)?.type ?? type));
  const slot = addSlot(
    t,
    sizes.reduce((sum, size) => sum + size, 0),
    4,
  );
  let offset = 0;
  for (const [i, { type, values, attributes }] of args.entries()) {
    const address = t.b.add(slot, offset, Flag.NoUnsignedWrap);
    const copied = copiedType(attributes);
    if (copied) copyArgument(t, address, copied, values[0], (type as PointerType).space);
    else store(t, type, values, address, ON_STACK);
    offset += sizes[i];
  }
  return { type: VA_LIST, values: [stackAddress(t, slot, VA_LIST)], attributes: new Map() };
}

/** The address of a `va_list`. */
export type List = readonly [address: Node, place: Place];

export function startArguments(t: Translation, list: List): Values {
  if (!t.variableArguments) throw t.error('only a function with a variable number of arguments can call va_start');
  store(t, VA_LIST, t.variableArguments, ...list);
  return [];
}

export function copyArguments(t: Translation, to: List, from: List): Values {
  store(t, VA_LIST, load(t, VA_LIST, ...from), ...to);
  return [];
}

/** `va_arg`. */
export function nextArgument(t: Translation, type: Type, list: List): Values {
  const [next] = load(t, VA_LIST, ...list);
  store(t, VA_LIST, [t.b.add(next, roomFor(type))], ...list);
  return load(t, type, next, { space: AddressSpace.Flat, alignment: 4 });
}
