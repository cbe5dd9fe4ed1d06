/** What the metadata of amdhsa says of each kernel, in the same terms for every code object version. */
import { byteString } from '../core/text.js';
import { decodeMsgpack } from '../msgpack/reader.js';
import { isInteger, type MsgpackValue } from '../msgpack/value.js';
import { blaming, notesOf } from '../object/code-object.js';
import { parseV2Metadata } from '../object/metadata/hsa-v2.js';
import { isNote, NOTE_KINDS } from '../object/notes.js';
import type { Image } from './image.js';

export interface Argument {
  readonly offset: number;
  readonly size: number;
  readonly isPointer: boolean;
}

/** A figure is undefined where the metadata lacks it. */
export interface KernelMetadata {
  /** The symbol of its descriptor. A byte string. */
  readonly symbol: string;
  readonly kernargSize?: number;
  readonly ldsBytes?: number;
  readonly scratchBytes?: number;
  readonly wavefrontSize?: number;
  readonly vgprs?: number;
  readonly maxWorkGroupSize?: number;
  readonly requiredWorkGroupSize?: number;
  readonly arguments: readonly Argument[];
  /** An argument says that each launch adds LDS. */
  readonly hasDynamicLds: boolean;
  /** It has keys that compilers write and that an author has no use for. */
  readonly isCompiled: boolean;
}

const member = (map: MsgpackValue | undefined, key: string): MsgpackValue | undefined =>
  map instanceof Map ? map.get(key) : undefined;

function number(map: MsgpackValue | undefined, key: string): number | undefined {
  const value = member(map, key);
  return isInteger(value) ? Number(value) : undefined;
}

function list(map: MsgpackValue | undefined, key: string): MsgpackValue[] {
  const value = member(map, key);
  return Array.isArray(value) ? value : [];
}

const product = (sizes: readonly MsgpackValue[]): number | undefined =>
  sizes.length === 0 ? undefined : sizes.reduce<number>((total, size) => total * Number(size), 1);

function fromMessagePack(kernel: MsgpackValue): KernelMetadata {
  const args = list(kernel, '.args');
  const kinds = args.map((argument) => member(argument, '.value_kind'));
  return {
    symbol: String(member(kernel, '.symbol')),
    kernargSize: number(kernel, '.kernarg_segment_size'),
    ldsBytes: number(kernel, '.group_segment_fixed_size'),
    scratchBytes: number(kernel, '.private_segment_fixed_size'),
    wavefrontSize: number(kernel, '.wavefront_size'),
    vgprs: number(kernel, '.vgpr_count'),
    maxWorkGroupSize: number(kernel, '.max_flat_workgroup_size'),
    requiredWorkGroupSize: product(list(kernel, '.reqd_workgroup_size')),
    arguments: args.map((argument, i) => ({
      offset: number(argument, '.offset') ?? 0,
      size: number(argument, '.size') ?? 0,
      isPointer: kinds[i] === 'global_buffer',
    })),
    hasDynamicLds: kinds.includes('dynamic_shared_pointer') || kinds.includes('hidden_dynamic_lds_size'),
    isCompiled: member(kernel, '.sgpr_spill_count') !== undefined,
  };
}

/** V2 finds a kernel by its name, and lays arguments out by their alignments. */
function fromYaml(kernel: MsgpackValue): KernelMetadata {
  const properties = member(kernel, 'CodeProps');
  const args = list(kernel, 'Args');
  let end = 0;
  function place(argument: MsgpackValue): Argument {
    const [alignment, size] = [number(argument, 'Align') || 1, number(argument, 'Size') ?? 0];
    end = Math.ceil(end / alignment) * alignment + size;
    return { offset: end - size, size, isPointer: member(argument, 'ValueKind') === 'GlobalBuffer' };
  }
  // Properties that a source leaves out are all written as zeros.
  const stated = number(properties, 'WavefrontSize') ? properties : undefined;
  return {
    symbol: String(member(kernel, 'Name')),
    kernargSize: number(stated, 'KernargSegmentSize'),
    ldsBytes: number(stated, 'GroupSegmentFixedSize'),
    scratchBytes: number(stated, 'PrivateSegmentFixedSize'),
    wavefrontSize: number(stated, 'WavefrontSize'),
    vgprs: number(stated, 'NumVGPRs'),
    maxWorkGroupSize: number(stated, 'MaxFlatWorkGroupSize'),
    requiredWorkGroupSize: product(list(member(kernel, 'Attrs'), 'ReqdWorkGroupSize')),
    arguments: args.map(place),
    hasDynamicLds: args.some((argument) => member(argument, 'ValueKind') === 'DynamicSharedPointer'),
    isCompiled: number(stated, 'NumSGPRs') !== undefined,
  };
}

/** Undefined if the code object has no metadata. */
export function readMetadata({ file, target }: Image): KernelMetadata[] | undefined {
  if (target.triple.os !== 'amdhsa') return undefined;
  const notes = notesOf(file).filter(
    (note) => isNote(note, NOTE_KINDS.NT_AMDGPU_METADATA) || isNote(note, NOTE_KINDS.NT_AMD_HSA_METADATA),
  );
  if (notes.length === 0) return undefined;
  return blaming(file, () =>
    notes.flatMap((note) =>
      isNote(note, NOTE_KINDS.NT_AMDGPU_METADATA)
        ? list(decodeMsgpack(note.description), 'amdhsa.kernels').map(fromMessagePack)
        : list(parseV2Metadata(byteString(note.description).replace(/\0+$/, '')), 'Kernels').map(fromYaml),
    ),
  );
}
