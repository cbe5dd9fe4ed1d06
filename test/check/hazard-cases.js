const SGPR = 'v_readfirstlane_b32 s0, v0';
const VCC = 'v_cmp_eq_u32 vcc, 0, v0';
const CMPX = 'v_cmpx_eq_u32 vcc, 0, v0';
const CMPX10 = 'v_cmpx_eq_u32 0, v0';
const M0 = 's_mov_b32 m0, 0';
const [WRITE, READ] = ['v_mov_b32 v0, 0', 'v_mov_b32 v90, v0'];
const [LDS_LOAD, LDS_STORE] = ['ds_read_b32 v0, v91', 'ds_write_b32 v91, v0'];
const VMEM = 'buffer_load_dword v1, off, s[0:3], 0';
const WIDE = (offset) => `buffer_store_dwordx4 v[0:3], off, s[0:3], ${offset}`;
const DOT = (d, a) => `v_dot4_i32_i8 v${d}, v${a}, v91, v${d}`;
const SHIFTED = 'v_mov_b32_sdwa v0, v1 dst_sel:WORD_1';
const RCP = 'v_rcp_f32 v0, v1';
const PERMLANE = 'v_permlane16_b32 v1, v2, s0, s0';
const alu = (counter) => `s_wait_alu depctr_${counter}(0)`;
const depctr = (counter) => `s_waitcnt_depctr depctr_${counter}(0)`;

/** A product, given the first registers of its result, its first factor and its addend. */
const product = (name, size, factor, file = 'v') => {
  const range = (letter, first, count) => (count > 1 ? `${letter}[${first}:${first + count - 1}]` : letter + first);
  return (d = 0, a = 96, c = d) =>
    `${name} ${range(file, d, size)}, ${range(a === 96 ? 'v' : file, a, factor)}, ${range('v', 104, factor)}, ${range(file, c, size)}`;
};
const ACC = product('v_mfma_f32_16x16x4f32', 4, 1, 'a');
const XDL = product('v_mfma_f32_32x32x8f16', 16, 2);
const XDL4 = product('v_mfma_f32_16x16x16f16', 4, 2);
const XDL2 = product('v_mfma_f32_4x4x4f16', 4, 2);
const SGEMM = product('v_mfma_f32_16x16x4f32', 4, 1);
const SGEMM2 = product('v_mfma_f32_4x4x1f32', 4, 1);
const DGEMM = product('v_mfma_f64_16x16x4f64', 8, 2);
const DGEMM4 = product('v_mfma_f64_4x4x4f64', 2, 2);
const WMMA11 = product('v_wmma_f32_16x16x16_f16', 8, 8);
const WMMA = product('v_wmma_f32_16x16x32_f16', 8, 8);
const WMMA_IU8 = product('v_wmma_i32_16x16x64_iu8', 8, 8);
const WMMA_F32 = product('v_wmma_f32_16x16x4_f32', 8, 2);
const SPARSE = 'v_swmmac_f32_16x16x64_f16 v[0:7], v[96:103], v[104:119], v120';
const SPARSE_IU8 = 'v_swmmac_i32_16x16x128_iu8 v[0:7], v[96:103], v[104:119], v[120:121]';
const formats = (format, size) =>
  `v_wmma_f32_16x16x128_f8f6f4 v[0:7], v[96:${95 + size}], v[96:${95 + size}], 0 matrix_a_fmt:${format} matrix_b_fmt:${format}`;
const NSA = 'image_sample_d v14, [v2, v4, v6, v8, v10, v12], s[8:15], s[16:19] dmask:0x1 dim:SQ_RSRC_IMG_2D';
const LOAD10 = 'global_load_dword v2, v1, s[0:1]';

/**
 * The case, the GPU, the first instruction with any that must follow it, the second, the distance or the guard that is
 * just enough, and the level of the finding if it is not an error.
 */
