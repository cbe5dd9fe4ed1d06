/** The operands of interpolation that are not registers. */
import { Field } from '../../isa/formats/field.js';
import type { Format } from '../../isa/formats/format.js';
import { ImmediateSlot } from './immediate.js';

/** Its value is four times the attribute's number, plus the channel. */
export function attribute(format: Format): ImmediateSlot {
  const [attr, chan] = [format.field('attr'), format.field('chan')];
  return new ImmediateSlot('attr', new Field('attr', chan.low, chan.width, attr), { fields: [attr, chan] });
}

export const parameter = (field: Field): ImmediateSlot => new ImmediateSlot('param', field);
