import { InputError } from '../core/errors.js';
import { formatName } from '../expr/print.js';
import { type KernelAbi as Abi, kernelAbi as abiFor } from '../object/abi/kernel-abi.js';
import type { KernelRequest } from '../object/abi/request.js';
import { PrintingEncoder } from '../syntax/printers.js';
import { makeTarget } from '../target/target.js';
import { logOptionWarnings } from './option-names.js';
import type { GpuOptions } from './target.js';

export interface KernelAbi extends Omit<Abi, 'prologue'> {
  /** The instructions that must come first. */
  readonly prologue: readonly string[];
}

export interface KernelAbiOptions extends GpuOptions, KernelRequest {
  readonly mcpu: string;
  /** `amdgcn-amd-amdhsa` by default. */
  readonly triple?: string;
  /** From 2 to 6; 6 by default. */
  readonly codeObjectVersion?: number;
}

export interface KernelDeclaration extends Omit<KernelRequest, 'convention'> {
  readonly name: string;
  /** x, and perhaps y and z. */
  readonly workgroupSize?: readonly number[];
  readonly wavefrontSize?: 32 | 64;
  /** Have the assembler insert every wait and guard. */
  readonly autoWaits?: boolean;
}

/** Where a kernel's arguments and inputs are. Throws an `InputError` for what the target cannot give. */
export function kernelAbi(options: KernelAbiOptions): KernelAbi {
  logOptionWarnings('kernelAbi', options);
  const { mcpu, mattr, triple, codeObjectVersion } = options;
  if (!mcpu) throw new InputError('no GPU is chosen: give mcpu');
  const target = makeTarget({ mcpu, mattr, triple, codeObjectVersion });
  const abi = abiFor(target, options);
  const printer = new PrintingEncoder(target);
  return { ...abi, prologue: abi.prologue.map((instruction) => printer.format(instruction)) };
}

/** Refuses a name that is not a plain word, which could inject statements into the source. */
function plain(text: string | number): string | number {
  if (/^[\w.$[\]-]+$/.test(String(text))) return text;
  throw new InputError(`${JSON.stringify(text)} cannot be a name, a type or a size in a kernel's declaration`);
}

/** The `.kernel` block of a declaration and its instructions, for `build` or `assemble`. */
export function kernelSource(declaration: KernelDeclaration, instructions: string | readonly string[]): string {
  logOptionWarnings('kernelSource', declaration);
  const parameters = (declaration.arguments ?? []).map(({ name, type }) => `${plain(name)}: ${plain(type)}`);
  const settings = Object.entries({
    '.inputs': declaration.inputs,
    '.workgroup_size': declaration.workgroupSize,
    '.wavefront_size': declaration.wavefrontSize,
    '.lds': declaration.ldsBytes,
    '.scratch': declaration.scratchBytes,
  }).flatMap(([setting, given]) => {
    const values = [given ?? []].flat();
    return values.length > 0 ? `  ${setting} ${values.map(plain).join(', ')}` : [];
  });
  if (declaration.autoWaits) settings.push('  .auto_waits');
  const head = `.kernel ${formatName(declaration.name)}(${parameters.join(', ')})`;
  return [head, ...settings, instructions, '.end_kernel\n'].flat().join('\n');
}
