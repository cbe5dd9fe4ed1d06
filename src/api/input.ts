import type { SourceFile } from '../asm/options.js';
import { type ByteSource, bytesSource, readAll } from '../core/bytes/byte-source.js';
import { InputError } from '../core/errors.js';
import { utf8Bytes } from '../core/text/text.js';

type Contents = string | Uint8Array | ByteSource;

/** A file's contents, alone or with a name for messages. A `ByteSource` is read only where it is needed. */
export type Input = Contents | { readonly name: string; readonly contents: Contents };

export interface NamedSource {
  readonly name: string;
  readonly contents: ByteSource;
}

/** A subclass such as Node's `Buffer` would slow every loop that scans bytes. */
export const plainBytes = ({ buffer, byteOffset, byteLength }: Uint8Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** The parsers trust that a read gives all that was asked for. */
const checked = (name: string, source: ByteSource): ByteSource => ({
  size: source.size,
  read(offset, size) {
    const bytes = source.read(offset, size);
    if (bytes.length === size) return plainBytes(bytes);
    throw new InputError(`${name}: reading ${size} bytes at offset ${offset} gave ${bytes.length}`);
  },
});

export function toSource(input: Input, name = '<input>'): NamedSource {
  if (typeof input === 'string') return { name, contents: bytesSource(utf8Bytes(input)) };
  if (ArrayBuffer.isView(input)) return { name, contents: bytesSource(plainBytes(input)) };
  if (typeof input === 'object' && input !== null) {
    if ('contents' in input) return toSource(input.contents, input.name ?? name);
    if (typeof input.read === 'function') return { name, contents: checked(name, input) };
  }
  throw new TypeError('an input is a string, a Uint8Array, a { size, read } or a { name, contents }');
}

export function toFile(input: Input, defaultName?: string): SourceFile {
  const { name, contents } = toSource(input, defaultName);
  return { name, bytes: readAll(contents) };
}

const isList = (inputs: Input | readonly Input[]): inputs is readonly Input[] => Array.isArray(inputs);

export const toFiles = (inputs: Input | readonly Input[]): SourceFile[] =>
  isList(inputs) ? inputs.map((input, index) => toFile(input, `<input ${index + 1}>`)) : [toFile(inputs)];
