/**
 * Shadow memory for finding races. Each word remembers its last write and some reads, and a page changes to
 * remembering each byte once part of a word is accessed there. So a race may be missed, but none is made up.
 */
import type { Touch } from '../state/observer.js';
import type { Party } from '../state/plan.js';
import type { Wave } from '../state/wave.js';

/** The words of one remembered access. */
enum Part {
  /** One more than the number that `agentOf` gives its wave, or zero if there was no access. */
  Agent,
  Time,
  /** The instruction's address, which leaves two bits for a `Manner`. */
  Site,
  Count,
}

export enum Manner {
  Plain,
  /** An atomic, or a coherent load or store. Two of these never race. */
  Atomic,
  /** Several waves wrote the same value, so any of them may read it. */
  Agreed,
}

const WAVE_BITS = 5;
const PAGE_BITS = 12;
const PAGE_BYTES = 1 << PAGE_BITS;

export const agentOf = ({ group, index }: Wave): number => (group << WAVE_BITS) | index;
export const groupOf = (agent: number): number => agent >>> WAVE_BITS;
export const waveOf = (agent: number): number => agent & (2 ** WAVE_BITS - 1);

export interface Earlier extends Party {
  readonly wrote: boolean;
}

/** The access that is being checked. */
export interface Accessor {
  readonly wave: Wave;
  readonly touch: Touch;
  readonly time: number;
  readonly manner: Manner;
  /** Whether what `agent` did at `time` is sure to have happened before this access. */
  follows(agent: number, time: number): boolean;
  race(earlier: Earlier, address: number): void;
}

export class Shadow {
  /** Of the last write to the bytes that were checked last. The agent is -1 if nothing wrote any of them. */
  readonly lastWrite = { agent: -1, time: 0, manner: Manner.Plain };
  private readonly pages = new Map<number, Int32Array>();
  private readonly cellSize: number;
  private pageNumber = -1;
  private page: Int32Array = new Int32Array(0);

  /** With two `readers`, a write finds an earlier read by another wave even if its own wave read too. */
  constructor(private readonly readers: 1 | 2) {
    this.cellSize = Part.Count * (1 + readers);
  }

  clear(): void {
    for (const page of this.pages.values()) page.fill(0);
  }

  /** `place` is where the bytes at `address` are in the WebAssembly memory. */
  check(accessor: Accessor, address: number, place: number): void {
    const { size, direction } = accessor.touch;
    const isAligned = ((address | size) & 3) === 0;
    this.lastWrite.agent = -1;
    for (let done = 0; done < size; ) {
      const at = address + done;
      const page = this.pageOf(at, isAligned);
      const step = (PAGE_BYTES * this.cellSize) / page.length;
      const cell = ((at & (PAGE_BYTES - 1)) / step) * this.cellSize;
      if (page[cell] !== 0) {
        this.lastWrite.agent = page[cell] - 1;
        this.lastWrite.time = page[cell + Part.Time];
        this.lastWrite.manner = page[cell + Part.Site] & 3;
      }
      if (direction === 'load') this.read(accessor, page, cell, at);
      else this.write(accessor, page, cell, at, page[cell] !== 0 && changesNothing(accessor, place, done, step));
      done += step;
    }
  }

  /** Gives a later time to the writes of some bytes. */
  postpone(address: number, size: number, time: number): void {
    for (let at = address; at < address + size; at++) {
      const page = this.pageOf(at, true);
      const cell = Math.floor(((at & (PAGE_BYTES - 1)) * page.length) / (PAGE_BYTES * this.cellSize)) * this.cellSize;
      page[cell + Part.Time] = time;
    }
  }

  private pageOf(address: number, isAligned: boolean): Int32Array {
    const number = address >>> PAGE_BITS;
    const { cellSize } = this;
    if (number !== this.pageNumber) {
      this.page = this.pages.get(number) ?? new Int32Array((PAGE_BYTES / 4) * cellSize);
      this.pageNumber = number;
      this.pages.set(number, this.page);
    }
    if (!isAligned && this.page.length < PAGE_BYTES * cellSize) {
      const words = this.page;
      this.page = new Int32Array(PAGE_BYTES * cellSize);
      for (let i = 0; i < this.page.length; i++)
        this.page[i] = words[(Math.floor(i / cellSize) >> 2) * cellSize + (i % cellSize)];
      this.pages.set(number, this.page);
    }
    return this.page;
  }

  private read(accessor: Accessor, page: Int32Array, cell: number, address: number): void {
    if ((page[cell + Part.Site] & 3) !== Manner.Agreed) checkAgainst(accessor, page, cell, true, address);
    const first = cell + Part.Count;
    if (page[first] === 0 || accessor.follows(page[first] - 1, page[first + Part.Time]))
      remember(accessor, page, first);
    else if (this.readers === 2) remember(accessor, page, first + Part.Count);
  }

  private write(accessor: Accessor, page: Int32Array, cell: number, address: number, isSame: boolean): void {
    if (isSame) {
      const isAlone = accessor.follows(page[cell] - 1, page[cell + Part.Time]);
      if (!isAlone && accessor.manner === Manner.Plain) remember(accessor, page, cell, Manner.Agreed);
      else if ((page[cell + Part.Site] & 3) !== Manner.Agreed) remember(accessor, page, cell);
      return;
    }
    for (let part = cell; part < cell + this.cellSize; part += Part.Count) {
      checkAgainst(accessor, page, part, part === cell, address);
    }
    remember(accessor, page, cell);
  }
}

function checkAgainst(accessor: Accessor, page: Int32Array, part: number, wrote: boolean, address: number): void {
  const agent = page[part] - 1;
  if (agent === -1 || accessor.follows(agent, page[part + Part.Time])) return;
  const site = page[part + Part.Site];
  const wasAtomic = (site & 3) === Manner.Atomic;
  if (wasAtomic && accessor.manner === Manner.Atomic) return;
  // On many GPUs an atomic store is an ordinary instruction, so a coherent load may be paired with any store.
  if (wrote ? accessor.manner === Manner.Atomic && accessor.touch.direction === 'load' : wasAtomic) return;
  accessor.race({ pc: site & ~3, group: groupOf(agent), wave: waveOf(agent), wrote }, address);
}

function remember({ wave, time, manner }: Accessor, page: Int32Array, part: number, as = manner): void {
  page[part] = agentOf(wave) + 1;
  page[part + Part.Time] = time;
  page[part + Part.Site] = wave.pc | as;
}

/** Whether `count` bytes of a store, from the one at `first`, are what memory holds already. */
function changesNothing({ wave, touch }: Accessor, place: number, first: number, count: number): boolean {
  const { data, direction, lane = 0, skip } = touch;
  if (!data || direction !== 'store') return false;
  const { bytes } = wave.heap;
  for (let i = first; i < first + count; i++) {
    const source = wave.state + data.offset + ((skip + i) >> 2) * data.stride + 4 * lane + ((skip + i) & 3);
    if (bytes[source] !== bytes[place + i]) return false;
  }
  return true;
}
