/**
 * Finds races between work-groups. An access is ordered before another work-group's if a wait follows it, then an
 * atomic or a store that the other reads with an atomic or a coherent load, and then, if the later access is an
 * ordinary load, an instruction that invalidates the cache.
 */
import { subjectOf, VERBS } from '../../memory/locator.js';
import { formatAddress, highWord } from '../../state/address-space.js';
import { type Block, Fence } from '../../state/observer.js';
import { coordinatesOf } from '../../state/plan.js';
import type { Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';

import { Locks } from './locks.js';
import type { Purpose } from './purpose.js';
import type { Reports } from './reports.js';
import { type Accessor, type Earlier, groupOf, Manner, Shadow } from './shadow.js';

/** A release publishes what its work-group did before `time`. The atomics on one address form a chain. */
interface Release {
  readonly group: number;
  readonly time: number;
  readonly previous: Release | undefined;
}

/** What the work-groups of a launch share. */
export class GlobalHistory {
  readonly shadow = new Shadow(1);
  /** The latest atomic at each address. */
  readonly chains = new Map<number, Release>();
  /** The releases that each work-group has seen, which its own releases pass on. */
  readonly seen = new Map<number, Set<Release>>();
}

/** The chains are followed only when a question needs it. Most atomics are counters that order nothing. */
class Knowledge {
  private readonly times = new Map<number, number>();
  private readonly visited = new Set<Release>();
  private readonly unvisited: Release[] = [];

  constructor(private readonly history: GlobalHistory) {}

  add(release: Release | undefined): void {
    if (!release || this.visited.has(release)) return;
    this.visited.add(release);
    this.unvisited.push(release);
  }

  covers(group: number, time: number): boolean {
    const { times } = this;
    if (this.visited.size === 0) return false;
    while (time >= (times.get(group) ?? 0)) {
      const release = this.unvisited.pop();
      if (!release) return false;
      const known = times.get(release.group) ?? 0;
      if (release.time > known) for (const other of this.history.seen.get(release.group) ?? []) this.add(other);
      times.set(release.group, Math.max(known, release.time));
      this.add(release.previous);
    }
    return true;
  }
}

export class GlobalCheck implements Accessor {
  wave!: Wave;
  touch!: Touch;
  readonly origin = 0;
  time = 1;
  manner = Manner.Plain;
  private readonly locks = new Locks();
  private group = 0;
  private seen!: Knowledge;
  /** What it had seen when it last invalidated its cache, and what it has seen since. */
  private acquired!: Knowledge;
  private recent: Release[] = [];
  private lastRelease: Release | undefined = undefined;

  constructor(
    private readonly reports: Reports,
    private readonly history: GlobalHistory,
  ) {}

  start([{ group }]: readonly Wave[]): void {
    this.group = group;
    this.time = 1;
    this.seen = new Knowledge(this.history);
    this.acquired = new Knowledge(this.history);
    this.recent = [];
    this.lastRelease = undefined;
    this.locks.clear();
  }

  leave(block: Block): void {
    const { fence } = block[block.length - 1];
    if (fence === Fence.Wait) this.time++;
    else if (fence === Fence.Invalidation) for (const release of this.recent.splice(0)) this.acquired.add(release);
  }

  check(wave: Wave, touch: Touch, purpose: Purpose): void {
    const { shadow, chains } = this.history;
    const { direction, isCoherent, places, count } = touch;
    this.wave = wave;
    this.touch = touch;
    this.manner = Manner.Plain;
    this.locks.take(wave, touch, purpose);
    if (direction !== 'atomic' && !isCoherent && !this.locks.mayFree(touch)) shadow.check(this, 0, count);
    else for (let index = 0; index < count; index++) this.checkLane(index);
    if (direction === 'store' && chains.size > 0) for (let i = 0; i < count; i++) chains.delete(places[i]);
  }

  follows(agent: number, time: number): boolean {
    const group = groupOf(agent);
    if (group === this.group) return true;
    const isCached = this.touch.direction === 'load' && this.manner === Manner.Plain;
    return (isCached ? this.acquired : this.seen).covers(group, time);
  }

  race(earlier: Earlier, index: number, place: number): void {
    const { wave, touch } = this;
    const lane = touch.laneAt(index);
    if (this.reports.allowsRace(wave.pc, earlier.pc)) return;
    this.reports.add('global-race', wave, wave.pc, () => {
      const mapped = wave.plan.mappings.findLast(
        (each) => each && each.host <= place && place < each.host + each.size + 64,
      );
      const offset = place - (mapped?.host ?? 0);
      const address = (mapped?.address ?? 0) + offset;
      const other = `wave ${earlier.wave} of work-group (${coordinatesOf(earlier.group, wave.plan.groups).join(', ')})`;
      const did = earlier.wrote ? 'wrote' : 'read';
      return {
        message: `${subjectOf(lane)} ${VERBS[touch.direction]} offset ${offset} of ${mapped?.description}, which ${other} ${did} with nothing to order the two`,
        fix: 'use atomics, or pass the data on with an atomic and its fences',
        lane,
        memoryAddress: formatAddress(address % 2 ** 32, highWord(address)),
        cause: { ...earlier, message: `${other} ${did} it here` },
      };
    });
  }

  private checkLane(index: number): void {
    const { wave, touch } = this;
    const { shadow, chains } = this.history;
    const { direction } = touch;
    const place = touch.places[index];
    const unlocks = this.locks.frees(wave, touch, index);
    this.manner = direction === 'atomic' || touch.isCoherent || unlocks ? Manner.Atomic : Manner.Plain;
    const previous = direction === 'store' ? undefined : (chains.get(place) ?? this.lastStore(place));
    shadow.check(this, index, index + 1);
    this.see(previous);
    if (direction === 'atomic') chains.set(place, this.release(previous));
  }

  /** The store that the access reads from. It is noted as a chain, so that a spin finds it again. */
  private lastStore(place: number): Release | undefined {
    const write = this.history.shadow.lastWrite(place, this.touch.size);
    if (!write) return undefined;
    const release = { group: groupOf(write.agent), time: write.time, previous: undefined };
    this.history.chains.set(place, release);
    return release;
  }

  private see(release: Release | undefined): void {
    if (!release || release === this.recent.at(-1) || release === this.lastRelease) return;
    const { seen } = this.history;
    seen.set(this.group, (seen.get(this.group) ?? new Set()).add(release));
    this.seen.add(release);
    this.recent.push(release);
  }

  /** The lanes of one instruction mostly extend the same chain, and can share the link. */
  private release(previous: Release | undefined): Release {
    const { lastRelease, group, time } = this;
    const isSame = lastRelease?.time === time && (lastRelease === previous || lastRelease.previous === previous);
    this.lastRelease = isSame ? lastRelease : { group, time, previous };
    return this.lastRelease;
  }
}
