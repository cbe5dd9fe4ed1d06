import { describe, expect, test } from 'vitest';
import { codecFor, wordsOf } from './harness.js';

test.each([
  ['gfx900', 'v_add_f23 v0, v1, v2', 'did you mean v_add_f32, v_add_f16'],
  [
    'gfx900',
    'v_pk_fma_f32 v[0:1], v[0:1], v[0:1], v[0:1]',
    'gfx900 lacks v_pk_fma_f32, which is on gfx90a, gfx940 to gfx950, gfx1250',
  ],
  ['gfx900', 'v_fma_f32_e32 v0, v1, v2, v3', 'v_fma_f32 has no e32 encoding'],
  ['gfx900', 'v_add_f32 v0, v1', 'needs another operand'],
  ['gfx900', 'v_add_f32 s0, v1, v2', 'must be a VGPR'],
  ['gfx900', 'v_mov_b32 V0, v1', 'lower case: v0'],
  ['gfx900', 's_mov_b64 s[0:1], S[2:3]', 'lower case: s['],
  ['gfx900', 'v_add_f32 v0, s1, s2', 'constant bus'],
  ['gfx900', 'v_cndmask_b32 v0, s1, v2, vcc', 'constant bus'],
  ['gfx900', 'v_fma_f32 v0, v1, v2, 3.25', 'cannot take a literal'],
  ['gfx900', 'v_add_f16 v0, 70000.0, v1', 'does not fit an operand of type f16'],
  ['gfx900', 's_add_u32 s0, 100, 200', 'room for one literal'],
  ['gfx900', 's_mov_b64 s[1:2], 0', 'multiple of 2'],
  ['gfx900', 's_mov_b32 s102, 0', 'this GPU has only 102'],
  ['gfx900', 's_mov_b32 s0, null', 'lacks the register null'],
  ['gfx900', 'v_mov_b32 v0, a0', 'no AGPRs'],
  ['gfx900', 's_waitcnt vmcnt(64)', 'from 0 to 63'],
  ['gfx900', 's_getreg_b32 s0, hwreg(HW_REG_XCC_ID)', 'knows no hardware register HW_REG_XCC_ID'],
  ['gfx900', 's_sendmsg sendmsg(MSG_GS)', 'needs an operation'],
  ['gfx900', 'ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,3)', 'power of two'],
  ['gfx900', 'buffer_load_dword v0, v1, s[0:3], 0', 'call for off'],
  ['gfx900', 'buffer_load_dword v0, off, s[0:3], 0 glc offset:4', 'offset must come before glc'],
  ['gfx900', 'global_load_dword v0, v[0:1], off glc glc', 'glc is given twice'],
  ['gfx900', 'global_load_dword v0, v[0:1], off offset:4096', 'from -4096 to 4095'],
  ['gfx900', 'global_atomic_add v0, v[0:1], v2, off', 'needs glc'],
  ['gfx900', 'image_load v[0:1], v0, s[0:7] dmask:0x7', 'call for 3 registers'],
  ['gfx90a', 'v_add_f64 v[1:2], v[2:3], v[4:5]', 'multiple of 2'],
  ['gfx90a', 'ds_add_rtn_u32 a0, v1, v2', 'cannot mix VGPRs with AGPRs'],
  ['gfx90a', 'v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[8:23]', 'same registers as the result, or share none'],
  ['gfx1030', 'v_fma_f32 v0, s1, s2, s3', 'at most 2'],
  ['gfx1030', 'v_lshlrev_b64 v[0:1], s2, s[4:5]', 'at most 1'],
  ['gfx1030', 'v_cmp_eq_u32_e32 vcc, v0, v1', 'must be vcc_lo in wave32'],
  ['gfx1030', 'image_load v0, [v1, v3], s[0:7] dmask:0x1 dim:3D', 'dim and a16 call for'],
  ['gfx1100', 'v_add_f16_e32 v128.l, v0.l, v0.l', 'below v128'],
  ['gfx1100', 'v_fma_f16 v0.l, v1.l, v2.l, v3.l op_sel:[1,0,0,0]', 'disagrees with the .l or .h'],
  ['gfx1100', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2', 'one even and one odd'],
  ['gfx1100', 'v_dual_mul_f32 v0, v1, v2 :: v_dual_mul_f32 v3, v5, v4', 'read src0 from the same bank'],
  ['gfx1100+wavefrontsize64', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v2', 'only wave32'],
  ['gfx1201', 'global_store_b32 v[0:1], v2, off th:TH_LOAD_NT', 'a hint that suits this store'],
  ['gfx1201', 'global_load_b32 v0, v[0:1], off th:TH_LOAD_BYPASS', 'BYPASS with SCOPE_SYS, and only there'],
  ['gfx1250', 'v_pk_add_f32 v[0:1], s[0:1], v[2:3]', 'needs 0 in op_sel and op_sel_hi'],
])('%s refuses %s', (gpu, text, message) => {
  const result = codecFor(gpu).encode(text);
  expect(result).toMatch(/^error: /);
  expect(result).toContain(message);
});

test.each([
  ['gfx900', 'v_ceil_f64 v[0:1], 0.1', 'loses its low 32'],
  ['gfx900', 's_sleep 0x10001', 'cut to 16 bits'],
  ['gfx90a', 'global_atomic_add_f32 v0, v1, s[0:1] scc', 'scc has no effect'],
  ['gfx1100', 'v_ldexp_f16_e64 v0, v1, sext(v2)', 'sext has no effect'],
])('%s warns of what it drops from %s', (gpu, text, message) => {
  const codec = codecFor(gpu);
  expect(codec.encode(text)).not.toContain('error');
  expect(codec.encoder.warning.message).toContain(message);
});

test('without 64-bit literals, lit64 is lit for an integer and an error for a float', () => {
  const codec = codecFor('gfx1201');
  expect(codec.encode('v_mov_b32 v0, lit64(1)')).toBe(codec.encode('v_mov_b32 v0, lit(1)'));
  expect(codec.encode('v_add_f32 v0, lit64(1.5), v1')).toContain('lit64 needs a GPU with 64-bit literals');
});

describe("LLVM's faults", () => {
  test.each([
    ['gfx900', 'v_mul_f32_e64 v0, lit(0), v1'],
    ['gfx950', 'v_pk_max_f16 v0, v1, lit(1)'],
    ['gfx900', 'v_add_u16_sdwa v0, 0xffff, v1'],
    ['gfx1201', 'v_mad_u16_e64_dpp v0, v1, 0xffff, v2 row_shl:1'],
    ['gfx1030', 's_cmp_lt_i32 0xffff, lit(0)'],
  ])('%s never selects a literal that is not there: %s', (gpu, text) => {
    expect(codecFor(gpu).encode(text)).toMatch(/^error: /);
  });

  test.each([
    ['gfx803', 'd1050000 000202ff 3f800000'],
    ['gfx900', 'd1010000 0001ff01'],
    ['gfx942', 'd38f4000 1801ff01 00000000'],
    ['gfx1100', 'd5030000 0001fefa ff00e401 00000000'],
  ])('%s takes a literal where the encoding has none for invalid: %s', (gpu, hex) => {
    expect(codecFor(gpu).decode(wordsOf(hex))).toBeUndefined();
  });

  test.each([
    'v_fma_f64 v[0:1], v[2:3], v[4:5], lit(2.0)',
    'v_add_f64_e64 v[0:1], lit(0.5), v[2:3]',
    'v_lshl_add_u64 v[0:1], lit(1), 2, v[2:3]',
  ])('a VOP3 literal is one word: %s', (text) => expect(codecFor('gfx1250').encode(text).split(' ')).toHaveLength(3));

  test('a float keeps its value as a 32-bit or a half immediate', () => {
    expect(codecFor('gfx900').encode('s_setreg_imm32_b32 hwreg(1), 2.0')).toMatch(/ 40000000$/);
    expect(codecFor('gfx1201').encode('s_cmp_lt_f16 s0, 1.5')).toMatch(/ 00003e00$/);
    expect(codecFor('gfx1250').encode('v_ceil_f64 v[0:1], lit(1.0)')).toMatch(/^\w+ 3ff00000$/);
  });
});
