/** Runs the waves of one work-group in turns. A wave keeps its turn until it waits, sleeps or runs out of fuel. */
import { times } from '../../core/collections/times.js';
import { formatAddress, IMAGE_BASE, Window } from '../state/address-space.js';
import { Barriers } from '../state/barriers.js';
import { Field } from '../state/layout.js';
import type { Block, GroupObserver, Observer, Stops } from '../state/observer.js';
import { coordinatesOf, Fault, type PlacedFault, type Plan } from '../state/plan.js';
import { Wave } from '../state/wave.js';
import { type Entry, type Exit, ExitKind, type Point } from '../translate/region.js';
import type { Code } from './code-cache.js';
import type { Core } from './core.js';
import { slotLayout } from './slots.js';

/** The instructions in one turn. A wave that spins for another wastes this many, and a switch costs about ten. */
const TURN = 20_000;

/** As on a GPU, a work-group runs on for a little after a stray access, which is dropped. This many stop it. */
const MOST_STRAYS = 4096;

/** Why a turn ended. */
enum Turn {
  /** The wave ended, or waits at a barrier. */
  Blocked,
  Yielded,
  Paused,
}

class ScheduledWave extends Wave {
  /** The translation that it runs, and where it starts in that. */
  code: Code | undefined = undefined;
  first: Entry | undefined = undefined;
  /** Undefined once it has ended. */
  next: Entry | undefined = undefined;
  /** The exit at whose barrier it waits. */
  waiting: Exit | undefined = undefined;
}

export class Group {
  number = 0;
  /** In all the work-groups that have had this slot. */
  instructions = 0;
  /** The first of this work-group. */
  fault: PlacedFault | undefined = undefined;
  private readonly waves: ScheduledWave[];
  private readonly barriers: Barriers;
  private readonly layout: ReturnType<typeof slotLayout>;
  private readonly image: Uint8Array;
  private readonly slotObservers: readonly GroupObserver[];
  private live = 0;
  private strays = 0;
  /** The wave whose turn is next. */
  private cursor = 0;
  /** The fuel that is left of a paused turn. A wave that is stepped through a spin loop must still let others run. */
  private unspent = 0;

  constructor(
    private readonly core: Core,
    private readonly plan: Plan,
    private readonly slot: number,
    staging: number,
    private readonly observers: readonly Observer[],
  ) {
    const { heap } = core;
    const { host = 0, size = 0 } = plan.mappings[Window.Image] ?? {};
    this.image = heap.bytes.subarray(host, host + size);
    this.layout = slotLayout(plan);
    this.slotObservers = observers.map((observer) => observer.forSlot());
    this.barriers = new Barriers(plan.wavesPerGroup, this.slotObservers);
    const stray = (wave: Wave, fault: Fault) => {
      this.note(wave, fault);
      if (++this.strays > MOST_STRAYS) throw fault;
    };
    this.waves = times(plan.wavesPerGroup, (index) => {
      const state = slot + this.layout.lds + index * this.layout.wave;
      const wave = new ScheduledWave(heap, core.touch, plan, this.barriers, index, state, stray);
      wave.set(Field.ScratchUsed, plan.scratchBytes);
      wave.set(Field.Staging, staging);
      return wave;
    });
  }

  get isDone(): boolean {
    return this.live === 0;
  }

  start(number: number): void {
    const { core, plan, layout, slot, waves } = this;
    const id = coordinatesOf(number, plan.groups);
    this.number = number;
    this.live = waves.length;
    this.cursor = 0;
    this.barriers.reset();
    if (plan.ldsBytes > 0) core.fillPoison(slot, layout.lds);
    for (const wave of waves) {
      const template = plan.templates + wave.index * layout.state;
      core.startWave(wave.state, template, layout.state, slot, wave.state + layout.state, plan.code.wavefrontSize);
      for (const { axis, offset, shift } of plan.groupIds) wave.set(offset, wave.get(offset) | (id[axis] << shift));
      wave.group = number;
      wave.pc = plan.entry;
      wave.instructions = 0;
      wave.waiting = undefined;
      if (!wave.first || this.observers.length > 0) this.chooseCode(wave);
      wave.next = wave.first;
    }
    for (const observer of this.slotObservers) observer.start?.(waves);
  }

