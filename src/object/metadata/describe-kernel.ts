/** What amdhsa's runtime is told of a kernel, in the form of the target's code object version. */
import { type MsgpackMap, mapOf } from '../../msgpack/value.js';
import { resourcesOf } from '../../target/resources.js';
import { mayBeOn, type Target } from '../../target/target.js';
import { formatTargetId } from '../../target/target-id.js';
import type { Argument } from '../abi/arguments.js';
import type { KernelResources } from '../headers/header-values.js';
import { DESCRIPTOR_SUFFIX } from '../headers/kernel-descriptor.js';

/** Words such as `global` and `read_only` are spelt as from V3 on. */
export interface ArgumentDetails extends Omit<Argument, 'name'> {
  readonly name?: string;
  readonly typeName?: string;
  readonly addressSpace?: string;
  readonly pointeeAlign?: number;
  /** What the source declares, and what the code does. */
  readonly access?: string;
  readonly actualAccess?: string;
  /** OpenCL's `const`, `restrict`, `volatile` and `pipe`. */
  readonly qualifiers?: readonly string[];
}

/** How to call a kernel. */
export interface KernelInterface {
  readonly arguments: readonly ArgumentDetails[];
  readonly hiddenArguments: readonly Argument[];
  readonly maxGroupSize: number;
  readonly requiredGroupSize?: readonly number[];
  readonly groupSizeHint?: readonly number[];
  readonly vectorTypeHint?: string;
  readonly hasUniformGroups?: boolean;
  /** For each axis, unless it has no bound. */
  readonly maxGroupCounts?: readonly (number | undefined)[];
  readonly clusterSize?: readonly number[];
  readonly language?: { readonly name: string; readonly version: readonly number[] };
  /** The variable through which the device enqueues the kernel. */
  readonly enqueueSymbol?: string;
  /** The runtime itself runs such a kernel, on loading or unloading. */
  readonly kind?: 'init' | 'fini';
}

/** Up to V3, the hidden arguments that are pointers say so. */
function listArguments(
  kernel: KernelInterface,
  { codeObjectVersion }: Target,
  describe: (argument: ArgumentDetails) => MsgpackMap,
): MsgpackMap[] | undefined {
  const list = kernel.arguments.map(describe);
  for (const { kind, offset, size, align } of kernel.hiddenArguments) {
    const addressSpace = codeObjectVersion <= 3 && !kind.includes('offset') ? 'global' : undefined;
    list.push(describe({ kind, offset, size, align, addressSpace }));
  }
  return list.length > 0 ? list : undefined;
}

const qualified = ({ qualifiers }: ArgumentDetails, word: string) => qualifiers?.includes(word) || undefined;

/** Keys are in the order in which they are written, which saves sorting them. */
const describeArgument = (argument: ArgumentDetails): MsgpackMap =>
  mapOf({
    '.access': argument.access,
    '.actual_access': argument.actualAccess,
    '.address_space': argument.addressSpace,
    '.is_const': qualified(argument, 'const'),
    '.is_pipe': qualified(argument, 'pipe'),
    '.is_restrict': qualified(argument, 'restrict'),
    '.is_volatile': qualified(argument, 'volatile'),
    '.name': argument.name,
    '.offset': argument.offset,
    '.pointee_align': argument.pointeeAlign,
    '.size': argument.size,
    '.type_name': argument.typeName,
    '.value_kind': argument.kind,
  });

function describeKernel(resources: KernelResources, kernel: KernelInterface): MsgpackMap {
  const { target, fields } = resources;
  const since = <T>(version: number, value: T) => (target.codeObjectVersion >= version ? value : undefined);
  const hasWgpMode = resourcesOf(target.processor).workGroupProcessors;
  const wgpMode = fields.get('workgroup_processor_mode') ?? Number(!target.cuMode);
  return mapOf({
    '.agpr_count': target.processor.features.has('cdna1') ? resources.agprs : undefined,
    '.args': listArguments(kernel, target, describeArgument),
    '.cluster_dims': since(6, kernel.clusterSize?.slice()),
    '.device_enqueue_symbol': kernel.enqueueSymbol,
    '.group_segment_fixed_size': resources.ldsBytes,
    '.kernarg_segment_align': resources.kernargAlign,
    '.kernarg_segment_size': resources.kernargSize,
    '.kind': kernel.kind,
    '.language': kernel.language?.name,
    '.language_version': kernel.language?.version.slice(),
    '.max_flat_workgroup_size': kernel.maxGroupSize,
    '.max_num_workgroups_x': kernel.maxGroupCounts?.[0],
    '.max_num_workgroups_y': kernel.maxGroupCounts?.[1],
    '.max_num_workgroups_z': kernel.maxGroupCounts?.[2],
    '.name': resources.name,
    '.private_segment_fixed_size': resources.scratchBytes,
    '.reqd_workgroup_size': kernel.requiredGroupSize?.slice(),
    '.sgpr_count': resources.totalSgprs,
    '.sgpr_spill_count': resources.spills?.sgprs,
    '.symbol': resources.name + DESCRIPTOR_SUFFIX,
    '.uniform_work_group_size': since(5, kernel.hasUniformGroups ? 1 : undefined),
    '.uses_dynamic_stack': since(5, resources.hasDynamicStack),
    '.vec_type_hint': kernel.vectorTypeHint,
    '.vgpr_count': resources.totalVgprs,
    '.vgpr_spill_count': resources.spills?.vgprs,
    '.wavefront_size': target.wavefrontSize,
    '.workgroup_processor_mode': since(5, hasWgpMode ? wgpMode : undefined),
    '.workgroup_size_hint': kernel.groupSizeHint?.slice(),
  });
}

