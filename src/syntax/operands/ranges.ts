/** Vector registers whose number follows from the modifiers, which are written after them. */
import { type AddressListSlot, WRONG_ADDRESS_COUNT } from '../../codec/operands/address-list.js';
import type { SizedSlot } from '../../codec/operands/sized.js';
import { Char } from '../../core/text/chars.js';
import { isPlainRegister } from '../parse/written-operand.js';
import type { OperandSyntax } from '../slot-syntax.js';

export const sizedRange = (slot: SizedSlot): OperandSyntax => ({
  parse(parser, index) {
    if (parser.acceptWord('off')) return slot.put(parser.draft, 0, 0) === undefined;
    const operand = parser.operand(index);
    if (operand === undefined) return false;
    const refusal = isPlainRegister(operand) ? slot.put(parser.draft, operand.code, operand.size) : slot;
    return refusal === undefined || parser.fail(operand.start, refusal);
  },
  print(draft, out) {
    const size = slot.size(draft);
    out.text(size === 0 ? 'off' : slot.registers.name(slot.location.get(draft.words), size));
  },
});

export const addressList = (slot: AddressListSlot): OperandSyntax => ({
  parse(parser, index) {
    const { scanner, draft } = parser;
    const at = parser.here();
    const isList = scanner.accept(Char.OpenBracket);
    draft.addressSizes.length = 0;
    do {
      const operand = parser.operand(index);
      if (operand === undefined) return false;
      if (!isPlainRegister(operand) || !slot.append(draft, operand.code, operand.size)) {
        return parser.fail(operand.start, 'expected a VGPR');
      }
    } while (isList && scanner.accept(Char.Comma));
    if (isList && !parser.expect(Char.CloseBracket)) return false;
    return slot.fits(draft.addressSizes.length) || parser.fail(at, WRONG_ADDRESS_COUNT);
  },
  print(draft, out) {
    const names = slot.ranges(draft).map(([code, size]) => slot.registers.name(code, size));
    out.text(names.length === 1 ? names[0] : `[${names.join(', ')}]`);
  },
});
