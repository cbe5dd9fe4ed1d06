/** The addresses of globals, address arithmetic, and casts between address spaces. */
import { readable } from '../../../core/text/text.js';
import { BARRIER_BYTES, bitsOf, layoutOf, sizeOf } from '../../../llvm-ir/layout.js';
import { Flag, type Global, type GlobalVariable, type Instruction, type Value } from '../../../llvm-ir/module.js';
import { AddressSpace, type ScalarType, type Type } from '../../../llvm-ir/types.js';
import type { Builder } from '../../ir/builder.js';
import { type Node, Op } from '../../ir/node.js';
import { isBarrier } from '../../program/lds.js';
import { isDefinitive } from '../../program/references.js';
import { resized } from '../arithmetic/integers.js';
import { apertureOf, loadConstant } from '../inputs.js';
import { trap } from '../intrinsics/generic/system.js';
import type { Translation } from '../translation.js';
import { elementOf, isBufferPointer, type Values } from '../values.js';

export const isSegment = (space: AddressSpace): boolean =>
  space === AddressSpace.Local || space === AddressSpace.Private;
export const isGlobalMemory = (space: AddressSpace): boolean =>
  space === AddressSpace.Global || space === AddressSpace.Constant;

export const toFlat = (t: Translation, space: AddressSpace, pointer: Node, isNeverNull = false): Node =>
  t.b.node(Op.ToFlat, 2, isSegment(space) ? [pointer, apertureOf(t, space)] : [pointer], space, Number(isNeverNull));

/** Whether a flat pointer leads to LDS, or to scratch. */
export function isInSegment(t: Translation, pointer: Node, space: AddressSpace): Node {
  const { b } = t;
  const [high, start] = [b.high(pointer), b.high(apertureOf(t, space))];
  // On gfx1250 the high word of an address in scratch also says which wave and which lane own it.
  return space === AddressSpace.Private && t.isa.has('gfx1250') ? b.lt(b.xor(high, start), 1 << 26) : b.eq(high, start);
}

/** Bits 4 to 9 of the address are the barrier's number, which counts from 1. */
const FIRST_BARRIER = 0x802010;
const MOST_BARRIERS = 16;

function barrierAddress(t: Translation, variable: GlobalVariable): number {
  const offset = t.program.barriers.addressOf(variable, t.func);
  if (!t.isa.has('gfx1250')) t.refuseIfReached(`${t.target.processor.name} has no named barriers`);
  else if (offset + sizeOf(variable.valueType) > MOST_BARRIERS * BARRIER_BYTES)
    throw t.error(`a kernel can have at most ${MOST_BARRIERS} named barriers`);
  return FIRST_BARRIER + offset;
}

export function addressOf(t: Translation, global: Global): Node {
  const { b } = t;
  const { space } = global.type;
  if (space === AddressSpace.Local && global.kind === 'variable') {
    if (isBarrier(global.valueType)) return b.word(barrierAddress(t, global));
    // A kernel of another object would leave no room for it. That is no error, since Clang leaves such functions unused.
    if (!t.program.lds.hasRoomFor(global)) trap({ t, b });
    return b.word(t.program.lds.addressOf(global, t.func));
  }
  if (space !== AddressSpace.Flat && !isGlobalMemory(space) && space !== AddressSpace.Constant32) {
    throw t.error(`@${readable(global.name)} is in address space ${space}, where no global can be`);
  }
  const isNear =
    isDefinitive(global) ||
    (global.linkage !== 'extern_weak' && (global.isDsoLocal || global.visibility !== 'default'));
  const near = b.node(Op.Address, 2, [], Number(!isNear), 0, global);
  const address = isNear ? near : loadConstant(t, near, 0, 8);
  if (space === AddressSpace.Constant32) return b.low(address);
  return space === AddressSpace.Flat && global.kind === 'variable' ? toFlat(t, AddressSpace.Global, address) : address;
}

/** A 32-bit constant address has its high word in an attribute. */
export function widenedConstant(t: Translation, pointer: Node): Node {
  return t.b.tuple([pointer, t.b.word(Number(t.func.attributes.get('amdgpu-32bit-address-high-bits') ?? 0))]);
}

