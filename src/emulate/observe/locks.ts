import type { Touch } from '../state/observer.js';
import type { Wave } from '../state/wave.js';
import type { Finder } from './finder.js';

/**
 * Recognises the store that frees a spin lock. In LDS, and on many GPUs in global memory too, an atomic store is an
 * ordinary instruction, so it can only be told by its wave having swapped that address before.
 */
export class Locks {
  /** By address, a bit for each wave of the work-group that has swapped it and not stored to it since. */
  private readonly takers = new Map<number, number>();

  constructor(private readonly swaps: Finder) {}

  clear(): void {
    this.takers.clear();
  }

  /** Tells whether the access frees a lock. */
  touch({ pc, index }: Wave, { direction }: Touch, address: number): boolean {
    const { takers } = this;
    if (direction === 'atomic' && this.swaps.has(pc)) takers.set(address, (takers.get(address) ?? 0) | (1 << index));
    if (direction !== 'store' || takers.size === 0) return false;
    const waves = takers.get(address) ?? 0;
    if (!(waves & (1 << index))) return false;
    takers.set(address, waves & ~(1 << index));
    return true;
  }
}
