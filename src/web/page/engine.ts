import type { Progress } from '../protocol/library.js';
import type { RunProgress } from '../protocol/run.js';
import type { Reply, Request, Service } from '../protocol/service.js';

type Result<Method extends keyof Service> = Awaited<ReturnType<Service[Method]>>;

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** A web worker with the toolchain in it. */
export class Engine {
  private readonly worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  private readonly waiting = new Map<number, Waiter>();
  private calls = 0;
  private failure: Error | undefined;

  constructor(onProgress?: (progress: Progress) => void, onRunProgress?: (progress: RunProgress) => void) {
    this.worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => {
      if ('progress' in data) return onProgress?.(data.progress);
      if ('running' in data) return onRunProgress?.(data.running);
      const waiter = this.waiting.get(data.id);
      this.waiting.delete(data.id);
      if ('error' in data) waiter?.reject(new Error(data.error));
      else waiter?.resolve(data.result);
    });
    this.worker.addEventListener('error', ({ message }) => this.stop(message ?? 'worker.js could not be loaded'));
  }

  call<Method extends keyof Service>(method: Method, ...args: Parameters<Service[Method]>): Promise<Result<Method>> {
    if (this.failure) return Promise.reject(this.failure);
    const request: Request = { id: this.calls++, method, args };
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => this.waiting.set(request.id, { resolve, reject }));
  }

  /** Calls that are under way fail, as do later ones. */
  stop(reason = 'it is no longer needed'): void {
    this.worker.terminate();
    this.failure = new Error(`the page's worker has stopped: ${reason}`);
    for (const waiter of this.waiting.values()) waiter.reject(this.failure);
    this.waiting.clear();
  }
}
