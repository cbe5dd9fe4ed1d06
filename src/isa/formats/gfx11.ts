/** RDNA 3 and 3.5. */
export const GFX11_FORMATS = `
SMEM     64  [31:26]=0x3d   op[25:18] glc[14] dlc[13] sdata[12:6] sbase[5:0] offset[52:32] soffset[63:57]

WMMA     64  +VOP3P         index_key[12:11]@gfx1170
VINTERP  64  [31:24]=0xcd   op[22:16] clamp[15] op_sel[14:11] wait_exp[10:8] vdst[7:0] +SOURCES neg[63:61]
LDSDIR   32  [31:24]=0xce   op[21:20] wait_vdst[19:16] attr[15:10] chan[9:8] vdst[7:0]
# The two destinations differ in their lowest bit, so vdst_y leaves it out.
VOPD     64  [31:26]=0x32   op[25:22] op_y[21:17] vsrc1[16:9] src0[8:0] src0_y[40:32] vsrc1_y[48:41] vdst_y[55:49]
             vdst[63:56]

BUFFER   64  offset[11:0] slc[12] dlc[13] glc[14] vaddr[39:32] vdata[47:40] srsrc[52:48] offen[54] idxen[55]
             soffset[63:56]
MUBUF    64  [31:26]=0x38   op[25:18] +BUFFER tfe[53]
MTBUF    64  [31:26]=0x3a   format[25:19] op[18:15] +BUFFER
MIMG     64  [31:26]=0x3c   op[25:18] d16[17] a16[16] r128[15] glc[14] dlc[13] slc[12] unorm[7] dim[4:2] nsa[0]
             +IMAGE tfe[53] lwe[54] ssamp[62:58]

ACCESS   64  [31:26]=0x37   op[24:18] slc[15] glc[14] dlc[13] offset[12:0] vaddr[39:32] vdata[47:40] saddr[54:48]
             vdst[63:56]
FLAT     64  [17:16]=0 +ACCESS
SCRATCH  64  [17:16]=1 +ACCESS sve[55]
GLOBAL   64  [17:16]=2 +ACCESS

EXP      64  [31:26]=0x3e   row_en[13] +EXPORT

WAITCNT  32  vmcnt[15:10] expcnt[2:0] lgkmcnt[9:4]
DELAY    32  instid0[3:0] instskip[6:4] instid1[10:7]
MESSAGE  32  id[7:0]
`;
