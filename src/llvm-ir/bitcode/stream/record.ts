import { byteString } from '../../../core/text/text.js';
import { IrError } from '../../module.js';

export const damaged = (what: string, position: number): IrError =>
  new IrError(`the bitcode is damaged: ${what}`, position);

/** A record of the bitstream. Operands have 64 bits, and are held as halves so that the usual ones stay small integers. */
export class BitRecord {
  code = 0;
  length = 0;
  position = 0;
  low: number[] = [];
  high: number[] = [];
  blob: Uint8Array | undefined = undefined;

  /** An operand, which is exact up to 2^53. */
  at(index: number): number {
    if (index >= this.length) throw this.damaged(`a record with code ${this.code} is too short`);
    const high = this.high[index];
    return high === 0 ? this.low[index] >>> 0 : (high >>> 0) * 2 ** 32 + (this.low[index] >>> 0);
  }

  /** An operand that earlier versions leave out, or zero. */
  optional(index: number): number {
    return index < this.length ? this.at(index) : 0;
  }

  bigAt(index: number): bigint {
    const value = this.at(index);
    if (value <= Number.MAX_SAFE_INTEGER) return BigInt(value);
    return (BigInt(this.high[index] >>> 0) << 32n) | BigInt(this.low[index] >>> 0);
  }

  /** An operand whose lowest bit is its sign. It is exact up to 2^52. */
  signedAt(index: number): number {
    const value = this.at(index);
    return value % 2 === 0 ? value / 2 : (1 - value) / 2;
  }

  /** The same, exactly. A negative zero stands for the least value, whose magnitude does not fit. */
  bigSignedAt(index: number): bigint {
    const value = this.bigAt(index);
    return value === 1n ? -(2n ** 63n) : (value & 1n) === 0n ? value >> 1n : -(value >> 1n);
  }

  /** The bits of an integer that takes several signed operands, the least significant first. */
  wideAt(start: number, count: number): bigint {
    let bits = 0n;
    for (let i = count - 1; i >= 0; i--) bits = (bits << 64n) | BigInt.asUintN(64, this.bigSignedAt(start + i));
    return bits;
  }

  /** The entry of `table` that an operand selects. */
  pick<T>(index: number, table: ArrayLike<T | undefined>, what: string): T {
    const number = this.at(index);
    const entry = table[number];
    if (entry === undefined) throw this.damaged(`there is no ${what} ${number}`);
    return entry;
  }

  /** The operands from `start` on. */
  rest(start: number): number[] {
    const numbers: number[] = [];
    for (let i = start; i < this.length; i++) numbers.push(this.at(i));
    return numbers;
  }

  /** A byte string with one operand for each byte. */
  text(start = 0, end = this.length): string {
    if (end > start) this.at(end - 1);
    return byteString(new Uint8Array(this.low.slice(start, end)));
  }

  /** The reader reuses its record, so one that is to be kept must be copied. */
  copy(): BitRecord {
    const copy = new BitRecord();
    copy.code = this.code;
    copy.length = this.length;
    copy.position = this.position;
    copy.low = this.low.slice(0, this.length);
    copy.high = this.high.slice(0, this.length);
    copy.blob = this.blob;
    return copy;
  }

  damaged(what: string): IrError {
    return damaged(what, this.position);
  }
}
