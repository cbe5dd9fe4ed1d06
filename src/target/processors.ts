import { type Feature, featureNamed, featuresOfGeneration } from './features.js';

/**
 * Every GPU: its name, the instruction-set version, EF_AMDGPU_MACH, then the features that it has beyond those of
 * its generation. A word in capitals is one of the `DESIGNS`. Older names of the processor come last, in brackets.
 */
const TABLE = `
generic          6.0.0   0x00
generic-hsa      7.0.0   0x00
gfx600           6.0.0   0x20  [tahiti]
gfx601           6.0.1   0x21  [pitcairn] [verde]
gfx602           6.0.2   0x3a  [hainan] [oland]
gfx700           7.0.0   0x22  [kaveri]
gfx701           7.0.1   0x23  [hawaii]
gfx702           7.0.2   0x24
gfx703           7.0.3   0x25  [kabini] [mullins]
gfx704           7.0.4   0x26  [bonaire]
gfx705           7.0.5   0x3b
gfx801           8.0.1   0x28  xnack [carrizo]
gfx802           8.0.2   0x29  [iceland] [tonga]
gfx803           8.0.3   0x2a  [fiji] [polaris10] [polaris11]
gfx805           8.0.5   0x3c  [tongapro]
gfx810           8.1.0   0x2b  xnack packed-d16 [stoney]
gfx900           9.0.0   0x2c  xnack mad-mix
gfx902           9.0.2   0x2d  xnack mad-mix
gfx904           9.0.4   0x2e  xnack fma-mix
gfx906           9.0.6   0x2f  xnack sramecc VEGA20
gfx908           9.0.8   0x30  xnack sramecc CDNA1
gfx909           9.0.9   0x31  xnack mad-mix
gfx90a           9.0.10  0x3f  xnack sramecc CDNA2
gfx90c           9.0.12  0x32  xnack mad-mix
gfx940           9.4.0   0x40  xnack sramecc CDNA3 fp8 xf32
gfx941           9.4.1   0x4b  xnack sramecc CDNA3 fp8 xf32
gfx942           9.4.2   0x4c  xnack sramecc CDNA3 fp8 xf32
gfx950           9.5.0   0x4f  xnack sramecc CDNA3 fp8 cdna4
gfx9-generic     9.0.0   0x51  xnack
gfx9-4-generic   9.4.0   0x5f  xnack sramecc CDNA3
gfx1010          10.1.0  0x33  xnack RDNA1
gfx1011          10.1.1  0x34  xnack RDNA1 dot
gfx1012          10.1.2  0x35  xnack RDNA1 dot
gfx1013          10.1.3  0x42  xnack RDNA1 bvh
gfx10-1-generic  10.1.0  0x52  xnack RDNA1
gfx1030          10.3.0  0x36  RDNA2
gfx1031          10.3.1  0x37  RDNA2
gfx1032          10.3.2  0x38  RDNA2
gfx1033          10.3.3  0x39  RDNA2
gfx1034          10.3.4  0x3e  RDNA2
gfx1035          10.3.5  0x3d  RDNA2
gfx1036          10.3.6  0x45  RDNA2
gfx10-3-generic  10.3.0  0x53  RDNA2
gfx1100          11.0.0  0x41  RDNA3
gfx1101          11.0.1  0x46  RDNA3
gfx1102          11.0.2  0x47  RDNA3
gfx1103          11.0.3  0x44  RDNA3
gfx1150          11.5.0  0x43  RDNA3 GFX115
gfx1151          11.5.1  0x4a  RDNA3 GFX115
gfx1152          11.5.2  0x55  RDNA3 GFX115
gfx1153          11.5.3  0x58  RDNA3 GFX115
gfx1154          11.5.4  0x57  RDNA3 GFX115
gfx11-generic    11.0.3  0x54  RDNA3
gfx1170          11.7.0  0x5d  GFX117
gfx1171          11.7.1  0x5e  GFX117
gfx1172          11.7.2  0x5c  GFX117
gfx11-7-generic  11.7.0  0x62  GFX117
gfx1200          12.0.0  0x48
gfx1201          12.0.1  0x4e
gfx12-generic    12.0.0  0x59
gfx1250          12.5.0  0x49  xnack sramecc GFX125
gfx1251          12.5.1  0x5a  xnack sramecc GFX125 dpp64
`;

/** Features that several processors have together. */
const DESIGNS: Record<string, string> = {
  VEGA20: 'fma-mix fmac dot',
  CDNA1: 'VEGA20 cdna1',
  CDNA2: 'CDNA1 cdna2 aligned-vgprs dpp64',
  CDNA3: 'CDNA2 cdna3 scratch-offset-only max-tie-sets-scc',
  RDNA1: 'offset-3f-bug',
  RDNA2: 'rdna2 dot bvh scratch-offset-only',
  RDNA3: 'replicated-wmma',
  GFX115: 'salu-float dpp-scalar-src1 max-tie-sets-scc',
  GFX117: 'GFX115 gfx1170 fixed-ieee-mode vopd-move-cache',
  GFX125: 'gfx1250 aligned-vgprs literal64 flat-saddr vgpr-banks packed-scalar-splat',
};

export interface Processor {
  readonly name: string;
  readonly oldNames: readonly string[];
  /** The generation. */
  readonly major: number;
  readonly minor: number;
  readonly stepping: number;
  readonly mach: number;
  readonly features: ReadonlySet<Feature>;
}

const expand = (word: string): Feature[] => DESIGNS[word]?.split(' ').flatMap(expand) ?? [featureNamed(word)];

class ProcessorRow implements Processor {
  readonly name: string;
  readonly oldNames: readonly string[];
  readonly major: number;
  readonly minor: number;
  readonly stepping: number;
  readonly mach: number;
  private readonly designs: string;
  private expanded: Set<Feature> | undefined = undefined;

  constructor(row: RegExpMatchArray) {
    this.name = row[1];
    this.major = Number(row[2]);
    this.minor = Number(row[3]);
    this.stepping = Number(row[4]);
    this.mach = Number(row[5]);
    this.designs = row[6];
    this.oldNames = row[7]?.split('] [') ?? [];
  }

  /** A run asks about one processor, so the others' sets are never made. */
  get features(): ReadonlySet<Feature> {
    this.expanded ??= new Set([
      ...featuresOfGeneration(this.major),
      ...this.designs.split(' ').filter(Boolean).flatMap(expand),
    ]);
    return this.expanded;
  }
}

const ROW = /^(\S+) +(\d+)\.(\d+)\.(\d+) +(\w+)([^[\n]*)(?:\[(.*)\])?/gm;

export const PROCESSORS: readonly Processor[] = Array.from(TABLE.matchAll(ROW), (row) => new ProcessorRow(row));

const BY_NAME = new Map<string, Processor>();
for (const processor of PROCESSORS) {
  BY_NAME.set(processor.name, processor);
  for (const name of processor.oldNames) BY_NAME.set(name, processor);
}

export const findProcessor = (name: string): Processor | undefined => BY_NAME.get(name);
