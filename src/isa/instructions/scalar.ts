/**
 * Scalar ALU and program control.
 *
 * Beside types, an operand may be one of the immediates of signature.ts, such as `label`,
 * `hwreg` or `waitcnt`. Traits say where control goes: `jump`, `branch` (may fall through), `call` and `end`.
 * `relative` says which operands M0 indexes: `src`, `dst` or `both`; with `two-indices`, M0 has a field for each.
 * A `signed` row extends the sign of a 32-bit literal to 64 bits, where the others extend it with zeros.
 *
 * `waits` lists the counters whose counts the immediate holds, a byte each if there are two. A `nop` idles for one more
 * wait state than its immediate, `padding` is never meant to run, and a `trap` may not come back. A `message` is sent
 * with M0, and a `reply` arrives later, as a load does. A wave `arrives` at a barrier.
 * `banks` and `allocates` change which VGPRs the code names.
 * `pc`, `move`, `add`, `subtract`, `magnitude` and `clears-bit` are the steps by which code makes the address of other code.
 */

export const SOP2 = `
#6  7  8  9 10 11 12
00 00 00 00 00 00  .  s_add_u32          i32 scc <- i32 i32     ; add op=s_add_co_u32
01 01 01 01 01 01  .  s_sub_u32          i32 scc <- i32 i32     ; subtract op=s_sub_co_u32
02 02 02 02 02 02  .  s_add_i32          i32 scc <- i32 i32     ; add op=s_add_co_i32
03 03 03 03 03 03  .  s_sub_i32          i32 scc <- i32 i32     ; subtract op=s_sub_co_i32
04 04 04 04 04 04  .  s_addc_u32         i32 scc <- i32 i32 scc ; add op=s_add_co_ci_u32
05 05 05 05 05 05  .  s_subb_u32         i32 scc <- i32 i32 scc ; subtract op=s_sub_co_ci_u32
06 06 06 06 06 12 12  s_min_{i32,u32}    i32 scc <- i32 i32
08 08 08 08 08 14 14  s_max_{i32,u32}    i32 scc <- i32 i32
0a 0a 0a 0a 0a 30 30  s_cselect_b32      i32 <- i32 i32 scc
0b 0b 0b 0b 0b 31 31  s_cselect_b64      i64 <- i64 i64 scc
0e 0e 0c 0c 0e 16 16  s_and_b32          i32 scc <- i32 i32
0f 0f 0d 0d 0f 17 17  s_and_b64          i64 scc <- i64 i64
10 10 0e 0e 10 18 18  s_or_b32           i32 scc <- i32 i32
11 11 0f 0f 11 19 19  s_or_b64           i64 scc <- i64 i64
12 12 10 10 12 1a 1a  s_xor_b32          i32 scc <- i32 i32
13 13 11 11 13 1b 1b  s_xor_b64          i64 scc <- i64 i64
14 14 12 12 14  .  .  s_andn2_b32        i32 scc <- i32 i32 ; op=s_and_not1_b32
15 15 13 13 15  .  .  s_andn2_b64        i64 scc <- i64 i64 ; op=s_and_not1_b64
16 16 14 14 16  .  .  s_orn2_b32         i32 scc <- i32 i32 ; op=s_or_not1_b32
17 17 15 15 17  .  .  s_orn2_b64         i64 scc <- i64 i64 ; op=s_or_not1_b64
18 18 16 16 18 1c 1c  s_nand_b32         i32 scc <- i32 i32
19 19 17 17 19 1d 1d  s_nand_b64         i64 scc <- i64 i64
1a 1a 18 18 1a 1e 1e  s_nor_b32          i32 scc <- i32 i32
1b 1b 19 19 1b 1f 1f  s_nor_b64          i64 scc <- i64 i64
1c 1c 1a 1a 1c 20 20  s_xnor_b32         i32 scc <- i32 i32
1d 1d 1b 1b 1d 21 21  s_xnor_b64         i64 scc <- i64 i64
1e 1e 1c 1c 1e 08 08  s_lshl_b32         i32 scc <- i32 i32
1f 1f 1d 1d 1f 09 09  s_lshl_b64         i64 scc <- i64 i32
20 20 1e 1e 20 0a 0a  s_lshr_b32         i32 scc <- i32 i32
21 21 1f 1f 21 0b 0b  s_lshr_b64         i64 scc <- i64 i32
22 22 20 20 22 0c 0c  s_ashr_i32         i32 scc <- i32 i32
23 23 21 21 23 0d 0d  s_ashr_i64         i64 scc <- i64 i32 ; signed
24 24 22 22 24 2a 2a  s_bfm_b32          i32 <- i32 i32
25 25 23 23 25 2b 2b  s_bfm_b64          i64 <- i32 i32
26 26 24 24 26 2c 2c  s_mul_i32          i32 <- i32 i32
27 27 25 25 27 26 26  s_bfe_{u32,i32}    i32 scc <- i32 i32
29 29 27 27 29 28 28  s_bfe_u64          i64 scc <- i64 i32
2a 2a 28 28 2a 29 29  s_bfe_i64          i64 scc <- i64 i32 ; signed
2b 2b 29 29  .  .  .  s_cbranch_g_fork   <- si:i64 si:i64       ; jump
2c 2c 2a 2a 2c 06 06  s_absdiff_i32      i32 scc <- i32 i32
 .  . 2b 2b  .  .  .  s_rfe_restore_b64  <- i64 i32             ; rfe jump
 .  .  . 2c 35 2d 2d  s_mul_hi_{u32,i32} i32 <- i32 i32
 .  .  . 2e 2e 0e 0e  s_{lshl1,lshl2,lshl3,lshl4}_add_u32 i32 scc <- i32 i32
 .  .  . 32 32 32 32  s_pack_{ll,lh,hh}_b32_b16 i32 <- i32 i32
 .  .  .  .  . 22 22  s_and_not1_b32     i32 scc <- i32 i32
 .  .  .  .  . 23 23  s_and_not1_b64     i64 scc <- i64 i64
 .  .  .  .  . 24 24  s_or_not1_b32      i32 scc <- i32 i32
 .  .  .  .  . 25 25  s_or_not1_b64      i64 scc <- i64 i64
 .  .  .  .  . 35 35  s_pack_hl_b32_b16  i32 <- i32 i32
 .  .  .  .  . 40 40  s_{add,sub}_f32    f32 <- f32 f32         ; @salu-float
 .  .  .  .  . 42  .  s_{min,max}_f32    f32 <- f32 f32         ; @salu-float
 .  .  .  .  . 44 44  s_mul_f32          f32 <- f32 f32         ; @salu-float
 .  .  .  .  . 45 45  s_fmaak_f32        f32 <- f32 f32 k32     ; @salu-float
 .  .  .  .  . 46 46  s_fmamk_f32        f32 <- f32 k32 f32     ; @salu-float
 .  .  .  .  . 47 47  s_fmac_f32         +f32 <- f32 f32        ; @salu-float
 .  .  .  .  . 48 48  s_cvt_pk_rtz_f16_f32 v2f16 <- f32 f32     ; @salu-float
 .  .  .  .  . 49 49  s_{add,sub}_f16    f16 <- f16 f16         ; @salu-float
 .  .  .  .  . 4b  .  s_{min,max}_f16    f16 <- f16 f16         ; @salu-float
 .  .  .  .  . 4d 4d  s_mul_f16          f16 <- f16 f16         ; @salu-float
 .  .  .  .  . 4e 4e  s_fmac_f16         +f16 <- f16 f16        ; @salu-float
 .  .  .  .  .  . 00  s_add_co_u32       i32 scc <- i32 i32     ; add
 .  .  .  .  .  . 01  s_sub_co_u32       i32 scc <- i32 i32     ; subtract
 .  .  .  .  .  . 02  s_add_co_i32       i32 scc <- i32 i32     ; add
 .  .  .  .  .  . 03  s_sub_co_i32       i32 scc <- i32 i32     ; subtract
 .  .  .  .  .  . 04  s_add_co_ci_u32    i32 scc <- i32 i32 scc ; add
 .  .  .  .  .  . 05  s_sub_co_ci_u32    i32 scc <- i32 i32 scc ; subtract
 .  .  .  .  .  . 42  s_{min,max}_num_f32 f32 <- f32 f32
 .  .  .  .  .  . 4b  s_{min,max}_num_f16 f16 <- f16 f16
 .  .  .  .  .  . 4f  s_{minimum,maximum}_f32 f32 <- f32 f32
 .  .  .  .  .  . 51  s_{minimum,maximum}_f16 f16 <- f16 f16
 .  .  .  .  .  . 53  s_add_nc_u64       i64 <- i64 i64         ; add
 .  .  .  .  .  . 54  s_sub_nc_u64       i64 <- i64 i64         ; subtract
 .  .  .  .  .  . 55  s_mul_u64          i64 <- i64 i64
`;

