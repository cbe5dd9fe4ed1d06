import { InputError } from '../core/errors.js';
import { findSubarch, type Subarch } from './subarch.js';

/** The runtime that loads a code object. `none` is a triple without a known OS. */
export type Os = 'amdhsa' | 'amdpal' | 'mesa3d' | 'none';

export interface Triple {
  readonly os: Os;
  /** `arch-vendor-os-environment`, as a target ID starts. A missing part is empty. */
  readonly text: string;
  /** Undefined where the triple suits any processor. */
  readonly subarch?: Subarch;
}

/** LLVM 22 says `amdgcn`. Later versions say `amdgpu`, and may add a subarchitecture. */
const ARCH = /^(?:amdgcn|amdgpu([^-]*))(?=-|$)/;

/** Whether a triple, or a target ID that starts with one, is for AMDGPU. */
export const isAmdgpuTriple = (text: string): boolean => ARCH.test(text);
export const hasNewArchName = (text: string): boolean => text.startsWith('amdgpu');

/** The same triple or target ID as LLVM 22 spells it, for comparing. */
export const withOldArchName = (text: string): string =>
  text.replace(ARCH, 'amdgcn').replace(/^(amdgcn-[^-]*-[^-]*-)unknown(?=-|$)/, '$1');

const SYSTEMS: readonly Os[] = ['amdhsa', 'amdpal', 'mesa3d'];
const osNamed = (word = ''): Os => SYSTEMS.find((os) => word.startsWith(os)) ?? 'none';

/** The vendor may be left out, as in `amdgcn-amdhsa`. A part that is present but empty reads as `unknown`. */
export function parseTriple(text: string): Triple {
  const parts = text.split('-');
  const refuse = (cause: string): never => {
    throw new InputError(`unsupported target triple '${text}': ${cause}`);
  };
  const [, version] = ARCH.exec(text) ?? refuse('it must start with amdgcn or amdgpu');
  const subarch = version ? (findSubarch(version) ?? refuse(`no known GPU has the version ${version}`)) : undefined;
  if (osNamed(parts[1]) !== 'none') parts.splice(1, 0, '');
  const [arch, vendor = '', os = '', ...environment] = parts.map((part) => part || 'unknown');
  const fields = [arch, vendor, os, environment.join('-')];
  // The versions of LLVM that have the new name leave no part empty.
  if (!hasNewArchName(arch)) return { os: osNamed(os), text: fields.join('-') };
  return { os: osNamed(os), text: fields.map((field) => field || 'unknown').join('-'), subarch };
}

/** Why code for the triple cannot be for this processor, if it cannot. */
export function subarchConflict({ text, subarch }: Triple, processor: string): string | undefined {
  if (!subarch || subarch.members.includes(processor)) return undefined;
  return `${text.split('-', 1)[0]} is for ${subarch.members.join(', ')}, not for ${processor}`;
}

/** The triple that compilers use for a system. */
export const usualTriple = (os: Os): string =>
  os === 'none' ? 'amdgcn--' : `amdgcn-${os === 'mesa3d' ? 'mesa' : 'amd'}-${os}`;
