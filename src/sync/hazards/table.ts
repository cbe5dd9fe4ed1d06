/**
 * The wait states that software must put between two instructions. A row has
 *
 *     name  GPUs  first instruction  second instruction  wait states  source
 *
 * An instruction is some tags of isa/summary/tags.ts, then after a colon the flags of one of its accesses, or a register.
 * `a|b` is either and `!a` is not. Where both name an access, the two must overlap. The second may add a relation to
 * the first: `exact` for the very same registers, `same-op`, or `same-hwreg`.
 *
 * A count may depend on the passes of the first instruction: `p+3`, or one each for 2, 4, 8 and 16 as in `1/3/7/15`.
 * With `v`, only vector ALU instructions count, and `until` gives the tags of instructions that end the hazard early.
 * The fix is the guard of such a tag if rules.ts has one, and otherwise `s_nop` or `v_nop`.
 * With `?`, LLVM keeps the rule but no manual confirms it, so a routine gets one warning for all its breaches.
 *
 * A source is a section of AMD's ISA manual for MI200 (CDNA2), MI300 (CDNA3) or CDNA4, or `llc` for what LLVM 22 was
 * seen to insert. scripts/probe-hazards.js compares the whole table with it. Where they differ, the lower count stands.
 */

/** In the order in which a range of GPUs runs. */
export const FAMILIES = 'gfx6 gfx7 gfx8 gfx9 cdna1 cdna2 cdna3 cdna4 gfx10 gfx11 gfx11.5 gfx12 gfx1250'.split(' ');

export const HAZARDS = `
setreg-getreg     gfx6-cdna4   setreg                      getreg same-hwreg                      2    CDNA2 4.5
setreg-setreg     gfx6-gfx7    setreg                      setreg same-hwreg                      1    llc
setreg-setreg     gfx8-cdna4   setreg                      setreg same-hwreg                      2    CDNA2 4.5
setreg-rfe        gfx8-cdna4   setreg trapsts              rfe                                    1    CDNA2 4.5
vskip-getreg      gfx6-cdna4   vskip                       getreg mode                            2    CDNA2 4.5
zero-flag         gfx6-cdna4   valu: write scalar          valu: zero                             5    CDNA2 4.5
lane-select       gfx6-cdna4   valu: write scalar          lane: lane                             4    CDNA2 4.5
div-fmas          gfx6-cdna4   valu: write scalar          fmas: read implicit                    4    CDNA2 4.5
sgpr-smem         gfx6         valu: write scalar          smem: read                             4    llc
sgpr-vmem         gfx8-cdna4   valu: write scalar          vmem: read                             5    CDNA2 4.5
store-data        gfx7-cdna2   vmem !image !scalar-offset: read data wide  valu|mfma: write       1    CDNA2 4.5
store-data        cdna3-cdna4  vmem !scalar-offset: read data wide         valu|mfma: write       2    CDNA3 4.5
m0-message        gfx8-cdna4   salu: write m0              message|gds                            1    CDNA2 4.5
m0-lds            gfx9-cdna4   salu: write m0              by-m0|interpolates                     1    CDNA2 4.5
m0-movrel         gfx9-cdna4   salu: write m0              indexed                                1    CDNA2 4.5
vgpr-dpp          gfx8-cdna4   valu: write vector          dpp: read shuffled                     2    CDNA2 4.5
dpp-operand       gfx8-cdna4   valu: write vector          dpp: read !shuffled                    2?   llc
exec-dpp          gfx8-cdna4   valu: write exec            dpp                                    5    CDNA2 4.5

sgpr-valu         cdna3-cdna4  valu: write scalar          valu: read !mask !implicit             2    CDNA3 4.5
sgpr-mask         cdna3-cdna4  valu: write scalar          valu: read mask                        2?   llc
exec-lane         cdna3-cdna4  valu: write exec            lane                                   4    CDNA3 4.5
vgpr-readlane     cdna3-cdna4  valu: write vector          lane: read !kept                       1    CDNA3 4.5
shifted-result    cdna3-cdna4  valu shifted: write vector  valu: read                             1    CDNA3 4.5
packed-result     cdna3-cdna4  packed: write vector        valu: read                             1?   llc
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

agpr-write        cdna1        to-agpr: write              mfma: read sum                         1    llc
agpr-write        cdna1        to-agpr: write              mfma|from-agpr: read !sum              3    llc
agpr-read         cdna1        from-agpr: write            vmem|ds: read                          2?   llc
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
mfma-sum          cdna4        sgemm: write                mfma exact: read sum                   2/0/0/0  CDNA4 7.6
mfma-sum          cdna3-cdna4  sgemm: write                sgemm|dgemm !exact: read sum           p+0  CDNA3 7.5
mfma-sum          cdna2-cdna4  dgemm: write                dgemm exact: read sum                  0/4/0/0  CDNA2 7.2
mfma-sum          cdna2-cdna4  dgemm: write                sgemm|dgemm !exact: read sum           0/4/9/17  CDNA2 7.2, llc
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

wmma-factor       gfx11-gfx12  wmma: write                 wmma: read !sum                        1v   llc
trans-use         gfx11        trans: write                valu: read                             6v? until trans|vmem|ds|export|parameter|drains-valu  llc
`;
