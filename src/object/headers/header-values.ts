/**
 * The headers and registers that describe a finished kernel to each kind of loader. All follow from the directives of a
 * descriptor.
 */
import { alignUp } from '../../core/numbers.js';
import { type MsgpackMap, type MsgpackValue, mapOf } from '../../msgpack/value.js';
import { llvmLdsGranule, resourcesOf } from '../../target/resources.js';
import { mayBeOn, type Target } from '../../target/target.js';
import { scratchUnit } from '../abi/kernel-abi.js';
import { ACCUM_GRANULE, blockCount, SGPR_BLOCK, vgprBlock } from '../occupancy.js';
import { type BitField, readNarrowField, whole, writeField, writeNarrowField } from './bit-field.js';
import { KERNEL_CODE_SIZE, type KernelCodeField, kernelCodeDefaults, kernelCodeFields } from './kernel-code.js';
import {
  ACCUM_BLOCKS,
  DESCRIPTOR_SIZE,
  descriptorDirectives,
  LDS_BLOCKS,
  RSRC1,
  RSRC2,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from './kernel-descriptor.js';
import { USER_SGPRS } from './preloaded-registers.js';

export interface KernelResources {
  /** A byte string. */
  readonly name: string;
  /** With the kernel's own wavefront size and work-group mode. */
  readonly target: Target;
  /** The descriptor's directives by name. Those left out keep their defaults. */
  readonly fields: ReadonlyMap<string, number>;
  /** With the special ones. */
  readonly totalSgprs: number;
  /** With the AGPRs. */
  readonly totalVgprs: number;
  readonly agprs: number;
  readonly ldsBytes: number;
  readonly scratchBytes: number;
  readonly hasDynamicStack: boolean;
  readonly kernargSize: number;
  readonly kernargAlign: number;
  /** Only a compiler knows them. */
  readonly spills?: { readonly sgprs: number; readonly vgprs: number };
}

/** The byte addresses of the registers that a driver without descriptors is told to set. */
enum Register {
  ComputePgmRsrc1 = 0xb848,
  ComputePgmRsrc2 = 0xb84c,
  ComputeTmpringSize = 0xb860,
  /** Not registers: Mesa reports these counts in its statistics. */
  SpilledSgprs = 4,
  SpilledVgprs = 8,
}

const WAVE_SIZE_SHIFT = 12;

/** The entry offset is left 0, for a relocation. */
export function packDescriptor({ target, fields, totalSgprs, totalVgprs, ldsBytes }: KernelResources): Uint8Array {
  const record = new Uint8Array(DESCRIPTOR_SIZE);
  const put = (field: BitField, value: number) => writeNarrowField(record, field, value);
  const { unifiedAgprs, ldsGranule } = resourcesOf(target.processor);
  for (const { name, field, initial = 0, refusal } of descriptorDirectives(target)) {
    if (field && !refusal) put(field, fields.get(name) ?? initial);
  }
  put(VGPR_BLOCKS, blockCount(totalVgprs, vgprBlock(target)));
  if (target.processor.major < 10) put(SGPR_BLOCKS, blockCount(totalSgprs, SGPR_BLOCK));
  if (unifiedAgprs) put(ACCUM_BLOCKS, blockCount(fields.get('accum_offset') ?? 0, ACCUM_GRANULE));
  // On amdhsa the command processor fills it in, from the dispatch packet.
  if (target.triple.os !== 'amdhsa') put(LDS_BLOCKS, Math.ceil(ldsBytes / ldsGranule));
  return record;
}

function resourceRegisters(kernel: KernelResources): number[] {
  const record = packDescriptor(kernel);
  return [RSRC1, RSRC2].map((word) => readNarrowField(record, whole(word)));
}

/** The fields of amd_kernel_code_t that depend on the kernel, by name. */
export function kernelCodeValues(kernel: KernelResources, layout: readonly KernelCodeField[]): Map<string, number> {
  const { target, fields } = kernel;
  // Both headers hold COMPUTE_PGM_RSRC1 and 2 at the same offsets.
  const record = packDescriptor(kernel);
  const inRegisters = layout.filter(({ word }) => word.offset === RSRC1.offset || word.offset === RSRC2.offset);
  return new Map([
    ...inRegisters.map((field) => [field.name, readNarrowField(record, field)] as const),
    ...USER_SGPRS.filter(({ field }) => fields.get(field)).map(({ oldField }) => [oldField, 1] as const),
    ...Object.entries({
      enable_wavefront_size32: Number(target.wavefrontSize === 32),
      // Scratch is swizzled in elements of 4 bytes.
      private_element_size: 1,
      is_ptr64: 1,
      is_dynamic_callstack: Number(kernel.hasDynamicStack),
      is_xnack_enabled: Number(mayBeOn(target.xnack)),
      workitem_private_segment_byte_size: kernel.scratchBytes,
      workgroup_group_segment_byte_size: kernel.ldsBytes,
      kernarg_segment_byte_size: kernel.kernargSize,
      wavefront_sgpr_count: kernel.totalSgprs,
      workitem_vgpr_count: kernel.totalVgprs,
      kernarg_segment_alignment: Math.log2(Math.max(16, kernel.kernargAlign)),
    }),
  ]);
}

/** Every field of the kernel's amd_kernel_code_t with its value, in the order of printing. */
export function kernelCodeEntries(kernel: KernelResources): { field: KernelCodeField; value: number }[] {
  const layout = kernelCodeFields();
  const [values, defaults] = [kernelCodeValues(kernel, layout), kernelCodeDefaults(kernel.target)];
  return layout.map((field) => ({ field, value: values.get(field.name) ?? defaults[field.name] ?? 0 }));
}

export function packKernelCode(kernel: KernelResources): Uint8Array {
  const record = new Uint8Array(KERNEL_CODE_SIZE);
  for (const { field, value } of kernelCodeEntries(kernel)) writeField(record, field, BigInt(value));
  return record;
}

/**
 * Pairs of a register and its value, for Mesa and for a driver with no OS. The values are 0 for a function that is not
 * a kernel.
 */
export function configRegisters(kernel: KernelResources | undefined): [number, number][] {
  const [rsrc1, rsrc2] = kernel ? resourceRegisters(kernel) : [0, 0];
  const waveScratch = kernel && (kernel.scratchBytes * kernel.target.wavefrontSize) / scratchUnit(kernel.target).bytes;
  return [
    [Register.ComputePgmRsrc1, rsrc1],
    [Register.ComputePgmRsrc2, rsrc2],
    [Register.ComputeTmpringSize, Math.ceil(waveScratch ?? 0) << WAVE_SIZE_SHIFT],
    [Register.SpilledSgprs, kernel?.spills?.sgprs ?? 0],
    [Register.SpilledVgprs, kernel?.spills?.vgprs ?? 0],
  ];
}

const COMPUTE_DISPATCH_INITIATOR = 0x2e00;
const CS_W32_EN = 1 << 15;

/** A pipeline of one compute stage. PAL numbers its registers in words. */
export function palMetadata(kernel: KernelResources): MsgpackMap {
  const [rsrc1, rsrc2] = resourceRegisters(kernel);
  const { ldsGranule } = resourcesOf(kernel.target.processor);
  const isMisread = kernel.ldsBytes > 0 && ldsGranule !== llvmLdsGranule(kernel.target.processor);
  const stage = mapOf({
    '.entry_point': '_amdgpu_cs_main',
    '.entry_point_symbol': kernel.name,
    '.lds_size': isMisread ? kernel.ldsBytes : undefined,
    '.scratch_memory_size': alignUp(kernel.scratchBytes, 16),
    '.sgpr_count': kernel.totalSgprs,
    '.vgpr_count': kernel.totalVgprs,
    '.agpr_count': kernel.target.processor.features.has('cdna1') ? kernel.agprs : undefined,
  });
  const registers = new Map<MsgpackValue, MsgpackValue>([
    ...(kernel.target.wavefrontSize === 32 ? [[COMPUTE_DISPATCH_INITIATOR, CS_W32_EN] as const] : []),
    [Register.ComputePgmRsrc1 / 4, rsrc1],
    [Register.ComputePgmRsrc2 / 4, rsrc2],
  ]);
  const pipeline = mapOf({ '.hardware_stages': mapOf({ '.cs': stage }), '.registers': registers });
  return mapOf({ 'amdpal.pipelines': [pipeline] });
}
