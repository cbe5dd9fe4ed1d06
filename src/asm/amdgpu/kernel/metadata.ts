/** What amdhsa's runtime is told of the kernels that `.kernel` declares. */
import type { MsgpackMap, MsgpackValue } from '../../../msgpack/value.js';
import type { Argument } from '../../../object/abi/arguments.js';
import { DESCRIPTOR_SUFFIX } from '../../../object/headers/kernel-descriptor.js';
import { mayBeOn, type Target } from '../../../target/target.js';
import { formatTargetId } from '../../../target/target-id.js';
import type { DeclaredKernel } from './kernel.js';

/** Enough for the widest LDS instruction. */
const LDS_POINTER_ALIGNMENT = 16;

/** Leaves out the keys that have no value. */
export function mapOf(entries: Readonly<Record<string, MsgpackValue | undefined>>): MsgpackMap {
  const map: MsgpackMap = new Map();
  for (const key in entries) if (entries[key] !== undefined) map.set(key, entries[key]);
  return map;
}

const isHidden = ({ kind }: Argument): boolean => kind.startsWith('hidden_');
const isLdsPointer = ({ kind }: Argument): boolean => kind === 'dynamic_shared_pointer';

/** Up to V3, the hidden arguments that are pointers say so. */
function addressSpace(argument: Argument, { codeObjectVersion }: Target): string | undefined {
  if (isLdsPointer(argument)) return 'local';
  const hiddenPointer = codeObjectVersion <= 3 && isHidden(argument) && !argument.kind.includes('offset');
  return hiddenPointer || argument.kind === 'global_buffer' ? 'global' : undefined;
}

/** A value has its type, so that a launch can tell what a plain number means. */
function listArguments(
  { abi, declaration }: DeclaredKernel,
  describe: (argument: Argument, typeName: string | undefined) => MsgpackMap,
): MsgpackMap[] | undefined {
  const all = [...abi.arguments, ...abi.hiddenArguments];
  if (all.length === 0) return undefined;
  return all.map((each, i) => describe(each, each.kind === 'by_value' ? declaration.arguments[i].type : undefined));
}

function describeKernel(kernel: DeclaredKernel): MsgpackMap {
  const { abi, declaration, target, layout } = kernel;
  const fromV5 = (name: string) => {
    const { initial = 0, refusal } = layout.named(name);
    return target.codeObjectVersion < 5 || refusal ? undefined : (declaration.fields.get(name)?.value ?? initial);
  };
  const dynamicStack = fromV5('uses_dynamic_stack');
  return mapOf({
    '.name': declaration.name,
    '.symbol': declaration.name + DESCRIPTOR_SUFFIX,
    '.args': listArguments(kernel, (argument, typeName) =>
      mapOf({
        '.name': isHidden(argument) ? undefined : argument.name,
        '.type_name': typeName,
        '.offset': argument.offset,
        '.size': argument.size,
        '.value_kind': argument.kind,
        '.address_space': addressSpace(argument, target),
        '.pointee_align': isLdsPointer(argument) ? LDS_POINTER_ALIGNMENT : undefined,
      }),
    ),
    '.kernarg_segment_size': abi.kernargSize,
    '.kernarg_segment_align': abi.kernargAlign,
    '.group_segment_fixed_size': declaration.ldsBytes,
    '.private_segment_fixed_size': declaration.scratchBytes,
    '.wavefront_size': target.wavefrontSize,
    '.sgpr_count': kernel.totalSgprs,
    '.vgpr_count': kernel.totalVgprs,
    '.agpr_count': target.processor.features.has('cdna1') ? kernel.agprs : undefined,
    '.max_flat_workgroup_size': kernel.workgroupLimit,
    '.reqd_workgroup_size': declaration.workgroupSize?.slice(),
    '.uses_dynamic_stack': dynamicStack === undefined ? undefined : dynamicStack === 1,
    '.workgroup_processor_mode': fromV5('workgroup_processor_mode'),
  });
}

/** `global_buffer` is `GlobalBuffer` in V2. */
const v2Spelling = (name: string): string =>
  name.replace('multigrid', 'multi_grid').replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

/** In the order that V2's text has, and without the values that it leaves out. */
function describeV2Kernel(kernel: DeclaredKernel): MsgpackMap {
  const { abi, declaration, target } = kernel;
  const { name, workgroupSize } = declaration;
  return mapOf({
    Name: name,
    SymbolName: `${name}@kd`,
    Attrs: workgroupSize && mapOf({ ReqdWorkGroupSize: workgroupSize.slice() }),
    Args: listArguments(kernel, (argument, typeName) => {
      const space = addressSpace(argument, target);
      return mapOf({
        Name: isHidden(argument) ? undefined : argument.name,
        TypeName: typeName,
        Size: argument.size,
        Align: argument.align,
        ValueKind: v2Spelling(argument.kind),
        PointeeAlign: isLdsPointer(argument) ? LDS_POINTER_ALIGNMENT : undefined,
        AddrSpaceQual: space && v2Spelling(space),
      });
    }),
    CodeProps: mapOf({
      KernargSegmentSize: abi.kernargSize,
      GroupSegmentFixedSize: declaration.ldsBytes,
      PrivateSegmentFixedSize: declaration.scratchBytes,
      KernargSegmentAlign: abi.kernargAlign,
      WavefrontSize: target.wavefrontSize,
      NumSGPRs: kernel.totalSgprs,
      NumVGPRs: kernel.totalVgprs,
      MaxFlatWorkGroupSize: kernel.workgroupLimit,
      IsXNACKEnabled: mayBeOn(target.xnack) || undefined,
    }),
  });
}

/** One kernel's entry in the list. */
export const kernelMetadata = (kernel: DeclaredKernel): MsgpackMap =>
  kernel.target.codeObjectVersion === 2 ? describeV2Kernel(kernel) : describeKernel(kernel);

export function metadataDocument(target: Target, kernels: MsgpackMap[]): MsgpackMap {
  const version = target.codeObjectVersion;
  if (version === 2) return mapOf({ Version: [1, 0], Kernels: kernels });
  return mapOf({
    'amdhsa.version': [1, Math.min(version, 5) - 3],
    'amdhsa.target': version > 3 ? formatTargetId(target) : undefined,
    'amdhsa.kernels': kernels,
  });
}
