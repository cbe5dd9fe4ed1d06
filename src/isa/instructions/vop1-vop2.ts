/** Vector ALU instructions with a 32-bit encoding. codec/forms/vector/vector.ts describes the traits. */

export const VOP1 = `
#6  7  8  9 10 11 12
00 00 00 00 00  .  .  v_nop                    <-
 .  .  .  .  . 00 00  v_nop                    <-              ; no-dpp
01 01 01 01 01 01 01  v_mov_b32                i32 <- i32
02 02 02 02 02 02 02  v_readfirstlane_b32      s:i32 <- vd:i32 ; lane e32-only
03 03 03 03 03 03 03  v_cvt_i32_f64            i32 <- f64      ; omod
04 04  .  . 04 04 04  v_cvt_f64_i32            f64 <- i32
 .  . 04 04  .  .  .  v_cvt_f64_i32            f64 <- i32      ; dpp
05 05 05 05 05 05 05  v_cvt_f32_{i32,u32}      f32 <- i32
07 07 07 07 07 07 07  v_cvt_{u32,i32}_f32      i32 <- f32      ; omod
0a 0a 0a 0a 0a 0a 0a  v_cvt_f16_f32            f16 <- f32
0b 0b 0b 0b 0b 0b 0b  v_cvt_f32_f16            f32 <- f16
0c 0c 0c 0c 0c  .  .  v_cvt_{rpi,flr}_i32_f32  i32 <- f32 ; op=v_cvt_{nearest,floor}_i32_f32
0e 0e 0e 0e 0e 0e 0e  v_cvt_off_f32_i4         f32 <- i32
0f 0f 0f 0f 0f 0f 0f  v_cvt_f32_f64            f32 <- f64
10 10  .  . 10 10 10  v_cvt_f64_f32            f64 <- f32
 .  . 10 10  .  .  .  v_cvt_f64_f32            f64 <- f32      ; dpp
11 11 11 11 11 11 11  v_cvt_f32_{ubyte0,ubyte1,ubyte2,ubyte3} f32 <- i32
15 15 15 15 15 15 15  v_cvt_u32_f64            i32 <- f64      ; omod
16 16  .  . 16 16 16  v_cvt_f64_u32            f64 <- i32
 .  . 16 16  .  .  .  v_cvt_f64_u32            f64 <- i32      ; dpp
 . 17 17 17 17 17 17  v_{trunc,ceil,rndne,floor}_f64 f64 <- f64
20 20 1b 1b 20 20 20  v_{fract,trunc,ceil,rndne,floor}_f32 f32 <- f32
25 25 20 20 25 25 25  v_exp_f32                f32 <- f32      ; trans
27 27 21 21 27 27 27  v_log_f32                f32 <- f32      ; trans
2a 2a 22 22 2a 2a 2a  v_rcp_{f32,iflag_f32}    f32 <- f32      ; trans
2e 2e 24 24 2e 2e 2e  v_rsq_f32                f32 <- f32      ; trans
2f 2f 25 25 2f 2f  .  v_rcp_f64                f64 <- f64      ; trans
 .  .  .  .  .  . 2f  v_rcp_f64                f64 <- f64      ; trans no-dpp
31 31 26 26 31 31  .  v_rsq_f64                f64 <- f64      ; trans
 .  .  .  .  .  . 31  v_rsq_f64                f64 <- f64      ; trans no-dpp
33 33 27 27 33 33 33  v_sqrt_f32               f32 <- f32      ; trans
34 34 28 28 34 34  .  v_sqrt_f64               f64 <- f64      ; trans
 .  .  .  .  .  . 34  v_sqrt_f64               f64 <- f64      ; trans no-dpp
35 35 29 29 35 35 35  v_{sin,cos}_f32          f32 <- f32      ; trans
37 37 2b 2b 37 37 37  v_{not,bfrev}_b32        i32 <- i32
39 39 2d 2d 39  .  .  v_ffbh_u32               i32 <- i32 ; op=v_clz_i32_u32
3a 3a 2e 2e 3a  .  .  v_ffbl_b32               i32 <- i32 ; op=v_ctz_i32_b32
3b 3b 2f 2f 3b  .  .  v_ffbh_i32               i32 <- i32 ; op=v_cls_i32
3c 3c 30 30 3c 3c 3c  v_frexp_exp_i32_f64      i32 <- f64      ; omod
3d 3d 31 31 3d 3d 3d  v_{frexp_mant,fract}_f64 f64 <- f64
3f 3f 33 33 3f 3f 3f  v_frexp_exp_i32_f32      i32 <- f32
40 40 34 34 40 40 40  v_frexp_mant_f32         f32 <- f32
41 41 35 35 41  .  .  v_clrexcp                <-              ; no-dpp no-sdwa
 .  .  . 37  .  .  .  v_screen_partition_4se_b32 i32 <- i32 ; graphics
 .  .  . 38  .  . 1d  v_mov_b64                i64 <- i64      ; @cdna3 @gfx1250
 .  . 39 39 50 50 50  v_cvt_f16_{u16,i16}      f16 <- i16
 .  . 3b 3b 52 52 52  v_cvt_{u16,i16}_f16      i16 <- f16      ; omod
 .  . 3d 3d 54 54 54  v_{rcp,sqrt,rsq,log,exp}_f16 f16 <- f16  ; trans
 .  . 42 42 59 59 59  v_frexp_mant_f16         f16 <- f16
 .  . 43 43 5a 5a 5a  v_frexp_exp_i16_f16      i16 <- f16      ; omod
 .  . 44 44 5b 5b 5b  v_{floor,ceil,trunc,rndne,fract}_f16 f16 <- f16
 .  . 49 49 60 60 60  v_{sin,cos}_f16          f16 <- f16      ; trans
 . 46 4b 4b  .  .  .  v_exp_legacy_f32         f32 <- f32      ; trans
 . 45 4c 4c  .  .  .  v_log_legacy_f32         f32 <- f32      ; trans
 .  .  . 4d 63 63 63  v_cvt_norm_{i16,u16}_f16 i16 <- f16      ; omod
 .  .  . 4f 62 62 62  v_sat_pk_u8_i16          i16 <- i32 ; clears-half
 .  .  . 51 65 65 65  v_swap_b32               +i32 <- +v:i32  ; e32-only
 .  .  . 52  .  .  .  v_accvgpr_mov_b32        a:i32 <- a:i32  ; e32-only @cdna2
 .  .  . 54  .  .  .  v_cvt_f32_{fp8,bf8}      f32 <- i32/plain ; no-dst_sel @fp8
 .  .  . 56  .  .  .  v_cvt_pk_f32_{fp8,bf8}   v2f32 <- i32/plain ; sdwa no-dst_sel @fp8
 .  .  . 58  .  . 4b  v_prng_b32               i32 <- i32      ; @cdna4 @gfx1250
 .  .  . 59  .  . 49  v_permlane16_swap_b32    +i32 <- +v:i32 ; swaps-lanes no-dpp lane-controls no-sdwa @cdna4 @gfx1250
 .  .  . 5a  .  .  .  v_permlane32_swap_b32    +i32 <- +v:i32  ; swaps-lanes no-dpp no-sdwa lane-controls @cdna4
 .  .  . 5b  .  .  .  v_cvt_f32_bf16           f32 <- bf16     ; @cdna4
 .  . 36  .  .  .  .  v_movreld_b32            i32 <- i32 m0   ; no-dpp no-sdwa relative=dst
 .  . 37  .  .  .  .  v_movrels_b32            i32 <- v:i32 m0 ; no-dpp no-sdwa relative=src
 .  . 38  .  .  .  .  v_movrelsd_b32           i32 <- v:i32 m0 ; no-dpp no-sdwa relative=both
 .  .  .  . 1b 1b 1b  v_pipeflush              <-              ; no-dpp no-sdwa
42 42  .  . 42 42 42  v_movreld_b32            i32 <- i32 m0   ; relative=dst
43 43  .  . 43 43 43  v_movrels_b32            i32 <- v:i32 m0 ; relative=src
44 44  .  . 44 44 44  v_movrelsd_b32           i32 <- v:i32 m0 ; relative=both
 .  .  .  . 48 48 48  v_movrelsd_2_b32         i32 <- v:i32 m0 ; two-indices relative=both
 .  .  .  . 68 68 68  v_swaprel_b32            +i32 <- +v:i32 m0 ; two-indices relative=both e32-only
 .  .  .  .  . 0c 0c  v_cvt_{nearest,floor}_i32_f32 i32 <- f32
 .  .  .  .  . 1c 1c  v_mov_b16                i16 <- i16      ; true16-only
 .  .  .  .  . 39 39  v_clz_i32_u32            i32 <- i32
 .  .  .  .  . 3a 3a  v_ctz_i32_b32            i32 <- i32
 .  .  .  .  . 3b 3b  v_cls_i32                i32 <- i32
 .  .  .  .  . 66 66  v_swap_b16               +i16 <- +v:i16  ; e32-only true16-only
 .  .  .  .  . 67 67  v_permlane64_b32         i32 <- v:i32    ; e32-only
 .  .  .  .  . 69 69  v_not_b16                i16 <- i16
 .  .  .  .  . 6a 6a  v_cvt_{i32_i16,u32_u16}  i32 <- i16
 .  .  .  .  .  . 1e  v_tanh_f32               f32 <- f32      ; trans @gfx1250
 .  .  .  .  .  . 1f  v_tanh_f16               f16 <- f16      ; trans @gfx1250
 .  .  .  .  .  . 4a  v_tanh_bf16              bf16 <- bf16    ; no-clamp no-omod trans @gfx1250
 .  .  .  .  .  . 6c  v_cvt_f32_fp8            f32 <- i32      ; no-omod byte_sel=src @gfx1250
 .  .  .  .  . 6c 6c  v_cvt_f32_fp8            f32 <- i32      ; no-clamp no-omod byte_sel=src @!gfx1250 @gfx1170
 .  .  .  .  . 6d 6d  v_cvt_f32_bf8            f32 <- i32      ; no-clamp no-omod byte_sel=src @gfx1170
 .  .  .  .  . 6e 6e  v_cvt_pk_f32_{fp8,bf8}   v2f32 <- f16/sext ; no-dpp no-clamp no-omod op_sel @gfx1170
 .  .  .  .  .  . 72  v_cvt_f32_bf16           f32 <- bf16     ; no-clamp no-omod op_sel @gfx1250
 .  .  .  .  .  . 73  v_sat_pk4_{i4_i8,u4_u8}  i16 <- i32      ; @gfx1250
 .  .  .  .  .  . 75  v_cvt_pk_f16_{fp8,bf8}   v2f16 <- i16    ; no-suffix no-clamp no-omod op_sel @gfx1250
 .  .  .  .  .  . 77  v_cvt_f16_{fp8,bf8}      f16 <- i32      ; no-clamp no-omod byte_sel=src op_sel=-d @gfx1250
 .  .  .  .  .  . 79  v_{rcp,sqrt,rsq,log,exp,sin,cos}_bf16 bf16 <- bf16 ; no-clamp no-omod trans @gfx1250
26 26  .  .  .  .  .  v_log_clamp_f32          f32 <- f32      ; trans
28 28  .  .  .  .  .  v_rcp_{clamp,legacy}_f32 f32 <- f32      ; trans
2c 2c  .  .  .  .  .  v_rsq_{clamp,legacy}_f32 f32 <- f32      ; trans
30 30  .  .  .  .  .  v_rcp_clamp_f64          f64 <- f64      ; trans
32 32  .  .  .  .  .  v_rsq_clamp_f64          f64 <- f64      ; trans
`;

