// What the emulator is timed on.
import { lines } from '../inputs.js';

export const GROUP_SIZE = 256;

function scrambled(i) {
  const mixed = Math.imul(i + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0;
}

export const words = (count) => new Uint32Array(count).map((_, i) => scrambled(i));
export const fractions = (Type, count) => new Type(count).map((_, i) => scrambled(i) / (2 ** 32 + 1));

function product(groups) {
  const n = 16 * Math.sqrt(groups);
  return [new Float32Array(n * n), fractions(Float32Array, n * n), fractions(Float32Array, n * n), n];
}

export const byItem = (make) => (groups) => make(groups * GROUP_SIZE);

/**
 * Each has its kernel in kernels.cl, the work-groups of a long and of a short launch, and the arguments for a number
 * of work-groups. The first argument is the result.
 */
export const LAUNCHES = {
  'Scaled sum of two arrays': [
    'triad',
    [2 ** 15, 2 ** 11],
    byItem((n) => [new Float32Array(n), fractions(Float32Array, n), fractions(Float32Array, n)]),
  ],
  'Matrix product through LDS': ['product', [32 ** 2, 6 ** 2], product],
  'Prefix sums, with barriers': ['scan', [2 ** 13, 2 ** 8], byItem((n) => [new Uint32Array(n), words(n)])],
  'Histogram, with atomics': ['tally', [2 ** 10, 2 ** 6], byItem((n) => [new Uint32Array(256), words(32 * n)])],
  'Random reads': ['chase', [2 ** 11, 2 ** 8], byItem((n) => [new Uint32Array(n), words(n), n - 1])],
  'Divergent integer loop': ['collatz', [2 ** 11, 2 ** 5], byItem((n) => [new Uint32Array(n)])],
  'Polynomial of doubles': [
    'horner',
    [2 ** 11, 2 ** 6],
    byItem((n) => [new Float64Array(n), fractions(Float64Array, n)]),
  ],
};

export const MATRIX_TURNS = 4000;

/** Each turn multiplies two matrices of 16 by 16 halves. The first number is the size of a wave. */
export const MATRIX_LOOPS = Object.fromEntries(
  [
    ['gfx942', 64, 'v_mfma_f32_16x16x16_f16 v[16:19], v[0:1], v[8:9], v[16:19]'],
    ['gfx1100', 32, 'v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]'],
  ].map(([mcpu, groupSize, multiply]) => [
    `\`${multiply.split(' ')[0]}\``,
    {
      mcpu,
      groupSize,
      source: `.kernel k\n${lines(24, (i) => `v_mov_b32 v${i}, 0x2e66b266`)}s_mov_b32 s20, ${MATRIX_TURNS - 1}
        again: ${multiply}\ns_sub_u32 s20, s20, 1\ns_cbranch_scc0 again\ns_endpgm\n.end_kernel`,
    },
  ]),
);

const MIXTURE = [
  (a, b) => `v_fma_f32 v${a}, v${b}, s6, v${a}`,
  (a, b) => `v_add_u32 v${a}, v${b}, v${a}`,
  (a) => `global_load_dword v${a}, v0, s[4:5]`,
  (a, b) => `v_mul_f32 v${a}, v${b}, v${a}`,
  (a) => `s_add_u32 s6, s6, ${a}`,
  (a, b) => `v_cmp_lt_u32 vcc, v${a}, v${b}`,
  (a, b) => `v_cndmask_b32 v${a}, v${b}, v${a}, vcc`,
];

/** Straight-line code for gfx942, of a mixture of instructions. It takes a buffer with a word for each work-item. */
export const mixedKernel = (length, variant) => `.kernel k(out: ptr)
  s_load_dwordx2 s[4:5], kernarg_ptr, arg.out
  v_lshlrev_b32 v0, 2, v0
  s_mov_b32 s6, ${variant}
  s_waitcnt lgkmcnt(0)
  ${lines(length, (i) => MIXTURE[i % MIXTURE.length](1 + (scrambled(i + variant) % 31), 1 + (i % 31)))}
  global_store_dword v0, v1, s[4:5]
  s_endpgm
.end_kernel`;
