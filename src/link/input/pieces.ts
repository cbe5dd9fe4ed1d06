import type { Chunk } from '../layout/chunk.js';

/** The parts of an input section that are kept, dropped or shared one by one: strings, constants or frame records. */
export class Pieces {
  /** Set when the pieces are placed. */
  container!: Chunk;
  /** By piece, within `container`. */
  readonly outputOffsets: Float64Array;
  readonly kept: Uint8Array;

  /** `starts` ascends from 0. */
  constructor(
    readonly data: Uint8Array,
    readonly starts: readonly number[],
  ) {
    this.outputOffsets = new Float64Array(starts.length);
    this.kept = new Uint8Array(starts.length).fill(1);
  }

  get count(): number {
    return this.starts.length;
  }

  end(index: number): number {
    return index + 1 < this.count ? this.starts[index + 1] : this.data.length;
  }

  bytes(index: number): Uint8Array {
    return this.data.subarray(this.starts[index], this.end(index));
  }

  /** The piece that holds `offset`, or the nearest one. */
  indexAt(offset: number): number {
    let low = 0;
    for (let high = this.count; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low;
  }

  keeps(offset: number): boolean {
    return this.kept[this.indexAt(offset)] === 1;
  }

  addressOf(offset: number): number {
    const index = this.indexAt(offset);
    return this.container.addressOf(this.outputOffsets[index] + offset - this.starts[index]);
  }
}
