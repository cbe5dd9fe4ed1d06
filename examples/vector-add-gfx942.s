; c[i] = a[i] + b[i] for every i below n.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.kernel vector_add(a: ptr, b: ptr, c: ptr, n: u32)
  .workgroup_size 256

  s_load_dwordx4 s[4:7], kernarg_ptr, arg.a             ; a and b
  s_load_dwordx2 s[8:9], kernarg_ptr, arg.c
  s_load_dword s10, kernarg_ptr, arg.n
  v_lshl_add_u32 v1, workgroup_id_x, 8, workitem_id_x   ; i
  s_waitcnt lgkmcnt(0)
  v_cmp_gt_u32 vcc, s10, v1
  s_and_b64 exec, exec, vcc                             ; lanes past the end do nothing
  v_lshlrev_b32 v1, 2, v1
  global_load_dword v2, v1, s[4:5]
  global_load_dword v3, v1, s[6:7]
  s_waitcnt vmcnt(0)
  v_add_f32 v2, v2, v3
  global_store_dword v1, v2, s[8:9]
  s_endpgm
.end_kernel

; wavesmith run vector-add-gfx942.s --groups 4 --group-size 256 'f32[1024]=arange' 'f32[1024]=100' 'f32[1024]' 1000
