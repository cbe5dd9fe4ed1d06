/** Adds sections that are not loaded to an ELF file of any machine, or takes them out again. */
import { Sink } from '../core/bytes/sink.js';
import { SectionIndex, SectionType } from './constants.js';
import type { ElfFile, ElfSection } from './file.js';
import type { SectionHeader } from './records.js';
import { writeNullSectionHeader, writeSectionHeader } from './write-records.js';

export interface AddedSection {
  /** A byte string. */
  readonly name: string;
  readonly flags: number;
  readonly contents: Uint8Array;
}

const SECTION_TABLE_OFFSET_AT = 40;
const SECTION_COUNT_AT = 60;

/**
 * Every section that stays keeps its offset and its index, so nothing that refers to one has to change. A removed
 * section that is not among the last is therefore left behind, empty and without a name.
 */
export function editSections(
  file: ElfFile,
  added: readonly AddedSection[],
  isRemoved: (section: ElfSection) => boolean = () => false,
): Uint8Array {
  const { sections, header } = file;
  const names = sections[header.sectionNamesIndex];
  if (!names?.index) return file.fail('has no table of section names');
  const isKept = (section: ElfSection) => section === names || !isRemoved(section);
  const headers: SectionHeader[] = sections
    .slice(0, sections.findLastIndex(isKept) + 1)
    .map((section) => (isKept(section) ? section : { ...section, nameOffset: 0, offset: 0, size: 0 }));
  const ends = [
    ...headers.map(({ type, offset, size }) =>
      type === SectionType.Nobits || type === SectionType.Null ? 0 : offset + size,
    ),
    ...file.segments().map(({ offset, fileSize }) => offset + fileSize),
  ];
  const end = ends.reduce((a, b) => Math.max(a, b), SECTION_COUNT_AT + 4);
  if (end > file.source.size) file.fail('a section or a segment runs past the end of the file');

  const sink = new Sink();
  sink.append(file.source.read(0, end));
  if (added.length > 0) {
    const offset = sink.length;
    sink.append(file.data(names));
    const nameOffsets = added.map(({ name }) => {
      sink.text(`${name}\0`);
      return sink.length - offset - name.length - 1;
    });
    headers[names.index] = { ...names, offset, size: sink.length - offset };
    for (const [index, { flags, contents }] of added.entries()) {
      const place = { nameOffset: nameOffsets[index], offset: sink.length, size: contents.length };
      headers.push({
        ...place,
        type: SectionType.Progbits,
        flags,
        address: 0,
        link: 0,
        info: 0,
        alignment: 1,
        entrySize: 0,
      });
      sink.append(contents);
    }
  }

  sink.align(8);
  const tableOffset = sink.length;
  writeNullSectionHeader(sink, { ...header, sectionCount: headers.length });
  for (const each of headers.slice(1)) writeSectionHeader(sink, each);
  const view = new DataView(sink.bytes.buffer);
  view.setBigUint64(SECTION_TABLE_OFFSET_AT, BigInt(tableOffset), true);
  view.setUint16(SECTION_COUNT_AT, headers.length < SectionIndex.LoReserve ? headers.length : 0, true);
  return sink.view();
}
