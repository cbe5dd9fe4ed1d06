import { ATTRIBUTE_NAMES, checkAlignment, NO_ATTRIBUTES, NUMBER_ATTRIBUTES } from '../build/attributes.js';
import { unsupported } from '../build/messages.js';
import { MOST_INTEGER_BITS } from '../limits.js';
import type { Attributes } from '../module.js';
import type { Type } from '../types.js';
import { attributeText } from './attribute-text.js';
import type { BitRecord } from './stream/record.js';

enum Kind {
  Flag = 0,
  Number = 1,
  Key = 3,
  KeyAndValue = 4,
  MissingType = 5,
  Type = 6,
  Range = 7,
  Ranges = 8,
}

/** What a group belongs to. The parameters count from 1. */
enum Owner {
  Result = 0,
  Function = 0xffffffff,
}

/** The attributes of a function or a call, by owner. */
export class AttributeList {
  readonly ofFunction: Attributes;
  readonly ofResult: Attributes;
  /** By the number of parameters, since calls that share a list usually have as many. */
  private readonly parameterLists = new Map<number, readonly Attributes[]>();

  constructor(private readonly byOwner: ReadonlyMap<number, Attributes>) {
    this.ofFunction = byOwner.get(Owner.Function) ?? NO_ATTRIBUTES;
    this.ofResult = byOwner.get(Owner.Result) ?? NO_ATTRIBUTES;
  }

  ofParameters(count: number): readonly Attributes[] {
    let list = this.parameterLists.get(count);
    if (!list) {
      list = Array.from({ length: count }, (_, i) => this.byOwner.get(i + 1) ?? NO_ATTRIBUTES);
      this.parameterLists.set(count, list);
    }
    return list;
  }
}

class GroupDecoder {
  /** The group's number and its owner come first. */
  private at = 2;

  constructor(
    private readonly record: BitRecord,
    private readonly types: readonly Type[],
  ) {}

  decode(): Attributes {
    const { record } = this;
    const attributes = new Map<string, string | number | Type>();
    while (this.at < record.length) {
      const kind = record.at(this.at++);
      if (kind === Kind.Key || kind === Kind.KeyAndValue) {
        attributes.set(this.string(), kind === Kind.Key ? '' : this.string());
        continue;
      }
      // An attribute of a later LLVM has no name here, and is dropped.
      const name: string | undefined = ATTRIBUTE_NAMES[record.at(this.at++) - 1];
      const value = this.value(kind, name ?? '');
      if (name) attributes.set(name, value);
    }
    return attributes;
  }

  private value(kind: Kind, name: string): string | number | Type {
    const { record } = this;
    switch (kind) {
      case Kind.Flag:
      case Kind.MissingType:
        if (name === 'byval' || name === 'byref' || name === 'sret') throw record.damaged(`'${name}' has no type`);
        return '';
      case Kind.Number: {
        const number = record.at(this.at++);
        if (NUMBER_ATTRIBUTES.includes(name))
          return name === 'align' ? checkAlignment(number, record.position) : number;
        return attributeText(name, record.low[this.at - 1], record.high[this.at - 1]);
      }
      case Kind.Type:
        return record.pick(this.at++, this.types, 'type');
      case Kind.Range: {
        const bits = record.at(this.at++);
        return `i${bits} ${this.range(bits)}`;
      }
      case Kind.Ranges: {
        const [count, bits] = [record.at(this.at++), record.at(this.at++)];
        const ranges: string[] = [];
        while (ranges.length < count) ranges.push(`(${this.range(bits)})`);
        return ranges.join(', ');
      }
      default:
        throw unsupported(`an attribute of kind ${kind}`, record.position);
    }
  }

  private range(bits: number): string {
    const [lower, upper, next] = readRange(this.record, this.at, bits);
    this.at = next;
    return `${lower}, ${upper}`;
  }

  private string(): string {
    const start = this.at;
    while (this.record.at(this.at) !== 0) this.at++;
    return this.record.text(start, this.at++);
  }
}

/** The signed bounds of a range of integers, and the index of the operand after them. */
export function readRange(record: BitRecord, at: number, bits: number): [bigint, bigint, number] {
  if (bits <= 64) return [record.bigSignedAt(at), record.bigSignedAt(at + 1), at + 2];
  record.at(at);
  const [lowerWords, upperWords] = [record.low[at] >>> 0, record.high[at] >>> 0];
  if (Math.max(bits, lowerWords * 64, upperWords * 64) > MOST_INTEGER_BITS) throw record.damaged('a range is too wide');
  const lower = BigInt.asIntN(bits, record.wideAt(at + 1, lowerWords));
  const upper = BigInt.asIntN(bits, record.wideAt(at + 1 + lowerWords, upperWords));
  return [lower, upper, at + 1 + lowerWords + upperWords];
}

/** A module's lists of attributes, each decoded when it is first used. */
export class AttributeTable {
  private readonly groupRecords = new Map<number, BitRecord>();
  private readonly groups = new Map<BitRecord, Attributes>();
  /** Lists count from 1. */
  private readonly listRecords: (BitRecord | undefined)[] = [undefined];
  private readonly lists = new Map([[0, new AttributeList(new Map())]]);

  constructor(
    groups: Iterable<BitRecord>,
    lists: Iterable<BitRecord>,
    private readonly types: readonly Type[],
  ) {
    for (const record of groups) this.groupRecords.set(record.at(0), record.copy());
    for (const record of lists) this.listRecords.push(record.copy());
  }

  /** The list that an operand selects. */
  listAt(user: BitRecord, index: number): AttributeList {
    let list = this.lists.get(user.at(index));
    if (!list) {
      list = this.decode(user.pick(index, this.listRecords, 'list of attributes'));
      this.lists.set(user.at(index), list);
    }
    return list;
  }

  private decode(list: BitRecord): AttributeList {
    const byOwner = new Map<number, Attributes>();
    for (const number of list.rest(0)) {
      const record = this.groupRecords.get(number);
      if (!record) throw list.damaged(`there is no group of attributes ${number}`);
      const group = this.groups.get(record) ?? new GroupDecoder(record, this.types).decode();
      this.groups.set(record, group);
      const earlier = byOwner.get(record.at(1));
      byOwner.set(record.at(1), earlier ? new Map([...earlier, ...group]) : group);
    }
    return new AttributeList(byOwner);
  }
}
