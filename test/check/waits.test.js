import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findings, fixes } from './harness.js';

const waits = fixes('missing-wait');
const load = (n) => `global_load_dword v${n}, v0, s[0:1]`;
const STORE = 'global_store_dword v0, v0, s[0:1]';
const USE = 'v_mov_b32 v99, v1';

test.each([
  ['a load that is waited for', 'gfx900', `${load(1)}; s_waitcnt vmcnt(0); ${USE}`, []],
  ['the exact count', 'gfx900', `${load(1)}; ${load(2)}; ${load(3)}; ${USE}`, ['4: error s_waitcnt vmcnt(2)']],
  [
    'a count one too high',
    'gfx900',
    `${load(1)}; ${load(2)}; s_waitcnt vmcnt(2); ${USE}`,
    ['4: error s_waitcnt vmcnt(1)'],
  ],
  [
    'one finding for many uses',
    'gfx900',
    `${load(1)}; ${USE}; ${USE}; s_cbranch_scc0 x; x: ${USE}`,
    ['2: error s_waitcnt vmcnt(0)'],
  ],
  ['a store counts up to gfx9', 'gfx900', `${load(1)}; ${STORE}; s_waitcnt vmcnt(1); ${USE}`, []],
  ['but not on gfx10', 'gfx1030', `${load(1)}; ${STORE}; s_waitcnt vmcnt(1); ${USE}`, ['4: error s_waitcnt vmcnt(0)']],
  ['the wait of one counter', 'gfx1030', `${load(1)}; s_waitcnt_vmcnt null, 0; ${USE}`, []],
  [
    'scalar loads return in any order',
    'gfx900',
    's_load_dword s4, s[0:1], 0; s_load_dword s5, s[0:1], 0; s_waitcnt lgkmcnt(1); s_mov_b32 s6, s4',
    ['4: error s_waitcnt lgkmcnt(0)'],
  ],
  [
    'a scalar load says nothing of an earlier LDS load',
    'gfx900',
    `ds_read_b32 v1, v0; s_load_dword s5, s[0:1], 0; s_waitcnt lgkmcnt(1); ${USE}`,
    ['4: error s_waitcnt lgkmcnt(0)'],
  ],
  ['loads in order may share a register', 'gfx900', `${load(1)}; ${load(1)}`, []],
  ['loads of two kinds may not', 'gfx900', `${load(1)}; ds_read_b32 v1, v0`, ['2: warning s_waitcnt vmcnt(0)']],
  ['an overwrite', 'gfx900', `${load(1)}; v_mov_b32 v1, 0`, ['2: error s_waitcnt vmcnt(0)']],
  ['an atomic with no result', 'gfx900', `buffer_atomic_add v1, off, s[0:3], 0; ${USE}`, []],
  ['an atomic with one', 'gfx900', `buffer_atomic_add v1, off, s[0:3], 0 glc; ${USE}`, ['2: error s_waitcnt vmcnt(0)']],
  [
    'a flat load',
    'gfx900',
    `flat_load_dword v1, v[2:3]; ${USE}`,
    ['2: error s_waitcnt vmcnt(0) and s_waitcnt lgkmcnt(0)'],
  ],
  [
    'half its wait',
    'gfx900',
    `flat_load_dword v1, v[2:3]; s_waitcnt vmcnt(0); ${USE}`,
    ['3: warning s_waitcnt lgkmcnt(0)'],
  ],
  ['which was enough on gfx8', 'gfx803', `flat_load_dword v1, v[2:3]; s_waitcnt vmcnt(0); ${USE}`, []],
  [
    'an export',
    'gfx900',
    'exp mrt0 v1, v1, v1, v1; v_mov_b32 v2, v1; v_mov_b32 v1, 0',
    ['3: warning s_waitcnt expcnt(0)'],
  ],
  [
    'gfx12 counters',
    'gfx1200',
    `ds_load_b32 v1, v0; s_wait_kmcnt 0; s_wait_loadcnt 0; ${USE}`,
    ['4: error s_wait_dscnt 0'],
  ],
  [
    'two at once',
    'gfx1200',
    `${load(1)}; ds_load_b32 v2, v0; s_wait_loadcnt_dscnt 0x100; v_add_f32 v3, v1, v2`,
    ['4: error s_wait_loadcnt 0'],
  ],
  [
    'one arm of a branch',
    'gfx900',
    `${load(1)}; s_cbranch_scc0 x; s_waitcnt vmcnt(0); x: ${USE}`,
    ['4: error s_waitcnt vmcnt(0)'],
  ],
  [
    'the shorter arm',
    'gfx900',
    `${load(1)}; s_cbranch_scc0 x; ${load(2)}; x: s_waitcnt vmcnt(1); ${USE}`,
    ['5: error s_waitcnt vmcnt(0)'],
  ],
  ['round a loop', 'gfx900', `x: ${USE}; ${load(1)}; ${load(2)}; s_cbranch_scc0 x`, ['1: error s_waitcnt vmcnt(1)']],
  [
    'into a callee',
    'gfx900',
    `${load(1)}; s_call_b64 s[30:31], f; s_endpgm; f: ${USE}; s_setpc_b64 s[30:31]`,
    ['4: error s_waitcnt vmcnt(0)'],
  ],
  [
    'out of one',
    'gfx900',
    `s_call_b64 s[30:31], f; ${USE}; s_endpgm; f: ${load(1)}; s_setpc_b64 s[30:31]`,
    ['2: error s_waitcnt vmcnt(0)'],
  ],
  ['an unknown callee waits', 'gfx900', `${load(1)}; s_swappc_b64 s[30:31], s[4:5]; ${USE}`, []],
])('%s', (_, gpu, code, expected) => {
  expect(waits(gpu, code)).toEqual(expected);
});

