/** Reads input files, and tells whether two paths lead to one file. */
import { type BigIntStats, closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { type ByteSource, bytesSource } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';

/** The name that stands for standard input or output. */
export const STANDARD_STREAM = '-';

/** Turns a system error into an `InputError` that names the file. */
export function attempt<T>(action: string, path: string, body: () => T): T {
  try {
    return body();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    const reason = getSystemErrorMap().get('errno' in error ? Number(error.errno) : 0)?.[1] ?? error.message;
    throw new InputError(printable(`cannot ${action} ${path}: ${reason}`));
  }
}

/** The name of an input in messages. */
export const inputName = (path: string): string => (path === STANDARD_STREAM ? '<stdin>' : path);

/** A plain `Uint8Array`, since a `Buffer` among them would slow every scanning loop. */
export function readInput(path: string): Uint8Array {
  const buffer = attempt('read', inputName(path), () => readFileSync(path === STANDARD_STREAM ? 0 : path));
  return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);
}

export interface OpenFile extends ByteSource {
  close(): void;
}

/** The most that one call of `readSync` takes is just under 2 GiB. */
const LARGEST_READ = 2 ** 30;
/** The most bytes that a typed array can hold. */
const LARGEST_PART = 2 ** 32;

/** Opens a file for positioned reads. A pipe cannot be read that way, so it is read whole. */
export function openInput(path: string): OpenFile {
  const name = inputName(path);
  const descriptor = path === STANDARD_STREAM ? 0 : attempt('read', name, () => openSync(path, 'r'));
  const close = () => {
    if (descriptor !== 0) closeSync(descriptor);
  };
  const status = fstatSync(descriptor);
  if (!status.isFile()) return { ...bytesSource(readInput(path)), close };

  function read(offset: number, size: number): Uint8Array {
    if (size > LARGEST_PART) throw new InputError(`cannot read ${name}: the part at offset ${offset} is over 4 GiB`);
    // Every byte is about to be read, so none needs clearing.
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(size).buffer);
    for (let done = 0; done < size; ) {
      const wanted = Math.min(size - done, LARGEST_READ);
      const count = attempt('read', name, () => readSync(descriptor, bytes, done, wanted, offset + done));
      if (count === 0) throw new InputError(`cannot read ${name}: it became shorter while it was read`);
      done += count;
    }
    return bytes;
  }
  return { size: status.size, read, close };
}

/** Undefined unless the path leads to a regular file. Any fault shows when the file is read or written. */
function regularFile(path: string): BigIntStats | undefined {
  try {
    const status = statSync(path, { bigint: true, throwIfNoEntry: false });
    return status?.isFile() ? status : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a file during a search along a path. Undefined if there is no such file. */
export const readIfPresent = (path: string): Uint8Array | undefined => regularFile(path) && readInput(path);

export const totalSize = (paths: readonly string[]): number =>
  paths.reduce((sum, path) => sum + Number(regularFile(path)?.size ?? 0), 0);

export const permissionsOf = (path: string): number => Number(regularFile(path)?.mode ?? 0o666) & 0o777;

/** A key that is equal for all paths to one file, including through links. `-` is the file behind standard input. */
export function fileIdentity(path: string): string {
  const status = path === STANDARD_STREAM ? fstatSync(0, { bigint: true }) : regularFile(path);
  return status ? `${status.dev}:${status.ino}` : resolve(path);
}
