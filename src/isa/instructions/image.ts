/**
 * Image access, ray tracing and tensor moves.
 *
 * The sources list the parts of the address in order, whose sizes depend on `dim` and `a16`. `data` has a register for
 * each bit of `dmask`; a `gather` or `msaa` load gives four values of one component, and a `pair` compares and swaps.
 */

export const MIMG = `
#6  7  8  9 10 11 12
00 00 00 00 00 00 00  image_load              data <- coords                                 ; @!cdna3 @!gfx1250
01 01 01 01 01 01 01  image_load_mip          data <- coords lod                             ; @!cdna3 @!gfx1250
02 02 02 02 02 02 02  image_load_pck          data <- coords                                 ; no-d16 @!cdna3 @!gfx1250
03 03 03 03 03 03 03  image_load_pck_sgn      data <- coords                                 ; no-d16 @!cdna3 @!gfx1250
04 04 04 04 04 04 04  image_load_mip_pck      data <- coords lod                             ; no-d16 @!cdna3 @!gfx1250
05 05 05 05 05 05 05  image_load_mip_pck_sgn  data <- coords lod                             ; no-d16 @!cdna3 @!gfx1250
08 08 08 08 08 06 06  image_store             <- data coords                                 ; @!cdna3 @!gfx1250
09 09 09 09 09 07 07  image_store_mip         <- data coords lod                             ; @!cdna3 @!gfx1250
0a 0a 0a 0a 0a 08 08  image_store_pck         <- data coords                                 ; no-d16 @!cdna3 @!gfx1250
0b 0b 0b 0b 0b 09 09  image_store_mip_pck     <- data coords lod                             ; no-d16 @!cdna3 @!gfx1250
0e 0e 0e 0e 0e 17 17  image_get_resinfo       data <- lod                                    ; no-d16 @!cdna3 @!gfx1250
0f 0f 10 10 0f 0a 0a  image_atomic_swap       data <- data coords                            ; atomic=swap @!cdna3 @!gfx1250
10 10 11 11 10 0b 0b  image_atomic_cmpswap    data <- data coords ; atomic=compare-swap pair @!cdna3 @!gfx1250
11 11 12 12 11 0c  .  image_atomic_add        data <- data coords                            ; atomic op=image_atomic_add_uint @!cdna3
12 12 13 13 12 0d  .  image_atomic_sub        data <- data coords                            ; atomic op=image_atomic_sub_uint @!cdna3
13 13  .  .  .  .  .  image_atomic_rsub       data <- data coords                            ; atomic
14 14 14 14 14 0e  .  image_atomic_smin       data <- data coords                            ; atomic op=image_atomic_min_int @!cdna3
15 15 15 15 15 0f  .  image_atomic_umin       data <- data coords                            ; atomic op=image_atomic_min_uint @!cdna3
16 16 16 16 16 10  .  image_atomic_smax       data <- data coords                            ; atomic op=image_atomic_max_int @!cdna3
17 17 17 17 17 11  .  image_atomic_umax       data <- data coords                            ; atomic op=image_atomic_max_uint @!cdna3
18 18 18 18 18 12 12  image_atomic_and        data <- data coords                            ; atomic @!cdna3 @!gfx1250
19 19 19 19 19 13 13  image_atomic_or         data <- data coords                            ; atomic @!cdna3 @!gfx1250
1a 1a 1a 1a 1a 14 14  image_atomic_xor        data <- data coords                            ; atomic @!cdna3 @!gfx1250
1b 1b 1b 1b 1b 15  .  image_atomic_inc        data <- data coords                            ; atomic op=image_atomic_inc_uint @!cdna3
1c 1c 1c 1c 1c 16  .  image_atomic_dec        data <- data coords                            ; atomic op=image_atomic_dec_uint @!cdna3
1d 1d  .  . 1d  .  .  image_atomic_fcmpswap   data <- data coords                            ; atomic=compare-swap pair
1e 1e  .  . 1e  .  .  image_atomic_fmin       data <- data coords                            ; atomic op=image_atomic_min_flt
1f 1f  .  . 1f  .  .  image_atomic_fmax       data <- data coords                            ; atomic op=image_atomic_max_flt
20 20 20 20 20 1b 1b  image_sample            data <- coords sampler                         ; @!cdna3 @!gfx1250
21 21 21 21 21 40 40  image_sample_cl         data <- coords clamp sampler                   ; @!cdna2 @!gfx1250
22 22 22 22 22 1c 1c  image_sample_d          data <- gradients coords sampler               ; @!cdna2 @!gfx1250
23 23 23 23 23 41 41  image_sample_d_cl       data <- gradients coords clamp sampler         ; @!cdna2 @!gfx1250
24 24 24 24 24 1d 1d  image_sample_l          data <- coords lod sampler                     ; @!cdna2 @!gfx1250
25 25 25 25 25 1e 1e  image_sample_b          data <- bias coords sampler                    ; @!cdna2 @!gfx1250
26 26 26 26 26 42 42  image_sample_b_cl       data <- bias coords clamp sampler              ; @!cdna2 @!gfx1250
27 27 27 27 27 1f 1f  image_sample_lz         data <- coords sampler                         ; @!cdna2 @!gfx1250
28 28 28 28 28 20 20  image_sample_c          data <- compare coords sampler                 ; @!cdna2 @!gfx1250
29 29 29 29 29 43 43  image_sample_c_cl       data <- compare coords clamp sampler           ; @!cdna2 @!gfx1250
2a 2a 2a 2a 2a 21 21  image_sample_c_d        data <- compare gradients coords sampler       ; @!cdna2 @!gfx1250
2b 2b 2b 2b 2b 44 44  image_sample_c_d_cl     data <- compare gradients coords clamp sampler ; @!cdna2 @!gfx1250
2c 2c 2c 2c 2c 22 22  image_sample_c_l        data <- compare coords lod sampler             ; @!cdna2 @!gfx1250
2d 2d 2d 2d 2d 23 23  image_sample_c_b        data <- bias compare coords sampler            ; @!cdna2 @!gfx1250
2e 2e 2e 2e 2e 45 45  image_sample_c_b_cl     data <- bias compare coords clamp sampler      ; @!cdna2 @!gfx1250
2f 2f 2f 2f 2f 24 24  image_sample_c_lz       data <- compare coords sampler                 ; @!cdna2 @!gfx1250
30 30 30 30 30 25 25  image_sample_o          data <- offset coords sampler                  ; @!cdna2 @!gfx1250
31 31 31 31 31 46 46  image_sample_cl_o       data <- offset coords clamp sampler            ; @!cdna2 @!gfx1250
32 32 32 32 32 26 26  image_sample_d_o        data <- offset gradients coords sampler        ; @!cdna2 @!gfx1250
33 33 33 33 33 47 47  image_sample_d_cl_o     data <- offset gradients coords clamp sampler  ; @!cdna2 @!gfx1250
34 34 34 34 34 27 27  image_sample_l_o        data <- offset coords lod sampler              ; @!cdna2 @!gfx1250
35 35 35 35 35 28 28  image_sample_b_o        data <- offset bias coords sampler             ; @!cdna2 @!gfx1250
36 36 36 36 36 48 48  image_sample_b_cl_o     data <- offset bias coords clamp sampler       ; @!cdna2 @!gfx1250
37 37 37 37 37 29 29  image_sample_lz_o       data <- offset coords sampler                  ; @!cdna2 @!gfx1250
38 38 38 38 38 2a 2a  image_sample_c_o        data <- offset compare coords sampler          ; @!cdna2 @!gfx1250
39 39 39 39 39 49 49  image_sample_c_cl_o     data <- offset compare coords clamp sampler    ; @!cdna2 @!gfx1250
3a 3a 3a 3a 3a 2b 2b  image_sample_c_d_o      data <- offset compare gradients coords sampler ; @!cdna2 @!gfx1250
3b 3b 3b 3b 3b 4a 4a  image_sample_c_d_cl_o   data <- offset compare gradients coords clamp sampler ; @!cdna2 @!gfx1250
3c 3c 3c 3c 3c 2c 2c  image_sample_c_l_o      data <- offset compare coords lod sampler      ; @!cdna2 @!gfx1250
3d 3d 3d 3d 3d 2d 2d  image_sample_c_b_o      data <- offset bias compare coords sampler     ; @!cdna2 @!gfx1250
3e 3e 3e 3e 3e 4b 4b  image_sample_c_b_cl_o   data <- offset bias compare coords clamp sampler ; @!cdna2 @!gfx1250
3f 3f 3f 3f 3f 2e 2e  image_sample_c_lz_o     data <- offset compare coords sampler          ; @!cdna2 @!gfx1250
40 40 40 40 40 2f 2f  image_gather4           data <- coords sampler                         ; gather @!cdna2 @!gfx1250
41 41 41 41 41 60 60  image_gather4_cl        data <- coords clamp sampler                   ; gather @!cdna2 @!gfx1250
44 44 44 44 44 30 30  image_gather4_l         data <- coords lod sampler                     ; gather @!cdna2 @!gfx1250
45 45 45 45 45 31 31  image_gather4_b         data <- bias coords sampler                    ; gather @!cdna2 @!gfx1250
46 46 46 46 46 61 61  image_gather4_b_cl      data <- bias coords clamp sampler              ; gather @!cdna2 @!gfx1250
47 47 47 47 47 32 32  image_gather4_lz        data <- coords sampler                         ; gather @!cdna2 @!gfx1250
48 48 48 48 48 33 33  image_gather4_c         data <- compare coords sampler                 ; gather @!cdna2 @!gfx1250
49 49 49 49 49 62 62  image_gather4_c_cl      data <- compare coords clamp sampler           ; gather @!cdna2 @!gfx1250
4c 4c 4c 4c 4c 63 63  image_gather4_c_l       data <- compare coords lod sampler             ; gather @!cdna2 @!gfx1250
4d 4d 4d 4d 4d 64 64  image_gather4_c_b       data <- bias compare coords sampler            ; gather @!cdna2 @!gfx1250
4e 4e 4e 4e 4e 65 65  image_gather4_c_b_cl    data <- bias compare coords clamp sampler      ; gather @!cdna2 @!gfx1250
4f 4f 4f 4f 4f 34 34  image_gather4_c_lz      data <- compare coords sampler                 ; gather @!cdna2 @!gfx1250
50 50 50 50 50 35 35  image_gather4_o         data <- offset coords sampler                  ; gather @!cdna2 @!gfx1250
51 51 51 51 51  .  .  image_gather4_cl_o      data <- offset coords clamp sampler            ; gather @!cdna2
54 54 54 54 54  .  .  image_gather4_l_o       data <- offset coords lod sampler              ; gather @!cdna2
55 55 55 55 55  .  .  image_gather4_b_o       data <- offset bias coords sampler             ; gather @!cdna2
56 56 56 56 56  .  .  image_gather4_b_cl_o    data <- offset bias coords clamp sampler       ; gather @!cdna2
57 57 57 57 57 36 36  image_gather4_lz_o      data <- offset coords sampler                  ; gather @!cdna2 @!gfx1250
58 58 58 58 58  .  .  image_gather4_c_o       data <- offset compare coords sampler          ; gather @!cdna2
59 59 59 59 59  .  .  image_gather4_c_cl_o    data <- offset compare coords clamp sampler    ; gather @!cdna2
5c 5c 5c 5c 5c  .  .  image_gather4_c_l_o     data <- offset compare coords lod sampler      ; gather @!cdna2
5d 5d 5d 5d 5d  .  .  image_gather4_c_b_o     data <- offset bias compare coords sampler     ; gather @!cdna2
5e 5e 5e 5e 5e  .  .  image_gather4_c_b_cl_o  data <- offset bias compare coords clamp sampler ; gather @!cdna2
5f 5f 5f 5f 5f 37 37  image_gather4_c_lz_o    data <- offset compare coords sampler          ; gather @!cdna2 @!gfx1250
60 60 60 60 60 38 38  image_get_lod           data <- coords sampler                         ; no-d16 @!cdna2 @!gfx1250
68 68 68 68 68  .  .  image_sample_cd         data <- gradients coords sampler               ; @!cdna2
69 69 69 69 69  .  .  image_sample_cd_cl      data <- gradients coords clamp sampler         ; @!cdna2
6a 6a 6a 6a 6a  .  .  image_sample_c_cd       data <- compare gradients coords sampler       ; @!cdna2
6b 6b 6b 6b 6b  .  .  image_sample_c_cd_cl    data <- compare gradients coords clamp sampler ; @!cdna2
6c 6c 6c 6c 6c  .  .  image_sample_cd_o       data <- offset gradients coords sampler        ; @!cdna2
6d 6d 6d 6d 6d  .  .  image_sample_cd_cl_o    data <- offset gradients coords clamp sampler  ; @!cdna2
6e 6e 6e 6e 6e  .  .  image_sample_c_cd_o     data <- offset compare gradients coords sampler ; @!cdna2
6f 6f 6f 6f 6f  .  .  image_sample_c_cd_cl_o  data <- offset compare gradients coords clamp sampler ; @!cdna2
 .  .  . 42 61 90 90  image_gather4h          data <- coords sampler                         ; gather @!cdna2 @!gfx1250
 .  .  .  . 80 18 18  image_msaa_load         data <- coords                                 ; msaa @bvh @!gfx1250
 .  .  .  . a2 39 39  image_sample_d_g16      data <- gradients16 coords sampler             ; @!gfx1250
 .  .  .  . a3 5f 5f  image_sample_d_cl_g16   data <- gradients16 coords clamp sampler       ; @!gfx1250
 .  .  .  . aa 3a 3a  image_sample_c_d_g16    data <- compare gradients16 coords sampler     ; @!gfx1250
 .  .  .  . ab 54 54  image_sample_c_d_cl_g16 data <- compare gradients16 coords clamp sampler ; @!gfx1250
 .  .  .  . b2 3b 3b  image_sample_d_o_g16    data <- offset gradients16 coords sampler      ; @!gfx1250
 .  .  .  . b3 55 55  image_sample_d_cl_o_g16 data <- offset gradients16 coords clamp sampler ; @!gfx1250
 .  .  .  . ba 3c 3c  image_sample_c_d_o_g16  data <- offset compare gradients16 coords sampler ; @!gfx1250
 .  .  .  . bb 56 56  image_sample_c_d_cl_o_g16 data <- offset compare gradients16 coords clamp sampler ; @!gfx1250
 .  .  .  . e6 19 19  image_bvh_intersect_ray b128 <- b32 b32 b96 b96 b96                    ; ray @bvh @!gfx1250
 .  .  .  . e7 1a 1a  image_bvh64_intersect_ray b128 <- b64 b32 b96 b96 b96                  ; ray @bvh @!gfx1250
 .  .  .  . e8  .  .  image_sample_cd_g16     data <- gradients16 coords sampler
 .  .  .  . e9  .  .  image_sample_cd_cl_g16  data <- gradients16 coords clamp sampler
 .  .  .  . ea  .  .  image_sample_c_cd_g16   data <- compare gradients16 coords sampler
 .  .  .  . eb  .  .  image_sample_c_cd_cl_g16 data <- compare gradients16 coords clamp sampler
 .  .  .  . ec  .  .  image_sample_cd_o_g16   data <- offset gradients16 coords sampler
 .  .  .  . ed  .  .  image_sample_cd_cl_o_g16 data <- offset gradients16 coords clamp sampler
 .  .  .  . ee  .  .  image_sample_c_cd_o_g16 data <- offset compare gradients16 coords sampler
 .  .  .  . ef  .  .  image_sample_c_cd_cl_o_g16 data <- offset compare gradients16 coords clamp sampler
 .  .  .  .  .  . 0c  image_atomic_add_uint   data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 0d  image_atomic_sub_uint   data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 0e  image_atomic_min_int    data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 0f  image_atomic_min_uint   data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 10  image_atomic_max_int    data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 11  image_atomic_max_uint   data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 15  image_atomic_inc_uint   data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 16  image_atomic_dec_uint   data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 80  image_bvh_dual_intersect_ray b320 <- b64 b64 +b96 +b96 b64             ; ray @!gfx1250
 .  .  .  .  .  . 81  image_bvh8_intersect_ray b320 <- b64 b64 +b96 +b96 b32                 ; ray @!gfx1250
 .  .  .  .  .  . 83  image_atomic_add_flt    data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 84  image_atomic_min_flt    data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 85  image_atomic_max_flt    data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 86  image_atomic_pk_add_f16 data <- data coords                            ; atomic @!gfx1250
 .  .  .  .  .  . 87  image_atomic_pk_add_bf16 data <- data coords                           ; atomic @!gfx1250
`;

export const TENSOR = `
#6  7  8  9 10 11 12
 .  .  .  .  .  . c4  tensor_load_to_lds    <- b128 b256 b128 b128 ; @gfx1250
 .  .  .  .  .  . c5  tensor_store_from_lds <- b128 b256 b128 b128 ; store @gfx1250
`;
