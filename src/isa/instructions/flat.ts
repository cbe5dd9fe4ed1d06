/**
 * Flat, global and scratch access.
 *
 * `addr` is the whole address, in VGPRs and SGPRs; `base` is a scalar address alone, `saddr` one that may be `off`,
 * and `lds-addr` a place in LDS.
 * `lds` gives a load a second form that writes LDS, and `to-lds` marks one that always does.
 * A `prefetch` has no counter, and one that `writes-back` a cache counts as a store.
 * `shares-result` marks a load whose result the two halves of a wave64 share, so that it takes half the registers.
 */

export const FLAT = `
#6  7  8  9 10 11 12
 . 08 10 10 08  .  .  flat_load_{ubyte,sbyte,ushort,sshort,dword} b32 <- addr ; op=flat_load_{u8,i8,u16,i16,b32}
 . 0d 15 15 0d  .  .  flat_load_dwordx2                     b64 <- addr ; op=flat_load_b64
 . 0f 16 16 0f  .  .  flat_load_dwordx3                     b96 <- addr ; op=flat_load_b96
 . 0e 17 17 0e  .  .  flat_load_dwordx4                     b128 <- addr ; op=flat_load_b128
 . 18 18 18 18  .  .  flat_store_byte                       <- addr b32     ; store op=flat_store_b8
 .  .  . 19 19  .  .  flat_store_byte_d16_hi                <- addr b32     ; store op=flat_store_d16_hi_b8
 . 1a 1a 1a 1a  .  .  flat_store_short                      <- addr b32     ; store op=flat_store_b16
 .  .  . 1b 1b  .  .  flat_store_short_d16_hi               <- addr b32     ; store op=flat_store_d16_hi_b16
 . 1c 1c 1c 1c  .  .  flat_store_dword                      <- addr b32     ; store op=flat_store_b32
 . 1d 1d 1d 1d  .  .  flat_store_dwordx2                    <- addr b64     ; store op=flat_store_b64
 . 1f 1e 1e 1f  .  .  flat_store_dwordx3                    <- addr b96     ; store op=flat_store_b96
 . 1e 1f 1f 1e  .  .  flat_store_dwordx4                    <- addr b128    ; store op=flat_store_b128
 .  .  . 20 20  .  .  flat_load_ubyte_{d16,d16_hi}          b16 <- addr ; op=flat_load_d16_{u8,hi_u8}
 .  .  . 22 22  .  .  flat_load_sbyte_{d16,d16_hi}          b16 <- addr ; op=flat_load_d16_{i8,hi_i8}
 .  .  . 24 24  .  .  flat_load_short_{d16,d16_hi}          b16 <- addr ; op=flat_load_d16_{b16,hi_b16}
 . 30 40 40 30  .  .  flat_atomic_swap                      b32 <- addr b32 ; atomic=swap op=flat_atomic_swap_b32
 . 31 41 41 31  .  .  flat_atomic_cmpswap                   b32 <- addr b64 ; atomic=compare-swap op=flat_atomic_cmpswap_b32
 . 32 42 42 32  .  .  flat_atomic_{add,sub}                 b32 <- addr b32 ; atomic op=flat_atomic_{add,sub}_u32
 . 35 44 44 35  .  .  flat_atomic_{smin,umin,smax,umax,and,or,xor} b32 <- addr b32 ; atomic op=flat_atomic_{min_i32,min_u32,max_i32,max_u32,and_b32,or_b32,xor_b32}
 . 3c 4b 4b 3c  .  .  flat_atomic_{inc,dec}                 b32 <- addr b32 ; atomic op=flat_atomic_{inc,dec}_u32
 .  .  . 4d  . 56 56  flat_atomic_add_f32                   b32 <- addr b32 ; atomic @cdna3
 .  .  . 4e  .  . 59  flat_atomic_pk_add_f16                b32 <- addr b32 ; atomic @cdna3
 .  .  . 4f  .  . 55  flat_atomic_add_f64                   b64 <- addr b64 ; atomic drops=scc @cdna2 @gfx1250
 .  .  . 50  .  .  .  flat_atomic_{min,max}_f64             b64 <- addr b64 ; atomic drops=scc @cdna2
 .  .  . 52  .  . 5a  flat_atomic_pk_add_bf16               b32 <- addr b32 ; atomic @cdna3
 . 50 60 60 50  .  .  flat_atomic_swap_x2                   b64 <- addr b64 ; atomic=swap op=flat_atomic_swap_b64
 . 51 61 61 51  .  .  flat_atomic_cmpswap_x2                b64 <- addr b128 ; atomic=compare-swap op=flat_atomic_cmpswap_b64
 . 52 62 62 52  .  .  flat_atomic_{add,sub}_x2              b64 <- addr b64 ; atomic op=flat_atomic_{add,sub}_u64
 . 55 64 64 55  .  .  flat_atomic_{smin,umin,smax,umax,and,or}_x2 b64 <- addr b64 ; atomic op=flat_atomic_{min_i64,min_u64,max_i64,max_u64,and_b64,or_b64}
 . 5b 6a 6a 5b  .  .  flat_atomic_{xor,inc,dec}_x2          b64 <- addr b64 ; atomic op=flat_atomic_{xor_b64,inc_u64,dec_u64}
 . 3e  .  . 3e  .  .  flat_atomic_fcmpswap                  b32 <- addr b64 ; atomic=compare-swap op=flat_atomic_cmpswap_f32
 . 3f  .  . 3f  .  .  flat_atomic_{fmin,fmax}               b32 <- addr b32 ; atomic op=flat_atomic_{min,max}_f32
 . 5e  .  . 5e  .  .  flat_atomic_fcmpswap_x2               b64 <- addr b128 ; atomic=compare-swap op=flat_atomic_cmpswap_f64
 . 5f  .  . 5f  .  .  flat_atomic_{fmin,fmax}_x2            b64 <- addr b64 ; atomic op=flat_atomic_{min,max}_f64
 .  .  .  .  . 10 10  flat_load_{u8,i8,u16,i16,b32}         b32 <- addr
 .  .  .  .  . 15 15  flat_load_b64                         b64 <- addr
 .  .  .  .  . 16 16  flat_load_b96                         b96 <- addr
 .  .  .  .  . 17 17  flat_load_b128                        b128 <- addr
 .  .  .  .  . 18 18  flat_store_{b8,b16,b32}               <- addr b32     ; store
 .  .  .  .  . 1b 1b  flat_store_b64                        <- addr b64     ; store
 .  .  .  .  . 1c 1c  flat_store_b96                        <- addr b96     ; store
 .  .  .  .  . 1d 1d  flat_store_b128                       <- addr b128    ; store
 .  .  .  .  . 1e 1e  flat_load_d16_{u8,i8,b16,hi_u8,hi_i8,hi_b16} b16 <- addr
 .  .  .  .  . 24 24  flat_store_d16_hi_{b8,b16}            <- addr b32     ; store
 .  .  .  .  . 33 33  flat_atomic_swap_b32                  b32 <- addr b32 ; atomic=swap
 .  .  .  .  . 34 34  flat_atomic_cmpswap_b32               b32 <- addr b64 ; atomic=compare-swap
 .  .  .  .  . 35 35  flat_atomic_{add,sub}_u32             b32 <- addr b32 ; atomic
 .  .  .  .  . 38 38  flat_atomic_{min_i32,min_u32,max_i32} b32 <- addr b32 ; atomic
 .  .  .  .  . 3b 3b  flat_atomic_{max_u32,and_b32,or_b32,xor_b32} b32 <- addr b32 ; atomic
 .  .  .  .  . 3f 3f  flat_atomic_{inc,dec}_u32             b32 <- addr b32 ; atomic
 .  .  .  .  . 41 41  flat_atomic_swap_b64                  b64 <- addr b64 ; atomic=swap
 .  .  .  .  . 42 42  flat_atomic_cmpswap_b64               b64 <- addr b128 ; atomic=compare-swap
 .  .  .  .  . 43 43  flat_atomic_{add_u64,sub_u64,min_i64} b64 <- addr b64 ; atomic
 .  .  .  .  . 46 46  flat_atomic_{min_u64,max_i64,max_u64} b64 <- addr b64 ; atomic
 .  .  .  .  . 49 49  flat_atomic_{and_b64,or_b64,xor_b64,inc_u64} b64 <- addr b64 ; atomic
 .  .  .  .  . 4d 4d  flat_atomic_dec_u64                   b64 <- addr b64 ; atomic
 .  .  .  .  . 50  .  flat_atomic_cmpswap_f32               b32 <- addr b64 ; atomic=compare-swap
 .  .  .  .  . 51  .  flat_atomic_{min,max}_f32             b32 <- addr b32 ; atomic
 .  .  .  .  .  . 37  flat_atomic_sub_clamp_u32             b32 <- addr b32 ; atomic
 .  .  .  .  .  . 50  flat_atomic_cond_sub_u32              b32 <- addr b32 ; atomic
 .  .  .  .  .  . 51  flat_atomic_{min,max}_num_f32         b32 <- addr b32 ; atomic
 .  .  .  .  .  . 5b  flat_atomic_{min,max}_num_f64         b64 <- addr b64 ; atomic @gfx1250
 .  .  .  .  .  . 5d  flat_prefetch_b8                      <- addr         ; prefetch @gfx1250
 .  .  .  .  .  . 70  flat_load_monitor_b32                 b32 <- addr     ; @gfx1250
 .  .  .  .  .  . 71  flat_load_monitor_b64                 b64 <- addr     ; @gfx1250
 .  .  .  .  .  . 72  flat_load_monitor_b128                b128 <- addr    ; @gfx1250
`;

