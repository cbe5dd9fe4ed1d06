/**
 * What software must put between two instructions. A row has
 *
 *     name  GPUs  first instruction  second instruction  distance  source
 *
 * An instruction is some words, then after a colon the flags of one of its accesses, or a register. A word is a tag of
 * isa/summary/tags.ts, a condition of conditions.ts or an operation. `a|b` is either and `!a` is not. Where both name
 * an access, the two must overlap. The second may add a relation to the first: `exact` for the very same registers,
 * `same-op`, `same-hwreg`, or `unwaited` for an LDS-direct load whose own wait does not reach back to the first.
 *
 * A distance is in wait states, and may depend on the passes of the first instruction: `p+3`, or one each for 2, 4, 8
 * and 16 as in `1/3/7/15`. With `v` it is in vector ALU instructions, with `s` in writes of SGPRs, and `*` has no end.
 * After it, `until` names the instructions that end the hazard early, `until-two` those of which it takes two, and
 * `via` those of which one must lie between. The fix is the guard of the first word after `until` if that has one, and
 * otherwise `s_nop` or `v_nop`. With `?` the rule is in doubt, as when no manual has it, and with `??` it guards
 * nothing known.
 *
 * A source is a section of one of AMD's ISA manuals (CDNA5 is gfx1250), or `llc` for what LLVM 22 inserts.
 * scripts/hazards/probe-hazards.js compares the table with it.
 */

/** In the order in which a range of GPUs runs. */
export const FAMILIES =
  'gfx6 gfx7 gfx8 gfx9 cdna1 cdna2 cdna3 cdna4 gfx10.1 gfx10.3 gfx11 gfx11.5 gfx11.7 gfx12 gfx1250'.split(' ');

const GCN = `
setreg-getreg     gfx6-cdna4   setreg                      getreg same-hwreg                      2    CDNA2 4.5
setreg-setreg     gfx6-gfx7    setreg                      setreg same-hwreg                      1    llc
setreg-setreg     gfx8-cdna4   setreg                      setreg same-hwreg                      2    CDNA2 4.5
setreg-rfe        gfx8-cdna4   setreg trapsts              rfe                                    1    CDNA2 4.5
vskip-getreg      gfx6-cdna4   vskip                       getreg mode                            2    CDNA2 4.5
vskip-vector      gfx6-cdna4   setreg mode vskip-bit       valu|mfma|vmem|ds|export               2?   CDNA2 4.5
zero-flag         gfx6-cdna4   valu: write scalar          valu: zero                             5    CDNA2 4.5
lane-select       gfx6-cdna4   valu: write scalar          lane: lane                             4    CDNA2 4.5
div-fmas          gfx6-cdna4   valu: write scalar          fmas: read implicit                    4    CDNA2 4.5
sgpr-smem         gfx6         valu: write scalar          smem: read                             4    llc
resource-smem     gfx6         salu: write                 smem from-resource: read               4?   llc
sgpr-vmem         gfx8-cdna4   valu: write scalar          vmem: read                             5    CDNA2 4.5
exec-vmem         gfx8-cdna4   valu: write exec            vmem                                   5?   llc
store-data        gfx7-cdna2   vmem !image !scalar-offset: read data wide  valu|mfma: write       1    CDNA2 4.5
store-data        cdna3-cdna4  vmem !scalar-offset: read data wide         valu|mfma: write       2    CDNA3 4.5
store-offset      cdna4        vmem scalar-offset: read data wide          valu|mfma: write       1?   LLVM after 22
m0-message        gfx8-cdna4   salu: write m0              message|gds: read                      1    CDNA2 4.5
m0-unread         gfx8-cdna4   salu: write m0              message                                1??  llc
m0-lds            gfx9-cdna4   salu: write m0              by-m0|interpolates !buffer             1    CDNA2 4.5
m0-lds            gfx9-cdna4   salu: write m0              lds-store                              1    CDNA2 4.5
m0-lds            gfx9-cdna1   salu: write m0              valu: read address                     1    Vega 4.5
m0-buffer-load    gfx9-cdna4   salu: write m0              buffer to-lds                          1??  llc
m0-movrel         gfx9-cdna4   salu: write m0              indexed                                1    CDNA2 4.5
vgpr-dpp          gfx8-cdna4   valu: write vector          dpp: read shuffled                     2    CDNA2 4.5
dpp-operand       gfx8-cdna4   valu: write vector          dpp: read !shuffled                    2?   llc
dpp-operand       gfx8-cdna4   valu: write vector          dpp: write kept                        2?   llc
dpp-result        gfx8-cdna4   valu: write vector          dpp: write !kept                       2??  llc
load-dpp          gfx8-cdna4   vmem|ds: write              dpp: vector                            2??  llc
exec-dpp          gfx8-cdna4   valu: write exec            dpp                                    5    CDNA2 4.5
gws-wait          gfx6-gfx11.7  gws                        !waitcnt-zero  *? until waitcnt-zero        llc
`;

