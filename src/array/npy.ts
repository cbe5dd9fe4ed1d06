/** NumPy's `.npy` files, versions 1 to 3, as `numpy.lib.format` describes them. */

import { type ByteSource, peek, viewOf } from '../core/bytes/byte-source.js';
import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { alignUp } from '../core/numbers.js';
import { byteStringBytes, hasPrefix, utf8Text } from '../core/text/text.js';
import { type NdArray, numberShape, product } from './array.js';
import { type NumberType, TYPES, typeOfSize } from './elements.js';

const MAGIC = '\x93NUMPY';
const ZIP_MAGIC = 'PK\x03\x04';
/** The header's length follows the magic and two bytes of version. */
const LENGTH_AT = MAGIC.length + 2;
const DATA_ALIGNMENT = 64;
/** The header of a numeric array takes about a hundred bytes. */
const MAX_HEADER_BYTES = 2 ** 16;
export const MAX_DIMENSIONS = 64;

type Fail = (cause: string) => never;
type DataType = Pick<NdArray, 'type' | 'meaning'>;

const KINDS: Readonly<Record<string, NumberType['kind']>> = { i: 'signed', u: 'unsigned', f: 'float' };

function dataTypeOf(letter: string, size: number): DataType | undefined {
  if (letter === 'b') return size === 1 ? { type: TYPES.u8, meaning: 'boolean' } : undefined;
  const type = letter === 'c' ? typeOfSize('float', size / 2) : typeOfSize(KINDS[letter], size);
  return type && (letter === 'c' ? { type, meaning: 'complex' } : { type });
}

/** NumPy has no bfloat16, so its bits go as `uint16`. */
function descriptorOf({ type, meaning }: DataType): string {
  if (meaning) return meaning === 'boolean' ? '|b1' : `<c${2 * type.size}`;
  const letter = type === TYPES.bf16 ? 'u' : Object.keys(KINDS).find((each) => KINDS[each] === type.kind);
  return `${type.size === 1 ? '|' : '<'}${letter}${type.size}`;
}

/** The header is a Python dictionary. Python 2 wrote an `L` after a long integer. */
function parseHeader(text: string, fail: Fail) {
  const entry = (key: string, value: RegExp) =>
    new RegExp(`['"]${key}['"]\\s*:\\s*${value.source}`).exec(text)?.[1] ?? fail(`its header has no valid '${key}'`);
  const descriptor = entry('descr', /(\[|['"][^'"]*)/);
  if (descriptor === '[') fail('it holds records, not numbers; save their bytes with .view(numpy.uint8)');
  const [, order, letter, size] = /^.([<>|=]?)(\w)(\d+)$/.exec(descriptor) ?? [];
  const advice = letter === 'V' && size === '2' ? '; save bfloat16 with .view(numpy.uint16)' : '';
  const dataType =
    dataTypeOf(letter, Number(size)) ??
    fail(`its dtype '${descriptor.slice(1)}' is no type of number that a GPU has${advice}`);
  const sizes = entry('shape', /\(([\d\s,L]*)\)/).replace(/,\s*$/, '');
  const shape = sizes.trim() === '' ? [] : sizes.split(',').map((each) => Number(/^\s*(\d+)L?\s*$/.exec(each)?.[1]));
  if (shape.length > MAX_DIMENSIONS || !shape.every(Number.isSafeInteger)) fail("its header has no valid 'shape'");
  return {
    layout: { ...dataType, shape },
    isBigEndian: order === '>',
    isColumnMajor: entry('fortran_order', /(True|False)\b/) === 'True',
  };
}

function swapBytes(bytes: Uint8Array, size: number): void {
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

function toRowMajor(bytes: Uint8Array, shape: readonly number[]): Uint8Array {
  const result = new Uint8Array(bytes.length);
  const size = bytes.length / product(shape);
  const strides = shape.map((_, axis) => size * product(shape.slice(0, axis)));
  const indices = shape.map(() => 0);
  for (let from = 0, to = 0; to < result.length; ) {
    for (let i = 0; i < size; i++) result[to++] = bytes[from + i];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      from += strides[axis];
      if (++indices[axis] < shape[axis]) break;
      from -= strides[axis] * shape[axis];
      indices[axis] = 0;
    }
  }
  return result;
}

function locateHeader(source: ByteSource, fail: Fail): { start: number; end: number } {
  const head = peek(source, 0, LENGTH_AT + 4);
  if (hasPrefix(head, ZIP_MAGIC)) fail('a zip archive such as .npz; save each array on its own with numpy.save');
  if (!hasPrefix(head, MAGIC)) fail('not a .npy file');
  if (head.length < LENGTH_AT + 4) fail('it ends within its header');
  const [major, minor] = head.subarray(MAGIC.length);
  if (major < 1 || major > 3 || minor !== 0) fail(`it has version ${major}.${minor} of the format, not 1.0 to 3.0`);
  const length = major === 1 ? viewOf(head).getUint16(LENGTH_AT, true) : viewOf(head).getUint32(LENGTH_AT, true);
  const start = LENGTH_AT + (major === 1 ? 2 : 4);
  if (start + length > source.size) fail('it ends within its header');
  if (length > MAX_HEADER_BYTES) fail(`its header of ${length} bytes is not that of an array of numbers`);
  return { start, end: start + length };
}

/**
 * Gives the array in memory of its own, little-endian and in row-major order however it was saved.
 * A fault is an `InputError` that names the file.
 */
export function readNpy(name: string, source: ByteSource, maxBytes = Number.POSITIVE_INFINITY): NdArray {
  const fail: Fail = (cause) => {
    throw new InputError(printable(`${name}: ${cause}`));
  };
  const { start, end } = locateHeader(source, fail);
  const { layout, isBigEndian, isColumnMajor } = parseHeader(utf8Text(source.read(start, end - start)), fail);
  const size = layout.type.size * product(numberShape(layout));
  if (size !== source.size - end) fail(`its header describes ${size} bytes of data, but ${source.size - end} follow`);
  if (size > maxBytes) fail(`its data takes ${size} bytes, and there is room for ${maxBytes}`);
  const stored = source.read(end, size);
  // A read from a file has memory to itself, and only a view of the source's own needs a copy.
  const isOwn = stored.length === stored.buffer.byteLength;
  const bytes = isColumnMajor ? toRowMajor(stored, layout.shape) : isOwn ? stored : new Uint8Array(stored);
  if (isBigEndian) swapBytes(bytes, layout.type.size);
  return { ...layout, bytes };
}

/** The fewest bytes of data that a file of this size can have. */
export const leastNpyData = (fileSize: number): number => Math.max(fileSize - (LENGTH_AT + 4 + MAX_HEADER_BYTES), 0);

/** The header and the data of a file of version 1. */
export function writeNpy(array: NdArray): Uint8Array[] {
  const shape = array.shape.length === 1 ? `${array.shape[0]},` : array.shape.join(', ');
  const dictionary = `{'descr': '${descriptorOf(array)}', 'fortran_order': False, 'shape': (${shape}), }`;
  const start = `${MAGIC}\x01\0\0\0${dictionary}`;
  const header = byteStringBytes(`${start.padEnd(alignUp(start.length + 1, DATA_ALIGNMENT) - 1)}\n`);
  viewOf(header).setUint16(LENGTH_AT, header.length - LENGTH_AT - 2, true);
  return [header, array.bytes];
}
