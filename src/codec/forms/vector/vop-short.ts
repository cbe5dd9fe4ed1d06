/** VOP1, VOP2 and VOPC: alone, or with an SDWA or DPP word. */

import type { Field } from '../../../isa/formats/field.js';
import { type ModifierName, Selection, UnusedBits } from '../../../isa/instruction.js';
import { Place } from '../../../isa/registers.js';
import { isFloat, isHalf, type OperandSpec } from '../../../isa/signature.js';
import type { Form, OperandSlot } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import { choice, number } from '../../modifiers.js';
import { VccSlot } from '../../operands/fixed.js';
import { LiteralSlot } from '../../operands/immediate.js';
import { Location, type LocationOptions } from '../../operands/location.js';
import { placesOf } from '../../operands/places.js';
import { type ModifierBits, RegisterSlot } from '../../operands/register.js';
import { SdwaDestinationSlot } from '../../operands/sdwa-destination.js';
import { SourceModifier } from '../../operands/source-modifiers.js';
import { fieldValue } from '../../rules/field-value.js';
import { type Extension, type FieldOf, isMask, LITERAL_TYPES, type VectorShape } from './vector-shape.js';

/** With true16, the top bit of a VGPR's number chooses the half. */
function locate(shape: VectorShape, spec: OperandSpec, field: Field, options: LocationOptions): Location {
  const low128 = shape.syntax !== undefined && isHalf(spec.type);
  const agpr = spec.places === 'a' || undefined;
  return new Location(field, { ...options, agpr, low128, halfBit: shape.isHalf(spec) ? field.bit(7) : undefined });
}

function result(shape: VectorShape, form: FormBuilder, spec: OperandSpec): OperandSlot {
  const places = placesOf(spec, Place.Vgpr);
  const location = locate(shape, spec, form.field('vdst'), { vector: (places & Place.Vector) !== 0 });
  return new RegisterSlot(shape.machine, spec, location, { places });
}

function plainSource(shape: VectorShape, form: FormBuilder, spec: OperandSpec, index: number): OperandSlot {
  const first = index === 0;
  const places = first || spec.places ? shape.sourcePlaces(spec, index) : Place.Vgpr;
  const location = locate(shape, spec, form.field(first ? 'src0' : 'vsrc1'), {
    vector: !first && places === Place.Vgpr,
  });
  // What the longer forms would take as a modifier may be written on a constant here too.
  const sext = shape.machine.has('sdwa') && !isFloat(spec.type) ? SourceModifier.Sext : SourceModifier.None;
  const folded = shape.hasLongForm ? shape.modifiersOf(spec) | sext : SourceModifier.None;
  return new RegisterSlot(shape.machine, spec, location, {
    places: first ? places : places & ~Place.Literal,
    folded,
    signed: form.has('signed'),
    wideLiteral: shape.sources.some(({ type }) => type === 'k64') ? 'always' : 'allowed',
  });
}

function extendedSource(
  shape: VectorShape,
  form: FormBuilder,
  spec: OperandSpec,
  index: number,
  extension: Extension,
  field: FieldOf,
): OperandSlot {
  const { machine } = shape;
  const bit = (name: string) => field(`src${index}_${name}`);
  const isFloatLike = (shape.modifiersOf(spec) & SourceModifier.Neg) !== 0;
  let modifiers: ModifierBits = {};
  if (extension === 'sdwa' || extension === 'dpp') {
    if (isFloatLike) modifiers = { neg: bit('neg'), abs: bit('abs') };
    else if (extension === 'sdwa' && spec.type === 'i32' && spec.modifiers === 'plain') modifiers = {};
    else if (extension === 'sdwa') modifiers = { sext: bit('sext') };
    else if (shape.hasFloatSource || shape.syntax === 'halves') modifiers = { ignored: SourceModifier.Sext };
  }
  const takesScalars = extension === 'sdwa' && machine.has('sdwa-scalars');
  const scalars = takesScalars ? placesOf(spec, Place.Scalar | Place.Inline) : Place.None;
  const location = locate(shape, spec, index === 0 ? field('src0') : form.field('vsrc1'), {
    vector: true,
    scalarBit: takesScalars ? bit('scalar') : undefined,
  });
  return new RegisterSlot(machine, spec, location, {
    places: Place.Vgpr | scalars,
    toleratesPair: extension === 'dpp' && isFloatLike && machine.has('cdna2'),
    ...modifiers,
  });
}

function addSdwaModifiers(shape: VectorShape, form: FormBuilder, field: FieldOf): void {
  const { machine, definition, sources } = shape;
  const selection = (name: ModifierName, last: number = Selection.Dword) => {
    form.preset(field(name), last);
    return choice(name, field(name), last + 1, { always: true });
  };
  if (sources.length === 0) return;
  const hasScalars = machine.has('sdwa-scalars');
  if (definition.encoding === 'VOPC') form.modifier(!hasScalars && number('clamp', field('clamp')));
  else {
    const scales = hasScalars && isFloat(definition.results[0].type);
    form.modifier(number('clamp', field('clamp')), scales && number('omod', field('omod')));
    if (definition.traits.has('no-dst_sel')) form.preset(field('dst_sel'), Selection.Dword);
    else form.modifier(selection('dst_sel'), selection('dst_unused', UnusedBits.Preserve));
    if (definition.results[0].reads && !hasScalars)
      form.rule(fieldValue(field('dst_sel'), (sel) => sel === Selection.Dword, 'an accumulator needs dst_sel:DWORD'));
  }
  form.modifier(selection('src0_sel'), sources.length > 1 && selection('src1_sel'));
}

function nameForm(shape: VectorShape, form: FormBuilder, extension: Extension | undefined): void {
  const isCompare = shape.definition.encoding === 'VOPC';
  let shown = shape.hasLongForm && !form.has('no-suffix');
  if (extension === 'sdwa') shown = !isCompare || shape.machine.has('sdwa-scalars');
  else if (extension) shown = !isCompare;
  if (extension) form.suffix = extension === 'sdwa' ? '_sdwa' : '_dpp';
  if (shown && shape.sources.length > 0) form.mnemonic += form.suffix;
}

export function shortForm(shape: VectorShape, extension: Extension | undefined): Form {
  const { machine, definition } = shape;
  const form = new FormBuilder(machine, definition);
  const field = extension && shape.extend(form, extension);
  const impliedVcc = () => new VccSlot(machine, shape.mayOmitVcc(extension));
  nameForm(shape, form, extension);
  if (form.has('all-zeros')) for (const name of ['vdst', 'vsrc1', 'src0']) form.fix(form.field(name), 0);

  const choosesMask = extension === 'sdwa' && definition.encoding === 'VOPC' && machine.has('sdwa-scalars');
  for (const spec of shape.results) {
    if (!isMask(spec)) form.result(result(shape, form, spec));
    else
      form.result(
        choosesMask && field ? new SdwaDestinationSlot(machine, spec, field('sdst'), field('sd')) : impliedVcc(),
      );
  }
  let index = 0;
  for (const spec of shape.sources) {
    const literalType = LITERAL_TYPES[spec.type];
    if (literalType) form.source(new LiteralSlot(literalType));
    else if (isMask(spec)) form.source(impliedVcc());
    else if (extension && field) form.source(extendedSource(shape, form, spec, index++, extension, field));
    else form.source(plainSource(shape, form, spec, index++));
  }

  if (extension === 'sdwa' && field) addSdwaModifiers(shape, form, field);
  else if (extension && field) shape.addDppModifiers(form, extension, field);
  shape.addConstantBusRule(form, { readsVcc: shape.sources.some(isMask) });
  return form.build();
}
