/** Makes a constant of its record. */

import { aggregate, type ConstantPool, dataWidthOf, scalar } from '../build/constant-pool.js';
import * as arithmetic from '../build/instructions/arithmetic.js';
import { getElementPointer } from '../build/instructions/memory.js';
import { quoteType, typeError, unsupported } from '../build/messages.js';
import { elementOf, I8, scalarOf, type TypeTable } from '../build/type-table.js';
import { MOST_INTEGER_BITS } from '../limits.js';
import type { Instruction, Value } from '../module.js';
import type { Type } from '../types.js';
import { readRange } from './attributes.js';
import { binaryOpcode, CASTS, compareOpcode, flagsOf, predicateOf } from './stream/codes.js';
import type { BitRecord } from './stream/record.js';

export enum ConstantCode {
  SetType = 1,
  Null = 2,
  Undef = 3,
  Integer = 4,
  WideInteger = 5,
  Float = 6,
  Aggregate = 7,
  String = 8,
  CString = 9,
  Binary = 10,
  Cast = 11,
  PlainGep = 12,
  Select = 13,
  ExtractElement = 14,
  InsertElement = 15,
  Shuffle = 16,
  Compare = 17,
  ResizingShuffle = 19,
  InBoundsGep = 20,
  BlockAddress = 21,
  Data = 22,
  GepWithRangeIndex = 24,
  Negate = 25,
  Poison = 26,
  DsoLocalEquivalent = 27,
  UntypedAssembly = 28,
  NoCfi = 29,
  Assembly = 30,
  GepWithRange = 31,
  Gep = 32,
}

/** What all the constants of a module are made with. */
export interface ConstantTools {
  readonly table: TypeTable;
  readonly types: readonly Type[];
  readonly pool: ConstantPool;
}

const wrongType = (record: BitRecord, type: Type): Error =>
  record.damaged(`a constant with code ${record.code} cannot have type ${quoteType(type)}`);

function number(pool: ConstantPool, record: BitRecord, type: Type): Value {
  if (type.kind === 'integer' && record.code === ConstantCode.Integer) {
    const stored = record.at(0);
    if (stored !== 1 && stored <= Number.MAX_SAFE_INTEGER) return pool.integer(type, record.signedAt(0));
    return scalar(type, BigInt.asUintN(type.bits, record.bigSignedAt(0)));
  }
  if (type.kind === 'integer' && record.code === ConstantCode.WideInteger && record.length * 64 <= MOST_INTEGER_BITS) {
    return scalar(type, BigInt.asUintN(type.bits, record.wideAt(0, record.length)));
  }
  if (type.kind !== 'float' || record.code !== ConstantCode.Float) throw wrongType(record, type);
  const first = record.bigAt(0);
  if (type.bits <= 64) return scalar(type, BigInt.asUintN(type.bits, first));
  const second = record.bigAt(1);
  return scalar(type, type.bits === 80 ? (first << 16n) | (second & 0xffffn) : (second << 64n) | first);
}

/** A constant that refers to no other, if the record is one of the common ones. */
export function simpleConstant({ pool }: ConstantTools, record: BitRecord, type: Type): Value | undefined {
  switch (record.code) {
    case ConstantCode.Integer:
    case ConstantCode.WideInteger:
    case ConstantCode.Float: {
      const value = number(pool, record, scalarOf(type));
      return type.kind === 'vector' ? pool.splat(type, type.count, value) : value;
    }
    case ConstantCode.Null:
      return pool.zero(type, record.position);
    case ConstantCode.Undef:
    case ConstantCode.Poison:
      return pool.undefined(type, record.position);
    default:
      return undefined;
  }
}

function data(record: BitRecord, type: Type): Value {
  const count = record.length + Number(record.code === ConstantCode.CString);
  if ((type.kind !== 'array' && type.kind !== 'vector') || type.count !== count) throw wrongType(record, type);
  const { element } = type;
  const width = dataWidthOf(element);
  if (width === 0 || (record.code !== ConstantCode.Data && element !== I8)) throw wrongType(record, type);
  if (type.kind === 'vector') {
    const elementAt = (i: number): Value =>
      scalar(element, i < record.length ? BigInt.asUintN(width * 8, record.bigAt(i)) : 0n);
    return aggregate(
      type,
      Array.from({ length: count }, (_, i) => elementAt(i)),
    );
  }
  const bytes = new Uint8Array(count * width);
  for (let i = 0; i < record.length; i++) {
    for (let at = 0; at < width; at++)
      bytes[i * width + at] = (at < 4 ? record.low[i] : record.high[i]) >> ((at & 3) * 8);
  }
  return { kind: 'data', type, bytes };
}

