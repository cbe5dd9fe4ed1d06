import { NameTable } from '../../core/name-table.js';
import type { Scanner } from '../../core/scanner.js';
import type { Expression } from '../../expr/expression.js';
import type { ExpressionParser } from '../../expr/parser.js';
import { NO_LABEL } from '../../expr/reader.js';
import type { StatementEncoder } from '../../syntax/statement-encoder.js';
import type { SymbolTable } from '../parse/symbols.js';

/** The lines of branches seldom repeat, but their encodings do: until layout, only the mnemonic matters. */
export class BranchLines {
  /** Of the branch that `find` found last. */
  word = 0;
  labelAt = 0;
  private readonly words = new NameTable<number>();

  constructor(
    private readonly encoder: StatementEncoder<Expression>,
    private readonly parser: ExpressionParser,
    private readonly symbols: SymbolTable,
  ) {}

  /**
   * If the last scanned word is a known mnemonic and only a compact label follows, consumes that and returns its ID.
   * Otherwise `NO_LABEL`, and the mnemonic is still the last word.
   */
  find(scanner: Scanner): number {
    const word = this.words.find(scanner);
    if (word === undefined) return NO_LABEL;
    const start = scanner.wordStart;
    const isName = this.parser.scanLoneName(scanner) && !this.encoder.mayNameRegister(scanner);
    const label = isName ? this.symbols.compactLabel(scanner) : NO_LABEL;
    this.word = word;
    this.labelAt = scanner.wordStart;
    if (label === NO_LABEL) {
      scanner.pos = start;
      scanner.wordHere();
    }
    return label;
  }

  /** For the branch from `start` on, which has just been encoded with a compact label. */
  add(scanner: Scanner, start: number): void {
    const { form, words, wordCount } = this.encoder;
    if (form?.operands.length !== 1 || wordCount !== 1) return;
    const { pos } = scanner;
    scanner.pos = start;
    scanner.wordHere();
    if (this.words.find(scanner) === undefined) this.words.addWord(scanner, scanner.wordText(), words[0]);
    scanner.pos = pos;
  }
}
