import type { Linked, Memory } from '../../wasm/engine.js';
import { Linker } from '../../wasm/linker.js';
import { Heap } from '../state/heap.js';
import { Touch } from '../state/touch.js';
import type { Wave } from '../state/wave.js';
import type { Region, Running } from '../translate/region.js';
import { CodeCache } from './code-cache.js';
import { FILL_POISON, START_WAVE } from './slots.js';

/** The state that one thread keeps between launches. */
export class Core implements Running {
  wave: Wave | undefined = undefined;
  region: Region | undefined = undefined;
  readonly touch: Touch;
  readonly heap: Heap;
  readonly codes: CodeCache;
  readonly fillPoison: Linked;
  readonly startWave: Linked;

  constructor(memory: Memory) {
    const linker = new Linker<Running>(memory, this);
    this.heap = new Heap(memory);
    this.touch = new Touch(memory.buffer);
    this.codes = new CodeCache(linker);
    this.fillPoison = linker.resolve(FILL_POISON);
    this.startWave = linker.resolve(START_WAVE);
  }
}
