/** MFMA and WMMA. */

import type { Field } from '../../../isa/formats/field.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { Code, Place } from '../../../isa/registers.js';
import { forWave, type OperandSpec } from '../../../isa/signature.js';
import type { Form, ModifierSlot, OperandSlot } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { bitList, choice, firstBits, modifiersOf, number, onlyFor } from '../../modifiers.js';
import { Location } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import { sized } from '../../operands/sized.js';
import { accumulatorOverlap } from '../../rules/accumulator-overlap.js';
import { constantBus } from '../../rules/constant-bus.js';

/** The width of an element in each format: FP8, BF8, FP6, BF6 and FP4. */
const ELEMENT_BITS = [8, 8, 6, 6, 4];
const SCALE_FORMATS = 3;
const FACTORS = ['a', 'b'] as const;

/** A product, after the instruction that loads its scales if it has one. */
class MatrixBuilder extends FormBuilder {
  /** Where the product starts, in words. */
  private readonly start: number;

  constructor(machine: Machine, definition: Definition) {
    const loadScales = definition.traits.get('scaled');
    super(machine, definition, undefined, loadScales ? Number(loadScales) : undefined);
    this.suffix = '_e64';
    this.start = loadScales ? this.extend(2) : 0;
    if (!loadScales) return;
    for (const [field, value] of this.format.fixed) this.fix(field.moved(this.start), value);
    this.fix(this.product('op'), definition.opcode);
  }

  product(name: string): Field {
    return this.field(name).moved(this.start);
  }

  /** A or B. With `elementFormat`, narrower elements take fewer registers. */
  addFactor(spec: OperandSpec, location: Location, elementFormat: Field | undefined): void {
    if (!elementFormat) {
      this.source(
        new RegisterSlot(this.machine, spec, location, { places: location.agprBit ? Place.Vector : Place.Vgpr }),
      );
      return;
    }
    const sizeOf = (words: Int32Array) => (spec.size * (ELEMENT_BITS[elementFormat.get(words)] ?? 8)) / 8;
    this.source(sized(this, location, { sizeOf, dependsOn: elementFormat.name }));
  }

  addScales(specs: readonly OperandSpec[], places: Place): void {
    const sources = specs.map(
      (spec, i) => new RegisterSlot(this.machine, spec, new Location(this.field(`src${i}`)), { places }),
    );
    this.source(...sources);
    this.rule(constantBus(this.machine, { sources, limit: this.machine.has('dual-constant-bus') ? 2 : 1 }));
  }
}

export function mfmaForms(machine: Machine, definition: Definition): Form[] {
  const form = new MatrixBuilder(machine, definition);
  const [a, b, c, ...scales] = definition.sources;
  const [cbsz, abid, blgp] = ['cbsz', 'abid', 'blgp'].map((name) => form.product(name));
  const hasFormats = form.has('formats');
  const isSparse = c.type === 'index';
  // The first CDNA accumulates in AGPRs alone.
  const agpr = machine.has('cdna2') ? form.product('acc_cd') : true;
  const places = agpr === true ? Place.Agpr : Place.Vector;

  const result = new RegisterSlot(
    machine,
    definition.results[0],
    new Location(form.product('vdst'), { vector: true, agpr }),
    { places },
  );
  form.result(result);
  for (const [i, spec] of [a, b].entries()) {
    const location = new Location(form.product(`src${i}`), { agpr: form.product('acc').bit(i) });
    form.addFactor(spec, location, hasFormats ? [cbsz, blgp][i] : undefined);
  }
  if (isSparse) form.source(new RegisterSlot(machine, c, new Location(form.product('src2')), { places: Place.Vgpr }));
  else {
    const options = agpr === true ? { places } : { places: places | Place.Inline, sharesAgprBit: true };
    const addend = new RegisterSlot(machine, c, new Location(form.product('src2'), { agpr }), options);
    form.source(addend);
    form.rule(accumulatorOverlap(result, addend));
  }

  if (scales.length > 0) {
    const loader = machine.formats.get('VOP3P');
    const selector = (name: 'op_sel' | 'op_sel_hi', usual: 0 | 1) =>
      bitList(name, loader.field(name), [0, 1, undefined], { usual });
    form.addScales(scales, Place.Vgpr);
    form.fix(abid, 1);
    form.modifier(selector('op_sel', 0), selector('op_sel_hi', 1));
  }
  form.modifier(number('cbsz', cbsz), !hasFormats && number('abid', abid));
  if (!isSparse) form.modifier(form.has('neg') ? bitList('neg', blgp, firstBits(3)) : number('blgp', blgp));
  return [form.build()];
}

