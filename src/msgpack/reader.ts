import { InputError } from '../core/errors.js';
import { mixHash } from '../core/text/scanner.js';
import { byteString } from '../core/text/text.js';
import { exactInteger, Float, MAX_DEPTH, Marker, type MsgpackMap, type MsgpackValue } from './value.js';

const CACHE_SIZE = 1024;
const NOTHING: ReadonlySet<MsgpackValue> = new Set();

interface SharedValue {
  readonly start: number;
  readonly length: number;
  readonly value: MsgpackValue;
}

/** Throws an `InputError` for damaged input. Bytes after the first value are ignored, since notes are padded. */
export const decodeMsgpack = (bytes: Uint8Array): MsgpackValue => new MsgpackReader().decode(bytes);

/**
 * Reads in time and memory proportional to the input, whatever sizes it claims.
 * It remembers a document's short strings, which are nearly all repeated keys.
 */
export class MsgpackReader {
  private bytes: Uint8Array = new Uint8Array(0);
  private words: DataView = new DataView(this.bytes.buffer);
  private pos = 0;
  private readonly recentStrings = new Array<string>(CACHE_SIZE).fill('');
  /** Where each was first met in this document, or 0. */
  private readonly recentStarts = new Uint32Array(CACHE_SIZE);
  private readonly sharedValues = new Map<number, SharedValue>();
  private lastShared: SharedValue | undefined = undefined;

  /**
   * A map entry whose key is among `unwanted` is left out, at a fraction of the cost of reading it.
   * Under the key `shared`, values with the same bytes are read once, and are one object.
   */
  constructor(
    private readonly unwanted: ReadonlySet<MsgpackValue> = NOTHING,
    private readonly shared?: string,
  ) {}

  decode(bytes: Uint8Array): MsgpackValue {
    this.bytes = bytes;
    this.words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.recentStarts.fill(0);
    this.sharedValues.clear();
    this.lastShared = undefined;
    this.pos = 0;
    return this.value(0);
  }

  private value(depth: number): MsgpackValue {
    const marker = this.bytes[this.take(1)];
    if (marker < Marker.FixMap) return marker;
    if (marker < Marker.FixArray) return this.map(marker & 15, depth);
    if (marker < Marker.FixString) return this.array(marker & 15, depth);
    if (marker < Marker.Nil) return this.shortString(marker & 31);
    if (marker >= Marker.NegativeFixInt) return marker - 256;
    switch (marker) {
      case Marker.Nil:
        return null;
      case Marker.False:
      case Marker.True:
        return marker === Marker.True;
      case Marker.Uint8:
      case Marker.Uint16:
      case Marker.Uint32:
        return this.unsigned(1 << (marker - Marker.Uint8));
      case Marker.Int8:
      case Marker.Int16:
      case Marker.Int32:
        return this.signed(1 << (marker - Marker.Int8));
      case Marker.Uint64:
        return exactInteger(this.view(8).getBigUint64(0));
      case Marker.Int64:
        return exactInteger(this.view(8).getBigInt64(0));
      case Marker.Float32:
        return new Float(this.view(4).getFloat32(0));
      case Marker.Float64:
        return new Float(this.view(8).getFloat64(0));
      case Marker.String8:
      case Marker.String16:
      case Marker.String32:
        return byteString(this.sized(1 << (marker - Marker.String8)));
      case Marker.Binary8:
      case Marker.Binary16:
      case Marker.Binary32:
        return this.sized(1 << (marker - Marker.Binary8));
      case Marker.Array16:
      case Marker.Array32:
        return this.array(this.unsigned(2 << (marker - Marker.Array16)), depth);
      case Marker.Map16:
      case Marker.Map32:
        return this.map(this.unsigned(2 << (marker - Marker.Map16)), depth);
      default:
        throw this.damaged(`unsupported type 0x${marker.toString(16)}`, this.pos - 1);
    }
  }

  private array(count: number, depth: number): MsgpackValue[] {
    this.checkDepth(depth);
    const items: MsgpackValue[] = [];
    while (items.length < count) items.push(this.value(depth + 1));
    return items;
  }

  private map(count: number, depth: number): MsgpackMap {
    this.checkDepth(depth);
    const map: MsgpackMap = new Map();
    for (let left = count; left > 0; left--) {
      const key = this.value(depth + 1);
      if (this.unwanted.has(key)) this.skip(depth + 1);
      else map.set(key, key === this.shared ? this.sharedValue(depth + 1) : this.value(depth + 1));
    }
    return map;
  }

