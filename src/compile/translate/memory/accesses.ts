/** Loads and stores of any type, and stack slots. */
import { bitsOf, layoutOf, sizeOf, storeSizeOf } from '../../../llvm-ir/layout.js';
import { Flag, type Instruction, type Value } from '../../../llvm-ir/module.js';
import { AddressSpace, type PointerType, type Type } from '../../../llvm-ir/types.js';
import { accessWith, alignmentAt, loadBytes, storeBytes } from '../../ir/bytes.js';
import { type Access, type Node, Op, VOID } from '../../ir/node.js';
import { framePointer } from '../inputs.js';
import type { Translation } from '../translation.js';
import { countScalars, fromWords, isScalarType, toWords, type Values } from '../values.js';
import { originOf, widenedConstant } from './pointers.js';

/** An access before its size is known. */
export type Place = Omit<Access, 'bytes'>;

const SPACES = [
  AddressSpace.Flat,
  AddressSpace.Global,
  AddressSpace.Local,
  AddressSpace.Constant,
  AddressSpace.Private,
];
export const LARGEST_SLOT = 2 ** 24;

/** Where an instruction's pointer leads. `pointer` is the operand, and `node` its value. */
export function placeOf(
  t: Translation,
  { opcode, flags, metadata }: Instruction,
  pointer: Value,
  node: Node,
  alignment: number,
): [address: Node, place: Place] {
  const stated = (pointer.type as PointerType).space;
  const space = stated === AddressSpace.Constant32 ? AddressSpace.Constant : stated;
  if (!SPACES.includes(space)) throw t.error(`memory in address space ${space} is not supported`);
  const origin = originOf(pointer);
  // What `noalias` says of an inlined function's argument holds only within that function, and only for one call.
  const isOwn =
    origin.kind === 'argument' && t.stack.length === 1 && t.restarts.length === 0 && origin.attributes.has('noalias');
  const isDistinct =
    isOwn || (origin.kind === 'variable' && origin.initializer !== undefined && sizeOf(origin.valueType) > 0);
  const isInvariant =
    space === AddressSpace.Constant ||
    metadata?.has('invariant.load') ||
    (isOwn && t.settings.isKernel && origin.attributes.has('readonly') && space !== AddressSpace.Local) ||
    (origin.kind === 'variable' && origin.isConstant);
  const isVolatile = (flags & Flag.Volatile) !== 0;
  const place = {
    space,
    alignment,
    isVolatile,
    isNontemporal: metadata?.has('nontemporal'),
    isInvariant: isInvariant && !isVolatile && opcode !== 'store',
    object: isDistinct ? origin : undefined,
  };
  return [stated === space ? node : widenedConstant(t, node), place];
}

/** Visits the scalars and vectors of a type, each with its offset. */
export function forEachLeaf(type: Type, start: number, visit: (leaf: Type, offset: number) => void): void {
  if (type.kind === 'struct')
    for (const [i, field] of (type.fields ?? []).entries())
      forEachLeaf(field, start + layoutOf(type).offsets[i], visit);
  else if (type.kind !== 'array') visit(type, start);
  else if (countScalars(type) > 0)
    for (let i = 0; i < type.count; i++) forEachLeaf(type.element, start + i * sizeOf(type.element), visit);
}

const at = (place: Place, offset: number): Place =>
  offset === 0 ? place : { ...place, alignment: alignmentAt(place.alignment, offset) };

/** Of a scalar that fills one word or two, as most do. Zero for any other type. */
function wordsOf(type: Type): number {
  const bits = isScalarType(type) ? bitsOf(type) : 0;
  return bits === 32 || bits === 64 ? bits / 32 : 0;
}

export function load({ b }: Translation, type: Type, address: Node, place: Place): Node[] {
  const size = wordsOf(type);
  if (size > 0)
    return [b.node(Op.Load, size, [address, b.word(0)], 0, 0, accessWith(place, 4 * size, place.alignment))];
  const values: Node[] = [];
  forEachLeaf(type, 0, (leaf, offset) => {
    const words = loadBytes(b, b.add(address, offset, Flag.NoUnsignedWrap), storeSizeOf(leaf), at(place, offset));
    for (const value of fromWords(b, leaf, words)) values.push(value);
  });
  return values;
}

export function store(t: Translation, type: Type, values: Values, address: Node, place: Place): void {
  const { b } = t;
  if (place.space === AddressSpace.Constant) throw t.error('constant memory cannot be written');
  const size = wordsOf(type);
  if (size > 0 && values[0].op !== Op.Undef) {
    b.node(Op.Store, VOID, [address, b.word(0), values[0]], 0, 0, accessWith(place, 4 * size, place.alignment));
    return;
  }
  let next = 0;
  forEachLeaf(type, 0, (leaf, offset) => {
    const own = values.slice(next, next + countScalars(leaf));
    next += own.length;
    storeBytes(
      b,
      b.add(address, offset, Flag.NoUnsignedWrap),
      toWords(b, leaf, own),
      storeSizeOf(leaf),
      at(place, offset),
    );
  });
}

/** Its address in scratch. */
export function addSlot(t: Translation, size: number, alignment: number): Node {
  if (size > LARGEST_SLOT || alignment > LARGEST_SLOT)
    throw t.error(`an object on the stack can have at most ${LARGEST_SLOT} bytes`);
  return t.atEntry(() => t.b.node(Op.Frame, 1, [framePointer(t)], t.body.slots.push({ size, alignment }) - 1));
}
