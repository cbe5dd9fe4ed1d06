import type { Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';
import { Purpose } from './purpose.js';

/**
 * Recognises the store that frees a spin lock. In LDS, and on many GPUs in global memory too, an atomic store is an
 * ordinary instruction, so it can only be told by its wave having swapped that address before.
 */
export class Locks {
  /** By place, a bit for each wave of the work-group that has swapped it and not stored to it since. */
  private readonly takers = new Map<number, number>();

  clear(): void {
    if (this.takers.size > 0) this.takers.clear();
  }

  take({ index }: Wave, { places, count }: Touch, purpose: Purpose): void {
    if (purpose !== Purpose.Swap && purpose !== Purpose.CompareSwap) return;
    for (let i = 0; i < count; i++) this.takers.set(places[i], (this.takers.get(places[i]) ?? 0) | (1 << index));
  }

  mayFree({ direction }: Touch): boolean {
    return direction === 'store' && this.takers.size > 0;
  }

  /** Tells whether one lane of a touch frees a lock, which its wave then no longer holds. */
  frees(wave: Wave, touch: Touch, index: number): boolean {
    const place = touch.places[index];
    const waves = this.mayFree(touch) ? (this.takers.get(place) ?? 0) : 0;
    if (!(waves & (1 << wave.index))) return false;
    this.takers.set(place, waves & ~(1 << wave.index));
    return true;
  }
}
