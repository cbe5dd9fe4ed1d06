/**
 * What an intrinsic is given, and how its types are written. A signature is `result <- parameter…`, where each is
 *
 *     i32 f16 bf16 v4f32 p3   that type, as the names of intrinsics spell it
 *     I J    integers or vectors of them        F G   floats or vectors of them
 *     P Q    pointers                           T U   any type of a value
 *     B      i1, or a vector of it              {a,b} a struct
 *     #i32   a constant of that type            *     anything, and `...` any number of those
 *
 * One letter is one type throughout. Several signatures may stand between bars.
 */
import type { Instruction } from '../../../llvm-ir/module.js';
import type { ScalarType, Type } from '../../../llvm-ir/types.js';
import type { Builder } from '../../ir/builder.js';
import type { Node } from '../../ir/node.js';
import type { Translation } from '../translation.js';
import { elementOf, type Values } from '../values.js';

export interface Call {
  readonly t: Translation;
  readonly b: Builder;
  /** Without `llvm.` and the suffixes for its types. */
  readonly name: string;
  readonly instruction: Instruction;
  readonly type: Type;
  readonly types: readonly Type[];
  readonly args: readonly Values[];
}

/** It may throw a `MissingOperation`, as the builder does for an instruction that the GPU lacks. */
export type Handler = (call: Call) => Values;

export type Intrinsic = readonly [signature: string, handler: Handler];

/** By name, without `llvm.`. */
export type Intrinsics = Readonly<Record<string, Intrinsic>>;

/** For each element. `type` is that of the first argument's elements, and a scalar argument serves every element. */
export const lanewise =
  (compute: (call: Call, type: ScalarType, ...args: Node[]) => Node): Handler =>
  (call) => {
    const type = elementOf(call.types[0]);
    return call.args[0].map((_, i) =>
      compute(call, type, ...call.args.map((values) => values[values.length > 1 ? i : 0])),
    );
  };

/** An argument that the signature marks with `#`, as an unsigned word. */
export const immediate = ({ args, types }: Call, at: number): number =>
  types[at].kind === 'integer' && types[at].bits === 1 ? -args[at][0].imm : args[at][0].imm >>> 0;

function mangled(type: Type): string {
  if (type.kind === 'vector') return `v${type.count}${mangled(type.element)}`;
  if (type.kind === 'float') return type.name === 'bfloat' ? 'bf16' : `f${type.bits}`;
  return type.kind === 'integer' ? `i${type.bits}` : type.kind === 'pointer' ? `p${type.space}` : type.kind;
}

const KINDS: Readonly<Record<string, string>> = {
  I: 'integer',
  J: 'integer',
  B: 'integer',
  F: 'float',
  G: 'float',
  P: 'pointer',
  Q: 'pointer',
};

function fits(word: string, type: Type, bound: Map<string, Type>): boolean {
  if (word === '*') return true;
  if (word[0] === '{') {
    const members = word.slice(1, -1).split(',');
    return (
      type.kind === 'struct' &&
      type.fields?.length === members.length &&
      type.fields.every((field, i) => fits(members[i], field, bound))
    );
  }
  if (word.length > 1) return word === mangled(type);
  const known = bound.get(word);
  if (known) return known === type || mangled(known) === mangled(type);
  bound.set(word, type);
  const element = word === 'P' || word === 'Q' ? type : elementOf(type);
  if (word === 'B') return mangled(element) === 'i1';
  return KINDS[word] ? element.kind === KINDS[word] : ['integer', 'float', 'pointer'].includes(element.kind);
}

interface Signature {
  readonly result: string;
  readonly parameters: readonly string[];
  /** Any number of parameters may follow. */
  readonly isOpen: boolean;
  readonly immediates: readonly number[];
}

function parseSignature(text: string): Signature {
  const [result, ...words] = text.replace('<-', ' ').split(' ').filter(Boolean);
  const isOpen = words.at(-1) === '...';
  if (isOpen) words.pop();
  const immediates = words.flatMap((word, i) => (word[0] === '#' ? i : []));
  return { result, parameters: words.map((word) => word.replace('#', '')), isOpen, immediates };
}

/** The keys come from the tables, so there are only so many. */
const parsedSignatures = new Map<string, readonly Signature[]>();

/** Gives the positions of the arguments that must be constants, or undefined if the types are not the intrinsic's. */
export function matchSignature(text: string, result: Type, types: readonly Type[]): readonly number[] | undefined {
  const choices = parsedSignatures.get(text) ?? text.split('|').map(parseSignature);
  parsedSignatures.set(text, choices);
  return choices.find((choice) => {
    const { parameters } = choice;
    if (choice.isOpen ? types.length < parameters.length : types.length !== parameters.length) return false;
    const bound = new Map<string, Type>();
    return fits(choice.result, result, bound) && parameters.every((word, i) => fits(word, types[i], bound));
  })?.immediates;
}
