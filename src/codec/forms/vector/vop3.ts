/** The 64-bit encoding of a vector ALU instruction, alone or with a DPP word. */

import type { Field } from '../../../isa/formats/field.js';
import { RESULT_HALF } from '../../../isa/instruction.js';
import { Code, Place } from '../../../isa/registers.js';
import { isHalf, type OperandSpec } from '../../../isa/signature.js';
import type { Form, ModifierSlot, OperandSlot } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import { bitList, firstBits, number, withoutEffect } from '../../modifiers.js';
import { attribute, parameter } from '../../operands/interpolation.js';
import { Location } from '../../operands/location.js';
import { placesOf } from '../../operands/places.js';
import { type ModifierBits, RegisterSlot } from '../../operands/register.js';
import { SourceModifier } from '../../operands/source-modifiers.js';
import { type Extension, isMask, type VectorShape } from './vector-shape.js';

/** The source that is `index`th in the encoding. With DPP, the first one moves to the extension word. */
export function longSource(
  shape: VectorShape,
  form: FormBuilder,
  spec: OperandSpec,
  index: number,
  modifiers: ModifierBits,
  dppSource?: Field,
): RegisterSlot {
  const { machine } = shape;
  let places = shape.sourcePlaces(spec, index);
  if (dppSource || !machine.has('vop3-literal')) places &= ~Place.Literal;
  const vgprSources = shape.definition.traits.get('dpp') ?? '';
  if (dppSource && index < Math.max(vgprSources.length, machine.has('dpp-scalar-src1') ? 1 : 2)) places &= Place.Vgpr;
  const moved = index === 0 ? dppSource : undefined;
  const location = new Location(moved ?? form.field(`src${index}`), {
    vector: moved !== undefined,
    agpr: spec.places === 'a' || undefined,
    halfBit: shape.isHalf(spec) ? form.field('op_sel').bit(index) : undefined,
  });
  return new RegisterSlot(machine, spec, location, { places, signed: form.has('signed'), ...modifiers });
}

export function longResult(shape: VectorShape, form: FormBuilder, spec: OperandSpec, field: string): RegisterSlot {
  const places = placesOf(spec, isMask(spec) ? Place.Scalar : Place.Vgpr);
  const location = new Location(form.field(field), {
    vector: (places & Place.Vector) !== 0,
    agpr: spec.places === 'a' || undefined,
    halfBit: shape.isHalf(spec) ? form.field('op_sel').bit(RESULT_HALF) : undefined,
  });
  return new RegisterSlot(shape.machine, spec, location, { places });
}

function sourceModifiers(shape: VectorShape, form: FormBuilder, spec: OperandSpec, index: number): ModifierBits {
  const modifiers = shape.modifiersOf(spec);
  const neg = form.field('neg').bit(index);
  if (modifiers === SourceModifier.None) return {};
  if (modifiers === SourceModifier.Sext) return { ignored: SourceModifier.Sext };
  // A second result takes the place of the bits for `abs`.
  return shape.results.length > 1 ? { neg } : { neg, abs: form.field('abs').bit(index) };
}

/** The bit of an operand that names half a VGPR is part of that operand. `op_sel` holds the others. */
export function operandSelect(form: FormBuilder, positions: readonly (number | undefined)[]): ModifierSlot {
  const opSel = form.field('op_sel');
  const operands = form.operands.filter((operand) => operand instanceof RegisterSlot);
  const withHalves = operands.flatMap((operand) => {
    const { halfBit } = operand.location;
    return halfBit ? { operand, bit: 1 << (halfBit.low - opSel.low) } : [];
  });
  const halves = (words: Int32Array) =>
    withHalves.reduce((bits, { operand, bit }) => (operand.code(words) >= Code.Vgpr ? bits | bit : bits), 0);
  return bitList('op_sel', opSel, positions, { halves });
}

