/** A register that is reused soon makes one computation wait for another that could have run beside it. */
import type { Segments } from './segments.js';

/** In positions, of which an instruction has two. */
const SOON = 48;

/** By register, the first segment of the bundle that got it last. Bundles of one width come in the order of their starts. */
export class RecentUses {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  add(first: number, columns: readonly Segments[]): void {
    const { starts, ends } = this;
    while (starts.length < first + columns.length) ends[starts.push(0) - 1] = -SOON;
    for (let i = 0; i < columns.length; i++) {
      if (columns[i].length === 0) continue;
      starts[first + i] = columns[i][0];
      ends[first + i] = columns[i][1];
    }
  }

  has(index: number, position: number): boolean {
    return index < this.starts.length && this.starts[index] <= position && position < this.ends[index] + SOON;
  }

  /** A register whose last reader writes its result at a position. Negative if there is none. */
  endingAt(position: number): number {
    return this.ends.indexOf(position);
  }
}
