/** The comments after a function, with the names that LLVM gives them, since scripts look for those. */
import { type BitField, bits, readNarrowField } from '../../../object/headers/bit-field.js';
import { type KernelResources, packDescriptor } from '../../../object/headers/header-values.js';
import { ACCUM_BLOCKS, RSRC1, SGPR_BLOCKS, VGPR_BLOCKS } from '../../../object/headers/kernel-descriptor.js';
import { occupancy, totalVgprs } from '../../../object/occupancy.js';
import { resourcesOf } from '../../../target/resources.js';
import type { CompiledFunction } from '../../compiled.js';
import { specialSgprs } from '../kernel/resources.js';

type Figures = Readonly<Record<string, number | string | undefined>>;

const FLOAT_MODE = bits(RSRC1, 12, 8);

function kernelFigures({ settings }: CompiledFunction, kernel: KernelResources): Figures {
  const { target, fields, totalSgprs: sgprs, totalVgprs: vgprs, ldsBytes } = kernel;
  const record = packDescriptor(kernel);
  const packed = (field: BitField) => readNarrowField(record, field);
  const given = (name: string) => fields.get(name) ?? 0;
  const unified = (value: number) => (resourcesOf(target.processor).unifiedAgprs ? value : undefined);
  const fixedWorkGroupSize = settings.requiredGroupSize !== undefined;
  const usage = { sgprs, vgprs, ldsBytes, workGroupSize: settings.maxGroupSize, fixedWorkGroupSize };
  return {
    FloatMode: packed(FLOAT_MODE),
    IeeeMode: given('ieee_mode'),
    LDSByteSize: `${ldsBytes} bytes/workgroup (compile time only)`,
    SGPRBlocks: packed(SGPR_BLOCKS),
    VGPRBlocks: packed(VGPR_BLOCKS),
    NumSGPRsForWavesPerEU: sgprs,
    NumVGPRsForWavesPerEU: vgprs,
    AccumOffset: unified(given('accum_offset')),
    Occupancy: occupancy(target, usage).waves,
    'COMPUTE_PGM_RSRC2:SCRATCH_EN': given('enable_private_segment'),
    'COMPUTE_PGM_RSRC2:USER_SGPR': given('user_sgpr_count'),
    'COMPUTE_PGM_RSRC2:TRAP_HANDLER': 0,
    'COMPUTE_PGM_RSRC2:TGID_X_EN': given('system_sgpr_workgroup_id_x'),
    'COMPUTE_PGM_RSRC2:TGID_Y_EN': given('system_sgpr_workgroup_id_y'),
    'COMPUTE_PGM_RSRC2:TGID_Z_EN': given('system_sgpr_workgroup_id_z'),
    'COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT': given('system_vgpr_workitem_id'),
    'COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET': unified(packed(ACCUM_BLOCKS)),
    'COMPUTE_PGM_RSRC3_GFX90A:TG_SPLIT': unified(Number(target.tgSplit)),
  };
}

export function resourceComments(
  func: CompiledFunction,
  codeBytes: number,
  kernel: KernelResources | undefined,
): string[] {
  const { usage, settings } = func;
  const { processor } = settings.target;
  const hasAgprs = processor.features.has('cdna1');
  const figures: Figures = {
    TotalNumSgprs: kernel?.totalSgprs ?? usage.sgprs + specialSgprs(settings.target, usage),
    NumVgprs: usage.vgprs,
    NumAgprs: hasAgprs ? usage.agprs : undefined,
    TotalNumVgprs: hasAgprs ? totalVgprs(processor, usage.agprs, usage.vgprs) : undefined,
    ScratchSize: kernel?.scratchBytes ?? usage.scratchBytes,
    ...(kernel && kernelFigures(func, kernel)),
  };
  const lines = Object.entries(figures).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`));
  return [`${kernel ? 'Kernel' : 'Function'} info:`, `codeLenInByte = ${codeBytes}`, ...lines];
}
