/** The constants of LLVM IR, other than expressions. */
import { mapShort } from '../../core/collections/lists.js';
import { storeSizeOf } from '../../llvm-ir/layout.js';
import type { Value } from '../../llvm-ir/module.js';
import type { ArrayType, ScalarType } from '../../llvm-ir/types.js';
import type { Node } from '../ir/node.js';
import { addressOf } from './memory/pointers.js';
import type { Translation } from './translation.js';
import { checkType, scalarsOf, sizeOfScalar, undefinedOf, type Values } from './values.js';

export function constantOf(t: Translation, value: Value, lookUp: (element: Value) => Values): Values {
  const { b } = t;
  checkType(t, value.type);
  switch (value.kind) {
    case 'scalar': {
      const size = sizeOfScalar(value.type as ScalarType);
      return [size === 1 ? b.word(Number(value.bits)) : b.integer(value.bits, size)];
    }
    case 'zero':
      return scalarsOf(value.type).map((type) => b.integer(0n, sizeOfScalar(type)));
    case 'undefined':
      return undefinedOf(b, value.type);
    case 'aggregate':
      if (value.type.kind === 'vector') return mapShort(value.elements, (element) => lookUp(element)[0]);
      return value.elements.flatMap(lookUp);
    case 'data': {
      const element = (value.type as ArrayType).element as ScalarType;
      const size = storeSizeOf(element);
      const read = (_: unknown, i: number): Node =>
        b.integer(
          value.bytes.subarray(i * size, (i + 1) * size).reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n),
          sizeOfScalar(element),
        );
      return Array.from({ length: value.bytes.length / size }, read);
    }
    case 'alias':
      return value.linkage === 'weak' || value.linkage === 'linkonce' ? [addressOf(t, value)] : lookUp(value.aliasee);
    case 'function':
    case 'variable':
      return [addressOf(t, value)];
    default:
      return [];
  }
}
