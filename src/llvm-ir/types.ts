/** The types of LLVM IR. A reader makes each type once, so two types of one module are equal only if they are the same. */

export interface IntegerType {
  readonly kind: 'integer';
  readonly bits: number;
}

export interface FloatType {
  readonly kind: 'float';
  readonly name: 'half' | 'bfloat' | 'float' | 'double' | 'fp128' | 'x86_fp80' | 'ppc_fp128';
  readonly bits: number;
}

/** A typed pointer is read as an opaque one. */
export interface PointerType {
  readonly kind: 'pointer';
  readonly space: number;
}

export interface VectorType {
  readonly kind: 'vector';
  readonly element: ScalarType;
  readonly count: number;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  readonly count: number;
}

export interface StructType {
  readonly kind: 'struct';
  readonly name: string | undefined;
  /** Undefined for an opaque one. */
  fields: readonly Type[] | undefined;
  isPacked: boolean;
}

export interface FunctionType {
  readonly kind: 'function';
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly isVariadic: boolean;
}

/** `target` stands for any target extension type. */
export interface OtherType {
  readonly kind: 'void' | 'label' | 'metadata' | 'token' | 'target';
}

export type ScalarType = IntegerType | FloatType | PointerType;
export type Type = ScalarType | VectorType | ArrayType | StructType | FunctionType | OtherType;

/** AMDGPU's address spaces. */
export enum AddressSpace {
  Flat = 0,
  Global = 1,
  Region = 2,
  Local = 3,
  Constant = 4,
  Private = 5,
  Constant32 = 6,
  BufferPointer = 7,
  BufferResource = 8,
  BufferStridedPointer = 9,
}

/** As IR writes it. */
export function formatType(type: Type): string {
  switch (type.kind) {
    case 'integer':
      return `i${type.bits}`;
    case 'float':
      return type.name;
    case 'pointer':
      return type.space === 0 ? 'ptr' : `ptr addrspace(${type.space})`;
    case 'vector':
      return `<${type.count} x ${formatType(type.element)}>`;
    case 'array':
      return `[${type.count} x ${formatType(type.element)}]`;
    case 'struct': {
      if (type.name !== undefined) return `%${type.name}`;
      const fields = type.fields?.length ? `{ ${type.fields.map(formatType).join(', ')} }` : '{}';
      return type.isPacked ? `<${fields}>` : fields;
    }
    case 'function':
      return `${formatType(type.result)} (${[...type.parameters.map(formatType), ...(type.isVariadic ? ['...'] : [])].join(', ')})`;
    default:
      return type.kind;
  }
}
