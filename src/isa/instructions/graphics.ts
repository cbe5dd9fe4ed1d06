/** Interpolation and export. `attr` is an attribute and its channel, and `param` one of `p0`, `p10` and `p20`. */

export const VINTRP = `
#6  7  8  9 10 11 12
00 00 00 00 00  .  .  v_interp_p1_f32  f32 <- f32 attr m0   ; @!cdna2
01 01 01 01 01  .  .  v_interp_p2_f32  +f32 <- f32 attr m0  ; op=v_interp_p2_attr_f32 @!cdna2
02 02 02 02 02  .  .  v_interp_mov_f32 f32 <- param attr m0 ; @!cdna2
`;

export const VINTERP = `
#6  7  8  9 10 11 12
 .  .  .  .  . 00 00  v_interp_{p10,p2}_f32    f32 <- f32 f32 f32 ; @!gfx1250
 .  .  .  .  . 02 02  v_interp_p10_f16_f32     f32 <- f16 f32 f16 ; op_sel @!gfx1250
 .  .  .  .  . 03 03  v_interp_p2_f16_f32      f16 <- f16 f32 f32 ; op_sel @!gfx1250
 .  .  .  .  . 04 04  v_interp_p10_rtz_f16_f32 f32 <- f16 f32 f16 ; op_sel @!gfx1250
 .  .  .  .  . 05 05  v_interp_p2_rtz_f16_f32  f16 <- f16 f32 f32 ; op_sel @!gfx1250
`;

export const LDSDIR = `
#6  7  8  9 10 11 12
 .  .  .  .  . 00  .  lds_param_load  b32 <- attr m0 ; op=ds_param_load
 .  .  .  .  . 01  .  lds_direct_load b32 <- m0 ; op=ds_direct_load
 .  .  .  .  .  . 00  ds_param_load   b32 <- attr m0 ; @!gfx1250
 .  .  .  .  .  . 01  ds_direct_load  b32 <- m0      ; @!gfx1250
`;

export const EXP = `
#6  7  8  9 10 11 12
00 00 00 00 00 00  .  exp    <- b32 b32 b32 b32 ; op=export @!cdna2
 .  .  .  .  .  . 00  export <- b32 b32 b32 b32 ; @!gfx1250
`;
