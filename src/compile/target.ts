/** Chooses what to compile a module for, from the options and from what the module itself says. */
import { InputError } from '../core/errors.js';
import { readable } from '../core/text/text.js';
import { type Func, IrError, type Metadata, type Module, NO_POSITION } from '../llvm-ir/module.js';
import { genericVersion } from '../target/elf-identity.js';
import { findProcessor, type Processor } from '../target/processors.js';
import {
  isCodeObjectVersion,
  makeTarget,
  readFeatures,
  type Target,
  type TargetOptions,
  USUAL_TRIPLE,
} from '../target/target.js';
import { hasNewArchName, isAmdgpuTriple, parseTriple, subarchConflict, type Triple } from '../target/triple.js';
import { integersOf, isKernel, textOf } from './settings.js';

/** What holds where neither the options nor the module choose. */
export type TargetDefaults = Pick<TargetOptions, 'triple' | 'codeObjectVersion'>;

/** LLVM 15 and 16 have the second name. */
const VERSION_FLAGS: readonly Metadata[] = ['amdhsa_code_object_version', 'amdgpu_code_object_version'];

const quoted = ({ name }: Func): string => `@${readable(name)}`;

/**
 * The value that the options and all the functions agree on, of those that give one. IR is made for its GPU and modes,
 * down to the constants in it, so no option overrides a function.
 */
function agreed<T>(
  asked: T | undefined,
  functions: readonly Func[],
  stated: (func: Func) => T | undefined,
  spell: (value: T) => string,
): T | undefined {
  let chosen = asked;
  let chooser: Func | undefined;
  for (const func of functions) {
    const own = stated(func);
    if (own === undefined || own === chosen) continue;
    if (chosen !== undefined) {
      const source = chooser ? `${quoted(chooser)} was made` : 'the options ask';
      throw new IrError(
        `${quoted(func)} was made for ${spell(own)}, but ${source} for ${spell(chosen)}`,
        func.position,
      );
    }
    chosen = own;
    chooser = func;
  }
  return chosen;
}

function statedProcessor(func: Func): Processor | undefined {
  const name = textOf(func.attributes, 'target-cpu');
  if (!name || name === 'generic' || name === 'generic-hsa') return undefined;
  const processor = findProcessor(name);
  if (!processor) throw new IrError(`${quoted(func)} was made for the unknown GPU '${readable(name)}'`, func.position);
  return processor;
}

/** The last mention holds. */
function statedFeature({ attributes }: Func, name: string): boolean | undefined {
  const features = textOf(attributes, 'target-features') ?? '';
  let isOn: boolean | undefined;
  for (let at = features.indexOf(name, 1); at >= 0; at = features.indexOf(name, at + 1)) {
    const sign = features[at - 1];
    const end = at + name.length;
    if ((sign === '+' || sign === '-') && (end === features.length || features[end] === ',')) isOn = sign === '+';
  }
  return isOn;
}

const statedWavefrontSize = (func: Func): 32 | 64 | undefined =>
  statedFeature(func, 'wavefrontsize64') ? 64 : statedFeature(func, 'wavefrontsize32') ? 32 : undefined;

function namedProcessor(name: string | undefined): Processor | undefined {
  const processor = name ? findProcessor(name) : undefined;
  if (name && !processor) throw new InputError(`unknown processor '${name}'`);
  return processor;
}

/** Only the new name of the architecture can have a subarchitecture, which narrows the choice of processor. */
const narrowingTriple = (text: string | undefined): Triple | undefined =>
  text && hasNewArchName(text) && isAmdgpuTriple(text) ? parseTriple(text) : undefined;

/** Where nothing else names a processor, the narrower of the options' triple and the module's does. */
function chooseProcessor(functions: readonly Func[], name: string, asked?: Triple, own?: Triple): Processor {
  const [implied] = [asked, own]
    .flatMap((triple) => triple?.subarch ?? [])
    .sort((a, b) => a.members.length - b.members.length);
  const processor =
    agreed(namedProcessor(name), functions, statedProcessor, (each) => each.name) ?? namedProcessor(implied?.processor);
  if (!processor) throw new IrError('the IR names no GPU, so choose one, as with --mcpu gfx942', NO_POSITION);
  const conflict = own && subarchConflict(own, processor.name);
  if (conflict) throw new IrError(`the IR's triple ${conflict}`, NO_POSITION);
  if (processor.major >= 7 && processor.mach !== 0) return processor;
  throw new IrError(`IR can be compiled for gfx700 and later, but not for ${processor.name}`, NO_POSITION);
}

function chooseTriple({ triple }: Module, asked: string | undefined): string | undefined {
  if (asked !== undefined || !triple) return asked;
  if (triple === USUAL_TRIPLE) return undefined;
  // Zig puts a version after the OS, which a runtime would not know in a target ID.
  if (isAmdgpuTriple(triple)) return parseTriple(triple).os === 'amdhsa' ? undefined : triple;
  throw new IrError(`the IR was made for '${readable(triple)}', not for an AMD GPU`, NO_POSITION);
}

