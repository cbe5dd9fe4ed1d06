/** What a function's attributes and metadata ask of its code. */
import { type Attributes, type Func, IrError, type Metadata } from '../llvm-ir/module.js';
import type { Target } from '../target/target.js';

export interface Denormals {
  readonly flushesInputs: boolean;
  readonly flushesOutputs: boolean;
}

export interface Settings {
  /** With this function's wavefront size and work-group mode. */
  readonly target: Target;
  readonly isKernel: boolean;
  /** The most work-items that a work-group may have. */
  readonly maxGroupSize: number;
  readonly requiredGroupSize: readonly number[] | undefined;
  /** Every work-group of a grid is whole. */
  readonly hasUniformGroups: boolean;
  readonly singleDenormals: Denormals;
  readonly halfAndDoubleDenormals: Denormals;
  readonly ieee: boolean;
  readonly dx10Clamp: boolean;
  /** The least occupancy that the code must allow. */
  readonly leastWaves: number;
  /** Infinite unless an attribute bounds them. */
  readonly mostVgprs: number;
  readonly mostSgprs: number;
}

export const MAX_GROUP_SIZE = 1024;

export const isKernel = ({ convention }: Pick<Func, 'convention'>): boolean =>
  convention === 'amdgpu_kernel' || convention === 'spir_kernel';

export function textOf(attributes: Attributes, name: string): string | undefined {
  const value = attributes.get(name);
  return typeof value === 'string' ? value : undefined;
}

/** The integers of a tuple such as `!reqd_work_group_size`. */
export function integersOf(metadata: Metadata): number[] | undefined {
  if (!Array.isArray(metadata)) return undefined;
  const integers: number[] = [];
  for (const each of metadata as readonly Metadata[]) {
    if (typeof each === 'object' && 'kind' in each && each.kind === 'scalar') integers.push(Number(each.bits));
  }
  return integers;
}

function numbersOf({ attributes, position }: Func, name: string): number[] {
  const text = textOf(attributes, name);
  if (text === undefined) return [];
  if (!/^\s*\d+\s*(,\s*\d+\s*)*$/.test(text)) {
    throw new IrError(`the attribute ${name} takes whole numbers, not '${text}'`, position);
  }
  return text.split(',').map(Number);
}

/** The mode of results comes first, and that of sources is the same unless it follows. */
function denormalsOf(text: string | undefined): Denormals {
  const [output = 'ieee', input = output] = text?.split(',') ?? [];
  const flushes = (mode: string) => mode === 'preserve-sign' || mode === 'positive-zero';
  return { flushesInputs: flushes(input), flushesOutputs: flushes(output) };
}

function targetOf({ attributes }: Func, target: Target): Target {
  if (target.processor.major < 10 || target.processor.features.has('gfx1250')) return target;
  const features = textOf(attributes, 'target-features') ?? '';
  const sizes = ([64, 32] as const).filter((size) => features.includes(`+wavefrontsize${size}`));
  const [wavefrontSize = target.wavefrontSize] = sizes;
  const cuMode = target.cuMode || features.includes('+cumode');
  return wavefrontSize === target.wavefrontSize && cuMode === target.cuMode
    ? target
    : { ...target, wavefrontSize, cuMode };
}

export function settingsOf(func: Func, target: Target): Settings {
  const { attributes } = func;
  const required = integersOf(func.metadata.get('reqd_work_group_size'));
  const requiredGroupSize = required?.length === 3 ? required : undefined;
  const [, most = requiredGroupSize?.reduce((a, b) => a * b) ?? MAX_GROUP_SIZE] = numbersOf(
    func,
    'amdgpu-flat-work-group-size',
  );
  const denormals = textOf(attributes, 'denormal-fp-math');
  return {
    target: targetOf(func, target),
    isKernel: isKernel(func),
    maxGroupSize: most >= 1 && most <= MAX_GROUP_SIZE ? most : MAX_GROUP_SIZE,
    requiredGroupSize,
    hasUniformGroups: textOf(attributes, 'uniform-work-group-size') === 'true',
    singleDenormals: denormalsOf(textOf(attributes, 'denormal-fp-math-f32') ?? denormals),
    halfAndDoubleDenormals: denormalsOf(denormals),
    ieee: textOf(attributes, 'amdgpu-ieee') !== 'false',
    dx10Clamp: textOf(attributes, 'amdgpu-dx10-clamp') !== 'false',
    leastWaves: numbersOf(func, 'amdgpu-waves-per-eu')[0] || 1,
    mostVgprs: numbersOf(func, 'amdgpu-num-vgpr')[0] || Number.POSITIVE_INFINITY,
    mostSgprs: numbersOf(func, 'amdgpu-num-sgpr')[0] || Number.POSITIVE_INFINITY,
  };
}
