/** Makes the instructions that address and access memory, once it has checked them. An alignment of 0 is the default. */
import { alignmentOf, bitsOf, storeSizeOf } from '../../layout.js';
import { type Atomicity, Instruction, IrError, type Opcode, type Ordering, type Value } from '../../module.js';
import type { PointerType, StructType, Type } from '../../types.js';
import { quoteType, typeError } from '../messages.js';
import { I1, I32, isScalar, lengthOf, scalarOf, type TypeTable, VOID } from '../type-table.js';

/** These two lists are in the order of their numbers in bitcode, which start at 1 for the orderings. */
export const ORDERINGS: readonly Ordering[] = ['unordered', 'monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'];
// biome-ignore format: These read better with several words to a line.
export const ATOMIC_OPERATIONS = [
  'xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor', 'max', 'min', 'umax', 'umin', 'fadd', 'fsub', 'fmax', 'fmin',
  'uinc_wrap', 'udec_wrap', 'usub_cond', 'usub_sat', 'fmaximum', 'fminimum',
];

export function alloca(
  types: TypeTable,
  allocated: Type,
  count: Value | undefined,
  alignment: number,
  type: PointerType,
  position: number,
): Instruction {
  types.requireSized(allocated, position);
  if (count && count.type.kind !== 'integer') {
    throw typeError("the count of 'alloca'", 'an integer', count.type, position);
  }
  // Bitcode always has a count, where text leaves this one out.
  const isDefault = !count || (count.kind === 'scalar' && count.type === I32 && count.bits === 1n);
  const instruction = new Instruction('alloca', type, isDefault ? [] : [count], position);
  instruction.elementType = allocated;
  instruction.alignment = alignment || alignmentOf(allocated);
  return instruction;
}

function fieldAt(type: StructType, index: Value, position: number): Type {
  const first = index.kind === 'aggregate' ? index.elements[0] : index;
  const number = first.kind === 'scalar' ? first.bits : first.kind === 'zero' ? 0n : undefined;
  const isSplat =
    index.kind !== 'aggregate' || index.elements.every((each) => each.kind === 'scalar' && each.bits === number);
  if (number === undefined || !isSplat || scalarOf(index.type) !== I32) {
    throw new IrError(`an index into the struct ${quoteType(type)} must be an 'i32' constant`, position);
  }
  const field = type.fields?.[Number(number)];
  if (!field) throw new IrError(`${quoteType(type)} has no field ${number}`, position);
  return field;
}

/** The operands are the base and then the indices. */
export function getElementPointer(types: TypeTable, indexed: Type, operands: Value[], position: number): Instruction {
  const base = operands[0].type;
  if (scalarOf(base).kind !== 'pointer') throw typeError("the base of 'getelementptr'", 'a pointer', base, position);
  types.requireSized(indexed, position);
  let count = lengthOf(base);
  let type = indexed;
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i].type;
    if (scalarOf(index).kind !== 'integer') throw typeError('an index', 'an integer', index, position);
    if (index.kind === 'vector') {
      if (count !== 0 && count !== index.count) {
        throw new IrError("the vectors of 'getelementptr' must have the same length", position);
      }
      count = index.count;
    }
    if (i === 1) continue;
    if (type.kind === 'struct') type = fieldAt(type, operands[i], position);
    else if (type.kind === 'array' || type.kind === 'vector') type = type.element;
    else throw new IrError(`there are too many indices: ${quoteType(type)} has no elements`, position);
  }
  const result = count === 0 ? base : types.vector(scalarOf(base), count, position);
  const instruction = new Instruction('getelementptr', result, operands, position);
  instruction.elementType = indexed;
  return instruction;
}

function checkAddress(opcode: Opcode, { type }: Value, position: number): void {
  if (type.kind !== 'pointer') throw typeError(`the address of '${opcode}'`, 'a pointer', type, position);
}

function checkAtomicSize(type: Type, position: number): void {
  const element = scalarOf(type);
  if (!isScalar(element)) throw typeError('an atomic value', 'a scalar or a vector', type, position);
  const bits = bitsOf(element) * (lengthOf(type) || 1);
  if (bits < 8 || (bits & (bits - 1)) !== 0) {
    throw typeError('an atomic value', 'a power of two bytes in size', type, position);
  }
}

