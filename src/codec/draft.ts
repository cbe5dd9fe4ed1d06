/** The longest instruction: an image sample with twelve extra addresses, or a scaled matrix product. */
export const MAX_WORDS = 5;
export const MAX_OPERANDS = 12;

export const SECOND_LITERAL = 'an instruction has room for one literal, and this is a second';

/**
 * The instruction that is being encoded or decoded. One is reused throughout, and operands, modifiers and rules all
 * work on its words.
 */
export class Draft {
  readonly words = new Int32Array(MAX_WORDS + 2);
  /** In words, without the literal. */
  size = 0;
  literalSize = 0;
  literalLo = 0;
  literalHi = 0;
  /** Whether the words were decoded from bytes, in which case the other fields are not set. */
  decoded = false;
  /** The symbol whose value a relocation puts into the literal. */
  symbol: string | undefined = undefined;
  /** The sizes in a list of image addresses. */
  readonly addressSizes: number[] = [];
  /** How many registers each operand named, where the words do not tell. */
  readonly sizes = new Int32Array(MAX_OPERANDS);

  /** Starts an attempt at a form. */
  begin(template: Int32Array): void {
    const { words } = this;
    for (let i = 0; i < template.length; i++) words[i] = template[i];
    this.size = template.length;
    this.literalSize = 0;
    this.symbol = undefined;
  }

  /** Takes an instruction whose sizes are known, as if it had been decoded. */
  load(code: DataView, offset: number, size: number, literalSize: number): void {
    const { words } = this;
    for (let i = 0; i < size + literalSize; i++) words[i] = code.getInt32(offset + 4 * i, true);
    this.size = size;
    this.literalSize = literalSize;
    this.literalLo = words[size];
    this.literalHi = literalSize === 2 ? words[size + 1] : 0;
  }

  /** An instruction has one literal, which several operands may share. False if it has another. `size` is in words. */
  setLiteral(size: number, lo: number, hi: number): boolean {
    const differs = this.literalSize !== size || this.literalLo !== lo || this.literalHi !== hi;
    if (this.literalSize !== 0 && (differs || this.symbol !== undefined)) return false;
    this.literalSize = size;
    this.literalLo = lo;
    this.literalHi = hi;
    return true;
  }

  /** As `setLiteral`, but an operand may also read the first word of another's 64-bit literal. */
  shareLiteral(size: number, lo: number, hi: number): boolean {
    if (this.literalSize + size !== 3 || this.literalLo !== lo || this.symbol !== undefined) {
      return this.setLiteral(size, lo, hi);
    }
    if (size === 2) this.literalHi = hi;
    this.literalSize = 2;
    return true;
  }

  /** False if the instruction has a literal already. */
  setSymbol(size: number, name: string): boolean {
    if (this.literalSize !== 0) return false;
    this.setLiteral(size, 0, 0);
    this.symbol = name;
    return true;
  }

  /** Appends the literal, and returns the number of words. */
  finish(): number {
    const { words, size } = this;
    words[size] = this.literalLo;
    words[size + 1] = this.literalHi;
    return size + this.literalSize;
  }
}
