import type { Draft } from '../../codec/draft.js';
import type { Form } from '../../codec/form.js';
import { Field } from '../../isa/formats/field.js';

/** Bits count from 0, the lowest bit of the instruction's first byte. */
export interface BitRange {
  readonly low: number;
  readonly width: number;
}

export interface BitField {
  /** As in the instruction set's manual, such as `vdst`. `encoding` identifies the format. */
  readonly name: string;
  readonly value: number;
  /** The low piece first. Most fields have one. */
  readonly ranges: readonly BitRange[];
}

const rangesOf = ({ low, width, upper }: Field): BitRange[] =>
  upper ? [{ low, width: width - upper.width }, ...rangesOf(upper)] : [{ low, width }];

/** The fields that the instruction in `draft` uses, from its lowest bit up. */
export function bitFields(form: Form, { words, size, literalSize }: Draft): BitField[] {
  const slotFields = [...form.operands, ...form.modifiers].flatMap((slot) => slot.fields);
  const literals = Array.from({ length: literalSize }, (_, index) => new Field('literal', 32 * (size + index), 32));
  const fields = [...form.fixed.map(([field]) => field), ...slotFields, ...literals];
  return [...new Map(fields.filter(({ width }) => width > 0).map((field) => [field.low, field])).values()]
    .sort((a, b) => a.low - b.low)
    .map((field) => ({ name: field.name, value: field.get(words) >>> 0, ranges: rangesOf(field) }));
}
