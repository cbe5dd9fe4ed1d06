import { Char, isWordPart } from '../../core/text/chars.js';
import { byteString } from '../../core/text/text.js';
import { DIMENSIONS } from '../../isa/dimensions.js';
import type { Field } from '../../isa/formats/field.js';
import type { ModifierSyntax } from '../slot-syntax.js';

const PREFIX = 'SQ_RSRC_IMG_';

/** `dim:SQ_RSRC_IMG_2D` or `dim:2D`. */
export function dimension(field: Field): ModifierSyntax {
  return {
    keywords: ['dim'],
    parse(parser) {
      if (!parser.expect(Char.Colon)) return false;
      const { scanner } = parser;
      const at = parser.here();
      // The short names start with a digit, so they are not words.
      while (isWordPart(scanner.bytes[scanner.pos])) scanner.pos++;
      const written = byteString(scanner.bytes, at, scanner.pos);
      const code = DIMENSIONS.findIndex(({ name }) => written === name || written === PREFIX + name);
      field.set(parser.words, code);
      return (
        code >= 0 || parser.fail(at, `the modifier dim takes one of ${DIMENSIONS.map(({ name }) => name).join(', ')}`)
      );
    },
    print: ({ words }, out) => out.text(` dim:${PREFIX}${DIMENSIONS[field.get(words)].name}`),
  };
}
