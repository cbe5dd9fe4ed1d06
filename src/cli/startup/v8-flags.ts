/** Every V8 flag that the commands set. Flags hold for the whole process, so the library sets none. */
import { statSync } from 'node:fs';

/** A run with less input ends before the optimiser matters. */
const LARGE_INPUT_BYTES = 1 << 20;

/** Flags come and go between releases, so only the one that these were measured on is tuned. */
const TUNED_V8 = '11.3.';
const LARGE_INPUT_FLAGS = [
  // Two thirds of the usual inlining: the code is as fast, and is ready sooner.
  '--max-inlined-bytecode-size-cumulative=600',
  // The young generation reaches its full size at once, and not by copying the live tables again and again.
  '--semi-space-growth-factor=16',
];

/** Loading `node:v8` takes 2 ms, which a short run should not pay. */
const setFlag = (flag: string): void => (require('node:v8') as typeof import('node:v8')).setFlagsFromString(flag);

/** Those that this thread has set. V8 refuses bytecode that was made under other flags. */
export const flagsSet: string[] = [];

function namesLargeInput(args: readonly string[]): boolean {
  let bytes = 0;
  for (const arg of args) {
    try {
      bytes += statSync(arg, { throwIfNoEntry: false })?.size ?? 0;
    } catch {
      // The command reports a file that it cannot read.
    }
    if (bytes >= LARGE_INPUT_BYTES) return true;
  }
  return false;
}

/**
 * A run of about a second spends much of its time waiting for V8 to optimise it, since V8's defaults suit a server that
 * has minutes to warm up. Call this after the command is loaded: V8 refuses a code cache once its flags have changed.
 */
export function tuneProcess(args: readonly string[]): void {
  if (!process.versions.v8.startsWith(TUNED_V8) || !namesLargeInput(args)) return;
  LARGE_INPUT_FLAGS.forEach(setFlag);
  flagsSet.push(...LARGE_INPUT_FLAGS);
}

/** Makes `compile` compile every function at once, where V8 would wait for each one's first call. */
export function eagerly<T>(compile: () => T): T {
  setFlag('--no-lazy');
  try {
    return compile();
  } finally {
    setFlag('--lazy');
  }
}
