/** Reads the fields of a launch with the command's parser, and says which of them are wrong. */
import { type Meaning, parseArgument, parseCount, parseSizes } from '../../../api/launch/syntax.js';
import { product } from '../../../array/array.js';
import { InputError } from '../../../core/errors.js';
import { BUFFER_LIMIT, type LaunchRequest } from '../../protocol/run.js';
import type { ArgumentFields, KernelLaunch } from '../documents/launch.js';

/** Messages by field, such as `groups`, or `2.shape` for the third argument's. */
export type FieldErrors = ReadonlyMap<string, string>;

export const SIZES_WANTED = 'give one to three whole numbers with commas between them';
const BYTES_WANTED = 'give a whole number of bytes';

class FieldError extends InputError {
  constructor(
    readonly field: keyof ArgumentFields,
    message: string,
  ) {
    super(message);
  }
}

/** `text` is an argument of the command, in which only `field` is in doubt. */
function parseField(fields: ArgumentFields, field: 'shape' | 'value' | 'seed' | 'fill', text: string): Meaning {
  const fail = (problem: string): never => {
    throw new FieldError(field, problem);
  };
  const typed = fields[field];
  if (typed.trim() === '') fail(`give a ${field === 'value' ? 'number' : field}`);
  // These would make another kind of argument of it.
  if (/[[\]=]|\.npy/i.test(typed) || (fields.kind === 'pointer' && typed.includes(':')))
    fail(`'${typed}' is no number`);
  return parseArgument(text, fail);
}

type Files = ReadonlyMap<string, Uint8Array>;
type Read = { argument: LaunchRequest['args'][number]; bytes: number };

function readBuffer(fields: ArgumentFields, files: Files): Read {
  const { type, shape, fill, value, seed, file } = fields;
  if (fill === 'null') return { argument: 'null', bytes: 0 };
  if (fill === 'file') {
    const bytes = files.get(file);
    if (bytes) return { argument: { name: file, bytes }, bytes: bytes.length };
    throw new FieldError(
      'file',
      file ? `choose ${file} again, since files are not stored` : 'choose or drop a .npy file',
    );
  }
  const zeros = parseField(fields, 'shape', `${type}[${shape}]`);
  const filling = { zeros: '', constant: `=${value}`, ramp: '=arange', random: `=random(${seed})` }[fill];
  const argument = `${type}[${shape}]${filling}`;
  parseField(fields, fill === 'constant' ? 'value' : fill === 'random' ? 'seed' : 'fill', argument);
  return { argument, bytes: zeros.kind === 'new' ? product(zeros.shape) * zeros.type.size : 0 };
}

function readArgument(fields: ArgumentFields, files: Files): Read {
  const { kind, type, value } = fields;
  if (kind === 'pointer') return readBuffer(fields, files);
  if (kind === 'other') return { argument: 'null', bytes: 0 };
  if (kind === 'lds' && parseCount(value) === undefined) throw new FieldError('value', BYTES_WANTED);
  const argument = `${kind === 'lds' ? kind : type}:${value.trim()}`;
  parseField(fields, 'value', argument);
  return { argument, bytes: 0 };
}

/** There is a request only if there is no error. */
export function readLaunch(launch: KernelLaunch, files: Files): { request?: LaunchRequest; errors: FieldErrors } {
  const errors = new Map<string, string>();
  const [groups, groupSize] = (['groups', 'groupSize'] as const).map((field) => {
    const sizes = parseSizes(launch[field], 1);
    if (!sizes) errors.set(field, `${SIZES_WANTED}, each 1 or more`);
    return sizes ?? [];
  });
  const dynamicLds = parseCount(launch.dynamicLds.trim() || '0') ?? -1;
  if (dynamicLds < 0) errors.set('dynamicLds', BYTES_WANTED);
  let total = 0;
  const args = launch.args.flatMap((fields, index) => {
    try {
      const { argument, bytes } = readArgument(fields, files);
      if (total + bytes > BUFFER_LIMIT.bytes) {
        const field = fields.fill === 'file' ? 'file' : 'shape';
        throw new FieldError(field, `this takes the buffers past ${BUFFER_LIMIT.description}`);
      }
      total += bytes;
      return argument;
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      errors.set(`${index}.${error.field}`, error.message);
      return [];
    }
  });
  const { kernel, check, profile } = launch;
  return errors.size > 0
    ? { errors }
    : { errors, request: { kernel, groups, groupSize, dynamicLds, check, profile, args } };
}
