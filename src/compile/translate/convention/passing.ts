/** How values become the words that a call passes, and the reverse. */
import { alignmentOf, bitsOf } from '../../../llvm-ir/layout.js';
import type { Attributes } from '../../../llvm-ir/module.js';
import { AddressSpace, type FloatType, type Type } from '../../../llvm-ir/types.js';
import { RESULT_VGPRS } from '../../abi/calling-convention.js';
import type { Builder } from '../../ir/builder.js';
import type { Home, Node } from '../../ir/node.js';
import { convertFloat } from '../arithmetic/conversions.js';
import { extended } from '../arithmetic/integers.js';
import type { Place } from '../memory/accesses.js';
import { countScalars, elementOf, fromWords, isBufferPointer, leavesOf, toWords, type Values } from '../values.js';

/** The conventions of functions that a kernel can call. They all pass arguments alike. */
export const CALLABLE: readonly string[] = ['ccc', 'fastcc', 'coldcc', 'spir_func'];

const hasHalves = (b: Builder): boolean => b.has('v_add_f16');

/** The parts of a type that each start in a register of their own. Only 16-bit elements share one, from gfx8 on. */
function partsOf(b: Builder, type: Type): Type[] {
  return leavesOf(type).flatMap((leaf) =>
    leaf.kind === 'vector' && !(bitsOf(leaf.element) === 16 && hasHalves(b))
      ? new Array<Type>(leaf.count).fill(leaf.element)
      : [leaf],
  );
}

const goesAsSingle = (b: Builder, part: Type): part is FloatType =>
  part.kind === 'float' && part.bits === 16 && !hasHalves(b);

const wordsIn = (part: Type): number => Math.ceil((bitsOf(elementOf(part)) * countScalars(part)) / 32);

export const countPassedWords = (b: Builder, type: Type): number =>
  partsOf(b, type).reduce((sum, part) => sum + wordsIn(part), 0);

export function toPassed(b: Builder, type: Type, values: Values, attributes: Attributes): Node[] {
  let next = 0;
  return partsOf(b, type).flatMap((part) => {
    const own = values.slice(next, next + countScalars(part));
    next += own.length;
    if (goesAsSingle(b, part)) return convertFloat(b, own[0], part.name, 'float');
    const isExtended =
      part.kind === 'integer' && part.bits < 32 && (attributes.has('signext') || attributes.has('zeroext'));
    if (isExtended) return extended(b, own[0], part.bits, attributes.has('signext'));
    const words = toWords(b, part, own);
    // The offset of a buffer pointer is passed after its resource.
    return isBufferPointer(part) ? [...words.slice(1), words[0]] : words;
  });
}

export function fromPassed(b: Builder, type: Type, words: Values): Node[] {
  let next = 0;
  return partsOf(b, type).flatMap((part) => {
    next += wordsIn(part);
    const own = words.slice(next - wordsIn(part), next);
    if (isBufferPointer(part)) own.unshift(own.pop() as Node);
    if (!goesAsSingle(b, part)) return fromWords(b, part, own);
    return part.name === 'bfloat' ? b.lshr(own[0], 16) : convertFloat(b, own[0], 'float', part.name);
  });
}

/** Where a result lies that has no room in registers. The caller then passes its address before the arguments. */
export const resultPlace = (b: Builder, type: Type): Place | undefined =>
  countPassedWords(b, type) > RESULT_VGPRS ? { space: AddressSpace.Private, alignment: 4 } : undefined;

export const resultHomes = (count: number): Home[] =>
  Array.from({ length: count }, (_, index) => ({ place: 'v', index }));

export interface Copied {
  readonly type: Type;
  readonly alignment: number;
}

/** What an argument points to, if the call passes a copy of that. */
export function copiedType(attributes: Attributes): Copied | undefined {
  const type = attributes.get('byval');
  const stated = attributes.get('align');
  return typeof type === 'object'
    ? { type, alignment: typeof stated === 'number' ? stated : alignmentOf(type) }
    : undefined;
}
