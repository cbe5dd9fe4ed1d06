/** A kernel's explicit arguments, as its metadata gives them. */
import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text.js';
import type { LoadedKernel } from '../../program/kernels.js';
import { type ArgumentMetadata, isHidden } from '../../program/metadata.js';

export interface Parameter {
  readonly name: string | undefined;
  /** Images, samplers, pipes and queues are `other`. */
  readonly kind: 'pointer' | 'lds' | 'value' | 'other';
  /** As the source spells it, if the metadata says. */
  readonly type: string | undefined;
  readonly offset: number;
  readonly size: number;
  /** Of the LDS that it points to. */
  readonly alignment: number;
}

const KINDS: Readonly<Record<string, Parameter['kind']>> = {
  global_buffer: 'pointer',
  dynamic_shared_pointer: 'lds',
  by_value: 'value',
};

/** The widest access to LDS needs no more. */
export const LDS_ALIGNMENT = 16;

const parameterOf = ({ name, valueKind, typeName, offset, size, pointeeAlignment }: ArgumentMetadata): Parameter => ({
  name: name && readable(name),
  kind: KINDS[valueKind] ?? 'other',
  type: typeName && readable(typeName),
  offset,
  size,
  alignment: pointeeAlignment || LDS_ALIGNMENT,
});

/** Undefined where the metadata does not list them, as that of a hand-written kernel may not. */
export function parametersOf({ metadata, header }: LoadedKernel): Parameter[] | undefined {
  const isListed = metadata && (metadata.arguments.length > 0 || (metadata.kernargBytes ?? header.kernargBytes) === 0);
  return isListed ? metadata.arguments.filter((each) => !isHidden(each)).map(parameterOf) : undefined;
}

export const nameOf = ({ name }: Pick<Parameter, 'name'>, index: number): string =>
  name ? `the argument '${name}'` : `argument ${index + 1}`;

function describe({ name, kind, type, size }: Parameter): string {
  const shape = { pointer: 'pointer', lds: 'LDS pointer', value: `${size}-byte value`, other: 'object' }[kind];
  const described = type ? `${kind === 'lds' ? 'local ' : ''}${type}` : shape;
  return name ? `${name}: ${described}` : described;
}

export const formatSignature = (kernel: LoadedKernel): string =>
  `${kernel.name}(${parametersOf(kernel)?.map(describe).join(', ') ?? '…'})`;

/** A call that does not suit the kernel. The message ends with the kernel's signature. */
export class CallError extends InputError {
  constructor(kernel: LoadedKernel, problem: string) {
    super(`${problem}; the kernel is ${formatSignature(kernel)}`);
  }
}
