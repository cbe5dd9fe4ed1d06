/** Vector compares. From gfx10 on, one that writes EXEC writes no mask. */

export const VOPC = `
#6  7  8  9 10 11 12
 .  . 20 20 c8 00  .  v_cmp_f_f16                           mask <- f16 f16
 .  . 21 21 c9 01 01  v_cmp_{lt,eq,le,gt,lg,ge,o}_f16       mask <- f16 f16
 .  . 28 28 e8 08 08  v_cmp_{u,nge,nlg,ngt,nle,neq,nlt}_f16 mask <- f16 f16
 .  . 2f 2f ef  .  .  v_cmp_tru_f16                         mask <- f16 f16 ; op=v_cmp_t_f16
 .  .  .  .  . 0f  .  v_cmp_t_f16                           mask <- f16 f16
00 00 40 40 00 10  .  v_cmp_f_f32                           mask <- f32 f32
01 01 41 41 01 11 11  v_cmp_{lt,eq,le,gt,lg,ge,o}_f32       mask <- f32 f32
08 08 48 48 08 18 18  v_cmp_{u,nge,nlg,ngt,nle,neq,nlt}_f32 mask <- f32 f32
0f 0f 4f 4f 0f  .  .  v_cmp_tru_f32                         mask <- f32 f32 ; op=v_cmp_t_f32
 .  .  .  .  . 1f  .  v_cmp_t_f32                           mask <- f32 f32
20 20 60 60 20 20  .  v_cmp_f_f64                           mask <- f64 f64
21 21 61 61 21 21 21  v_cmp_{lt,eq,le,gt,lg,ge,o}_f64       mask <- f64 f64
28 28 68 68 28 28 28  v_cmp_{u,nge,nlg,ngt,nle,neq,nlt}_f64 mask <- f64 f64
2f 2f 6f 6f 2f  .  .  v_cmp_tru_f64                         mask <- f64 f64 ; op=v_cmp_t_f64
 .  .  .  .  . 2f  .  v_cmp_t_f64                           mask <- f64 f64
 .  . a0 a0  .  .  .  v_cmp_f_i16                           mask <- i16 i16
 .  . a1 a1 89 31 31  v_cmp_{lt,eq,le,gt,ne,ge}_i16         mask <- i16 i16
 .  . a7 a7  .  .  .  v_cmp_t_i16                           mask <- i16 i16
 .  . a8 a8  .  .  .  v_cmp_f_u16                           mask <- i16 i16
 .  . a9 a9 a9 39 39  v_cmp_{lt,eq,le,gt,ne,ge}_u16         mask <- i16 i16
 .  . af af  .  .  .  v_cmp_t_u16                           mask <- i16 i16
80 80 c0 c0 80 40  .  v_cmp_f_i32                           mask <- i32 i32
81 81 c1 c1 81 41 41  v_cmp_{lt,eq,le,gt,ne,ge}_i32         mask <- i32 i32
87 87 c7 c7 87 47  .  v_cmp_t_i32                           mask <- i32 i32
c0 c0 c8 c8 c0 48  .  v_cmp_f_u32                           mask <- i32 i32
c1 c1 c9 c9 c1 49 49  v_cmp_{lt,eq,le,gt,ne,ge}_u32         mask <- i32 i32
c7 c7 cf cf c7 4f  .  v_cmp_t_u32                           mask <- i32 i32
a0 a0 e0 e0 a0 50  .  v_cmp_f_i64                           mask <- i64 i64 ; signed
a1 a1 e1 e1 a1 51 51  v_cmp_{lt,eq,le,gt,ne,ge}_i64         mask <- i64 i64 ; signed
a7 a7 e7 e7 a7 57  .  v_cmp_t_i64                           mask <- i64 i64 ; signed
e0 e0 e8 e8 e0 58  .  v_cmp_f_u64                           mask <- i64 i64
e1 e1 e9 e9 e1 59 59  v_cmp_{lt,eq,le,gt,ne,ge}_u64         mask <- i64 i64
e7 e7 ef ef e7 5f  .  v_cmp_t_u64                           mask <- i64 i64
 .  . 14 14 8f  .  .  v_cmp_class_f16                       mask <- f16 i16      ; no-clamp
 .  .  .  .  . 7d 7d  v_cmp_class_f16                       mask <- f16 f16      ; no-clamp
88 88 10 10 88 7e 7e  v_cmp_class_f32                       mask <- f32 i32      ; no-clamp
a8 a8 12 12 a8 7f 7f  v_cmp_class_f64                       mask <- f64 i32      ; no-clamp
 .  . 30 30 d8 80  .  v_cmpx_f_f16                          mask exec <- f16 f16
 .  . 31 31 d9 81 81  v_cmpx_{lt,eq,le,gt,lg,ge,o}_f16      mask exec <- f16 f16
 .  . 38 38 f8 88 88  v_cmpx_{u,nge,nlg,ngt,nle,neq,nlt}_f16 mask exec <- f16 f16
 .  . 3f 3f ff  .  .  v_cmpx_tru_f16                        mask exec <- f16 f16 ; op=v_cmpx_t_f16
 .  .  .  .  . 8f  .  v_cmpx_t_f16                          mask exec <- f16 f16
10 10 50 50 10 90  .  v_cmpx_f_f32                          mask exec <- f32 f32
11 11 51 51 11 91 91  v_cmpx_{lt,eq,le,gt,lg,ge,o}_f32      mask exec <- f32 f32
18 18 58 58 18 98 98  v_cmpx_{u,nge,nlg,ngt,nle,neq,nlt}_f32 mask exec <- f32 f32
1f 1f 5f 5f 1f  .  .  v_cmpx_tru_f32                        mask exec <- f32 f32 ; op=v_cmpx_t_f32
 .  .  .  .  . 9f  .  v_cmpx_t_f32                          mask exec <- f32 f32
30 30 70 70 30 a0  .  v_cmpx_f_f64                          mask exec <- f64 f64
31 31 71 71 31 a1 a1  v_cmpx_{lt,eq,le,gt,lg,ge,o}_f64      mask exec <- f64 f64
38 38 78 78 38 a8 a8  v_cmpx_{u,nge,nlg,ngt,nle,neq,nlt}_f64 mask exec <- f64 f64
3f 3f 7f 7f 3f  .  .  v_cmpx_tru_f64                        mask exec <- f64 f64 ; op=v_cmpx_t_f64
 .  .  .  .  . af  .  v_cmpx_t_f64                          mask exec <- f64 f64
 .  . b0 b0  .  .  .  v_cmpx_f_i16                          mask exec <- i16 i16
 .  . b1 b1 99 b1 b1  v_cmpx_{lt,eq,le,gt,ne,ge}_i16        mask exec <- i16 i16
 .  . b7 b7  .  .  .  v_cmpx_t_i16                          mask exec <- i16 i16
 .  . b8 b8  .  .  .  v_cmpx_f_u16                          mask exec <- i16 i16
 .  . b9 b9 b9 b9 b9  v_cmpx_{lt,eq,le,gt,ne,ge}_u16        mask exec <- i16 i16
 .  . bf bf  .  .  .  v_cmpx_t_u16                          mask exec <- i16 i16
90 90 d0 d0 90 c0  .  v_cmpx_f_i32                          mask exec <- i32 i32
91 91 d1 d1 91 c1 c1  v_cmpx_{lt,eq,le,gt,ne,ge}_i32        mask exec <- i32 i32
97 97 d7 d7 97 c7  .  v_cmpx_t_i32                          mask exec <- i32 i32
d0 d0 d8 d8 d0 c8  .  v_cmpx_f_u32                          mask exec <- i32 i32
d1 d1 d9 d9 d1 c9 c9  v_cmpx_{lt,eq,le,gt,ne,ge}_u32        mask exec <- i32 i32
d7 d7 df df d7 cf  .  v_cmpx_t_u32                          mask exec <- i32 i32
b0 b0 f0 f0 b0 d0  .  v_cmpx_f_i64                          mask exec <- i64 i64 ; signed
b1 b1 f1 f1 b1 d1 d1  v_cmpx_{lt,eq,le,gt,ne,ge}_i64        mask exec <- i64 i64 ; signed
b7 b7 f7 f7 b7 d7  .  v_cmpx_t_i64                          mask exec <- i64 i64 ; signed
f0 f0 f8 f8 f0 d8  .  v_cmpx_f_u64                          mask exec <- i64 i64
f1 f1 f9 f9 f1 d9 d9  v_cmpx_{lt,eq,le,gt,ne,ge}_u64        mask exec <- i64 i64
f7 f7 ff ff f7 df  .  v_cmpx_t_u64                          mask exec <- i64 i64
 .  . 15 15 9f  .  .  v_cmpx_class_f16                      mask exec <- f16 i16 ; no-clamp
 .  .  .  .  . fd fd  v_cmpx_class_f16                      mask exec <- f16 f16 ; no-clamp
98 98 11 11 98 fe fe  v_cmpx_class_f32                      mask exec <- f32 i32 ; no-clamp
b8 b8 13 13 b8 ff ff  v_cmpx_class_f64                      mask exec <- f64 i32 ; no-clamp
# The signalling compares.
40 40  .  .  .  .  .  v_cmps_{f,lt,eq,le,gt,lg,ge,o}_f32    mask <- f32 f32
48 48  .  .  .  .  .  v_cmps_{u,nge,nlg,ngt,nle,neq,nlt,tru}_f32 mask <- f32 f32
50 50  .  .  .  .  .  v_cmpsx_{f,lt,eq,le,gt,lg,ge,o}_f32   mask exec <- f32 f32
58 58  .  .  .  .  .  v_cmpsx_{u,nge,nlg,ngt,nle,neq,nlt,tru}_f32 mask exec <- f32 f32
60 60  .  .  .  .  .  v_cmps_{f,lt,eq,le,gt,lg,ge,o}_f64    mask <- f64 f64
68 68  .  .  .  .  .  v_cmps_{u,nge,nlg,ngt,nle,neq,nlt,tru}_f64 mask <- f64 f64
70 70  .  .  .  .  .  v_cmpsx_{f,lt,eq,le,gt,lg,ge,o}_f64   mask exec <- f64 f64
78 78  .  .  .  .  .  v_cmpsx_{u,nge,nlg,ngt,nle,neq,nlt,tru}_f64 mask exec <- f64 f64
`;
