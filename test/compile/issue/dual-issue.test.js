import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolsFor } from '../../sync/harness.js';
import { reordered } from './passes.js';

// biome-ignore format: A row to a line reads better.
const PAIRS = [
  ['other banks', 'v_add_f32 v0, v4, v8', 'v_mul_f32 v1, v5, v9', 'v_dual_add_f32 v0, v4, v8 :: v_dual_mul_f32 v1, v5, v9'],
  ['an operation that must be second', 'v_and_b32 v0, v4, v8', 'v_mov_b32 v1, 7', 'v_dual_mov_b32 v1, 7 :: v_dual_and_b32 v0, v4, v8'],
  ['sources that clash until they are commuted', 'v_fmac_f32 v0, v4, v9', 'v_fmac_f32 v1, v4, v10', 'v_dual_fmac_f32 v0, v4, v9 :: v_dual_fmac_f32 v1, v10, v4'],
  ['a difference, reversed', 'v_sub_f32 v0, v4, v9', 'v_lshlrev_b32 v1, v4, v10', 'v_dual_subrev_f32 v0, v9, v4 :: v_dual_lshlrev_b32 v1, v4, v10'],
  ['an SGPR as the second source', 'v_mul_f32 v0, v4, s2', 'v_mul_f32 v1, s3, v5', 'v_dual_mul_f32 v0, s2, v4 :: v_dual_mul_f32 v1, s3, v5'],
  ['one literal', 'v_mul_f32 v0, 0x1234, v4', 'v_fmaak_f32 v1, s0, v5, 0x1234', 'v_dual_mul_f32 v0, 0x1234, v4 :: v_dual_fmaak_f32 v1, s0, v5, 0x1234'],
  ['VCC', 'v_cndmask_b32 v0, v4, v8, vcc_lo', 'v_cndmask_b32 v1, v5, v9, vcc_lo', 'v_dual_cndmask_b32 v0, v4, v8 :: v_dual_cndmask_b32 v1, v5, v9'],
];

test.each(PAIRS)('gfx1100 pairs with %s', (_, first, second, both) => {
  expect(reordered('gfx1100', [first, second])).toEqual([both]);
});

// biome-ignore format: A row to a line reads better.
const APART = [
  ['results of one parity', 'v_add_f32 v0, v4, v8', 'v_add_f32 v2, v5, v9', 'gfx1250'],
  ['sources in one bank', 'v_add_f32 v0, v4, v8', 'v_add_f32 v1, v12, v16', ''],
  ['one VGPR on one port', 'v_lshlrev_b32 v0, 1, v8', 'v_cndmask_b32 v1, 0, v8, vcc_lo', 'gfx1250'],
  ['moves from one bank', 'v_mov_b32 v0, v4', 'v_mov_b32 v1, v8', 'gfx1201 gfx1250'],
  ['addends of one parity', 'v_fmac_f32 v0, v4, v8', 'v_fmamk_f32 v1, v5, 0x1234, v10', ''],
  ['two literals', 'v_mov_b32 v0, 0x1234', 'v_mov_b32 v1, 0x1235', ''],
  ['two SGPRs and a literal', 'v_mov_b32 v0, s0', 'v_fmaak_f32 v1, s1, v5, 0x1234', ''],
  ['two SGPRs in one half', 'v_cndmask_b32 v0, s0, v4, vcc_lo', 'v_mov_b32 v1, 0', ''],
  ['a mask that is not VCC', 'v_cndmask_b32 v0, v4, v8, s0', 'v_mov_b32 v1, 0', 'gfx1250'],
  ['two operations that must be second', 'v_add_nc_u32 v0, v4, v8', 'v_add_nc_u32 v1, v5, v9', 'gfx1250'],
  ['three sources', 'v_fma_f32 v0, v4, v8, v12', 'v_mov_b32 v1, 0', 'gfx1250'],
  ['a negated source', 'v_mul_f32 v0, -v4, v8', 'v_mov_b32 v1, 0', 'gfx1250'],
  ['a magnitude', 'v_mul_f32 v0, |v4|, v8', 'v_mov_b32 v1, 0', ''],
  ['a clamp', 'v_mul_f32 v0, v4, v8 clamp', 'v_mov_b32 v1, 0', ''],
  ['a result that the other reads', 'v_mov_b32 v0, 0', 'v_mov_b32 v1, v0', ''],
  ['a source that the other writes', 'v_mov_b32 v0, v1', 'v_mov_b32 v1, 0', ''],
  ['inline assembly', 'v_mov_b32 v0, 0', 'v_mov_b32 v1, 0 ; asm', ''],
];

