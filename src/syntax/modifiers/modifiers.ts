/** Finds the syntax of each modifier. */
import type { Form, ModifierSlot } from '../../codec/form.js';
import { TemporalHint } from '../../codec/forms/memory/cache-policy.js';
import type { Machine } from '../../codec/machine.js';
import { BitListModifier, FixedModifier, NumberModifier } from '../../codec/modifiers.js';
import type { ModifierName } from '../../isa/instruction.js';
import { decimal, hexadecimal } from '../operands/immediate.js';
import type { ModifierSyntax } from '../slot-syntax.js';
import { bitList, choice, flag, number, outputModifier, withoutEffect, word } from './basic.js';
import { bufferFormat } from './buffer-format.js';
import { temporalHint } from './cache-policy.js';
import { dimension } from './dimension.js';
import { boundControl, dpp8, dppControl, fixedFetchInactive } from './dpp.js';
import { swizzle } from './swizzle.js';

type Notation = (slot: NumberModifier, form: Form, machine: Machine) => ModifierSyntax;

const named = (prefix: string, names: string): Notation => {
  const list = names.split(' ').map((name) => prefix + name);
  return (slot) => choice(slot, list);
};

const selection = named('', 'BYTE_0 BYTE_1 BYTE_2 BYTE_3 WORD_0 WORD_1 DWORD');
const elementFormat = named('MATRIX_FMT_', 'FP8 BF8 FP6 BF6 FP4');
const scaleRow = named('MATRIX_SCALE_', 'ROW0 ROW1');
const scaleFormat = named('MATRIX_SCALE_FMT_', 'E8 E5M3 E4M3');
const plain: Notation = (slot) => number(slot);
const count: Notation = (slot) => number(slot, { always: true });
const mask: Notation = (slot) => number(slot, { radix: hexadecimal });

const offset: Notation = (slot, { definition: { encoding, traits } }, machine) => {
  if (traits.has('swizzle')) return swizzle(slot.field, machine);
  const syntax = number(slot, { radix: encoding === 'SMEM' ? hexadecimal : decimal });
  const isFlat = encoding === 'FLAT' || encoding === 'GLOBAL' || encoding === 'SCRATCH';
  return isFlat ? { ...syntax, keywords: ['offset', 'inst_offset'] } : syntax;
};

/** The others are flags. */
const NOTATIONS: Partial<Record<ModifierName, Notation>> = {
  omod: ({ field }) => outputModifier(field),
  bitop3: (slot) => number(slot, { radix: (value, out) => (value <= 10 ? decimal : hexadecimal)(value, out) }),
  byte_sel: plain,
  scale_sel: plain,
  dst_sel: selection,
  src0_sel: selection,
  src1_sel: selection,
  dst_unused: named('UNUSED_', 'PAD SEXT PRESERVE'),
  dpp_ctrl: (slot, _, machine) => dppControl(slot, machine),
  dpp8: ({ field }) => dpp8(field),
  row_mask: mask,
  bank_mask: mask,
  bound_ctrl: ({ field }, _, machine) => boundControl(field, machine),
  fi: plain,
  cbsz: plain,
  abid: plain,
  blgp: plain,
  index_key: plain,
  matrix_a_fmt: elementFormat,
  matrix_b_fmt: elementFormat,
  matrix_a_scale: scaleRow,
  matrix_b_scale: scaleRow,
  matrix_a_scale_fmt: scaleFormat,
  matrix_b_scale_fmt: scaleFormat,
  offset,
  offset0: plain,
  offset1: plain,
  format: ({ field }, _, machine) => bufferFormat(field, machine),
  scope: named('SCOPE_', 'CU SE DEV SYS'),
  dmask: mask,
  dim: ({ field }) => dimension(field),
  wait_exp: count,
  wait_vdst: count,
  wait_va_vdst: count,
  wait_vm_vsrc: count,
};

export function modifierSyntax(slot: ModifierSlot, form: Form, machine: Machine): ModifierSyntax {
  if (slot instanceof TemporalHint) return temporalHint(slot);
  if (slot instanceof NumberModifier) return (NOTATIONS[slot.name] ?? flag)(slot, form, machine);
  if (slot instanceof BitListModifier) return bitList(slot);
  if (!(slot instanceof FixedModifier)) throw new Error(`${slot.name} of ${form.mnemonic} has no syntax`);
  if (slot.name === 'fi') return fixedFetchInactive(slot.value);
  return slot.value ? word(slot.name) : withoutEffect(slot.name);
}
