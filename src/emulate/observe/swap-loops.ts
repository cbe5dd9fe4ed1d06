/**
 * Finds the load that gives a compare-and-swap loop its first guess. Compilers make it an ordinary load when they expand
 * an atomic that the GPU lacks. It is no race, since a stale value only costs another turn, and whatever else it
 * conflicts with also conflicts with the compare-and-swap.
 */
import type { GroupObserver, Touch } from '../state/observer.js';
import type { Wave } from '../state/wave.js';
import type { Finder } from './finder.js';
import type { Reports } from './reports.js';

/** A scalar access counts as one more lane. */
const SCALAR = 64;

/** Where each lane last read, by the address of the load, with the latest load last. */
type Loads = Map<number, Int32Array>;

export class SwapLoops implements GroupObserver {
  private loads: Loads[] = [];
  /** The entry of the load that is running, which its later lanes need not look up. */
  private current: { readonly pc: number; readonly places: Int32Array } | undefined = undefined;

  constructor(
    private readonly reports: Reports,
    private readonly compareSwaps: Finder,
  ) {}

  start(waves: readonly Wave[]): void {
    this.loads = waves.map(() => new Map());
  }

  enter(): void {
    this.current = undefined;
  }

  touchLds(wave: Wave, touch: Touch, _: number, place: number): void {
    this.touchGlobal(wave, touch, place);
  }

  touchGlobal(wave: Wave, { direction, lane = SCALAR, skip }: Touch, place: number): void {
    if (direction === 'load') {
      if (skip === 0) this.placesOf(wave)[lane] = place;
    } else if (this.compareSwaps.has(wave.pc)) {
      let guess: number | undefined;
      for (const [pc, places] of this.loads[wave.index]) {
        if (places[lane] === (place | 0) || places[SCALAR] === (place | 0)) guess = pc;
      }
      if (guess !== undefined) this.reports.allowRaces(guess);
    }
  }

  private placesOf({ pc, index }: Wave): Int32Array {
    if (this.current?.pc !== pc) {
      const loads = this.loads[index];
      this.current = { pc, places: loads.get(pc) ?? new Int32Array(SCALAR + 1) };
      loads.delete(pc);
      loads.set(pc, this.current.places);
    }
    return this.current.places;
  }
}
