/**
 * Tracks loads into LDS that are still in flight. The emulator does them at once, but a GPU only by the wait that
 * covers them.
 */

import type { InstructionSet } from '../../../isa/instruction-set.js';
import type { Counters, Queue } from '../../../sync/waits/counters.js';
import { subjectOf, VERBS } from '../../memory/locator.js';
import { formatAddress } from '../../state/address-space.js';
import type { Block } from '../../state/observer.js';
import type { Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';
import type { Reports } from './reports.js';
import { summaryOf } from './summaries.js';

interface Copy {
  readonly wave: Wave;
  readonly pc: number;
  readonly ranges: [offset: number, size: number][];
  /** Undefined until its block has been gone through. */
  queue: Queue | undefined;
  /** How many operations have joined its queue after it. */
  later: number;
}

export class Copies {
  private pending: Copy[] = [];
  /** The loads in flight, by the index of the LDS word that they write. */
  private readonly arriving = new Map<number, Copy>();

  constructor(
    private readonly reports: Reports,
    private readonly isa: InstructionSet,
    private readonly counters: Counters,
  ) {}

  get isIdle(): boolean {
    return this.pending.length === 0;
  }

  clear(): void {
    this.pending = [];
    this.arriving.clear();
  }

  /** Reports a lane's access if it came too early, and tells whether it did. */
  isEarly(wave: Wave, touch: Touch, lane: number | undefined, offset: number): boolean {
    for (let word = offset >> 2; this.arriving.size > 0 && 4 * word < offset + touch.size; word++) {
      const copy = this.arriving.get(word);
      if (!copy?.ranges.some(([start, size]) => start < offset + touch.size && offset < start + size)) continue;
      this.reports.add('missing-wait', wave, wave.pc, () => ({
        message: `${subjectOf(lane)} ${VERBS[touch.direction]} LDS at ${formatAddress(offset, 0)} while a load into it is outstanding`,
        fix: 'wait for the load, and then pass a barrier if another wave made it',
        lane,
        memoryAddress: formatAddress(offset, 0),
        cause: { pc: copy.pc, group: copy.wave.group, wave: copy.wave.index, message: 'the load is here' },
      }));
      return true;
    }
    return false;
  }

  /** Calls `land` for the bytes that the block's waits make sure of. */
  leave(wave: Wave, block: Block, land: (offset: number, size: number) => void): void {
    for (const executed of block) {
      const summary = summaryOf(executed, this.isa);
      const waits = this.counters.waitsOf(summary);
      const { queues } = this.counters.trafficOf(summary.kind);
      if (waits.length + queues.length === 0) continue;
      this.pending = this.pending.filter((copy) => {
        if (copy.wave !== wave) return true;
        const { queue } = copy;
        if (!queue) {
          if (copy.pc === executed.pc) [copy.queue] = queues;
          return true;
        }
        if (queues.includes(queue)) copy.later++;
        const hasLanded =
          copy.later >= queue.counter.max ||
          waits.some(({ counter, count }) => counter === queue.counter && count <= copy.later);
        if (hasLanded) this.finish(copy, land);
        return !hasLanded;
      });
    }
  }

  /** Notes one lane's part of a load into LDS. */
  start(wave: Wave, offset: number, size: number): void {
    let copy = this.pending.at(-1);
    if (!copy || copy.queue || copy.wave !== wave || copy.pc !== wave.pc) {
      copy = { wave, pc: wave.pc, ranges: [], queue: undefined, later: 0 };
      this.pending.push(copy);
    }
    copy.ranges.push([offset, size]);
    for (let word = offset >> 2; 4 * word < offset + size; word++) this.arriving.set(word, copy);
  }

  private finish(copy: Copy, land: (offset: number, size: number) => void): void {
    for (const [offset, size] of copy.ranges) {
      land(offset, size);
      for (let word = offset >> 2; 4 * word < offset + size; word++) {
        if (this.arriving.get(word) === copy) this.arriving.delete(word);
      }
    }
  }
}
