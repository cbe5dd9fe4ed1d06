/** What the commands that link have in common. */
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

/** Where a thin archive's member is. */
export const memberPath = (archive: string, member: string): string =>
  isAbsolute(member) ? member : join(dirname(archive), member);

/** The options by which the linker reaches the file system and the terminal. */
export const hostOptions = (commandName: string): LinkOptions => ({
  readMember: (archive, member) => readInput(memberPath(archive, member)),
  warn: (message) => process.stderr.write(`${commandName}: warning: ${message}\n`),
});
