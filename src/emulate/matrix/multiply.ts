/**
 * Multiplies staged matrices, a tile of D at a time. A tile is a few elements in each of eight consecutive lanes, which
 * are consecutive columns in every layout. Its sums stay in the CPU's registers while the loop runs along K.
 */
import { times } from '../../core/collections/times.js';
import { Word } from '../../semantics/lanes/word.js';
import type { Value } from '../../semantics/matrix/arithmetic.js';
import type { Matrix, Product } from '../../semantics/matrix/product.js';
import { assign, type Expr, Type } from '../../wasm/expression.js';
import type { FunctionWriter } from '../../wasm/function-writer.js';
import { i32, v128 } from '../../wasm/instructions.js';
import { type Routine, routine } from '../../wasm/linker.js';
import { Staging } from '../state/layout.js';
import {
  addressOf,
  countTo,
  HIGH_WORDS,
  offsetOf,
  readElements,
  registersAt,
  repeating,
  type Strides,
  stridesOf,
  varying,
} from './addressing.js';

/** Eight vectors of sums leave room for the factors in the 16 registers of x86-64. */
const TILE = { elements: 4, vectors: 2 };

/** By element, and then by vector of four lanes. */
type Tile = Value[][];

/** Where a tile's part of a staged matrix starts. */
interface Cursor {
  readonly address: Expr;
  readonly strides: Strides;
}

class Multiplication {
  private readonly elements: number;
  private readonly vectors: number;
  private readonly words: number;

  constructor(
    private readonly writer: FunctionWriter,
    private readonly product: Product,
    private readonly wavefrontSize: number,
    private readonly hasConstant: boolean,
  ) {
    const { d, shape } = product;
    this.words = Math.ceil(d.type.bits / 32);
    this.elements = Math.min(TILE.elements, 1 << d.layout.elements.length);
    this.vectors = Math.min(TILE.vectors / this.words, shape.columns / 4);
  }

  write(): void {
    const { writer, wavefrontSize } = this;
    countTo(writer, wavefrontSize, 4 * this.vectors, (lane) =>
      countTo(writer, 1 << this.product.d.layout.elements.length, this.elements, (element) => this.tile(lane, element)),
    );
  }

  private tile(lane: Expr, element: Expr): void {
    const { writer, product, wavefrontSize } = this;
    const { shape, arithmetic, c, d } = product;
    const [staging, result, ...addend] = writer.params;
    const cursor = ({ layout }: Matrix, inPairs?: boolean): Cursor => {
      const strides = stridesOf(layout, inPairs);
      const inLane = addressOf(staging, d.layout.lanes, strides, lane);
      return { address: varying(writer, addressOf(inLane, d.layout.elements, strides, element)), strides };
    };
    const registersOf = (first: Expr, { pitch }: Matrix) =>
      varying(writer, i32.add(first, i32.add(i32.shl(lane, 2), i32.mul(element, (pitch * wavefrontSize) / 8))));

    const from = registersOf(addend[0], c);
    const addends = times(this.vectors, (vector) => {
      const registers = this.hasConstant ? repeating(addend) : registersAt(i32.add(from, 16 * vector), wavefrontSize);
      return readElements(c, registers, this.elements);
    });
    const totals = this.variables((i, vector) => addends[vector][i]);
    const [a, b] = [cursor(product.a, arithmetic.takesPairs), cursor(product.b, arithmetic.takesPairs)];
    const scales = product.scales.map((matrix) => cursor(matrix));
    const { zero, fold, termsPerGroup = shape.terms } = arithmetic;
    countTo(writer, shape.terms, termsPerGroup, () => {
      const partials = zero ? this.variables(() => zero) : totals;
      this.addTerms(partials, a, b, termsPerGroup);
      if (fold)
        this.update(totals, (i, vector) =>
          fold(totals[i][vector], partials[i][vector], this.scales(scales, i, vector)),
        );
      for (const each of scales) this.advance(each, 1);
    });
    this.store(totals, registersOf(result, d));
  }

