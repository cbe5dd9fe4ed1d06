/** SMEM, and the SMRD of gfx6 and gfx7. */

import { Field } from '../../../isa/formats/field.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { Code, Place } from '../../../isa/registers.js';
import { sourceSpec } from '../../../isa/roles.js';
import type { Form } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { number } from '../../modifiers.js';
import { ReturnedSlot } from '../../operands/fixed.js';
import { type ImmediateOptions, ImmediateSlot } from '../../operands/immediate.js';
import { Location } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import { addCachePolicy, returnBit } from './cache-policy.js';
import { accessOf, descriptor } from './memory.js';

type Offset = 'immediate' | 'register' | 'both' | 'literal';

function offsetRange({ machine, definition }: FormBuilder, field: Field): ImmediateOptions {
  if (!machine.has('signed-smem-offset')) return { scale: machine.has('smem-word-offset') ? 4 : 1 };
  const max = field.max >> 1;
  const intoBuffer = definition.sources.some(({ type }) => type === 'rsrc');
  return { signed: true, min: intoBuffer ? 0 : -max - 1, max };
}

function scalarOffset({ machine }: FormBuilder, field: Field): RegisterSlot {
  return new RegisterSlot(machine, sourceSpec(1), new Location(field), { places: Place.Scalar });
}

function addOffset(form: FormBuilder, kind: Offset): void {
  const { format, machine } = form;
  const offset = form.field('offset');
  const imm = format.optional('imm');
  const range = offsetRange(form, offset);
  form.fix(imm, kind === 'immediate' || kind === 'both' ? 1 : 0);
  form.fix(format.optional('soe'), kind === 'both' ? 1 : 0);
  if (kind === 'immediate') {
    if (!imm) form.fix(form.field('soffset'), machine.registers.codeOf('null') ?? 0);
    form.source(new ImmediateSlot('offset', offset, { ...range, optional: true }));
  } else if (kind === 'literal') {
    form.fix(offset, Code.Literal);
    const word = new Field('offset', 0, 32).moved(form.extend(1));
    form.source(new ImmediateSlot('offset', word, { ...range, literal: true }));
  } else if (kind === 'both') {
    form.source(scalarOffset(form, form.field('soffset')));
    const modifier = number('offset', offset, { ...range, always: true });
    if (machine.has('smem-two-offsets')) form.modifier(modifier);
    else form.requiredModifier(modifier);
  } else if (imm) {
    form.source(scalarOffset(form, new Field('soffset', offset.low, offset.width > 8 ? 7 : 8)));
  } else {
    form.fix(offset, 0);
    form.source(scalarOffset(form, form.field('soffset')));
  }
}

function build(machine: Machine, definition: Definition, kind: Offset | undefined): Form {
  const form = new FormBuilder(machine, definition);
  const { results, sources } = definition;
  const sdata = form.field('sdata');
  const has = (type: string) => sources.some((spec) => spec.type === type);
  const data = sources.find(({ size }) => size > 0) ?? results[0];
  if (data) {
    const operand = new RegisterSlot(machine, data, new Location(sdata), { places: Place.ScalarData });
    if (data.reads) form.source(operand);
    else form.result(operand);
    if (form.has('atomic')) form.component.defs.push(new ReturnedSlot(operand, returnBit(form), results[0].size));
  }
  const count = new ImmediateSlot('imm', form.format.optional('count') ?? sdata);
  if (has('probe')) form.source(count);
  if (has('rsrc')) form.source(descriptor(form, 'sbase', 4));
  if (has('base')) {
    const base = new Location(form.field('sbase'), { shift: 1 });
    form.source(new RegisterSlot(machine, sourceSpec(2), base, { places: Place.Scalar }));
  }
  if (has('prefetch')) {
    const offset = form.field('offset');
    form.source(
      new ImmediateSlot('offset', offset, offsetRange(form, offset)),
      scalarOffset(form, form.field('soffset')),
    );
    form.source(count);
  } else if (kind) addOffset(form, kind);
  if (kind && data) addCachePolicy(form, accessOf(definition, { stores: true }), { scalesOffset: has('base') });
  return form.build();
}

export function scalarMemoryForms(machine: Machine, definition: Definition): Form[] {
  const types = definition.sources.map(({ type }) => type);
  if (types.length === 0 || types.includes('prefetch')) return [build(machine, definition, undefined)];
  // Where two forms have the same bits, the first is the one that prints.
  const kinds: Offset[] = machine.has('smem-two-offsets') ? ['immediate'] : ['register', 'immediate'];
  if (machine.formats.get('SMEM').optional('soffset')) kinds.push('both');
  if (machine.has('smem-literal')) kinds.push('literal');
  return kinds.map((kind) => build(machine, definition, kind));
}
