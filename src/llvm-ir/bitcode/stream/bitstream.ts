/** LLVM's bitstream: nested blocks of records, which abbreviations in the stream say how to decode. */
import { byteStringBytes } from '../../../core/text/text.js';
import { MOST_OPERANDS } from '../../limits.js';
import { IrError } from '../../module.js';
import { BitRecord, damaged } from './record.js';

enum Encoding {
  Literal = 0,
  Fixed = 1,
  Variable = 2,
  Array = 3,
  Char6 = 4,
  Blob = 5,
}

interface Field {
  readonly encoding: Encoding;
  /** The width, or the low half of a literal. */
  readonly value: number;
  readonly high: number;
}

type Abbreviation = readonly Field[];

enum Builtin {
  EndBlock = 0,
  EnterBlock = 1,
  DefineAbbreviation = 2,
  Unabbreviated = 3,
  FirstDefined = 4,
}

export enum Entry {
  End,
  Block,
  Record,
}

/** A block that has been stepped over. Its bounds are in bits. */
export interface BlockSpan {
  readonly id: number;
  readonly abbreviationWidth: number;
  readonly start: number;
  readonly end: number;
}

const BLOCK_INFO = 0;
const SET_BLOCK_ID = 1;
const CHAR6 = byteStringBytes('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._');
/** Literals take no bits in a record, so without this a small file could hold a vast number of operands. */
const MOST_FIELDS = 256;

export class Bitstream {
  readonly words: Int32Array;
  readonly bytes: Uint8Array;
  /** By block id, the abbreviations that every such block starts with. */
  readonly shared = new Map<number, Abbreviation[]>();

  /** `base` is the position of the first byte. */
  constructor(
    bytes: Uint8Array,
    readonly base: number,
  ) {
    this.words = new Int32Array((bytes.length >>> 2) + 2);
    this.bytes = new Uint8Array(this.words.buffer, 0, bytes.length);
    this.bytes.set(bytes);
  }

  /** What follows the magic number. */
  top(): BlockReader {
    return this.open({ id: -1, abbreviationWidth: 2, start: 32, end: this.bytes.length * 8 });
  }

  open(span: BlockSpan): BlockReader {
    return new BlockReader(this, span);
  }

  /** The records of a block whose inner blocks do not matter. Each is valid until the next. */
  *records(span: BlockSpan): Generator<BitRecord> {
    const reader = this.open(span);
    while (reader.nextRecord()) yield reader.record;
  }

  positionOf(bit: number): number {
    return this.base + (bit >>> 3);
  }
}

/** A cursor in one block. It steps over inner blocks, which can be opened then or later. */
export class BlockReader {
  readonly record = new BitRecord();
  /** The inner block that `next` last stepped over. */
  block: BlockSpan;
  private readonly words: Int32Array;
  private readonly end: number;
  private readonly width: number;
  private bit: number;
  private abbreviations: Abbreviation[];
  /** The upper half of the number that was last read as a variable-width one. */
  private high = 0;

  constructor(
    private readonly stream: Bitstream,
    span: BlockSpan,
  ) {
    this.block = span;
    this.words = stream.words;
    this.bit = span.start;
    this.end = span.end;
    this.width = span.abbreviationWidth;
    this.abbreviations = stream.shared.get(span.id)?.slice() ?? [];
  }

  get bitsLeft(): number {
    return this.end - this.bit;
  }

  next(): Entry {
    for (;;) {
      this.record.position = this.stream.positionOf(this.bit);
      const id = this.fixed(this.width);
      if (id >= Builtin.Unabbreviated) {
        this.readRecord(id);
        return Entry.Record;
      }
      if (id === Builtin.EndBlock) return Entry.End;
      if (id === Builtin.DefineAbbreviation) this.abbreviations.push(this.readAbbreviation());
      else {
        this.stepOverBlock();
        if (this.block.id !== BLOCK_INFO) return Entry.Block;
        this.stream.open(this.block).readBlockInfo();
      }
    }
  }

  /** Passes inner blocks by, and returns false at the end. */
  nextRecord(): boolean {
    let entry = this.next();
    while (entry === Entry.Block) entry = this.next();
    return entry === Entry.Record;
  }

  /** A variable-width number that must fit in 31 bits. */
  count(width: number): number {
    const value = this.variable(width);
    if (value < 0 || this.high !== 0) throw this.damaged('a count is too large');
    return value;
  }

  /** Up to 32 bits, as an int32. */
  private fixed(width: number): number {
    const { bit, words } = this;
    if (bit + width > this.end) throw this.damaged('a block ends too soon');
    this.bit = bit + width;
    const shift = bit & 31;
    let value = words[bit >>> 5] >>> shift;
    if (shift + width > 32) value |= words[(bit >>> 5) + 1] << (32 - shift);
    return width === 32 ? value | 0 : value & ~(-1 << width);
  }

  /** Returns the lower half, and leaves the upper one in `high`. */
  private variable(width: number): number {
    const more = 1 << (width - 1);
    let chunk = this.fixed(width);
    this.high = 0;
    if ((chunk & more) === 0) return chunk;
    let low = chunk & ~more;
    let high = 0;
    for (let shift = width - 1; (chunk & more) !== 0; shift += width - 1) {
      if (shift >= 64) throw this.damaged('a number has more than 64 bits');
      chunk = this.fixed(width);
      const bits = chunk & ~more;
      if (shift >= 32) high |= bits << (shift - 32);
      else {
        low |= bits << shift;
        high |= bits >>> (32 - shift);
      }
    }
    this.high = high;
    return low;
  }

