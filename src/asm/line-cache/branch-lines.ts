import type { Sink } from '../../core/bytes/sink.js';
import { Char, isWordPart } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { Expression } from '../../expr/expression.js';
import { NO_LABEL } from '../../expr/reader.js';
import type { StatementEncoder } from '../../syntax/statement-encoder.js';
import type { Assembler } from '../assembler.js';
import { Replayer } from './replayer.js';
import { FIRST_WORD, LineTable } from './table.js';

/** Where the next statement starts, unless a comment or a blank line comes first. */
function nextStatement(bytes: Uint8Array, from: number, end: number): number {
  let at = bytes[from] === Char.Newline ? from + 1 : from;
  while (at < end && (bytes[at] === Char.Tab || bytes[at] === Char.Space)) at++;
  return at;
}

/**
 * The lines of branches seldom repeat, but their encodings do: until layout, only the mnemonic matters. A run goes on
 * through the labels between them.
 */
export class BranchLines extends Replayer {
  private readonly cache = new LineTable(FIRST_WORD);

  constructor(
    private readonly assembler: Assembler,
    private readonly encoder: StatementEncoder<Expression>,
  ) {
    super();
  }

  protected copy(scanner: Scanner, end: number, out: Sink): number {
    const { bytes, wordStart } = scanner;
    let done = wordStart;
    let count = 0;
    for (let start = wordStart; start < end && this.copyBranch(scanner, start, out); count++) {
      done = scanner.pos;
      start = nextStatement(bytes, done, end);
      scanner.pos = start;
      if (start < end && scanner.word() && this.assembler.acceptLabel()) {
        done = scanner.pos;
        start = nextStatement(bytes, done, end);
      }
    }
    scanner.pos = done;
    // The mnemonic must be the last scanned word again.
    if (count === 0) scanner.word();
    return count;
  }

  /** For the branch from `start` on, which has just been encoded with a compact label. */
  add({ bytes }: Scanner, start: number): void {
    const { cache } = this;
    const { form, words, wordCount } = this.encoder;
    if (this.isResting || form?.operands.length !== 1 || wordCount !== 1 || cache.find(bytes, start) !== 0) return;
    const isMnemonic = cache.lineLength > 0 && bytes.subarray(start, start + cache.lineLength).every(isWordPart);
    if (isMnemonic) cache.arena[cache.add(start, 1)] = words[0];
  }

  /** False unless a known mnemonic is at `start`, and only a compact label follows it. */
  private copyBranch(scanner: Scanner, start: number, out: Sink): boolean {
    const { cache } = this;
    const { parser, object, input } = this.assembler;
    const at = cache.find(scanner.bytes, start);
    if (at === 0) return false;
    scanner.pos = start + cache.lineLength;
    if (!parser.expressions.scanLoneName(scanner) || this.encoder.mayNameRegister(scanner)) return false;
    const label = object.symbols.compactLabel(scanner);
    if (label === NO_LABEL) return false;
    object.branch(label, input.keepSource(), scanner.wordStart);
    out.u32(cache.arena[at]);
    return true;
  }
}
