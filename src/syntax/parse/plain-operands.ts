/**
 * The quick way through the operands that nearly all statements have: `v7`, `s[4:5]` and integers. It leaves all else to
 * `OperandReader`, such as a register that does not exist. What a form takes is decided by the same code either way.
 */
import { DirectRegister } from '../../codec/operands/direct-register.js';
import { Half } from '../../codec/operands/location.js';
import { Char, isDigit, Letter } from '../../core/text/chars.js';
import { NO_INTEGER, scanPlainInteger } from '../../expr/literals.js';
import { Code } from '../../isa/registers.js';
import type { RegisterSyntax } from '../operands/register.js';
import type { Parser } from './parser.js';
import { WrittenOperand } from './written-operand.js';

const VGPR_COUNT = 256;
/** Not every longer range exists. */
const LONGEST_RANGE = 12;

export const REFUSED = -1;

/** An operand of a form that may be written plainly. */
export class PlainOperand extends DirectRegister {
  constructor(readonly syntax: RegisterSyntax) {
    super(syntax.slot);
  }
}

export class PlainOperands {
  private readonly integer = new WrittenOperand();
  /** Of the range that was scanned last. */
  private first = 0;
  private size = 0;

  constructor(
    private readonly parser: Parser,
    private readonly sgprCount: number,
  ) {}

  /**
   * Encodes the run of plain operands from number `index` on, each with its comma, and notes where they start.
   * Returns the number of the first operand that is left, or `REFUSED` if the parser has a failure.
   */
  read(operands: readonly (PlainOperand | undefined)[], index: number, starts: Int32Array): number {
    const { parser } = this;
    const { scanner, words } = parser;
    const { registers } = parser.operands;
    const { bytes } = scanner;
    let { pos } = scanner;
    for (; index < operands.length; index++) {
      const operand = operands[index];
      if (operand === undefined) break;
      let char = bytes[pos];
      while (char === Char.Space || char === Char.Tab) char = bytes[++pos];
      let end = pos + 1;
      if (char === Letter.V || char === Letter.S) {
        const isVector = char === Letter.V;
        let first = 0;
        let size = 1;
        char = bytes[end];
        if (isDigit(char)) {
          do {
            first = (first * 10 + char - Char.Zero) | 0;
            char = bytes[++end];
          } while (isDigit(char) && first < VGPR_COUNT);
        } else {
          end = this.scanRange(bytes, end);
          if (end < 0) break;
          ({ first, size } = this);
          char = bytes[end];
        }
        if (char !== Char.Comma && char !== Char.Newline && char !== Char.Space && char !== Char.Return) break;
        if (first + size > (isVector ? VGPR_COUNT : this.sgprCount)) break;
        if (isVector) registers.nextFreeVgpr = Math.max(registers.nextFreeVgpr, first + size);
        else registers.nextFreeSgpr = Math.max(registers.nextFreeSgpr, first + size);
        const code = isVector ? Code.Vgpr + first : first;
        if (!operand.put(words, code, size) && !operand.syntax.takeRegister(parser, code, size, Half.None, pos))
          return REFUSED;
      } else {
        scanner.pos = pos;
        const value = scanPlainInteger(scanner);
        if (value === NO_INTEGER) break;
        this.integer.start = pos;
        this.integer.lo = value | 0;
        if (!operand.syntax.takeConstant(parser, this.integer)) return REFUSED;
        end = scanner.pos;
        char = bytes[end];
      }
      starts[index] = pos;
      if (char === Char.Comma) pos = end + 1;
      else if (char === Char.Newline) pos = end;
      else {
        scanner.pos = end;
        scanner.accept(Char.Comma);
        pos = scanner.pos;
      }
    }
    scanner.pos = pos;
    return index;
  }

  /** Reads `[4:7]` at `open`, and returns where it ends, or -1. */
  private scanRange(bytes: Uint8Array, open: number): number {
    if (bytes[open] !== Char.OpenBracket) return -1;
    const colon = this.scanIndex(bytes, open + 1);
    if (colon < 0 || bytes[colon] !== Char.Colon) return -1;
    const { first } = this;
    const close = this.scanIndex(bytes, colon + 1);
    if (close < 0 || bytes[close] !== Char.CloseBracket) return -1;
    this.size = this.first - first + 1;
    this.first = first;
    return this.size > 0 && this.size <= LONGEST_RANGE ? close + 1 : -1;
  }

  /** Leaves the number in `first`. A leading zero would make it octal. */
  private scanIndex(bytes: Uint8Array, start: number): number {
    let end = start;
    let index = 0;
    for (; isDigit(bytes[end]) && index < VGPR_COUNT; end++) index = (index * 10 + bytes[end] - Char.Zero) | 0;
    this.first = index;
    return end === start || (bytes[start] === Char.Zero && end > start + 1) ? -1 : end;
  }
}
