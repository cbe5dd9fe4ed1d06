import { conventionOf } from '../../build/attributes.js';
import { isDebugIntrinsic } from '../../build/globals.js';
import * as arithmetic from '../../build/instructions/arithmetic.js';
import * as control from '../../build/instructions/control.js';
import * as memory from '../../build/instructions/memory.js';
import { unsupported } from '../../build/messages.js';
import { metadataValue } from '../../build/metadata.js';
import { I1, METADATA, scalarOf, type TypeTable, VOID } from '../../build/type-table.js';
import { type Atomicity, type Block, Flag, Instruction, type Ordering, type Value } from '../../module.js';
import type { Type } from '../../types.js';
import type { Context } from '../context.js';
import type { MetadataTable } from '../metadata.js';
import { binaryOpcode, CASTS, compareOpcode, decodeAlignment, flagsOf, predicateOf } from '../stream/codes.js';
import type { BitRecord } from '../stream/record.js';
import type { OperandReader } from './operands.js';

enum Code {
  Binary = 2,
  Cast = 3,
  ExtractElement = 6,
  InsertElement = 7,
  Shuffle = 8,
  Return = 10,
  Branch = 11,
  Switch = 12,
  Unreachable = 15,
  Phi = 16,
  Alloca = 19,
  Load = 20,
  NextArgument = 23,
  ExtractValue = 26,
  InsertValue = 27,
  Compare = 28,
  Select = 29,
  Call = 34,
  Fence = 36,
  AtomicLoad = 41,
  GetElementPointer = 43,
  Store = 44,
  AtomicStore = 45,
  CompareExchange = 46,
  Negate = 56,
  Freeze = 58,
  ReadModifyWrite = 59,
}

// biome-ignore format: These read better with several to a line.
const UNSUPPORTED: Readonly<Record<number, string | undefined>> = {
  13: 'invoke', 31: 'indirectbr', 39: 'resume', 47: 'landingpad', 48: 'cleanupret', 49: 'catchret',
  50: 'catchpad', 51: 'cleanuppad', 52: 'catchswitch', 57: 'callbr',
};

/** The bits beside the convention in a call's second operand. */
enum CallBit {
  MustTail = 1 << 14,
  ExplicitType = 1 << 15,
  HasFlags = 1 << 17,
}

/** The bits between the two parts of an `alloca`'s alignment. */
enum AllocaBit {
  InAlloca = 1 << 5,
  ExplicitType = 1 << 6,
  SwiftError = 1 << 7,
}

/** Zero is an access that is not atomic. */
const ORDERINGS = [undefined, ...memory.ORDERINGS];

function withFlags(instruction: Instruction, bits: number): Instruction {
  instruction.flags = flagsOf(instruction.opcode, bits);
  return instruction;
}

function withVolatile(instruction: Instruction, isVolatile: number): Instruction {
  if (isVolatile !== 0) instruction.flags = Flag.Volatile;
  return instruction;
}

/** Makes an instruction of the record in hand. */
export class InstructionReader {
  private readonly table: TypeTable;
  private readonly record: BitRecord;

  constructor(
    private readonly context: Context,
    private readonly operands: OperandReader,
    private readonly metadata: MetadataTable,
    private readonly resultType: Type,
  ) {
    this.table = context.table;
    this.record = operands.record;
  }

