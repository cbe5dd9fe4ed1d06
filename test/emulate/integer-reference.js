// What the integer operations compute, on BigInts and on lists of bits. Each is found by a pattern for its name.
import { times } from './sweep.js';

const u = (width, value) => BigInt.asUintN(Number(width), value);
const i = (width, value) => BigInt.asIntN(Number(width), value);
/** Reads a value as a type such as `i24` or `b32`. */
export const as = (type, value) => (type[0] === 'i' ? i : u)(type.slice(1), value);
const widthOf = (type) => Number(type.slice(1));
const abs = (value) => (value < 0n ? -value : value);
const min = (a, b) => (a + b - abs(a - b)) / 2n;
const max = (a, b) => (a + b + abs(a - b)) / 2n;
const sum = (values) => values.reduce((a, b) => a + b);
const EXTREMES = { min, max };

function saturate(type, value) {
  const limit = 1n << BigInt(widthOf(type) - (type[0] === 'i' ? 1 : 0));
  return min(max(value, type[0] === 'i' ? -limit : 0n), limit - 1n);
}

const split = (type, value, count = 32 / widthOf(type)) =>
  times(count, (at) => as(type, value >> BigInt(at * widthOf(type))));
export const join = (width, parts) => parts.reduceRight((all, part) => (all << BigInt(width)) | u(width, part), 0n);
const bitsOf = (width, value) => split('u1', value, Number(width));
const quadsOf = (width, value) => split('u4', value, width / 4).map((quad) => BigInt(quad !== 0n));
const shiftCount = (type, count) => count & BigInt(widthOf(type) - 1);

/** The first place with that bit, or -1. */
const search = (bits, wanted) => BigInt(bits.indexOf(wanted));
const searchFromTop = (type, a) => {
  const bits = bitsOf(widthOf(type), a).reverse();
  return search(bits, type[0] === 'i' ? 1n - bits[0] : 1n);
};

const extract = (type, a, offset, width) =>
  width === 0n ? 0n : as(`${type[0]}${width}`, as(type, a) >> shiftCount(type, offset));

const LOGIC = {
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  nand: (a, b) => ~(a & b),
  nor: (a, b) => ~(a | b),
  xnor: (a, b) => ~(a ^ b),
  and_not0: (a, b) => ~a & b,
  and_not1: (a, b) => a & ~b,
  or_not0: (a, b) => ~a | b,
  or_not1: (a, b) => a | ~b,
};
const LOGICAL = Object.keys(LOGIC).join('|');

const ORDERS = { f: [], lt: [-1], eq: [0], le: [-1, 0], gt: [1], ne: [-1, 1], lg: [-1, 1], ge: [0, 1], t: [-1, 0, 1] };
const holds = (name, a, b) => ORDERS[name].includes(Math.sign(Number(a - b)));

const shift = (direction, type, a, count) =>
  direction === 'lshl' ? a << shiftCount(type, count) : as(type, a) >> shiftCount(type, count);

const add = (name, a, b, carry = false) =>
  ({ add: a + b + BigInt(carry), sub: a - b - BigInt(carry), subrev: b - a - BigInt(carry) })[name];

function distances(type, a, b, isMasked) {
  const [values, references] = [split(type, a), split(type, b)];
  return sum(references.map((each, at) => (isMasked && each === 0n ? 0n : abs(values[at] - each))));
}

function permute(a, b, selector) {
  const bytes = [...split('u8', b), ...split('u8', a)];
  const signs = [1, 3, 5, 7].map((at) => -(bytes[at] >> 7n));
  return [...bytes, ...signs, 0n][selector] ?? -1n;
}

const setsScc = (type, value) => [value, as(type, value) !== 0n];