function checkOrdering(what: string, ordering: Ordering, refused: readonly Ordering[], position: number): void {
  if (refused.includes(ordering)) throw new IrError(`${what} cannot be '${ordering}'`, position);
}

function access(
  types: TypeTable,
  instruction: Instruction,
  type: Type,
  alignment: number,
  atomicity: Atomicity | undefined,
): Instruction {
  const { opcode, position } = instruction;
  types.requireSized(type, position);
  instruction.alignment = alignment || alignmentOf(type);
  if (!atomicity) return instruction;
  if (alignment === 0) throw new IrError(`an atomic '${opcode}' must state its alignment`, position);
  checkAtomicSize(type, position);
  checkOrdering(`'${opcode}'`, atomicity.ordering, [opcode === 'load' ? 'release' : 'acquire', 'acq_rel'], position);
  instruction.atomicity = atomicity;
  return instruction;
}

export function load(
  types: TypeTable,
  type: Type,
  address: Value,
  alignment: number,
  atomicity: Atomicity | undefined,
  position: number,
): Instruction {
  checkAddress('load', address, position);
  return access(types, new Instruction('load', type, [address], position), type, alignment, atomicity);
}

export function store(
  types: TypeTable,
  value: Value,
  address: Value,
  alignment: number,
  atomicity: Atomicity | undefined,
  position: number,
): Instruction {
  checkAddress('store', address, position);
  return access(types, new Instruction('store', VOID, [value, address], position), value.type, alignment, atomicity);
}

export function nextArgument(types: TypeTable, list: Value, type: Type, position: number): Instruction {
  checkAddress('va_arg', list, position);
  types.requireSized(type, position);
  return new Instruction('va_arg', type, [list], position);
}

export function fence(atomicity: Atomicity, position: number): Instruction {
  checkOrdering("'fence'", atomicity.ordering, ['unordered', 'monotonic'], position);
  const instruction = new Instruction('fence', VOID, [], position);
  instruction.atomicity = atomicity;
  return instruction;
}

function update(instruction: Instruction, alignment: number, atomicity: Atomicity): Instruction {
  const { opcode, operands, position } = instruction;
  checkAddress(opcode, operands[0], position);
  checkAtomicSize(operands[1].type, position);
  checkOrdering(`'${opcode}'`, atomicity.ordering, ['unordered'], position);
  instruction.alignment = alignment || storeSizeOf(operands[1].type);
  instruction.atomicity = atomicity;
  return instruction;
}

/** The operands are the address, the expected value and the new one. */
export function compareExchange(
  types: TypeTable,
  operands: Value[],
  alignment: number,
  atomicity: Atomicity & { readonly failureOrdering: Ordering },
  position: number,
): Instruction {
  const { type } = operands[1];
  if (type.kind !== 'integer' && type.kind !== 'pointer') {
    throw typeError("the value of 'cmpxchg'", 'an integer or a pointer', type, position);
  }
  if (operands[2].type !== type) throw typeError("the new value of 'cmpxchg'", type, operands[2].type, position);
  checkOrdering("the failure of 'cmpxchg'", atomicity.failureOrdering, ['unordered', 'release', 'acq_rel'], position);
  const result = types.struct([type, I1], false, position);
  return update(new Instruction('cmpxchg', result, operands, position), alignment, atomicity);
}

export function readModifyWrite(
  operation: string,
  address: Value,
  value: Value,
  alignment: number,
  atomicity: Atomicity,
  position: number,
): Instruction {
  const { type } = value;
  const what = `the value of 'atomicrmw ${operation}'`;
  if (operation === 'xchg') {
    if (!isScalar(type)) throw typeError(what, 'an integer, a float or a pointer', type, position);
  } else if (operation.startsWith('f')) {
    if (scalarOf(type).kind !== 'float') throw typeError(what, 'a float or a vector of floats', type, position);
  } else if (type.kind !== 'integer') throw typeError(what, 'an integer', type, position);
  const instruction = new Instruction('atomicrmw', type, [address, value], position);
  instruction.variant = operation;
  return update(instruction, alignment, atomicity);
}
