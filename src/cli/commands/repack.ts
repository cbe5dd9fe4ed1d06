import { parseArgs } from 'node:util';
import { gpuOf, spliceKernels } from '../../api/binaries/repack.js';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { ElfFile } from '../../elf/file.js';
import { splicedRuns } from '../../object/containers/replace.js';
import { command, Exit, show, UsageError } from '../command.js';
import { inputName, openInput, permissionsOf, readInput, STANDARD_STREAM } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp, openCodeObject } from '../io/open-input.js';
import { refuseToOverwrite, writeRuns } from '../io/write-output.js';

const HELP = `usage: wavesmith repack CONTAINER CODE_OBJECT -o OUT [OPTIONS]

Writes a copy of an offload bundle, a host binary, an archive or a code object in which the kernels of CODE_OBJECT
replace those of the same names for its GPU. The other kernels stay. Nothing else in a host binary moves: if the new
code does not fit, nothing is written.

  -o, --output OUT           The new container
  --drop-kernels             Replace the whole code object, and drop the kernels that CODE_OBJECT lacks
${choiceHelp(29)}
  -h, --help                 Show this text

Example:
  wavesmith repack librocrand.so tuned.hsaco -o librocrand-tuned.so
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  output: { type: 'string', short: 'o' },
  'drop-kernels': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

export const run = command('repack', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  const { output } = values;
  const [path, codePath] = positionals;
  if (positionals.length !== 2) throw new UsageError('name a container and a code object');
  if (path === STANDARD_STREAM) throw new UsageError('the container must be a file');
  if (!output) throw new UsageError('no output file: name one with -o');
  refuseToOverwrite(output, positionals);

  const code = new ElfFile(inputName(codePath), readInput(codePath));
  const member = await openCodeObject(path, values.gpu || values.member ? values : { ...values, gpu: [gpuOf(code)] });
  const container = openInput(path);
  try {
    const { splice, diagnostics } = await spliceKernels(container, member, code, values['drop-kernels']);
    for (const diagnostic of diagnostics) process.stderr.write(formatDiagnostic(diagnostic, code.name));
    writeRuns(output, splicedRuns(container, splice), permissionsOf(path));
  } finally {
    container.close();
  }
  return Exit.Success;
});
