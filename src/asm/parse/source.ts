import type { SourcePlace } from '../../core/diagnostics.js';
import { Char } from '../../core/text/chars.js';
import { utf8Text } from '../../core/text/text.js';

export interface Location {
  readonly source: Source;
  /** Into the source's bytes. */
  readonly offset: number;
}

/** A block whose text is read more than once. */
export interface Repetition {
  /** Readies `source` for another pass, or says that there is none. */
  advance(source: Source): boolean;
}

/** Text that is being read: a file, or what a macro, a repeat or a directive expands to. It ends with a newline. */
export class Source {
  /** Where `parent` goes on afterwards. */
  resumeAt = 0;
  /** How many conditionals were open when it began. */
  openConditionals = 0;
  repetition: Repetition | undefined = undefined;
  /** A `Location` points here, so the bytes must not be reused. */
  pinned = false;
  /** Its last newline only stops the scanner. */
  appendedNewline = false;
  /** The offset of each newline, found when a line number is first wanted. */
  private newlines: number[] | undefined = undefined;

  constructor(
    readonly kind: 'file' | 'macro' | 'repeat' | 'generated',
    /** The name of the file that holds the text, or the body that it was expanded from. */
    readonly file: string,
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly end: number,
    readonly parent: Source | undefined,
    /** The statement in `parent` that asked for it. */
    readonly calledAt: number,
    /** For an expansion, where its body was written. Expansion keeps lines apart, so they map back one to one. */
    readonly body: Location | undefined,
  ) {}

  /** Text that a directive generated is nowhere to be seen, so all of it is at that directive. */
  locate(offset: number): Location {
    if (this.kind === 'generated' && this.parent) return this.parent.locate(this.calledAt);
    this.pin();
    return { source: this, offset };
  }

  pin(): void {
    for (let source: Source | undefined = this; source && !source.pinned; source = source.parent) source.pinned = true;
  }

  /** How many lines of this text lie before `offset`. */
  linesBefore(offset: number): number {
    this.newlines ??= this.findNewlines();
    let [low, high] = [0, this.newlines.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.newlines[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private findNewlines(): number[] {
    const newlines: number[] = [];
    for (let at = this.start; at < this.end; at++) if (this.bytes[at] === Char.Newline) newlines.push(at);
    return newlines;
  }

  /** The line of `file`, from 1. */
  lineOf(offset: number): number {
    return (this.body ? this.body.source.lineOf(this.body.offset) : 1) + this.linesBefore(offset);
  }

  place(at: number): SourcePlace {
    const { bytes } = this;
    const offset = Math.min(at, this.end - 1);
    const start = offset > this.start ? Math.max(this.start, bytes.lastIndexOf(Char.Newline, offset - 1) + 1) : offset;
    const text = utf8Text(bytes.subarray(start, bytes.indexOf(Char.Newline, offset))).replace(/\r$/, '');
    const column = utf8Text(bytes.subarray(start, offset)).length + 1;
    return { file: this.file, line: this.lineOf(offset), column, text };
  }
}
