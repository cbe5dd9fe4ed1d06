/** Finds and reads files. A file's name is its path, or its URI if it has none. The editor's buffers win over the disk. */
import { readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { utf8Text } from '../core/text/text.js';
import type { SourceFile } from '../language/project.js';
import { LARGEST_SOURCE } from '../language/source-file.js';

/** Treats a file that cannot be read as missing, as the commands do. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error && 'code' in error) return undefined;
    throw error;
  }
}

/** Undefined for a pipe or a device, since reading one might never end. */
function regularFile(path: string): Stats | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}

const realPath = (name: string): string => attempt(() => realpathSync.native(name)) ?? name;

/** A string that changes whenever the file does. */
function stampOf(path: string): string | undefined {
  const stats = regularFile(path);
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

/**
 * Gives the name of the file that `.include` means. It looks as `check` does: in `folders`, of which the first is the
 * working directory, and then beside the file that has the directive.
 */
export function findInclude(
  wanted: string,
  from: string,
  folders: readonly string[],
  buffers: readonly string[],
): string | undefined {
  for (const folder of [...folders, ...(isAbsolute(from) ? [dirname(from)] : [])]) {
    const path = resolve(folder, wanted);
    if (buffers.includes(path)) return path;
    if (!regularFile(path)) continue;
    const real = realPath(path);
    return buffers.find((name) => realPath(name) === real) ?? path;
  }
  return undefined;
}

export const readBytes = (path: string): Uint8Array | undefined => attempt(() => readFileSync(path));

/** Returns the same object until the file changes, so that results which are cached for it stay valid. */
export class DiskCache {
  private readonly known = new Map<string, { stamp: string | undefined; file: SourceFile }>();

  read(name: string): SourceFile | undefined {
    const stamp = stampOf(name);
    const known = this.known.get(name);
    if (known && known.stamp === stamp) return known.file;
    const bytes = (regularFile(name)?.size ?? Number.POSITIVE_INFINITY) <= LARGEST_SOURCE ? readBytes(name) : undefined;
    // The decoder drops a byte order mark, as an editor does when it opens the file.
    const file = bytes && { name, text: utf8Text(bytes) };
    if (file) this.known.set(name, { stamp, file });
    return file;
  }

  keepOnly(names: ReadonlySet<string>): void {
    for (const name of this.known.keys()) if (!names.has(name)) this.known.delete(name);
  }
}
