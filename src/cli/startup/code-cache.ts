/**
 * V8's bytecode for each bundle, kept on disk. A cache only saves time, so no failure to read or write it is an error.
 *
 * V8 checks neither the bytecode nor, but for its length, the source that it came from, and damaged bytecode crashes
 * it. So an entry holds the bundle's source and then the bytecode twice, and is used only if both comparisons hold.
 * That costs disk space, but a fraction of the time that loading `node:zlib` or `node:crypto` for a checksum would.
 */
import {
  closeSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cacheFolder, isPrivate, makeCacheFolder } from './cache-folder.js';

const OWNER_ONLY = 0o600;
/** Comparing through one small buffer spares the page faults of a large one. */
const COMPARED_AT_ONCE = 1 << 16;

/** An entry, or one that was being written when its process ended. */
const ENTRY_NAME = /\.bytecode(\.\w+)?$/;
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_TOTAL_BYTES = 128 << 20;

function hash(text: string): string {
  let value = 0;
  for (let at = 0; at < text.length; at++) value = (Math.imul(value, 31) + text.charCodeAt(at)) | 0;
  return (value >>> 0).toString(16);
}

/**
 * Each installed bundle has one entry for each Node that runs it, which an upgrade replaces. Node's options count too,
 * since V8 refuses bytecode made under other flags. Undefined if there is no cache.
 */
export function entryPath(bundle: string, flags: readonly string[]): string | undefined {
  const folder = cacheFolder();
  const { versions, platform, arch, execPath, execArgv, env } = process;
  const setting = hash([bundle, execPath, versions.node, env.NODE_OPTIONS, ...flags, ...execArgv].join('\n'));
  return folder && join(folder, `${basename(bundle, '.cjs')}-${versions.v8}-${platform}-${arch}-${setting}.bytecode`);
}

function fileMatches(file: number, position: number, expected: Uint8Array): boolean {
  const buffer = Buffer.allocUnsafeSlow(COMPARED_AT_ONCE);
  for (let done = 0; done < expected.length; ) {
    const count = readSync(file, buffer, 0, Math.min(buffer.length, expected.length - done), position + done);
    if (count === 0 || buffer.compare(expected, done, done + count, 0, count) !== 0) return false;
    done += count;
  }
  return true;
}

function readBytecode(file: number, source: Uint8Array): Uint8Array | undefined {
  const stats = fstatSync(file);
  const size = (stats.size - source.length) / 2;
  if (!isPrivate(stats) || size <= 0 || !Number.isInteger(size) || !fileMatches(file, 0, source)) return undefined;
  const bytecode = Buffer.allocUnsafeSlow(size);
  const isWhole = readSync(file, bytecode, 0, size, source.length) === size;
  return isWhole && fileMatches(file, source.length + size, bytecode) ? bytecode : undefined;
}

/** The bytecode, if the entry is undamaged and was made from this source. */
export function readEntry(path: string, source: Uint8Array): Uint8Array | undefined {
  try {
    const file = openSync(path, 'r');
    try {
      return readBytecode(file, source);
    } finally {
      closeSync(file);
    }
  } catch {
    return undefined;
  }
}

export function removeEntry(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Another run has removed it, or the folder is read-only.
  }
}

function removeOldEntries(folder: string): void {
  const entries = readdirSync(folder).flatMap((name) => {
    const stats = ENTRY_NAME.test(name) && statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { path: join(folder, name), size: stats.size, age: Date.now() - stats.mtimeMs } : [];
  });
  let total = 0;
  for (const { path, size, age } of entries.sort((a, b) => a.age - b.age)) {
    total += size;
    if (age > MAX_AGE_MS || total > MAX_TOTAL_BYTES) removeEntry(path);
  }
}

/** The entry appears whole or not at all. `makeBytecode` is slow, so it is called only once there is a file for it. */
export function writeEntry(path: string, source: Uint8Array, makeBytecode: () => Uint8Array): void {
  const temporary = `${path}.${Math.random().toString(36).slice(2)}`;
  try {
    if (!makeCacheFolder(dirname(path))) return;
    const file = openSync(temporary, 'wx', OWNER_ONLY);
    try {
      const bytecode = makeBytecode();
      for (const bytes of [source, bytecode, bytecode]) writeFileSync(file, bytes);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
    removeOldEntries(dirname(path));
  } catch {
    removeEntry(temporary);
  }
}
