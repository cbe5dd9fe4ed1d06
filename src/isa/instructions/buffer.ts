/**
 * Buffer loads, stores and atomics. The address operands are the same throughout and are left out.
 *
 * `d16x3` is three 16-bit components. `lds` gives a load a second form that writes LDS, `lds=feature` only with that
 * feature. An `atomic` returns the old value only when asked to.
 */

export const MUBUF = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  buffer_load_format_x            b32 <-     ; lds @!gfx1250
01 01 01 01 01 01 01  buffer_load_format_xy           b64 <-     ; @!gfx1250
02 02 02 02 02 02 02  buffer_load_format_xyz          b96 <-     ; @!gfx1250
03 03 03 03 03 03 03  buffer_load_format_xyzw         b128 <-    ; @!gfx1250
04 04 04 04 04 04 04  buffer_store_format_x           <- b32     ; @!gfx1250
05 05 05 05 05 05 05  buffer_store_format_xy          <- b64     ; @!gfx1250
06 06 06 06 06 06 06  buffer_store_format_xyz         <- b96     ; @!gfx1250
07 07 07 07 07 07 07  buffer_store_format_xyzw        <- b128    ; @!gfx1250
 .  . 08 08 80  .  .  buffer_load_format_d16_x        d16x1 <- ; op=buffer_load_d16_format_x
 .  . 09 09 81  .  .  buffer_load_format_d16_xy       d16x2 <- ; op=buffer_load_d16_format_xy
 .  . 0a 0a 82  .  .  buffer_load_format_d16_xyz      d16x3 <- ; op=buffer_load_d16_format_xyz
 .  . 0b 0b 83  .  .  buffer_load_format_d16_xyzw     d16x4 <- ; op=buffer_load_d16_format_xyzw
 .  . 0c 0c 84  .  .  buffer_store_format_d16_x       <- d16x1 ; op=buffer_store_d16_format_x
 .  . 0d 0d 85  .  .  buffer_store_format_d16_xy      <- d16x2 ; op=buffer_store_d16_format_xy
 .  . 0e 0e 86  .  .  buffer_store_format_d16_xyz     <- d16x3 ; op=buffer_store_d16_format_xyz
 .  . 0f 0f 87  .  .  buffer_store_format_d16_xyzw    <- d16x4 ; op=buffer_store_d16_format_xyzw
08 08 10 10 08  .  .  buffer_load_{ubyte,sbyte,ushort,sshort} b32 <- ; lds op=buffer_load_{u8,i8,u16,i16}
0c 0c 14 14 0c  .  .  buffer_load_dword               b32 <-     ; lds op=buffer_load_b32
0d 0d 15 15 0d  .  .  buffer_load_dwordx2             b64 <- ; op=buffer_load_b64
0f 0f 16 16 0f  .  .  buffer_load_dwordx3             b96 <-     ; lds=cdna4 op=buffer_load_b96
0e 0e 17 17 0e  .  .  buffer_load_dwordx4             b128 <-    ; lds=cdna4 op=buffer_load_b128
18 18 18 18 18  .  .  buffer_store_byte               <- b32 ; op=buffer_store_b8
 .  .  . 19 19  .  .  buffer_store_byte_d16_hi        <- b32 ; op=buffer_store_d16_hi_b8
1a 1a 1a 1a 1a  .  .  buffer_store_short              <- b32 ; op=buffer_store_b16
 .  .  . 1b 1b  .  .  buffer_store_short_d16_hi       <- b32 ; op=buffer_store_d16_hi_b16
