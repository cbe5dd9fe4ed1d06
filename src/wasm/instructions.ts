/** The instructions of WebAssembly that Wavesmith emits, under their names in the specification, as functions. */
import { Expr, Kind, NO_ARGS, type Operand, Type, toExpr } from './expression.js';

const SIMD = 0xfd0000;
const ATOMIC = 0xfe0000;
const { I32, I64, F32, F64, V128, Void } = Type;

const unary = (opcode: number, type: Type) => (a: Operand) => new Expr(Kind.Plain, opcode, type, [toExpr(a)]);
const binary = (opcode: number, type: Type) => (a: Operand, b: Operand) =>
  new Expr(Kind.Plain, opcode, type, [toExpr(a), toExpr(b)]);
const v1 = (opcode: number) => unary(SIMD | opcode, V128);
const v2 = (opcode: number) => binary(SIMD | opcode, V128);
const v3 = (opcode: number) => (a: Expr, b: Expr, c: Expr) => new Expr(Kind.Plain, SIMD | opcode, V128, [a, b, c]);

/** An atomic must state its natural alignment. For any other access it is only a hint, which engines ignore. */
function load(opcode: number, type: Type, alignment = 0) {
  const detail = [alignment];
  return (address: Operand, offset = 0) => new Expr(Kind.Memory, opcode, type, [toExpr(address)], offset, detail);
}

function store(opcode: number) {
  const detail = [0];
  return (address: Operand, offset: number, value: Operand) =>
    new Expr(Kind.Memory, opcode, Void, [toExpr(address), toExpr(value)], offset, detail);
}

const laneAccess = (opcode: number, type: Type) => (address: Operand, offset: number, vector: Expr, lane: number) =>
  new Expr(Kind.Memory, SIMD | opcode, type, [toExpr(address), vector], offset, [0, lane]);

const compareExchange = (opcode: number, type: Type, alignment: number) => (address: Expr, old: Expr, value: Expr) =>
  new Expr(Kind.Memory, ATOMIC | opcode, type, [address, old, value], 0, [alignment]);

const extract = (opcode: number, type: Type) => (vector: Expr, lane: number) =>
  new Expr(Kind.Bytes, SIMD | opcode, type, [vector], 0, [lane]);

const replace = (opcode: number) => (vector: Expr, lane: number, value: Operand) =>
  new Expr(Kind.Bytes, SIMD | opcode, V128, [vector, toExpr(value)], 0, [lane]);

const integerComparisons = (first: number, make: (opcode: number) => (a: Operand, b: Operand) => Expr) => ({
  eq: make(first),
  ne: make(first + 1),
  lt_s: make(first + 2),
  lt_u: make(first + 3),
  gt_s: make(first + 4),
  gt_u: make(first + 5),
  le_s: make(first + 6),
  le_u: make(first + 7),
  ge_s: make(first + 8),
  ge_u: make(first + 9),
});

const integers = (type: Type, test: number, first: number) => ({
  eqz: unary(test, I32),
  ...integerComparisons(test + 1, (opcode) => binary(opcode, I32)),
  clz: unary(first, type),
  ctz: unary(first + 1, type),
  popcnt: unary(first + 2, type),
  add: binary(first + 3, type),
  sub: binary(first + 4, type),
  mul: binary(first + 5, type),
  and: binary(first + 10, type),
  or: binary(first + 11, type),
  xor: binary(first + 12, type),
  shl: binary(first + 13, type),
  shr_s: binary(first + 14, type),
  shr_u: binary(first + 15, type),
});

export const i32 = {
  ...integers(I32, 0x45, 0x67),
  const: (value: number) => toExpr(value),
  load: load(0x28, I32),
  load8_s: load(0x2c, I32),
  load8_u: load(0x2d, I32),
  load16_s: load(0x2e, I32),
  load16_u: load(0x2f, I32),
  store: store(0x36),
  store8: store(0x3a),
  store16: store(0x3b),
  wrap_i64: unary(0xa7, I32),
  atomic_cmpxchg: compareExchange(0x48, I32, 2),
};

export const i64 = {
  ...integers(I64, 0x50, 0x79),
  /** `value` is a safe integer. */
  const: (value: number) => new Expr(Kind.Integer, 0x42, I64, NO_ARGS, value),
  load: load(0x29, I64),
  load32_u: load(0x35, I64),
  store: store(0x37),
  extend_i32_s: unary(0xac, I64),
  extend_i32_u: unary(0xad, I64),
  atomic_cmpxchg: compareExchange(0x49, I64, 3),
};

export const fence = (): Expr => new Expr(Kind.Bytes, ATOMIC | 0x03, Void, NO_ARGS, 0, [0]);

const bytesOf = (words: readonly number[]): number[] =>
  words.flatMap((word) => [word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24]);

