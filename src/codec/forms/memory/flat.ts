/** Flat, global and scratch. */

import { Field } from '../../../isa/formats/field.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { Place } from '../../../isa/registers.js';
import { sourceSpec } from '../../../isa/roles.js';
import type { Form, ModifierSlot, OperandSlot } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { fixed, number } from '../../modifiers.js';
import { OffSlot } from '../../operands/fixed.js';
import { Location } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import { fieldValue } from '../../rules/field-value.js';
import { addCachePolicy, returnBit } from './cache-policy.js';
import { accessOf, data, vgprs } from './memory.js';

/** How many registers hold each part of the address. */
interface Addressing {
  readonly vector: number;
  readonly scalar: number;
}

interface Variant extends Addressing {
  /** An atomic gives the old value. */
  readonly returns: boolean;
  readonly toLds: boolean;
  /** The result is written with twice the registers that it takes. */
  readonly doubled?: boolean;
}

/** What stood for no scalar address before there was a null register. */
const NO_SCALAR_ADDRESS = 0x7f;

function addressings(machine: Machine, { encoding, sources }: Definition): Addressing[] {
  const has = (type: string) => sources.some((spec) => spec.type === type);
  const modes = (...pairs: [number, number][]) => pairs.map(([vector, scalar]) => ({ vector, scalar }));
  if (has('base')) return modes([0, 2]);
  if (!has('addr')) return has('saddr') ? modes([0, 0], [0, 2]) : modes([0, 0]);
  if (encoding !== 'SCRATCH')
    return encoding === 'GLOBAL' || machine.has('flat-saddr') ? modes([2, 0], [1, 2]) : modes([2, 0]);
  return [
    ...modes([1, 0]),
    ...(machine.has('scratch-offset-only') ? modes([0, 0]) : []),
    ...modes([0, 1]),
    ...(machine.formats.get(encoding).optional('sve') ? modes([1, 1]) : []),
  ];
}

function scalarAddress(form: FormBuilder, { vector, scalar }: Addressing): OperandSlot | undefined {
  const { machine, definition } = form;
  const { sources } = definition;
  const saddr = form.format.optional('saddr');
  if (!saddr) return undefined;
  if (scalar > 0) {
    // LLVM keeps EXEC and null out of the common accesses only.
    const movesData =
      form.operands.length > 1 &&
      !sources.some(({ type }) => type === 'lds-addr') &&
      (definition.encoding === 'GLOBAL' || !form.has('atomic'));
    const places = scalar === 2 && movesData ? Place.ScalarData & ~Place.Null : Place.ScalarRegister & ~Place.ExecHi;
    return new RegisterSlot(machine, sourceSpec(scalar), new Location(saddr), { places });
  }
  // Without a bit that says whether the VGPR counts, a scratch access with no register has a code of its own.
  const hasOwnCode = definition.encoding === 'SCRATCH' && vector === 0 && !form.format.optional('sve');
  form.fix(saddr, (hasOwnCode ? undefined : machine.registers.codeOf('null')) ?? NO_SCALAR_ADDRESS);
  return definition.encoding === 'FLAT' || sources.length === 0 ? undefined : new OffSlot();
}

function offset({ machine, definition, format }: FormBuilder): ModifierSlot {
  // Where there is no offset, `offset:0` may still be written.
  const field = format.optional('offset') ?? Field.EMPTY;
  const max = field.max >> 1;
  const signed = definition.encoding !== 'FLAT' || machine.has('signed-flat-offset');
  return number('offset', field, { signed, min: signed ? -max - 1 : 0, max });
}

function build(machine: Machine, definition: Definition, variant: Variant): Form {
  const form = new FormBuilder(machine, definition);
  const { results, sources } = definition;
  const { vector, scalar, returns, toLds } = variant;
  if (form.has('padded')) form.mnemonic += ' ';
  form.fix(form.format.optional('lds'), toLds ? 1 : 0);
  form.fix(form.format.optional('sve'), vector);

  if (results.length > 0 && !toLds && (returns || !form.has('atomic')))
    form.result(data(form, 'vdst', variant.doubled ? { ...results[0], size: 2 * results[0].size } : results[0]));
  for (const spec of sources) {
    if (spec.type === 'lds-addr') form.source(vgprs(form, 'vdst', { ...spec, size: 1 }));
    else if (spec.type === 'addr') form.source(vector > 0 ? vgprs(form, 'vaddr', sourceSpec(vector)) : new OffSlot());
    else if (spec.size > 0) form.source(data(form, 'vdata', spec));
  }
  form.source(scalarAddress(form, variant));

  if (sources.length > 0) form.modifier(offset(form));
  const scalesOffset = vector === 1 && (scalar > 0 || definition.encoding === 'SCRATCH');
  addCachePolicy(form, accessOf(definition, { stores: form.has('store') }), { scalesOffset });
  if (toLds) form.requiredModifier(fixed('lds'));
  if (form.has('to-lds')) {
    // The mnemonic says it.
    const lds = fixed('lds');
    form.component.modifiers.push(lds);
    form.component.required.push(lds);
  }
  if (form.has('atomic')) {
    const bit = returnBit(form);
    const name = form.format.optional('th') ? 'th:TH_ATOMIC_RETURN' : bit.name;
    form.identify(bit, Number(returns));
    form.rule(
      fieldValue(
        bit,
        (value) => value === Number(returns),
        returns ? `an atomic that returns a value needs ${name}` : `an atomic that returns nothing cannot have ${name}`,
      ),
    );
  }
  return form.build();
}

export function flatForms(machine: Machine, definition: Definition): Form[] {
  const { traits, encoding } = definition;
  const loadsToLds = traits.has('lds') && machine.formats.get(encoding).optional('lds') !== undefined;
  const kinds: Omit<Variant, keyof Addressing>[] = [{ returns: false, toLds: false }];
  if (traits.has('atomic') && definition.results.length > 0) kinds.push({ returns: true, toLds: false });
  if (loadsToLds) kinds.push({ returns: false, toLds: true });
  // Stored output of `disasm` may give such a result its size in wave32.
  if (traits.has('shares-result') && machine.wavefrontSize === 64)
    kinds.push({ returns: false, toLds: false, doubled: true });
  return kinds.flatMap((kind) =>
    addressings(machine, definition).map((mode) => build(machine, definition, { ...mode, ...kind })),
  );
}
