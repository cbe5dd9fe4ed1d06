/** Integers of four words, as two of two. */

import type { Builder } from '../../ir/builder.js';
import { mulHighLong } from '../../ir/long-products.js';
import { type Node, Op, Relation } from '../../ir/node.js';
import type { Translation } from '../translation.js';

export const halvesOf = (b: Builder, x: Node): [low: Node, high: Node] => [b.extract(x, 0, 2), b.extract(x, 2, 2)];

const carryOf = (b: Builder, condition: Node): Node => b.extend(b.select(condition, 1, 0));

/** `count` is a word, of which the low seven bits count. */
function shift(b: Builder, op: Op, x: Node, count: Node): Node {
  const [low, high] = halvesOf(b, x);
  const isFar = b.ne(b.and(count, 64), 0);
  // Two steps, since the bits that cross may have to move by 64.
  const back = b.not(count);
  const zero = b.integer(0, 2);
  if (op === Op.Shl) {
    const moved = b.shl(low, count);
    const both = b.or(b.shl(high, count), b.lshr(b.lshr(low, 1), back));
    return b.tuple([b.select(isFar, zero, moved), b.select(isFar, moved, both)]);
  }
  const moved = b.binary(op, high, count);
  const both = b.or(b.lshr(low, count), b.shl(b.shl(high, 1), back));
  return b.tuple([b.select(isFar, moved, both), b.select(isFar, op === Op.AShr ? b.ashr(high, 63) : zero, moved)]);
}

export function wideBinary(b: Builder, op: Op, x: Node, y: Node): Node {
  if (op >= Op.Shl) return shift(b, op, x, y);
  const [[xLow, xHigh], [yLow, yHigh]] = [halvesOf(b, x), halvesOf(b, y)];
  const low = b.binary(op, xLow, yLow);
  if (op === Op.Add) return b.tuple([low, b.add(b.add(xHigh, yHigh), carryOf(b, b.lt(low, xLow)))]);
  if (op === Op.Sub) return b.tuple([low, b.sub(b.sub(xHigh, yHigh), carryOf(b, b.lt(xLow, yLow)))]);
  return b.tuple([low, b.add(b.add(mulHighLong(b, xLow, yLow), b.mul(xLow, yHigh)), b.mul(xHigh, yLow))]);
}

export function compareWide(b: Builder, x: Node, relation: Relation, y: Node, signed: boolean): Node {
  if (relation === Relation.Equal || relation === Relation.Unequal) {
    return b.compare(
      b.words(b.xor(x, y)).reduce((all, word) => b.or(all, word)),
      relation,
      0,
    );
  }
  const [[xLow, xHigh], [yLow, yHigh]] = [halvesOf(b, x), halvesOf(b, y)];
  return b.select(b.eq(xHigh, yHigh), b.compare(xLow, relation, yLow), b.compare(xHigh, relation, yHigh, signed));
}

/** Long division, a bit in each turn. */
export function wideDivision(t: Translation, op: Op, x: Node, y: Node): Node {
  const { b } = t;
  const zero = b.integer(0n, 4);
  const negatedIf = (condition: Node, value: Node) => b.select(condition, wideBinary(b, Op.Sub, zero, value), value);
  const [xIsNegative, yIsNegative] = [x, y].map((each) =>
    op >= Op.SDiv ? b.lt(b.extract(each, 3), 0, true) : b.body.bool(false),
  );
  const divisor = negatedIf(yIsNegative, y);
  const doubled = (value: Node, bit: Node) =>
    b.or(shift(b, Op.Shl, value, b.word(1)), b.tuple([bit, b.extract(zero, 1, 3)]));
  const [, quotient, remainder] = t.repeat([b.word(128), negatedIf(xIsNegative, x), zero], ([left, bits, rest]) => {
    const widened = doubled(rest, b.lshr(b.extract(bits, 3), 31));
    const fits = b.or(
      b.lt(b.extract(rest, 3), 0, true),
      compareWide(b, widened, Relation.GreaterOrEqual, divisor, false),
    );
    const next = [
      b.add(left, -1),
      doubled(bits, b.select(fits, 1, 0)),
      b.select(fits, wideBinary(b, Op.Sub, widened, divisor), widened),
    ];
    return { again: b.ne(next[0], 0), next };
  });
  return op === Op.UDiv || op === Op.SDiv
    ? negatedIf(b.xor(xIsNegative, yIsNegative), quotient)
    : negatedIf(xIsNegative, remainder);
}
