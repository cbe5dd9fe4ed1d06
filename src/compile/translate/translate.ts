/** A function's arguments and its result, round its body. */
import { type Node, Op, VOID } from '../ir/node.js';
import { betweenCallAndReturn } from './convention/callee.js';
import { kernelArguments } from './convention/kernel.js';
import { CALLABLE, resultHomes } from './convention/passing.js';
import { translateBody } from './scope.js';
import type { Translation } from './translation.js';
import { checkType } from './values.js';

export function translate(t: Translation): void {
  const { b, func, settings } = t;
  const { result, parameters, isVariadic } = func.valueType;
  if (!settings.isKernel && !CALLABLE.includes(func.convention))
    throw t.error(`the calling convention ${func.convention} is not supported`);
  if (settings.isKernel && isVariadic) throw t.error('a kernel cannot have a variable number of arguments');
  for (const type of [result, ...parameters]) checkType(t, type);
  let words: Node[] = [];
  if (settings.isKernel)
    translateBody(
      t,
      func,
      t.atEntry(() => kernelArguments(t)),
    );
  else words = betweenCallAndReturn(t, (args) => translateBody(t, func, args));
  b.node(Op.Return, VOID, words, 0, 0, resultHomes(words.length));
}
