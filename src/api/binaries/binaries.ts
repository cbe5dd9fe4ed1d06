/** The library's functions that read binaries: `members`, `inspect` and `disassemble`. */
import { type ByteSource, readAll } from '../../core/bytes/byte-source.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { utf8Text } from '../../core/text/text.js';
import { disassemble as disassembleFile } from '../../disasm/disassemble.js';
import { ElfFile } from '../../elf/file.js';
import { KernelInspector } from '../../inspect/kernels/inspector.js';
import type { CodeObjectInfo } from '../../inspect/kernels/model.js';
import { findMembers } from '../../object/containers/find-members.js';
import { formatOf } from '../../object/containers/formats.js';
import { matchesGpu } from '../../object/containers/gpu-filter.js';
import type { Damage } from '../../object/containers/member.js';
import { type Input, type NamedSource, toSource } from '../input.js';
import { logOptionWarnings, optionWarnings } from '../option-names.js';

export interface Member {
  /** A code object is any ELF file for AMDGPU, linked or not. */
  readonly kind: 'code-object' | 'bitcode' | 'spirv';
  /** Its number among the file's members, from 0. */
  readonly index: number;
  /** The file and the place in it, for messages. */
  readonly name: string;
  /** Such as `gfx90a:xnack-`. Undefined where nothing names a GPU. */
  readonly target: string | undefined;
  readonly contents: ByteSource;
}

export interface MembersOptions {
  /** Only code for this GPU, such as `gfx90a` or `gfx90a:xnack-`. */
  readonly gpu?: string;
  /** The most bytes that one compressed bundle may expand to. */
  readonly maxDecompressedSize?: number;
  /** Give SPIR-V too, after the other members. */
  readonly spirv?: boolean;
}

export interface InspectOptions {
  /** Give each kernel its arguments and descriptor too. */
  readonly details?: boolean;
}

export interface DisassembleOptions {
  /** Only this kernel, by its mangled or demangled name, with what it needs. */
  readonly kernel?: string;
}

export interface Disassembly {
  readonly source: string;
  /** Warnings and notes, such as of a place where moving code is unsafe. */
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * The device code in a library, an executable, an archive, an offload bundle or a code object, in order.
 * Throws an `InputError` if the file is none of those.
 */
export async function* members(file: Input, options: MembersOptions = {}): AsyncIterable<Member | Damage> {
  logOptionWarnings('members', options);
  const { gpu, maxDecompressedSize, spirv = false } = options;
  const whole = toSource(file);
  for await (const found of findMembers(whole.name, whole.contents, { maxDecompressedSize, spirv })) {
    if (found.kind === 'damage') yield found;
    else if (gpu === undefined || matchesGpu(found.target, gpu)) {
      const { kind, index, name, target, contents } = found;
      yield { kind, index, name, target, contents };
    }
  }
}

/** Throws an `InputError` for anything but one code object. */
export function toCodeObject(input: Input): NamedSource {
  const file = toSource(input);
  const format = formatOf(file.contents);
  if (format === 'code-object') return file;
  if (format === 'bitcode') throw new InputError(`${file.name}: LLVM bitcode, not machine code`);
  throw new InputError(`${file.name}: not an AMDGPU code object${format ? '; members() finds those within it' : ''}`);
}

/** A code object's kernels and their resources. Throws an `InputError` for bad input. */
export function inspect(codeObject: Input, options: InspectOptions = {}): CodeObjectInfo {
  logOptionWarnings('inspect', options);
  const { details } = options;
  const { name, contents } = toCodeObject(codeObject);
  return new KernelInspector({ details }).inspect(new ElfFile(name, contents));
}

/** A source that `build` turns back into the code object. Throws an `InputError` for bad input. */
export function disassemble(codeObject: Input, options: DisassembleOptions = {}): Disassembly {
  const { kernel } = options;
  const { name, contents } = toCodeObject(codeObject);
  const { source, diagnostics } = disassembleFile(name, readAll(contents), { kernel });
  return { source: utf8Text(source), diagnostics: [...optionWarnings('disassemble', options), ...diagnostics] };
}
