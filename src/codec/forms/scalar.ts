/** SOP1, SOP2, SOPC, SOPK and SOPP. */
import type { Field } from '../../isa/formats/field.js';
import type { ModifierName } from '../../isa/instruction.js';
import type { Definition } from '../../isa/instruction-set.js';
import { Place } from '../../isa/registers.js';
import { type ImmediateType, isImmediateType, type OperandSpec } from '../../isa/signature.js';
import type { Form } from '../form.js';
import { FormBuilder } from '../form-builder.js';
import type { Machine } from '../machine.js';
import { number } from '../modifiers.js';
import { ImmediateSlot, LiteralSlot } from '../operands/immediate.js';
import { Location } from '../operands/location.js';
import { placesOf } from '../operands/places.js';
import { RegisterSlot } from '../operands/register.js';

/** The fields of the immediate of `s_waitcnt` or of `s_wait_alu`, each named after its counter. */
export const countersOf = (machine: Machine, type: 'waitcnt' | 'depctr'): Field[] => [
  ...machine.formats.get(type === 'waitcnt' ? 'WAITCNT' : 'DEPCTR').fields.values(),
];

/** The immediate that waits for none of `counters`. */
export function noWait(counters: readonly Field[]): number {
  const word = new Int32Array(1);
  for (const counter of counters) counter.set(word, -1);
  return word[0];
}

/** A source writes the counts as one operand. In a value they are modifiers. */
function addCounters(form: FormBuilder, type: 'waitcnt' | 'depctr', simm16: Field): void {
  const counters = countersOf(form.machine, type);
  form.preset(simm16, noWait(counters));
  form.operands.push(new ImmediateSlot(type, simm16));
  form.component.modifiers.push(
    ...counters.map((field) => number(field.name as ModifierName, field, { unlisted: field.max })),
    number('reserved', simm16, { foreign: noWait(counters) }),
  );
}

function addImmediate(form: FormBuilder, type: ImmediateType, field: Field): void {
  if (type === 'label') form.target = field;
  if (type === 'waitcnt' || type === 'depctr') addCounters(form, type, field);
  else
    form.source(
      new ImmediateSlot(type, field, { signed: type === 'label' || type === 'simm16', optional: type === 'imm?' }),
    );
}

export function scalarForms(machine: Machine, definition: Definition): Form[] {
  const form = new FormBuilder(machine, definition);
  const simm16 = form.format.optional('simm16');
  const sourceFields = ['ssrc0', 'ssrc1'];
  const register = (spec: OperandSpec, field: string, places: Place) =>
    new RegisterSlot(machine, spec, new Location(form.field(field)), {
      places: placesOf(spec, places),
      wideLiteral: 'allowed',
      signed: form.has('signed'),
      takesSymbol64: true,
    });

  function addSource(spec: OperandSpec): void {
    const { type } = spec;
    if (type === 'k32') {
      form.source(new LiteralSlot(simm16 ? 'i32' : 'f32'));
      return;
    }
    // Beside a 16-bit immediate, the one register field serves a source too.
    const field = simm16 ? 'sdst' : (sourceFields.shift() as string);
    if (isImmediateType(type)) addImmediate(form, type, simm16 ?? form.field(field));
    else if (type === 'barrier')
      form.source(register({ ...spec, type: 'i32', size: 1 }, field, Place.M0 | Place.Inline));
    else form.source(register(spec, field, simm16 ? Place.Scalar : Place.Scalar | Place.Constant));
  }

  form.result(...definition.results.map((spec) => register(spec, 'sdst', Place.Scalar)));
  definition.sources.forEach(addSource);
  return [form.build()];
}
