import type { Type } from './types.js';

function sameParts(a: readonly Type[], b: readonly Type[], assumed: Map<Type, Type>): boolean {
  return a.length === b.length && a.every((part, i) => same(part, b[i], assumed));
}

function same(a: Type, b: Type, assumed: Map<Type, Type>): boolean {
  if (a === b || assumed.get(a) === b) return true;
  // A pair that differs ends the whole comparison, so each is compared once, however often it is met.
  assumed.set(a, b);
  switch (a.kind) {
    case 'integer':
      return b.kind === a.kind && a.bits === b.bits;
    case 'float':
      return b.kind === a.kind && a.name === b.name;
    case 'pointer':
      return b.kind === a.kind && a.space === b.space;
    case 'vector':
    case 'array':
      return b.kind === a.kind && a.count === b.count && same(a.element, b.element, assumed);
    case 'struct':
      return b.kind === a.kind && a.isPacked === b.isPacked && sameParts(a.fields ?? [], b.fields ?? [], assumed);
    case 'function':
      return (
        b.kind === a.kind &&
        a.isVariadic === b.isVariadic &&
        sameParts([a.result, ...a.parameters], [b.result, ...b.parameters], assumed)
      );
    default:
      return b.kind === a.kind;
  }
}

/** Whether two types, of one module or of two, differ at most in the names of their structs. */
export const sameLayout = (a: Type, b: Type): boolean => a === b || same(a, b, new Map());
