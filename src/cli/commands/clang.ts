import { extname, format, parse } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { printable } from '../../core/diagnostics.js';
import { assembleAsLlvm } from '../../llvm-tools/mc/assemble.js';
import { LLVM_VERSION } from '../../llvm-tools/version.js';
import { command, Exit, show } from '../command.js';
import { writeDependencies } from '../io/dependency-file.js';
import { inputName, readInput, STANDARD_STREAM } from '../io/files.js';
import { expandResponseFiles } from '../io/response-files.js';
import { deliverSignals } from '../io/signals.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { linkAsLld, readLldOptions } from '../llvm/lld.js';
import { assemblerOptions, type ClangOptions, readClangOptions, refuse } from '../options/clang.js';
import { report } from '../options/limits.js';
import { LINKED_FILE_MODE } from '../options/link.js';

const INTRODUCTION = `usage: wavesmith clang [OPTIONS] FILE...

Assembles and links as clang does for amdgcn, for build systems that call clang as their assembler. It is not a
compiler. The file - is standard input, and @FILE reads arguments from FILE. Flags that cannot change the result,
such as -O2, -Wall, -fPIC and -nogpulib, are accepted. A long flag may have one dash, as in -mcpu.

Example:
  wavesmith clang -x assembler -target amdgcn-amd-amdhsa -mcpu=gfx942 -Wa,-defsym,TILE=64 gemm.s -o gemm.hsaco`;

/** MIOpen looks for `clang` in the first line and for the target in a later one, and Tensile for `version` and a number. */
const VERSION = `Wavesmith ${manifest.version} (compatible with clang as an assembler)
Target: amdgcn-amd-amdhsa
Follows clang version ${LLVM_VERSION}
`;

const SOURCE_EXTENSIONS = ['.s', '.asm'];
const COMPILED_EXTENSIONS = ['.S', '.c', '.cc', '.cpp', '.cxx', '.cl', '.cu', '.hip', '.ll'];

function isSource(path: string, language: string): boolean {
  if (language === 'assembler') return true;
  if (language !== 'none') refuse(`cannot compile the language '${language}': only -x assembler is supported`);
  if (path === STANDARD_STREAM) refuse('standard input needs -x assembler');
  if (COMPILED_EXTENSIONS.includes(extname(path))) {
    refuse(`${path} needs a compiler or the C preprocessor; give -x assembler if it is plain assembly`);
  }
  return SOURCE_EXTENSIONS.includes(extname(path));
}

/** Splits the command line between the assembler and the linker, which also gets the sources in their places. */
function sortArguments({ sequence }: ClangOptions): { sources: string[]; linkerArgs: string[] } {
  const sources: string[] = [];
  const linkerArgs: string[] = [];
  let language = 'none';
  for (const { name, value } of sequence) {
    if (name === 'x') language = value;
    else if (name === 'l' || name === 'L') linkerArgs.push(`-${name}`, value);
    else if (name === 'Xlinker' || name === undefined) linkerArgs.push(value);
    if (name === undefined && isSource(value, language)) sources.push(value);
  }
  return { sources, linkerArgs };
}

function warnOfUnused(options: ClangOptions, message: string): void {
  if (!options.has('w')) process.stderr.write(`clang: warning: ${printable(message)}\n`);
}

/** Undefined once its errors are reported. */
function assembleSource(path: string, options: ClangOptions, found: Set<string>): Uint8Array | undefined {
  const settings = assemblerOptions(options, found);
  const file = { name: inputName(path), bytes: readInput(path) };
  const { output, diagnostics, printed } = assembleAsLlvm(file, settings);
  if (printed.length > 0) writeOutput(STANDARD_STREAM, printed);
  report(diagnostics, file.name);
  return output;
}

function finish(options: ClangOptions, output: string, bytes: Uint8Array, inputs: string[], found: Set<string>): void {
  refuseToOverwrite(output, [...inputs, ...found]);
  writeOutput(output, bytes, options.has('c') ? undefined : LINKED_FILE_MODE);
  if (!options.has('MD')) return;
  const path = options.value('MF') ?? format({ ...parse(output), base: undefined, ext: '.d' });
  writeDependencies(path, [{ output: options.value('MT') ?? output, inputs, found: [...found] }]);
}

async function compileOnly(
  options: ClangOptions,
  sources: readonly string[],
  linkerArgs: readonly string[],
): Promise<boolean> {
  if (sources.length > 1 && (options.value('o') ?? options.value('MF')) !== undefined) {
    refuse('cannot specify -o or -MF when generating multiple output files');
  }
  for (const unused of linkerArgs.filter((input) => !sources.includes(input))) {
    warnOfUnused(options, `${unused}: 'linker' input unused`);
  }
  let succeeded = true;
  for (const source of sources) {
    const found = new Set<string>();
    const object = assembleSource(source, options, found);
    if (object) finish(options, options.value('o') ?? `${parse(source).name}.o`, object, [source], found);
    else succeeded = false;
    await deliverSignals();
  }
  return succeeded;
}

function compileAndLink(options: ClangOptions, sources: readonly string[], linkerArgs: readonly string[]): boolean {
  const linkerName = options.value('fuse-ld') ?? 'lld';
  if (linkerName !== 'lld') refuse(`cannot link with -fuse-ld=${linkerName}: only lld is supported`);
  const linked = new Set<string>();
  const kind = options.has('r') ? ['-r'] : ['--no-undefined', '-shared'];
  const linker = readLldOptions([...kind, ...linkerArgs], linked);
  if (linker.value('output') !== undefined) refuse("name the output with clang's own -o");
  const found = new Set<string>();
  const objects = new Map(sources.map((source) => [source, assembleSource(source, options, found)]));
  if ([...objects.values()].includes(undefined)) return false;
  const bytes = linkAsLld(linker, 'clang', linked, (path) => objects.get(path) ?? readInput(path));
  const output = options.value('o') ?? 'a.out';
  refuseToOverwrite(output, linked);
  finish(options, output, bytes, linker.inputs, found);
  return true;
}

export const run = command('clang', async (args) => {
  const responseFiles = new Set<string>();
  const options = readClangOptions(expandResponseFiles(args, responseFiles));
  if (options.has('help') || options.has('version'))
    return show(options.has('help') ? options.help(INTRODUCTION) : VERSION);
  if (options.has('v')) process.stderr.write(VERSION);
  if (options.inputs.length === 0) return options.has('v') ? Exit.Success : refuse('no input files');
  for (const macro of options.values('D')) {
    warnOfUnused(
      options,
      `the macro '${macro}' is unused, since there is no preprocessor; -Wa,-defsym defines a symbol`,
    );
  }
  const { sources, linkerArgs } = sortArguments(options);
  for (const output of [...options.values('o'), ...options.values('MF')]) refuseToOverwrite(output, responseFiles);
  const succeeded = await (options.has('c') ? compileOnly : compileAndLink)(options, sources, linkerArgs);
  return succeeded ? Exit.Success : Exit.BadInput;
});
