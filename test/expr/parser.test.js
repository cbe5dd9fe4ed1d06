import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SymbolTable } from '../../src/asm/parse/symbols.js';
import { Scanner } from '../../src/core/text/scanner.js';
import { utf8Bytes } from '../../src/core/text/text.js';
import { Evaluator } from '../../src/expr/evaluate.js';
import { ExpressionParser } from '../../src/expr/parser.js';
import { formatExpression } from '../../src/expr/print.js';
import { Parsed } from '../../src/expr/reader.js';

/** A bigint, a tree, or the message of a failure. */
function read(text, symbols = new SymbolTable()) {
  const parser = new ExpressionParser({ symbols, here: () => symbols.temporary(), numbered: () => undefined });
  const scanner = new Scanner();
  scanner.bytes = utf8Bytes(`${text}\n`);
  const parsed = parser.read(scanner);
  if (parsed === Parsed.Failed) return parser.failure;
  expect(scanner.atEnd()).toBe(true);
  return parsed === Parsed.Constant ? parser.toBigInt() : parser.deferred;
}

const truth = (holds) => (holds ? -1n : 0n);
const ORACLE = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '!': (a, b) => a | ~b,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => BigInt.asUintN(64, a) >> (b & 63n),
  '==': (a, b) => truth(a === b),
  '!=': (a, b) => truth(a !== b),
  '<': (a, b) => truth(a < b),
  '<=': (a, b) => truth(a <= b),
  '>': (a, b) => truth(a > b),
  '>=': (a, b) => truth(a >= b),
  '&&': (a, b) => (a && b ? 1n : 0n),
  '||': (a, b) => (a || b ? 1n : 0n),
};

const signed = (bits) => fc.bigInt(-(1n << (bits - 1n)), (1n << (bits - 1n)) - 1n);
const integer = fc.oneof(signed(7n), signed(32n), signed(33n), signed(64n));
const operator = fc.constantFrom(...Object.keys(ORACLE));
const X = 0x1234_5678_9n;

/** `{ text, value }`, where the symbol `x` is worth `X`. */
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 4 },
    integer.map((value) => ({ text: `(${value})`, value })),
    fc.constant({ text: 'x', value: X }),
    tie('tree').map(({ text, value }) => ({ text: `(~${text})`, value: ~value })),
    fc
      .tuple(tie('tree'), operator, tie('tree'))
      .filter(([, op, right]) => right.value !== 0n || !'/%'.includes(op))
      .map(([a, op, b]) => ({
        text: `(${a.text} ${op} ${b.text})`,
        value: BigInt.asIntN(64, ORACLE[op](a.value, b.value)),
      })),
  ),
}));

function withX() {
  const symbols = new SymbolTable();
  symbols.named('x').assign({ kind: 'constant', value: X });
  return symbols;
}

describe('arithmetic', () => {
  test('each operator agrees with BigInt', () => {
    fc.assert(
      fc.property(integer, operator, integer, (a, op, b) => {
        const expected = b === 0n && '/%'.includes(op) ? 'division by zero' : BigInt.asIntN(64, ORACLE[op](a, b));
        expect(read(`(${a}) ${op} 0x${BigInt.asUintN(64, b).toString(16)}`)).toBe(expected);
      }),
      { numRuns: 5000 },
    );
  });

  test('a symbol gives the same value whether it is defined before or after', () => {
    fc.assert(
      fc.property(tree, ({ text, value }) => {
        expect(read(text, withX())).toBe(value);
        const symbols = new SymbolTable();
        const early = read(text, symbols);
        symbols.named('x').assign({ kind: 'constant', value: X });
        expect(typeof early === 'bigint' ? early : new Evaluator().absolute(early)).toBe(value);
      }),
      { numRuns: 1000 },
    );
  });

  test('without parentheses, the quick loop and the tree agree', () => {
    const term = fc.tuple(
      fc.constantFrom('', '', '-', '~', '-~', '- -'),
      fc.constantFrom('1', '7', '40000', '0xffffffff', 'x'),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(operator, term), { maxLength: 8 }), (rest) => {
        const text = `3 ${rest.flat(2).join(' ')}`;
        // A comment sends it to the tree.
        expect(read(text, withX())).toBe(read(`${text} /**/`, withX()));
      }),
      { numRuns: 1000 },
    );
  });

  test('a printed expression reads back to its value', () => {
    fc.assert(
      fc.property(tree, ({ text, value }) => {
        const parsed = read(text);
        if (typeof parsed !== 'bigint') expect(read(formatExpression(parsed), withX())).toBe(value);
      }),
      { numRuns: 1000 },
    );
  });
});

test.each([
  ['1|2+3', 6n],
  ['1+2<<3', 17n],
  ['1==1', -1n],
  ['1<2&&3', 1n],
  ['-1>>60', 15n],
  ['10-3-2', 5n],
  ['[1+2]*3', 9n],
  ['010 + 0b11 + 0XfF + 7ULL', 273n],
  ["'a' + '\\n'", 107n],
  ['1.0', 0x3ff0000000000000n],
  ['0x1.8p1', 0x4008000000000000n],
  ['4 /* four */ / 2 // half', 2n],
  ['09', 'a number that starts with 0 is octal, and cannot have the digit 8 or 9'],
  ['0x10000000000000000', 'this number needs more than 64 bits'],
  ['(1', "expected ')'"],
  ['1 +', "expected a number, a symbol or '('"],
  [
    'x@high',
    'there is no suffix @high: use @gotpcrel, @gotpcrel32@lo, @gotpcrel32@hi, @rel32@lo, @rel32@hi, @rel64, @abs32@lo, @abs32@hi, @abs64',
  ],
  ['1b', 'no label with this number comes before'],
])('%s is %s', (text, expected) => {
  expect(read(text)).toBe(expected);
});

test.each([
  ['a - b + c', 'a-b+c'],
  ['a - (b + c)', 'a-(b+c)'],
  ['a + 1 * 2', 'a+(1*2)'],
  ['a + (1 - 4)', 'a-3'],
  ['(a + 4)@REL32@lo', 'a@rel32@lo+4'],
  ['"a b" & 1', '"a b"&1'],
])('%s prints as %s', (text, expected) => {
  expect(formatExpression(read(text))).toBe(expected);
});
