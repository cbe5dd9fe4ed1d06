/** Joins the emulator to the builder: anything that holds or makes a code object can be run. */
import { readAll } from '../core/byte-source.js';
import { formatDiagnostic } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { FileType } from '../elf/constants.js';
import { ElfFile } from '../elf/file.js';
import { type Controls, Device, type Helpers } from '../emulate/device.js';
import { describeFault, type Locate, type RunFinding } from '../emulate/findings.js';
import { type Program, ProgramCache } from '../emulate/launch/program.js';
import { type LaunchOptions, makeRequest } from '../emulate/launch/request.js';
import { groupCount } from '../emulate/state/plan.js';
import { formatOf } from '../object/containers/formats.js';
import { toCodeObject } from './binaries.js';
import { assemblerOptions, type SourceOptions } from './build.js';
import { Builder } from './builder.js';
import { locateLinked } from './checked-build.js';
import { type Input, toSource } from './input.js';

export interface RunOptions extends LaunchOptions, Controls, SourceOptions {}

export interface Statistics {
  /** The instructions that all waves executed. */
  readonly instructions: number;
  readonly waves: number;
}

export interface RunResult {
  /** The kernel's mistakes. After an error the launch has ended early, and the buffers hold what it did so far. */
  readonly findings: readonly RunFinding[];
  readonly statistics: Statistics;
}

export interface Runnable {
  readonly program: Program;
  readonly locate: Locate | undefined;
}

export class Emulator {
  private readonly programs = new ProgramCache();
  private readonly device: Device;

  constructor(helpers: Helpers | undefined) {
    this.device = new Device(helpers);
  }

  /** Builds a source, or links an object. Throws an `InputError` with the messages of any errors. */
  load(input: Input, options: SourceOptions): Runnable {
    const file = toSource(input);
    const { name } = file;
    const isBinary = formatOf(file.contents) !== undefined;
    const bytes = readAll((isBinary ? toCodeObject(file) : file).contents);
    if (isBinary && new ElfFile(name, bytes).header.type !== FileType.Rel) {
      return { program: this.programs.get(name, bytes), locate: undefined };
    }
    const builder = new Builder({ checking: 'calls' });
    const built = builder.build(name, [{ name, bytes }], assemblerOptions(options, builder), { allowUndefined: false });
    const { linked } = builder;
    if (built && linked) return { program: this.programs.get(name, built), locate: (at) => locateLinked(linked, at) };
    const errors = builder.diagnostics.filter(({ severity }) => severity === 'error');
    throw new InputError(errors.map((each) => formatDiagnostic(each).trimEnd()).join('\n'));
  }

  async launch({ program, locate }: Runnable, options: LaunchOptions & Controls): Promise<RunResult> {
    const request = makeRequest(program.kernel(options.kernel), program.image.target.processor, options);
    const { threads = 1 } = options;
    if (!Number.isInteger(threads) || threads < 1)
      throw new InputError(`threads takes a whole number of 1 or more, not ${threads}`);
    const { instructions, fault } = await this.device.run(program, request, options);
    const waves =
      groupCount(request.groups) * Math.ceil(groupCount(request.groupSize) / request.kernel.header.wavefrontSize);
    return {
      findings: fault ? [describeFault(program, request, fault, locate)] : [],
      statistics: { instructions, waves },
    };
  }
}
