/** Reads `ar` archives in the GNU, BSD, COFF and GNU thin formats, and writes the first. */
import { type ByteSource, bytesSource, peek } from '../core/bytes/byte-source.js';
import { Sink } from '../core/bytes/sink.js';
import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { byteString, byteStringBytes, hasPrefix, readable, utf8Bytes } from '../core/text/text.js';

const MAGIC = '!<arch>\n';
const THIN_MAGIC = '!<thin>\n';
const HEADER_SIZE = 60;
const LONG_NAMES = '//';
const INDEXES = ['/', '/SYM64/', '/<ECSYMBOLS>/', '/<HYBRIDMAP>/', '/<XFGHASHMAP>/'];
const BSD_INDEX = '__.SYMDEF';

export interface ArchiveEntry {
  readonly name: string;
  /** Of the member's header. */
  readonly offset: number;
  /** Undefined in a thin archive, where `name` is a path from the archive's folder. */
  readonly contents: { readonly offset: number; readonly size: number } | undefined;
}

export interface ArchiveMember extends Omit<ArchiveEntry, 'contents'> {
  /** Not a copy. Undefined in a thin archive. */
  readonly bytes: Uint8Array | undefined;
}

export const isArchive = (bytes: Uint8Array): boolean => hasPrefix(bytes, MAGIC) || hasPrefix(bytes, THIN_MAGIC);

/** The members in order, without the symbol index. Those before a damaged one are yielded before it throws. */
export function* archiveEntries(archiveName: string, archive: ByteSource): Generator<ArchiveEntry> {
  const thin = hasPrefix(peek(archive, 0, THIN_MAGIC.length), THIN_MAGIC);
  let longNames = '';
  let offset = MAGIC.length;

  function fail(cause: string): never {
    throw new InputError(printable(`${archiveName}: the member at offset ${offset} ${cause}`));
  }

  function longName(at: number): string {
    // GNU ends a name with a slash and a line feed, and COFF with a NUL.
    const ending = /\/\n|\0/g;
    ending.lastIndex = at;
    return longNames.slice(at, ending.exec(longNames)?.index ?? fail('has a name outside the table of long names'));
  }

  while (offset < archive.size) {
    const start = offset + HEADER_SIZE;
    if (start > archive.size) fail('has a truncated header');
    const header =
      /^(.{16}).{32}(\d+) *`\n$/s.exec(byteString(archive.read(offset, HEADER_SIZE))) ?? fail('has a damaged header');
    let name = header[1].trimEnd();
    const isTable = name === LONG_NAMES || INDEXES.includes(name);
    const size = thin && !isTable ? 0 : Number(header[2]);
    if (start + size > archive.size) fail(`(${size} bytes) runs past the end of the file`);
    let contents = { offset: start, size };

    if (name === LONG_NAMES) {
      longNames = byteString(archive.read(start, size));
    } else if (/^\/\d+$/.test(name)) {
      name = longName(Number(name.slice(1)));
    } else if (/^#1\/\d+$/.test(name)) {
      // BSD puts a long name before the contents, padded with NULs.
      const length = Number(name.slice(3));
      if (length > size) fail('has a name longer than itself');
      name = byteString(archive.read(start, length)).split('\0', 1)[0];
      contents = { offset: start + length, size: size - length };
    } else {
      name = name.replace(/\/$/, '');
    }

    if (!isTable && !name.startsWith(BSD_INDEX))
      yield { name: readable(name), offset, contents: thin ? undefined : contents };
    offset = start + size + (size % 2);
  }
}

/** `archiveEntries` for an archive in memory. */
export function* archiveMembers(archiveName: string, archive: Uint8Array): Generator<ArchiveMember> {
  const source = bytesSource(archive);
  for (const { name, offset, contents } of archiveEntries(archiveName, source)) {
    yield { name, offset, bytes: contents && source.read(contents.offset, contents.size) };
  }
}

/** An archive in the GNU format, without a symbol index. Every name goes in the table of long names. */
export function writeArchive(members: readonly { name: string; bytes: Uint8Array }[]): Uint8Array {
  const sink = new Sink();
  function write(name: string, attributes: string, bytes: Uint8Array): void {
    sink.text(`${name.padEnd(16)}${attributes.padEnd(32)}${String(bytes.length).padEnd(10)}\`\n`);
    sink.append(bytes);
    if (bytes.length % 2 === 1) sink.text('\n');
  }
  sink.text(MAGIC);
  const names = members.map(({ name }) => byteString(utf8Bytes(`${name}/\n`)));
  const table = names.join('');
  if (table !== '') write(LONG_NAMES, '', byteStringBytes(table.length % 2 === 1 ? `${table}\n` : table));
  let nameOffset = 0;
  for (const [index, { bytes }] of members.entries()) {
    // The date, the owner, the group and the mode.
    write(`/${nameOffset}`, '0           0     0     644', bytes);
    nameOffset += names[index].length;
  }
  return sink.view();
}
