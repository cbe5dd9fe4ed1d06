/** How many registers the data and the address of an image instruction take. */
import { DIMENSIONS } from '../../isa/dimensions.js';
import type { FormBuilder } from '../form-builder.js';

type SizeOf = (words: Int32Array) => number;

const bitCount = (mask: number): number => (mask & 1) + ((mask >> 1) & 1) + ((mask >> 2) & 1) + (mask >> 3);

/** Whether it returns one component of four texels, and not the chosen components of one. */
export const gathers = (form: FormBuilder): boolean =>
  form.has('gather') || (form.has('msaa') && form.machine.has('msaa-gather'));

export function dataSize(form: FormBuilder): SizeOf {
  const dmask = form.field('dmask');
  const tfe = form.format.optional('tfe');
  const d16 = form.machine.has('packed-d16') ? form.format.optional('d16') : undefined;
  const isGather = gathers(form);
  return (words) => {
    const components = isGather ? 4 : bitCount(dmask.get(words)) || 1;
    return (d16?.get(words) ? Math.ceil(components / 2) : components) + (tfe?.get(words) ?? 0);
  };
}

function partsOf({ definition }: FormBuilder) {
  const count = (...types: string[]) => definition.sources.filter(({ type }) => types.includes(type)).length;
  return {
    extras: count('offset', 'bias', 'compare'),
    gradients: count('gradients'),
    halfGradients: count('gradients16'),
    coordinates: count('coords'),
    level: count('lod', 'clamp'),
    samples: count('sampler') > 0,
  };
}

/** From gfx10 on, `dim` and `a16` decide. */
export function addressSize(form: FormBuilder): SizeOf {
  const { extras, gradients, halfGradients, coordinates, level } = partsOf(form);
  const [dim, a16] = [form.field('dim'), form.field('a16')];
  return (words) => {
    const kind = DIMENSIONS[dim.get(words)];
    const components = coordinates * kind.coordinates + level;
    // There is a gradient along x and one along y, each packed on its own.
    const slopes = 2 * (gradients * kind.axes + halfGradients * Math.ceil(kind.axes / 2));
    return extras + slopes + (a16.get(words) ? Math.ceil(components / 2) : components);
  };
}

/** Before gfx10 the image's descriptor decides, so the instruction only bounds the size. */
export function addressSizeRange(form: FormBuilder): [least: number, most: number] {
  const { extras, gradients, halfGradients, level, samples } = partsOf(form);
  return samples
    ? [extras + 1 + gradients, Math.max(4, extras + 3 + 6 * gradients + 4 * halfGradients + level)]
    : [1, 4];
}

/** The parts of a ray. With `a16`, its direction and the inverse share three registers. */
export function raySizes({ definition, format }: FormBuilder): (words: Int32Array) => number[] {
  const sizes = definition.sources.map(({ size }) => size);
  const a16 = format.field('a16');
  return (words) => (a16.get(words) ? sizes.slice(0, -1) : sizes);
}
