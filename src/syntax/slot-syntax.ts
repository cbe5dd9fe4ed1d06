import type { OperandSlot, Violation } from '../codec/form.js';
import type { Sink } from '../core/bytes/sink.js';
import type { Parser } from './parse/parser.js';
import type { TextDraft } from './text-draft.js';

/** The text of an operand, in both directions. It goes straight to and from the words, with no value between. */
export interface OperandSyntax {
  /** What is printed before it, if not a comma. */
  readonly separator?: string;
  /** The statement may end before it. */
  readonly optional?: boolean;
  /** `index` is its place among the operands. */
  parse(parser: Parser, index: number): boolean;
  print(draft: TextDraft, out: Sink): void;
}

/** A modifier prints its own leading space, or nothing at its default. */
export interface ModifierSyntax {
  /** The words that it may start with. */
  readonly keywords: readonly string[];
  /** Called after the keyword. */
  parse(parser: Parser, keyword: string): boolean;
  print(draft: TextDraft, out: Sink): void;
  /** A constraint on its spelling that depends on the modifiers that follow it. */
  readonly rule?: (draft: TextDraft) => Violation | undefined;
}

/** An item in the list of operands. It has no slot if it is no operand of the value, as with a second mnemonic. */
export type WrittenSlot = readonly [syntax: OperandSyntax, slot?: OperandSlot];
