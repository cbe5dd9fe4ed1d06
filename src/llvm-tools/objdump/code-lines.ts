/** The lines of a section's instructions. Nearly all the time of a disassembly is spent here. */

import { Char } from '../../core/text/chars.js';
import { byteStringBytes } from '../../core/text/text.js';
import type { ElfSection } from '../../elf/file.js';
import { type LineCache, LONGEST_LINE } from '../../syntax/line-cache/line-cache.js';
import type { PrintingDecoder } from '../../syntax/printers.js';
import { hex } from '../elf/format.js';
import type { Report } from '../elf/report.js';
import type { Demangle } from '../elf/tables.js';
import { addressOffset, COMMENT_ROOM, HIGH_DIGITS, setComment, setHexWord } from './comment.js';
import type { CachedDecoder } from './decoders.js';
import type { Label, Labels } from './labels.js';

/** A relocation, to be shown after the instruction that it patches. */
export interface RelocationLine {
  /** In the section. */
  readonly offset: number;
  readonly text: string;
}

export interface CodeContext {
  readonly labels: Labels;
  readonly demangle: Demangle;
  readonly skipsZeros: boolean;
  /** In order of offset. */
  readonly relocations: readonly RelocationLine[];
}

/** A branch that has been seen: its line up to the remark on its target, which depends on where it is. */
interface Jump {
  readonly line: Uint8Array;
  readonly addressColumn: number;
  /** In bytes from the branch itself. */
  readonly distance: number;
}

/** How much one call of `replay` may write. */
const RUN_SIZE = 1 << 14;
/** A cache of this many bytes starts again, so that code which never repeats takes no more. */
const LARGEST_CACHE = 4 << 20;

/** A run of zero bytes that is this long is left out. */
const SKIPPED_ZEROS = 8;

/** Where the branch that `decoder` has just read leads, if it is one. */
export function branchTarget(decoder: PrintingDecoder, nextAddress: number): number | undefined {
  const words = decoder.branchOffset();
  return words === undefined ? undefined : nextAddress + 4 * words;
}

const quotedIfNeeded = (name: string): string =>
  /^[\w$.]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;

export class CodeLines {
  private nextRelocation = 0;
  /** By their word. They name no register, so they read the same in both wavefront sizes. */
  private readonly jumps = new Map<number, Jump>();
  /** Most branches stay within a function, whose name may have thousands of characters. */
  private remarked: Label | undefined;
  private remark: Uint8Array = new Uint8Array();
  private readonly code: DataView;
  /** Every address fits in 32 bits. Only then are lines reused. */
  private readonly isLow: boolean;

  constructor(
    private readonly section: ElfSection,
    private readonly bytes: Uint8Array,
    private readonly context: CodeContext,
    private readonly report: Report,
  ) {
    this.code = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.isLow = section.address + bytes.length <= 2 ** 32;
  }

  /** The instructions that start from `start` to before `end`. The last may run past it. */
  print({ decoder, cache }: CachedDecoder, start: number, end: number): void {
    const { report, code } = this;
    const { relocations } = this.context;
    while (this.relocationOffset() < start) this.nextRelocation++;
    let relocated = this.relocationOffset();
    for (let at = start; at < end; ) {
      const stop = Math.min(end, relocated + 1);
      const before = at;
      if (this.isLow) at = this.replay(cache, at, stop);
      if (at < stop) at += this.zeros(at, Math.min(end, relocated)) || this.knownJump(at);
      // A run may have ended only for want of room, so an instruction is new only if none can start with it.
      if (at === before) at += this.instruction(decoder, cache, at);
      for (; relocated < at && relocated < code.byteLength; relocated = this.relocationOffset()) {
        report.line(relocations[this.nextRelocation++].text);
      }
      report.flushIfFull();
    }
  }

  /**
   * Writes the lines of a run of known instructions that start before `end`, and returns where it stopped.
   * It calls nothing large, so that it is compiled early.
   */
  private replay(cache: LineCache, start: number, end: number): number {
    const { code } = this;
    const { sink } = this.report;
    const base = this.section.address | 0;
    const text = sink.room(RUN_SIZE + LONGEST_LINE + COMMENT_ROOM);
    const { length: codeEnd } = this.bytes;
    const last = Math.min(end - 1, codeEnd - 4);
    let { length } = sink;
    let at = start;
    // What follows a word of zeros may make it padding.
    for (const limit = length + RUN_SIZE; at <= last && length < limit && code.getInt32(at, true) !== 0; ) {
      const template = cache.find(code, at, codeEnd);
      if (template === 0) break;
      const size = cache.sizeOf(template);
      const textEnd = cache.print(template, code, at, text, length);
      length = setComment(text, length, textEnd, (base + at) | 0, code, at, size);
      text.setUint8(length++, Char.Newline);
      at += size;
    }
    sink.length = length;
    return at;
  }

