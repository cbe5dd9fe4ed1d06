/** Two vector instructions that issue together: `v_dual_mul_f32 … :: v_dual_add_f32 …`. */

import type { Definition } from '../../../isa/instruction-set.js';
import { Code, Place } from '../../../isa/registers.js';
import { isFloat, type OperandSpec } from '../../../isa/signature.js';
import type { Trait } from '../../../isa/traits.js';
import type { Form } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { number } from '../../modifiers.js';
import { VccSlot } from '../../operands/fixed.js';
import { LiteralSlot } from '../../operands/immediate.js';
import { Location, OppositeParity } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import { constantBus } from '../../rules/constant-bus.js';
import { type DualHalf, dualBanks } from '../../rules/dual-banks.js';
import { isMask } from './vector-shape.js';

/** The opcodes that VOPD has room for in its first half. */
const SHORT_FIRST_OPCODES = 16;

function addHalf(form: FormBuilder, definition: Definition, first: DualHalf | undefined): DualHalf {
  const { machine } = form;
  const isLong = form.format.name === 'VOPD3';
  const field = (name: string) => form.field(first ? `${name}_y` : name);
  const location =
    first && !isLong
      ? new OppositeParity(field('vdst'), first.destination.location)
      : new Location(field('vdst'), { vector: true });
  const destination = new RegisterSlot(machine, definition.results[0], location, {
    places: Place.Vgpr,
  });
  form.result(destination);

  function source(spec: OperandSpec, index: number): RegisterSlot {
    const neg = isLong && isFloat(spec.type) ? field('neg').bit(index) : undefined;
    if (isMask(spec)) return new RegisterSlot(machine, spec, new Location(field('vsrc2')), { places: Place.Scalar });
    if (index > 0)
      return new RegisterSlot(machine, spec, new Location(field(`vsrc${index}`), { vector: true }), {
        places: Place.Vgpr,
        neg,
      });
    const places = Place.Vgpr | Place.Scalar | (isLong ? Place.Inline : Place.Constant);
    return new RegisterSlot(machine, spec, new Location(field('src0')), { places, neg });
  }
  const ports: (RegisterSlot | undefined)[] = [];
  let index = 0;
  for (const spec of definition.sources) {
    if (isMask(spec) && !isLong) {
      form.component.uses.push(new VccSlot(machine));
      continue;
    }
    const operand = spec.type === 'k32' ? undefined : source(spec, index++);
    form.source(operand ?? new LiteralSlot('f32'));
    ports.push(operand);
  }
  if (definition.results[0].reads) ports[2] = destination;
  return { destination, ports };
}

function build(machine: Machine, x: Definition, y: Definition, format: 'VOPD' | 'VOPD3'): Form {
  const isLong = format === 'VOPD3';
  const reads = (test: (spec: OperandSpec) => boolean) => [...x.sources, ...y.sources].some(test);
  const readsVcc = !isLong && reads(isMask);
  const form = new FormBuilder(machine, x, machine.formats.get(format));
  form.fix(form.field('op_y'), y.opcode);
  const first = addHalf(form, x, undefined);
  form.beginSecondHalf(y);
  const second = addHalf(form, y, first);
  if (y.traits.has('bitop3')) form.modifier(number('bitop3', form.field('vsrc2_y')));
  form.rule(
    constantBus(machine, {
      sources: [...first.ports, ...second.ports].filter((operand) => operand !== undefined),
      implied: readsVcc ? [Code.Vcc, 2] : undefined,
      literal: reads(({ type }) => type === 'k32'),
      limit: 2,
    }),
    dualBanks(first, second, {
      anyDestinations: isLong,
      sharesReads: machine.has('gfx1250'),
      ignoresSources:
        (isLong && (x.traits.has('any-banks') || y.traits.has('any-banks'))) ||
        (machine.has('vopd-move-cache') && x.traits.has('move') && y.traits.has('move')),
    }),
  );
  form.yields = true;
  return form.build();
}

export function dualForms(machine: Machine, x: Definition, y: Definition): Form[] {
  if (machine.wavefrontSize !== 32 || x.traits.has('second') || y.traits.has('first')) return [];
  const either = (trait: Trait) => x.traits.has(trait) || y.traits.has(trait);
  const forms = [
    ...(x.opcode < SHORT_FIRST_OPCODES && !either('vopd3') ? [build(machine, x, y, 'VOPD')] : []),
    ...(machine.has('gfx1250') && !either('no-vopd3') ? [build(machine, x, y, 'VOPD3')] : []),
  ];
  return x.traits.has('vopd3-first') ? forms.reverse() : forms;
}
