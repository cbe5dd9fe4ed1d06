/** The types of explicit arguments, and their places in the kernarg segment. */
import { alignUp } from '../../core/numbers.js';
import { AbiError, type Parameter } from './request.js';

export interface Argument {
  readonly name: string;
  /** The metadata's `.value_kind`. */
  readonly kind: string;
  /** From the start of the kernarg segment. In a shader, from the first SGPR that holds an argument. */
  readonly offset: number;
  readonly size: number;
  readonly align: number;
}

type Shape = Pick<Argument, 'kind' | 'size' | 'align'>;

const POINTERS = new Map<string, Shape>([
  ['ptr', { kind: 'global_buffer', size: 8, align: 8 }],
  ['lds_ptr', { kind: 'dynamic_shared_pointer', size: 4, align: 4 }],
]);

const VALUE = /^(?:[iu](8|16|32|64)|f(16|32|64)|bf(16))(?:x(2|3|4|8|16))?(?:\[([1-9]\d*)\])?$/;

/** The names that C, OpenCL and HIP have for these types. */
const OTHER_SPELLINGS = new Map(
  Object.entries({
    char: 'i8',
    uchar: 'u8',
    bool: 'u8',
    short: 'i16',
    ushort: 'u16',
    int: 'i32',
    uint: 'u32',
    unsigned: 'u32',
    long: 'i64',
    ulong: 'u64',
    size_t: 'u64',
    half: 'f16',
    float: 'f32',
    double: 'f64',
    pointer: 'ptr',
  }),
);

const TYPES = 'ptr, lds_ptr, i8 to i64, u8 to u64, f16, bf16, f32, f64, a vector like f32x4 or an array like u32[6]';

/** A descriptor holds the segment's size in 32 bits. */
const LARGEST_SEGMENT = 2 ** 31;

function shapeOf(type: string): Shape | undefined {
  const match = VALUE.exec(type);
  if (!match) return POINTERS.get(type);
  const [, integer, float, brainFloat, lanes = 1, elements = 1] = match;
  // A vector of three takes the room of four.
  const align = (Number(integer ?? float ?? brainFloat) / 8) * (lanes === '3' ? 4 : Number(lanes));
  return { kind: 'by_value', size: align * Number(elements), align };
}

function unknownType(type: string): string {
  const ours = OTHER_SPELLINGS.get(type);
  return `unknown type '${type}': ${ours ? `write ${ours}` : `use ${TYPES}`}`;
}

/** Each argument is aligned as its type asks, counting from `start`. In registers each starts an SGPR instead. */
export function placeArguments(parameters: readonly Parameter[], start: number, inRegisters: boolean): Argument[] {
  const names = new Set<string>();
  let end = 0;
  return parameters.map(({ name, type }, argument) => {
    const refuse = (message: string): never => {
      throw new AbiError(message, { argument });
    };
    if (names.has(name)) refuse(`there is already an argument called '${name}'`);
    if (name.startsWith('hidden_')) refuse(`'${name}' would be a hidden argument: ask for those as inputs`);
    names.add(name);
    const shape = shapeOf(type) ?? refuse(unknownType(type));
    const offset = alignUp(end, inRegisters ? 4 : shape.align);
    end = offset + shape.size;
    if (end > LARGEST_SEGMENT) refuse(`the arguments take more than ${LARGEST_SEGMENT} bytes`);
    return { name, ...shape, offset: start + offset };
  });
}
