import fc from 'fast-check';
import { expect, it } from 'vitest';
import { evaluateConstant } from '../../src/expr/evaluate.js';
import { binary, constant, unary } from '../../src/expr/expression.js';
import { foldKnownBits } from '../../src/expr/known-bits.js';
import { Operator, SPELLINGS } from '../../src/expr/operators.js';
import { formatExpression } from '../../src/expr/print.js';
import { AsmSymbol } from '../../src/expr/symbol.js';

/** A tree from `[left, operator, right]`, `[operator, operand]`, a name or a number. */
function build(shape, symbols) {
  if (typeof shape === 'string') return symbols[shape].reference();
  if (!Array.isArray(shape)) return constant(shape);
  if (shape.length === 2) return unary(shape[0], build(shape[1], symbols));
  return binary(SPELLINGS.indexOf(shape[1]), build(shape[0], symbols), build(shape[2], symbols));
}

const unknowns = () => ({ x: new AsmSymbol('x'), y: new AsmSymbol('y') });

it.each([
  [['x', '&', 0], '0'],
  [[['x', '|', 0xff], '&', 0xf], '15'],
  [[['x', '<<', 4], '&', 15], '0'],
  [[[['x', '*', 8], '+', 5], '&', 7], '5'],
  [[[['x', '&', 0xff], '+', ['y', '&', 0xff]], '>>', 9], '0'],
  [[[[['x', '<<', 2], '-', 1], '^', 1], '&', 3], '2'],
  [[[0, '|', ['x', '*', 1]], '>>', 0], 'x'],
  [['x', '&', ['~', 62]], 'x&~62'],
  [[['x', '+', [2, '*', 3]], '/', 0], '(x+6)/0'],
])('folds %j to %s', (shape, text) => {
  expect(formatExpression(foldKnownBits(build(shape, unknowns())))).toBe(text);
});

it('sees through an assigned symbol, and survives a cycle', () => {
  const symbols = unknowns();
  symbols.y.assign(build(['x', '|', 1], symbols));
  symbols.x.assign(build(['y', '+', 1], symbols));
  expect(formatExpression(foldKnownBits(build(['y', '&', 1], symbols)))).toBe('1');
});

it('never changes the value of an expression', () => {
  const integer = fc.oneof(
    fc.bigInt(-2n, 70n),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    fc.nat(63).map((bit) => (1n << BigInt(bit)) - 1n),
  );
  const operator = fc.oneof(
    fc.constantFrom('&', '|', '<<', '>>', '+', '-', '*'),
    fc.constantFrom(...SPELLINGS.slice(Operator.LogicalOr)),
  );
  const { shape } = fc.letrec((tie) => ({
    shape: fc.oneof(
      { maxDepth: 5 },
      fc.oneof(fc.constantFrom('x', 'y'), integer),
      fc.tuple(tie('shape'), operator, tie('shape')),
      fc.tuple(tie('shape'), operator, integer),
      fc.tuple(fc.constantFrom('-', '~', '!', '+'), tie('shape')),
    ),
  }));
  fc.assert(
    fc.property(shape, integer, integer, (tree, x, y) => {
      const symbols = unknowns();
      const original = build(tree, symbols);
      const folded = foldKnownBits(original);
      symbols.x.assign(constant(x));
      symbols.y.assign(constant(y));
      const value = evaluateConstant(original);
      fc.pre(value !== undefined);
      return evaluateConstant(folded) === value;
    }),
    { numRuns: 10_000 },
  );
});
