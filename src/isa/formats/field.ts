/** A range of bits in an instruction, which is held as 32-bit words. No range crosses a word. */
export class Field {
  /** It holds only zero. */
  static readonly EMPTY = new Field('', 0, 0);

  readonly word: number;
  readonly shift: number;
  private readonly mask: number;
  /** The width of the whole field, `upper` included. */
  readonly width: number;
  /** The largest value that fits. */
  readonly max: number;

  /** `upper` holds the high bits of a field that the format splits in two. */
  constructor(
    readonly name: string,
    readonly low: number,
    private readonly count: number,
    readonly upper?: Field,
  ) {
    this.word = low >> 5;
    this.shift = low & 31;
    this.mask = (2 ** count - 1) | 0;
    this.width = count + (upper?.width ?? 0);
    this.max = 2 ** this.width - 1;
  }

  get(words: Int32Array): number {
    const value = (words[this.word] >>> this.shift) & this.mask;
    return this.upper === undefined ? value : value | (this.upper.get(words) << this.count);
  }

  getSigned(words: Int32Array): number {
    const unused = 32 - this.width;
    return (this.get(words) << unused) >> unused;
  }

  /** Bits of `value` that do not fit are dropped. */
  set(words: Int32Array, value: number): void {
    words[this.word] = (words[this.word] & ~(this.mask << this.shift)) | ((value & this.mask) << this.shift);
    this.upper?.set(words, value >> this.count);
  }

  /** One bit, as a field of its own. */
  bit(index: number): Field {
    if (index >= this.count && this.upper) return this.upper.bit(index - this.count);
    return new Field(`${this.name}[${index}]`, this.low + index, 1);
  }

  /** The same field, where its format starts `words` into an instruction. */
  moved(words: number): Field {
    return new Field(this.name, this.low + 32 * words, this.count, this.upper?.moved(words));
  }
}
