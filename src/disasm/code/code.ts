/** The instructions of one section. */

import type { WideSink } from '../../core/bytes/wide-sink.js';
import { LONGEST_LINE } from '../../syntax/line-cache/line-cache.js';
import type { PrintingDecoder } from '../../syntax/printers.js';
import { Fact, Line } from './line.js';
import type { Placeholder, Spelling } from './spelling.js';

/** How much one call of `writePlain` may write. */
const RUN_SIZE = 1 << 14;

/** The sections of a file share one for each wavefront size. */
export type Spellings = (lanes: 32 | 64) => Spelling;

/** Each wavefront size has its own cache, so the sign of a stored template says which. */
const signOf = (lanes: 32 | 64): number => (lanes === 64 ? 1 : -1);

export class Code {
  /** The offsets of the instructions that refer to other places. */
  readonly branches: number[] = [];
  readonly pcUses: number[] = [];
  /** By word, with the sign of their wavefront size. 0 where no instruction starts. */
  private readonly templates: Int32Array;
  private readonly view: DataView;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly spellings: Spellings,
  ) {
    this.templates = new Int32Array(bytes.length >> 2);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Decodes the words between two offsets. */
  scan(start: number, end: number, lanes: 32 | 64): void {
    const { view, templates } = this;
    const spelling = this.spellings(lanes);
    const { cache } = spelling;
    const sign = signOf(lanes);
    for (let at = (start + 3) & ~3; at + 4 <= end; ) {
      const template = cache.find(view, at, end) || spelling.spell(this.bytes, view, at, end);
      if (template === 0) {
        at += 4;
        continue;
      }
      const facts = cache.tagOf(template);
      templates[at >> 2] = sign * template;
      if (facts & (Fact.Branches | Fact.UsesPc)) (facts & Fact.Branches ? this.branches : this.pcUses).push(at);
      at += cache.sizeOf(template);
    }
  }

  lineAt(offset: number): Line | undefined {
    const { templates } = this;
    const template = offset % 4 === 0 && offset >= 0 && offset / 4 < templates.length ? templates[offset / 4] : 0;
    if (template === 0) return undefined;
    const lanes = template > 0 ? 64 : 32;
    return new Line(this.spellings(lanes).cache, Math.abs(template), this.view, offset, lanes);
  }

  /** A decoder that holds the instruction at `offset`, which `line` is of. */
  decode(offset: number, { lanes, size }: Line): PrintingDecoder {
    const { decoder } = this.spellings(lanes);
    decoder.decode(this.bytes, offset, offset + size);
    return decoder;
  }

  /** The same instruction with another placeholder, or with none. */
  respell(offset: number, line: Line, placeholder: Placeholder | undefined): Line {
    const spelling = this.spellings(line.lanes);
    const template = spelling.respell(this.bytes, offset, line.size, placeholder);
    return new Line(spelling.cache, template, this.view, offset, line.lanes);
  }

  /** Writes lines from `start` on that need no thought, and returns the offset after them. This is most of the output. */
  writePlain(out: WideSink, start: number, end: number, lanes: 32 | 64): number {
    const { templates, view } = this;
    const { cache } = this.spellings(lanes);
    const sign = signOf(lanes);
    const text = out.room(RUN_SIZE + LONGEST_LINE);
    let { length } = out;
    let at = start;
    for (const limit = length + RUN_SIZE; at + 4 <= end && length < limit; ) {
      const template = Math.imul(sign, templates[at >> 2]);
      if (template <= 0 || cache.tagOf(template) & (Fact.Branches | Fact.Stops | Fact.Inexact)) break;
      const next = at + cache.sizeOf(template);
      if (next > end) break;
      length = cache.print(template, view, at, text, length);
      at = next;
    }
    out.length = length;
    return at;
  }
}
