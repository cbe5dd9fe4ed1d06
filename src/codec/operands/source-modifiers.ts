import type { SourceModifiers } from '../../isa/instruction.js';

/** Flags for the modifiers of a source operand. */
export enum SourceModifier {
  None = 0,
  Neg = 1,
  Abs = 2,
  Sext = 4,
}

export const sourceModifiersOf = ({ neg, abs, sext }: SourceModifiers): SourceModifier =>
  (neg ? SourceModifier.Neg : 0) | (abs ? SourceModifier.Abs : 0) | (sext ? SourceModifier.Sext : 0);

export function withSourceModifiers<T extends SourceModifiers>(operand: T, modifiers: SourceModifier): T {
  if (modifiers === SourceModifier.None) return operand;
  return {
    ...operand,
    ...(modifiers & SourceModifier.Neg ? { neg: true } : {}),
    ...(modifiers & SourceModifier.Abs ? { abs: true } : {}),
    ...(modifiers & SourceModifier.Sext ? { sext: true } : {}),
  };
}
