/** Joins the emulator to the builder: anything that holds or makes a code object can be run. */

import { silenceableNames } from '../../check/code-rules.js';
import { isSilenced } from '../../check/silence.js';
import { readAll } from '../../core/bytes/byte-source.js';
import { type Diagnostic, formatDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { FileType } from '../../elf/constants.js';
import { ElfFile } from '../../elf/file.js';
import type { Controls, Helpers } from '../../emulate/device.js';
import { type Program, ProgramCache } from '../../emulate/launch/program.js';
import type { LaunchOptions } from '../../emulate/launch/request.js';
import { Launcher, type Observation, type RunResult } from '../../emulate/launcher.js';
import type { Locate } from '../../emulate/sites.js';
import { CHECK_RULES } from '../../emulate/state/plan.js';
import { toCodeObject } from '../binaries/binaries.js';
import { assemblerOptions, type SourceOptions } from '../build/build.js';
import { Builder } from '../build/builder.js';
import { type Linked, locateLinked } from '../build/checked-build.js';
import { type Input, toSource } from '../input.js';
import { isBinary } from '../ir-input.js';

export interface LaunchSettings extends LaunchOptions, Controls, Observation {
  /** The rules of a checked run to say nothing of. */
  readonly ignore?: readonly string[];
}

export interface RunOptions extends Omit<LaunchSettings, 'onCopyBack' | 'transfer'>, SourceOptions {}

export type { RunResult, Statistics } from '../../emulate/launcher.js';

export interface Runnable {
  readonly program: Program;
  readonly locate: Locate;
  /** The rules that comments in its source silence throughout. */
  readonly ignored?: readonly string[];
}

export class Emulator {
  private readonly programs = new ProgramCache();
  private readonly launcher: Launcher;

  constructor(helpers: Helpers | undefined) {
    this.launcher = new Launcher(helpers);
  }

  /** Builds a source or IR, or links an object. Throws an `InputError` with the messages of any errors. */
  load(input: Input, options: SourceOptions, onBuilt?: (diagnostics: readonly Diagnostic[]) => void): Runnable {
    const file = toSource(input);
    const { name } = file;
    const hasCode = isBinary(name, file.contents);
    const bytes = readAll((hasCode ? toCodeObject(file) : file).contents);
    if (hasCode && new ElfFile(name, bytes).header.type !== FileType.Rel) {
      return this.loadLinked(name, bytes);
    }
    const builder = new Builder({ checking: 'calls', locatesIr: true });
    const built = builder.build(name, [{ name, bytes }], assemblerOptions(options, builder), { allowUndefined: false });
    onBuilt?.(builder.diagnostics);
    if (built) return this.loadLinked(name, built, builder.linked);
    const errors = builder.diagnostics.filter(({ severity }) => severity === 'error');
    throw new InputError(errors.map((each) => formatDiagnostic(each).trimEnd()).join('\n'));
  }

  /** `linked` gives the lines of a code object that was built just now. Other lines come from its DWARF. */
  loadLinked(name: string, bytes: Uint8Array, linked?: Linked): Runnable {
    const program = this.programs.get(name, bytes);
    const fromTable = (address: number) => {
      const place = program.lines.find(address);
      return place && [place];
    };
    return {
      program,
      locate: (address) => (linked && locateLinked(linked, address)) ?? fromTable(address),
      ignored: linked?.sources[0]?.ignored,
    };
  }

  async launch({ program, locate, ignored = [] }: Runnable, options: LaunchSettings): Promise<RunResult> {
    const { ignore = [] } = options;
    const isCheck = (rule: string) => (CHECK_RULES as readonly string[]).includes(rule);
    const unknown = ignore.find((name) => !isCheck(name) && !silenceableNames().includes(name));
    if (unknown !== undefined) throw new InputError(`there is no rule '${unknown}' to ignore`);
    const result = await this.launcher.launch(program, locate, options);
    // A finding that ended the launch cannot be silenced.
    const findings = result.findings.filter(
      (each) => !isCheck(each.rule) || !isSilenced(each, [...ignore, ...ignored]),
    );
    return { ...result, findings };
  }
}