export const SOP1 = `
#6  7  8  9 10 11 12
03 03 00 00 03 00 00  s_mov_b32               i32 <- i32     ; move
04 04 01 01 04 01 01  s_mov_b64               i64 <- i64     ; move
05 05 02 02 05 02 02  s_cmov_b32              ~i32 <- i32 scc
06 06 03 03 06 03 03  s_cmov_b64              ~i64 <- i64 scc
07 07 04 04 07 1e 1e  s_not_b32               i32 scc <- i32
08 08 05 05 08 1f 1f  s_not_b64               i64 scc <- i64
09 09 06 06 09 1c 1c  s_wqm_b32               i32 scc <- i32
0a 0a 07 07 0a 1d 1d  s_wqm_b64               i64 scc <- i64
0b 0b 08 08 0b 04 04  s_brev_b32              i32 <- i32
0c 0c 09 09 0c 05 05  s_brev_b64              i64 <- i64
0d 0d 0a 0a 0d 16 16  s_bcnt0_i32_b32         i32 scc <- i32
0e 0e 0b 0b 0e 17 17  s_bcnt0_i32_b64         i32 scc <- i64
0f 0f 0c 0c 0f 18 18  s_bcnt1_i32_b32         i32 scc <- i32
10 10 0d 0d 10 19 19  s_bcnt1_i32_b64         i32 scc <- i64
11 11 0e 0e 11  .  .  s_ff0_i32_b32           i32 <- i32
12 12 0f 0f 12  .  .  s_ff0_i32_b64           i32 <- i64
13 13 10 10 13  .  .  s_ff1_i32_b32           i32 <- i32 ; op=s_ctz_i32_b32
14 14 11 11 14  .  .  s_ff1_i32_b64           i32 <- i64 ; op=s_ctz_i32_b64
15 15 12 12 15  .  .  s_flbit_i32_b32         i32 <- i32 ; op=s_clz_i32_u32
16 16 13 13 16  .  .  s_flbit_i32_b64         i32 <- i64 ; op=s_clz_i32_u64
17 17 14 14 17  .  .  s_flbit_i32             i32 <- i32 ; op=s_cls_i32
18 18 15 15 18  .  .  s_flbit_i32_i64         i32 <- i64 ; signed op=s_cls_i32_i64
19 19 16 16 19 0e 0e  s_sext_i32_{i8,i16}     i32 <- i32
1b 1b 18 18 1b 10 10  s_bitset0_b32           +i32 <- i32    ; clears-bit
1c 1c 19 19 1c 11 11  s_bitset0_b64           +i64 <- i32
1d 1d 1a 1a 1d 12 12  s_bitset1_b32           +i32 <- i32
1e 1e 1b 1b 1e 13 13  s_bitset1_b64           +i64 <- i32
1f 1f 1c 1c 1f 47 47  s_getpc_b64             i64 <-         ; pc op=s_get_pc_i64 @!gfx1250
20 20 1d 1d 20 48 48  s_setpc_b64             <- r:i64       ; jump op=s_set_pc_i64 @!gfx1250
21 21 1e 1e 21 49 49  s_swappc_b64            i64 <- i64     ; call op=s_swap_pc_i64 @!gfx1250
22 22 1f 1f 22 4a 4a  s_rfe_b64               <- r:i64       ; rfe jump op=s_rfe_i64 @!gfx1250
24 24 20 20 24 21 21  s_and_saveexec_b64      i64 exec scc <- i64 exec
25 25 21 21 25 23 23  s_or_saveexec_b64       i64 exec scc <- i64 exec
26 26 22 22 26 25 25  s_xor_saveexec_b64      i64 exec scc <- i64 exec
27 27 23 23 27  .  .  s_{andn2,orn2}_saveexec_b64 i64 exec scc <- i64 exec ; op=s_{and,or}_not1_saveexec_b64
29 29 25 25 29 27 27  s_nand_saveexec_b64     i64 exec scc <- i64 exec
2a 2a 26 26 2a 29 29  s_nor_saveexec_b64      i64 exec scc <- i64 exec
2b 2b 27 27 2b 2b 2b  s_xnor_saveexec_b64     i64 exec scc <- i64 exec
2c 2c 28 28 2c 1a 1a  s_quadmask_b32          i32 scc <- i32
2d 2d 29 29 2d 1b 1b  s_quadmask_b64          i64 scc <- i64
2e 2e 2a 2a 2e 40 40  s_movrels_b32           i32 <- s:i32 m0 ; relative=src
2f 2f 2b 2b 2f 41 41  s_movrels_b64           i64 <- r:i64 m0 ; relative=src
30 30 2c 2c 30 42 42  s_movreld_b32           i32 <- i32 m0  ; relative=dst
31 31 2d 2d 31 43 43  s_movreld_b64           i64 <- i64 m0  ; relative=dst
32 32 2e 2e  .  .  .  s_cbranch_join          <- s:i32       ; jump
34 34 30 30 34 15 15  s_abs_i32               i32 scc <- i32 ; magnitude
 .  . 32 32  .  .  .  s_set_gpr_idx_idx       ~m0 <- i32
 .  .  . 33 37  .  .  s_{andn1,orn1}_saveexec_b64 i64 exec scc <- i64 exec ; op=s_{and,or}_not0_saveexec_b64
 .  .  . 35 39  .  .  s_{andn1,andn2}_wrexec_b64 i64 exec scc <- i64 exec ; op=s_and_{not0,not1}_wrexec_b64
 .  .  . 37 3b 14 14  s_bitreplicate_b64_b32  i64 <- i32
 .  .  .  . 3c 20 20  s_and_saveexec_b32      i32 exec scc <- i32 exec
 .  .  .  . 3d 22 22  s_or_saveexec_b32       i32 exec scc <- i32 exec
 .  .  .  . 3e 24 24  s_xor_saveexec_b32      i32 exec scc <- i32 exec
 .  .  .  . 3f  .  .  s_{andn2,orn2}_saveexec_b32 i32 exec scc <- i32 exec ; op=s_{and,or}_not1_saveexec_b32
 .  .  .  . 41 26 26  s_nand_saveexec_b32     i32 exec scc <- i32 exec
 .  .  .  . 42 28 28  s_nor_saveexec_b32      i32 exec scc <- i32 exec
 .  .  .  . 43 2a 2a  s_xnor_saveexec_b32     i32 exec scc <- i32 exec
 .  .  .  . 44  .  .  s_{andn1,orn1}_saveexec_b32 i32 exec scc <- i32 exec ; op=s_{and,or}_not0_saveexec_b32
 .  .  .  . 46  .  .  s_{andn1,andn2}_wrexec_b32 i32 exec scc <- i32 exec ; op=s_and_{not0,not1}_wrexec_b32
 .  .  .  . 49 44 44  s_movrelsd_2_b32        i32 <- i32 m0  ; two-indices relative=both
 .  .  .  .  . 08 08  s_ctz_i32_b32           i32 <- i32
 .  .  .  .  . 09 09  s_ctz_i32_b64           i32 <- i64
 .  .  .  .  . 0a 0a  s_clz_i32_u32           i32 <- i32
 .  .  .  .  . 0b 0b  s_clz_i32_u64           i32 <- i64
 .  .  .  .  . 0c 0c  s_cls_i32               i32 <- i32
 .  .  .  .  . 0d 0d  s_cls_i32_i64           i32 <- i64 ; signed
 .  .  .  .  . 2c 2c  s_and_not0_saveexec_b32 i32 exec scc <- i32 exec
 .  .  .  .  . 2d 2d  s_and_not0_saveexec_b64 i64 exec scc <- i64 exec
 .  .  .  .  . 2e 2e  s_or_not0_saveexec_b32  i32 exec scc <- i32 exec
 .  .  .  .  . 2f 2f  s_or_not0_saveexec_b64  i64 exec scc <- i64 exec
 .  .  .  .  . 30 30  s_and_not1_saveexec_b32 i32 exec scc <- i32 exec
 .  .  .  .  . 31 31  s_and_not1_saveexec_b64 i64 exec scc <- i64 exec
 .  .  .  .  . 32 32  s_or_not1_saveexec_b32  i32 exec scc <- i32 exec
 .  .  .  .  . 33 33  s_or_not1_saveexec_b64  i64 exec scc <- i64 exec
 .  .  .  .  . 34 34  s_and_not0_wrexec_b32   i32 exec scc <- i32 exec
 .  .  .  .  . 35 35  s_and_not0_wrexec_b64   i64 exec scc <- i64 exec
 .  .  .  .  . 36 36  s_and_not1_wrexec_b32   i32 exec scc <- i32 exec
 .  .  .  .  . 37 37  s_and_not1_wrexec_b64   i64 exec scc <- i64 exec
 .  .  .  .  . 4c 4c  s_sendmsg_rtn_b32       i32 <- sendmsg ; reply
 .  .  .  .  . 4d 4d  s_sendmsg_rtn_b64       i64 <- sendmsg ; reply
 .  .  .  .  . 60 60  s_{ceil,floor,trunc,rndne}_f32 f32 <- f32 ; @salu-float
 .  .  .  .  . 64 64  s_cvt_f32_{i32,u32}     f32 <- i32     ; @salu-float
 .  .  .  .  . 66 66  s_cvt_{i32,u32}_f32     i32 <- f32     ; @salu-float
 .  .  .  .  . 68 68  s_cvt_f16_f32           f16 <- f32     ; @salu-float
 .  .  .  .  . 69 69  s_cvt_f32_f16           f32 <- sf16    ; @salu-float
 .  .  .  .  . 6a 6a  s_cvt_hi_f32_f16        f32 <- i32     ; @salu-float
 .  .  .  .  . 6b 6b  s_{ceil,floor,trunc,rndne}_f16 f16 <- sf16 ; @salu-float
 .  .  .  .  .  . 06  s_get_shader_cycles_u64 i64 <-         ; @gfx1250
 .  .  .  .  .  . 47  s_get_pc_i64            i64 <-         ; pc @gfx1250
 .  .  .  .  .  . 48  s_set_pc_i64            <- r:i64       ; jump @gfx1250
 .  .  .  .  .  . 49  s_swap_pc_i64           i64 <- i64     ; call @gfx1250
 .  .  .  .  .  . 4a  s_rfe_i64               <- r:i64       ; rfe jump @gfx1250
 .  .  .  .  .  . 4b  s_add_pc_i64            <- i64         ; add jump signed @gfx1250
 .  .  .  .  .  . 4e  s_barrier_signal        <- barrier ; arrives
 .  .  .  .  .  . 4f  s_barrier_signal_isfirst scc <- barrier ; arrives reply
 .  .  .  .  .  . 50  s_get_barrier_state     i32 <- barrier ; reply
 .  .  .  .  .  . 51  s_barrier_init          <- barrier m0
 .  .  .  .  .  . 52  s_barrier_join          <- barrier
 .  .  .  .  .  . 53  s_alloc_vgpr            scc <- i32     ; allocates
 .  .  .  .  .  . 57  s_wakeup_barrier        <- barrier     ; @gfx1250
 .  .  .  .  .  . 58  s_sleep_var             <- i32
`;