  /** Runs until the work-group ends, or has had about a turn for each wave. It may run `allowed` instructions. */
  run(allowed: number): void {
    const { waves, barriers } = this;
    const limit = this.instructions + allowed;
    const end = this.instructions + TURN * waves.length;
    let hasYielded = false;
    try {
      for (let passedOver = 0; this.live > 0; ) {
        const wave = waves[this.cursor];
        if (wave.next && (!wave.waiting || barriers.tryPass(wave.index, wave.waiting.barrier))) {
          wave.waiting = undefined;
          passedOver = 0;
          const turn = this.turn(wave, Math.min(this.unspent || TURN, limit - this.instructions + 1));
          this.account(wave);
          this.unspent = turn === Turn.Paused ? wave.turn : 0;
          if (this.instructions > limit) throw this.hang();
          if (turn === Turn.Paused) return;
          hasYielded ||= turn === Turn.Yielded;
        } else if (++passedOver === waves.length) throw this.deadlock();
        this.cursor = this.cursor + 1 === waves.length ? 0 : this.cursor + 1;
        if (this.cursor === 0 && (hasYielded || this.instructions >= end)) return;
      }
    } catch (error) {
      if (!(error instanceof Fault) || !this.core.wave) throw error;
      this.account(this.core.wave);
      this.note(this.core.wave, error);
      this.live = 0;
    }
  }

  private note({ pc, index }: Wave, { details }: Fault): void {
    this.fault ??= { ...details, pc, group: this.number, wave: index };
  }

  private chooseCode(wave: ScheduledWave): void {
    const { plan } = this;
    const wanted = this.observers.map((observer) => observer.stopsFor(this.number, wave.index));
    const stops: Stops = wanted.includes('instructions')
      ? 'instructions'
      : wanted.includes('blocks')
        ? 'blocks'
        : 'none';
    wave.observers = this.slotObservers.filter((_, i) => wanted[i]);
    wave.code = this.core.codes.get(plan.code, stops);
    wave.first = wave.code.entry({ pc: plan.entry, mode: plan.mode }, this.image);
  }

  private turn(wave: ScheduledWave, fuel: number): Turn {
    const { core, barriers } = this;
    const { words } = core.heap;
    const fuelAt = (wave.state + Field.Fuel) >>> 2;
    core.wave = wave;
    wave.turn = fuel;
    words[fuelAt] = fuel;
    for (let left = fuel; wave.next; ) {
      const { region, block, instructions } = wave.next;
      if (instructions && !this.enter(wave, instructions)) return Turn.Paused;
      core.region = region;
      const exit = region.exits[region.run(wave.state, block)];
      region.onRun?.(left - words[fuelAt]);
      left = words[fuelAt];
      wave.pc = exit.from;
      if (instructions) for (const observer of wave.observers) observer.leave?.(wave, instructions);
      wave.next = exit.entry ?? this.follow(wave, exit);
      if (exit.kind === ExitKind.Wait) {
        if (exit.signals) barriers.signal(wave.index, exit.barrier);
        wave.waiting = exit;
        return Turn.Blocked;
      }
      if (wave.next && (exit.kind === ExitKind.Yield || left <= 0)) return Turn.Yielded;
    }
    this.live--;
    for (const observer of wave.observers) observer.end?.(wave);
    barriers.retire(wave.index);
    return Turn.Blocked;
  }

  /** Counts the instructions of a wave's turn. To do so again adds nothing. */
  private account(wave: Wave): void {
    const left = wave.get(Field.Fuel);
    wave.instructions += wave.turn - left;
    this.instructions += wave.turn - left;
    wave.turn = left;
  }

  /** False if an observer pauses the launch. */
  private enter(wave: Wave, block: Block): boolean {
    for (const observer of wave.observers) if (observer.pauses?.(wave, block)) return false;
    for (const observer of wave.observers) observer.enter?.(wave, block);
    return true;
  }

  private follow(wave: ScheduledWave, exit: Exit): Entry | undefined {
    if (exit.kind === ExitKind.End) return undefined;
    if (exit.kind === ExitKind.Computed) return wave.code?.entry(this.computedPoint(wave), this.image);
    exit.entry ??= wave.code?.entry(exit, this.image);
    return exit.entry;
  }

  private computedPoint(wave: Wave): Point {
    const [low, high] = [wave.get(Field.Base), wave.get(Field.Base + 4)];
    const pc = (low >>> 0) + (high >>> 0) * 2 ** 32 - IMAGE_BASE;
    if (pc % 4 === 0 && this.plan.code.executable.some(([start, end]) => pc >= start && pc < end)) {
      return { pc, mode: wave.get(Field.Mode) };
    }
    const memoryAddress = formatAddress(low, high);
    const message = `the wave jumps to ${memoryAddress}, where there is no code`;
    throw new Fault({
      rule: 'out-of-bounds',
      message,
      fix: 'check the function pointer or the return address',
      memoryAddress,
    });
  }

  private hang(): Fault {
    return new Fault({
      rule: 'hang',
      message: `the launch is still running after ${this.plan.maxInstructions} instructions`,
      fix: 'check what ends this loop, or raise the limit on instructions',
    });
  }

  private deadlock(): Fault {
    this.core.wave = this.waves.find(({ next }) => next);
    return new Fault({
      rule: 'hang',
      message: 'every wave of the work-group waits at a barrier that cannot complete',
      fix: 'signal the barrier once from each of its members before waiting',
    });
  }
}
