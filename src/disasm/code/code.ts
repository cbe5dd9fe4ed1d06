/** The instructions of one section. */

import { Sink } from '../../core/sink.js';
import type { PrintingDecoder } from '../../syntax/printers.js';
import type { Subtarget } from '../../target/target.js';
import { Fact, Line, lengthOf, wordsOf } from './line.js';
import { LineCache } from './line-cache.js';
import { type Hole, Spelling } from './spelling.js';

/** Lines are copied this many bytes at a time, and so a little past their ends. */
const STRIDE = 8;

/** What the sections of a file share: the text of their lines, and how to make and find them for each wavefront size. */
export class Lines {
  readonly pool: Sink;
  private readonly byLanes = new Map<number, { spelling: Spelling; cache: LineCache }>();
  private view: DataView = new DataView(new ArrayBuffer(0));

  constructor(
    private readonly subtarget: Subtarget,
    private readonly words: number,
  ) {
    this.pool = new Sink(Math.min(8 * words, 2 ** 26));
  }

  for(lanes: 32 | 64): { spelling: Spelling; cache: LineCache } {
    const tools = this.byLanes.get(lanes) ?? {
      spelling: new Spelling({ ...this.subtarget, wavefrontSize: lanes }, this.pool),
      cache: new LineCache(this.words),
    };
    this.byLanes.set(lanes, tools);
    return tools;
  }

  text(): DataView {
    this.pool.reserve(STRIDE);
    if (this.view.buffer !== this.pool.bytes.buffer) this.view = new DataView(this.pool.bytes.buffer);
    return this.view;
  }
}

export class Code {
  /** The offsets of the instructions that refer to other places. */
  readonly branches: number[] = [];
  readonly pcUses: number[] = [];
  /** By word. The facts are 0 where no instruction starts. */
  private readonly starts: Int32Array;
  private readonly facts: Int32Array;
  private readonly view: DataView;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly lines: Lines,
  ) {
    this.starts = new Int32Array(bytes.length >> 2);
    this.facts = new Int32Array(bytes.length >> 2);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Decodes the words between two offsets. */
  scan(start: number, end: number, lanes: 32 | 64): void {
    const { view, starts, facts: allFacts } = this;
    const { spelling, cache } = this.lines.for(lanes);
    for (let at = (start + 3) & ~3; at + 4 <= end; ) {
      const first = view.getInt32(at, true);
      const second = at + 8 <= end ? view.getInt32(at + 4, true) : 0;
      let facts = cache.find(first, second);
      starts[at >> 2] = cache.start;
      if (facts === 0 || at + 4 * wordsOf(facts) > end) {
        starts[at >> 2] = this.lines.pool.length;
        facts = spelling.spell(this.bytes, at, end);
        if (facts !== 0) cache.add(first, second, starts[at >> 2], facts);
      }
      allFacts[at >> 2] = facts;
      if (facts & (Fact.Branches | Fact.UsesPc)) (facts & Fact.Branches ? this.branches : this.pcUses).push(at);
      at += 4 * (wordsOf(facts) || 1);
    }
  }

  lineAt(offset: number): Line | undefined {
    const facts = offset % 4 === 0 && offset >= 0 && offset / 4 < this.facts.length ? this.facts[offset / 4] : 0;
    return facts === 0 ? undefined : new Line(this.lines.pool, this.starts[offset / 4], facts);
  }

  /** A decoder that holds the instruction at `offset`, which `line` is of. */
  decode(offset: number, { lanes, size }: Line): PrintingDecoder {
    const { decoder } = this.lines.for(lanes).spelling;
    decoder.decode(this.bytes, offset, offset + size);
    return decoder;
  }

  /** The same instruction with another hole, or with none. */
  respell(offset: number, { lanes, size }: Line, hole: Hole | 'none'): Line {
    const { pool } = this.lines;
    const start = pool.length;
    return new Line(pool, start, this.lines.for(lanes).spelling.spell(this.bytes, offset, offset + size, hole));
  }

  /**
   * Writes the lines from `start` on that need no thought, and returns the offset after them.
   * This is most of the output. ASCII is never the bits of a NaN, so doubles carry it unchanged.
   */
  writePlain(out: Sink, start: number, end: number, lanes: number): number {
    const { starts, facts: allFacts } = this;
    const special = Fact.Branches | Fact.Stops | Fact.Inexact | Fact.Wave64;
    const usual = lanes === 64 ? Fact.Wave64 : 0;
    const from = this.lines.text();
    const to = new DataView(out.bytes.buffer);
    const capacity = out.bytes.length - STRIDE;
    let { length } = out;
    let word = start >> 2;
    for (const last = end >> 2; word < last; ) {
      const facts = allFacts[word];
      const size = lengthOf(facts);
      if (facts === 0 || (facts & special) !== usual || word + wordsOf(facts) > last || length + size > capacity) break;
      const text = starts[word];
      for (let i = 0; i < size; i += STRIDE) to.setFloat64(length + i, from.getFloat64(text + i, true), true);
      length += size;
      word += wordsOf(facts);
    }
    out.length = length;
    return 4 * word;
  }
}
