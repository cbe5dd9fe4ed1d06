/** amd_kernel_code_t: the header before a kernel's first instruction in code object V2 and on mesa3d. */

import { InputError } from '../../core/errors.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import { type BitField, readField, type Word, word } from './bit-field.js';
import { whereModeIsGone } from './kernel-descriptor.js';

export const KERNEL_CODE_SIZE = 256;

/**
 * Each field in the order of printing: its word's offset and size, its first bit and width unless it fills the word,
 * its name, and another name for it. Bytes that no row names are reserved.
 */
const TABLE = `
  0 4        amd_code_version_major                        kernel_code_version_major
  4 4        amd_code_version_minor                        kernel_code_version_minor
  8 2        amd_machine_kind                              machine_kind
 10 2        amd_machine_version_major                     machine_version_major
 12 2        amd_machine_version_minor                     machine_version_minor
 14 2        amd_machine_version_stepping                  machine_version_stepping
 16 8        kernel_code_entry_byte_offset
 32 8        kernel_code_prefetch_byte_size

 48 4   0+6  granulated_workitem_vgpr_count                compute_pgm_rsrc1_vgprs
 48 4   6+4  granulated_wavefront_sgpr_count               compute_pgm_rsrc1_sgprs
 48 4  10+2  priority                                      compute_pgm_rsrc1_priority
 48 4  12+8  float_mode                                    compute_pgm_rsrc1_float_mode
 48 4  20+1  priv                                          compute_pgm_rsrc1_priv
 48 4  21+1  enable_dx10_clamp                             compute_pgm_rsrc1_dx10_clamp
 48 4  22+1  debug_mode                                    compute_pgm_rsrc1_debug_mode
 48 4  23+1  enable_ieee_mode                              compute_pgm_rsrc1_ieee_mode
 48 4  29+1  enable_wgp_mode                               compute_pgm_rsrc1_wgp_mode
 48 4  30+1  enable_mem_ordered                            compute_pgm_rsrc1_mem_ordered
 48 4  31+1  enable_fwd_progress                           compute_pgm_rsrc1_fwd_progress

 52 4   0+1  enable_sgpr_private_segment_wave_byte_offset  compute_pgm_rsrc2_scratch_en
 52 4   1+5  user_sgpr_count                               compute_pgm_rsrc2_user_sgpr
 52 4   6+1  enable_trap_handler                           compute_pgm_rsrc2_trap_handler
 52 4   7+1  enable_sgpr_workgroup_id_x                    compute_pgm_rsrc2_tgid_x_en
 52 4   8+1  enable_sgpr_workgroup_id_y                    compute_pgm_rsrc2_tgid_y_en
 52 4   9+1  enable_sgpr_workgroup_id_z                    compute_pgm_rsrc2_tgid_z_en
 52 4  10+1  enable_sgpr_workgroup_info                    compute_pgm_rsrc2_tg_size_en
 52 4  11+2  enable_vgpr_workitem_id                       compute_pgm_rsrc2_tidig_comp_cnt
 52 4  13+2  enable_exception_msb                          compute_pgm_rsrc2_excp_en_msb
 52 4  15+9  granulated_lds_size                           compute_pgm_rsrc2_lds_size
 52 4  24+7  enable_exception                              compute_pgm_rsrc2_excp_en

 56 4   0+1  enable_sgpr_private_segment_buffer
 56 4   1+1  enable_sgpr_dispatch_ptr
 56 4   2+1  enable_sgpr_queue_ptr
 56 4   3+1  enable_sgpr_kernarg_segment_ptr
 56 4   4+1  enable_sgpr_dispatch_id
 56 4   5+1  enable_sgpr_flat_scratch_init
 56 4   6+1  enable_sgpr_private_segment_size
 56 4   7+1  enable_sgpr_grid_workgroup_count_x
 56 4   8+1  enable_sgpr_grid_workgroup_count_y
 56 4   9+1  enable_sgpr_grid_workgroup_count_z
 56 4  10+1  enable_wavefront_size32
 56 4  16+1  enable_ordered_append_gds
 56 4  17+2  private_element_size
 56 4  19+1  is_ptr64
 56 4  20+1  is_dynamic_callstack
 56 4  21+1  is_debug_enabled
 56 4  22+1  is_xnack_enabled

 60 4        workitem_private_segment_byte_size
 64 4        workgroup_group_segment_byte_size
 68 4        gds_segment_byte_size
 72 8        kernarg_segment_byte_size
 80 4        workgroup_fbarrier_count
 84 2        wavefront_sgpr_count
 86 2        workitem_vgpr_count
 88 2        reserved_vgpr_first
 90 2        reserved_vgpr_count
 92 2        reserved_sgpr_first
 94 2        reserved_sgpr_count
 96 2        debug_wavefront_private_segment_offset_sgpr
 98 2        debug_private_segment_buffer_sgpr
100 1        kernarg_segment_alignment
101 1        group_segment_alignment
102 1        private_segment_alignment
103 1        wavefront_size
104 4        call_convention
120 8        runtime_loader_kernel_symbol
`;

