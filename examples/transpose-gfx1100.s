; Transposes a matrix of 32-bit elements through LDS, so that reads and writes both run along rows.
; Launch width / 16 by height / 16 work-groups. Both sizes are multiples of 16.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"

TILE = 16
ROW_BYTES = 4 * (TILE + 1)      ; the spare element spreads a column over the LDS banks

.kernel transpose(from: ptr, to: ptr, width: u32, height: u32)
  .inputs workgroup_id_y, workitem_id_y
  .workgroup_size TILE, TILE
  .lds TILE * ROW_BYTES

  s_load_b128 s[4:7], kernarg_ptr, arg.from                 ; from and to
  s_load_b64 s[8:9], kernarg_ptr, arg.width                 ; width and height
  v_mad_u32_u24 v2, workgroup_id_y, TILE, workitem_id_y     ; row
  v_mad_u32_u24 v3, workgroup_id_x, TILE, workitem_id_x     ; column
  s_waitcnt lgkmcnt(0)
  v_mul_lo_u32 v2, v2, s8
  v_add_lshl_u32 v2, v2, v3, 2
  global_load_b32 v4, v2, s[4:5]
  v_mul_u32_u24 v5, ROW_BYTES, workitem_id_y
  v_lshl_add_u32 v5, workitem_id_x, 2, v5
  s_waitcnt vmcnt(0)
  ds_store_b32 v5, v4                                       ; tile[y][x]
  s_waitcnt lgkmcnt(0)
  s_barrier

  v_mul_u32_u24 v5, ROW_BYTES, workitem_id_x
  v_lshl_add_u32 v5, workitem_id_y, 2, v5
  ds_load_b32 v4, v5                                        ; tile[x][y]
  v_mad_u32_u24 v2, workgroup_id_x, TILE, workitem_id_y     ; row of the result
  v_mad_u32_u24 v3, workgroup_id_y, TILE, workitem_id_x     ; and its column
  v_mul_lo_u32 v2, v2, s9
  v_add_lshl_u32 v2, v2, v3, 2
  s_waitcnt lgkmcnt(0)
  global_store_b32 v2, v4, s[6:7]
  s_endpgm
.end_kernel

; wavesmith run transpose-gfx1100.s --groups 4,2 --group-size 16,16 'u32[32,64]=arange' 'u32[64,32]' 64 32
