import { parseArgs } from 'node:util';
import { Builder } from '../../api/builder.js';
import { isBinary, isIrFile } from '../../api/ir-input.js';
import type { AssemblerOptions } from '../../asm/options.js';
import { check } from '../../check/check.js';
import { type Finding, RULE_NAMES } from '../../check/findings.js';
import { readAll } from '../../core/byte-source.js';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { asciiJson } from '../../inspect/report/json.js';
import { command, Exit, UsageError } from '../command.js';
import { inputName, openInput } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp, membersOf } from '../io/open-input.js';
import { expandResponseFiles } from '../io/response-files.js';
import { Progress, print } from '../io/terminal.js';
import { formatFinding, readIgnored } from '../options/check.js';
import { includeSearch } from '../options/limits.js';
import { SOURCE_HELP, SOURCE_OPTIONS, sourceOptions } from '../options/source.js';

const HELP = `usage: wavesmith check FILE... [--json] [OPTIONS]

Finds mistakes in sources, compiled LLVM IR, code objects, archives, offload bundles and host binaries, each on its own.
An error is certain and a warning is likely. The exit status is 1 if there is an error.

Rules: ${RULE_NAMES.slice(0, 5).join(', ')},
       ${RULE_NAMES.slice(5).join(', ')}

  --json                      Write the findings as data
  --strict                    Also report the guards that LLVM inserts though nothing is known to need them
  --ignore RULE[,RULE]        Say nothing of a rule, or of one case such as hazard/sgpr-mask
  -h, --help                  Show this text

For binaries:
${choiceHelp(30)}

For sources:
${SOURCE_HELP}
In a source, the comment '; wavesmith-ignore RULE' silences its line, and '; wavesmith-ignore-file RULE' the file.

Examples:
  wavesmith check gemm.s --mcpu gfx942
  wavesmith check librocrand.so --gpu gfx90a --ignore hazard/xnack-clause
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  ...SOURCE_OPTIONS,
  json: { type: 'boolean' },
  strict: { type: 'boolean' },
  ignore: { type: 'string', multiple: true },
  help: { type: 'boolean', short: 'h' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

/** One run of the command. Findings are written as they come, since a library may take minutes. */
class Run {
  private readonly ignore: readonly string[];
  private readonly assembler: AssemblerOptions;
  private readonly progress: Progress;
  private readonly counts = { error: 0, warning: 0 };
  /** What kept a file, or a part of one, from being checked. */
  private readonly faults: string[] = [];

  constructor(private readonly flags: Flags) {
    this.ignore = readIgnored(flags.ignore);
    const include = includeSearch(flags['include-dir'] ?? [], true);
    this.assembler = { ...sourceOptions('check', flags), include };
    this.progress = new Progress(!(flags.json && process.stdout.isTTY));
  }

  async run(paths: readonly string[]): Promise<Exit> {
    const { counts, faults, flags } = this;
    if (flags.json) await print('{"findings":[');
    for (const path of paths) await this.attempt(() => this.file(path));
    this.progress.clear();
    if (flags.json) await print(`\n],"errors":${asciiJson(faults)}}\n`);
    else if (counts.error + counts.warning > 0)
      await print(`${plural(counts.error, 'error')} and ${plural(counts.warning, 'warning')}\n`);
    return counts.error + faults.length > 0 ? Exit.BadInput : Exit.Success;
  }

  private async file(path: string): Promise<void> {
    const name = inputName(path);
    const file = openInput(path);
    try {
      if (!isBinary(path, file)) return await this.source(name, readAll(file));
      for await (const found of membersOf(path, file, this.flags, (fraction) => this.progress.update(name, fraction))) {
        if (found.kind === 'damage') this.fail(found.message);
        else if (found.kind === 'bitcode') this.say(`check: warning: ${found.name}: LLVM bitcode is not checked\n`);
        else
          await this.attempt(() =>
            this.show(check(found.name, readAll(found.contents), { ignore: this.ignore, strict: this.flags.strict })),
          );
      }
    } finally {
      file.close();
    }
  }

  private async source(name: string, bytes: Uint8Array): Promise<void> {
    const builder = new Builder({ checking: 'all', locatesIr: true });
    const findings = builder.check({ name, bytes }, this.assembler, { ignore: this.ignore, strict: this.flags.strict });
    this.say(builder.diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, name)).join(''));
    if (findings) await this.show(findings);
    else this.faults.push(`${name}: it does not ${isIrFile({ name, bytes }) ? 'compile' : 'assemble'}`);
  }

  private async show(findings: readonly Finding[]): Promise<void> {
    const { counts, flags } = this;
    if (findings.length === 0) return;
    const separator = counts.error + counts.warning === 0 ? '\n' : ',\n';
    for (const { severity } of findings) counts[severity]++;
    // The verdict must survive a reader that closes the pipe.
    if (counts.error > 0) process.exitCode = Exit.BadInput;
    this.progress.clear();
    for (const [i, finding] of findings.entries())
      await print(flags.json ? (i === 0 ? separator : ',\n') + asciiJson(finding) : formatFinding(finding));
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
  if (values.help) {
    process.stdout.write(HELP);
    return Exit.Success;
  }
  if (positionals.length === 0) throw new UsageError('no input files');
  return new Run(values).run(positionals);
});
