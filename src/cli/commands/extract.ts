import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { readAll } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { memberFileName } from '../../object/containers/file-name.js';
import { command, Exit, show, UsageError } from '../command.js';
import { STANDARD_STREAM } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp, openMembers } from '../io/open-input.js';
import { deliverSignals } from '../io/signals.js';
import { Progress, print } from '../io/terminal.js';
import { makeDirectory, refuseToOverwrite, writeOutput } from '../io/write-output.js';

const HELP = `usage: wavesmith extract FILE --out-dir DIR

Writes each code object of an archive, an offload bundle or a host binary to DIR/FILE.MEMBER.GPU.hsaco, and prints
the paths. One that is not linked ends in .o, LLVM bitcode in .bc, and SPIR-V in .spv.

  --out-dir DIR              The folder to write to. It is made if it is missing
${choiceHelp(29)}
  -h, --help                 Show this text

Example:
  wavesmith extract librocrand.so --gpu gfx90a --out-dir kernels
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  'out-dir': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

export const run = command('extract', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  const folder = values['out-dir'];
  if (positionals.length !== 1) throw new UsageError('name one input file');
  if (!folder) throw new UsageError('no output folder: name one with --out-dir');

  const [path] = positionals;
  const stem = path === STANDARD_STREAM ? 'stdin' : basename(path);
  const progress = new Progress();
  const written: string[] = [];
  let status = Exit.Success;
  try {
    for await (const found of openMembers(path, values, (fraction) => progress.update(path, fraction))) {
      if (found.kind === 'damage') {
        progress.clear();
        process.stderr.write(`extract: error: ${found.message}\n`);
        status = Exit.BadInput;
        continue;
      }
      const output = join(folder, memberFileName(stem, found));
      makeDirectory(folder);
      refuseToOverwrite(output, [path]);
      writeOutput(output, readAll(found.contents));
      await deliverSignals();
      written.push(`${printable(output)}\n`);
    }
  } finally {
    progress.clear();
    // Printed last, so that a reader that closes the pipe cannot stop the work halfway.
    process.exitCode = status;
    await print(written.join(''));
  }
  return status;
});