  private sharedValue(depth: number): MsgpackValue {
    const start = this.pos;
    // A value says where it ends, so one that starts with all the bytes of the last is the same.
    let shared = this.lastShared;
    if (!shared || !this.isAgain(shared, start)) {
      this.skip(depth);
      const hash = this.hashOf(start, this.pos);
      shared = this.sharedValues.get(hash);
      if (!shared || !this.isAgain(shared, start)) {
        this.pos = start;
        const value = this.value(depth);
        shared = { start, length: this.pos - start, value };
        this.sharedValues.set(hash, shared);
      }
    }
    this.lastShared = shared;
    this.pos = start + shared.length;
    return shared.value;
  }

  private isAgain({ start, length }: SharedValue, at: number): boolean {
    return at + length <= this.bytes.length && this.repeats(start, at, length);
  }

  private hashOf(start: number, end: number): number {
    const { words } = this;
    let hash = end - start;
    for (let at = start; at + 4 <= end; at += 4) hash = mixHash(hash, words.getInt32(at, true));
    return hash;
  }

  /** The short forms, which are nearly all, are passed over without a check each: `take` makes it afterwards. */
  private skip(depth: number): void {
    const { bytes } = this;
    let { pos } = this;
    for (let left = 1; left > 0; left--) {
      const marker = pos < bytes.length ? bytes[pos] : Marker.Nil;
      if (marker < Marker.Nil) {
        pos++;
        if (marker >= Marker.FixString) pos += marker & 31;
        else if (marker >= Marker.FixArray) left += marker & 15;
        else if (marker >= Marker.FixMap) left += 2 * (marker & 15);
      } else if (marker === Marker.Array16) {
        this.take(pos + 1 - this.pos);
        left += this.unsigned(2);
        pos = this.pos;
      } else {
        this.take(pos - this.pos);
        this.value(depth);
        pos = this.pos;
      }
    }
    this.take(pos - this.pos);
  }

  private shortString(length: number): string {
    const { bytes, recentStrings, recentStarts } = this;
    const start = this.take(length);
    if (length === 0) return '';
    // The second character tells `.sgpr_count` from `.vgpr_count`.
    const sample =
      bytes[start + Math.min(1, length - 1)] * 131 + bytes[start + (length >> 1)] * 11 + bytes[start + length - 1] * 5;
    const slot = (length * 37 + sample) % CACHE_SIZE;
    const known = recentStrings[slot].length === length ? recentStarts[slot] : 0;
    if (known === 0 || !this.repeats(known, start, length)) {
      recentStrings[slot] = byteString(bytes, start, start + length);
      recentStarts[slot] = start;
    }
    return recentStrings[slot];
  }

  /** Compares four bytes at a time. The last four may overlap those before. */
  private repeats(earlier: number, start: number, length: number): boolean {
    const { words } = this;
    const last = length - 4;
    for (let i = 0; i < last; i += 4)
      if (words.getInt32(earlier + i, true) !== words.getInt32(start + i, true)) return false;
    return last >= 0 && words.getInt32(earlier + last, true) === words.getInt32(start + last, true);
  }

  /** Bytes that follow their own count. */
  private sized(countSize: number): Uint8Array {
    return this.bytes.subarray(this.take(this.unsigned(countSize)), this.pos);
  }

  private unsigned(size: number): number {
    let value = 0;
    for (let at = this.take(size); at < this.pos; at++) value = value * 256 + this.bytes[at];
    return value;
  }

  private signed(size: number): number {
    const unused = 32 - 8 * size;
    return (this.unsigned(size) << unused) >> unused;
  }

  private view(size: number): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset + this.take(size), size);
  }

  /** Consumes `size` bytes, and returns where they start. */
  private take(size: number): number {
    const start = this.pos;
    if (size > this.bytes.length - start) throw this.damaged('the data ends inside a value', start);
    this.pos = start + size;
    return start;
  }

  private checkDepth(depth: number): void {
    if (depth >= MAX_DEPTH) throw this.damaged(`values nest more than ${MAX_DEPTH} deep`, this.pos);
  }

  private damaged(cause: string, offset: number): InputError {
    return new InputError(`invalid MessagePack at byte ${offset}: ${cause}`);
  }
}
