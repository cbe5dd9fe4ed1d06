import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hazardRules } from '../../src/sync/hazards/rules.js';
import { Counters } from '../../src/sync/waits/counters.js';
import { findings } from '../check/harness.js';
import { DISTINCT } from '../codec/harness.js';
import { toolsFor } from './harness.js';

describe('counters', () => {
  test.each([
    ['gfx900', 'global_load_dword v0, v[0:1], off', 'vmcnt'],
    ['gfx900', 'global_store_dword v[0:1], v0, off', 'vmcnt'],
    ['gfx1030', 'global_store_dword v[0:1], v0, off', 'vscnt'],
    ['gfx1030', 'global_atomic_add v[0:1], v0, off', 'vscnt'],
    ['gfx1030', 'global_atomic_add v0, v[0:1], v0, off glc', 'vmcnt'],
    ['gfx900', 'flat_load_dword v0, v[0:1]', 'vmcnt, lgkmcnt'],
    ['gfx900', 's_load_dword s0, s[0:1], 0', 'lgkmcnt in any order'],
    ['gfx600', 'buffer_store_dword v0, off, s[0:3], 0', 'vmcnt, expcnt'],
    ['gfx1201', 'flat_store_b32 v[0:1], v0', 'storecnt, dscnt'],
    ['gfx1201', 's_load_b32 s0, s[0:1], 0', 'kmcnt in any order'],
    ['gfx1201', 'image_sample v0, v0, s[0:7], s[0:3] dmask:1 dim:1D', 'samplecnt'],
    ['gfx1250', 'global_load_async_to_lds_b32 v0, v[2:3], off', 'asynccnt'],
    ['gfx1030', 'buffer_gl0_inv', ''],
    ['gfx1201', 'global_inv', 'loadcnt'],
    ['gfx1201', 'global_wb', 'storecnt'],
    ['gfx1201', 's_barrier_signal_isfirst -1', 'kmcnt in any order'],
    ['gfx900', 'v_mov_b32 v0, 0', ''],
  ])('on %s, %s counts in %s', (gpu, text, expected) => {
    const { isa, read } = toolsFor(gpu);
    const { queues, dataQueue = [] } = new Counters(isa).trafficOf(read(text).kind);
    const describeQueue = ({ counter, isOrdered }) => counter.name + (isOrdered ? '' : ' in any order');
    expect(queues.concat(dataQueue).map(describeQueue).join(', ')).toBe(expected);
  });

  const byName = (waits) => Object.fromEntries(waits.map(({ counter, count }) => [counter.name, count]));

  test.each([
    ['gfx900', 's_waitcnt vmcnt(17) lgkmcnt(0)', { vmcnt: 17, lgkmcnt: 0 }],
    ['gfx1030', 's_waitcnt 0', { vmcnt: 0, expcnt: 0, lgkmcnt: 0 }],
    ['gfx1030', 's_waitcnt_vscnt null, 2', { vscnt: 2 }],
    ['gfx1201', 's_wait_storecnt_dscnt 0x301', { storecnt: 3, dscnt: 1 }],
    ['gfx1100', 'v_interp_p10_f32 v0, v1, v2, v3 wait_exp:2', { expcnt: 2 }],
    ['gfx900', 's_nop 0', {}],
  ])('on %s, %s waits for %j', (gpu, text, expected) => {
    const { isa, read } = toolsFor(gpu);
    expect(byName(new Counters(isa).waitsOf(read(text)))).toEqual(expected);
  });

  test.each(DISTINCT)('the waits made for %s encode, and wait for what was asked', (gpu) => {
    const { isa, read, printer } = toolsFor(gpu);
    const counters = new Counters(isa);
    const waits = counters.all.map((counter, i) => ({ counter, count: i % counter.max }));
    const texts = counters.instructionsFor(waits).map((each) => printer.format(each));
    expect(byName(texts.flatMap((text) => counters.waitsOf(read(text))))).toEqual(byName(waits));
  });
});

