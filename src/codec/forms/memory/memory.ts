/** Helpers that the forms of memory instructions share. */

import type { Definition } from '../../../isa/instruction-set.js';
import { Place } from '../../../isa/registers.js';
import { sourceSpec } from '../../../isa/roles.js';
import type { OperandSpec } from '../../../isa/signature.js';
import type { FormBuilder } from '../../form-builder.js';
import { Location } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import type { AccessKind } from './cache-policy.js';

/** `stores` says that an instruction with no result is a store. */
export function accessOf({ traits, results }: Definition, { stores }: { stores: boolean }): AccessKind {
  if (traits.has('atomic')) return 'atomic';
  return stores && results.length === 0 ? 'store' : 'load';
}

export function vgprs(form: FormBuilder, field: string, spec: OperandSpec): RegisterSlot {
  return new RegisterSlot(form.machine, spec, new Location(form.field(field), { vector: true }), {
    places: Place.Vgpr,
  });
}

export const dataLocation = (form: FormBuilder, field: string): Location =>
  new Location(form.field(field), { vector: true, agpr: form.format.optional('acc') });

/** Data to or from memory, which may be in AGPRs if all of the instruction's data is. */
export function data(form: FormBuilder, field: string, spec: OperandSpec): RegisterSlot {
  const location = dataLocation(form, field);
  const { agprBit } = location;
  return new RegisterSlot(form.machine, spec, location, {
    places: agprBit ? Place.Vector : Place.Vgpr,
    unaligned: form.has('unaligned'),
    sharesAgprBit: agprBit && form.operands.some(({ fields }) => fields.includes(agprBit)),
  });
}

/** A descriptor in SGPRs. A narrow field leaves out the low bits, which its alignment makes zero. */
export function descriptor(form: FormBuilder, name: string, size: number): RegisterSlot {
  const field = form.field(name);
  const location = new Location(field, { shift: Math.max(0, 7 - field.width) });
  return new RegisterSlot(form.machine, sourceSpec(size), location, { places: Place.Sgpr });
}
