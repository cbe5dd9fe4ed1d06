import type { Machine } from '../../codec/machine.js';
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { HARDWARE_REGISTERS } from '../../isa/symbols.js';
import type { Parser } from '../parse/parser.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { integer, parseInto } from './immediate.js';

const OPEN_BRACE = 123;
const CLOSE_BRACE = 125;

/** `hwreg(HW_REG_MODE, 0, 4)`, `{id: 1, size: 4}` or a number: some bits of a hardware register. */
export function hardwareRegister(simm16: Field, machine: Machine): OperandSyntax {
  const format = machine.formats.get('HWREG');
  const [id, offset, size] = ['id', 'offset', 'size'].map((name) => format.field(name));
  const names = machine.symbols(HARDWARE_REGISTERS);
  const number = integer(simm16, {});

  function parsePart(parser: Parser, part: Field): boolean {
    if (part === offset) return parseInto(parser, offset, {}, 'bit offset');
    if (part === size) {
      const bits = parser.integerIn(1, 32, 'bitfield width');
      size.set(parser.words, bits - 1);
      return !Number.isNaN(bits);
    }
    const named = parser.acceptName(names);
    if (named) id.set(parser.words, named.code);
    return (
      named !== undefined ||
      (!parser.rejectsName('HW_REG_', 'hardware register') && parseInto(parser, id, {}, 'hardware register'))
    );
  }

  function parseBraces(parser: Parser): boolean {
    if (parser.scanner.accept(CLOSE_BRACE)) return true;
    const unseen = [id, offset, size];
    do {
      const part = parser.acceptName(unseen);
      if (!part) return parser.fail(parser.here(), 'expected id, offset or size, each at most once');
      unseen.splice(unseen.indexOf(part), 1);
      if (!parser.expect(Char.Colon) || !parsePart(parser, part)) return false;
    } while (parser.scanner.accept(Char.Comma));
    return parser.scanner.accept(CLOSE_BRACE) || parser.fail(parser.here(), "expected ',' or '}'");
  }

  return {
    parse(parser, index) {
      size.set(parser.words, size.max);
      if (parser.scanner.accept(OPEN_BRACE)) return parseBraces(parser);
      if (!parser.acceptCall('hwreg')) return number.parse(parser, index);
      if (!parsePart(parser, id)) return false;
      if (parser.scanner.accept(Char.CloseParen)) return true;
      const parsed = [offset, size].every((part) => parser.expect(Char.Comma) && parsePart(parser, part));
      return parsed && parser.expect(Char.CloseParen);
    },
    print({ words }, out) {
      const code = id.get(words);
      out.text(`hwreg(${names.find((row) => row.code === code)?.name ?? code}`);
      if (offset.get(words) !== 0 || size.get(words) !== size.max)
        out.text(`, ${offset.get(words)}, ${size.get(words) + 1}`);
      out.u8(Char.CloseParen);
    },
  };
}