function scaleModifiers(form: FormBuilder): ModifierSlot[] {
  form.preset(form.field('src2'), Code.Vgpr);
  return [
    ...modifiersOf(form.format, 'matrix_a_scale', 'matrix_b_scale'),
    ...FACTORS.map((x) => choice(`matrix_${x}_scale_fmt`, form.field(`matrix_${x}_scale_fmt`), SCALE_FORMATS)),
    ...modifiersOf(form.format, 'matrix_a_reuse', 'matrix_b_reuse'),
  ];
}

/** `neg=ac` lets A and C be negated. An integer product uses `neg_lo` to say which factors are signed. */
function negation(form: MatrixBuilder, name: 'neg_lo' | 'neg_hi'): ModifierSlot | undefined {
  const { traits } = form.definition;
  const allowed = traits.get(name) ?? traits.get('neg');
  return allowed === undefined ? undefined : bitList(name, form.product(name), onlyFor(allowed, 3));
}

export function wmmaForms(machine: Machine, definition: Definition): Form[] {
  const form = new MatrixBuilder(machine, definition);
  const scalePlaces = Place.Vgpr | Place.Scalar | Place.Inline;
  if (form.has('scales')) {
    form.addScales(definition.sources, scalePlaces);
    form.modifier(...scaleModifiers(form));
    return [form.build()];
  }

  const [a, b, c, ...scales] = definition.sources;
  const formats = form.has('formats') ? [form.product('matrix_a_fmt'), form.product('matrix_b_fmt')] : [];
  const register = (spec: OperandSpec, field: string, places: Place): OperandSlot =>
    new RegisterSlot(machine, spec, new Location(form.product(field), { vector: field === 'vdst' }), { places });
  form.result(register(definition.results[0], 'vdst', Place.Vgpr));
  for (const [i, spec] of [a, b].entries()) form.addFactor(spec, new Location(form.product(`src${i}`)), formats[i]);
  form.source(register(c, 'src2', c.type === 'index' ? Place.Vgpr : Place.Vgpr | Place.Inline | Place.Null));
  form.addScales(scales, scalePlaces);

  const opSelHi = form.product('op_sel_hi');
  if (formats.length === 0) form.preset(opSelHi, form.has('reuse') ? 3 : 7);
  if (form.has('op_sel'))
    form.modifier(
      bitList('op_sel', form.product('op_sel'), firstBits(3)),
      bitList('op_sel_hi', opSelHi, firstBits(3), { usual: 1 }),
    );
  const keys = forWave(definition.traits.get('keys') ?? '1', machine.wavefrontSize);
  if (keys > 1) form.modifier(number('index_key', form.field('index_key'), { max: keys - 1 }));
  form.modifier(...formats.map((field, i) => choice(`matrix_${FACTORS[i]}_fmt`, field, ELEMENT_BITS.length)));
  if (scales.length > 0) form.modifier(...scaleModifiers(form));
  if (form.has('reuse')) form.modifier(...modifiersOf(form.format, 'matrix_a_reuse', 'matrix_b_reuse'));
  form.modifier(
    negation(form, 'neg_lo'),
    negation(form, 'neg_hi'),
    form.has('clamp') && number('clamp', form.field('clamp')),
  );
  return [form.build()];
}
