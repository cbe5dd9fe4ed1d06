/** The options that the commands which link share. */
import { dirname, isAbsolute, join } from 'node:path';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { LinkInput, LinkOptions } from '../../link/link.js';
import { readIfPresent, readInput } from '../io/files.js';

/** Linked files are executable, as every linker makes them. */
export const LINKED_FILE_MODE = 0o777;

/** `-lm` is libm.a in one of the folders, and `-l:name` is that very name. */
export function readLibrary(library: string, folders: readonly string[]): LinkInput {
  const file = library.startsWith(':') ? library.slice(1) : `lib${library}.a`;
  for (const folder of folders) {
    const name = join(folder, file);
    const bytes = readIfPresent(name);
    if (bytes) return { name, bytes };
  }
  throw new InputError(printable(`no folder given with -L has ${file}, which -l${library} asks for`));
}

/** Reads the members of thin archives, and adds their paths to `found`. */
export const memberReader =
  (found: Set<string>) =>
  (archive: string, member: string): Uint8Array => {
    const path = isAbsolute(member) ? member : join(dirname(archive), member);
    found.add(path);
    return readInput(path);
  };

/** The options by which the linker reaches the file system and the terminal. The files that it reads go in `found`. */
export const hostOptions = (
  commandName: string,
  found = new Set<string>(),
): Required<Pick<LinkOptions, 'readMember' | 'warn'>> => ({
  readMember: memberReader(found),
  warn: (message) => process.stderr.write(`${commandName}: warning: ${message}\n`),
});
