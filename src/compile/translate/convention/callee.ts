/** The arguments and the result of a function that is no kernel. */
import { sizeOf } from '../../../llvm-ir/layout.js';
import { type Attributes, Flag } from '../../../llvm-ir/module.js';
import { AddressSpace, type Type } from '../../../llvm-ir/types.js';
import { ArgumentPlacer, STACK_ALIGNMENT } from '../../abi/calling-convention.js';
import { loadBytes } from '../../ir/bytes.js';
import type { Node } from '../../ir/node.js';
import { framePointer } from '../inputs.js';
import { store } from '../memory/accesses.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import { copiedType, countPassedWords, fromPassed, resultPlace, toPassed } from './passing.js';
import { copyToSlot, ON_STACK, stackAddress } from './stack.js';
import { VA_LIST } from './variadic.js';

/** `translateBody` is given the arguments, and gives the result. This gives the words that go back in registers. */
export function betweenCallAndReturn(t: Translation, translateBody: (args: Values[]) => Values): Node[] {
  const { b, func } = t;
  const { result, isVariadic } = func.valueType;
  const placer = new ArgumentPlacer(t.target);
  const inFrame = (offset: number) => b.add(framePointer(t), offset, Flag.NoUnsignedWrap);
  const word = (inScalar: boolean): Node => {
    const home = placer.word(inScalar);
    return home.place === 'stack'
      ? loadBytes(b, inFrame(home.index), 4, ON_STACK)[0]
      : t.input(home, 1, home.place === 'v');
  };
  const receive = (type: Type, attributes: Attributes): Values => {
    const copied = copiedType(attributes);
    if (!copied)
      return fromPassed(
        b,
        type,
        Array.from({ length: countPassedWords(b, type) }, () => word(attributes.has('inreg'))),
      );
    const address = inFrame(placer.stack(sizeOf(copied.type), copied.alignment));
    // The caller can align it no further than the stack is.
    const aligned = copied.alignment > STACK_ALIGNMENT ? copyToSlot(t, copied, address, AddressSpace.Private) : address;
    return [stackAddress(t, aligned, type)];
  };
  const place = resultPlace(b, result);
  const address = place && word(false);
  const args = func.arguments.map(({ type, attributes }) => receive(type, attributes));
  if (isVariadic) args.push(receive(VA_LIST, new Map()));
  t.incomingBytes = placer.stackBytes;
  const values = translateBody(args);
  if (!address) return toPassed(b, result, values, func.resultAttributes);
  store(t, result, values, address, place);
  return [];
}