export const VOP2 = `
#6  7  8  9 10 11 12
00 00 00 00 01 01 01  v_cndmask_b32       i32 <- f32 f32 mask      ; vcc-optional no-clamp
03 03 01 01 03 03 03  v_{add,sub}_f32     f32 <- f32 f32
05 05 03 03 05 05 05  v_subrev_f32        f32 <- f32 f32           ; rev
07 07 04 04 07  .  .  v_mul_legacy_f32    f32 <- f32 f32           ; op=v_mul_dx9_zero_f32 @!cdna2
 .  .  . 04  .  . 17  v_fmac_f64          +f64 <- f64 f64          ; @cdna2 @gfx1250
08 08 05 05 08 08 08  v_mul_f32           f32 <- f32 f32
09 09 06 06 09 09 09  v_mul_i32_i24       i32 <- i32 i32           ; clamp
0a 0a 07 07 0a 0a 0a  v_mul_hi_i32_i24    i32 <- i32 i32
0b 0b 08 08 0b 0b 0b  v_mul_u32_u24       i32 <- i32 i32           ; clamp
0c 0c 09 09 0c 0c 0c  v_mul_hi_u32_u24    i32 <- i32 i32
0f 0f 0a 0a 0f 0f  .  v_{min,max}_f32     f32 <- f32 f32 ; @!gfx1170
11 11 0c 0c 11 11 11  v_{min,max}_i32     i32 <- i32 i32
13 13 0e 0e 13 13 13  v_{min,max}_u32     i32 <- i32 i32
16 16 10 10 16 19 19  v_lshrrev_b32       i32 <- i32 i32           ; rev
18 18 11 11 18 1a 1a  v_ashrrev_i32       i32 <- i32 i32           ; rev
1a 1a 12 12 1a 18 18  v_lshlrev_b32       i32 <- i32 i32           ; rev
1b 1b 13 13 1b 1b 1b  v_{and,or,xor}_b32  i32 <- i32 i32
1f 1f  . 16 1f  .  .  v_mac_f32           +f32 <- f32 f32          ; no-sdwa @!cdna3 @!rdna2
 .  .  . 16  .  .  .  v_dot2c_f32_bf16    +f32 <- v2bf16 v2bf16    ; dot no-sdwa op=v_dot2acc_f32_bf16 @cdna4
20 20 17 17 20  .  .  v_madmk_f32         f32 <- f32 k32 f32       ; e32-only @!cdna3 @!rdna2
 .  .  . 17 2c 2c 2c  v_fmamk_f32         f32 <- f32 k32 f32       ; e32-only @cdna3
21 21 18 18 21  .  .  v_madak_f32         f32 <- f32 f32 k32       ; e32-only @!cdna3 @!rdna2
 .  .  . 18 2d 2d 2d  v_fmaak_f32         f32 <- f32 f32 k32       ; e32-only @cdna3
 .  .  . 19  .  .  .  v_{add,sub}_co_u32  i32 mask <- i32 i32      ; vcc-optional clamp
 .  .  . 1b  .  .  .  v_subrev_co_u32     i32 mask <- i32 i32      ; vcc-optional clamp rev=integer-subtract
 .  .  . 1c  .  .  .  v_{addc,subb}_co_u32 i32 mask <- i32 i32 mask ; clamp op=v_{add,sub}_co_ci_u32
 .  .  . 1e  .  .  .  v_subbrev_co_u32    i32 mask <- i32 i32 mask ; clamp rev=integer-subtract op=v_subrev_co_ci_u32
 .  . 1f 1f 32 32 32  v_{add,sub}_f16     f16 <- f16 f16
 .  . 21 21 34 34 34  v_subrev_f16        f16 <- f16 f16           ; rev
 .  . 22 22 35 35 35  v_mul_f16           f16 <- f16 f16
 .  .  . 23  .  .  .  v_mac_f16           +f16 <- f16 f16          ; no-sdwa keeps-half
 .  . 24 24  .  .  .  v_madmk_f16         f16 <- f16 k16 f16       ; e32-only keeps-half
 .  . 25 25  .  .  .  v_madak_f16         f16 <- f16 f16 k16       ; e32-only keeps-half
 .  . 26 26  .  .  .  v_{add,sub}_u16     i16 <- i16 i16           ; clamp op=v_{add,sub}_nc_u16
 .  . 28 28  .  .  .  v_subrev_u16        i16 <- i16 i16           ; clamp rev=integer-subtract op=v_subrev_nc_u16
 .  . 29 29  .  .  .  v_mul_lo_u16        i16 <- i16 i16
 .  . 2a 2a  .  .  .  v_{lshlrev,lshrrev}_b16 i16 <- i16 i16       ; rev
 .  . 2c 2c  .  .  .  v_ashrrev_i16       i16 <- i16 i16           ; rev
 .  . 2d 2d 39 39  .  v_{max,min}_f16     f16 <- f16 f16 ; @!gfx1170
 .  .  .  .  . 39  .  v_{max,min}_num_f16 f16 <- f16 f16 ; @gfx1170
 .  . 2f 2f  .  .  .  v_max_{u16,i16}     i16 <- i16 i16
 .  . 31 31  .  .  .  v_min_{u16,i16}     i16 <- i16 i16
 .  . 33 33 3b  .  .  v_ldexp_f16         f16 <- f16 f16/plain
 .  .  . 34  .  .  .  v_{add,sub}_u32     i32 <- i32 i32           ; clamp op=v_{add,sub}_nc_u32
 .  .  . 36  .  .  .  v_subrev_u32        i32 <- i32 i32           ; clamp rev=integer-subtract op=v_subrev_nc_u32
 .  .  . 37  .  .  .  v_dot2c_f32_f16     +f32 <- v2f16 v2f16      ; dot no-sdwa op=v_dot2acc_f32_f16 @cdna1
 .  .  . 38  .  .  .  v_dot2c_i32_i16     +i32 <- v2i16 v2i16      ; dot clamp no-sdwa @cdna1
 .  .  . 39  .  .  .  v_dot4c_i32_i8      +i32 <- i32 i32          ; dot clamp no-sdwa @cdna1
 .  .  . 3a  .  .  .  v_dot8c_i32_i4      +i32 <- i32 i32          ; dot clamp no-sdwa @cdna1
 .  .  . 3b 2b 2b 2b  v_fmac_f32          +f32 <- f32 f32          ; no-sdwa @fmac
 .  .  . 3c  .  .  .  v_pk_fmac_f16       +v2f16 <- v2f16 v2f16    ; op_sel @cdna1
 .  .  . 3d 1e 1e 1e  v_xnor_b32          i32 <- i32 i32           ; @fmac
 .  . 16  .  .  .  .  v_mac_f32           +f32 <- f32 f32
 .  . 19  .  .  .  .  v_{add,sub}_u32     i32 mask <- i32 i32      ; clamp op=v_{add,sub}_co_u32
 .  . 1b  .  .  .  .  v_subrev_u32        i32 mask <- i32 i32      ; clamp rev=integer-subtract op=v_subrev_co_u32
28 28 1c  .  .  .  .  v_{addc,subb}_u32   i32 mask <- i32 i32 mask ; clamp op=v_{add,sub}_co_ci_u32
2a 2a 1e  .  .  .  .  v_subbrev_u32       i32 mask <- i32 i32 mask ; clamp rev=integer-subtract op=v_subrev_co_ci_u32
 .  . 23  .  .  .  .  v_mac_f16           +f16 <- f16 f16
 .  .  .  . 00 00 00  v_illegal           <-                       ; all-zeros e32-only
 .  .  .  . 02  .  .  v_dot2c_f32_f16     +f32 <- v2f16 v2f16      ; dot no-e64 no-sdwa op=v_dot2acc_f32_f16 @dot
06 06  .  . 06  .  .  v_mac_legacy_f32    +f32 <- f32 f32          ; no-dpp no-sdwa @!rdna2
 .  .  .  . 06  .  .  v_fmac_legacy_f32   +f32 <- f32 f32          ; no-dpp no-sdwa op=v_fmac_dx9_zero_f32 @rdna2
 .  .  .  . 0d  .  .  v_dot4c_i32_i8      +i32 <- i32 i32          ; dot no-e64 no-sdwa @dot
 .  .  .  . 25 25 25  v_{add,sub}_nc_u32  i32 <- i32 i32           ; clamp
 .  .  .  . 27 27 27  v_subrev_nc_u32     i32 <- i32 i32           ; clamp rev=integer-subtract
 .  .  .  . 28 20 20  v_{add,sub}_co_ci_u32 i32 mask <- i32 i32 mask ; vcc-optional clamp
 .  .  .  . 2a 22 22  v_subrev_co_ci_u32  i32 mask <- i32 i32 mask ; vcc-optional clamp rev=integer-subtract
2f 2f  .  . 2f  .  .  v_cvt_pkrtz_f16_f32 v2f16 <- f32 f32 ; op=v_cvt_pk_rtz_f16_f32
 .  .  .  . 36 36 36  v_fmac_f16          +f16 <- f16 f16          ; no-sdwa
 .  .  .  . 37 37 37  v_fmamk_f16         f16 <- f16 k16 f16       ; e32-only
 .  .  .  . 38 38 38  v_fmaak_f16         f16 <- f16 f16 k16       ; e32-only
 .  .  .  . 3c  .  .  v_pk_fmac_f16       +v2f16 <- v2f16 v2f16    ; no-e64 no-sdwa
 .  .  .  .  . 02  .  v_dot2acc_f32_f16   +f32 <- v2f16 v2f16      ; dot no-e64 @!gfx1170
 .  .  .  .  . 06  .  v_fmac_dx9_zero_f32 +f32 <- f32 f32          ; no-dpp
 .  .  .  .  . 07 07  v_mul_dx9_zero_f32  f32 <- f32 f32
 .  .  .  .  . 2f 2f  v_cvt_pk_rtz_f16_f32 v2f16 <- f32 f32
 .  .  .  .  . 3b 3b  v_ldexp_f16         f16 <- f16 f16/sext
 .  .  .  .  . 3c 3c  v_pk_fmac_f16       +v2f16 <- splatf16 splatf16 ; no-e64 no-dpp
 .  .  .  .  .  . 02  v_add_f64           f64 <- f64 f64
 .  .  .  .  .  . 06  v_mul_f64           f64 <- f64 f64
 .  .  .  .  .  . 0d  v_{min,max}_num_f64 f64 <- f64 f64
 .  .  .  .  . 0f 15  v_{min,max}_num_f32 f32 <- f32 f32 ; @gfx1170
 .  .  .  .  .  . 1f  v_lshlrev_b64       i64 <- i32 i64           ; rev one-scalar
 .  .  .  .  .  . 23  v_fmamk_f64         f64 <- f64 k64 f64       ; e32-only @gfx1250
 .  .  .  .  .  . 24  v_fmaak_f64         f64 <- f64 f64 k64       ; e32-only @gfx1250
 .  .  .  .  .  . 28  v_{add,sub}_nc_u64  i64 <- i64 i64           ; clamp @gfx1250
 .  .  .  .  .  . 2a  v_mul_u64           i64 <- i64 i64           ; no-dpp @gfx1250
 .  .  .  .  .  . 30  v_{min,max}_num_f16 f16 <- f16 f16
01 01  .  .  .  .  .  v_readlane_b32      s:i32 <- vd:i32 si:i32   ; lane=selected e32-only
02 02  .  .  .  .  .  v_writelane_b32     ~i32 <- scd:i32 si:i32   ; lane=selected free-m0 e32-only
0d 0d  .  .  .  .  .  v_{min,max}_legacy_f32 f32 <- f32 f32
15 15  .  .  .  .  .  v_lshr_b32          i32 <- i32 i32
17 17  .  .  .  .  .  v_ashr_i32          i32 <- i32 i32
19 19  .  .  .  .  .  v_lshl_b32          i32 <- i32 i32
1e 1e  .  .  .  .  .  v_bfm_b32           i32 <- i32 i32
22 22  .  .  .  .  .  v_{bcnt,mbcnt_lo,mbcnt_hi}_u32_b32 i32 <- i32 i32
25 25  .  .  .  .  .  v_{add,sub}_i32     i32 mask <- i32 i32 ; op=v_{add,sub}_co_u32
27 27  .  .  .  .  .  v_subrev_i32        i32 mask <- i32 i32      ; rev=integer-subtract op=v_subrev_co_u32
2b 2b  .  .  .  .  .  v_ldexp_f32         f32 <- f32 i32
2c 2c  .  .  .  .  .  v_cvt_pkaccum_u8_f32 ~i32 <- f32 i32
2d 2d  .  .  .  .  .  v_cvt_pknorm_{i16,u16}_f32 v2i16 <- f32 f32 ; op=v_cvt_pk_norm_{i16,u16}_f32
30 30  .  .  .  .  .  v_cvt_pk_{u16_u32,i16_i32} v2i16 <- i32 i32
`;
