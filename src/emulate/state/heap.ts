import type { Memory } from '../../wasm/engine.js';
import { PAGE_BYTES } from '../../wasm/module.js';
import { Fixed, MAX_LANES, POISON } from './layout.js';

/** One thread's views of the WebAssembly memory. */
export class Heap {
  bytes!: Uint8Array;
  words!: Int32Array;
  view!: DataView;

  constructor(readonly memory: Memory) {
    this.refresh();
  }

  /** Another thread may have grown the memory. */
  refresh(): void {
    this.memory.grow(0);
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.view = new DataView(buffer);
  }

  reserve(size: number): void {
    if (size <= this.bytes.length) return;
    this.memory.grow(Math.ceil((size - this.bytes.length) / PAGE_BYTES));
    this.refresh();
  }

  /** `value` is a safe integer. */
  setLong(address: number, value: number): void {
    this.view.setInt32(address, value | 0, true);
    this.view.setInt32(address + 4, Math.floor(value / 2 ** 32), true);
  }

  /** Writes the tables that translated code reads. */
  initialise(): void {
    this.reserve(Fixed.Heap);
    const { words } = this;
    words.fill(POISON, Fixed.Poison >> 2, (Fixed.Poison >> 2) + MAX_LANES);
    for (let lane = 0; lane < MAX_LANES; lane++) {
      words[(Fixed.LaneMasks >> 2) + lane] = -(((lane >> 2) >> (lane & 3)) & 1);
      words[(Fixed.LaneNumbers >> 2) + lane] = lane;
      words[(Fixed.LanesBelowLow >> 2) + lane] = lane < 32 ? 2 ** lane - 1 : -1;
      words[(Fixed.LanesBelowHigh >> 2) + lane] = lane < 32 ? 0 : 2 ** (lane - 32) - 1;
    }
  }
}
