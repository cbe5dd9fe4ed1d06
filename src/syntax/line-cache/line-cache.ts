/**
 * The lines of instructions that have been printed, as templates. Nearly every instruction of compiled code differs
 * from an earlier one only in its register numbers, and filling those in is far cheaper than decoding it.
 */
import { MAX_OPERANDS } from '../../codec/draft.js';
import type { Form } from '../../codec/form.js';
import type { Sink } from '../../core/bytes/sink.js';
import type { PrintingDecoder } from '../printers.js';
import { type Layout, Layouts } from './layouts.js';
import { RecentWords } from './recent-words.js';
import { type RegisterField, RegisterTables, wordOf } from './register-field.js';

/** `print` needs this much room. */
export const LONGEST_LINE = 1024;

const LONGEST_KEY = 12;
const FIRST_SLOT_BITS = 10;
const NO_FIELD: RegisterField = -1;

/** The words that a template starts with. The first four are its key. */
enum Header {
  First,
  Second,
  Third,
  Layout,
  /** Of the instruction, in bytes. */
  Size,
  Tag,
  End,
}

/**
 * Then come pieces of text, each before a register or the end. Text is padded with zeros and moved as doubles, which
 * carry it unchanged because ASCII is never the bits of a NaN.
 */
enum Piece {
  Length,
  /** The one whose register follows, or `NO_FIELD`. */
  Field,
  Text,
}

/** A template is known by its index, which is never 0. */
export class LineCache {
  private readonly recent = new RecentWords();
  private readonly checksRules: boolean;
  private readonly layouts: Layouts;
  private readonly tables = new RegisterTables();
  /** Where the name of each register operand was last printed. */
  private readonly nameStarts = new Int32Array(MAX_OPERANDS);
  /** Of the last search. */
  private readonly key = new Int32Array(Header.Layout);
  private slots = new Int32Array(1 << FIRST_SLOT_BITS);
  private count = 0;
  /** Three views of the templates. */
  private words = new Int32Array(4 * LONGEST_LINE);
  private doubles = new Float64Array(this.words.buffer);
  private bytes = new Uint8Array(this.words.buffer);
  private used: number = Header.End;

  /** With `checksRules`, a template serves other registers only if they obey the rules of its form. */
  constructor(
    private readonly decoder: PrintingDecoder,
    { checksRules = false } = {},
  ) {
    this.checksRules = checksRules;
    this.layouts = new Layouts(decoder, this.tables);
    decoder.draft.onRegister = (slot, start) => {
      this.nameStarts[(decoder.form as Form).operands.indexOf(slot)] = start;
    };
  }

  get byteLength(): number {
    return 4 * this.used;
  }

  /** The template of the instruction at `at`, which has a word before `end`, or 0. It may change the decoder's draft. */
  find(code: DataView, at: number, end: number): number {
    const known = at + 8 <= end ? this.recent.get(code.getInt32(at, true), code.getInt32(at + 4, true)) : 0;
    return known || this.search(code, at, end);
  }

  sizeOf(template: number): number {
    return this.words[template + Header.Size];
  }

  /** The number that was given with its text. */
  tagOf(template: number): number {
    return this.words[template + Header.Tag];
  }

  /** Writes the line of the instruction at `at`, and returns its end. The stores may pass that. */
  print(template: number, code: DataView, at: number, out: DataView, start: number): number {
    const { words, doubles, tables } = this;
    for (let piece = template + Header.End, position = start; ; ) {
      const end = position + words[piece + Piece.Length];
      const field = words[piece + Piece.Field];
      let from = (piece + Piece.Text) >> 1;
      for (; position < end; position += 8) out.setFloat64(position, doubles[from++], true);
      if (field === NO_FIELD) return end;
      position = tables.print(field, code.getInt32(at + 4 * wordOf(field), true), out, end);
      piece = 2 * from;
    }
  }

  /**
   * The decoder has just read the instruction at `at`, and printed it as part of what `text` holds from `start` on.
   * That becomes the line of these words, and if `anyRegisters`, of those that differ only in register numbers.
   * A branch's line must leave out its distance, since it serves for all.
   */
  add(code: DataView, at: number, text: Sink, start: number, anyRegisters: boolean, tag = 0): number {
    const { layouts, size } = this;
    const form = this.decoder.form as Form;
    // Other words after a prefix make it the start of a longer instruction.
    if (size > LONGEST_KEY || form.definition.traits.has('prefix')) return this.store(text, start, tag);
    const layout = anyRegisters ? layouts.withoutNumbers(form, size) : layouts.exact(form, size);
    const template = this.store(text, start, tag, layout);
    if (4 * ++this.count > this.slots.length) this.rehash();
    this.slots[this.slotFor(layout, code, at)] = template;
    this.words.set(this.key, template);
    this.words[template + Header.Layout] = layout.id;
    return template;
  }

