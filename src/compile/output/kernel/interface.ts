/** What a runtime must know to call a kernel, from its attributes and from OpenCL's metadata. */
import type { Func, Metadata, Module, Value } from '../../../llvm-ir/module.js';
import { AddressSpace, type Type } from '../../../llvm-ir/types.js';
import type { ArgumentDetails, KernelInterface } from '../../../object/metadata/describe-kernel.js';
import type { PlacedArgument } from '../../abi/kernel-arguments.js';
import { integersOf, textOf } from '../../settings.js';
import type { CompiledKernel } from './resources.js';

/** By their numbers. */
const ADDRESS_SPACES = ['generic', 'global', 'region', 'local', 'constant', 'private'];
const ACCESSES = ['read_only', 'write_only', 'read_write'];
const INTEGER_NAMES: Readonly<Record<number, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };
const NO_BOUND = 2 ** 32 - 1;

const itemsOf = (metadata: Metadata): readonly Metadata[] => (Array.isArray(metadata) ? metadata : []);
const triple = (numbers: number[] | undefined) => (numbers?.length === 3 ? numbers : undefined);

function asValue(metadata: Metadata): Value | undefined {
  return typeof metadata === 'object' && 'type' in metadata ? metadata : undefined;
}

function tripleAttribute({ attributes }: Func, name: string): number[] | undefined {
  const text = textOf(attributes, name);
  return text && /^\d{1,10},\d{1,10},\d{1,10}$/.test(text) ? text.split(',').map(Number) : undefined;
}

function valueKind(type: Type, baseType: string | undefined, isPipe: boolean | undefined): string {
  if (isPipe) return 'pipe';
  if (baseType === 'sampler_t' || baseType === 'queue_t') return baseType.slice(0, -2);
  if (baseType && /^image[123]d\w*_t$/.test(baseType)) return 'image';
  if (type.kind !== 'pointer') return 'by_value';
  return type.space === AddressSpace.Local ? 'dynamic_shared_pointer' : 'global_buffer';
}

/** Another argument could reach the same memory, unless this one is `noalias`. */
function actualAccess({ argument: { attributes }, type }: PlacedArgument): string | undefined {
  if (type.kind !== 'pointer' || !attributes.has('noalias')) return undefined;
  if (attributes.has('readonly') || attributes.has('readnone')) return 'read_only';
  return attributes.has('writeonly') ? 'write_only' : undefined;
}

function describeArgument({ metadata }: Func, placed: PlacedArgument, index: number): ArgumentDetails {
  const { argument, type, offset, size, alignment } = placed;
  const stated = (name: string): string | undefined => {
    const text = itemsOf(metadata.get(name))[index];
    return typeof text === 'string' && text !== '' ? text : undefined;
  };
  const qualifiers = stated('kernel_arg_type_qual')?.split(' ');
  const kind = valueKind(type, stated('kernel_arg_base_type'), qualifiers?.includes('pipe'));
  const isLds = kind === 'dynamic_shared_pointer';
  const access = stated('kernel_arg_access_qual');
  const pointeeAlign = argument.attributes.get('align');
  return {
    name: stated('kernel_arg_name') ?? argument.name,
    typeName: stated('kernel_arg_type'),
    kind,
    offset,
    size,
    align: alignment,
    addressSpace:
      type.kind === 'pointer' && (isLds || kind === 'global_buffer') ? ADDRESS_SPACES[type.space] : undefined,
    pointeeAlign: !isLds ? undefined : typeof pointeeAlign === 'number' ? pointeeAlign : 1,
    access: ACCESSES.find((known) => known === access),
    actualAccess: actualAccess(placed),
    qualifiers,
  };
}

function openClName(type: Type, isSigned: boolean): string {
  if (type.kind === 'vector') return openClName(type.element, isSigned) + type.count;
  if (type.kind === 'integer') return (isSigned ? '' : 'u') + (INTEGER_NAMES[type.bits] ?? `i${type.bits}`);
  return type.kind === 'float' ? type.name : 'unknown';
}

/** The node holds a value of the type, and whether it is signed. */
function vectorTypeHint({ metadata }: Func): string | undefined {
  const [example, signed] = itemsOf(metadata.get('vec_type_hint')).map(asValue);
  return example && openClName(example.type, signed?.kind === 'scalar' && signed.bits !== 0n);
}

function enqueueSymbol({ attributes, metadata }: Func): string | undefined {
  const handle = asValue(itemsOf(metadata.get('associated'))[0]);
  return handle?.kind === 'variable' ? handle.name : textOf(attributes, 'runtime-handle');
}

function languageOf({ namedMetadata }: Module): KernelInterface['language'] {
  const version = integersOf(namedMetadata.get('opencl.ocl.version')?.[0]);
  return version && version.length >= 2 ? { name: 'OpenCL C', version: version.slice(0, 2) } : undefined;
}

export function kernelInterface(kernel: CompiledKernel, module: Module): KernelInterface {
  const { source, settings } = kernel.func;
  const { attributes, metadata } = source;
  // Sizes of 0 say that there are no clusters, and sizes of 1024 that the launch chooses.
  const cluster = tripleAttribute(source, 'amdgpu-cluster-dims');
  return {
    arguments: kernel.arguments.map((placed, index) => describeArgument(source, placed, index)),
    hiddenArguments: kernel.hiddenArguments,
    maxGroupSize: settings.maxGroupSize,
    requiredGroupSize: settings.requiredGroupSize,
    groupSizeHint: triple(integersOf(metadata.get('work_group_size_hint'))),
    vectorTypeHint: vectorTypeHint(source),
    hasUniformGroups: settings.hasUniformGroups,
    maxGroupCounts: tripleAttribute(source, 'amdgpu-max-num-workgroups')?.map((count) =>
      count > 0 && count < NO_BOUND ? count : undefined,
    ),
    clusterSize: cluster?.every((size) => size > 0 && size < 1024) ? cluster : undefined,
    language: languageOf(module),
    enqueueSymbol: enqueueSymbol(source),
    kind: attributes.has('device-init') ? 'init' : attributes.has('device-fini') ? 'fini' : undefined,
  };
}

export function printfFormats({ namedMetadata }: Module): string[] | undefined {
  const formats = namedMetadata.get('llvm.printf.fmts')?.map((node) => itemsOf(node)[0]);
  return formats?.length ? formats.filter((format) => typeof format === 'string') : undefined;
}
