import { expect, test } from 'vitest';
import { Machine } from '../../src/codec/machine.js';
import { hazardRules } from '../../src/sync/hazards/rules.js';
import { PROCESSORS } from '../../src/target/processors.js';
import { findings, fixes } from './harness.js';

const hazards = fixes('hazard');
const SGPR = 'v_readfirstlane_b32 s0, v0';
const VMEM = 'buffer_load_dword v1, off, s[0:3], 0';
const XDL = 'v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[22:23], v[0:15]';
const WMMA = (a) => `v_wmma_f32_16x16x16_f16 v[0:7], v[${a}:${a + 7}], v[24:31], v[0:7]`;

test.each([
  ['gfx1030', SGPR, VMEM],
  ['gfx900', SGPR, 'v_mov_b32 v1, s0'],
  ['gfx900', 's_setreg_b32 hwreg(1), s0', 's_getreg_b32 s1, hwreg(2)'],
  ['gfx942', 'buffer_store_dwordx4 v[0:3], off, s[0:3], s4', 'v_mov_b32 v3, 0'],
  ['gfx942', 'v_cvt_sr_fp8_f32 v0, v1, v2', 'v_mov_b32 v3, v0'],
  ['gfx942', XDL, XDL],
  ['gfx1010', 'ds_write_b32 v0, v0', VMEM],
  ['gfx1250', 'v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[8:9], 0', 'v_mov_b32 v9, v0'],
])('on %s, "%s" then "%s" is no hazard', (gpu, first, second) => {
  expect(findings(gpu, `${first}\n${second}`, { rules: ['hazard'], strict: true })).toEqual([]);
});

test.each([
  ['v[8:15], v[8:15], 0', 's_nop 11'],
  ['v[8:11], v[8:11], 0 cbsz:4 blgp:4', 's_nop 7'],
])('the formats of an MFMA decide its passes', (operands, fix) => {
  const code = `v_mfma_f32_16x16x128_f8f6f4 v[0:3], ${operands}; v_mov_b32 v30, v0`;
  expect(hazards('gfx950', code)).toEqual([`2: error ${fix}`]);
});

test.each([
  ['a nop counts its length', 'gfx900', `${SGPR}; s_nop 2; ${VMEM}`, ['3: error s_nop 1']],
  ['the shorter path counts', 'gfx900', `${SGPR}; s_cbranch_scc0 x; s_nop 7; x: ${VMEM}`, ['4: error s_nop 3']],
  ['so does a loop', 'gfx900', `x: ${VMEM}; ${SGPR}; s_cbranch_scc0 x`, ['1: error s_nop 3']],
  ['a scalar write takes over', 'gfx900', `${SGPR}; s_mov_b32 s0, 0; ${VMEM}`, []],
  [
    'a long gap takes two nops',
    'gfx942',
    'v_mfma_f32_32x32x2_f32 v[0:15], v20, v21, 0; v_mov_b32 v30, v0',
    ['2: error s_nop 15 and s_nop 1'],
  ],
  [
    'an MFMA between them may be enough',
    'gfx942',
    `${XDL}; v_mfma_f32_32x32x8_f16 v[32:47], v[20:21], v[22:23], 0; s_nop 3; v_mov_b32 v30, v0`,
    ['4: warning s_nop 5'],
  ],
  [
    "LLVM's own rule is said once",
    'gfx900',
    'v_mov_b32 v0, 0; v_add_f32 v1, v2, v0 row_shl:1 bound_ctrl:1;'.repeat(3),
    ['2: warning s_nop 1'],
  ],
  ['a clause', 'gfx900', 's_load_dword s4, s[0:1], 0; s_load_dword s0, s[0:1], 4', ['2: warning s_nop 0']],
  ['which needs XNACK', 'gfx900:xnack-', 's_load_dword s4, s[0:1], 0; s_load_dword s0, s[0:1], 4', []],
  ['only vector instructions part two WMMAs', 'gfx1100', `${WMMA(16)}; s_nop 7; ${WMMA(0)}`, ['3: error v_nop']],
  ['one is enough', 'gfx1100', `${WMMA(16)}; v_nop; ${WMMA(0)}`, []],
  [
    'a transcendental',
    'gfx1100',
    'v_rcp_f32 v0, v1; v_mov_b32 v2, v0',
    ['2: warning s_waitcnt_depctr depctr_va_vdst(0)'],
  ],
  ['and its wait', 'gfx1100', 'v_rcp_f32 v0, v1; s_waitcnt_depctr 0xfff; v_mov_b32 v2, v0', []],
  ['which gfx11.5 does without', 'gfx1151', 'v_rcp_f32 v0, v1; v_mov_b32 v2, v0', []],
])('%s', (_, gpu, code, expected) => {
  expect(hazards(gpu, code)).toEqual(expected);
});

test('every row has a count for each number of passes, and a source', () => {
  const rules = PROCESSORS.flatMap((processor) => hazardRules(new Machine({ processor, wavefrontSize: 64 })));
  expect(rules.length).toBeGreaterThan(PROCESSORS.length);
  for (const { distance, source } of rules) {
    for (const passes of [2, 4, 8, 16]) expect(distance(passes)).toBeGreaterThanOrEqual(0);
    expect(source).toMatch(/^(([CR]DNA\d|Vega) \d+\.\d|llc|.*LLVM)/);
  }
});

test('a precaution against XNACK says that it is one, and blames no load where there is none', () => {
  const stores = [1, 2].map((n) => `buffer_store_dword v${n}, off, s[0:3], 0 offset:${4 * n}\n`).join('');
  expect(findings('gfx906', stores, { strict: true })).toMatchObject([
    { message: expect.stringMatching(/part of a spill.*nothing is known to go wrong$/) },
  ]);
});
