/** Parses the ARGs of `run`. What an ARG means depends on the kernel, which is read later. */

import { product } from '../../array/array.js';
import { holds, type NumberType, type Numeric, TYPES, typeNamed } from '../../array/elements.js';
import type { Fill } from '../../array/fill.js';
import { MAX_DIMENSIONS } from '../../array/npy.js';
import { viewOf } from '../../core/bytes/byte-source.js';
import { alignUp } from '../../core/numbers.js';

/** A number of a struct, or the only one of a value. */
export interface Field {
  readonly type: NumberType;
  readonly offset: number;
}

export interface NpyPath {
  readonly path: string;
  /** The file's 16-bit integers are the bits of bfloat16 numbers. */
  readonly isBfloat: boolean;
}

export type Meaning =
  /** A bigint if it is written as an integer. */
  | { readonly kind: 'number'; readonly value: Numeric; readonly looksLikeBits: boolean }
  | { readonly kind: 'value'; readonly bytes: Uint8Array; readonly fields: readonly Field[] }
  | { readonly kind: 'lds'; readonly size: number }
  | { readonly kind: 'null' }
  | ({ readonly kind: 'file' } & NpyPath)
  | {
      readonly kind: 'new';
      readonly type: NumberType;
      readonly shape: readonly number[];
      readonly fill: Fill;
    };

export type WrittenArgument = Meaning & {
  readonly text: string;
  /** The parameter's name, or its number from 1. */
  readonly name: string | undefined;
  /** Where to save the buffer. */
  readonly output: string | undefined;
};

const NAMED = /^([\w$]+)=(.+)$/s;
const NPY = /\.npy$/i;
/** The first part is a file or a new buffer, so that a colon elsewhere in a path is no separator. */
const SAVED = /^(.+?\.npy|\w+\[[^\]]*\](?:=[^:]*)?):(.+\.npy)$/is;
const NEW_BUFFER = /^(\w+)\[([^\]]*)\](?:=([^:]*))?$/;
const RANDOM = /^random(?:\((.*)\))?$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|\d+)$/i;
const FLOAT = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const SPECIAL_FLOATS = new Map(Object.entries({ inf: Infinity, '+inf': Infinity, '-inf': -Infinity, nan: NaN }));

/** A bigint if it is written as an integer. Undefined if it is no number. */
export function parseNumber(text: string): Numeric | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits) return sign === '-' ? -BigInt(digits) || -0 : BigInt(digits);
  return FLOAT.test(text) && Number.isFinite(Number(text)) ? Number(text) : SPECIAL_FLOATS.get(text.toLowerCase());
}

/** For a float, such a number could mean its bits or its value. */
const looksLikeBits = (text: string): boolean => /^[-+]?0[xb]/i.test(text.trim());

/** It may be written as `1e9`. */
export function parseCount(text: string): number | undefined {
  const count = Number(parseNumber(text.trim()));
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

/**
 * Parses the size of a grid or a work-group, or a position in one. Undefined unless it is one to three integers of
 * `least` or more.
 */
export function parseSizes(text: string, least: number): number[] | undefined {
  const values = text.split(',').map((each) => parseCount(each) ?? -1);
  return values.length <= 3 && values.every((value) => value >= least) ? values : undefined;
}

export function parseNpyPath(text: string): NpyPath {
  const isBfloat = text.startsWith('bf16:');
  return { path: isBfloat ? text.slice('bf16:'.length) : text, isBfloat };
}

type Fail = (problem: string) => never;

const parseType = (name: string, fail: Fail): NumberType =>
  typeNamed(name) ?? fail(`'${name}' is no type; use ${Object.keys(TYPES).join(', ')}`);

function parseElement(type: NumberType, text: string, fail: Fail): Numeric {
  const value = parseNumber(text.trim()) ?? fail(`'${text}' is no number`);
  if (type.kind === 'float' && looksLikeBits(text)) fail(`write ${type.name} in decimal, or its bits with bytes:`);
  return holds(type, value) ? value : fail(`${type.name} cannot hold ${text}`);
}

/** A number without a type has that of the one before it. They are laid out as a C struct. */
function parseFields(text: string, fail: Fail): Meaning {
  let [type, end, alignment] = [TYPES.u8, 0, 1];
  const fields = text.split(',').map((item) => {
    const colon = item.indexOf(':');
    if (colon >= 0) type = parseType(item.slice(0, colon).trim(), fail);
    const offset = alignUp(end, type.size);
    end = offset + type.size;
    alignment = Math.max(alignment, type.size);
    return { type, offset, value: parseElement(type, item.slice(colon + 1), fail) };
  });
  const bytes = new Uint8Array(alignUp(end, alignment));
  for (const field of fields) field.type.write(viewOf(bytes), field.offset, field.value);
  return { kind: 'value', bytes, fields };
}

function parseNewBuffer([, name, sizes, values]: RegExpExecArray, fail: Fail): Meaning {
  const type = parseType(name, fail);
  const shape = sizes.split(',').map((size) => parseCount(size) ?? fail(`'${size}' is no number of elements`));
  if (shape.length > MAX_DIMENSIONS) fail(`a buffer may have ${MAX_DIMENSIONS} dimensions`);
  const count = product(shape);
  if (values === 'arange') {
    if (count > 0 && !holds(type, count - 1)) fail(`${type.name} cannot hold ${count - 1}`);
    return { kind: 'new', type, shape, fill: values };
  }
  const [isRandom, written = '0'] = RANDOM.exec(values ?? '') ?? [];
  if (isRandom) {
    const seed = parseCount(written) ?? Number.POSITIVE_INFINITY;
    if (seed >= 2 ** 32) fail(`a seed is a whole number below 2^32, not '${written}'`);
    return { kind: 'new', type, shape, fill: { seed } };
  }
  const fill = values?.split(',').map((each) => parseElement(type, each, fail)) ?? [];
  if (fill.length > 1 && fill.length !== count) fail(`give one number or all ${count}, not ${fill.length}`);
  return { kind: 'new', type, shape, fill };
}

function parseMeaning(text: string, fail: Fail): Meaning {
  if (text === 'null') return { kind: 'null' };
  const value = parseNumber(text);
  if (value !== undefined) return { kind: 'number', value, looksLikeBits: looksLikeBits(text) };
  const buffer = NEW_BUFFER.exec(text);
  if (buffer) return parseNewBuffer(buffer, fail);
  if (NPY.test(text)) return { kind: 'file', ...parseNpyPath(text) };
  if (/(\.npy|\](=.*)?):/i.test(text)) fail('a buffer is saved to a file whose name ends in .npy');
  const [, prefix, rest] = /^(\w+):(.*)$/.exec(text) ?? [];
  if (prefix === 'lds') return { kind: 'lds', size: parseCount(rest) ?? fail('lds: takes a number of bytes') };
  if (prefix === 'bytes') {
    if (!/^([\da-f]{2})+$/i.test(rest)) fail('bytes: takes two hexadecimal digits for each byte');
    return {
      kind: 'value',
      bytes: Uint8Array.from(rest.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16)),
      fields: [],
    };
  }
  if (prefix) return parseFields(text, fail);
  return fail('expected a number, a .npy file, a buffer such as f32[1024], a value such as u32:7, lds:BYTES or null');
}

export function parseArgument(text: string, fail: Fail): WrittenArgument {
  const [, name, unnamed = text] = NAMED.exec(text) ?? [];
  const [, given = unnamed, output] = SAVED.exec(unnamed) ?? [];
  return { ...parseMeaning(given, fail), text, name, output };
}
