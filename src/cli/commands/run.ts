import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Emulator } from '../../api/emulator.js';
import { findChanges } from '../../array/changes.js';
import { writeNpy } from '../../array/npy.js';
import { DEFAULT_MAX_INSTRUCTIONS, DEFAULT_STACK_SIZE } from '../../emulate/launch/request.js';
import { CallError } from '../../emulate/launch/signature.js';
import { CHECK_RULES } from '../../emulate/state/plan.js';
import { Pool } from '../../threads/pool.js';
import { command, Exit, refuse } from '../command.js';
import { checkFolderOf, refuseToOverwrite, writeRuns } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp } from '../io/open-input.js';
import { refuseClashes } from '../io/outputs.js';
import { expandResponseFiles } from '../io/response-files.js';
import { Progress, print } from '../io/terminal.js';
import { includeSearch } from '../options/limits.js';
import { SOURCE_HELP, SOURCE_OPTIONS, sourceOptions } from '../options/source.js';
import { Call } from '../run/call.js';
import { judge, loadExpectation, parseExpectation } from '../run/expect.js';
import { launch } from '../run/launch.js';
import { load } from '../run/load.js';
import { reportJson, reportText } from '../run/report.js';
import { parseArgument, parseCount, parseNumber } from '../run/syntax.js';

const HELP = `usage: wavesmith run FILE [--kernel NAME] --groups X[,Y,Z] --group-size X[,Y,Z] [OPTIONS] ARG...

Runs a kernel on the CPU, and says what it changed. FILE is a source, an object, a code object, an archive, an offload
bundle or a host binary. The exit status is 1 if the kernel makes a mistake or a result is not as expected.

Give an ARG for each of the kernel's arguments, in order or as NAME=ARG, where NAME may also be a number from 1:
  7, -1.5, 0x10               A number, of the type that the kernel declares
  u32:7, f32:1,2,u64:3        Typed numbers, laid out as a C struct; bytes:00ff gives the bytes themselves
  in.npy                      A buffer with a copy of a NumPy array; bf16:in.npy reads uint16 as bfloat16
  f32[1024], u8[16,16]        A buffer of zeros. Add =1.5 to fill it, =1,2,3 to list it, or =arange to count from 0
  in.npy:out.npy              Save the buffer afterwards; so does f32[1024]:out.npy
  lds:BYTES, null             LDS for a pointer to it, and the null pointer

  --kernel NAME               By its mangled or demangled name, unless there is only one
  --groups X[,Y,Z]            The number of work-groups
  --group-size X[,Y,Z]        The number of work-items in each
  --global-offset X[,Y,Z]     What OpenCL adds to each global ID
  --dynamic-lds BYTES         LDS after the kernel's own
  --stack-size BYTES          A dynamic stack for each work-item (${DEFAULT_STACK_SIZE})
  --max-instructions N        Report a hang once all waves together have run more (${DEFAULT_MAX_INSTRUCTIONS.toExponential()})
  --threads N                 Use at most N threads; by default, one for each core
  --expect NAME=FILE.npy      Fail unless that buffer ends up equal to the file
  --rtol R, --atol A          Let an expected number x be off by A + R * |x|; both are 0 by default
  --json                      Write the results as data
  -h, --help                  Show this text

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

function launchOptions(flags: Flags) {
  const sizes = (flag: 'groups' | 'group-size' | 'global-offset', least: number) => {
    const values = flags[flag]?.split(',').map((text) => parseCount(text) ?? -1);
    if (!values || (values.length <= 3 && values.every((value) => value >= least))) return values;
    return refuse(`--${flag} takes one to three whole numbers of ${least} or more, not '${flags[flag]?.trim()}'`);
  };
  const count = (flag: 'dynamic-lds' | 'stack-size' | 'max-instructions' | 'threads', least: number) => {
    const text = flags[flag];
    const value = text === undefined ? undefined : (parseCount(text) ?? -1);
    if (value === undefined || value >= least) return value;
    return refuse(`--${flag} takes a whole number of ${least} or more, not '${text?.trim()}'`);
  };
  return {
    groups: sizes('groups', 1) ?? refuse('give the number of work-groups with --groups'),
    groupSize: sizes('group-size', 1) ?? refuse('give the size of a work-group with --group-size'),
    globalOffset: sizes('global-offset', 0),
    dynamicLds: count('dynamic-lds', 0),
    stackSize: count('stack-size', 0),
    maxInstructions: count('max-instructions', 0),
    threads: count('threads', 1),
  };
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
  const [options, tolerance] = [launchOptions(flags), readTolerance(flags)];
  const written = texts.map(parseArgument);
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
  const progress = new Progress();
  const runnable = await load(emulator, { path, kernel: flags.kernel, choice, assembler }, progress);
  if (!runnable) return Exit.BadInput;
  for (const output of outputs) refuseToOverwrite(output, included);

  const kernel = runnable.program.kernel(flags.kernel);
  const call = new Call(kernel, written);
  const expectations = expected.map((each) => loadExpectation(call, each));
  const result = await launch(emulator, runnable, { ...options, kernel: kernel.name, args: call.args }, progress);

  const endedEarly = result.findings.some(({ rule }) => !CHECK_RULES.some((each) => each === rule));
  const buffers = call.buffers.map((buffer) => {
    const { array, before, output } = buffer;
    const isSaved = output !== undefined && !endedEarly;
    if (isSaved) writeRuns(output, writeNpy(array));
    return { ...buffer, changes: findChanges(before, array), isSaved };
  });
  const verdicts = endedEarly ? [] : expectations.map((each) => judge(each, tolerance));
  const hasError = result.findings.some(({ severity }) => severity === 'error');
  const status = hasError || verdicts.some(({ mismatches }) => mismatches > 0) ? Exit.BadInput : Exit.Success;
  // The verdict must survive a reader that closes the pipe.
  process.exitCode = status;
  const gpu = runnable.program.image.target.processor.name;
  await print((flags.json ? reportJson : reportText)({ ...result, kernel, gpu, endedEarly, buffers, verdicts }));
  return status;
}

export const run = command('run', async (args) => {
  const { flags, positionals } = readCommandLine(expandResponseFiles(args));
  if (flags.help) {
    process.stdout.write(HELP);
    return Exit.Success;
  }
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
