/** Matches the arguments of a call to the parameters of a kernel. */

import { type Numeric, numberBytes, typeOfSize } from '../../array/elements.js';
import { alignUp } from '../../core/numbers.js';
import type { LoadedKernel } from '../../program/kernels.js';
import { CallError, LDS_ALIGNMENT, nameOf, type Parameter, parametersOf } from './signature.js';

/**
 * A typed array is a buffer for a pointer, and its bytes for a value. `{ value }` is always bytes, which a kernel with
 * no metadata needs. A plain number takes its type from the metadata.
 */
export type Argument =
  ArrayBufferView | null | number | bigint | { readonly lds: number } | { readonly value: ArrayBufferView };

export type Bound = { readonly offset: number } & (
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  | { readonly kind: 'buffer'; readonly bytes: Uint8Array; readonly description: string }
);

export interface BoundArguments {
  readonly bound: readonly Bound[];
  /** Where the last of them ends. */
  readonly end: number;
  /** With the kernel's own. */
  readonly ldsBytes: number;
}

type Refuse = (problem: string) => never;

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

const has = <Key extends string>(argument: unknown, key: Key): argument is Record<Key, unknown> =>
  typeof argument === 'object' && argument !== null && key in argument;

const elementSize = (view: unknown): number => (has(view, 'BYTES_PER_ELEMENT') ? Number(view.BYTES_PER_ELEMENT) : 1);

function explicitBytes(argument: unknown): Uint8Array | undefined {
  const view = has(argument, 'value') ? argument.value : argument;
  return ArrayBuffer.isView(view) ? bytesOf(view) : undefined;
}

/** With no metadata, each argument is aligned as C would align it, and a value as its elements are. */
function inferParameters(kernel: LoadedKernel, args: readonly Argument[]): Parameter[] {
  let end = 0;
  return args.map((argument, index) => {
    if (typeof argument === 'number' || typeof argument === 'bigint') {
      throw new CallError(kernel, `argument ${index + 1} needs a type, since no metadata gives the kernel's arguments`);
    }
    const kind = has(argument, 'lds') ? 'lds' : has(argument, 'value') ? 'value' : 'pointer';
    const size = kind === 'value' ? (explicitBytes(argument)?.length ?? 0) : kind === 'lds' ? 4 : 8;
    const offset = alignUp(end, has(argument, 'value') ? elementSize(argument.value) : size);
    end = offset + size;
    return { name: undefined, kind, type: undefined, element: undefined, offset, size, alignment: LDS_ALIGNMENT };
  });
}

/** Signed or unsigned, whichever holds it. */
function integerBytes(value: Numeric, size: number): Uint8Array | undefined {
  const type = typeOfSize(value < 0 ? 'signed' : 'unsigned', size);
  return type && numberBytes(type, value);
}

/** The bytes of a number that is evidently a float, for a parameter of unknown type. */
export function floatBytes(value: number, size: number, refuse: Refuse): Uint8Array {
  if (size === 2) refuse(`may be an f16 or a bf16, so ${value} needs a type`);
  const type = typeOfSize('float', size) ?? refuse(`takes ${size} bytes, which is not the size of a float`);
  return numberBytes(type, value) ?? refuse(`cannot hold ${value}`);
}

function valueBytes(argument: Argument, { element, size }: Parameter, refuse: Refuse): Uint8Array {
  if (typeof argument !== 'number' && typeof argument !== 'bigint') {
    const bytes = explicitBytes(argument) ?? refuse('takes a number, or a typed array with its bytes');
    return bytes.length === size ? bytes : refuse(`takes ${size} bytes, not ${bytes.length}`);
  }
  if (element) {
    if (element.size !== size) refuse(`takes ${size / element.size} numbers of type ${element.name}, not one`);
    return numberBytes(element, argument) ?? refuse(`cannot hold ${argument}`);
  }
  if (!typeOfSize('signed', size)) refuse(`takes ${size} bytes, which is not the size of a number`);
  if (typeof argument === 'bigint' || Object.is(argument, 0))
    return integerBytes(argument, size) ?? refuse(`cannot hold ${argument}`);
  // JavaScript cannot tell 2 from 2.0, and to guess would give a wrong result in silence.
  if (Number.isInteger(argument)) refuse(`may be an integer or a float, so ${argument} needs a type`);
  return floatBytes(argument, size, refuse);
}

export function bindArguments(kernel: LoadedKernel, args: readonly Argument[]): BoundArguments {
  const parameters = parametersOf(kernel) ?? inferParameters(kernel, args);
  if (args.length !== parameters.length) {
    throw new CallError(
      kernel,
      `it takes ${parameters.length} ${parameters.length === 1 ? 'argument' : 'arguments'}, not ${args.length}`,
    );
  }
  let { ldsBytes } = kernel.header;
  const bound = parameters.map((parameter, index): Bound => {
    const { kind, offset, size } = parameter;
    const argument = args[index];
    const description = nameOf(parameter, index);
    const refuse = (problem: string): never => {
      throw new CallError(kernel, `${description} ${problem}`, index);
    };
    if (kind === 'value') return { kind: 'bytes', offset, bytes: valueBytes(argument, parameter, refuse) };
    if (kind === 'lds') {
      const count = has(argument, 'lds') ? argument.lds : undefined;
      if (typeof count !== 'number' || !Number.isSafeInteger(count) || count < 0)
        return refuse('takes a number of bytes of LDS');
      const start = alignUp(ldsBytes, parameter.alignment);
      ldsBytes = start + count;
      return {
        kind: 'bytes',
        offset,
        bytes: integerBytes(start, size) ?? refuse('cannot point so far into LDS'),
      };
    }
    if (argument === null) return { kind: 'bytes', offset, bytes: new Uint8Array(size) };
    if (kind === 'other') return refuse('is an image, a sampler, a pipe or a queue, which the emulator lacks');
    if (!ArrayBuffer.isView(argument)) return refuse('takes a buffer or null');
    return { kind: 'buffer', offset, bytes: bytesOf(argument), description };
  });
  return { bound, end: parameters.reduce((most, { offset, size }) => Math.max(most, offset + size), 0), ldsBytes };
}
