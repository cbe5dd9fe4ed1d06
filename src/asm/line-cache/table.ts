import { Char } from '../../core/text/chars.js';

/** A longer line is not worth caching. */
const MOST_LINE_WORDS = 64;
const INDEX_BITS = 17;
const ARENA_WORDS = 1 << 21;
/** Of the lines with one hash, only so many of the newest are tried. */
const LONGEST_CHAIN = 4;

const EACH_BYTE = 0x01010101;

/** A key ends at its first byte that is less than `below` after an exclusive or with `flip`. Each is given four times. */
export interface KeyEnd {
  readonly flip: number;
  readonly below: number;
}

const WHOLE_LINE: KeyEnd = { flip: Char.Newline * EACH_BYTE, below: EACH_BYTE };
/** With this, a line counts only up to its first blank, which stands for the newline in all that is said here. */
export const FIRST_WORD: KeyEnd = { flip: 0, below: (Char.Space + 1) * EACH_BYTE };

/** The words of an entry. The line's text follows them, with its newline, and then the caller's numbers. */
enum Entry {
  /** In bytes, without the newline. */
  Length,
  /** The entry whose line came after this one last time. */
  Successor,
  /** The entry before it with the same hash. */
  Older,
  Text,
}

/**
 * Holds some numbers for each line of text. Compiled and generated code says the same few thousand things over
 * and over, mostly in the same order, and comparing a line, four bytes at a time, is several times faster than parsing it.
 */
export class LineTable {
  /** Entries end to end. The one at 0 has no line, and stands for none. */
  readonly arena = new Int32Array(ARENA_WORDS);
  /** Of the line that was looked for last, in bytes and without its newline. -1 if it is too long. */
  lineLength = -1;
  private used: number = Entry.Text;
  /** The newest entry for each hash. */
  private readonly index = new Int32Array(1 << INDEX_BITS);
  private bytes: Uint8Array = new Uint8Array();
  private view: DataView = new DataView(new ArrayBuffer(0));
  private previous = 0;
  private slot = 0;

  constructor(private readonly keyEnd = WHOLE_LINE) {}

  /** Where the numbers for the line at `start` are in `arena`, or 0. */
  find(bytes: Uint8Array, start: number): number {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    const { arena, previous } = this;
    let entry = arena[previous + Entry.Successor];
    if (!this.matches(entry, start)) {
      entry = this.search(start);
      if (entry === 0) return 0;
      arena[previous + Entry.Successor] = entry;
    }
    this.previous = entry;
    this.lineLength = arena[entry + Entry.Length];
    return entry + Entry.Text + (this.lineLength >> 2) + 1;
  }

  /** Makes room for `count` numbers for the line at `start`, which `find` has just measured, and says where. */
  add(start: number, count: number): number {
    const { arena, view, lineLength, index, slot } = this;
    const words = (lineLength >> 2) + 1;
    if (this.used + Entry.Text + words + count > ARENA_WORDS) {
      index.fill(0);
      this.used = Entry.Text;
      this.previous = 0;
    }
    const entry = this.used;
    arena[entry + Entry.Length] = lineLength;
    arena[entry + Entry.Successor] = 0;
    arena[entry + Entry.Older] = index[slot];
    for (let i = 0; i < words; i++) arena[entry + Entry.Text + i] = view.getInt32(start + 4 * i, true);
    index[slot] = entry;
    arena[this.previous + Entry.Successor] = entry;
    this.previous = entry;
    this.used += Entry.Text + words + count;
    return entry + Entry.Text + words;
  }

  private matches(entry: number, start: number): boolean {
    const { arena, view } = this;
    const length = arena[entry + Entry.Length];
    const last = length >> 2;
    if (entry === 0 || start + 4 * last + 4 > this.bytes.length) return false;
    const text = entry + Entry.Text;
    for (let i = 0; i < last; i++) if (arena[text + i] !== view.getInt32(start + 4 * i, true)) return false;
    // The shift drops what follows the newline.
    return (arena[text + last] ^ view.getInt32(start + 4 * last, true)) << (24 - 8 * (length & 3)) === 0;
  }

  private search(start: number): number {
    const { arena } = this;
    this.measure(start);
    let entry = this.lineLength < 0 ? 0 : this.index[this.slot];
    for (let tries = 0; entry !== 0 && tries < LONGEST_CHAIN; tries++) {
      if (this.matches(entry, start)) return entry;
      entry = arena[entry + Entry.Older];
    }
    return 0;
  }

  private measure(start: number): void {
    const { view } = this;
    const most = Math.min(MOST_LINE_WORDS, (this.bytes.length - start) >> 2);
    const { flip, below } = this.keyEnd;
    let hash = 0;
    this.lineLength = -1;
    for (let i = 0; i < most; i++) {
      const word = view.getInt32(start + 4 * i, true);
      // The lowest bit of this is the top bit of the first newline, if there is one.
      const others = word ^ flip;
      const newlines = ((others - below) | 0) & ~others & 0x80808080;
      const kept = newlines ^ ((newlines - 1) | 0);
      hash = Math.imul(hash ^ (hash >>> 15) ^ (word & kept), 0x9e3779b1);
      if (newlines === 0) continue;
      this.lineLength = 4 * i + 3 - (Math.clz32(kept) >> 3);
      this.slot = hash >>> (32 - INDEX_BITS);
      return;
    }
  }
}