export const PAIRS = [
  ['setreg-getreg', 'gfx900', 's_setreg_b32 hwreg(1, 0, 4), s0', 's_getreg_b32 s1, hwreg(1)', '2'],
  ['setreg-setreg', 'gfx700', 's_setreg_b32 hwreg(1, 0, 4), s0', 's_setreg_b32 hwreg(1, 0, 4), s0', '1'],
  ['setreg-setreg', 'gfx803', 's_setreg_b32 hwreg(1, 0, 4), s0', 's_setreg_b32 hwreg(1, 0, 4), s0', '2'],
  ['setreg-rfe', 'gfx900', 's_setreg_b32 hwreg(3), s0', 's_rfe_b64 s[0:1]', '1'],
  ['vskip-getreg', 'gfx900', 's_setvskip s0, 0', 's_getreg_b32 s1, hwreg(1)', '2'],
  ['vskip-vector', 'gfx900', 's_setreg_b32 hwreg(1, 28, 1), s0', WRITE, '2', 'warning'],
  ['zero-flag', 'gfx900', VCC, 'v_mov_b32 v1, src_vccz', '5'],
  ['lane-select', 'gfx900', SGPR, 'v_readlane_b32 s1, v1, s0', '4'],
  ['div-fmas', 'gfx900', VCC, 'v_div_fmas_f32 v1, v2, v3, v4', '4'],
  ['sgpr-smem', 'gfx600', SGPR, 's_load_dword s4, s[0:1], 0', '4'],
  ['resource-smem', 'gfx600', 's_mov_b32 s2, 0', 's_buffer_load_dword s4, s[0:3], 0', '4', 'warning'],
  ['sgpr-vmem', 'gfx900', SGPR, VMEM, '5'],
  ['sgpr-vmem', 'gfx900', `${SGPR}; s_mov_b32 s0, 0`, VMEM, '5', 'strict'],
  ['exec-vmem', 'gfx803', CMPX, VMEM, '5', 'warning'],
  ['store-data', 'gfx700', WIDE(0), WRITE, '1'],
  ['store-data', 'gfx942', WIDE(0), WRITE, '2'],
  ['store-offset', 'gfx950', WIDE('s4'), WRITE, '1', 'warning'],
  ['m0-message', 'gfx900', M0, 's_sendmsg sendmsg(MSG_INTERRUPT)', '1'],
  ['m0-message', 'gfx803', M0, `${LDS_STORE} gds`, '1'],
  ['m0-unread', 'gfx900', M0, 's_sendmsg sendmsg(MSG_HALT_WAVES)', '1', 'strict'],
  ['m0-lds', 'gfx942', M0, 'global_load_lds_dword v1, s[4:5]', '1'],
  ['m0-lds', 'gfx900', M0, 'buffer_store_lds_dword s[4:7], s0 lds', '1'],
  ['m0-lds', 'gfx900', M0, 'v_mov_b32 v2, src_lds_direct', '1'],
  ['m0-buffer-load', 'gfx942', M0, 'buffer_load_dword off, s[0:3], 0 lds', '1', 'strict'],
  ['m0-movrel', 'gfx900', M0, 's_movrels_b32 s0, s1', '1'],
  ['vgpr-dpp', 'gfx900', WRITE, 'v_mov_b32 v1, v0 row_shl:1', '2'],
  ['dpp-operand', 'gfx900', WRITE, 'v_add_f32 v1, v2, v0 row_shl:1', '2', 'warning'],
  ['dpp-operand', 'gfx900', WRITE, 'v_mov_b32 v0, v2 row_shl:1', '2', 'warning'],
  ['dpp-result', 'gfx900', WRITE, 'v_mov_b32 v0, v2 row_shl:1 bound_ctrl:1', '2', 'strict'],
  ['load-dpp', 'gfx900', `${LDS_LOAD}; s_waitcnt 0`, 'v_mov_b32 v1, v0 row_shl:1', '2', 'strict'],
  ['exec-dpp', 'gfx900', CMPX, 'v_mov_b32 v1, v2 row_shl:1', '5'],
  ['gws-wait', 'gfx1030', 'ds_gws_barrier v0 gds', 's_endpgm', 's_waitcnt 0', 'warning'],

  ['sgpr-valu', 'gfx942', SGPR, 'v_mov_b32 v1, s0', '2'],
  ['sgpr-mask', 'gfx942', VCC, 'v_cndmask_b32 v1, 0, v2, vcc', '2', 'strict'],
  ['exec-lane', 'gfx942', CMPX, 'v_readfirstlane_b32 s0, v1', '4'],
  ['vgpr-readlane', 'gfx942', WRITE, SGPR, '1'],
  ['shifted-result', 'gfx942', SHIFTED, READ, '1'],
  ['shifted-result', 'gfx942', SHIFTED, 'v_mov_b32_sdwa v0, v1 dst_sel:WORD_0', '1', 'warning'],
  ['shifted-result', 'gfx942', 'v_cvt_sr_fp8_f32 v0, v1, v2 op_sel:[0,0,1,0]', READ, '1'],
  ['shifted-result', 'gfx950', 'v_cvt_scalef32_sr_pk_fp4_f16 v0, v1, v2, v3', READ, '1'],
  ['packed-result', 'gfx942', 'v_pk_mul_f32 v[0:1], v[2:3], v[2:3]', READ, '1', 'strict'],
  ['trans-result', 'gfx942', RCP, READ, '1'],
  ['exec-permlane', 'gfx950', CMPX, 'v_permlane16_swap_b32 v1, v2', '4'],
  ['vgpr-permlane', 'gfx950', WRITE, 'v_permlane16_swap_b32 v0, v2', '2'],
  ['exec-mfma', 'gfx908', CMPX, ACC(), '4'],
  ['exec-mfma', 'gfx90a', CMPX, XDL(), '4'],
  ['vgpr-mfma', 'gfx908', 'v_mov_b32 v96, 0', ACC(), '2'],
  ['vgpr-mfma', 'gfx90a', WRITE, XDL(), '2'],
  ['dot-result', 'gfx90a', DOT(0, 1), DOT(2, 0), '3'],
  ['dot-result', 'gfx90a', DOT(0, 1), READ, '3'],
  ['dot-result', 'gfx90a', DOT(0, 1), WRITE, '3'],
  ['dot-result', 'gfx90a', DOT(0, 1), LDS_LOAD, '3', 'warning'],
  ['agpr-write', 'gfx908', 'v_accvgpr_write_b32 a0, 0', ACC(), '1'],
  ['agpr-write', 'gfx908', 'v_accvgpr_write_b32 a0, 0', 'v_accvgpr_read_b32 v0, a0', '3'],
  ['agpr-write', 'gfx908', 'v_accvgpr_write_b32 a0, 0', 'v_accvgpr_write_b32 a0, 1', '3', 'strict'],
  ['agpr-read', 'gfx908', 'v_accvgpr_read_b32 v0, a0', LDS_STORE, '2', 'warning'],
  ['agpr-between', 'gfx908', `${WRITE}; v_accvgpr_write_b32 a0, 0`, LDS_STORE, '2', 'warning'],
  ['mfma-sum', 'gfx908', ACC(), ACC(8, 96, 2), '2'],
  ['mfma-factor', 'gfx908', ACC(), ACC(8, 0), '4'],
  ['mfma-result', 'gfx908', ACC(), 'v_accvgpr_read_b32 v2, a1', '10'],
  ['mfma-result', 'gfx908', ACC(0, 96, 8), 'v_accvgpr_write_b32 a1, 0', '7'],
  ['mfma-overwrite', 'gfx908', ACC(8, 96, 0), 'v_accvgpr_write_b32 a1, 0', '5'],
  ['mfma-sum', 'gfx90a', XDL(), XDL4(4), '16'],
  ['mfma-sum', 'gfx90a', XDL(), DGEMM(), '17'],
  ['mfma-sum', 'gfx942', XDL2(), XDL2(), '2'],
  ['mfma-sum', 'gfx942', XDL(), XDL4(4), '9'],
  ['mfma-sum', 'gfx950', XDL(), XDL4(4), '10'],
  ['mfma-sum', 'gfx950', XDL(), SGEMM(4), '10'],
  ['mfma-sum', 'gfx942', SGEMM2(), SGEMM2(), '2'],
  ['mfma-sum', 'gfx942', SGEMM2(), XDL4(), '2', 'warning'],
  ['mfma-sum', 'gfx950', SGEMM2(), XDL4(), '2'],
  ['mfma-sum', 'gfx942', SGEMM(), SGEMM(8, 96, 2), '8'],
  ['mfma-sum', 'gfx90a', DGEMM4(), DGEMM4(), '4'],
  ['mfma-sum', 'gfx942', DGEMM(), DGEMM4(), '9'],
  ['mfma-sum', 'gfx950', DGEMM(), DGEMM4(), '17'],
  ['mfma-shared-sum', 'gfx950', 'v_mfma_f32_16x16x32_f16 v[0:3], v[8:11], v[8:11], 0', XDL4(), '5', 'warning'],
  ['mfma-factor', 'gfx942', XDL(), XDL(32, 0), '11'],
  ['mfma-factor', 'gfx950', XDL(), XDL(32, 0), '12'],
  ['mfma-factor', 'gfx942', SGEMM(), SGEMM(32, 0), '10'],
  ['mfma-factor', 'gfx942', DGEMM(), DGEMM(32, 0), '11'],
  ['mfma-result', 'gfx942', XDL(), READ, '11'],
  ['mfma-result', 'gfx942', XDL(), LDS_STORE, '11'],
  ['mfma-result', 'gfx950', XDL(), READ, '12'],
  ['mfma-result', 'gfx950', XDL(), LDS_STORE, '12'],
  ['mfma-result', 'gfx942', SGEMM(), READ, '10'],
  ['mfma-result', 'gfx942', SGEMM(), LDS_STORE, '10'],
  ['mfma-result', 'gfx950', DGEMM(), READ, '19'],
  ['mfma-result', 'gfx950', DGEMM(), WRITE, '11'],
  ['mfma-result', 'gfx90a', DGEMM(), LDS_STORE, '18'],
  ['mfma-overwrite', 'gfx942', XDL(32, 96, 0), WRITE, '7'],
  ['mfma-load', 'gfx942', XDL(), LDS_LOAD, '11', 'warning'],
  ['mfma-load', 'gfx950', XDL(), LDS_LOAD, '12', 'warning'],
  ['mfma-load', 'gfx942', SGEMM(), LDS_LOAD, '10', 'warning'],
  ['mfma-load', 'gfx90a', DGEMM(), LDS_LOAD, '11', 'warning'],
  ['mfma-load', 'gfx942', XDL(32, 96, 0), LDS_LOAD, '7', 'warning'],
  ['dgemm-fma', 'gfx90a', DGEMM(), 'v_fma_f64 v[40:41], v[42:43], v[42:43], 0', '2', 'warning'],
  ['dgemm-between', 'gfx90a', `${WRITE}; ${DGEMM(32)}`, LDS_STORE, '2', 'warning'],

  ['vmem-salu', 'gfx1010', LOAD10, 's_mov_b32 s0, 0', depctr('vm_vsrc'), 'warning'],
  ['vmem-salu', 'gfx1010', LDS_STORE, 's_mov_b32 exec_lo, 1', 'v_nop', 'warning'],
  ['smem-valu', 'gfx1010', 's_load_dword s4, s[0:1], 0; s_nop 0', SGPR, 's_mov_b32 null, 0', 'warning'],
  ['exec-cmpx', 'gfx1010', 's_mov_b32 s0, exec_lo', CMPX10, depctr('sa_sdst'), 'warning'],
  ['memory-cmpx', 'gfx1010', LDS_STORE, CMPX10, SGPR, 'strict'],
  ['lds-branch-vmem', 'gfx1010', `${LDS_STORE}; s_cbranch_scc0 0`, LOAD10, 's_waitcnt_vscnt null, 0', 'warning'],
  ['lds-branch-vmem', 'gfx1010', `${LOAD10}; s_cbranch_scc0 0`, LDS_STORE, 's_waitcnt_vscnt null, 0', 'warning'],
  ['nsa-buffer', 'gfx1010', NSA, `${VMEM} offset:4`, '1', 'warning'],
  ['atomic-denorm', 'gfx1030', 'global_atomic_fmax v1, v0, s[4:5]', 's_denorm_mode 0', '3', 'warning'],
  ['cmpx-permlane', 'gfx1010', CMPX10, PERMLANE, WRITE],
  ['cmpx-permlane', 'gfx1030', CMPX10, PERMLANE, '1v', 'warning'],
  ['cmpx-permlane', 'gfx1201', CMPX10, PERMLANE, WRITE],
  ['cmpx-permlane', 'gfx1250', CMPX10, PERMLANE, 'v_cmp_eq_u32 null, 0, 0'],
  ['cmpx-permlane', 'gfx1010', `${CMPX10}; v_nop`, PERMLANE, WRITE, 'warning'],
  ['cmpx-permlane', 'gfx1100', `${CMPX10}; v_nop`, PERMLANE, WRITE, 'warning'],
  ['wmma-factor', 'gfx1100', WMMA11(), WMMA11(32, 0), '1v'],
  ['trans-use', 'gfx1100', RCP, READ, '6v', 'warning'],
  ['trans-use', 'gfx1100', `${RCP}; v_rcp_f32 v2, v1`, READ, 'v_rcp_f32 v3, v1', 'warning'],
  ['trans-use', 'gfx1100', RCP, WMMA11(32, 0), depctr('va_vdst'), 'warning'],
  ['valu-lds-direct', 'gfx1100', READ, 'lds_direct_load v0 wait_vdst:3', '3v', 'warning'],
  ['valu-lds-direct', 'gfx1100', `${RCP}; v_nop`, 'lds_direct_load v0 wait_vdst:1', depctr('va_vdst'), 'warning'],
  [
    'valu-lds-direct',
    'gfx1201',
    `${READ}; v_rcp_f32 v2, v1`,
    'ds_direct_load v0 wait_va_vdst:1',
    alu('va_vdst'),
    'warning',
  ],
  ['vmem-lds-direct', 'gfx1100', LDS_STORE, 'lds_direct_load v0', 'v_nop', 'warning'],
  ['state-getreg', 'gfx1201', 's_sethalt 0', 's_getreg_b32 s0, hwreg(2)', '1'],
  ['state-getreg', 'gfx1201', 's_setprio 0', 's_getreg_b32 s0, hwreg(4)', '1'],

  ['trans-result', 'gfx1250', RCP, READ, '1v', 'warning'],
  ['trans-result', 'gfx1250', `${RCP}; s_nop 0`, READ, 'v_nop', 'warning'],
  ['trans-source', 'gfx1250', RCP, 'v_mov_b32 v1, 0', '1v', 'warning'],
  ['wmma-factor', 'gfx1250', WMMA_F32(), WMMA(32, 0), '1v'],
  ['wmma-factor', 'gfx1250', WMMA(), WMMA_F32(32, 0), '1v'],
  ['wmma-factor', 'gfx1250', SPARSE, WMMA(32, 0), '3v'],
  ['wmma-factor', 'gfx1250', SPARSE_IU8, WMMA(32, 0), '5v'],
  ['wmma-factor', 'gfx1250', WMMA(), WMMA(32, 0), '5v'],
  ['wmma-factor', 'gfx1250', WMMA_IU8(), WMMA(32, 0), '9v'],
  ['wmma-result', 'gfx1250', SPARSE, READ, '2v'],
  ['wmma-result', 'gfx1250', SPARSE_IU8, READ, '4v'],
  ['wmma-result', 'gfx1250', WMMA(), READ, '4v'],
  ['wmma-result', 'gfx1250', formats('MATRIX_FMT_FP4', 8), READ, '4v'],
  ['wmma-result', 'gfx1250', formats('MATRIX_FMT_BF8', 16), READ, '8v'],
  ['wmma-result', 'gfx1250', `${WMMA()}; ${WMMA(32)}`, READ, '4v', 'warning'],
  ['wmma-overwrite', 'gfx1250', SPARSE, 'v_mov_b32 v120, 0', '2v'],
  ['wmma-overwrite', 'gfx1250', SPARSE_IU8, 'v_mov_b32 v96, 0', '4v'],
  ['wmma-overwrite', 'gfx1250', WMMA(), 'v_mov_b32 v96, 0', '4v'],
  ['wmma-overwrite', 'gfx1250', WMMA_IU8(), 'v_mov_b32 v96, 0', '8v'],
  ['wmma-sum', 'gfx1250', WMMA(32, 96, 0), WRITE, '4v', 'warning'],
  ['wmma-sum', 'gfx1250', WMMA_IU8(32, 96, 0), WRITE, '8v', 'warning'],
  ['valu-mode', 'gfx1250', WRITE, 's_setreg_imm32_b32 hwreg(1, 2, 2), 0', '2v', 'warning'],
  ['mode-banks', 'gfx1250', 's_setreg_imm32_b32 hwreg(1, 2, 2), 0', 's_set_vgpr_msb 0', '1'],
  ['scratch-base', 'gfx1250', 's_mov_b32 s102, 0', 's_mov_b32 s8, src_flat_scratch_base_lo', '10s', 'warning'],
  ['scratch-base', 'gfx1250', 's_mov_b32 s103, 0', 's_getreg_b32 s8, hwreg(21)', '10s', 'warning'],
  [
    'async-arrive',
    'gfx1250',
    `${alu('vm_vsrc')}; ds_atomic_async_barrier_arrive_b64 v1`,
    WRITE,
    alu('vm_vsrc'),
    'warning',
  ],
];

