import { Sink } from '../bytes/sink.js';
import { IntList } from '../collections/int-list.js';
import { mixHash, type Scanner } from './scanner.js';
import { byteString } from './text.js';

export const NO_NAME = -1;

/** The hash that `Scanner.word` gives `name`. */
export function hashOf(name: string): number {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = mixHash(hash, name.charCodeAt(i));
  return hash;
}

/** Names that count up, such as labels, get neighbouring buckets, so a large table seldom misses the CPU's cache. */
const bucketOf = (hash: number, buckets: Int32Array): number => (hash ^ (hash >>> 16)) & (buckets.length - 1);

/** Four bytes at a time, since Node 20 checks and loads each typed array again on every turn of a loop. */
function copyRun(to: Uint8Array, i: number, from: Uint8Array, j: number, length: number): void {
  const end = i + length;
  for (; i + 3 < end; i += 4, j += 4) {
    to[i] = from[j];
    to[i + 1] = from[j + 1];
    to[i + 2] = from[j + 2];
    to[i + 3] = from[j + 3];
  }
  for (; i < end; i++, j++) to[i] = from[j];
}

/** Four bytes at a time, as `copyRun`. */
function sameRuns(a: Uint8Array, i: number, b: Uint8Array, j: number, length: number): boolean {
  const end = i + length;
  for (; i + 3 < end; i += 4, j += 4) {
    if ((a[i] ^ b[j]) | (a[i + 1] ^ b[j + 1]) | (a[i + 2] ^ b[j + 2]) | (a[i + 3] ^ b[j + 3])) return false;
  }
  for (; i < end; i++, j++) if (a[i] !== b[j]) return false;
  return true;
}

/** The fields of a name's row. */
enum Row {
  Hash,
  /** The ID of the name before it in its bucket, plus one. */
  Next,
  /** Of its bytes in `spellings`. */
  Start,
  Length,
  Size,
}

/** Gives byte strings the IDs 0, 1, 2 and so on. It finds and adds a scanned word without making a string of it. */
export class NameIndex {
  size = 0;
  /** The ID of each bucket's newest name, plus one. */
  private buckets = new Int32Array(16);
  private readonly rows = new IntList();
  private readonly spellings = new Sink();

  /** The ID of the word that `scanner` scanned last, or `NO_NAME`. */
  findWord({ bytes, wordStart, wordEnd, wordHash }: Scanner): number {
    const { buckets } = this;
    const rows = this.rows.items;
    const length = wordEnd - wordStart;
    let id = buckets[bucketOf(wordHash, buckets)] - 1;
    for (; id !== NO_NAME; id = rows[id * Row.Size + Row.Next] - 1) {
      const row = id * Row.Size;
      if (rows[row + Row.Hash] !== wordHash || rows[row + Row.Length] !== length) continue;
      if (sameRuns(this.spellings.bytes, rows[row + Row.Start], bytes, wordStart, length)) break;
    }
    return id;
  }

  find(name: string, hash = hashOf(name)): number {
    const { buckets } = this;
    const rows = this.rows.items;
    let id = buckets[bucketOf(hash, buckets)] - 1;
    for (; id !== NO_NAME; id = rows[id * Row.Size + Row.Next] - 1) {
      const row = id * Row.Size;
      if (rows[row + Row.Hash] === hash && rows[row + Row.Length] === name.length && this.startsWith(id, name)) break;
    }
    return id;
  }

  /** For a word that `findWord` has not found. */
  addWord({ bytes, wordStart, wordEnd, wordHash }: Scanner): number {
    const { spellings } = this;
    const length = wordEnd - wordStart;
    spellings.reserve(length);
    copyRun(spellings.bytes, spellings.length, bytes, wordStart, length);
    spellings.length += length;
    return this.addRow(wordHash, length);
  }

  /** For a name that `find` has not found. */
  add(name: string, hash = hashOf(name)): number {
    this.spellings.text(name);
    return this.addRow(hash, name.length);
  }

  nameOf(id: number): string {
    const start = this.rows.items[id * Row.Size + Row.Start];
    return byteString(this.spellings.bytes, start, start + this.rows.items[id * Row.Size + Row.Length]);
  }

  startsWith(id: number, prefix: string): boolean {
    const rows = this.rows.items;
    if (rows[id * Row.Size + Row.Length] < prefix.length) return false;
    const spellings = this.spellings.bytes;
    const start = rows[id * Row.Size + Row.Start];
    for (let i = 0; i < prefix.length; i++) if (spellings[start + i] !== prefix.charCodeAt(i)) return false;
    return true;
  }

  /** The name is at the end of `spellings`. */
  private addRow(hash: number, length: number): number {
    if (2 * this.size >= this.buckets.length) this.grow();
    const row = this.rows.extend(Row.Size);
    const rows = this.rows.items;
    rows[row + Row.Hash] = hash;
    rows[row + Row.Start] = this.spellings.length - length;
    rows[row + Row.Length] = length;
    this.link(this.size);
    return this.size++;
  }

  private link(id: number): void {
    const { buckets } = this;
    const rows = this.rows.items;
    const bucket = bucketOf(rows[id * Row.Size + Row.Hash], buckets);
    rows[id * Row.Size + Row.Next] = buckets[bucket];
    buckets[bucket] = id + 1;
  }

  private grow(): void {
    this.buckets = new Int32Array(4 * this.buckets.length);
    for (let id = 0; id < this.size; id++) this.link(id);
  }
}
