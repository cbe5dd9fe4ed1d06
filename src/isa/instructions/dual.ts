/**
 * The halves of a dual-issue instruction. Any two make a VOPD, or a VOPD3 where the processor has it.
 *
 * VOPD has only four bits for the first opcode. `vopd3` rows need that encoding and `no-vopd3` rows cannot have it;
 * `first` and `second` rows stand only in that place. As in LLVM, a `vopd3-first` row prefers the longer encoding,
 * and there the banks of an `any-banks` row are not checked.
 */

export const VOPD = `
#6  7  8  9 10 11 12
 .  .  .  .  . 00 00  v_dual_fmac_f32                 +f32 <- f32 f32 ; op=v_fmac_f32
 .  .  .  .  . 01 01  v_dual_fmaak_f32                f32 <- f32 f32 k32 ; no-vopd3 op=v_fmaak_f32
 .  .  .  .  . 02 02  v_dual_fmamk_f32                f32 <- f32 k32 f32 ; no-vopd3 op=v_fmamk_f32
 .  .  .  .  . 03 03  v_dual_{mul,add,sub,subrev}_f32 f32 <- f32 f32 ; op=v_{mul,add,sub,subrev}_f32
 .  .  .  .  . 07 07  v_dual_mul_dx9_zero_f32         f32 <- f32 f32 ; op=v_mul_dx9_zero_f32
 .  .  .  .  . 08 08  v_dual_mov_b32                  i32 <- i32         ; move op=v_mov_b32
 .  .  .  .  . 09 09  v_dual_cndmask_b32              i32 <- f32 f32 mask ; op=v_cndmask_b32
 .  .  .  .  . 0a  .  v_dual_{max,min}_f32            f32 <- f32 f32 ; op=v_{max,min}_f32 @!gfx1170
 .  .  .  .  . 0a 0a  v_dual_{max,min}_num_f32        f32 <- f32 f32 ; op=v_{max,min}_num_f32 @gfx1170
 .  .  .  .  . 0c 0c  v_dual_dot2acc_f32_f16          +f32 <- v2f16 v2f16 ; op=v_dot2acc_f32_f16
 .  .  .  .  . 0d 0d  v_dual_dot2acc_f32_bf16         +f32 <- v2bf16 v2bf16 ; vopd3-first any-banks op=v_dot2acc_f32_bf16
 .  .  .  .  . 10 10  v_dual_{add_nc_u32,lshlrev_b32} i32 <- i32 i32 ; op=v_{add_nc_u32,lshlrev_b32}
 .  .  .  .  . 12 12  v_dual_and_b32                  i32 <- i32 i32     ; no-vopd3 op=v_and_b32 @!gfx1250
 .  .  .  .  .  . 12  v_dual_bitop2_b32               i32 <- i32 i32     ; vopd3 second bitop3 op=v_bitop2_b32 @gfx1250
 .  .  .  .  .  . 13  v_dual_fma_f32                  f32 <- f32 f32 f32 ; vopd3 op=v_fma_f32 @gfx1250
 .  .  .  .  .  . 14  v_dual_{sub_nc_u32,lshrrev_b32} i32 <- i32 i32     ; op=v_{sub_nc_u32,lshrrev_b32} @gfx1250
 .  .  .  .  .  . 16  v_dual_ashrrev_i32              i32 <- i32 i32     ; op=v_ashrrev_i32 @gfx1250
 .  .  .  .  .  . 17  v_dual_{max,min}_i32            i32 <- i32 i32     ; second op=v_{max,min}_i32 @gfx1250
 .  .  .  .  .  . 20  v_dual_fma_f64                  f64 <- f64 f64 f64 ; vopd3 first op=v_fma_f64 @gfx1250
 .  .  .  .  .  . 21  v_dual_{add,mul,max_num,min_num}_f64 f64 <- f64 f64 ; vopd3 first op=v_{add,mul,max_num,min_num}_f64 @gfx1250
`;
