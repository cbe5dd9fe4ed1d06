/**
 * A value of LLVM IR is a list of nodes, one for each scalar in it. `i1` is a condition, and any other scalar has 1, 2
 * or 4 words, or as many as a buffer pointer needs.
 */
import { mapShort } from '../../core/collections/lists.js';
import { bitsOf } from '../../llvm-ir/layout.js';
import { AddressSpace, formatType, type ScalarType, type Type } from '../../llvm-ir/types.js';
import type { Builder } from '../ir/builder.js';
import { BOOL, type Node, Op } from '../ir/node.js';
import type { Translation } from './translation.js';

export type Values = readonly Node[];

const WIDEST_INTEGER = 128;
const MOST_SCALARS = 65536;

export const isScalarType = (type: Type): type is ScalarType =>
  type.kind === 'integer' || type.kind === 'float' || type.kind === 'pointer';

export const isBufferPointer = (type: Type): boolean =>
  type.kind === 'pointer' && type.space === AddressSpace.BufferPointer;

/** Of a scalar or a vector. */
export const elementOf = (type: Type): ScalarType => (type.kind === 'vector' ? type.element : (type as ScalarType));

export function sizeOfBits(bits: number): number {
  return bits === 1 ? BOOL : bits <= 32 ? 1 : bits <= 64 ? 2 : Math.max(4, Math.ceil(bits / 32));
}

export const sizeOfScalar = (type: ScalarType): number => sizeOfBits(bitsOf(type));

export function countScalars(type: Type): number {
  if (isScalarType(type)) return 1;
  if (type.kind === 'vector') return type.count;
  if (type.kind === 'array') return type.count * countScalars(type.element);
  return type.kind === 'struct' ? (type.fields ?? []).reduce((sum, field) => sum + countScalars(field), 0) : 0;
}

/** The scalars and vectors that an aggregate is made of, in order. */
export function leavesOf(type: Type): Type[] {
  if (type.kind === 'struct') return (type.fields ?? []).flatMap(leavesOf);
  if (type.kind !== 'array') return isScalarType(type) || type.kind === 'vector' ? [type] : [];
  const own = leavesOf(type.element);
  return own.length === 0 ? [] : Array.from({ length: type.count }, () => own).flat();
}

const memberCounts = new WeakMap<Type, number>();

/** An empty aggregate counts too, since each is visited. A few lines of types can nest to billions of members. */
function countMembers(type: Type): number {
  if (type.kind === 'array') return Math.max(type.count, 1) * countMembers(type.element);
  if (type.kind !== 'struct') return Math.max(countScalars(type), 1);
  const count = memberCounts.get(type) ?? (type.fields ?? []).reduce((sum, field) => sum + countMembers(field), 0);
  memberCounts.set(type, count);
  return Math.max(count, 1);
}

/** Refuses a type that no value here can have. */
export function checkType(t: Translation, type: Type): void {
  if (type.kind === 'pointer' || (type.kind === 'integer' && type.bits <= WIDEST_INTEGER)) return;
  if (type.kind === 'array' || type.kind === 'struct') {
    if (countMembers(type) > MOST_SCALARS) throw t.error(`a value can have at most ${MOST_SCALARS} elements`);
    for (const member of type.kind === 'array' ? [type.element] : (type.fields ?? [])) checkType(t, member);
    return;
  }
  const element = elementOf(type) as Type;
  const isTooWide =
    (element.kind === 'integer' && element.bits > WIDEST_INTEGER) || (element.kind === 'float' && element.bits > 64);
  if (isTooWide || element.kind === 'target') throw t.error(`values of type ${formatType(element)} are not supported`);
}

export function scalarsOf(type: Type): ScalarType[] {
  if (isScalarType(type)) return [type];
  return type.kind === 'vector'
    ? new Array<ScalarType>(type.count).fill(type.element)
    : leavesOf(type).flatMap(scalarsOf);
}

export function undefinedOf({ body }: Builder, type: Type): Node[] {
  if (type.kind !== 'vector') return mapShort(scalarsOf(type), (each) => body.undefined(sizeOfScalar(each)));
  const values = [body.undefined(sizeOfScalar(type.element))];
  while (values.length < type.count) values.push(values[0]);
  return values;
}

