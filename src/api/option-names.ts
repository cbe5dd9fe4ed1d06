/** Warns of options that a function does not have. JavaScript has no type checker to catch a misspelt one. */
import { type Diagnostic, formatDiagnostic } from '../core/diagnostics.js';
import { nearestNames } from '../core/text/suggestions.js';
import type { Watch } from '../emulate/observe/watch.js';
import type { DisassembleOptions, InspectOptions, MembersOptions } from './binaries/binaries.js';
import type { RepackOptions } from './binaries/repack.js';
import type { BuildOptions, CheckOptions, SourceOptions } from './build/build.js';
import type { KernelAbiOptions, KernelDeclaration } from './kernel.js';
import type { RunOptions } from './launch/emulator.js';

/** Both Node and browsers have it. */
declare const console: { warn(message: string): void };

/** The type checker holds each list to its interface. */
const namesOf = <Options>(names: Record<keyof Options, true>): string[] => Object.keys(names);

const SOURCE = namesOf<SourceOptions>({
  mcpu: true,
  mattr: true,
  triple: true,
  codeObjectVersion: true,
  symbols: true,
  include: true,
  limits: true,
});

/** One object often serves `assemble`, `link`, `check` and `decode` in turn, so they all let these pass. */
const BUILD = [
  ...SOURCE,
  ...namesOf<Omit<BuildOptions & CheckOptions, keyof SourceOptions>>({
    debug: true,
    placements: true,
    ignore: true,
    allowUndefined: true,
    check: true,
    strict: true,
  }),
];

const RUN = namesOf<Omit<RunOptions, keyof BuildOptions>>({
  kernel: true,
  groups: true,
  groupSize: true,
  globalOffset: true,
  args: true,
  dynamicLds: true,
  stackSize: true,
  maxInstructions: true,
  threads: true,
  signal: true,
  onProgress: true,
  profile: true,
  watch: true,
});

const WATCH = namesOf<Watch>({ workgroup: true, wave: true, onInstruction: true, breakpoints: true, onStop: true });

const KERNEL = namesOf<Omit<KernelAbiOptions & KernelDeclaration, keyof SourceOptions>>({
  convention: true,
  arguments: true,
  inputs: true,
  scratchBytes: true,
  ldsBytes: true,
  name: true,
  workgroupSize: true,
  wavefrontSize: true,
  autoWaits: true,
});

const OPTION_NAMES = {
  assemble: BUILD,
  link: BUILD,
  build: BUILD,
  check: BUILD,
  decode: BUILD,
  encode: BUILD,
  mnemonics: BUILD,
  run: [...RUN, ...BUILD, ...WATCH.map((name) => `watch.${name}`)],
  kernelAbi: [...KERNEL, ...BUILD],
  kernelSource: [...KERNEL, ...BUILD],
  members: namesOf<MembersOptions>({ gpu: true, maxDecompressedSize: true, spirv: true }),
  inspect: namesOf<InspectOptions>({ details: true }),
  repack: namesOf<RepackOptions>({ gpu: true, member: true, dropKernels: true, maxDecompressedSize: true }),
  disassemble: namesOf<DisassembleOptions>({ kernel: true }),
};

export type FunctionName = keyof typeof OPTION_NAMES;

/** Case and separators are free, since flags spell the same words as `code-object-version`. */
const letters = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** Such as `; did you mean 'check'?`, or nothing if no name is near. */
export function suggestion(name: string, names: readonly string[]): string {
  const given = letters(name);
  const known = names.map(letters);
  const [near = known.find((each) => given.length > 2 && (each.includes(given) || given.includes(each)))] =
    nearestNames(given, known);
  return near === undefined ? '' : `; did you mean '${names[known.indexOf(near)]}'?`;
}

/** An option that is undefined is not given. */
export function optionWarnings(functionName: FunctionName, options: object): Diagnostic[] {
  const names = OPTION_NAMES[functionName];
  const watch = functionName === 'run' && 'watch' in options ? Object.entries(options.watch ?? {}) : [];
  return [...Object.entries(options), ...watch.map(([name, value]) => [`watch.${name}`, value] as const)]
    .filter(([name, value]) => value !== undefined && !names.includes(name))
    .map(([name]) => ({
      severity: 'warning',
      message: `${functionName}() has no option '${name}', so it is ignored${suggestion(name, names)}`,
    }));
}

const logged = new Set<string>();

/** For a call that returns no diagnostics. It may be made in a loop, so each warning is logged once. */
export function logOptionWarnings(functionName: FunctionName, options: object): void {
  for (const warning of optionWarnings(functionName, options)) {
    if (!logged.has(warning.message)) console.warn(formatDiagnostic(warning).trimEnd());
    logged.add(warning.message);
  }
}
