/** How many registers a function may have, so that its largest work-group fits and its attributes hold. */
import { extraSgprs, wavesBySgprs, workGroupSimds } from '../../object/occupancy.js';
import { resourcesOf } from '../../target/resources.js';
import type { Settings } from '../settings.js';

export interface Limits {
  readonly sgprs: number;
  /** With the AGPRs, where the two share one file. */
  readonly vgprs: number;
}

/** A field of an instruction can name so many VGPRs. */
export const NAMEABLE = 256;
/** An attribute that asks for fewer leaves no room for what a kernel starts with, or for a large instruction. */
const LEAST = { sgprs: 24, vgprs: 12 };
/**
 * On either side of a call, arguments may fill v0 to v31. The VGPRs whose lanes hold spilled SGPRs must outlast the
 * call, and the first that a callee keeps is v40.
 */
const LEAST_VGPRS_TO_CALL = 48;
const AMPLE_SGPRS = 64;

/** The VGPRs with which so many waves fit on a SIMD. */
export function vgprsFor({ target }: Settings, waves: number): number {
  const { vgprFile, vgprGranule, unifiedAgprs } = resourcesOf(target.processor);
  const granules = Math.floor(vgprFile / waves / vgprGranule);
  return Math.min((granules * vgprGranule * 64) / target.wavefrontSize, unifiedAgprs ? 2 * NAMEABLE : NAMEABLE);
}

/** What a kernel may take without losing a wave on any SIMD. */
export const ampleOf = (settings: Settings): Limits => ({
  sgprs: AMPLE_SGPRS,
  vgprs: vgprsFor(settings, resourcesOf(settings.target.processor).wavesPerSimd),
});

export function leastWavesOf({ target, maxGroupSize, leastWaves }: Settings): number {
  const forGroup = Math.ceil(Math.ceil(maxGroupSize / target.wavefrontSize) / workGroupSimds(target));
  return Math.min(Math.max(forGroup, leastWaves), resourcesOf(target.processor).wavesPerSimd);
}

export function limitsOf(settings: Settings, calls = false): Limits {
  const { processor } = settings.target;
  const { addressableSgprs, sgprInitBug, wavesPerSimd, unifiedAgprs } = resourcesOf(processor);
  const waves = leastWavesOf(settings);
  const extra = extraSgprs(processor, { vcc: true, flatScratch: true, xnackMask: true });
  let sgprs = Math.min(
    processor.major < 8 || sgprInitBug ? addressableSgprs - extra : addressableSgprs,
    settings.mostSgprs - extra,
  );
  while (wavesBySgprs(processor.major, sgprs + extra, wavesPerSimd) < waves) sgprs--;
  const vgprs = Math.min(vgprsFor(settings, waves), settings.mostVgprs * (unifiedAgprs ? 2 : 1));
  return {
    sgprs: Math.max(sgprs, LEAST.sgprs),
    vgprs: Math.max(vgprs, calls || !settings.isKernel ? LEAST_VGPRS_TO_CALL : LEAST.vgprs),
  };
}
