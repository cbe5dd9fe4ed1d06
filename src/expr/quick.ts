import { Char, isDigit, isWordPart, isWordStart, Letter } from '../core/text/chars.js';
import type { Scanner } from '../core/text/scanner.js';
import { Int64 } from './int64.js';
import { HEX_DIGITS } from './literals.js';
import { isDivision, LENGTHS, Operator, operatorAt, PRECEDENCES } from './operators.js';
import { type AsmSymbol, SymbolKind } from './symbol.js';

/** What waits on the stack beside the binary operators. */
enum Opener {
  Bottom = -1,
  Parenthesis = -2,
  Minus = -3,
  Tilde = -4,
}

/** A stack entry is an operator and the two halves of its left operand. */
const ENTRY = 3;
const MOST_ENTRIES = 20;

export interface SymbolFinder {
  /** The symbol that the last scanned word names, if there is one already. */
  find(scanner: Scanner): AsmSymbol | undefined;
}

/**
 * Computes the usual expression, of plain numbers and constant symbols, in one loop that allocates nothing. Generated
 * kernels have several in each instruction. It gives up on all else, and leaves errors for the parser to explain.
 */
export class QuickEvaluator extends Int64 {
  private readonly stack = new Int32Array(ENTRY * (MOST_ENTRIES + 1));
  private readonly stackLimit: number;

  constructor(
    private readonly finder: SymbolFinder,
    maxDepth: number,
  ) {
    super();
    this.stack[0] = Opener.Bottom;
    this.stackLimit = ENTRY * Math.min(MOST_ENTRIES, maxDepth);
  }

  /** Leaves the value in `lo` and `hi`. After giving up, the scanner stands anywhere. */
  protected compute(scanner: Scanner, primaryOnly: boolean): boolean {
    const { stack, stackLimit } = this;
    const { bytes } = scanner;
    let { pos } = scanner;
    let top = 0;
    for (;;) {
      let char = bytes[pos];
      while (char === Char.Space || char === Char.Tab) char = bytes[++pos];
      let lo = char - Char.Zero;
      let hi = 0;
      if (isDigit(char)) {
        const start = pos;
        char = bytes[++pos];
        if (lo !== 0) {
          for (; isDigit(char) && pos - start < 9; char = bytes[++pos]) lo = (lo * 10 + char - Char.Zero) | 0;
        } else if (char === Letter.X && HEX_DIGITS[bytes[pos + 1]] >= 0) {
          for (char = bytes[++pos]; HEX_DIGITS[char] >= 0 && pos - start < 18; char = bytes[++pos]) {
            hi = (hi << 4) | (lo >>> 28);
            lo = (lo << 4) | HEX_DIGITS[char];
          }
        }
        if (isWordPart(char)) return false;
      } else if (isWordStart(char)) {
        scanner.pos = pos;
        scanner.wordHere();
        const symbol = this.finder.find(scanner);
        pos = scanner.pos;
        if (symbol === undefined || symbol.kind !== SymbolKind.Constant || bytes[pos] === Char.OpenParen) return false;
        lo = symbol.lo;
        hi = symbol.hi;
      } else {
        if (top >= stackLimit) return false;
        top += ENTRY;
        if (char === Char.OpenParen) stack[top] = Opener.Parenthesis;
        else if (char === Char.Minus) stack[top] = Opener.Minus;
        else if (char === Char.Tilde) stack[top] = Opener.Tilde;
        else return false;
        pos++;
        continue;
      }

      // After an operand: apply what binds tighter than the next operator, through any closing parentheses.
      for (;;) {
        for (; stack[top] <= Opener.Minus; top -= ENTRY) {
          const borrow = stack[top] === Opener.Minus;
          hi = borrow && lo === 0 ? -hi | 0 : ~hi;
          lo = borrow ? -lo | 0 : ~lo;
        }
        let operator = Operator.None;
        if (top > 0 || !primaryOnly) {
          char = bytes[pos];
          while (char === Char.Space || char === Char.Tab) char = bytes[++pos];
          if (char === Char.Slash && bytes[pos + 1] === Char.Star) return false;
          operator = operatorAt(bytes, pos);
        }
        for (; stack[top] > 0 && PRECEDENCES[stack[top]] >= PRECEDENCES[operator]; top -= ENTRY) {
          const waiting: Operator = stack[top];
          const left = stack[top + 1];
          // Register numbers and offsets: neither their sum nor their product can pass 31 bits.
          const tiny = (stack[top + 2] | hi | ((left | lo) >>> 15)) === 0;
          if (tiny && waiting === Operator.Add) lo = (left + lo) | 0;
          else if (tiny && waiting === Operator.Multiply) lo = Math.imul(left, lo);
          else if (tiny && waiting === Operator.And) lo &= left;
          else {
            if (isDivision(waiting) && (lo | hi) === 0) return false;
            this.set(lo, hi);
            this.combine(left, stack[top + 2], waiting);
            lo = this.lo;
            hi = this.hi;
          }
        }
        if (operator !== Operator.None) {
          if (top >= stackLimit) return false;
          top += ENTRY;
          stack[top] = operator;
          stack[top + 1] = lo;
          stack[top + 2] = hi;
          pos += LENGTHS[operator];
          break;
        }
        if (top === 0) {
          scanner.pos = pos;
          this.set(lo, hi);
          return true;
        }
        if (char !== Char.CloseParen) return false;
        pos++;
        top -= ENTRY;
      }
    }
  }
}
