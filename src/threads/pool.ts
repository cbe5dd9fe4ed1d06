/** The worker threads that run launches in Node. They stay between launches, but do not keep the process alive. */
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Helpers } from '../emulate/device.js';
import type { Outcome, Plan } from '../emulate/state/plan.js';
import type { Memory } from '../wasm/engine.js';

/** Each thread has its own copy of the translator, and more would cost more memory than they save time. */
const MOST_HELPERS = 31;

export class Pool implements Helpers {
  readonly available = Math.min(availableParallelism() - 1, MOST_HELPERS);
  private workers: Worker[] = [];
  private outcomes: Outcome[] = [];
  private waiting: { resolve(outcome: Outcome): void; reject(error: unknown): void }[] = [];
  private failure: unknown = undefined;

  constructor(private readonly program: URL | string) {}

  invite(memory: Memory, plan: Plan, count: number): void {
    while (this.workers.length < count) this.workers.push(this.start(memory));
    for (const worker of this.workers.slice(0, count)) worker.postMessage(plan);
  }

  outcome(): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.deliver();
    });
  }

  dismiss(): void {
    for (const worker of this.workers) void worker.removeAllListeners('message').terminate();
    this.workers = [];
    this.outcomes = [];
    this.failure = undefined;
  }

  private start(memory: Memory): Worker {
    // The caller's flags, such as --input-type, may not suit a thread.
    const worker = new Worker(this.program, { workerData: memory, execArgv: [] });
    worker.on('message', (outcome: Outcome) => {
      this.outcomes.push(outcome);
      this.deliver();
    });
    worker.on('error', (error) => {
      if (!this.workers.includes(worker)) return;
      this.failure = error;
      this.deliver();
    });
    worker.unref();
    return worker;
  }

  private deliver(): void {
    if (this.failure) for (const { reject } of this.waiting.splice(0)) reject(this.failure);
    const count = Math.min(this.waiting.length, this.outcomes.length);
    for (const outcome of this.outcomes.splice(0, count)) this.waiting.shift()?.resolve(outcome);
  }
}
