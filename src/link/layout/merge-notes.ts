import { SectionType } from '../../elf/constants.js';
import { mergeMetadata } from '../../object/metadata/merge.js';
import { NOTE_SECTION } from '../../object/notes.js';
import type { LinkContext } from '../context.js';
import { InputSection } from '../input/input-section.js';

/** A loader reads only the first metadata note, so the first object's section gets one that lists every kernel. */
export function mergeNotes({ chunks }: LinkContext): void {
  const sections = chunks
    .filter((chunk) => chunk instanceof InputSection)
    .filter(({ type, name }) => type === SectionType.Note && name === NOTE_SECTION);
  if (sections.length < 2) return;
  const merged = mergeMetadata(sections.map(({ file, data }) => ({ file: file.name, bytes: data })));
  for (const section of sections) {
    if (section.relocations.length > 0) section.fail('has relocations, so its metadata cannot be merged');
    section.data = section === sections[0] ? merged : new Uint8Array();
    section.size = section.data.length;
  }
}
