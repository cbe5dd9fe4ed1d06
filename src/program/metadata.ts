/**
 * What amdhsa metadata says of each kernel, in the same terms for code object versions 2 to 6. Strings are byte
 * strings, and a value is undefined where the metadata lacks it or gives it the wrong type.
 */

import { alignUp } from '../core/numbers.js';
import { utf8Text } from '../core/text/text.js';
import type { ElfFile } from '../elf/file.js';
import { decodeMsgpack } from '../msgpack/reader.js';
import type { MsgpackMap, MsgpackValue } from '../msgpack/value.js';
import { notesOf, withFileName } from '../object/code-object.js';
import type { KernelHeader } from '../object/headers/kernel-header.js';
import { asDimensions, asInteger, asMap, asMaps, asString } from '../object/metadata/values.js';
import { isNote, NOTE_KINDS } from '../object/notes.js';
import { ACCUM_GRANULE, occupancy, vgprBlock } from '../object/occupancy.js';
import { YamlDocument } from '../object/yaml/document.js';
import { parseBoolean, parseInteger } from '../object/yaml/scalars.js';
import type { Processor } from '../target/processors.js';

const QUALIFIERS = ['const', 'restrict', 'volatile', 'pipe'] as const;

/** Enumerated values are spelled as from V3 on. They stay strings, since each release of LLVM may add some. */
export interface ArgumentMetadata {
  readonly name: string | undefined;
  readonly typeName: string | undefined;
  /** From the start of the kernarg segment. */
  readonly offset: number;
  readonly size: number;
  /** Such as `by_value`, `global_buffer`, `dynamic_shared_pointer` or `hidden_block_count_x`. Empty if missing. */
  readonly valueKind: string;
  /** Such as `global` or `local`. */
  readonly addressSpace: string | undefined;
  /** The alignment of the LDS that a `dynamic_shared_pointer` points to. */
  readonly pointeeAlignment: number | undefined;
  /** What the source declares: `read_only`, `write_only` or `read_write`. */
  readonly access: string | undefined;
  /** What the compiler found that the kernel does. */
  readonly actualAccess: string | undefined;
  readonly qualifiers: readonly (typeof QUALIFIERS)[number][];
}

export interface KernelMetadata {
  readonly name: string | undefined;
  /** The symbol of the kernel's header. */
  readonly symbol: string | undefined;
  /** In order, with the hidden ones. */
  readonly arguments: readonly ArgumentMetadata[];
  readonly kernargBytes: number | undefined;
  readonly kernargAlignment: number | undefined;
  readonly ldsBytes: number | undefined;
  readonly scratchBytes: number | undefined;
  readonly dynamicStack: boolean;
  readonly wavefrontSize: number | undefined;
  /** With the AGPRs. */
  readonly vgprs: number | undefined;
  readonly agprs: number | undefined;
  readonly sgprs: number | undefined;
  readonly vgprSpills: number | undefined;
  readonly sgprSpills: number | undefined;
  /** In work-items. */
  readonly maxWorkGroupSize: number | undefined;
  /** The sizes in x, y and z. */
  readonly requiredWorkGroupSize: readonly number[] | undefined;
}

/** Whether the runtime supplies the argument, and not the caller. */
export const isHidden = ({ valueKind }: ArgumentMetadata): boolean => valueKind.startsWith('hidden_');

/**
 * Whether a header allocates more VGPRs than its metadata accounts for. A compiler allocates more than it uses only to
 * hold occupancy down, and then stops at the first block that does. Some authors count only the VGPRs before the AGPRs.
 */
export function undercountsVgprs(
  { vgprs, agprs }: KernelMetadata,
  header: KernelHeader,
  processor: Processor,
): boolean {
  const target = { processor, wavefrontSize: header.wavefrontSize, cuMode: false };
  const blockFewer = header.vgprs - vgprBlock(target);
  if (!vgprs || vgprs > blockFewer) return false;
  if (agprs === undefined && alignUp(vgprs, ACCUM_GRANULE) === header.accumOffset) return false;
  const wavesWith = (count: number) =>
    occupancy(target, { sgprs: 0, vgprs: count, ldsBytes: 0, workGroupSize: 1 }).byVgprs;
  return wavesWith(blockFewer) === wavesWith(header.vgprs);
}

function argumentOf(entry: MsgpackMap): ArgumentMetadata {
  const text = (key: string) => asString(entry.get(key)) || undefined;
  return {
    name: text('.name'),
    typeName: text('.type_name'),
    offset: asInteger(entry.get('.offset')) ?? 0,
    size: asInteger(entry.get('.size')) ?? 0,
    valueKind: text('.value_kind') ?? '',
    addressSpace: text('.address_space'),
    pointeeAlignment: asInteger(entry.get('.pointee_align')),
    access: text('.access'),
    actualAccess: text('.actual_access'),
    qualifiers: QUALIFIERS.filter((qualifier) => entry.get(`.is_${qualifier}`) === true),
  };
}

