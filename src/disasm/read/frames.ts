/** A linked `.eh_frame` has lost the relocations by which each record names its code. */
import type { Names } from '../write/names.js';
import type { Program } from './program.js';
import type { SourceSection } from './section.js';

export const FRAME_SECTION = '.eh_frame';
const TERMINATOR_SIZE = 4;
/** A record's length, the distance back to its CIE, then in an FDE the code's distance and its size. */
const [CIE_POINTER, CODE_START, CODE_SIZE, FDE_HEADER] = [4, 8, 12, 16];

export function resolveFrames(program: Program, names: Names, section: SourceSection): void {
  const { view, bytes } = section;
  let at = 0;
  for (; at + FDE_HEADER <= bytes.length && view.getUint32(at, true) !== 0; at += 4 + view.getUint32(at, true)) {
    if (view.getUint32(at + CIE_POINTER, true) === 0) continue;
    const start = program.follow({ section, offset: at + CODE_START }, view.getInt32(at + CODE_START, true));
    const end = start && { section: start.section, offset: start.offset + view.getUint32(at + CODE_SIZE, true) };
    if (!start || !end || end.offset > end.section.size) {
      program.warnInexact(`the record at .eh_frame+${at} describes no code`);
      continue;
    }
    const name = names.local(start);
    section.references.set(at + CODE_START, { size: 4, asData: `${name}-.`, asOperand: undefined });
    section.references.set(at + CODE_SIZE, { size: 4, asData: `${names.anchor(end)}-(${name})`, asOperand: undefined });
  }
  // The linker adds it.
  if (at + TERMINATOR_SIZE === section.size) section.size = at;
}
