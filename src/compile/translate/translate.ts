/** A function's arguments and its result, round its body. */
import { sizeOf } from '../../llvm-ir/layout.js';
import { AddressSpace, type PointerType } from '../../llvm-ir/types.js';
import { ArgumentPlacer, RESULT_VGPRS } from '../abi/calling-convention.js';
import { placeKernelArguments } from '../abi/kernel-arguments.js';
import { alignmentAt, loadBytes } from '../ir/bytes.js';
import { Op, VOID } from '../ir/node.js';
import { CALLABLE, resultHomes } from './calls.js';
import { framePointer, kernargPointer } from './inputs.js';
import { load } from './memory/accesses.js';
import { toFlat } from './memory/pointers.js';
import { copiedType, countPassedWords, fromPassed, toPassed } from './passing.js';
import { translateBody } from './scope.js';
import type { Translation } from './translation.js';
import { checkType, type Values } from './values.js';

const KERNARG_ALIGNMENT = 16;

function kernelArguments(t: Translation): Values[] {
  const { b } = t;
  return placeKernelArguments(t.func, t.target).placed.map(({ argument, isByReference, type, offset }) => {
    const address = b.add(kernargPointer(t), offset);
    if (isByReference)
      return [
        (argument.type as PointerType).space === AddressSpace.Flat
          ? toFlat(t, AddressSpace.Constant, address)
          : address,
      ];
    if (argument.attributes.has('byval')) throw t.error("a kernel's argument cannot be byval: use byref");
    const values = load(t, type, address, {
      space: AddressSpace.Constant,
      alignment: alignmentAt(KERNARG_ALIGNMENT, offset),
      isInvariant: true,
    });
    // A host has no address of LDS or scratch to pass.
    return type.kind === 'pointer' && type.space === AddressSpace.Flat
      ? [toFlat(t, AddressSpace.Global, values[0])]
      : values;
  });
}

function functionArguments(t: Translation): Values[] {
  const { b } = t;
  const placer = new ArgumentPlacer(t.target);
  const values = t.func.arguments.map(({ type, attributes }) => {
    const copied = copiedType(attributes);
    if (copied) {
      const address = b.add(framePointer(t), placer.stack(sizeOf(copied.type), copied.alignment));
      return [
        (type as PointerType).space === AddressSpace.Flat ? toFlat(t, AddressSpace.Private, address, true) : address,
      ];
    }
    const words = Array.from({ length: countPassedWords(type) }, () => {
      const home = placer.word(attributes.has('inreg'));
      if (home.place !== 'stack') return t.input(home, 1, home.place === 'v');
      return loadBytes(b, b.add(framePointer(t), home.index), 4, { space: AddressSpace.Private, alignment: 4 })[0];
    });
    return fromPassed(b, type, words);
  });
  t.incomingBytes = placer.stackBytes;
  return values;
}

export function translate(t: Translation): void {
  const { b, func, settings } = t;
  const { result, isVariadic } = func.valueType;
  if (!settings.isKernel && !CALLABLE.includes(func.convention))
    throw t.error(`the calling convention ${func.convention} is not supported`);
  if (isVariadic) throw t.error('functions with a variable number of arguments are not supported');
  for (const type of [result, ...func.valueType.parameters]) checkType(t, type);
  if (countPassedWords(result) > RESULT_VGPRS) throw t.error(`a function can return at most ${RESULT_VGPRS} words`);
  const results = translateBody(
    t,
    func,
    t.atEntry(() => (settings.isKernel ? kernelArguments(t) : functionArguments(t))),
  );
  const words = toPassed(b, result, results, func.resultAttributes);
  b.node(Op.Return, VOID, words, 0, 0, resultHomes(words.length));
}