const CDNA = `
sgpr-valu         cdna3-cdna4  valu: write scalar          valu: read !mask !implicit             2    CDNA3 4.5
sgpr-mask         cdna3-cdna4  valu: write scalar          valu: read mask                        2??  llc
exec-lane         cdna3-cdna4  valu: write exec            lane                                   4    CDNA3 4.5
vgpr-readlane     cdna3-cdna4  valu: write vector          lane: read !kept                       1    CDNA3 4.5
shifted-result    cdna3-cdna4  valu shifted: write vector  valu: read !kept                       1    CDNA3 4.5
shifted-result    cdna3-cdna4  valu shifted: write vector  valu|mfma: write                       1?   llc
packed-result     cdna3-cdna4  packed: write vector        valu|mfma: vector                      1??  llc
trans-result      cdna3-cdna4  trans: write                valu !trans: read                      1    CDNA3 4.5
exec-permlane     cdna4        valu: write exec            swaps-lanes                            4    CDNA4 4.5
vgpr-permlane     cdna4        valu: write vector          swaps-lanes: read                      2    CDNA4 4.5

exec-mfma         cdna1        valu: write exec            mfma|to-agpr                           4    llc
exec-mfma         cdna2-cdna4  valu: write exec            mfma                                   4    CDNA2 7.2
vgpr-mfma         cdna1        valu !to-agpr: write vector  mfma|to-agpr: read                    2    llc
vgpr-mfma         cdna2-cdna4  valu !dot: write vector     mfma: read                             2    CDNA2 7.2
dot-result        cdna2-cdna4  dot: write                  dot same-op: read !sum                 3    CDNA2 7.2
dot-result        cdna2-cdna4  dot: write                  valu|vmem|ds !same-op: read            3    CDNA2 7.2
dot-result        cdna2-cdna4  dot: write                  valu !same-op: write                   3    CDNA3 7.5
dot-result        cdna2-cdna4  dot: write                  vmem|ds: write                         3?   llc

agpr-write        cdna1        to-agpr: write              mfma: read sum                         1    llc
agpr-write        cdna1        to-agpr: write              mfma|from-agpr: read !sum              3    llc
agpr-write        cdna1        to-agpr: write              to-agpr: write                         3??  llc
agpr-read         cdna1        from-agpr: write            vmem|ds: read                          2?   llc
agpr-between      cdna1        valu !to-agpr: write vector  vmem|ds: read  2? via to-agpr|from-agpr    llc
mfma-sum          cdna1        mfma: write                 mfma !exact: read sum                  2    llc
mfma-factor       cdna1        mfma: write                 mfma: read !sum                        4    llc
mfma-result       cdna1        mfma: write                 from-agpr: read                        p+2  llc
mfma-result       cdna1        mfma: write                 to-agpr: write                         1/3/7/15  llc
mfma-overwrite    cdna1        mfma: read sum              to-agpr: write                         0/0/5/13  llc

mfma-sum          cdna2        xdl: write                  xdl !exact: read sum                   p+0  CDNA2 7.2
mfma-sum          cdna2        xdl: write                  dgemm !exact: read sum                 p+1  CDNA2 7.2
mfma-sum          cdna3-cdna4  xdl: write                  mfma exact: read sum                   2/0/0/0  CDNA3 7.5
mfma-sum          cdna3        xdl: write                  mfma !exact: read sum                  p+1  CDNA3 7.5
mfma-sum          cdna4        xdl: write                  xdl !exact: read sum                   p+2  CDNA4 7.6
mfma-sum          cdna4        xdl: write                  sgemm|dgemm !exact: read sum           3/6/10/18  CDNA4 7.6
mfma-sum          cdna3        sgemm: write                sgemm exact: read sum                  2/0/0/0  llc
mfma-sum          cdna3        sgemm: write                xdl exact: read sum                    2/0/0/0?  llc
mfma-sum          cdna4        sgemm: write                mfma exact: read sum                   2/0/0/0  CDNA4 7.6
mfma-sum          cdna3-cdna4  sgemm: write                sgemm|dgemm !exact: read sum           p+0  CDNA3 7.5
mfma-sum          cdna2-cdna4  dgemm: write                dgemm exact: read sum                  0/4/0/0  CDNA2 7.2
mfma-sum          cdna2-cdna4  dgemm: write                sgemm|dgemm !exact: read sum           0/4/9/17  CDNA2 7.2, llc
mfma-shared-sum   cdna4        xdl: write                  xdl exact !same-op: read sum           5?   a change proposed to LLVM
mfma-factor       cdna2-cdna3  xdl: write                  mfma: read !sum                        p+3  CDNA2 7.2
mfma-factor       cdna4        xdl: write                  mfma: read !sum                        5/8/12/20  CDNA4 7.6
mfma-factor       cdna3-cdna4  sgemm: write                mfma: read !sum                        p+2  CDNA3 7.5
mfma-factor       cdna2-cdna4  dgemm: write                mfma: read !sum                        0/6/11/19  CDNA2 7.2, llc
mfma-result       cdna2-cdna3  xdl: write                  valu: vector                           p+3  CDNA2 7.2
mfma-result       cdna2-cdna3  xdl: write                  vmem|ds: read                          p+3  CDNA2 7.2
mfma-result       cdna4        xdl: write                  valu: vector                           5/8/12/20  CDNA4 7.6
mfma-result       cdna4        xdl: write                  vmem|ds: read                          5/8/12/20  CDNA4 7.6
mfma-result       cdna3-cdna4  sgemm: write                valu: vector                           p+2  CDNA3 7.5
mfma-result       cdna3-cdna4  sgemm: write                vmem|ds: read                          p+2  CDNA3 7.5
mfma-result       cdna2-cdna4  dgemm: write                valu: read                             0/6/11/19  CDNA2 7.2, llc
mfma-result       cdna2-cdna4  dgemm: write                valu: write                            0/6/11/11  CDNA2 7.2
mfma-result       cdna2-cdna4  dgemm: write                vmem|ds: read                          0/9/18/18  CDNA2 7.2
mfma-overwrite    cdna2-cdna4  xdl: read sum               valu: write                            1/3/7/15  CDNA4 7.6
mfma-load         cdna2-cdna3  xdl: write                  vmem|ds: write                         p+3?  llc
mfma-load         cdna4        xdl: write                  vmem|ds: write                         5/8/12/20?  llc
mfma-load         cdna3-cdna4  sgemm: write                vmem|ds: write                         p+2?  llc
mfma-load         cdna2-cdna4  dgemm: write                vmem|ds: write                         0/6/11/11?  llc
mfma-load         cdna2-cdna4  xdl: read sum               vmem|ds: write                         1/3/7/15?  llc
dgemm-fma         cdna2-cdna4  dgemm                       fma64                                  2?   llc
dgemm-between     cdna2        valu: write vector          vmem|ds: read               2? via dgemm    llc
`;

