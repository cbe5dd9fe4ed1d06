import { InputError } from '../core/errors.js';
import { hex } from '../core/text/text.js';
import { PROCESSORS, type Processor } from './processors.js';
import { type FeatureMode, makeTarget, mayBeOn, type Target } from './target.js';
import { type Os, usualTriple } from './triple.js';

/** The fields of an ELF header that name a target. */
export interface ElfIdentity {
  /** EI_OSABI. */
  readonly osAbi: number;
  /** EI_ABIVERSION. */
  readonly abiVersion: number;
  /** e_flags. */
  readonly flags: number;
}

export const OS_ABI: Readonly<Record<Os, number>> = { none: 0, amdhsa: 64, amdpal: 65, mesa3d: 66 };

/** EI_ABIVERSION 0 is code object V2. */
const FIRST_VERSION = 2;

export const MACH_MASK = 0xff;
/** Up to V3, and on every other system, a feature is one bit: whether it may be on. */
export const XNACK_V3 = 0x100;
export const SRAMECC_V3 = 0x200;
/** From V4 on it is two bits, an index into `MODES`. */
export const XNACK_SHIFT = 8;
export const SRAMECC_SHIFT = 10;
export const MODES: readonly FeatureMode[] = ['unsupported', 'any', 'off', 'on'];
export const GENERIC_VERSION_SHIFT = 24;

/** Every generic processor is still at its first version. */
export const genericVersion = (processor: Processor): number => (processor.name.endsWith('-generic') ? 1 : 0);

/** Whether e_flags holds two bits for each feature. */
export const hasModeFlags = ({ osAbi, abiVersion }: Omit<ElfIdentity, 'flags'>): boolean =>
  osAbi === OS_ABI.amdhsa && abiVersion + FIRST_VERSION >= 4;

export function elfIdentity({ triple, processor, codeObjectVersion, xnack, sramecc }: Target): ElfIdentity {
  const osAbi = OS_ABI[triple.os];
  const abiVersion = triple.os === 'amdhsa' ? codeObjectVersion - FIRST_VERSION : 0;
  let flags = processor.mach;
  if (hasModeFlags({ osAbi, abiVersion })) {
    flags |= (MODES.indexOf(xnack) << XNACK_SHIFT) | (MODES.indexOf(sramecc) << SRAMECC_SHIFT);
    if (codeObjectVersion >= 6) flags |= genericVersion(processor) << GENERIC_VERSION_SHIFT;
  } else {
    flags |= (mayBeOn(xnack) ? XNACK_V3 : 0) | (mayBeOn(sramecc) ? SRAMECC_V3 : 0);
  }
  return { osAbi, abiVersion, flags };
}

/**
 * The target that a header names. The header does not hold the wavefront size or the work-group modes, which each
 * kernel chooses: they are the processor's defaults. Throws an `InputError` for an unknown OS, version or processor.
 */
export function targetOfElf(identity: ElfIdentity): Target {
  const { osAbi, abiVersion, flags } = identity;
  const os = (Object.keys(OS_ABI) as Os[]).find((name) => OS_ABI[name] === osAbi);
  if (!os) throw new InputError(`unknown OS ABI ${osAbi} in the ELF header`);
  const mach = flags & MACH_MASK;
  const processor = PROCESSORS.find((candidate) => candidate.mach === mach);
  if (!processor) throw new InputError(`unknown processor ${hex(mach)} in the ELF header`);

  const mode = (feature: 'xnack' | 'sramecc', shift: number, bit: number): FeatureMode => {
    if (hasModeFlags(identity)) return MODES[(flags >> shift) & 3];
    return flags & bit ? 'on' : processor.features.has(feature) ? 'off' : 'unsupported';
  };
  return {
    ...makeTarget({
      triple: usualTriple(os),
      mcpu: mach === 0 ? undefined : processor.name,
      codeObjectVersion: os === 'amdhsa' ? abiVersion + FIRST_VERSION : undefined,
    }),
    xnack: mode('xnack', XNACK_SHIFT, XNACK_V3),
    sramecc: mode('sramecc', SRAMECC_SHIFT, SRAMECC_V3),
  };
}
