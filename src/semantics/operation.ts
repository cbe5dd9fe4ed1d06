/** The types and helpers with which operations are defined. */
import type { Modifiers, Op } from '../isa/instruction.js';
import type { InstructionSet } from '../isa/instruction-set.js';
import type { Environment } from './float/formats.js';
import { Long } from './lanes/long.js';
import { Bool, Word } from './lanes/word.js';

export interface Context extends Environment {
  readonly isa: InstructionSet;
  readonly modifiers: Modifiers;
  /** The number of this lane. */
  readonly lane: Word;
  /** A mask with the bits of the lanes whose numbers are lower. */
  readonly lanesBelow: Long;
  /** A source's register as another lane has it, active or not. */
  sourceIn(lane: Word, source: number): Word;
  /** Whether two sources are one register. */
  areSame(source: number, other: number): boolean;
  isActive(lane: Word): Bool;
  /** Each active lane sends `value` to a lane. This gives what arrives from the highest sender, or zero. */
  send(value: Word, to: Word): Word;
  /** Lane 0 if none is active. */
  firstActiveLane(): Word;
  /** Declines a form whose result on the hardware is not known. */
  unsupported(what: string): never;
}

/**
 * The words of each source, with `neg` and `abs` applied. After the instruction's own come the old value of a result
 * that is also read, and then the implicit sources. A 16-bit value is in the low half of a word whose high half may
 * hold anything, and so may a 16-bit result. A condition is one word of all ones or all zeros.
 */
export type Sources = readonly (readonly Word[])[];

export type Value = Word | Long | Bool;

/** The results in order, then any source that is also written, and then the implicit results. */
export type Results = Value | readonly Value[];

export type Operation = (sources: Sources, context: Context) => Results;

/** A table of operations, or of other things by operation. */
export type ByOp<T = Operation> = Readonly<Record<Op, T>>;

export function wordsOf(results: Results): Word[] {
  if (results instanceof Word) return [results];
  if (results instanceof Long) return results.words;
  return results instanceof Bool ? [results.mask] : ([] as Word[]).concat(...results.map(wordsOf));
}

/** An operation on sources of one word each. */
export const onWords =
  (compute: (...words: Word[]) => Results): Operation =>
  (sources) =>
    compute(...sources.map(([first]) => first));

export const longOf = ([low, high]: readonly Word[]): Long => new Long(low, high ?? 0);

/** An operation on 64-bit sources. One of 32 bits is the low word. */
export const onLongs =
  (compute: (...longs: Long[]) => Results): Operation =>
  (sources) =>
    compute(...sources.map(longOf));

/** The same operation with its sources in another order. */
const reordered =
  (operation: Operation, ...order: number[]): Operation =>
  (sources, context) =>
    operation(
      sources.map((source, i) => sources[order[i]] ?? source),
      context,
    );

export const reversed = (operation: Operation): Operation => reordered(operation, 1, 0);

export const packHalves = (low: Word, high: Word): Word => low.and(0xffff).or(high.shl(16));

/** Joins fields of one width, the first in the lowest bits. */
export const packFields = (fields: readonly Word[], width: number): Word =>
  fields.map((field, i) => field.field(0, width).shl(i * width)).reduce((a, b) => a.or(b));

export const fieldsOf = (bits: Word, width: number, signed = false): Word[] =>
  Array.from({ length: 32 / width }, (_, i) => bits.field(i * width, width, signed));

/** Joins the tables that `make` gives for each entry, such as one for each type. */
export const forEach = <V, T = Operation>(
  entries: Readonly<Record<string, V>>,
  make: (name: string, value: V) => ByOp<T>,
): ByOp<T> => Object.assign({}, ...Object.entries(entries).map(([name, value]) => make(name, value)));

export const forAll = <K, T = Operation>(keys: readonly K[], make: (key: K) => ByOp<T>): ByOp<T> =>
  Object.assign({}, ...keys.map(make));

/** The letter of an integer type, and whether it is signed. */
export const SIGNS = { u: false, i: true } as const;
