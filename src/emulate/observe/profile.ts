/** Counts what each instruction did. These are counts and not times, since the emulator has no model of time. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { unitOf } from '../../isa/roles.js';
import { Field } from '../state/layout.js';
import type { Block, GroupObserver, Observer } from '../state/observer.js';
import type { Touch } from '../state/touch.js';
import type { Wave } from '../state/wave.js';

export interface Counts {
  /** How often a wave ran it. */
  executions: number;
  /** The sum of the active lanes over those. Undefined for a scalar instruction. */
  activeLanes: number | undefined;
  /** The passes over LDS that it needed beyond the least that its size allows. Undefined if it never used LDS. */
  bankConflicts: number | undefined;
  /** The sum of the cache lines that each execution touched. Undefined if it never used global memory. */
  cacheLines: number | undefined;
}

export class Profile implements Observer, GroupObserver {
  /** By the instruction's address. */
  readonly counts = new Map<number, Counts>();
  private readonly banks: number;
  private readonly lineBytes: number;
  private current!: Counts;
  private readonly lines = new Set<number>();
  /** The words of LDS that the lanes of the present pass want, and which pass that is. */
  private readonly words = new Set<number>();
  private currentPass = -1;
  private lastLane = -1;

  constructor(isa: InstructionSet) {
    this.banks = isa.has('cdna4') || isa.has('gfx1250') ? 64 : 32;
    this.lineBytes = isa.has('cdna3') || isa.has('wave32') ? 128 : 64;
  }

  stopsFor(): 'instructions' {
    return 'instructions';
  }

  forSlot(): GroupObserver {
    return this;
  }

  enter(wave: Wave, [executed]: Block): void {
    if (!executed) return;
    const { pc, definition } = executed;
    const counts = this.counts.get(pc) ?? {
      executions: 0,
      activeLanes: undefined,
      bankConflicts: undefined,
      cacheLines: undefined,
    };
    this.counts.set(pc, counts);
    this.current = counts;
    counts.executions++;
    const unit = unitOf(definition);
    if (unit !== 'salu' && unit !== 'smem') counts.activeLanes = (counts.activeLanes ?? 0) + wave.activeLanes().length;
  }

  /** One pass of LDS serves as many consecutive lanes as the banks have bytes for. */
  touchLds(wave: Wave, { lanes, places, count, size }: Touch): void {
    const words = 2 ** Math.ceil(Math.log2(Math.ceil(size / 4)));
    for (let i = 0; i < count; i++) {
      const pass = Math.floor((lanes[i] * words) / this.banks);
      if (pass !== this.currentPass || lanes[i] <= this.lastLane) this.endPass();
      [this.currentPass, this.lastLane] = [pass, lanes[i]];
      const offset = places[i] - (wave.get(Field.Lds) >>> 0);
      for (let word = offset >> 2; 4 * word < offset + size; word++) this.words.add(word);
    }
  }

  /** A buffer is aligned alike in the kernel's addresses and in the emulator's memory. */
  touchGlobal(_: Wave, { places, count, size }: Touch): void {
    const { lines, lineBytes } = this;
    for (let i = 0; i < count; i++) {
      lines.add(Math.floor(places[i] / lineBytes)).add(Math.floor((places[i] + size - 1) / lineBytes));
    }
  }

  leave(): void {
    const { lines, current } = this;
    this.endPass();
    if (lines.size === 0) return;
    current.cacheLines = (current.cacheLines ?? 0) + lines.size;
    lines.clear();
  }

  private endPass(): void {
    const { words, current } = this;
    if (words.size === 0) return;
    const perBank = new Array<number>(this.banks).fill(0);
    for (const word of words) perBank[word % this.banks]++;
    current.bankConflicts = (current.bankConflicts ?? 0) + Math.max(...perBank) - 1;
    words.clear();
  }
}
