/** One build for each GPU of a list, in an offload bundle as HIP's runtime loads it. */
import { bytesSource } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { ElfFile } from '../../elf/file.js';
import { targetOfCodeObject } from '../../object/code-object.js';
import { writeBundle } from '../../object/containers/bundle.js';
import { makeTarget, type Target, type TargetOptions } from '../../target/target.js';
import { shortTargetId } from '../../target/target-id.js';

/** Clang's tools expect an entry for the host, though it is empty. */
const HOST_ID = 'host-x86_64-unknown-linux-gnu-';
const CODE_OBJECT_ALIGNMENT = 4096;

export const ONE_GPU_ONLY = 'a list of GPUs is only for a build that links, and writes an offload bundle';

export const isGpuList = ({ mcpu }: Pick<TargetOptions, 'mcpu'>): boolean => mcpu?.includes(',') ?? false;

/** A runtime could not choose between two entries that both suit its GPU. */
function overlap(a: Target, b: Target): boolean {
  const differ = (name: 'xnack' | 'sramecc') => a[name] !== b[name] && a[name] !== 'any' && b[name] !== 'any';
  return a.processor === b.processor && !differ('xnack') && !differ('sramecc');
}

/** The options for each GPU that `mcpu` lists. Throws an `InputError` if any is wrong. */
export function splitGpus(options: TargetOptions): TargetOptions[] {
  const names = options.mcpu?.split(',') ?? [];
  if (names.includes('')) throw new InputError(`the list of GPUs '${options.mcpu}' has an empty name`);
  const targets = names.map((mcpu) => makeTarget({ ...options, mcpu }));
  for (const [index, target] of targets.entries()) {
    const first = targets.findIndex((other) => overlap(other, target));
    if (first < index) throw new InputError(`a runtime could not choose between ${names[first]} and ${names[index]}`);
  }
  return names.map((mcpu) => ({ ...options, mcpu, warn: undefined }));
}

/** `bytes` were built with the options `gpu`. */
function entryOf({ gpu, bytes }: GpuBuild, name: string) {
  const target = targetOfCodeObject(new ElfFile(name, bytes));
  if (target.triple.os !== 'amdhsa') throw new InputError('only code objects for amdhsa can go in an offload bundle');
  const id = shortTargetId(target);
  if (!overlap(target, makeTarget(gpu))) throw new InputError(`the inputs are for ${id}, and not for ${gpu.mcpu}`);
  const kind = target.codeObjectVersion >= 4 ? 'hipv4' : 'hip';
  return { id: `${kind}-${target.triple.text}-${id}`, contents: bytesSource(bytes) };
}

export interface GpuBuild {
  readonly gpu: TargetOptions;
  readonly bytes: Uint8Array;
}

export function bundleGpus(name: string, builds: readonly GpuBuild[]): Uint8Array {
  const host = { id: HOST_ID, contents: bytesSource(new Uint8Array(0)) };
  return writeBundle([host, ...builds.map((build) => entryOf(build, name))], CODE_OBJECT_ALIGNMENT);
}
