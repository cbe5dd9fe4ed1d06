import { IrError, type ScalarConstant, type Value } from '../module.js';
import type { IntegerType, Type } from '../types.js';
import { quoteType } from './messages.js';
import { isAggregate, isScalar, TARGET, TOKEN, type TypeTable } from './type-table.js';

export const scalar = (type: Type, bits: bigint): ScalarConstant => ({ kind: 'scalar', type, bits });

/** The bytes of each element, if an array of them is held as data. Otherwise zero. */
export function dataWidthOf(element: Type): number {
  if (element.kind !== 'integer' && element.kind !== 'float') return 0;
  const { bits } = element;
  return bits === 8 || bits === 16 || bits === 32 || bits === 64 ? bits / 8 : 0;
}

export function writeElement(view: DataView, index: number, width: number, bits: bigint): void {
  if (width === 8) view.setBigUint64(index * 8, bits, true);
  else if (width === 4) view.setUint32(index * 4, Number(bits), true);
  else if (width === 2) view.setUint16(index * 2, Number(bits), true);
  else view.setUint8(index, Number(bits));
}

const isScalarConstant = (value: Value): value is ScalarConstant => value.kind === 'scalar';

/** A vector, an array or a struct, whose elements are known to have the right types. */
export function aggregate(type: Type, elements: readonly Value[]): Value {
  const width = type.kind === 'array' ? dataWidthOf(type.element) : 0;
  if (width === 0 || !elements.every(isScalarConstant)) return { kind: 'aggregate', type, elements };
  const view = new DataView(new ArrayBuffer(elements.length * width));
  for (let i = 0; i < elements.length; i++) writeElement(view, i, width, elements[i].bits);
  return { kind: 'data', type, bytes: new Uint8Array(view.buffer) };
}

/** Makes the common constants of a module once. */
export class ConstantPool {
  /** By width, and then by value. */
  private readonly integers: (Map<number, ScalarConstant> | undefined)[] = [];
  private readonly zeros = new Map<Type, Value>();
  private readonly undefineds = new Map<Type, Value>();
  private readonly splats = new Map<Value, Value>();

  constructor(private readonly types: TypeTable) {}

  /** `value` is a safe integer. It is cut to the type's width. */
  integer(type: IntegerType, value: number): ScalarConstant {
    this.integers[type.bits] ??= new Map();
    const byValue = this.integers[type.bits] as Map<number, ScalarConstant>;
    let constant = byValue.get(value);
    if (!constant) {
      constant = scalar(type, BigInt.asUintN(type.bits, BigInt(value)));
      byValue.set(value, constant);
    }
    return constant;
  }

  zero(type: Type, position: number): Value {
    return this.zeros.get(type) ?? this.fill(this.zeros, 'zero', type, position);
  }

  undefined(type: Type, position: number): Value {
    return this.undefineds.get(type) ?? this.fill(this.undefineds, 'undefined', type, position);
  }

  splat(type: Type, count: number, element: Value): Value {
    let constant = this.splats.get(element);
    if (constant?.type !== type) {
      constant = aggregate(type, new Array<Value>(count).fill(element));
      this.splats.set(element, constant);
    }
    return constant;
  }

  private fill(cache: Map<Type, Value>, kind: 'zero' | 'undefined', type: Type, position: number): Value {
    if (isAggregate(type)) this.types.requireSized(type, position);
    else if (!isScalar(type) && type.kind !== 'vector' && type !== TOKEN && type !== TARGET) {
      throw new IrError(`there is no constant of type ${quoteType(type)}`, position);
    }
    // The bits give it the hidden class of a scalar.
    const constant = { kind: kind === 'zero' && isScalar(type) ? 'scalar' : kind, type, bits: 0n } as Value;
    cache.set(type, constant);
    return constant;
  }
}
