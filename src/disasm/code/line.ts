/** An instruction's line of text. There are millions, so each is a template of the line cache, tagged with its facts. */

import type { WideSink } from '../../core/bytes/wide-sink.js';
import { byteString } from '../../core/text/text.js';
import { type LineCache, LONGEST_LINE } from '../../syntax/line-cache/line-cache.js';

/** What the line has where an expression is to go. */
export const STAND_IN = 'x';

/** The low bits of a line's facts. The column of its stand-in follows, or 0 if it has none. */
export enum Fact {
  Branches = 1 << 0,
  /** Control does not go on to the next instruction. */
  Stops = 1 << 1,
  UsesPc = 1 << 2,
  Padding = 1 << 3,
  /** No text encodes to its words, so the line can only be a comment. */
  Inexact = 1 << 4,
}

const FACT_BITS = 5;

export const packFacts = (flags: number, standInAt: number): number => flags | (standInAt << FACT_BITS);

/** One line, for the passes that look at few. */
export class Line {
  /** In bytes of code. */
  readonly size: number;
  private readonly facts: number;

  constructor(
    private readonly cache: LineCache,
    private readonly template: number,
    private readonly code: DataView,
    private readonly offset: number,
    readonly lanes: 32 | 64,
  ) {
    this.size = cache.sizeOf(template);
    this.facts = cache.tagOf(template);
  }

  is(fact: Fact): boolean {
    return (this.facts & fact) !== 0;
  }

  write(out: WideSink, expression = ''): void {
    const start = out.length;
    out.length = this.cache.print(this.template, this.code, this.offset, out.room(LONGEST_LINE), start);
    const standInAt = this.facts >> FACT_BITS;
    if (standInAt === 0) return;
    const rest = byteString(out.bytes, start + standInAt + STAND_IN.length, out.length);
    out.length = start + standInAt;
    out.text(expression);
    out.text(rest);
  }
}
