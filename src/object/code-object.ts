/** Reads the notes and the target of a code object. */
import { overlapTooMuch } from '../core/bytes/byte-source.js';
import { InputError } from '../core/errors.js';
import { SectionType } from '../elf/constants.js';
import type { ElfFile } from '../elf/file.js';
import { MACH_MASK, targetOfElf } from '../target/elf-identity.js';
import { makeTarget, type Target } from '../target/target.js';
import { processorOfV2Isa } from '../target/target-id.js';
import { decodeIsaNote, decodeNotes, isNote, NOTE_KINDS, type Note } from './notes.js';

/** Runs `read`, and puts the file's name in front of the message of any input error. */
export function withFileName<T>(file: ElfFile, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError && !error.message.startsWith(file.name)) file.fail(error.message);
    throw error;
  }
}

export function notesOf(file: ElfFile): Note[] {
  const sections = file.sections.filter(({ type }) => type === SectionType.Note);
  if (overlapTooMuch(file.source, sections)) file.fail('the note sections overlap');
  return sections.flatMap((section) =>
    withFileName(file, () => decodeNotes(file.data(section), section.alignment === 8 ? 8 : undefined)),
  );
}

/** The target in the ELF header, or in the ISA note where an early code object has none there. */
export function targetOfCodeObject(file: ElfFile): Target {
  return withFileName(file, () => {
    const target = targetOfElf(file.header);
    if ((file.header.flags & MACH_MASK) !== 0) return target;
    const note = notesOf(file).find((each) => isNote(each, NOTE_KINDS.NT_AMD_HSA_ISA_VERSION));
    const isa = note && decodeIsaNote(note.description);
    if (!isa?.major) return target;
    const { triple, codeObjectVersion } = target;
    return { ...makeTarget({ mcpu: processorOfV2Isa(isa), codeObjectVersion }), triple };
  });
}
