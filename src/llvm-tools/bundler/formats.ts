/** A bundle's three forms: binary, text between comments, and sections of the host's object. */
import { type ByteSource, bytesSource, readAll, sliceSource } from '../../core/bytes/byte-source.js';
import { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { byteString, readable, utf8Bytes } from '../../core/text/text.js';
import { SectionFlag } from '../../elf/constants.js';
import { editSections } from '../../elf/edit-sections.js';
import { ElfFile } from '../../elf/file.js';
import { BUNDLE_MAGIC, bundleSize, readBundleTable } from '../../object/containers/bundle.js';
import { decompressBundle } from '../../object/containers/compressed-bundle.js';
import { formatOf, nextContainer } from '../../object/containers/formats.js';
import { elfDeviceSections } from '../../object/containers/host.js';

export interface Entry {
  readonly id: string;
  readonly contents: ByteSource;
}

/** The file types that are text, and what starts a comment in each. */
export const COMMENTS: ReadonlyMap<string, string> = new Map(
  Object.entries({ i: '//', ii: '//', cui: '//', hipi: '//', d: '#', ll: ';', s: '#' }),
);

const marker = (comment: string, which: 'START' | 'END'): string => `\n${comment} ${BUNDLE_MAGIC}__${which}__ `;

export function writeTextBundle(entries: readonly Entry[], comment: string): Uint8Array {
  const sink = new Sink();
  for (const { id, contents } of entries) {
    sink.append(utf8Bytes(`${marker(comment, 'START')}${id}\n`));
    sink.append(readAll(contents));
    sink.append(utf8Bytes(`${marker(comment, 'END')}${id}\n`));
  }
  return sink.view();
}

/** A JavaScript string holds a little more than this. */
const LONGEST_TEXT = 500e6;

export function textEntries(source: ByteSource, comment: string): Entry[] {
  if (source.size > LONGEST_TEXT) throw new InputError(`a bundle of text may have ${LONGEST_TEXT} bytes at most`);
  const text = byteString(readAll(source));
  const [opening, closing] = [marker(comment, 'START'), marker(comment, 'END')];
  const entries: Entry[] = [];
  for (let at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, at)) {
    const start = text.indexOf('\n', at + 1) + 1;
    const end = start > 0 ? text.indexOf(closing, start) : -1;
    if (end < 0) throw new InputError(`the entry at offset ${at} has no end marker`);
    entries.push({
      id: readable(text.slice(at + opening.length, start - 1)),
      contents: sliceSource(source, start, end - start),
    });
    at = end + 1;
  }
  return entries;
}

function checkedEntry(source: ByteSource, id: string, offset: number, size: number): Entry {
  if (offset + size > source.size)
    throw new InputError(`the entry ${id} (${size} bytes at offset ${offset}) runs past the end`);
  return { id, contents: sliceSource(source, offset, size) };
}

/** None if `source` is no bundle. */
export const binaryEntries = (source: ByteSource): Entry[] =>
  formatOf(source) === 'bundle'
    ? readBundleTable(source).entries.map(({ id, offset, size }) => checkedEntry(source, id, offset, size))
    : [];

/** The bundles that lie one after another in a file, as in `.hip_fatbin`, each without its compression. */
export async function* bundlesInRow(file: ByteSource, limit: number | undefined): AsyncGenerator<ByteSource> {
  for (let at = 0; at < file.size; ) {
    const rest = sliceSource(file, at, file.size - at);
    const format = formatOf(rest);
    if (format === 'compressed-bundle') {
      const { bytes, compressedSize } = await decompressBundle(rest, limit);
      yield bytesSource(bytes);
      at = nextContainer(file, at + compressedSize);
    } else {
      yield rest;
      at = format === 'bundle' ? nextContainer(file, at + bundleSize(rest)) : file.size;
    }
  }
}

const isHostId = (id: string): boolean => id.startsWith('host-');

/** The host's own entry is one zero byte, which stands for the rest of the object. */
export function writeObjectBundle(host: ElfFile, entries: readonly Entry[]): Uint8Array {
  const sections = entries.map(({ id, contents }) => ({
    name: BUNDLE_MAGIC + byteString(utf8Bytes(id)),
    flags: SectionFlag.Exclude,
    contents: isHostId(id) ? new Uint8Array(1) : readAll(contents),
  }));
  return editSections(host, sections);
}

export function objectEntries(name: string, source: ByteSource): Entry[] {
  const file = new ElfFile(name, source);
  const hostPart = () => bytesSource(editSections(file, [], (section) => section.name.startsWith(BUNDLE_MAGIC)));
  return elfDeviceSections(file).flatMap(({ bundleId: id, offset, size }): Entry | [] => {
    if (id === undefined) return [];
    if (!isHostId(id) || size !== 1) return checkedEntry(source, id, offset, size);
    return {
      id,
      get contents() {
        return hostPart();
      },
    };
  });
}
