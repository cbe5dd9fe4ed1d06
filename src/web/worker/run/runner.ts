/** Runs one launch at a time. The page stops one by ending the whole worker. */

import { Call } from '../../../api/launch/call.js';
import type { Emulator } from '../../../api/launch/emulator.js';
import { parseArgument, type WrittenArgument } from '../../../api/launch/syntax.js';
import { readNpy } from '../../../array/npy.js';
import { bytesSource } from '../../../core/bytes/byte-source.js';
import { InputError } from '../../../core/errors.js';
import { endsLaunch } from '../../../emulate/findings.js';
import { CallError } from '../../../emulate/launch/signature.js';
import type { Breakpoint, Watch } from '../../../emulate/observe/watch.js';
import { problemOfSourceFinding } from '../../../language/problems.js';
import { libraryInput } from '../../../language/project.js';
import type { LoadedKernel } from '../../../program/kernels.js';
import {
  BUFFER_LIMIT,
  type Finished,
  type LaunchRequest,
  type Resumption,
  type RunEvent,
  type RunProgress,
  type WatchRequest,
} from '../../protocol/run.js';
import type { Project } from '../../protocol/source.js';
import { bufferResult, lineProfile } from './outcome.js';
import { snapshot } from './snapshot.js';

function callOf(kernel: LoadedKernel, args: LaunchRequest['args']): Call {
  const written = args.map((argument, index): WrittenArgument => {
    if (typeof argument === 'object') {
      const { name: path } = argument;
      return { kind: 'file', path, isBfloat: false, text: path, name: undefined, output: undefined };
    }
    return parseArgument(argument, (problem) => {
      throw new CallError(kernel, problem, index);
    });
  });
  const files = new Map(args.filter((each) => typeof each === 'object').map(({ name, bytes }) => [name, bytes]));
  const bytesOf = (path: string) => files.get(path) as Uint8Array;
  return new Call(
    kernel,
    written,
    { size: (path) => bytesOf(path).length, load: ({ path }, most) => readNpy(path, bytesSource(bytesOf(path)), most) },
    BUFFER_LIMIT,
  );
}

export class Runner {
  private emulator: Emulator | undefined;
  private main = '';
  /** The emulator reads this list as it runs, so it is changed in place. */
  private readonly breakpoints: Breakpoint[] = [];
  private waiter: { resolve(event: RunEvent): void; reject(error: unknown): void } | undefined;
  private release: ((how: Resumption) => void) | undefined;

  constructor(private readonly onProgress: (progress: RunProgress) => void) {}

  launch(program: Project, request: LaunchRequest, watch?: WatchRequest): Promise<RunEvent> {
    this.main = program.main.name;
    this.setBreakpoints(watch?.breakpoints ?? []);
    this.run(program, request, watch).then(
      (finished) => this.waiter?.resolve(finished),
      (error) => {
        if (!(error instanceof CallError)) this.waiter?.reject(error);
        else this.waiter?.resolve({ kind: 'refused', message: error.problem, argument: error.argument });
      },
    );
    return this.nextEvent();
  }

  resume(how: Resumption): Promise<RunEvent> {
    if (!this.release) throw new InputError('no wave is stopped');
    this.release(how);
    this.release = undefined;
    return this.nextEvent();
  }

  setBreakpoints(lines: readonly number[]): void {
    this.breakpoints.splice(0, Infinity, ...lines.map((line) => ({ line, file: this.main })));
  }

  private nextEvent(): Promise<RunEvent> {
    return new Promise((resolve, reject) => {
      this.waiter = { resolve, reject };
    });
  }

  private watch({ workgroup, wave, stopsAtEntry }: WatchRequest, lanes: number): Watch {
    const { breakpoints } = this;
    let isAtEntry = stopsAtEntry;
    return {
      workgroup,
      wave,
      // Without a list, the first instruction stops.
      get breakpoints() {
        return isAtEntry ? undefined : breakpoints;
      },
      onStop: (stop) =>
        new Promise((release) => {
          isAtEntry = false;
          this.release = release;
          this.waiter?.resolve(snapshot(stop, this.main, lanes));
        }),
    };
  }

  private async run(program: Project, request: LaunchRequest, watch: WatchRequest | undefined): Promise<Finished> {
    // Only the worker that runs kernels fetches the emulator.
    this.emulator ??= new (await import('../../../api/launch/emulator.js')).Emulator(undefined);
    const { input, options } = libraryInput(program);
    const runnable = this.emulator.load(input, options);
    const kernel = runnable.program.kernel(request.kernel);
    const { wavefrontSize } = kernel.header;
    const call = callOf(kernel, request.args);
    const originals = new Map<ArrayBufferLike, Uint8Array>();
    const { findings, statistics, profile } = await this.emulator.launch(runnable, {
      ...request,
      args: call.args,
      watch: watch && this.watch(watch, wavefrontSize),
      onProgress: this.onProgress,
      onCopyBack: (before) => originals.set(before.buffer, before.slice()),
    });
    return {
      kind: 'finished',
      ...statistics,
      endedEarly: findings.some(endsLaunch),
      problems: findings.map((finding) => problemOfSourceFinding(finding, this.main)),
      buffers: call.buffers.map((buffer) => bufferResult(buffer, originals.get(buffer.array.bytes.buffer))),
      profile: lineProfile(profile ?? [], this.main, wavefrontSize),
    };
  }
}