  private alignToWord(): void {
    this.bit += -this.bit & 31;
  }

  private stepOverBlock(): void {
    const id = this.count(8);
    const abbreviationWidth = this.count(4);
    if (abbreviationWidth < 2 || abbreviationWidth > 31) throw this.damaged("a block's header is invalid");
    this.alignToWord();
    const bits = (this.fixed(32) >>> 0) * 32;
    if (bits > this.bitsLeft) throw this.damaged('a block is cut short');
    this.block = { id, abbreviationWidth, start: this.bit, end: this.bit + bits };
    this.bit += bits;
  }

  private readBlockInfo(): void {
    const { shared } = this.stream;
    let target: Abbreviation[] | undefined;
    for (let id = this.fixed(this.width); id !== Builtin.EndBlock; id = this.fixed(this.width)) {
      if (id === Builtin.DefineAbbreviation && target && target.length < MOST_FIELDS) {
        target.push(this.readAbbreviation());
        continue;
      }
      if (id !== Builtin.Unabbreviated) throw this.damaged('the block of shared abbreviations is invalid');
      this.readRecord(id);
      if (this.record.code !== SET_BLOCK_ID) continue;
      target = shared.get(this.record.at(0)) ?? [];
      shared.set(this.record.at(0), target);
    }
  }

  private readField(): Field {
    if (this.fixed(1) === 1) return { encoding: Encoding.Literal, value: this.variable(8), high: this.high };
    const encoding: Encoding = this.fixed(3);
    const hasWidth = encoding === Encoding.Fixed || encoding === Encoding.Variable;
    const value = hasWidth ? this.count(5) : 0;
    if (
      encoding < Encoding.Fixed ||
      encoding > Encoding.Blob ||
      value > 32 ||
      (encoding === Encoding.Variable && value === 1)
    ) {
      throw this.damaged('an abbreviation is invalid');
    }
    return { encoding: hasWidth && value === 0 ? Encoding.Literal : encoding, value, high: 0 };
  }

  private readAbbreviation(): Abbreviation {
    const count = this.count(5);
    if (count === 0 || count > MOST_FIELDS) throw this.damaged('an abbreviation is invalid');
    const fields = Array.from({ length: count }, () => this.readField());
    // The code comes first. An array is followed only by its element, and a blob by nothing.
    const isMisplaced = ({ encoding }: Field, at: number): boolean =>
      encoding === Encoding.Array
        ? at === 0 || at !== count - 2 || fields[at + 1].encoding === Encoding.Blob
        : encoding === Encoding.Blob && (at === 0 || at !== count - 1);
    if (fields.some(isMisplaced)) throw this.damaged('an abbreviation is invalid');
    return fields;
  }

  private scalar(field: Field): number {
    if (field.encoding === Encoding.Variable) return this.variable(field.value);
    this.high = field.high;
    if (field.encoding === Encoding.Fixed) return this.fixed(field.value);
    return field.encoding === Encoding.Literal ? field.value : CHAR6[this.fixed(6)];
  }

  private operandCount(most = this.bitsLeft): number {
    const count = this.count(6);
    if (count > most) throw this.damaged('a record is longer than its block');
    if (count > MOST_OPERANDS)
      throw new IrError(`a record may have at most ${MOST_OPERANDS} operands`, this.record.position);
    return count;
  }

  private readRecord(id: number): void {
    const { record } = this;
    const { low, high } = record;
    let length = 0;
    record.blob = undefined;
    if (id === Builtin.Unabbreviated) {
      record.code = this.count(6);
      for (const count = this.operandCount(); length < count; length++) {
        low[length] = this.variable(6);
        high[length] = this.high;
      }
      record.length = length;
      return;
    }
    const fields = this.abbreviations[id - Builtin.FirstDefined];
    if (!fields) throw this.damaged(`there is no abbreviation ${id}`);
    record.code = this.scalar(fields[0]);
    for (let at = 1; at < fields.length; at++) {
      let field = fields[at];
      let end = length + 1;
      if (field.encoding === Encoding.Blob) {
        record.blob = this.readBlob();
        break;
      }
      if (field.encoding === Encoding.Array) {
        field = fields[++at];
        end = length + this.operandCount(field.encoding === Encoding.Literal ? MOST_FIELDS : this.bitsLeft);
      }
      for (; length < end; length++) {
        low[length] = this.scalar(field);
        high[length] = this.high;
      }
    }
    record.length = length;
  }

  private readBlob(): Uint8Array {
    const size = this.count(6);
    this.alignToWord();
    if (size * 8 > this.bitsLeft) throw this.damaged('a record is longer than its block');
    const start = this.bit >>> 3;
    this.bit += size * 8;
    this.alignToWord();
    return this.stream.bytes.subarray(start, start + size);
  }

  private damaged(what: string): IrError {
    return damaged(what, this.stream.positionOf(this.bit));
  }
}
