import { parseArgs } from 'node:util';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { prepareDisassembly } from '../../disasm/disassemble.js';
import { command, Exit, show, UsageError } from '../command.js';
import { openInput, STANDARD_STREAM } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp, chooseCodeObject } from '../io/open-input.js';
import { refuseToOverwrite, writeRuns } from '../io/write-output.js';

const HELP = `usage: wavesmith disasm FILE [-o OUT] [OPTIONS]

Disassembles a code object into a source that rebuilds to the same code. Addresses become symbols, so that you can edit
it. FILE may also be a relocatable object, an archive, an offload bundle or a host binary.

  -o, --output OUT           Write to OUT, and not to standard output
  --kernel NAME              Only this kernel, with the functions and data that it needs
${choiceHelp(29)}
  -h, --help                 Show this text

Example:
  wavesmith disasm librocrand.so --gpu gfx1030 -o rocrand.s
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  output: { type: 'string', short: 'o', default: STANDARD_STREAM },
  kernel: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

export const run = command('disasm', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  if (positionals.length !== 1) throw new UsageError('name one input file');
  refuseToOverwrite(values.output, positionals);
  const file = openInput(positionals[0]);
  try {
    const { name, contents } = await chooseCodeObject(positionals[0], file, values);
    const { writer, diagnostics } = prepareDisassembly(name, contents, { kernel: values.kernel });
    for (const diagnostic of diagnostics) process.stderr.write(formatDiagnostic(diagnostic, name));
    // Standard output may hold on to what it is given, so it cannot take chunks that share a buffer.
    writeRuns(values.output, values.output === STANDARD_STREAM ? [writer.write()] : writer.chunks());
  } finally {
    file.close();
  }
  return Exit.Success;
});