export const v128 = {
  /** From four 32-bit lanes. */
  const: (...words: number[]) => new Expr(Kind.Bytes, SIMD | 12, V128, NO_ARGS, 0, bytesOf(words)),
  load: load(SIMD, V128),
  load8x8_s: load(SIMD | 1, V128),
  load8x8_u: load(SIMD | 2, V128),
  load16x4_s: load(SIMD | 3, V128),
  load16x4_u: load(SIMD | 4, V128),
  load32_splat: load(SIMD | 9, V128),
  load64_splat: load(SIMD | 10, V128),
  load32_zero: load(SIMD | 92, V128),
  load64_zero: load(SIMD | 93, V128),
  store: store(SIMD | 11),
  load32_lane: laneAccess(86, V128),
  load64_lane: laneAccess(87, V128),
  store32_lane: laneAccess(90, Void),
  store64_lane: laneAccess(91, Void),
  not: v1(77),
  and: v2(78),
  andnot: v2(79),
  or: v2(80),
  xor: v2(81),
  /** The bits of the first where the third has ones, and of the second elsewhere. */
  bitselect: v3(82),
  any_true: unary(SIMD | 83, I32),
};

export const i8x16 = {
  ...integerComparisons(35, v2),
  shuffle: (a: Expr, b: Expr, bytes: readonly number[]) => new Expr(Kind.Bytes, SIMD | 13, V128, [a, b], 0, bytes),
  swizzle: v2(14),
  popcnt: v1(98),
  add: v2(110),
  sub: v2(113),
};

export const i16x8 = {
  ...integerComparisons(45, v2),
  extadd_pairwise_i8x16_u: v1(125),
  shl: v2(139),
  shr_s: v2(140),
  shr_u: v2(141),
  add: v2(142),
  sub: v2(145),
  mul: v2(149),
};

const shuffles: number[][] = [];

export const i32x4 = {
  ...integerComparisons(55, v2),
  /** Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`. */
  shuffle(a: Expr, b: Expr, w: number, x: number, y: number, z: number): Expr {
    const key = w | (x << 3) | (y << 6) | (z << 9);
    shuffles[key] ??= bytesOf([w, x, y, z].map((lane) => 0x03020100 + lane * 0x04040404));
    return i8x16.shuffle(a, b, shuffles[key]);
  },
  splat: v1(17),
  extract_lane: extract(27, I32),
  replace_lane: replace(28),
  extadd_pairwise_i16x8_u: v1(127),
  abs: v1(160),
  neg: v1(161),
  all_true: unary(SIMD | 163, I32),
  bitmask: unary(SIMD | 164, I32),
  shl: v2(171),
  shr_s: v2(172),
  shr_u: v2(173),
  add: v2(174),
  sub: v2(177),
  mul: v2(181),
  min_s: v2(182),
  min_u: v2(183),
  max_s: v2(184),
  max_u: v2(185),
  dot_i16x8_s: v2(186),
  trunc_sat_f32x4_s: v1(248),
  trunc_sat_f32x4_u: v1(249),
  trunc_sat_f64x2_s_zero: v1(252),
  trunc_sat_f64x2_u_zero: v1(253),
};

export const i64x2 = {
  splat: v1(18),
  extract_lane: extract(29, I64),
  shl: v2(203),
  shr_u: v2(205),
  add: v2(206),
  sub: v2(209),
  extmul_low_i32x4_s: v2(220),
  extmul_high_i32x4_s: v2(221),
  extmul_low_i32x4_u: v2(222),
  extmul_high_i32x4_u: v2(223),
};

const floats = (comparisons: number, first: number) => ({
  eq: v2(comparisons),
  ne: v2(comparisons + 1),
  lt: v2(comparisons + 2),
  le: v2(comparisons + 4),
  abs: v1(first),
  neg: v1(first + 1),
  sqrt: v1(first + 3),
  add: v2(first + 4),
  sub: v2(first + 5),
  mul: v2(first + 6),
  div: v2(first + 7),
  /** The second if it is less than the first, and otherwise the first, also where either is a NaN. */
  pmin: v2(first + 10),
  pmax: v2(first + 11),
});

export const f32x4 = {
  ...floats(65, 224),
  extract_lane: extract(31, F32),
  ceil: v1(103),
  floor: v1(104),
  trunc: v1(105),
  nearest: v1(106),
  demote_f64x2_zero: v1(94),
  convert_i32x4_s: v1(250),
  convert_i32x4_u: v1(251),
  /** Only where `hasFusedMultiplyAdd` says so. */
  relaxed_madd: v3(0x105),
};

export const f64x2 = {
  ...floats(71, 236),
  splat: v1(20),
  extract_lane: extract(33, F64),
  replace_lane: replace(34),
  ceil: v1(116),
  floor: v1(117),
  trunc: v1(122),
  nearest: v1(148),
  promote_low_f32x4: v1(95),
  convert_low_i32x4_s: v1(254),
  convert_low_i32x4_u: v1(255),
  relaxed_madd: v3(0x107),
};
