/** The words of an entry. */
enum Entry {
  First,
  Second,
  /** All ones if the instruction has a second word. */
  SecondMask,
  Template,
  Size,
}

const ENTRY_BITS = 14;

/** Nearly all formats of two words start with two set bits. After any other word, the next is no part of the hash. */
function entryOf(first: number, second: number): number {
  const rest = second & ((first & (first << 1)) >> 31);
  const hash = Math.imul(Math.imul(first, 0x61c88647) ^ (first >>> 15) ^ rest, 0x7feb352d);
  return Entry.Size * (hash >>> (32 - ENTRY_BITS));
}

/**
 * A direct-mapped cache from the very words of a short instruction to its template. Most instructions are the same
 * bytes as a recent one, and this spares them a look at each operand.
 */
export class RecentWords {
  private readonly entries = new Int32Array(Entry.Size << ENTRY_BITS);

  /** Of the instruction that starts with these words, or 0. */
  get(first: number, second: number): number {
    const { entries } = this;
    const at = entryOf(first, second);
    const differences =
      (entries[at + Entry.First] ^ first) | ((entries[at + Entry.Second] ^ second) & entries[at + Entry.SecondMask]);
    return differences === 0 ? entries[at + Entry.Template] : 0;
  }

  /** `size` is in bytes. */
  set(first: number, second: number, size: number, template: number): void {
    if (size > 8) return;
    const { entries } = this;
    const at = entryOf(first, second);
    entries[at + Entry.First] = first;
    entries[at + Entry.Second] = second;
    entries[at + Entry.SecondMask] = size > 4 ? -1 : 0;
    entries[at + Entry.Template] = template;
  }

  clear(): void {
    this.entries.fill(0);
  }
}
