/** One thread's share of a launch. It takes work-groups from a counter that all the threads share. */
import { Control, Staging } from '../state/layout.js';
import type { Observer } from '../state/observer.js';
import { groupCount, type Outcome, type PlacedFault, type Plan } from '../state/plan.js';
import type { Core } from './core.js';
import { Group } from './group.js';
import { slotLayout } from './slots.js';

/** A thread tells the others of its instructions in lots of this many, since that is costly. */
const LOT = 1 << 15;
/** After a fault, this many rounds are left for its work-group to end, and for earlier ones to reach faults too. */
const ROUNDS_AFTER_FAULT = 64;
/** After this many rounds in which no work-group ends, those running may be waiting for one that has not started. */
const PATIENCE = 8;

export class Dispatcher {
  private running: Group[] = [];
  private readonly idle: Group[] = [];
  private readonly total: BigInt64Array;
  private slots = 0;
  private instructions = 0;
  private told = 0;
  /** The instruction count of all the threads, as of when this one last added its own. */
  private known = 0;
  private fault: PlacedFault | undefined = undefined;
  private stalledRounds = 0;
  private lateRounds = 0;

  constructor(
    private readonly core: Core,
    private readonly plan: Plan,
    private readonly thread: number,
    private readonly observers: readonly Observer[] = [],
  ) {
    this.total = new BigInt64Array(core.heap.bytes.buffer, 4 * Control.Instructions, 1);
  }

  get outcome(): Outcome {
    return { instructions: this.instructions, fault: this.fault };
  }

  /** Runs for about `milliseconds`, and tells whether this thread has more to do. */
  run(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    try {
      while (this.round()) {
        if (this.isPaused) return true;
        if (this.instructions - this.told < LOT) continue;
        const count = this.instructions - this.told;
        this.known = Number(Atomics.add(this.total, 0, BigInt(count))) + count;
        this.told = this.instructions;
        if (performance.now() >= deadline) return true;
      }
      return false;
    } finally {
      this.core.wave = undefined;
    }
  }

  private get isPaused(): boolean {
    return this.observers.length > 0 && this.observers.some(({ pause }) => pause);
  }

  private round(): boolean {
    const firstFault = Atomics.load(this.core.heap.words, Control.FirstFault);
    if (firstFault < groupCount(this.plan.groups)) {
      const keeps = this.lateRounds++ < ROUNDS_AFTER_FAULT;
      this.running = this.running.filter(({ number }) => keeps && number <= firstFault);
    } else if (this.running.length === 0) this.admit(1);
    else if (this.stalledRounds >= PATIENCE) this.admit(this.running.length);
    if (this.running.length === 0) return false;
    let kept = 0;
    for (const group of this.running) {
      if (!this.isPaused) this.advance(group);
      if (group.isDone) {
        this.idle.push(group);
        this.stalledRounds = 0;
      } else this.running[kept++] = group;
    }
    this.running.length = kept;
    if (!this.isPaused) this.stalledRounds++;
    return true;
  }

  private admit(count: number): void {
    const { core, plan } = this;
    this.stalledRounds = 0;
    for (let i = 0; i < count && (this.idle.length > 0 || this.slots < plan.slotsPerThread); i++) {
      if (Atomics.load(core.heap.words, Control.NextGroup) >= groupCount(plan.groups)) return;
      const number = Atomics.add(core.heap.words, Control.NextGroup, 1);
      if (number >= groupCount(plan.groups)) return;
      const slot = () => plan.slots + (this.thread * plan.slotsPerThread + this.slots++) * slotLayout(plan).bytes;
      const staging = plan.staging + this.thread * Staging.Bytes;
      const group = this.idle.pop() ?? new Group(core, plan, slot(), staging, this.observers);
      group.start(number);
      this.running.push(group);
    }
  }

  private advance(group: Group): void {
    const before = group.instructions;
    group.run(Math.max(this.plan.maxInstructions - (this.known + this.instructions - this.told), 0));
    this.instructions += group.instructions - before;
    if (group.fault) this.report(group.fault);
  }

  private report(fault: PlacedFault): void {
    const { words } = this.core.heap;
    if (!this.fault || fault.group < this.fault.group) this.fault = fault;
    for (let seen = Atomics.load(words, Control.FirstFault); fault.group < seen; ) {
      seen = Atomics.compareExchange(words, Control.FirstFault, seen, fault.group);
    }
  }
}

const JOINED_BITS = 8;

export const openRoster = (words: Int32Array, plan: Plan): void =>
  void Atomics.store(words, Control.Roster, plan.number << JOINED_BITS);

/** Stops more threads from joining, and returns the number that have joined. */
export const closeRoster = (words: Int32Array): number =>
  Atomics.exchange(words, Control.Roster, 0) & (2 ** JOINED_BITS - 1);

/** Runs a share of a launch on a worker thread. Undefined if the launch ended before this thread could join it. */
export function assist(core: Core, plan: Plan): Outcome | undefined {
  core.heap.refresh();
  const { words } = core.heap;
  let roster = Atomics.load(words, Control.Roster);
  while (roster >>> JOINED_BITS === plan.number) {
    const found = Atomics.compareExchange(words, Control.Roster, roster, roster + 1);
    if (found === roster) {
      const dispatcher = new Dispatcher(core, plan, (roster + 1) & (2 ** JOINED_BITS - 1));
      dispatcher.run(Number.POSITIVE_INFINITY);
      return dispatcher.outcome;
    }
    roster = found;
  }
  return undefined;
}