export interface KernelCodeField extends BitField {
  readonly name: string;
  readonly otherName: string | undefined;
}

/** The fields of one word share one `Word`. */
export function kernelCodeFields(): KernelCodeField[] {
  const words = new Map<string, Word>();
  const rows = TABLE.matchAll(/^ *(\d+) (\d) +(?:(\d+)\+(\d+) +)?(\w+) *(\w+)?$/gm);
  return Array.from(rows, ([, offset, size, shift = 0, width = 8 * Number(size), name, otherName]) => {
    const owner = words.get(offset) ?? word(Number(offset), Number(size) as Word['size']);
    words.set(offset, owner);
    return { word: owner, shift: Number(shift), width: Number(width), name, otherName };
  });
}

/** The fields that are not 0 when a source leaves them out. Alignments and the wavefront size are powers of two. */
export function kernelCodeDefaults({ processor, isa, wavefrontSize, cuMode, triple }: Target): Record<string, number> {
  const gfx10 = Number(processor.major >= 10);
  return {
    amd_code_version_major: 1,
    amd_code_version_minor: 2,
    amd_machine_kind: 1,
    amd_machine_version_major: isa.major,
    amd_machine_version_minor: isa.minor,
    amd_machine_version_stepping: isa.stepping,
    kernel_code_entry_byte_offset: KERNEL_CODE_SIZE,
    enable_wgp_mode: Number(resourcesOf(processor).workGroupProcessors && !cuMode),
    enable_mem_ordered: gfx10,
    // This default came after the time of V2, the only version of amdhsa with this header.
    enable_fwd_progress: triple.os === 'amdhsa' ? 0 : gfx10,
    enable_wavefront_size32: Number(wavefrontSize === 32),
    kernarg_segment_alignment: 4,
    group_segment_alignment: 4,
    private_segment_alignment: 4,
    wavefront_size: Math.log2(wavefrontSize),
    call_convention: -1,
  };
}

/** Why a field cannot have a value on a target. */
export function kernelCodeRefusal(name: string, value: bigint, target: Target): string | undefined {
  const { major } = target.processor;
  const refuse = (why: string) => `${name} = ${value} ${why}`;
  const needsGfx10 = 'needs gfx10 or later';
  const asksForLanes = (lanes: 32 | 64) => {
    if (lanes === target.wavefrontSize) return undefined;
    return refuse(major < 10 ? needsGfx10 : `is for wave${lanes}, but the target is wave${target.wavefrontSize}`);
  };
  switch (name) {
    case 'enable_dx10_clamp':
    case 'enable_ieee_mode':
      if (value === 0n || !target.processor.features.has('fixed-ieee-mode')) return undefined;
      return refuse(`asks for a mode that ${whereModeIsGone(target.processor)}`);
    case 'enable_wgp_mode':
    case 'enable_mem_ordered':
    case 'enable_fwd_progress':
      return value !== 0n && major < 10 ? refuse(needsGfx10) : undefined;
    case 'enable_wavefront_size32':
      return asksForLanes(value === 0n ? 64 : 32);
    case 'wavefront_size':
      return value === 5n ? asksForLanes(32) : value === 6n ? asksForLanes(64) : undefined;
    default:
      return undefined;
  }
}

export interface DecodedKernelCode {
  /** Every field by name, in order, unsigned. */
  readonly values: ReadonlyMap<string, bigint>;
}

export function decodeKernelCode(record: Uint8Array): DecodedKernelCode {
  if (record.length !== KERNEL_CODE_SIZE) {
    throw new InputError(`amd_kernel_code_t has ${KERNEL_CODE_SIZE} bytes, not ${record.length}`);
  }
  const fields = kernelCodeFields();
  const values = new Map(fields.map((field) => [field.name, readField(record, field)]));
  return { values };
}
