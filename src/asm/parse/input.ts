import { SLACK, WideSink } from '../../core/bytes/wide-sink.js';
import { Char } from '../../core/text/chars.js';
import { Scanner } from '../../core/text/scanner.js';
import type { Limits, SourceFile } from '../options.js';
import { withNewlines } from './line-ends.js';
import { StatementError } from './reporter.js';
import { type Location, Source } from './source.js';

const CHUNK_SIZE = 1 << 16;
/** What entering a text is charged against the expansion limit, so that empty ones cannot go on for ever. */
const ENTRY_COST = 16;
/** Likewise for a label or a location that an expansion leaves behind, which would fill the heap long before the limit. */
const RECORD_COST = 128;

const startsWith = (bytes: Uint8Array, ...prefix: number[]): boolean => prefix.every((byte, i) => bytes[i] === byte);

/** An `.if` that has not met its `.endif`. */
export interface Conditional extends Location {
  /** One of its branches has been chosen. */
  taken: boolean;
  hadElse: boolean;
}

/** The stack of texts that are being read, and the scanner that reads the innermost. */
export class Input {
  readonly scanner = new Scanner();
  source = new Source('file', '', this.scanner.bytes, 0, 0, undefined, 0, undefined);
  /** Where the current statement's first word starts. */
  statementStart = 0;
  /** Innermost last. */
  readonly conditionals: Conditional[] = [];
  /** Expansions are written here like frames on a stack, and their space is reused unless a location pins it. */
  private chunk = new WideSink(0);
  private expansionStart = 0;
  private expanded = 0;
  private macroDepth = 0;
  private includeDepth = 0;

  constructor(private readonly limits: Limits) {}

  /** A place in the current text that stays good after the text is left. */
  locate(offset = this.statementStart): Location {
    this.chargeRecord();
    return this.source.locate(offset);
  }

  /** The current text, for one who will `locate` a place in it later. */
  keepSource(): Source {
    this.chargeRecord();
    this.source.pin();
    return this.source;
  }

  /** Takes effect at the next expansion, or the next pass of a repeat. */
  chargeRecord(): void {
    if (this.macroDepth > 0) this.expanded += RECORD_COST;
  }

  enterFile({ name, bytes: given }: SourceFile): void {
    const nested = this.includeDepth > 0;
    if (this.includeDepth > this.limits.includeDepth) {
      this.refuse(`includes are nested more than ${this.limits.includeDepth} deep`, 'include-depth');
    }
    if (nested) this.charge(given.length);
    const bytes = withNewlines(given);
    const start = startsWith(bytes, 0xef, 0xbb, 0xbf) ? 3 : 0;
    const parent = nested ? this.source : undefined;
    this.includeDepth++;
    this.enter(new Source('file', name, bytes, start, bytes.length, parent, this.statementStart, undefined));
    this.source.appendedNewline = bytes.length > given.length;
    const marked = startsWith(bytes, 0xff, 0xfe) || startsWith(bytes, 0xfe, 0xff);
    if (marked || (bytes[0] !== 0 && bytes[1] === 0 && bytes[2] !== 0 && bytes[3] === 0)) {
      throw new StatementError('the file is in UTF-16; save it as UTF-8', this.locate(0), true);
    }
  }

  /** Room for an expansion of at most `size` bytes, which the caller writes and `enterExpansion` then reads. */
  beginExpansion(size: number): WideSink {
    this.charge(size);
    // Texts that are being read lie in the chunk, so it must never grow.
    const needed = size + 1 + SLACK;
    if (this.chunk.length + needed > this.chunk.bytes.length) this.chunk = new WideSink(Math.max(CHUNK_SIZE, needed));
    this.expansionStart = this.chunk.length;
    return this.chunk;
  }

  enterExpansion(kind: 'macro' | 'repeat', body: Location, calledAt: number): Source {
    this.chunk.u8(Char.Newline);
    const { bytes, length } = this.chunk;
    const source = new Source(kind, body.source.file, bytes, this.expansionStart, length, this.source, calledAt, body);
    source.appendedNewline = true;
    return this.enterBody(source);
  }

  /** `bytes` end with a newline. */
  enterGenerated(bytes: Uint8Array): void {
    const { source } = this;
    this.enter(new Source('generated', source.file, bytes, 0, bytes.length, source, this.statementStart, undefined));
  }

  /** Reads a part of the current text where it lies. */
  enterInPlace(start: number, end: number): Source {
    const { source } = this;
    const body = { source, offset: start };
    return this.enterBody(
      new Source('repeat', source.file, source.bytes, start, end, source, this.statementStart, body),
    );
  }

  /** Goes back to the text that asked for the current one. False at the end of the main file. */
  leave(): boolean {
    const { source, chunk } = this;
    const { parent } = source;
    if (!parent) return false;
    if (source.kind === 'file') this.includeDepth--;
    else if (source.kind !== 'generated') this.macroDepth--;
    const onTop = source.bytes === chunk.bytes && source.end === chunk.length;
    const leftOpen = this.conditionals.length > source.openConditionals;
    if (onTop && !source.pinned && !leftOpen) chunk.length = source.start;
    this.source = parent;
    this.scanner.bytes = parent.bytes;
    this.scanner.pos = source.resumeAt;
    return true;
  }

  /** Refuses at once `size` more bytes of expansion that would pass the limit. */
  foresee(size: number): void {
    if (this.expanded + size <= this.limits.expansionSize) return;
    this.refuse(`the source expands to more than ${this.limits.expansionSize} bytes`, 'expansion-size');
  }

  charge(size: number): void {
    this.foresee(size + ENTRY_COST);
    this.expanded += size + ENTRY_COST;
  }

  /** Ends the run at a limit. */
  refuse(cause: string, limit: string, location = this.locate()): never {
    throw new StatementError(`${cause}; --max-${limit} raises the limit`, location, true);
  }

  private enterBody(source: Source): Source {
    if (this.macroDepth >= this.limits.macroDepth) {
      this.refuse(`macros and repeats are nested more than ${this.limits.macroDepth} deep`, 'macro-depth');
    }
    this.macroDepth++;
    this.enter(source);
    return source;
  }

  private enter(source: Source): void {
    source.resumeAt = this.scanner.pos;
    source.openConditionals = this.conditionals.length;
    this.source = source;
    this.scanner.bytes = source.bytes;
    this.scanner.pos = source.start;
  }
}
