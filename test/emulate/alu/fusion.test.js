// The translator fuses vector instructions into one loop, and runs scalar ones ahead of it. A branch prevents both.

import { describe, expect, test } from 'vitest';
import { lanesOf, runWave } from '../harness.js';
import { LONG_PRELUDE } from '../kernels.js';
import { registers, seeded, times, vccOf } from '../sweep.js';

/** V and S are registers, VV and SS pairs, M a lane mask, X any source, and W the width of a mask. */
const EVERYWHERE = `v_mov_b32 V, X | v_xor_b32 V, X, V | v_mul_lo_u32 V, X, V | v_mad_u32_u24 V, V, X, V | v_bfe_i32 V, V, V, X
  v_lshlrev_b64 VV, V, VV | v_lshrrev_b64 VV, V, SS | v_swap_b32 V, V | v_mbcnt_lo_u32_b32 V, X, V | v_pk_add_u16 V, V, V
  v_mad_u16 V, V, V, V | v_add_co_u32 V, M, X, V | CARRY V, M, V, V, M | v_mad_u64_u32 VV, M, V, V, VV
  v_cmp_lt_u32 M, X, V | v_cmp_gt_i64 M, VV, VV | v_cmp_lt_f32 M, V, V | v_cndmask_b32 V, V, V, M | v_cndmask_b32 V, V, V, EXEC
  v_cmpx_ne_u32 RESULT X, V | v_cmpx_le_u32 RESULT V, V | v_cmp_ne_u32 EXEC, V, V
  v_cvt_f32_u32 V, X | v_cvt_i32_f64 V, VV | v_fma_f32 V, V, V, X clamp | v_fma_f64 VV, VV, VV, SS clamp
  v_div_fmas_f32 V, V, V, V clamp | v_exp_f32_e64 V, X clamp
  v_xor_b32 V, V, V row_shr:1 bound_ctrl:1 | v_mov_b32 V, V row_mirror bank_mask:5 | ds_bpermute_b32 V, V, V | ds_permute_b32 V, V, V
  v_readfirstlane_b32 S, V | v_readlane_b32 S, V, S | v_writelane_b32 V, S, 5 | v_readlane_b32 exec_lo, V, 3
  s_mov_b32 S, X | s_add_u32 S, X, S | s_addc_u32 S, S, X | s_xor_b64 SS, SS, SS | s_cselect_b32 S, S, X | s_cmp_lt_u32 S, X
  s_bitset1_b32 S, S | s_cmov_b32 S, X | s_lshl_b64 SS, SS, S | s_or_bW M, M, EXEC | s_load_dword S, s[78:79], 0
  s_and_saveexec_bW M, M | s_or_bW EXEC, EXEC, M | s_not_bW EXEC, EXEC | s_mov_bW EXEC, M | s_mov_b64 exec, -1 | s_mov_b64 exec, -1
  ds_write_b32 v9, V | ds_read_b64 VV, v9 | ds_read_u16_d16_hi V, v9 | ds_write_b16_d16_hi v9, V | ds_add_rtn_u32 V, v9, V
  global_store_dword v9, V, s[78:79] | global_load_short_d16 V, v9, s[78:79] | global_load_dwordx2 VV, v9, s[78:79]`;

const OWN = {
  gfx942: `v_mov_b32 V, vccz | v_mov_b32 V, execz | v_xor_b32_sdwa V, V, V dst_sel:BYTE_1 src0_sel:WORD_1
    v_mov_b32 V, V wave_ror:1 | v_pk_mov_b32 VV, VV, VV op_sel:[1,0] | s_set_gpr_idx_on 1, gpr_idx(DST) ; v_not_b32 v1, V ; s_set_gpr_idx_off`,
  gfx1100: `v_mov_b16 V.h, V.l | v_permlanex16_b32 V, V, S, S | s_mov_b32 m0, 1 ; v_movreld_b32 v1, X | v_add_co_u32 V, null, S, V
    s_mov_b32 m0, 2 ; s_movreld_b32 s1, S | v_cndmask_b32 V, S, V, M`,
};

