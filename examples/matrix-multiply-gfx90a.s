; c = a * b in single precision on the matrix cores, one wave for each 16 x 16 tile of c.
; The matrices are in row-major order: a is m x k, b is k x n and c is m x n.
; Launch n / 16 by m / 16 work-groups. m and n are multiples of 16, and k is a multiple of 4 and not 0.
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"

.kernel matrix_multiply(a: ptr, b: ptr, c: ptr, n: u32, k: u32)
  .inputs workgroup_id_y, workitem_id_y
  .workgroup_size 16, 4

  s_load_dwordx8 s[8:15], kernarg_ptr, arg.a            ; all five arguments: n is s14 and k is s15
  v_lshl_add_u32 v2, workgroup_id_x, 4, workitem_id_x   ; this lane's column of b and c
  v_lshl_add_u32 v3, workgroup_id_y, 4, workitem_id_x   ; and its row of a
  .irp i, 0, 1, 2, 3
    v_accvgpr_write_b32 a\i, 0
  .endr
  s_waitcnt lgkmcnt(0)
  v_mul_lo_u32 v3, v3, s15
  v_add_lshl_u32 v3, v3, workitem_id_y, 2               ; offset of a[row][y]
  v_mul_lo_u32 v4, workitem_id_y, s14
  v_add_lshl_u32 v4, v4, v2, 2                          ; offset of b[y][column]
  s_lshl_b32 s16, s14, 4                                ; bytes in four rows of b

.Lfour_more:
  global_load_dword v5, v3, s[8:9]
  global_load_dword v6, v4, s[10:11]
  s_sub_u32 s15, s15, 4
  s_cmp_lg_u32 s15, 0
  s_waitcnt vmcnt(0)
  v_add_u32 v3, 16, v3
  v_add_u32 v4, s16, v4
  v_mfma_f32_16x16x4f32 a[0:3], v5, v6, a[0:3]
  s_cbranch_scc1 .Lfour_more

  ; Each lane has four rows of one column, from row 4 * y of the tile on.
  v_lshl_add_u32 v3, workgroup_id_y, 2, workitem_id_y
  v_lshlrev_b32 v3, 2, v3
  v_mul_lo_u32 v3, v3, s14
  v_add_lshl_u32 v3, v3, v2, 2
  s_lshl_b32 s16, s14, 2                                ; bytes in a row of c
  s_nop 4                                               ; the hardware does not wait for the last MFMA
  .irp i, 0, 1, 2, 3
    global_store_dword v3, a\i, s[12:13]
    v_add_u32 v3, s16, v3
  .endr
  s_endpgm
.end_kernel

; wavesmith run matrix-multiply-gfx90a.s --groups 3,2 --group-size 16,4 'f32[32,8]=random(1)' 'f32[8,48]=random(2)' 'f32[32,48]' 48 8