/** The flag holds a hundred times the version, or 0 in a library that suits any. Linked modules have one each. */
function statedVersion({ namedMetadata }: Module): number | undefined {
  let value = 0;
  const error = (rest: string) => new IrError(`the flag ${VERSION_FLAGS[0]} is ${value}${rest}`, NO_POSITION);
  for (const flag of namedMetadata.get('llvm.module.flags') ?? []) {
    const own = Array.isArray(flag) && VERSION_FLAGS.includes(flag[1]) ? integersOf([flag[2]])?.[0] : undefined;
    if (own && value && own !== value) throw error(` in one module, and ${own} in another`);
    value = own || value;
  }
  if (value === 0) return undefined;
  if (isCodeObjectVersion(value / 100)) return value / 100;
  throw error(', but the versions are 200 to 600');
}

/** The version decides where the hidden arguments lie, and the IR has their offsets in it. */
function chooseVersion(module: Module, asked: Target, isGiven: boolean): Target['codeObjectVersion'] {
  if (asked.triple.os !== 'amdhsa') return asked.codeObjectVersion;
  const version = statedVersion(module) ?? asked.codeObjectVersion;
  if (isGiven && version !== asked.codeObjectVersion) {
    const message = `the IR was made for code object V${version}, but the options ask for V${asked.codeObjectVersion}`;
    throw new IrError(message, NO_POSITION);
  }
  if (version < 6 && genericVersion(asked.processor) > 0) {
    throw new IrError(`${asked.processor.name} needs code object V6, not V${version}`, NO_POSITION);
  }
  return version as Target['codeObjectVersion'];
}

/** That of the functions which name none. Kernels may differ from each other. */
function chooseWavefrontSize(defined: readonly Func[], asked: Target, isGiven: boolean): 32 | 64 {
  // A library has helpers for both sizes, and a constant of the build decides which is called.
  const functions = defined.filter((func) => isKernel(func) || func.linkage === 'external');
  const { processor, wavefrontSize } = asked;
  const only = processor.major < 10 ? 64 : processor.features.has('gfx1250') ? 32 : undefined;
  if (only !== undefined && only !== wavefrontSize)
    throw new InputError(`${processor.name} has no wave${wavefrontSize}`);
  const misfit = only && functions.find((func) => (statedWavefrontSize(func) ?? only) !== only);
  if (misfit) {
    const message = `${quoted(misfit)} was made for wave${statedWavefrontSize(misfit)}, which ${processor.name} lacks`;
    throw new IrError(message, misfit.position);
  }
  if (isGiven) agreed(wavefrontSize, functions, statedWavefrontSize, (lanes) => `wave${lanes}`);
  const kernels = functions.filter(isKernel);
  const sizes = new Set((kernels.length > 0 ? kernels : functions).map(statedWavefrontSize));
  return (sizes.size === 1 && [...sizes][0]) || wavefrontSize;
}

/** Throws an `IrError` if the module does not suit the options, and an `InputError` if they are wrong in themselves. */
export function chooseTarget(module: Module, options: TargetOptions, defaults: TargetDefaults = {}): Target {
  const functions: Func[] = [];
  for (const each of module.globals.values()) if (each.kind === 'function' && each.isDefined) functions.push(each);
  const [name, ...settings] = (options.mcpu ?? '').split(':');
  const processor = chooseProcessor(functions, name, narrowingTriple(options.triple), narrowingTriple(module.triple));
  const mcpu = [processor.name, ...settings].join(':');
  const triple = chooseTriple(module, options.triple ?? (module.triple ? undefined : defaults.triple));
  const codeObjectVersion = options.codeObjectVersion ?? defaults.codeObjectVersion;
  const asked = makeTarget({ ...options, mcpu, triple, codeObjectVersion });
  const requests = readFeatures(options.mattr ?? '');
  const feature = (name: string, given: boolean | undefined) =>
    agreed(
      given,
      functions,
      (func) => statedFeature(func, name),
      (isOn) => `${name}${isOn ? '+' : '-'}`,
    );
  const mode = (name: 'xnack' | 'sramecc') => {
    if (asked[name] === 'unsupported') return 'unsupported';
    const isOn = feature(name, asked[name] === 'any' ? undefined : asked[name] === 'on');
    return isOn === undefined ? 'any' : isOn ? 'on' : 'off';
  };
  const givesVersion = options.codeObjectVersion !== undefined || 'code-object-v3' in requests;
  return {
    ...asked,
    codeObjectVersion: chooseVersion(module, asked, givesVersion),
    wavefrontSize: chooseWavefrontSize(functions, asked, Boolean(requests.wavefrontsize32 || requests.wavefrontsize64)),
    xnack: mode('xnack'),
    sramecc: mode('sramecc'),
    tgSplit: processor.features.has('cdna2') && (feature('tgsplit', requests.tgsplit) ?? false),
  };
}