test('waits have the largest counts that are enough', () => {
  const { complete } = toolsFor('gfx1030');
  const code = 'global_load_dword v1, v0, s[0:1]; global_load_dword v2, v0, s[0:1]; ds_read_b32 v3, v0';
  const uses = 'v_add_f32_e32 v4, v1, v3; v_add_f32_e32 v4, v2, v4';
  expect(complete(`${code}; ${uses}`.split(';')).slice(3)).toEqual([
    's_waitcnt vmcnt(1) lgkmcnt(0)',
    'v_add_f32_e32 v4, v1, v3',
    's_waitcnt vmcnt(0)',
    'v_add_f32_e32 v4, v2, v4',
  ]);
});

test('only the strict policy asks for a guard that no manual confirms', () => {
  const { complete } = toolsFor('gfx942');
  const code = ['v_cmp_eq_u32_e32 vcc, 0, v0', 'v_cndmask_b32_e32 v1, 0, v2, vcc'];
  expect(complete(code, 'strict')).toEqual([code[0], 's_nop 1', code[1]]);
  expect(complete(code, 'certain')).toEqual(code);
});

const COMMON = `v_readfirstlane_b32 s0, v0; v_mov_b32 v0, s0; v_rcp_f32 v1, v0; v_add_f32 v2, v1, v0; s_mov_b32 s0, 0;
  v_mov_b32 v1, v0 row_shl:1; v_readlane_b32 s1, v1, s0; s_load_dword s0, s[0:1], 0; s_load_dword s4, s[0:1], 0;
  global_load_dword v0, v2, s[0:1]; flat_load_dword v1, v[2:3]; ds_read_b32 v2, v0`;

test.each([
  ['gfx900', 'global_store_dwordx4 v0, v[0:3], s[0:1]'],
  ['gfx942', 'v_mfma_f32_32x32x2_f32 v[0:15], v20, v1, v[0:15]'],
  ['gfx1100', 'v_wmma_f32_16x16x16_f16 v[0:7], v[0:7], v[24:31], v[8:15]'],
  ['gfx1201', 'global_store_b32 v0, v1, s[0:1] scope:SCOPE_SYS; s_setreg_imm32_b32 hwreg(26, 0, 2), 2'],
  ['gfx1010', 'v_cmpx_eq_u32 0, v0; v_permlane16_b32 v1, v1, s0, s0; s_mov_b32 s0, exec_lo; s_cbranch_scc0 0'],
  ['gfx1100+wave64', 'v_cndmask_b32_e64 v0, 1, 2, s[0:1]; s_mov_b64 exec, 1; lds_direct_load v0 wait_vdst:2'],
  [
    'gfx1250',
    `s_prefetch_data s[0:1], 0, null, 1; v_cmpx_eq_u32 0, v0; v_permlane16_b32 v1, v1, s0, s0; global_atomic_add_u32 v0, v1, s[0:1];
    s_setreg_imm32_b32 hwreg(26, 0, 2), 2; s_getreg_b32 s0, hwreg(2); ds_atomic_async_barrier_arrive_b64 v1`,
  ],
])('on %s, code with its needs met has no finding', (gpu, extra) => {
  const { complete } = toolsFor(gpu);
  let inserted = 0;
  const property = fc.property(
    fc.array(fc.constantFrom(...`${extra};${COMMON}`.split(';')), { maxLength: 20 }),
    (lines) => {
      const completed = complete(lines);
      inserted += completed.length - lines.length;
      expect(findings(gpu, completed.join('\n'), { strict: true })).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
  expect(inserted).toBeGreaterThan(20);
});

test.each([
  ['x  gfx9  vlau  valu  1  llc', "tag 'vlau'"],
  ['x  gfx9  valu: wirte  valu  1  llc', "flag 'wirte'"],
  ['x  gfx9  valu  valu  1 until tarns  llc', "tag 'tarns'"],
  ['x  gfx6-gxf9  valu  valu  1  llc', "family 'gxf9'"],
])('the misspelt row "%s" is an error', (row, message) => {
  expect(() => hazardRules(toolsFor('gfx900').isa, row)).toThrow(message);
});
