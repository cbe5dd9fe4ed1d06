/**
 * Scalar memory.
 *
 * `base` is a 64-bit address and `rsrc` a buffer descriptor; either brings its offset operand. The base of a
 * `scratch` row is that of the wave's scratch.
 * An `atomic` returns the old value only when asked to. A `no-memory` row reads a counter of the hardware.
 */

export const SMEM = `
#6  7  8  9 10 11 12
00 00 00 00 00  .  .  s_load_dword                     b32 <- base ; op=s_load_b32
01 01 01 01 01  .  .  s_load_dwordx2                   b64 <- base ; op=s_load_b64
02 02 02 02 02  .  .  s_load_dwordx4                   b128 <- base ; op=s_load_b128
03 03 03 03 03  .  .  s_load_dwordx8                   b256 <- base ; op=s_load_b256
04 04 04 04 04  .  .  s_load_dwordx16                  b512 <- base ; op=s_load_b512
 .  .  . 05 05  .  .  s_scratch_load_dword             b32 <- base     ; scratch op=s_scratch_load_b32 @!rdna2
 .  .  . 06 06  .  .  s_scratch_load_dwordx2           b64 <- base     ; scratch op=s_scratch_load_b64 @!rdna2
 .  .  . 07 07  .  .  s_scratch_load_dwordx4           b128 <- base    ; scratch op=s_scratch_load_b128 @!rdna2
08 08 08 08 08  .  .  s_buffer_load_dword              b32 <- rsrc ; op=s_buffer_load_b32
09 09 09 09 09  .  .  s_buffer_load_dwordx2            b64 <- rsrc ; op=s_buffer_load_b64
0a 0a 0a 0a 0a  .  .  s_buffer_load_dwordx4            b128 <- rsrc ; op=s_buffer_load_b128
0b 0b 0b 0b 0b  .  .  s_buffer_load_dwordx8            b256 <- rsrc ; op=s_buffer_load_b256
0c 0c 0c 0c 0c  .  .  s_buffer_load_dwordx16           b512 <- rsrc ; op=s_buffer_load_b512
 .  . 10 10 10  .  .  s_store_dword                    <- b32 base     ; op=s_store_b32 @!rdna2
 .  . 11 11 11  .  .  s_store_dwordx2                  <- b64 base     ; op=s_store_b64 @!rdna2
 .  . 12 12 12  .  .  s_store_dwordx4                  <- b128 base    ; op=s_store_b128 @!rdna2
 .  .  . 15 15  .  .  s_scratch_store_dword            <- b32 base     ; scratch op=s_scratch_store_b32 @!rdna2
 .  .  . 16 16  .  .  s_scratch_store_dwordx2          <- b64 base     ; scratch op=s_scratch_store_b64 @!rdna2
 .  .  . 17 17  .  .  s_scratch_store_dwordx4          <- b128 base    ; scratch op=s_scratch_store_b128 @!rdna2
 .  . 18 18 18  .  .  s_buffer_store_dword             <- b32 rsrc     ; op=s_buffer_store_b32 @!rdna2
 .  . 19 19 19  .  .  s_buffer_store_dwordx2           <- b64 rsrc     ; op=s_buffer_store_b64 @!rdna2
 .  . 1a 1a 1a  .  .  s_buffer_store_dwordx4           <- b128 rsrc    ; op=s_buffer_store_b128 @!rdna2
1f 1f 20 20 20 21 21  s_dcache_inv                     <-
 .  . 21 21 21  .  .  s_dcache_wb                      <-              ; @!rdna2
 . 1d 22 22  .  .  .  s_dcache_inv_vol                 <-
 .  . 23 23  .  .  .  s_dcache_wb_vol                  <-
1e 1e 24 24 24  .  .  s_memtime                        b64 <- ; no-memory
 .  . 25 25 25  .  .  s_memrealtime                    b64 <- ; no-memory
 .  . 26 26 26 22 22  s_atc_probe                      <- probe base
 .  . 27 27 27 23 23  s_atc_probe_buffer               <- probe rsrc
 .  .  . 28 28  .  .  s_dcache_{discard,discard_x2}    <- base         ; @!rdna2
 .  .  . 40 40  .  .  s_buffer_atomic_swap             b32 <- b32 rsrc ; atomic=swap op=s_buffer_atomic_swap_b32 @!rdna2
 .  .  . 41 41  .  .  s_buffer_atomic_cmpswap          b32 <- b64 rsrc ; atomic=compare-swap op=s_buffer_atomic_cmpswap_b32 @!rdna2
 .  .  . 42 42  .  .  s_buffer_atomic_{add,sub,smin,umin,smax} b32 <- b32 rsrc ; atomic op=s_buffer_atomic_{add_u32,sub_u32,min_i32,min_u32,max_i32} @!rdna2
 .  .  . 47 47  .  .  s_buffer_atomic_{umax,and,or,xor,inc,dec} b32 <- b32 rsrc ; atomic op=s_buffer_atomic_{max_u32,and_b32,or_b32,xor_b32,inc_u32,dec_u32} @!rdna2
 .  .  . 60 60  .  .  s_buffer_atomic_swap_x2          b64 <- b64 rsrc ; atomic=swap op=s_buffer_atomic_swap_b64 @!rdna2
 .  .  . 61 61  .  .  s_buffer_atomic_cmpswap_x2       b64 <- b128 rsrc ; atomic=compare-swap op=s_buffer_atomic_cmpswap_b64 @!rdna2
 .  .  . 62 62  .  .  s_buffer_atomic_{add,sub,smin,umin,smax}_x2 b64 <- b64 rsrc ; atomic op=s_buffer_atomic_{add_u64,sub_u64,min_i64,min_u64,max_i64} @!rdna2
 .  .  . 67 67  .  .  s_buffer_atomic_{umax,and,or,xor,inc,dec}_x2 b64 <- b64 rsrc ; atomic op=s_buffer_atomic_{max_u64,and_b64,or_b64,xor_b64,inc_u64,dec_u64} @!rdna2
 .  .  . 80 80  .  .  s_atomic_swap                    b32 <- b32 base ; atomic=swap op=s_atomic_swap_b32 @!rdna2
 .  .  . 81 81  .  .  s_atomic_cmpswap                 b32 <- b64 base ; atomic=compare-swap op=s_atomic_cmpswap_b32 @!rdna2
 .  .  . 82 82  .  .  s_atomic_{add,sub,smin,umin,smax,umax,and} b32 <- b32 base ; atomic op=s_atomic_{add_u32,sub_u32,min_i32,min_u32,max_i32,max_u32,and_b32} @!rdna2
 .  .  . 89 89  .  .  s_atomic_{or,xor,inc,dec}        b32 <- b32 base ; atomic op=s_atomic_{or_b32,xor_b32,inc_u32,dec_u32} @!rdna2
 .  .  . a0 a0  .  .  s_atomic_swap_x2                 b64 <- b64 base ; atomic=swap op=s_atomic_swap_b64 @!rdna2
 .  .  . a1 a1  .  .  s_atomic_cmpswap_x2              b64 <- b128 base ; atomic=compare-swap op=s_atomic_cmpswap_b64 @!rdna2
 .  .  . a2 a2  .  .  s_atomic_{add,sub,smin,umin,smax,umax}_x2 b64 <- b64 base ; atomic op=s_atomic_{add_u64,sub_u64,min_i64,min_u64,max_i64,max_u64} @!rdna2
 .  .  . a8 a8  .  .  s_atomic_{and,or,xor,inc,dec}_x2 b64 <- b64 base ; atomic op=s_atomic_{and_b64,or_b64,xor_b64,inc_u64,dec_u64} @!rdna2
 .  .  .  . 1f 20  .  s_gl1_inv                        <-
 .  .  .  . 2a  .  .  s_get_waveid_in_workgroup        b32 <-          ; no-memory @!rdna2
 .  .  .  .  . 00 00  s_load_b32                       b32 <- base
 .  .  .  .  . 01 01  s_load_b64                       b64 <- base
 .  .  .  .  . 02 02  s_load_b128                      b128 <- base
 .  .  .  .  . 03 03  s_load_b256                      b256 <- base
 .  .  .  .  . 04 04  s_load_b512                      b512 <- base
 .  .  .  .  . 08 10  s_buffer_load_b32                b32 <- rsrc
 .  .  .  .  . 09 11  s_buffer_load_b64                b64 <- rsrc
 .  .  .  .  . 0a 12  s_buffer_load_b128               b128 <- rsrc
 .  .  .  .  . 0b 13  s_buffer_load_b256               b256 <- rsrc
 .  .  .  .  . 0c 14  s_buffer_load_b512               b512 <- rsrc
 .  .  .  .  .  . 05  s_load_b96                       b96 <- base
 .  .  .  .  .  . 08  s_load_{i8,u8,i16,u16}           b32 <- base
 .  .  .  .  .  . 15  s_buffer_load_b96                b96 <- rsrc
 .  .  .  .  .  . 18  s_buffer_load_{i8,u8,i16,u16}    b32 <- rsrc
 .  .  .  .  .  . 24  s_prefetch_inst                  <- base prefetch
 .  .  .  .  .  . 25  s_prefetch_inst_pc_rel           <- prefetch
 .  .  .  .  .  . 26  s_prefetch_data                  <- base prefetch
 .  .  .  .  .  . 27  s_buffer_prefetch_data           <- rsrc prefetch
 .  .  .  .  .  . 28  s_prefetch_data_pc_rel           <- prefetch
`;
