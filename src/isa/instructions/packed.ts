/**
 * Packed arithmetic and dot products.
 *
 * Sources take `op_sel`, `op_sel_hi`, `neg_lo` and `neg_hi` unless a trait says otherwise. In a `mix`, each source is
 * a half or a whole float, and takes the usual `-x` and `|x|`. A `prefix` is also the first half of a scaled product.
 */

export const VOP3P = `
#6  7  8  9 10 11 12
 .  .  . 00 00 00 00  v_pk_mad_i16                    v2i16 <- v2i16 v2i16 v2i16
 .  .  . 01 01 01 01  v_pk_mul_lo_u16                 v2i16 <- v2i16 v2i16
 .  .  . 02 02 02 02  v_pk_{add,sub}_i16              v2i16 <- v2i16 v2i16
 .  .  . 04 04 04 04  v_pk_{lshlrev_b16,lshrrev_b16,ashrrev_i16} v2i16 <- v2i16 v2i16 ; rev
 .  .  . 07 07 07 07  v_pk_{max,min}_i16              v2i16 <- v2i16 v2i16
 .  .  . 09 09 09 09  v_pk_mad_u16                    v2i16 <- v2i16 v2i16 v2i16
 .  .  . 0a 0a 0a 0a  v_pk_{add,sub,max,min}_u16      v2i16 <- v2i16 v2i16
 .  .  . 0e 0e 0e 0e  v_pk_fma_f16                    v2f16 <- v2f16 v2f16 v2f16
 .  .  . 0f 0f 0f 0f  v_pk_{add,mul}_f16              v2f16 <- v2f16 v2f16
 .  .  . 11 11 11  .  v_pk_{min,max}_f16              v2f16 <- v2f16 v2f16 ; @!gfx1170
 .  .  .  .  . 11  .  v_pk_{min,max}_num_f16          v2f16 <- v2f16 v2f16 ; @gfx1170
 .  .  . 1a  .  .  .  v_dot2_f32_bf16                 f32 <- v2bf16 v2bf16 f32   ; dot no-op_sel @cdna4
 .  .  . 1b  .  . 36  v_pk_{minimum3,maximum3}_f16    v2f16 <- v2f16 v2f16 v2f16 ; @cdna4 @gfx1250
 .  .  . 20  .  .  .  v_mad_mix_f32                   f32 <- f16 f16 f16         ; mix @mad-mix
 .  .  . 20 20 20 20  v_fma_mix_f32                   f32 <- f16 f16 f16         ; dpp=ab mix @fma-mix
 .  .  . 21  .  .  .  v_mad_mixlo_f16                 f16 <- f16 f16 f16         ; mix @mad-mix
 .  .  . 22  .  .  .  v_mad_mixhi_f16                 f16 <- f16 f16 f16         ; mix high-result @mad-mix
 .  .  . 21 21 21 21  v_fma_mixlo_f16                 f16 <- f16 f16 f16         ; dpp=ab mix @fma-mix
 .  .  . 22 22 22 22  v_fma_mixhi_f16                 f16 <- f16 f16 f16         ; high-result dpp=ab mix @fma-mix
 .  .  . 23 13 13 13  v_dot2_f32_f16                  f32 <- v2f16 v2f16 f32     ; dot dpp @dot @!cdna3 @!gfx1250
 .  .  . 23  .  .  .  v_dot2_f32_f16                  f32 <- v2f16 v2f16 f32     ; dot no-op_sel @cdna3
 .  .  . 26 14  .  .  v_dot2_{i32_i16,u32_u16}        i32 <- v2i16 v2i16 i32     ; dot @dot @!cdna3
 .  .  . 26  .  .  .  v_dot2_{i32_i16,u32_u16}        i32 <- v2i16 v2i16 i32     ; dot no-op_sel @cdna3
 .  .  . 28 16  .  .  v_dot4_i32_i8                   i32 <- i32 i32 i32         ; dot no-op_sel @dot
 .  .  . 29 17 17 17  v_dot4_u32_u8                   i32 <- i32 i32 i32         ; dot no-op_sel @dot
 .  .  . 2a 18  .  .  v_dot8_i32_i4                   i32 <- i32 i32 i32         ; dot no-op_sel @dot
 .  .  . 2b 19 19 19  v_dot8_u32_u4                   i32 <- i32 i32 i32         ; dot no-op_sel @dot
 .  .  . 30  .  . 1f  v_pk_fma_f32                    v2f32 <- v2f32 v2f32 v2f32 ; @cdna2 @gfx1250
 .  .  . 31  .  . 28  v_pk_{mul,add}_f32              v2f32 <- v2f32 v2f32       ; @cdna2 @gfx1250
 .  .  . 33  .  .  .  v_pk_mov_b32                    i64 <- v2i32 v2i32         ; @cdna2
 .  .  . 58  .  .  .  v_accvgpr_read_b32              i32 <- a:i32 ; from-agpr no-clamp no-op_sel no-neg @cdna1
 .  .  . 59  .  .  .  v_accvgpr_write_b32             a:i32 <- i32 ; to-agpr no-clamp no-op_sel no-neg @cdna2
 .  .  . 59  .  .  .  v_accvgpr_write_b32             a:i32 <- vc:i32 ; to-agpr no-clamp no-op_sel no-neg @cdna1 @!cdna2
 .  .  .  .  . 16 16  v_dot4_i32_iu8                  i32 <- i32 i32 i32         ; dot no-op_sel
 .  .  .  .  . 18 18  v_dot8_i32_iu4                  i32 <- i32 i32 i32         ; dot no-op_sel
 .  .  .  .  . 1a 1a  v_dot2_f32_bf16                 f32 <- v2bf16 v2bf16 f32   ; dot dpp @!gfx1250
 .  .  .  .  .  . 11  v_pk_fma_bf16                   v2bf16 <- v2bf16 v2bf16 v2bf16 ; @gfx1250
 .  .  .  .  .  . 14  v_pk_add_max_{i16,u16}          v2i16 <- v2i16 v2i16 v2i16 ; no-neg @gfx1250
 .  .  .  .  .  . 1b  v_pk_{min,max}_num_f16                     v2f16 <- v2f16 v2f16
 .  .  .  .  . 1d 1d  v_pk_{minimum,maximum}_f16                 v2f16 <- v2f16 v2f16 ; @gfx1170
 .  .  .  .  .  . 23  v_pk_add_bf16                   v2bf16 <- v2bf16 v2bf16    ; @gfx1250
 .  .  .  .  . 24 24  v_dot4_f32_{fp8_bf8,bf8_fp8,fp8_fp8,bf8_bf8} f32 <- i32 i32 i32 ; dot no-clamp no-op_sel neg=c dpp=abc @!gfx1250 @gfx1170
 .  .  .  .  .  . 2a  v_pk_{mul,min_num,max_num}_bf16 v2bf16 <- v2bf16 v2bf16    ; @gfx1250
 .  .  .  .  .  . 2d  v_pk_add_min_{i16,u16}          v2i16 <- v2i16 v2i16 v2i16 ; no-neg @gfx1250
 .  .  .  .  .  . 2f  v_pk_{max3_i16,max3_u16,min3_i16,min3_u16} v2i16 <- v2i16 v2i16 v2i16 ; no-neg @gfx1250
 .  .  .  .  .  . 38  v_pk_{min3,max3}_num_f16        v2f16 <- v2f16 v2f16 v2f16 ; @gfx1250
 .  .  .  .  .  . 3d  v_fma_mix_f32_bf16              f32 <- bf16 bf16 bf16      ; dpp=ab mix @gfx1250
 .  .  .  .  .  . 3e  v_fma_mixlo_bf16                bf16 <- bf16 bf16 bf16     ; dpp=ab mix @gfx1250
 .  .  .  .  .  . 3f  v_fma_mixhi_bf16                bf16 <- bf16 bf16 bf16     ; dpp=ab mix high-result @gfx1250
 .  .  . 2c  .  .  .  v_mfma_ld_scale_b32             <- vsi:i32 vsi:i32         ; prefix no-clamp no-neg @cdna4
`;
