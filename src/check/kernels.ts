/** What the rules need to know of a kernel beyond what the image says. */
import { utf8Text } from '../core/text/text.js';
import { notesOf, withFileName } from '../object/code-object.js';
import { SYSTEM_SGPRS } from '../object/headers/preloaded-registers.js';
import { parseV2Metadata } from '../object/metadata/hsa-v2.js';
import { isNote, NOTE_KINDS } from '../object/notes.js';
import type { Image } from '../program/image.js';
import { findKernels, type LoadedKernel } from '../program/kernels.js';
import { undercountsVgprs } from '../program/metadata.js';
import type { Spot } from './findings.js';

/** The names that a source uses for the settings that a fix may mention. */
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

export interface CheckedKernel extends LoadedKernel {
  readonly settings: typeof DESCRIPTOR_SETTINGS;
  /** A compiler reads undefined values and leaves unreachable ends on purpose, so they are no sign of a mistake. */
  readonly isCompiled: boolean;
}

export const headerSpot = ({ symbol, name }: LoadedKernel): Spot => ({ at: symbol.address, symbol: name });

/** Whether an argument says that each launch adds LDS. */
export const hasDynamicLds = ({ metadata }: LoadedKernel): boolean =>
  metadata?.arguments.some(
    ({ valueKind }) => valueKind === 'dynamic_shared_pointer' || valueKind === 'hidden_dynamic_lds_size',
  ) ?? false;

/** A compiler makes the two agree, so a difference comes from an edit. An author's header may well have room to spare. */
export const hasStaleVgprCount = ({ isCompiled, header, metadata }: CheckedKernel, { target }: Image): boolean =>
  isCompiled && metadata !== undefined && undercountsVgprs(metadata, header, target.processor);

const SYSTEM_INPUTS = new Set(SYSTEM_SGPRS.map(({ name }) => name));

/** The user SGPRs, and one for each system input that the header has loaded into an SGPR. */
export const countPreloadedSgprs = ({ header }: LoadedKernel): number =>
  header.userSgprs + header.preloads.filter(({ name, file }) => file === 's' && SYSTEM_INPUTS.has(name)).length;

/** Compilers write keys that an author has no use for. Outside amdhsa there is no metadata to tell by. */
function isCompiled({ header, metadata }: LoadedKernel, image: Image): boolean {
  if (!metadata) return image.target.triple.os !== 'amdhsa';
  return (header.format === 'descriptor' ? metadata.sgprSpills : metadata.sgprs) !== undefined;
}

/** The image reads V2 metadata leniently, but the checker refuses what breaks its schema. */
function validateV2Metadata({ file, target }: Image): void {
  if (target.triple.os !== 'amdhsa') return;
  for (const note of notesOf(file)) {
    if (!isNote(note, NOTE_KINDS.NT_AMD_HSA_METADATA)) continue;
    withFileName(file, () => parseV2Metadata(utf8Text(note.description).replace(/\0+$/, '')));
  }
}

export function kernelsToCheck(image: Image): CheckedKernel[] {
  validateV2Metadata(image);
  return findKernels(image).map((kernel) => ({
    ...kernel,
    settings: kernel.header.format === 'descriptor' ? DESCRIPTOR_SETTINGS : KERNEL_CODE_SETTINGS,
    isCompiled: isCompiled(kernel, image),
  }));
}
