import { Char, isDigit } from '../../../core/text/chars.js';
import { byteString } from '../../../core/text/text.js';
import { BlockNode, type BodyBuilder, isPlaceholder } from '../../build/body.js';
import { quote, quoteType } from '../../build/messages.js';
import { type Argument, type Instruction, IrError } from '../../module.js';
import type { Type } from '../../types.js';
import type { IrScanner } from '../tokens/scanner.js';

type Local = Argument | Instruction;
type Entry = Local | BlockNode | undefined;

/** A key is a value's number, or else the complement of a name's index. This one is for a value with neither. */
export const UNNAMED = -(2 ** 30);
const MOST_NUMBER = 2 ** 32 - 2;

/** The values and blocks of one function. A name is held as a span of the text, so that none becomes a string. */
export class Locals {
  private readonly numbered: Entry[] = [];
  private readonly named: Entry[] = [];
  /** By name, where it starts, where it ends and its hash. */
  private spans = new Int32Array(3 * 4);
  /** Indices of names, plus one; open addressing. */
  private slots = new Int32Array(8);
  private nextNumber = 0;
  /** The keys that were used before they were defined. */
  private readonly forward: number[] = [];

  constructor(
    private readonly scanner: IrScanner,
    private readonly builder: BodyBuilder,
  ) {}

  /** Consumes a name or a number, which has no `%` if it is a label's. */
  keyHere(): number {
    const { scanner } = this;
    if (!isDigit(scanner.bytes[scanner.pos])) return this.nameHere();
    const number = scanner.unsigned();
    if (number > MOST_NUMBER) throw scanner.error("a value's number must fit in 32 bits");
    return number;
  }

  nameHere(): number {
    const { scanner, spans, slots } = this;
    scanner.nameHere();
    const { bytes, wordStart, wordEnd, wordHash } = scanner;
    const length = wordEnd - wordStart;
    const hash = Math.imul(wordHash, 0x9e3779b1) >>> 4;
    const mask = slots.length - 1;
    let slot = (hash >> 4) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const index = slots[slot] - 1;
      const start = spans[index * 3];
      if (spans[index * 3 + 2] !== hash || spans[index * 3 + 1] - start !== length) continue;
      let i = 0;
      while (i < length && bytes[start + i] === bytes[wordStart + i]) i++;
      if (i === length) return ~index;
    }
    const count = this.named.push(undefined);
    spans[count * 3 - 3] = wordStart;
    spans[count * 3 - 2] = wordEnd;
    spans[count * 3 - 1] = hash;
    slots[slot] = count;
    if (count * 3 === spans.length) this.grow();
    return ~(count - 1);
  }

  /** Consumes the `%name` at `pos`, which is used as a value of `type`. */
  use(type: Type): Local {
    const { scanner } = this;
    const start = scanner.pos++;
    const key = this.keyHere();
    const entry = this.get(key);
    if (entry === undefined) return this.refer(key, this.builder.placeholder(type, scanner.base + start));
    if (entry.kind === 'block') throw scanner.error(`${this.spell(key)} is a block, not a value`, start);
    if (entry.type !== type) throw this.wrongType(key, entry.type, type, scanner.base + start);
    if (entry.id < 0) this.builder.usePlaceholder();
    return entry;
  }

  /** Consumes a `%name` that is used as a block. */
  useBlock(): BlockNode {
    const { scanner } = this;
    if (scanner.peek() !== Char.Percent) throw scanner.expected('the name of a block');
    const start = scanner.pos++;
    const key = this.keyHere();
    const entry = this.get(key) ?? this.refer(key, new BlockNode(scanner.base + start));
    if (entry.kind !== 'block') throw scanner.error(`${this.spell(key)} is a value, not a block`, start);
    return entry;
  }

  define(written: number, value: Local, position: number): void {
    const key = written < 0 && written !== UNNAMED ? written : this.takeNumber(written, position);
    const entry = this.get(key);
    if (entry !== undefined) {
      if (entry.kind === 'block' && entry.index < 0) {
        throw new IrError(`${this.spell(key)} is a value, not a block`, entry.position);
      }
      if (entry.kind === 'block' || !isPlaceholder(entry)) throw this.redefined(key, position);
      if (entry.type !== value.type) throw this.wrongType(key, value.type, entry.type, entry.position);
      entry.operands.push(value);
    }
    this.set(key, value);
  }

  defineBlock(written: number, position: number): BlockNode {
    const key = written < 0 && written !== UNNAMED ? written : this.takeNumber(written, position);
    const entry = this.get(key) ?? new BlockNode(position);
    if (entry.kind !== 'block' && isPlaceholder(entry)) {
      throw new IrError(`${this.spell(key)} is a block, not a value`, entry.position);
    }
    if (entry.kind !== 'block' || entry.index >= 0) throw this.redefined(key, position);
    this.set(key, entry);
    return entry;
  }

  /** Checks that all that was used has been defined. */
  finish(): void {
    for (const key of this.forward) {
      const entry = this.get(key);
      if (entry && entry.kind !== 'argument' && (entry.kind === 'block' ? entry.index : entry.id) < 0) {
        throw new IrError(`${this.spell(key)} is not defined`, entry.position);
      }
    }
  }

  private get(key: number): Entry {
    if (key < 0) return this.named[~key];
    return key < this.numbered.length ? this.numbered[key] : undefined;
  }

  private set(key: number, entry: Entry): void {
    if (key < 0) this.named[~key] = entry;
    else this.numbered[key] = entry;
  }

  private refer<T extends Entry>(key: number, entry: T): T {
    this.set(key, entry);
    this.forward.push(key);
    return entry;
  }

  /** Numbers may be skipped, but must rise. */
  private takeNumber(written: number, position: number): number {
    const number = written === UNNAMED ? this.nextNumber : written;
    if (number < this.nextNumber) {
      throw new IrError(`'%${number}' is out of order: the next number is ${this.nextNumber} or more`, position);
    }
    this.nextNumber = number + 1;
    return number;
  }

  private grow(): void {
    const slots = new Int32Array(this.slots.length * 4);
    const spans = new Int32Array(this.spans.length * 4);
    spans.set(this.spans);
    this.spans = spans;
    const mask = slots.length - 1;
    for (let index = 0; index < this.named.length; index++) {
      let slot = (spans[index * 3 + 2] >> 4) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = index + 1;
    }
    this.slots = slots;
  }

  private spell(key: number): string {
    const { spans } = this;
    return quote(`%${key < 0 ? byteString(this.scanner.bytes, spans[~key * 3], spans[~key * 3 + 1]) : key}`);
  }

  private redefined(key: number, position: number): IrError {
    return new IrError(`${this.spell(key)} is already defined`, position);
  }

  private wrongType(key: number, own: Type, used: Type, position: number): IrError {
    return new IrError(`${this.spell(key)} has type ${quoteType(own)}, but is used as ${quoteType(used)}`, position);
  }
}