const FLAT = 'flat_load_dword v2, v[4:5]';
const DMA = 'global_load_lds_dword v0, s[0:1]';
const MODE2 = 's_setreg_imm32_b32 hwreg(26, 0, 2), 2';
const SAMPLE = 'image_sample v1, v0, s[0:7], s[0:3] dmask:1 dim:1D';
const D16 = 'global_load_d16_b16 v1, v0, s[0:1]';
const PREFETCH = 's_prefetch_data s[2:3], 0, null, 1';
const SYSTEM_STORE = `${STORE} scope:SCOPE_SYS`;

/** The last instruction needs the wait, and with it there is nothing to say. */
test.each([
  ['gfx1100', `${D16}; v_add_f16 v3.l, v1.l, v1.l`, 'error', 's_waitcnt vmcnt(0)'],
  ['gfx1100', `${D16}; global_store_b16 v0, v1, s[0:1]`, 'error', 's_waitcnt vmcnt(0)'],
  ['gfx1100', `${D16}; v_add_f16 v3.l, v1.h, v1.h`, 'strict', 's_waitcnt vmcnt(0)'],
  ['gfx942', `${DMA}; ${load(2)}; ds_read_b32 v1, v0`, 'warning', 's_waitcnt vmcnt(1)'],
  ['gfx942', `${DMA}; s_barrier`, 'warning', 's_waitcnt vmcnt(0)'],
  ['gfx1250', 'global_load_async_to_lds_b32 v0, v[2:3], off; ds_load_b32 v9, v8', 'warning', 's_wait_asynccnt 0'],
  ['gfx906', 'ds_write_b32 v0, v0; s_barrier', 'warning', 's_waitcnt lgkmcnt(0)'],
  ['gfx1201', 'ds_load_b32 v1, v0; s_barrier_signal -1', 'warning', 's_wait_dscnt 0'],
  ['gfx1201', `${load(1)}; ${load(1)}`, 'warning', 's_wait_loadcnt 0'],
  ['gfx1030', `${SAMPLE}; ${load(1)}`, 'warning', 's_waitcnt vmcnt(0)'],
  ['gfx906', `${load(1)}; ${FLAT}; s_waitcnt vmcnt(1); ${USE}`, 'warning', 's_waitcnt vmcnt(0)'],
  [
    'gfx803',
    `flat_load_dword v1, v[4:5]; ${FLAT}; s_waitcnt vmcnt(1) lgkmcnt(0); ${USE}`,
    'strict',
    's_waitcnt vmcnt(0)',
  ],
  ['gfx803', `flat_load_dword v1, v[4:5]; s_waitcnt vmcnt(0); ${USE}`, 'strict', 's_waitcnt lgkmcnt(0)'],
  ['gfx1030', `${load(1)}; buffer_gl0_inv; s_waitcnt vmcnt(1); ${USE}`, 'error', 's_waitcnt vmcnt(0)'],
  ['gfx1201', `${load(1)}; global_wb; s_wait_loadcnt 1; ${USE}`, 'error', 's_wait_loadcnt 0'],
  ['gfx1201', 's_barrier_signal_isfirst -1; s_cselect_b32 s0, 1, 0', 'error', 's_wait_kmcnt 0'],
  ['gfx1201', `${STORE}; ${SYSTEM_STORE}`, 'warning', 's_wait_storecnt 0'],
  ['gfx803', 'ds_write_b32 v1, v0 gds; s_mov_b64 exec, 1', 'warning', 's_waitcnt expcnt(0)'],
  ['gfx1030', 'exp mrt0 v1, v1, v1, v1; s_and_saveexec_b32 s0, s1', 'warning', 's_waitcnt expcnt(0)'],
  ['gfx1250', `${load(1)}; global_load_b32 v2, v3, s[0:1]; v_mov_b32 v0, 0`, 'warning', 's_wait_xcnt 1'],
  ['gfx1250', 's_load_b32 s4, s[0:1], 0; s_mov_b32 s0, 0', 'warning', 's_wait_xcnt 0'],
  ['gfx1250', `${STORE}; s_mov_b32 exec_lo, 1`, 'warning', 's_wait_xcnt 0'],
  ['gfx1250', `${STORE}; global_atomic_add_u32 v0, v1, s[0:1]`, 'warning', 's_wait_xcnt 0'],
  ['gfx1250', `${STORE}; ${PREFETCH}`, 'warning', 's_wait_xcnt 0'],
  ['gfx1250', `${PREFETCH}; s_mov_b32 s2, 0`, 'strict', 's_wait_xcnt 0'],
  ['gfx1250', `s_set_vgpr_msb 0xc0; ${load(1)}; s_set_vgpr_msb 3; ${USE}`, 'error', 's_wait_loadcnt 0'],
  [
    'gfx1250',
    `s_set_vgpr_msb 0x80; ${load(1)}; s_setreg_imm32_b32 hwreg(1, 14, 2), 2; ${USE}`,
    'error',
    's_wait_loadcnt 0',
  ],
  ['gfx1250', `${MODE2}; v_mov_b32 v0, 0; ${load(1)}`, 'error', 's_wait_alu depctr_va_vdst(0)'],
  ['gfx1201', `${MODE2}; v_mov_b32 v0, 0; v_mov_b32 v9, 0; ${load(1)}`, 'warning', 's_wait_alu depctr_va_vdst(1)'],
  ['gfx1250', `${MODE2}; ds_store_b32 v0, v1; v_mov_b32 v1, 0`, 'warning', 's_wait_alu depctr_vm_vsrc(0)'],
])('on %s, "%s" is at the level %s without "%s"', (gpu, code, level, wait) => {
  const lines = code.split(';');
  const finding = `${lines.length}: ${level === 'error' ? level : 'warning'} ${wait}`;
  expect(waits(gpu, code)).toEqual(level === 'strict' ? [] : [finding]);
  expect(waits(gpu, code, true)).toEqual([finding]);
  expect(waits(gpu, lines.toSpliced(-1, 0, wait).join(';'), true)).toEqual([]);
});

