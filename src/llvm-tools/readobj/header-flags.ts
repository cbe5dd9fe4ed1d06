/** The parts of an AMDGPU e_flags by name. */
import {
  type ElfIdentity,
  GENERIC_VERSION_SHIFT,
  MACH_MASK,
  SRAMECC_SHIFT,
  SRAMECC_V3,
  XNACK_SHIFT,
  XNACK_V3,
} from '../../target/elf-identity.js';
import { PROCESSORS } from '../../target/processors.js';

/** One value of one field. */
export interface HeaderFlag {
  /** As readobj and yaml2obj spell it. */
  readonly constant: string;
  /** As readelf spells it. */
  readonly short: string;
  readonly value: number;
  readonly mask: number;
}

/** Values of EI_ABIVERSION. */
const ABI_V4 = 2;
const ABI_V6 = 4;

const processorFlags = (): HeaderFlag[] =>
  PROCESSORS.filter(({ mach }) => mach !== 0).map(({ name, mach }) => ({
    constant: `EF_AMDGPU_MACH_AMDGCN_${name.toUpperCase().replaceAll('-', '_')}`,
    short: name,
    value: mach,
    mask: MACH_MASK,
  }));

function featureFlags(abiVersion: number, short: string, bit: number, shift: number): HeaderFlag[] {
  const prefix = `EF_AMDGPU_FEATURE_${short.toUpperCase()}`;
  if (abiVersion < ABI_V4) return [{ constant: `${prefix}_V3`, short, value: bit, mask: bit }];
  return Object.entries({ UNSUPPORTED: '', ANY: '', OFF: '-', ON: '+' }).map(([mode, sign], index) => ({
    constant: `${prefix}_${mode}_V4`,
    short: short + sign,
    value: index << shift,
    mask: 3 << shift,
  }));
}

const genericFlags = (): HeaderFlag[] =>
  Array.from({ length: 255 }, (_, index) => ({
    constant: `EF_AMDGPU_GENERIC_VERSION_V${index + 1}`,
    short: `generic_v${index + 1}`,
    value: ((index + 1) << GENERIC_VERSION_SHIFT) >>> 0,
    mask: 0xff << GENERIC_VERSION_SHIFT,
  }));

/** Every value that an ABI version defines. */
export const knownHeaderFlags = (abiVersion: number): HeaderFlag[] => [
  { constant: 'EF_AMDGPU_MACH_NONE', short: 'none', value: 0, mask: MACH_MASK },
  ...processorFlags(),
  ...featureFlags(abiVersion, 'xnack', XNACK_V3, XNACK_SHIFT),
  ...featureFlags(abiVersion, 'sramecc', SRAMECC_V3, SRAMECC_SHIFT),
  ...(abiVersion >= ABI_V6 ? genericFlags() : []),
];

/** The flags that are set. Undefined for an ABI version whose flags are not known. */
export function headerFlags({ abiVersion, flags }: ElfIdentity): HeaderFlag[] | undefined {
  if (abiVersion > ABI_V6) return undefined;
  return knownHeaderFlags(abiVersion).filter(({ value, mask }) => value !== 0 && (flags & mask) >>> 0 === value);
}
