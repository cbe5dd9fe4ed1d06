/** Finds races in LDS, reads of what nothing wrote, and reads of what a load has yet to put there. */

import { times } from '../../../core/collections/times.js';
import { subjectOf, VERBS } from '../../memory/locator.js';
import { formatAddress } from '../../state/address-space.js';
import { Field } from '../../state/layout.js';
import type { Block } from '../../state/observer.js';
import type { Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';
import type { Copies } from './copies.js';
import { Locks } from './locks.js';
import { Purpose } from './purpose.js';
import type { Reports } from './reports.js';
import { type Accessor, type Earlier, Manner, Shadow, waveOf } from './shadow.js';

/** A vector clock: for each wave, the latest of its times that is known to be past. */
type Clock = number[];

/** A wave's vector clock at the time of an atomic. */
interface Release {
  readonly wave: number;
  readonly clock: Clock;
}

function join(into: Clock, other: Clock): void {
  for (let i = 0; i < into.length; i++) if (other[i] > into[i]) into[i] = other[i];
}

export class LdsCheck implements Accessor {
  wave!: Wave;
  touch!: Touch;
  origin = 0;
  time = 0;
  manner = Manner.Plain;
  private readonly shadow = new Shadow(2);
  private readonly locks = new Locks();
  private clocks: Clock[] = [];
  private clock: Clock = [];
  /** By barrier, what the waves that have signalled it knew, and what they knew when it last completed. */
  private readonly signalled = new Map<number, Clock>();
  private readonly completed = new Map<number, Clock>();
  /** For each word of LDS, the last atomic on it. Within a work-group a fence is only a wait. */
  private released: (Release | undefined)[] | undefined = undefined;

  constructor(
    private readonly reports: Reports,
    private readonly copies: Copies,
  ) {}

  start(waves: readonly Wave[]): void {
    this.shadow.clear();
    this.copies.clear();
    this.locks.clear();
    this.clocks = waves.map(({ index }) => times(waves.length, (other) => Number(other === index)));
    this.origin = waves[0].get(Field.Lds) >>> 0;
    this.signalled.clear();
    this.completed.clear();
    this.released = undefined;
  }

  signal(wave: number, barrier: number): void {
    const clock = this.clocks[wave];
    const known = this.signalled.get(barrier);
    if (known) join(known, clock);
    else this.signalled.set(barrier, clock.slice());
    clock[wave]++;
  }

  complete(barrier: number): void {
    this.completed.set(barrier, this.signalled.get(barrier)?.slice() ?? []);
  }

  pass(wave: number, barrier: number): void {
    join(this.clocks[wave], this.completed.get(barrier) ?? this.clocks[wave]);
  }

  /** Other waves may count on a load into LDS only from a barrier that comes after its wait. */
  leave(wave: Wave, block: Block): void {
    if (this.copies.isIdle) return;
    this.copies.leave(wave, block, (offset, size) =>
      this.shadow.postpone(offset, size, this.clocks[wave.index][wave.index]),
    );
  }

  check(wave: Wave, touch: Touch, purpose: Purpose): void {
    this.wave = wave;
    this.touch = touch;
    this.clock = this.clocks[wave.index];
    this.locks.take(wave, touch, purpose);
    if (purpose === Purpose.Copy || !this.copies.isIdle || this.locks.mayFree(touch)) {
      for (let index = 0; index < touch.count; index++) this.checkLane(index, purpose);
    } else this.reportUnwritten(this.checkLanes(0, touch.count, false));
  }

  follows(agent: number, time: number): boolean {
    return time <= this.clock[waveOf(agent)];
  }

  race(earlier: Earlier, index: number, offset: number): void {
    const { wave, touch } = this;
    const lane = touch.laneAt(index);
    if (this.reports.allowsRace(wave.pc, earlier.pc)) return;
    const did = earlier.wrote ? 'wrote' : 'read';
    this.reports.add('lds-race', wave, wave.pc, () => ({
      message: `${subjectOf(lane)} ${VERBS[touch.direction]} LDS at ${formatAddress(offset, 0)}, which wave ${earlier.wave} ${did} with no barrier between`,
      fix: 'put a barrier between the two accesses',
      lane,
      memoryAddress: formatAddress(offset, 0),
      cause: { ...earlier, message: `wave ${earlier.wave} ${did} it here` },
    }));
  }

  private checkLane(index: number, purpose: Purpose): void {
    const { wave, touch, copies } = this;
    const offset = touch.places[index] - this.origin;
    if (purpose === Purpose.Copy) copies.start(wave, offset, touch.size);
    const isEarly = purpose !== Purpose.Copy && copies.isEarly(wave, touch, touch.laneAt(index), offset);
    const unwritten = this.checkLanes(index, index + 1, this.locks.frees(wave, touch, index));
    if (!isEarly) this.reportUnwritten(unwritten);
  }

  /** As `Shadow.check`. */
  private checkLanes(start: number, end: number, freesLock: boolean): number {
    const { wave, clock, origin } = this;
    const { direction, places } = this.touch;
    this.manner = direction === 'atomic' || freesLock ? Manner.Atomic : Manner.Plain;
    this.time = clock[wave.index];
    if (this.manner === Manner.Plain) return this.shadow.check(this, start, end);
    this.released ??= new Array(Math.ceil(wave.plan.ldsBytes / 4));
    const { released } = this;
    for (let index = start; !freesLock && index < end; index++) {
      const earlier = released[(places[index] - origin) >> 2];
      if (earlier && clock[earlier.wave] < earlier.clock[earlier.wave]) join(clock, earlier.clock);
    }
    const unwritten = this.shadow.check(this, start, end);
    const release = { wave: wave.index, clock: clock.slice() };
    for (let index = start; index < end; index++) released[(places[index] - origin) >> 2] = release;
    clock[wave.index]++;
    return unwritten;
  }

  private reportUnwritten(index: number): void {
    const { wave, touch } = this;
    if (index === -1 || touch.direction === 'store') return;
    const [lane, memoryAddress] = [touch.laneAt(index), formatAddress(touch.places[index] - this.origin, 0)];
    // A compiler may load more than it uses, so this is not certain to be a mistake.
    this.reports.add('uninitialized-lds', wave, wave.pc, () => ({
      message: `${subjectOf(lane)} ${VERBS[touch.direction]} LDS at ${memoryAddress}, which nothing has written`,
      fix: 'write these bytes first, since LDS starts with what an earlier work-group left',
      isCertain: false,
      lane,
      memoryAddress,
    }));
  }
}
