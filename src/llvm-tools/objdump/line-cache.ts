import { type ListingSink, moveText, setHexWord } from './listing-sink.js';

/** The words of a slot. It has all that a search needs, so that only a line that is wanted is fetched. */
enum Slot {
  First,
  /** 0 for an instruction of one word. */
  Second,
  /** Where its text is. The third word of an instruction that has one lies just before that. */
  Text,
  /** A byte each: its size, the length of its line, and the column of the address. 0 in an empty slot. */
  Shape,
  Size,
}

const LONGEST_INSTRUCTION = 12;
const LONGEST_LINE = 255;
const SLOT_BITS = 17;
const MOST_LINES = 0.7 * (1 << SLOT_BITS);
const CAPACITY = 10 << 20;
/** How much one call of `replay` may write. */
const RUN_SIZE = 1 << 14;

/**
 * The lines of instructions that have been seen. Compiled code repeats itself: nine in ten of a library's
 * instructions are the same bytes as an earlier one, and copying a line is far cheaper than decoding it.
 * When it is full, it starts again.
 */
export class LineCache {
  private readonly slots = new Int32Array(Slot.Size << SLOT_BITS);
  /** Set for the upper half of each instruction of one word, which saves most longer ones a search. */
  private readonly shortHeads = new Uint8Array(1 << 16);
  private readonly texts = new DataView(new ArrayBuffer(CAPACITY));
  private used = 0;
  private count = 0;

  /**
   * Writes the lines of a run of known instructions that start from `start` to before `end`, and returns where it
   * stopped. `base` is the address of `code`. It calls nothing large, so that it is compiled early.
   */
  replay(code: DataView, start: number, end: number, base: number, out: ListingSink): number {
    const { slots, shortHeads, texts } = this;
    const text = out.room(RUN_SIZE + LONGEST_LINE);
    const last = Math.min(end - 1, code.byteLength - LONGEST_INSTRUCTION);
    let { length } = out;
    let at = start;
    for (const limit = length + RUN_SIZE; at <= last && length < limit; ) {
      let slot = this.slotOf(code, at, shortHeads[code.getUint16(at + 2, true)] === 1);
      if (slots[slot + Slot.Shape] === 0) slot = this.slotOf(code, at, false);
      const shape = slots[slot + Slot.Shape];
      if (shape === 0) break;
      const lineLength = (shape >> 8) & 255;
      moveText(texts, slots[slot + Slot.Text], text, length, lineLength);
      setHexWord(text, length + (shape >> 16), (base + at) | 0);
      length += lineLength;
      at += shape & 255;
    }
    out.length = length;
    return at;
  }

  /** Remembers what `out` holds from `lineStart` on as the line of the instruction at `at`. */
  record(code: DataView, at: number, size: number, out: ListingSink, lineStart: number, addressAt: number): void {
    const { slots, texts } = this;
    const length = out.length - lineStart;
    if (size > LONGEST_INSTRUCTION || length > LONGEST_LINE || at + LONGEST_INSTRUCTION > code.byteLength) return;
    if (this.count >= MOST_LINES || this.used + 2 * LONGEST_LINE > CAPACITY) {
      slots.fill(0);
      this.used = 0;
      this.count = 0;
    }
    const isShort = size === 4;
    const slot = this.slotOf(code, at, isShort);
    const text = this.used + 4;
    this.used = text + length;
    this.count++;
    if (isShort) this.shortHeads[code.getUint16(at + 2, true)] = 1;
    texts.setInt32(text - 4, code.getInt32(at + 8, true), true);
    moveText(out.room(0), lineStart, texts, text, length);
    slots[slot + Slot.First] = code.getInt32(at, true);
    slots[slot + Slot.Second] = isShort ? 0 : code.getInt32(at + 4, true);
    slots[slot + Slot.Text] = text;
    slots[slot + Slot.Shape] = size | (length << 8) | ((addressAt - lineStart) << 16);
  }

  /** The slot of the instruction at `at`, among those of one word or among the rest, or the empty one where it belongs. */
  private slotOf(code: DataView, at: number, isShort: boolean): number {
    const { slots } = this;
    const first = code.getInt32(at, true);
    const second = isShort ? 0 : code.getInt32(at + 4, true);
    const hash = Math.imul(Math.imul(first, 0x61c88647) ^ (first >>> 15) ^ second, 0x7feb352d);
    for (let slot = Slot.Size * (hash >>> (32 - SLOT_BITS)); ; slot = (slot + Slot.Size) & (slots.length - 1)) {
      const size = slots[slot + Slot.Shape] & 255;
      if (size === 0) return slot;
      if (slots[slot + Slot.First] !== first || slots[slot + Slot.Second] !== second) continue;
      if (isShort ? size === 4 : size === 8 || (size === 12 && this.hasThird(slot, code, at))) return slot;
    }
  }

  private hasThird(slot: number, code: DataView, at: number): boolean {
    return this.texts.getInt32(this.slots[slot + Slot.Text] - 4, true) === code.getInt32(at + 8, true);
  }
}
