/**
 * Local and global data share.
 *
 * `gds` instructions work on the global share alone and `no-gds` ones never do. `gws` ones synchronise waves.
 * `cross-lane` ones move data between lanes and touch no memory. The others are loads, unless they are a `store` or
 * an `atomic`. Here and in the other tables of memory, `atomic=swap` and `atomic=compare-swap` mark the exchanges.
 */

export const DS = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  ds_{add,sub,rsub,inc,dec}_u32    <- addr b32 ; atomic
05 05 05 05 05 05 05  ds_{min,max}_i32                 <- addr b32 ; atomic
07 07 07 07 07 07 07  ds_{min,max}_u32                 <- addr b32 ; atomic
09 09 09 09 09 09 09  ds_{and,or,xor}_b32              <- addr b32 ; atomic
0c 0c 0c 0c 0c 0c 0c  ds_mskor_b32                     <- addr b32 b32 ; atomic
0d 0d 0d 0d 0d  .  .  ds_write_b32                     <- addr b32 ; store op=ds_store_b32
0e 0e 0e 0e 0e  .  .  ds_{write2,write2st64}_b32       <- addr b32 b32      ; two-offsets store op=ds_store_2addr_{b32,stride64_b32}
10 10 10 10 10  .  .  ds_cmpst_{b32,f32}               <- addr b32 b32 ; atomic=compare-swap
12 12 12 12 12 12  .  ds_{min,max}_f32                 <- addr b32 ; atomic
 . 14 14 14 14 14 14  ds_nop                           <-                   ; bare
 .  . 15 15 15 15 15  ds_add_f32                       <- addr b32 ; atomic
 .  .  . 17  .  . 9a  ds_pk_add_{f16,bf16}             <- addr b32          ; atomic @cdna3
 .  .  . 1d b0  .  .  ds_write_addtid_b32              <- b32 m0 ; store op=ds_store_addtid_b32
1e 1e 1e 1e 1e  .  .  ds_write_{b8,b16}                <- addr b32 ; store op=ds_store_{b8,b16}
20 20 20 20 20 20 20  ds_{add,sub,rsub,inc,dec}_rtn_u32 b32 <- addr b32 ; atomic
25 25 25 25 25 25 25  ds_{min,max}_rtn_i32             b32 <- addr b32 ; atomic
27 27 27 27 27 27 27  ds_{min,max}_rtn_u32             b32 <- addr b32 ; atomic
29 29 29 29 29 29 29  ds_{and,or,xor}_rtn_b32          b32 <- addr b32 ; atomic
2c 2c 2c 2c 2c 2c 2c  ds_mskor_rtn_b32                 b32 <- addr b32 b32 ; atomic
2d 2d 2d 2d 2d  .  .  ds_wrxchg_rtn_b32                b32 <- addr b32 ; atomic=swap op=ds_storexchg_rtn_b32
2e 2e 2e 2e 2e  .  .  ds_{wrxchg2,wrxchg2st64}_rtn_b32 b64 <- addr b32 b32  ; two-offsets atomic=swap op=ds_storexchg_2addr_{rtn,stride64_rtn}_b32
30 30 30 30 30  .  .  ds_cmpst_rtn_{b32,f32}           b32 <- addr b32 b32 ; atomic=compare-swap
32 32 32 32 32 32  .  ds_{min,max}_rtn_f32             b32 <- addr b32 ; atomic
 . 34 34 34 34 34  .  ds_wrap_rtn_b32                  b32 <- addr b32 b32 ; atomic
 .  . 35 35 55 79 79  ds_add_rtn_f32                   b32 <- addr b32 ; atomic
36 36 36 36 36  .  .  ds_read_b32                      b32 <- addr ; op=ds_load_b32
37 37 37 37 37  .  .  ds_{read2,read2st64}_b32         b64 <- addr          ; two-offsets op=ds_load_2addr_{b32,stride64_b32}
39 39 39 39 39  .  .  ds_read_{i8,u8,i16,u16}          b32 <- addr ; op=ds_load_{i8,u8,i16,u16}
35 35 3d 3d 35 35 35  ds_swizzle_b32                   b32 <- addr          ; cross-lane swizzle
 .  . 3e 3e b2 b2 b2  ds_{permute,bpermute}_b32        b32 <- addr b32      ; cross-lane no-gds
