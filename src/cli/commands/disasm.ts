import { parseArgs } from 'node:util';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { disassemble } from '../../disasm/disassemble.js';
import { command, Exit, show, UsageError } from '../command.js';
import { STANDARD_STREAM } from '../io/files.js';
import { CHOICE_OPTIONS, choiceHelp, openCodeObject } from '../io/open-input.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';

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
  const { name, bytes } = await openCodeObject(positionals[0], values);
  const { source, diagnostics } = disassemble(name, bytes, { kernel: values.kernel });
  for (const diagnostic of diagnostics) process.stderr.write(formatDiagnostic(diagnostic, name));
  writeOutput(values.output, source);
  return Exit.Success;
});