1c 1c 1c 1c 1c  .  .  buffer_store_dword              <- b32 ; op=buffer_store_b32
1d 1d 1d 1d 1d  .  .  buffer_store_dwordx2            <- b64 ; op=buffer_store_b64
1f 1f 1e 1e 1f  .  .  buffer_store_dwordx3            <- b96 ; op=buffer_store_b96
1e 1e 1f 1f 1e  .  .  buffer_store_dwordx4            <- b128 ; op=buffer_store_b128
 .  .  . 20 20  .  .  buffer_load_ubyte_{d16,d16_hi}  b16 <- ; op=buffer_load_d16_{u8,hi_u8}
 .  .  . 22 22  .  .  buffer_load_sbyte_{d16,d16_hi}  b16 <- ; op=buffer_load_d16_{i8,hi_i8}
 .  .  . 24 24  .  .  buffer_load_short_{d16,d16_hi}  b16 <- ; op=buffer_load_d16_{b16,hi_b16}
 .  .  . 26 26  .  .  buffer_load_format_d16_hi_x     b16 <- ; op=buffer_load_d16_hi_format_x
 .  .  . 27 27  .  .  buffer_store_format_d16_hi_x    <- b32 ; op=buffer_store_d16_hi_format_x
 .  .  . 28  .  .  .  buffer_wbl2                     <-         ; scoped drops=nt @cdna2
 .  .  . 29  .  .  .  buffer_invl2                    <-         ; @cdna2 @!cdna3
 .  .  . 29  .  .  .  buffer_inv                      <-         ; scoped drops=nt @cdna3
 .  . 3d 3d  .  .  .  buffer_store_lds_dword          <-         ; lds-store op=buffer_store_lds_b32 @!cdna3
71 71 3e 3e  .  .  .  buffer_wbinvl1                  <-         ; @!cdna3
 . 70 3f 3f  .  .  .  buffer_wbinvl1_vol              <-         ; @!cdna3
30 30 40 40 30  .  .  buffer_atomic_swap              b32 <- b32 ; atomic=swap drops=dlc op=buffer_atomic_swap_b32
31 31 41 41 31  .  .  buffer_atomic_cmpswap           b32 <- b64 ; atomic=compare-swap drops=dlc op=buffer_atomic_cmpswap_b32
32 32 42 42 32  .  .  buffer_atomic_{add,sub}         b32 <- b32 ; atomic drops=dlc op=buffer_atomic_{add,sub}_u32
35 35 44 44 35  .  .  buffer_atomic_{smin,umin,smax,umax,and,or} b32 <- b32 ; atomic drops=dlc op=buffer_atomic_{min_i32,min_u32,max_i32,max_u32,and_b32,or_b32}
3b 3b 4a 4a 3b  .  .  buffer_atomic_{xor,inc,dec}     b32 <- b32 ; atomic drops=dlc op=buffer_atomic_{xor_b32,inc_u32,dec_u32}
 .  .  . 4d  .  .  .  buffer_atomic_add_f32           <- b32     ; atomic @cdna1 @!cdna2
 .  .  . 4d  . 56 56  buffer_atomic_add_f32           b32 <- b32 ; atomic drops=scc @cdna2
 .  .  . 4e  .  .  .  buffer_atomic_pk_add_f16        <- b32     ; atomic @cdna1 @!cdna2
 .  .  . 4e  .  . 59  buffer_atomic_pk_add_f16        b32 <- b32 ; atomic drops=scc @cdna2
 .  .  . 4f  .  . 55  buffer_atomic_add_f64           b64 <- b64 ; atomic drops=scc @cdna2 @gfx1250
 .  .  . 50  .  .  .  buffer_atomic_{min,max}_f64     b64 <- b64 ; atomic drops=scc @cdna2
 .  .  . 52  .  . 5a  buffer_atomic_pk_add_bf16       b32 <- b32 ; atomic @cdna4
50 50 60 60 50  .  .  buffer_atomic_swap_x2           b64 <- b64 ; atomic=swap drops=dlc op=buffer_atomic_swap_b64
51 51 61 61 51  .  .  buffer_atomic_cmpswap_x2        b64 <- b128 ; atomic=compare-swap drops=dlc op=buffer_atomic_cmpswap_b64
52 52 62 62 52  .  .  buffer_atomic_{add,sub}_x2      b64 <- b64 ; atomic drops=dlc op=buffer_atomic_{add,sub}_u64
55 55 64 64 55  .  .  buffer_atomic_{smin,umin,smax,umax,and}_x2 b64 <- b64 ; atomic drops=dlc op=buffer_atomic_{min_i64,min_u64,max_i64,max_u64,and_b64}
5a 5a 69 69 5a  .  .  buffer_atomic_{or,xor,inc,dec}_x2 b64 <- b64 ; atomic drops=dlc op=buffer_atomic_{or_b64,xor_b64,inc_u64,dec_u64}
 .  .  .  . 34  .  .  buffer_atomic_csub              b32 <- b32 ; atomic drops=dlc op=buffer_atomic_sub_clamp_u32 @rdna2
