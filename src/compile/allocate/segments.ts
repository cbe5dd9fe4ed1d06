import { alignUp } from '../../core/numbers.js';

/**
 * Triples of a start, an end and a value, in order and apart. Two words may share a register where their values are
 * equal, which is so if one is a copy of the other.
 */
export type Segments = number[];

/** Adds a triple that starts no earlier than the last. It joins that if they touch and have one value, or else yields. */
export function append(segments: Segments, start: number, end: number, value: number): void {
  const last = segments.length - 3;
  const reach = last < 0 ? -1 : segments[last + 1];
  if (end <= reach) return;
  if (reach >= start && segments[last + 2] === value) segments[last + 1] = end;
  else segments.push(Math.max(start, reach), end, value);
}

export function normalized(segments: Segments): Segments {
  const order: number[] = [];
  for (let at = 0; at < segments.length; at += 3) order.push(at);
  order.sort((a, b) => segments[a] - segments[b]);
  const result: Segments = [];
  for (const at of order) append(result, segments[at], segments[at + 1], segments[at + 2]);
  return result;
}

/** The first triple that ends after a position. */
export function firstEndingAfter(segments: Segments, position: number): number {
  let low = 0;
  for (let high = (segments.length / 3) | 0; low < high; ) {
    const middle = (low + high) >> 1;
    if (segments[3 * middle + 1] > position) high = middle;
    else low = middle + 1;
  }
  return 3 * low;
}

export function interfere(a: Segments, b: Segments): boolean {
  if (a.length > b.length) return interfere(b, a);
  for (let i = 0; i < a.length; i += 3) {
    for (let j = firstEndingAfter(b, a[i]); j < b.length && b[j] < a[i + 1]; j += 3)
      if (a[i + 2] !== b[j + 2]) return true;
  }
  return false;
}

/** Adds triples to a list. Those that overlap become one. */
export function occupy(into: Segments, added: Segments): void {
  for (let i = 0; i < added.length; i += 3) {
    let start = added[i];
    let end = added[i + 1];
    if (into.length === 0 || into[into.length - 2] <= start) {
      into.push(start, end, added[i + 2]);
      continue;
    }
    const first = firstEndingAfter(into, start);
    let last = first;
    for (; last < into.length && into[last] < end; last += 3) {
      start = Math.min(start, into[last]);
      end = Math.max(end, into[last + 1]);
    }
    into.splice(first, last - first, start, end, added[i + 2]);
  }
}

/** No file has more registers. Among more spill slots than this, only the last are tried. */
const MOST_TRIED = 512;

/** A row of places, such as registers or spill slots, each with the ranges in which it is taken. */
export class Places {
  private readonly taken: Segments[] = [];
  /** By place, the range that last stood in the way. It usually stands in the next bundle's way too. */
  private readonly busyFrom: number[] = [];
  private readonly busyUntil: number[] = [];

  take(place: number, segments: Segments): void {
    while (this.taken.length <= place) {
      this.taken.push([]);
      this.busyFrom.push(0);
      this.busyUntil.push(0);
    }
    occupy(this.taken[place], segments);
  }

  takeAll(first: number, columns: readonly Segments[]): void {
    for (let i = 0; i < columns.length; i++) this.take(first + i, columns[i]);
  }

  fits(first: number, columns: readonly Segments[]): boolean {
    const { busyFrom, busyUntil } = this;
    for (let i = 0; i < columns.length && first + i < this.taken.length; i++) {
      const column = columns[i];
      const place = first + i;
      if (column.length > 0 && column[0] < busyUntil[place] && column[1] > busyFrom[place]) return false;
      const taken = this.taken[place];
      for (let at = 0; at < column.length && taken.length > 0 && column[at] < taken[taken.length - 2]; at += 3) {
        const next = firstEndingAfter(taken, column[at]);
        if (taken[next] >= column[at + 1]) continue;
        busyFrom[place] = taken[next];
        busyUntil[place] = taken[next + 1];
        return false;
      }
    }
    return true;
  }

  /** Negative if there is no room below `end`. */
  firstFit(columns: readonly Segments[], alignment: number, end: number): number {
    const start = alignUp(Math.max(this.taken.length - MOST_TRIED, 0), alignment);
    for (let first = start; first + columns.length <= end; first += alignment)
      if (this.fits(first, columns)) return first;
    return -1;
  }
}
