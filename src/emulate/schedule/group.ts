/** Runs the waves of one work-group in turns. A wave keeps its turn until it waits, sleeps or runs out of fuel. */
import { formatAddress, IMAGE_BASE, Window } from '../state/address-space.js';
import { Barriers } from '../state/barriers.js';
import { Field } from '../state/layout.js';
import { coordinatesOf, Fault, type Plan } from '../state/plan.js';
import { Wave } from '../state/wave.js';
import { type Entry, type Exit, ExitKind, type Point } from '../translate/region.js';
import type { Code } from './code-cache.js';
import type { Core } from './core.js';
import { slotLayout } from './slots.js';

/** The instructions in one turn. A wave that spins for another wastes this many, and a switch costs about ten. */
const TURN = 20_000;

class ScheduledWave extends Wave {
  /** Undefined once it has ended. */
  next: Entry | undefined = undefined;
  /** The exit at whose barrier it waits. */
  waiting: Exit | undefined = undefined;
}

export class Group {
  number = 0;
  /** In all the work-groups that have had this slot. */
  instructions = 0;
  private readonly waves: ScheduledWave[];
  private readonly barriers: Barriers;
  private readonly layout: ReturnType<typeof slotLayout>;
  private readonly image: Uint8Array;
  private first: Entry | undefined = undefined;
  private live = 0;

  constructor(
    private readonly core: Core,
    private readonly code: Code,
    private readonly plan: Plan,
    private readonly slot: number,
    staging: number,
  ) {
    const { heap } = core;
    const { host = 0, size = 0 } = plan.mappings[Window.Image] ?? {};
    this.image = heap.bytes.subarray(host, host + size);
    this.layout = slotLayout(plan);
    this.barriers = new Barriers(plan.wavesPerGroup);
    this.waves = Array.from({ length: plan.wavesPerGroup }, (_, index) => {
      const wave = new ScheduledWave(
        heap,
        plan,
        this.barriers,
        index,
        slot + this.layout.lds + index * this.layout.wave,
      );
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
    this.first ??= this.code.entry({ pc: plan.entry, mode: plan.mode }, this.image);
    this.barriers.reset();
    if (plan.ldsBytes > 0) core.fillPoison(slot, layout.lds);
    for (const wave of waves) {
      const template = plan.templates + wave.index * layout.state;
      core.startWave(wave.state, template, layout.state, slot, wave.state + layout.state, plan.code.wavefrontSize);
      for (const { axis, offset, shift } of plan.groupIds) wave.set(offset, wave.get(offset) | (id[axis] << shift));
      wave.group = number;
      wave.pc = plan.entry;
      wave.instructions = 0;
      wave.next = this.first;
      wave.waiting = undefined;
    }
  }

  /** Runs until the work-group ends, or has had about a turn for each wave. It may run `allowed` instructions. */
  run(allowed: number): void {
    const [limit, end] = [this.instructions + allowed, this.instructions + TURN * this.waves.length];
    let hasYielded = false;
    while (this.live > 0 && !hasYielded && this.instructions < end) {
      let hasRun = false;
      for (const wave of this.waves) {
        if (!wave.next || (wave.waiting && !this.barriers.tryPass(wave.index, wave.waiting.barrier))) continue;
        wave.waiting = undefined;
        hasRun = true;
        if (this.turn(wave, Math.min(TURN, limit - this.instructions + 1))) hasYielded = true;
        if (this.instructions > limit) throw this.hang();
      }
      if (!hasRun) throw this.deadlock();
    }
  }

  /** Tells whether the wave gave up its turn with more to do. */
  private turn(wave: ScheduledWave, fuel: number): boolean {
    const { core } = this;
    core.wave = wave;
    wave.turn = fuel;
    wave.set(Field.Fuel, fuel);
    try {
      while (wave.next) {
        const { region, block } = wave.next;
        core.region = region;
        const exit = region.exits[region.run(wave.state, block)];
        wave.pc = exit.from;
        wave.next = this.follow(wave, exit);
        if (exit.kind === ExitKind.Wait) {
          if (exit.signals) this.barriers.signal(exit.barrier);
          wave.waiting = exit;
          return false;
        }
        if (wave.next && (exit.kind === ExitKind.Yield || wave.get(Field.Fuel) <= 0)) return true;
      }
      this.live--;
      this.barriers.retire(wave.index);
      return false;
    } finally {
      const used = fuel - wave.get(Field.Fuel);
      wave.instructions += used;
      this.instructions += used;
    }
  }

  private follow(wave: Wave, exit: Exit): Entry | undefined {
    if (exit.kind === ExitKind.End) return undefined;
    if (exit.kind === ExitKind.Computed) return this.code.entry(this.computedPoint(wave), this.image);
    exit.entry ??= this.code.entry(exit, this.image);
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
