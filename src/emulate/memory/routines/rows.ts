/**
 * The second stage for an access whose lanes are in rows. In a row the lanes all have one address, or each has the bytes
 * after those of the last. Whole vectors can then move at once, and no lane needs a place of its own.
 */
import { times } from '../../../core/collections/times.js';
import type { Expr } from '../../../wasm/expression.js';
import { i8x16, i32, i32x4, v128 } from '../../../wasm/instructions.js';
import type { Access } from '../access.js';

/** A work-group of 16 by 16 is common, so a wave may have several rows. */
export const ROW_LANES = 16;

/** The strides between consecutive lanes' addresses for which a row can be moved at once. */
export function rowSteps({ direction, size, space }: Access): number[] {
  if (direction === 'atomic' || space === 'scratch') return [];
  const isConsecutive = size !== 12 && (direction === 'load' || size >= 4);
  return [...(isConsecutive ? [size] : []), ...(direction === 'load' ? [0] : [])];
}

export const interleave = (a: Expr, b: Expr, from: number): Expr =>
  i32x4.shuffle(a, b, from, from + 4, from + 1, from + 5);

export function transpose([a, b, c, d]: readonly Expr[]): Expr[] {
  return [0, 2].flatMap((from) => {
    const [first, second] = [interleave(a, b, from), interleave(c, d, from)];
    return [i32x4.shuffle(first, second, 0, 1, 4, 5), i32x4.shuffle(first, second, 2, 3, 6, 7)];
  });
}

/** The load of a lane's word, or of its bytes if it has fewer. */
export const wordLoad = (size: number, signed: boolean): typeof i32.load =>
  size >= 4 ? i32.load : (size === 1 ? [i32.load8_u, i32.load8_s] : [i32.load16_u, i32.load16_s])[Number(signed)];

const BYTES_TO_WORDS = times(16, (i) => i >> 2);

/** The registers of four lanes whose bytes follow each other from `place + skip`. */
function loadFour(size: number, signed: boolean, place: Expr, skip: number): Expr[] {
  if (size === 2) return [(signed ? v128.load16x4_s : v128.load16x4_u)(place, skip)];
  if (size === 1) {
    const bytes = v128.load32_zero(place, skip);
    return [(signed ? i32x4.shr_s : i32x4.shr_u)(i8x16.shuffle(bytes, bytes, BYTES_TO_WORDS), 24)];
  }
  const vectors = times(size / 4, (i) => v128.load(place, skip + 16 * i));
  if (size === 8) return [0, 1].map((i) => i32x4.shuffle(vectors[0], vectors[1], i, i + 2, i + 4, i + 6));
  return size === 16 ? transpose(vectors) : vectors;
}

/** The inverse of `loadFour`: the vectors that four lanes' registers make in memory. */
const inMemory = (registers: Expr[]): Expr[] =>
  registers.length === 2
    ? [0, 2].map((lane) => interleave(registers[0], registers[1], lane))
    : registers.length === 4
      ? transpose(registers)
      : registers;

/** The statements that move one row. `data` is the address of the registers, and `place` that of the first lane's bytes. */
export function moveRow(access: Access, signed: boolean, step: number, data: Expr, row: number, place: Expr): Expr[] {
  const { size, direction, isa } = access;
  const words = times(Math.ceil(size / 4), (i) => i);
  const same = step === 0 && words.map((i) => i32x4.splat(wordLoad(size, signed)(place, 4 * i)));
  return [0, 4, 8, 12].flatMap((lane) => {
    const offsetOf = (word: number) => 4 * (word * isa.wavefrontSize + row * ROW_LANES + lane);
    if (direction === 'load') {
      return (same || loadFour(size, signed, place, lane * size)).map((each, i) => v128.store(data, offsetOf(i), each));
    }
    const vectors = inMemory(words.map((i) => v128.load(data, offsetOf(i))));
    return vectors.map((each, i) => v128.store(place, lane * size + 16 * i, each));
  });
}
