/** How a kernel's registers and LDS are counted, and how many of its waves fit on a SIMD. */
import { alignUp } from '../core/numbers.js';
import type { Processor } from '../target/processors.js';
import { resourcesOf } from '../target/resources.js';
import type { Subtarget, Target } from '../target/target.js';

/** The unit in which a descriptor counts SGPRs. */
export const SGPR_BLOCK = 8;
/** In a unified file, AGPRs start at a multiple of this. */
export const ACCUM_GRANULE = 4;

/** The most SGPRs with which 10, 9, 8… waves fit. From gfx10 on, every wave has all its SGPRs. */
const SGPR_STEPS_GFX6 = [48, 56, 64, 72, 80];
const SGPR_STEPS_GFX8 = [80, 88, 100];

/** A descriptor's count of `size` registers: whole blocks less one, since a wave has at least one. */
export const blockCount = (registers: number, size: number): number => Math.ceil(Math.max(registers, 1) / size) - 1;

/** The unit in which a descriptor counts VGPRs. */
export const vgprBlock = ({ processor, wavefrontSize }: Subtarget): number =>
  (resourcesOf(processor).vgprBlock * 64) / wavefrontSize;

export function totalVgprs(processor: Processor, agprs: number, vgprs: number): number {
  const shareFile = resourcesOf(processor).unifiedAgprs && agprs !== 0;
  return shareFile ? alignUp(vgprs, ACCUM_GRANULE) + agprs : Math.max(vgprs, agprs);
}

export interface SpecialSgprs {
  readonly vcc: boolean;
  readonly flatScratch: boolean;
  readonly xnackMask: boolean;
}

/**
 * How many of a wave's SGPRs the special registers take. They are contiguous, so using one also costs all before it.
 */
export function extraSgprs(processor: Processor, { vcc, flatScratch, xnackMask }: SpecialSgprs): number {
  const pairs =
    processor.major >= 10
      ? [vcc]
      : processor.major >= 8
        ? [vcc, xnackMask, flatScratch || resourcesOf(processor).architectedFlatScratch]
        : [vcc, flatScratch];
  return 2 * (pairs.lastIndexOf(true) + 1);
}

export function wavesBySgprs(major: number, sgprs: number, wavesPerSimd: number): number {
  if (major >= 10) return wavesPerSimd;
  return 10 - (major >= 8 ? SGPR_STEPS_GFX8 : SGPR_STEPS_GFX6).filter((step) => sgprs > step).length;
}

export function wavesByVgprs(file: number, granule: number, vgprs: number, wavesPerSimd: number): number {
  if (vgprs < granule) return wavesPerSimd;
  return Math.min(Math.max(Math.floor(file / alignUp(vgprs, granule)), 1), wavesPerSimd);
}

/** The figures of a kernel's metadata: `sgprs` with the special ones, `vgprs` with the AGPRs. */
export interface KernelUsage {
  readonly sgprs: number;
  readonly vgprs: number;
  readonly ldsBytes: number;
  /** In work-items. Unless `fixedWorkGroupSize` is set it is the largest, and a launch may choose a better one. */
  readonly workGroupSize: number;
  readonly fixedWorkGroupSize?: boolean;
}

/** The waves per SIMD that each resource allows. `waves` is the least of them: the kernel's occupancy. */
export interface Occupancy {
  readonly waves: number;
  readonly bySgprs: number;
  readonly byVgprs: number;
  readonly byLds: number;
  /** Only whole work-groups run, and each one of several waves needs a barrier. */
  readonly byWorkGroupSize: number;
}

/** With the kernel's own wavefront size and work-group mode. */
type KernelModes = Pick<Target, 'processor' | 'wavefrontSize' | 'cuMode'>;

const BARRIERS_PER_COMPUTE_UNIT = 16;

/** The hardware resources that one work-group is spread over. */
function spreadOf({ processor, cuMode }: KernelModes): { readonly computeUnits: number; readonly simds: number } {
  const { workGroupProcessors } = resourcesOf(processor);
  const computeUnits = workGroupProcessors && !cuMode ? 2 : 1;
  return { computeUnits, simds: workGroupProcessors ? 2 * computeUnits : 4 };
}

export const workGroupSimds = (target: KernelModes): number => spreadOf(target).simds;

/** The most work-items whose VGPRs fit at once, as those of a work-group must. */
export function largestWorkGroup(target: KernelModes, vgprs: number): number {
  const { byVgprs } = occupancy(target, { sgprs: 0, vgprs, ldsBytes: 0, workGroupSize: 1 });
  return byVgprs * spreadOf(target).simds * target.wavefrontSize;
}

function workGroupLimits(target: KernelModes, usage: KernelUsage): Pick<Occupancy, 'byLds' | 'byWorkGroupSize'> {
  const { wavesPerSimd, ldsBytes } = resourcesOf(target.processor);
  const { computeUnits, simds } = spreadOf(target);
  const groupWaves = Math.ceil(Math.max(usage.workGroupSize, 1) / target.wavefrontSize);
  const wavesOf = (groups: number) =>
    Math.min(wavesPerSimd, Math.max(1, Math.ceil((Math.floor(groups) * groupWaves) / simds)));
  const barriers = groupWaves === 1 ? Infinity : BARRIERS_PER_COMPUTE_UNIT * computeUnits;
  const groups = Math.min((wavesPerSimd * simds) / groupWaves, barriers);
  const groupsByLds = Math.floor((ldsBytes * computeUnits) / usage.ldsBytes);
  // A launch may choose groups of one wave, which leave no slot empty, but each of them takes all its LDS.
  const inSmallGroups = usage.fixedWorkGroupSize ? 0 : Math.min(wavesPerSimd, Math.ceil(groupsByLds / simds));
  return { byLds: wavesOf(groupsByLds), byWorkGroupSize: Math.max(wavesOf(groups), inSmallGroups) };
}

export function occupancy(target: KernelModes, usage: KernelUsage): Occupancy {
  const { wavesPerSimd, vgprFile, vgprGranule } = resourcesOf(target.processor);
  const scale = 64 / target.wavefrontSize;
  const bySgprs = Math.min(wavesPerSimd, wavesBySgprs(target.processor.major, usage.sgprs, wavesPerSimd));
  const byVgprs = wavesByVgprs(vgprFile * scale, vgprGranule * scale, usage.vgprs, wavesPerSimd);
  const { byLds, byWorkGroupSize } = workGroupLimits(target, usage);
  return { waves: Math.min(bySgprs, byVgprs, byLds, byWorkGroupSize), bySgprs, byVgprs, byLds, byWorkGroupSize };
}
