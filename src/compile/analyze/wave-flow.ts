/**
 * The path of a wave through arranged blocks. Where lanes part, some wait at a later block while the wave runs the
 * others, and the wave always goes on to the first block at which lanes may be waiting. A uniform branch stays a branch.
 * This is the partial linearisation of Moll and Hack.
 */
import type { Block, Body, Loop } from '../ir/body.js';
import { MOST_WAITING, TooLarge } from '../size-limits.js';

/** Indices of blocks, in ascending order. */
type Waiting = readonly number[];

const NOBODY: Waiting = [];

function union(a: Waiting, b: Waiting): Waiting {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  const both: number[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const least = Math.min(a[i] ?? b[j], b[j] ?? a[i]);
    both.push(least);
    if (a[i] === least) i++;
    if (b[j] === least) j++;
  }
  return both.length === a.length ? a : both;
}

export const branchDiverges = ({ condition }: Block): boolean => condition?.isDivergent === true;

export class WaveFlow {
  /** By block, where other lanes may be waiting while it runs. */
  readonly waiting: Waiting[];
  /** By block, whether lanes may wait at it, and whether more may arrive while they do. */
  readonly isAwaited: Uint8Array;
  readonly isJoin: Uint8Array;
  /** By block, where the wave goes for each of its successors. After a divergent branch, there is one way forwards. */
  readonly next: Block[][];
  /** A loop turned out to be divergent after its header had been passed, so this flow is of no use. */
  isStale = false;

  constructor(private readonly body: Body) {
    const { length } = body.blocks;
    this.waiting = new Array(length).fill(NOBODY);
    this.isAwaited = new Uint8Array(length);
    this.isJoin = new Uint8Array(length);
    this.next = new Array(length);
  }

  /** Where the wave goes from a block at which it finds no lanes. */
  skipTarget({ index }: Block): Block | undefined {
    return this.body.blocks[this.waiting[index][0]];
  }

  /** Blocks must be passed in order. */
  pass(block: Block): void {
    const { index, loop, successors } = block;
    // The block may turn out to have no lanes.
    if (this.waiting[index].length > 0) this.arrive(this.waiting[index]);
    if (loop?.header === block && loop.isDivergent)
      this.waiting[index] = union(this.waiting[index], this.exitsOf(loop));
    const waiting = this.waiting[index];
    const diverges = branchDiverges(block);
    if (waiting.length === 0 && !diverges) {
      this.next[index] = successors;
      return;
    }
    const forwards = successors.filter((successor) => successor.index > index);
    for (const successor of forwards) {
      if (waiting.includes(successor.index)) this.isJoin[successor.index] = 1;
      for (let left = loop; left && !left.contains(successor); left = left.parent) {
        const othersStay =
          waiting[0] <= left.latch.index || (diverges && successors.some((each) => left?.contains(each)));
        if (othersStay && !left.isDivergent) this.isStale = left.isDivergent = true;
      }
    }
    if (diverges) {
      const target = this.arrive(forwards.reduce((all, each) => union(all, [each.index]), waiting));
      this.next[index] = successors.map((each) => (each.index > index ? target : each));
    } else
      this.next[index] = successors.map((each) =>
        each.index > index ? this.arrive(union(waiting, [each.index])) : each,
      );
  }

  private arrive(places: Waiting): Block {
    if (places.length > MOST_WAITING)
      throw new TooLarge(`has divergent branches nested more than ${MOST_WAITING} deep`);
    const first = places[0];
    if (places.length > 1) this.waiting[first] = union(this.waiting[first], places.slice(1));
    for (let i = 1; i < places.length; i++) this.isAwaited[places[i]] = 1;
    return this.body.blocks[first];
  }

  /** Lanes that left in an earlier turn wait at these. */
  private exitsOf(loop: Loop): Waiting {
    const exits = new Set<number>();
    for (let i = loop.header.index; i <= loop.latch.index; i++) {
      for (const { index } of this.body.blocks[i].successors) if (index > loop.latch.index) exits.add(index);
    }
    for (const exit of exits) this.isAwaited[exit] = 1;
    return [...exits].sort((a, b) => a - b);
  }
}
