/** The bytes of a variable's initialiser. */
import { bitsOf, layoutOf, sizeOf, storeSizeOf } from '../../llvm-ir/layout.js';
import { type Global, type GlobalVariable, IrError, type Value } from '../../llvm-ir/module.js';
import { evaluate } from './constants.js';
import type { OutputSymbol } from './symbols.js';

export interface Address {
  readonly offset: number;
  readonly size: 4 | 8;
  readonly symbol: OutputSymbol;
  readonly addend: bigint;
}

export interface Data {
  readonly size: number;
  /** Undefined if all are zero. They are zero where an address goes. */
  readonly bytes: Uint8Array | undefined;
  /** In the order of their offsets. */
  readonly addresses: readonly Address[];
}

/** What is undefined may be zero too. */
export function isZero(value: Value): boolean {
  if (value.kind === 'aggregate') return value.elements.every(isZero);
  if (value.kind === 'data') return value.bytes.every((byte) => byte === 0);
  return value.kind === 'zero' || value.kind === 'undefined' || (value.kind === 'scalar' && value.bits === 0n);
}

export function hasAddresses(value: Value): boolean {
  if (value.kind === 'aggregate') return value.elements.some(hasAddresses);
  if (value.kind === 'instruction') return value.operands.some(hasAddresses);
  return value.kind === 'variable' || value.kind === 'function' || value.kind === 'alias';
}

export function dataOf(variable: GlobalVariable, symbolOf: (global: Global) => OutputSymbol): Data {
  const { valueType, position } = variable;
  const initializer = variable.initializer as Value;
  const size = sizeOf(valueType);
  const addresses: Address[] = [];
  if (isZero(initializer)) return { size, bytes: undefined, addresses };
  const bytes = new Uint8Array(size);

  function storeScalar(value: Value, offset: number): void {
    const { bits, global } = evaluate(value, position);
    const length = storeSizeOf(value.type);
    if (!global) {
      for (let i = 0, rest = bits; i < length; i++, rest >>= 8n) bytes[offset + i] = Number(rest & 0xffn);
    } else if (length === 4 || length === 8) {
      addresses.push({ offset, size: length, symbol: symbolOf(global), addend: BigInt.asIntN(8 * length, bits) });
    } else {
      throw new IrError(`no relocation can put an address in ${length} bytes`, position);
    }
  }

  function store(value: Value, offset: number): void {
    const { type } = value;
    if (value.kind === 'zero' || value.kind === 'undefined') return;
    if (value.kind === 'data') {
      bytes.set(value.bytes, offset);
    } else if (value.kind !== 'aggregate' || (type.kind === 'vector' && bitsOf(type.element) % 8 !== 0)) {
      storeScalar(value, offset);
    } else if (type.kind === 'struct') {
      const { offsets } = layoutOf(type);
      for (const [index, field] of value.elements.entries()) store(field, offset + offsets[index]);
    } else if (type.kind === 'array' || type.kind === 'vector') {
      // A vector has no padding between its elements.
      const stride = type.kind === 'array' ? sizeOf(type.element) : storeSizeOf(type.element);
      for (const [index, element] of value.elements.entries()) store(element, offset + index * stride);
    }
  }

  store(initializer, 0);
  return { size, bytes, addresses };
}
