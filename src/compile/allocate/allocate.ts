/** Register allocation: live ranges, coalescing and assignment, again after each round of spills. */
import type { Register } from '../../isa/instruction.js';
import { ACCUM_GRANULE } from '../../object/occupancy.js';
import { resourcesOf } from '../../target/resources.js';
import { mayBeOn } from '../../target/target.js';
import { FRAME_POINTER, STACK_POINTER } from '../abi/calling-convention.js';
import type { File } from '../ir/node.js';
import { stallsOnResults } from '../lower/issue/timing.js';
import { isIn, type MachineFunction } from '../machine/code.js';
import { COPY } from '../machine/operations.js';
import { TooLarge } from '../size-limits.js';
import { type Assignment, assign, type FileRules } from './assign.js';
import { type Bundle, Bundles } from './bundles.js';
import { ampleOf, limitsOf, NAMEABLE } from './limits.js';
import { findLiveRanges, type LiveRanges } from './live-ranges.js';
import { pin, Spiller } from './spill.js';

export interface Allocation {
  readonly bundles: Bundles;
  /** The VGPRs that are written in all lanes, whichever are active. */
  readonly carriers: readonly Register[];
  /** On gfx908, the VGPR through which one AGPR is copied to another. */
  readonly relay: Register | undefined;
  readonly spills: { readonly s: number; readonly v: number };
}

/** One instruction needs more registers than the function may have. */
export class OutOfRegisters extends Error {}

const TOO_MANY_SPILLS = 'has more uniform values live at once than fit in the lanes of its spare VGPRs';

/** A function that is no kernel leaves these for the lanes in which it saves its caller's SGPRs. */
const SAVE_VGPRS = 2;
/** What the AGPRs leave for the VGPRs at least, where they share a file. */
const LEAST_VGPRS = 64;

function sorted(list: readonly Bundle[], key: (bundle: Bundle) => number): Bundle[] {
  for (let i = 0; i < list.length; i++) list[i].rank = key(list[i]);
  return list.toSorted((a, b) => a.rank - b.rank);
}

/** Wide ranges are hard to place among narrow ones. In the order of their starts, narrow ones waste nothing. */
const byShape = (bundle: Bundle): number =>
  (bundle.wanted >= 0 ? -64 : -bundle.columns.length) * 2 ** 30 + bundle.start;

const byWeight = (bundle: Bundle): number => (bundle.isSpillable ? -bundle.weight : -1e300 * bundle.columns.length);

function assignFile(bundles: Bundles, ranges: LiveRanges, rules: FileRules, maySpill: boolean): Assignment {
  const list = bundles.inFile(rules.file);
  if (list.length === 0) return { failed: [], count: 0 };
  const first = assign(sorted(list, byShape), bundles, ranges, rules);
  if (first.failed.length === 0 || !maySpill) return first;
  const second = assign(sorted(list, byWeight), bundles, ranges, rules);
  if (second.failed.every(({ isSpillable }) => isSpillable)) return second;
  const holdsSpills = list.some(({ members }) => members[0].isPinned);
  throw holdsSpills ? new TooLarge(TOO_MANY_SPILLS) : new OutOfRegisters();
}

function reservedSgprs({ frame: { buffer, movesStack }, settings }: MachineFunction): number[] {
  const resource = buffer ? [0, 1, 2, 3].map((i) => buffer.index + i) : [];
  if (settings.isKernel) return movesStack ? [...resource, STACK_POINTER.index] : resource;
  return [...resource, STACK_POINTER.index, FRAME_POINTER.index];
}

const copiesAgprs = ({ blocks }: MachineFunction): boolean =>
  blocks.some(({ insts }) =>
    insts.some(({ operation, defs, uses }) => operation === COPY && isIn('a', defs[0]) && isIn('a', uses[0])),
  );

/** Gives undefined if that would take spills and `maySpill` is false, or scratch that is not set up. */
export function allocate(func: MachineFunction, maySpill: boolean): Allocation | undefined {
  const { settings, isa, maskSize, frame } = func;
  const limits = limitsOf(settings, frame.movesStack);
  const { unifiedAgprs } = resourcesOf(isa.processor);
  const usesAgprs = isa.has('cdna1') && func.virtuals.some(({ file }) => file === 'a');
  const forVgprs = usesAgprs ? Math.min(LEAST_VGPRS, limits.vgprs / 2) : NAMEABLE;
  const agprLimit = !isa.has('cdna1') ? 0 : Math.min(NAMEABLE, limits.vgprs - (unifiedAgprs ? forVgprs : 0));
  const relay = usesAgprs && !unifiedAgprs && copiesAgprs(func) ? pin(func) : undefined;
  const spiller = new Spiller(func, usesAgprs || !settings.isKernel || frame.movesStack ? 0 : agprLimit);
  const reserved = reservedSgprs(func);
  const spreads = settings.isKernel && !maySpill && !usesAgprs && stallsOnResults(isa);
  const ample = spreads ? ampleOf(settings) : { sgprs: 0, vgprs: 0 };
  for (;;) {
    const ranges = findLiveRanges(func, mayBeOn(settings.target.xnack) && !maySpill);
    const bundles = new Bundles(func, ranges);
    const run = (file: File, limit: number, ample = 0) =>
      assignFile(bundles, ranges, { file, limit, ample, maskSize, reserved: file === 's' ? reserved : [] }, maySpill);
    const agprs = run('a', agprLimit);
    const left = limits.vgprs - (unifiedAgprs ? agprs.count : 0);
    const vgprLimit = Math.min(left - (left % ACCUM_GRANULE), NAMEABLE) - (settings.isKernel ? 0 : SAVE_VGPRS);
    if (spiller.carriers.length > vgprLimit) throw new TooLarge(TOO_MANY_SPILLS);
    const failed = [
      ...agprs.failed,
      ...run('s', limits.sgprs, ample.sgprs).failed,
      ...run('v', vgprLimit, ample.vgprs).failed,
    ];
    if (failed.length === 0) return { bundles, carriers: spiller.carriers, relay, spills: spiller.counts };
    if (!maySpill || !spiller.spill(failed, bundles)) return undefined;
  }
}
