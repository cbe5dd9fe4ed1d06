import { createHash } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { type ByteSource, bytesSource, peek, readAll, sliceSource } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { utf8Bytes } from '../../core/text/text.js';
import { archiveEntries } from '../../elf/archive.js';
import { ElfFile, isElf } from '../../elf/file.js';
import {
  binaryEntries,
  bundlesInRow,
  COMMENTS,
  type Entry,
  objectEntries,
  textEntries,
  writeObjectBundle,
  writeTextBundle,
} from '../../llvm-tools/bundler/formats.js';
import { checkHosts, findConflict, formatId, isHost, normalId, readTargets } from '../../llvm-tools/bundler/ids.js';
import { type BundledMember, unbundle, unbundleArchive } from '../../llvm-tools/bundler/unbundle.js';
import { LLVM_VERSION } from '../../llvm-tools/version.js';
import { type BundleId, writeBundle } from '../../object/containers/bundle.js';
import {
  compressBundle,
  DEFAULT_MAX_DECOMPRESSED_SIZE,
  LARGEST_DECOMPRESSED_SIZE,
} from '../../object/containers/compressed-bundle.js';
import { formatOf } from '../../object/containers/formats.js';
import { command, Exit, show } from '../command.js';
import { inputName, openInput, readInput, STANDARD_STREAM } from '../io/files.js';
import { writeOutput } from '../io/write-output.js';
import { inHashOrder } from '../llvm/hash-order.js';
import { LlvmOptions } from '../options/llvm.js';

const INTRODUCTION = `usage: wavesmith clang-offload-bundler --type=TYPE --targets=ID,... --input=FILE... --output=FILE...

Joins one file for each target into an offload bundle, takes a bundle apart, or lists its targets.

Examples:
  wavesmith clang-offload-bundler --type=o --compress --output=k.hipfb --input=/dev/null --input=k.hsaco \\
      --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx90a
  wavesmith clang-offload-bundler --type=o --list --input=k.hipfb`;

const TYPES = ['o', 'a', 'bc', 'gch', 'ast', ...COMMENTS.keys()];

const OPTIONS = {
  type: { value: 'TYPE', help: TYPES.join(', ') },
  targets: { value: 'ID,...', help: 'The ID of each input, or of each output when unbundling' },
  input: { value: 'FILE', help: 'An input; may be repeated' },
  output: { value: 'FILE', help: 'An output; may be repeated' },
  inputs: { value: 'FILE,...', help: 'The older form of --input' },
  outputs: { value: 'FILE,...', help: 'The older form of --output' },
  list: { help: 'Print the IDs in the bundle' },
  unbundle: { help: 'Take the bundle apart' },
  'allow-missing-bundles': { help: 'Write an empty file for a target that the bundle lacks' },
  'hip-openmp-compatible': { help: 'Let HIP and OpenMP entries stand in for each other' },
  'check-input-archive': { help: 'Refuse an archive that has a member with conflicting targets' },
  'bundle-align': { value: 'N', help: 'Start each entry at a multiple of N bytes' },
  compress: { help: 'Compress the bundle with zstd' },
  'compression-level': { value: 'N', help: 'From 1 to 22 (3)' },
  'max-decompressed-size': { value: 'N', help: `Bytes that a bundle may expand to (${DEFAULT_MAX_DECOMPRESSED_SIZE})` },
  version: { help: 'Show the version' },
} as const;

type Options = LlvmOptions<keyof typeof OPTIONS>;

function fail(message: string): never {
  throw new InputError(printable(message));
}

function readNumber(name: string, text: string | undefined, least: number, most: number): number | undefined {
  if (text === undefined) return undefined;
  const value = text.trim() === '' ? Number.NaN : Number(text);
  return Number.isInteger(value) && value >= least && value <= most
    ? value
    : fail(`${name} takes a number from ${least} to ${most}`);
}

const commaSeparated = (options: Options, name: keyof typeof OPTIONS): string[] =>
  options.values(name).flatMap((list) => list.split(','));

function paths(options: Options, name: 'input' | 'output'): string[] {
  const [single, listed] = [options.values(name), commaSeparated(options, `${name}s`)];
  if (single.length > 0 && listed.length > 0)
    fail(`-${name}s and -${name} cannot be used together, use only -${name} instead`);
  return [...single, ...listed];
}

/** Its bundle would be sections of the object, so treating it as plain bytes would be silently wrong. */
function refuseCoff(name: string, contents: ByteSource): void {
  if (formatOf(contents) === 'host-coff') fail(`${name}: COFF objects are not supported`);
}

function entriesOf(name: string, contents: ByteSource, type: string): Entry[] {
  const comment = COMMENTS.get(type);
  if (comment) return textEntries(contents, comment);
  if (type === 'o') refuseCoff(name, contents);
  if (type === 'o' && isElf(peek(contents, 0, 4))) return objectEntries(name, contents);
  return inHashOrder(binaryEntries(contents));
}

/** The entries of a file's bundles, and the first bundle without compression. The first to have an ID supplies it. */
async function open(name: string, file: ByteSource, type: string, options: Options) {
  const limit = readNumber(
    '--max-decompressed-size',
    options.value('max-decompressed-size'),
    0,
    LARGEST_DECOMPRESSED_SIZE,
  );
  try {
    let contents: ByteSource | undefined;
    const entries: Entry[] = [];
    const earlier = new Set<string>();
    let hasRepeats = false;
    for await (const each of bundlesInRow(file, limit)) {
      contents ??= each;
      const own = entriesOf(name, each, type);
      for (const entry of own) {
        if (!earlier.has(entry.id)) entries.push(entry);
        else hasRepeats ||= entry.contents.size > 0;
      }
      for (const { id } of own) earlier.add(id);
    }
    if (hasRepeats && options.has('unbundle')) {
      const cause = "several bundles have the same target, and only the first is read; 'wavesmith extract' reads all";
      process.stderr.write(`clang-offload-bundler: warning: ${printable(name)}: ${cause}\n`);
    }
    return { contents: contents ?? file, entries };
  } catch (error) {
    if (error instanceof InputError) fail(error.message.startsWith(name) ? error.message : `${name}: ${error.message}`);
    throw error;
  }
}