  /** Undefined for a call that is dropped. */
  read(): Instruction | undefined {
    const { operands, record } = this;
    const { position } = record;
    operands.at = 0;
    switch (record.code) {
      case Code.Binary:
        return this.binary(position);
      case Code.Load:
      case Code.AtomicLoad:
        return this.load(position);
      case Code.Store:
      case Code.AtomicStore:
        return this.store(position);
      case Code.GetElementPointer:
        return this.getElementPointer(position);
      case Code.Cast:
        return this.cast(position);
      case Code.Call:
        return this.call(position);
      case Code.Compare:
        return this.compare(position);
      case Code.Branch:
        return this.branch(position);
      case Code.Select:
        return this.select(position);
      case Code.Phi:
        return this.phi(position);
      case Code.ExtractElement:
        return arithmetic.extractElement(operands.typed(), operands.typed(), position);
      case Code.InsertElement: {
        const vector = operands.typed();
        return arithmetic.insertElement(vector, operands.value(scalarOf(vector.type)), operands.typed(), position);
      }
      case Code.Shuffle: {
        const left = operands.typed();
        return arithmetic.shuffle(this.table, left, operands.value(left.type), operands.typed(), position);
      }
      case Code.ExtractValue:
        return arithmetic.extractValue(operands.typed(), record.rest(operands.at), position);
      case Code.InsertValue:
        return arithmetic.insertValue(operands.typed(), operands.typed(), record.rest(operands.at), position);
      case Code.Negate:
        return withFlags(arithmetic.negate(operands.typed(), position), record.optional(operands.at + 1));
      case Code.Freeze:
        return arithmetic.freeze(operands.typed(), position);
      case Code.NextArgument:
        return memory.nextArgument(this.table, operands.value(operands.type()), operands.type(), position);
      case Code.Alloca:
        return this.alloca(position);
      case Code.Fence:
        return memory.fence(this.atomicity(), position);
      case Code.CompareExchange:
        return this.compareExchange(position);
      case Code.ReadModifyWrite:
        return this.readModifyWrite(position);
      case Code.Return:
        return control.ret(operands.hasMore() ? operands.typed() : undefined, this.resultType, position);
      case Code.Switch:
        return this.switch(position);
      case Code.Unreachable:
        return new Instruction('unreachable', VOID, [], position);
      default: {
        const name = UNSUPPORTED[record.code];
        throw unsupported(name ? `the instruction '${name}'` : `the instruction with code ${record.code}`, position);
      }
    }
  }

  private binary(position: number): Instruction {
    const { operands } = this;
    const left = operands.typed();
    const right = operands.value(left.type);
    const opcode = binaryOpcode(this.record, operands.at++, left.type);
    return withFlags(arithmetic.binary(opcode, left, right, position), operands.optional());
  }

  private cast(position: number): Instruction {
    const { operands } = this;
    const value = operands.typed();
    const type = operands.type();
    return withFlags(arithmetic.cast(operands.pick(CASTS, 'cast'), value, type, position), operands.optional());
  }

  private compare(position: number): Instruction {
    const { operands } = this;
    const left = operands.typed();
    const right = operands.value(left.type);
    const predicate = predicateOf(this.record, operands.at);
    const opcode = compareOpcode(operands.number());
    return withFlags(arithmetic.compare(this.table, opcode, predicate, left, right, position), operands.optional());
  }

  private select(position: number): Instruction {
    const { operands } = this;
    const ifTrue = operands.typed();
    const ifFalse = operands.value(ifTrue.type);
    return withFlags(arithmetic.select(operands.typed(), ifTrue, ifFalse, position), operands.optional());
  }

  private getElementPointer(position: number): Instruction {
    const { operands } = this;
    const flags = operands.number();
    const indexed = operands.type();
    const base = operands.typed();
    const values = operands.hasMore() ? [base, operands.typed()] : [base];
    while (operands.hasMore()) values.push(operands.typed());
    return withFlags(memory.getElementPointer(this.table, indexed, values, position), flags);
  }

  private alloca(position: number): Instruction {
    const { operands, table } = this;
    const allocated = operands.type();
    const countType = operands.type();
    const count = operands.numbered(operands.number(), countType);
    const bits = operands.number();
    if ((bits & (AllocaBit.InAlloca | AllocaBit.SwiftError)) !== 0) {
      throw unsupported("'alloca' with 'inalloca' or 'swifterror'", position);
    }
    if ((bits & AllocaBit.ExplicitType) === 0) throw this.record.damaged("an 'alloca' has no type");
    const alignment = decodeAlignment(this.record, (bits & 31) | (((bits >> 8) & 7) << 5));
    const space = operands.hasMore() ? operands.number() : this.context.allocaSpace;
    return memory.alloca(table, allocated, count, alignment, table.pointer(space, position), position);
  }

  private alignment(): number {
    return decodeAlignment(this.record, this.operands.optional());
  }

  private ordering(): Ordering {
    return this.operands.pick(ORDERINGS, 'ordering');
  }

