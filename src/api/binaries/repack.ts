/** Puts code back into its container, for both the library and the command. */
import { type ByteSource, readAll } from '../../core/bytes/byte-source.js';
import { md5 } from '../../core/bytes/md5.js';
import { type Diagnostic, printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { EM_AMDGPU, FileType } from '../../elf/constants.js';
import { ElfFile } from '../../elf/file.js';
import { targetOfCodeObject } from '../../object/code-object.js';
import { findMembers } from '../../object/containers/find-members.js';
import { matchesGpu } from '../../object/containers/gpu-filter.js';
import type { Member } from '../../object/containers/member.js';
import { applySplice, replaceMember, type Splice } from '../../object/containers/replace.js';
import { shortTargetId } from '../../target/target-id.js';
import { type Input, type NamedSource, toSource } from '../input.js';
import { optionWarnings } from '../option-names.js';
import { type MembersOptions, toCodeObject } from './binaries.js';
import { replaceKernels } from './replace-kernels.js';

export interface RepackOptions extends Pick<MembersOptions, 'gpu' | 'maxDecompressedSize'> {
  /** The `index` of the member to replace, where several are for the GPU. */
  readonly member?: number;
  /** Replace the whole member, and so drop the kernels and variables that the new code lacks. */
  readonly dropKernels?: boolean;
}

export interface RepackResult {
  /** The new container. */
  readonly bytes: Uint8Array;
  /** Warnings and notes. */
  readonly diagnostics: readonly Diagnostic[];
}

interface ReadMember extends Pick<Member, 'name' | 'target' | 'layers'> {
  readonly bytes: Uint8Array;
}

const kindOf = ({ header }: ElfFile): string => (header.type === FileType.Rel ? 'relocatable' : 'linked');

/** A runtime chooses by the container's label, so the code must run wherever the label says that it does. */
function suits(target: string, label = target): boolean {
  const labelled = label.split(':');
  const [, ...settings] = target.split(':');
  return matchesGpu(label, target) && settings.every((setting) => labelled.includes(setting));
}

/** The GPU whose member the code replaces, unless one is chosen. */
export function gpuOf(code: ElfFile): string {
  if (code.machine !== EM_AMDGPU)
    code.fail('not a code object for AMDGPU: the container comes first, then the code object');
  return shortTargetId(targetOfCodeObject(code));
}

/** The change to the container that puts the kernels of `code` into one of its members. */
export async function spliceKernels(
  container: ByteSource,
  { name, target, layers, bytes: oldBytes }: ReadMember,
  code: ElfFile,
  dropKernels = false,
): Promise<{ splice: Splice; diagnostics: readonly Diagnostic[] }> {
  const gpu = gpuOf(code);
  if (!suits(gpu, target)) code.fail(`is for ${gpu}, and cannot replace code for ${target}`);
  const old = new ElfFile(name, oldBytes);
  if (kindOf(old) !== kindOf(code)) code.fail(`is ${kindOf(code)}, and cannot replace a ${kindOf(old)} code object`);
  const { bytes, diagnostics } = dropKernels ? { bytes: code.bytes, diagnostics: [] } : replaceKernels(old, code);
  if (layers.length === 0) return { splice: { offset: 0, size: container.size, bytes }, diagnostics };
  const splice = await replaceMember(container, layers, { bytes, md5 }).catch((error) => {
    throw error instanceof InputError ? new InputError(printable(`cannot replace ${name}: ${error.message}`)) : error;
  });
  return { splice, diagnostics };
}

async function chooseMember({ name, contents }: NamedSource, options: RepackOptions): Promise<ReadMember> {
  const { gpu, member, maxDecompressedSize } = options;
  const chosen: number[] = [];
  let first: ReadMember | undefined;
  let damage: string | undefined;
  for await (const found of findMembers(name, contents, { maxDecompressedSize })) {
    if (found.kind === 'damage') damage ??= found.message;
    if (found.kind !== 'code-object' || found.index !== (member ?? found.index)) continue;
    if (gpu !== undefined && !matchesGpu(found.target, gpu)) continue;
    first ??= { ...found, bytes: readAll(found.contents) };
    chosen.push(found.index);
  }
  if (first && chosen.length === 1) return first;
  const wanted = `${member === undefined ? '' : ` with the index ${member}`}${gpu === undefined ? '' : ` for ${gpu}`}`;
  if (!first) throw new InputError(damage ?? printable(`${name}: holds no code object${wanted}`));
  const advice = `choose a member among ${chosen.join(', ')}`;
  throw new InputError(printable(`${name}: holds ${chosen.length} code objects${wanted}: ${advice}`));
}

/**
 * A copy of a container, or of a code object, in which the kernels of `codeObject` replace those of the same names.
 * Throws an `InputError` for bad input, or if the result does not fit.
 */
export async function repack(container: Input, codeObject: Input, options: RepackOptions = {}): Promise<RepackResult> {
  const whole = toSource(container);
  const { name, contents } = toCodeObject(codeObject);
  const code = new ElfFile(name, readAll(contents));
  const isChosen = options.gpu !== undefined || options.member !== undefined;
  const member = await chooseMember(whole, isChosen ? options : { ...options, gpu: gpuOf(code) });
  const { splice, diagnostics } = await spliceKernels(whole.contents, member, code, options.dropKernels);
  return {
    bytes: applySplice(whole.contents, splice),
    diagnostics: [...optionWarnings('repack', options), ...diagnostics],
  };
}
