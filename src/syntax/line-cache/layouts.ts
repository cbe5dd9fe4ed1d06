/** Finds where an instruction's register numbers are without decoding it. */
import type { Decoder } from '../../codec/decoder.js';
import type { Form } from '../../codec/form.js';
import type { RegisterSlot } from '../../codec/operands/register.js';
import type { Format } from '../../isa/formats/format.js';
import { independentOperands, type RegisterField, type RegisterTables } from './register-field.js';

/** These top bits of the first word nearly always tell the format, and so where the opcode is. */
const PREFIX_BITS = 9;
const BUCKET_BITS = 12;
const NO_SLOTS: readonly RegisterSlot[] = [];

/** Which bits of an instruction are left out of its key. */
export interface Layout {
  readonly id: number;
  /** Undefined if it has no fields, and so serves any form. */
  readonly form: Form | undefined;
  /** In bytes. */
  readonly size: number;
  /** The bits of the first word that count. */
  readonly mask: number;
  /** The bits that choose the register file of each field. */
  readonly files: number;
  readonly slots: readonly RegisterSlot[];
  /** For each of `slots`. */
  readonly fields: readonly RegisterField[];
  /** Another that instructions with the same opcode may have, such as one with a literal. */
  next: Layout | undefined;
}

function opcodeMask(format: Format): number {
  const words = new Int32Array(format.size);
  for (const [field] of format.fixed) field.set(words, -1);
  format.optional('op')?.set(words, -1);
  return words[0];
}

function fileBits(slots: readonly RegisterSlot[], words: Int32Array): number {
  let bits = 0;
  for (let i = 0; i < slots.length; i++) {
    const { fields } = slots[i].location;
    for (let j = 1; j < fields.length; j++) bits = 2 * bits + fields[j].get(words);
  }
  return bits;
}

/** The layouts that have been met, by a hash of their opcodes. A wrong guess only costs a search that finds nothing. */
export class Layouts {
  private readonly opcodeMasks = new Int32Array(1 << PREFIX_BITS);
  private readonly buckets = new Array<Layout | undefined>(1 << BUCKET_BITS).fill(undefined);
  private readonly operands = new Map<Form, readonly RegisterSlot[]>();
  private count = 0;

  constructor(
    private readonly decoder: Decoder,
    private readonly tables: RegisterTables,
  ) {}

  /** The first of those to try for an instruction that starts with `word`. */
  candidates(word: number): Layout | undefined {
    return this.buckets[this.bucketOf(word)];
  }

  /** For the last instruction, which has `form`: one that leaves out its register numbers, where that is safe. */
  withoutNumbers(form: Form, size: number): Layout {
    const { decoder } = this;
    const slots = this.operands.get(form) ?? independentOperands(form, decoder.machine.has('true16'));
    this.operands.set(form, slots);
    const layout = this.intern(form, size, slots);
    // Other registers must not make the decoder choose another form.
    const isSettled = decoder.rivals().every((rival) => this.rulesOut(rival, layout));
    return isSettled ? layout : this.exact(form, size);
  }

  /** For the last instruction: one that leaves out only the distance of a branch. */
  exact(form: Form, size: number): Layout {
    return this.intern(form, size, NO_SLOTS);
  }

  /** Whether no choice of plain registers for a layout's fields gives the last instruction the bits of `form`. */
  private rulesOut({ identity, identityMask }: Form, { size, slots, fields }: Layout): boolean {
    const { tables } = this;
    const { words } = this.decoder.draft;
    const nearest = words.slice(0, size / 4);
    for (let i = 0; i < fields.length; i++) {
      const [bits] = slots[i].location.fields;
      if (tables.nameLength(fields[i], words) === 0) continue;
      if (bits.get(identityMask) === bits.max && tables.nameLength(fields[i], identity) === 0) return true;
      bits.set(nearest, bits.get(identity));
    }
    return nearest.some((word, i) => i < identity.length && (word & identityMask[i]) !== identity[i]);
  }

  private intern(form: Form, size: number, slots: readonly RegisterSlot[]): Layout {
    const { words } = this.decoder.draft;
    const mask = form.target ? ~(form.target.max << form.target.shift) : -1;
    const files = fileBits(slots, words);
    this.opcodeMasks[words[0] >>> (32 - PREFIX_BITS)] ||= opcodeMask(form.format);
    const bucket = this.bucketOf(words[0]);
    const owner = slots.length > 0 ? form : undefined;
    let shorter: Layout | undefined;
    for (let known = this.buckets[bucket]; known; known = known.next) {
      if (known.form === owner && known.size === size && known.mask === mask && known.files === files) return known;
      if (known.size <= size) shorter = known;
    }
    const fields: RegisterField[] = [];
    for (const slot of slots) fields.push(this.tables.fieldOf(slot, words));
    // The shorter come first, since they are the more common.
    const next = shorter ? shorter.next : this.buckets[bucket];
    const layout = { id: this.count++, form: owner, size, mask, files, slots, fields, next };
    if (shorter) shorter.next = layout;
    else this.buckets[bucket] = layout;
    return layout;
  }

  private bucketOf(word: number): number {
    return Math.imul(word & this.opcodeMasks[word >>> (32 - PREFIX_BITS)], 0x9e3779b1) >>> (32 - BUCKET_BITS);
  }
}
