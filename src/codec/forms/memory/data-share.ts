import type { Definition } from '../../../isa/instruction-set.js';
import type { Form } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { fixed, modifiersOf, number } from '../../modifiers.js';
import { fieldValue } from '../../rules/field-value.js';
import { data, vgprs } from './memory.js';

export function dataShareForms(machine: Machine, definition: Definition): Form[] {
  const form = new FormBuilder(machine, definition);
  if (form.has('bare')) return [form.build()];

  // A wave synchronisation has no address, and keeps its one value in that field.
  const dataFields = form.has('gws') ? ['addr'] : ['data0', 'data1'];
  for (const spec of definition.results) form.result(data(form, 'vdst', spec));
  for (const spec of definition.sources) {
    form.source(
      spec.type === 'addr' ? vgprs(form, 'addr', { ...spec, size: 1 }) : data(form, dataFields.shift() as string, spec),
    );
  }
  if (form.has('gws') && machine.has('aligned-vgprs')) {
    form.rule(
      fieldValue(
        form.field('addr'),
        (vgpr) => vgpr % 2 === 0,
        'a GWS instruction needs a VGPR with an even number on this GPU',
      ),
    );
  }

  if (form.has('two-offsets')) form.modifier(...modifiersOf(form.format, 'offset0', 'offset1'));
  else form.modifier(number('offset', form.field('offset')));

  const gds = form.format.optional('gds');
  if (form.has('gws') || form.has('gds')) {
    form.fix(gds, 1);
    form.requiredModifier(fixed('gds'));
  } else if (gds && !form.has('no-gds') && !machine.has('cdna2')) form.modifier(number('gds', gds));
  return [form.build()];
}