export const SOPC = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  s_cmp_{eq,lg,gt,ge,lt,le}_i32             scc <- i32 i32
06 06 06 06 06 06 06  s_cmp_{eq,lg,gt,ge,lt,le}_u32             scc <- i32 i32
0c 0c 0c 0c 0c 0c 0c  s_{bitcmp0,bitcmp1}_b32                   scc <- i32 i32
0e 0e 0e 0e 0e 0e 0e  s_{bitcmp0,bitcmp1}_b64                   scc <- i64 i32
10 10 10 10  .  .  .  s_setvskip                                <- i32 i32        ; vskip
 .  . 11 11  .  .  .  s_set_gpr_idx_on                          ~m0 <- i32 gpr_idx ; relative
 .  . 12 12 12 10 10  s_cmp_{eq,lg}_u64                         scc <- i64 i64
 .  .  .  .  . 41 41  s_cmp_{lt,eq,le,gt,lg,ge,o,u,nge,nlg}_f32 scc <- f32 f32    ; @salu-float
 .  .  .  .  . 4b 4b  s_cmp_{ngt,nle,neq,nlt}_f32               scc <- f32 f32    ; @salu-float
 .  .  .  .  . 51 51  s_cmp_{lt,eq,le,gt,lg,ge,o,u,nge,nlg}_f16 scc <- sf16 sf16  ; @salu-float
 .  .  .  .  . 5b 5b  s_cmp_{ngt,nle,neq,nlt}_f16               scc <- sf16 sf16  ; @salu-float