function randomProgram(gpu, { pick, below }, length) {
  const [lanes, vcc, isOld] = [lanesOf(gpu), vccOf(gpu), gpu === 'gfx942'];
  const scalar = () => pick([`s${below(6)}`, `s${below(6)}`, 'vcc_lo', 'vcc_hi']);
  const scalarPair = () => pick([registers('s', 2 * below(3), 2), 'vcc']);
  const mask = () => pick([vcc, registers('s', 2 * below(3), lanes / 32)]);
  const FILLERS = {
    V: () => `v${below(6)}`,
    VV: () => registers('v', 2 * below(3), 2),
    S: scalar,
    SS: scalarPair,
    M: mask,
    EXEC: () => vcc.replace('vcc', 'exec'),
    RESULT: () => (isOld ? `${mask()},` : ''),
    CARRY: () => (isOld ? 'v_addc_co_u32' : 'v_add_co_ci_u32'),
    X: () => pick([scalar(), scalar(), scalar(), 'scc', 'exec_lo', below(64)]),
  };
  const templates = `${EVERYWHERE}\n${OWN[gpu.split('+')[0]]}`.split(/[|\n]/);
  const fill = (template) =>
    template.replace(/\b(VV?|SS?|M|X|EXEC|RESULT|CARRY)\b/g, (name) => FILLERS[name]()).replace('_bW', `_b${lanes}`);
  // Most programs keep to a few kinds of instruction, so that long runs are fused.
  const own = times(pick([4, 8, 16, 64]), () => pick(templates));
  return times(length, () => fill(pick(own)).split(';')).flat();
}

const STATE = [
  ...times(6, (i) => `v${i}`),
  ...times(6, (i) => `s${i}`),
  'vcc_lo',
  'vcc_hi',
  'exec_lo',
  'exec_hi',
  'scc',
];

/** Expects random programs to leave the same state in each of the `layouts`, which give a program's text. */
async function expectSameStates(gpu, rounds, layouts) {
  const random = seeded(1);
  const { word, pick } = random;
  for (let round = 0; round < rounds; round++) {
    const inputs = Object.fromEntries(times(6, (i) => [`v${i}`, times(64, word)]));
    const start = STATE.slice(6, -1).map(
      (name) => `s_mov_b32 ${name}, ${name.startsWith('exec') ? pick([-1, word(), word() & word()]) : word()}`,
    );
    const [program, memory] = [randomProgram(gpu, random, 60), Uint32Array.from(times(128, word))];
    const stateAfter = async (layout) => {
      const [buffer, settings] = [memory.slice(), { group_segment_fixed_size: 512 }];
      const body = ['v_lshlrev_b32 v9, 1, v251', ...start, layout(program)].join('\n');
      const { findings, ...state } = await runWave(gpu, body, { inputs, outputs: STATE, buffer, settings });
      expect(findings).toEqual([]);
      return Object.entries({ ...state, buffer }).map(([name, words]) => `${name} ${words}`);
    };
    expect(await stateAfter(layouts[0]), program.join('\n')).toEqual(await stateAfter(layouts[1]));
  }
}

const GPUS = ['gfx942', 'gfx1100', 'gfx1100+wave64'];

test.each(GPUS)('fusing changes no register on %s', (gpu) =>
  expectSameStates(gpu, 24, [(program) => program.join('\n'), (program) => program.join('\ns_branch 0\n')]),
);

describe('code that comes late in a long kernel is translated compactly', () => {
  const SKIPPED = `s_branch 1f\n${LONG_PRELUDE}\n1:`;

  test.each(GPUS)('with the same results on %s', (gpu) =>
    expectSameStates(
      gpu,
      4,
      [LONG_PRELUDE, SKIPPED].map((start) => (program) => `${start}\n.rept 8\n${program.join('\n')}\n.endr`),
    ),
  );

  test('and again once it is hot, with nothing lost', async () => {
    const counting = `v_mov_b32 v1, 0\ns_mov_b32 s1, 99999
      2: ${'v_fma_f32 v1, v2, 2.0, v1\n'.repeat(8)}s_sub_u32 s1, s1, 1\ns_cbranch_scc0 2b\nv_cvt_u32_f32 v1, v1`;
    const inputs = { v2: (lane) => (lane % 2) * 0x3f800000 };
    const { v1 } = await runWave('gfx942', `${LONG_PRELUDE}\n${counting}`, { inputs, outputs: ['v1'] });
    expect([...v1]).toEqual(times(64, (lane) => (lane % 2) * 1_600_000));
  });
});
