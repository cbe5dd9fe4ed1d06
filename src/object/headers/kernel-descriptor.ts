/** The 64 bytes from which the command processor starts a kernel, from code object V3 on. */
import { InputError } from '../../core/errors.js';
import { resourcesOf } from '../../target/resources.js';
import { mayBeOn, type Target } from '../../target/target.js';
import { ACCUM_GRANULE, extraSgprs, SGPR_BLOCK, vgprBlock } from '../occupancy.js';
import { type BitField, bits, readNarrowField, readWord, whole, word } from './bit-field.js';

export const DESCRIPTOR_SIZE = 64;
/** A descriptor's symbol is its kernel's name with this suffix. */
export const DESCRIPTOR_SUFFIX = '.kd';
export const DIRECTIVE_PREFIX = '.amdhsa_';

const GROUP_SEGMENT_SIZE = word(0, 4);
const PRIVATE_SEGMENT_SIZE = word(4, 4);
const KERNARG_SIZE = word(8, 4);
/** From the descriptor to the kernel's first instruction, signed. */
export const ENTRY_OFFSET = word(16, 8);
export const RSRC3 = word(44, 4);
export const RSRC1 = word(48, 4);
export const RSRC2 = word(52, 4);
const CODE_PROPERTIES = word(56, 2);
const KERNARG_PRELOAD = word(58, 2);

/** The fields that hold a count of blocks, worked out from the register directives. */
export const VGPR_BLOCKS = bits(RSRC1, 0, 6);
export const SGPR_BLOCKS = bits(RSRC1, 6, 4);
export const ACCUM_BLOCKS = bits(RSRC3, 0, 6);
/** It stays 0 in a descriptor, and is filled in at launch. */
export const LDS_BLOCKS = bits(RSRC2, 15, 9);

/** A directive of an `.amdhsa_kernel` block, as one target has it. */
export interface DescriptorDirective {
  /** Without `DIRECTIVE_PREFIX`. */
  readonly name: string;
  /** Where the value goes. A directive without a field feeds the counts of blocks. */
  readonly field?: BitField;
  /** The value if the directive is left out. It is 0 unless given. */
  readonly initial?: number;
  readonly required?: boolean;
  /** The value must be known on the spot, since other fields or checks depend on it. */
  readonly immediate?: boolean;
  /** How many user SGPRs each unit of the value takes. */
  readonly userSgprs?: number;
  /** Why the target lacks the directive. */
  readonly refusal?: string;
}

const directivesByTarget = new Map<string, readonly DescriptorDirective[]>();

/**
 * Every directive, in the order in which LLVM prints them. The list never changes, so it is shared among the targets
 * that agree in all that a descriptor depends on, of which there are only so many.
 */
export function descriptorDirectives(target: Target): readonly DescriptorDirective[] {
  const { processor, wavefrontSize, codeObjectVersion, xnack, cuMode, tgSplit } = target;
  const key = `${processor.name} ${wavefrontSize} ${codeObjectVersion} ${xnack} ${cuMode} ${tgSplit}`;
  const directives = directivesByTarget.get(key) ?? listDirectives(target);
  directivesByTarget.set(key, directives);
  return directives;
}

/** The end of a message about the IEEE or DX10_CLAMP bit, for a processor that lacks them. */
export const whereModeIsGone = ({ name, major }: Target['processor']): string =>
  major >= 12 ? 'is gone from gfx12 on' : `${name} lacks`;

