/** The encodings of lines that name no symbol, and so mean the same wherever they stand. */

import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { EncodedInstruction } from '../../syntax/statement-encoder.js';
import { fillsLine, Kept, keep, Replayer } from './replayer.js';
import { LineTable } from './table.js';

/** For one subtarget. */
export class ConstantLines extends Replayer {
  private readonly cache = new LineTable();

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
  add(encoder: EncodedInstruction<unknown>, scanner: Scanner, start: number): void {
    const { cache } = this;
    if (this.isResting || !fillsLine(scanner, start + cache.lineLength)) return;
    keep(encoder, cache.arena, cache.add(start, Kept.Words + encoder.wordCount));
  }
}
