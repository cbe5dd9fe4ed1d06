/** Handlers that work on each element of their arguments. */
import { bitsOf } from '../../../../llvm-ir/layout.js';
import type { FloatType, Type } from '../../../../llvm-ir/types.js';
import { BOOL, type Node } from '../../../ir/node.js';
import type { FloatName } from '../../arithmetic/conversions.js';
import { countScalars, elementOf, fromBit, toBit, undefinedOf, type Values } from '../../values.js';
import { type Call, type Handler, lanewise } from '../intrinsic.js';

export const floatNameOf = (type: Type): FloatName => (elementOf(type) as FloatType).name;

export const widthOf = (type: Type): number => bitsOf(elementOf(type));

/** For what a signature cannot say of the types. */
export function requireTypes({ t, name }: Call, holds: boolean, what: string): void {
  if (!holds) throw t.error(`@llvm.${name} needs ${what}`);
}

export const requireLengths = (call: Call, count: number, ...types: Type[]): void =>
  requireTypes(
    call,
    types.every((type) => countScalars(type) === count),
    'vectors of one length',
  );

export function refuse({ t, b, name, type }: Call, what: string): Values {
  t.refuseIfReached(`the intrinsic @llvm.${name} is not supported ${what}`);
  return undefinedOf(b, type);
}

/** The same, where the result's elements have another type than the argument's. */
export const converting =
  (handler: Handler): Handler =>
  (call) => {
    requireLengths(call, call.args[0].length, call.type);
    return handler(call);
  };

export const floatwise = (compute: (call: Call, name: FloatName, ...args: Node[]) => Node): Handler =>
  lanewise((call, type, ...args) => compute(call, floatNameOf(type), ...args));

/** An `i1` comes as a word like any other narrow integer. */
export const asWords = ({ b }: Call, x: Node): Node => (x.size === BOOL ? toBit(b, x) : x);

export const integerwise = (compute: (call: Call, bits: number, ...args: Node[]) => Node): Handler =>
  lanewise((call, type, ...args) => {
    const result = compute(call, bitsOf(type), ...args.map((arg) => asWords(call, arg)));
    return bitsOf(type) === 1 ? fromBit(call.b, result) : result;
  });

/** For a result that is a struct of two scalars or two vectors. */
export const pairwise =
  (compute: (call: Call, ...args: Node[]) => readonly [Node, Node]): Handler =>
  (call) => {
    const { type, args } = call;
    requireLengths(call, args[0].length, ...((type.kind === 'struct' && type.fields) || []));
    const pairs = args[0].map((_, i) => compute(call, ...args.map((values) => values[i])));
    return [0, 1].flatMap((field) => pairs.map((pair) => pair[field]));
  };