/** A letter for each element of `op_sel`: `a` to `c` for the sources, `d` for the result and `-` for a zero. */
function selectorElements({ results, sources }: VectorShape, { suffix }: FormBuilder): string {
  const accumulates = results[0]?.reads && isHalf(results[0].type) && sources.length === 2;
  const letters = 'abc'.slice(0, sources.length) + (accumulates ? '-' : '');
  if (results.length === 0) return letters;
  if (!isMask(results[0])) return `${letters}d`;
  return suffix === '_e64_dpp' ? letters : `${letters}-`;
}

function addSelectors(shape: VectorShape, form: FormBuilder): void {
  const { traits } = shape.definition;
  const opSel = form.format.optional('op_sel');
  if (!opSel) return;
  if (traits.has('bitop3')) form.modifier(number('bitop3', form.field('bitop3')));
  if (traits.has('permlane')) form.modifier(bitList('op_sel', opSel, firstBits(2), { closed: true }));
  else if (traits.has('lane-controls')) form.modifier(number('bound_ctrl', opSel.bit(1)), number('fi', opSel.bit(0)));
  else if (traits.has('op_sel') || (shape.syntax === 'halves' && !traits.has('no-op_sel'))) {
    const elements = [...(traits.get('op_sel') || selectorElements(shape, form))];
    const positions = elements.map((letter) => (letter === '-' ? undefined : 'abcd'.indexOf(letter)));
    form.modifier(operandSelect(form, positions));
  }
  if (traits.has('byte_sel')) form.modifier(number('byte_sel', form.field(`byte_sel_${traits.get('byte_sel')}`)));
  if (traits.has('scale_sel')) form.modifier(number('scale_sel', form.field('scale_sel')));
}

/** An attribute takes the first source's field, though it is written second. */
function interpolationSources(shape: VectorShape, form: FormBuilder): OperandSlot[] {
  return shape.sources.map((spec, position) => {
    if (spec.type === 'attr') return attribute(form.format);
    if (spec.type === 'param') return parameter(form.field('src1'));
    const index = Math.max(position, 1);
    return longSource(shape, form, { ...spec, places: 'v' }, index, sourceModifiers(shape, form, spec, index));
  });
}

export function longForm(shape: VectorShape, extension: Extension | undefined): Form {
  const { machine, definition, results, sources } = shape;
  const { e64Offset } = machine.formats.get(definition.encoding);
  const form = new FormBuilder(machine, definition, machine.formats.get('VOP3'), definition.opcode + (e64Offset ?? 0));
  const field = extension && shape.extend(form, extension);
  form.suffix = extension ? '_e64_dpp' : '_e64';
  if (extension || (e64Offset !== undefined && !form.has('no-suffix'))) form.mnemonic += form.suffix;

  if (results.length === 0 && sources.length > 0) form.preset(form.field('vdst'), Code.Exec);
  form.result(...results.map((spec, i) => longResult(shape, form, spec, i === 0 ? 'vdst' : 'sdst')));
  const interpolates = sources.some(({ type }) => type === 'attr');
  if (interpolates) form.source(...interpolationSources(shape, form));
  else
    form.source(
      ...sources.map((spec, i) =>
        longSource(shape, form, spec, i, sourceModifiers(shape, form, spec, i), field?.('src0')),
      ),
    );

  if (!interpolates) addSelectors(shape, form);
  // On gfx6 and gfx7, a second result takes the place of the bit for `clamp` too.
  const hasClampBit = results.length < 2 || machine.has('int-clamp');
  form.modifier(
    form.has('high') && number('high', form.field('high')),
    shape.clamps && (hasClampBit ? number('clamp', form.field('clamp')) : withoutEffect('clamp')),
    shape.hasOutputModifier && number('omod', form.field('omod')),
  );
  if (interpolates) addSelectors(shape, form);
  if (extension && field) shape.addDppModifiers(form, extension, field);
  shape.addConstantBusRule(form, { readsVcc: false });
  return form.build();
}
