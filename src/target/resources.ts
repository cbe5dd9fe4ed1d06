import type { Processor } from './processors.js';

/** The resources of a processor that descriptors and occupancy depend on. */
export interface Resources {
  readonly wavesPerSimd: number;
  /** The registers of one SIMD, and the step in which a wave gets them, for 64 lanes. With 32 lanes both double. */
  readonly vgprFile: number;
  readonly vgprGranule: number;
  /** The unit in which a descriptor counts VGPRs, for 64 lanes. */
  readonly vgprBlock: number;
  /** How many VGPRs a kernel can name, with its AGPRs where the file is unified. */
  readonly addressableVgprs: number;
  readonly addressableSgprs: number;
  /** The most SGPRs that the command processor loads before a wave starts. */
  readonly userSgprs: number;
  /** The most LDS that one work-group can have. */
  readonly ldsBytes: number;
  /** The unit in which COMPUTE_PGM_RSRC2 counts LDS. */
  readonly ldsGranule: number;
  /** Two compute units can pool their LDS and SIMDs as a work-group processor. */
  readonly workGroupProcessors: boolean;
  /** AGPRs are the upper part of the VGPR file, from `.amdhsa_accum_offset` on. */
  readonly unifiedAgprs: boolean;
  /** The hardware sets FLAT_SCRATCH up itself. */
  readonly architectedFlatScratch: boolean;
  readonly kernargPreload: boolean;
  /** SGPRs are initialised wrongly unless every wave asks for all that it can address. */
  readonly sgprInitBug: boolean;
  /** A wave of 32 lanes gets wrong SGPRs unless at least 16 are loaded. */
  readonly userSgprBug: boolean;
  /** A work-item's three IDs share v0. */
  readonly packedWorkitemIds: boolean;
}

const GFX6: Resources = {
  wavesPerSimd: 10,
  vgprFile: 256,
  vgprGranule: 4,
  vgprBlock: 4,
  addressableVgprs: 256,
  addressableSgprs: 104,
  userSgprs: 16,
  ldsBytes: 32 * 1024,
  ldsGranule: 256,
  workGroupProcessors: false,
  unifiedAgprs: false,
  architectedFlatScratch: false,
  kernargPreload: false,
  sgprInitBug: false,
  userSgprBug: false,
  packedWorkitemIds: false,
};
const GFX7: Resources = { ...GFX6, ldsBytes: 64 * 1024, ldsGranule: 512 };
const GFX8: Resources = { ...GFX7, addressableSgprs: 102 };
const TONGA: Resources = { ...GFX8, addressableSgprs: 96, sgprInitBug: true };
const CDNA2: Resources = {
  ...GFX8,
  wavesPerSimd: 8,
  vgprFile: 512,
  vgprGranule: 8,
  vgprBlock: 8,
  addressableVgprs: 512,
  unifiedAgprs: true,
  packedWorkitemIds: true,
  kernargPreload: true,
};
const CDNA3: Resources = { ...CDNA2, architectedFlatScratch: true };
const CDNA4: Resources = { ...CDNA3, ldsBytes: 160 * 1024, ldsGranule: 1280 };
const RDNA1: Resources = { ...GFX7, wavesPerSimd: 20, vgprFile: 512, addressableSgprs: 106, workGroupProcessors: true };
const RDNA2: Resources = { ...RDNA1, wavesPerSimd: 16, vgprGranule: 8 };
const RDNA3: Resources = { ...RDNA2, architectedFlatScratch: true, packedWorkitemIds: true };
const RDNA3_USER_SGPR_BUG: Resources = { ...RDNA3, userSgprBug: true };
const RDNA3_LARGE_FILE: Resources = { ...RDNA3, vgprFile: 768, vgprGranule: 12 };
const GFX1250: Resources = {
  ...RDNA3,
  vgprBlock: 8,
  addressableVgprs: 1024,
  userSgprs: 32,
  ldsBytes: 320 * 1024,
  ldsGranule: 2048,
  workGroupProcessors: false,
  kernargPreload: true,
};

/** The first row whose version starts the processor's applies. */
const BY_VERSION: readonly (readonly [string, Resources])[] = [
  ['7.', GFX7],
  ['8.0.2.', TONGA],
  ['8.0.5.', TONGA],
  ['8.', GFX8],
  ['9.0.10.', CDNA2],
  ['9.4.', CDNA3],
  ['9.5.', CDNA4],
  ['9.', GFX8],
  ['10.1.', RDNA1],
  ['10.', RDNA2],
  ['11.0.0.', { ...RDNA3_LARGE_FILE, userSgprBug: true }],
  ['11.0.1.', RDNA3_LARGE_FILE],
  ['11.0.2.', RDNA3_USER_SGPR_BUG],
  ['11.5.1.', RDNA3_LARGE_FILE],
  ['11.', RDNA3],
  ['12.0.', RDNA3_LARGE_FILE],
  ['12.5.', GFX1250],
];

function lookUp({ name, major, minor, stepping }: Processor): Resources {
  // It has the version of gfx1103, but must run on the processors with the bug too.
  if (name === 'gfx11-generic') return RDNA3_USER_SGPR_BUG;
  const version = `${major}.${minor}.${stepping}.`;
  return BY_VERSION.find(([prefix]) => version.startsWith(prefix))?.[1] ?? GFX6;
}

/** A library's inventory asks several times for each kernel. */
const known = new WeakMap<Processor, Resources>();

export function resourcesOf(processor: Processor): Resources {
  let resources = known.get(processor);
  if (!resources) {
    resources = lookUp(processor);
    known.set(processor, resources);
  }
  return resources;
}

/** The unit in which LLVM 22 writes a shader's LDS. It is a power of two, so 2,048 bytes where gfx950 takes 1,280. */
export const llvmLdsGranule = (processor: Processor): number =>
  2 ** Math.ceil(Math.log2(resourcesOf(processor).ldsGranule));
