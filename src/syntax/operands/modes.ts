/** Immediates that are sets of named bits. */
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { UCODE_VERSION_FLAGS, UCODE_VERSIONS } from '../../isa/symbols.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { hexadecimal, integer, SIMM16 } from './immediate.js';

const INDEXED_OPERANDS = ['SRC0', 'SRC1', 'SRC2', 'DST'];

/** `gpr_idx(SRC0,DST)`: the operands that M0 indexes. */
export function indexMode(field: Field): OperandSyntax {
  const number = integer(field, { max: 15 });
  return {
    parse(parser, index) {
      if (!parser.acceptCall('gpr_idx')) return number.parse(parser, index);
      if (parser.scanner.accept(Char.CloseParen)) return true;
      do {
        const at = parser.here();
        const bit = parser.acceptOneOf(INDEXED_OPERANDS);
        if (bit < 0) return parser.fail(at, 'gpr_idx takes SRC0, SRC1, SRC2 and DST');
        if (field.bit(bit).get(parser.words)) return parser.fail(at, 'gpr_idx already names this operand');
        field.bit(bit).set(parser.words, 1);
      } while (parser.scanner.accept(Char.Comma));
      return parser.expect(Char.CloseParen);
    },
    print({ words }, out) {
      const mode = field.get(words);
      if (mode > 15) hexadecimal(mode, out);
      else out.text(`gpr_idx(${INDEXED_OPERANDS.filter((_, bit) => mode & (1 << bit)).join(',')})`);
    },
  };
}

/** The microcode version. Its names are symbols that the assembler defines, so any expression may use them. */
export function ucodeVersion(field: Field): OperandSyntax {
  return {
    ...integer(field, SIMM16),
    print({ words }, out) {
      const value = field.get(words);
      if (value & 0x1f00) {
        hexadecimal(value, out);
        return;
      }
      let text =
        Object.keys(UCODE_VERSIONS).find((name) => UCODE_VERSIONS[name] === (value & 0xff)) ?? `${value & 0xff}`;
      for (const [name, bit] of Object.entries(UCODE_VERSION_FLAGS)) {
        if (value & bit) text = `${text.includes('|') ? `(${text})` : text}|${name}`;
      }
      out.text(text);
    },
  };
}
