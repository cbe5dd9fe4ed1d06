/** Parses the name of a matrix operation into the sizes of its matrices and the types of their elements. */
import type { Op } from '../../isa/instruction.js';

/** An `iu` type is signed or unsigned, and `f8f6f4` is any float of eight bits or fewer, as modifiers say. */
export type FactorType =
  ('f64' | 'f32' | 'xf32' | 'f16' | 'bf16') | ('fp8' | 'bf8' | 'f4' | 'f8f6f4') | ('i8' | 'iu8' | 'iu4');

export type SumType = 'f64' | 'f32' | 'f16' | 'bf16' | 'i32';

/** D = A × B + C for each of `blocks` sets of matrices, where A is `rows` × `depth` and B is `depth` × `columns`. */
export interface Shape {
  readonly blocks: number;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
  /** How many elements each row of A stores. A sparse A has two of every four, and an index for each. */
  readonly terms: number;
  readonly isSparse: boolean;
  /** How many consecutive terms share a scale, if there are scales. */
  readonly termsPerScale: number | undefined;
  readonly factorTypes: readonly [a: FactorType, b: FactorType];
  readonly addendType: SumType;
  readonly resultType: SumType;
}

const NAME =
  /^v_(?:mfma|wmma|(smfmac|swmmac))(_scale(16)?)?_(b?f\d\d|i32)(f32)?_(\d+)x(\d+)x(\d+)(?:_(\d+)b)?_([^_]+)(?:_(.+))?$/;

export function shapeOf(op: Op): Shape {
  const match = NAME.exec(op);
  if (!match) throw new Error(`${op} is no matrix product`);
  const [, sparse, scaled, termsPerScale = 32, result, addend = result, rows, columns, depth, blocks = 1, a, b = a] =
    match;
  return {
    blocks: Number(blocks),
    rows: Number(rows),
    columns: Number(columns),
    depth: Number(depth),
    terms: Number(depth) / (sparse ? 2 : 1),
    isSparse: sparse !== undefined,
    termsPerScale: scaled ? Number(termsPerScale) : undefined,
    factorTypes: [a as FactorType, b as FactorType],
    addendType: addend as SumType,
    resultType: result as SumType,
  };
}
