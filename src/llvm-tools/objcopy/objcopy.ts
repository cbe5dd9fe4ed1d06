/** Takes raw bytes out of an ELF file. */
import { readable, utf8ByteString } from '../../core/text/text.js';
import { SectionFlag, SectionType, SegmentType } from '../../elf/constants.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import { globPattern } from '../glob.js';

const LARGEST_IMAGE = 2 ** 31;

/** The first section of that name. */
export function sectionContents(file: ElfFile, name: string): Uint8Array {
  const wanted = utf8ByteString(name);
  const section = file.sections.find((each) => each.name === wanted) ?? file.fail(`section '${name}' not found`);
  if (section.type === SectionType.Nobits) file.fail(`cannot dump section '${name}': it has no contents`);
  return file.data(section);
}

/** Whether a section's name matches one of the globs, and none of those that start with `!`. */
export function sectionMatcher(globs: readonly string[]): (section: ElfSection) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(globPattern);
  const excepted = globs.filter((glob) => glob.startsWith('!')).map((glob) => globPattern(glob.slice(1)));
  return ({ name }) => {
    const matches = (pattern: RegExp) => pattern.test(readable(name));
    return wanted.some(matches) && !excepted.some(matches);
  };
}

/** The loaded sections at their physical addresses, from the first byte of them to the last, with zeros between. */
export function memoryImage(file: ElfFile, isKept: (section: ElfSection) => boolean): Uint8Array {
  const segments = file.segments().filter(({ type }) => type === SegmentType.Load);
  function addressOf({ offset, size, address }: ElfSection): number {
    const segment = segments.find((each) => each.offset <= offset && offset + size <= each.offset + each.fileSize);
    return segment ? segment.physicalAddress + (offset - segment.offset) : Number(address);
  }
  const parts = file.sections
    .filter(({ flags, type, size }) => flags & SectionFlag.Alloc && type !== SectionType.Nobits && size > 0)
    .filter(isKept)
    // The sections of an object all have the address 0, and the last in the file then lies on top.
    .toSorted((a, b) => a.offset - b.offset)
    .map((section) => ({ address: addressOf(section), bytes: file.data(section) }));
  const start = parts.reduce((least, { address }) => Math.min(least, address), Number.POSITIVE_INFINITY);
  const size = parts.reduce((most, { address, bytes }) => Math.max(most, address - start + bytes.length), 0);
  if (size > LARGEST_IMAGE) file.fail(`its sections span ${size} bytes of memory, and the limit is 2 GiB`);
  const image = new Uint8Array(size);
  for (const { address, bytes } of parts) image.set(bytes, address - start);
  return image;
}
