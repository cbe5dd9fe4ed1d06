import manifest from '../../../package.json' with { type: 'json' };
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { ElfFile } from '../../elf/file.js';
import { memoryImage, sectionContents, sectionMatcher } from '../../llvm-tools/objcopy/objcopy.js';
import { LLVM_VERSION } from '../../llvm-tools/version.js';
import { command, Exit, show } from '../command.js';
import { fileIdentity, inputName, permissionsOf, readInput, STANDARD_STREAM } from '../io/files.js';
import { expandResponseFiles } from '../io/response-files.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { LlvmOptions } from '../options/llvm.js';

const INTRODUCTION = `usage: wavesmith llvm-objcopy [OPTIONS] FILE [OUT]

Takes raw bytes out of an ELF file, as llvm-objcopy does. It does not edit ELF files.

Example:
  wavesmith llvm-objcopy --dump-section=.text=kernel.bin kernel.hsaco`;

const OPTIONS = {
  'dump-section': { value: 'NAME=FILE', help: 'Write the contents of a section to FILE' },
  'output-target': { aliases: ['O'], joined: true, value: 'binary', help: 'Make OUT an image of the loaded sections' },
  'only-section': { aliases: ['j'], joined: true, value: 'GLOB', help: 'With -O binary, take only these sections' },
  'remove-section': { aliases: ['R'], joined: true, value: 'GLOB', help: 'With -O binary, leave these sections out' },
  version: { aliases: ['V'], help: 'Show the version' },
};

type Options = LlvmOptions<keyof typeof OPTIONS>;

function refuse(message: string): never {
  throw new InputError(printable(message));
}

function dump(file: ElfFile, request: string): [path: string, bytes: Uint8Array] {
  const [, name, path] =
    /^([^=]+)=(.+)$/s.exec(request) ?? refuse('bad format for --dump-section, expected section=file');
  return [path, sectionContents(file, name)];
}

/** What goes to OUT. */
function convert(file: ElfFile, options: Options): Uint8Array {
  const format = options.value('output-target');
  const [only, removed] = [options.values('only-section'), options.values('remove-section')];
  if (format === undefined) {
    if (only.length + removed.length > 0)
      refuse('-j and -R need -O binary, since editing an ELF file is not supported');
    return file.bytes;
  }
  if (format !== 'binary') refuse(`the output format '${format}' is not supported: only binary is`);
  const isChosen = sectionMatcher(only);
  const isRemoved = sectionMatcher(removed);
  return memoryImage(file, (section) => (only.length > 0 ? isChosen(section) : !isRemoved(section)));
}

export const run = command('llvm-objcopy', (args) => {
  const responseFiles = new Set<string>();
  const options = new LlvmOptions(OPTIONS, expandResponseFiles(args, responseFiles));
  if (options.has('help')) return show(options.help(INTRODUCTION));
  if (options.has('version'))
    return show(`Wavesmith ${manifest.version} (compatible with LLVM version ${LLVM_VERSION})\n`);
  const [input = refuse('no input file specified'), output = input, extra] = options.inputs;
  if (extra !== undefined) refuse(`only an input and an output are taken, and '${extra}' is a third file`);

  const file = new ElfFile(inputName(input), readInput(input));
  const dumps = options.values('dump-section').map((request) => dump(file, request));
  const converted = convert(file, options);
  for (const [path] of dumps) refuseToOverwrite(path, [input, ...responseFiles]);
  refuseToOverwrite(output, responseFiles);
  for (const [path, bytes] of dumps) writeOutput(path, bytes);
  // Writing a file onto itself unchanged would only make a build system think that it is new.
  const isInPlace = output !== STANDARD_STREAM && fileIdentity(output) === fileIdentity(input);
  if (!isInPlace || options.value('output-target')) writeOutput(output, converted, permissionsOf(input));
  return Exit.Success;
});
