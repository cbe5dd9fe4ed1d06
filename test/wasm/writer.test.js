import { expect, test } from 'vitest';
import { Sink } from '../../src/core/bytes/sink.js';
import { assign, call, early, select, Type, withFallback } from '../../src/wasm/expression.js';
import { FunctionWriter } from '../../src/wasm/function-writer.js';
import { i32, i64 } from '../../src/wasm/instructions.js';
import { writeSigned, writeUnsigned } from '../../src/wasm/leb128.js';
import { hostFunction, Linker, newMemory, routine } from '../../src/wasm/linker.js';
import { pick, randomSource } from '../codec/random-words.js';

const { I32 } = Type;

function compile(write, linker = new Linker(newMemory(), undefined)) {
  const writer = new FunctionWriter([I32, I32], I32);
  write(writer, ...writer.params);
  return linker.compile(writer);
}

/** A host function that gives its argument back, and notes it in `calls`. */
function spy() {
  const calls = [];
  return [calls, hostFunction('spy', [I32], I32, (_, value) => calls.push(value) && value)];
}

test.each([
  [writeUnsigned, 127, [0x7f]],
  [writeUnsigned, 624485, [0xe5, 0x8e, 0x26]],
  [writeUnsigned, 2 ** 32 - 1, [0xff, 0xff, 0xff, 0xff, 0x0f]],
  [writeSigned, 63, [0x3f]],
  [writeSigned, 64, [0xc0, 0x00]],
  [writeSigned, -64, [0x40]],
  [writeSigned, -123456, [0xc0, 0xbb, 0x78]],
])('LEB128: %o of %i', (write, value, bytes) => {
  const out = new Sink();
  write(out, value);
  expect([...out.view()]).toEqual(bytes);
});

test('a constant of 64 bits keeps them all', () => {
  for (const value of [2 ** 31, -(2 ** 31) - 1, 2 ** 32 + 5, 2 ** 53 - 1, 1 - 2 ** 53]) {
    const shifted = compile((writer, by) =>
      writer.return(i32.wrap_i64(i64.shr_u(i64.const(value), i64.extend_i32_u(by)))),
    );
    expect([shifted(0), shifted(32)]).toEqual([0n, 32n].map((by) => Number(BigInt.asIntN(32, BigInt(value) >> by))));
  }
});

const TRIPLE = routine('triple', [I32], I32, (writer, x) => writer.return(i32.mul(x, 3)));

/** Each makes an expression, and the same in JavaScript. */
const NODES = [
  [i32.add, (a, b) => a + b],
  [i32.sub, (a, b) => a - b],
  [i32.mul, Math.imul],
  [i32.xor, (a, b) => a ^ b],
  [i32.shr_u, (a, b) => a >>> b],
  [(a, b, c) => select(i32.lt_s(a, b), b, c), (a, b, c) => (a < b ? b : c)],
  [(a, b, c) => withFallback(a, i32.and(b, 1), TRIPLE, [c]), (a, b, c) => (b & 1 ? Math.imul(c, 3) : a)],
];

test('random graphs compute the same in a loop, with what they share computed once and their invariants hoisted', () => {
  const [random, linker] = [randomSource(1), new Linker(newMemory(), undefined)];
  for (let round = 0; round < 300; round++) {
    const nodes = Array.from({ length: 30 }, (_, i) => [
      pick(random, NODES),
      ...[0, 0, 0].map(() => (random() >>> 8) % (i + 4)),
    ]);
    const outputs = [0, 0, 0].map(() => 10 + ((random() >>> 8) % 24));
    const constant = random();
    const evaluate = (side, leaves, wrap) => {
      const values = [...leaves];
      for (const [node, a, b, c] of nodes) values.push(wrap(node[side](values[a], values[b], values[c])));
      return outputs.map((at) => values[at]);
    };
    const run = compile((writer, x, y) => {
      const [turn, total] = [0, 0].map((start) => Object.assign(writer.variable(start), { varies: true }));
      const results = evaluate(0, [x, y, turn, i32.const(constant)], (expr) => expr);
      const body = results.map((result) => assign(total, i32.add(i32.mul(total, 31), result)));
      writer.hoist(body, () =>
        writer.loop((again) => {
          writer.run(...body);
          writer.set(turn, i32.add(turn, 1));
          writer.branchIf(i32.lt_u(turn, 3), again);
        }),
      );
      // After the loop, the same expressions are computed anew.
      writer.run(...body);
      writer.return(total);
    }, linker);
    const [x, y] = [random(), random()];
    const results = [0, 1, 2, 3].flatMap((turn) => evaluate(1, [x, y, turn, constant], (value) => value | 0));
    expect(run(x, y)).toBe(results.reduce((total, result) => (Math.imul(total, 31) + result) | 0, 0));
  }
});

test('a shared expression is computed once, and a fallback only when it is needed', () => {
  const [calls, callee] = spy();
  const run = compile((writer, x, needsFallback) => {
    const shared = call(callee, x);
    writer.return(i32.add(withFallback(shared, needsFallback, callee, [i32.const(7)]), shared));
  });
  expect([run(5, 0), run(6, 1), calls]).toEqual([10, 13, [5, 6, 7]]);
});

test('an early load comes before a store to its place', () => {
  const swap = compile((writer, x, y) => {
    writer.run(i32.store(0, 0, x), i32.store(0, 4, y));
    const [first, second] = [i32.load(0, 0), i32.load(0, 4)];
    writer.run(early(first), i32.store(0, 0, second), i32.store(0, 4, first));
    writer.return(i32.sub(i32.load(0, 0), i32.load(0, 4)));
  });
  expect(swap(3, 10)).toBe(7);
});

test('a table of branches takes its last label for an index past the end', () => {
  const run = compile((writer, index) => {
    const labels = [0, 1, 2].map(() => writer.openBlock()).reverse();
    writer.branchTable(index, labels);
    for (const value of [10, 20, 30]) {
      writer.end();
      writer.return(value);
    }
  });
  expect([0, 1, 2, 3, -1].map((index) => run(index))).toEqual([10, 20, 30, 30, 30]);
});

test('locals are used again once they are released', () => {
  const writer = new FunctionWriter([I32], I32);
  for (let i = 0; i < 100; i++) {
    const shared = i32.add(writer.params[0], i);
    writer.release(writer.variable(i32.mul(shared, shared)));
  }
  expect(writer.localTypes).toHaveLength(3);
});

test('a routine is written once for all its callers', () => {
  let count = 0;
  const counted = routine('counted', [], I32, (writer) => writer.return(++count));
  const linker = new Linker(newMemory(), undefined);
  expect([0, 1].map(() => compile((writer) => writer.return(call(counted)), linker)())).toEqual([1, 1]);
});
