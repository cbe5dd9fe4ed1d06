/** How each block gets its EXEC mask. */
import { mapShort } from '../../core/collections/lists.js';
import { type Block, type Body, loopBetween } from '../ir/body.js';
import { branchDiverges, type WaveFlow } from './wave-flow.js';

export enum MaskSource {
  /** The block that the wave comes from leaves it right. */
  Inherited,
  /** It is that of the anchor, all of whose lanes arrive. */
  Restored,
  /** It is that of its one predecessor, which is the anchor, with the condition of the branch. */
  Branch,
  /** Each predecessor adds its lanes to a variable that the anchor clears. */
  Accumulated,
}

export interface MaskPlan {
  readonly source: MaskSource;
  /** The nearest block that dominates it and is in no loop that it is not in. */
  readonly anchor: Block | undefined;
  /** The wave may get here with no lanes. */
  readonly mayBeEmpty: boolean;
}

export function planMasks({ blocks }: Body, flow: WaveFlow): MaskPlan[] {
  // The edges that start before the present block and may end after it, the latest last.
  const open: { from: number; to: number }[] = [];
  return mapShort(blocks, (block) => {
    const { index, dominator, predecessors, successors, loop } = block;
    while (open.length > 0 && open[open.length - 1].to <= index) open.pop();
    const lastBypass = open.at(-1)?.from ?? -1;
    const to = successors.reduce((most, successor) => Math.max(most, successor.index), -1);
    if (to > index) open.push({ from: index, to });
    const anchor = dominator && (loopBetween(dominator, block)?.preheader ?? dominator);
    if (!flow.isAwaited[index] || !anchor) {
      return {
        source: MaskSource.Inherited,
        anchor,
        mayBeEmpty: loop?.header !== block && predecessors.some(branchDiverges),
      };
    }
    if (lastBypass < anchor.index) return { source: MaskSource.Restored, anchor, mayBeEmpty: false };
    const isBranch = predecessors.length === 1 && predecessors[0] === anchor;
    return { source: isBranch ? MaskSource.Branch : MaskSource.Accumulated, anchor, mayBeEmpty: true };
  });
}