const MASK = 'v_cndmask_b32_e64 v2, 1, 2, s[6:7]';
const EXEC = 's_mov_b64 exec, 15';
const ADD = 'v_add_f32 v4, v2, v3';
const [V2, V3] = ['v_mov_b32 v2, 1', 'v_mov_b32 v3, 1'];
const S8 = 'v_mov_b32 v2, s8';
const SMEM = 's_load_dword s8, s[0:1], 0';
const VCCZ = 's_cbranch_vccz 0';
const DEALLOC = 's_sendmsg sendmsg(MSG_DEALLOC_VGPRS)';
const ARRIVE = 'ds_atomic_async_barrier_arrive_b64 v1';
const EXPORT = 'exp mrt0 v0, v0, v0, v0';
const spill = (n) => `buffer_store_dword v${n}, off, s[0:3], s32 offset:${4 * n}`;

/** The case, the GPU, code that trips it, the level of the finding, and then code that just does not. */
export const SEQUENCES = [
  ['stale-vccz', 'gfx906', `s_mov_b32 vcc_lo, 1; ${VCCZ}`, 'warning', `s_mov_b32 vcc_lo, 1; ${VCC}; ${VCCZ}`],
  ['stale-vccz', 'gfx700', `${SMEM}; ${VCC}; ${VCCZ}`, 'warning', `${SMEM}; s_waitcnt lgkmcnt(0); ${VCC}; ${VCCZ}`],
  ['stale-vccz', 'gfx700', `${VCC}; ${SMEM}; s_waitcnt lgkmcnt(0); ${VCCZ}`, 'warning', `${SMEM}; s_cbranch_scc0 0`],
  [
    'partial-forwarding',
    'gfx1100+wave64',
    `${V2}; v_nop; ${EXEC}; v_nop; ${V3}; ${'v_nop;'.repeat(4)} ${ADD}`,
    'warning',
    `${V2}; v_nop; ${EXEC}; v_nop; v_nop; ${V3}; ${ADD}`,
    `${V2}; ${EXEC}; ${V3}; ${'v_nop;'.repeat(5)} ${ADD}`,
    `${EXEC}; ${V2}; ${V3}; ${ADD}`,
    `${V2}; ${EXEC}; ${V3}; ${LDS_STORE}; ${ADD}`,
  ],
  ['mask-write', 'gfx1100+wave64', `${MASK}; s_mov_b32 s6, 0; ${MASK}`, 'error', `${MASK}; s_mov_b32 s8, 0; ${MASK}`],
  [
    'mask-write',
    'gfx1151+wave64',
    `${MASK}; v_cmp_eq_u32 s[6:7], 0, v0; ${MASK}`,
    'warning',
    `s_mov_b32 s6, 0; ${MASK}`,
  ],
  ['mask-write', 'gfx1100+wave64', `${MASK}; s_mov_b32 s6, 0; ${S8}`, 'strict', `${MASK}; s_mov_b32 s6, 0; ${WRITE}`],
  [
    'sgpr-reuse',
    'gfx1201',
    `${S8}; s_mov_b32 s9, 0; s_mov_b32 s10, s9`,
    'warning',
    `${S8}; s_mov_b32 s10, 0; s_mov_b32 s11, s10`,
    `${S8}; s_mov_b32 s9, 0; s_load_b32 s4, s[0:1], 0; s_mov_b32 s10, s9`,
  ],
  [
    'sgpr-reuse',
    'gfx1201',
    `${S8}; v_readfirstlane_b32 s8, v0; ${S8}`,
    'warning',
    `${S8}; v_readfirstlane_b32 s8, v0; s_mov_b32 s0, s8`,
  ],
  [
    'sgpr-reuse',
    'gfx1201',
    `${S8}; s_mov_b32 s8, 0; s_setpc_b64 s[30:31]`,
    'warning',
    `${S8}; s_mov_b32 s8, 0; s_endpgm`,
  ],
  [
    'sgpr-reuse',
    'gfx1201',
    `s_swappc_b64 s[30:31], s[4:5]; s_mov_b32 s8, 0; ${S8}`,
    'strict',
    `s_mov_b32 s8, 0; ${S8}`,
  ],
  ['dealloc', 'gfx1100', `s_nop 0; ${WRITE}; ${DEALLOC}`, 'warning', `s_nop 0; ${DEALLOC}`],
  [
    'getreg-idle',
    'gfx1250',
    's_getreg_b32 s8, hwreg(2)',
    'warning',
    's_wait_idle; s_getreg_b32 s8, hwreg(2)',
    's_getreg_b32 s8, hwreg(1)',
  ],
  [
    'async-arrive',
    'gfx1250',
    `${ARRIVE}; ${alu('vm_vsrc')}`,
    'warning',
    `${alu('vm_vsrc')}; ${ARRIVE}; ${alu('vm_vsrc')}`,
  ],
  [
    'trans-result',
    'gfx1250',
    `s_set_vgpr_msb 0x41; ${RCP}; ${READ}`,
    'warning',
    `s_set_vgpr_msb 0x40; ${RCP}; ${READ}`,
  ],
  [
    'xnack-clause',
    'gfx1010',
    `${SMEM}; s_load_dword s0, s[0:1], 4`,
    'warning',
    `${SMEM}; s_nop 0; s_load_dword s0, s[0:1], 4`,
  ],
  [
    'xnack-clause',
    'gfx1250',
    `${SMEM}; s_load_dword s0, s[0:1], 4`,
    'warning',
    `${LOAD10}; global_load_dword v1, v1, s[0:1]`,
  ],
  ['xnack-clause', 'gfx906:xnack+', `${VMEM}; ${spill(2)}`, 'warning', `${spill(2)}; ${VMEM}`],
  ['xnack-clause', 'gfx906', `${VMEM}; ${spill(2)}`, 'strict', `${VMEM}; s_nop 0; ${spill(2)}`],
  [
    'xnack-clause',
    'gfx906',
    `${spill(1)}; ${VMEM}; buffer_load_dword v3, off, s[0:3], 0`,
    'strict',
    `${spill(1)}; ${VMEM}`,
  ],
  ['xnack-clause', 'gfx906', `${spill(1)}; ${spill(2)}`, 'strict', `${spill(1)}; s_nop 0; ${spill(2)}; ${spill(3)}`],

  [
    'mad64-overlap',
    'gfx1100',
    'v_mad_u64_u32 v[2:3], null, v3, v1, 0',
    'warning',
    'v_mad_u64_u32 v[2:3], null, v4, v1, 0',
  ],
  [
    'flat-offset',
    'gfx1010',
    'flat_load_dword v0, v[2:3] offset:4',
    'warning',
    'global_load_dword v0, v[2:3], off offset:4',
  ],
  [
    'scratch-offset',
    'gfx900',
    'scratch_load_dword v0, off, s2 offset:-4',
    'warning',
    'scratch_load_dword v0, v1, off offset:-4',
  ],
  [
    'scratch-offset',
    'gfx1010',
    'scratch_load_ubyte v0, v1, off offset:-1',
    'warning',
    'scratch_load_ubyte v0, v1, off offset:-4',
  ],
  [
    'scratch-swizzle',
    'gfx1100',
    'scratch_load_u8 v0, v1, s2 offset:3',
    'warning',
    'scratch_load_u8 v0, v1, off offset:3',
  ],
  ['lds-alignment', 'gfx1010', 'ds_read_b64 v[0:1], v2 offset:4', 'warning', 'ds_read_b64 v[0:1], v2 offset:8'],
  ['inst-prefetch', 'gfx1010', 's_inst_prefetch 1', 'warning', 's_nop 1'],
  ['nsa-clause', 'gfx1010', `s_clause 1; ${VMEM}; ${NSA}`, 'warning', `s_clause 1; ${VMEM}; ${VMEM}; ${NSA}`],
  ['export-priority', 'gfx1151', `${EXPORT}; s_endpgm`, 'warning', `${EXPORT}; ${EXPORT}; s_setprio 0; s_endpgm`],
];
