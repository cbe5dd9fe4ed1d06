import { binary, constant, type Expression } from '../../../expr/expression.js';
import { foldKnownBits } from '../../../expr/known-bits.js';
import { type Operator, operate } from '../../../expr/operators.js';
import { formatExpression } from '../../../expr/print.js';
import type { Word } from '../../../object/headers/bit-field.js';
import type { Assembler } from '../../assembler.js';

export const ZERO = constant(0);

/** `left operator right`, worked out at once where both are constants. */
export function apply(left: Expression, operator: Operator, right: Expression | bigint | number): Expression {
  const other = typeof right === 'object' ? right : constant(right);
  const known = left.kind === 'constant' && other.kind === 'constant';
  return known ? constant(operate(operator, left.value, other.value)) : binary(operator, left, other);
}

export const formatFolded = (expression: Expression): string => formatExpression(foldKnownBits(expression));

/** A header whose words are expressions, so that a field can wait for a symbol. */
export class PendingRecord {
  private readonly words = new Map<Word, Expression>();

  constructor(private readonly size: number) {}

  get(word: Word): Expression {
    return this.words.get(word) ?? ZERO;
  }

  set(word: Word, value: Expression): void {
    this.words.set(word, value);
  }

  /** Appends it to the current section. What was never set is 0. */
  emit({ object, input }: Assembler): void {
    const { data } = object.section;
    const start = data.length;
    const padTo = (offset: number) => {
      while (data.length < start + offset) data.u8(0);
    };
    for (const [word, value] of [...this.words].sort(([a], [b]) => a.offset - b.offset)) {
      padTo(word.offset);
      object.value(value, word.size, value.kind === 'constant' ? undefined : input.locate());
    }
    padTo(this.size);
  }
}