  private relocationOffset(): number {
    const { relocations } = this.context;
    return this.nextRelocation < relocations.length ? relocations[this.nextRelocation].offset : this.bytes.length;
  }

  /** Returns how many bytes it left out. */
  private zeros(start: number, end: number): number {
    let count = 0;
    while (this.context.skipsZeros && start + count < end && this.bytes[start + count] === 0) count++;
    if (count < SKIPPED_ZEROS) return 0;
    this.report.line('\t\t...');
    return count - (count % 4);
  }

  /** Returns its size. */
  private instruction(decoder: PrintingDecoder, cache: LineCache, at: number): number {
    const { bytes, code } = this;
    const { sink } = this.report;
    const size = decoder.decode(bytes, at, bytes.length);
    if (size === 0) return this.invalid(at);
    const target = branchTarget(decoder, this.section.address + at + size);
    if (target !== undefined) return this.branch(decoder, at, size, target);
    const lineStart = sink.length;
    sink.u8(Char.Tab);
    decoder.print(sink);
    if (cache.byteLength > LARGEST_CACHE) cache.clear();
    if (this.isLow) cache.add(code, at, sink, lineStart, true);
    this.comment(lineStart, at, size);
    sink.u8(Char.Newline);
    return size;
  }

  /** Returns its size, or 0 if its line has to be made anew. */
  private knownJump(at: number): number {
    const { section } = this;
    const { sink } = this.report;
    const jump = at + 4 <= this.bytes.length ? this.jumps.get(this.code.getInt32(at, true)) : undefined;
    if (!jump) return 0;
    const target = section.address + at + jump.distance;
    if (this.context.labels.at(section, target)) return 0;
    const addressAt = sink.length + jump.addressColumn;
    sink.append(jump.line);
    setHexWord(sink.room(0), addressAt, (section.address + at) | 0);
    this.targetRemark(target);
    sink.u8(Char.Newline);
    return 4;
  }

  private branch(decoder: PrintingDecoder, at: number, size: number, target: number): number {
    const { sink } = this.report;
    const lineStart = sink.length;
    const label = this.context.labels.at(this.section, target);
    sink.u8(Char.Tab);
    decoder.draft.printDeferred = label && (() => sink.text(quotedIfNeeded(label.name)));
    decoder.print(sink);
    decoder.draft.printDeferred = undefined;
    const addressColumn = this.comment(lineStart, at, size) - lineStart;
    // A call's target follows its register, and LLVM looks for a target in the first operand alone.
    if (!label && decoder.form?.operands.length === 1) {
      const jump = {
        line: sink.bytes.slice(lineStart, sink.length),
        addressColumn,
        distance: target - this.section.address - at,
      };
      if (size === 4 && this.isLow) this.jumps.set(this.code.getInt32(at, true), jump);
      this.targetRemark(target);
    }
    sink.u8(Char.Newline);
    return size;
  }

  private targetRemark(target: number): void {
    const { labels, demangle } = this.context;
    const { sink } = this.report;
    // An address below 0 wraps around.
    const label = labels.nearest(this.section, target < 0 ? Infinity : target);
    if (!label) return;
    if (label !== this.remarked) this.remark = byteStringBytes(` <${demangle(label.name)}`);
    this.remarked = label;
    sink.append(this.remark);
    const distance = target - label.address;
    if (distance !== 0) sink.text('+0x');
    if (distance >>> 0 !== distance) sink.text(hex(distance));
    else if (distance !== 0) sink.hex(distance);
    sink.text('>');
  }

  private invalid(at: number): number {
    const { sink } = this.report;
    const lineStart = sink.length;
    const part = Array.from(this.bytes.subarray(at, at + 4), (byte) => hex(byte, 2));
    sink.text(part.length === 4 ? `\t.long 0x${part.toReversed().join('')}` : `\t.byte 0x${part.join(', 0x')}`);
    this.comment(lineStart, at, part.length);
    if (part.length < 4) sink.text(` ${part.join(' ').toUpperCase()}`);
    this.report.endLine();
    return part.length;
  }

  /** The address and the whole words. Returns where the low half of the address is. */
  private comment(lineStart: number, start: number, size: number): number {
    const { sink } = this.report;
    const address = this.section.address + start;
    const addressAt = addressOffset(lineStart, sink.length);
    sink.length = setComment(sink.room(COMMENT_ROOM), lineStart, sink.length, address | 0, this.code, start, size);
    if (address < 2 ** 32) return addressAt;
    const rest = sink.bytes.slice(addressAt, sink.length);
    sink.length = addressAt - HIGH_DIGITS;
    sink.text(hex(Math.floor(address / 2 ** 32), HIGH_DIGITS).toUpperCase());
    sink.append(rest);
    return sink.length - rest.length;
  }
}
