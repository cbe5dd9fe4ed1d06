/**
 * Matrix multiply and accumulate: D <- A B C.
 *
 * `f32[4]` is four registers, and `[8|4]` is eight in wave32 and four in wave64. A sparse product has an `index` in
 * place of C, whose part is chosen by one of `keys` values. With `formats`, modifiers give the element size of A and
 * B, which then need fewer registers. A `scaled` product is encoded after the instruction that loads its scales.
 *
 * An MFMA takes `passes` of four cycles, and twice as many if one of its `formats` has eight bits. It runs on the XDL
 * unit, unless it is a `sgemm` or a `dgemm`.
 */

export const MFMA = `
#6  7  8  9 10 11 12
 .  .  . 40  .  .  .  v_mfma_f32_32x32x1f32             f32[32] <- [1] [1] f32[32]   ; passes=16 op=v_mfma_f32_32x32x1_2b_f32 @cdna1 @!cdna3
 .  .  . 41  .  .  .  v_mfma_f32_16x16x1f32             f32[16] <- [1] [1] f32[16]   ; passes=8 op=v_mfma_f32_16x16x1_4b_f32 @cdna1 @!cdna3
 .  .  . 42  .  .  .  v_mfma_f32_4x4x1f32               f32[4] <- [1] [1] f32[4]     ; passes=2 op=v_mfma_f32_4x4x1_16b_f32 @cdna1 @!cdna3
 .  .  . 44  .  .  .  v_mfma_f32_32x32x2f32             f32[16] <- [1] [1] f32[16]   ; passes=16 op=v_mfma_f32_32x32x2_f32 @cdna1 @!cdna3
 .  .  . 45  .  .  .  v_mfma_f32_16x16x4f32             f32[4] <- [1] [1] f32[4]     ; passes=8 op=v_mfma_f32_16x16x4_f32 @cdna1 @!cdna3
 .  .  . 48  .  .  .  v_mfma_f32_32x32x4f16             f32[32] <- [2] [2] f32[32]   ; passes=16 op=v_mfma_f32_32x32x4_2b_f16 @cdna1 @!cdna3
 .  .  . 49  .  .  .  v_mfma_f32_16x16x4f16             f32[16] <- [2] [2] f32[16]   ; passes=8 op=v_mfma_f32_16x16x4_4b_f16 @cdna1 @!cdna3
 .  .  . 4a  .  .  .  v_mfma_f32_4x4x4f16               f32[4] <- [2] [2] f32[4]     ; passes=2 op=v_mfma_f32_4x4x4_16b_f16 @cdna1 @!cdna3
 .  .  . 4c  .  .  .  v_mfma_f32_32x32x8f16             f32[16] <- [2] [2] f32[16]   ; passes=16 op=v_mfma_f32_32x32x8_f16 @cdna1 @!cdna3
 .  .  . 4d  .  .  .  v_mfma_f32_16x16x16f16            f32[4] <- [2] [2] f32[4]     ; passes=8 op=v_mfma_f32_16x16x16_f16 @cdna1 @!cdna3
 .  .  . 50  .  .  .  v_mfma_i32_32x32x4i8              i32[32] <- [1] [1] i32[32]   ; passes=16 op=v_mfma_i32_32x32x4_2b_i8 @cdna1 @!cdna3
 .  .  . 51  .  .  .  v_mfma_i32_16x16x4i8              i32[16] <- [1] [1] i32[16]   ; passes=8 op=v_mfma_i32_16x16x4_4b_i8 @cdna1 @!cdna3
 .  .  . 52  .  .  .  v_mfma_i32_4x4x4i8                i32[4] <- [1] [1] i32[4]     ; passes=2 op=v_mfma_i32_4x4x4_16b_i8 @cdna1 @!cdna3
 .  .  . 54  .  .  .  v_mfma_i32_32x32x8i8              i32[16] <- [1] [1] i32[16]   ; passes=16 op=v_mfma_i32_32x32x8_i8 @cdna1 @!cdna3
 .  .  . 55  .  .  .  v_mfma_i32_16x16x16i8             i32[4] <- [1] [1] i32[4]     ; passes=8 op=v_mfma_i32_16x16x16_i8 @cdna1 @!cdna3
 .  .  . 63  .  .  .  v_mfma_f32_32x32x4bf16_1k         f32[32] <- [2] [2] f32[32]   ; passes=16 op=v_mfma_f32_32x32x4_2b_bf16 @cdna2 @!cdna3
 .  .  . 64  .  .  .  v_mfma_f32_16x16x4bf16_1k         f32[16] <- [2] [2] f32[16]   ; passes=8 op=v_mfma_f32_16x16x4_4b_bf16 @cdna2 @!cdna3
 .  .  . 65  .  .  .  v_mfma_f32_4x4x4bf16_1k           f32[4] <- [2] [2] f32[4]     ; passes=2 op=v_mfma_f32_4x4x4_16b_bf16 @cdna2 @!cdna3
 .  .  . 66  .  .  .  v_mfma_f32_32x32x8bf16_1k         f32[16] <- [2] [2] f32[16]   ; passes=16 op=v_mfma_f32_32x32x8_bf16 @cdna2 @!cdna3
 .  .  . 67  .  .  .  v_mfma_f32_16x16x16bf16_1k        f32[4] <- [2] [2] f32[4]     ; passes=8 op=v_mfma_f32_16x16x16_bf16 @cdna2 @!cdna3
 .  .  . 68  .  .  .  v_mfma_f32_32x32x2bf16            f32[32] <- [1] [1] f32[32]   ; passes=16 op=v_mfma_f32_32x32x2_2b_bf16 @cdna1 @!cdna3
 .  .  . 69  .  .  .  v_mfma_f32_16x16x2bf16            f32[16] <- [1] [1] f32[16]   ; passes=8 op=v_mfma_f32_16x16x2_4b_bf16 @cdna1 @!cdna3
 .  .  . 6b  .  .  .  v_mfma_f32_4x4x2bf16              f32[4] <- [1] [1] f32[4]     ; passes=2 op=v_mfma_f32_4x4x2_16b_bf16 @cdna1 @!cdna3
 .  .  . 6c  .  .  .  v_mfma_f32_32x32x4bf16            f32[16] <- [1] [1] f32[16]   ; passes=16 op=v_mfma_f32_32x32x4_bf16 @cdna1 @!cdna3
 .  .  . 6d  .  .  .  v_mfma_f32_16x16x8bf16            f32[4] <- [1] [1] f32[4]     ; passes=8 op=v_mfma_f32_16x16x8_bf16 @cdna1 @!cdna3
 .  .  . 6e  .  .  .  v_mfma_f64_16x16x4f64             f64[8] <- [2] [2] f64[8]     ; passes=8 dgemm op=v_mfma_f64_16x16x4_f64 @cdna2 @!cdna3
 .  .  . 6f  .  .  .  v_mfma_f64_4x4x4f64               f64[2] <- [2] [2] f64[2]     ; passes=4 dgemm op=v_mfma_f64_4x4x4_4b_f64 @cdna2 @!cdna3
 .  .  . 35  .  .  .  v_mfma_f32_16x16x32_bf16          f32[4] <- [4] [4] f32[4]     ; passes=4 @cdna4
 .  .  . 36  .  .  .  v_mfma_i32_16x16x64_i8            i32[4] <- [4] [4] i32[4]     ; passes=4 @cdna4
 .  .  . 37  .  .  .  v_mfma_f32_32x32x16_bf16          f32[16] <- [4] [4] f32[16]   ; passes=8 @cdna4
 .  .  . 38  .  .  .  v_mfma_i32_32x32x32_i8            i32[16] <- [4] [4] i32[16]   ; passes=8 @cdna4
 .  .  . 3e  .  .  .  v_mfma_f32_16x16x8_xf32           f32[4] <- [2] [2] f32[4]     ; passes=4 @xf32
 .  .  . 3f  .  .  .  v_mfma_f32_32x32x4_xf32           f32[16] <- [2] [2] f32[16]   ; passes=8 @xf32
 .  .  . 40  .  .  .  v_mfma_f32_32x32x1_2b_f32         f32[32] <- [1] [1] f32[32]   ; passes=16 sgemm @cdna3
 .  .  . 41  .  .  .  v_mfma_f32_16x16x1_4b_f32         f32[16] <- [1] [1] f32[16]   ; passes=8 sgemm @cdna3
 .  .  . 42  .  .  .  v_mfma_f32_4x4x1_16b_f32          f32[4] <- [1] [1] f32[4]     ; passes=2 sgemm @cdna3
 .  .  . 44  .  .  .  v_mfma_f32_32x32x2_f32            f32[16] <- [1] [1] f32[16]   ; passes=16 sgemm @cdna3
 .  .  . 45  .  .  .  v_mfma_f32_16x16x4_f32            f32[4] <- [1] [1] f32[4]     ; passes=8 sgemm @cdna3
 .  .  . 48  .  .  .  v_mfma_f32_32x32x4_2b_f16         f32[32] <- [2] [2] f32[32]   ; passes=16 @cdna3
 .  .  . 49  .  .  .  v_mfma_f32_16x16x4_4b_f16         f32[16] <- [2] [2] f32[16]   ; passes=8 @cdna3
 .  .  . 4a  .  .  .  v_mfma_f32_4x4x4_16b_f16          f32[4] <- [2] [2] f32[4]     ; passes=2 @cdna3
 .  .  . 4c  .  .  .  v_mfma_f32_32x32x8_f16            f32[16] <- [2] [2] f32[16]   ; passes=8 @cdna3
 .  .  . 4d  .  .  .  v_mfma_f32_16x16x16_f16           f32[4] <- [2] [2] f32[4]     ; passes=4 @cdna3
 .  .  . 50  .  .  .  v_mfma_i32_32x32x4_2b_i8          i32[32] <- [1] [1] i32[32]   ; passes=16 @cdna3
 .  .  . 51  .  .  .  v_mfma_i32_16x16x4_4b_i8          i32[16] <- [1] [1] i32[16]   ; passes=8 @cdna3
 .  .  . 52  .  .  .  v_mfma_i32_4x4x4_16b_i8           i32[4] <- [1] [1] i32[4]     ; passes=2 @cdna3
 .  .  . 54  .  .  .  v_mfma_f32_16x16x32_f16           f32[4] <- [4] [4] f32[4]     ; passes=4 @cdna4
 .  .  . 55  .  .  .  v_mfma_f32_32x32x16_f16           f32[16] <- [4] [4] f32[16]   ; passes=8 @cdna4
 .  .  . 56  .  .  .  v_mfma_i32_32x32x16_i8            i32[16] <- [2] [2] i32[16]   ; passes=8 @cdna3
 .  .  . 57  .  .  .  v_mfma_i32_16x16x32_i8            i32[4] <- [2] [2] i32[4]     ; passes=4 @cdna3
 .  .  . 5d  .  .  .  v_mfma_f32_32x32x4_2b_bf16        f32[32] <- [2] [2] f32[32]   ; passes=16 @cdna3
 .  .  . 5e  .  .  .  v_mfma_f32_16x16x4_4b_bf16        f32[16] <- [2] [2] f32[16]   ; passes=8 @cdna3
 .  .  . 5f  .  .  .  v_mfma_f32_4x4x4_16b_bf16         f32[4] <- [2] [2] f32[4]     ; passes=2 @cdna3
 .  .  . 60  .  .  .  v_mfma_f32_32x32x8_bf16           f32[16] <- [2] [2] f32[16]   ; passes=8 @cdna3
 .  .  . 61  .  .  .  v_mfma_f32_16x16x16_bf16          f32[4] <- [2] [2] f32[4]     ; passes=4 @cdna3
 .  .  . 6e  .  .  .  v_mfma_f64_16x16x4_f64            f64[8] <- [2] [2] f64[8]     ; passes=8 dgemm neg @cdna3 @!cdna4
 .  .  . 6e  .  .  .  v_mfma_f64_16x16x4_f64            f64[8] <- [2] [2] f64[8]     ; passes=16 dgemm neg @cdna4
 .  .  . 6f  .  .  .  v_mfma_f64_4x4x4_4b_f64           f64[2] <- [2] [2] f64[2]     ; passes=4 dgemm neg @cdna3
 .  .  . 70  .  .  .  v_mfma_f32_16x16x32_bf8_{bf8,fp8} f32[4] <- [2] [2] f32[4]     ; passes=4 @fp8
 .  .  . 72  .  .  .  v_mfma_f32_16x16x32_fp8_{bf8,fp8} f32[4] <- [2] [2] f32[4]     ; passes=4 @fp8
 .  .  . 74  .  .  .  v_mfma_f32_32x32x16_bf8_{bf8,fp8} f32[16] <- [2] [2] f32[16]   ; passes=8 @fp8
 .  .  . 76  .  .  .  v_mfma_f32_32x32x16_fp8_{bf8,fp8} f32[16] <- [2] [2] f32[16]   ; passes=8 @fp8
 .  .  . 39  .  .  .  v_smfmac_f32_16x16x64_bf16        +f32[4] <- [4] [8] index[1]  ; passes=4 @cdna4
 .  .  . 3a  .  .  .  v_smfmac_i32_16x16x128_i8         +i32[4] <- [4] [8] index[1]  ; passes=4 @cdna4
 .  .  . 3b  .  .  .  v_smfmac_f32_16x16x128_bf8_{bf8,fp8} +f32[4] <- [4] [8] index[1] ; passes=4 @cdna4
 .  .  . 3d  .  .  .  v_smfmac_f32_16x16x128_fp8_bf8    +f32[4] <- [4] [8] index[1]  ; passes=4 @cdna4
 .  .  . 43  .  .  .  v_smfmac_f32_16x16x128_fp8_fp8    +f32[4] <- [4] [8] index[1]  ; passes=4 @cdna4
 .  .  . 46  .  .  .  v_smfmac_f32_32x32x32_bf16        +f32[16] <- [4] [8] index[1] ; passes=8 @cdna4
 .  .  . 47  .  .  .  v_smfmac_i32_32x32x64_i8          +i32[16] <- [4] [8] index[1] ; passes=8 @cdna4
 .  .  . 4b  .  .  .  v_smfmac_f32_32x32x64_bf8_bf8     +f32[16] <- [4] [8] index[1] ; passes=8 @cdna4
 .  .  . 4e  .  .  .  v_smfmac_f32_32x32x64_{bf8_fp8,fp8_bf8} +f32[16] <- [4] [8] index[1] ; passes=8 @cdna4
 .  .  . 53  .  .  .  v_smfmac_f32_32x32x64_fp8_fp8     +f32[16] <- [4] [8] index[1] ; passes=8 @cdna4
 .  .  . 5a  .  .  .  v_smfmac_f32_16x16x64_f16         +f32[4] <- [4] [8] index[1]  ; passes=4 @cdna4
 .  .  . 5b  .  .  .  v_smfmac_f32_32x32x32_f16         +f32[16] <- [4] [8] index[1] ; passes=8 @cdna4
 .  .  . 62  .  .  .  v_smfmac_f32_16x16x32_f16         +f32[4] <- [2] [4] index[1]  ; passes=4 @cdna3
 .  .  . 64  .  .  .  v_smfmac_f32_32x32x16_f16         +f32[16] <- [2] [4] index[1] ; passes=8 @cdna3
 .  .  . 66  .  .  .  v_smfmac_f32_16x16x32_bf16        +f32[4] <- [2] [4] index[1]  ; passes=4 @cdna3
 .  .  . 68  .  .  .  v_smfmac_f32_32x32x16_bf16        +f32[16] <- [2] [4] index[1] ; passes=8 @cdna3
 .  .  . 6a  .  .  .  v_smfmac_i32_16x16x64_i8          +i32[4] <- [2] [4] index[1]  ; passes=4 @cdna3
 .  .  . 6c  .  .  .  v_smfmac_i32_32x32x32_i8          +i32[16] <- [2] [4] index[1] ; passes=8 @cdna3
 .  .  . 78  .  .  .  v_smfmac_f32_16x16x64_bf8_{bf8,fp8} +f32[4] <- [2] [4] index[1] ; passes=4 @fp8
 .  .  . 7a  .  .  .  v_smfmac_f32_16x16x64_fp8_{bf8,fp8} +f32[4] <- [2] [4] index[1] ; passes=4 @fp8
 .  .  . 7c  .  .  .  v_smfmac_f32_32x32x32_bf8_{bf8,fp8} +f32[16] <- [2] [4] index[1] ; passes=8 @fp8
 .  .  . 7e  .  .  .  v_smfmac_f32_32x32x32_fp8_{bf8,fp8} +f32[16] <- [2] [4] index[1] ; passes=8 @fp8
 .  .  . 2d  .  .  .  v_mfma_f32_16x16x128_f8f6f4       f32[4] <- [8] [8] f32[4]     ; passes=4 formats @cdna4
 .  .  . 2e  .  .  .  v_mfma_f32_32x32x64_f8f6f4        f32[16] <- [8] [8] f32[16]   ; passes=8 formats @cdna4
 .  .  . 2d  .  .  .  v_mfma_scale_f32_16x16x128_f8f6f4 f32[4] <- [8] [8] f32[4] i32 i32 ; passes=4 formats scaled=0x2c @cdna4
 .  .  . 2e  .  .  .  v_mfma_scale_f32_32x32x64_f8f6f4 f32[16] <- [8] [8] f32[16] i32 i32 ; passes=8 formats scaled=0x2c @cdna4
`;

