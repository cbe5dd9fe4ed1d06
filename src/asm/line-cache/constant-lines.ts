/** The encodings of lines that name no symbol, and so mean the same wherever they stand. */
import type { Encoder } from '../../codec/encoder.js';
import type { Machine } from '../../codec/machine.js';
import { Char } from '../../core/chars.js';
import type { Scanner } from '../../core/scanner.js';
import type { Sink } from '../../core/sink.js';
import { fillsLine, Kept, keep, Replayer } from './replayer.js';
import { LineCache } from './table.js';

/** For one subtarget. */
export class KnownLines extends Replayer {
  private readonly cache = new LineCache();

  protected copy(scanner: Scanner, end: number, out: Sink): number {
    const { cache } = this;
    const { arena } = cache;
    const { bytes } = scanner;
    let sgprs = 0;
    let vgprs = 0;
    let agprs = 0;
    let count = 0;
    for (let start = scanner.wordStart; start < end; count++) {
      const at = cache.find(bytes, start);
      if (at === 0) break;
      for (let i = 0; i < arena[at + Kept.WordCount]; i++) out.u32(arena[at + Kept.Words + i]);
      sgprs = Math.max(sgprs, arena[at + Kept.NextFreeSgpr]);
      vgprs = Math.max(vgprs, arena[at + Kept.NextFreeVgpr]);
      agprs = Math.max(agprs, arena[at + Kept.NextFreeAgpr]);
      scanner.pos = start + cache.lineLength;
      start = scanner.pos + 1;
      while (start < end && (bytes[start] === Char.Tab || bytes[start] === Char.Space)) start++;
    }
    this.nextFreeSgpr = sgprs;
    this.nextFreeVgpr = vgprs;
    this.nextFreeAgpr = agprs;
    return count;
  }

  /** For the statement that `replay` did not know, and that has now been encoded. The scanner is at its end. */
  remember(encoder: Encoder<unknown>, scanner: Scanner, start: number): void {
    const { cache } = this;
    if (this.isResting || !encoder.standsAlone || !fillsLine(scanner, start + cache.lineLength)) return;
    keep(encoder, cache.arena, cache.add(start, Kept.Words + encoder.wordCount));
  }
}

/** A short source would spend more on setting up a memory than it could save. */
const WORTHWHILE_STATEMENTS = 2000;

/** What has been learnt from a source, or from all those of a batch. It changes no result. */
export class LineMemory {
  private statements = 0;
  private readonly byMachine = new Map<Machine, KnownLines>();

  /** Asked at each statement until it gives an answer. */
  linesFor(machine: Machine): KnownLines | undefined {
    if (++this.statements < WORTHWHILE_STATEMENTS) return undefined;
    const lines = this.byMachine.get(machine) ?? new KnownLines();
    this.byMachine.set(machine, lines);
    return lines;
  }
}
