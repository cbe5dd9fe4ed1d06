/** A code object's kernels as plain data. `info --json` prints these as they are. */
import type { PreloadedRegister } from '../../object/headers/preloaded-registers.js';
import type { Os } from '../../target/triple.js';

export type OccupancyLimit = 'vgprs' | 'sgprs' | 'lds' | 'workGroupSize';

/** A figure is null where the code object does not record it. */
export interface Kernel {
  readonly name: string;
  readonly demangledName: string;
  /** With the AGPRs, as the metadata counts them. */
  readonly vgprs: number | null;
  readonly agprs: number | null;
  readonly sgprs: number | null;
  /** The counts are those that the hardware is told to allocate, in whole blocks, since no exact ones are recorded. */
  readonly roundedCounts: boolean;
  /** For each work-group. A launch may ask for more. */
  readonly ldsBytes: number | null;
  /** For each work-item. */
  readonly scratchBytes: number;
  /** The kernel needs more scratch than `scratchBytes`, by an amount that the compiler could not bound. */
  readonly dynamicStack: boolean;
  readonly vgprSpills: number | null;
  readonly sgprSpills: number | null;
  readonly wavefrontSize: number;
  readonly maxWorkGroupSize: number | null;
  /** Without the functions that it calls. */
  readonly codeBytes: number | null;
  /** Waves per SIMD. */
  readonly occupancy: number | null;
  /** Null where the SIMD is full. */
  readonly occupancyLimit: OccupancyLimit | null;
  readonly details?: KernelDetails;
}

/** The keys between a kernel's names and its details, in order. */
export const KERNEL_FIGURES = [
  'vgprs',
  'agprs',
  'sgprs',
  'roundedCounts',
  'ldsBytes',
  'scratchBytes',
  'dynamicStack',
  'vgprSpills',
  'sgprSpills',
  'wavefrontSize',
  'maxWorkGroupSize',
  'codeBytes',
  'occupancy',
  'occupancyLimit',
] as const satisfies readonly (keyof Kernel)[];

export interface KernelArgument {
  readonly offset: number;
  readonly size: number;
  /** Such as `by_value`, `global_buffer` or `hidden_none`. */
  readonly kind: string;
  readonly name?: string;
  readonly type?: string;
  readonly addressSpace?: string;
  /** Such as `const` or `read_only`. */
  readonly qualifiers: readonly string[];
}

export interface KernelDetails {
  /** The waves per SIMD that each resource would allow. */
  readonly occupancyBy: Readonly<Record<OccupancyLimit, number>> | null;
  readonly requiredWorkGroupSize: readonly number[] | null;
  readonly kernargBytes: number | null;
  readonly arguments: readonly KernelArgument[];
  /** The fields of the kernel descriptor or the amd_kernel_code_t, or a shader's registers, by name. */
  readonly descriptor: Readonly<Record<string, number>>;
  readonly preloadedRegisters: readonly PreloadedRegister[];
}

export interface CodeObjectInfo {
  /** Such as `gfx90a:xnack-`. Null if the code object names no processor that is known. */
  readonly target: string | null;
  readonly os: Os;
  /** Null unless the OS is amdhsa. */
  readonly codeObjectVersion: number | null;
  /** Whether it has been linked. */
  readonly loadable: boolean;
  /** The most waves that a SIMD of this processor holds. */
  readonly maxOccupancy: number | null;
  readonly kernels: readonly Kernel[];
}

/** The figures that the reader of an ABI finds. A missing one gets its default. */
export interface KernelFacts {
  /** A byte string. */
  name: string;
  /** The symbol of its header. The metadata may call the kernel something else. */
  symbol?: string;
  vgprs?: number;
  agprs?: number;
  sgprs?: number;
  roundedCounts?: boolean;
  /** The counts that the header gives the hardware. Where they exceed the metadata's, they decide occupancy. */
  allocatedVgprs?: number;
  leastAllocatedSgprs?: number;
  ldsBytes?: number | null;
  scratchBytes?: number;
  dynamicStack?: boolean;
  vgprSpills?: number;
  sgprSpills?: number;
  wavefrontSize?: number;
  cuMode?: boolean;
  maxWorkGroupSize?: number;
  requiredWorkGroupSize?: readonly number[];
  kernargBytes?: number;
  codeBytes?: number;
  /** Asked for only when a kernel is shown in full. */
  details?: () => RecordedDetails;
}

export type RecordedDetails = Partial<Pick<KernelDetails, 'arguments' | 'descriptor' | 'preloadedRegisters'>>;
