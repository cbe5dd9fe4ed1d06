import { sizeOf } from '../layout.js';
import {
  MOST_ADDRESS_SPACE,
  MOST_INTEGER_BITS,
  MOST_NESTING,
  MOST_TYPE_BYTES,
  MOST_VECTOR_ELEMENTS,
  nestingError,
} from '../limits.js';
import { IrError } from '../module.js';
import type {
  ArrayType,
  FloatType,
  FunctionType,
  IntegerType,
  OtherType,
  PointerType,
  ScalarType,
  StructType,
  Type,
  VectorType,
} from '../types.js';
import { quoteType, typeError } from './messages.js';

/** Every type has every field, so that code that reads types sees one hidden class. */
const create = <T extends Type>(own: T): T =>
  Object.assign(
    {
      kind: 'void',
      bits: 0,
      name: undefined,
      space: 0,
      element: undefined,
      count: 0,
      fields: undefined,
      isPacked: false,
      result: undefined,
      parameters: undefined,
      isVariadic: false,
    },
    own,
  );

const integer = (bits: number): IntegerType => create({ kind: 'integer', bits });
const float = (name: FloatType['name'], bits: number): FloatType => create({ kind: 'float', name, bits });
const other = (kind: OtherType['kind']): OtherType => create({ kind });

export const VOID = other('void');
export const LABEL = other('label');
export const METADATA = other('metadata');
export const TOKEN = other('token');
export const TARGET = other('target');
export const I1 = integer(1);
export const I8 = integer(8);
export const I32 = integer(32);
export const COMMON_INTEGERS = [I1, I8, integer(16), I32, integer(64)];
export const FLAT_POINTER: PointerType = create({ kind: 'pointer', space: 0 });
export const FLOATS = {
  half: float('half', 16),
  bfloat: float('bfloat', 16),
  float: float('float', 32),
  double: float('double', 64),
  fp128: float('fp128', 128),
  x86_fp80: float('x86_fp80', 80),
  ppc_fp128: float('ppc_fp128', 128),
} as const;

export const isScalar = (type: Type): type is ScalarType =>
  type.kind === 'integer' || type.kind === 'float' || type.kind === 'pointer';

export const isAggregate = (type: Type): type is ArrayType | StructType =>
  type.kind === 'array' || type.kind === 'struct';

/** The type of a vector's elements, or else the type itself. */
export const scalarOf = (type: Type): Type => (type.kind === 'vector' ? type.element : type);

/** The number of a vector's elements, or else zero. */
export const lengthOf = (type: Type): number => (type.kind === 'vector' ? type.count : 0);

/** The type of one element of a vector, an array or a struct, if it has that many. */
export function elementOf(type: Type, index: number): Type | undefined {
  if (type.kind === 'struct') return type.fields?.[index];
  return (type.kind === 'vector' || type.kind === 'array') && index < type.count ? type.element : undefined;
}

export const namedStruct = (name: string): StructType =>
  create({ kind: 'struct', name, fields: undefined, isPacked: false });

export function checkElement(type: Type, position: number): void {
  if (!isScalar(type) && !isAggregate(type) && type.kind !== 'vector' && type.kind !== 'target') {
    throw new IrError(`${quoteType(type)} cannot be part of an array or a struct`, position);
  }
}

function innerMap<T>(maps: Map<Type, Map<number, T>>, element: Type): Map<number, T> {
  let map = maps.get(element);
  if (!map) {
    map = new Map();
    maps.set(element, map);
  }
  return map;
}

/** Makes each type of a module once, and refuses those that are invalid. */
export class TypeTable {
  private readonly integers = new Map(COMMON_INTEGERS.map((type) => [type.bits, type]));
  private readonly pointers = new Map([[0, FLAT_POINTER]]);
  private readonly vectors = new Map<Type, Map<number, VectorType>>();
  private readonly arrays = new Map<Type, Map<number, ArrayType>>();
  private readonly structs = new Map<string, StructType>();
  private readonly functions = new Map<string, FunctionType>();
  /** For the keys of structs and functions. */
  private readonly numbers = new Map<Type, number>();
  /** How deep each array and struct is that has been found to have a size. */
  private readonly depths = new Map<Type, number>();

