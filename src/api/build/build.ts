import { type AssemblerOptions, DEFAULT_LIMITS, highestLimit, type Limits } from '../../asm/options.js';
import type { Placement } from '../../asm/output/placements.js';
import { check as checkObject } from '../../check/check.js';
import { silenceableNames } from '../../check/code-rules.js';
import type { Finding } from '../../check/findings.js';
import { readAll } from '../../core/bytes/byte-source.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { makeTarget, type TargetOptions } from '../../target/target.js';
import { toCodeObject } from '../binaries/binaries.js';
import { type Input, toFile, toFiles, toSource } from '../input.js';
import { isBinary } from '../ir-input.js';
import { optionWarnings, suggestion } from '../option-names.js';
import type { GpuOptions } from '../target.js';
import { Builder, type BuilderSettings } from './builder.js';
import { isGpuList, ONE_GPU_ONLY, splitGpus } from './bundle-gpus.js';
import { warnOfWideSymbols } from './symbol-values.js';

export interface SourceOptions extends GpuOptions {
  /** `amdgcn-amd-amdhsa` unless the source names another. */
  readonly triple?: string;
  /** From 2 to 6, unless the source chooses. */
  readonly codeObjectVersion?: number;
  /** Symbols to define, as `--defsym` does. */
  readonly symbols?: Readonly<Record<string, number | bigint>>;
  /** Gives what `.include` or `.incbin` names in the file `from`, or undefined if there is no such file. */
  readonly include?: (name: string, from: string) => Input | undefined;
  readonly limits?: Partial<Limits>;
}

export interface AssembleOptions extends SourceOptions {
  /** Write a DWARF line table for the source, as `-g` does. IR with debug information always gets one. */
  readonly debug?: boolean;
  /** Fill in the result's `placements`. */
  readonly placements?: boolean;
}

interface RuleOptions {
  /** The checker's rules, or cases such as `hazard/sgpr-mask`, to say nothing of. */
  readonly ignore?: readonly string[];
}

export interface CheckOptions extends SourceOptions, RuleOptions {
  /** Also report every guard that LLVM would insert, as `--strict` does. */
  readonly strict?: boolean;
}

export interface LinkOptions extends RuleOptions {
  /** Leave undefined symbols for the loader to define. */
  readonly allowUndefined?: boolean;
}

export interface BuildOptions extends AssembleOptions, LinkOptions {
  /** Run every rule of the checker, and fail on an error. */
  readonly check?: boolean;
}

export interface LinkResult {
  /** Undefined if any diagnostic is an error. */
  readonly bytes: Uint8Array | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export interface BuildResult extends LinkResult {
  /** Each instruction that was accepted, if the options ask for them. */
  readonly placements: readonly Placement[];
  /** The text of `.print`. */
  readonly printed: string;
}

export interface CheckResult {
  readonly findings: readonly Finding[];
  /** The assembler's. If any is an error, the input could not be checked. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Stands for the linked file in messages. */
const OUTPUT_NAME = '<output>';

function toInteger(name: string, value: number | bigint): bigint {
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return BigInt(value);
  throw new InputError(`the symbol '${name}' must be a safe integer or a bigint, not ${value}`);
}

export function assemblerOptions(options: AssembleOptions, { warn }: Builder, takesGpuList = false): AssemblerOptions {
  const { triple, mcpu, mattr, codeObjectVersion, symbols = {}, include, debug, placements, limits } = options;
  const values = new Map(Object.entries(symbols).map(([name, value]) => [name, toInteger(name, value)]));
  warnOfWideSymbols(values, warn);
  return {
    dialect: 'native',
    output: 'object',
    target: checkedTarget({ triple, mcpu, mattr, codeObjectVersion }, warn, takesGpuList),
    symbols: values,
    include(name, from) {
      const found = include?.(name, from);
      return found === undefined ? undefined : toFile(found, name);
    },
    recordLines: debug,
    placements,
    limits: limits && checkedLimits(limits),
  };
}

/** What is wrong with it is said once, however often the sources are read. */
function checkedTarget(target: TargetOptions, warn: (message: string) => void, takesList: boolean): TargetOptions {
  if (isGpuList(target) && !takesList) throw new InputError(ONE_GPU_ONLY);
  if (isGpuList(target)) splitGpus({ ...target, warn });
  else if (target.mcpu && target.mattr) makeTarget({ ...target, warn });
  return target;
}

function checkedLimits(limits: Partial<Limits>): Partial<Limits> {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
      throw new InputError(`there is no limit '${name}'${suggestion(name, Object.keys(DEFAULT_LIMITS))}`);
    }
    const most = highestLimit(name as keyof Limits);
    if (!Number.isInteger(value) || value < 1 || value > most) {
      throw new InputError(`the limit ${name} takes a number from 1 to ${most}`);
    }
  }
  return Object.fromEntries(given);
}

function checkRules({ ignore = [] }: RuleOptions): void {
  const unknown = ignore.find((name) => !silenceableNames().includes(name));
  if (unknown !== undefined) throw new InputError(`there is no rule '${unknown}' to ignore`);
}

type Steps = (builder: Builder) => Uint8Array | undefined;

function run(
  warnings: readonly Diagnostic[],
  checking: BuilderSettings['checking'],
  options: RuleOptions,
  steps: Steps,
  locatesIr = false,
): BuildResult {
  const builder = new Builder({ checking, ignore: options.ignore, locatesIr });
  const bytes = builder.attempt(() => {
    checkRules(options);
    return steps(builder);
  });
  const { diagnostics, placements, printed } = builder;
  return { bytes, diagnostics: [...warnings, ...diagnostics], placements, printed };
}

/** A source or a module of LLVM IR to a relocatable object. */
export function assemble(source: Input, options: AssembleOptions = {}): BuildResult {
  return run(optionWarnings('assemble', options), 'calls', {}, (builder) =>
    builder.translate(toFile(source), assemblerOptions(options, builder)),
  );
}

/** Objects and archives to a loadable code object, with one metadata note that lists all their kernels. */
export function link(inputs: Input | readonly Input[], options: LinkOptions = {}): LinkResult {
  const { allowUndefined = false } = options;
  const steps: Steps = (builder) => builder.link(OUTPUT_NAME, toFiles(inputs), { allowUndefined });
  const { bytes, diagnostics } = run(optionWarnings('link', options), 'calls', options, steps);
  return { bytes, diagnostics };
}

/**
 * Sources and LLVM IR to a loadable code object. Objects and archives among the inputs are linked in. With a list of GPUs in
 * `mcpu`, the result is an offload bundle.
 */
export function build(inputs: Input | readonly Input[], options: BuildOptions = {}): BuildResult {
  const { allowUndefined = false } = options;
  return run(optionWarnings('build', options), options.check ? 'all' : 'headers', options, (builder) =>
    builder.build(OUTPUT_NAME, toFiles(inputs), assemblerOptions(options, builder, true), { allowUndefined }),
  );
}

/** The mistakes in a source, in what LLVM IR compiles to, or in one code object. */
export function check(input: Input, options: CheckOptions = {}): CheckResult {
  const { ignore, strict } = options;
  let findings: Finding[] = [];
  const steps: Steps = (builder) => {
    const file = toSource(input);
    const { name, contents } = file;
    findings = isBinary(name, contents)
      ? checkObject(name, readAll(toCodeObject(file).contents), { ignore, strict })
      : (builder.check({ name, bytes: readAll(contents) }, assemblerOptions(options, builder), { ignore, strict }) ??
        []);
    return undefined;
  };
  const { diagnostics } = run(optionWarnings('check', options), 'all', options, steps, true);
  return { findings, diagnostics };
}