/** `global_buffer` is `GlobalBuffer` in V2. */
const v2Spelling = (name: string | undefined): string | undefined =>
  name?.replace('multigrid', 'multi_grid').replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

const describeV2Argument = (argument: ArgumentDetails): MsgpackMap =>
  mapOf({
    Name: argument.name,
    TypeName: argument.typeName,
    Size: argument.size,
    Align: argument.align,
    ValueKind: v2Spelling(argument.kind),
    PointeeAlign: argument.pointeeAlign,
    AddrSpaceQual: v2Spelling(argument.addressSpace),
    // Runtimes of that time look for both in one key.
    AccQual: v2Spelling(argument.actualAccess ?? argument.access),
    IsConst: qualified(argument, 'const'),
    IsRestrict: qualified(argument, 'restrict'),
    IsVolatile: qualified(argument, 'volatile'),
    IsPipe: qualified(argument, 'pipe'),
  });

/** In the order that V2's text has, and without the values that it leaves out. */
function describeV2Kernel(resources: KernelResources, kernel: KernelInterface): MsgpackMap {
  const { name, target } = resources;
  const attributes = mapOf({
    ReqdWorkGroupSize: kernel.requiredGroupSize?.slice(),
    WorkGroupSizeHint: kernel.groupSizeHint?.slice(),
    VecTypeHint: kernel.vectorTypeHint,
    RuntimeHandle: kernel.enqueueSymbol,
  });
  return mapOf({
    Name: name,
    SymbolName: `${name}@kd`,
    Language: kernel.language?.name,
    LanguageVersion: kernel.language?.version.slice(),
    Attrs: attributes.size > 0 ? attributes : undefined,
    Args: listArguments(kernel, target, describeV2Argument),
    CodeProps: mapOf({
      KernargSegmentSize: resources.kernargSize,
      GroupSegmentFixedSize: resources.ldsBytes,
      PrivateSegmentFixedSize: resources.scratchBytes,
      KernargSegmentAlign: resources.kernargAlign,
      WavefrontSize: target.wavefrontSize,
      NumSGPRs: resources.totalSgprs || undefined,
      NumVGPRs: resources.totalVgprs || undefined,
      MaxFlatWorkGroupSize: kernel.maxGroupSize,
      IsDynamicCallStack: resources.hasDynamicStack || undefined,
      IsXNACKEnabled: mayBeOn(target.xnack) || undefined,
      NumSpilledSGPRs: resources.spills?.sgprs || undefined,
      NumSpilledVGPRs: resources.spills?.vgprs || undefined,
    }),
  });
}

/** One kernel's entry in the list. */
export const kernelMetadata = (resources: KernelResources, kernel: KernelInterface): MsgpackMap =>
  (resources.target.codeObjectVersion === 2 ? describeV2Kernel : describeKernel)(resources, kernel);

/** `printf` holds the formats of OpenCL's `printf`. */
export function metadataDocument(target: Target, kernels: MsgpackMap[], printf?: string[]): MsgpackMap {
  const version = target.codeObjectVersion;
  if (version === 2) return mapOf({ Version: [1, 0], Printf: printf, Kernels: kernels.length ? kernels : undefined });
  return mapOf({
    'amdhsa.kernels': kernels,
    'amdhsa.printf': printf,
    'amdhsa.target': version > 3 ? formatTargetId(target) : undefined,
    'amdhsa.version': [1, Math.min(version, 5) - 3],
  });
}
