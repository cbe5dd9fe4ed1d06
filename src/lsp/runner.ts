/** Runs tasks one at a time in a worker thread, and ends the thread when its task is not worth waiting for. */
import { Worker } from 'node:worker_threads';
import type { Input, Result, Task } from './tasks.js';

/** A new thread starts cold, so an outdated task gets this long to end by itself. */
const GRACE_MS = 300;
const LONGEST_SECONDS = 30;
const LARGEST_HEAP_MB = 2048;

export class Runner {
  private worker: Worker | undefined = undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly script: string) {}

  /** It rejects if `signal` aborts first, if the task takes too long, or if it fails. */
  run<T extends Task>(task: T, input: Input, signal: AbortSignal): Promise<Result<T>> {
    const result = this.queue.then(() => this.start(task, input, signal));
    this.queue = result.catch(() => {});
    return result;
  }

  private start<T extends Task>(task: T, input: Input, signal: AbortSignal): Promise<Result<T>> {
    signal.throwIfAborted();
    this.worker ??= new Worker(this.script, { resourceLimits: { maxOldGenerationSizeMb: LARGEST_HEAP_MB } });
    const { worker } = this;
    return new Promise((resolve, reject) => {
      const settle = () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', hurry);
        worker.off('message', succeed).off('error', fail);
      };
      const succeed = (result: Result<T>) => {
        settle();
        resolve(result);
      };
      const fail = (error: Error) => {
        settle();
        this.worker = undefined;
        void worker.on('error', () => {}).terminate();
        reject(error);
      };
      const hurry = () => {
        clearTimeout(timer);
        timer = setTimeout(fail, GRACE_MS, signal.reason);
      };
      let timer = setTimeout(
        () => fail(new Error(`it took more than ${LONGEST_SECONDS} seconds`)),
        LONGEST_SECONDS * 1000,
      );
      signal.addEventListener('abort', hurry);
      worker.on('message', succeed).on('error', fail).postMessage({ task, input });
    });
  }
}
