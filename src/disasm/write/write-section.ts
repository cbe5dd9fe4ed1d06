/** Writes the contents of sections. */
import type { WideSink } from '../../core/bytes/wide-sink.js';
import type { Code } from '../code/code.js';
import { Fact, type Line } from '../code/line.js';
import { lastAtOrBefore, type Reference, type SourceSection } from '../read/section.js';
import { writeData, writeNumbers } from './data-lines.js';
import { isFiller, type Mark, Rank } from './marks.js';
import { hex } from './names.js';

export interface Range {
  readonly start: number;
  readonly end: number;
}

const SHORTEST_FILL = 3;
const SHORT_TEXT = 64;
/** Follows each list of offsets, so that no loop needs another test. */
const NEVER = Number.POSITIVE_INFINITY;

export class SectionWriter {
  private at = 0;
  private nextMark = 0;
  private nextField = 0;
  /** The offsets of the references and the blocks. */
  private readonly fields: Float64Array;
  /** Whether control cannot reach `at` from the instruction before. */
  private isIdle = true;

  /** `state` is the assembler's, which outlasts a section. */
  constructor(
    private readonly out: WideSink,
    private readonly section: SourceSection,
    private readonly marks: readonly Mark[],
    private readonly state: { lanes: 32 | 64 },
  ) {
    this.fields = Float64Array.from([...section.references.keys(), ...section.blocks.keys(), NEVER]).sort();
  }

  /** Ranges come in order. It pauses whenever the output holds `chunkSize` bytes, so that they can be taken away. */
  *write({ start, end }: Range, chunkSize: number): Generator<void> {
    const { marks, section } = this;
    this.at = start;
    if (start > 0) {
      this.nextMark = lastAtOrBefore(marks, start - 1) + 1;
      while (marks[this.nextMark]?.offset === start && marks[this.nextMark].rank === Rank.Close) this.nextMark++;
    }
    while (!this.writeChunk(end, chunkSize)) yield;
    if (end === section.size) this.writeMarks(NEVER);
    while (marks[this.nextMark]?.offset <= end && marks[this.nextMark].rank === Rank.Close) {
      const mark = marks[this.nextMark++];
      this.out.text(mark.text(mark.offset - this.at));
    }
  }

  /** Whether it has reached `end`. */
  private writeChunk(end: number, chunkSize: number): boolean {
    const { marks, fields, out } = this;
    while (this.at < end && out.length < chunkSize) {
      this.writeMarks(this.at + 1);
      while (fields[this.nextField] < this.at) this.nextField++;
      this.writeRun(Math.min(end, marks[this.nextMark]?.offset ?? NEVER, fields[this.nextField]), end);
    }
    return this.at >= end;
  }

  /** Those before `end`. */
  private writeMarks(end: number): void {
    const { marks, at } = this;
    while (this.nextMark < marks.length && marks[this.nextMark].offset < end) {
      const mark = marks[this.nextMark++];
      const text = mark.text(mark.offset - at);
      if (text.length > SHORT_TEXT) this.out.longText(text);
      else this.out.text(text);
      if (mark.rank === Rank.Label || mark.rank === Rank.Symbol) this.isIdle = false;
    }
  }

  /** Nothing is marked or referred from before `stop`. If that is here, one item is written. */
  private writeRun(stop: number, end: number): void {
    const { section, out, at } = this;
    const block = stop === at ? section.blocks.get(at) : undefined;
    const instruction = section.instructionAt(at);
    if (block?.text) {
      this.writeMarks(at + block.size);
      out.longText(block.text);
      this.at += block.size;
    } else if (instruction && !this.isCut(instruction)) {
      this.writeCode(section.code as Code, instruction, stop);
    } else if (stop === at && section.references.get(at)?.asData) {
      this.writeField(section.references.get(at) as Reference);
    } else {
      this.writeBytes(stop === at ? Math.min(end, at + 1) : stop);
    }
  }

  /** Whether a field lies in the instruction in a way that only data can show. */
  private isCut({ size }: Line): boolean {
    const { fields, at, section } = this;
    for (let index = this.nextField; fields[index] < at + size; index++) {
      const offset = fields[index];
      if (offset % 4 !== 0 || offset + (section.references.get(offset)?.size ?? NEVER) > at + size) return true;
    }
    return false;
  }

  private writeCode(code: Code, first: Line, stop: number): void {
    const { out, section, at } = this;
    const count = this.isIdle ? this.fillerCount(at, stop) : 0;
    if (count >= SHORTEST_FILL) {
      out.text(`\t.fill ${count}, 4, ${hex(section.view.getUint32(at, true))}`);
      out.text(first.is(Fact.Padding) ? ' //' : '\n');
      if (first.is(Fact.Padding)) first.write(out);
      this.at += 4 * count;
      return;
    }
    this.at = code.writePlain(out, at, stop, this.state.lanes);
    if (this.at > at) this.isIdle = false;
    else this.writeInstruction(code, first);
  }

  private fillerCount(start: number, stop: number): number {
    const { view } = this.section;
    if (!isFiller(this.section, start)) return 0;
    let at = start;
    while (at + 4 <= stop && view.getInt32(at, true) === view.getInt32(start, true)) at += 4;
    return (at - start) / 4;
  }

  private writeInstruction(code: Code, found: Line): void {
    const { out, section, at, fields, nextField, state } = this;
    const { size, lanes } = found;
    if (state.lanes !== lanes) out.text(`\t.wavesmith_wavefront_size ${lanes}\n`);
    state.lanes = lanes;
    this.writeMarks(at + size);
    const offset = fields[nextField];
    const reference = offset < at + size ? section.references.get(offset) : undefined;
    const placeholder = reference && { offset: offset - at, size: reference.size };
    const isKnown = found.is(Fact.Branches) ? placeholder?.offset === 0 && !reference?.asData : !placeholder;
    const text = isKnown ? found : code.respell(at, found, placeholder);
    const isOnlyField = !reference || (reference.asOperand !== undefined && fields[nextField + 1] >= at + size);
    if (!text.is(Fact.Inexact) && isOnlyField) text.write(out, reference?.asOperand);
    else this.writeAsWords(text, reference?.asOperand ?? reference?.asData);
    this.at = at + size;
    this.isIdle = found.is(Fact.Stops);
  }

  /** For an instruction that no text encodes to. */
  private writeAsWords(text: Line, expression: string | undefined): void {
    const { out, section } = this;
    out.text('\t//');
    text.write(out, expression);
    for (const end = this.at + text.size; this.at < end; ) {
      const reference = section.references.get(this.at);
      if (reference?.asData) {
        this.writeField(reference);
        continue;
      }
      const start = this.at;
      do this.at += 4;
      while (this.at < end && !section.references.has(this.at));
      writeNumbers(out, section.bytes, start, this.at, 4);
    }
  }

  private writeField({ size, asData }: Reference): void {
    this.writeMarks(this.at + size);
    this.out.text(`\t${size === 8 ? '.quad' : '.long'} ${asData}\n`);
    this.at += size;
  }

  /** Up to the next instruction. */
  private writeBytes(stop: number): void {
    const { out, section, at } = this;
    let end = stop;
    if (section.isCode) for (end = at + 1; end < stop && !section.instructionAt(end); ) end++;
    if (section.isZeros) out.text(`\t.zero ${end - at}\n`);
    else writeData(out, section.bytes, at, end);
    this.at = end;
  }
}
