/** Data-parallel primitives: which lane each lane takes its first source from. */

import type { Machine } from '../../codec/machine.js';
import type { NumberModifier } from '../../codec/modifiers.js';
import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import { dppArgument, dppControlsOf, findDppControl } from '../../isa/dpp.js';
import type { Field } from '../../isa/formats/field.js';
import type { Parser } from '../parse/parser.js';
import type { ModifierSyntax } from '../slot-syntax.js';
import { parseList } from './basic.js';

/** A lane for each of the `2 ** bits` in a group. */
function parseLanes(parser: Parser, name: string, field: Field, bits: number): boolean {
  const lanes = parseList(parser, name, bits, 1 << bits, 1 << bits);
  field.set(parser.words, lanes);
  return lanes >= 0;
}

function printLanes(prefix: string, packed: number, bits: number, out: Sink): void {
  const last = (1 << bits) - 1;
  out.text(prefix);
  for (let i = 0; i <= last; i++) {
    out.u8(Char.Zero + ((packed >> (i * bits)) & last));
    out.u8(i === last ? Char.CloseBracket : Char.Comma);
  }
}

export function dppControl({ field, accepts }: NumberModifier, machine: Machine): ModifierSyntax {
  const controls = dppControlsOf(machine).filter(({ code }) => accepts?.(code));
  return {
    keywords: [...(accepts?.(0) ? ['quad_perm'] : []), ...new Set(controls.map(({ name }) => name))],
    parse(parser, keyword) {
      const at = parser.scanner.wordStart;
      if (keyword === 'quad_perm') return parseLanes(parser, keyword, field, 2);
      let argument: number | undefined;
      for (const { name, code, range } of controls) {
        if (name !== keyword) continue;
        if (range) {
          argument ??= parser.expect(Char.Colon) ? parser.integer() : Number.NaN;
          if (Number.isNaN(argument)) return false;
          if (argument < range[0] || argument > range[1]) continue;
        }
        field.set(parser.words, code + (argument ?? 0) - (range?.[0] ?? 0));
        return true;
      }
      return parser.fail(at, `the DPP control ${keyword} cannot take ${argument}`);
    },
    print({ words }, out) {
      const value = field.get(words);
      const control = findDppControl(controls, value);
      if (!control) printLanes(' quad_perm:[', value, 2, out);
      else out.text(control.range ? ` ${control.name}:${dppArgument(control, value)}` : ` ${control.name}`);
    },
  };
}

export const dpp8 = (field: Field): ModifierSyntax => ({
  keywords: ['dpp8'],
  parse: (parser) => parseLanes(parser, 'dpp8', field, 3),
  print: ({ words }, out) => printLanes(' dpp8:[', field.get(words), 3, out),
});

/** That of DPP8, where each value is a form of its own. */
export const fixedFetchInactive = (value: number): ModifierSyntax => ({
  keywords: ['fi'],
  parse: (parser) => parser.expect(Char.Colon) && parser.integerIn(value, value, 'fi') === value,
  print: (_, out) => out.text(value ? ' fi:1' : ''),
});

export function boundControl(field: Field, machine: Machine): ModifierSyntax {
  const zeroSets = machine.has('bound-ctrl-zero');
  return {
    keywords: ['bound_ctrl'],
    parse(parser) {
      const value = parser.expect(Char.Colon) ? parser.integerIn(0, 1, 'bound_ctrl') : Number.NaN;
      field.set(parser.words, zeroSets ? 1 : value);
      return !Number.isNaN(value);
    },
    print: ({ words }, out) => out.text(field.get(words) ? ' bound_ctrl:1' : ''),
  };
}
