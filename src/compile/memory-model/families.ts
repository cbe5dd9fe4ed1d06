/** The cache policies and cache operations of each family, after the memory model in LLVM's `AMDGPUUsage.rst`. */
import type { Modifiers, Op } from '../../isa/instruction.js';
import type { Target } from '../../target/target.js';
import { Reach } from './scopes.js';

export type CacheOperation = readonly [op: Op, modifiers?: Modifiers];

/** Indexed by `Reach`. */
type ByReach<T> = readonly [wave: T, computeUnit: T, engine: T, device: T, system: T];

interface ByDirection<T> {
  readonly load: T;
  readonly store: T;
}

export interface Family {
  readonly atomic: ByDirection<ByReach<Modifiers>> & { readonly update: ByReach<Modifiers> };
  readonly volatile: ByDirection<Modifiers>;
  readonly nontemporal: ByDirection<Modifiers>;
  /** The two policies have fields of their own, so one access can have both. */
  readonly combinesPolicies?: boolean;
  /** What a release starts with, and what an acquire ends with. */
  readonly writeBack: ByReach<readonly CacheOperation[]>;
  readonly invalidate: ByReach<readonly CacheOperation[]>;
  /** A load that is under way could fill the cache again after an invalidation. */
  readonly drainsBeforeInvalidating: boolean;
  /** From this reach on, others may see a wave's accesses of global memory out of order. */
  readonly waitsFrom: { readonly release: Reach; readonly acquire: Reach };
}

const NONE: Modifiers = {};
const GLC: Modifiers = { glc: 1 };
const PLAIN: ByReach<Modifiers> = [NONE, NONE, NONE, NONE, NONE];
const NOTHING: ByReach<readonly CacheOperation[]> = [[], [], [], [], []];

function gcn(invalidation: Op): Family {
  const first: CacheOperation[] = [[invalidation]];
  return {
    atomic: { load: [NONE, NONE, GLC, GLC, GLC], store: PLAIN, update: PLAIN },
    volatile: { load: GLC, store: NONE },
    nontemporal: { load: { glc: 1, slc: 1 }, store: { glc: 1, slc: 1 } },
    writeBack: NOTHING,
    invalidate: [[], [], first, first, first],
    drainsBeforeInvalidating: true,
    waitsFrom: { release: Reach.Engine, acquire: Reach.Engine },
  };
}

const GCN = gcn('buffer_wbinvl1_vol');
/** Mesa and PAL do not mark shared memory as volatile, so the whole cache must go. */
const GCN_FOR_GRAPHICS = gcn('buffer_wbinvl1');

function cdna2(base: Family): Family {
  const first = base.invalidate[Reach.Device];
  return {
    ...base,
    writeBack: [[], [], [], [], [['buffer_wbl2']]],
    invalidate: [[], [], first, first, [['buffer_invl2'], ...first]],
  };
}

const CDNA2 = cdna2(GCN);
const CDNA2_FOR_GRAPHICS = cdna2(GCN_FOR_GRAPHICS);

const [SC0, SC1, BOTH_SC]: Modifiers[] = [{ sc0: 1 }, { sc1: 1 }, { sc0: 1, sc1: 1 }];

const CDNA3: Family = {
  atomic: {
    load: [NONE, SC0, SC0, SC1, BOTH_SC],
    store: [NONE, SC0, SC0, SC1, BOTH_SC],
    update: [NONE, NONE, NONE, NONE, SC1],
  },
  volatile: { load: BOTH_SC, store: BOTH_SC },
  nontemporal: { load: { nt: 1 }, store: { nt: 1 } },
  writeBack: [[], [], [], [['buffer_wbl2', SC1]], [['buffer_wbl2', BOTH_SC]]],
  invalidate: [[], [], [['buffer_inv', SC0]], [['buffer_inv', SC1]], [['buffer_inv', BOTH_SC]]],
  drainsBeforeInvalidating: false,
  waitsFrom: GCN.waitsFrom,
};

const GLC_DLC: Modifiers = { glc: 1, dlc: 1 };
const BOTH_LEVELS: CacheOperation[] = [['buffer_gl1_inv'], ['buffer_gl0_inv']];

const GFX10: Family = {
  atomic: { load: [NONE, NONE, GLC, GLC_DLC, GLC_DLC], store: PLAIN, update: PLAIN },
  volatile: { load: GLC_DLC, store: NONE },
  nontemporal: { load: { slc: 1 }, store: { glc: 1, slc: 1 } },
  writeBack: NOTHING,
  invalidate: [[], [], [['buffer_gl0_inv']], BOTH_LEVELS, BOTH_LEVELS],
  drainsBeforeInvalidating: true,
  waitsFrom: { release: Reach.ComputeUnit, acquire: Reach.Engine },
};

const GFX11: Family = {
  ...GFX10,
  atomic: GCN.atomic,
  volatile: { load: GLC_DLC, store: { dlc: 1 } },
  nontemporal: { load: { slc: 1, dlc: 1 }, store: { glc: 1, slc: 1, dlc: 1 } },
};

const [ENGINE, DEVICE, SYSTEM]: Modifiers[] = [{ scope: 1 }, { scope: 2 }, { scope: 3 }];
const SCOPED: ByReach<Modifiers> = [NONE, NONE, ENGINE, DEVICE, SYSTEM];

const GFX12: Family = {
  atomic: { load: SCOPED, store: SCOPED, update: SCOPED },
  volatile: { load: SYSTEM, store: SYSTEM },
  nontemporal: { load: { th: 1 }, store: { th: 1 } },
  combinesPolicies: true,
  writeBack: [[], [], [], [], [['global_wb', SYSTEM]]],
  invalidate: [[], [], [['global_inv', ENGINE]], [['global_inv', DEVICE]], [['global_inv', SYSTEM]]],
  drainsBeforeInvalidating: false,
  waitsFrom: GFX10.waitsFrom,
};

const GFX1250: Family = {
  ...GFX12,
  writeBack: [[], [], [], [['global_wb', DEVICE]], [['global_wb', SYSTEM]]],
  waitsFrom: { release: Reach.ComputeUnit, acquire: Reach.ComputeUnit },
};

export function familyOf({ processor: { major, features }, triple: { os } }: Target): Family {
  if (major >= 12) return features.has('gfx1250') ? GFX1250 : GFX12;
  if (major >= 10) return major === 10 ? GFX10 : GFX11;
  if (features.has('cdna3')) return CDNA3;
  if (os === 'mesa3d' || os === 'amdpal') return features.has('cdna2') ? CDNA2_FOR_GRAPHICS : GCN_FOR_GRAPHICS;
  return features.has('cdna2') ? CDNA2 : GCN;
}
