/**
 * Vector ALU instructions that have only the 64-bit encoding. codec/forms/vector/vector.ts describes the traits. `byte-result`
 * marks a conversion whose `op_sel` chooses a byte of its result, and with `always` one that delays it even for byte 0.
 */

export const VOP3 = `
# 6   7   8   9  10  11  12
140 140 1c0 1c0 140   .   .  v_mad_{legacy_f32,f32}            f32 <- f32 f32 f32       ; @!cdna3 @!rdna2
142 142 1c2 1c2 142 20a 20a  v_mad_{i32_i24,u32_u24}           i32 <- i32 i32 i32       ; clamp
144 144 1c4 1c4 144 20c 20c  v_{cubeid,cubesc,cubetc,cubema}_f32 f32 <- f32 f32 f32
148 148 1c8 1c8 148 210 210  v_bfe_{u32,i32}                   i32 <- i32 i32 i32
14a 14a 1ca 1ca 14a 212 212  v_bfi_b32                         i32 <- i32 i32 i32
14b 14b 1cb 1cb 14b 213 213  v_fma_f32                         f32 <- f32 f32 f32
14c 14c 1cc 1cc 14c 214 214  v_fma_f64                         f64 <- f64 f64 f64
14d 14d 1cd 1cd 14d 215 215  v_lerp_u8                         i32 <- i32 i32 i32
14e 14e   . 1ce 14e   .   .  v_{alignbit,alignbyte}_b32        i32 <- i32 i32 i32       ; clamp op_sel
151 151 1d0 1d0 151 219   .  v_min3_f32                        f32 <- f32 f32 f32 ; @!gfx1170
  .   .   .   .   . 219   .  v_min3_num_f32                    f32 <- f32 f32 f32 ; @gfx1170
152 152 1d1 1d1 152 21a 21a  v_min3_{i32,u32}                  i32 <- i32 i32 i32
154 154 1d3 1d3 154 21c   .  v_max3_f32                        f32 <- f32 f32 f32 ; @!gfx1170
  .   .   .   .   . 21c   .  v_max3_num_f32                    f32 <- f32 f32 f32 ; @gfx1170
155 155 1d4 1d4 155 21d 21d  v_max3_{i32,u32}                  i32 <- i32 i32 i32
157 157 1d6 1d6 157 21f   .  v_med3_f32                        f32 <- f32 f32 f32 ; @!gfx1170
158 158 1d7 1d7 158 220 220  v_med3_{i32,u32}                  i32 <- i32 i32 i32
15a 15a 1d9 1d9 15a 222 222  v_sad_{u8,hi_u8,u16,u32}          i32 <- i32 i32 i32       ; clamp
15e 15e 1dd 1dd 15e 226 226  v_cvt_pk_u8_f32                   i32 <- f32 i32 i32
15f 15f 1de 1de 15f 227 227  v_div_fixup_f32                   f32 <- f32 f32 f32       ; no-dpp
160 160 1df 1df 160 228 228  v_div_fixup_f64                   f64 <- f64 f64 f64
16d 16d 1e0 1e0 16d 2fc 2fc  v_div_scale_f32                   f32 mask <- f32 f32 f32  ; no-dpp
16e 16e 1e1 1e1 16e 2fd 2fd  v_div_scale_f64                   f64 mask <- f64 f64 f64
16f 16f 1e2 1e2 16f 237 237  v_div_fmas_f32                    f32 <- f32 f32 f32 vcc   ; fmas no-dpp
170 170 1e3 1e3 170 238 238  v_div_fmas_f64                    f64 <- f64 f64 f64 vcc   ; fmas
171 171 1e4 1e4 171 239 239  v_msad_u8                         i32 <- i32 i32 i32       ; clamp
  . 172 1e5 1e5 172 23a 23a  v_qsad_pk_u16_u8                  i64 <- i64 i32 i64       ; no-dpp clamp
173 173 1e6 1e6 173 23b 23b  v_mqsad_pk_u16_u8                 i64 <- i64 i32 i64       ; no-dpp clamp
  . 175 1e7 1e7 175 23d 23d  v_mqsad_u32_u8                    b128 <- i64 i32 v:b128   ; no-dpp clamp
  . 176 1e8 1e8 176 2fe   .  v_mad_u64_u32                     i64 mask <- i32 i32 i64  ; clamp op=v_mad_co_u64_u32
  . 177 1e9 1e9 177 2ff   .  v_mad_i64_i32                     i64 mask <- i32 i32 i64  ; clamp signed op=v_mad_co_i64_i32
  .   .   . 1ea   .   .   .  v_mad_legacy_f16                  f16 <- f16 f16 f16
  .   .   . 1eb   .   .   .  v_mad_legacy_{u16,i16}            i16 <- i16 i16 i16       ; clamp
  .   . 1ed 1ed 344 244 244  v_perm_b32                        i32 <- i32 i32 i32
  .   .   . 1ee   .   .   .  v_{fma,div_fixup}_legacy_f16      f16 <- f16 f16 f16
  .   . 1f0 1f0   .   .   .  v_cvt_pkaccum_u8_f32              ~i32 <- f32 i32
  .   .   . 1f1 373 259 259  v_mad_u32_u16                     i32 <- i16 i16 i32       ; clamp op_sel
  .   .   . 1f2 375 25a 25a  v_mad_i32_i16                     i32 <- i16 i16 i32       ; clamp op_sel
  .   .   . 1f3 345 245 245  v_xad_u32                         i32 <- i32 i32 i32
  .   .   . 1f4 351 249   .  v_min3_f16                        f16 <- f16 f16 f16       ; op_sel @!gfx1170
  .   .   .   .   . 249   .  v_min3_num_f16                    f16 <- f16 f16 f16       ; op_sel @gfx1170
  .   .   . 1f5 352 24a 24a  v_min3_{i16,u16}                  i16 <- i16 i16 i16       ; clamp op_sel
  .   .   . 1f7 354 24c   .  v_max3_f16                        f16 <- f16 f16 f16       ; op_sel @!gfx1170
  .   .   .   .   . 24c   .  v_max3_num_f16                    f16 <- f16 f16 f16       ; op_sel @gfx1170
  .   .   . 1f8 355 24d 24d  v_max3_{i16,u16}                  i16 <- i16 i16 i16       ; clamp op_sel
  .   .   . 1fa 357 24f   .  v_med3_f16                        f16 <- f16 f16 f16       ; op_sel @!gfx1170
  .   .   . 1fb 358 250 250  v_med3_{i16,u16}                  i16 <- i16 i16 i16       ; clamp op_sel
  .   .   . 1fd 346 246 246  v_{lshl_add,add_lshl}_u32         i32 <- i32 i32 i32
  .   .   . 1ff 36d 255 255  v_add3_u32                        i32 <- i32 i32 i32
  .   .   . 200 36f 256 256  v_lshl_or_b32                     i32 <- i32 i32 i32
  .   .   . 201 371 257 257  v_{and_or,or3}_b32                i32 <- i32 i32 i32
  .   . 1ea 203   .   .   .  v_mad_f16                         f16 <- f16 f16 f16       ; op_sel
  .   . 1eb 204 340 241 241  v_mad_u16                         i16 <- i16 i16 i16       ; clamp op_sel
  .   . 1ec 205 35e 253 253  v_mad_i16                         i16 <- i16 i16 i16       ; clamp op_sel
  .   . 1ee 206 34b 248 248  v_fma_f16                         f16 <- f16 f16 f16       ; op_sel
  .   . 1ef 207 35f 254 254  v_div_fixup_f16                   f16 <- f16 f16 f16       ; op_sel
  .   .   . 208   .   . 252  v_lshl_add_u64                    i64 <- i64 i32 i64       ; @cdna3 @gfx1250
  .   .   . 233   .   . 233  v_bitop3_b16                      i16 <- i16 i16 i16       ; bitop3 op_sel @cdna4 @gfx1250
  .   .   . 234   .   . 234  v_bitop3_b32                      i32 <- i32 i32 i32       ; bitop3 @cdna4 @gfx1250
  .   .   . 235   .   .   .  v_cvt_scalef32_pk_{fp8,bf8}_f32   ~i32 <- f32 f32 f32      ; no-clamp op_sel @cdna4
  .   .   . 237   .   .   .  v_cvt_scalef32_sr_{fp8,bf8}_f32   ~i32 <- f32 i32 f32      ; no-clamp op_sel byte-result @cdna4
  .   .   . 239   .   .   .  v_cvt_scalef32_pk_f32_{fp8,bf8}   v2f32 <- i32 f32 ; no-dpp no-clamp no-omod op_sel @cdna4
  .   .   . 23b   .   .   .  v_cvt_scalef32_f32_{fp8,bf8}      f32 <- i32 f32           ; no-clamp no-omod op_sel @cdna4
  .   .   . 23d   .   .   .  v_cvt_scalef32_pk_fp4_f32         ~i32 <- f32 f32 f32      ; no-clamp op_sel byte-result @cdna4
  .   .   . 23e   .   .   .  v_cvt_scalef32_sr_pk_fp4_f32      ~i32 <- v:v2f32 i32 f32  ; no-clamp op_sel byte-result=always @cdna4
  .   .   . 23f   .   .   .  v_cvt_scalef32_pk_f32_fp4         v2f32 <- i32 f32 ; no-dpp no-clamp no-omod op_sel @cdna4
  .   .   . 240   .   .   .  v_cvt_scalef32_pk_{fp8,bf8}_f16   ~i32 <- v2f16 f32        ; no-clamp op_sel @cdna4
  .   .   . 242   .   .   .  v_cvt_scalef32_sr_{fp8,bf8}_f16   ~i32 <- f16 i32 f32      ; no-clamp op_sel byte-result @cdna4
  .   .   . 244   .   .   .  v_cvt_scalef32_pk_{fp8,bf8}_bf16  ~i32 <- v2bf16 f32       ; no-clamp op_sel @cdna4
  .   .   . 246   .   .   .  v_cvt_scalef32_sr_{fp8,bf8}_bf16  ~i32 <- bf16 i32 f32     ; no-clamp op_sel byte-result @cdna4
  .   .   . 248   .   .   .  v_cvt_scalef32_pk_f16_{fp8,bf8}   v2f16 <- i32 f32         ; no-clamp no-omod op_sel @cdna4
  .   .   . 24a   .   .   .  v_cvt_scalef32_f16_{fp8,bf8}      f16 <- i32 f32           ; no-clamp no-omod op_sel @cdna4
  .   .   . 24c   .   .   .  v_cvt_scalef32_pk_fp4_f16         ~i32 <- v2f16 f32        ; no-clamp op_sel=abcd byte-result @cdna4
  .   .   . 24d   .   .   .  v_cvt_scalef32_pk_fp4_bf16        ~i32 <- v2bf16 f32       ; no-clamp op_sel=abcd byte-result @cdna4
  .   .   . 24e   .   .   .  v_cvt_scalef32_sr_pk_fp4_f16      ~i32 <- v2f16 i32 f32    ; no-clamp op_sel byte-result=always @cdna4
  .   .   . 24f   .   .   .  v_cvt_scalef32_sr_pk_fp4_bf16     ~i32 <- v2bf16 i32 f32   ; no-clamp op_sel byte-result=always @cdna4
  .   .   . 250   .   .   .  v_cvt_scalef32_pk_f16_fp4         v2f16 <- i32 f32         ; no-clamp no-omod op_sel @cdna4
  .   .   . 251   .   .   .  v_cvt_scalef32_pk_bf16_fp4        v2bf16 <- i32 f32        ; no-clamp no-omod op_sel @cdna4
  .   .   . 252   .   .   .  v_cvt_scalef32_2xpk16_{fp6,bf6}_f32 b192 <- v:b512 v:b512 f32/plain ; no-dpp no-dpp no-clamp @cdna4
  .   .   . 254   .   .   .  v_cvt_scalef32_sr_pk32_{fp6,bf6}_f32 b192 <- v:b1024 i32 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 256   .   .   .  v_cvt_scalef32_pk32_f32_{fp6,bf6} b1024 <- v:b192 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 258   .   .   .  v_cvt_scalef32_pk32_fp6_{f16,bf16} b192 <- v:b512 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 25a   .   .   .  v_cvt_scalef32_pk32_bf6_{f16,bf16} b192 <- v:b512 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 25c   .   .   .  v_cvt_scalef32_sr_pk32_fp6_{f16,bf16} b192 <- v:b512 i32 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 25e   .   .   .  v_cvt_scalef32_sr_pk32_bf6_{f16,bf16} b192 <- v:b512 i32 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 260   .   .   .  v_cvt_scalef32_pk32_{f16,bf16}_fp6 b512 <- v:b192 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 262   .   .   .  v_cvt_scalef32_pk32_{f16,bf16}_bf6 b512 <- v:b192 f32/plain ; no-dpp no-clamp @cdna4
  .   .   . 265   .   . 290  v_ashr_pk_{i8,u8}_i32             i32 <- i32 i32 i32       ; op_sel keeps-half @cdna4 @gfx1250
  .   .   . 267   .   . 36f  v_cvt_pk_f16_f32                  v2f16 <- f32 f32         ; @cdna4 @gfx1250
  .   .   . 268   .   . 36d  v_cvt_pk_bf16_f32                 v2bf16 <- f32 f32        ; @cdna4 @gfx1250
  .   .   . 269   .   .   .  v_cvt_scalef32_pk_bf16_{fp8,bf8}  v2bf16 <- i32 f32        ; no-clamp no-omod op_sel @cdna4
164 164 280 280 164 327   .  v_{add,mul}_f64                   f64 <- f64 f64
166 166 282 282 166 329   .  v_{min,max}_f64                   f64 <- f64 f64 ; @!gfx1170
  .   .   .   .   . 329   .  v_{min,max}_num_f64               f64 <- f64 f64 ; @gfx1170
168 168 284 284 168 32b 32b  v_ldexp_f64                       f64 <- f64 i32
169 169 285 285 169 32c 32c  v_mul_{lo,hi}_u32                 i32 <- i32 i32           ; wide-dpp
16b 16b 285 285 16b   .   .  v_mul_lo_i32                      i32 <- i32 i32           ; @!rdna2
16c 16c 287 287 16c 32e 32e  v_mul_hi_i32                      i32 <- i32 i32           ; wide-dpp
  .   . 288 288 362 31c 31c  v_ldexp_f32                       f32 <- f32 i32
  .   . 289 289 360 360 360  v_readlane_b32                    s:i32 <- vd:i32 si:i32   ; lane=selected no-dpp
  .   . 28a 28a 361 361 361  v_writelane_b32                   ~i32 <- scd:i32 si:i32   ; lane=selected free-m0 no-dpp
  .   . 28b 28b 364 31e 31e  v_{bcnt,mbcnt_lo,mbcnt_hi}_u32_b32 i32 <- i32 i32
  .   . 28f 28f 2ff 33c   .  v_lshlrev_b64                     i64 <- i32 i64           ; rev one-scalar
  .   . 290 290 300 33d 33d  v_lshrrev_b64                     i64 <- i32 i64           ; rev one-scalar @!gfx1250
  .   .   .   .   .   . 33d  v_lshrrev_b64                     i64 <- i32 i64           ; rev @gfx1250
  .   . 291 291 301 33e 33e  v_ashrrev_i64                     i64 <- i32 i64           ; rev one-scalar signed @!gfx1250
  .   .   .   .   .   . 33e  v_ashrrev_i64                     i64 <- i32 i64           ; rev signed @gfx1250
174 174 292 292 174 32f 32f  v_trig_preop_f64                  f64 <- f64 i32           ; no-dpp
  .   . 293 293 363 31d 31d  v_bfm_b32                         i32 <- i32 i32
  .   . 294 294 368   .   .  v_cvt_pknorm_{i16,u16}_f32        v2i16 <- f32 f32 ; op=v_cvt_pk_norm_{i16,u16}_f32
  .   . 296 296   .   .   .  v_cvt_pkrtz_f16_f32               v2f16 <- f32 f32 ; op=v_cvt_pk_rtz_f16_f32
  .   . 297 297 36a 323 323  v_cvt_pk_{u16_u32,i16_i32}        v2i16 <- i32 i32
  .   .   . 299 312   .   .  v_cvt_pknorm_{i16,u16}_f16        v2i16 <- f16 f16         ; op_sel op=v_cvt_pk_norm_{i16,u16}_f16
  .   .   . 29c   .   .   .  v_{add,sub}_i32                   i32 <- i32 i32           ; clamp op=v_{add,sub}_nc_i32
  .   .   . 29e   .   .   .  v_{add,sub}_i16                   i16 <- i16 i16           ; clamp op_sel op=v_{add,sub}_nc_i16
  .   .   . 2a0 311 311 311  v_pack_b32_f16                    v2f16 <- f16 f16         ; no-omod op_sel
  .   .   . 2a1   .   .   .  v_mul_legacy_f32                  f32 <- f32 f32           ; op=v_mul_dx9_zero_f32 @cdna2
  .   .   . 2a2   .   .   .  v_cvt_pk_{fp8,bf8}_f32            ~i32 <- f32 f32          ; no-clamp op_sel @fp8
  .   .   . 2a4   .   .   .  v_cvt_sr_{fp8,bf8}_f32            ~i32 <- f32 i32          ; no-clamp op_sel=abcd byte-result @fp8
  .   .   . 2a6   .   .   .  v_cvt_sr_f16_f32                  f16 <- f32 i32           ; no-clamp no-omod op_sel @cdna4
  .   .   . 2a7   .   .   .  v_cvt_sr_bf16_f32                 bf16 <- f32 i32          ; no-clamp no-omod op_sel @cdna4
  .   .   . 2a8   . 22d 22d  v_{minimum3,maximum3}_f32         f32 <- f32 f32 f32       ; @cdna4 @gfx1170
  .   . 1ce   .   .   .   .  v_{alignbit,alignbyte}_b32        i32 <- i32 i32 i32
  .   .   .   . 140   .   .  v_fma_legacy_f32                  f32 <- f32 f32 f32       ; op=v_fma_dx9_zero_f32 @rdna2
150 150   .   . 150 218 218  v_mullit_f32                      f32 <- f32 f32 f32
  .   .   .   . 178 240 240  v_xor3_b32                        i32 <- i32 i32 i32
  .   .   .   . 303 303 303  v_{add,sub}_nc_u16                i16 <- i16 i16           ; clamp op_sel
  .   .   .   . 305   .   .  v_mul_lo_u16                      i16 <- i16 i16           ; clamp op_sel
  .   .   .   . 307   .   .  v_lshrrev_b16                     i16 <- i16 i16           ; clamp op_sel rev
  .   .   .   . 308   .   .  v_ashrrev_i16                     i16 <- i16 i16           ; clamp op_sel rev
  .   .   .   . 309   .   .  v_max_{u16,i16}                   i16 <- i16 i16           ; clamp op_sel
  .   .   .   . 30b   .   .  v_min_{u16,i16}                   i16 <- i16 i16           ; clamp op_sel
  .   .   .   . 30d 30d 30d  v_{add,sub}_nc_i16                i16 <- i16 i16           ; clamp op_sel
  .   .   .   . 30f 300 300  v_{add,sub}_co_u32                i32 mask <- i32 i32      ; clamp
  .   .   .   . 314   .   .  v_lshlrev_b16                     i16 <- i16 i16           ; clamp op_sel rev
  .   .   .   . 319 302 302  v_subrev_co_u32                   i32 mask <- i32 i32      ; clamp rev=integer-subtract
  .   .   .   . 376 325 325  v_sub_nc_i32                      i32 <- i32 i32           ; clamp
  .   .   .   . 377 25b 25b  v_{permlane16,permlanex16}_b32    ~i32 <- v:i32 sc:i32 sc:i32 ; permlane no-dpp
  .   .   .   . 37f 326 326  v_add_nc_i32                      i32 <- i32 i32           ; clamp
  .   .   .   .   . 209 209  v_fma_dx9_zero_f32                f32 <- f32 f32 f32       ; no-dpp
  .   .   .   .   . 216 216  v_{alignbit,alignbyte}_b32        i32 <- i32 i32 i16       ; clamp op_sel
  .   .   .   .   . 25d 25d  v_cndmask_b16                     i16 <- i16/neg-abs i16/neg-abs mask ; no-op_sel
  .   .   .   .   . 25e   .  v_{maxmin,minmax}_f32             f32 <- f32 f32 f32 ; @!gfx1170
  .   .   .   .   . 25e   .  v_{maxmin,minmax}_num_f32         f32 <- f32 f32 f32 ; @gfx1170
  .   .   .   .   . 260   .  v_{maxmin,minmax}_f16             f16 <- f16 f16 f16       ; op_sel @!gfx1170
  .   .   .   .   . 260   .  v_{maxmin,minmax}_num_f16         f16 <- f16 f16 f16       ; op_sel @gfx1170
  .   .   .   .   . 262 262  v_{maxmin,minmax}_u32             i32 <- i32 i32 i32
  .   .   .   .   . 264 264  v_{maxmin,minmax}_i32             i32 <- i32 i32 i32
  .   .   .   .   . 266 266  v_dot2_f16_f16 f16 <- v2f16 v2f16 f16 ; dot no-clamp no-omod op_sel=--cd @!gfx1250
  .   .   .   .   . 267 267  v_dot2_bf16_bf16 bf16 <- v2bf16 v2bf16 bf16 ; dot no-clamp no-omod op_sel=--cd @!gfx1250
  .   .   .   .   . 305 305  v_mul_lo_u16                      i16 <- i16 i16
  .   .   .   .   . 306 306  v_cvt_pk_{i16,u16}_f32            v2i16 <- f32 f32
  .   .   .   .   . 309 309  v_max_{u16,i16}                   i16 <- i16 i16
  .   .   .   .   . 30b 30b  v_min_{u16,i16}                   i16 <- i16 i16
  .   .   .   .   . 312 312  v_cvt_pk_norm_{i16,u16}_f16       v2i16 <- f16 f16         ; op_sel
  .   .   .   .   . 321 321  v_cvt_pk_norm_{i16,u16}_f32       v2i16 <- f32 f32
  .   .   .   .   . 338 338  v_{lshlrev,lshrrev}_b16           i16 <- i16 i16           ; rev
  .   .   .   .   . 33a 33a  v_ashrrev_i16                     i16 <- i16 i16           ; rev
  .   .   .   .   . 362 362  v_{and,or,xor}_b16                i16 <- i16 i16
  .   .   .   .   .   . 229  v_{min3,max3}_num_f32             f32 <- f32 f32 f32
  .   .   .   .   .   . 22b  v_{min3,max3}_num_f16             f16 <- f16 f16 f16       ; op_sel
  .   .   .   .   . 22f 22f  v_{minimum3,maximum3}_f16         f16 <- f16 f16 f16       ; op_sel @gfx1170
  .   .   .   .   . 231 231  v_med3_num_f32                    f32 <- f32 f32 f32 ; @gfx1170
  .   .   .   .   . 232 232  v_med3_num_f16                    f16 <- f16 f16 f16       ; op_sel @gfx1170
  .   .   .   .   .   . 235  v_mad_u32                         i32 <- i32 i32 i32       ; wide-dpp @gfx1250
  .   .   .   .   .   . 23f  v_perm_pk16_b4_u4                 i64 <- i32 i32 v2i32     ; no-dpp @gfx1250
  .   .   .   .   .   . 242  v_perm_pk16_b6_u4                 b96 <- i32 i64 v2i32     ; no-dpp @gfx1250
  .   .   .   .   .   . 243  v_perm_pk16_b8_u4                 b128 <- i64 i64 v2i32    ; no-dpp @gfx1250
  .   .   .   .   .   . 25e  v_add_{max_i32,max_u32,min_i32,min_u32} i32 <- i32 i32 i32 ; clamp @gfx1250
  .   .   .   .   .   . 268  v_{minmax,maxmin}_num_f32         f32 <- f32 f32 f32
  .   .   .   .   .   . 26a  v_{minmax,maxmin}_num_f16         f16 <- f16 f16 f16       ; op_sel
  .   .   .   .   . 26c 26c  v_{minimummaximum,maximumminimum}_f32 f32 <- f32 f32 f32 ; @gfx1170
  .   .   .   .   . 26e 26e  v_{minimummaximum,maximumminimum}_f16 f16 <- f16 f16 f16   ; op_sel @gfx1170
  .   .   .   .   .   . 270  v_permlane_{bcast,up,down,xor}_b32 i32 <- v:i32 sc:i32 sc:i32 ; no-dpp @gfx1250
  .   .   .   .   .   . 280  v_s_exp_f32                       r:f32 <- f32             ; no-dpp trans
  .   .   .   .   .   . 281  v_s_exp_f16                       r:f16 <- f16             ; no-dpp no-true16 trans
  .   .   .   .   .   . 282  v_s_log_f32                       r:f32 <- f32             ; no-dpp trans
  .   .   .   .   .   . 283  v_s_log_f16                       r:f16 <- f16             ; no-dpp no-true16 trans
  .   .   .   .   .   . 284  v_s_rcp_f32                       r:f32 <- f32             ; no-dpp trans
  .   .   .   .   .   . 285  v_s_rcp_f16                       r:f16 <- f16             ; no-dpp no-true16 trans
  .   .   .   .   .   . 286  v_s_rsq_f32                       r:f32 <- f32             ; no-dpp trans
  .   .   .   .   .   . 287  v_s_rsq_f16                       r:f16 <- f16             ; no-dpp no-true16 trans
  .   .   .   .   .   . 288  v_s_sqrt_f32                      r:f32 <- f32             ; no-dpp trans
  .   .   .   .   .   . 289  v_s_sqrt_f16                      r:f16 <- f16             ; no-dpp no-true16 trans
  .   .   .   .   .   . 297  v_cvt_scalef32_sr_pk8_fp4_f32     i32 <- v:b256 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 298  v_cvt_scalef32_sr_pk8_{fp8,bf8}_f32 i64 <- v:b256 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 29f  v_cvt_scale_pk8_{f16,bf16}_fp4    b128 <- v:i32 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2a1  v_cvt_scale_pk8_f32_fp4           b256 <- v:i32 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2a8  v_cvt_scale_pk8_{f16,bf16}_fp8    b128 <- v:i64 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2aa  v_cvt_scale_pk8_f32_fp8           b256 <- v:i64 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2ab  v_cvt_scale_pk8_{f16,bf16}_bf8    b128 <- v:i64 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2ad  v_cvt_scale_pk8_f32_bf8           b256 <- v:i64 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2b0  v_cvt_scalef32_pk8_fp4_f32        i32 <- v:b256 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2b3  v_cvt_scalef32_pk8_fp4_f16        i32 <- v:b128 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2b4  v_cvt_scalef32_pk8_{fp8,bf8}_bf16 i64 <- v:b128 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2b8  v_cvt_scalef32_pk8_fp4_bf16       i32 <- v:b128 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2b9  v_cvt_scalef32_sr_pk8_fp4_f16     i32 <- v:b128 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2bc  v_cvt_scalef32_sr_pk8_fp4_bf16    i32 <- v:b128 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2bf  v_cvt_scalef32_sr_pk8_fp8_{f16,bf16} i64 <- v:b128 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2c1  v_cvt_scalef32_sr_pk8_bf8_{f16,bf16} i64 <- v:b128 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2c3  v_cvt_scalef32_pk8_fp8_f32        i64 <- v:b256 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2c4  v_cvt_scalef32_pk8_fp8_f16        i64 <- v:b128 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2c5  v_cvt_scalef32_pk8_bf8_f32        i64 <- v:b256 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2c6  v_cvt_scalef32_pk8_bf8_f16        i64 <- v:b128 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2c7  v_cvt_scale_pk16_{f16,bf16}_fp6   b256 <- v:b96 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2c9  v_cvt_scale_pk16_f32_fp6          b512 <- v:b96 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2ca  v_cvt_scale_pk16_{f16,bf16}_bf6   b256 <- v:b96 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2cc  v_cvt_scale_pk16_f32_bf6          b512 <- v:b96 i32        ; no-dpp scale_sel @gfx1250
  .   .   .   .   .   . 2cd  v_cvt_scalef32_pk16_{fp6,bf6}_f32 b96 <- v:b512 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2cf  v_cvt_scalef32_pk16_{fp6,bf6}_f16 b96 <- v:b256 f32/plain  ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2d1  v_cvt_scalef32_pk16_{fp6,bf6}_bf16 b96 <- v:b256 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2d3  v_cvt_scalef32_sr_pk16_{fp6,bf6}_f32 b96 <- v:b512 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2d5  v_cvt_scalef32_sr_pk16_{fp6,bf6}_f16 b96 <- v:b256 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2d7  v_cvt_scalef32_sr_pk16_{fp6,bf6}_bf16 b96 <- v:b256 i32 f32/plain ; no-dpp no-clamp @gfx1250
  .   .   .   .   .   . 2fa  v_mad_nc_u64_u32                  i64 <- i32 i32 i64       ; clamp @gfx1250
  .   .   .   .   .   . 2fb  v_mad_nc_i64_i32                  i64 <- i32 i32 i64       ; clamp signed @gfx1250
  .   .   .   .   .   . 2fe  v_mad_co_u64_u32                  i64 mask <- i32 i32 i64  ; clamp
  .   .   .   .   .   . 2ff  v_mad_co_i64_i32                  i64 mask <- i32 i32 i64  ; clamp signed
  .   .   .   .   .   . 30f  v_{permlane16,permlanex16}_var_b32 ~i32 <- v:i32 v:i32     ; permlane no-dpp
  .   .   .   .   .   . 314  v_permlane_idx_gen_b32            i32 <- v:i32 sc:i32      ; no-dpp @gfx1250
  .   .   .   .   .   . 318  v_{min,max}_u64                   i64 <- i64 i64           ; @gfx1250
  .   .   .   .   .   . 31a  v_{min,max}_i64                   i64 <- i64 i64           ; signed @gfx1250
  .   .   .   .   . 341 341  v_{minimum,maximum}_f64           f64 <- f64 f64 ; @gfx1170
  .   .   .   .   . 365 365  v_{minimum,maximum}_f32           f32 <- f32 f32 ; @gfx1170
  .   .   .   .   . 367 367  v_{minimum,maximum}_f16           f16 <- f16 f16           ; op_sel @gfx1170
  .   .   .   .   .   . 369  v_cvt_pk_fp8_f32                  i16 <- f32 f32           ; op_sel @gfx1250
  .   .   .   .   . 369 369  v_cvt_pk_fp8_f32                  i16 <- f32 f32           ; no-clamp op_sel @!gfx1250 @gfx1170
  .   .   .   .   . 36a 36a  v_cvt_pk_bf8_f32                  i16 <- f32 f32           ; no-clamp op_sel @gfx1170
  .   .   .   .   .   . 36b  v_cvt_sr_fp8_f32                  ~i32 <- f32 i32          ; byte_sel=dst @gfx1250
  .   .   .   .   . 36b 36b  v_cvt_sr_fp8_f32                  ~i32 <- f32 i32 ; no-clamp byte_sel=dst @!gfx1250 @gfx1170
  .   .   .   .   . 36c 36c  v_cvt_sr_bf8_f32                  ~i32 <- f32 i32          ; no-clamp byte_sel=dst @gfx1170
  .   .   .   .   .   . 36e  v_cvt_sr_pk_bf16_f32              v2bf16 <- f32 f32 i32    ; @gfx1250
  .   .   .   .   .   . 370  v_cvt_sr_pk_f16_f32               v2f16 <- f32 f32 i32     ; @gfx1250
  .   .   .   .   .   . 372  v_cvt_pk_{fp8,bf8}_f16            i16 <- vsl:v2f16         ; op_sel @gfx1250
  .   .   .   .   .   . 374  v_cvt_sr_{fp8,bf8}_f16 ~i32 <- f16 i32 ; no-clamp byte_sel=dst op_sel=ab- @gfx1250
161 161   .   .   .   .   .  v_{lshl,lshr}_b64                 i64 <- i64 i32           ; one-scalar
163 163   .   .   .   .   .  v_ashr_i64                        i64 <- i64 i32           ; one-scalar signed
# The later names of the carrying additions, which stand for the long encoding alone.
125 125   .   .   .   .   .  v_{add,sub,subrev}_co_u32         i32 mask <- i32 i32
# Interpolation in 16 bits.
  .   . 274 274 342   .   .  v_interp_p1ll_f16                 f32 <- f32 attr m0       ; graphics high @!cdna2
  .   . 275 275 343   .   .  v_interp_p1lv_f16                 f32 <- f32 attr f16 m0   ; graphics high @!cdna2
  .   .   . 276   .   .   .  v_interp_p2_legacy_f16            f16 <- f32 attr f32 m0   ; graphics high no-omod @!cdna2
  .   . 276 277   .   .   .  v_interp_p2_f16                   f16 <- f32 attr f32 m0 ; graphics high no-omod op_sel=a-cd @!cdna2
  .   .   .   . 35a   .   .  v_interp_p2_f16                   f16 <- f32 attr f32 m0   ; graphics high no-omod
`;