export function castSpace(
  t: Translation,
  pointer: Node,
  from: AddressSpace,
  to: AddressSpace,
  isNeverNull = false,
): Node {
  const { b } = t;
  const isWide = (space: AddressSpace) => space === AddressSpace.Flat || isGlobalMemory(space);
  if (from === AddressSpace.Constant32 && isWide(to))
    return castSpace(t, widenedConstant(t, pointer), AddressSpace.Constant, to);
  if (to === AddressSpace.Constant32 && isWide(from)) return b.low(pointer);
  if (isGlobalMemory(from) && isGlobalMemory(to)) return pointer;
  if (to === AddressSpace.Flat && (isSegment(from) || isGlobalMemory(from)))
    return toFlat(t, from, pointer, isNeverNull);
  if (from === AddressSpace.Flat && isGlobalMemory(to)) return pointer;
  if (from === AddressSpace.Flat && isSegment(to)) {
    // Only gfx1250's scratch starts at an address whose low word is not zero.
    const start = to === AddressSpace.Private && t.isa.has('gfx1250') ? apertureOf(t, to) : b.integer(0, 2);
    return b.node(Op.FromFlat, 1, [pointer, start], to, Number(isNeverNull));
  }
  if (from === AddressSpace.BufferResource && to === AddressSpace.BufferPointer) return b.tuple([b.word(0), pointer]);
  throw t.error(`a pointer cannot be cast from address space ${from} to ${to}`);
}

/** `ptrtoint` or `inttoptr`. */
export function castPointer(b: Builder, x: Node, from: ScalarType, to: ScalarType): Node {
  const hidden = (type: ScalarType, node: Node) =>
    type.kind === 'pointer' && type.space === AddressSpace.Flat && !node.isConstant ? b.node(Op.Cast, 2, [node]) : node;
  return hidden(to, resized(b, hidden(from, x), bitsOf(from), bitsOf(to)));
}

const LARGEST_EXACT = 2 ** 48;

export function elementAddress(
  t: Translation,
  { elementType, operands, flags }: Instruction,
  values: readonly Values[],
  lane: number,
): Node {
  const { b } = t;
  let pointer = values[0][values[0].length === 1 ? 0 : lane];
  // The first word of a pointer into a buffer is its offset, and the others are its resource.
  const resource = isBufferPointer(elementOf(operands[0].type)) ? b.words(pointer).slice(1) : undefined;
  if (resource) pointer = b.extract(pointer, 0);
  if (pointer.size > 2) throw t.error('getelementptr is not supported in address spaces 8 and 9');
  const { size } = pointer;
  let type = elementType as Type;
  // What is too large to be exact here is added like a variable.
  let offset = 0;
  let staysAbove = (flags & Flag.NoSignedWrap) !== 0;
  for (let i = 1; i < operands.length; i++) {
    const index = values[i][values[i].length === 1 ? 0 : lane];
    if (i > 1 && type.kind === 'struct') {
      offset += layoutOf(type).offsets[index.imm];
      type = (type.fields as readonly Type[])[index.imm];
      continue;
    }
    if (i > 1 && (type.kind === 'array' || type.kind === 'vector')) type = type.element;
    const steps = resized(b, index, bitsOf(elementOf(operands[i].type)), 32 * size, true);
    const stride = sizeOf(type);
    if (steps.is(steps.imm) && Math.abs(offset + steps.imm * stride) < LARGEST_EXACT) offset += steps.imm * stride;
    else {
      pointer = b.add(pointer, stride === 1 ? steps : b.mul(steps, stride, flags & Flag.NoSignedWrap));
      // The constant part is added last, so the sum so far need not lie within the object.
      staysAbove &&= offset === 0;
    }
  }
  if (offset !== 0) pointer = b.add(pointer, offset, staysAbove && offset > 0 ? Flag.NoUnsignedWrap : Flag.None);
  return resource ? b.tuple([pointer, ...resource]) : pointer;
}

const MOST_STEPS = 12;

/** What a pointer was made from by address arithmetic and casts alone. */
export function originOf(pointer: Value): Value {
  let value = pointer;
  for (let steps = 0; steps < MOST_STEPS && value.kind === 'instruction'; steps++) {
    if (value.opcode !== 'getelementptr' && value.opcode !== 'bitcast' && value.opcode !== 'addrspacecast') break;
    value = value.operands[0];
  }
  return value;
}
