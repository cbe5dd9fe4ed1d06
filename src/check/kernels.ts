/** What the hardware is told of each kernel, by its descriptor or its amd_kernel_code_t. */
import { readable } from '../core/text.js';
import { SymbolType } from '../elf/constants.js';
import { readField } from '../object/headers/bit-field.js';
import { decodeKernelCode, KERNEL_CODE_SIZE } from '../object/headers/kernel-code.js';
import {
  DESCRIPTOR_SIZE,
  DESCRIPTOR_SUFFIX,
  decodeDescriptor,
  ENTRY_OFFSET,
  SGPR_BLOCKS,
} from '../object/headers/kernel-descriptor.js';
import { SGPR_BLOCK, vgprBlock } from '../object/occupancy.js';
import type { Spot } from './findings.js';
import type { Image, PlacedSymbol } from './image.js';
import type { KernelMetadata } from './metadata.js';

/** What a source calls the settings that a fix may name. */
const DESCRIPTOR_SETTINGS = {
  vgprs: '.amdhsa_next_free_vgpr',
  sgprs: '.amdhsa_next_free_sgpr',
  lds: '.amdhsa_group_segment_fixed_size',
  scratch: '.amdhsa_private_segment_fixed_size',
  kernarg: '.amdhsa_kernarg_size',
  wave: '.amdhsa_wavefront_size32',
  sgprInputs: '.amdhsa_user_sgpr_* or .amdhsa_system_sgpr_*',
  vgprInputs: '.amdhsa_system_vgpr_workitem_id',
};
const KERNEL_CODE_SETTINGS: typeof DESCRIPTOR_SETTINGS = {
  vgprs: 'granulated_workitem_vgpr_count',
  sgprs: 'granulated_wavefront_sgpr_count',
  lds: 'workgroup_group_segment_byte_size',
  scratch: 'workitem_private_segment_byte_size',
  kernarg: 'kernarg_segment_byte_size',
  wave: 'wavefront_size',
  sgprInputs: 'enable_sgpr_* and user_sgpr_count',
  vgprInputs: 'enable_vgpr_workitem_id',
};

/** `shared_vgpr_count` counts in these. */
const SHARED_VGPR_BLOCK = 8;

interface Launch {
  readonly settings: typeof DESCRIPTOR_SETTINGS;
  /** NaN if the code is in another object. */
  readonly entry: number;
  readonly wavefrontSize: 32 | 64;
  /** With the AGPRs, where they share one file. */
  readonly vgprs: number;
  /** Where the AGPRs start in such a file. */
  readonly accumOffset?: number;
  /** With VCC and the other special ones. From gfx10 on, a wave has them all whatever this says. */
  readonly sgprs: number;
  readonly preloadedSgprs: number;
  /** How many work-item IDs are loaded. */
  readonly dimensions: number;
  readonly ldsBytes: number;
  readonly scratchBytes: number;
  /** Zero if it is not stated. */
  readonly kernargSize: number;
}

export interface Kernel extends Launch {
  /** As a person should see it. */
  readonly name: string;
  readonly header: PlacedSymbol;
  readonly metadata: KernelMetadata | undefined;
  /** A compiler reads undefined values and leaves unreachable ends on purpose, so they are no sign of a mistake. */
  readonly isCompiled: boolean;
}

export const headerSpot = ({ header, name }: Kernel): Spot => ({ at: header.address, symbol: name });

const SYSTEM_SGPRS = ['workgroup_id_x', 'workgroup_id_y', 'workgroup_id_z', 'workgroup_info'];
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function fromDescriptor(image: Image, address: number, record: Uint8Array): Launch {
  const { values, entryOffset } = decodeDescriptor(record, image.target);
  const value = (name: string) => values.get(name) ?? 0;
  return {
    settings: DESCRIPTOR_SETTINGS,
    entry: address + (image.distances.get(address + ENTRY_OFFSET.offset) ?? Number(entryOffset)),
    wavefrontSize: value('wavefront_size32') ? 32 : 64,
    vgprs: value('next_free_vgpr') + SHARED_VGPR_BLOCK * value('shared_vgpr_count'),
    accumOffset: values.get('accum_offset'),
    sgprs: (Number(readField(record, SGPR_BLOCKS)) + 1) * SGPR_BLOCK,
    preloadedSgprs:
      value('user_sgpr_count') +
      sum([...SYSTEM_SGPRS, 'private_segment_wavefront_offset'].map((name) => value(`system_sgpr_${name}`))),
    dimensions: value('system_vgpr_workitem_id') + 1,
    ldsBytes: value('group_segment_fixed_size'),
    scratchBytes: value('private_segment_fixed_size'),
    kernargSize: value('kernarg_size'),
  };
}

function fromKernelCode({ target: { processor } }: Image, address: number, record: Uint8Array): Launch {
  const { values } = decodeKernelCode(record);
  const value = (name: string) => Number(BigInt.asIntN(64, values.get(name) ?? 0n));
  const wavefrontSize = processor.features.has('wave32') && value('wavefront_size') === 5 ? 32 : 64;
  return {
    settings: KERNEL_CODE_SETTINGS,
    entry: address + value('kernel_code_entry_byte_offset'),
    wavefrontSize,
    vgprs: (value('granulated_workitem_vgpr_count') + 1) * vgprBlock({ processor, wavefrontSize }),
    sgprs: (value('granulated_wavefront_sgpr_count') + 1) * SGPR_BLOCK,
    preloadedSgprs:
      value('user_sgpr_count') +
      sum([...SYSTEM_SGPRS, 'private_segment_wave_byte_offset'].map((name) => value(`enable_sgpr_${name}`))),
    dimensions: value('enable_vgpr_workitem_id') + 1,
    ldsBytes: value('workgroup_group_segment_byte_size'),
    scratchBytes: value('workitem_private_segment_byte_size'),
    kernargSize: value('kernarg_segment_byte_size'),
  };
}

export function findKernels(image: Image, metadata: readonly KernelMetadata[] = []): Kernel[] {
  const described = new Map(metadata.map((each) => [each.symbol, each]));
  const isHsa = image.target.triple.os === 'amdhsa';
  return image.symbols.flatMap((header) => {
    const { name, type, address } = header;
    const isOld = type === SymbolType.AmdgpuHsaKernel;
    if (!isOld && !(isHsa && type === SymbolType.Object && name.endsWith(DESCRIPTOR_SUFFIX))) return [];
    const record = image.bytesAt(address, isOld ? KERNEL_CODE_SIZE : DESCRIPTOR_SIZE);
    if (!record) image.file.fail(`the header of the kernel ${readable(name)} runs past the end of its section`);
    const own = described.get(name);
    return {
      ...(isOld ? fromKernelCode : fromDescriptor)(image, address, record as Uint8Array),
      name: readable(isOld ? name : name.slice(0, -DESCRIPTOR_SUFFIX.length)),
      header,
      metadata: own,
      isCompiled: own?.isCompiled ?? !isHsa,
    };
  });
}