40 40 40 40 40 40 40  ds_{add,sub,rsub,inc,dec}_u64    <- addr b64 ; atomic
45 45 45 45 45 45 45  ds_{min,max}_i64                 <- addr b64 ; atomic
47 47 47 47 47 47 47  ds_{min,max}_u64                 <- addr b64 ; atomic
49 49 49 49 49 49 49  ds_{and,or,xor}_b64              <- addr b64 ; atomic
4c 4c 4c 4c 4c 4c 4c  ds_mskor_b64                     <- addr b64 b64 ; atomic
4d 4d 4d 4d 4d  .  .  ds_write_b64                     <- addr b64 ; store op=ds_store_b64
4e 4e 4e 4e 4e  .  .  ds_{write2,write2st64}_b64       <- addr b64 b64      ; two-offsets store op=ds_store_2addr_{b64,stride64_b64}
50 50 50 50 50  .  .  ds_cmpst_{b64,f64}               <- addr b64 b64 ; atomic=compare-swap
52 52 52 52 52 52  .  ds_{min,max}_f64                 <- addr b64 ; atomic
 .  .  . 54 a0  .  .  ds_write_{b8,b16}_d16_hi         <- addr b32 ; store op=ds_store_{b8,b16}_d16_hi
 .  .  . 56 a2  .  .  ds_read_u8_{d16,d16_hi}          b16 <- addr ; op=ds_load_u8_{d16,d16_hi}
 .  .  . 58 a4  .  .  ds_read_i8_{d16,d16_hi}          b16 <- addr ; op=ds_load_i8_{d16,d16_hi}
 .  .  . 5a a6  .  .  ds_read_u16_{d16,d16_hi}         b16 <- addr ; op=ds_load_u16_{d16,d16_hi}
 .  .  . 5c  .  . 54  ds_add_f64                       <- addr b64          ; atomic @cdna2 @gfx1250
60 60 60 60 60 60 60  ds_{add,sub,rsub,inc,dec}_rtn_u64 b64 <- addr b64 ; atomic
65 65 65 65 65 65 65  ds_{min,max}_rtn_i64             b64 <- addr b64 ; atomic
67 67 67 67 67 67 67  ds_{min,max}_rtn_u64             b64 <- addr b64 ; atomic
69 69 69 69 69 69 69  ds_{and,or,xor}_rtn_b64          b64 <- addr b64 ; atomic
6c 6c 6c 6c 6c 6c 6c  ds_mskor_rtn_b64                 b64 <- addr b64 b64 ; atomic
6d 6d 6d 6d 6d  .  .  ds_wrxchg_rtn_b64                b64 <- addr b64 ; atomic=swap op=ds_storexchg_rtn_b64
6e 6e 6e 6e 6e  .  .  ds_{wrxchg2,wrxchg2st64}_rtn_b64 b128 <- addr b64 b64 ; two-offsets atomic=swap op=ds_storexchg_2addr_{rtn,stride64_rtn}_b64
70 70 70 70 70  .  .  ds_cmpst_rtn_{b64,f64}           b64 <- addr b64 b64 ; atomic=compare-swap
72 72 72 72 72 72  .  ds_{min,max}_rtn_f64             b64 <- addr b64 ; atomic
76 76 76 76 76  .  .  ds_read_b64                      b64 <- addr ; op=ds_load_b64
77 77 77 77 77  .  .  ds_{read2,read2st64}_b64         b128 <- addr         ; two-offsets op=ds_load_2addr_{b64,stride64_b64}
 .  .  . 7c  .  . 74  ds_add_rtn_f64                   b64 <- addr b64      ; atomic @cdna2 @gfx1250
 . 7e 7e 7e 7e 7e 7e  ds_condxchg32_rtn_b64            b64 <- addr b64 ; atomic
80 80 80 80 80  .  .  ds_{add,sub,rsub,inc,dec}_src2_u32 <- addr            ; atomic @!cdna2 @!rdna2
85 85 85 85 85  .  .  ds_{min,max}_src2_i32            <- addr              ; atomic @!cdna2 @!rdna2
87 87 87 87 87  .  .  ds_{min,max}_src2_u32            <- addr              ; atomic @!cdna2 @!rdna2
89 89 89 89 89  .  .  ds_{and,or,xor}_src2_b32         <- addr              ; atomic @!cdna2 @!rdna2
8d 8d 8d 8d 8d  .  .  ds_write_src2_b32                <- addr              ; atomic @!cdna2 @!rdna2
92 92 92 92 92  .  .  ds_{min,max}_src2_f32            <- addr              ; atomic @!cdna2 @!rdna2
 .  . 95 95 95  .  .  ds_add_src2_f32                  <- addr              ; atomic @!cdna2 @!rdna2
 . 18 98 98 18 18  .  ds_gws_sema_release_all          <-                   ; gws