async function openArchive(path: string, options: Options): Promise<BundledMember[]> {
  const archive = openInput(path);
  if (formatOf(archive) !== 'archive') fail(`${inputName(path)}: not an archive`);
  const members: BundledMember[] = [];
  for (const { name, contents: range } of archiveEntries(inputName(path), archive)) {
    const file = range
      ? sliceSource(archive, range.offset, range.size)
      : bytesSource(readInput(resolve(dirname(path), name)));
    const { entries } = await open(`${inputName(path)}(${name})`, file, 'o', options);
    const conflict = options.has('check-input-archive') && findConflict(entries.map(({ id }) => normalId(id)));
    if (conflict) fail(`conflicting TargetIDs ${conflict} found in ${name} of ${inputName(path)}`);
    members.push({ name, entries });
  }
  return members;
}

async function takeApart(
  path: string,
  type: string,
  targets: readonly BundleId[],
  options: Options,
): Promise<ByteSource[]> {
  const how = {
    allowMissing: options.has('allow-missing-bundles'),
    mixesHipAndOpenMp: options.has('hip-openmp-compatible'),
  };
  if (type === 'a') return unbundleArchive(await openArchive(path, options), targets, how);
  const { contents, entries } = await open(inputName(path), openInput(path), type, options);
  return unbundle(contents, entries, targets, how);
}

async function bundle(
  inputs: readonly string[],
  type: string,
  targets: readonly BundleId[],
  options: Options,
): Promise<Uint8Array> {
  if (type === 'a') fail('Archive files are only supported for unbundling');
  checkHosts(targets);
  const conflict = findConflict(targets);
  if (conflict) fail(`Cannot bundle inputs with conflicting targets: ${conflict}`);
  const entries = targets.map((target, index) => ({ id: formatId(target), contents: openInput(inputs[index]) }));
  const host = targets.findIndex(isHost);
  if (type === 'o' && host >= 0) refuseCoff(inputName(inputs[host]), entries[host].contents);
  if (type === 'o' && host >= 0 && isElf(peek(entries[host].contents, 0, 4))) {
    return writeObjectBundle(new ElfFile(inputName(inputs[host]), entries[host].contents), entries);
  }

  const comment = COMMENTS.get(type);
  const alignment = readNumber('--bundle-align', options.value('bundle-align'), 1, 2 ** 30);
  const plain = comment ? writeTextBundle(entries, comment) : writeBundle(entries, alignment);
  const { env } = process;
  if (!(options.value('compress') === undefined ? env.OFFLOAD_BUNDLER_COMPRESS === '1' : options.has('compress')))
    return plain;
  const level = readNumber(
    '--compression-level',
    options.value('compression-level') ?? env.OFFLOAD_BUNDLER_COMPRESSION_LEVEL,
    -22,
    22,
  );
  const version =
    readNumber('COMPRESSED_BUNDLE_FORMAT_VERSION', env.COMPRESSED_BUNDLE_FORMAT_VERSION, 2, 3) === 2 ? 2 : 3;
  return compressBundle(plain, createHash('md5').update(plain).digest(), { method: 'zstd', version }, level);
}

export const run = command('clang-offload-bundler', async (args) => {
  const options = new LlvmOptions(OPTIONS, args);
  if (options.has('help') || options.has('version'))
    return show(
      options.has('help')
        ? options.help(INTRODUCTION)
        : `Wavesmith ${manifest.version} (compatible with LLVM version ${LLVM_VERSION})\n`,
    );
  if (options.inputs.length > 0)
    fail(`unexpected argument '${options.inputs[0]}': name files with --input and --output`);
  const type = options.value('type') ?? fail('for the --type option: must be specified at least once!');
  if (!TYPES.includes(type)) fail(`'${type}': invalid file type specified`);
  const [inputs, outputs] = [paths(options, 'input'), paths(options, 'output')];
  const targets = readTargets(commaSeparated(options, 'targets'));

  if (options.has('list')) {
    if (options.has('unbundle')) fail('-unbundle and -list cannot be used together');
    if (inputs.length !== 1) fail('only one input file supported for -list');
    if (outputs.length + targets.length > 0) fail('-outputs and -targets are invalid for -list');
    const { entries } = await open(inputName(inputs[0]), openInput(inputs[0]), type, options);
    writeOutput(STANDARD_STREAM, utf8Bytes(entries.map(({ id }) => `${printable(id)}\n`).join('')));
  } else if (targets.length === 0) {
    fail('for the --targets option: must be specified at least once!');
  } else if (options.has('unbundle')) {
    if (inputs.length !== 1) fail('only one input file supported in unbundling mode');
    if (outputs.length !== targets.length) fail('number of output files and targets should match in unbundling mode');
    const parts = await takeApart(inputs[0], type, targets, options);
    for (const [index, part] of parts.entries()) writeOutput(outputs[index], readAll(part));
  } else {
    if (outputs.length !== 1) fail('only one output file supported in bundling mode');
    if (inputs.length !== targets.length) fail('number of input files and targets should match in bundling mode');
    writeOutput(outputs[0], await bundle(inputs, type, targets, options));
  }
  return Exit.Success;
});
