import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { hasPrefix } from '../../core/text/text.js';
import { archiveMembers, isArchive } from '../../elf/archive.js';
import { isElf } from '../../elf/file.js';
import type { LinkInput, LinkOptions } from '../options.js';
import { ObjectFile } from './object-file.js';

const BITCODE_MAGIC = 'BC\xc0\xde';

function fail(name: string, cause: string): never {
  throw new InputError(printable(`${name}: ${cause}`));
}

function readObject(name: string, bytes: Uint8Array, lazy: boolean): ObjectFile {
  if (hasPrefix(bytes, BITCODE_MAGIC)) fail(name, 'LLVM bitcode cannot be linked: compile it to an object first');
  return new ObjectFile(name, bytes, lazy);
}

/** Every object and archive member, in order. An archive's symbol index is not needed, and not trusted. */
export function readInputs(inputs: readonly LinkInput[], { readMember, warn }: LinkOptions): ObjectFile[] {
  const files: ObjectFile[] = [];
  for (const input of inputs) {
    if (!isArchive(input.bytes)) {
      files.push(readObject(input.name, input.bytes, false));
      continue;
    }
    for (const member of archiveMembers(input.name, input.bytes)) {
      const name = `${input.name}(${member.name})`;
      const bytes =
        member.bytes ?? readMember?.(input.name, member.name) ?? fail(name, 'a thin archive needs `readMember`');
      const isCode = isElf(bytes) || hasPrefix(bytes, BITCODE_MAGIC);
      if (isCode || input.wholeArchive) files.push(readObject(name, bytes, !input.wholeArchive));
      else warn?.(printable(`${name}: skipped, since it is not an object`));
    }
  }
  if (files.length === 0) throw new InputError('no objects to link');
  return files;
}
