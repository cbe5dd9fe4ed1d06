import { Sink } from '../core/bytes/sink.js';

/** Orders strings by their last character first, descending, so that each follows the ones that end with it. */
export function compareTails(a: string, b: string): number {
  for (let i = a.length - 1, j = b.length - 1; i >= 0 && j >= 0; i--, j--) {
    const difference = b.charCodeAt(j) - a.charCodeAt(i);
    if (difference !== 0) return difference;
  }
  return b.length - a.length;
}

/** Below this many names, comparing them is quicker than counting their bytes. */
const FEW_NAMES = 24;
/** For a name that has no more bytes. It sorts last, after the names that end with it. */
const EXHAUSTED = 256;

/** Names end to end as bytes. With many thousands of them, visiting their strings out of order costs a cache miss each. */
class PackedNames {
  readonly bytes: Uint8Array;
  /** Name `i` runs from `starts[i]` to `starts[i + 1]`. */
  readonly starts: Int32Array;

  constructor(names: readonly string[]) {
    const text = new Sink(names.reduce((size, name) => size + name.length, 0));
    this.starts = new Int32Array(names.length + 1);
    for (let i = 0; i < names.length; i++) {
      text.text(names[i]);
      this.starts[i + 1] = text.length;
    }
    this.bytes = text.view();
  }

  /** What a name is sorted by, `depth` bytes before its last. */
  key(index: number, depth: number): number {
    const at = this.starts[index + 1] - 1 - depth;
    return at < this.starts[index] ? EXHAUSTED : 255 - this.bytes[at];
  }

  /** How many last bytes two names share, given that they share `known`. */
  sharedTail(a: number, b: number, known: number): number {
    const { bytes, starts } = this;
    const lastOfA = starts[a + 1] - 1;
    const lastOfB = starts[b + 1] - 1;
    const most = Math.min(lastOfA - starts[a], lastOfB - starts[b]);
    let depth = known;
    while (depth <= most && bytes[lastOfA - depth] === bytes[lastOfB - depth]) depth++;
    return depth;
  }

  precedes(a: number, b: number, known: number): boolean {
    const depth = this.sharedTail(a, b, known);
    return this.key(a, depth) < this.key(b, depth);
  }
}

/** Sorts a run of `order` whose names share `depth` last bytes. */
function sortFew(names: PackedNames, order: Int32Array, start: number, end: number, depth: number): void {
  for (let i = start + 1; i < end; i++) {
    const index = order[i];
    let at = i;
    for (; at > start && names.precedes(index, order[at - 1], depth); at--) order[at] = order[at - 1];
    order[at] = index;
  }
}

/** The indices of the names in the order of `compareTails`, by a radix sort from the last byte. */
function sortByTails(names: PackedNames): Int32Array {
  const total = names.starts.length - 1;
  const order = new Int32Array(total);
  for (let i = 0; i < total; i++) order[i] = i;
  if (total < FEW_NAMES) {
    sortFew(names, order, 0, total, 0);
    return order;
  }
  const [moved, keys, places] = [new Int32Array(total), new Int16Array(total), new Int32Array(EXHAUSTED + 1)];
  /** Triples: the start and the end of a run of `order`, and how many last bytes its names share. */
  const runs = [0, total, 0];
  while (runs.length > 0) {
    const [start, end, depth] = runs.splice(-3);
    if (end - start < FEW_NAMES) {
      sortFew(names, order, start, end, depth);
      continue;
    }
    places.fill(0);
    for (let i = start; i < end; i++) {
      keys[i] = names.key(order[i], depth);
      places[keys[i]]++;
    }
    for (let key = 0, place = start; key <= EXHAUSTED; key++) {
      const count = places[key];
      if (count > 1 && key !== EXHAUSTED) runs.push(place, place + count, depth + 1);
      places[key] = place;
      place += count;
    }
    for (let i = start; i < end; i++) moved[places[keys[i]]++] = order[i];
    order.set(moved.subarray(start, end), start);
  }
  return order;
}

/** A SHT_STRTAB of byte strings in which a name that ends another shares its bytes, laid out as LLVM's assembler does. */
export class TailMergedStrings {
  readonly bytes: Uint8Array;
  /** Of each name, in the order in which they were given. */
  readonly offsets: Uint32Array;
  private byName: Map<string, number> | undefined = undefined;

  /** `names` may repeat. */
  constructor(private readonly names: readonly string[]) {
    const packed = new PackedNames(names);
    const { bytes, starts } = packed;
    const order = sortByTails(packed);
    const sink = new Sink(bytes.length + names.length + 1);
    sink.u8(0);
    this.offsets = new Uint32Array(names.length);
    for (let i = 0; i < order.length; i++) {
      const index = order[i];
      const length = starts[index + 1] - starts[index];
      if (length === 0) break;
      if (i === 0 || packed.sharedTail(order[i - 1], index, 0) < length) {
        sink.copy(bytes, starts[index], starts[index + 1]);
        sink.u8(0);
      }
      this.offsets[index] = sink.length - 1 - length;
    }
    this.bytes = sink.view();
  }

  offsetOf(name: string): number {
    this.byName ??= new Map(this.names.map((each, index) => [each, this.offsets[index]])).set('', 0);
    const offset = this.byName.get(name);
    if (offset === undefined) throw new Error(`'${name}' is not in the string table`);
    return offset;
  }
}
