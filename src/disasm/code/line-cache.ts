/** Compiled code repeats itself, so the line of a short instruction is decoded, printed and proven only once. */
import { Fact, wordsOf } from './line.js';

/** A slot holds an instruction's two words, then its line. */
const [FIRST, SECOND, START, FACTS, SLOT_SIZE] = [0, 1, 2, 3, 4];
const MOST_SLOTS = 2 ** 21;
const OFFSET_BITS = 0xffff;

/** What has been met with some upper half of the first word. */
enum Head {
  OneWord = 1,
  /** Its lower half is an offset, which is no part of its line. */
  Branch = 2,
}

export class LineCache {
  /** Of the last line that was found. */
  start = 0;
  private readonly slots: Int32Array;
  private readonly shift: number;
  private readonly heads = new Uint8Array(1 << 16);
  private free: number;

  /** For this many words of code. */
  constructor(words: number) {
    const count = Math.min(MOST_SLOTS, 2 ** (32 - Math.clz32(Math.max(words >> 2, Math.min(2 * words, 2 ** 15), 1))));
    this.slots = new Int32Array(SLOT_SIZE * count);
    this.shift = Math.clz32(count) + 1;
    this.free = count - (count >> 2) - 1;
  }

  /** The facts of the instruction that starts with these words, or 0. */
  find(first: number, second: number): number {
    const { slots } = this;
    const head = this.heads[first >>> 16];
    let slot = head === 0 ? -1 : this.slotOf(head === Head.Branch ? first & ~OFFSET_BITS : first, 0, 1);
    if (slot < 0 || slots[slot + FACTS] === 0) slot = this.slotOf(first, second, 2);
    this.start = slots[slot + START];
    return slots[slot + FACTS];
  }

  /** A full cache takes no more. */
  add(first: number, second: number, start: number, facts: number): void {
    const { slots } = this;
    const words = wordsOf(facts);
    if (words > 2 || facts & Fact.Prefix || this.free === 0) return;
    const branches = words === 1 && facts & Fact.Branches;
    if (words === 1) this.heads[first >>> 16] = branches ? Head.Branch : Head.OneWord;
    const key = branches ? first & ~OFFSET_BITS : first;
    const rest = words === 1 ? 0 : second;
    const slot = this.slotOf(key, rest, words);
    slots[slot + FIRST] = key;
    slots[slot + SECOND] = rest;
    slots[slot + START] = start;
    slots[slot + FACTS] = facts;
    this.free--;
  }

  /** The slot that has the instruction, or the empty one where it belongs. */
  private slotOf(first: number, second: number, words: number): number {
    const { slots } = this;
    let slot =
      SLOT_SIZE * (Math.imul(first ^ Math.imul(second, 0x85ebca6b) ^ (first >>> 15), 0x9e3779b1) >>> this.shift);
    for (let facts = slots[slot + FACTS]; facts !== 0; facts = slots[slot + FACTS]) {
      if (slots[slot + FIRST] === first && slots[slot + SECOND] === second && wordsOf(facts) === words) break;
      slot = (slot + SLOT_SIZE) & (slots.length - 1);
    }
    return slot;
  }
}
