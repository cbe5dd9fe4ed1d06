import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { bytesSource } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { command, Exit, show, UsageError } from '../command.js';
import { type ServeOptions, serve } from '../explore/page-server.js';
import { ServedSource } from '../explore/served-source.js';
import { openInput, readInput, STANDARD_STREAM } from '../io/files.js';
import { readNumber } from '../io/open-input.js';

/** A browser keeps a page's storage by its port, so the documents are found again only on the same one. */
const USUAL_PORT = 9283;
/** While the usual port is taken, the next ones are tried in order, so a second server has a usual port too. */
const PORTS = [...Array.from({ length: 10 }, (_, i) => USUAL_PORT + i), 0];

const HELP = `usage: wavesmith explore [FILE] [--port N]

Serves a web page for writing, running and debugging kernels and for browsing libraries, and prints its address. FILE
is a source, which the page can save back, or any file that info reads. Only this machine can reach the page. The
server runs until you press Ctrl+C.

  --port N    The port to listen on, or 0 for any. The browser keeps documents for each port (${USUAL_PORT})
  -h, --help  Show this text

Example:
  wavesmith explore /opt/rocm/lib/librocrand.so
`;

const OPTIONS = {
  port: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

const LAST_PORT = 65535;

/** A file is opened anew for each request, so that reloading the page shows a rebuilt one. A pipe is read once. */
function servedFile(path: string): ServeOptions['file'] {
  const name = path === STANDARD_STREAM ? 'stdin' : basename(path);
  if (path !== STANDARD_STREAM && existsSync(path) && statSync(path).isFile()) {
    openInput(path).close();
    return { name, open: () => openInput(path), source: new ServedSource(path) };
  }
  const contents = bytesSource(readInput(path));
  return { name, open: () => contents };
}

async function serveOnFirstFree([port, ...others]: readonly number[], file: ServeOptions['file']): Promise<URL> {
  try {
    return new URL((await serve({ folder: join(__dirname, '../../web'), port, file })).address);
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen') throw error;
    if (others.length > 0) return serveOnFirstFree(others, file);
    throw new InputError(`cannot listen on port ${port}: ${code === 'EACCES' ? 'permission denied' : 'it is in use'}`);
  }
}

export const run = command('explore', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  if (positionals.length > 1) throw new UsageError('give at most one file');
  const ports = values.port === undefined ? PORTS : [readNumber('port', values.port, LAST_PORT)];
  const file = positionals.length > 0 ? servedFile(positionals[0]) : undefined;
  const address = await serveOnFirstFree(ports, file);
  show(`${address}\n`);
  if (ports === PORTS && address.port !== `${USUAL_PORT}`) {
    process.stderr.write(
      `Port ${USUAL_PORT} is in use, so this page has documents of its own, apart from the usual ones.\n`,
    );
  }
  if (process.stderr.isTTY) process.stderr.write('Open this address in a browser. Ctrl+C stops the server.\n');
  return Exit.Success;
});