export const GLOBAL = `
#6  7  8  9 10 11 12
 .  .  . 10 08  .  .  global_load_{ubyte,sbyte,ushort,sshort} b32 <- addr     ; lds op=global_load_{u8,i8,u16,i16}
 .  .  . 14 0c  .  .  global_load_dword                       b32 <- addr     ; lds op=global_load_b32
 .  .  . 15 0d  .  .  global_load_dwordx2                     b64 <- addr ; op=global_load_b64
 .  .  . 16 0f  .  .  global_load_dwordx3                     b96 <- addr ; op=global_load_b96
 .  .  . 17 0e  .  .  global_load_dwordx4                     b128 <- addr ; op=global_load_b128
 .  .  . 18 18  .  .  global_store_byte                       <- addr b32     ; store op=global_store_b8
 .  .  . 19 19  .  .  global_store_byte_d16_hi                <- addr b32     ; store op=global_store_d16_hi_b8
 .  .  . 1a 1a  .  .  global_store_short                      <- addr b32     ; store op=global_store_b16
 .  .  . 1b 1b  .  .  global_store_short_d16_hi               <- addr b32     ; store op=global_store_d16_hi_b16
 .  .  . 1c 1c  .  .  global_store_dword                      <- addr b32     ; store op=global_store_b32
 .  .  . 1d 1d  .  .  global_store_dwordx2                    <- addr b64     ; store op=global_store_b64
 .  .  . 1e 1f  .  .  global_store_dwordx3                    <- addr b96     ; store op=global_store_b96
 .  .  . 1f 1e  .  .  global_store_dwordx4                    <- addr b128    ; store op=global_store_b128
 .  .  . 20 20  .  .  global_load_ubyte_{d16,d16_hi}          b16 <- addr ; op=global_load_d16_{u8,hi_u8}
 .  .  . 22 22  .  .  global_load_sbyte_{d16,d16_hi}          b16 <- addr ; op=global_load_d16_{i8,hi_i8}
 .  .  . 24 24  .  .  global_load_short_{d16,d16_hi}          b16 <- addr ; op=global_load_d16_{b16,hi_b16}
 .  .  . 26  .  .  .  global_load_lds_{ubyte,sbyte,ushort,sshort} <- addr m0  ; to-lds op=global_load_{u8,i8,u16,i16} @cdna3
 .  .  . 2a  .  .  .  global_load_lds_dword                   <- addr m0      ; to-lds op=global_load_b32 @cdna3
 .  .  . 40 30  .  .  global_atomic_swap                      b32 <- addr b32 ; atomic=swap op=global_atomic_swap_b32
 .  .  . 41 31  .  .  global_atomic_cmpswap                   b32 <- addr b64 ; atomic=compare-swap op=global_atomic_cmpswap_b32
 .  .  . 42 32  .  .  global_atomic_{add,sub}                 b32 <- addr b32 ; atomic op=global_atomic_{add,sub}_u32
 .  .  . 44 35  .  .  global_atomic_{smin,umin,smax,umax,and,or} b32 <- addr b32 ; atomic op=global_atomic_{min_i32,min_u32,max_i32,max_u32,and_b32,or_b32}
 .  .  . 4a 3b  .  .  global_atomic_{xor,inc,dec}             b32 <- addr b32 ; atomic op=global_atomic_{xor_b32,inc_u32,dec_u32}
 .  .  . 4d  .  .  .  global_atomic_add_f32                   <- addr b32     ; atomic @cdna1 @!cdna2
 .  .  . 4d  . 56 56  global_atomic_add_f32                   b32 <- addr b32 ; atomic drops=scc @cdna2
 .  .  . 4e  .  .  .  global_atomic_pk_add_f16                <- addr b32     ; atomic @cdna1 @!cdna2
 .  .  . 4e  .  . 59  global_atomic_pk_add_f16                b32 <- addr b32 ; atomic drops=scc @cdna2
 .  .  . 4f  .  . 55  global_atomic_add_f64                   b64 <- addr b64 ; atomic drops=scc @cdna2 @gfx1250
 .  .  . 50  .  .  .  global_atomic_{min,max}_f64             b64 <- addr b64 ; atomic drops=scc @cdna2
 .  .  . 52  .  . 5a  global_atomic_pk_add_bf16               b32 <- addr b32 ; atomic @cdna3
 .  .  . 60 50  .  .  global_atomic_swap_x2                   b64 <- addr b64 ; atomic=swap op=global_atomic_swap_b64
 .  .  . 61 51  .  .  global_atomic_cmpswap_x2                b64 <- addr b128 ; atomic=compare-swap op=global_atomic_cmpswap_b64
 .  .  . 62 52  .  .  global_atomic_{add,sub}_x2              b64 <- addr b64 ; atomic op=global_atomic_{add,sub}_u64
 .  .  . 64 55  .  .  global_atomic_{smin,umin,smax,umax,and}_x2 b64 <- addr b64 ; atomic op=global_atomic_{min_i64,min_u64,max_i64,max_u64,and_b64}
 .  .  . 69 5a  .  .  global_atomic_{or,xor,inc,dec}_x2       b64 <- addr b64 ; atomic op=global_atomic_{or_b64,xor_b64,inc_u64,dec_u64}
 .  .  . 7d  .  .  .  global_load_lds_{dwordx4,dwordx3}       <- addr m0      ; to-lds op=global_load_{b128,b96} @cdna4
 .  .  .  . 16  .  .  global_load_dword_addtid                b32 <- saddr    ; op=global_load_addtid_b32 @rdna2
 .  .  .  . 17  .  .  global_store_dword_addtid               <- b32 saddr    ; store op=global_store_addtid_b32 @rdna2
 .  .  .  . 34  .  .  global_atomic_csub                      b32 <- addr b32 ; atomic op=global_atomic_sub_clamp_u32 @rdna2
 .  .  .  . 3e  .  .  global_atomic_fcmpswap                  b32 <- addr b64 ; atomic=compare-swap op=global_atomic_cmpswap_f32
 .  .  .  . 3f  .  .  global_atomic_{fmin,fmax}               b32 <- addr b32 ; atomic op=global_atomic_{min,max}_f32
 .  .  .  . 5e  .  .  global_atomic_fcmpswap_x2               b64 <- addr b128 ; atomic=compare-swap op=global_atomic_cmpswap_f64
 .  .  .  . 5f  .  .  global_atomic_{fmin,fmax}_x2            b64 <- addr b64 ; atomic op=global_atomic_{min,max}_f64
 .  .  .  .  . 10 10  global_load_{u8,i8,u16,i16,b32}         b32 <- addr
 .  .  .  .  . 15 15  global_load_b64                         b64 <- addr
 .  .  .  .  . 16 16  global_load_b96                         b96 <- addr
 .  .  .  .  . 17 17  global_load_b128                        b128 <- addr
 .  .  .  .  . 18 18  global_store_{b8,b16,b32}               <- addr b32     ; store
 .  .  .  .  . 1b 1b  global_store_b64                        <- addr b64     ; store
 .  .  .  .  . 1c 1c  global_store_b96                        <- addr b96     ; store
 .  .  .  .  . 1d 1d  global_store_b128                       <- addr b128    ; store
 .  .  .  .  . 1e 1e  global_load_d16_{u8,i8,b16,hi_u8,hi_i8} b16 <- addr
 .  .  .  .  . 23 23  global_load_d16_hi_b16                  b16 <- addr
 .  .  .  .  . 24 24  global_store_d16_hi_{b8,b16}            <- addr b32     ; store
 .  .  .  .  . 28 28  global_load_addtid_b32                  b32 <- saddr
 .  .  .  .  . 29 29  global_store_addtid_b32                 <- b32 saddr    ; store
 .  .  .  .  . 33 33  global_atomic_swap_b32                  b32 <- addr b32 ; atomic=swap
 .  .  .  .  . 34 34  global_atomic_cmpswap_b32               b32 <- addr b64 ; atomic=compare-swap
 .  .  .  .  . 35 35  global_atomic_{add,sub}_u32             b32 <- addr b32 ; atomic
 .  .  .  .  . 37  .  global_atomic_csub_u32                  b32 <- addr b32 ; atomic op=global_atomic_sub_clamp_u32
 .  .  .  .  . 38 38  global_atomic_{min_i32,min_u32,max_i32} b32 <- addr b32 ; atomic
 .  .  .  .  . 3b 3b  global_atomic_{max_u32,and_b32,or_b32}  b32 <- addr b32 ; atomic
 .  .  .  .  . 3e 3e  global_atomic_{xor_b32,inc_u32,dec_u32} b32 <- addr b32 ; atomic
 .  .  .  .  . 41 41  global_atomic_swap_b64                  b64 <- addr b64 ; atomic=swap
 .  .  .  .  . 42 42  global_atomic_cmpswap_b64               b64 <- addr b128 ; atomic=compare-swap
 .  .  .  .  . 43 43  global_atomic_{add_u64,sub_u64,min_i64} b64 <- addr b64 ; atomic
 .  .  .  .  . 46 46  global_atomic_{min_u64,max_i64,max_u64} b64 <- addr b64 ; atomic
 .  .  .  .  . 49 49  global_atomic_{and,or,xor}_b64          b64 <- addr b64 ; atomic
 .  .  .  .  . 4c 4c  global_atomic_{inc,dec}_u64             b64 <- addr b64 ; atomic
 .  .  .  .  . 50  .  global_atomic_cmpswap_f32               b32 <- addr b64 ; atomic=compare-swap
 .  .  .  .  . 51  .  global_atomic_{min,max}_f32             b32 <- addr b32 ; atomic
 .  .  .  .  .  . 2b  global_inv                              <-
 .  .  .  .  .  . 2c  global_wb                               <- ; writes-back
 .  .  .  .  .  . 37  global_atomic_sub_clamp_u32             b32 <- addr b32 ; atomic
 .  .  .  .  .  . 4f  global_wbinv                            <- ; writes-back
 .  .  .  .  .  . 50  global_atomic_cond_sub_u32              b32 <- addr b32 ; atomic
 .  .  .  .  .  . 51  global_atomic_{min,max}_num_f32         b32 <- addr b32 ; atomic
 .  .  .  .  .  . 53  global_load_block                       b1024 <- addr m0
 .  .  .  .  .  . 54  global_store_block                      <- addr b1024 m0 ; store
 .  .  .  .  .  . 57  global_load_tr_b128                     b128[4|2] <- addr ; shares-result op=global_load_tr16_b128 @!gfx1250
 .  .  .  .  .  . 57  global_load_tr16_b128                   b128 <- addr    ; @gfx1250
 .  .  .  .  .  . 58  global_load_tr_b64                      b64[2|1] <- addr ; shares-result op=global_load_tr8_b64 @!gfx1250
 .  .  .  .  .  . 58  global_load_tr8_b64                     b64 <- addr     ; @gfx1250
 .  .  .  .  .  . 5b  global_atomic_{min,max}_num_f64         b64 <- addr b64 ; atomic @gfx1250
 .  .  .  .  .  . 5d  global_prefetch_b8                      <- addr         ; prefetch @gfx1250
 .  .  .  .  .  . 5f  global_load_async_to_lds_{b8,b32,b64,b128} <- lds-addr addr ; async @gfx1250
 .  .  .  .  .  . 63  global_store_async_from_lds_{b8,b32,b64} <- addr b32    ; async store @gfx1250
 .  .  .  .  .  . 66  global_store_async_from_lds_b128        <- addr b32     ; async store @gfx1250
 .  .  .  .  .  . 67  cluster_load_b32                        b32 <- addr m0  ; cluster @gfx1250
 .  .  .  .  .  . 68  cluster_load_b64                        b64 <- addr m0  ; cluster @gfx1250
 .  .  .  .  .  . 69  cluster_load_b128                       b128 <- addr m0 ; cluster @gfx1250
 .  .  .  .  .  . 6a  cluster_load_async_to_lds_{b8,b32,b64,b128} <- lds-addr addr ; cluster async @gfx1250
 .  .  .  .  .  . 6e  tensor_save                             <- base         ; tensor-control store @gfx1250
 .  .  .  .  .  . 6f  tensor_stop                             <-              ; tensor-control padded store @gfx1250
 .  .  .  .  .  . 70  global_load_monitor_b32                 b32 <- addr     ; @gfx1250
 .  .  .  .  .  . 71  global_load_monitor_b64                 b64 <- addr     ; @gfx1250
 .  .  .  .  .  . 72  global_load_monitor_b128                b128 <- addr    ; @gfx1250
 .  .  .  .  .  . 73  global_atomic_ordered_add_b64           b64 <- addr b64 ; graphics atomic @!gfx1250
 .  .  .  .  .  . 73  global_load_tr4_b64                     b64 <- addr     ; @gfx1250
 .  .  .  .  .  . 74  global_load_tr6_b96                     b96 <- addr     ; unaligned @gfx1250
`;

