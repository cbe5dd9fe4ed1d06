/** What the caches of encoded lines have in common. */

import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { EncodedInstruction, RegisterUse } from '../../syntax/statement-encoder.js';

/** The numbers that are kept for a line. Its words follow them. */
export enum Kept {
  WordCount,
  NextFreeSgpr,
  NextFreeVgpr,
  NextFreeAgpr,
  Words,
}

export function keep(encoder: EncodedInstruction<unknown>, numbers: Int32Array | number[], at: number): void {
  const { words, wordCount } = encoder;
  numbers[at + Kept.WordCount] = wordCount;
  numbers[at + Kept.NextFreeSgpr] = encoder.nextFreeSgpr;
  numbers[at + Kept.NextFreeVgpr] = encoder.nextFreeVgpr;
  numbers[at + Kept.NextFreeAgpr] = encoder.nextFreeAgpr;
  for (let i = 0; i < wordCount; i++) numbers[at + Kept.Words + i] = words[i];
}

/**
 * Looking costs a quarter of parsing, so where under a quarter of a trial's lines are known, the cache takes a rest.
 * Each rest in a row is twice as long as the last, up to a limit.
 */
export const TRIAL = 8192;
export const FIRST_REST = 8 * TRIAL;
const LONGEST_REST = 4 * FIRST_REST;

/** Copies the words of lines that were encoded before. Its registers are the highest of the last run. */
export abstract class Replayer implements RegisterUse {
  nextFreeSgpr = 0;
  nextFreeVgpr = 0;
  nextFreeAgpr = 0;
  /** Counts up through a rest, while it is negative, and then through a trial. */
  private clock = 0;
  private hits = 0;
  private nextRest = FIRST_REST;

  /** Asked at each statement, before `replay`. */
  isActive(): boolean {
    if (++this.clock >= TRIAL) this.endTrial();
    return this.clock >= 0;
  }

  /**
   * Appends the words of the run of known lines from the scanner's last word on, as far as they start before `end`,
   * and moves the scanner to the last one's end. False if the first is not known.
   */
  replay(scanner: Scanner, end: number, out: Sink): boolean {
    const count = this.copy(scanner, end, out);
    this.clock += count;
    this.hits += count;
    return count > 0;
  }

  protected get isResting(): boolean {
    return this.clock < 0;
  }

  private endTrial(): void {
    const hasPaid = this.hits >= TRIAL / 4;
    this.clock = hasPaid ? 0 : -this.nextRest;
    this.nextRest = hasPaid ? FIRST_REST : Math.min(2 * this.nextRest, LONGEST_REST);
    this.hits = 0;
  }

  /** `replay`, but it returns the number of lines. */
  protected abstract copy(scanner: Scanner, end: number, out: Sink): number;
}

/** A block comment may carry a statement past its line, and a lone carriage return starts another within it. */
export const fillsLine = ({ bytes, pos }: Scanner, newline: number): boolean =>
  pos <= newline && (bytes[pos] !== Char.Return || pos + 1 === newline);
