import type { Field } from '../../isa/formats/field.js';
import { Place } from '../../isa/registers.js';
import type { Rule } from '../form.js';
import type { Machine } from '../machine.js';
import type { RegisterSlot } from '../operands/register.js';

/** Only the first SGPR of a pair of singles is read, so neither half of the result may choose the second. */
export function scalarSplat(
  { registers }: Machine,
  sources: readonly RegisterSlot[],
  opSel: Field,
  opSelHi: Field,
): Rule | undefined {
  if (!sources.some(({ spec }) => spec.type === 'v2f32')) return undefined;
  return ({ words }) => {
    const operand = sources.find(
      (source, i) =>
        registers.places[source.code(words)] & Place.Scalar && ((opSel.get(words) | opSelHi.get(words)) >> i) & 1,
    );
    return operand && { operand, message: 'a scalar source needs 0 in op_sel and op_sel_hi' };
  };
}
