import { I32 } from '../build/type-table.js';
import { MOST_NESTING, nestingError } from '../limits.js';
import { IrError, type Value } from '../module.js';
import type { Type } from '../types.js';
import { ConstantCode, type ConstantTools, compositeConstant, simpleConstant } from './constants.js';
import type { BlockReader } from './stream/bitstream.js';
import type { BitRecord } from './stream/record.js';

/** Constants share their parts, so a few records could describe one that takes for ever to walk. */
const MOST_PARTS = 2 ** 26;

/** A constant that may refer to later ones, and so is made when it is first used. */
class Deferred {
  readonly kind = 'deferred';
  value: Value | undefined = undefined;
  depth = 1;
  weight = 1;

  constructor(
    readonly record: BitRecord,
    readonly type: Type,
  ) {}
}

/** The values of a module, or those of a function, whose numbers follow the module's. */
export class ValueTable {
  private readonly entries: (Value | Deferred)[] = [];
  private readonly first: number;

  constructor(
    private readonly tools: ConstantTools,
    private readonly outer?: ValueTable,
  ) {
    this.first = outer ? outer.count : 0;
  }

  get count(): number {
    return this.first + this.entries.length;
  }

  add(value: Value): void {
    this.entries.push(value);
  }

  readConstants(reader: BlockReader): void {
    const { record } = reader;
    let type: Type = I32;
    while (reader.nextRecord()) {
      if (record.code === ConstantCode.SetType) type = record.pick(0, this.tools.types, 'type');
      else this.entries.push(simpleConstant(this.tools, record, type) ?? new Deferred(record.copy(), type));
    }
  }

  /** `user` is the record that refers to it. */
  get(number: number, user: BitRecord): Value {
    const entry = this.entry(number, user);
    return entry.kind === 'deferred' ? (entry.value ?? this.tableOf(number).make(entry, 0)) : entry;
  }

  constant(number: number, user: BitRecord): Value {
    return requireConstant(this.get(number, user), user);
  }

  private tableOf(number: number): ValueTable {
    return number < this.first && this.outer ? this.outer : this;
  }

  private entry(number: number, user: BitRecord): Value | Deferred {
    const table = this.tableOf(number);
    const index = number - table.first;
    if (index < 0 || index >= table.entries.length) throw user.damaged(`there is no value ${number}`);
    return table.entries[index];
  }

  /** A cycle of constants ends at the limit on nesting. */
  private make(deferred: Deferred, depth: number): Value {
    const { record } = deferred;
    if (depth >= MOST_NESTING) throw nestingError('constants', record.position);
    const value = compositeConstant(this.tools, record, deferred.type, (index) => {
      const number = record.at(index);
      const entry = this.entry(number, record);
      if (entry.kind !== 'deferred') return requireConstant(entry, record);
      const part = entry.value ?? this.tableOf(number).make(entry, depth + 1);
      deferred.depth = Math.max(deferred.depth, entry.depth + 1);
      deferred.weight += entry.weight;
      return requireConstant(part, record);
    });
    deferred.weight += record.length;
    if (deferred.depth > MOST_NESTING) throw nestingError('constants', record.position);
    if (deferred.weight > MOST_PARTS)
      throw new IrError(`a constant has more than ${MOST_PARTS} parts`, record.position);
    deferred.value = value;
    return value;
  }
}

function requireConstant(value: Value, user: BitRecord): Value {
  if (value.kind === 'argument' || value.kind === 'assembly' || (value.kind === 'instruction' && value.id >= 0)) {
    throw new IrError('expected a constant', user.position);
  }
  return value;
}