  integer(bits: number, position: number): IntegerType {
    let type = this.integers.get(bits);
    if (!type) {
      if (bits < 1 || bits > MOST_INTEGER_BITS) {
        throw new IrError(`an integer must have from 1 to ${MOST_INTEGER_BITS} bits`, position);
      }
      type = integer(bits);
      this.integers.set(bits, type);
    }
    return type;
  }

  pointer(space: number, position: number): PointerType {
    let type = this.pointers.get(space);
    if (!type) {
      if (space > MOST_ADDRESS_SPACE) throw new IrError('an address space must fit in 24 bits', position);
      type = create<PointerType>({ kind: 'pointer', space });
      this.pointers.set(space, type);
    }
    return type;
  }

  vector(element: Type, count: number, position: number): VectorType {
    const byCount = innerMap(this.vectors, element);
    let type = byCount.get(count);
    if (!type) {
      if (!isScalar(element)) {
        throw typeError("a vector's element", 'an integer, a float or a pointer', element, position);
      }
      if (count < 1 || count > MOST_VECTOR_ELEMENTS) {
        throw new IrError(`a vector must have from 1 to ${MOST_VECTOR_ELEMENTS} elements`, position);
      }
      type = create<VectorType>({ kind: 'vector', element, count });
      byCount.set(count, type);
    }
    return type;
  }

  array(element: Type, count: number, position: number): ArrayType {
    const byCount = innerMap(this.arrays, element);
    let type = byCount.get(count);
    if (!type) {
      checkElement(element, position);
      if (count > MOST_TYPE_BYTES) throw new IrError('an array may have at most 2^48 elements', position);
      type = create<ArrayType>({ kind: 'array', element, count });
      byCount.set(count, type);
    }
    return type;
  }

  struct(fields: readonly Type[], isPacked: boolean, position: number): StructType {
    const key = this.keyOf(Number(isPacked), fields);
    let type = this.structs.get(key);
    if (!type) {
      for (const field of fields) checkElement(field, position);
      type = create<StructType>({ kind: 'struct', name: undefined, fields, isPacked });
      this.structs.set(key, type);
    }
    return type;
  }

  function(result: Type, parameters: readonly Type[], isVariadic: boolean, position: number): FunctionType {
    const key = this.keyOf(this.numberOf(result) * 2 + Number(isVariadic), parameters);
    let type = this.functions.get(key);
    if (!type) {
      if (result === LABEL || result === METADATA || result.kind === 'function') {
        throw new IrError(`a function cannot return ${quoteType(result)}`, position);
      }
      const wrong = parameters.find((each) => each === VOID || each === LABEL || each.kind === 'function');
      if (wrong) throw new IrError(`a function cannot take ${quoteType(wrong)}`, position);
      type = create<FunctionType>({ kind: 'function', result, parameters, isVariadic });
      this.functions.set(key, type);
    }
    return type;
  }

  /** Only a type that has passed this may be given to the functions of `layout.ts`. */
  requireSized(type: Type, position: number): void {
    if (!isScalar(type) && type.kind !== 'vector') this.depthOf(type, [], position);
  }

  private depthOf(type: Type, around: Type[], position: number): number {
    if (isScalar(type) || type.kind === 'vector' || type === TARGET) return 0;
    const known = this.depths.get(type);
    if (around.length + (known ?? 1) > MOST_NESTING) throw nestingError('types', position);
    if (known !== undefined) return known;
    const parts = type.kind === 'array' ? [type.element] : type.kind === 'struct' ? type.fields : undefined;
    if (!parts) throw new IrError(`the type ${quoteType(type)} has no size`, position);
    if (around.includes(type)) throw new IrError(`the type ${quoteType(type)} contains itself`, position);
    around.push(type);
    let depth = 1;
    for (const part of parts) depth = Math.max(depth, this.depthOf(part, around, position) + 1);
    around.pop();
    if (sizeOf(type) > MOST_TYPE_BYTES) {
      throw new IrError(`the type ${quoteType(type)} takes more than 2^48 bytes`, position);
    }
    this.depths.set(type, depth);
    return depth;
  }

  private numberOf(type: Type): number {
    let number = this.numbers.get(type);
    if (number === undefined) {
      number = this.numbers.size;
      this.numbers.set(type, number);
    }
    return number;
  }

  private keyOf(head: number, types: readonly Type[]): string {
    let key = `${head}`;
    for (let i = 0; i < types.length; i++) key += `,${this.numberOf(types[i])}`;
    return key;
  }
}
