/** How values become the words that a call passes, and the reverse. */
import { alignmentOf, bitsOf } from '../../llvm-ir/layout.js';
import type { Attributes } from '../../llvm-ir/module.js';
import type { Type } from '../../llvm-ir/types.js';
import type { Builder } from '../ir/builder.js';
import type { Node } from '../ir/node.js';
import { extended } from './arithmetic/integers.js';
import { countScalars, elementOf, fromWords, leavesOf, toWords, type Values } from './values.js';

/** The parts of a type that each start in a register of their own. Only 16-bit elements share one. */
function partsOf(type: Type): Type[] {
  return leavesOf(type).flatMap((leaf) =>
    leaf.kind === 'vector' && bitsOf(leaf.element) !== 16 ? new Array<Type>(leaf.count).fill(leaf.element) : [leaf],
  );
}

const wordsIn = (part: Type): number => Math.ceil((bitsOf(elementOf(part)) * countScalars(part)) / 32);

export const countPassedWords = (type: Type): number => partsOf(type).reduce((sum, part) => sum + wordsIn(part), 0);

export function toPassed(b: Builder, type: Type, values: Values, attributes: Attributes): Node[] {
  let next = 0;
  return partsOf(type).flatMap((part) => {
    const own = values.slice(next, next + countScalars(part));
    next += own.length;
    const isExtended =
      part.kind === 'integer' && part.bits < 32 && (attributes.has('signext') || attributes.has('zeroext'));
    return isExtended ? extended(b, own[0], part.bits, attributes.has('signext')) : toWords(b, part, own);
  });
}

export function fromPassed(b: Builder, type: Type, words: Values): Node[] {
  let next = 0;
  return partsOf(type).flatMap((part) => {
    next += wordsIn(part);
    return fromWords(b, part, words.slice(next - wordsIn(part), next));
  });
}

/** What an argument points to, if the call passes a copy of that. */
export function copiedType(attributes: Attributes): { type: Type; alignment: number } | undefined {
  const type = attributes.get('byval');
  const stated = attributes.get('align');
  return typeof type === 'object'
    ? { type, alignment: typeof stated === 'number' ? stated : alignmentOf(type) }
    : undefined;
}
