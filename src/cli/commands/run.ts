import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Call, emulatorLimit } from '../../api/launch/call.js';
import { Emulator, type LaunchSettings } from '../../api/launch/emulator.js';
import { profileRows } from '../../api/launch/profile.js';
import { parseArgument, parseCount, parseNumber, parseSizes } from '../../api/launch/syntax.js';
import type { NdArray } from '../../array/array.js';
import { type Changes, findChanges } from '../../array/changes.js';
import { writeNpy } from '../../array/npy.js';
import { endsLaunch } from '../../emulate/findings.js';
import { DEFAULT_MAX_INSTRUCTIONS, DEFAULT_STACK_SIZE } from '../../emulate/launch/request.js';
import { CallError } from '../../emulate/launch/signature.js';
import { CHECK_RULES } from '../../emulate/state/plan.js';
import { Pool } from '../../threads/pool.js';
import { command, Exit, refuse, show } from '../command.js';
import { CHOICE_OPTIONS, choiceHelp } from '../io/open-input.js';
import { refuseClashes } from '../io/outputs.js';
import { expandResponseFiles } from '../io/response-files.js';
import { outputStyle, Progress, print, printLines } from '../io/terminal.js';
import { checkFolderOf, refuseToOverwrite, writeRuns } from '../io/write-output.js';
import { readIgnored } from '../options/check.js';
import { includeSearch } from '../options/limits.js';
import { SOURCE_HELP, SOURCE_OPTIONS, sourceOptions } from '../options/source.js';
import { NPY_FILES } from '../run/arrays.js';
import { judge, loadExpectation, parseExpectation } from '../run/expect.js';
import { launch } from '../run/launch.js';
import { load } from '../run/load.js';
import { profileTable } from '../run/profile.js';
import { reportJson, reportText } from '../run/report.js';
import { jsonTrace, Tracer, textTrace } from '../run/trace.js';