  private addTerms(sums: Tile, a: Cursor, b: Cursor, count: number): void {
    const { writer, product } = this;
    const { arithmetic, shape } = product;
    // A turn takes one word of each factor, or the two terms that choose among the same four rows of B.
    const terms = arithmetic.takesPairs || shape.isSparse ? 2 : 1;
    countTo(writer, count, terms, () => {
      for (let term = 0; term < (shape.isSparse ? 2 : 1); term++) {
        const places = times(this.elements, (i) => this.rowOffset(a, i) + term * a.strides.k);
        const ofA = places.map((at) => this.load(v128.load32_splat, a.address, Staging.A + at));
        const ofB = this.rowsOfB(a, b, places);
        this.update(sums, (i, vector) => arithmetic.multiplyAdd(ofA[i], ofB[i][vector], sums[i][vector]));
      }
      this.advance(a, terms);
      this.advance(b, (terms * shape.depth) / shape.terms);
    });
  }

  /** What the elements of A at `places` are multiplied with. */
  private rowsOfB(a: Cursor, b: Cursor, places: readonly number[]): Tile {
    const rowAt = (address: Expr) => times(this.vectors, (i) => this.load(v128.load, address, Staging.B + 16 * i));
    if (this.product.shape.isSparse) {
      return places.map((at) =>
        rowAt(i32.add(b.address, i32.mul(i32.load(a.address, Staging.Indices + at), b.strides.k))),
      );
    }
    const row = rowAt(b.address);
    return places.map(() => row);
  }

  private scales([ofA, ofB]: readonly Cursor[], element: number, vector: number): Word[] {
    if (!ofA) return [];
    return [
      ...this.load(v128.load32_splat, ofA.address, Staging.AScales + this.rowOffset(ofA, element)),
      ...this.load(v128.load, ofB.address, Staging.BScales + 16 * vector),
    ];
  }

  private store(totals: Tile, address: Expr): void {
    const { type, firstBit, pitch } = this.product.d;
    const stride = 4 * this.wavefrontSize;
    for (const [i, values] of totals.entries()) {
      const [register, bit] = [(i * pitch) >> 5, ((i * pitch) & 31) + firstBit];
      const stores = values.flatMap((words, vector) =>
        words.map((value, half) => {
          const at = (register + half) * stride + 16 * vector;
          const mask = type.bits === 16 ? 0xffff << bit : -1;
          const merged = type
            .write(value)
            .shl(bit)
            .merge(new Word(v128.load(address, at)), mask);
          return v128.store(address, at, merged.expr);
        }),
      );
      this.writer.run(...stores);
    }
  }

  private rowOffset({ strides }: Cursor, element: number): number {
    return offsetOf(this.product.d.layout.elements, strides, element);
  }

  private load(load: typeof v128.load, address: Expr, offset: number): Value {
    return times(this.words, (half) => new Word(load(address, offset + half * HIGH_WORDS)));
  }

  private advance({ address, strides }: Cursor, steps: number): void {
    this.writer.set(address, i32.add(address, steps * strides.k));
  }

  private variables(initial: (element: number, vector: number) => Value): Tile {
    return times(this.elements, (i) =>
      times(this.vectors, (vector) => initial(i, vector).map(({ expr }) => new Word(varying(this.writer, expr)))),
    );
  }

  private update(tile: Tile, next: (element: number, vector: number) => Value): void {
    const assignments = tile.flatMap((values, i) =>
      values.flatMap((words, vector) => next(i, vector).map(({ expr }, half) => assign(words[half].expr, expr))),
    );
    this.writer.run(...assignments);
  }
}

/** It takes the addresses of the staging area and of D's registers, and then that of C's or a constant's two words. */
export function multiply(product: Product, wavefrontSize: number, hasConstant: boolean): Routine {
  const name = `multiply ${JSON.stringify([product, wavefrontSize, hasConstant])}`;
  return routine(name, new Array(hasConstant ? 4 : 3).fill(Type.I32), Type.Void, (writer) =>
    new Multiplication(writer, product, wavefrontSize, hasConstant).write(),
  );
}
