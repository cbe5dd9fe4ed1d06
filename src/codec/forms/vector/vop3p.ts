/** Packed arithmetic, in which `op_sel` and `op_sel_hi` choose the halves that each half of the result is made of. */

import type { Form } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import { bitList, firstBits, number, onlyFor } from '../../modifiers.js';
import { scalarSplat } from '../../rules/scalar-splat.js';
import type { Extension, VectorShape } from './vector-shape.js';
import { longResult, longSource } from './vop3.js';

export function packedForm(shape: VectorShape, extension: Extension | undefined): Form {
  const { machine, definition, results, sources } = shape;
  const form = new FormBuilder(machine, definition);
  const field = extension && shape.extend(form, extension);
  const [negLo, negHi, opSel, opSelHi] = ['neg_lo', 'neg_hi', 'op_sel', 'op_sel_hi'].map((name) => form.field(name));
  const mixes = form.has('mix');
  form.suffix = extension ? '_e64_dpp' : '_e64';
  if (extension) form.mnemonic += form.suffix;

  form.result(...results.map((spec) => longResult(shape, form, spec, 'vdst')));
  const operands = sources.map((spec, i) =>
    longSource(shape, form, spec, i, mixes ? { neg: negLo.bit(i), abs: negHi.bit(i) } : {}, field?.('src0')),
  );
  form.source(...operands);

  if (!mixes) form.preset(form.field('op_sel_hi'), -1);
  if (!form.has('no-op_sel')) {
    const each = firstBits(sources.length);
    form.modifier(bitList('op_sel', opSel, each), bitList('op_sel_hi', opSelHi, each, { usual: mixes ? 0 : 1 }));
  }
  if (!mixes && !form.has('no-neg')) {
    const negated = onlyFor(definition.traits.get('neg') ?? 'abc', sources.length);
    form.modifier(bitList('neg_lo', negLo, negated), bitList('neg_hi', negHi, negated));
  }
  form.modifier(!form.has('no-clamp') && number('clamp', form.field('clamp')));
  if (extension && field) shape.addDppModifiers(form, extension, field);
  if (machine.has('packed-scalar-splat')) form.rule(scalarSplat(machine, operands, opSel, opSelHi));
  shape.addConstantBusRule(form, { readsVcc: false });
  return form.build();
}
