/** The native dialect reads some sources more than once. */
import { type Assembly, assembleOnce, type Reading } from './assemble-once.js';
import { planAutoWaits } from './guards/auto-waits.js';
import type { AssemblerOptions, SourceFile } from './options.js';
import { diagnosticAt, StatementError } from './parse/reporter.js';

const better = (first: Reading, second: Reading): Reading =>
  !second.failed || (first.failed && second.diagnostics.length < first.diagnostics.length) ? second : first;

/** Sources written for the older `.altmacro` get a second reading, which changes nothing that the present one takes. */
function runWithEitherAltmacro(file: SourceFile, options: AssemblerOptions): Reading {
  const result = assembleOnce(file, options);
  if (!result.failed || !result.usedAltmacro || options.oldAltmacro) return result;
  return better(result, assembleOnce(file, { ...options, oldAltmacro: true }));
}

function runNative(file: SourceFile, options: AssemblerOptions): Reading {
  const result = runWithEitherAltmacro(file, options);
  const { mattr = '' } = options.target;
  if (!result.asksForWave64 || /wavefrontsize/i.test(mattr)) return result;
  const target = { ...options.target, mattr: `${mattr},+wavefrontsize64` };
  return better(result, runWithEitherAltmacro(file, { ...options, target }));
}

/** Assembles one source. Throws an `InputError` only if the options name no valid target. */
export function assemble(file: SourceFile, options: AssemblerOptions): Assembly {
  if (options.dialect === 'llvm') return assembleOnce(file, options);
  const plain = runNative(file, options);
  if (!plain.hasAutoWaits || plain.failed) return plain;
  const drafting = { ...options, output: 'object', lineMap: false, placements: false, symbolValues: false } as const;
  try {
    const guards = planAutoWaits(options.guards ?? new Map(), (plan) => runNative(file, { ...drafting, guards: plan }));
    return runNative(file, { ...options, guards });
  } catch (error) {
    if (!(error instanceof StatementError)) throw error;
    const diagnostics = [...plain.diagnostics, diagnosticAt('error', error.message, error.location)];
    return { ...plain, output: undefined, failed: true, diagnostics };
  }
}
