/** The emulated GPU. It runs one launch at a time, on the caller's thread and on any worker threads. */
import type { Memory } from '../wasm/engine.js';
import { newMemory } from '../wasm/linker.js';
import { AddressMap } from './launch/address-map.js';
import { Buffers, type CopyBackListener, type Transfer } from './launch/buffers.js';
import { prepare } from './launch/prepare.js';
import type { Program } from './launch/program.js';
import type { Request } from './launch/request.js';
import { Core } from './schedule/core.js';
import { closeRoster, Dispatcher, openRoster } from './schedule/dispatcher.js';
import { Control } from './state/layout.js';
import type { Observer } from './state/observer.js';
import { groupCount, type Outcome, type Plan } from './state/plan.js';

/** A pool of worker threads, each of which can run `assist`. */
export interface Helpers {
  /** How many the machine has cores for. */
  readonly available: number;
  /** Asks `count` of them to join a launch. It starts any that are not yet running, and does not wait for them. */
  invite(memory: Memory, plan: Plan, count: number): void;
  /** The next outcome of a thread that joined. */
  outcome(): Promise<Outcome>;
  /** Ends the threads, which frees the memory that they hold. */
  dismiss(): void;
}

export interface Progress {
  /** The work-groups that have started, and all of them. */
  readonly started: number;
  readonly groups: number;
}

export interface Controls {
  /** The most threads to use. The default is one for each core. */
  readonly threads?: number;
  /** Stops the launch. The buffers are then left as they were. */
  readonly signal?: { readonly aborted: boolean; throwIfAborted(): void };
  /** It is called about ten times a second. */
  readonly onProgress?: (progress: Progress) => void;
  readonly onCopyBack?: CopyBackListener;
  readonly transfer?: Transfer;
}

export interface Inspection {
  readonly observers: readonly Observer[];
  /** Whether each buffer is placed across a multiple of 4 GiB. */
  readonly straddles: boolean;
}

/** A launch that ends this soon is not worth waking a thread for. */
const ALONE_MILLISECONDS = 2;
/** A launch with this many waves is known to take longer. */
const MANY_WAVES = 8192;
/** The caller's event loop gets a turn this often. */
const SLICE_MILLISECONDS = 100;
/** A WebAssembly memory cannot shrink, so after a launch that needed more than this it is given up. */
const MOST_KEPT_BYTES = 2 ** 30;

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

export class Device {
  private core: Core | undefined = undefined;
  private launches = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly helpers: Helpers | undefined) {}

  run(program: Program, request: Request, controls: Controls, inspection: Inspection): Promise<Outcome> {
    const outcome = this.queue.then(() => this.launch(program, request, controls, inspection));
    this.queue = outcome.catch(() => undefined);
    return outcome;
  }

  private async launch(
    program: Program,
    request: Request,
    controls: Controls,
    inspection: Inspection,
  ): Promise<Outcome> {
    controls.signal?.throwIfAborted();
    if (!this.core) {
      this.core = new Core(newMemory());
      this.core.heap.initialise();
    }
    const { core } = this;
    const threads = Math.min(
      inspection.observers.length > 0 ? 1 : (controls.threads ?? Number.POSITIVE_INFINITY),
      1 + (this.helpers?.available ?? 0),
      groupCount(request.groups),
    );
    const map = new AddressMap(core.heap, inspection.straddles);
    try {
      const buffers = new Buffers(core.heap, map, request.args.bound, controls.transfer);
      // The number must fit beside a count of threads in one word.
      this.launches = (this.launches % 2 ** 22) + 1;
      const plan = prepare(program, request, { core, map, buffers, number: this.launches, threads });
      const outcome = await this.execute(core, plan, threads, controls, inspection.observers);
      buffers.copyBack(controls.onCopyBack);
      return outcome;
    } finally {
      map.clear();
      if (map.end > MOST_KEPT_BYTES) this.release();
    }
  }

  /** The next launch gets a new memory and new threads. */
  private release(): void {
    this.core = undefined;
    this.helpers?.dismiss();
  }

  private async outcomesOfHelpers(count: number): Promise<Outcome[]> {
    const { helpers } = this;
    try {
      return helpers ? await Promise.all(Array.from({ length: count }, () => helpers.outcome())) : [];
    } catch (error) {
      // One thread has crashed, and the others may still be using the memory.
      this.release();
      throw error;
    }
  }

  private async execute(
    core: Core,
    plan: Plan,
    threads: number,
    { signal, onProgress }: Controls,
    observers: readonly Observer[],
  ): Promise<Outcome> {
    const { words, memory } = core.heap;
    const groups = groupCount(plan.groups);
    const dispatcher = new Dispatcher(core, plan, 0, observers);
    const stop = () => Atomics.store(words, Control.FirstFault, -1);
    const attend = () => {
      if (signal?.aborted) stop();
      onProgress?.({ started: Math.min(Atomics.load(words, Control.NextGroup), groups), groups });
    };
    if (threads > 1 && groups * plan.wavesPerGroup < MANY_WAVES && !dispatcher.run(ALONE_MILLISECONDS))
      return dispatcher.outcome;
    openRoster(words, plan);
    if (threads > 1) this.helpers?.invite(memory, plan, threads - 1);
    const outcomes: Outcome[] = [];
    try {
      let due = performance.now() + SLICE_MILLISECONDS;
      while (dispatcher.run(due - performance.now())) {
        // A pause may be over at once, and so give the event loop no turn.
        for (const { pause } of observers) if (pause) await pause();
        if (performance.now() < due && !signal?.aborted) continue;
        await nextTask();
        attend();
        due = performance.now() + SLICE_MILLISECONDS;
      }
    } catch (error) {
      stop();
      throw error;
    } finally {
      // The memory is not free for the next launch until every thread has left it.
      const timer = setInterval(attend, SLICE_MILLISECONDS);
      outcomes.push(...(await this.outcomesOfHelpers(closeRoster(words)).finally(() => clearInterval(timer))));
    }
    signal?.throwIfAborted();
    return [dispatcher.outcome, ...outcomes].reduce((a, b) => ({
      instructions: a.instructions + b.instructions,
      fault: !a.fault || (b.fault && b.fault.group < a.fault.group) ? b.fault : a.fault,
    }));
  }
}
