/** Image access, ray tracing and tensor moves. */

import { DIMENSIONS } from '../../../isa/dimensions.js';
import { Field } from '../../../isa/formats/field.js';
import type { Format } from '../../../isa/formats/format.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { Place } from '../../../isa/registers.js';
import type { Form } from '../../form.js';
import { FormBuilder } from '../../form-builder.js';
import type { Machine } from '../../machine.js';
import { modifiersOf, number } from '../../modifiers.js';
import { AddressListSlot } from '../../operands/address-list.js';
import { ReturnedSlot } from '../../operands/fixed.js';
import { Location } from '../../operands/location.js';
import { RegisterSlot } from '../../operands/register.js';
import { type SizedOptions, sized } from '../../operands/sized.js';
import { fieldValue } from '../../rules/field-value.js';
import { addressSize, addressSizeRange, dataSize, gathers, raySizes } from '../../rules/image-sizes.js';
import { addCachePolicy, returnBit } from './cache-policy.js';
import { accessOf, data, dataLocation, descriptor } from './memory.js';

const LONGEST_RANGE = 12;
const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);
const samples = ({ sources }: Definition): boolean => sources.some(({ type }) => type === 'sampler');

/** gfx12 has a format of its own for what goes through the sampler. */
function formatOf(machine: Machine, definition: Definition): Format {
  const format = machine.formats.get('MIMG');
  const needsSampler = samples(definition) || definition.traits.has('msaa');
  return needsSampler && !format.optional('ssamp') ? machine.formats.get('VSAMPLE') : format;
}

/** Older assemblers had no ranges of 5 to 7 or of 9 to 15 registers, so sources round those up. */
function addAddressRange(form: FormBuilder): void {
  const location = new Location(form.field('vaddr'), { vector: true });
  const add = (options: Pick<SizedOptions, 'sizeOf' | 'tolerates'>) =>
    form.source(sized(form, location, { dependsOn: 'dim and a16', ...options }));
  if (form.has('ray')) {
    const sizesOf = raySizes(form);
    add({ sizeOf: (words) => sum(sizesOf(words)) });
  } else if (form.format.optional('dim')) {
    const sizeOf = addressSize(form);
    add({
      sizeOf: (words) => (sizeOf(words) > LONGEST_RANGE ? 16 : sizeOf(words)),
      tolerates: (written, size) => written === 8 && size > 4 && size < 8,
    });
  } else {
    const [least, most] = addressSizeRange(form);
    add({
      sizeOf: () => least,
      tolerates: (written) => (written >= least && written <= most) || (written === 8 && most > 4),
    });
  }
}

/** Where there are more addresses than fields, the last field names a range that holds the rest. */
function addAddressList(form: FormBuilder, fields: readonly Field[], fewest: number): void {
  const isPartial = form.machine.has('partial-nsa');
  const ones = (count: number): number[] => new Array(count).fill(1);
  let sizesOf: (words: Int32Array) => number[];
  if (form.has('ray')) {
    const parts = raySizes(form);
    sizesOf = isPartial ? parts : (words) => ones(sum(parts(words)));
  } else {
    const sizeOf = addressSize(form);
    sizesOf = (words) => {
      const extra = sizeOf(words) - fields.length;
      return isPartial && extra > 0 ? [...ones(fields.length - 1), extra + 1] : ones(sizeOf(words));
    };
  }
  const list = new AddressListSlot(form.machine.registers, fields, fewest, sizesOf);
  form.source(list);
  form.rule(list.rule);
}

/** `extraWords` hold four more addresses each. */
function addAddress(form: FormBuilder, extraWords: number): void {
  const vaddr = form.field('vaddr');
  const own = [1, 2, 3, 4].flatMap((i) => form.format.optional(`vaddr${i}`) ?? []);
  form.fix(form.format.optional('nsa'), extraWords);
  if (own.length > 0) addAddressList(form, [vaddr, ...own], 1);
  else if (extraWords === 0) addAddressRange(form);
  else {
    const start = 32 * form.extend(extraWords);
    const extra = Array.from({ length: 4 * extraWords }, (_, i) => new Field(`vaddr${i + 1}`, start + 8 * i, 8));
    addAddressList(form, [vaddr, ...extra], extra.length - 2);
  }
}

