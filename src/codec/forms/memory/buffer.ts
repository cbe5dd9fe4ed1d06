/** MUBUF and MTBUF. */

import type { Definition } from '../../../isa/instruction-set.js';
import { Place } from '../../../isa/registers.js';
import { sourceSpec } from '../../../isa/roles.js';
import type { OperandSpec } from '../../../isa/signature.js';
import type { Feature } from '../../../target/features.js';
import type { Form, ModifierSlot } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { fixed, modifiersOf, number } from '../../modifiers.js';
import { ReturnedSlot } from '../../operands/fixed.js';
import { Location } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import { sized } from '../../operands/sized.js';
import { fieldValue } from '../../rules/field-value.js';
import { addCachePolicy, returnBit } from './cache-policy.js';
import { accessOf, data, dataLocation, descriptor } from './memory.js';

/** Eight-bit unsigned normalised, in both numberings of the formats. */
export const DEFAULT_FORMAT = 1;

function dataSize(machine: Machine, { type, size }: OperandSpec): number {
  if (!type.startsWith('d16x')) return size;
  const components = Number(type.slice(4));
  return machine.has('packed-d16') ? Math.ceil(components / 2) : components;
}

/** Returns `tfe`, with which a load writes one more register to say whether it failed. */
function addData(form: FormBuilder): ModifierSlot | undefined {
  const { machine, definition } = form;
  const [stored] = definition.sources;
  const spec = stored ?? definition.results[0];
  const size = dataSize(machine, spec);
  const tfe = definition.encoding === 'MUBUF' && !stored ? form.format.optional('tfe') : undefined;
  if (tfe) {
    const sizeOf = (words: Int32Array) => size + tfe.get(words);
    form.result(sized(form, dataLocation(form, 'vdata'), { sizeOf, dependsOn: 'tfe' }));
    return number('tfe', tfe);
  }
  const operand = data(form, 'vdata', { ...spec, size });
  const [old] = definition.results;
  if (stored) form.source(operand);
  else form.result(operand);
  if (old && stored) form.component.defs.push(new ReturnedSlot(operand, returnBit(form), old.size));
  if (form.has('atomic') && !old)
    form.rule(fieldValue(returnBit(form), (bit) => bit === 0, 'an atomic that returns nothing cannot have glc'));
  return undefined;
}

/** Returns the flags that say what the address registers hold. */
function addVectorAddress(form: FormBuilder): ModifierSlot[] {
  const [idxen, offen] = [form.field('idxen'), form.field('offen')];
  const addr64 = form.format.optional('addr64');
  const address = sized(form, new Location(form.field('vaddr'), { vector: true }), {
    sizeOf: (words) => idxen.get(words) + offen.get(words) + 2 * (addr64?.get(words) ?? 0),
    dependsOn: addr64 ? 'idxen, offen and addr64' : 'idxen and offen',
  });
  form.source(address);
  const conflict = { message: 'addr64 excludes idxen and offen' };
  form.rule(
    addr64 && (({ words }) => (addr64.get(words) & (idxen.get(words) | offen.get(words)) ? conflict : undefined)),
  );
  return modifiersOf(form.format, 'idxen', 'offen', 'addr64');
}

function build(machine: Machine, definition: Definition, { toLds }: { toLds: boolean }): Form {
  const form = new FormBuilder(machine, definition);
  const typed = definition.encoding === 'MTBUF';
  const format = form.format.optional('format');
  const fromLds = form.has('lds-store');
  form.preset(format, DEFAULT_FORMAT);
  if (!fromLds && definition.results.length + definition.sources.length === 0) {
    if (form.has('scoped') && machine.has('cdna3')) addCachePolicy(form, 'load');
    return form.build();
  }

  if (!typed) form.fix(form.format.optional('lds'), toLds || fromLds ? 1 : 0);
  const tfe = toLds || fromLds ? undefined : addData(form);
  const addressing = fromLds ? [] : addVectorAddress(form);
  const places = Place.Scalar | (machine.has('register-soffset') ? Place.None : Place.Inline);
  form.source(descriptor(form, 'srsrc', 4));
  form.source(new RegisterSlot(machine, sourceSpec(1), new Location(form.field('soffset')), { places }));

  const offset = form.field('offset');
  // The 24-bit offset is signed, and may not be negative.
  form.modifier(
    typed && format && number('format', format, { always: true }),
    ...addressing,
    number('offset', offset, { max: Math.min(offset.max, 2 ** 23 - 1) }),
  );
  if (fromLds) form.requiredModifier(fixed('lds'));
  addCachePolicy(form, accessOf(definition, { stores: true }));
  if (toLds) form.requiredModifier(fixed('lds'));
  form.modifier(tfe);
  return form.build();
}

export function bufferForms(machine: Machine, definition: Definition): Form[] {
  const lds = definition.traits.get('lds');
  const loadsToLds = lds !== undefined && machine.has((lds || 'loads-to-lds') as Feature);
  return [false, ...(loadsToLds ? [true] : [])].map((toLds) => build(machine, definition, { toLds }));
}
