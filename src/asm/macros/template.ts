import type { WideSink } from '../../core/bytes/wide-sink.js';
import { Char, isWordPart } from '../../core/text/chars.js';
import type { Location } from '../parse/source.js';
import type { Arguments } from './arguments.js';

/** What follows a run of text, besides the number of a parameter. */
enum Placeholder {
  Nothing = -1,
  /** `\@`: how many macros have been called. */
  Serial = -2,
  /** `\+`: how often this body has been expanded. */
  Count = -3,
}

const LONGEST_NUMBER = 16;

const isNamePart = (char: number): boolean => isWordPart(char) && char !== Char.At && char !== Char.Question;

/** The bytes at which a placeholder may start. */
const STARTS = new Uint8Array(256).fill(1, Char.Backslash, Char.Backslash + 1);
const ALTERNATE_STARTS = STARTS.map((start, char) => start | Number(isNamePart(char)));

export interface TemplateSyntax {
  readonly parameters: readonly string[];
  /** Under `.altmacro` a parameter needs no backslash, and `&` joins it to what follows. */
  readonly alternate: boolean;
  /** Whether `\@` is replaced. In `.rept` it is left for a macro that the body may define. */
  readonly serial: boolean;
}

/** The body of a macro or a repeat, cut once at its parameters, so that an expansion only copies. */
export class Template {
  /** Triples: the start and the end of a run of text, and the placeholder after it. */
  private readonly pieces: number[] = [];
  private readonly bytes: Uint8Array;
  private text: DataView | undefined = undefined;

  constructor(
    body: Location,
    end: number,
    readonly syntax: TemplateSyntax,
  ) {
    const { bytes } = body.source;
    this.bytes = bytes;
    const starts = syntax.alternate ? ALTERNATE_STARTS : STARTS;
    let start = body.offset;
    for (let pos = start; pos < end; ) {
      while (pos < end && starts[bytes[pos]] === 0) pos++;
      if (pos === end) break;
      const escaped = bytes[pos] === Char.Backslash;
      const nameStart = escaped ? pos + 1 : pos;
      let next = nameStart;
      while (isNamePart(bytes[next])) next++;
      let placeholder: number | undefined;
      if (next > nameStart) {
        placeholder = this.parameterAt(nameStart, next);
        if (syntax.alternate && bytes[next] === Char.Ampersand && placeholder !== undefined) next++;
      } else {
        placeholder = this.specialAt(next);
        if (placeholder !== undefined) next += placeholder === Placeholder.Nothing ? 2 : 1;
      }
      if (placeholder !== undefined) {
        this.pieces.push(start, pos, placeholder);
        start = next;
      }
      pos = next;
    }
    this.pieces.push(start, end, Placeholder.Nothing);
  }

  get hasHoles(): boolean {
    return this.pieces.length > 3;
  }

  /** An upper bound on what `expand` writes. `first` is the argument for the first parameter. */
  size(args: Arguments, first: number): number {
    const { pieces } = this;
    let size = 0;
    for (let i = 0; i < pieces.length; i += 3) {
      const placeholder = pieces[i + 2];
      size += pieces[i + 1] - pieces[i] + (placeholder >= 0 ? args.size(first + placeholder) : LONGEST_NUMBER);
    }
    return size;
  }

  /** `out` has room for `size` bytes. */
  expand(out: WideSink, args: Arguments, first: number, serial: number, count: number): void {
    const { pieces, bytes } = this;
    this.text ??= new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let i = 0; i < pieces.length; i += 3) {
      // The directive that ends the body is what the last move may read past it.
      out.move(this.text, pieces[i], pieces[i + 1]);
      const placeholder = pieces[i + 2];
      if (placeholder >= 0) args.write(out, first + placeholder);
      else if (placeholder !== Placeholder.Nothing) out.decimal(placeholder === Placeholder.Serial ? serial : count);
    }
  }

  private parameterAt(start: number, end: number): number | undefined {
    const index = this.syntax.parameters.findIndex((name) => spells(this.bytes, start, end, name));
    return index < 0 ? undefined : index;
  }

  private specialAt(pos: number): Placeholder | undefined {
    const char = this.bytes[pos];
    if (char === Char.At && this.syntax.serial) return Placeholder.Serial;
    if (char === Char.Plus) return Placeholder.Count;
    return char === Char.OpenParen && this.bytes[pos + 1] === Char.CloseParen ? Placeholder.Nothing : undefined;
  }
}

function spells(bytes: Uint8Array, start: number, end: number, name: string): boolean {
  if (end - start !== name.length) return false;
  for (let i = 0; i < name.length; i++) if (bytes[start + i] !== name.charCodeAt(i)) return false;
  return true;
}
