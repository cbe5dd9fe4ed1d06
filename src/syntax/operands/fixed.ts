/** Operands that the encoding implies, or that the source may leave out. */
import type { Machine } from '../../codec/machine.js';
import type { OffSlot, VccSlot } from '../../codec/operands/fixed.js';
import type { SdwaDestinationSlot } from '../../codec/operands/sdwa-destination.js';
import { Char } from '../../core/text/chars.js';
import type { Definition } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { isPlainRegister } from '../parse/written-operand.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { RegisterSyntax } from './register.js';

export const off = (slot: OffSlot): OperandSyntax => ({
  parse: (parser) => parser.acceptWord('off') || parser.fail(parser.here(), slot),
  print: (_, out) => out.text('off'),
});

export const vcc = (slot: VccSlot): OperandSyntax => ({
  parse(parser, index) {
    const operand = parser.operand(index);
    if (operand === undefined) return false;
    const isVcc = isPlainRegister(operand) && operand.code === Code.Vcc && operand.size === slot.size;
    return isVcc || parser.fail(operand.start, slot);
  },
  print: (_, out) => out.text(slot.name),
});

export function sdwaDestination(slot: SdwaDestinationSlot, machine: Machine): OperandSyntax {
  const named = new RegisterSyntax(slot.named, machine);
  return {
    parse(parser, index) {
      if (!named.parse(parser, index)) return false;
      slot.choose(parser.words);
      return true;
    },
    print: (draft, out) => (slot.chosen.get(draft.words) ? named.print(draft, out) : out.text(slot.implied.name)),
  };
}

/** That of a dual-issue instruction. It has been looked up by the time the operands are read. */
export const secondMnemonic = ({ name }: Definition): OperandSyntax => ({
  separator: ' :: ',
  parse(parser) {
    const { scanner } = parser;
    const isThere = scanner.accept(Char.Colon) && scanner.accept(Char.Colon) && scanner.word();
    return isThere || parser.fail(parser.here(), "expected '::'");
  },
  print: (_, out) => out.text(name),
});

/** An operand that the source leaves out. It is still printed. */
export const omitted = (operand: OperandSyntax): OperandSyntax => ({ ...operand, optional: true, parse: () => true });

/** An operand that the source may leave out at the end of the statement, or before one of `modifiers`. */
export const optional = (operand: OperandSyntax, modifiers: readonly string[] = []): OperandSyntax => ({
  ...operand,
  optional: true,
  parse(parser, index) {
    const start = parser.scanner.pos;
    const isAbsent = parser.scanner.atEnd() || parser.acceptOneOf(modifiers) >= 0;
    parser.scanner.pos = start;
    return isAbsent || operand.parse(parser, index);
  },
});
