import { InputError } from '../core/errors.js';
import { findProcessor, type Processor } from './processors.js';
import { parseTriple, subarchConflict, type Triple, usualTriple } from './triple.js';

/** A processor in the modes that decide which instructions it takes and how they are written. */
export interface Subtarget {
  readonly processor: Processor;
  readonly wavefrontSize: 32 | 64;
  /** How a 16-bit operand is written where the hardware has true16: `v0.l`, `v0` or either. Undefined follows LLVM. */
  readonly true16?: 'real' | 'fake' | 'either';
}

/** The setting of xnack or sramecc that code needs. With `any`, it runs either way. */
export type FeatureMode = 'unsupported' | 'any' | 'off' | 'on';

export type CodeObjectVersion = 2 | 3 | 4 | 5 | 6;
const DEFAULT_CODE_OBJECT_VERSION = 6;

export const isCodeObjectVersion = (version: number): version is CodeObjectVersion =>
  Number.isInteger(version) && version >= 2 && version <= 6;

export interface IsaVersion {
  readonly major: number;
  readonly minor: number;
  readonly stepping: number;
}

/** Everything that an object file is made for: the processor, its modes and the ABI. */
export interface Target extends Subtarget {
  readonly triple: Triple;
  /** It matters on amdhsa alone. */
  readonly codeObjectVersion: CodeObjectVersion;
  /** The processor's version, or 0.0.0 where none was named. */
  readonly isa: IsaVersion;
  readonly xnack: FeatureMode;
  readonly sramecc: FeatureMode;
  /** Work-groups stay on one compute unit instead of spreading over a work-group processor. */
  readonly cuMode: boolean;
  /** The waves of one work-group may run on different compute units. */
  readonly tgSplit: boolean;
}

export interface TargetOptions {
  /** `amdgcn-amd-amdhsa` by default. One such as `amdgpu9.50-amd-amdhsa` also names the processor. */
  readonly triple?: string;
  /** A processor, or a target ID such as `gfx90a:xnack-`. */
  readonly mcpu?: string;
  /** Features, as in `+xnack,-wavefrontsize32`. The last mention of one holds. */
  readonly mattr?: string;
  readonly codeObjectVersion?: number;
  /** Told of a request that the processor cannot honour. */
  readonly warn?: (message: string) => void;
}

const FEATURES = [
  'xnack',
  'sramecc',
  'wavefrontsize32',
  'wavefrontsize64',
  'cumode',
  'tgsplit',
  'real-true16',
  'code-object-v3',
] as const;
type Feature = (typeof FEATURES)[number];
type Requests = Partial<Record<Feature, boolean>>;

export function readFeatures(mattr: string): Requests {
  const requests: Requests = {};
  for (const word of mattr.toLowerCase().split(',')) {
    if (word === '') continue;
    const name = word.replace(/^[+-]/, '').replace('sram-ecc', 'sramecc');
    const feature = FEATURES.find((known) => known === name);
    if (!feature) throw new InputError(`unsupported feature '${word}': the features are ${FEATURES.join(', ')}`);
    requests[feature] = !word.startsWith('-');
  }
  return requests;
}

/** The `xnack+` and `sramecc-` of a target ID. Unlike a feature, such a setting must suit the processor. */
function readSettings(processor: Processor, settings: readonly string[]): Requests {
  const requests: Requests = {};
  for (const setting of settings) {
    const name = setting.slice(0, -1);
    if ((name !== 'xnack' && name !== 'sramecc') || !/[+-]$/.test(setting)) {
      throw new InputError(`unknown setting '${setting}' in the target ID: expected xnack or sramecc, then + or -`);
    }
    if (!processor.features.has(name)) throw new InputError(`${processor.name} has no ${name} setting`);
    if (name in requests) throw new InputError(`the target ID sets ${name} twice`);
    requests[name] = setting.endsWith('+');
  }
  return requests;
}

function chooseWavefrontSize(processor: Processor, { wavefrontsize32, wavefrontsize64 }: Requests): 32 | 64 {
  if (processor.major < 10) return 64;
  return wavefrontsize64 && !wavefrontsize32 ? 64 : 32;
}

function chooseVersion(given: number | undefined, v3: boolean | undefined): CodeObjectVersion {
  const version = given ?? (v3 === undefined ? DEFAULT_CODE_OBJECT_VERSION : v3 ? 3 : 2);
  if (!isCodeObjectVersion(version)) throw new InputError(`unsupported code object version ${version}: use 2 to 6`);
  return version;
}

/** A run makes several targets, and nearly all have this triple. */
export const USUAL_TRIPLE = usualTriple('amdhsa');
const AMDHSA = parseTriple(USUAL_TRIPLE);

/** Throws an `InputError` for an unknown triple, processor, feature or version. */
export function makeTarget(options: TargetOptions): Target {
  const triple = options.triple === undefined || options.triple === USUAL_TRIPLE ? AMDHSA : parseTriple(options.triple);
  const [given, ...settings] = (options.mcpu ?? '').split(':');
  const name = given || triple.subarch?.processor;
  const processor = findProcessor(name || 'generic');
  if (!processor) throw new InputError(`unknown processor '${name}'`);
  const conflict = name && subarchConflict(triple, processor.name);
  if (conflict) throw new InputError(`the triple's ${conflict}`);
  const requests = { ...readFeatures(options.mattr ?? ''), ...readSettings(processor, settings) };

  const mode = (feature: 'xnack' | 'sramecc'): FeatureMode => {
    const request = requests[feature];
    if (processor.features.has(feature)) return request === undefined ? 'any' : request ? 'on' : 'off';
    if (request !== undefined) {
      options.warn?.(`${processor.name} has no ${feature} setting, so ${request ? '+' : '-'}${feature} is ignored`);
    }
    return 'unsupported';
  };

  const realTrue16 = requests['real-true16'];
  return {
    processor,
    wavefrontSize: chooseWavefrontSize(processor, requests),
    true16: realTrue16 === undefined ? undefined : realTrue16 ? 'real' : 'fake',
    triple,
    codeObjectVersion: chooseVersion(options.codeObjectVersion, requests['code-object-v3']),
    isa: name ? processor : { major: 0, minor: 0, stepping: 0 },
    xnack: mode('xnack'),
    sramecc: mode('sramecc'),
    cuMode: requests.cumode ?? false,
    tgSplit: requests.tgsplit ?? false,
  };
}

/** Whether the code must be able to run with the feature on. */
export const mayBeOn = (mode: FeatureMode): boolean => mode === 'on' || mode === 'any';
