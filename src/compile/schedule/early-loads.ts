/** Moves loads up to the first of their kind, with what their addresses need, as far as there are registers for them. */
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
const WINDOW = 192;
const MOST_FOR_ADDRESS = 16;
const MOST_IN_BATCH = 32;
const MOST_WRITES_PASSED = 8;

class Batcher {
  readonly result: Node[] = [];

  /** `isPending` is set for each node of `order` that has not been placed. */
  constructor(
    private readonly order: readonly Node[],
    private readonly profile: Demand[],
    private readonly pressure: Pressure,
    private readonly budget: Budget,
    private readonly isPending: Uint8Array,
  ) {}

  run(): void {
    const { order, isPending } = this;
    for (const { id } of order) isPending[id] = 1;
    let looksAhead = true;
    for (let at = 0; at < order.length; at++) {
      const node = order[at];
      if (!isPending[node.id]) continue;
      if (node.op !== Op.Input && (looksAhead || node.effect === Effect.Reads)) {
        this.batchFrom(at);
        looksAhead = false;
      }
      if (isPending[node.id]) this.result.push(node);
      isPending[node.id] = 0;
      looksAhead ||= (node.op === Op.Machine || node.op === Op.Custom) && node.effect === Effect.Writes;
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

  private batchFrom(start: number): void {
    const { order, profile, pressure, budget, isPending, result } = this;
    const batch: Node[] = [];
    const writes: Node[] = [];
    const added: [end: number, demand: Demand][] = [];
    // The most that is in use between the start and the present place, with the loads of the batch.
    let [vgprs, sgprs] = [0, 0];
    for (let at = start; at < Math.min(order.length, start + WINDOW) && batch.length < MOST_IN_BATCH; at++) {
      const node = order[at];
      vgprs = Math.max(vgprs, vectorsOf(profile[at]));
      sgprs = Math.max(sgprs, scalarsOf(profile[at]));
      if (node.op < Op.Machine || !isPending[node.id]) continue;
      if (isBoundary(node) || (writesMemory(node) && writes.push(node) > MOST_WRITES_PASSED)) break;
      const needs: Node[] = [];
      if (
        node.effect !== Effect.Reads ||
        writes.some((write) => mayAlias(node, write)) ||
        !this.gather(node, needs, batch)
      )
        continue;
      const demand = needs.reduce(
        (sum, need) => (need.uses > 1 || node.args.includes(need) ? sum + pressure.demandOf(need) : sum),
        pressure.demandOf(node),
      );
      if (
        at > start &&
        ((vectorsOf(demand) > 0 && vgprs + vectorsOf(demand) > budget.vgprs) ||
          (scalarsOf(demand) > 0 && sgprs + scalarsOf(demand) > budget.sgprs))
      )
        break;
      vgprs += vectorsOf(demand);
      sgprs += scalarsOf(demand);
      added.push([at, pressure.demandOf(node)]);
      for (const each of needs) result.push(each);
      for (const { id } of [...needs, node]) isPending[id] = 0;
      batch.push(node);
    }
    result.push(...batch);
    for (let at = (added.at(-1)?.[0] ?? 0) - 1, extra = 0; at >= start; at--) {
      if (at + 1 === added.at(-1)?.[0]) extra += (added.pop() as number[])[1];
      profile[at] += extra;
    }
  }
}

export function withEarlyLoads(
  { nodes }: Block,
  profile: Demand[],
  pressure: Pressure,
  budget: Budget,
  isPending: Uint8Array,
): Node[] {
  if (!nodes.some((node) => node.op >= Op.Machine && node.effect === Effect.Reads)) return nodes;
  const batcher = new Batcher(nodes, profile, pressure, budget, isPending);
  batcher.run();
  return batcher.result;
}
