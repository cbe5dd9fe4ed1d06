/** Runs jobs on several threads. Each thread, the main one too, takes the next job whenever it is free. */
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { hasIrName } from '../../api/ir-input.js';
import { SharedLines } from '../../asm/line-cache/line-cache.js';
import { totalSize } from '../io/files.js';
import { deferSignals } from '../io/signals.js';
import { type Job, type JobResult, type JobSettings, runJob } from './job.js';

/** The speed of a warm thread on plain source. Macros make a source slower, which only its time can show. */
const BYTES_PER_MILLISECOND = 10_000;
/** A byte of LLVM IR takes about this many times as long. */
const IR_WEIGHT = 10;
/** The speed of the first jobs says little of the rest, since their code is cold. */
const WARM_UP_MILLISECONDS = 200;

/**
 * A new thread starts cold, and for its first second V8's compiler keeps a second core busy. So it pays soon where
 * that core is spare, and otherwise only on a long run.
 */
const threadsWorth = (milliseconds: number, cores: number): number =>
  Math.max(Math.min(cores / 2, milliseconds / 250), Math.min(cores, milliseconds / 2500));

/**
 * Returns a function that gives the milliseconds since now, but no more than the CPU time that the process has had in
 * them. On a busy machine jobs are slow for want of a core, and a new thread would only add its cold start.
 */
function startStopwatch(): () => number {
  const [start, usage] = [Date.now(), process.cpuUsage()];
  return () => {
    const elapsed = Date.now() - start;
    // Nothing is decided before then, and reading the CPU time is a system call for each job.
    if (elapsed <= WARM_UP_MILLISECONDS) return elapsed;
    const { user, system } = process.cpuUsage(usage);
    return Math.min(elapsed, (user + system) / 1000);
  };
}

/** In bytes of plain source. */
function inputSize(jobs: readonly Job[]): number {
  const paths = jobs.flatMap(({ inputs }) => inputs);
  return totalSize(paths) + (IR_WEIGHT - 1) * totalSize(paths.filter(hasIrName));
}

interface Queue {
  readonly jobs: readonly Job[];
  readonly settings: JobSettings;
  /** Shared. It holds the index of the next job. */
  readonly next: Int32Array;
}

type Report = (result: JobResult) => void;

type Done = [index: number, result: JobResult];

/** It pauses after each job, so that files that are now in place, and other threads' results, can be reported. */
async function* takeJobs({ jobs, settings, next }: Queue): AsyncGenerator<{ done: Promise<Done> }> {
  const sharedLines = new SharedLines();
  for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1)) {
    yield { done: runJob(jobs[index], settings, sharedLines).then((result) => [index, result]) };
    await new Promise(setImmediate);
  }
}

/** All that a thread other than the main one does. */
export async function takeOverJobs(): Promise<void> {
  const { parentPort, workerData } = await import('node:worker_threads');
  for await (const { done } of takeJobs(workerData)) done.then((each) => parentPort?.postMessage(each));
}

class Batch {
  private readonly queue: Queue;
  private readonly results: JobResult[] = [];
  private readonly workers: Worker[] = [];
  private readonly completion: Promise<void>;
  private complete = () => {};
  private fail = (_: Error) => {};
  private reported = 0;
  /** How many jobs will be done, which is all of them unless a signal comes. */
  private expected: number;

  constructor(
    jobs: readonly Job[],
    settings: JobSettings,
    private readonly report: Report,
  ) {
    this.queue = { jobs, settings, next: new Int32Array(new SharedArrayBuffer(4)) };
    this.expected = jobs.length;
    this.completion = new Promise((resolve, reject) => {
      [this.complete, this.fail] = [resolve, reject];
    });
  }

  async run(threads: number | undefined): Promise<JobResult[]> {
    // Any thread may have a temporary file, so the jobs that have begun are finished first.
    const resumeSignals = deferSignals(() => this.dropWaiting());
    try {
      await Promise.all([this.completion, this.work(threads)]);
      return this.results;
    } finally {
      // Threads that are still starting are not waited for.
      this.dropWaiting();
      for (const worker of this.workers) worker.unref();
      await resumeSignals();
    }
  }

  private dropWaiting(): void {
    const { next, jobs } = this.queue;
    this.expected = Math.min(this.expected, Atomics.exchange(next, 0, jobs.length));
    if (this.reported === this.expected) this.complete();
  }

  private get waiting(): number {
    return this.queue.jobs.length - Atomics.load(this.queue.next, 0);
  }

  private async work(threads: number | undefined): Promise<void> {
    const cores = (await import('node:os')).availableParallelism();
    const expect = (milliseconds: number) => this.growTo(threads ?? threadsWorth(milliseconds, cores));
    await expect(inputSize(this.queue.jobs) / BYTES_PER_MILLISECOND);

    let [stopwatch, jobsSince] = [startStopwatch(), 0];
    let warm = false;
    for await (const { done } of takeJobs(this.queue)) {
      done.then((each) => this.record(each), this.fail);
      jobsSince++;
      const elapsed = stopwatch();
      if (elapsed > WARM_UP_MILLISECONDS) {
        // One job that outlasts the warm-up many times over needs no second opinion.
        if (warm || elapsed > 5 * WARM_UP_MILLISECONDS) await expect((elapsed / jobsSince) * this.waiting);
        [stopwatch, jobsSince, warm] = [startStopwatch(), 0, true];
      }
    }
  }

  private async growTo(threads: number): Promise<void> {
    const most = Math.min(Math.floor(threads), this.waiting);
    while (this.workers.length + 1 < most) {
      const { Worker } = await import('node:worker_threads');
      // This code is part of the bundle in commands/.
      const worker = new Worker(join(__dirname, '..', 'build-thread.cjs'), { workerData: this.queue });
      this.workers.push(worker.on('message', (done) => this.record(done)).on('error', this.fail));
    }
  }

  private record([index, result]: Done): void {
    const { results } = this;
    results[index] = result;
    while (results[this.reported]) this.report(results[this.reported++]);
    if (this.reported === this.expected) this.complete();
  }
}

/**
 * Reports the results in the order of the jobs, whichever thread did them. Unless `threads` is given, it uses as many
 * cores as the work is worth. Node's modules for threads are loaded only when they are needed.
 */
export async function runBatch(
  jobs: readonly Job[],
  settings: JobSettings,
  threads: number | undefined,
  report: Report,
): Promise<JobResult[]> {
  if (jobs.length > 1) return new Batch(jobs, settings, report).run(threads);
  const result = await runJob(jobs[0], settings);
  report(result);
  return [result];
}