function addTexelModifiers(form: FormBuilder): void {
  const { format, definition } = form;
  const dmask = form.field('dmask');
  const dim = format.optional('dim');
  form.modifier(number('dmask', dmask));
  if (dim) form.requiredModifier(number('dim', dim, { always: true }));
  form.modifier(...modifiersOf(format, 'unorm'));
  addCachePolicy(form, accessOf(definition, { stores: true }));
  form.modifier(
    ...modifiersOf(format, 'r128', 'a16', 'tfe', 'lwe', 'da'),
    ...(form.has('no-d16') || form.has('atomic') ? [] : modifiersOf(format, 'd16')),
  );

  if (gathers(form))
    form.rule(
      fieldValue(dmask, (mask) => [1, 2, 4, 8].includes(mask), 'a gather reads one channel, so dmask is 1, 2, 4 or 8'),
    );
  if (form.has('atomic')) {
    const sizeOf = dataSize(form);
    const [fits, expected] = form.has('pair')
      ? [(size: number) => size >= 2, '0x3 or 0xf']
      : [(size: number) => size <= 3, '0x1 or 0x3'];
    const violation = { message: `this atomic needs a dmask of ${expected}` };
    form.rule(({ words }) => ([1, 3, 15].includes(dmask.get(words)) && fits(sizeOf(words)) ? undefined : violation));
  }
  if (dim) {
    const [sizeOf, [, most]] = [addressSize(form), addressSizeRange(form)];
    form.rule(({ words }) =>
      sizeOf(words) > (most > 4 ? Math.max(most, 8) : most)
        ? { message: 'this dim has too many coordinates for the instruction' }
        : undefined,
    );
  }
  if (dim && form.has('msaa'))
    form.rule(
      fieldValue(
        dim,
        (code) => DIMENSIONS[code].multisampled,
        'the instruction reads samples, so dim must be 2D_MSAA or 2D_MSAA_ARRAY',
      ),
    );
}

function build(machine: Machine, definition: Definition, extraWords: number): Form {
  const form = new FormBuilder(machine, definition, formatOf(machine, definition));
  const { results, sources } = definition;
  if (form.has('ray')) {
    form.result(data(form, 'vdata', results[0]));
    addAddress(form, extraWords);
    form.source(descriptor(form, 'srsrc', 4));
    for (const name of ['dmask', 'r128', 'unorm']) form.preset(form.format.optional(name), -1);
    form.modifier(results[0].size === 4 && number('a16', form.field('a16')));
    return form.build();
  }
  // LLVM prints two spaces here.
  if (extraWords > 0 && samples(definition)) form.mnemonic += ' ';
  const texels = sized(form, dataLocation(form, 'vdata'), { sizeOf: dataSize(form), dependsOn: 'dmask, d16 and tfe' });
  if (sources.some(({ type }) => type === 'data')) form.source(texels);
  else form.result(texels);
  if (form.has('atomic')) form.component.defs.push(new ReturnedSlot(texels, returnBit(form)));
  addAddress(form, extraWords);
  form.source(descriptor(form, 'srsrc', 8), samples(definition) && descriptor(form, 'ssamp', 4));
  addTexelModifiers(form);
  return form.build();
}

export function imageForms(machine: Machine, definition: Definition): Form[] {
  const mostExtraWords = machine.formats.get('MIMG').optional('nsa')?.max ?? 0;
  // A list is tried first, since `[v0, v1]` would also pass for the range `v[0:1]`.
  return Array.from({ length: mostExtraWords + 1 }, (_, i) => build(machine, definition, mostExtraWords - i));
}

/** A tensor of up to two dimensions needs only the first two groups of its descriptor. */
export function tensorForms(machine: Machine, definition: Definition): Form[] {
  return [2, 4].map((groups) => {
    const form = new FormBuilder(machine, definition);
    const none = machine.registers.codeOf('null') ?? 0;
    for (const [i, spec] of definition.sources.entries()) {
      const field = form.field(`vaddr${i || ''}`);
      if (i < groups) form.source(new RegisterSlot(machine, spec, new Location(field), { places: Place.Sgpr }));
      else form.fix(field, none);
    }
    form.preset(form.field('vaddr4'), none);
    form.preset(form.field('dmask'), 1);
    form.preset(form.field('dim'), 1);
    addCachePolicy(form, form.has('store') ? 'store' : 'load');
    return form.build();
  });
}
