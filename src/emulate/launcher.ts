/** Runs launches, with the observers that their options ask for. */
import { InputError } from '../core/errors.js';
import { type Controls, Device, type Helpers } from './device.js';
import { describeFault, type RunFinding } from './findings.js';
import type { Program } from './launch/program.js';
import { type LaunchOptions, MAX_CHECKED_BYTES, makeRequest, type Request } from './launch/request.js';
import { CallError } from './launch/signature.js';
import { checks } from './observe/checks/checks.js';
import { Reports } from './observe/checks/reports.js';
import { type Counts, Profile } from './observe/profile.js';
import { type Watch, Watcher } from './observe/watch.js';
import { type Locate, type Site, Sites } from './sites.js';
import type { Observer } from './state/observer.js';
import { groupCount } from './state/plan.js';

export interface Observation {
  /** Also look for races, reads of LDS that nothing wrote, missing waits, and addresses that lose a carry. */
  readonly check?: boolean;
  /** Fill in the result's `profile`. */
  readonly profile?: boolean;
  readonly watch?: Watch;
}

export interface Statistics {
  /** The instructions that all waves executed. */
  readonly instructions: number;
  readonly waves: number;
}

export interface ProfileRow extends Site, Readonly<Counts> {}

export interface RunResult {
  /** The kernel's mistakes. One that any run finds ends the launch early, and the buffers then hold what it did. */
  readonly findings: readonly RunFinding[];
  readonly statistics: Statistics;
  /** The instructions that ran, by address. */
  readonly profile?: readonly ProfileRow[];
}

/** Shadow memory has 26 bits for a work-group. */
const MAX_CHECKED_GROUPS = 2 ** 26 - 1;

function checkLimits({ args, groups }: Request): void {
  const bytes = args.bound.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (bytes > MAX_CHECKED_BYTES)
    throw new InputError(`the buffers take ${bytes} bytes, and a checked run's limit is 512 MiB`);
  if (groupCount(groups) > MAX_CHECKED_GROUPS)
    throw new InputError(`a checked run may have ${MAX_CHECKED_GROUPS} work-groups`);
}

function watchedWave(
  { workgroup = 0, wave = 0 }: Watch,
  { kernel, groups, wavesPerGroup }: Request,
): { group: number; wave: number } {
  const id = [workgroup].flat();
  const isBelow = (value: number, end: number) => Number.isInteger(value) && value >= 0 && value < end;
  if (!id.every((value, axis) => isBelow(value, groups[axis]))) {
    throw new CallError(kernel, `there is no work-group (${id.join(', ')}) in a grid of ${groups.join(' x ')}`);
  }
  if (!isBelow(wave, wavesPerGroup))
    throw new CallError(kernel, `there is no wave ${wave} in a work-group of ${wavesPerGroup}`);
  const [x = 0, y = 0, z = 0] = id;
  return { group: x + groups[0] * (y + groups[1] * z), wave };
}

export class Launcher {
  private readonly device: Device;

  constructor(helpers: Helpers | undefined) {
    this.device = new Device(helpers);
  }

  async launch(
    program: Program,
    locate: Locate | undefined,
    options: LaunchOptions & Controls & Observation,
  ): Promise<RunResult> {
    const { check = false, watch, threads = 1 } = options;
    if (!Number.isInteger(threads) || threads < 1)
      throw new InputError(`threads takes a whole number of 1 or more, not ${threads}`);
    const request = makeRequest(program.kernel(options.kernel), program.image.target.processor, options);
    if (check) checkLimits(request);
    const { wavefrontSize } = request.kernel.header;
    const isa = program.instructionSet(wavefrontSize);
    const sites = new Sites(program, wavefrontSize, locate);
    const reports = new Reports();
    const profile = options.profile ? new Profile(isa) : undefined;
    const watcher = watch && new Watcher(watch, watchedWave(watch, request), isa, sites);
    const observers: Observer[] = [watcher ?? [], check ? checks(isa, reports) : [], profile ?? []].flat();
    const { instructions, fault } = await this.device.run(program, request, options, { observers, straddles: check });
    await watcher?.backlog;
    const faults = [...reports.all, ...(fault ? [fault] : [])];
    return {
      findings: faults.map((each) => describeFault(each, program.name, request.groups, sites)),
      statistics: { instructions, waves: groupCount(request.groups) * request.wavesPerGroup },
      ...(profile && {
        profile: [...profile.counts].sort(([a], [b]) => a - b).map(([pc, counts]) => ({ ...sites.at(pc), ...counts })),
      }),
    };
  }
}
