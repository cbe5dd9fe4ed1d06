/** A kernel descriptor as `llvm-objdump -D` shows it. */
import { type BitField, bits, otherBits, readField, whole } from '../../object/headers/bit-field.js';
import {
  ACCUM_BLOCKS,
  DIRECTIVE_PREFIX,
  decodeDescriptor,
  descriptorDirectives,
  ENTRY_OFFSET,
  RSRC1,
  RSRC2,
  RSRC3,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from '../../object/headers/kernel-descriptor.js';
import { decodeWords } from '../../object/notes.js';
import { SGPR_BLOCK } from '../../object/occupancy.js';
import type { Processor } from '../../target/processors.js';
import type { Target } from '../../target/target.js';
import { hex } from '../elf/format.js';

/** Directives, and in capitals the fields that have none and become comments. A target shows those that it has. */
const ORDER = `
  group_segment_fixed_size private_segment_fixed_size kernarg_size
  accum_offset tg_split shared_vgpr_count SHARED_VGPR_COUNT inst_pref_size TRAP_ON_START TRAP_ON_END GLG_EN
  named_barrier_count ENABLE_DYNAMIC_VGPR TCP_SPLIT ENABLE_DIDT_THROTTLE IMAGE_OP
  next_free_vgpr reserve_vcc reserve_flat_scratch reserve_xnack_mask next_free_sgpr
  float_round_mode_32 float_round_mode_16_64 float_denorm_mode_32 float_denorm_mode_16_64 dx10_clamp ieee_mode
  fp16_overflow FLAT_SCRATCH_IS_NV workgroup_processor_mode memory_ordered forward_progress round_robin_scheduling
  enable_private_segment system_sgpr_private_segment_wavefront_offset system_sgpr_workgroup_id_x
  system_sgpr_workgroup_id_y system_sgpr_workgroup_id_z system_sgpr_workgroup_info system_vgpr_workitem_id
  exception_fp_ieee_invalid_op exception_fp_denorm_src exception_fp_ieee_div_zero exception_fp_ieee_overflow
  exception_fp_ieee_underflow exception_fp_ieee_inexact exception_int_div_zero
  user_sgpr_private_segment_buffer user_sgpr_dispatch_ptr user_sgpr_queue_ptr user_sgpr_kernarg_segment_ptr
  user_sgpr_dispatch_id user_sgpr_flat_scratch_init user_sgpr_private_segment_size wavefront_size32 uses_dynamic_stack
  user_sgpr_kernarg_preload_length user_sgpr_kernarg_preload_offset`;

/** The loader sets it, so no source does and no listing shows it. */
const TRAP_HANDLER = bits(RSRC2, 6);

function remarkedFields({ major, features }: Processor): Record<string, BitField> {
  return {
    ...(major === 11 && { TRAP_ON_START: bits(RSRC3, 10), TRAP_ON_END: bits(RSRC3, 11) }),
    ...(major >= 11 && { IMAGE_OP: bits(RSRC3, 31) }),
    ...(major >= 12 && { GLG_EN: bits(RSRC3, 13) }),
    ...(features.has('gfx1250') && {
      ENABLE_DYNAMIC_VGPR: bits(RSRC3, 17),
      TCP_SPLIT: bits(RSRC3, 18, 3),
      ENABLE_DIDT_THROTTLE: bits(RSRC3, 21),
      FLAT_SCRATCH_IS_NV: bits(RSRC1, 27),
    }),
  };
}

function shownValues(record: Uint8Array, target: Target): Map<string, number> {
  const { processor } = target;
  const values = new Map(decodeDescriptor(record, target).values);
  for (const [name, field] of Object.entries(remarkedFields(processor)))
    values.set(name, Number(readField(record, field)));

  // The special registers cannot be told from the others, so they are counted among them.
  values.set('next_free_sgpr', (Number(readField(record, SGPR_BLOCKS)) + 1) * SGPR_BLOCK);
  values.set('reserve_vcc', 0);
  if (values.has('reserve_flat_scratch')) values.set('reserve_flat_scratch', 0);
  if (values.has('reserve_xnack_mask')) {
    values.set('reserve_xnack_mask', Number(target.xnack === 'on' || processor.features.has('gfx1250')));
  }

  const sharedVgprs = values.get('shared_vgpr_count');
  if (sharedVgprs !== undefined && values.get('wavefront_size32')) {
    values.delete('shared_vgpr_count');
    values.set('SHARED_VGPR_COUNT', sharedVgprs);
  }
  if (target.codeObjectVersion === 4) values.delete('uses_dynamic_stack');
  for (const name of ['user_sgpr_kernarg_preload_length', 'user_sgpr_kernarg_preload_offset']) {
    if (values.get(name) === 0) values.delete(name);
  }
  return values;
}

function definedFields(target: Target): BitField[] {
  const { processor } = target;
  const directives = descriptorDirectives(target).filter(({ refusal }) => refusal === undefined);
  return [
    ...directives.flatMap(({ name, field }) => field ?? (name === 'accum_offset' ? ACCUM_BLOCKS : [])),
    ...Object.values(remarkedFields(processor)),
    ...(processor.major < 10 ? [SGPR_BLOCKS] : []),
    whole(ENTRY_OFFSET),
    VGPR_BLOCKS,
    TRAP_HANDLER,
  ];
}

/** No directives can give reserved bits, so such a descriptor is data, after its fields as comments. */
export function descriptorLines(kernel: string, record: Uint8Array, target: Target): string[] {
  const values = shownValues(record, target);
  const fields = ORDER.split(/\s+/)
    .filter((name) => values.has(name))
    .map((name) => `\t${name === name.toUpperCase() ? '; ' : DIRECTIVE_PREFIX}${name} ${values.get(name)}`);
  const block = [`.amdhsa_kernel ${kernel}`, ...fields, '.end_amdhsa_kernel'];
  const reserved = otherBits(record, definedFields(target));
  if (reserved.every((byte) => byte === 0)) return block;
  const reservedWords = decodeWords(reserved);
  return [
    `; the descriptor of ${kernel} has reserved bits set, so it follows as data`,
    ...block.map((line) => `; ${line}`),
    ...decodeWords(record).map(
      (word, i) =>
        `\t.long 0x${hex(word, 8)}${reservedWords[i] ? ` ; reserved bits 0x${hex(reservedWords[i], 8)}` : ''}`,
    ),
  ];
}
