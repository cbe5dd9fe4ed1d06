import { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { Expression } from '../../expr/expression.js';
import { ESCAPES } from '../../expr/literals.js';
import { formatExpression } from '../../expr/print.js';
import type { EncodedInstruction } from '../../syntax/statement-encoder.js';

const COMMENT_COLUMN = 40;
const TRAILING_COMMENT_COLUMN = 52;
const ESCAPE_LETTERS = new Map(Object.entries(ESCAPES).map(([letter, byte]) => [byte, letter]));

/** A byte string in quotes, as a source would write it. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^ -~]/g, (char) => {
    const byte = char.charCodeAt(0);
    return `\\${'"\\'.includes(char) ? char : (ESCAPE_LETTERS.get(byte) ?? byte.toString(8).padStart(3, '0'))}`;
  });
  return `"${escaped}"`;
}

import { isPcRelative } from '../layout/fixups.js';

/** The source in canonical form, as llvm-mc prints it. */
export class Listing {
  readonly sink = new Sink(1 << 12);
  private lineStart = 0;
  private readonly printExpression = (expression: Expression): void => this.sink.text(formatExpression(expression));

  constructor(
    private readonly showEncoding: boolean,
    private readonly likeLlvm = true,
  ) {}

  /** A byte string, and a newline. */
  line(text: string): void {
    this.sink.text(text);
    this.sink.u8(Char.Newline);
  }

  /** After some directives LLVM leaves the newline unread, and so echoes it as a blank line. */
  unreadNewline(scanner: Scanner): void {
    const next = scanner.peek();
    if (next === Char.Newline || next === Char.Return) this.line('');
  }

  /** Keeps a comment of the source. One that followed a statement there follows it here. */
  comment(bytes: Uint8Array, start: number, end: number): void {
    const { sink } = this;
    let lineStart = start;
    while (bytes[lineStart - 1] === Char.Space || bytes[lineStart - 1] === Char.Tab) lineStart--;
    const trails = lineStart > 0 && bytes[lineStart - 1] !== Char.Newline && sink.length > 0;
    if (trails) {
      const previous = sink.view().lastIndexOf(Char.Newline, --sink.length - 1);
      sink.fill(Char.Space, Math.max(1, TRAILING_COMMENT_COLUMN - (sink.length - previous)));
    }
    // A hash starts a comment only at the start of a line, and there it may give a line number.
    if (bytes[start] === Char.Hash) sink.u8(Char.Semicolon);
    else if (!trails) sink.copy(bytes, lineStart, start);
    sink.copy(bytes, start, bytes[end - 1] === Char.Return ? end - 1 : end);
    sink.u8(Char.Newline);
  }

  /** What `write` lists goes at an earlier `offset` of the text. */
  insertAt(offset: number, write: () => void): void {
    const { sink } = this;
    const rest = sink.bytes.slice(offset, sink.length);
    sink.length = offset;
    write();
    sink.append(rest);
  }

  directive(name: string, operands: string): void {
    this.line(`\t${name}\t${operands}`);
  }

  instruction(encoder: EncodedInstruction<Expression>): void {
    this.beginInstruction();
    const { form } = encoder;
    // LLVM drops the suffix of `v_nop_e64`, which then assembles to another size.
    if (this.likeLlvm && form?.suffix === '_e64' && form.operands.length === 0) this.sink.text(form.definition.name);
    else encoder.print(this.sink, this.printExpression);
    const { fixup, words, wordCount } = encoder;
    if (!this.showEncoding || !fixup) {
      this.endInstruction(new Uint8Array(words.buffer, words.byteOffset, wordCount * 4));
      return;
    }
    const size = { branch: 2, literal32: 4, literal64: 8 }[fixup.kind];
    this.endInstruction(new Uint8Array(words.buffer, words.byteOffset, wordCount * 4), fixup.offset, size);
    const kind =
      fixup.kind === 'branch' ? 'fixup_si_sopp_br' : `FK_${isPcRelative(fixup.expression) ? 'PCRel' : 'Data'}_${size}`;
    const value = formatExpression(fixup.expression);
    this.line(`${' '.repeat(COMMENT_COLUMN)};   fixup A - offset: ${fixup.offset}, value: ${value}, kind: ${kind}`);
  }

  /** The instruction's text goes to `sink` between this and `endInstruction`. */
  beginInstruction(): void {
    this.lineStart = this.sink.length;
    this.sink.u8(Char.Tab);
  }

  endInstruction(encoding: Uint8Array, fixupOffset = 0, fixupSize = 0): void {
    const { sink } = this;
    if (this.showEncoding) {
      const column = sink.length - this.lineStart - 1;
      sink.fill(Char.Space, Math.max(1, COMMENT_COLUMN - column));
      sink.text('; encoding: [');
      for (let i = 0; i < encoding.length; i++) {
        if (i > 0) sink.u8(Char.Comma);
        const fixed = i < fixupOffset || i >= fixupOffset + fixupSize;
        sink.text(fixed ? '0x' : 'A');
        if (fixed) sink.hex(encoding[i], 2);
      }
      sink.u8(Char.CloseBracket);
    }
    sink.u8(Char.Newline);
  }
}