19 19 99 99 19 19  .  ds_gws_init                      <- b32               ; gws
1a 1a 9a 9a 1a 1a  .  ds_gws_sema_v                    <-                   ; gws
1b 1b 9b 9b 1b 1b  .  ds_gws_sema_br                   <- b32               ; gws
1c 1c 9c 9c 1c 1c  .  ds_gws_sema_p                    <-                   ; gws
1d 1d 9d 9d 1d 1d  .  ds_gws_barrier                   <- b32               ; gws
 .  .  . b6 b1  .  .  ds_read_addtid_b32               b32 <- m0 ; op=ds_load_addtid_b32
 .  .  . b7  .  . aa  ds_pk_add_rtn_{f16,bf16}         b32 <- addr b32      ; atomic @cdna3
3d 3d bd bd 3d 3d 3d  ds_consume                       b32 <- m0 ; atomic
3e 3e be be 3e 3e 3e  ds_append                        b32 <- m0 ; atomic
3f 3f bf bf 3f 3f  .  ds_ordered_count                 b32 <- addr          ; gds atomic @!cdna2
c0 c0 c0 c0 c0  .  .  ds_{add,sub,rsub,inc,dec}_src2_u64 <- addr            ; atomic @!cdna2 @!rdna2
c5 c5 c5 c5 c5  .  .  ds_{min,max}_src2_i64            <- addr              ; atomic @!cdna2 @!rdna2
c7 c7 c7 c7 c7  .  .  ds_{min,max}_src2_u64            <- addr              ; atomic @!cdna2 @!rdna2
c9 c9 c9 c9 c9  .  .  ds_{and,or,xor}_src2_b64         <- addr              ; atomic @!cdna2 @!rdna2
cd cd cd cd cd  .  .  ds_write_src2_b64                <- addr              ; atomic @!cdna2 @!rdna2
d2 d2 d2 d2 d2  .  .  ds_{min,max}_src2_f64            <- addr              ; atomic @!cdna2 @!rdna2
 . de de de de  .  .  ds_write_b96                     <- addr b96 ; store op=ds_store_b96
 . df df df df  .  .  ds_write_b128                    <- addr b128 ; store op=ds_store_b128
 .  .  . e0  .  .  .  ds_read_b64_tr_b4                b64 <- addr          ; @cdna4
 .  .  . e1  .  .  .  ds_read_b96_tr_b6                b96 <- addr          ; unaligned @cdna4
 .  .  . e2  .  .  .  ds_read_b64_tr_{b8,b16}          b64 <- addr          ; @cdna4
 . fe fe fe fe  .  .  ds_read_b96                      b96 <- addr ; op=ds_load_b96
 . ff ff ff ff  .  .  ds_read_b128                     b128 <- addr ; op=ds_load_b128
 .  .  .  .  . 0d 0d  ds_store_b32                     <- addr b32 ; store
 .  .  .  .  . 0e 0e  ds_store_2addr_{b32,stride64_b32} <- addr b32 b32     ; two-offsets store
 .  .  .  .  . 10 10  ds_cmpstore_b32                  <- addr b32 b32 ; atomic=compare-swap
 .  .  .  .  . 11  .  ds_cmpstore_f32                  <- addr b32 b32 ; atomic=compare-swap
 .  .  .  .  . 1e 1e  ds_store_{b8,b16}                <- addr b32 ; store
 .  .  .  .  . 2d 2d  ds_storexchg_rtn_b32             b32 <- addr b32 ; atomic=swap
 .  .  .  .  . 2e 2e  ds_storexchg_2addr_{rtn,stride64_rtn}_b32 b64 <- addr b32 b32 ; two-offsets atomic=swap
 .  .  .  .  . 30 30  ds_cmpstore_rtn_b32              b32 <- addr b32 b32 ; atomic=compare-swap
 .  .  .  .  . 31  .  ds_cmpstore_rtn_f32              b32 <- addr b32 b32 ; atomic=compare-swap
 .  .  .  .  . 36 36  ds_load_b32                      b32 <- addr
 .  .  .  .  . 37 37  ds_load_2addr_{b32,stride64_b32} b64 <- addr          ; two-offsets
 .  .  .  .  . 39 39  ds_load_{i8,u8,i16,u16}          b32 <- addr
 .  .  .  .  . 4d 4d  ds_store_b64                     <- addr b64 ; store
 .  .  .  .  . 4e 4e  ds_store_2addr_{b64,stride64_b64} <- addr b64 b64     ; two-offsets store
 .  .  .  .  . 50 50  ds_cmpstore_b64                  <- addr b64 b64 ; atomic=compare-swap
 .  .  .  .  . 51  .  ds_cmpstore_f64                  <- addr b64 b64 ; atomic=compare-swap
 .  .  .  .  . 6d 6d  ds_storexchg_rtn_b64             b64 <- addr b64 ; atomic=swap
 .  .  .  .  . 6e 6e  ds_storexchg_2addr_{rtn,stride64_rtn}_b64 b128 <- addr b64 b64 ; two-offsets atomic=swap
 .  .  .  .  . 70 70  ds_cmpstore_rtn_b64              b64 <- addr b64 b64 ; atomic=compare-swap
 .  .  .  .  . 71  .  ds_cmpstore_rtn_f64              b64 <- addr b64 b64 ; atomic=compare-swap
 .  .  .  .  . 76 76  ds_load_b64                      b64 <- addr
 .  .  .  .  . 77 77  ds_load_2addr_{b64,stride64_b64} b128 <- addr         ; two-offsets
 .  .  .  .  . 7a  .  ds_{add,sub}_gs_reg_rtn          b64 <- b32           ; gds atomic
 .  .  .  .  . a0 a0  ds_store_{b8,b16}_d16_hi         <- addr b32 ; store
 .  .  .  .  . a2 a2  ds_load_u8_{d16,d16_hi}          b16 <- addr
 .  .  .  .  . a4 a4  ds_load_i8_{d16,d16_hi}          b16 <- addr
 .  .  .  .  . a6 a6  ds_load_u16_{d16,d16_hi}         b16 <- addr
 .  .  .  .  . ad  .  ds_bvh_stack_rtn_b32             b32 <- +addr b32 b128 ; ray no-gds atomic op=ds_bvh_stack_push4_pop1_rtn_b32
 .  .  .  .  . b0 b0  ds_store_addtid_b32              <- b32 m0 ; store
 .  .  .  .  . b1 b1  ds_load_addtid_b32               b32 <- m0
 .  .  .  .  . de de  ds_store_b96                     <- addr b96 ; store
 .  .  .  .  . df df  ds_store_b128                    <- addr b128 ; store
 .  .  .  .  . fe fe  ds_load_b96                      b96 <- addr
 .  .  .  .  . ff ff  ds_load_b128                     b128 <- addr
 .  .  .  .  .  . 12  ds_{min,max}_num_f32             <- addr b32 ; atomic
 .  .  .  .  .  . 32  ds_{min,max}_num_rtn_f32         b32 <- addr b32 ; atomic
 .  .  .  .  .  . 52  ds_{min,max}_num_f64             <- addr b64 ; atomic
 .  .  .  .  .  . 56  ds_atomic_async_barrier_arrive_b64 <- addr            ; atomic @gfx1250
 .  .  .  .  .  . 72  ds_{min,max}_num_rtn_f64         b64 <- addr b64 ; atomic
 .  .  .  .  .  . 75  ds_atomic_barrier_arrive_rtn_b64 b64 <- addr b64      ; atomic @gfx1250
 .  .  .  .  .  . 98  ds_{cond_sub,sub_clamp}_u32      <- addr b32 ; atomic
 .  .  .  .  .  . a8  ds_{cond_sub,sub_clamp}_rtn_u32  b32 <- addr b32 ; atomic
 .  .  .  .  .  . cd  ds_bpermute_fi_b32               b32 <- addr b32      ; cross-lane no-gds
 .  .  .  .  .  . e0  ds_bvh_stack_push4_pop1_rtn_b32  b32 <- +addr b32 b128 ; ray no-gds atomic @!gfx1250
 .  .  .  .  .  . e1  ds_bvh_stack_push8_pop1_rtn_b32  b32 <- +addr b32 b256 ; ray no-gds atomic @!gfx1250
 .  .  .  .  .  . e2  ds_bvh_stack_push8_pop2_rtn_b64  b64 <- +addr b32 b256 ; ray no-gds atomic @!gfx1250
 .  .  .  .  .  . fa  ds_load_tr4_b64                  b64 <- addr          ; @gfx1250
 .  .  .  .  .  . fb  ds_load_tr6_b96                  b96 <- addr          ; unaligned @gfx1250
 .  .  .  .  .  . fc  ds_load_tr16_b128                b128 <- addr         ; @gfx1250
 .  .  .  .  .  . fd  ds_load_tr8_b64                  b64 <- addr          ; @gfx1250
`;
