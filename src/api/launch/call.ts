/** Matches the ARGs of `run` to a kernel's parameters, and makes the library's arguments of them. */
import { asBfloat, formatShape, type NdArray, product } from '../../array/array.js';
import { type NumberType, TYPES } from '../../array/elements.js';
import { newArray } from '../../array/fill.js';
import { leastNpyData } from '../../array/npy.js';
import { type Argument, floatBytes } from '../../emulate/launch/arguments.js';
import { MAX_BUFFER_BYTES, MAX_CHECKED_BYTES } from '../../emulate/launch/request.js';
import { CallError, nameOf, type Parameter, parametersOf } from '../../emulate/launch/signature.js';
import { counted } from '../../inspect/report/table.js';
import type { LoadedKernel } from '../../program/kernels.js';
import type { NpyPath, WrittenArgument } from './syntax.js';

export interface BufferArgument {
  /** Among the kernel's explicit arguments, from 0. */
  readonly index: number;
  readonly name: string | undefined;
  /** The launch updates it. */
  readonly array: NdArray;
  readonly output: string | undefined;
}

export interface NpyFiles {
  /** It reads nothing, since a pipe can be read only once. */
  size(path: string): number;
  load(file: NpyPath, maxBytes: number): NdArray;
}

/** The limit on the total size of all buffers. */
export interface BufferLimit {
  readonly bytes: number;
  readonly description: string;
}

export const emulatorLimit = (isChecked: boolean): BufferLimit =>
  isChecked
    ? { bytes: MAX_CHECKED_BYTES, description: `a checked run's limit of ${MAX_CHECKED_BYTES / 2 ** 20} MiB` }
    : { bytes: MAX_BUFFER_BYTES, description: `the limit of ${MAX_BUFFER_BYTES / 2 ** 30} GiB` };

type Refuse = (problem: string) => never;

const WANTED: Readonly<Record<Parameter['kind'], string>> = {
  pointer: 'a .npy file, a new buffer such as f32[1024] or null',
  value: 'a number',
  lds: 'lds:BYTES',
  other: 'null, since the emulator has no images, samplers, pipes or queues',
};

/** Bytes stand for anything, signs do not matter, and integers of 16 bits often carry floats. */
export function suits(given: NumberType, wanted: NumberType): boolean {
  if (given === wanted || given === TYPES.u8 || wanted.size === 1) return true;
  const floats = [given, wanted].filter(({ kind }) => kind === 'float').length;
  return given.size === wanted.size && (floats === 0 || (floats === 1 && given.size === 2));
}

/** With no metadata, the library aligns a value as its elements are. */
const VIEWS = [Uint8Array, Uint16Array, Uint32Array, BigUint64Array];

export const typedValue = (bytes: Uint8Array, alignment: number): Argument => ({
  value: new VIEWS[Math.log2(alignment)](bytes.slice().buffer),
});

export class Call {
  readonly args: readonly Argument[];
  readonly buffers: BufferArgument[] = [];
  private readonly parameters: readonly Parameter[] | undefined;
  private readonly names: readonly (string | undefined)[];

  /** Throws a `CallError` if the arguments do not suit the kernel. */
  constructor(
    readonly kernel: LoadedKernel,
    written: readonly WrittenArgument[],
    private readonly files: NpyFiles,
    limit: BufferLimit,
  ) {
    this.parameters = parametersOf(kernel);
    // With no metadata, a name only labels its argument.
    this.names = (this.parameters ?? written).map(({ name }) => (/^\d+$/.test(name ?? '') ? undefined : name));
    const ordered = this.inOrder(written);
    this.checkSizes(ordered, limit);
    this.args = ordered.map((argument, index) => this.convert(argument, index));
  }

  /** The buffer that a name or a number stands for. */
  buffer(name: string): BufferArgument {
    const index = this.indexOf(name);
    return this.buffers.find((each) => each.index === index) ?? this.refuse(`${this.describe(index)} is no buffer`);
  }

  private refuse(problem: string, index?: number): never {
    throw new CallError(this.kernel, problem, index);
  }

  private describe(index: number): string {
    return nameOf({ name: this.names[index] }, index);
  }

