/** Loads that move up to one place, and the registers that this takes. */
import type { Node } from '../ir/node.js';
import { type Demand, demandFor, type Pressure, scalarsOf, vectorsOf } from './pressure.js';

/** Loads whose addresses have taken so many nodes do not wait for further ones. That also frees their registers. */
const LONG_ADDRESSES = 12;
const LEAST_IN_CLAUSE = 4;

export class Batch {
  readonly loads: Node[] = [];
  /** For each load, where it stood, and what is in use from the start up to there because it has moved. */
  private readonly places: number[] = [];
  private readonly demands: Demand[] = [];
  /** The most that is in use between the start and `scanned`, with the loads. */
  private vgprs = 0;
  private sgprs = 0;
  private scanned: number;
  /** Where the present clause starts in `loads` and its addresses in `result`, and the registers of those. */
  private clauseStart = 0;
  private addressesStart: number;
  private addresses: Demand = 0;
  /** Of the load that was last tried. */
  private lasting: Demand = 0;
  private ownAddress: Demand = 0;

  constructor(
    private readonly start: number,
    private readonly profile: Demand[],
    private readonly pressure: Pressure,
    private readonly result: Node[],
  ) {
    this.scanned = start;
    this.addressesStart = result.length;
  }

  /** The most that would be in use with one more load and what it needs. It is zero for a file that they leave alone. */
  peakWith(load: Node, needs: readonly Node[], at: number): Demand {
    const { profile, pressure } = this;
    const isLong = this.result.length - this.addressesStart >= LONG_ADDRESSES;
    if (isLong && this.loads.length - this.clauseStart >= LEAST_IN_CLAUSE) this.endClause();
    this.lasting = pressure.demandOf(load);
    this.ownAddress = 0;
    for (const need of needs) {
      if (need.uses > 1) this.lasting += pressure.demandOf(need);
      else if (load.args.includes(need)) this.ownAddress += pressure.demandOf(need);
    }
    for (; this.scanned <= at; this.scanned++) {
      this.vgprs = Math.max(this.vgprs, vectorsOf(profile[this.scanned]));
      this.sgprs = Math.max(this.sgprs, scalarsOf(profile[this.scanned]));
    }
    const added = this.lasting + this.ownAddress;
    const others = demandFor(
      vectorsOf(added) > 0 ? this.vgprs + vectorsOf(this.addresses) : 0,
      scalarsOf(added) > 0 ? this.sgprs + scalarsOf(this.addresses) : 0,
    );
    return others + added;
  }

  /** Takes the load that was last tried. */
  add(load: Node, needs: readonly Node[], at: number): void {
    this.vgprs += vectorsOf(this.lasting);
    this.sgprs += scalarsOf(this.lasting);
    this.addresses += this.ownAddress;
    this.result.push(...needs);
    this.loads.push(load);
    this.places.push(at);
    this.demands.push(this.lasting);
  }

  /** Places the loads that are left, and brings the profile up to date. */
  finish(): void {
    const { places, demands, profile } = this;
    this.endClause();
    for (let i = places.length - 1, extra = 0; i >= 0; i--) {
      extra += demands[i];
      for (let at = i > 0 ? places[i - 1] : this.start; at < places[i]; at++) profile[at] += extra;
    }
  }

  private endClause(): void {
    this.addressesStart = this.result.push(...this.loads.slice(this.clauseStart));
    this.clauseStart = this.loads.length;
    this.addresses = 0;
  }
}
