/** Calls: of intrinsics, of functions that are inlined, and of the rest. */
import { readable } from '../../core/text.js';
import { sizeOf } from '../../llvm-ir/layout.js';
import type { CallDetails, Func, Instruction, Value } from '../../llvm-ir/module.js';
import { AddressSpace, type PointerType } from '../../llvm-ir/types.js';
import { ArgumentPlacer, IMPLICIT_INPUTS, RESULT_VGPRS } from '../abi/calling-convention.js';
import { loadBytes } from '../ir/bytes.js';
import { type Callee, type Home, type Node, Op, VOID } from '../ir/node.js';
import { calleeOf } from '../program/references.js';
import { isKernel } from '../settings.js';
import { translateAssembly } from './assembly/assembly.js';
import { implicitInput } from './inputs.js';
import { boundByRange } from './instructions.js';
import { translateIntrinsic } from './intrinsics/table.js';
import { copyToSlot } from './memory/accesses.js';
import { toFlat } from './memory/pointers.js';
import { copiedType, countPassedWords, fromPassed, toPassed } from './passing.js';
import { translateBody } from './scope.js';
import type { Translation } from './translation.js';
import type { Values } from './values.js';

/** The conventions of functions that a kernel can call. They all pass arguments alike. */
export const CALLABLE: readonly string[] = ['ccc', 'fastcc', 'coldcc', 'spir_func'];

/** For each implicit input, the attributes by which a call says that its callee does without. */
function isDeclined(name: string, ...sets: (CallDetails['attributes'] | undefined)[]): boolean {
  const stems =
    name === 'workitem_ids'
      ? ['x', 'y', 'z'].map((axis) => `workitem-id-${axis}`)
      : [name.replace('implicit_', 'implicitarg_').replaceAll('_', '-')];
  return stems.every((stem) => sets.some((attributes) => attributes?.has(`amdgpu-no-${stem}`)));
}

function inline(t: Translation, callee: Func, args: readonly Values[]): Values {
  const own = callee.arguments.map(({ attributes, type }, i) => {
    const copied = copiedType(attributes);
    if (!copied) return args[i];
    const { space } = type as PointerType;
    const slot = copyToSlot(t, copied.type, args[i][0], { space, alignment: copied.alignment });
    return [space === AddressSpace.Flat ? toFlat(t, AddressSpace.Private, slot, true) : slot];
  });
  return translateBody(t, callee, own);
}

function call(
  t: Translation,
  { operands, type, call: details }: Instruction,
  func: Func | undefined,
  address: Node,
  args: readonly Values[],
): Values {
  const { b } = t;
  const { argumentAttributes, attributes } = details as CallDetails;
  const placer = new ArgumentPlacer(t.target);
  const words: Node[] = [];
  const homes: Home[] = [];
  for (const [i, values] of args.entries()) {
    const own = new Map([...(func?.arguments[i].attributes ?? []), ...(argumentAttributes[i] ?? [])]);
    const copied = copiedType(own);
    const { type: passedType } = operands[i + 1];
    const passed = copied
      ? loadBytes(b, values[0], sizeOf(copied.type), {
          space: (passedType as PointerType).space,
          alignment: copied.alignment,
        })
      : toPassed(b, passedType, values, own);
    const start = copied && placer.stack(sizeOf(copied.type), copied.alignment);
    for (const [at, word] of passed.entries()) {
      words.push(word);
      homes.push(start === undefined ? placer.word(own.has('inreg')) : { place: 'stack', index: start + 4 * at });
    }
  }
  const needed = func && t.program.inputsOf(func);
  for (const [name, { file, first }] of IMPLICIT_INPUTS) {
    const input =
      (needed ? needed.has(name) : !isDeclined(name, attributes, func?.attributes)) && implicitInput(t, name);
    for (const [at, word] of (input ? b.words(input) : []).entries()) {
      words.push(word);
      homes.push({ place: file === 'v' ? 'v' : 's', index: first + at });
    }
  }
  const count = countPassedWords(type);
  if (count > RESULT_VGPRS) throw t.error(`a function can return at most ${RESULT_VGPRS} words`);
  const callee: Callee = { func, arguments: homes, results: resultHomes(count), stackBytes: placer.stackBytes };
  const result = b.node(Op.Call, count || VOID, [address, ...words], 0, 0, callee);
  return count === 0 ? [] : fromPassed(b, type, b.words(result));
}

export const resultHomes = (count: number): Home[] =>
  Array.from({ length: count }, (_, index) => ({ place: 'v', index }));

export function translateCall(t: Translation, instruction: Instruction, lookUp: (value: Value) => Values): Values {
  const [target, ...operands] = instruction.operands;
  const { type, convention } = instruction.call as CallDetails;
  const args = operands.map(lookUp);
  if (target.kind === 'assembly') return translateAssembly(t, instruction, target, args);
  if (target.kind === 'function' && target.name.startsWith('llvm.'))
    return boundByRange(t.b, instruction, translateIntrinsic(t, target.name, instruction, args));
  const func = calleeOf(instruction);
  if (type.isVariadic) throw t.error('calls with a variable number of arguments are not supported');
  if (func && isKernel(func)) throw t.error(`@${readable(func.name)} is a kernel, so it cannot be called`);
  if (!CALLABLE.includes(convention)) throw t.error(`the calling convention ${convention} is not supported`);
  if (func && t.program.shouldInline(t, instruction, func)) return inline(t, func, args);
  return call(t, instruction, func, lookUp(target)[0], args);
}
