import type { BlockNode, BodyBuilder } from '../../build/body.js';
import { typeError } from '../../build/messages.js';
import { LABEL, METADATA, VOID } from '../../build/type-table.js';
import type { Instruction, Value } from '../../module.js';
import type { Type } from '../../types.js';
import type { BitRecord } from '../stream/record.js';
import type { ValueTable } from '../values.js';

/** Reads the operands of one function's instructions, from left to right. */
export class OperandReader {
  /** The index of the next operand. */
  at = 0;
  readonly blocks: BlockNode[] = [];
  /** By number, the values that have been used before their definitions. */
  private readonly forward = new Map<number, Instruction>();

  constructor(
    readonly record: BitRecord,
    readonly values: ValueTable,
    private readonly types: readonly Type[],
    private readonly builder: BodyBuilder,
  ) {}

  hasMore(): boolean {
    return this.at < this.record.length;
  }

  number(): number {
    return this.record.at(this.at++);
  }

  optional(): number {
    return this.record.optional(this.at++);
  }

  pick<T>(table: ArrayLike<T | undefined>, what: string): T {
    return this.record.pick(this.at++, table, what);
  }

  type(): Type {
    return this.record.pick(this.at++, this.types, 'type');
  }

  block(): BlockNode {
    return this.record.pick(this.at++, this.blocks, 'block');
  }

  /** The number of a value, which is stored as a distance back from the next one, in 32 bits. */
  relative(): number {
    return (this.values.count - this.number()) >>> 0;
  }

  /** A value that is followed by its type only if it is not yet defined. */
  typed(): Value {
    const number = this.relative();
    return number < this.values.count ? this.values.get(number, this.record) : this.numbered(number, this.type());
  }

  value(type: Type): Value {
    return this.numbered(this.relative(), type);
  }

  /** A `phi`'s values are often defined later, so their distances have signs. */
  signed(type: Type): Value {
    return this.numbered(this.values.count - this.record.signedAt(this.at++), type);
  }

  numbered(number: number, type: Type): Value {
    const value = number < this.values.count ? this.values.get(number, this.record) : this.placeholder(number, type);
    if (value.type !== type) throw typeError('an operand', type, value.type, this.record.position);
    return value;
  }

  /** Gives an instruction's result the next number. */
  define(instruction: Instruction): void {
    const { forward, values } = this;
    const placeholder = forward.size === 0 ? undefined : forward.get(values.count);
    if (placeholder) {
      if (placeholder.type !== instruction.type) {
        throw typeError('an operand', placeholder.type, instruction.type, placeholder.position);
      }
      placeholder.operands.push(instruction);
      forward.delete(values.count);
    }
    values.add(instruction);
  }

  /** Checks that all that was used has been defined. */
  finish(): void {
    for (const number of this.forward.keys()) throw this.record.damaged(`there is no value ${number}`);
  }

  private placeholder(number: number, type: Type): Value {
    if (type === VOID || type === LABEL || type === METADATA) throw this.record.damaged(`there is no value ${number}`);
    const placeholder = this.forward.get(number) ?? this.builder.placeholder(type, this.record.position);
    this.forward.set(number, placeholder);
    this.builder.usePlaceholder();
    return placeholder;
  }
}
