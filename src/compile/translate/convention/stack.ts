/**
 * What lies beyond a function's fixed frame. Each lane has its own top of the stack, so lanes that part ways do not free
 * each other's objects. The wave's stack pointer only rises, and so stays above them all until the function returns.
 */
import { sizeOf } from '../../../llvm-ir/layout.js';
import type { Instruction } from '../../../llvm-ir/module.js';
import { AddressSpace, type PointerType, type Type } from '../../../llvm-ir/types.js';
import { STACK_ALIGNMENT, STACK_POINTER } from '../../abi/calling-convention.js';
import type { Builder } from '../../ir/builder.js';
import { loadBytes, storeBytes } from '../../ir/bytes.js';
import { learn } from '../../ir/known-bits.js';
import { Effect, type Node, VOID } from '../../ir/node.js';
import { stackUnit, wordConstant } from '../../machine/code.js';
import type { Selector } from '../../select/selector.js';
import { resized } from '../arithmetic/integers.js';
import { copyMemory } from '../intrinsics/generic/memory/copies.js';
import { addSlot, LARGEST_SLOT, type Place } from '../memory/accesses.js';
import { castSpace, toFlat } from '../memory/pointers.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import type { Copied } from './passing.js';

export const ON_STACK: Place = { space: AddressSpace.Private, alignment: 4 };

const unitShift = (s: Selector) => wordConstant(Math.log2(stackUnit(s.func)));

const roundedUp = (b: Builder, x: Node, alignment: number): Node => b.and(b.add(x, alignment - 1), -alignment);

/** As an address in scratch. The arguments that a call passes on the stack start there. */
export function stackPointer(t: Translation, effect: Effect.Reads | Effect.Writes): Node {
  const pointer = t.custom(1, [], {
    effect,
    leavesMemory: true,
    uniformity: 'uniform',
    select: (s, node) => s.become(node, 's_lshr_b32', STACK_POINTER, unitShift(s)),
  });
  learn(pointer, STACK_ALIGNMENT - 1, LARGEST_SLOT);
  return pointer;
}

/** An address in scratch as a pointer of this type. IR without a data layout has flat pointers to its stack. */
export function stackAddress(t: Translation, address: Node, type: Type): Node {
  const { space } = type as PointerType;
  if (space !== AddressSpace.Flat && space !== AddressSpace.Private)
    throw t.error(`an object on the stack cannot be in address space ${space}`);
  return space === AddressSpace.Flat ? toFlat(t, AddressSpace.Private, address, true) : address;
}

/** The slot that holds the top of the stack. It is promoted like any other. */
function topSlot(t: Translation): Node {
  t.stackTop ??= t.atEntry(() => {
    const slot = addSlot(t, 4, 4);
    storeBytes(t.b, slot, [stackPointer(t, Effect.Reads)], 4, ON_STACK);
    return slot;
  });
  return t.stackTop;
}

const getTop = (t: Translation): Node => loadBytes(t.b, topSlot(t), 4, ON_STACK)[0];
const setTop = (t: Translation, top: Node): void => storeBytes(t.b, topSlot(t), [top], 4, ON_STACK);

function grow(t: Translation, bytes: Node, alignment: number): Node {
  const { b } = t;
  const start = alignment > STACK_ALIGNMENT ? roundedUp(b, getTop(t), alignment) : getTop(t);
  const top = b.add(start, roundedUp(b, bytes, STACK_ALIGNMENT));
  setTop(t, top);
  t.hasDynamicStack = true;
  t.custom(VOID, [top], {
    effect: Effect.Writes,
    leavesMemory: true,
    scalarArguments: [0],
    select(s, { args }) {
      const scaled = s.compute('s_lshl_b32', s.operand(args[0]), unitShift(s));
      s.emit('s_max_u32', [STACK_POINTER], [STACK_POINTER, scaled]);
    },
  });
  return start;
}

/** An `alloca`. One that is not dynamic runs at most once, and has a constant count. */
export function allocate(t: Translation, instruction: Instruction, count: Node | undefined, isDynamic: boolean): Node {
  const { b } = t;
  const { elementType, alignment, type, operands } = instruction;
  const size = sizeOf(elementType as Type);
  const [stated] = operands;
  const fixed = size * (!stated ? 1 : stated.kind === 'scalar' ? Number(stated.bits) : 0);
  // The slot refuses an object that is too large.
  if (!isDynamic || Math.max(fixed, size, alignment) > LARGEST_SLOT)
    return stackAddress(t, addSlot(t, Math.max(fixed, size), alignment), type);
  const elements = count && stated.type.kind === 'integer' ? resized(b, count, stated.type.bits, 32) : b.word(1);
  return stackAddress(t, grow(t, b.mul(elements, size), alignment), type);
}

export const saveStack = (t: Translation, type: Type): Values => [stackAddress(t, getTop(t), type)];

export function restoreStack(t: Translation, pointer: Node, { space }: PointerType): Values {
  setTop(t, space === AddressSpace.Private ? pointer : castSpace(t, pointer, space, AddressSpace.Private, true));
  return [];
}

/** Copies what a `byval` argument points to. */
export function copyArgument(
  t: Translation,
  target: Node,
  { type, alignment }: Copied,
  source: Node,
  space: AddressSpace,
): void {
  copyMemory(t, [target, ON_STACK], [source, { space, alignment }], sizeOf(type));
}

/** The same, to a new slot. */
export function copyToSlot(t: Translation, copied: Copied, source: Node, space: AddressSpace): Node {
  const slot = addSlot(t, sizeOf(copied.type), Math.max(copied.alignment, 4));
  copyArgument(t, slot, copied, source, space);
  return slot;
}
