/**
 * Moves loads up to the first of their kind, with what their addresses need, as far as there are registers for them.
 * Those that do not fit follow as a further batch, as soon as enough registers have come free.
 */
import { mayAlias } from '../analyze/aliases.js';
import type { Block } from '../ir/body.js';
import { Effect, type Node, Op } from '../ir/node.js';
import { writesMemory } from '../optimize/rewrite.js';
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
    for (const arg of node.args) {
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
    const { order, effects, profile, pressure, budget, isPending, result } = this;
    const batch: Node[] = [];
    // For each load, where it stood, and what is in use from the start up to there because it has moved.
    const places: number[] = [];
    const demands: Demand[] = [];
    const writes: Node[] = [];
    // The most that is in use between the start and `scanned`, with the loads of the batch.
    let vgprs = 0;
    let sgprs = 0;
    let scanned = start;
    let leftOut = -1;
    for (let i = this.firstEffect, passed = 0; i < effects.length && passed <= MOST_LOADS_PASSED; i++) {
      const at = effects[i];
      const node = order[at];
      if (!isPending[node.id]) continue;
      if (at >= start + WINDOW || batch.length === MOST_IN_BATCH) {
        leftOut = at;
        break;
      }
      if (isBoundary(node) || (writesMemory(node) && writes.push(node) > MOST_WRITES_PASSED)) break;
      if (node.effect !== Effect.Reads) continue;
      const needs: Node[] = [];
      if (writes.some((write) => mayAlias(node, write)) || !this.gather(node, needs, batch)) {
        passed++;
        continue;
      }
      let lasting = pressure.demandOf(node);
      let demand = 0;
      for (const need of needs) {
        if (need.uses > 1) lasting += pressure.demandOf(need);
        else if (node.args.includes(need)) demand += pressure.demandOf(need);
      }
      demand += lasting;
      for (; scanned <= at; scanned++) {
        vgprs = Math.max(vgprs, vectorsOf(profile[scanned]));
        sgprs = Math.max(sgprs, scalarsOf(profile[scanned]));
      }
      vgprs += vectorsOf(demand);
      sgprs += scalarsOf(demand);
      if (at > start && scalarsOf(demand) > 0 && sgprs > budget.sgprs) break;
      const wasted = this.overlaps && node.size > 2 ? WASTED_SHARE * (budget.vgprs - vectorsOf(profile[at])) : 0;
      if (at > start && vectorsOf(demand) > 0 && vgprs + wasted > budget.vgprs) {
        leftOut = at;
        break;
      }
      for (const need of needs) isPending[need.id] = 0;
      isPending[node.id] = 0;
      result.push(...needs);
      batch.push(node);
      places.push(at);
      demands.push(lasting);
    }
    result.push(...batch);
    for (let i = batch.length - 1, extra = 0; i >= 0; i--) {
      extra += demands[i];
      for (let at = i > 0 ? places[i - 1] : start; at < places[i]; at++) profile[at] += extra;
    }
    this.overlaps = leftOut >= 0;
    return this.overlaps ? this.roomBefore(leftOut, start, batch.length > 0) : NEVER;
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
