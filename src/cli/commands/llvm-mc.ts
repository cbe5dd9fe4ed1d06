import type { AssemblerOptions } from '../../asm/options.js';
import { InputError } from '../../core/errors.js';
import { assembleAsLlvm, type McOptions } from '../../llvm-tools/mc/assemble.js';
import { disassembleByteList } from '../../llvm-tools/mc/byte-list.js';
import { command, Exit, show } from '../command.js';
import { inputName, readInput, STANDARD_STREAM } from '../io/files.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { includeSearch, limitOptions, readLimits, readLlvmDefinitions, report } from '../options/limits.js';
import { LlvmOptions } from '../options/llvm.js';

const INTRODUCTION = `usage: wavesmith llvm-mc [OPTIONS] [FILE]

Assembles or disassembles as llvm-mc does for amdgcn. Without FILE it reads standard input.

Example:
  wavesmith llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj kernel.s -o kernel.o`;

const OPTIONS = {
  triple: { value: 'TRIPLE', help: 'The target, such as amdgcn-amd-amdhsa' },
  arch: { value: 'amdgcn', help: 'The target without an OS' },
  mcpu: { value: 'GPU', help: 'The processor' },
  mattr: { value: '+A,-B', help: 'Turn features on or off' },
  'amdhsa-code-object-version': { value: 'N', help: 'The code object version, from 2 to 6' },
  filetype: { value: 'asm|obj|null', help: 'What to write; asm by default' },
  o: { value: 'FILE', help: 'Where to write it; standard output by default' },
  I: { value: 'DIR', help: 'Look for included files in DIR', joined: true },
  defsym: { value: 'NAME=N', help: 'Define a symbol' },
  'show-encoding': { help: 'Follow each instruction with its bytes' },
  assemble: { help: 'Assemble, which is the default' },
  disassemble: { help: 'Decode a list of byte values' },
  g: { help: 'Write debug information for the source itself' },
  'dwarf-version': { value: 'N', help: 'The DWARF version, from 2 to 5' },
  'fdebug-compilation-dir': { value: 'DIR', help: 'The directory that debug information names' },
  'no-warn': { help: 'Show no warnings', aliases: ['W'] },
  'fatal-warnings': { help: 'Treat warnings as errors' },
  ...limitOptions((help) => ({ value: 'N', help })),
};

type Options = LlvmOptions<keyof typeof OPTIONS>;

const OUTPUTS = new Map<string, AssemblerOptions['output']>([
  ['asm', 'text'],
  ['obj', 'object'],
  ['null', 'none'],
]);

function refuse(message: string): never {
  throw new InputError(message);
}

function assemblerOptions(options: Options, found: Set<string>): McOptions {
  const filetype = options.value('filetype') ?? 'asm';
  const version = options.value('amdhsa-code-object-version');
  const dwarfVersion = Number(options.value('dwarf-version') ?? 4);
  if (![2, 3, 4, 5].includes(dwarfVersion)) refuse('--dwarf-version takes a number from 2 to 5');
  return {
    target: {
      triple: options.value('triple') ?? options.value('arch') ?? 'amdgcn',
      mcpu: options.value('mcpu'),
      mattr: options.values('mattr').join(','),
      codeObjectVersion: version === undefined ? undefined : Number(version),
      warn: (message) => process.stderr.write(`warning: ${message}\n`),
    },
    output: OUTPUTS.get(filetype) ?? refuse(`unknown file type '${filetype}': expected asm, obj or null`),
    showEncoding: options.has('show-encoding'),
    symbols: readLlvmDefinitions(options.values('defsym'), refuse),
    include: includeSearch(options.values('I'), false, found),
    limits: readLimits((flag) => options.value(flag), refuse),
    warnings: options.has('no-warn') ? 'ignore' : options.has('fatal-warnings') ? 'fatal' : 'report',
    recordLines: options.has('g'),
    dwarfVersion,
    compilationDirectory: options.value('fdebug-compilation-dir') ?? process.cwd(),
  };
}

export const run = command('llvm-mc', async (args) => {
  const options = new LlvmOptions(OPTIONS, args);
  if (options.has('help')) return show(options.help(INTRODUCTION));
  const [path = STANDARD_STREAM, extra] = options.inputs;
  if (extra !== undefined) refuse(`only one input is taken, and '${extra}' is a second`);
  const found = new Set<string>();
  const settings = assemblerOptions(options, found);
  const file = { name: inputName(path), bytes: readInput(path) };
  const { output, diagnostics, failed, printed } = (options.has('disassemble') ? disassembleByteList : assembleAsLlvm)(
    file,
    settings,
  );
  if (printed.length > 0) writeOutput(STANDARD_STREAM, printed);
  report(diagnostics, file.name);
  // Standard output shows what was accepted even after an error. A file appears whole or not at all.
  const destination = options.value('o') ?? STANDARD_STREAM;
  refuseToOverwrite(destination, [path, ...found]);
  if (output && (!failed || destination === STANDARD_STREAM)) writeOutput(destination, output);
  return failed ? Exit.BadInput : Exit.Success;
});
