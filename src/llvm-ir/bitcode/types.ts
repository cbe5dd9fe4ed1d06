import { unsupported } from '../build/messages.js';
import {
  checkElement,
  FLOATS,
  LABEL,
  METADATA,
  namedStruct,
  TARGET,
  TOKEN,
  type TypeTable,
  VOID,
} from '../build/type-table.js';
import { MOST_NESTING, nestingError } from '../limits.js';
import { IrError } from '../module.js';
import type { StructType, Type } from '../types.js';
import type { BitRecord } from './stream/record.js';

enum Code {
  Count = 1,
  Opaque = 6,
  Integer = 7,
  Pointer = 8,
  Array = 11,
  Vector = 12,
  LiteralStruct = 18,
  StructName = 19,
  NamedStruct = 20,
  Function = 21,
  OpaquePointer = 25,
}

const SIMPLE_TYPES: Readonly<Record<number, Type | undefined>> = {
  2: VOID,
  3: FLOATS.float,
  4: FLOATS.double,
  5: LABEL,
  10: FLOATS.half,
  13: FLOATS.x86_fp80,
  14: FLOATS.fp128,
  15: FLOATS.ppc_fp128,
  16: METADATA,
  22: TOKEN,
  23: FLOATS.bfloat,
  26: TARGET,
};

/** Types share their parts, so a few records could describe one that takes for ever to write out. */
const MOST_PARTS = 2 ** 20;

class TypeReader {
  readonly types: Type[] = [];
  /** By number, the structs that have been used before their records. */
  readonly forward = new Map<number, StructType>();
  /** By type, how deep it is and how many parts it has, where a named struct counts as one part. */
  private readonly depths: number[] = [];
  private readonly weights: number[] = [];
  private depth = 0;
  private weight = 0;
  private name = '';
  private unnamedCount = 0;

  constructor(private readonly table: TypeTable) {}

  read(record: BitRecord): void {
    if (record.code === Code.Count) return;
    if (record.code === Code.StructName) {
      this.name = record.text();
      return;
    }
    this.depth = 0;
    this.weight = 1;
    const type = SIMPLE_TYPES[record.code] ?? this.compose(record);
    if (this.depth > MOST_NESTING) throw nestingError('types', record.position);
    if (this.weight > MOST_PARTS) throw new IrError(`a type has more than ${MOST_PARTS} parts`, record.position);
    this.name = '';
    this.types.push(type);
    this.depths.push(this.depth);
    this.weights.push(this.weight);
  }

  private part(number: number): Type {
    if (number >= this.types.length) return this.structAt(number);
    this.depth = Math.max(this.depth, this.depths[number] + 1);
    this.weight += this.weights[number];
    return this.types[number];
  }

  private structAt(number: number): StructType {
    const struct = this.forward.get(number) ?? namedStruct('');
    this.forward.set(number, struct);
    return struct;
  }

  private parts(record: BitRecord, start: number): Type[] {
    return record.rest(start).map((number) => this.part(number));
  }

  private compose(record: BitRecord): Type {
    const { table } = this;
    const { position } = record;
    switch (record.code) {
      case Code.Integer:
        return table.integer(record.at(0), position);
      case Code.Pointer:
        return table.pointer(record.optional(1), position);
      case Code.OpaquePointer:
        return table.pointer(record.at(0), position);
      case Code.Array:
        return table.array(this.part(record.at(1)), record.at(0), position);
      case Code.Vector:
        if (record.optional(2) !== 0) throw unsupported('a scalable vector', position);
        return table.vector(this.part(record.at(1)), record.at(0), position);
      case Code.LiteralStruct:
        return table.struct(this.parts(record, 1), record.at(0) !== 0, position);
      case Code.Function:
        return table.function(this.part(record.at(1)), this.parts(record, 2), record.at(0) !== 0, position);
      case Code.NamedStruct:
      case Code.Opaque:
        return this.named(record);
      default:
        throw unsupported(`the type with code ${record.code}`, position);
    }
  }

  private named(record: BitRecord): Type {
    const struct = Object.assign(this.structAt(this.types.length), { name: this.name || `${this.unnamedCount++}` });
    if (record.code === Code.NamedStruct) {
      struct.isPacked = record.at(0) !== 0;
      struct.fields = this.parts(record, 1);
      for (const field of struct.fields) checkElement(field, record.position);
    }
    this.forward.delete(this.types.length);
    this.depth = 0;
    this.weight = 1;
    return struct;
  }
}

/** The module's types, by number. */
export function readTypes(records: Iterable<BitRecord>, table: TypeTable): Type[] {
  const reader = new TypeReader(table);
  let last: BitRecord | undefined;
  for (last of records) reader.read(last);
  if (last && reader.forward.size > 0)
    throw last.damaged('a type that is not a named struct is used before its record');
  return reader.types;
}