export const SCRATCH = `
#6  7  8  9 10 11 12
 .  .  . 10 08  .  .  scratch_load_{ubyte,sbyte,ushort,sshort} b32 <- addr ; lds op=scratch_load_{u8,i8,u16,i16}
 .  .  . 14 0c  .  .  scratch_load_dword               b32 <- addr  ; lds op=scratch_load_b32
 .  .  . 15 0d  .  .  scratch_load_dwordx2             b64 <- addr ; op=scratch_load_b64
 .  .  . 16 0f  .  .  scratch_load_dwordx3             b96 <- addr ; op=scratch_load_b96
 .  .  . 17 0e  .  .  scratch_load_dwordx4             b128 <- addr ; op=scratch_load_b128
 .  .  . 18 18  .  .  scratch_store_byte               <- addr b32  ; store op=scratch_store_b8
 .  .  . 19 19  .  .  scratch_store_byte_d16_hi        <- addr b32  ; store op=scratch_store_d16_hi_b8
 .  .  . 1a 1a  .  .  scratch_store_short              <- addr b32  ; store op=scratch_store_b16
 .  .  . 1b 1b  .  .  scratch_store_short_d16_hi       <- addr b32  ; store op=scratch_store_d16_hi_b16
 .  .  . 1c 1c  .  .  scratch_store_dword              <- addr b32  ; store op=scratch_store_b32
 .  .  . 1d 1d  .  .  scratch_store_dwordx2            <- addr b64  ; store op=scratch_store_b64
 .  .  . 1e 1f  .  .  scratch_store_dwordx3            <- addr b96  ; store op=scratch_store_b96
 .  .  . 1f 1e  .  .  scratch_store_dwordx4            <- addr b128 ; store op=scratch_store_b128
 .  .  . 20 20  .  .  scratch_load_ubyte_{d16,d16_hi}  b16 <- addr ; op=scratch_load_d16_{u8,hi_u8}
 .  .  . 22 22  .  .  scratch_load_sbyte_{d16,d16_hi}  b16 <- addr ; op=scratch_load_d16_{i8,hi_i8}
 .  .  . 24 24  .  .  scratch_load_short_{d16,d16_hi}  b16 <- addr ; op=scratch_load_d16_{b16,hi_b16}
 .  .  . 26  .  .  .  scratch_load_lds_{ubyte,sbyte,ushort,sshort} <- addr m0 ; to-lds op=scratch_load_{u8,i8,u16,i16} @cdna3
 .  .  . 2a  .  .  .  scratch_load_lds_dword           <- addr m0   ; to-lds op=scratch_load_b32 @cdna3
 .  .  .  .  . 10 10  scratch_load_{u8,i8,u16,i16,b32} b32 <- addr
 .  .  .  .  . 15 15  scratch_load_b64                 b64 <- addr
 .  .  .  .  . 16 16  scratch_load_b96                 b96 <- addr
 .  .  .  .  . 17 17  scratch_load_b128                b128 <- addr
 .  .  .  .  . 18 18  scratch_store_{b8,b16,b32}       <- addr b32  ; store
 .  .  .  .  . 1b 1b  scratch_store_b64                <- addr b64  ; store
 .  .  .  .  . 1c 1c  scratch_store_b96                <- addr b96  ; store
 .  .  .  .  . 1d 1d  scratch_store_b128               <- addr b128 ; store
 .  .  .  .  . 1e 1e  scratch_load_d16_{u8,i8,b16,hi_u8,hi_i8} b16 <- addr
 .  .  .  .  . 23 23  scratch_load_d16_hi_b16          b16 <- addr
 .  .  .  .  . 24 24  scratch_store_d16_hi_{b8,b16}    <- addr b32  ; store
 .  .  .  .  .  . 53  scratch_load_block               b1024 <- addr m0
 .  .  .  .  .  . 54  scratch_store_block              <- addr b1024 m0 ; store
`;