test.each([
  ['gfx1100', `${D16}; global_load_d16_hi_b16 v1, v0, s[0:1]`],
  ['gfx1030', `${load(1)}; ${FLAT}; s_waitcnt vmcnt(1); ${USE}`],
  ['gfx906', `${FLAT}; ${load(1)}; ${load(3)}; s_waitcnt vmcnt(1); ${USE}`],
  ['gfx906', 'ds_bpermute_b32 v1, v0, v0; s_barrier'],
  ['gfx1201', 's_barrier_signal_isfirst -1; s_barrier_wait -1; s_cselect_b32 s0, 1, 0'],
  ['gfx1201', `${STORE}; ${STORE}`],
  ['gfx1250', `${STORE}; ${SYSTEM_STORE}`],
  ['gfx1250', `${STORE}; global_load_b32 v2, v3, s[0:1]; s_wait_loadcnt 0; v_mov_b32 v0, 0`],
  ['gfx1250', `${STORE}; s_load_b32 s4, s[2:3], 0; v_mov_b32 v0, 0`],
  ['gfx1250', `${PREFETCH}; ${PREFETCH}`],
  ['gfx1250', 'global_prefetch_b8 v0, s[0:1]; v_mov_b32 v0, 0'],
  ['gfx1250', `s_set_vgpr_msb 0xc0; ${load(1)}; s_set_vgpr_msb 2; ${USE}`],
  ['gfx1250', `v_mov_b32 v0, 0; ${load(1)}`],
  ['gfx1250', `${MODE2}; s_setreg_imm32_b32 hwreg(26, 0, 2), 0; v_mov_b32 v0, 0; ${load(1)}`],
  ['gfx1250', `${MODE2}; ds_load_b32 v1, v0; s_wait_dscnt 0; v_mov_b32 v0, 0`],
])('on %s, "%s" needs no wait', (gpu, code) => {
  expect(waits(gpu, code, true)).toEqual([]);
});

