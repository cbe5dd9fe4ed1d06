import type { Field } from '../../isa/formats/field.js';
import type { Rule } from '../form.js';

/** A field that several modifiers may set, or that one may leave out, must end up with a value that `allows`. */
export function fieldValue(field: Field, allows: (value: number) => boolean, message: string): Rule {
  const violation = { message };
  return ({ words }) => (allows(field.get(words)) ? undefined : violation);
}
