/** Interpolation and export. */

import type { Definition } from '../../isa/instruction-set.js';
import { sourceSpec } from '../../isa/roles.js';
import type { Form, FormChoice } from '../form.js';
import { FormBuilder } from '../form-builder.js';
import type { Machine } from '../machine.js';
import { firstBits, fixed, modifiersOf, number } from '../modifiers.js';
import { ExportSourceSlot } from '../operands/export-source.js';
import { ImmediateSlot } from '../operands/immediate.js';
import { attribute, parameter } from '../operands/interpolation.js';
import { SourceModifier } from '../operands/source-modifiers.js';
import { vgprs } from './memory/memory.js';
import { VectorShape } from './vector/vector-shape.js';
import { longForm, longResult, longSource, operandSelect } from './vector/vop3.js';

function addAttributeOperands(form: FormBuilder): void {
  const { results, sources } = form.definition;
  form.result(vgprs(form, 'vdst', results[0]));
  for (const spec of sources) {
    if (spec.type === 'attr') form.source(attribute(form.format));
    else form.source(spec.type === 'param' ? parameter(form.field('vsrc')) : vgprs(form, 'vsrc', spec));
  }
}

/** VINTRP, which reads attributes from LDS as it interpolates. */
export function interpolationForms(machine: Machine, definition: Definition): Form[] {
  const form = new FormBuilder(machine, definition);
  addAttributeOperands(form);
  if (form.format.e64Offset === undefined) return [form.build()];
  form.mnemonic += form.suffix;
  return [form.build(), longForm(new VectorShape(machine, definition), undefined)];
}

/** LDSDIR, which loads attributes for VINTERP. */
export function parameterLoadForms(machine: Machine, definition: Definition): Form[] {
  const form = new FormBuilder(machine, definition);
  addAttributeOperands(form);
  form.modifier(...modifiersOf(form.format, 'wait_vdst', 'wait_va_vdst', 'wait_vm_vsrc'));
  return [form.build()];
}

/** VINTERP, which interpolates attributes that are in VGPRs. */
export function registerInterpolationForms(machine: Machine, definition: Definition, { syntaxes }: FormChoice): Form[] {
  return VectorShape.all(machine, definition, syntaxes).map((shape) => {
    const form = new FormBuilder(machine, definition);
    form.suffix = '_e64';
    form.result(longResult(shape, form, shape.results[0], 'vdst'));
    form.source(
      ...shape.sources.map((spec, i) =>
        longSource(shape, form, { ...spec, places: 'v' }, i, {
          neg: form.field('neg').bit(i),
          ignored: SourceModifier.Abs,
        }),
      ),
    );
    form.modifier(number('clamp', form.field('clamp')), form.has('op_sel') && operandSelect(form, firstBits(4)));
    form.modifier(number('wait_exp', form.field('wait_exp')));
    return form.build();
  });
}

function exportForm(machine: Machine, definition: Definition, compressed: boolean): Form {
  const form = new FormBuilder(machine, definition);
  form.fix(form.format.optional('compr'), Number(compressed));
  form.source(new ImmediateSlot('export-target', form.field('target')));
  for (let i = 0; i < 4; i++) {
    const register = vgprs(form, `vsrc${compressed ? i >> 1 : i}`, sourceSpec(1));
    const twin = compressed ? form.field('en').bit(i ^ 1) : undefined;
    form.source(new ExportSourceSlot(register, form.field('en').bit(i), twin, compressed && i % 2 === 1));
  }
  form.modifier(number('done', form.field('done')));
  if (compressed) form.requiredModifier(fixed('compr'));
  form.modifier(...modifiersOf(form.format, 'vm', 'row_en'));
  return form.build();
}

export function exportForms(machine: Machine, definition: Definition): Form[] {
  const mayCompress = machine.formats.get('EXP').optional('compr') !== undefined;
  return [false, ...(mayCompress ? [true] : [])].map((compressed) => exportForm(machine, definition, compressed));
}
