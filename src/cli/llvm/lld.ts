/** A link that the flags of ld.lld describe. */
import { InputError } from '../../core/errors.js';
import { type LinkInput, link } from '../../link/link.js';
import { inLldWords, rewordingErrors } from '../../llvm-tools/lld/messages.js';
import { localSymbols } from '../../llvm-tools/lld/symbol-scopes.js';
import { readVersionScript } from '../../llvm-tools/lld/version-script.js';
import { inputName, readInput } from '../io/files.js';
import { expandResponseFiles } from '../io/response-files.js';
import { hostOptions, readLibrary } from '../options/link.js';
import { LLD_OPTIONS, regularSpelling, type Settings } from '../options/lld.js';
import { LlvmOptions } from '../options/llvm.js';

/** The options that shape a finished file, and so can't apply to a partial link. */
const FINAL_ONLY = ['shared', 'pie', 'gc-sections', 'strip-all', 'discard-all', 'discard-locals', 'export-dynamic'];
const CONFLICTS = [['shared', 'pie'], ...FINAL_ONLY.map((name) => ['relocatable', name])];

function refuseWarning(message: string): never {
  throw new InputError(message);
}

/** `found` collects the files that are read besides the inputs, here and in `linkAsLld`. */
export const readLldOptions = (args: readonly string[], found: Set<string>): LlvmOptions<string> =>
  new LlvmOptions(LLD_OPTIONS, expandResponseFiles(args, found).map(regularSpelling));

export const linkAsLld = (
  options: LlvmOptions<string>,
  commandName: string,
  found: Set<string>,
  read = readInput,
): Uint8Array => rewordingErrors(() => linkInputs(options, hostOptions(commandName, found), found, read));

function linkInputs(
  options: LlvmOptions<string>,
  host: Settings,
  found: Set<string>,
  read: typeof readInput,
): Uint8Array {
  for (const [first, second] of CONFLICTS) {
    if (options.has(first) && options.has(second)) {
      throw new InputError(`-${first} and -${second} may not be used together`);
    }
  }

  const settings: Settings = { ...host, kind: 'executable', required: options.values('undefined') };
  const folders = options.values('library-path');
  const inputs: LinkInput[] = [];
  for (const { name, value } of options.sequence) {
    const { wholeArchive } = settings;
    if (name === undefined) {
      inputs.push({ name: inputName(value), bytes: read(value), wholeArchive });
    } else if (name === 'library') {
      const library = readLibrary(value, folders);
      found.add(library.name);
      inputs.push({ ...library, wholeArchive });
    } else {
      const { sets, value: takesValue } = LLD_OPTIONS[name] ?? {};
      if (!takesValue && value !== 'true') throw new InputError(`'--${name}' takes no value`);
      Object.assign(settings, typeof sets === 'function' ? sets(value) : sets);
    }
  }
  if (inputs.length === 0) throw new InputError('no input files');
  if (settings.kind === 'relocatable' && settings.buildId) throw new InputError('-r cannot add a build ID');
  if (options.has('strip-all')) settings.strip = 'all';
  const warn = settings.fatalWarnings ? refuseWarning : (message: string) => host.warn?.(inLldWords(message));
  const patterns = options.values('version-script').flatMap((path) => {
    found.add(path);
    return readVersionScript(path, readInput(path));
  });
  if (patterns.length > 0) {
    const allowsUndefined = settings.undefinedVersion === true;
    settings.chooseLocal = (names) => localSymbols(patterns, names, { allowsUndefined, warn });
  }
  return link(inputs, { ...settings, warn });
}
