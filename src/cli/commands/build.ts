import { join, parse } from 'node:path';
import { parseArgs } from 'node:util';
import { runBatch, takeOverJobs } from '../build/batch.js';
import type { Job, JobResult, JobSettings } from '../build/job.js';
import { command, Exit, refuse, show } from '../command.js';
import { writeDependencies } from '../io/dependency-file.js';
import { STANDARD_STREAM } from '../io/files.js';
import { refuseClashes } from '../io/outputs.js';
import { expandResponseFiles } from '../io/response-files.js';
import { makeDirectory } from '../io/write-output.js';
import { readIgnored } from '../options/check.js';
import { SOURCE_HELP, SOURCE_OPTIONS, sourceOptions } from '../options/source.js';

const HELP = `usage: wavesmith build FILE... [-o OUT | --out-dir DIR] [OPTIONS]

Assembles sources, compiles LLVM IR (.ll or bitcode), and links them into a loadable code object. Objects and archives
among the files are linked in.
The file - is standard input, and @FILE reads arguments from FILE.
With a list of GPUs, as in --mcpu gfx90a,gfx1100, the output is an offload bundle with a code object for each.

  -o, --output OUT            Link all the files into OUT
  --out-dir DIR               Build each x.s or x.ll alone, as DIR/x.hsaco (the default, in the working directory)
  -c                          Write a relocatable object, x.o, and do not link
  -S                          Compile LLVM IR to assembly, x.s; -o - prints it
  -E, --expand                Print the source with .kernel and macros expanded, in a form that llvm-mc accepts
  -j, --jobs N                Build N files at a time; by default, up to one for each core
  --depfile FILE              Write each output's dependencies to FILE, for Make or Ninja
  -g                          Write a line table for the source. IR with debug information always gets one
  --check                     Run every rule of wavesmith check, and fail on an error
  --ignore RULE[,RULE]        Silence a rule of the checker
  --allow-undefined           Leave undefined symbols for the loader to define
  --fatal-warnings            Treat warnings as errors
${SOURCE_HELP}  -h, --help                  Show this text

Example:
  wavesmith build gemm.s --mcpu gfx942 --defsym TILE=64 -o gemm.hsaco
`;

const OPTIONS = {
  output: { type: 'string', short: 'o' },
  'out-dir': { type: 'string' },
  compile: { type: 'boolean', short: 'c' },
  assembly: { type: 'boolean', short: 'S' },
  expand: { type: 'boolean', short: 'E' },
  jobs: { type: 'string', short: 'j' },
  depfile: { type: 'string' },
  debug: { type: 'boolean', short: 'g' },
  check: { type: 'boolean', default: false },
  ignore: { type: 'string', multiple: true },
  'allow-undefined': { type: 'boolean', default: false },
  'fatal-warnings': { type: 'boolean' },
  ...SOURCE_OPTIONS,
  help: { type: 'boolean', short: 'h' },
} as const;

const readCommandLine = (args: string[]) => parseArgs({ args, options: OPTIONS, allowPositionals: true });
type Flags = ReturnType<typeof readCommandLine>['values'];

const MOST_THREADS = 1024;

/** An expansion is written as an object is, but goes to standard output by default. */
function expanding(inputs: readonly string[], flags: Flags): Flags {
  if (inputs.length > 1) refuse('--expand takes one source');
  const { compile, debug, check, 'out-dir': folder, 'long-branches': pair } = flags;
  if (compile || debug || check || folder !== undefined || pair !== undefined) {
    refuse('--expand writes no object, so it cannot go with -c, -g, --check, --out-dir or --long-branches');
  }
  return { output: STANDARD_STREAM, ...flags };
}

function stopOf({ expand, assembly, compile, check }: Flags): JobSettings['stop'] {
  if (assembly && (expand || compile || check)) refuse('-S writes no object, so it cannot go with -c, -E or --check');
  return expand ? '--expand' : assembly ? '-S' : compile ? '-c' : undefined;
}

function planJobs(
  inputs: readonly string[],
  { output, 'out-dir': folder, depfile }: Flags,
  stop: JobSettings['stop'],
): Job[] {
  if (inputs.length === 0) refuse('no input files');
  if (output !== undefined && folder !== undefined) refuse('give -o or --out-dir, not both');
  if (output !== undefined && stop && inputs.length > 1)
    refuse(`${stop} with -o takes one input; use --out-dir for more`);
  if (output === undefined && inputs.includes(STANDARD_STREAM)) refuse('standard input needs -o');
  if (inputs.indexOf(STANDARD_STREAM) !== inputs.lastIndexOf(STANDARD_STREAM)) refuse('standard input is named twice');
  const extension = stop === '-S' ? '.s' : stop ? '.o' : '.hsaco';
  const named = (input: string): string => join(folder ?? '', parse(input).name + extension);
  const jobs =
    output === undefined ? inputs.map((input) => ({ inputs: [input], output: named(input) })) : [{ inputs, output }];

  if (depfile !== undefined && output === STANDARD_STREAM) refuse('--depfile needs an output file to name');
  return jobs;
}

function readThreads(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_THREADS) return Number(text);
  return refuse(`-j takes a number from 1 to ${MOST_THREADS}, not '${text}'`);
}

function report({ messages }: JobResult): void {
  if (messages) process.stderr.write(messages);
}

/** For build-thread.ts. */
export { takeOverJobs };

export const run = command('build', async (args) => {
  const responseFiles = new Set<string>();
  const { values: given, positionals } = readCommandLine(expandResponseFiles(args, responseFiles));
  if (given.help) return show(HELP);
  const flags = given.expand ? expanding(positionals, given) : given;
  const stop = stopOf(flags);
  const jobs = planJobs(positionals, flags, stop);
  refuseClashes([...positionals, ...responseFiles], jobs.map((job) => job.output).concat(flags.depfile ?? []));
  const threads = readThreads(flags.jobs);
  const settings: JobSettings = {
    assembler: {
      ...sourceOptions('build', flags, !stop),
      output: flags.expand || flags.assembly ? 'text' : 'object',
      warnings: flags['fatal-warnings'] ? 'fatal' : 'report',
      recordLines: flags.debug,
    },
    checking: flags.check ? 'all' : 'headers',
    fatalWarnings: flags['fatal-warnings'],
    ignore: readIgnored(flags.ignore),
    includeFolders: flags['include-dir'] ?? [],
    stop,
    allowUndefined: flags['allow-undefined'],
  };
  if (flags['out-dir'] !== undefined) makeDirectory(flags['out-dir']);
  const results = await runBatch(jobs, settings, threads, report);
  // A failed job has not met all its includes, so the old rules are the better ones.
  if (!results.every(({ succeeded }) => succeeded)) return Exit.BadInput;
  const rules = jobs.map((job, index) => ({ ...job, found: results[index].found }));
  if (flags.depfile !== undefined) writeDependencies(flags.depfile, rules);
  return Exit.Success;
});