/** Each takes the operands with the instruction's `clamp`, and then what the pattern captured. */
const REFERENCES = {
  '[sv]_(?:mov_b..|movk_i32)': ({ a }) => a,
  's_cmovk?_...': ({ a, old, flag }) => (flag ? a : old),
  's_cselect_...': ({ a, b, flag }) => (flag ? a : b),
  'v_cndmask_...': ({ a, b, flag }) => (flag ? b : a),
  '[sv]_cmpk?x?_(f|lt|eq|le|gt|ne|lg|ge|t)_([iu]..)': ({ a, b }, name, type) => [
    0n,
    holds(name, as(type, a), as(type, b)),
  ],

  [`s_(${LOGICAL})_(b..)`]: ({ a, b }, name, type) => setsScc(type, LOGIC[name](a, b)),
  [`s_(${LOGICAL})_(?:save|wr)exec_(b..)`]: ({ a, b }, name, type) => setsScc(type, LOGIC[name](a, b)),
  [`v_(${LOGICAL})_b..`]: ({ a, b }, name) => LOGIC[name](a, b),
  's_not_(...)': ({ a }, type) => setsScc(type, ~a),
  'v_not_...': ({ a }) => ~a,
  'v_(x?or)3_b32': ({ a, b, c }, name) => [a, b, c].reduce(LOGIC[name]),
  v_and_or_b32: ({ a, b, c }) => (a & b) | c,
  v_bfi_b32: ({ a, b, c }) => (a & b) | (~a & c),

  's_(lshl|lshr|ashr)_(...)': ({ a, b }, direction, type) => setsScc(type, shift(direction, type, a, b)),
  'v_(lshl|lshr|ashr)_(...)': ({ a, b }, direction, type) => shift(direction, type, a, b),
  'v_(lshl|lshr|ashr)rev_(...)': ({ a, b }, direction, type) => shift(direction, type, b, a),
  v_lshl_or_b32: ({ a, b, c }) => (a << (b & 31n)) | c,
  v_lshl_add_u32: ({ a, b, c }) => (a << (b & 31n)) + c,
  v_lshl_add_u64: ({ a, b, c }) => (a << ((b & 7n) > 4n ? 0n : b & 7n)) + c,
  v_add_lshl_u32: ({ a, b, c }) => (a + b) << (c & 31n),
  's_lshl(.)_add_u32': ({ a, b }, count) => {
    const exact = (u(32, a) << BigInt(count)) + u(32, b);
    return [exact, exact >= 1n << 32n];
  },
  v_alignbit_b32: ({ a, b, c }) => join(32, [b, a]) >> (c & 31n),
  v_alignbyte_b32: ({ a, b, c }) => join(32, [b, a]) >> (8n * (c & 3n)),
  v_perm_b32: ({ a, b, c }) =>
    join(
      8,
      split('u8', c).map((selector) => permute(a, b, selector)),
    ),

  '[sv]_bfm_(...)': ({ a, b }, type) => ((1n << shiftCount(type, a)) - 1n) << shiftCount(type, b),
  's_bfe_(...)': ({ a, b }, type) => setsScc(type, extract(type, a, b, u(7, b >> 16n))),
  'v_bfe_(...)': ({ a, b, c }, type) => extract(type, a, b, c & 31n),
  '[sv]_bf?rev_b(..)': ({ a }, width) => join(1, bitsOf(width, a).reverse()),
  's_bcnt(.)_i32_b(..)': ({ a }, bit, width) => setsScc('u32', sum(bitsOf(width, bit === '1' ? a : ~a))),
  v_bcnt_u32_b32: ({ a, b }) => sum(bitsOf(32, a)) + b,
  '[sv]_(ctz|ff0)_i32_b(..)': ({ a }, name, width) => search(bitsOf(width, a), name === 'ctz' ? 1n : 0n),
  '[sv]_cl[sz](?:_i32)?_(...)': ({ a }, type) => searchFromTop(type, a),
  's_bitset(.)_(...)': ({ a, old }, bit, type) =>
    bit === '1' ? old | (1n << shiftCount(type, a)) : old & ~(1n << shiftCount(type, a)),
  's_bitcmp(.)_(...)': ({ a, b }, bit, type) => [0n, u(1, a >> shiftCount(type, b)) === BigInt(bit)],
  's_wqm_(b(..))': ({ a }, type, width) => setsScc(type, 15n * join(4, quadsOf(width, a))),
  's_quadmask_(b(..))': ({ a }, type, width) => setsScc(type, join(1, quadsOf(width, a))),
  s_bitreplicate_b64_b32: ({ a }) => 3n * join(2, bitsOf(32, a)),
  '(?:s_sext|v_cvt)_[iu]32_([iu]\\d+)': ({ a }, type) => as(type, a),
  's_pack_(.)(.)_b32_b16': ({ a, b }, x, y) => join(16, [x === 'h' ? a >> 16n : a, y === 'h' ? b >> 16n : b]),
  v_prng_b32: ({ a }) => (a << 1n) ^ (197n * u(1, a >> 31n)),

  '[sv]_(add|sub|subrev)_co(_ci)?_([iu]32)': ({ a, b, flag, fit }, name, takesCarry, type) => {
    const exact = add(name, as(type, a), as(type, b), !!takesCarry && flag);
    return [fit(type, exact), exact !== as(type, exact)];
  },
  s_addk_co_i32: ({ a, old }) => [a + old, i(32, a) + i(32, old) !== i(32, a + old)],
  '[sv]_(add|sub|subrev)(?:_nc)?_([iu]..)': ({ a, b, fit }, name, type) =>
    fit(type, add(name, as(type, a), as(type, b))),
  v_add3_u32: ({ a, b, c }) => a + b + c,
  v_xad_u32: ({ a, b, c }) => (a ^ b) + c,
  s_abs_i32: ({ a }) => setsScc('u32', abs(i(32, a))),
  s_absdiff_i32: ({ a, b }) => setsScc('u32', abs(i(32, a - b))),

  s_mulk_i32: ({ a, old }) => a * old,
  '[sv]_mul(?:_lo)?_([iu]..)(?:_(...))?': ({ a, b, fit }, type, from = type) => fit(type, as(from, a) * as(from, b)),
  '[sv]_mul_hi_(...)(?:_(...))?': ({ a, b }, type, from = type) => (as(from, a) * as(from, b)) >> 32n,
  'v_mad(?:_legacy|_nc)?_([iu]..)(?:_(...))?': ({ a, b, c, fit }, type, from = type) =>
    fit(type, as(from, a) * as(from, b) + as(type, c)),
  'v_mad_co_(...)_(...)': ({ a, b, c, fit }, type, from) => {
    const exact = as(from, a) * as(from, b) + as(type, c);
    return [fit(type, exact), u(1, exact >> 64n) === 1n];
  },
  'v_dot\\dc?_(.32)_([iu]\\d+)': ({ a, b, c, old, fit, op }, type, from) =>
    fit(type, sum(split(from, a).map((each, at) => each * split(from, b)[at])) + as(type, /\dc_/.test(op) ? old : c)),
  'v_dot\\d_i32_iu(\\d)': ({ a, b, c, fit, signs = 'uu' }, width) =>
    fit('i32', sum(split(signs[0] + width, a).map((each, at) => each * split(signs[1] + width, b)[at])) + i(32, c)),

  's_(min|max)_([iu]32)': ({ a, b, tieSetsScc }, name, type) => [
    EXTREMES[name](as(type, a), as(type, b)),
    holds(name === 'min' ? 'lt' : tieSetsScc ? 'ge' : 'gt', as(type, a), as(type, b)),
  ],
  'v_(min|max)_([iu]..)': ({ a, b }, name, type) => EXTREMES[name](as(type, a), as(type, b)),
  'v_(min|max)(3|min|max)_([iu]..)': ({ a, b, c, clamp, op }, first, second, type) => {
    const result = (EXTREMES[second] ?? EXTREMES[first])(EXTREMES[first](as(type, a), as(type, b)), as(type, c));
    return clamp && op.startsWith('v_pk') ? max(result, 0n) : result;
  },
  'v_med3_([iu]..)': ({ a, b, c }, type) => [a, b, c].map((each) => as(type, each)).sort((x, y) => Number(x - y))[1],
  'v_add_(min|max)_(...)': ({ a, b, c, clamp }, name, type) => {
    const result = EXTREMES[name](saturate(type, as(type, a) + as(type, b)), as(type, c));
    return clamp ? max(result, 0n) : result;
  },

  'v_cvt_pk_(.16)_([iu]32)': ({ a, b }, type, from) =>
    join(16, [saturate(type, as(from, a)), saturate(type, as(from, b))]),
  'v_sat_pk4?_(..)_(.+)': ({ a }, type, from) =>
    join(
      widthOf(type),
      split(from, a).map((each) => saturate(type, each)),
    ),
  'v_ashr_pk_(..)_i32': ({ a, b, c, old }, type) =>
    join(8, [...[a, b].map((each) => saturate(type, i(32, each) >> (c & 31n))), old >> 16n, old >> 24n]),
  v_lerp_u8: ({ a, b, c }) =>
    join(
      8,
      times(4, (at) => (split('u8', a)[at] + split('u8', b)[at] + (split('u8', c)[at] & 1n)) / 2n),
    ),
  'v_(m?)sad(_hi)?_(u\\d+)': ({ a, b, c, fit }, masked, high, type) =>
    fit('u32', (distances(type, a, b, masked) << (high ? 16n : 0n)) + u(32, c)),
  'v_(m?)qsad(?:_pk)?_(u..)_u8': ({ a, b, c, old, fit }, masked, type) => {
    const addends = split(type, join(64, [c, old]), 4);
    const sums = addends.map((each, at) => fit(type, distances('u8', a >> BigInt(8 * at), b, masked) + each));
    return join(widthOf(type), sums);
  },
};

const PATTERNS = Object.entries(REFERENCES).map(([pattern, compute]) => [new RegExp(`^${pattern}$`), compute]);

/** Gives a function of a sweep's row, or undefined. A packed operation is that of its elements. */
export function integerReference(op, settings = {}) {
  const name = op.replace(/^v_pk_/, 'v_');
  const [pattern, compute] = PATTERNS.find(([each]) => each.test(name)) ?? [];
  if (!pattern) return undefined;
  const captured = pattern.exec(name).slice(1);
  const fit = settings.clamp ? saturate : (_, value) => value;
  const { clamp, signs, tieSetsScc } = settings;
  const one = (a, b, c, old, flag) => compute({ a, b, c, old, flag, op, fit, clamp, signs, tieSetsScc }, ...captured);
  return name === op ? one : (a, b, c) => join(16, [one(a, b, c), one(a >> 16n, b >> 16n, c >> 16n)]);
}
