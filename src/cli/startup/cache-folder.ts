/** Wavesmith's folder in the user's cache directory. */
import { existsSync, mkdirSync, type Stats, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

const OWNER_ONLY = 0o700;
const WRITABLE_BY_OTHERS = 0o022;

function userCacheDirectory(): string {
  const { XDG_CACHE_HOME = '', LOCALAPPDATA = '', HOME = '' } = process.env;
  if (isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  if (process.platform === 'win32') return LOCALAPPDATA;
  return join(HOME, process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** Undefined if the cache is turned off, or the user has no home. */
export function cacheFolder(): string | undefined {
  const directory = userCacheDirectory();
  return !process.env.WAVESMITH_NO_CACHE && isAbsolute(directory) ? join(directory, 'wavesmith') : undefined;
}

/** The cache holds code, so nobody else may have written it. Windows has no modes, and keeps LOCALAPPDATA private. */
export const isPrivate = ({ uid, mode }: Stats): boolean =>
  !process.geteuid || (uid === process.geteuid() && (mode & WRITABLE_BY_OTHERS) === 0);

/** Makes the folder, and the cache directory around it, but never a missing home. Returns whether it may be used. */
export function makeCacheFolder(folder: string): boolean {
  for (const path of [dirname(folder), folder]) {
    if (existsSync(path)) continue;
    // Under sudo, the home may be that of a user who could not remove what root leaves there.
    if (statSync(dirname(path)).uid !== 0 && process.geteuid?.() === 0) return false;
    mkdirSync(path, { mode: OWNER_ONLY, recursive: true });
  }
  return isPrivate(statSync(folder));
}