function kernelOf(entry: MsgpackMap): KernelMetadata {
  return {
    name: asString(entry.get('.name')),
    symbol: asString(entry.get('.symbol')),
    arguments: asMaps(entry.get('.args')).map(argumentOf),
    kernargBytes: asInteger(entry.get('.kernarg_segment_size')),
    kernargAlignment: asInteger(entry.get('.kernarg_segment_align')),
    ldsBytes: asInteger(entry.get('.group_segment_fixed_size')),
    scratchBytes: asInteger(entry.get('.private_segment_fixed_size')),
    dynamicStack: entry.get('.uses_dynamic_stack') === true,
    wavefrontSize: asInteger(entry.get('.wavefront_size')),
    vgprs: asInteger(entry.get('.vgpr_count')),
    agprs: asInteger(entry.get('.agpr_count')),
    sgprs: asInteger(entry.get('.sgpr_count')),
    vgprSpills: asInteger(entry.get('.vgpr_spill_count')),
    sgprSpills: asInteger(entry.get('.sgpr_spill_count')),
    maxWorkGroupSize: asInteger(entry.get('.max_flat_workgroup_size')),
    requiredWorkGroupSize: asDimensions(entry.get('.reqd_workgroup_size')),
  };
}

/** The kernels of a decoded NT_AMDGPU_METADATA note, which code objects have from V3 on. */
export const kernelsOfDocument = (document: MsgpackValue): KernelMetadata[] =>
  asMaps(asMap(document).get('amdhsa.kernels')).map(kernelOf);

/** Every scalar of a V2 document is read as text, since only its key tells a kernel named `inf` from a number. */
const v2Integer = (value: MsgpackValue | undefined): number | undefined =>
  asInteger(parseInteger(asString(value) ?? ''));
const v2Flag = (value: MsgpackValue | undefined): boolean => parseBoolean(asString(value) ?? '') ?? false;

/** Spells `GlobalBuffer` as later versions do: `global_buffer`. */
function v2Enumerator(value: MsgpackValue | undefined): string | undefined {
  const word = asString(value);
  if (!word || word === 'Default') return undefined;
  return word
    .replace('MultiGrid', 'Multigrid')
    .replace(/(?<=[a-z])[A-Z]/g, '_$&')
    .toLowerCase();
}

/** V2 gives each argument an alignment, not an offset. */
function v2Arguments(entries: readonly MsgpackMap[]): ArgumentMetadata[] {
  let end = 0;
  return entries.map((entry) => {
    const [size, alignment] = [v2Integer(entry.get('Size')) ?? 0, v2Integer(entry.get('Align')) || 1];
    const offset = Math.ceil(end / alignment) * alignment;
    end = offset + size;
    return {
      name: asString(entry.get('Name')) || undefined,
      typeName: asString(entry.get('TypeName')) || undefined,
      offset,
      size,
      valueKind: v2Enumerator(entry.get('ValueKind')) ?? '',
      addressSpace: v2Enumerator(entry.get('AddrSpaceQual')),
      pointeeAlignment: v2Integer(entry.get('PointeeAlign')),
      access: v2Enumerator(entry.get('AccQual')),
      actualAccess: v2Enumerator(entry.get('ActualAccQual')),
      qualifiers: QUALIFIERS.filter((each) => v2Flag(entry.get(`Is${each[0].toUpperCase()}${each.slice(1)}`))),
    };
  });
}

function v2KernelOf(entry: MsgpackMap): KernelMetadata {
  const name = asString(entry.get('Name'));
  const properties = asMap(entry.get('CodeProps'));
  const integer = (key: string) => v2Integer(properties.get(key));
  // Where a source leaves the properties out, the assembler writes the required ones as zeros.
  const required = (key: string) => (integer('WavefrontSize') ? integer(key) : undefined);
  const groupSize = asMap(entry.get('Attrs')).get('ReqdWorkGroupSize');
  return {
    name,
    // `SymbolName` is `name@kd`, which no symbol is called.
    symbol: name,
    arguments: v2Arguments(asMaps(entry.get('Args'))),
    kernargBytes: required('KernargSegmentSize'),
    kernargAlignment: required('KernargSegmentAlign'),
    ldsBytes: required('GroupSegmentFixedSize'),
    scratchBytes: required('PrivateSegmentFixedSize'),
    dynamicStack: v2Flag(properties.get('IsDynamicCallStack')),
    wavefrontSize: required('WavefrontSize'),
    vgprs: integer('NumVGPRs'),
    agprs: undefined,
    sgprs: integer('NumSGPRs'),
    vgprSpills: integer('NumSpilledVGPRs'),
    sgprSpills: integer('NumSpilledSGPRs'),
    maxWorkGroupSize: integer('MaxFlatWorkGroupSize'),
    requiredWorkGroupSize: Array.isArray(groupSize)
      ? asDimensions(groupSize.map((size) => v2Integer(size) ?? 0))
      : undefined,
  };
}

/** The kernels of V2's NT_AMD_HSA_METADATA note. It is read without its schema, whose keys changed between releases. */
export function kernelsOfV2Note(description: Uint8Array): KernelMetadata[] {
  const { root } = new YamlDocument(utf8Text(description).replaceAll('\0', ''), (text) => text);
  return asMaps(asMap(root).get('Kernels')).map(v2KernelOf);
}

/** The entries of all the metadata notes of an amdhsa code object, or undefined if it has no such note. */
export function readMetadata(file: ElfFile): KernelMetadata[] | undefined {
  const lists = withFileName(file, () =>
    notesOf(file).flatMap((note) => {
      if (isNote(note, NOTE_KINDS.NT_AMDGPU_METADATA)) return [kernelsOfDocument(decodeMsgpack(note.description))];
      return isNote(note, NOTE_KINDS.NT_AMD_HSA_METADATA) ? [kernelsOfV2Note(note.description)] : [];
    }),
  );
  return lists.length === 0 ? undefined : lists.flat();
}
