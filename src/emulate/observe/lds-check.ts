/** Finds races in LDS, reads of what nothing wrote, and reads of what a load has yet to put there. */
import { subjectOf, VERBS } from '../memory/locate.js';
import { formatAddress } from '../state/address-space.js';
import type { Block, GroupObserver, Touch } from '../state/observer.js';
import type { Wave } from '../state/wave.js';
import type { Copies } from './copies.js';
import type { Locks } from './locks.js';
import type { Reports } from './reports.js';
import { type Accessor, type Earlier, Manner, Shadow, waveOf } from './shadow.js';

/** A vector clock: for each wave, the latest of its times that is known to be past. */
type Clock = Int32Array;

function join(into: Clock, other: Clock): void {
  for (let i = 0; i < into.length; i++) if (other[i] > into[i]) into[i] = other[i];
}

export class LdsCheck implements GroupObserver, Accessor {
  wave!: Wave;
  touch!: Touch;
  time = 0;
  manner = Manner.Plain;
  private readonly shadow = new Shadow(2);
  private clocks: Clock[] = [];
  private clock: Clock = new Int32Array(0);
  /** By barrier, what the waves that have signalled it knew, and what they knew when it last completed. */
  private readonly signalled = new Map<number, Clock>();
  private readonly completed = new Map<number, Clock>();
  /** By address, what the waves knew that did an atomic there. Within a work-group a fence is only a wait. */
  private readonly released = new Map<number, Clock>();

  constructor(
    private readonly reports: Reports,
    private readonly copies: Copies,
    private readonly locks: Locks,
  ) {}

  start(waves: readonly Wave[]): void {
    this.shadow.clear();
    this.copies.clear();
    this.locks.clear();
    this.clocks = waves.map(({ index }) => Int32Array.from(waves, (_, other) => Number(other === index)));
    for (const map of [this.signalled, this.completed, this.released]) map.clear();
  }

  signal(wave: number, barrier: number): void {
    this.release(wave, this.signalled, barrier);
  }

  complete(barrier: number): void {
    this.completed.set(barrier, this.signalled.get(barrier)?.slice() ?? new Int32Array(0));
  }

  pass(wave: number, barrier: number): void {
    join(this.clocks[wave], this.completed.get(barrier) ?? this.clocks[wave]);
  }

  /** Other waves may count on a load into LDS only from a barrier that comes after its wait. */
  leave(wave: Wave, block: Block): void {
    this.copies.leave(wave, block, (offset, size) =>
      this.shadow.postpone(offset, size, this.clocks[wave.index][wave.index]),
    );
  }

  touchLds(wave: Wave, touch: Touch, offset: number, place: number): void {
    const isAtomic = touch.direction === 'atomic';
    if (isAtomic) join(this.clocks[wave.index], this.released.get(offset) ?? this.clocks[wave.index]);
    const isEarly = this.copies.touch(wave, touch, offset);
    const releases = this.locks.touch(wave, touch, offset) || isAtomic;
    this.manner = releases ? Manner.Atomic : Manner.Plain;
    this.check(wave, touch, offset, place);
    if (releases) this.release(wave.index, this.released, offset);
    if (touch.direction === 'store' || this.shadow.lastWrite.agent !== -1 || isEarly) return;
    // A compiler may load more than it uses, so this is not certain to be a mistake.
    this.reports.add('uninitialized-lds', wave, wave.pc, () => ({
      message: `${subjectOf(touch.lane)} ${VERBS[touch.direction]} LDS at ${formatAddress(offset, 0)}, which nothing has written`,
      fix: 'write these bytes first, since LDS starts with what an earlier work-group left',
      isCertain: false,
      lane: touch.lane,
      memoryAddress: formatAddress(offset, 0),
    }));
  }

  follows(agent: number, time: number): boolean {
    return time <= this.clock[waveOf(agent)];
  }

  race(earlier: Earlier, offset: number): void {
    const { wave, touch } = this;
    if (this.reports.allowsRace(wave.pc, earlier.pc)) return;
    const did = earlier.wrote ? 'wrote' : 'read';
    this.reports.add('lds-race', wave, wave.pc, () => ({
      message: `${subjectOf(touch.lane)} ${VERBS[touch.direction]} LDS at ${formatAddress(offset, 0)}, which wave ${earlier.wave} ${did} with no barrier between`,
      fix: 'put a barrier between the two accesses',
      lane: touch.lane,
      memoryAddress: formatAddress(offset, 0),
      cause: { ...earlier, message: `wave ${earlier.wave} ${did} it here` },
    }));
  }

  private check(wave: Wave, touch: Touch, offset: number, place: number): void {
    this.wave = wave;
    this.touch = touch;
    this.clock = this.clocks[wave.index];
    this.time = this.clock[wave.index];
    this.shadow.check(this, offset, place);
  }

  private release(wave: number, clocks: Map<number, Clock>, key: number): void {
    const clock = this.clocks[wave];
    const known = clocks.get(key);
    if (known) join(known, clock);
    else clocks.set(key, clock.slice());
    clock[wave]++;
  }
}
