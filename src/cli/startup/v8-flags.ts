/** Every V8 flag that the commands set. Flags hold for the whole process, so the library sets none. */
import { statSync } from 'node:fs';

/** Flags come and go between releases, so only the one that these were measured on is tuned. */
const TUNED_V8 = '11.3.';

/** The young generation reaches its full size at once, and not by copying the live tables again and again. */
const GROW_AT_ONCE = '--semi-space-growth-factor=16';

/** A run with less input ends before the optimiser matters. */
const LARGE_INPUT_BYTES = 1 << 20;
/** Two thirds of the usual inlining: the code is as fast, and is ready sooner. */
const LARGE_INPUT_FLAGS = [GROW_AT_ONCE, '--max-inlined-bytecode-size-cumulative=600'];

/** `disasm` has many passes of a few milliseconds each, so code that is optimised late comes after its pass is over. */
const DISASM_FLAGS = [
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-loop-peeling',
  '--interrupt-budget=70000',
];

/** A `build` is a batch of small sources if its first `BATCH_FILES` files hold less than `BATCH_BYTES`. */
const BATCH_FILES = 32;
const BATCH_BYTES = 4 << 20;
/**
 * A batch of small sources has no hot loop, but some hundreds of warm functions. Optimising those as usual takes longer
 * than the work itself, so V8 is asked for less code.
 */
const BATCH_FLAGS = [GROW_AT_ONCE, '--max-inlined-bytecode-size-cumulative=100', '--no-turbo-loop-peeling'];

/** Loading `node:v8` takes 2 ms, which a short run should not pay. */
const setFlag = (flag: string): void => (require('node:v8') as typeof import('node:v8')).setFlagsFromString(flag);

/** Those that this thread has set. V8 refuses bytecode that was made under other flags. */
export const flagsSet: string[] = [];

function sizeOf(arg: string): number {
  try {
    return statSync(arg, { throwIfNoEntry: false })?.size ?? 0;
  } catch {
    // The command reports a file that it cannot read.
    return 0;
  }
}

function flagsFor(command: string, args: readonly string[]): readonly string[] {
  let bytes = 0;
  let files = 0;
  for (const arg of args) {
    const size = sizeOf(arg);
    bytes += size;
    if (bytes >= BATCH_BYTES) break;
    if (size > 0 && ++files === BATCH_FILES && command === 'build') return BATCH_FLAGS;
  }
  if (bytes < LARGE_INPUT_BYTES) return [];
  return command === 'disasm' ? DISASM_FLAGS : LARGE_INPUT_FLAGS;
}

/**
 * A run of about a second spends much of its time waiting for V8 to optimise it, since V8's defaults suit a server that
 * has minutes to warm up. Call this after the command is loaded: V8 refuses a code cache once its flags have changed.
 */
export function tuneProcess(command: string, args: readonly string[]): void {
  if (!process.versions.v8.startsWith(TUNED_V8)) return;
  flagsSet.push(...flagsFor(command, args));
  flagsSet.forEach(setFlag);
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
