/** LLVM's offload binary, as `llvm-offload-binary` writes it: an image with a table of named strings. */
import { type ByteSource, peek } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { byteString } from '../../core/text/text.js';
import { Fields } from '../../elf/fields.js';
import type { Range } from './member.js';

export const OFFLOAD_BINARY_MAGIC = '\x10\xff\x10\xad';
const VERSION = 1;
const HEADER_SIZE = 32;
const ENTRY_SIZE = 40;
const STRING_PAIR_SIZE = 16;
const MOST_STRINGS = 1024;
/** More than any triple or target ID needs. Other values are not used. */
const LONGEST_STRING = 256;

export interface OffloadBinary {
  readonly size: number;
  readonly image: Range;
  readonly triple: string | undefined;
  readonly target: string | undefined;
}

/** Reads the offload binary that starts `source`. */
export function readOffloadBinary(source: ByteSource): OffloadBinary {
  let { size } = source;
  function check(what: string, offset: number, length: number): void {
    if (offset + length > size) throw new InputError(`the offload binary's ${what} runs past its end`);
  }
  function record(what: string, offset: number, length: number): Fields {
    check(what, offset, length);
    return new Fields(source.read(offset, length));
  }
  function string(offset: number): string {
    check('string table', offset, 1);
    return byteString(peek(source, offset, LONGEST_STRING)).split('\0', 1)[0];
  }

  const header = record('header', 0, HEADER_SIZE);
  if (header.u32(4) !== VERSION) throw new InputError(`the offload binary has the unknown version ${header.u32(4)}`);
  const stated = header.size(8);
  if (stated > size) throw new InputError(`the offload binary claims to take ${stated} bytes, where ${size} remain`);
  size = stated;

  const entry = record('entry', header.size(16), ENTRY_SIZE);
  const image = { offset: entry.size(24), size: entry.size(32) };
  check('image', image.offset, image.size);
  const count = entry.size(16);
  if (count > MOST_STRINGS) throw new InputError(`the offload binary claims ${count} strings`);
  const pairs = record('string table', entry.size(8), count * STRING_PAIR_SIZE);
  const strings = new Map<string, string>();
  for (let at = 0; at < count * STRING_PAIR_SIZE; at += STRING_PAIR_SIZE) {
    strings.set(string(pairs.size(at)), string(pairs.size(at + 8)));
  }
  return { size, image, triple: strings.get('triple'), target: strings.get('arch') };
}

const ALIGNMENT = 8;

/** The binary with another image. It never shrinks, since a reader finds the next one by its size. */
export function replaceOffloadImage(binary: Uint8Array, image: Uint8Array): Uint8Array {
  const fields = new Fields(binary);
  const entry = fields.size(16);
  const [offset, size] = [fields.size(entry + 24), fields.size(entry + 32)];
  const isLast = binary.length - offset - size < ALIGNMENT;
  const start = isLast || image.length <= size ? offset : Math.ceil(binary.length / ALIGNMENT) * ALIGNMENT;
  const result = new Uint8Array(Math.max(binary.length, Math.ceil((start + image.length) / ALIGNMENT) * ALIGNMENT));
  result.set(binary);
  result.fill(0, offset, offset + size).set(image, start);
  const view = new DataView(result.buffer);
  view.setBigUint64(8, BigInt(result.length), true);
  view.setBigUint64(entry + 24, BigInt(start), true);
  view.setBigUint64(entry + 32, BigInt(image.length), true);
  return result;
}
