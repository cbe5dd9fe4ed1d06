/** The numbers that several kinds of record share. */
import { FAST_MATH, FLOAT_PREDICATES, INTEGER_PREDICATES } from '../../build/instructions/arithmetic.js';
import { scalarOf } from '../../build/type-table.js';
import { MOST_ALIGNMENT } from '../../limits.js';
import { Flag, type Opcode } from '../../module.js';
import type { Type } from '../../types.js';
import type { BitRecord } from './record.js';

export enum BlockId {
  Module = 8,
  AttributeLists = 9,
  AttributeGroups = 10,
  Constants = 11,
  Function = 12,
  Identification = 13,
  Symbols = 14,
  Metadata = 15,
  Attachments = 16,
  Types = 17,
  MetadataKinds = 22,
  Strings = 23,
  SyncScopes = 26,
}

// biome-ignore format: These read better with several words to a line.
export const CASTS: readonly Opcode[] = [
  'trunc', 'zext', 'sext', 'fptoui', 'fptosi', 'uitofp', 'sitofp', 'fptrunc', 'fpext', 'ptrtoint', 'inttoptr',
  'bitcast', 'addrspacecast', 'ptrtoaddr',
];

// biome-ignore format: These read better with several words to a line.
const INTEGER_OPERATIONS: readonly Opcode[] = [
  'add', 'sub', 'mul', 'udiv', 'sdiv', 'urem', 'srem', 'shl', 'lshr', 'ashr', 'and', 'or', 'xor',
];
const FLOAT_OPERATIONS: readonly (Opcode | undefined)[] = [
  'fadd',
  'fsub',
  'fmul',
  undefined,
  'fdiv',
  undefined,
  'frem',
];
const FIRST_INTEGER_PREDICATE = 32;

/** Integers and floats share their numbers. */
export const binaryOpcode = (record: BitRecord, at: number, type: Type): Opcode =>
  record.pick(at, scalarOf(type).kind === 'float' ? FLOAT_OPERATIONS : INTEGER_OPERATIONS, 'binary operation');

export const compareOpcode = (predicate: number): Opcode => (predicate < FIRST_INTEGER_PREDICATE ? 'fcmp' : 'icmp');

export function predicateOf(record: BitRecord, at: number): string {
  const number = record.at(at);
  const name =
    number < FIRST_INTEGER_PREDICATE ? FLOAT_PREDICATES[number] : INTEGER_PREDICATES[number - FIRST_INTEGER_PREDICATE];
  if (!name) throw record.damaged(`there is no predicate ${number}`);
  return name;
}

/** The model's flag for each bit, from the lowest. */
const WRAP = [Flag.NoUnsignedWrap, Flag.NoSignedWrap];
const EXACT = [Flag.Exact];
const NON_NEGATIVE = [Flag.NonNegative];
const FLOAT = [
  FAST_MATH,
  Flag.NoNaNs,
  Flag.NoInfinities,
  Flag.NoSignedZeros,
  Flag.Reciprocal,
  Flag.Contract,
  Flag.Approximate,
  Flag.Reassociate,
];

const FLAG_BITS = new Map<Opcode, readonly number[]>([
  ...(['add', 'sub', 'mul', 'shl', 'trunc'] as const).map((opcode) => [opcode, WRAP] as const),
  ...(['udiv', 'sdiv', 'lshr', 'ashr'] as const).map((opcode) => [opcode, EXACT] as const),
  ...(['fneg', 'fadd', 'fsub', 'fmul', 'fdiv', 'frem'] as const).map((opcode) => [opcode, FLOAT] as const),
  ...(['fptrunc', 'fpext', 'fcmp', 'phi', 'select', 'call'] as const).map((opcode) => [opcode, FLOAT] as const),
  ['or', [Flag.Disjoint]],
  ['zext', NON_NEGATIVE],
  ['uitofp', NON_NEGATIVE],
  ['getelementptr', [Flag.InBounds | Flag.NoSignedWrap, Flag.NoSignedWrap, Flag.NoUnsignedWrap]],
]);

export function flagsOf(opcode: Opcode, bits: number): Flag {
  const meanings = bits === 0 ? undefined : FLAG_BITS.get(opcode);
  let flags = Flag.None;
  if (meanings) for (let i = 0; i < meanings.length; i++) if ((bits >> i) & 1) flags |= meanings[i];
  return flags;
}

/** An alignment is stored as its logarithm plus one, and as zero if there is none. */
export function decodeAlignment(record: BitRecord, stored: number): number {
  if (stored <= 31) return stored === 0 ? 0 : 1 << (stored - 1);
  if (2 ** (stored - 1) > MOST_ALIGNMENT) throw record.damaged('an alignment is more than 2^32');
  return 2 ** (stored - 1);
}
