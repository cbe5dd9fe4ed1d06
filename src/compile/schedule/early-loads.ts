/**
 * Moves loads up to the first of their kind, with what their addresses need, as far as there are registers for them.
 * Those that do not fit follow as a further batch, as soon as enough registers have come free.
 */
import { mayAlias } from '../analyze/aliases.js';
import type { Block } from '../ir/body.js';
import { Effect, type Node, Op } from '../ir/node.js';
import { writesMemory } from '../optimize/rewrite.js';
import { Batch } from './batch.js';
import { isBoundary, isPart } from './delay.js';
import { type Demand, type Pressure, scalarsOf, vectorsOf } from './pressure.js';

export interface Budget {
  readonly vgprs: number;
  readonly sgprs: number;
}

/** In nodes: how far ahead loads are looked for, and how many may move with one. */
const WINDOW = 512;
const MOST_FOR_ADDRESS = 16;
const MOST_IN_BATCH = 32;
/** So many writes, and loads that cannot move, may stand between a batch and a load that joins it. */
const MOST_WRITES_PASSED = 8;
const MOST_LOADS_PASSED = 24;
/** Of the spare registers. While a batch is in use, the words that come free lie too scattered to take a wide load. */
const WASTED_SHARE = 1 / 6;
const NEVER = 2 ** 29;

class Batcher {
  readonly result: Node[] = [];
  /** The index in `effects` of the first that has not been placed. */
  private firstEffect = 0;
  /** The last batch left loads out, so the next starts while it is still in use. */
  private overlaps = false;

  /**
   * `isPending` is set for each node of `order` that has not been placed. `effects` has the places of the loads, the
   * writes and the boundaries.
   */
  constructor(
    private readonly order: readonly Node[],
    private readonly effects: readonly number[],
    private readonly profile: Demand[],
    private readonly pressure: Pressure,
    private readonly budget: Budget,
    private readonly isPending: Uint8Array,
  ) {}

  run(): void {
    const { order, effects, isPending, result } = this;
    for (let at = 0; at < order.length; at++) isPending[order[at].id] = 1;
    for (let at = 0, nextBatch = 0; at < order.length; at++) {
      const node = order[at];
      const hasEffect = effects[this.firstEffect] === at;
      if (isPending[node.id] && node.op !== Op.Input) {
        if (hasEffect && node.effect === Effect.Reads) nextBatch = at;
        while (nextBatch <= at) nextBatch = this.batchFrom(at);
      }
      if (isPending[node.id]) result.push(node);
      isPending[node.id] = 0;
      if (!hasEffect) continue;
      this.firstEffect++;
      if ((node.op === Op.Machine || node.op === Op.Custom) && node.effect === Effect.Writes) nextBatch = at + 1;
    }
  }

  /** Adds what a node needs that is still to come. False if that is too much, or waits for a load of this batch. */
  private gather(node: Node, into: Node[], batch: readonly Node[], depth = 0): boolean {
    for (let i = 0; i < node.args.length; i++) {
      const arg = node.args[i];
      if (batch.includes(isPart(arg) ? arg.args[0] : arg)) return false;
      if (!this.isPending[arg.id] || into.includes(arg)) continue;
      if (
        arg.effect !== Effect.None ||
        depth + into.length >= MOST_FOR_ADDRESS ||
        !this.gather(arg, into, batch, depth + 1)
      )
        return false;
      into.push(arg);
    }
    return true;
  }

  /** Gives the place at which the next batch should start, if that is before its first load. */
  private batchFrom(start: number): number {
    const { order, effects, profile, budget, isPending } = this;
    const batch = new Batch(start, profile, this.pressure, this.result);
    const writes: Node[] = [];
    let leftOut = -1;
    for (let i = this.firstEffect, passed = 0; i < effects.length && passed <= MOST_LOADS_PASSED; i++) {
      const at = effects[i];
      const node = order[at];
      if (!isPending[node.id]) continue;
      if (at >= start + WINDOW || batch.loads.length === MOST_IN_BATCH) {
        leftOut = at;
        break;
      }
      if (isBoundary(node) || (writesMemory(node) && writes.push(node) > MOST_WRITES_PASSED)) break;
      if (node.effect !== Effect.Reads) continue;
      const needs: Node[] = [];
      if (writes.some((write) => mayAlias(node, write)) || !this.gather(node, needs, batch.loads)) {
        passed++;
        continue;
      }
      const peak = batch.peakWith(node, needs, at);
      const wasted = this.overlaps && node.size > 2 ? WASTED_SHARE * (budget.vgprs - vectorsOf(profile[at])) : 0;
      if (at > start && scalarsOf(peak) > budget.sgprs) break;
      if (at > start && vectorsOf(peak) > 0 && vectorsOf(peak) + wasted > budget.vgprs) {
        leftOut = at;
        break;
      }
      batch.add(node, needs, at);
      for (const need of needs) isPending[need.id] = 0;
      isPending[node.id] = 0;
    }
    batch.finish();
    this.overlaps = leftOut >= 0;
    return this.overlaps ? this.roomBefore(leftOut, start, batch.loads.length > 0) : NEVER;
  }

  /**
   * The first place from which half of the spare registers are free up to a load. A batch that starts there is under way
   * while the second half of the one before it is used.
   */
  private roomBefore(load: number, start: number, hasAdvanced: boolean): number {
    const { profile } = this;
    const most = (this.budget.vgprs + vectorsOf(profile[load])) / 2;
    const first = Math.max(hasAdvanced ? start : (start + load + 2) >> 1, load - WINDOW / 2);
    let at = load;
    while (at > first && vectorsOf(profile[at - 1]) <= most) at--;
    return Math.max(at, first);
  }
}

export function withEarlyLoads(
  { nodes }: Block,
  profile: Demand[],
  pressure: Pressure,
  budget: Budget,
  isPending: Uint8Array,
): Node[] {
  const effects: number[] = [];
  let hasLoads = false;
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node.op < Op.Machine) continue;
    const { effect } = node;
    if (effect >= Effect.Reads || isBoundary(node)) effects.push(at);
    hasLoads ||= effect === Effect.Reads;
  }
  if (!hasLoads) return nodes;
  const batcher = new Batcher(nodes, effects, profile, pressure, budget, isPending);
  batcher.run();
  return batcher.result;
}
