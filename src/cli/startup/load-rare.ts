/** The second bundle of `build`, which holds what it seldom needs. scripts/split-command.js makes it, and calls this. */
import { join } from 'node:path';
import type { LoadBundle } from './load-bundle.js';

declare const loadBundle: LoadBundle;
/** All that the second bundle uses of the first. */
declare const sharedExports: unknown;

let functions: unknown;

export function rareFunctions(): unknown {
  // This code is part of the bundle in commands/.
  functions ??= loadBundle(join(__dirname, '../build-rare.cjs'), sharedExports);
  return functions;
}