  private atomicity(): Atomicity {
    const ordering = this.ordering();
    return { ordering, failureOrdering: undefined, scope: this.operands.pick(this.context.scopes, 'scope') };
  }

  private load(position: number): Instruction {
    const { operands } = this;
    const address = operands.typed();
    const type = operands.type();
    const alignment = this.alignment();
    const isVolatile = operands.number();
    const atomicity = this.record.code === Code.AtomicLoad ? this.atomicity() : undefined;
    return withVolatile(memory.load(this.table, type, address, alignment, atomicity, position), isVolatile);
  }

  private store(position: number): Instruction {
    const { operands } = this;
    const address = operands.typed();
    const value = operands.typed();
    const alignment = this.alignment();
    const isVolatile = operands.number();
    const atomicity = this.record.code === Code.AtomicStore ? this.atomicity() : undefined;
    return withVolatile(memory.store(this.table, value, address, alignment, atomicity, position), isVolatile);
  }

  private compareExchange(position: number): Instruction {
    const { operands } = this;
    const values = [operands.typed(), operands.typed()];
    values.push(operands.value(values[1].type));
    const isVolatile = operands.number();
    const { ordering, scope } = this.atomicity();
    const atomicity = { ordering, failureOrdering: this.ordering(), scope };
    // Whether it is weak does not matter, since a strong one will do.
    operands.at++;
    return withVolatile(memory.compareExchange(this.table, values, this.alignment(), atomicity, position), isVolatile);
  }

  private readModifyWrite(position: number): Instruction {
    const { operands } = this;
    const address = operands.typed();
    const value = operands.typed();
    const operation = operands.pick(memory.ATOMIC_OPERATIONS, "operation of 'atomicrmw'");
    const isVolatile = operands.number();
    const atomicity = this.atomicity();
    const instruction = memory.readModifyWrite(operation, address, value, this.alignment(), atomicity, position);
    return withVolatile(instruction, isVolatile);
  }

  private branch(position: number): Instruction {
    const { operands } = this;
    if (this.record.length === 1) return control.branch(undefined, [operands.block()], position);
    const targets = [operands.block(), operands.block()];
    return control.branch(operands.value(I1), targets, position);
  }

  private switch(position: number): Instruction {
    const { operands } = this;
    const type = operands.type();
    const values = [operands.value(type)];
    const targets = [operands.block()];
    while (operands.hasMore()) {
      values.push(operands.numbered(operands.number(), type));
      targets.push(operands.block());
    }
    return control.switchOn(values, targets, position);
  }

  private phi(position: number): Instruction {
    const { operands } = this;
    const type = operands.type();
    const values: Value[] = [];
    const predecessors: Block[] = [];
    while (operands.at + 1 < this.record.length) {
      values.push(operands.signed(type));
      predecessors.push(operands.block());
    }
    return withFlags(control.phi(this.table, type, values, predecessors, position), operands.optional());
  }

  private call(position: number): Instruction | undefined {
    const { operands, record } = this;
    const list = this.context.attributes.listAt(record, operands.at++);
    const bits = operands.number();
    const flags = (bits & CallBit.HasFlags) === 0 ? 0 : operands.number();
    const type = (bits & CallBit.ExplicitType) === 0 ? VOID : operands.type();
    if (type.kind !== 'function') throw record.damaged('a call has no function type');
    const callee = operands.typed();
    if (callee.kind === 'function' && type.result === VOID && isDebugIntrinsic(callee.name)) return undefined;
    const values = [callee];
    for (let i = 0; i < type.parameters.length; i++) {
      const parameter = type.parameters[i];
      values.push(
        parameter === METADATA
          ? metadataValue(this.metadata.get(operands.relative(), record))
          : operands.value(parameter),
      );
    }
    while (operands.hasMore()) values.push(operands.typed());
    const details = {
      type,
      convention: conventionOf((bits >> 1) & 0x3ff),
      attributes: list.ofFunction,
      resultAttributes: list.ofResult,
      argumentAttributes: list.ofParameters(values.length - 1),
    };
    const instruction = withFlags(control.call(this.table, values, details, position), flags);
    if ((bits & CallBit.MustTail) !== 0) instruction.flags |= Flag.MustTail;
    return instruction;
  }
}
