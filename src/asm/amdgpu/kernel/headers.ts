/** The plain directives that describe a finished kernel to each kind of loader. */
import { alignUp } from '../../../core/align.js';
import { formatName } from '../../../expr/print.js';
import type { MsgpackValue } from '../../../msgpack/value.js';
import { scratchUnit } from '../../../object/abi/kernel-abi.js';
import { maximumOf } from '../../../object/headers/bit-field.js';
import {
  DIRECTIVE_PREFIX,
  LDS_BLOCKS,
  RSRC1,
  RSRC2,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from '../../../object/headers/kernel-descriptor.js';
import { USER_SGPRS } from '../../../object/headers/preloaded-registers.js';
import { blockCount, SGPR_BLOCK, vgprBlock } from '../../../object/occupancy.js';
import { printYaml } from '../../../object/yaml/printer.js';
import { mayBeOn } from '../../../target/target.js';
import type { KernelCodeLayout } from '../headers/kernel-code.js';
import type { DeclaredKernel } from './kernel.js';
import { mapOf } from './metadata.js';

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

export function descriptorText(kernel: DeclaredKernel): string[] {
  return [
    '.pushsection .rodata',
    '.p2align 6',
    `.amdhsa_kernel ${formatName(kernel.declaration.name)}`,
    ...Array.from(kernel.fields(), ([name, value]) => `${DIRECTIVE_PREFIX}${name} ${value}`),
    '.end_amdhsa_kernel',
    '.popsection',
  ];
}

/** COMPUTE_PGM_RSRC1 and 2, which are what every header comes down to. */
function resourceRegisters(kernel: DeclaredKernel): [number, number] {
  const { target, layout, declaration } = kernel;
  const values = kernel.fields();
  const settings = [
    ...layout.available.map(({ name, field, initial = 0 }) => ({ field, value: values.get(name) ?? initial })),
    { field: VGPR_BLOCKS, value: blockCount(kernel.totalVgprs, vgprBlock(target)) },
    { field: SGPR_BLOCKS, value: target.processor.major >= 10 ? 0 : blockCount(kernel.totalSgprs, SGPR_BLOCK) },
    // On amdhsa the command processor fills it in, from the dispatch packet.
    {
      field: LDS_BLOCKS,
      value: target.triple.os === 'amdhsa' ? 0 : Math.ceil(declaration.ldsBytes / layout.resources.ldsGranule),
    },
  ];
  const pack = (word: typeof RSRC1) =>
    settings.reduce((sum, { field, value }) => (field?.word === word ? sum + value * 2 ** field.shift : sum), 0);
  return [pack(RSRC1), pack(RSRC2)];
}

export function kernelCodeText(kernel: DeclaredKernel, { fields }: KernelCodeLayout): string[] {
  const { abi, declaration, target } = kernel;
  const [rsrc1, rsrc2] = resourceRegisters(kernel).map(BigInt);
  const inRegisters = fields.flatMap((field) => {
    const word = field.word.offset === RSRC1.offset ? rsrc1 : field.word.offset === RSRC2.offset ? rsrc2 : undefined;
    return word === undefined ? [] : [[field.name, (word >> BigInt(field.shift)) & maximumOf(field)]];
  });
  const userSgprs = USER_SGPRS.filter(({ name }) => abi.preloads.some((preload) => preload.name === name));
  const others = Object.entries({
    enable_wavefront_size32: Number(target.wavefrontSize === 32),
    // Scratch is swizzled in elements of 4 bytes.
    private_element_size: 1,
    is_ptr64: 1,
    is_dynamic_callstack: 0,
    is_xnack_enabled: Number(mayBeOn(target.xnack)),
    workitem_private_segment_byte_size: declaration.scratchBytes,
    workgroup_group_segment_byte_size: declaration.ldsBytes,
    kernarg_segment_byte_size: abi.kernargSize,
    wavefront_sgpr_count: kernel.totalSgprs,
    workitem_vgpr_count: kernel.totalVgprs,
    kernarg_segment_alignment: Math.log2(Math.max(16, abi.kernargAlign)),
  });
  const all = [...inRegisters, ...userSgprs.map(({ oldField }) => [oldField, 1]), ...others];
  return ['.amd_kernel_code_t', ...all.map(([name, value]) => `${name} = ${value}`), '.end_amd_kernel_code_t'];
}

/** Pairs of a register and its value, for Mesa and for a driver with no OS. */
export function configText(kernel: DeclaredKernel): string[] {
  const { target, declaration } = kernel;
  const [rsrc1, rsrc2] = resourceRegisters(kernel);
  const scratchUnits = Math.ceil((declaration.scratchBytes * target.wavefrontSize) / scratchUnit(target).bytes);
  const pairs = [
    [Register.ComputePgmRsrc1, rsrc1],
    [Register.ComputePgmRsrc2, rsrc2],
    [Register.ComputeTmpringSize, scratchUnits << WAVE_SIZE_SHIFT],
    [Register.SpilledSgprs, 0],
    [Register.SpilledVgprs, 0],
  ];
  return [
    '.pushsection .AMDGPU.config, "", @progbits',
    ...pairs.map((pair) => `.long ${pair.join(', ')}`),
    '.popsection',
  ];
}

/** A pipeline of one compute stage. PAL numbers its registers in words. */
export function palText(kernel: DeclaredKernel): string[] {
  const { declaration, agprs } = kernel;
  const [rsrc1, rsrc2] = resourceRegisters(kernel);
  const stage = mapOf({
    '.entry_point': '_amdgpu_cs_main',
    '.entry_point_symbol': declaration.name,
    '.scratch_memory_size': alignUp(declaration.scratchBytes, 16),
    '.sgpr_count': kernel.totalSgprs,
    '.vgpr_count': kernel.totalVgprs,
    '.agpr_count': kernel.target.processor.features.has('cdna1') ? agprs : undefined,
  });
  const registers = new Map<MsgpackValue, MsgpackValue>([
    [Register.ComputePgmRsrc1 / 4, rsrc1],
    [Register.ComputePgmRsrc2 / 4, rsrc2],
  ]);
  const pipeline = mapOf({ '.hardware_stages': mapOf({ '.cs': stage }), '.registers': registers });
  return ['.amdgpu_pal_metadata', printYaml(mapOf({ 'amdpal.pipelines': [pipeline] })), '.end_amdgpu_pal_metadata'];
}
