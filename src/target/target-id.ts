import { InputError } from '../core/errors.js';
import { type FeatureMode, type IsaVersion, makeTarget, mayBeOn, type Target, type TargetOptions } from './target.js';
import { hasNewArchName, parseTriple } from './triple.js';

/** Code object V2 has no feature settings: it gives these processors another name when xnack may be on. */
const V2_XNACK_NAMES: ReadonlyMap<string, string> = new Map([
  ['gfx900', 'gfx901'],
  ['gfx902', 'gfx903'],
  ['gfx904', 'gfx905'],
  ['gfx906', 'gfx907'],
]);

/** Versions that only V2 notes use. */
const V2_ALIASES: ReadonlyMap<string, string> = new Map([
  ['gfx800', 'gfx802'],
  ['gfx804', 'gfx803'],
]);

/** Before gfx9 the name is spelled from the version, so that `generic` reads as gfx600. */
function processorName({ isa, processor }: Target): string {
  return isa.major >= 9 ? processor.name : `gfx${isa.major}${isa.minor}${isa.stepping}`;
}

const setting = (name: string, mode: FeatureMode): string =>
  mode === 'on' ? `:${name}+` : mode === 'off' ? `:${name}-` : '';

/** The processor and its settings, as in `gfx90a:sramecc+:xnack-`. */
export const shortTargetId = (target: Target): string =>
  processorName(target) + setting('sramecc', target.sramecc) + setting('xnack', target.xnack);

/** What `.amdgcn_target` names, in the spelling of the target's code object version. */
export function formatTargetId(target: Target): string {
  const { triple, codeObjectVersion, xnack, sramecc } = target;
  const name = processorName(target);
  if (triple.os !== 'amdhsa') return `${triple.text}-${name}`;
  if (codeObjectVersion === 2) return `${triple.text}-${(mayBeOn(xnack) && V2_XNACK_NAMES.get(name)) || name}`;
  if (codeObjectVersion > 3) return `${triple.text}-${shortTargetId(target)}`;
  return `${triple.text}-${name}${mayBeOn(xnack) ? '+xnack' : ''}${mayBeOn(sramecc) ? '+sram-ecc' : ''}`;
}

/**
 * The options that make the target of an ID such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
 * The spellings of code objects V2 and V3 also give the version. If `version` says that it is one of those, a bare
 * processor name means that the features which the ID could have named are off.
 */
export function parseTargetId(id: string, version?: number): TargetOptions {
  const match = /^([^-]*)-([^-]*)-([^-]*)-([^-]*)-([^:+]*)(?:(:.*)|((?:\+xnack)?(?:\+sram-ecc)?))$/.exec(id);
  const [, arch = '', vendor, os, environment, given, settings = '', v3Features = ''] = match ?? [];
  const triple = [arch, vendor, os, environment].join('-').replace(/-+$/, '');
  const name = given || (hasNewArchName(arch) && parseTriple(triple).subarch?.processor);
  if (!name) throw new InputError(`malformed target ID '${id}': expected one like amdgcn-amd-amdhsa--gfx90a:xnack-`);
  for (const [mcpu, v2Name] of V2_XNACK_NAMES) if (name === v2Name) return { triple, mcpu, codeObjectVersion: 2 };
  if (version === 2 && settings === '' && V2_XNACK_NAMES.has(name)) return { triple, mcpu: `${name}:xnack-` };
  if (v3Features === '' && (version !== 3 || settings !== '')) return { triple, mcpu: name + settings };
  return { triple, mcpu: name + v3Settings(name, v3Features), codeObjectVersion: 3 };
}

/** In V3 a feature that the ID leaves out is off. */
function v3Settings(mcpu: string, features: string): string {
  const { xnack, sramecc } = makeTarget({ mcpu });
  const mode = (own: FeatureMode, spelling: string): FeatureMode =>
    features.includes(spelling) ? 'on' : own === 'unsupported' ? own : 'off';
  return setting('sramecc', mode(sramecc, '+sram-ecc')) + setting('xnack', mode(xnack, '+xnack'));
}

const spell = ({ major, minor, stepping }: IsaVersion): string => `gfx${major}${minor}${stepping.toString(16)}`;

/** The version that a V2 note gives: the next stepping where that stands for xnack. */
export function v2IsaVersion({ major, minor, stepping }: IsaVersion, xnack: FeatureMode): IsaVersion {
  const renamed = mayBeOn(xnack) && V2_XNACK_NAMES.has(spell({ major, minor, stepping }));
  return { major, minor, stepping: renamed ? stepping + 1 : stepping };
}

/** The processor, with its settings, that the version in a V2 note stands for. */
export function processorOfV2Isa(isa: IsaVersion): string {
  const name = spell(isa);
  for (const [plain, withXnack] of V2_XNACK_NAMES) {
    if (name === plain || name === withXnack) return `${plain}:xnack${name === plain ? '-' : '+'}`;
  }
  return V2_ALIASES.get(name) ?? name;
}
