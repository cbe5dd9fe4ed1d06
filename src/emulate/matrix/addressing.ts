/** How the routines for matrices walk through registers and through the staging area. */
import { packedElement } from '../../semantics/float/small.js';
import { uniform, Word } from '../../semantics/lanes/word.js';
import type { Value } from '../../semantics/matrix/arithmetic.js';
import { type Axis, extentOf, type Layout, type Step } from '../../semantics/matrix/layouts.js';
import type { Matrix } from '../../semantics/matrix/product.js';
import type { Expr, Operand } from '../../wasm/expression.js';
import type { FunctionWriter } from '../../wasm/function-writer.js';
import { i32, v128 } from '../../wasm/instructions.js';

/** The bytes from one staged element to the next along each axis. */
export type Strides = Readonly<Record<Axis, number>>;

/** A staged double has its high word this far after its low one. */
export const HIGH_WORDS = 0x1000;

/** A staged matrix has a word for each element, in the order of K, then of blocks, and then of its rows or columns. */
export function stridesOf(layout: Layout, inPairs = false): Strides {
  const [rows, columns] = [extentOf(layout, 'row'), extentOf(layout, 'column')];
  const block = 4 * rows * columns;
  const k = block * extentOf(layout, 'block');
  return { row: rows > 1 ? 4 : 0, column: columns > 1 ? 4 : 0, block, k: inPairs ? k / 2 : k };
}

const distance = (step: Step, strides: Strides): number =>
  Object.entries(step).reduce((sum, [axis, count]) => sum + count * strides[axis as Axis], 0);

/** The byte offset in a staged matrix that a lane's or an element's number contributes. */
export const offsetOf = (steps: readonly Step[], strides: Strides, number: number): number =>
  steps.reduce((sum, step, bit) => sum + ((number >> bit) & 1) * distance(step, strides), 0);

/**
 * `offsetOf` for a number that is known only at run time, added to `base`. Adjacent bits with matching strides are
 * handled together.
 */
export function addressOf(base: Expr, steps: readonly Step[], strides: Strides, number: Expr): Expr {
  const distances = steps.map((step) => distance(step, strides));
  let address = base;
  for (let first = 0, end = 1; first < distances.length; first = end++) {
    while (distances[end] === 2 * distances[end - 1]) end++;
    const field = i32.and(i32.shr_u(number, first), 2 ** (end - first) - 1);
    if (distances[first] > 0) address = i32.add(address, i32.mul(field, distances[first]));
  }
  return address;
}

/** Marks a variable that feeds values which differ between lanes. The lane notation cannot find that out itself. */
export const varying = (writer: FunctionWriter, value: Operand): Expr =>
  Object.assign(writer.variable(value), { varies: true });

/** Writes a loop that counts from zero up to `end`, which is a multiple of `step`. */
export function countTo(writer: FunctionWriter, end: number, step: number, body: (counter: Expr) => void): void {
  if (end === step) {
    body(i32.const(0));
    return;
  }
  const counter = writer.variable(0);
  writer.loop((again) => {
    body(counter);
    writer.set(counter, i32.add(counter, step));
    writer.branchIf(i32.ne(counter, end), again);
  });
}

/** Gives four lanes of an operand's register, by its number. */
export type Registers = (number: number) => Word;

export const registersAt =
  (address: Expr, wavefrontSize: number): Registers =>
  (number) =>
    new Word(v128.load(address, 4 * wavefrontSize * number));

/** Registers that hold the same i32s over and over, in every lane. */
export const repeating =
  (words: readonly Expr[]): Registers =>
  (number) =>
    uniform(words[number % words.length]);

/** The first `count` elements that four lanes have of a matrix. */
export function readElements(matrix: Matrix, registers: Registers, count: number): Value[] {
  const { type, firstBit, pitch, abs = 0, neg = 0 } = matrix;
  const words = Array.from({ length: Math.ceil((count * pitch) / 32) }, (_, number) => {
    const hasSigns = type.bits < 64 || number % 2 === 1;
    return (hasSigns ? registers(number).and(~abs).xor(neg) : registers(number)).shr(firstBit);
  });
  return Array.from({ length: count }, (_, i) =>
    type.bits === 64 ? words.slice(2 * i, 2 * i + 2) : [type.read(packedElement(words, pitch, i))],
  );
}