`;

export const SOPK = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  s_movk_i32                   i32 <- simm16   ; move
02 02 01 01 02 02 02  s_cmovk_i32                  ~i32 <- simm16 scc
03 03 02 02 03 03  .  s_cmpk_{eq,lg,gt,ge,lt,le}_i32 scc <- i32 simm16
09 09 08 08 09 09  .  s_cmpk_{eq,lg,gt,ge,lt,le}_u32 scc <- i32 u16
0f 0f 0e 0e 0f 0f  .  s_addk_i32                   +i32 scc <- simm16 ; op=s_addk_co_i32
10 10 0f 0f 10 10 10  s_mulk_i32                   +i32 <- simm16
11 11 10 10  .  .  .  s_cbranch_i_fork             <- i64 label   ; branch
12 12 11 11 12 11 11  s_getreg_b32                 i32 <- hwreg
13 13 12 12 13 12 12  s_setreg_b32                 <- hwreg i32
15 15 14 14 15 13 13  s_setreg_imm32_b32           <- hwreg k32
 .  .  . 15 16 14 14  s_call_b64                   i64 <- label   ; call op=s_call_i64 @!gfx1250
 .  .  .  . 01 01 01  s_version                    <- version
 .  .  .  . 17  .  .  s_waitcnt_vscnt              <- i32 hex16   ; waits=vscnt
 .  .  .  . 18  .  .  s_waitcnt_vmcnt              <- i32 hex16   ; waits=vmcnt
 .  .  .  . 19  .  .  s_waitcnt_expcnt             <- i32 hex16   ; waits=expcnt
 .  .  .  . 1a  .  .  s_waitcnt_lgkmcnt            <- i32 hex16   ; waits=lgkmcnt
 .  .  .  .  . 18  .  s_waitcnt_vscnt              <- n:i32 hex16 ; waits=vscnt
 .  .  .  .  . 19  .  s_waitcnt_vmcnt              <- n:i32 hex16 ; waits=vmcnt
 .  .  .  .  . 1a  .  s_waitcnt_expcnt             <- n:i32 hex16 ; waits=expcnt
 .  .  .  .  . 1b  .  s_waitcnt_lgkmcnt            <- n:i32 hex16 ; waits=lgkmcnt
 .  .  .  . 1b 16  .  s_subvector_loop_{begin,end} +i32 exec <- label exec ; branch
 .  .  .  .  .  . 0f  s_addk_co_i32                +i32 scc <- simm16
 .  .  .  .  .  . 14  s_call_i64                   i64 <- label   ; call @gfx1250
`;

