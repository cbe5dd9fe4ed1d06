import { Half } from '../../codec/operands/location.js';
import { SourceModifier } from '../../codec/operands/source-modifiers.js';
import { Forced } from '../text-draft.js';

export enum WrittenKind {
  Register,
  Integer,
  Float,
  /** An expression that has no value yet. */
  Deferred,
}

/** An operand as written, before any form has given it a type. */
export class WrittenOperand {
  kind = WrittenKind.Integer;
  /** Its place in the scanner's bytes. */
  start = 0;
  end = 0;
  modifiers = SourceModifier.None;
  forced = Forced.No;

  code = 0;
  size = 0;
  half = Half.None;

  lo = 0;
  hi = 0;
  float = 0.5;
  deferred: unknown;
}

/** A whole register or a range of them, with no modifier. */
export const isPlainRegister = ({ kind, modifiers, half }: WrittenOperand): boolean =>
  kind === WrittenKind.Register && modifiers === SourceModifier.None && half === Half.None;