const HELP = `usage: wavesmith run FILE [--kernel NAME] --groups X[,Y,Z] --group-size X[,Y,Z] [OPTIONS] ARG...

Runs a kernel on the CPU, and says what it changed. FILE is a source, LLVM IR, an object, a code object, an archive, an
offload bundle or a host binary. The exit status is 1 if the kernel makes a mistake or a result is not as expected.

Give an ARG for each of the kernel's arguments, in order or as NAME=ARG, where NAME may also be a number from 1:
  7, -1.5, 0x10               A number, of the type that the kernel declares
  u32:7, f32:1,2,u64:3        Typed numbers, laid out as a C struct; bytes:00ff gives the bytes themselves
  in.npy                      A buffer with a copy of a NumPy array; bf16:in.npy reads uint16 as bfloat16
  f32[1024], u8[16,16]        A buffer of zeros. Add =1.5 to fill it, =1,2,3 to list it, or =arange to count from 0
  f32[1024]=random(7)         Random numbers from a seed: floats from 0 to 1, or integers below 100
  in.npy:out.npy              Save the buffer afterwards; so does f32[1024]:out.npy
  lds:BYTES, null             LDS for a pointer to it, and the null pointer

  --kernel NAME               The kernel's mangled or demangled name; needed if there are several
  --groups X[,Y,Z]            The number of work-groups
  --group-size X[,Y,Z]        The number of work-items in each work-group
  --global-offset X[,Y,Z]     The offset that OpenCL adds to each global ID
  --dynamic-lds BYTES         Extra LDS for each work-group, after the kernel's static LDS
  --stack-size BYTES          A dynamic stack for each work-item (${DEFAULT_STACK_SIZE})
  --max-instructions N        Report a hang after N instructions, counted over all waves (${DEFAULT_MAX_INSTRUCTIONS.toExponential()})
  --threads N                 Use at most N threads; by default, one for each core
  --expect NAME=FILE.npy      Fail unless that buffer ends up equal to the file
  --rtol R, --atol A          Let an expected number x be off by A + R * |x|; both are 0 by default
  --json                      Print the results as JSON
  -h, --help                  Show this text

To look for mistakes, and to see inside the run:
  --check                     Also find races, uninitialised LDS, missing waits and addresses that lose a carry
  --ignore RULE[,RULE]        Silence a rule; in a source, you can also write '; wavesmith-ignore RULE'
  --profile, --profile-lines  Count executions, bank conflicts and cache lines, by instruction or by source line
  --trace                     Show each instruction of one wave, with the values that it wrote
  --trace-group X[,Y,Z]       The work-group to trace (0)
  --trace-wave N              The wave to trace in that work-group (0)
  --trace-lane N              Show only this lane of each vector register

For binaries:
${choiceHelp(30)}

For sources:
${SOURCE_HELP}
Example:
  wavesmith run examples/saxpy-gfx1201.s --groups 2 --group-size 64 'f32[100]=arange' 'f32[100]=1:y.npy' 0.5 n=100
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  ...SOURCE_OPTIONS,
  kernel: { type: 'string' },
  groups: { type: 'string' },
  'group-size': { type: 'string' },
  'global-offset': { type: 'string' },
  'dynamic-lds': { type: 'string' },
  'stack-size': { type: 'string' },
  'max-instructions': { type: 'string' },
  threads: { type: 'string' },
  expect: { type: 'string', multiple: true },
  rtol: { type: 'string', default: '0' },
  atol: { type: 'string', default: '0' },
  check: { type: 'boolean' },
  ignore: { type: 'string', multiple: true },
  profile: { type: 'boolean' },
  'profile-lines': { type: 'boolean' },
  trace: { type: 'boolean' },
  'trace-group': { type: 'string' },
  'trace-wave': { type: 'string' },
  'trace-lane': { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** A space before a negative number keeps `parseArgs` from taking it for options. */
function readCommandLine(args: readonly string[]) {
  const shielded = args.map((arg) => (arg.startsWith('-') && parseNumber(arg) !== undefined ? ` ${arg}` : arg));
  const { values, tokens } = parseArgs({ args: shielded, options: OPTIONS, allowPositionals: true, tokens: true });
  return {
    flags: values,
    positionals: tokens.flatMap(({ kind, index }) => (kind === 'positional' ? args[index] : [])),
  };
}

type Flags = ReturnType<typeof readCommandLine>['flags'];

type TextFlag = { [Flag in keyof Flags]-?: Flags[Flag] extends string | undefined ? Flag : never }[keyof Flags];

function readSizes(flags: Flags, flag: TextFlag, least: number): number[] | undefined {
  const text = flags[flag];
  const values = text === undefined ? undefined : parseSizes(text, least);
  if (text === undefined || values) return values;
  return refuse(`--${flag} takes one to three whole numbers of ${least} or more, not '${flags[flag]?.trim()}'`);
}

function readCount(flags: Flags, flag: TextFlag, least: number): number | undefined {
  const text = flags[flag];
  const value = text === undefined ? undefined : (parseCount(text) ?? -1);
  if (value === undefined || value >= least) return value;
  return refuse(`--${flag} takes a whole number of ${least} or more, not '${text?.trim()}'`);
}

const launchOptions = (flags: Flags) => ({
  groups: readSizes(flags, 'groups', 1) ?? refuse('give the number of work-groups with --groups'),
  groupSize: readSizes(flags, 'group-size', 1) ?? refuse('give the size of a work-group with --group-size'),
  globalOffset: readSizes(flags, 'global-offset', 0),
  dynamicLds: readCount(flags, 'dynamic-lds', 0),
  stackSize: readCount(flags, 'stack-size', 0),
  maxInstructions: readCount(flags, 'max-instructions', 0),
  threads: readCount(flags, 'threads', 1),
  check: flags.check,
  ignore: readIgnored(flags.ignore, CHECK_RULES),
  profile: flags.profile || flags['profile-lines'],
});

/** Any of the flags of a trace asks for one. */
function readTraced(flags: Flags) {
  const traced = {
    workgroup: readSizes(flags, 'trace-group', 0),
    wave: readCount(flags, 'trace-wave', 0),
    lane: readCount(flags, 'trace-lane', 0),
  };
  return flags.trace || Object.values(traced).some((value) => value !== undefined) ? traced : undefined;
}

function readTolerance(flags: Flags) {
  const [relative, absolute] = (['rtol', 'atol'] as const).map((flag) => {
    const value = Number(parseNumber(flags[flag]));
    if (value >= 0 && Number.isFinite(value)) return value;
    return refuse(`--${flag} takes a number of 0 or more, not '${flags[flag].trim()}'`);
  });
  return { relative, absolute };
}

async function runKernel(emulator: Emulator, flags: Flags, [path, ...texts]: readonly string[]): Promise<Exit> {
  if (path === undefined) refuse('no input file');
  if (/\.npy$/i.test(path)) refuse(`name the kernel's file before its arguments, such as ${path}`);
  const [options, tolerance, traced] = [launchOptions(flags), readTolerance(flags), readTraced(flags)];
  const written = texts.map((text) => parseArgument(text, (problem) => refuse(`the argument ${text}: ${problem}`)));
  const expected = (flags.expect ?? []).map(parseExpectation);
  const outputs = written.flatMap(({ output }) => output ?? []);
  const arrayFiles = [...written.filter((each) => each.kind === 'file'), ...expected].map((each) => each.path);
  refuseClashes([path, ...arrayFiles], outputs);
  for (const output of outputs) checkFolderOf(output);

  // --gpu and --mcpu stand in for each other, so that neither is passed over in silence.
  const choice = { ...flags, gpu: flags.gpu ?? (flags.mcpu === undefined ? undefined : [flags.mcpu]) };
  const included = new Set<string>();
  const assembler = () => ({
    ...sourceOptions('run', { ...flags, mcpu: flags.mcpu ?? flags.gpu?.join(',') }),
    include: includeSearch(flags['include-dir'] ?? [], true, included),
  });
  // A line of progress would get in among those of a trace.
  const progress = new Progress(!traced || !process.stdout.isTTY);
  const runnable = await load(emulator, { path, kernel: flags.kernel, choice, assembler }, progress);
  if (!runnable) return Exit.BadInput;
  for (const output of outputs) refuseToOverwrite(output, included);

  const kernel = runnable.program.kernel(flags.kernel);
  const call = new Call(kernel, written, NPY_FILES, emulatorLimit(flags.check === true));
  const expectations = expected.map((each) => loadExpectation(call, each));
  const { wavefrontSize } = kernel.header;
  if ((traced?.lane ?? 0) >= wavefrontSize) refuse(`there is no lane ${traced?.lane} in a wave of ${wavefrontSize}`);
  const tracer = traced && new Tracer((flags.json ? jsonTrace : textTrace)(wavefrontSize, traced.lane));
  const changes = new Map<NdArray, Changes | undefined>();
  const settings: LaunchSettings = {
    ...options,
    kernel: kernel.name,
    args: call.args,
    watch: tracer && { ...traced, onInstruction: (step) => tracer.add(step) },
    onCopyBack(before, bytes) {
      const array = call.buffers.find((each) => each.array.bytes.buffer === before.buffer)?.array;
      if (array) changes.set(array, findChanges(before, { ...array, bytes }));
    },
  };
  // A reader that closes the pipe during a trace ends a run that has yet to succeed.
  process.exitCode = Exit.BadInput;
  const result = await launch(emulator, runnable, settings, progress);

  const endedEarly = result.findings.some(endsLaunch);
  const buffers = call.buffers.map((buffer) => {
    const { array, output } = buffer;
    const isSaved = output !== undefined && !endedEarly;
    if (isSaved) writeRuns(output, writeNpy(array));
    return { ...buffer, changes: changes.get(array), isSaved };
  });
  const verdicts = endedEarly ? [] : expectations.map((each) => judge(each, tolerance));
  const hasError = result.findings.some(({ severity }) => severity === 'error');
  const status = hasError || verdicts.some(({ mismatches }) => mismatches > 0) ? Exit.BadInput : Exit.Success;
  // The verdict must survive a reader that closes the pipe.
  process.exitCode = status;
  const gpu = runnable.program.image.target.processor.name;
  const report = { ...result, kernel, gpu, isChecked: flags.check === true, endedEarly, buffers, verdicts };
  const profile = result.profile && profileRows(result.profile, wavefrontSize, flags['profile-lines'] === true);
  if (flags.json) {
    const data = reportJson(report, profile);
    await print(tracer ? tracer.finish() + data.slice('{'.length) : data);
  } else {
    if (tracer) await print(tracer.finish());
    if (profile) await printLines([...profileTable(profile, outputStyle()), '']);
    await print(reportText(report));
  }
  return status;
}

export const run = command('run', async (args) => {
  const { flags, positionals } = readCommandLine(expandResponseFiles(args));
  if (flags.help) return show(HELP);
  const pool = new Pool(join(__dirname, '../../threads/helper.cjs'));
  try {
    return await runKernel(new Emulator(pool), flags, positionals);
  } catch (error) {
    if (error instanceof CallError) refuse(error.message);
    throw error;
  } finally {
    pool.dismiss();
  }
});
