/** Loads a command's bundle. Compiling one takes longer than building a small kernel, so its bytecode is cached. */
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { entryPath, readEntry, removeEntry, writeEntry } from './code-cache.js';
import { eagerly, flagsSet } from './v8-flags.js';

const isMainThread = (): boolean =>
  (require('node:worker_threads') as typeof import('node:worker_threads')).isMainThread;

function compileBundle(bundle: string): Script {
  const source = readFileSync(bundle);
  const compile = (cachedData?: Uint8Array) => new Script(source.toString(), { filename: bundle, cachedData });
  const entry = entryPath(bundle, flagsSet);
  if (entry === undefined) return compile();

  const cached = readEntry(entry, source);
  let script = cached && compile(cached);
  if (script && !script.cachedDataRejected) return script;
  // Other threads start after the process is tuned, and no later run could use bytecode made under those flags.
  if (!isMainThread()) return script ?? compile();

  if (script) {
    // V8 has now compiled this text lazily and would hand that script back, so the next run makes the new entry.
    removeEntry(entry);
  } else {
    writeEntry(entry, source, () => {
      script = eagerly(compile);
      return script.createCachedData();
    });
  }
  return script ?? compile();
}

/**
 * As `require` does. The build makes each bundle one function expression that requires only Node's own modules. It also
 * gets this function, with which to load others, and the `sharedExports` of the bundle that loads it.
 */
export function loadBundle(bundle: string, sharedExports?: unknown): unknown {
  const module = { exports: {} };
  const evaluate = compileBundle(bundle).runInThisContext();
  evaluate(require, module, module.exports, bundle, dirname(bundle), loadBundle, sharedExports);
  return module.exports;
}

export type LoadBundle = typeof loadBundle;