export const toBit = (b: Builder, condition: Node): Node => b.select(condition, 1, 0);
export const fromBit = (b: Builder, word: Node): Node =>
  word.op === Op.Undef ? b.body.undefined(BOOL) : b.ne(b.and(word, 1), 0);

/** The bits of a scalar or a vector, as they lie in memory. Those past its end may be anything. */
export function toWords(b: Builder, type: Type, values: Values): Node[] {
  const bits = bitsOf(elementOf(type));
  if (bits === 32) return values.slice();
  const nothing = b.body.undefined(1);
  const words: Node[] = [];
  if (bits % 32 === 0 || (values.length === 1 && bits > 1)) {
    for (const value of values)
      words.push(...(value.size === 1 ? [value] : b.words(value).slice(0, Math.ceil(bits / 32))));
  } else if (bits === 16)
    for (let i = 0; i < values.length; i += 2) words.push(b.halves(values[i], values[i + 1] ?? nothing));
  else if (bits === 8) {
    for (let i = 0; i < values.length; i += 4)
      words.push(
        b.node(
          Op.Bytes,
          1,
          [0, 1, 2, 3].map((at) => values[i + at] ?? nothing),
        ),
      );
  } else {
    const place = (at: number, word: Node) => {
      words[at] = words[at] ? b.or(words[at], word) : word;
    };
    for (const [i, value] of values.entries()) {
      for (let done = 0; done < bits; done += 32) {
        const [width, start] = [Math.min(bits - done, 32), i * bits + done];
        const piece = bits === 1 ? toBit(b, value) : b.clean(b.extract(value, done / 32), width, false);
        place(start >> 5, b.shl(piece, start & 31));
        if ((start & 31) + width > 32) place((start >> 5) + 1, b.lshr(piece, 32 - (start & 31)));
      }
    }
  }
  return words;
}

/** At most 32 bits, from bit `start` on. */
function pieceAt(b: Builder, words: Values, start: number, width: number): Node {
  const word = words[start >> 5];
  if ((start & 31) === 0 || word.op === Op.Undef) return word;
  const parts = word.op === Op.Halves ? 16 : word.op === Op.Bytes ? 8 : 0;
  if (parts > 0 && start % parts === 0 && width <= parts) return word.args[(start & 31) / parts];
  const low = b.lshr(word, start & 31);
  return (start & 31) + width > 32 ? b.or(low, b.shl(words[(start >> 5) + 1], 32 - (start & 31))) : low;
}

function scalarAt(b: Builder, words: Values, start: number, bits: number): Node {
  if (bits === 1) return b.ne(b.and(words[start >> 5], 1 << start), 0);
  if (bits <= 32) return pieceAt(b, words, start, bits);
  const pieces: Node[] = [];
  for (let done = 0; done < 32 * sizeOfBits(bits); done += 32)
    pieces.push(done < bits ? pieceAt(b, words, start + done, Math.min(bits - done, 32)) : b.body.undefined(1));
  return b.tuple(pieces);
}

export function fromWords(b: Builder, type: Type, words: Values): Node[] {
  const bits = bitsOf(elementOf(type));
  if (bits === 32) return words.slice(0, countScalars(type));
  const values: Node[] = [];
  for (let start = 0, end = bits * countScalars(type); start < end; start += bits)
    values.push(scalarAt(b, words, start, bits));
  return values;
}

/** All of a scalar or a vector as one node, such as an instruction takes. */
export const joined = (b: Builder, type: Type, values: Values): Node =>
  values.length === 1 && values[0].size > BOOL ? values[0] : b.tuple(toWords(b, type, values));

export const split = (b: Builder, type: Type, whole: Node): Node[] =>
  isScalarType(type) && sizeOfScalar(type) === whole.size ? [whole] : fromWords(b, type, b.words(whole));

/** Whether several elements share a word, and so go through a phi or a choice together. */
export const isPacked = (type: Type): boolean =>
  type.kind === 'vector' && (bitsOf(type.element) === 8 || bitsOf(type.element) === 16);

/** The resource in a buffer pointer then stays uniform, though its offset differs between lanes. */
export const hasPhiPerWord = (type: Type): boolean => isPacked(type) || isBufferPointer(type);
