import { compileIr, type IrRequest } from '../../api/compile-ir.js';
import { InputError } from '../../core/errors.js';
import { makeTarget } from '../../target/target.js';
import { command, Exit, show } from '../command.js';
import { inputName, readInput, STANDARD_STREAM } from '../io/files.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { report } from '../options/limits.js';
import { LlvmOptions } from '../options/llvm.js';

const INTRODUCTION = `usage: wavesmith llc [OPTIONS] [FILE]

Compiles LLVM IR, as text or as bitcode, with the flags of llc. Without FILE it reads standard input.

Example:
  wavesmith llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj kernel.ll -o kernel.o`;

const NO_EFFECT = 'Has no effect';

const OPTIONS = {
  mtriple: { value: 'TRIPLE', help: "The target; by default the module's, or else amdgcn-amd-amdhsa" },
  march: { value: 'amdgcn', help: 'No OS, unless the module names one' },
  mcpu: { value: 'GPU', help: 'The processor, unless the functions name it' },
  mattr: { value: '+A,-B', help: 'Turn features on or off' },
  'amdhsa-code-object-version': { value: 'N', help: 'From 2 to 6, unless the module has the flag' },
  filetype: { value: 'asm|obj|null', help: 'What to write; asm by default' },
  o: { value: 'FILE', help: 'Where to write it; x.s or x.o for x.ll, and standard output for standard input' },
  O: { value: '0|1|2|3', help: `${NO_EFFECT}: the code is always optimised`, joined: true },
  x: { value: 'ir', help: 'The language of the input' },
  'relocation-model': { value: 'pic', help: `${NO_EFFECT}: the code is always position-independent` },
  'fp-contract': { value: 'on|fast', help: `${NO_EFFECT}: the flags in the IR say what may be fused` },
  'global-isel': { help: NO_EFFECT },
  'asm-verbose': { help: NO_EFFECT },
  'verify-machineinstrs': { help: NO_EFFECT },
  'disable-verify': { help: `${NO_EFFECT}: the IR is always verified` },
};

type Name = keyof typeof OPTIONS;
type Options = LlvmOptions<Name>;

/** Any other value would change the result. */
const VALUES: Partial<Record<Name, readonly string[]>> = {
  march: ['amdgcn', 'amdgpu'],
  filetype: ['asm', 'obj', 'null'],
  O: ['0', '1', '2', '3'],
  x: ['ir'],
  'relocation-model': ['pic', 'static'],
  'fp-contract': ['on', 'fast'],
};

/** These steer LLVM's optimisations, and do not change what the code does. */
const TUNING_FEATURES = /^[+-]?(promote-alloca|load-store-opt|si-scheduler|flat-for-global|enable-ds128)$/;

function refuse(message: string): never {
  throw new InputError(message);
}

function requestOf(options: Options): IrRequest {
  for (const [name, values] of Object.entries(VALUES)) {
    const wrong = options.values(name as Name).find((value) => !values.includes(value));
    if (wrong !== undefined) refuse(`unsupported value '${wrong}' for -${name}: use ${values.join(', ')}`);
  }
  const features = options.values('mattr').flatMap((list) => list.split(','));
  const mattr = features.filter((feature) => !TUNING_FEATURES.test(feature)).join(',');
  const target = { triple: options.value('mtriple'), mcpu: options.value('mcpu'), mattr };
  const version = options.value('amdhsa-code-object-version');
  const codeObjectVersion = version === undefined ? undefined : Number(version);
  const warn = (message: string) => target.mcpu && process.stderr.write(`warning: ${message}\n`);
  makeTarget({ ...target, codeObjectVersion, warn });
  return {
    target,
    defaults: { triple: options.value('march'), codeObjectVersion },
    output: (options.value('filetype') ?? 'asm') === 'asm' ? 'text' : 'object',
    wholeProgram: false,
  };
}

export const run = command('llc', (args) => {
  const options = new LlvmOptions(OPTIONS, args);
  if (options.has('help')) return show(options.help(INTRODUCTION));
  const [path = STANDARD_STREAM, extra] = options.inputs;
  if (extra !== undefined) refuse(`only one input is taken, and '${extra}' is a second`);
  const request = requestOf(options);
  const beside = path.replace(/\.(ll|bc)$/, '') + (request.output === 'text' ? '.s' : '.o');
  const destination = options.value('o') ?? (path === STANDARD_STREAM ? path : beside);
  const file = { name: inputName(path), bytes: readInput(path) };
  const { bytes, diagnostics } = compileIr([file], request);
  report(diagnostics, 'llc');
  if (!bytes) return Exit.BadInput;
  if (options.value('filetype') === 'null') return Exit.Success;
  refuseToOverwrite(destination, [path]);
  writeOutput(destination, bytes);
  return Exit.Success;
});