  private indexOf(name: string): number {
    const index = /^\d+$/.test(name) ? Number(name) - 1 : this.names.indexOf(name);
    return index >= 0 && index < this.names.length ? index : this.refuse(`there is no argument '${name}'`);
  }

  /** Puts the arguments in the kernel's order. Unnamed ones fill the places that the named ones leave. */
  private inOrder(written: readonly WrittenArgument[]): WrittenArgument[] {
    const placed = new Map<number, WrittenArgument>();
    for (const argument of written) {
      if (argument.name === undefined) continue;
      const index = this.indexOf(argument.name);
      if (placed.has(index)) this.refuse(`${this.describe(index)} is given twice`);
      placed.set(index, argument);
    }
    const rest = written.filter(({ name }) => name === undefined);
    const count = `it takes ${counted(this.names.length, 'argument')}, not ${written.length}`;
    if (written.length > this.names.length) this.refuse(count);
    return this.names.map(
      (_, index) =>
        placed.get(index) ?? rest.shift() ?? this.refuse(`${count}, and ${this.describe(index)} is missing`),
    );
  }

  /** Checks the total size before any array is read or filled, which may take seconds. */
  private checkSizes(ordered: readonly WrittenArgument[], { bytes, description }: BufferLimit): void {
    let total = 0;
    for (const [index, argument] of ordered.entries()) {
      if (argument.kind === 'new') total += product(argument.shape) * argument.type.size;
      if (argument.kind === 'file') total += leastNpyData(this.files.size(argument.path));
      if (total > bytes) this.refuse(`${this.describe(index)} takes the buffers past ${description}`, index);
    }
  }

  private convert(argument: WrittenArgument, index: number): Argument {
    const parameter = this.parameters?.[index];
    const refuse: Refuse = (problem) => this.refuse(`${this.describe(index)} ${problem}`, index);
    const expect = (...kinds: Parameter['kind'][]) => {
      if (parameter && !kinds.includes(parameter.kind)) refuse(`takes ${WANTED[parameter.kind]}, not ${argument.text}`);
    };
    switch (argument.kind) {
      case 'null':
        expect('pointer', 'other');
        return null;
      case 'lds':
        expect('lds');
        return { lds: argument.size };
      case 'number': {
        expect('value');
        const { value } = argument;
        if (!parameter) return refuse(`needs a type, as in u32:${value} or f32:${value}, since no metadata gives one`);
        if (parameter.element?.kind === 'float' && argument.looksLikeBits)
          refuse('is a float, so write it in decimal, or its bits with bytes:');
        // Here 2 and 2.0 differ, so the spelling stands in for a type that is not known.
        return parameter.element || typeof value === 'bigint' ? value : floatBytes(value, parameter.size, refuse);
      }
      case 'value': {
        expect('value');
        const wanted = parameter?.element;
        const wrong = wanted && argument.fields.find(({ type }) => !suits(type, wanted));
        const alignment = argument.fields.reduce((most, { type }) => Math.max(most, type.size), 1);
        return wrong ? refuse(`takes ${wanted.name}, not ${wrong.type.name}`) : typedValue(argument.bytes, alignment);
      }
      default:
        expect('pointer', ...(argument.output === undefined ? (['value'] as const) : []));
        return this.convertArray(argument, index, refuse);
    }
  }

  /** For a value, an array is its bytes. */
  private convertArray(argument: WrittenArgument & { kind: 'file' | 'new' }, index: number, refuse: Refuse): Argument {
    const parameter = this.parameters?.[index];
    const stored = argument.kind === 'new' ? newArray(argument) : this.files.load(argument, MAX_BUFFER_BYTES);
    const wanted = parameter?.element;
    const array = (wanted === TYPES.bf16 && asBfloat(stored)) || stored;
    if (wanted && !suits(array.type, wanted)) {
      const source = argument.kind === 'file' ? ` of ${argument.path}` : '';
      refuse(`takes numbers of type ${wanted.name}, not the ${formatShape(array)}${source}`);
    }
    if (parameter?.kind !== 'value') {
      const { output } = argument;
      this.buffers.push({ index, name: this.names[index], array, output });
    }
    return array.bytes;
  }
}