  /** As `add`, but `find` never gives the template. */
  addUnlisted(text: Sink, tag: number): number {
    return this.store(text, 0, tag);
  }

  /** Every template becomes invalid. */
  clear(): void {
    this.recent.clear();
    this.slots.fill(0);
    this.words.fill(0);
    this.count = 0;
    this.used = Header.End;
  }

  /** Of the decoder's last instruction. */
  private get size(): number {
    const { draft } = this.decoder;
    return 4 * (draft.size + draft.literalSize);
  }

  private search(code: DataView, at: number, end: number): number {
    const first = code.getInt32(at, true);
    for (let layout = this.layouts.candidates(first); layout; layout = layout.next) {
      const { form, size } = layout;
      const template = at + size <= end ? this.slots[this.slotFor(layout, code, at)] : 0;
      if (template === 0 || (this.checksRules && form && !this.obeysRules(form, code, at, size))) continue;
      if (at + 8 <= end) this.recent.set(first, code.getInt32(at + 4, true), size, template);
      return template;
    }
    return 0;
  }

  private obeysRules({ rules, template }: Form, code: DataView, at: number, size: number): boolean {
    if (rules.length === 0) return true;
    const { draft } = this.decoder;
    draft.load(code, at, template.length, (size >> 2) - template.length);
    for (let i = 0; i < rules.length; i++) if (rules[i](draft) !== undefined) return false;
    return true;
  }

  private store(text: Sink, start: number, tag: number, layout?: Layout): number {
    if (this.used + LONGEST_LINE > this.words.length) this.grow();
    const template = this.used;
    this.words[template + Header.Size] = this.size;
    this.words[template + Header.Tag] = tag;
    this.used += Header.End;
    const { form, draft } = this.decoder;
    let from = start;
    for (let i = 0; layout && i < layout.fields.length; i++) {
      const length = this.tables.nameLength(layout.fields[i], draft.words);
      if (length === 0) continue;
      const nameStart = this.nameStarts[(form as Form).operands.indexOf(layout.slots[i])];
      this.storePiece(text, from, nameStart, layout.fields[i]);
      from = nameStart + length;
    }
    this.storePiece(text, from, text.length, NO_FIELD);
    return template;
  }

  private storePiece(text: Sink, start: number, end: number, field: RegisterField): void {
    const { words, bytes, used } = this;
    words[used + Piece.Length] = end - start;
    words[used + Piece.Field] = field;
    for (let from = start, to = 4 * (used + Piece.Text); from < end; ) bytes[to++] = text.bytes[from++];
    this.used += Piece.Text + 2 * ((end - start + 7) >> 3);
  }

  private slotFor({ id, size, mask, fields }: Layout, code: DataView, at: number): number {
    const { key, tables } = this;
    key[Header.First] = code.getInt32(at, true) & mask;
    key[Header.Second] = size > 4 ? code.getInt32(at + 4, true) : 0;
    key[Header.Third] = size > 8 ? code.getInt32(at + 8, true) : 0;
    for (let i = 0; i < fields.length; i++) {
      const word = wordOf(fields[i]);
      key[word] = tables.clearNumber(fields[i], key[word]);
    }
    return this.slotOf(key[Header.First], key[Header.Second], key[Header.Third], id);
  }

  /** The slot that has the key, or the empty one where it belongs. */
  private slotOf(first: number, second: number, third: number, layout: number): number {
    const { slots, words } = this;
    const mixed = Math.imul(first, 0x61c88647) ^ (first >>> 15) ^ second ^ Math.imul(third + layout, 0x85ebca6b);
    for (let slot = Math.imul(mixed, 0x7feb352d) >>> (Math.clz32(slots.length) + 1); ; ) {
      const at = slots[slot];
      if (at === 0) return slot;
      const differences =
        (words[at + Header.First] ^ first) |
        (words[at + Header.Second] ^ second) |
        (words[at + Header.Third] ^ third) |
        (words[at + Header.Layout] ^ layout);
      if (differences === 0) return slot;
      slot = (slot + 1) & (slots.length - 1);
    }
  }

  private rehash(): void {
    const { slots, words } = this;
    this.slots = new Int32Array(4 * slots.length);
    for (let i = 0; i < slots.length; i++) {
      const at = slots[i];
      if (at !== 0) this.slots[this.slotOf(words[at], words[at + 1], words[at + 2], words[at + Header.Layout])] = at;
    }
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.words.length);
    larger.set(this.words);
    this.words = larger;
    this.doubles = new Float64Array(larger.buffer);
    this.bytes = new Uint8Array(larger.buffer);
  }
}
