import { formatDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { utf8Text } from '../../core/text/text.js';
import { YAML_ROWS } from '../../llvm-tools/wording/amdgpu.js';
import { Wording } from '../../llvm-tools/wording/wording.js';
import { DEFAULT_MAX_SIZE, yaml2obj } from '../../llvm-tools/yaml2obj/yaml2obj.js';
import { YamlError } from '../../object/yaml/document.js';
import { command, Exit, show } from '../command.js';
import { inputName, readInput, STANDARD_STREAM } from '../io/files.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { LlvmOptions } from '../options/llvm.js';

const INTRODUCTION = `usage: wavesmith yaml2obj [OPTIONS] [FILE]

Writes the ELF file that a YAML document describes, as yaml2obj does. Without FILE it reads standard input.

Example:
  wavesmith yaml2obj notes.yaml -o notes.o`;

const OPTIONS = {
  o: { value: 'FILE', help: 'Where to write it; standard output by default', joined: true },
  docnum: { value: 'N', help: 'Take the Nth document; the first by default' },
  D: { value: 'NAME=VALUE', help: 'Put VALUE in place of [[NAME]]', joined: true },
  'max-size': { value: 'N', help: `The most bytes to write, ${DEFAULT_MAX_SIZE} by default; 0 for 2 GiB` },
};

const LARGEST = 2 ** 31;

function readCount(options: LlvmOptions<keyof typeof OPTIONS>, flag: 'docnum' | 'max-size'): number | undefined {
  const text = options.value(flag);
  if (text === undefined) return undefined;
  if (!/^(0x[\da-f]+|\d+)$/i.test(text) || Number(text) > LARGEST)
    throw new InputError(`--${flag} takes a number up to ${LARGEST}, not '${text}'`);
  return Number(text);
}

function readMacro(definition: string): [string, string] {
  const equals = definition.indexOf('=');
  if (equals < 1) throw new InputError(`-D takes NAME=VALUE, not '${definition}'`);
  return [definition.slice(0, equals), definition.slice(equals + 1)];
}

export const run = command('yaml2obj', (args) => {
  const options = new LlvmOptions(OPTIONS, args);
  if (options.has('help')) return show(options.help(INTRODUCTION));
  const [path = STANDARD_STREAM, extra] = options.inputs;
  if (extra !== undefined) throw new InputError(`only one input is taken, and '${extra}' is a second`);
  const maxSize = readCount(options, 'max-size');
  const settings = {
    document: readCount(options, 'docnum'),
    macros: new Map(options.values('D').map(readMacro)),
    maxSize: maxSize === 0 ? LARGEST : maxSize,
  };
  const text = utf8Text(readInput(path));
  const output = options.value('o') ?? STANDARD_STREAM;
  refuseToOverwrite(output, [path]);
  try {
    writeOutput(output, yaml2obj(text, settings));
    return Exit.Success;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const { line, column } = error;
    const message = new Wording(YAML_ROWS).reword(error.message);
    const place = { file: inputName(path), line: line + 1, column: column + 1, text: text.split(/\r?\n/)[line] ?? '' };
    process.stderr.write(formatDiagnostic({ severity: 'error', message, place }));
    return Exit.BadInput;
  }
});