3e 3e  .  . 3e  .  .  buffer_atomic_fcmpswap          b32 <- b64 ; atomic=compare-swap drops=dlc op=buffer_atomic_cmpswap_f32
3f 3f  .  . 3f  .  .  buffer_atomic_{fmin,fmax}       b32 <- b32 ; atomic drops=dlc op=buffer_atomic_{min,max}_f32
5e 5e  .  . 5e  .  .  buffer_atomic_fcmpswap_x2       b64 <- b128 ; atomic=compare-swap drops=dlc op=buffer_atomic_cmpswap_f64
5f 5f  .  . 5f  .  .  buffer_atomic_{fmin,fmax}_x2    b64 <- b64 ; atomic drops=dlc op=buffer_atomic_{min,max}_f64
 .  .  .  . 71 2b  .  buffer_{gl0,gl1}_inv            <-         ; scoped drops=nt
 .  .  .  .  . 08 08  buffer_load_d16_format_x        d16x1 <-   ; @!gfx1250
 .  .  .  .  . 09 09  buffer_load_d16_format_xy       d16x2 <-   ; @!gfx1250
 .  .  .  .  . 0a 0a  buffer_load_d16_format_xyz      d16x3 <-   ; @!gfx1250
 .  .  .  .  . 0b 0b  buffer_load_d16_format_xyzw     d16x4 <-   ; @!gfx1250
 .  .  .  .  . 0c 0c  buffer_store_d16_format_x       <- d16x1   ; @!gfx1250
 .  .  .  .  . 0d 0d  buffer_store_d16_format_xy      <- d16x2   ; @!gfx1250
 .  .  .  .  . 0e 0e  buffer_store_d16_format_xyz     <- d16x3   ; @!gfx1250
 .  .  .  .  . 0f 0f  buffer_store_d16_format_xyzw    <- d16x4   ; @!gfx1250
 .  .  .  .  . 10 10  buffer_load_{u8,i8,u16,i16,b32} b32 <-
 .  .  .  .  . 15 15  buffer_load_b64                 b64 <-
 .  .  .  .  . 16 16  buffer_load_b96                 b96 <-
 .  .  .  .  . 17 17  buffer_load_b128                b128 <-
 .  .  .  .  . 18 18  buffer_store_{b8,b16,b32}       <- b32
 .  .  .  .  . 1b 1b  buffer_store_b64                <- b64
 .  .  .  .  . 1c 1c  buffer_store_b96                <- b96
 .  .  .  .  . 1d 1d  buffer_store_b128               <- b128
 .  .  .  .  . 1e 1e  buffer_load_d16_{u8,i8,b16,hi_u8,hi_i8} b16 <-
 .  .  .  .  . 23 23  buffer_load_d16_hi_b16          b16 <-
 .  .  .  .  . 24 24  buffer_store_d16_hi_{b8,b16}    <- b32
 .  .  .  .  . 26 26  buffer_load_d16_hi_format_x     b16 <-     ; @!gfx1250
 .  .  .  .  . 27 27  buffer_store_d16_hi_format_x    <- b32     ; @!gfx1250
 .  .  .  .  . 33 33  buffer_atomic_swap_b32          b32 <- b32 ; atomic=swap
 .  .  .  .  . 34 34  buffer_atomic_cmpswap_b32       b32 <- b64 ; atomic=compare-swap
 .  .  .  .  . 35 35  buffer_atomic_{add,sub}_u32     b32 <- b32 ; atomic
 .  .  .  .  . 37  .  buffer_atomic_csub_u32          b32 <- b32 ; atomic op=buffer_atomic_sub_clamp_u32
 .  .  .  .  . 38 38  buffer_atomic_{min_i32,min_u32,max_i32} b32 <- b32 ; atomic
 .  .  .  .  . 3b 3b  buffer_atomic_{max_u32,and_b32,or_b32} b32 <- b32 ; atomic
 .  .  .  .  . 3e 3e  buffer_atomic_{xor_b32,inc_u32,dec_u32} b32 <- b32 ; atomic
 .  .  .  .  . 41 41  buffer_atomic_swap_b64          b64 <- b64 ; atomic=swap
 .  .  .  .  . 42 42  buffer_atomic_cmpswap_b64       b64 <- b128 ; atomic=compare-swap
 .  .  .  .  . 43 43  buffer_atomic_{add_u64,sub_u64,min_i64} b64 <- b64 ; atomic
 .  .  .  .  . 46 46  buffer_atomic_{min_u64,max_i64,max_u64} b64 <- b64 ; atomic
 .  .  .  .  . 49 49  buffer_atomic_{and,or,xor}_b64  b64 <- b64 ; atomic
 .  .  .  .  . 4c 4c  buffer_atomic_{inc,dec}_u64     b64 <- b64 ; atomic
 .  .  .  .  . 50  .  buffer_atomic_cmpswap_f32       b32 <- b64 ; atomic=compare-swap
 .  .  .  .  . 51  .  buffer_atomic_{min,max}_f32     b32 <- b32 ; atomic
 .  .  .  .  .  . 37  buffer_atomic_sub_clamp_u32     b32 <- b32 ; atomic
 .  .  .  .  .  . 50  buffer_atomic_cond_sub_u32      b32 <- b32 ; atomic
 .  .  .  .  .  . 51  buffer_atomic_{min,max}_num_f32 b32 <- b32 ; atomic
 .  .  .  .  .  . 5b  buffer_atomic_{min,max}_num_f64 b64 <- b64 ; atomic @gfx1250
