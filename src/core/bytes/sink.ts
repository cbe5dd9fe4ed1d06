import { Char } from '../text/chars.js';

const encoder = new TextEncoder();
/** A buffer of this size costs more to make than to fill, so it grows in longer strides. */
const SMALL = 4096;

/** A growing buffer for binary or text output. Integers are little-endian. */
export class Sink {
  bytes: Uint8Array;
  length = 0;

  constructor(capacity = 64) {
    this.bytes = new Uint8Array(capacity);
  }

  /** What has been written, without a copy. */
  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  u8(value: number): void {
    if (this.length >= this.bytes.length) this.grow(1);
    this.bytes[this.length++] = value;
  }

  u16(value: number): void {
    this.u8(value);
    this.u8(value >> 8);
  }

  u32(value: number): void {
    if (this.length + 4 > this.bytes.length) this.grow(4);
    const { bytes, length } = this;
    bytes[length] = value;
    bytes[length + 1] = value >> 8;
    bytes[length + 2] = value >> 16;
    bytes[length + 3] = value >> 24;
    this.length = length + 4;
  }

  /** A safe integer; a negative one is written in two's complement. */
  u64(value: number): void {
    this.u32(value | 0);
    this.u32((value | 0) === value ? value >> 31 : Math.floor(value / 2 ** 32));
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** A part of `from`. For a short run, a loop is faster than making a view. */
  copy(from: Uint8Array, start: number, end: number): void {
    if (end - start > 64) {
      this.append(from.subarray(start, end));
      return;
    }
    this.reserve(end - start);
    const { bytes } = this;
    let { length } = this;
    for (let i = start; i < end; i++) bytes[length++] = from[i];
    this.length = length;
  }

  fill(byte: number, count: number): void {
    if (count === 0) return;
    this.reserve(count);
    this.bytes.fill(byte, this.length, this.length + count);
    this.length += count;
  }

  /** Pads with zeros to a multiple of `alignment`. */
  align(alignment: number): void {
    this.fill(0, (alignment - (this.length % alignment)) % alignment);
  }

  /** ASCII, or a byte string. */
  text(text: string): void {
    this.reserve(text.length);
    const { bytes, length } = this;
    for (let i = 0; i < text.length; i++) bytes[length + i] = text.charCodeAt(i);
    this.length = length + text.length;
  }

  /** `text` for more than a word's worth, where it is nearly always ASCII. */
  longText(text: string): void {
    this.reserve(text.length);
    const { read } = encoder.encodeInto(text, this.bytes.subarray(this.length, this.length + text.length));
    if (read === text.length) this.length += read;
    else this.text(text);
  }

  decimal(value: number): void {
    if ((value & 0x3fffffff) !== value) {
      this.text(String(value));
      return;
    }
    let count = 1;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) count++;
    this.reserve(count);
    const { bytes, length } = this;
    for (let i = count - 1, rest = value; i >= 0; i--, rest = (rest / 10) | 0)
      bytes[length + i] = Char.Zero + (rest % 10);
    this.length = length + count;
  }

  /** The low 32 bits of `value` as at least `width` digits, with no prefix. */
  hex(value: number, width = 1, digits = '0123456789abcdef'): void {
    const count = Math.max(width, (35 - Math.clz32(value)) >> 2);
    this.reserve(count);
    const { bytes, length } = this;
    for (let i = count - 1, rest = value; i >= 0; i--, rest >>>= 4) bytes[length + i] = digits.charCodeAt(rest & 15);
    this.length = length + count;
  }

  private grow(count: number): void {
    const larger = new Uint8Array(
      Math.max(this.length + count, this.bytes.length * (this.bytes.length < SMALL ? 8 : 2)),
    );
    // A view of a short buffer would move it out of the heap.
    larger.set(this.bytes.length < SMALL ? this.bytes : this.view());
    this.bytes = larger;
  }
}
