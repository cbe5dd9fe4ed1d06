/** Chooses the processor and the wavefront size with which a file's code is read. */

import { EM_AMDGPU, FileType, SectionType, SymbolType } from '../../elf/constants.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import { DESCRIPTOR_SIZE } from '../../object/headers/kernel-descriptor.js';
import { HeaderReader, headerFormatOf, isAlwaysWave32, kernelNameOf } from '../../object/headers/kernel-header.js';
import { LineCache } from '../../syntax/line-cache/line-cache.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import { MACH_MASK } from '../../target/elf-identity.js';
import { PROCESSORS } from '../../target/processors.js';
import { isCodeObjectVersion, makeTarget, type Target } from '../../target/target.js';
import { hex } from '../elf/format.js';
import type { Tables } from '../elf/tables.js';
import type { Label } from './labels.js';

export interface TargetChoice {
  /** In place of the processor that the file names. */
  readonly mcpu?: string;
  readonly mattr?: string;
}

function chooseTarget(elf: ElfFile, { mcpu, mattr }: TargetChoice): Target {
  if (elf.machine !== EM_AMDGPU) elf.fail('not a file for AMD GPUs: `wavesmith extract` gives the code objects in it');
  const mach = elf.header.flags & MACH_MASK;
  const version = elf.header.abiVersion + 2;
  return makeTarget({
    mcpu:
      mcpu ??
      PROCESSORS.find((processor) => processor.mach === mach && mach !== 0)?.name ??
      elf.fail(`the header names no known processor (0x${hex(mach)}): give one with --mcpu`),
    mattr,
    codeObjectVersion: isCodeObjectVersion(version) ? version : undefined,
  });
}

/** By the name of each kernel that has a descriptor. As in LLVM, an amd_kernel_code_t does not change the listing. */
function wavefrontSizes(tables: Tables, target: Target): Map<string, 32 | 64> {
  const { elf } = tables;
  const sizes = new Map<string, 32 | 64>();
  if (target.processor.major < 10 || isAlwaysWave32(target.processor)) return sizes;
  const reader = new HeaderReader(target);
  const contents = new Map<ElfSection, Uint8Array>();
  for (const { name, type, section, value } of tables.symbols(
    tables.find(SectionType.Symtab) ?? tables.find(SectionType.Dynsym),
  )) {
    if (!section || headerFormatOf({ type, name }) !== 'descriptor') continue;
    const bytes = contents.get(section) ?? elf.data(section);
    contents.set(section, bytes);
    const offset = Number(value) - (elf.header.type === FileType.Rel ? 0 : section.address);
    if (offset < 0 || offset + DESCRIPTOR_SIZE > bytes.length) continue;
    const header = reader.read('descriptor', bytes.subarray(offset, offset + DESCRIPTOR_SIZE));
    sizes.set(kernelNameOf('descriptor', name), header.wavefrontSize);
  }
  return sizes;
}

/** A decoder, with the lines that it has given. */
export interface CachedDecoder {
  readonly decoder: PrintingDecoder;
  readonly cache: LineCache;
}

/** The same bits name `vcc` in a wave64 kernel and `vcc_lo` in a wave32 one, and only its descriptor says which. */
export class Decoders {
  readonly target: Target;
  /** For code outside kernels: in their size if they agree, since only they can call it. */
  readonly usual: CachedDecoder;
  private readonly kernels: ReadonlyMap<string, 32 | 64>;
  private readonly bySize = new Map<number, CachedDecoder>();

  constructor(tables: Tables, choice: TargetChoice) {
    this.target = chooseTarget(tables.elf, choice);
    this.kernels = /wavefrontsize/i.test(choice.mattr ?? '') ? new Map() : wavefrontSizes(tables, this.target);
    const [size, otherSize] = new Set(this.kernels.values());
    this.usual = this.withSize(size && !otherSize ? size : this.target.wavefrontSize);
  }

  /** For the code after some labels of one address. Undefined where they only mark a place within a function. */
  after(labels: readonly Label[]): CachedDecoder | undefined {
    for (const { name } of labels) {
      const size = this.kernels.get(name);
      if (size) return this.withSize(size);
    }
    return labels.some(({ type }) => type === SymbolType.Func) ? this.usual : undefined;
  }

  private withSize(wavefrontSize: 32 | 64): CachedDecoder {
    let cached = this.bySize.get(wavefrontSize);
    if (!cached) {
      const decoder = new PrintingDecoder({ ...this.target, wavefrontSize });
      cached = { decoder, cache: new LineCache(decoder) };
      this.bySize.set(wavefrontSize, cached);
    }
    return cached;
  }
}
