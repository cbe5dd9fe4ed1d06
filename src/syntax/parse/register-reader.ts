import { Half } from '../../codec/operands/location.js';
import { Char, isDigit, isWordPart, Letter } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { RegisterName } from '../../expr/reader.js';
import { ABSENT, ANY_SIZE, Code, Place, type RegisterFile } from '../../isa/registers.js';
import type { Parser } from './parser.js';
import { WrittenKind, type WrittenOperand } from './written-operand.js';

export enum Scanned {
  /** What comes next is no register, and has not been consumed. */
  Nothing,
  Register,
  Failed,
}

/** Reads `v0`, `s[4:7]`, `v1.h`, `[s0, s1]`, `vcc` and their like. */
export class RegisterReader {
  /** One past the highest register of each file that was named since the last reset. */
  nextFreeSgpr = 0;
  nextFreeVgpr = 0;
  nextFreeAgpr = 0;

  constructor(
    private readonly parser: Parser,
    private readonly registers: RegisterFile,
    private readonly wavefrontSize: number,
  ) {}

  read(operand: WrittenOperand): Scanned {
    const { scanner } = this.parser;
    const char = scanner.peek();
    const { bytes, pos } = scanner;
    let scanned = Scanned.Nothing;
    if (char === Letter.V) scanned = this.numbered(operand, pos + 1, Code.Vgpr, 256);
    else if (char === Letter.S) scanned = this.numbered(operand, pos + 1, 0, this.registers.sgprCount);
    else if (char === Letter.A) {
      const isAcc = bytes[pos + 1] === Letter.C && bytes[pos + 2] === Letter.C;
      // A source may give `acc` a meaning of its own.
      if (isAcc && !isWordPart(bytes[pos + 3])) scanned = this.named(operand);
      if (scanned === Scanned.Nothing) scanned = this.numbered(operand, pos + (isAcc ? 3 : 1), Code.Agpr, 256);
    } else if (char === Letter.T && String.fromCharCode(bytes[pos + 1], bytes[pos + 2], bytes[pos + 3]) === 'tmp') {
      scanned = this.numbered(operand, pos + 4, this.registers.firstTtmp, this.registers.ttmpCount);
    } else if (char === Char.OpenBracket) return this.list(operand);
    return scanned === Scanned.Nothing ? this.named(operand) : scanned;
  }

  /** False only if `read` would find nothing at the last scanned word, which ends the statement. */
  mayBeNamedBy(scanner: Scanner): boolean {
    const char = scanner.bytes[scanner.wordStart];
    const next = scanner.bytes[scanner.wordStart + 1];
    if ((char === Letter.V || char === Letter.S || char === Letter.A) && isDigit(next)) return true;
    // The start of `acc0` or `ttmp0`.
    if ((char === Letter.A && next === Letter.C) || (char === Letter.T && next === Letter.T)) return true;
    // Only a source gives a register a name that starts with a dot.
    if (char !== Char.Dot && this.registers.named.find(scanner) !== undefined) return true;
    return this.parser.expressions.registerNames?.find(scanner) !== undefined;
  }

  private named(operand: WrittenOperand): Scanned {
    const { scanner } = this.parser;
    const start = scanner.pos;
    if (!scanner.word()) return Scanned.Nothing;
    const register = this.registers.named.find(scanner);
    if (register === undefined) return this.namedBySource(operand, start);
    if (register === ABSENT) return this.fail(scanner.wordStart, `this GPU lacks the register ${scanner.wordText()}`);
    operand.kind = WrittenKind.Register;
    operand.code = register.code;
    operand.size = register.size;
    operand.half = Half.None;
    return Scanned.Register;
  }

  /** A name such as `kernarg_ptr`, perhaps with an index or a range after it. The name is the last scanned word. */
  private namedBySource(operand: WrittenOperand, start: number): Scanned {
    const { parser } = this;
    const name = parser.expressions.registerNames?.find(parser.scanner);
    if (name === undefined) {
      parser.scanner.pos = start;
      return Scanned.Nothing;
    }
    operand.half = Half.None;
    const { scanner } = parser;
    const text = scanner.wordText();
    const count = name.count === 'wave' ? this.wavefrontSize / 32 : name.count;
    let [low, high] = [0, count - 1];
    if (scanner.bytes[scanner.pos] === Char.OpenBracket) {
      scanner.pos++;
      low = this.index();
      high = low >= 0 && scanner.accept(Char.Colon) ? this.index() : low;
      if (high < 0 || !parser.expect(Char.CloseBracket)) return Scanned.Failed;
      if (high < low) return this.fail(start, 'this range ends before it starts');
      if (high >= count)
        return this.fail(start, `${text} has the registers 0 to ${count - 1}, so there is no ${text}[${high}]`);
      if (high === low && scanner.bytes[scanner.pos] === Char.Dot) scanner.pos = this.half(operand, scanner.pos);
    }
    const [first, size] = this.fileOf(name);
    if (name.first + high >= size) return this.fail(start, `this GPU has only ${size} registers of this kind`);
    return this.range(operand, start, first + name.first + low, high - low + 1);
  }

