import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import manifest from '../../../package.json' with { type: 'json' };
import { Builder } from '../../api/build/builder.js';
import type { Choices } from '../../api/build/checked-build.js';
import { fixSource } from '../../api/build/fix.js';
import { isBinary, isIrFile } from '../../api/ir-input.js';
import type { AssemblerOptions } from '../../asm/options.js';
import { check } from '../../check/check.js';
import { type Finding, RULE_NAMES } from '../../check/findings.js';
import { type Located, sarifLog } from '../../check/sarif.js';
import { readAll } from '../../core/bytes/byte-source.js';
import { formatDiagnostic, printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { plural } from '../../core/text/text.js';
import { asciiJson } from '../../inspect/report/json.js';
import { IR_NAMES } from '../../object/containers/member.js';
import { command, Exit, show, UsageError } from '../command.js';
import { BaselineFile } from '../io/baseline-file.js';
import { inputName, openInput, permissionsOf, STANDARD_STREAM } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp, membersOf } from '../io/open-input.js';
import { expandResponseFiles } from '../io/response-files.js';
import { deliverSignals } from '../io/signals.js';
import { Progress, print } from '../io/terminal.js';
import { writeOutput } from '../io/write-output.js';
import { formatFinding, readIgnored } from '../options/check.js';
import { includeSearch } from '../options/limits.js';
import { SOURCE_HELP, SOURCE_OPTIONS, sourceOptions } from '../options/source.js';

