// Values as bits, and the objects that pointers lead to. A vector or an aggregate is an array of its members.
import { bitsOf, layoutOf, sizeOf, storeSizeOf } from '../../../../src/llvm-ir/layout.js';
import { POISON, UndefinedBehaviour } from './operations.js';

/** A pointer is the number of its object, above an offset that may be negative. It is the same in every space. */
const OBJECT_SHIFT = 40n;
const MIDDLE = 1n << (OBJECT_SHIFT - 1n);
const POISON_BYTE = -1;

const membersOf = (type) => type.fields ?? (type.element && new Array(type.count).fill(type.element));
export const filled = (type, scalar) => membersOf(type)?.map((member) => filled(member, scalar)) ?? scalar;

/** Of a scalar or a vector. It is poison if any element is. */
export function toBits(type, value) {
  if (type.kind !== 'vector') return typeof value === 'bigint' ? value : POISON;
  if (value.some((each) => typeof each !== 'bigint')) return POISON;
  return value.reduceRight((all, each) => (all << BigInt(type.element.bits)) | each, 0n);
}

export function fromBits(type, bits) {
  if (bits === POISON) return filled(type, POISON);
  if (type.kind !== 'vector') return BigInt.asUintN(bitsOf(type), bits);
  return membersOf(type).map((element, i) => fromBits(element, bits >> BigInt(i * element.bits)));
}

export const offsetIn = (type, i) => (type.fields ? layoutOf(type).offsets[i] : i * sizeOf(type.element));
const isAggregate = ({ kind }) => kind === 'struct' || kind === 'array';

export function read(type, bytes, at = 0) {
  if (isAggregate(type)) return membersOf(type).map((member, i) => read(member, bytes, at + offsetIn(type, i)));
  let bits = 0n;
  for (let i = at + storeSizeOf(type) - 1; i >= at; i--) {
    if (bytes[i] === POISON_BYTE) return fromBits(type, POISON);
    bits = (bits << 8n) | BigInt(bytes[i]);
  }
  return fromBits(type, bits);
}

export function write(type, value, bytes, at = 0) {
  if (isAggregate(type)) {
    for (const [i, member] of membersOf(type).entries()) write(member, value[i], bytes, at + offsetIn(type, i));
    return;
  }
  let bits = toBits(type, value);
  for (let i = at, end = at + storeSizeOf(type); i < end; i++) {
    bytes[i] = bits === POISON ? POISON_BYTE : Number(bits & 0xffn);
    bits &&= bits >> 8n;
  }
}

export class Memory {
  /** The first stands for the null pointer. */
  objects = [new Int16Array(0)];

  /** Takes its bytes, or only their count. Gives its address. */
  add(contents) {
    const bytes = typeof contents === 'number' ? new Int16Array(contents).fill(POISON_BYTE) : Int16Array.from(contents);
    return BigInt(this.objects.push(bytes) - 1) << OBJECT_SHIFT;
  }

  /** The bytes at an address, or undefined if they are not all in its object. */
  find(address, count) {
    const number = (address + MIDDLE) >> OBJECT_SHIFT;
    const [bytes, offset] = [this.objects[number], Number(address - (number << OBJECT_SHIFT))];
    return bytes && offset >= 0 && offset + count <= bytes.length ? bytes.subarray(offset, offset + count) : undefined;
  }

  at(address, count, alignment = 1) {
    const bytes = address !== POISON && address % BigInt(alignment) === 0n && this.find(address, count);
    if (!bytes) throw new UndefinedBehaviour('an access is out of bounds or misaligned');
    return bytes;
  }
}
