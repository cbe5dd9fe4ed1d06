import type { Processor } from '../target/processors.js';
import { expandNames } from './table.js';

/**
 * Other names of instructions: the generations that take them, the alias and the instruction's own name. The lists
 * in braces correspond. An alias counts only where its instruction exists and nothing else has the name.
 */
const ALIASES = `
9-9    v_accvgpr_{read,write}  v_accvgpr_{read,write}_b32

# CDNA 3 put the number of blocks into the names of matrix instructions.
9-9    v_mfma_f32_{32x32x1,16x16x1,4x4x1}f32  v_mfma_f32_{32x32x1_2b,16x16x1_4b,4x4x1_16b}_f32
9-9    v_mfma_f32_{32x32x2,16x16x4}f32  v_mfma_f32_{32x32x2,16x16x4}_f32
9-9    v_mfma_f32_{16x16x8,32x32x4}xf32  v_mfma_f32_{16x16x8,32x32x4}_xf32
9-9    v_mfma_f32_{32x32x4,16x16x4,4x4x4}{f16,bf16,bf16_1k}  v_mfma_f32_{32x32x4_2b,16x16x4_4b,4x4x4_16b}_{f16,bf16,bf16}
9-9    v_mfma_f32_{32x32x8,16x16x16}{f16,bf16,bf16_1k}  v_mfma_f32_{32x32x8,16x16x16}_{f16,bf16,bf16}
9-9    v_mfma_f32_{32x32x16,16x16x32}{f16,bf16}  v_mfma_f32_{32x32x16,16x16x32}_{f16,bf16}
9-9    v_mfma_f64_{16x16x4,4x4x4}f64  v_mfma_f64_{16x16x4,4x4x4_4b}_f64
9-9    v_mfma_i32_{32x32x4,16x16x4,4x4x4}i8  v_mfma_i32_{32x32x4_2b,16x16x4_4b,4x4x4_16b}_i8
9-9    v_mfma_i32_{32x32x16,16x16x32,32x32x32,16x16x64}i8  v_mfma_i32_{32x32x16,16x16x32,32x32x32,16x16x64}_i8
9-9    v_smfmac_f32_{16x16x32,32x32x16}{f16,bf16}  v_smfmac_f32_{16x16x32,32x32x16}_{f16,bf16}
9-9    v_smfmac_f32_{16x16x64,32x32x32}{f16,bf16}  v_smfmac_f32_{16x16x64,32x32x32}_{f16,bf16}
9-9    v_smfmac_f32_{16x16x64,32x32x32}{bf8,fp8}{bf8,fp8}  v_smfmac_f32_{16x16x64,32x32x32}_{bf8,fp8}_{bf8,fp8}
9-9    v_smfmac_f32_{16x16x128,32x32x64}{bf8,fp8}{bf8,fp8}  v_smfmac_f32_{16x16x128,32x32x64}_{bf8,fp8}_{bf8,fp8}
9-9    v_smfmac_i32_{16x16x64,32x32x32,16x16x128,32x32x64}i8  v_smfmac_i32_{16x16x64,32x32x32,16x16x128,32x32x64}_i8

# gfx11 named memory instructions by their type. A star stands for buffer, flat, global and scratch.
11-12  *_load_{ubyte,sbyte,ushort,sshort}  *_load_{u8,i8,u16,i16}
11-12  *_load_{ubyte,sbyte,short}_d16  *_load_d16_{u8,i8,b16}
11-12  *_load_{ubyte,sbyte,short}_d16_hi  *_load_d16_hi_{u8,i8,b16}
11-12  *_store_{byte,short,byte_d16_hi,short_d16_hi}  *_store_{b8,b16,d16_hi_b8,d16_hi_b16}
11-12  *_{load,store}_dword{,x2,x3,x4,_addtid}  *_{load,store}_{b32,b64,b96,b128,addtid_b32}
11-12  *_atomic_{swap,cmpswap,and,or,xor}{,_x2}  *_atomic_{swap,cmpswap,and,or,xor}_{b32,b64}
11-12  *_atomic_{add,sub,inc,dec,umin,umax}{,_x2}  *_atomic_{add,sub,inc,dec,min,max}_{u32,u64}
11-12  *_atomic_{smin,smax}{,_x2}  *_atomic_{min,max}_{i32,i64}
11-11  *_atomic_{fmin,fmax,fcmpswap,csub}  *_atomic_{min_f32,max_f32,cmpswap_f32,csub_u32}
11-12  {,t}buffer_{load,store}_format_d16_{x,xy,xyz,xyzw}  {,t}buffer_{load,store}_d16_format_{x,xy,xyz,xyzw}
11-12  buffer_{load,store}_format_d16_hi_x  buffer_{load,store}_d16_hi_format_x
11-12  s_{,buffer_}load_dword{,x2,x4,x8,x16}  s_{,buffer_}load_{b32,b64,b128,b256,b512}
11-12  ds_{read,write}_{b32,b64,b96,b128,addtid_b32}  ds_{load,store}_{b32,b64,b96,b128,addtid_b32}
11-12  ds_read_{u8,i8,u16,i16}{,_d16,_d16_hi}  ds_load_{u8,i8,u16,i16}{,_d16,_d16_hi}
11-12  ds_write_{b8,b16}{,_d16_hi}  ds_store_{b8,b16}{,_d16_hi}
11-12  ds_{read,write}2{,st64}_{b32,b64}  ds_{load,store}_2addr{,_stride64}_{b32,b64}
11-12  ds_wrxchg{,2,2st64}_rtn_{b32,b64}  ds_storexchg{,_2addr,_2addr_stride64}_rtn_{b32,b64}

11-12  s_{and,or}n2_{b32,b64}  s_{and,or}_not1_{b32,b64}
11-12  s_{and,or}n{1,2}_{saveexec,wrexec}_{b32,b64}  s_{and,or}_not{0,1}_{saveexec,wrexec}_{b32,b64}
11-12  s_ff1_i32_{b32,b64}  s_ctz_i32_{b32,b64}
11-12  s_flbit_i32{,_i64,_b32,_b64}  s_{cls_i32,cls_i32_i64,clz_i32_u32,clz_i32_u64}
11-11  s_inst_prefetch  s_set_inst_prefetch_distance
11-12  v_{add,sub,subrev}_{u32,i32}  v_{add,sub,subrev}_nc_{u32,i32}
11-12  v_{add3_nc,xor_add}_u32  v_{add3,xad}_u32
11-12  v_{ffbh_u32,ffbh_i32,ffbl_b32}  v_{clz_i32_u32,cls_i32,ctz_i32_b32}
11-12  v_{mul,fma,fmac}_legacy_f32  v_{mul,fma,fmac}_dx9_zero_f32
11-12  v_cvt_{flr,rpi}_i32_f32  v_cvt_{floor,nearest}_i32_f32
11-12  v_cvt_pknorm_{i16,u16}_{f16,f32}  v_cvt_pk_norm_{i16,u16}_{f16,f32}
11-12  v_cvt_pkrtz_f16_f32  v_cvt_pk_rtz_f16_f32
11-12  v_dot{4_i32_i8,8_i32_i4,2c_f32_f16}  v_dot{4_i32_iu8,8_i32_iu4,2acc_f32_f16}
11-11  v_{cmp,cmpx}_tru_{f16,f32,f64,i32,u32,i64,u64}  v_{cmp,cmpx}_t_{f16,f32,f64,i32,u32,i64,u64}
11-12  v_interp_p2_new_f32  v_interp_p2_f32

# gfx12 says "num" where a minimum passes over a NaN, and "co" where there is a carry. gfx1170 has some of the first.
11-12  {v,v_pk}_{min,max}_{f16,f32,f64}  {v,v_pk}_{min,max}_num_{f16,f32,f64}
12-12  {s,ds}_{min,max}_{f16,f32,f64}  {s,ds}_{min,max}_num_{f16,f32,f64}
11-12  v_{min3,max3,med3,minmax,maxmin}_{f16,f32}  v_{min3,max3,med3,minmax,maxmin}_num_{f16,f32}
12-12  ds_{min,max}_rtn_{f32,f64}  ds_{min,max}_num_rtn_{f32,f64}
12-12  *_atomic_{min,max}_{f32,f64}  *_atomic_{min,max}_num_{f32,f64}
12-12  *_atomic_{fmin,fmax,csub_u32}  *_atomic_{min_num_f32,max_num_f32,sub_clamp_u32}
12-12  {buffer,global}_atomic_csub  {buffer,global}_atomic_sub_clamp_u32
12-12  s_{add,sub}_{u32,i32,u64}  s_{add,sub}_{co_u32,co_i32,nc_u64}
12-12  s_{addc_u32,subb_u32,addk_i32}  s_{add_co_ci_u32,sub_co_ci_u32,addk_co_i32}
12-12  v_mad_{u64_u32,i64_i32}  v_mad_co_{u64_u32,i64_i32}
12-12  s_{getpc,setpc,swappc,call,rfe}_b64  s_{get_pc,set_pc,swap_pc,call,rfe}_i64
12-12  s_waitcnt_depctr  s_wait_alu
12-12  ds_subrev{,_rtn}_{u32,u64}  ds_rsub{,_rtn}_{u32,u64}
12-12  ds_bvh_stack_rtn_b32  ds_bvh_stack_push4_pop1_rtn_b32
12-12  {ds,global}_load_tr_{b64,b128}  {ds,global}_load_{tr8_b64,tr16_b128}
12-12  lds_{direct,param}_load  ds_{direct,param}_load
12-12  exp  export
12-12  image_atomic_{add,sub,inc,dec,umin,umax}  image_atomic_{add,sub,inc,dec,min,max}_uint
12-12  image_atomic_{smin,smax}  image_atomic_{min,max}_int
12-12  image_atomic_{fmin,fmax,min_num_flt,max_num_flt}  image_atomic_{min,max,min,max}_flt
12-12  bvh{,64,8,_dual}_intersect_ray  image_bvh{,64,8,_dual}_intersect_ray
`;

const names = (pattern: string): string[] => expandNames(pattern.replace('*', '{buffer,flat,global,scratch}'));

const LINE = /^(\d+)-(\d+) +(\S+) +(\S+)$/gm;

export const allAliases = (): string[] => [...ALIASES.matchAll(LINE)].flatMap((match) => names(match[3]));

/** Pairs of an alias and a name, whether or not the processor has that instruction. */
export function* aliasesOf({ major }: Processor): Generator<readonly [alias: string, name: string]> {
  for (const [, first, last, aliases, targets] of ALIASES.matchAll(LINE)) {
    if (major < Number(first) || major > Number(last)) continue;
    const own = names(targets);
    yield* names(aliases).map((alias, i) => [alias, own[i]] as const);
  }
}
