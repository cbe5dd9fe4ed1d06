/** The shapes that most modifiers have. */

import type { BitListModifier, NumberModifier } from '../../codec/modifiers.js';
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { decimal, parseInto, type Radix } from '../operands/immediate.js';
import type { Parser } from '../parse/parser.js';
import type { ModifierSyntax } from '../slot-syntax.js';

/** `glc`, or `noglc` for the default. */
export function flag({ name, field }: NumberModifier): ModifierSyntax {
  const text = ` ${name}`;
  return {
    keywords: [name, `no${name}`],
    parse(parser, keyword) {
      field.set(parser.words, keyword.length === name.length ? 1 : 0);
      return true;
    },
    print({ words }, out) {
      if (field.get(words)) out.text(text);
    },
  };
}

/** A flag that may be written, though its bit must stay clear in this instruction. */
export const withoutEffect = (name: string): ModifierSyntax => ({
  keywords: [name, `no${name}`],
  parse(parser, keyword) {
    if (keyword === name) parser.warn(parser.scanner.wordStart, `${keyword} has no effect on this instruction`);
    return true;
  },
  print() {},
});

/** A word that the form always has. */
export function word(name: string): ModifierSyntax {
  const text = ` ${name}`;
  return { keywords: [name], parse: () => true, print: (_, out) => out.text(text) };
}

export interface NumberOptions {
  readonly radix?: Radix;
  /** It is printed even at zero. */
  readonly always?: boolean;
}

/** `offset:16` */
export function number(slot: NumberModifier, options: NumberOptions = {}): ModifierSyntax {
  const { name, field, signed } = slot;
  const { radix = decimal, always = slot.unlisted === undefined } = options;
  const prefix = ` ${name}:`;
  return {
    keywords: [name],
    parse: (parser) => parser.expect(Char.Colon) && parseInto(parser, field, slot, name),
    print({ words }, out) {
      const value = signed ? field.getSigned(words) : field.get(words);
      if (value === 0 && !always) return;
      out.text(prefix);
      radix(value, out);
    },
  };
}

/** `dst_sel:WORD_1`. A number may stand for a name. */
export function choice({ name, field, unlisted }: NumberModifier, names: readonly string[]): ModifierSyntax {
  const texts = names.map((value) => ` ${name}:${value}`);
  return {
    keywords: [name],
    parse(parser) {
      if (!parser.expect(Char.Colon)) return false;
      const value = parser.acceptOneOf(names);
      if (value >= 0) field.set(parser.words, value);
      else if (parser.isUnknownName())
        return parser.fail(parser.here(), `the modifier ${name} takes one of ${names.join(', ')}`);
      return value >= 0 || parseInto(parser, field, { max: names.length - 1 }, name);
    },
    print({ words }, out) {
      const value = field.get(words);
      if (value !== unlisted) out.text(texts[value]);
    },
  };
}

/** Reads `:[a,b,…]` and packs the elements, the first lowest. Negative on failure. */
export function parseList(parser: Parser, name: string, bits: number, least: number, most: number): number {
  if (!parser.expect(Char.Colon) || !parser.expect(Char.OpenBracket)) return -1;
  let packed = 0;
  let count = 0;
  do {
    const element = parser.integerIn(0, (1 << bits) - 1, name);
    if (Number.isNaN(element)) return -1;
    packed |= element << (bits * count++);
  } while (count < most && parser.scanner.accept(Char.Comma));
  return parser.expect(count < least ? Char.Comma : Char.CloseBracket) ? packed : -1;
}

/** `op_sel:[0,1,0]`, with a bit for each operand. Elements past the last are ignored, unless the list is closed. */
export function bitList({ name, bits, fields, positions, options }: BitListModifier): ModifierSyntax {
  const { usual = 0, halves, closed } = options;
  const conflicts = (list: number, words: Int32Array, owned: number) =>
    positions.some(
      (position, i) => position !== undefined && (owned >> position) & 1 && ((list >> i) & 1) !== bits[i]?.get(words),
    );
  const prefix = ` ${name}:[`;
  return {
    keywords: [name],
    parse(parser) {
      const at = parser.scanner.wordStart;
      const list = parseList(parser, name, 1, 1, 4);
      if (list < 0) return false;
      // A list of zeros leaves what the operands' `.h` suffixes have set.
      if (halves && list === 0) return true;
      if (closed && list >> bits.length)
        return parser.fail(at, `${name} has only ${bits.length} elements in this instruction`);
      if (halves && conflicts(list, parser.words, halves(parser.words))) {
        return parser.fail(at, `${name} disagrees with the .l or .h of an operand`);
      }
      for (let i = 0; i < bits.length; i++) {
        const bit = (list >> i) & 1;
        if (bit && !bits[i]) return parser.fail(at, `element ${i} of ${name} must be 0 in this instruction`);
        bits[i]?.set(parser.words, bit);
      }
      return true;
    },
    print({ words }, out) {
      let isUsual = usual === 0 || fields.length === bits.length;
      for (const field of fields) isUsual &&= field.get(words) === usual;
      if (isUsual) return;
      out.text(prefix);
      for (let i = 0; i < bits.length; i++) {
        out.u8(Char.Zero + (bits[i]?.get(words) ?? 0));
        out.u8(i === bits.length - 1 ? Char.CloseBracket : Char.Comma);
      }
    },
  };
}

const OUTPUT_MODIFIERS = ['', ' mul:2', ' mul:4', ' div:2'];

/** `mul:2`, `mul:4` or `div:2`. */
export function outputModifier(field: Field): ModifierSyntax {
  return {
    keywords: ['mul', 'div'],
    parse(parser, keyword) {
      const at = parser.scanner.wordStart;
      const factor = parser.expect(Char.Colon) ? parser.integer() : Number.NaN;
      if (Number.isNaN(factor)) return false;
      const value = factor === 1 ? 0 : OUTPUT_MODIFIERS.indexOf(` ${keyword}:${factor}`);
      field.set(parser.words, value);
      return value >= 0 || parser.fail(at, `${keyword} cannot take this factor: use mul:2, mul:4 or div:2`);
    },
    print: ({ words }, out) => out.text(OUTPUT_MODIFIERS[field.get(words)]),
  };
}