const HELP = `usage: wavesmith check FILE... [--json | --sarif] [OPTIONS]

Finds mistakes in assembly, compiled LLVM IR, code objects, archives, offload bundles and host binaries, without running
them. An error is a certain mistake, and a warning is a likely one. The exit status is 1 if there is an error.

Rules: ${RULE_NAMES.slice(0, 5).join(', ')},
       ${RULE_NAMES.slice(5).join(', ')}

  --json                      Print the findings as JSON
  --sarif                     Print them as SARIF, for a code-scanning service
  --baseline FILE             Accept the findings in FILE and fail on any other. If FILE is missing, create it
  --update-baseline           Replace the baseline's entries for these inputs with their current findings
  --fix                       Insert the missing waits and no-ops into each source, and report what is left
  --strict                    Also report the waits and no-ops that LLVM inserts as a precaution
  --ignore RULE[,RULE]        Silence a rule, or one case such as hazard/sgpr-mask
  -h, --help                  Show this text

For binaries:
${choiceHelp(30)}

For sources:
${SOURCE_HELP}
In a source, the comment '; wavesmith-ignore RULE' silences its line, and '; wavesmith-ignore-file RULE' the file.

Examples:
  wavesmith check gemm.s --mcpu gfx942
  wavesmith check gemm.s --mcpu gfx942 --baseline accepted.json
  wavesmith check librocrand.so --gpu gfx90a --ignore hazard/xnack-clause
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  ...SOURCE_OPTIONS,
  json: { type: 'boolean' },
  sarif: { type: 'boolean' },
  baseline: { type: 'string' },
  'update-baseline': { type: 'boolean' },
  fix: { type: 'boolean' },
  strict: { type: 'boolean' },
  ignore: { type: 'string', multiple: true },
  help: { type: 'boolean', short: 'h' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

/** Services match a relative URI against the root of the repository, where they have the command run. */
function uriOf(path: string): string {
  const parts = relative('.', path).split(sep);
  return parts[0] === '..' || isAbsolute(relative('.', path))
    ? pathToFileURL(path).href
    : parts.map(encodeURIComponent).join('/');
}

/** One run of the command. Findings are written as they come, since a library may take minutes. */
class Run {
  private readonly ignore: readonly string[];
  private readonly assembler: AssemblerOptions;
  private readonly progress: Progress;
  private readonly counts = { error: 0, warning: 0 };
  /** What kept a file, or a part of one, from being checked. */
  private readonly faults: string[] = [];
  private readonly baseline: BaselineFile | undefined;
  /** For SARIF, which lists its rules before its results. */
  private readonly located: Located[] = [];

  constructor(private readonly flags: Flags) {
    this.ignore = readIgnored(flags.ignore);
    const include = includeSearch(flags['include-dir'] ?? [], true);
    this.assembler = { ...sourceOptions('check', flags), include };
    this.baseline =
      flags.baseline === undefined ? undefined : new BaselineFile(flags.baseline, flags['update-baseline'] === true);
    this.progress = new Progress(!(flags.json && process.stdout.isTTY));
  }

  async run(paths: readonly string[]): Promise<Exit> {
    const { counts, faults, flags } = this;
    if (flags.json) await print('{"findings":[');
    for (const path of paths) await this.attempt(() => this.file(path));
    this.progress.clear();
    if (flags.json) await print(`\n],"errors":${asciiJson(faults)}}\n`);
    else if (flags.sarif)
      await print(`${asciiJson(sarifLog({ version: manifest.version, findings: this.located, faults, uriOf }))}\n`);
    else if (counts.error + counts.warning > 0)
      await print(`${plural(counts.error, 'error')} and ${plural(counts.warning, 'warning')}\n`);
    // What could not be checked would lose its entries.
    if (this.baseline?.isRecording && faults.length === 0) this.say(`check: ${printable(this.baseline.save())}\n`);
    return this.failures + faults.length > 0 ? Exit.BadInput : Exit.Success;
  }

  /** With a baseline, any new finding is one. */
  private get failures(): number {
    return this.counts.error + (this.baseline ? this.counts.warning : 0);
  }

  private async file(path: string): Promise<void> {
    const name = inputName(path);
    const file = openInput(path);
    const choices = { ignore: this.ignore, strict: this.flags.strict, accepts: this.baseline?.forInput(path) };
    try {
      if (!isBinary(path, file)) return await this.source(path, readAll(file), choices);
      if (this.flags.fix) return this.fail(`${printable(name)}: --fix needs a source, which disasm can make of this`);
      for await (const found of membersOf(path, file, this.flags, (fraction) => this.progress.update(name, fraction))) {
        if (found.kind === 'damage') this.fail(found.message);
        else if (found.kind !== 'code-object')
          this.say(`check: warning: ${found.name}: ${IR_NAMES[found.kind]} is not checked\n`);
        else await this.attempt(() => this.show(path, check(found.name, readAll(found.contents), choices)));
      }
    } finally {
      file.close();
    }
  }

  private async source(path: string, given: Uint8Array, choices: Choices): Promise<void> {
    const name = inputName(path);
    const isIr = isIrFile({ name, bytes: given });
    if (isIr && this.flags.fix) return this.fail(`${printable(name)}: --fix needs assembly, and this is LLVM IR`);
    const bytes = this.flags.fix ? await this.fix(path, given, choices) : given;
    const builder = new Builder({ checking: 'all', locatesIr: true });
    const findings = builder.check({ name, bytes }, this.assembler, choices);
    this.say(builder.diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, name)).join(''));
    if (findings) await this.show(path, findings);
    else this.faults.push(`${name}: it does not ${isIr ? 'compile' : 'assemble'}`);
  }

  /** Gives the source as it is afterwards. */
  private async fix(path: string, given: Uint8Array, choices: Choices): Promise<Uint8Array> {
    const { bytes, added, diagnostics } = fixSource({ name: path, bytes: given }, this.assembler, choices);
    this.say(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, path)).join(''));
    if (diagnostics.some(({ severity }) => severity === 'error')) this.faults.push(`${path}: it cannot be fixed`);
    if (added === 0) return given;
    writeOutput(path, bytes, permissionsOf(path));
    this.say(`check: added ${plural(added, 'line')} to ${printable(path)}\n`);
    await deliverSignals();
    return bytes;
  }

  private async show(path: string, findings: readonly Finding[]): Promise<void> {
    const { counts, flags } = this;
    if (findings.length === 0) return;
    const separator = counts.error + counts.warning === 0 ? '\n' : ',\n';
    for (const { severity } of findings) counts[severity]++;
    // The verdict must survive a reader that closes the pipe.
    if (this.failures > 0) process.exitCode = Exit.BadInput;
    this.progress.clear();
    for (const [i, finding] of findings.entries()) {
      if (flags.sarif) this.located.push({ finding, uri: uriOf(inputName(path)) });
      else await print(flags.json ? (i === 0 ? separator : ',\n') + asciiJson(finding) : formatFinding(finding));
    }
  }

  private async attempt(step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const message of error.messages) this.fail(message);
    }
  }

  private fail(message: string): void {
    this.faults.push(message);
    this.say(`check: error: ${message}\n`);
  }

  private say(text: string): void {
    this.progress.clear();
    process.stderr.write(text);
  }
}

export const run = command('check', async (args) => {
  const { values, positionals } = parseArgs({
    args: expandResponseFiles(args),
    options: OPTIONS,
    allowPositionals: true,
  });
  if (values.help) return show(HELP);
  if (positionals.length === 0) throw new UsageError('no input files');
  if (values.json && values.sarif) throw new UsageError('give --json or --sarif, not both');
  if (values['update-baseline'] && !values.baseline) throw new UsageError('--update-baseline needs --baseline FILE');
  if (values.baseline === '' || values.baseline === STANDARD_STREAM)
    throw new UsageError('--baseline takes the name of a file');
  if (values.fix && values.baseline) throw new UsageError('give --fix or --baseline, not both');
  if (values.fix && positionals.includes(STANDARD_STREAM))
    throw new UsageError('--fix changes files, so it cannot read standard input');
  return new Run(values).run(positionals);
});
