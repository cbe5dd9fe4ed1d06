import { Sink } from './sink.js';

/** The most that a store may pass the end of what it writes. */
export const SLACK = 8;

/** A sink that is also written several bytes to a store. */
export class WideSink extends Sink {
  private viewed = this.bytes;
  private wide = new DataView(this.bytes.buffer);

  /** `copy`, four bytes at a time. `from` must go on for three bytes past `end`. */
  move(from: DataView, start: number, end: number): void {
    const to = this.room(end - start);
    const shift = this.length - start;
    for (let at = start; at < end; at += 4) to.setInt32(at + shift, from.getInt32(at, true), true);
    this.length = end + shift;
  }

  /** A view of the bytes, with room for `count` more and for a store that passes them. */
  room(count: number): DataView {
    this.reserve(count + SLACK);
    if (this.viewed !== this.bytes) {
      this.viewed = this.bytes;
      this.wide = new DataView(this.bytes.buffer);
    }
    return this.wide;
  }
}
