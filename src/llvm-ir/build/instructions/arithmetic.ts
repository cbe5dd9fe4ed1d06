/** Makes the instructions that compute on values, once it has checked their operands' types. */
import { Flag, Instruction, IrError, type Opcode, type Value } from '../../module.js';
import type { Type } from '../../types.js';
import { quoteType, typeError } from '../messages.js';
import { elementOf, I1, I32, isAggregate, lengthOf, scalarOf, TOKEN, type TypeTable } from '../type-table.js';
import { checkCast } from './casts.js';

export const FAST_MATH =
  Flag.NoNaNs |
  Flag.NoInfinities |
  Flag.NoSignedZeros |
  Flag.Reciprocal |
  Flag.Contract |
  Flag.Approximate |
  Flag.Reassociate;

/** These two lists are in the order of their numbers in bitcode. */
export const FLOAT_PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split(' ');
export const INTEGER_PREDICATES = 'eq ne ugt uge ult ule sgt sge slt sle'.split(' ');

const LETTER_F = 102;

/** Whether a `phi`, a `select` or a call with this result may have fast-math flags. */
export function holdsFloats(type: Type): boolean {
  let inner = type;
  if (inner.kind === 'struct') {
    const { fields = [] } = inner;
    if (fields.length === 0 || fields.some((field) => field !== fields[0])) return false;
    inner = fields[0];
  }
  while (inner.kind === 'array') inner = inner.element;
  return scalarOf(inner).kind === 'float';
}

function checkOperands(opcode: Opcode, type: Type, position: number): void {
  const kind = opcode.charCodeAt(0) === LETTER_F ? 'float' : 'integer';
  if (scalarOf(type).kind === kind) return;
  const wanted = kind === 'float' ? 'a float or a vector of floats' : 'an integer or a vector of integers';
  throw typeError(`an operand of '${opcode}'`, wanted, type, position);
}

export function negate(value: Value, position: number): Instruction {
  checkOperands('fneg', value.type, position);
  return new Instruction('fneg', value.type, [value], position);
}

export function freeze(value: Value, position: number): Instruction {
  if (value.type === TOKEN) throw new IrError("'freeze' cannot take a token", position);
  return new Instruction('freeze', value.type, [value], position);
}

export function binary(opcode: Opcode, left: Value, right: Value, position: number): Instruction {
  const { type } = left;
  checkOperands(opcode, type, position);
  if (right.type !== type) throw typeError(`the second operand of '${opcode}'`, type, right.type, position);
  return new Instruction(opcode, type, [left, right], position);
}

export function cast(opcode: Opcode, value: Value, type: Type, position: number): Instruction {
  checkCast(opcode, value.type, type, position);
  return new Instruction(opcode, type, [value], position);
}

/** A cast as a constant expression. One between typed pointers changes nothing, and would hide the global. */
export const constantCast = (opcode: Opcode, value: Value, type: Type, position: number): Value =>
  opcode === 'bitcast' && value.type === type ? value : cast(opcode, value, type, position);

export function compare(
  types: TypeTable,
  opcode: Opcode,
  predicate: string,
  left: Value,
  right: Value,
  position: number,
): Instruction {
  const { type } = left;
  if (opcode === 'fcmp' || scalarOf(type).kind !== 'pointer') checkOperands(opcode, type, position);
  if (right.type !== type) throw typeError(`the second operand of '${opcode}'`, type, right.type, position);
  const result = type.kind === 'vector' ? types.vector(I1, type.count, position) : I1;
  const instruction = new Instruction(opcode, result, [left, right], position);
  instruction.variant = predicate;
  return instruction;
}

export function select(condition: Value, ifTrue: Value, ifFalse: Value, position: number): Instruction {
  const { type } = ifTrue;
  if (condition.type !== I1 && (scalarOf(condition.type) !== I1 || lengthOf(condition.type) !== lengthOf(type))) {
    const wanted = type.kind === 'vector' ? `'i1' or '<${type.count} x i1>'` : I1;
    throw typeError("the condition of 'select'", wanted, condition.type, position);
  }
  if (ifFalse.type !== type) throw typeError("the last operand of 'select'", type, ifFalse.type, position);
  if (type === TOKEN) throw new IrError("'select' cannot take a token", position);
  return new Instruction('select', type, [condition, ifTrue, ifFalse], position);
}

function indexedElement(opcode: Opcode, vector: Value, index: Value, position: number): Type {
  const { type } = vector;
  if (type.kind !== 'vector') throw typeError(`the first operand of '${opcode}'`, 'a vector', type, position);
  if (index.type.kind !== 'integer') throw typeError(`the index of '${opcode}'`, 'an integer', index.type, position);
  return type.element;
}

export function extractElement(vector: Value, index: Value, position: number): Instruction {
  const type = indexedElement('extractelement', vector, index, position);
  return new Instruction('extractelement', type, [vector, index], position);
}

export function insertElement(vector: Value, element: Value, index: Value, position: number): Instruction {
  const type = indexedElement('insertelement', vector, index, position);
  if (element.type !== type) throw typeError('the inserted element', type, element.type, position);
  return new Instruction('insertelement', vector.type, [vector, element, index], position);
}

function maskIndex(element: Value, limit: number, position: number): number {
  if (element.kind === 'undefined') return -1;
  if (element.kind === 'zero') return 0;
  if (element.kind !== 'scalar') throw new IrError("the mask of 'shufflevector' must be a plain constant", position);
  const index = Number(element.bits);
  if (index >= limit) throw new IrError(`the mask selects element ${index}, but there are only ${limit}`, position);
  return index;
}

export function shuffle(types: TypeTable, left: Value, right: Value, mask: Value, position: number): Instruction {
  const { type } = left;
  if (type.kind !== 'vector') throw typeError("the first operand of 'shufflevector'", 'a vector', type, position);
  if (right.type !== type) throw typeError("the second operand of 'shufflevector'", type, right.type, position);
  const count = lengthOf(mask.type);
  if (count === 0 || scalarOf(mask.type) !== I32) {
    throw typeError("the mask of 'shufflevector'", "a vector of 'i32'", mask.type, position);
  }
  const indices: number[] = [];
  for (let i = 0; i < count; i++) {
    indices.push(maskIndex(mask.kind === 'aggregate' ? mask.elements[i] : mask, type.count * 2, position));
  }
  const result = types.vector(type.element, count, position);
  const instruction = new Instruction('shufflevector', result, [left, right], position);
  instruction.indices = indices;
  return instruction;
}

function indexedMember(opcode: Opcode, outer: Type, indices: readonly number[], position: number): Type {
  if (indices.length === 0) throw new IrError(`'${opcode}' needs an index`, position);
  let type = outer;
  for (const index of indices) {
    if (!isAggregate(type)) throw typeError(`what '${opcode}' indexes`, 'an array or a struct', type, position);
    const member = elementOf(type, index);
    if (!member) throw new IrError(`${quoteType(type)} has no member ${index}`, position);
    type = member;
  }
  return type;
}

export function extractValue(outer: Value, indices: readonly number[], position: number): Instruction {
  const type = indexedMember('extractvalue', outer.type, indices, position);
  const instruction = new Instruction('extractvalue', type, [outer], position);
  instruction.indices = indices;
  return instruction;
}

export function insertValue(outer: Value, member: Value, indices: readonly number[], position: number): Instruction {
  const type = indexedMember('insertvalue', outer.type, indices, position);
  if (member.type !== type) throw typeError('the inserted member', type, member.type, position);
  const instruction = new Instruction('insertvalue', outer.type, [outer, member], position);
  instruction.indices = indices;
  return instruction;
}