export const WMMA = `
#6  7  8  9 10 11 12
 .  .  .  .  . 40  .  v_wmma_f32_16x16x16_{f16,bf16}      f32[8|4] <- [8] [8] f32[8|4]       ; neg=abc @!gfx1170
 .  .  .  .  . 42  .  v_wmma_f16_16x16x16_f16             f16[8|4] <- [8] [8] f16[8|4]       ; op_sel neg=abc @!gfx1170
 .  .  .  .  . 43  .  v_wmma_bf16_16x16x16_bf16           bf16[8|4] <- [8] [8] bf16[8|4]     ; op_sel neg=abc @!gfx1170
 .  .  .  .  . 44  .  v_wmma_i32_16x16x16_iu8             i32[8|4] <- [4] [4] i32[8|4]       ; clamp neg=abc @!gfx1170
 .  .  .  .  . 45  .  v_wmma_i32_16x16x16_iu4             i32[8|4] <- [2] [2] i32[8|4]       ; clamp neg=abc @!gfx1170
 .  .  .  .  . 40 40  v_wmma_f32_16x16x16_{f16,bf16}      f32[8|4] <- [4|2] [4|2] f32[8|4]   ; neg=abc @gfx1170
 .  .  .  .  . 42 42  v_wmma_f16_16x16x16_f16             f16[4|2] <- [4|2] [4|2] f16[4|2]   ; neg=abc @gfx1170
 .  .  .  .  . 43 43  v_wmma_bf16_16x16x16_bf16           bf16[4|2] <- [4|2] [4|2] bf16[4|2] ; neg=abc @gfx1170
 .  .  .  .  . 44 44  v_wmma_i32_16x16x16_iu8             i32[8|4] <- [2|1] [2|1] i32[8|4]   ; clamp neg_lo=ab @gfx1170
 .  .  .  .  . 45 45  v_wmma_i32_16x16x16_iu4             i32[8|4] <- [1] [1] i32[8|4]       ; clamp neg_lo=ab @gfx1170
 .  .  .  .  . 46 46  v_wmma_f32_16x16x16_fp8_{fp8,bf8}   f32[8|4] <- [2|1] [2|1] f32[8|4]   ; neg=c @gfx1170
 .  .  .  .  . 48 48  v_wmma_f32_16x16x16_bf8_{fp8,bf8}   f32[8|4] <- [2|1] [2|1] f32[8|4]   ; neg=c @gfx1170
 .  .  .  .  . 4a 4a  v_wmma_i32_16x16x32_iu4             i32[8|4] <- [2|1] [2|1] i32[8|4]   ; clamp neg_lo=ab @gfx1170
 .  .  .  .  . 50 50  v_swmmac_f32_16x16x32_{f16,bf16}    +f32[8|4] <- [4|2] [8|4] index[1]  ; neg=ab keys=2|4 @gfx1170
 .  .  .  .  . 52 52  v_swmmac_f16_16x16x32_f16           +f16[4|2] <- [4|2] [8|4] index[1]  ; neg=ab keys=2|4 @gfx1170
 .  .  .  .  . 53 53  v_swmmac_bf16_16x16x32_bf16         +bf16[4|2] <- [4|2] [8|4] index[1] ; neg=ab keys=2|4 @gfx1170
 .  .  .  .  . 54 54  v_swmmac_i32_16x16x32_iu8           +i32[8|4] <- [2|1] [4|2] index[1]  ; clamp neg_lo=ab keys=2|4 @gfx1170
 .  .  .  .  . 55 55  v_swmmac_i32_16x16x32_iu4           +i32[8|4] <- [1] [2|1] index[1]    ; clamp neg_lo=ab keys=2 @gfx1170
 .  .  .  .  . 56 56  v_swmmac_i32_16x16x64_iu4           +i32[8|4] <- [2|1] [4|2] index[1]  ; clamp neg_lo=ab keys=1|2 @gfx1170
 .  .  .  .  . 57 57  v_swmmac_f32_16x16x32_fp8_{fp8,bf8} +f32[8|4] <- [2|1] [4|2] index[1]  ; keys=2|4 @gfx1170
 .  .  .  .  . 59 59  v_swmmac_f32_16x16x32_bf8_{fp8,bf8} +f32[8|4] <- [2|1] [4|2] index[1]  ; keys=2|4 @gfx1170
 .  .  .  .  .  . 5d  v_wmma_f32_16x16x4_f32              f32[8] <- [2] [2] f32[8]           ; neg=abc reuse @gfx1250
 .  .  .  .  .  . 60  v_wmma_f32_16x16x32_f16             f32[8] <- [8] [8] f32[8]           ; neg=abc reuse @gfx1250
 .  .  .  .  .  . 61  v_wmma_f16_16x16x32_f16             f16[4] <- [8] [8] f16[4]           ; neg=abc reuse @gfx1250
 .  .  .  .  .  . 62  v_wmma_f32_16x16x32_bf16            f32[8] <- [8] [8] f32[8]           ; neg=abc reuse @gfx1250
 .  .  .  .  .  . 63  v_wmma_bf16_16x16x32_bf16           bf16[4] <- [8] [8] bf16[4]         ; neg=abc reuse @gfx1250
 .  .  .  .  .  . 64  v_wmma_bf16f32_16x16x32_bf16        bf16[4] <- [8] [8] f32[8]          ; neg=abc reuse @gfx1250
 .  .  .  .  .  . 65  v_swmmac_f32_16x16x64_{f16,bf16}    +f32[8] <- [8] [16] index[1] ; neg=ab reuse keys=2 @gfx1250
 .  .  .  .  .  . 67  v_swmmac_f16_16x16x64_f16           +f16[4] <- [8] [16] index[1] ; neg=ab reuse keys=2 @gfx1250
 .  .  .  .  .  . 68  v_swmmac_bf16_16x16x64_bf16         +bf16[4] <- [8] [16] index[1] ; neg=ab reuse keys=2 @gfx1250
 .  .  .  .  .  . 69  v_swmmac_bf16f32_16x16x64_bf16      +f32[8] <- [8] [16] index[1] ; neg=ab reuse keys=2 @gfx1250
 .  .  .  .  .  . 6a  v_wmma_f32_16x16x64_fp8_{fp8,bf8}   f32[8] <- [8] [8] f32[8]           ; neg=c reuse @gfx1250
 .  .  .  .  .  . 6c  v_wmma_f32_16x16x64_bf8_{fp8,bf8}   f32[8] <- [8] [8] f32[8]           ; neg=c reuse @gfx1250
 .  .  .  .  .  . 6e  v_wmma_f16_16x16x64_fp8_{fp8,bf8}   f16[4] <- [8] [8] f16[4]           ; neg=c reuse @gfx1250
 .  .  .  .  .  . 70  v_wmma_f16_16x16x64_bf8_{fp8,bf8}   f16[4] <- [8] [8] f16[4]           ; neg=c reuse @gfx1250
 .  .  .  .  .  . 72  v_wmma_i32_16x16x64_iu8             i32[8] <- [8] [8] i32[8] ; clamp neg_lo=ab reuse @gfx1250
 .  .  .  .  .  . 73  v_swmmac_f32_16x16x128_fp8_{fp8,bf8} +f32[8] <- [8] [16] index[2]      ; reuse keys=2 @gfx1250
 .  .  .  .  .  . 75  v_swmmac_f32_16x16x128_bf8_{fp8,bf8} +f32[8] <- [8] [16] index[2]      ; reuse keys=2 @gfx1250
 .  .  .  .  .  . 77  v_swmmac_f16_16x16x128_fp8_{fp8,bf8} +f16[4] <- [8] [16] index[2]      ; reuse keys=2 @gfx1250
 .  .  .  .  .  . 79  v_swmmac_f16_16x16x128_bf8_{fp8,bf8} +f16[4] <- [8] [16] index[2]      ; reuse keys=2 @gfx1250
 .  .  .  .  .  . 7b  v_swmmac_i32_16x16x128_iu8 +i32[8] <- [8] [16] index[2] ; clamp neg_lo=ab reuse keys=2 @gfx1250
 .  .  .  .  .  . 80  v_wmma_f32_16x16x128_fp8_{fp8,bf8}  f32[8] <- [16] [16] f32[8]         ; neg=c reuse @gfx1250
 .  .  .  .  .  . 82  v_wmma_f32_16x16x128_bf8_{fp8,bf8}  f32[8] <- [16] [16] f32[8]         ; neg=c reuse @gfx1250
 .  .  .  .  .  . 84  v_wmma_f16_16x16x128_fp8_{fp8,bf8}  f16[4] <- [16] [16] f16[4]         ; neg=c reuse @gfx1250
 .  .  .  .  .  . 86  v_wmma_f16_16x16x128_bf8_{fp8,bf8}  f16[4] <- [16] [16] f16[4]         ; neg=c reuse @gfx1250
 .  .  .  .  .  . 88  v_wmma_f32_32x16x128_f4             f32[16] <- [16] [8] f32[16]        ; neg=c @gfx1250
 .  .  .  .  .  . 33  v_wmma_f32_16x16x128_f8f6f4         f32[8] <- [16] [16] f32[8]         ; neg=c formats @gfx1250
 .  .  .  .  .  . 35  v_wmma_ld_scale_paired_b32          <- i32 i32                         ; prefix scales @gfx1250
 .  .  .  .  .  . 3a  v_wmma_ld_scale16_paired_b64        <- i64 i64                         ; prefix scales @gfx1250
 .  .  .  .  .  . 33  v_wmma_scale_f32_16x16x128_f8f6f4 f32[8] <- [16] [16] f32[8] i32 i32 ; neg=c formats scaled=0x35 @gfx1250
 .  .  .  .  .  . 33  v_wmma_scale16_f32_16x16x128_f8f6f4 f32[8] <- [16] [16] f32[8] i64 i64 ; neg=c formats scaled=0x3a @gfx1250
 .  .  .  .  .  . 88  v_wmma_scale_f32_32x16x128_f4 f32[16] <- [16] [8] f32[16] i32 i32 ; neg=c scaled=0x35 @gfx1250
 .  .  .  .  .  . 88  v_wmma_scale16_f32_32x16x128_f4 f32[16] <- [16] [8] f32[16] i64 i64 ; neg=c scaled=0x3a @gfx1250
`;
