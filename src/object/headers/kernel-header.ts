/**
 * The one reader of kernel headers. A header is a kernel descriptor (code object V3 and later) or an
 * `amd_kernel_code_t` (V2 and mesa3d), and both are presented in the same terms.
 */
import { SymbolType } from '../../elf/constants.js';
import type { ElfSymbol } from '../../elf/file.js';
import type { Processor } from '../../target/processors.js';
import type { Target } from '../../target/target.js';
import { ACCUM_GRANULE, SGPR_BLOCK, vgprBlock } from '../occupancy.js';
import { type BitField, readField, readNarrowField, readWord } from './bit-field.js';
import { decodeKernelCode, KERNEL_CODE_SIZE, kernelCodeFields } from './kernel-code.js';
import {
  ACCUM_BLOCKS,
  DESCRIPTOR_SIZE,
  DESCRIPTOR_SUFFIX,
  decodeDescriptor,
  descriptorDirectives,
  ENTRY_OFFSET,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from './kernel-descriptor.js';
import { type Preload, preloadsOf } from './preloaded-registers.js';

export type HeaderFormat = 'descriptor' | 'amd_kernel_code_t';

export const HEADER_SIZES: Readonly<Record<HeaderFormat, number>> = {
  descriptor: DESCRIPTOR_SIZE,
  amd_kernel_code_t: KERNEL_CODE_SIZE,
};

/** The values of a FLOAT_ROUND_MODE field. */
export enum RoundMode {
  NearestEven = 0,
  TowardPositive = 1,
  TowardNegative = 2,
  TowardZero = 3,
}

/** The values of a FLOAT_DENORM_MODE field. */
export enum DenormMode {
  FlushInputsAndOutputs = 0,
  FlushOutputs = 1,
  FlushInputs = 2,
  FlushNone = 3,
}

/** The floating-point state in which a wave starts. A flag is false where the processor's header lacks it. */
export interface FloatModes {
  readonly round32: RoundMode;
  readonly round16And64: RoundMode;
  readonly denorm32: DenormMode;
  readonly denorm16And64: DenormMode;
  readonly dx10Clamp: boolean;
  readonly ieeeMode: boolean;
  readonly fp16Overflow: boolean;
}

/** The settings in a kernel's header. Each property is decoded when it is read, so unused ones cost nothing. */
export interface KernelHeader {
  readonly format: HeaderFormat;
  /** The signed distance from the header to the first instruction. A relocatable object may leave it to the linker. */
  readonly entryOffset: number;
  readonly wavefrontSize: 32 | 64;
  /** The VGPRs allocated to each work-item, in whole blocks. They include the AGPRs where the file is unified. */
  readonly vgprs: number;
  /** The further VGPRs that the two halves of a wave64 share, on gfx10 and gfx11. */
  readonly sharedVgprs: number;
  /** Where the AGPRs start in a unified file. */
  readonly accumOffset: number | undefined;
  /** The SGPRs allocated, in whole blocks and with the special ones. From gfx10 on, a wave has them all regardless. */
  readonly sgprs: number;
  /** For each work-group, without what a launch adds. */
  readonly ldsBytes: number;
  /** For each work-item, without a dynamic stack. */
  readonly scratchBytes: number;
  readonly scratchEnabled: boolean;
  readonly dynamicStack: boolean;
  /** Zero if it is not stated. */
  readonly kernargBytes: number;
  /** The number of user SGPRs, which is also the number of the first system SGPR. */
  readonly userSgprs: number;
  /** How many work-item IDs are loaded. */
  readonly workitemIds: number;
  /** The registers that hold a value before the first instruction. */
  readonly preloads: readonly Preload[];
  /** Where, in bytes, the arguments in the `kernarg_preload` registers start. */
  readonly kernargPreloadOffset: number;
  readonly floatModes: FloatModes;
  /** Whether a work-group may spread over both compute units of a work-group processor. */
  readonly wgpMode: boolean;
  /** Decodes every field, under the name that assembly gives it in this format (without `.amdhsa_`). */
  fields(): ReadonlyMap<string, number>;
}

/** The format of the header that a symbol labels, if it labels one. */
export function headerFormatOf({ type, name }: Pick<ElfSymbol, 'type' | 'name'>): HeaderFormat | undefined {
  if (type === SymbolType.AmdgpuHsaKernel) return 'amd_kernel_code_t';
  return type === SymbolType.Object && name.endsWith(DESCRIPTOR_SUFFIX) ? 'descriptor' : undefined;
}

/** A kernel's name, given the name of its header's symbol. */
export const kernelNameOf = (format: HeaderFormat, symbol: string): string =>
  format === 'descriptor' ? symbol.slice(0, -DESCRIPTOR_SUFFIX.length) : symbol;

/**
 * The command processor reads both formats alike (AMDGPUUsage, "Kernel Descriptor"), so the descriptor's table
 * locates the fields of both. These are the exceptions, with their names in an `amd_kernel_code_t`. The ones without
 * a name are in bytes that it uses for something else.
 */
const KERNEL_CODE_EXCEPTIONS: Readonly<Record<string, string | undefined>> = {
  group_segment_fixed_size: 'workgroup_group_segment_byte_size',
  private_segment_fixed_size: 'workitem_private_segment_byte_size',
  kernarg_size: 'kernarg_segment_byte_size',
  uses_dynamic_stack: 'is_dynamic_callstack',
  accum_offset: undefined,
  shared_vgpr_count: undefined,
  user_sgpr_kernarg_preload_offset: undefined,
};

/** `shared_vgpr_count` counts in blocks of this size. */
const SHARED_VGPR_BLOCK = 8;

/** What all the headers of one format and one target share. */
interface Layout {
  readonly format: HeaderFormat;
  readonly target: Target;
  /** By the name of the descriptor's directive. A field that the target or the format lacks is absent. */
  readonly fields: ReadonlyMap<string, BitField | undefined>;
  readonly isAlwaysWave32: boolean;
  readonly vgprBlocks: Readonly<Record<32 | 64, number>>;
}

function layoutOf(format: HeaderFormat, target: Target): Layout {
  const { processor } = target;
  const fields = new Map<string, BitField | undefined>();
  for (const { name, field, refusal } of descriptorDirectives(target)) {
    if (refusal === undefined) fields.set(name, name === 'accum_offset' ? ACCUM_BLOCKS : field);
  }
  if (format === 'amd_kernel_code_t') {
    const own = kernelCodeFields();
    for (const [name, ownName] of Object.entries(KERNEL_CODE_EXCEPTIONS)) {
      const field = own.find((each) => each.name === ownName);
      fields.set(name, field);
    }
  }
  const vgprBlocks = {
    32: vgprBlock({ processor, wavefrontSize: 32 }),
    64: vgprBlock({ processor, wavefrontSize: 64 }),
  };
  return { format, target, fields, isAlwaysWave32: isAlwaysWave32(processor), vgprBlocks };
}

/** Whether the processor lacks wave64, so that no header has a say in the wavefront size. */
export const isAlwaysWave32 = ({ features }: Processor): boolean => features.has('gfx1250');

class HeaderView implements KernelHeader {
  constructor(
    private readonly layout: Layout,
    private readonly record: Uint8Array,
  ) {}

  get format(): HeaderFormat {
    return this.layout.format;
  }

  get entryOffset(): number {
    return Number(BigInt.asIntN(64, readWord(this.record, ENTRY_OFFSET)));
  }

  /**
   * ENABLE_WAVEFRONT_SIZE32 decides, since it is what the command processor reads. The `wavefront_size` of an
   * `amd_kernel_code_t` only describes the code, and llvm-mc 14 leaves it at 32 lanes in a header that clears the bit.
   */
  get wavefrontSize(): 32 | 64 {
    return this.layout.isAlwaysWave32 || this.flag('wavefront_size32') ? 32 : 64;
  }

  get vgprs(): number {
    return (readNarrowField(this.record, VGPR_BLOCKS) + 1) * this.layout.vgprBlocks[this.wavefrontSize];
  }

  get sharedVgprs(): number {
    return SHARED_VGPR_BLOCK * this.value('shared_vgpr_count');
  }

  get accumOffset(): number | undefined {
    return this.layout.fields.get('accum_offset') && (this.value('accum_offset') + 1) * ACCUM_GRANULE;
  }

  get sgprs(): number {
    return (readNarrowField(this.record, SGPR_BLOCKS) + 1) * SGPR_BLOCK;
  }

  get ldsBytes(): number {
    return this.value('group_segment_fixed_size');
  }

  get scratchBytes(): number {
    return this.value('private_segment_fixed_size');
  }

  /** One bit has both names, and a target has one of them. */
  get scratchEnabled(): boolean {
    return this.flag('enable_private_segment') || this.flag('system_sgpr_private_segment_wavefront_offset');
  }

  get dynamicStack(): boolean {
    return this.flag('uses_dynamic_stack');
  }

  get kernargBytes(): number {
    return this.value('kernarg_size');
  }

  get userSgprs(): number {
    return this.value('user_sgpr_count');
  }

  get workitemIds(): number {
    return this.value('system_vgpr_workitem_id') + 1;
  }

  get preloads(): Preload[] {
    const { processor } = this.layout.target;
    if (this.format === 'descriptor') return preloadsOf(processor, (name) => this.value(name));
    // The older header has inputs that a descriptor lacks.
    const fields = this.fields();
    return preloadsOf(processor, (name) => fields.get(name) ?? 0);
  }

  get kernargPreloadOffset(): number {
    return 4 * this.value('user_sgpr_kernarg_preload_offset');
  }

  get floatModes(): FloatModes {
    return {
      round32: this.value('float_round_mode_32'),
      round16And64: this.value('float_round_mode_16_64'),
      denorm32: this.value('float_denorm_mode_32'),
      denorm16And64: this.value('float_denorm_mode_16_64'),
      dx10Clamp: this.flag('dx10_clamp'),
      ieeeMode: this.flag('ieee_mode'),
      fp16Overflow: this.flag('fp16_overflow'),
    };
  }

  get wgpMode(): boolean {
    return this.flag('workgroup_processor_mode');
  }

  fields(): ReadonlyMap<string, number> {
    if (this.format === 'descriptor') return decodeDescriptor(this.record, this.layout.target).values;
    return new Map(Array.from(decodeKernelCode(this.record).values, ([name, value]) => [name, Number(value)]));
  }

  private value(name: string): number {
    const field = this.layout.fields.get(name);
    if (!field) return 0;
    return field.word.size === 8 ? Number(readField(this.record, field)) : readNarrowField(this.record, field);
  }

  private flag(name: string): boolean {
    return this.value(name) !== 0;
  }
}

/** Reads the headers of one target. */
export class HeaderReader {
  private readonly layouts: Partial<Record<HeaderFormat, Layout>> = {};

  constructor(readonly target: Target) {}

  /** `record` must hold the `HEADER_SIZES[format]` bytes of the header. It is not copied. */
  read(format: HeaderFormat, record: Uint8Array): KernelHeader {
    this.layouts[format] ??= layoutOf(format, this.target);
    return new HeaderView(this.layouts[format], record);
  }
}