const RDNA = `
vmem-salu         gfx10.1      vmem|ds: read scalar  salu|smem: write !implicit       *? until drains-vmem|valu|waitcnt-zero  llc
vmem-salu         gfx10.1      vmem|ds               salu|smem: write exec !implicit  *? until drains-vmem|valu|waitcnt-zero  llc
smem-valu         gfx10.1      smem: read            valu: write scalar   *? until real-salu|lgkmcnt-zero                llc
exec-cmpx         gfx10.1      salu|smem: read exec  valu: write exec     *? until drains-salu|valu-writes-sgpr          llc
memory-cmpx       gfx10.1      vmem|ds|export        valu: write exec     *?? until drains-salu|valu-writes-sgpr         llc
lds-branch-vmem   gfx10.1      ds                    vmem !flat           *? via branches until vscnt-zero|ds|addressed-vmem  llc
lds-branch-vmem   gfx10.1      vmem !flat            ds                   *? via branches until vscnt-zero|ds|addressed-vmem  llc
nsa-buffer        gfx10.1      long-nsa              buffer offset-bits-1-2  1?                                          llc
atomic-denorm     gfx10.1-gfx10.3  float-atomic      s_denorm_mode        3? until valu|counter-wait                     llc

cmpx-permlane     gfx10.1          valu: write exec  permlanes            1v until real-valu   RDNA1 6.10
cmpx-permlane     gfx10.3          valu: write exec  permlanes            1v? until real-valu  RDNA2 6.10
cmpx-permlane     gfx11-gfx1250    valu: write exec  permlanes            1v until real-valu   RDNA3 7.2.8
cmpx-permlane     gfx10.1          valu: write exec  permlanes            *? until real-valu   llc
cmpx-permlane     gfx11-gfx1250    valu: write exec  permlanes            *? until real-valu   llc

wmma-factor       gfx11-gfx12  wmma: write           wmma: read !sum      1v                   RDNA4 7.12.1
trans-use         gfx11        trans: write          valu|wmma: read      6v? until drains-valu|vmem|ds|export|waits-for-valu until-two trans  llc
valu-lds-direct   gfx11-gfx12  valu|wmma: vector     parameter unwaited: write         15v? until drains-valu|vmem|ds|export|waits-for-valu  RDNA3 12.2.1.2
valu-lds-direct   gfx11-gfx12  trans: vector         parameter !waits-for-valu: write  15v? until drains-valu|vmem|ds|export|waits-for-valu  llc
valu-lds-direct   gfx11-gfx12  valu|wmma: vector     parameter !waits-for-valu: write  15v? via trans until drains-valu|vmem|ds|export|waits-for-valu  llc
vmem-lds-direct   gfx11-gfx12  vmem|ds: vector       parameter !waits-for-vmem: write  *? until drains-vmem|valu|wmma|export|waitcnt-zero|waits-for-vmem  RDNA3 12.2.1.2
state-getreg      gfx12-gfx1250  s_sethalt           getreg status|state-priv  1               RDNA4 5.7.2
state-getreg      gfx12-gfx1250  s_setprio           getreg state-priv         1               RDNA4 5.7.2
`;

