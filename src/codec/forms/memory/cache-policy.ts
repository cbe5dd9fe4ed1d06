import type { Field } from '../../../isa/formats/field.js';
import type { ModifierName } from '../../../isa/instruction.js';
import type { FormBuilder } from '../../form-builder.js';
import { modifiersOf, NumberModifier, number, withoutEffect } from '../../modifiers.js';

export type AccessKind = 'load' | 'store' | 'atomic';

/** `th`, whose values have other meanings for each kind of access, and for some scopes. */
export class TemporalHint extends NumberModifier {
  constructor(
    field: Field,
    readonly scope: Field,
    readonly access: AccessKind,
  ) {
    super('th', field, { foreign: access === 'atomic' ? 1 : 0 });
  }
}

/** The bit that makes an atomic return the old value. In a value, the result stands for it. */
export function returnBit({ format }: Pick<FormBuilder, 'format'>): Field {
  return format.optional('glc') ?? format.optional('sc0') ?? format.field('th').bit(0);
}

const FLAGS: readonly ModifierName[] = ['glc', 'sc0', 'slc', 'nt', 'dlc', 'scc', 'sc1'];

/** Adds whichever cache controls the format has. */
export function addCachePolicy(form: FormBuilder, access: AccessKind, { scalesOffset = false } = {}): void {
  const { format } = form;
  const th = format.optional('th');
  if (th) {
    const scope = format.field('scope');
    form.anyOrder(
      ...(scalesOffset ? modifiersOf(format, 'scale_offset') : []),
      new TemporalHint(th, scope, access),
      ...modifiersOf(format, 'scope', 'nv'),
    );
    return;
  }
  const dropped = form.definition.traits.get('drops');
  const returns = access === 'atomic' ? returnBit(form) : undefined;
  form.anyOrder(
    ...FLAGS.map((name) => {
      const field = format.optional(name);
      return (
        field && (name === dropped ? withoutEffect(name) : number(name, field, { foreign: Number(field === returns) }))
      );
    }),
  );
}
