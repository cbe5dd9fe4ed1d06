/** Accesses through address space 7. Such a pointer is an offset in its low word, and then a buffer's resource. */
import { storeSizeOf } from '../../../llvm-ir/layout.js';
import { Flag, type Instruction } from '../../../llvm-ir/module.js';
import { AddressSpace, formatType, type Type } from '../../../llvm-ir/types.js';
import type { Builder } from '../../ir/builder.js';
import type { Node } from '../../ir/node.js';
import { forEachLeaf } from '../memory/accesses.js';
import { updateOf } from '../memory/atomics.js';
import { keptInOrder } from '../memory/fences.js';
import { nativeName, type Update } from '../memory/native-atomics.js';
import { updated } from '../memory/updates.js';
import type { Translation } from '../translation.js';
import { countScalars, fromWords, joined, split, toWords, type Values } from '../values.js';
import { type BufferAccess, bufferInstruction, loadFromBuffer, storeToBuffer } from './access.js';

export function accessAt(b: Builder, pointer: Node): BufferAccess {
  const [offset, ...resource] = b.words(pointer);
  return { resource: b.tuple(resource), offset, scalarOffset: b.word(0) };
}

const moved = (b: Builder, access: BufferAccess, by: number): BufferAccess => ({
  ...access,
  offset: b.add(access.offset, by, Flag.NoUnsignedWrap),
});

function load(t: Translation, access: BufferAccess, type: Type): Values {
  const values: Node[] = [];
  forEachLeaf(type, 0, (leaf, offset) => {
    values.push(...fromWords(t.b, leaf, loadFromBuffer(t, moved(t.b, access, offset), storeSizeOf(leaf))));
  });
  return values;
}

function store(t: Translation, access: BufferAccess, type: Type, values: Values): Values {
  const left = [...values];
  forEachLeaf(type, 0, (leaf, offset) => {
    const words = toWords(t.b, leaf, left.splice(0, countScalars(leaf)));
    storeToBuffer(t, moved(t.b, access, offset), words, storeSizeOf(leaf));
  });
  return [];
}

function readModifyWrite(t: Translation, access: BufferAccess, update: Update): Values {
  const { b } = t;
  const { type, value, expected } = update;
  const size = storeSizeOf(type) / 4;
  if (size !== 1 && size !== 2) throw t.error(`an atomic update of ${formatType(type)} in a buffer is not supported`);
  const atomic = (name: string, ...data: Node[]) =>
    bufferInstruction(t, access, { op: `buffer_atomic_${name}`, size, data: b.tuple(data) });
  const name = nativeName(t, update, AddressSpace.BufferPointer);
  if (name) {
    const old = atomic(name, joined(b, type, value), ...(expected ?? []));
    return expected ? [old, b.eq(old, expected[0])] : split(b, type, old);
  }
  const guess = b.tuple(loadFromBuffer(t, { ...access, atomicity: undefined }, 4 * size));
  const [last] = t.repeat([guess], ([old]) => {
    const found = atomic(`cmpswap_b${32 * size}`, joined(b, type, updated(t, update, split(b, type, old))), old);
    return { again: b.ne(found, old), next: [found] };
  });
  return split(b, type, last);
}

/** A load, a store, an `atomicrmw` or a `cmpxchg`. */
export function bufferPointerAccess(t: Translation, instruction: Instruction, values: readonly Values[]): Values {
  const { opcode, operands, type, flags, metadata, atomicity } = instruction;
  const access = {
    ...accessAt(t.b, values[opcode === 'store' ? 1 : 0][0]),
    atomicity,
    isVolatile: (flags & Flag.Volatile) !== 0,
    isNontemporal: metadata?.has('nontemporal'),
  };
  const run = () => {
    if (opcode === 'load') return load(t, access, type);
    if (opcode === 'store') return store(t, access, operands[0].type, values[0]);
    return readModifyWrite(t, access, updateOf(t, instruction, values));
  };
  return atomicity ? keptInOrder(t, atomicity, run) : run();
}
