/** Copies a matrix from registers to the staging area, where its order and its type no longer depend on the GPU. */
import type { Value } from '../../semantics/matrix/arithmetic.js';
import type { Matrix } from '../../semantics/matrix/product.js';
import { packHalves } from '../../semantics/operation.js';
import { Type } from '../../wasm/expression.js';
import { i32, v128 } from '../../wasm/instructions.js';
import { type Routine, routine } from '../../wasm/linker.js';
import {
  addressOf,
  countTo,
  HIGH_WORDS,
  offsetOf,
  readElements,
  registersAt,
  repeating,
  stridesOf,
  varying,
} from './addressing.js';

export interface Unpacking {
  readonly matrix: Matrix;
  readonly wavefrontSize: number;
  /** Consecutive elements along K share a word. */
  readonly inPairs?: boolean;
  /** The source is one word that all the registers of all lanes are taken to hold. */
  readonly isScalar?: boolean;
}

const pairsOf = (values: readonly Value[]): Value[] =>
  Array.from({ length: values.length / 2 }, (_, i) => [packHalves(values[2 * i][0], values[2 * i + 1][0])]);

/** It takes the address to copy to, and that of the first register or else the scalar. */
export function unpack(unpacking: Unpacking): Routine {
  const { matrix, wavefrontSize, inPairs, isScalar } = unpacking;
  const { layout, route: [mask, offset] = [-1, 0] } = matrix;
  return routine(`unpack ${JSON.stringify(unpacking)}`, [Type.I32, Type.I32], Type.Void, (writer, staged, source) => {
    const strides = stridesOf(layout, inPairs);
    countTo(writer, 1 << layout.lanes.length, 4, (lane) => {
      const sourceLane = matrix.route ? i32.and(i32.add(i32.and(lane, mask), offset), wavefrontSize - 1) : lane;
      const registers = isScalar
        ? repeating([source])
        : registersAt(varying(writer, i32.add(source, i32.shl(sourceLane, 2))), wavefrontSize);
      const to = writer.variable(addressOf(staged, layout.lanes, strides, lane));
      const elements = readElements(matrix, registers, 1 << layout.elements.length);
      const stores = (inPairs ? pairsOf(elements) : elements).flatMap((words, i) => {
        const at = offsetOf(layout.elements, strides, inPairs ? 2 * i : i);
        return words.map(({ expr }, half) => v128.store(to, at + half * HIGH_WORDS, expr));
      });
      writer.run(...stores);
    });
  });
}
