import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { GPU_PLACEHOLDER } from '../../object/containers/kpack.js';
import { attempt } from './files.js';

/** What `path` matches below `folder`. The placeholder may stand in any of its parts. */
function matches(folder: string, [part, ...rest]: readonly string[]): string[] {
  const status = existsSync(folder) ? statSync(folder) : undefined;
  if (part === undefined) return status?.isFile() ? [folder] : [];
  if (!status?.isDirectory()) return [];
  const [before, after] = part.split(GPU_PLACEHOLDER);
  if (after === undefined) return matches(join(folder, part), rest);
  const isForGpu = (name: string) =>
    name.startsWith(before) &&
    name.endsWith(after) &&
    /^(gfx\d|amdgcnspirv)/.test(name.slice(before.length, name.length - after.length));
  const names = attempt('read', folder, () => readdirSync(folder));
  return names
    .filter(isForGpu)
    .sort()
    .flatMap((name) => matches(join(folder, name), rest));
}

/** Resolves the path to kpack archives that a binary records, relative to the binary's real location. */
export function findKpackFiles(binary: string, path: string): string[] {
  const [root, ...parts] = resolve(dirname(realpathSync(binary)), path).split(sep);
  return matches(root + sep, parts);
}
