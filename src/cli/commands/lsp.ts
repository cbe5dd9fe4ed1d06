import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { serve } from '../../lsp/server.js';
import { command, Exit, show } from '../command.js';

const HELP = `usage: wavesmith lsp [--stdio]

A language server for assembly, which an editor starts. It communicates over standard input and output, and ends
with the editor. docs/editors.md has its settings, and the set-up for Neovim and Helix.

  --stdio                Has no effect; accepted because many editors pass it
  --clientProcessId N    End when this process has ended
  -h, --help             Show this text

Example:
  wavesmith lsp --stdio
`;

const OPTIONS = {
  stdio: { type: 'boolean' },
  // The protocol's library reads this one from the command line itself.
  clientProcessId: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

export const run = command('lsp', (args) => {
  if (parseArgs({ args, options: OPTIONS }).values.help) return show(HELP);
  serve(join(__dirname, '../../lsp/worker.cjs'));
  return Exit.Success;
});