export const SOPP = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  s_nop                    <- imm       ; nop
01 01 01 01 01 30 30  s_endpgm                 <- imm?      ; end
02 02 02 02 02 20 20  s_branch                 <- label     ; jump
 .  . 03 03 03 34 34  s_wakeup                 <-
04 04 04 04 04 21 21  s_cbranch_{scc0,scc1}    <- label scc ; branch
06 06 06 06 06 23 23  s_cbranch_{vccz,vccnz}   <- label vcc ; branch
08 08 08 08 08 25 25  s_cbranch_{execz,execnz} <- label exec ; branch
0a 0a 0a 0a 0a 3d  .  s_barrier                <- ; arrives
0b 0b 0b 0b 0b 01 01  s_setkill                <- imm       ; @!gfx1250
0c 0c 0c 0c 0c 09 09  s_waitcnt                <- waitcnt   ; @!gfx1250
0d 0d 0d 0d 0d 02 02  s_sethalt                <- imm       ; trap
0e 0e 0e 0e 0e 03 03  s_sleep                  <- imm
0f 0f 0f 0f 0f 35 35  s_setprio                <- imm
10 10 10 10 10 36 36  s_sendmsg                <- sendmsg m0 ; message
11 11 11 11 11 37 37  s_sendmsghalt            <- sendmsg m0 ; message
12 12 12 12 12 10 10  s_trap                   <- imm       ; trap
13 13 13 13 13 3c 3c  s_icache_inv             <-
14 14 14 14 14 38 38  s_incperflevel           <- imm
15 15 15 15 15 39 39  s_decperflevel           <- imm
16 16 16 16 16 3a 3a  s_ttracedata             <- m0        ; message
17 17 17 17 17 27  .  s_cbranch_{cdbgsys,cdbguser} <- label ; branch
19 19 19 19 19 29  .  s_cbranch_cdbgsys_{or,and}_user <- label ; branch
 .  . 1b 1b 1b 31 31  s_endpgm_saved           <-           ; handler end
 .  . 1c 1c  .  .  .  s_set_gpr_idx_off        <-
 .  . 1d 1d  .  .  .  s_set_gpr_idx_mode       ~m0 <- gpr_idx
 .  .  . 1e 1e 32  .  s_endpgm_ordered_ps_done <-           ; graphics end
 .  .  .  . 1f 1f 1f  s_code_end               <-           ; padding end
 .  .  .  . 20  .  .  s_inst_prefetch          <- hex16 ; op=s_set_inst_prefetch_distance
 .  .  .  . 21 05 05  s_clause                 <- hex16
 .  .  .  . 22 0a 0a  s_wait_idle              <-           ; waits=all
 .  .  .  . 23 08  .  s_waitcnt_depctr         <- depctr ; op=s_wait_alu
 .  .  .  . 24 11 11  s_round_mode             <- hex16
 .  .  .  . 25 12 12  s_denorm_mode            <- imm
 .  .  .  . 28 3b 3b  s_ttracedata_imm         <- hex16
 .  .  .  .  . 04  .  s_set_inst_prefetch_distance <- hex16
 .  .  .  .  . 07 07  s_delay_alu              <- delay
 .  .  .  .  . 0b 0b  s_wait_event             <- hex16     ; @!gfx1250
 .  .  .  .  .  . 04  s_monitor_sleep          <- imm       ; @gfx1250
 .  .  .  .  .  . 06  s_set_vgpr_msb           <- imm       ; banks @gfx1250
 .  .  .  .  .  . 08  s_wait_alu               <- depctr
 .  .  .  .  .  . 14  s_barrier_wait           <- imm
 .  .  .  .  .  . 15  s_barrier_leave          <-
 .  .  .  .  .  . 3e  s_setprio_inc_wg         <- imm       ; @gfx1250
 .  .  .  .  .  . 40  s_wait_loadcnt           <- hex16     ; waits=loadcnt
 .  .  .  .  .  . 41  s_wait_storecnt          <- hex16     ; waits=storecnt
 .  .  .  .  .  . 42  s_wait_samplecnt         <- hex16     ; waits=samplecnt @!gfx1250
 .  .  .  .  .  . 43  s_wait_bvhcnt            <- hex16     ; waits=bvhcnt @!gfx1250
 .  .  .  .  .  . 44  s_wait_expcnt            <- hex16     ; waits=expcnt @!gfx1250
 .  .  .  .  .  . 45  s_wait_xcnt              <- hex16     ; @gfx1250
 .  .  .  .  .  . 46  s_wait_dscnt             <- hex16     ; waits=dscnt
 .  .  .  .  .  . 47  s_wait_kmcnt             <- hex16     ; waits=kmcnt
 .  .  .  .  .  . 48  s_wait_loadcnt_dscnt     <- hex16     ; waits=loadcnt,dscnt
 .  .  .  .  .  . 49  s_wait_storecnt_dscnt    <- hex16     ; waits=storecnt,dscnt
 .  .  .  .  .  . 4a  s_wait_asynccnt          <- hex16     ; waits=asynccnt @gfx1250
 .  .  .  .  .  . 4b  s_wait_tensorcnt         <- hex16     ; waits=tensorcnt @gfx1250
`;