/** The rules on transcendentals hold only when two instructions overlap, and AMD's own kernels do without them. */
const GFX1250 = `
trans-result      gfx1250  trans: write        valu|wmma !trans: read   1v?  CDNA5 5.7.2
trans-source      gfx1250  trans: read vector  valu|wmma !trans: write  1v?  CDNA5 5.7.2

wmma-factor       gfx1250  f32-wmma: write                     wmma: read !sum            1v   CDNA5 7.12.1
wmma-factor       gfx1250  wmma !f32-wmma: write               f32-wmma: read !sum        1v   llc
wmma-factor       gfx1250  wmma sparse !iu8: write             wmma !f32-wmma: read !sum  3v   CDNA5 7.12.1
wmma-factor       gfx1250  wmma sparse iu8: write              wmma !f32-wmma: read !sum  5v   CDNA5 7.12.1
wmma-factor       gfx1250  short-wmma: write                   wmma !f32-wmma: read !sum  5v   CDNA5 7.12.1
wmma-factor       gfx1250  wmma !sparse iu8|slow: write        wmma !f32-wmma: read !sum  9v   CDNA5 7.12.1
wmma-result       gfx1250  wmma sparse !iu8: write             valu: vector               2v   CDNA5 7.12.1
wmma-result       gfx1250  wmma sparse iu8: write              valu: vector               4v   CDNA5 7.12.1
wmma-result       gfx1250  short-wmma: write                   valu: vector               4v   CDNA5 7.12.1
wmma-result       gfx1250  wmma !sparse iu8|slow: write        valu: vector               8v   CDNA5 7.12.1
wmma-overwrite    gfx1250  wmma sparse !iu8: read !sum         valu: write                2v   CDNA5 7.12.1
wmma-overwrite    gfx1250  wmma sparse iu8: read !sum          valu: write                4v   CDNA5 7.12.1
wmma-overwrite    gfx1250  short-wmma: read !sum wide             valu: write                4v   CDNA5 7.12.1
wmma-overwrite    gfx1250  wmma !sparse iu8|slow: read !sum wide  valu: write                8v   CDNA5 7.12.1
wmma-sum          gfx1250  short-wmma: read sum                valu: write                4v?  a report to LLVM
wmma-sum          gfx1250  wmma !sparse iu8|slow: read sum     valu: write                8v?  a report to LLVM

valu-mode         gfx1250  real-valu                           setreg mode                2v?  llc
mode-banks        gfx1250  setreg mode                         banks                      1    CDNA5 5.7.2
scratch-base      gfx1250  salu|valu|smem: write s102          scratch-base-lo            10s? until drains-sgprs  llc
scratch-base      gfx1250  salu|valu|smem: write s103          scratch-base-hi            10s? until drains-sgprs  llc
async-arrive      gfx1250  ds_atomic_async_barrier_arrive_b64  !drains-vmem               *? until drains-vmem     llc
`;

export const HAZARDS = GCN + CDNA + RDNA + GFX1250;
