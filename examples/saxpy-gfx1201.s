; y[i] += alpha * x[i] for every i below n, in work-groups of any size.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

.kernel saxpy(x: ptr, y: ptr, alpha: f32, n: u32)
  .inputs hidden_group_size_x

  s_load_b128 s[4:7], kernarg_ptr, arg.x                ; x and y
  s_load_b64 s[8:9], kernarg_ptr, arg.alpha             ; alpha and n
  s_load_u16 s10, kernarg_ptr, arg.hidden_group_size_x
  s_wait_kmcnt 0
  s_mul_i32 s10, s10, workgroup_id_x
  v_add_nc_u32 v1, s10, workitem_id_x                   ; i
  v_cmpx_gt_u32 s9, v1                                  ; lanes past the end do nothing
  v_lshlrev_b32 v1, 2, v1
  global_load_b32 v2, v1, s[4:5]
  global_load_b32 v3, v1, s[6:7]
  s_wait_loadcnt 0
  v_fmac_f32 v3, s8, v2
  global_store_b32 v1, v3, s[6:7]
  s_endpgm
.end_kernel

; wavesmith run saxpy-gfx1201.s --groups 4 --group-size 64 'f32[256]=arange' 'f32[256]=random' 0.02 250
