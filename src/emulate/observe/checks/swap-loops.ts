/**
 * Finds the load that gives a compare-and-swap loop its first guess. Compilers make it an ordinary load when they expand
 * an atomic that the GPU lacks. It is no race, since a stale value only costs another turn, and whatever else it
 * conflicts with also conflicts with the compare-and-swap.
 */
import { SCALAR_LANE, type Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';
import { Purpose } from './purpose.js';
import type { Reports } from './reports.js';

/** One instruction in one wave. */
interface Load {
  /** Where each lane last read. */
  readonly places: Uint32Array;
  /** When it last ran. */
  time: number;
}

export class SwapLoops {
  /** For each wave, by the instruction's address. They are reused from one work-group to the next. */
  private readonly loads: Map<number, Load>[] = [];
  private time = 0;
  private groupStart = 0;

  constructor(private readonly reports: Reports) {}

  start({ length }: readonly Wave[]): void {
    while (this.loads.length < length) this.loads.push(new Map());
    this.groupStart = this.time;
  }

  touch(wave: Wave, touch: Touch, purpose: Purpose): void {
    if (touch.direction === 'load' && touch.skip === 0) this.note(wave, touch);
    if (purpose !== Purpose.CompareSwap) return;
    for (let i = 0; i < touch.count; i++) this.allowGuess(wave, touch.lanes[i], touch.places[i]);
  }

  private note({ pc, index }: Wave, { lanes, places, count }: Touch): void {
    let load = this.loads[index].get(pc);
    if (!load) {
      load = { places: new Uint32Array(SCALAR_LANE + 1), time: 0 };
      this.loads[index].set(pc, load);
    }
    if (load.time <= this.groupStart) load.places.fill(0);
    load.time = ++this.time;
    const own = load.places;
    for (let i = 0; i < count; i++) own[lanes[i]] = places[i];
  }

  private allowGuess(wave: Wave, lane: number, place: number): void {
    let guess: number | undefined;
    let latest = this.groupStart;
    for (const [pc, { places, time }] of this.loads[wave.index]) {
      if (time > latest && (places[lane] === place || places[SCALAR_LANE] === place)) [guess, latest] = [pc, time];
    }
    if (guess !== undefined) this.reports.allowRaces(guess);
  }
}
