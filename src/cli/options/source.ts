/** The flags with which `build` and `check` read a source. */

import type { parseArgs } from 'node:util';
import { isGpuList, ONE_GPU_ONLY, splitGpus } from '../../api/build/bundle-gpus.js';
import { warnOfWideSymbols } from '../../api/build/symbol-values.js';
import type { AssemblerOptions } from '../../asm/options.js';
import { InputError } from '../../core/errors.js';
import { makeTarget } from '../../target/target.js';
import { refuse } from '../command.js';
import { limitOptions, readDefinitions, readLimits } from './limits.js';
import { hostOptions } from './link.js';

const LIMITS_HELP = Object.entries(limitOptions((help) => help))
  .map(([flag, help]) => `  ${`--${flag} N`.padEnd(28)}${help}\n`)
  .join('');

export const SOURCE_HELP = `\
  --mcpu GPU                  The GPU, such as gfx942 or gfx90a:xnack-, unless .amdgcn_target names it
  --mattr +A,-B               Turn features on or off, such as +wavefrontsize64
  --triple TRIPLE             The OS; amdgcn-amd-amdhsa by default
  --code-object-version N     From 2 to 6, unless the source chooses
  -I, --include-dir DIR       Look for included files in DIR
  --defsym NAME=N             Define a symbol
  --long-branches s[N:N+1]    Turn a branch that is out of range into a jump through these registers
  --old-altmacro              Under .altmacro, replace a parameter only after a backslash, as LLVM 14 does
${LIMITS_HELP}`;

export const SOURCE_OPTIONS = {
  mcpu: { type: 'string' },
  mattr: { type: 'string', multiple: true },
  triple: { type: 'string' },
  'code-object-version': { type: 'string' },
  'include-dir': { type: 'string', short: 'I', multiple: true },
  defsym: { type: 'string', multiple: true },
  'long-branches': { type: 'string' },
  'old-altmacro': { type: 'boolean' },
  ...limitOptions(() => ({ type: 'string' }) as const),
} as const;

type SourceFlags = ReturnType<typeof parseArgs<{ options: typeof SOURCE_OPTIONS }>>['values'];

function readRegisterPair(text: string): number {
  const [first, second] = (/^s\[(\d+):(\d+)\]$/.exec(text) ?? []).slice(1).map(Number);
  if (first % 2 === 0 && second === first + 1) return first;
  return refuse(`--long-branches takes an aligned pair of SGPRs, such as s[98:99], not '${text}'`);
}

export function sourceOptions(commandName: string, flags: SourceFlags, takesGpuList = false): AssemblerOptions {
  const { triple, mcpu, mattr, 'code-object-version': version, 'long-branches': pair } = flags;
  const target = {
    triple,
    mcpu,
    mattr: mattr?.join(','),
    codeObjectVersion: version === undefined ? undefined : Number(version),
  };
  // A wrong target is said once, not for each file.
  const { warn } = hostOptions(commandName);
  if (isGpuList(target) && !takesGpuList) throw new InputError(ONE_GPU_ONLY);
  (isGpuList(target) ? splitGpus : makeTarget)({ ...target, warn: mcpu ? warn : undefined });
  const symbols = readDefinitions(flags.defsym ?? [], refuse);
  warnOfWideSymbols(symbols, warn);
  return {
    dialect: 'native',
    target,
    output: 'object',
    symbols,
    limits: readLimits((flag) => flags[flag], refuse),
    longBranchSgpr: pair === undefined ? undefined : readRegisterPair(pair),
    oldAltmacro: flags['old-altmacro'],
    compilationDirectory: process.cwd(),
  };
}
