/** The barriers of one work-group: its own, and the named ones of gfx1250. */
import type { GroupObserver } from './observer.js';

export const GROUP_BARRIER = -1;
const NAMED_BARRIERS = 16;
const NO_BARRIER = 0;

interface Counts {
  members: number;
  signals: number;
}

export class Barriers {
  private readonly own: Counts = { members: 0, signals: 0 };
  private named: Counts[] = [];
  /** For each wave, the named barrier that it listens to. */
  private joined: number[] = [];
  /** A bit for each wave whose barrier has completed since it last waited. */
  private ownComplete = 0;
  private namedComplete = 0;

  constructor(
    private readonly waves: number,
    private readonly observers: readonly GroupObserver[],
  ) {}

  reset(): void {
    this.own.members = this.waves;
    this.own.signals = 0;
    this.ownComplete = 0;
    this.namedComplete = 0;
    if (this.named.length + this.joined.length === 0) return;
    this.named = [];
    this.joined = [];
  }

  /** Tells whether this was the first signal. A count of `members` other than zero replaces a named barrier's. */
  signal(wave: number, id: number, members = 0): boolean {
    const counts = this.counts(id);
    if (!counts) return false;
    if (members > 0 && id > 0) counts.members = members;
    for (const observer of this.observers) observer.signal?.(wave, id);
    const isFirst = counts.signals++ === 0;
    this.settle(id, counts);
    return isFirst;
  }

  /** Tells whether the wave may go on, and if so, forgets the completion that let it. */
  tryPass(wave: number, id: number): boolean {
    const bit = 1 << wave;
    if (id === GROUP_BARRIER) {
      if ((this.ownComplete & bit) === 0 && this.waves > 1) return false;
      this.ownComplete &= ~bit;
      for (const observer of this.observers) observer.pass?.(wave, id);
    } else if (id >= 0 && this.counts(this.joined[wave] ?? NO_BARRIER)) {
      if ((this.namedComplete & bit) === 0) return false;
      this.namedComplete &= ~bit;
      for (const observer of this.observers) observer.pass?.(wave, this.joined[wave]);
    }
    return true;
  }

  initialise(id: number, members: number): void {
    const counts = id > 0 ? this.counts(id) : undefined;
    if (!counts) return;
    counts.members = members || counts.members;
    counts.signals = 0;
  }

  join(wave: number, id: number): void {
    this.joined[wave] = id;
    this.namedComplete &= ~(1 << wave);
  }

  /** Tells whether the wave was the last member of its named barrier. */
  leave(wave: number): boolean {
    const id = this.joined[wave] ?? NO_BARRIER;
    const counts = this.counts(id);
    if (!counts) return false;
    this.joined[wave] = NO_BARRIER;
    counts.members--;
    this.settle(id, counts);
    return counts.members === 0;
  }

  /** A wave that has ended is no longer waited for. */
  retire(wave: number): void {
    if (this.joined.length > 0) this.leave(wave);
    for (const observer of this.observers) observer.signal?.(wave, GROUP_BARRIER);
    this.own.members--;
    this.settle(GROUP_BARRIER, this.own);
  }

  /** As `s_get_barrier_state` gives it. */
  state(id: number): number {
    const counts = this.counts(id);
    return counts ? (counts.signals << 16) | (counts.members << 4) | 1 : 0;
  }

  /** A work-group of one wave has no barriers, and the trap and cluster barriers are not for it to use. */
  private counts(id: number): Counts | undefined {
    if (this.waves === 1) return undefined;
    if (id === GROUP_BARRIER) return this.own;
    if (id <= NO_BARRIER || id > NAMED_BARRIERS) return undefined;
    this.named[id] ??= { members: 0, signals: 0 };
    return this.named[id];
  }

  private settle(id: number, counts: Counts): void {
    if (counts.signals === 0 || counts.signals !== counts.members) return;
    counts.signals = 0;
    for (const observer of this.observers) observer.complete?.(id);
    if (id === GROUP_BARRIER) this.ownComplete = -1;
    else for (const [wave, joined] of this.joined.entries()) if (joined === id) this.namedComplete |= 1 << wave;
  }
}
