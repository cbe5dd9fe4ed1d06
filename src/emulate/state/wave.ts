import type { Barriers } from './barriers.js';
import type { Heap } from './heap.js';
import { Field } from './layout.js';
import type { GroupObserver } from './observer.js';
import type { Fault, Plan } from './plan.js';
import type { Touch } from './touch.js';

/** A wave, as the JavaScript that serves its instructions sees it. Its registers are in the WebAssembly memory. */
export class Wave {
  /** The number of its work-group in the order of the launch. */
  group = 0;
  /** The address of the instruction that is being served, or else of the next one to run. */
  pc = 0;
  /** Before the present turn. */
  instructions = 0;
  /** The value of `Field.Fuel` at the start of the current turn. */
  turn = 0;
  observers: readonly GroupObserver[] = [];

  constructor(
    readonly heap: Heap,
    readonly touch: Touch,
    readonly plan: Plan,
    readonly barriers: Barriers,
    /** Its number in its work-group. */
    readonly index: number,
    /** The address of its state. */
    readonly state: number,
    /** Reports an access that leads nowhere, which is then dropped. It may throw. */
    readonly stray: (wave: Wave, fault: Fault) => void,
  ) {}

  /** The word at an offset in its state. */
  get(offset: number): number {
    return this.heap.words[(this.state + offset) >>> 2];
  }

  set(offset: number, value: number): void {
    this.heap.words[(this.state + offset) >>> 2] = value;
  }

  /** The lanes that EXEC has, in ascending order. */
  activeLanes(): number[] {
    const lanes: number[] = [];
    for (let first = 0; first < this.plan.code.wavefrontSize; first += 32) {
      for (let rest = this.get(Field.Exec + first / 8); rest !== 0; rest &= rest - 1) {
        lanes.push(first + 31 - Math.clz32(rest & -rest));
      }
    }
    return lanes;
  }

  /** There is no model of time, so the clocks count the wave's instructions. */
  get clock(): number {
    return this.instructions + this.turn - this.get(Field.Fuel);
  }
}
