const NOTHING = new Int32Array(0);
/** A list starts with the longest typed array that V8 keeps in its heap, since one outside costs far more to make. */
const FIRST_CAPACITY = 16;

/** A growing list of int32. It holds rows of a few fields each, where objects would keep the garbage collector busy. */
export class IntList {
  /** Replaced when the list grows. What lies past `length` is zero. */
  items = NOTHING;
  length = 0;

  /** Appends `count` zeros, and returns where they start. */
  extend(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.items.length) this.grow();
    return start;
  }

  private grow(): void {
    // Pages that are never written cost nothing, so long strides waste no memory.
    const larger = new Int32Array(Math.max(FIRST_CAPACITY, this.length, 8 * this.items.length));
    larger.set(this.items);
    this.items = larger;
  }
}
