/** `run --expect`: the arrays that buffers must equal afterwards. */

import type { BufferArgument, Call } from '../../api/launch/call.js';
import { type NpyPath, parseNpyPath } from '../../api/launch/syntax.js';
import { asBfloat, formatShape, type NdArray, numberCount } from '../../array/array.js';
import { type Comparison, compareArrays, type Tolerance } from '../../array/compare.js';
import { TYPES } from '../../array/elements.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { refuse } from '../command.js';
import { loadArray } from './arrays.js';

export interface WrittenExpectation extends NpyPath {
  readonly name: string;
}

export interface Expectation {
  readonly buffer: BufferArgument;
  readonly path: string;
  readonly expected: NdArray;
}

export type Verdict = Expectation & Comparison;

/** The most bytes that a typed array can hold. */
const MAX_BYTES = 2 ** 32;

export function parseExpectation(text: string): WrittenExpectation {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? refuse(`--expect takes NAME=FILE.npy, not '${text}'`);
  return { name, ...parseNpyPath(path) };
}

/** It is read before the launch, so that a wrong file does not cost a long run. */
export function loadExpectation(call: Call, written: WrittenExpectation): Expectation {
  const buffer = call.buffer(written.name);
  const stored = loadArray(written, MAX_BYTES);
  const expected = (buffer.array.type === TYPES.bf16 && asBfloat(stored)) || stored;
  if (numberCount(expected) === numberCount(buffer.array)) return { buffer, path: written.path, expected };
  const sizes = `it holds ${formatShape(expected)}, but the buffer ${written.name} is ${formatShape(buffer.array)}`;
  throw new InputError(printable(`${written.path}: ${sizes}`));
}

export const judge = (expectation: Expectation, tolerance: Tolerance): Verdict => ({
  ...expectation,
  ...compareArrays(expectation.buffer.array, expectation.expected, tolerance),
});
