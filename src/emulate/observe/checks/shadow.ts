/**
 * Shadow memory for finding races. Each word remembers its last write and some reads, and a page changes to smaller
 * cells once part of a word is accessed there. So a race may be missed, but none is made up.
 */
import type { WaveInstruction } from '../../state/plan.js';
import { SCALAR_LANE, type Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';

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
const WORD_BITS = 2;

const agentOf = ({ group, index }: Wave): number => (group << WAVE_BITS) | index;
export const groupOf = (agent: number): number => agent >>> WAVE_BITS;
export const waveOf = (agent: number): number => agent & ((1 << WAVE_BITS) - 1);

/** The log of the size of the widest cell that an access does not cut. */
const grainOf = (address: number, size: number): number =>
  (address | size) & 1 ? 0 : (address | size) & 2 ? 1 : WORD_BITS;

export interface Earlier extends WaveInstruction {
  readonly wrote: boolean;
}

/** The access that is being checked. */
export interface Accessor {
  readonly wave: Wave;
  readonly touch: Touch;
  /** The place that has the address zero in the shadow. */
  readonly origin: number;
  readonly time: number;
  readonly manner: Manner;
  /** Whether what `agent` did at `time` is sure to have happened before this access. */
  follows(agent: number, time: number): boolean;
  /** `index` is that of the lane in the touch. */
  race(earlier: Earlier, index: number, address: number): void;
}

/** Most pages are only read or only written. Until a page needs a table of its own it has this, which stays empty. */
const NO_ACCESSES = new Int32Array(PAGE_BYTES * Part.Count);

/** A page of shadow memory. Each of its tables records one access for each cell. */
class Page {
  writes: Int32Array = NO_ACCESSES;
  reads: Int32Array = NO_ACCESSES;
  otherReads: Int32Array = NO_ACCESSES;

  /** A cell has `2 ** grain` bytes. */
  constructor(public grain: number) {}

  cellOf(address: number): number {
    return ((address & (PAGE_BYTES - 1)) >> this.grain) * Part.Count;
  }

  newTable(): Int32Array {
    return new Int32Array((PAGE_BYTES >> this.grain) * Part.Count);
  }

  refine(grain: number): void {
    const shift = this.grain - grain;
    this.grain = grain;
    const split = (table: Int32Array) =>
      table === NO_ACCESSES
        ? table
        : this.newTable().map((_, i) => table[((i / Part.Count) >> shift) * Part.Count + (i % Part.Count)]);
    [this.writes, this.reads, this.otherReads] = [this.writes, this.reads, this.otherReads].map(split);
  }

  clear(): void {
    for (const table of [this.writes, this.reads, this.otherReads]) if (table !== NO_ACCESSES) table.fill(0);
  }
}

export class Shadow {
  private readonly pages: (Page | undefined)[] = [];

  /** With two `readers`, a write finds an earlier read by another wave even if its own wave read too. */
  constructor(private readonly readers: 1 | 2) {}

  clear(): void {
    for (const page of this.pages) page?.clear();
  }

  /** Checks the touch's lanes from `start` up to `end`. Gives the first whose bytes nothing had written, or -1. */
  check(accessor: Accessor, start: number, end: number): number {
    return accessor.touch.direction === 'load' ? this.read(accessor, start, end) : this.write(accessor, start, end);
  }

  /** The latest write to the last of some bytes that has been written. */
  lastWrite(address: number, size: number): { readonly agent: number; readonly time: number } | undefined {
    for (let at = address + size - 1; at >= address; at--) {
      const page = this.pageOf(at, WORD_BITS);
      const cell = page.cellOf(at);
      if (page.writes[cell] !== 0) return { agent: page.writes[cell] - 1, time: page.writes[cell + Part.Time] };
    }
    return undefined;
  }

  /** Gives a later time to some bytes that have been written. */
  postpone(address: number, size: number, time: number): void {
    for (let at = address; at < address + size; at++) {
      const page = this.pageOf(at, WORD_BITS);
      page.writes[page.cellOf(at) + Part.Time] = time;
    }
  }

  /** The page of an address, refined until its cells are no wider than `grain`. */
  private pageOf(address: number, grain: number): Page {
    const page = this.pages[address >>> PAGE_BITS];
    return page !== undefined && page.grain <= grain ? page : this.prepare(address >>> PAGE_BITS, grain);
  }

  private prepare(number: number, grain: number): Page {
    const { pages } = this;
    // An array with a long gap would become a dictionary.
    while (pages.length <= number) pages.push(undefined);
    pages[number]?.refine(grain);
    pages[number] ??= new Page(grain);
    return pages[number];
  }

  private read(accessor: Accessor, start: number, end: number): number {
    const { wave, touch, origin, time, manner } = accessor;
    const { places, size } = touch;
    const agent = agentOf(wave) + 1;
    const site = wave.pc | manner;
    let unwritten = -1;
    for (let index = start, previous = -1; index < end; index++) {
      const address = (places[index] - origin) | 0;
      if (address === previous) continue;
      previous = address;
      const grain = grainOf(address, size);
      let writers = 0;
      for (let at = address; at < address + size; ) {
        const page = this.pageOf(at, grain);
        const cell = page.cellOf(at);
        const { writes } = page;
        writers |= writes[cell];
        if (isUnordered(accessor, writes, cell) && (writes[cell + Part.Site] & 3) !== Manner.Agreed)
          conflict(accessor, writes, cell, true, index, at);
        if (!isUnordered(accessor, page.reads, cell)) {
          if (page.reads === NO_ACCESSES) page.reads = page.newTable();
          remember(page.reads, cell, agent, time, site);
        } else if (this.readers === 2) {
          if (page.otherReads === NO_ACCESSES) page.otherReads = page.newTable();
          remember(page.otherReads, cell, agent, time, site);
        }
        at += 1 << page.grain;
      }
      if (writers === 0 && unwritten === -1) unwritten = index;
    }
    return unwritten;
  }

  private write(accessor: Accessor, start: number, end: number): number {
    const { wave, touch, origin, time, manner } = accessor;
    const { places, size } = touch;
    const agent = agentOf(wave) + 1;
    let unwritten = -1;
    for (let index = start; index < end; index++) {
      const address = (places[index] - origin) | 0;
      const grain = grainOf(address, size);
      let writers = 0;
      for (let at = address; at < address + size; ) {
        const page = this.pageOf(at, grain);
        if (page.writes === NO_ACCESSES) page.writes = page.newTable();
        const { writes, reads, otherReads } = page;
        const cell = page.cellOf(at);
        const bytes = 1 << page.grain;
        const hasRival = isUnordered(accessor, writes, cell);
        writers |= writes[cell];
        if (writes[cell] === 0 || !changesNothing(accessor, index, at - address, bytes)) {
          if (hasRival) conflict(accessor, writes, cell, true, index, at);
          if (isUnordered(accessor, reads, cell)) conflict(accessor, reads, cell, false, index, at);
          if (isUnordered(accessor, otherReads, cell)) conflict(accessor, otherReads, cell, false, index, at);
          remember(writes, cell, agent, time, wave.pc | manner);
        } else if (hasRival && manner === Manner.Plain) remember(writes, cell, agent, time, wave.pc | Manner.Agreed);
        else if ((writes[cell + Part.Site] & 3) !== Manner.Agreed)
          remember(writes, cell, agent, time, wave.pc | manner);
        at += bytes;
      }
      if (writers === 0 && unwritten === -1) unwritten = index;
    }
    return unwritten;
  }
}

/** Whether a cell has an access that may not have come before this one. */
const isUnordered = (accessor: Accessor, table: Int32Array, cell: number): boolean =>
  table[cell] !== 0 && !accessor.follows(table[cell] - 1, table[cell + Part.Time]);

/** Reports an unordered access, unless the two may be atomics. */
function conflict(
  accessor: Accessor,
  table: Int32Array,
  cell: number,
  wrote: boolean,
  index: number,
  at: number,
): void {
  const [agent, site] = [table[cell] - 1, table[cell + Part.Site]];
  const wasAtomic = (site & 3) === Manner.Atomic;
  if (wasAtomic && accessor.manner === Manner.Atomic) return;
  // On many GPUs an atomic store is an ordinary instruction, so a coherent load may be paired with any store.
  if (wrote ? accessor.manner === Manner.Atomic && accessor.touch.direction === 'load' : wasAtomic) return;
  accessor.race({ pc: site & ~3, group: groupOf(agent), wave: waveOf(agent), wrote }, index, at);
}

function remember(table: Int32Array, cell: number, agent: number, time: number, site: number): void {
  table[cell + Part.Agent] = agent;
  table[cell + Part.Time] = time;
  table[cell + Part.Site] = site;
}

/** Whether `count` bytes of a lane's store, from the one at `first`, are what memory holds already. */
function changesNothing({ wave, touch }: Accessor, index: number, first: number, count: number): boolean {
  const { data, direction, skip } = touch;
  if (!data || direction !== 'store') return false;
  const { bytes } = wave.heap;
  const own = wave.state + data.offset + 4 * (touch.lanes[index] % SCALAR_LANE);
  for (let i = first; i < first + count; i++) {
    const source = own + ((skip + i) >> 2) * data.stride + ((skip + i) & 3);
    if (bytes[source] !== bytes[touch.places[index] + i]) return false;
  }
  return true;
}