test.each(APART)('with %s, %s and %s pair only on: %s', (_, first, second, expected) => {
  const pairing = ['gfx1100', 'gfx1201', 'gfx1250'].filter((gpu) => reordered(gpu, [first, second]).length === 1);
  expect(pairing.join(' ')).toBe(expected);
});

test.each(['gfx1030', 'gfx1100+wave64'])('%s pairs nothing', (gpu) => {
  expect(reordered(gpu, ['v_mov_b32 v0, 0', 'v_mov_b32 v1, 0'])).toHaveLength(2);
});

test('a partner may come from further on, but not if it waits for a load', () => {
  const lines = ['ds_load_b32 v5, v4', 'v_mov_b32 v0, 0', 'v_mov_b32 v1, v5', 's_mov_b32 s0, 0', 'v_mov_b32 v3, 1'];
  expect(reordered('gfx1100', lines)[1]).toBe('v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v3, 1');
});

test.each(['gfx1100', 'gfx1201', 'gfx1250'])('the assembler takes every pair that is made for %s', (gpu) => {
  const vgpr = fc.integer({ min: 8, max: 15 }).map((index) => `v${index}`);
  const source = fc.oneof(vgpr, vgpr, fc.constantFrom('s0', 's1', 'vcc_lo', '1.0', '0x1234', '0x4321'));
  const shapes = [
    (a, b) => `v_fmac_f32 @, ${a}, ${b}`,
    (a, b) => `v_sub_f32 @, ${b}, ${a}`,
    (a, b) => `v_mul_f32 @, ${a}, -${b}`,
    (a, b) => `v_add_nc_u32 @, ${a}, ${b}`,
    (a, b) => `v_sub_nc_u32 @, ${b}, ${a}`,
    (a, b) => `v_max_i32 @, ${a}, ${b}`,
    (a, b) => `v_cndmask_b32 @, ${a}, -${b}, vcc_lo`,
    (a, b, c) => `v_fma_f32 @, ${a}, ${b}, ${c}`,
    (a, b) => `v_cndmask_b32 @, ${a}, ${b}, vcc_lo`,
    (a, b) => `v_cndmask_b32 @, ${a}, ${b}, s1`,
    (a, b) => `v_fmamk_f32 @, ${a.replace('0x4321', 's2')}, 0x1234, ${b}`,
    (a, b) => `v_fmaak_f32 @, ${a.replace('0x4321', 's2')}, ${b}, 0x1234`,
    (a) => `v_mov_b32 @, ${a}`,
  ];
  const half = fc.tuple(fc.constantFrom(...shapes), source, vgpr, vgpr).map(([shape, ...sources]) => shape(...sources));
  let pairs = 0;
  for (const [first, second, index] of fc.sample(fc.tuple(half, half, fc.nat(3)), { numRuns: 500, seed: 1 })) {
    const lines = reordered(gpu, [first.replace('@', 'v0'), second.replace('@', `v${index + 1}`)]);
    if (lines.length > 1) continue;
    pairs++;
    expect(toolsFor(gpu).read(lines[0]).instruction.dual).toBeDefined();
  }
  expect(pairs).toBeGreaterThan(30);
});
