/** Calls: of intrinsics, of functions that are inlined, and of the rest. */
import { mapShort } from '../../core/collections/lists.js';
import { readable } from '../../core/text/text.js';
import { type CallDetails, Flag, type Func, type Instruction, type Value } from '../../llvm-ir/module.js';
import type { PointerType } from '../../llvm-ir/types.js';
import { calleeOf } from '../program/references.js';
import { isKernel } from '../settings.js';
import { translateAssembly } from './assembly/assembly.js';
import { call } from './convention/caller.js';
import { CALLABLE, copiedType } from './convention/passing.js';
import { copyToSlot, stackAddress } from './convention/stack.js';
import { type Passed, packArguments } from './convention/variadic.js';
import { boundByRange } from './instructions.js';
import { translateIntrinsic } from './intrinsics/table.js';
import { translateBody } from './scope.js';
import type { Translation } from './translation.js';
import { undefinedOf, type Values } from './values.js';

function inline(t: Translation, callee: Func, args: readonly Passed[], isTail: boolean): Values {
  const own = args.map(({ type, values, attributes }) => {
    const copied = copiedType(attributes);
    return copied ? [stackAddress(t, copyToSlot(t, copied, values[0], (type as PointerType).space), type)] : values;
  });
  return translateBody(t, callee, own, isTail);
}

/** Gives false unless the callee is among the functions that have come here by `musttail` calls alone. */
function restart(t: Translation, callee: Func, args: readonly Values[]): boolean {
  const start = t.restarts.find(({ func }) => func === callee);
  if (!start) return false;
  for (const [i, value] of args.flat().entries()) start.phis[i].args.push(value);
  t.jump(start.block);
  t.b.block = t.body.addBlock();
  return true;
}

function passedArguments(t: Translation, instruction: Instruction, func: Func | undefined, args: readonly Values[]) {
  const { type, argumentAttributes } = instruction.call as CallDetails;
  const all = args.map((values, i) => ({
    type: instruction.operands[i + 1].type,
    values,
    attributes: new Map([...(func?.arguments[i]?.attributes ?? []), ...(argumentAttributes[i] ?? [])]),
  }));
  const { length } = type.parameters;
  return type.isVariadic ? [...all.slice(0, length), packArguments(t, all.slice(length))] : all;
}

export function translateCall(t: Translation, instruction: Instruction, lookUp: (value: Value) => Values): Values {
  const { operands } = instruction;
  const target = operands[0];
  const { type, convention } = instruction.call as CallDetails;
  const args = mapShort(operands.slice(1), lookUp);
  if (target.kind === 'assembly') return translateAssembly(t, instruction, target, args);
  if (target.kind === 'function' && target.name.startsWith('llvm.'))
    return boundByRange(t.b, instruction, translateIntrinsic(t, target.name, instruction, args));
  const func = calleeOf(instruction);
  if (func && isKernel(func)) throw t.error(`@${readable(func.name)} is a kernel, so it cannot be called`);
  if (!CALLABLE.includes(convention)) throw t.error(`the calling convention ${convention} is not supported`);
  // No library defines it: LLVM's back end writes each call out for the runtime.
  if (func?.name === 'printf' && !func.isDefined) throw t.error("OpenCL's printf is not supported");
  const isTail = (instruction.flags & Flag.MustTail) !== 0;
  if (func && isTail && restart(t, func, args)) return undefinedOf(t.b, type.result);
  const passed = passedArguments(t, instruction, func, args);
  if (func && t.program.shouldInline(t, instruction, func)) return inline(t, func, passed, isTail);
  return call(t, instruction, func, lookUp(target)[0], passed);
}
