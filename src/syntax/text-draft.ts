import { Draft } from '../codec/draft.js';
import type { OperandSlot } from '../codec/form.js';

/** Whether the source asked for a literal where an inline constant or a shorter literal might do. */
export enum Forced {
  No,
  Literal,
  Literal64,
}

/** The instruction in hand, with what its text says and its words do not. */
export class TextDraft extends Draft {
  /** The literal or the branch target waits for a symbol. This prints its expression. */
  printDeferred: (() => void) | undefined = undefined;
  /** Told where in the output the name of an operand's register starts. */
  onRegister: ((slot: OperandSlot, start: number) => void) | undefined = undefined;
  forced = Forced.No;
  /** The temporal hint was written as BYPASS, and not by the other name of its value. */
  saidBypass = false;
  /** A buffer format stood among the operands. */
  saidFormat = false;
}
