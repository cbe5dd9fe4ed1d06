import type { Form, OperandSlot, Violation } from '../codec/form.js';
import type { Machine } from '../codec/machine.js';
import { VccSlot } from '../codec/operands/fixed.js';
import type { Sink } from '../core/bytes/sink.js';
import { hashOf } from '../core/text/name-index.js';
import { modifierSyntax } from './modifiers/modifiers.js';
import { operandSyntaxes } from './operands/operands.js';
import { RegisterSyntax } from './operands/register.js';
import { PlainOperand } from './parse/plain-operands.js';
import type { ModifierSyntax, OperandSyntax } from './slot-syntax.js';
import type { TextDraft } from './text-draft.js';

export interface Keyword {
  readonly text: string;
  readonly hash: number;
  readonly modifier: ModifierSyntax;
  /** Modifiers are written in the order of their ranks. */
  readonly rank: number;
  /** Its modifier's bit in a set of those seen. */
  readonly bit: number;
}

/** One way to write a form. */
export class FormSyntax {
  readonly operands: readonly OperandSyntax[];
  /** Those of `operands` that `PlainOperands` can read, in their places. */
  readonly plainOperands: readonly (PlainOperand | undefined)[];
  /** For each of `operands`. */
  readonly slots: readonly (OperandSlot | undefined)[];
  /** For each of the form's modifiers. */
  readonly modifiers: readonly ModifierSyntax[];
  readonly keywords: readonly Keyword[];
  /** The bits of the keywords that must be written. */
  readonly required: number;
  readonly rules: readonly ((draft: TextDraft) => Violation | undefined)[];

  constructor(
    readonly form: Form,
    machine: Machine,
    omitsVcc = false,
  ) {
    const written = operandSyntaxes(form, machine, omitsVcc);
    this.operands = written.map(([syntax]) => syntax);
    this.plainOperands = written.map(([syntax]) =>
      syntax instanceof RegisterSyntax ? new PlainOperand(syntax) : undefined,
    );
    this.slots = written.map(([, slot]) => slot);
    this.modifiers = form.modifiers.map((slot) => modifierSyntax(slot, form, machine));
    this.keywords = this.modifiers.flatMap((modifier, i) =>
      modifier.keywords.map((text) => ({ text, hash: hashOf(text), modifier, rank: form.ranks[i], bit: 1 << i })),
    );
    const { required } = form.first;
    this.required = form.modifiers.reduce((bits, slot, i) => (required.includes(slot) ? bits | (1 << i) : bits), 0);
    this.rules = [...this.modifiers.flatMap(({ rule }) => rule ?? []), ...form.rules];
  }

  print(draft: TextDraft, out: Sink): void {
    const { operands, modifiers } = this;
    out.text(this.form.mnemonic);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      out.text(operand.separator ?? (i === 0 ? ' ' : ', '));
      operand.print(draft, out);
    }
    for (let i = 0; i < modifiers.length; i++) modifiers[i].print(draft, out);
  }
}

/** The ways to write a form, in the order in which they are tried. */
export function syntaxesOf(form: Form, machine: Machine): FormSyntax[] {
  const mayOmitVcc = form.operands.some((slot) => slot instanceof VccSlot && slot.omissible);
  return [new FormSyntax(form, machine), ...(mayOmitVcc ? [new FormSyntax(form, machine, true)] : [])];
}

/** Forms never change, so the syntax that each is printed in is made once. */
const printed = new WeakMap<Form, FormSyntax>();

export function printedSyntax(form: Form, machine: Machine): FormSyntax {
  let syntax = printed.get(form);
  if (!syntax) {
    syntax = new FormSyntax(form, machine);
    printed.set(form, syntax);
  }
  return syntax;
}
