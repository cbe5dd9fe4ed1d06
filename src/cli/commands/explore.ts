import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { bytesSource } from '../../core/byte-source.js';
import { InputError } from '../../core/errors.js';
import { command, Exit, show, UsageError } from '../command.js';
import { openInput, readInput, STANDARD_STREAM } from '../io/files.js';
import { readNumber } from '../io/open-input.js';
import { type ServeOptions, serve } from '../io/page-server.js';

const HELP = `usage: wavesmith explore [FILE] [--port N]

Serves a page for writing kernels and for looking into libraries, and prints its address. FILE is opened in it: a
source, or anything that info reads. Only this machine can reach the page, and it runs until Ctrl+C.

  --port N    The port to listen on (any free one)
  -h, --help  Show this text

Example:
  wavesmith explore /opt/rocm/lib/librocrand.so
`;

const OPTIONS = {
  port: { type: 'string', default: '0' },
  help: { type: 'boolean', short: 'h' },
} as const;

const LAST_PORT = 65535;

/** A file is opened anew for each request, so that reloading the page shows a rebuilt one. A pipe is read once. */
function servedFile(path: string): ServeOptions['file'] {
  const name = path === STANDARD_STREAM ? 'stdin' : basename(path);
  if (path !== STANDARD_STREAM && existsSync(path) && statSync(path).isFile()) {
    openInput(path).close();
    return { name, open: () => openInput(path) };
  }
  const contents = bytesSource(readInput(path));
  return { name, open: () => contents };
}

export const run = command('explore', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  if (positionals.length > 1) throw new UsageError('give at most one file');
  const port = readNumber('port', values.port, LAST_PORT);
  const file = positionals.length > 0 ? servedFile(positionals[0]) : undefined;
  const { address } = await serve({ folder: join(__dirname, '../../web'), port, file }).catch((error) => {
    if (error.syscall !== 'listen') throw error;
    throw new InputError(
      `cannot listen on port ${port}: ${error.code === 'EACCES' ? 'permission denied' : 'it is in use'}`,
    );
  });
  show(`${address}\n`);
  if (process.stderr.isTTY) process.stderr.write('Open this address in a browser. Ctrl+C stops the server.\n');
  return Exit.Success;
});