70  .  .  .  .  .  .  buffer_wbinvl1_sc               <-
`;

export const MTBUF = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  tbuffer_load_format_x        b32 <-   ; @!gfx1250
01 01 01 01 01 01 01  tbuffer_load_format_xy       b64 <-   ; @!gfx1250
02 02 02 02 02 02 02  tbuffer_load_format_xyz      b96 <-   ; @!gfx1250
03 03 03 03 03 03 03  tbuffer_load_format_xyzw     b128 <-  ; @!gfx1250
04 04 04 04 04 04 04  tbuffer_store_format_x       <- b32   ; @!gfx1250
05 05 05 05 05 05 05  tbuffer_store_format_xy      <- b64   ; @!gfx1250
06 06 06 06 06 06 06  tbuffer_store_format_xyz     <- b96   ; @!gfx1250
07 07 07 07 07 07 07  tbuffer_store_format_xyzw    <- b128  ; @!gfx1250
 .  . 08 08 08  .  .  tbuffer_load_format_d16_x    d16x1 <- ; op=tbuffer_load_d16_format_x
 .  . 09 09 09  .  .  tbuffer_load_format_d16_xy   d16x2 <- ; op=tbuffer_load_d16_format_xy
 .  . 0a 0a 0a  .  .  tbuffer_load_format_d16_xyz  d16x3 <- ; op=tbuffer_load_d16_format_xyz
 .  . 0b 0b 0b  .  .  tbuffer_load_format_d16_xyzw d16x4 <- ; op=tbuffer_load_d16_format_xyzw
 .  . 0c 0c 0c  .  .  tbuffer_store_format_d16_x   <- d16x1 ; op=tbuffer_store_d16_format_x
 .  . 0d 0d 0d  .  .  tbuffer_store_format_d16_xy  <- d16x2 ; op=tbuffer_store_d16_format_xy
 .  . 0e 0e 0e  .  .  tbuffer_store_format_d16_xyz <- d16x3 ; op=tbuffer_store_d16_format_xyz
 .  . 0f 0f 0f  .  .  tbuffer_store_format_d16_xyzw <- d16x4 ; op=tbuffer_store_d16_format_xyzw
 .  .  .  .  . 08 08  tbuffer_load_d16_format_x    d16x1 <- ; @!gfx1250
 .  .  .  .  . 09 09  tbuffer_load_d16_format_xy   d16x2 <- ; @!gfx1250
 .  .  .  .  . 0a 0a  tbuffer_load_d16_format_xyz  d16x3 <- ; @!gfx1250
 .  .  .  .  . 0b 0b  tbuffer_load_d16_format_xyzw d16x4 <- ; @!gfx1250
 .  .  .  .  . 0c 0c  tbuffer_store_d16_format_x   <- d16x1 ; @!gfx1250
 .  .  .  .  . 0d 0d  tbuffer_store_d16_format_xy  <- d16x2 ; @!gfx1250
 .  .  .  .  . 0e 0e  tbuffer_store_d16_format_xyz <- d16x3 ; @!gfx1250
 .  .  .  .  . 0f 0f  tbuffer_store_d16_format_xyzw <- d16x4 ; @!gfx1250
`;
