import { parseArgs } from 'node:util';
import { Builder } from '../../api/build/builder.js';
import type { LinkOptions } from '../../link/options.js';
import { command, Exit, show, UsageError } from '../command.js';
import { inputName, readInput } from '../io/files.js';
import { expandResponseFiles } from '../io/response-files.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { readIgnored } from '../options/check.js';
import { report } from '../options/limits.js';
import { hostOptions, LINKED_FILE_MODE, readLibrary } from '../options/link.js';

const HELP = `usage: wavesmith link FILE... -o OUT

Links objects and archives into a loadable code object, with one metadata note that lists all their kernels.
@FILE reads arguments from FILE.

  -o, --output OUT        Where to write the code object
  -l, --library NAME      Also link the archive libNAME.a
  -L, --library-path DIR  Look for archives in DIR
  -u, --undefined SYMBOL  Take SYMBOL from an archive even if nothing refers to it
  --whole-archive         Take every member of every archive
  --allow-undefined       Leave undefined symbols for the loader to define
  --symbolic              Bind references to this code object's own definitions
  --gc-sections           Drop sections that are unreachable from the exported symbols
  --strip-debug           Leave out debug information
  -s, --strip-all         Leave out the symbol table too
  --ignore register-count Link even if a function of one object needs more registers than its caller in another has
  -h, --help              Show this text

Example:
  wavesmith link gemm.o reduce.o helpers.a -o kernels.hsaco
`;

const OPTIONS = {
  output: { type: 'string', short: 'o' },
  library: { type: 'string', short: 'l', multiple: true },
  'library-path': { type: 'string', short: 'L', multiple: true },
  undefined: { type: 'string', short: 'u', multiple: true },
  'whole-archive': { type: 'boolean' },
  'allow-undefined': { type: 'boolean', default: false },
  symbolic: { type: 'boolean' },
  'gc-sections': { type: 'boolean' },
  'strip-debug': { type: 'boolean' },
  'strip-all': { type: 'boolean', short: 's' },
  ignore: { type: 'string', multiple: true },
  help: { type: 'boolean', short: 'h' },
} as const;

export const run = command('link', (args) => {
  const found = new Set<string>();
  const { values, positionals } = parseArgs({
    args: expandResponseFiles(args, found),
    options: OPTIONS,
    allowPositionals: true,
  });
  if (values.help) return show(HELP);
  const { output, library: libraries = [], 'library-path': folders = [] } = values;
  if (positionals.length + libraries.length === 0) throw new UsageError('no input files');
  if (output === undefined) throw new UsageError('no output file: name one with -o');

  const inputs = [
    ...positionals.map((path) => ({ name: inputName(path), bytes: readInput(path) })),
    ...libraries.map((library) => readLibrary(library, folders)),
  ].map((input) => ({ ...input, wholeArchive: values['whole-archive'] }));
  refuseToOverwrite(output, [...positionals, ...inputs.slice(positionals.length).map(({ name }) => name)]);
  const builder = new Builder({ checking: 'calls', ignore: readIgnored(values.ignore) });
  const options: LinkOptions = {
    ...hostOptions('link', found),
    required: values.undefined,
    allowUndefined: values['allow-undefined'],
    symbolic: values.symbolic ? 'all' : undefined,
    gcSections: values['gc-sections'],
    strip: values['strip-all'] ? 'all' : values['strip-debug'] ? 'debug' : undefined,
  };
  const codeObject = builder.attempt(() => builder.link(output, inputs, options));
  report(builder.diagnostics, 'link');
  if (!codeObject) return Exit.BadInput;
  refuseToOverwrite(output, found);
  writeOutput(output, codeObject, LINKED_FILE_MODE);
  return Exit.Success;
});