function listDirectives(target: Target): DescriptorDirective[] {
  const { name: cpu, major, features } = target.processor;
  const has = resourcesOf(target.processor);
  const gfx1250 = has.userSgprs > 16;

  const unless = (holds: boolean, text: string) => (holds ? undefined : `this directive ${text}`);
  const since = (first: number) => unless(major >= first, `needs gfx${first} or later`);
  const ieeeBits = unless(!features.has('fixed-ieee-mode'), `sets a mode that ${whereModeIsGone(target.processor)}`);
  const cdna = unless(has.unifiedAgprs, 'needs a GPU with one file of VGPRs and AGPRs, such as gfx90a or gfx942');
  const preload = unless(has.kernargPreload, 'needs a GPU that preloads arguments, such as gfx90a or gfx942');
  const manualScratch = unless(!has.architectedFlatScratch, `does not apply to ${cpu}, whose hardware sets up scratch`);
  const architected = unless(
    has.architectedFlatScratch,
    `does not apply to ${cpu}: use ${DIRECTIVE_PREFIX}system_sgpr_private_segment_wavefront_offset`,
  );
  const wgp = unless(has.workGroupProcessors, `needs work-group processors, which ${cpu} lacks`);
  const subvectors = unless(major === 10 || major === 11, 'is only for gfx10 and gfx11');

  const row = (name: string, field: BitField | undefined, refusal?: string, initial = 0): DescriptorDirective => ({
    name,
    field,
    refusal,
    initial,
  });
  const user = (name: string, field: BitField, userSgprs: number, refusal?: string): DescriptorDirective => ({
    name: `user_sgpr_${name}`,
    field,
    refusal,
    userSgprs,
    immediate: true,
  });
  const wave32 = Number(target.wavefrontSize === 32);

  return [
    row('group_segment_fixed_size', whole(GROUP_SEGMENT_SIZE)),
    row('private_segment_fixed_size', whole(PRIVATE_SEGMENT_SIZE)),
    row('kernarg_size', whole(KERNARG_SIZE)),
    user('count', bits(RSRC2, 1, gfx1250 ? 6 : 5), 0),
    user('private_segment_buffer', bits(CODE_PROPERTIES, 0), 4, manualScratch),
    user('dispatch_ptr', bits(CODE_PROPERTIES, 1), 2),
    user('queue_ptr', bits(CODE_PROPERTIES, 2), 2),
    user('kernarg_segment_ptr', bits(CODE_PROPERTIES, 3), 2),
    user('dispatch_id', bits(CODE_PROPERTIES, 4), 2),
    user('flat_scratch_init', bits(CODE_PROPERTIES, 5), 2, manualScratch),
    user('kernarg_preload_length', bits(KERNARG_PRELOAD, 0, 7), 1, preload),
    user('kernarg_preload_offset', bits(KERNARG_PRELOAD, 7, 9), 0, preload),
    user('private_segment_size', bits(CODE_PROPERTIES, 6), 1),
    { ...row('wavefront_size32', bits(CODE_PROPERTIES, 10), since(10), wave32), immediate: true },
    row('uses_dynamic_stack', bits(CODE_PROPERTIES, 11)),
    row('system_sgpr_private_segment_wavefront_offset', bits(RSRC2, 0), manualScratch),
    row('enable_private_segment', bits(RSRC2, 0), architected),
    row('system_sgpr_workgroup_id_x', bits(RSRC2, 7), undefined, 1),
    row('system_sgpr_workgroup_id_y', bits(RSRC2, 8)),
    row('system_sgpr_workgroup_id_z', bits(RSRC2, 9)),
    row('system_sgpr_workgroup_info', bits(RSRC2, 10)),
    row('system_vgpr_workitem_id', bits(RSRC2, 11, 2)),
    { name: 'next_free_vgpr', required: true },
    { name: 'next_free_sgpr', required: true },
    { name: 'accum_offset', required: true, refusal: cdna },
    row('named_barrier_count', bits(RSRC3, 14, 3), unless(gfx1250, 'needs gfx1250 or later')),
    row('reserve_vcc', undefined, undefined, 1),
    row('reserve_flat_scratch', undefined, since(7) ?? manualScratch, 1),
    row('reserve_xnack_mask', undefined, since(8), Number(mayBeOn(target.xnack))),
    row('float_round_mode_32', bits(RSRC1, 12, 2)),
    row('float_round_mode_16_64', bits(RSRC1, 14, 2)),
    row('float_denorm_mode_32', bits(RSRC1, 16, 2)),
    row('float_denorm_mode_16_64', bits(RSRC1, 18, 2), undefined, 3),
    row('dx10_clamp', bits(RSRC1, 21), ieeeBits, 1),
    row('ieee_mode', bits(RSRC1, 23), ieeeBits, 1),
    row('fp16_overflow', bits(RSRC1, 26), since(9)),
    row('tg_split', bits(RSRC3, 16), cdna, Number(target.tgSplit)),
    row('workgroup_processor_mode', bits(RSRC1, 29), wgp, Number(!target.cuMode)),
    row('memory_ordered', bits(RSRC1, 30), since(10), 1),
    // The default changed after V3's time.
    row('forward_progress', bits(RSRC1, 31), since(10), Number(target.codeObjectVersion > 3)),
    { ...row('shared_vgpr_count', bits(RSRC3, 0, 4), subvectors), immediate: true },
    row('inst_pref_size', bits(RSRC3, 4, major >= 12 ? 8 : 6), since(11)),
    row('round_robin_scheduling', bits(RSRC1, 21), since(12)),
    row('exception_fp_ieee_invalid_op', bits(RSRC2, 24)),
    row('exception_fp_denorm_src', bits(RSRC2, 25)),
    row('exception_fp_ieee_div_zero', bits(RSRC2, 26)),
    row('exception_fp_ieee_overflow', bits(RSRC2, 27)),
    row('exception_fp_ieee_underflow', bits(RSRC2, 28)),
    row('exception_fp_ieee_inexact', bits(RSRC2, 29)),
    row('exception_int_div_zero', bits(RSRC2, 30)),
  ];
}

/** Whether the special SGPRs must fit within `addressableSgprs` too. */
export const specialSgprsAreAddressed = ({ processor }: Target): boolean =>
  processor.major < 8 || resourcesOf(processor).sgprInitBug;

export interface DecodedDescriptor {
  /** The target's directives by name, in order. Register counts are the largest that give the same blocks. */
  readonly values: ReadonlyMap<string, number>;
  readonly entryOffset: bigint;
}

export function decodeDescriptor(record: Uint8Array, target: Target): DecodedDescriptor {
  if (record.length !== DESCRIPTOR_SIZE) {
    throw new InputError(`a kernel descriptor has ${DESCRIPTOR_SIZE} bytes, not ${record.length}`);
  }
  const { processor } = target;
  const values = new Map<string, number>();
  const read = (field: BitField): number => readNarrowField(record, field);
  for (const { name, field, initial = 0, refusal } of descriptorDirectives(target)) {
    if (refusal === undefined) values.set(name, field ? read(field) : initial);
  }

  const wavefrontSize = values.get('wavefront_size32') ? 32 : 64;
  values.set('next_free_vgpr', (read(VGPR_BLOCKS) + 1) * vgprBlock({ processor, wavefrontSize }));
  if (values.has('accum_offset')) values.set('accum_offset', (read(ACCUM_BLOCKS) + 1) * ACCUM_GRANULE);

  const extra = extraSgprs(processor, { vcc: true, flatScratch: true, xnackMask: mayBeOn(target.xnack) });
  const limit = resourcesOf(processor).addressableSgprs - (specialSgprsAreAddressed(target) ? extra : 0);
  const allocated = processor.major >= 10 ? Infinity : (read(SGPR_BLOCKS) + 1) * SGPR_BLOCK;
  values.set('next_free_sgpr', Math.min(allocated - extra, limit));

  const entryOffset = BigInt.asIntN(64, readWord(record, ENTRY_OFFSET));
  return { values, entryOffset };
}
