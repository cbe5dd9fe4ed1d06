/** An instruction's line of text. There are millions, so each is two integers: its place in a pool, and its facts. */
import type { Sink } from '../../core/sink.js';

/** What the line has where an expression is to go. */
export const STAND_IN = 'x';

/** The low bits of a line's facts. Its size, its length and the place of its hole follow. */
export enum Fact {
  Branches = 1 << 0,
  /** Control does not go on to the next instruction. */
  Stops = 1 << 1,
  UsesPc = 1 << 2,
  Padding = 1 << 3,
  /** Other words after it would make it the start of a longer instruction. */
  Prefix = 1 << 4,
  Wave64 = 1 << 5,
  /** No text encodes to its words, so the line can only be a comment. */
  Inexact = 1 << 6,
}

export const packFacts = (flags: number, size: number, length: number, holeAt: number): number =>
  flags | ((size >> 2) << 7) | (length << 10) | (holeAt << 20);

export const wordsOf = (facts: number): number => (facts >> 7) & 7;
export const lengthOf = (facts: number): number => (facts >> 10) & 1023;

/** One line, for the passes that look at few. */
export class Line {
  constructor(
    private readonly pool: Sink,
    private readonly start: number,
    readonly facts: number,
  ) {}

  /** In bytes of code. */
  get size(): number {
    return 4 * wordsOf(this.facts);
  }

  get lanes(): 32 | 64 {
    return this.is(Fact.Wave64) ? 64 : 32;
  }

  is(fact: Fact): boolean {
    return (this.facts & fact) !== 0;
  }

  write(out: Sink, expression = ''): void {
    const { start, facts } = this;
    const { bytes } = this.pool;
    const holeAt = facts >> 20;
    out.copy(bytes, start, start + (holeAt || lengthOf(facts)));
    if (holeAt === 0) return;
    out.text(expression);
    out.copy(bytes, start + holeAt + STAND_IN.length, start + lengthOf(facts));
  }
}
