/** Atomic accesses. One through a flat pointer is sent to the address space that the pointer leads to, where it must be. */
import { storeSizeOf } from '../../../llvm-ir/layout.js';
import type { Atomicity, Body, Func, Instruction, Metadata, Value } from '../../../llvm-ir/module.js';
import { AddressSpace, formatType, type Type } from '../../../llvm-ir/types.js';
import { BOOL, type Node, Op } from '../../ir/node.js';
import { integersOf, textOf } from '../../settings.js';
import { integerCompare } from '../arithmetic/integers.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import { load, type Place, placeOf, store } from './accesses.js';
import { keptInOrder } from './fences.js';
import { nativeName, type Update } from './native-atomics.js';
import { castSpace, isInSegment, toFlat } from './pointers.js';
import { updateAt } from './updates.js';

const WIDEST_ATOMIC = 8;

const usedValues = new WeakMap<Func, Set<Value>>();

export function isUsed(t: Translation, instruction: Instruction): boolean {
  const func = t.stack[t.stack.length - 1];
  const used =
    usedValues.get(func) ??
    new Set(
      (func.body() as Body).blocks.flatMap(({ instructions }) => instructions.flatMap(({ operands }) => operands)),
    );
  usedValues.set(func, used);
  return used.has(instruction);
}

/** On gfx1250 other work-items can reach scratch too, by its flat address. */
const sharesScratch = ({ isa }: Translation): boolean => isa.has('gfx1250');

/** Refuses what no instruction can do at once. */
function atomicPlace(t: Translation, type: Type, address: Node, stated: Place): [address: Node, place: Place] {
  const place = { ...stated, isInvariant: false };
  const bytes = storeSizeOf(type);
  const isPrivate = place.space === AddressSpace.Private;
  if (isPrivate && !sharesScratch(t)) return [address, place];
  if (bytes > WIDEST_ATOMIC) throw t.error(`an atomic access can have at most 64 bits, so not ${formatType(type)}`);
  if (place.alignment < bytes)
    throw t.error(`an atomic access of ${formatType(type)} must be aligned to ${bytes} bytes`);
  return isPrivate ? [toFlat(t, place.space, address, true), { ...place, space: AddressSpace.Flat }] : [address, place];
}

function updateFlat(t: Translation, update: Update, address: Node, place: Place): Values {
  const { b } = t;
  const { operation, type, isNeverPrivate } = update;
  const inSpace = (space: AddressSpace) => () =>
    updateAt(t, update, space === place.space ? address : castSpace(t, address, place.space, space, true), {
      ...place,
      space,
    });
  const testing = (spaces: AddressSpace[], test: (space: AddressSpace) => Node, otherwise: () => Values) =>
    spaces.reduceRight((rest, space) => () => t.either(test(space), inSpace(space), rest), otherwise);

  // Some GPUs add floats only with a global instruction.
  const isSplit =
    operation === 'fadd' &&
    type.kind === 'float' &&
    nativeName(t, update, AddressSpace.Global) !== undefined &&
    !nativeName(t, update, AddressSpace.Flat);
  // A flat atomic of 64 bits does nothing to scratch.
  const avoidsScratch = !isNeverPrivate && (isSplit || storeSizeOf(type) === 8);
  const atRunTime = testing(
    [...(isSplit ? [AddressSpace.Local] : []), ...(avoidsScratch ? [AddressSpace.Private] : [])],
    (space) => isInSegment(t, address, space),
    inSpace(isSplit ? AddressSpace.Global : AddressSpace.Flat),
  );
  // Where the pointer comes from may show only once stack slots are promoted. Then all but one way are dropped.
  return testing(
    [AddressSpace.Global, AddressSpace.Local, ...(sharesScratch(t) ? [] : [AddressSpace.Private])],
    (space) => b.node(Op.IsKnownIn, BOOL, [address], space),
    atRunTime,
  )();
}

/** Gives the old value. */
export function readModifyWrite(t: Translation, update: Update, pointer: Node, stated: Place): Values {
  if (stated.space === AddressSpace.Constant) throw t.error('constant memory cannot be written');
  const [address, place] = atomicPlace(t, update.type, pointer, stated);
  return keptInOrder(t, update.atomicity, () =>
    (place.space === AddressSpace.Flat ? updateFlat : updateAt)(t, update, address, place),
  );
}

/** The metadata lists ranges of the address spaces that the pointer does not lead to. */
function excludesScratch(ranges: Metadata): boolean {
  const bounds = integersOf(ranges) ?? [];
  return bounds.some((low, i) => i % 2 === 0 && low <= AddressSpace.Private && AddressSpace.Private < bounds[i + 1]);
}

export function updateOf(t: Translation, instruction: Instruction, values: readonly Values[]): Update {
  const { opcode, operands, variant, metadata } = instruction;
  const has = (name: string) => metadata?.has(name) ?? false;
  const isUnsafe = textOf(t.stack[t.stack.length - 1].attributes, 'amdgpu-unsafe-fp-atomics') === 'true';
  return {
    operation: opcode === 'cmpxchg' ? opcode : variant,
    type: operands[1].type,
    value: values[values.length - 1],
    expected: opcode === 'cmpxchg' ? values[1] : undefined,
    atomicity: instruction.atomicity as Atomicity,
    isCoarseGrained: has('amdgpu.no.fine.grained.memory'),
    isOnDevice: has('amdgpu.no.remote.memory'),
    ignoresDenormals: isUnsafe || has('amdgpu.ignore.denormal.mode'),
    isNeverPrivate: excludesScratch(metadata?.get('noalias.addrspace')),
    isResultUsed: () => isUsed(t, instruction),
  };
}

/** An `atomicrmw`, a `cmpxchg`, or a load or store that is atomic. */
export function atomicAccess(t: Translation, instruction: Instruction, values: readonly Values[]): Values {
  const { opcode, operands, alignment } = instruction;
  const at = opcode === 'store' ? 1 : 0;
  const [pointer, stated] = placeOf(t, instruction, operands[at], values[at][0], alignment);
  if (opcode !== 'load' && opcode !== 'store') {
    const update = updateOf(t, instruction, values);
    const old = readModifyWrite(t, update, pointer, stated);
    const { expected, type } = update;
    return expected ? [...old, integerCompare(t.b, 'eq', 8 * storeSizeOf(type), old[0], expected[0])] : old;
  }
  const atomicity = instruction.atomicity as Atomicity;
  const { type } = opcode === 'load' ? instruction : operands[0];
  const [address, plain] = atomicPlace(t, type, pointer, stated);
  const place = plain.space === AddressSpace.Private ? plain : { ...plain, atomicity };
  return keptInOrder(t, atomicity, () => {
    if (opcode === 'load') return load(t, type, address, place);
    store(t, type, values[0], address, place);
    return [];
  });
}
