/** Kernels from code object V3 on: MessagePack metadata, and a descriptor for each. */
import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text.js';
import type { MsgpackMap } from '../../msgpack/value.js';
import { type BitField, readNarrowField } from '../../object/headers/bit-field.js';
import {
  DESCRIPTOR_SIZE,
  DESCRIPTOR_SUFFIX,
  decodeDescriptor,
  descriptorDirectives,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from '../../object/headers/kernel-descriptor.js';
import { preloadedRegisters } from '../../object/headers/preloaded-registers.js';
import { asCount, asDimensions, asMaps, asString } from '../../object/metadata/values.js';
import { SGPR_BLOCK, vgprBlock } from '../../object/occupancy.js';
import type { Symbols } from '../../program/symbols.js';
import type { Target } from '../../target/target.js';
import type { KernelArgument, KernelFacts } from './model.js';

/** Most of a library's metadata, and not needed for a kernel's figures. */
export const DETAIL_KEYS = ['.args', '.language', '.language_version', '.kernarg_segment_align'];

function argumentOf(entry: MsgpackMap): KernelArgument {
  const text = (key: string) => readable(asString(entry.get(key)) ?? '') || undefined;
  const flags = ['const', 'restrict', 'volatile', 'pipe'].filter((flag) => entry.get(`.is_${flag}`) === true);
  const access = text('.actual_access') ?? text('.access');
  return {
    offset: asCount(entry.get('.offset')) ?? 0,
    size: asCount(entry.get('.size')) ?? 0,
    kind: text('.value_kind') ?? '',
    name: text('.name'),
    type: text('.type_name'),
    addressSpace: text('.address_space'),
    qualifiers: access ? [...flags, access] : flags,
  };
}

/** A descriptor that no metadata mentions is a kernel too, as hand-written ones often are. */
export function hsaKernels(documents: readonly MsgpackMap[], symbols: Symbols, target: Target): KernelFacts[] {
  const { processor } = target;
  const fields = new Map(
    descriptorDirectives(target).map(({ name, field, refusal }) => [name, refusal ? undefined : field]),
  );
  const [wave32, wgpMode] = ['wavefront_size32', 'workgroup_processor_mode'].map((name) => fields.get(name));
  const vgprBlocks = {
    32: vgprBlock({ processor, wavefrontSize: 32 }),
    64: vgprBlock({ processor, wavefrontSize: 64 }),
  };
  const unlisted = new Set(symbols.all.filter(({ name }) => name.endsWith(DESCRIPTOR_SUFFIX)));

  function kernel(name: string, descriptorName: string, entry: MsgpackMap): KernelFacts {
    const code = symbols.find(name) ?? symbols.find(descriptorName.slice(0, -DESCRIPTOR_SUFFIX.length));
    const symbol = symbols.find(descriptorName);
    const record = symbol && symbols.record(symbol, DESCRIPTOR_SIZE);
    if (symbol) unlisted.delete(symbol);
    const field = (which: BitField | undefined) => record && which && readNarrowField(record, which);
    const count = (key: string) => asCount(entry.get(key));

    const isWave32 = field(wave32) === 1 || processor.features.has('gfx1250');
    const allocatedVgprs = record && (readNarrowField(record, VGPR_BLOCKS) + 1) * vgprBlocks[isWave32 ? 32 : 64];
    const sgprBlocks = processor.major < 10 ? field(SGPR_BLOCKS) : undefined;
    const roundedCounts = !entry.has('.vgpr_count');
    const unrecorded = roundedCounts ? undefined : 0;
    return {
      name,
      vgprs: count('.vgpr_count') ?? allocatedVgprs,
      agprs: count('.agpr_count'),
      sgprs: count('.sgpr_count') ?? (sgprBlocks === undefined ? undefined : (sgprBlocks + 1) * SGPR_BLOCK),
      roundedCounts,
      allocatedVgprs,
      leastAllocatedSgprs: sgprBlocks === undefined ? undefined : sgprBlocks * SGPR_BLOCK + 1,
      ldsBytes: count('.group_segment_fixed_size') ?? field(fields.get('group_segment_fixed_size')),
      scratchBytes: count('.private_segment_fixed_size') ?? field(fields.get('private_segment_fixed_size')),
      dynamicStack: entry.get('.uses_dynamic_stack') === true || field(fields.get('uses_dynamic_stack')) === 1,
      vgprSpills: count('.vgpr_spill_count') ?? unrecorded,
      sgprSpills: count('.sgpr_spill_count') ?? unrecorded,
      wavefrontSize: record && target.isa.major !== 0 ? (isWave32 ? 32 : 64) : count('.wavefront_size'),
      cuMode: field(wgpMode) === 0,
      maxWorkGroupSize: count('.max_flat_workgroup_size'),
      requiredWorkGroupSize: asDimensions(entry.get('.reqd_workgroup_size')),
      kernargBytes: count('.kernarg_segment_size') ?? field(fields.get('kernarg_size')),
      codeBytes: code && symbols.sizeOf(code),
      details() {
        const values = record && decodeDescriptor(record, target).values;
        return {
          arguments: asMaps(entry.get('.args')).map(argumentOf),
          descriptor: values && Object.fromEntries(values),
          preloadedRegisters: values && preloadedRegisters(processor, (key) => values.get(key) ?? 0),
        };
      },
    };
  }

  const listed = documents.flatMap((document) =>
    asMaps(document.get('amdhsa.kernels')).map((entry, index) => {
      const name = asString(entry.get('.name'));
      if (name === undefined) throw new InputError(`kernel ${index} of the metadata has no name`);
      return kernel(name, asString(entry.get('.symbol')) ?? name + DESCRIPTOR_SUFFIX, entry);
    }),
  );
  return listed.concat(
    [...unlisted].map(({ name }) => kernel(name.slice(0, -DESCRIPTOR_SUFFIX.length), name, new Map())),
  );
}