function assembly(record: BitRecord, type: Type): Value {
  if (type.kind !== 'pointer') throw wrongType(record, type);
  const flagsAt = record.code === ConstantCode.Assembly ? 1 : 0;
  const textEnd = flagsAt + 2 + record.at(flagsAt + 1);
  const constraints = record.text(textEnd + 1, textEnd + 1 + record.at(textEnd));
  const hasSideEffects = (record.at(flagsAt) & 1) !== 0;
  return { kind: 'assembly', type, text: record.text(flagsAt + 2, textEnd), constraints, hasSideEffects };
}

/** Gives the constant whose number is the record's operand at `index`. */
type PartReader = (index: number) => Value;

function list({ table }: ConstantTools, record: BitRecord, type: Type, part: PartReader): Value {
  table.requireSized(type, record.position);
  if (!elementOf(type, 0) || elementOf(type, record.length)) throw wrongType(record, type);
  const elements: Value[] = [];
  for (let i = 0; i < record.length; i++) {
    elements.push(part(i));
    if (elements[i].type !== elementOf(type, i)) throw wrongType(record, type);
  }
  return aggregate(type, elements);
}

function address({ table, types }: ConstantTools, record: BitRecord, part: PartReader): Instruction {
  const { code } = record;
  const hasFlags = code !== ConstantCode.PlainGep && code !== ConstantCode.InBoundsGep;
  const stored = hasFlags ? record.at(1) : Number(code === ConstantCode.InBoundsGep);
  let at = hasFlags ? 2 : 1;
  if (code === ConstantCode.GepWithRange) [, , at] = readRange(record, at + 1, record.at(at));
  // Each operand follows its type.
  const operands = [part(at + 1)];
  for (at += 2; at < record.length; at += 2) operands.push(part(at + 1));
  const instruction = getElementPointer(table, record.pick(0, types, 'type'), operands, record.position);
  instruction.flags = flagsOf('getelementptr', code === ConstantCode.GepWithRangeIndex ? stored & 1 : stored);
  return instruction;
}

function compose(tools: ConstantTools, record: BitRecord, type: Type, part: PartReader): Value {
  const { position } = record;
  switch (record.code) {
    case ConstantCode.Aggregate:
      return list(tools, record, type, part);
    case ConstantCode.String:
    case ConstantCode.CString:
    case ConstantCode.Data:
      return data(record, type);
    case ConstantCode.Cast:
      return arithmetic.constantCast(record.pick(0, CASTS, 'cast'), part(2), type, position);
    case ConstantCode.PlainGep:
    case ConstantCode.InBoundsGep:
    case ConstantCode.GepWithRangeIndex:
    case ConstantCode.GepWithRange:
    case ConstantCode.Gep:
      return address(tools, record, part);
    case ConstantCode.Binary: {
      const instruction = arithmetic.binary(binaryOpcode(record, 0, type), part(1), part(2), position);
      instruction.flags = flagsOf(instruction.opcode, record.optional(3));
      return instruction;
    }
    case ConstantCode.Negate:
      return arithmetic.negate(part(1), position);
    case ConstantCode.Compare:
      return arithmetic.compare(
        tools.table,
        compareOpcode(record.at(3)),
        predicateOf(record, 3),
        part(1),
        part(2),
        position,
      );
    case ConstantCode.Select:
      return arithmetic.select(part(0), part(1), part(2), position);
    case ConstantCode.ExtractElement:
      return arithmetic.extractElement(part(1), part(3), position);
    case ConstantCode.InsertElement:
      return arithmetic.insertElement(part(0), part(1), part(3), position);
    case ConstantCode.Shuffle:
      return arithmetic.shuffle(tools.table, part(0), part(1), part(2), position);
    case ConstantCode.ResizingShuffle:
      return arithmetic.shuffle(tools.table, part(1), part(2), part(3), position);
    case ConstantCode.DsoLocalEquivalent:
    case ConstantCode.NoCfi:
      return part(1);
    case ConstantCode.UntypedAssembly:
    case ConstantCode.Assembly:
      return assembly(record, type);
    case ConstantCode.BlockAddress:
      throw unsupported("'blockaddress'", position);
    default:
      throw unsupported(`the constant with code ${record.code}`, position);
  }
}

/** Any constant that `simpleConstant` does not make. */
export function compositeConstant(tools: ConstantTools, record: BitRecord, type: Type, part: PartReader): Value {
  const value = compose(tools, record, type, part);
  if (value.type !== type) throw typeError('this constant', type, value.type, record.position);
  return value;
}
