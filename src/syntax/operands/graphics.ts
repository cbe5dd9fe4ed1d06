/** The operands of interpolation and export. */

import type { Machine } from '../../codec/machine.js';
import type { ExportSourceSlot } from '../../codec/operands/export-source.js';
import type { Field } from '../../isa/formats/field.js';
import { EXPORT_TARGETS } from '../../isa/symbols.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { RegisterSyntax } from './register.js';

const CHANNELS = 'xyzw';
const LAST_ATTRIBUTE = 32;

/** `attr3.y` */
export function attribute(attr: Field, chan: Field): OperandSyntax {
  return {
    parse(parser) {
      const at = parser.here();
      const match = /^attr(\d+)\.([xyzw])$/.exec(parser.scanner.word() ? parser.scanner.wordText() : '');
      if (!match) return parser.fail(at, 'expected an attribute and its channel, such as attr0.x');
      if (Number(match[1]) > LAST_ATTRIBUTE) return parser.fail(at, `the last attribute is attr${LAST_ATTRIBUTE}`);
      attr.set(parser.words, Number(match[1]));
      chan.set(parser.words, CHANNELS.indexOf(match[2]));
      return true;
    },
    print: ({ words }, out) => out.text(`attr${attr.get(words)}.${CHANNELS[chan.get(words)]}`),
  };
}

/** A code that has no name prints after `invalid`. */
function named(
  field: Field,
  names: readonly { name: string; code: number }[],
  message: string,
  invalid: string,
): OperandSyntax {
  return {
    parse(parser) {
      const row = parser.acceptName(names);
      if (row) field.set(parser.words, row.code);
      return row !== undefined || parser.fail(parser.here(), message);
    },
    print({ words }, out) {
      const code = field.get(words);
      out.text(names.find((row) => row.code === code)?.name ?? invalid + code);
    },
  };
}

const PARAMETERS = ['p10', 'p20', 'p0'].map((name, code) => ({ name, code }));

export const parameter = (field: Field): OperandSyntax =>
  named(field, PARAMETERS, 'expected the parameter p0, p10 or p20', 'invalid_param_');

export const exportTarget = (field: Field, machine: Machine): OperandSyntax =>
  named(
    field,
    machine.symbols(EXPORT_TARGETS),
    'expected an export target that this GPU has, such as mrt0 or pos0',
    'invalid_target_',
  );

/** A VGPR, which enables its repeat too, or `off`. No comma stands before the `first`. */
export function exportSource(slot: ExportSourceSlot, machine: Machine, first: boolean): OperandSyntax {
  const { enabled, twin, repeats } = slot;
  const register = new RegisterSyntax(slot.register, machine);
  return {
    separator: first ? ' ' : undefined,
    parse(parser, index) {
      if (parser.acceptWord('off')) return true;
      const { words } = parser;
      const earlier = words[1];
      const parsed = register.parse(parser, index);
      if (repeats) words[1] = earlier;
      else for (const bit of [enabled, twin]) bit?.set(words, 1);
      return parsed;
    },
    print: (draft, out) => (enabled.get(draft.words) ? register.print(draft, out) : out.text('off')),
  };
}
