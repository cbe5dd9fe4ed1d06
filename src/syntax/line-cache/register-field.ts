/** The fields of an instruction in which one plain register can replace another, changing only a name in its text. */
import { Draft } from '../../codec/draft.js';
import type { Form, Slot } from '../../codec/form.js';
import { RegisterSlot } from '../../codec/operands/register.js';
import type { Field } from '../../isa/formats/field.js';
import type { Encoding } from '../../isa/instruction-set.js';
import { Code, Place } from '../../isa/registers.js';
import { isHalf } from '../../isa/signature.js';

/** Every GPU has this many plain SGPRs. */
const PLAIN_SGPRS = 102;
/** In these the registers choose among forms, or the rules need more than the words. */
const IRREGULAR: readonly Encoding[] = ['VOPD', 'MIMG', 'TENSOR', 'MFMA', 'WMMA'];
/** The longest name, such as `v[100:103]`, fits in two doubles. */
const NAME_SIZE = 16;
/** Few files need more. */
const FIRST_TABLES = 32;

const overlaps = (a: Field, b: Field): boolean => a.low < b.low + b.width && b.low < a.low + a.width;

/** The operands of a form whose register numbers have no bearing on the rest of it. */
export function independentOperands(form: Form, hasHalves: boolean): RegisterSlot[] {
  const { definition, operands, modifiers, identityMask } = form;
  const registers = operands.filter((operand) => operand instanceof RegisterSlot);
  if (IRREGULAR.includes(definition.encoding) || (hasHalves && registers.some(({ spec }) => isHalf(spec.type))))
    return [];
  const slots: Slot[] = [...operands, ...modifiers];
  return registers.filter((slot) => {
    const [field] = slot.location.fields;
    const isShared = slots.some((other) => other !== slot && other.fields.some((each) => overlaps(each, field)));
    return !isShared && field.upper === undefined && field.width <= WIDEST && field.get(identityMask) === 0;
  });
}

/**
 * Where a register operand lies, and the table that says what its values stand for. It is packed into an integer, since
 * it is read for each operand of each line. From the low bits up: its shift, its word, its mask and its table.
 */
export type RegisterField = number;

/** In bits, of a register field. */
const WIDEST = 9;
const packField = ({ shift, word, max }: Field, table: number): RegisterField =>
  shift | (word << 5) | (max << 7) | (table << 16);
export const wordOf = (field: RegisterField): number => (field >> 5) & 3;
/** The index of the field's value among those of all tables. A shift takes only the low five bits of its count. */
const entryOf = (field: RegisterField, word: number): number =>
  ((field >> 16) << WIDEST) | ((word >>> field) & (field >> 7) & ((1 << WIDEST) - 1));

/** An operand that stands for all that share its table, with words that hold its other bits. */
interface Sample {
  readonly slot: RegisterSlot;
  readonly draft: Draft;
}

const UNKNOWN = -1;

function codeOf({ slot: { location }, draft }: Sample, value: number): number {
  location.fields[0].set(draft.words, value);
  return location.get(draft.words);
}

/** The tables of one machine, filled as values are met. Fields that read their values alike share one. */
export class RegisterTables {
  /** The bits of each value that are the number of a plain register, or `UNKNOWN`. */
  private numbers = new Int16Array(0);
  /** Of each name. 0 unless the value is a plain register that the operand can take. */
  private lengths = new Uint8Array(0);
  private names = new Float64Array(0);
  private text = new Uint8Array(0);
  private readonly indices = new Map<number, number>();
  private readonly samples: Sample[] = [];

  /** The length of the name of the plain register in these words, or 0 if the field holds something else. */
  nameLength(field: RegisterField, words: Int32Array): number {
    const entry = entryOf(field, words[wordOf(field)]);
    if (this.numbers[entry] === UNKNOWN) this.fill(entry);
    return this.lengths[entry];
  }

  /** In the field's word, a plain register becomes the first of its file. Any other value stays. */
  clearNumber(field: RegisterField, word: number): number {
    const entry = entryOf(field, word);
    if (this.numbers[entry] === UNKNOWN) this.fill(entry);
    return word ^ (this.numbers[entry] << field);
  }

  /** Writes the name in a word that has been through `clearNumber`, and returns its end. The stores may pass that. */
  print(field: RegisterField, word: number, out: DataView, position: number): number {
    const entry = entryOf(field, word);
    const length = this.lengths[entry];
    out.setFloat64(position, this.names[2 * entry], true);
    if (length > 8) out.setFloat64(position + 8, this.names[2 * entry + 1], true);
    return position + length;
  }

  /** `words` give the operand's other bits, such as the one that chooses AGPRs. */
  fieldOf(slot: RegisterSlot, words: Int32Array): RegisterField {
    const [bits] = slot.location.fields;
    const sample = { slot, draft: new Draft() };
    sample.draft.words.set(words);
    const codes = codeOf(sample, 1) * Code.End + codeOf(sample, bits.max);
    const files = slot.places & (Place.Sgpr | Place.Vector);
    const key = ((codes * 2 ** 11 + files) * 64 + slot.size) * 2 + Number(slot.options.unaligned ?? false);
    const table = this.indices.get(key) ?? this.samples.push(sample) - 1;
    if (table << WIDEST === this.lengths.length) this.grow();
    this.indices.set(key, table);
    return packField(bits, table);
  }

  /** The slot itself is asked about each value, so the table accepts just what the decoder does. */
  private fill(entry: number): void {
    const sample = this.samples[entry >> WIDEST];
    const { slot, draft } = sample;
    const value = entry & ((1 << WIDEST) - 1);
    const code = codeOf(sample, value);
    const isPlain = (code < PLAIN_SGPRS || code >= Code.Vgpr) && slot.decodes(draft);
    const name = isPlain ? slot.registers.name(code, slot.size) : '';
    for (let i = 0; i < name.length; i++) this.text[NAME_SIZE * entry + i] = name.charCodeAt(i);
    this.numbers[entry] = isPlain ? value % Code.Vgpr : 0;
    this.lengths[entry] = name.length;
  }

  private grow(): void {
    const { numbers, lengths, names } = this;
    const count = 2 * lengths.length || FIRST_TABLES << WIDEST;
    this.numbers = new Int16Array(count).fill(UNKNOWN);
    this.lengths = new Uint8Array(count);
    this.names = new Float64Array((count * NAME_SIZE) / 8);
    this.text = new Uint8Array(this.names.buffer);
    this.numbers.set(numbers);
    this.lengths.set(lengths);
    this.names.set(names);
  }
}