  /** Its first code and its size. */
  private fileOf({ file }: RegisterName): readonly [number, number] {
    const { sgprCount, firstTtmp, ttmpCount } = this.registers;
    if (file === 'v' || file === 'a') return [file === 'v' ? Code.Vgpr : Code.Agpr, 256];
    if (file === 'vcc' || file === 'exec') return [file === 'vcc' ? Code.Vcc : Code.Exec, 2];
    return file === 's' ? [0, sgprCount] : [firstTtmp, ttmpCount];
  }

  /** `pos` is just past the prefix of a file of `count` registers from `first` on. */
  private numbered(operand: WrittenOperand, pos: number, first: number, count: number): Scanned {
    const { scanner } = this.parser;
    const { bytes, pos: start } = scanner;
    let next = pos;
    let index = 0;
    let size = 1;
    operand.half = Half.None;
    if (isDigit(bytes[next])) {
      do index = index * 10 + bytes[next] - Char.Zero;
      while (isDigit(bytes[++next]));
      if (bytes[next] === Char.Dot) next = this.half(operand, next);
      if (isWordPart(bytes[next])) return Scanned.Nothing;
      scanner.pos = next;
    } else {
      if (isWordPart(bytes[next])) return Scanned.Nothing;
      scanner.pos = next;
      if (!scanner.accept(Char.OpenBracket)) {
        scanner.pos = start;
        return Scanned.Nothing;
      }
      index = this.index();
      const last = index >= 0 && scanner.accept(Char.Colon) ? this.index() : index;
      if (last < 0 || !this.parser.expect(Char.CloseBracket)) return Scanned.Failed;
      if (last < index) return this.fail(start, 'this range ends before it starts');
      size = last - index + 1;
      if (size === 1 && bytes[scanner.pos] === Char.Dot) scanner.pos = this.half(operand, scanner.pos);
    }
    const overhangs = first === Code.Vgpr && this.registers.vgprsOverhang;
    if (index + (overhangs ? 1 : size) > count)
      return this.fail(start, `this GPU has only ${count} registers of this kind`);
    return this.range(operand, start, first + index, size);
  }

  /** Takes `.l` or `.h` at `pos`, and returns where the text goes on. */
  private half(operand: WrittenOperand, pos: number): number {
    const letter = this.parser.scanner.bytes[pos + 1];
    if (letter !== Letter.L && letter !== Letter.H) return pos;
    operand.half = letter === Letter.L ? Half.Low : Half.High;
    return pos + 2;
  }

  /** Negative on failure. Plain digits, the usual case, do not go through the expression parser. */
  private index(): number {
    const { scanner } = this.parser;
    const { bytes, pos } = scanner;
    let next = pos;
    let index = 0;
    for (; isDigit(bytes[next]); next++) index = index * 10 + bytes[next] - Char.Zero;
    const isDecimal = next === pos + 1 || (next > pos && next < pos + 4 && bytes[pos] !== Char.Zero);
    if (isDecimal && (bytes[next] === Char.Colon || bytes[next] === Char.CloseBracket)) {
      scanner.pos = next;
      return index;
    }
    index = this.parser.integer();
    if (index >= 0 && index < 2 ** 30) return index;
    if (!Number.isNaN(index)) this.fail(pos, 'no register has this number');
    return -1;
  }

  private range(operand: WrittenOperand, start: number, code: number, size: number): Scanned {
    const { registers } = this;
    const end = code + size;
    if (code >= Code.Agpr) {
      if (registers.places[code] !== Place.Agpr) return this.fail(start, 'this GPU has no AGPRs');
      this.nextFreeAgpr = Math.max(this.nextFreeAgpr, end - Code.Agpr);
    } else if (code >= Code.Vgpr) this.nextFreeVgpr = Math.max(this.nextFreeVgpr, end - Code.Vgpr);
    else if (code < registers.sgprCount) this.nextFreeSgpr = Math.max(this.nextFreeSgpr, end);
    if (size > 12 && size !== 16 && size !== 32) return this.fail(start, 'a range has 1 to 12, 16 or 32 registers');
    operand.kind = WrittenKind.Register;
    operand.code = code;
    operand.size = size;
    return Scanned.Register;
  }

  /** `[v0, v1]` is `v[0:1]`, and `[exec_lo, exec_hi]` is `exec`. */
  private list(operand: WrittenOperand): Scanned {
    const { parser, registers } = this;
    const { scanner } = parser;
    const start = scanner.pos++;
    let code = 0;
    let size = 0;
    do {
      const at = parser.here();
      const scanned = scanner.peek() === Char.OpenBracket ? Scanned.Nothing : this.read(operand);
      if (scanned === Scanned.Failed) return scanned;
      if (scanned === Scanned.Nothing || operand.size > 1 || operand.half !== Half.None) {
        return this.fail(at, 'each item of a list must be one whole register');
      }
      if (size === 0) code = operand.code;
      else if (operand.code !== code + size)
        return this.fail(at, 'this register does not follow the one before it in the list');
      size++;
    } while (scanner.accept(Char.Comma));
    if (!parser.expect(Char.CloseBracket)) return Scanned.Failed;
    if (size === 1) return Scanned.Register;
    if (operand.size === ANY_SIZE || registers.places[code] & Place.Null) {
      return this.fail(start, 'these registers do not form a range');
    }
    return this.range(operand, start, code, size);
  }

  private fail(at: number, message: string): Scanned {
    this.parser.fail(at, message);
    return Scanned.Failed;
  }
}
