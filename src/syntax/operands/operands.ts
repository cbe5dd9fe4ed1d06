/** Finds the syntax of each kind of operand. */
import type { Form, OperandSlot } from '../../codec/form.js';
import type { Machine } from '../../codec/machine.js';
import { AddressListSlot } from '../../codec/operands/address-list.js';
import { ExportSourceSlot } from '../../codec/operands/export-source.js';
import { OffSlot, VccSlot } from '../../codec/operands/fixed.js';
import { type ImmediateKind, ImmediateSlot, LiteralSlot } from '../../codec/operands/immediate.js';
import { RegisterSlot } from '../../codec/operands/register.js';
import { SdwaDestinationSlot } from '../../codec/operands/sdwa-destination.js';
import { SizedSlot } from '../../codec/operands/sized.js';
import { leadingFormat } from '../modifiers/buffer-format.js';
import type { OperandSyntax, WrittenSlot } from '../slot-syntax.js';
import { aluDelay, dependencyCounts, waitCounts } from './counters.js';
import { off, omitted, optional, sdwaDestination, secondMnemonic, vcc } from './fixed.js';
import { attribute, exportSource, exportTarget, parameter } from './graphics.js';
import { hardwareRegister } from './hardware-register.js';
import { branchTarget, exitCode, hexadecimal, integer, literal, SIMM16, smallDecimal, truncated } from './immediate.js';
import { message } from './message.js';
import { indexMode, ucodeVersion } from './modes.js';
import { addressList, sizedRange } from './ranges.js';
import { RegisterSyntax } from './register.js';

/** The modifiers before which the offset of a scalar access may be left out. */
const POLICY_WORDS = ['glc', 'dlc', 'th', 'scope', 'nv', 'scale_offset'];

function scalarOffset({ field, min, max, signed, optional: isOptional }: ImmediateSlot): OperandSyntax {
  const offset = integer(field, { min, max, signed, radix: hexadecimal }, 'offset');
  return isOptional ? optional(offset, POLICY_WORDS) : offset;
}

const IMMEDIATES: Record<ImmediateKind, (slot: ImmediateSlot, machine: Machine) => OperandSyntax> = {
  imm: ({ field }) => truncated(field, smallDecimal),
  'imm?': ({ field }) => exitCode(field),
  simm16: ({ field }) => integer(field, { ...SIMM16, radix: hexadecimal }),
  hex16: ({ field }) => integer(field, { ...SIMM16, radix: hexadecimal }),
  u16: ({ field }) => integer(field, { radix: hexadecimal }),
  label: ({ field }) => branchTarget(field),
  waitcnt: ({ field }, machine) => waitCounts(field, machine),
  depctr: ({ field }, machine) => dependencyCounts(field, machine),
  delay: ({ field }, machine) => aluDelay(field, machine),
  hwreg: ({ field }, machine) => hardwareRegister(field, machine),
  sendmsg: ({ field }, machine) => message(field, machine),
  gpr_idx: ({ field }) => indexMode(field),
  version: ({ field }) => ucodeVersion(field),
  offset: scalarOffset,
  attr: ({ fields: [attr, chan] }) => attribute(attr, chan),
  param: ({ field }) => parameter(field),
  'export-target': ({ field }, machine) => exportTarget(field, machine),
};

function syntaxOf(slot: OperandSlot, form: Form, machine: Machine, omitsVcc: boolean): OperandSyntax {
  if (slot instanceof RegisterSlot)
    return new RegisterSyntax(slot, machine, slot === form.second?.defs[0] ? ' ' : undefined);
  if (slot instanceof ImmediateSlot) return IMMEDIATES[slot.kind](slot, machine);
  if (slot instanceof VccSlot) return omitsVcc ? omitted(vcc(slot)) : vcc(slot);
  if (slot instanceof OffSlot) return off(slot);
  if (slot instanceof LiteralSlot) return literal(slot);
  if (slot instanceof SizedSlot) return sizedRange(slot);
  if (slot instanceof AddressListSlot) return addressList(slot);
  if (slot instanceof SdwaDestinationSlot) return sdwaDestination(slot, machine);
  if (slot instanceof ExportSourceSlot) return exportSource(slot, machine, slot === form.operands[1]);
  throw new Error(`an operand of ${form.mnemonic} has no syntax`);
}

export function operandSyntaxes(form: Form, machine: Machine, omitsVcc: boolean): WrittenSlot[] {
  const { operands, second, definition, format } = form;
  const written = operands.map((slot): WrittenSlot => [syntaxOf(slot, form, machine, omitsVcc), slot]);
  if (second) written.splice(operands.indexOf(second.defs[0]), 0, [secondMnemonic(second.definition)]);
  if (definition.encoding === 'MTBUF') written.splice(-1, 0, [leadingFormat(format.field('format'), machine)]);
  return written;
}
