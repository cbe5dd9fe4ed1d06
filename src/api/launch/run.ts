import type { Diagnostic } from '../../core/diagnostics.js';
import type { Input } from '../input.js';
import { logOptionWarnings, optionWarnings } from '../option-names.js';
import type { Emulator, RunResult as LaunchResult, RunOptions } from './emulator.js';

export interface RunResult extends LaunchResult {
  /** Warnings of options that were ignored. Absent if there are none. */
  readonly diagnostics?: readonly Diagnostic[];
}

let shared: Promise<Emulator> | undefined;

/** The emulator is loaded on first use. `#threads` is a module for Node, and one with no threads elsewhere. */
async function start(): Promise<Emulator> {
  const [{ Emulator }, { helpers }] = await Promise.all([import('./emulator.js'), import('#threads')]);
  return new Emulator(helpers());
}

/**
 * Runs a kernel on the CPU, and updates its buffers in place. The input is a source, LLVM IR, an object or a code object.
 * A wrong call throws an `InputError`, and a kernel's mistake is a finding.
 */
export async function run(input: Input, options: RunOptions): Promise<RunResult> {
  shared ??= start();
  const emulator = await shared;
  try {
    const diagnostics = optionWarnings('run', options);
    const result = await emulator.launch(emulator.load(input, options), options);
    return diagnostics.length > 0 ? { ...result, diagnostics } : result;
  } catch (error) {
    // A misspelt option may be the cause.
    logOptionWarnings('run', options);
    throw error;
  }
}
