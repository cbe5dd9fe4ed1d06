/** Makes calls, branches and the other instructions that direct control, once it has checked them. */
import { type Block, type CallDetails, Instruction, IrError, type Value } from '../../module.js';
import { sameLayout } from '../../same-layout.js';
import type { Type } from '../../types.js';
import { checkAttributes } from '../attributes.js';
import { isIntrinsic } from '../globals.js';
import { quote, quoteType, typeError } from '../messages.js';
import { I1, isAggregate, METADATA, type TypeTable, VOID } from '../type-table.js';

export function ret(value: Value | undefined, result: Type, position: number): Instruction {
  const type = value ? value.type : VOID;
  if (type !== result) throw typeError("the function's result", result, type, position);
  return new Instruction('ret', VOID, value ? [value] : [], position);
}

export function branch(condition: Value | undefined, targets: readonly Block[], position: number): Instruction {
  if (condition && condition.type !== I1) throw typeError("the condition of 'br'", I1, condition.type, position);
  const instruction = new Instruction('br', VOID, condition ? [condition] : [], position);
  instruction.blocks = targets;
  return instruction;
}

/** The operands are the condition and the cases. The first target is the default. */
export function switchOn(operands: Value[], targets: readonly Block[], position: number): Instruction {
  const { type } = operands[0];
  if (type.kind !== 'integer') throw typeError("the condition of 'switch'", 'an integer', type, position);
  const seen = new Set<bigint>();
  for (const value of operands.slice(1)) {
    if (value.type !== type) throw typeError("a case of 'switch'", type, value.type, position);
    if (value.kind !== 'scalar') throw new IrError("a case of 'switch' must be an integer constant", position);
    if (seen.has(value.bits)) {
      throw new IrError(`'switch' has two cases for ${BigInt.asIntN(type.bits, value.bits)}`, position);
    }
    seen.add(value.bits);
  }
  const instruction = new Instruction('switch', VOID, operands, position);
  instruction.blocks = targets;
  return instruction;
}

/** The values are known to have the type. */
export function phi(
  types: TypeTable,
  type: Type,
  values: Value[],
  predecessors: readonly Block[],
  position: number,
): Instruction {
  if (type.kind !== 'target') types.requireSized(type, position);
  const instruction = new Instruction('phi', type, values, position);
  instruction.blocks = predecessors;
  return instruction;
}

/** The operands are the callee and the arguments. */
export function call(types: TypeTable, operands: Value[], details: CallDetails, position: number): Instruction {
  const callee = operands[0];
  const { result, parameters, isVariadic } = details.type;
  const count = operands.length - 1;
  if (callee.type.kind !== 'pointer') throw typeError('the callee', 'a pointer', callee.type, position);
  if (count < parameters.length || (count > parameters.length && !isVariadic)) {
    throw new IrError(`the call has ${count} arguments, but its type is ${quoteType(details.type)}`, position);
  }
  for (let i = 0; i < count; i++) {
    const { type } = operands[i + 1];
    if (i < parameters.length && type !== parameters[i])
      throw typeError(`argument ${i + 1}`, parameters[i], type, position);
    if (type === METADATA && !(callee.kind === 'function' && isIntrinsic(callee.name))) {
      throw new IrError('only an intrinsic can take metadata', position);
    }
    checkAttributes(details.argumentAttributes[i], type, types, position);
  }
  if (isAggregate(result)) types.requireSized(result, position);
  checkAttributes(details.resultAttributes, result, types, position);
  // LLVM takes such a call, and leaves its behaviour undefined. C declares a function with no prototype as variadic.
  if (
    callee.kind === 'function' &&
    (callee.isDefined || !callee.valueType.isVariadic) &&
    !sameLayout(details.type, callee.valueType)
  ) {
    const what = `the call has type ${quoteType(details.type)}`;
    throw new IrError(`${what}, but ${quote(`@${callee.name}`)} has type ${quoteType(callee.valueType)}`, position);
  }
  const instruction = new Instruction('call', result, operands, position);
  instruction.call = details;
  return instruction;
}
