/** A kernel's explicit arguments, as its metadata and its C++ name give them. */
import type { NumberType } from '../../array/elements.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text/text.js';
import { demangleFunction } from '../../demangle/demangle.js';
import type { LoadedKernel } from '../../program/kernels.js';
import { type ArgumentMetadata, isHidden } from '../../program/metadata.js';
import { elementTypeOf, pointeeOf } from './numbers.js';

export interface Parameter {
  readonly name: string | undefined;
  /** Images, samplers, pipes and queues are `other`. */
  readonly kind: 'pointer' | 'lds' | 'value' | 'other';
  /** As the source spells it, if that is known. */
  readonly type: string | undefined;
  /** The type of a value, of each element of a vector or an array, or of those that a pointer points to. */
  readonly element: NumberType | undefined;
  readonly offset: number;
  readonly size: number;
  /** The alignment of the LDS that it points to. */
  readonly alignment: number;
}

const KINDS = new Map<string, Parameter['kind']>([
  ['global_buffer', 'pointer'],
  ['dynamic_shared_pointer', 'lds'],
  ['by_value', 'value'],
]);

/** The widest access to LDS needs no more. */
export const LDS_ALIGNMENT = 16;

function parameterOf(argument: ArgumentMetadata, declared: string | undefined): Parameter {
  const { name, valueKind, typeName, offset, size, pointeeAlignment } = argument;
  const kind = KINDS.get(valueKind) ?? 'other';
  const type = typeName ? readable(typeName) : declared;
  const element = type && elementTypeOf(kind === 'value' ? type : (pointeeOf(type) ?? ''));
  return {
    name: name && readable(name),
    kind,
    type,
    // A name such as `long` may come from a compiler that gives it another size.
    element: element && (kind !== 'value' || size % element.size === 0) ? element : undefined,
    offset,
    size,
    alignment: pointeeAlignment || LDS_ALIGNMENT,
  };
}

/** HIP's metadata has no types, but a mangled name does. They count only if there is one for each argument. */
function declaredTypes(name: string, explicit: readonly ArgumentMetadata[]): readonly string[] {
  const types = demangleFunction(name)?.parameters ?? [];
  return types.length === explicit.length ? types : [];
}

function readParameters({ name, metadata, header }: LoadedKernel): readonly Parameter[] | undefined {
  const isListed = metadata && (metadata.arguments.length > 0 || (metadata.kernargBytes ?? header.kernargBytes) === 0);
  if (!isListed) return undefined;
  const explicit = metadata.arguments.filter((each) => !isHidden(each));
  const declared = declaredTypes(name, explicit);
  return explicit.map((argument, index) => parameterOf(argument, declared[index]));
}

const known = new WeakMap<LoadedKernel, readonly Parameter[] | undefined>();

/** Undefined where the metadata does not list them, as that of a hand-written kernel may not. */
export function parametersOf(kernel: LoadedKernel): readonly Parameter[] | undefined {
  if (!known.has(kernel)) known.set(kernel, readParameters(kernel));
  return known.get(kernel);
}

export const nameOf = ({ name }: Pick<Parameter, 'name'>, index: number): string =>
  name ? `the argument '${name}'` : `argument ${index + 1}`;

export function describeType({ kind, type, size }: Parameter): string {
  const shape = { pointer: 'pointer', lds: 'LDS pointer', value: `${size}-byte value`, other: 'object' }[kind];
  return type ? `${kind === 'lds' ? 'local ' : ''}${type}` : shape;
}

const describe = (parameter: Parameter): string =>
  parameter.name ? `${parameter.name}: ${describeType(parameter)}` : describeType(parameter);

/** Demangled, and without parameters. */
export const shortName = ({ name }: LoadedKernel): string => demangleFunction(name)?.name ?? name;

const formatSignature = (kernel: LoadedKernel): string =>
  `${shortName(kernel)}(${parametersOf(kernel)?.map(describe).join(', ') ?? '…'})`;

/** A call that does not suit the kernel. The message ends with the kernel's signature. */
export class CallError extends InputError {
  /** `argument` is the index of the one that is at fault, if one is. */
  constructor(
    kernel: LoadedKernel,
    readonly problem: string,
    readonly argument?: number,
  ) {
    super(printable(`${problem}; the kernel is ${formatSignature(kernel)}`));
  }
}