test.each([
  ['the same SCC', 's_cbranch_scc1 a', 's_cbranch_scc1 b', true],
  ['its opposite', 's_cbranch_scc1 a', 's_cbranch_scc0 b', false],
  ['a changed SCC', 's_cbranch_scc1 a', 's_add_u32 s8, s8, 1; s_cbranch_scc1 b', false],
  ['the same VCC', 's_cbranch_vccz a', 's_add_u32 s8, s8, 1; s_cbranch_vccz b', true],
  ['a changed VCC', 's_cbranch_vccz a', 'v_cmp_eq_u32 vcc, 0, v0; s_cbranch_vccz b', false],
  ['a comparison made again', 's_cmp_lt_u32 s8, 4; s_cbranch_scc1 a', 's_cmp_lt_u32 s8, 4; s_cbranch_scc1 b', true],
  ['its negation', 's_cmp_lt_u32 s8, 4; s_cbranch_scc1 a', 's_cmp_ge_u32 s8, 4; s_cbranch_scc0 b', true],
  ['another comparison', 's_cmp_lt_u32 s8, 4; s_cbranch_scc1 a', 's_cmp_lt_u32 s8, 5; s_cbranch_scc1 b', false],
  [
    'a changed operand',
    's_cmp_lt_u32 s8, 4; s_cbranch_scc1 a',
    's_mov_b32 s8, s9; s_cmp_lt_u32 s8, 4; s_cbranch_scc1 b',
    false,
  ],
])('a load and its wait behind %s', (_, first, second, isOneDecision) => {
  const code = `${first}; ${load(1)}; a: ${second}; s_waitcnt vmcnt(0); b: ${USE}`;
  expect(waits('gfx900', code)).toHaveLength(isOneDecision ? 0 : 1);
});

test('a full counter has let its oldest load go', () => {
  const after = (count) => waits('gfx900', `ds_read_b32 v1, v0; ${'ds_write_b32 v0, v0;'.repeat(count)} ${USE}`);
  expect(after(14)).toEqual(['16: error s_waitcnt lgkmcnt(14)']);
  expect(after(15)).toEqual([]);
});

test('a path through two branches is an error only if every path lacks the wait', () => {
  const branches = (last) => `${load(1)}; s_cbranch_scc0 b; b: s_cbranch_execz c; ${last}; c: ${USE}`;
  expect(waits('gfx900', branches('s_nop 0'))).toEqual(['5: error s_waitcnt vmcnt(0)']);
  expect(waits('gfx900', branches('s_waitcnt vmcnt(0)'))).toEqual(['5: warning s_waitcnt vmcnt(0)']);
});

/** Runs every path, with the queue of loads as the hardware has it. */
function hasFault(steps) {
  const seen = new Set();
  function run(at, queue) {
    const key = `${at} ${queue}`;
    if (at === steps.length || seen.has(key)) return false;
    seen.add(key);
    const [kind, n] = steps[at];
    if (kind === 'use') return queue.includes(n) || run(at + 1, queue);
    // No wait here is for more than 3, so only a register's latest load and the four newest can be told apart.
    if (kind === 'load')
      return run(
        at + 1,
        [n, ...queue].filter((each, i, all) => i < 4 || all.indexOf(each) === i),
      );
    if (kind === 'wait') return run(at + 1, queue.slice(0, n));
    return run(at + 1, queue) || run(Math.min(3 * n, steps.length - 1), queue);
  }
  return run(0, []);
}

test('it finds a fault in just those programs where some path has one', () => {
  const step = fc.tuple(fc.constantFrom('load', 'use', 'wait', 'branch'), fc.nat(3));
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 12, size: 'max' }), (steps) => {
      const text = {
        load: (n) => load(n + 1),
        use: (n) => `v_mov_b32 v99, v${n + 1}`,
        wait: (n) => `s_waitcnt vmcnt(${n})`,
        branch: (n) =>
          `s_getreg_b32 s9, hwreg(1)\ns_cmp_eq_u32 s9, 0\ns_cbranch_scc0 L${Math.min(3 * n, steps.length - 1)}`,
      };
      const source = steps.map(([kind, n], i) => `L${i}: ${text[kind](n)}\n`).join('');
      expect(findings('gfx900', source, { rules: ['missing-wait'] }).length > 0).toBe(hasFault(steps));
    }),
    { numRuns: 150 },
  );
});
