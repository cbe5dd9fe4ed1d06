import { SectionFlag } from '../../elf/constants.js';
import type { LinkContext } from '../context.js';
import { InputSection } from '../input/input-section.js';
import type { PlacedSection } from '../options.js';

const reachesOtherCode = ({ file, relocations }: InputSection): boolean =>
  relocations.some(
    ({ symbol: { section } }) => section && section.file !== file && section.flags & SectionFlag.ExecInstr,
  );

/** Once the image is laid out. Sections that were taken apart have no one place, and are left out. */
export const placedSections = ({ chunks }: LinkContext): PlacedSection[] =>
  chunks
    .filter((chunk) => chunk instanceof InputSection)
    .filter(({ live, allocated, pieces, output }) => live && allocated && !pieces && output)
    .map((section) => ({
      file: section.file.name,
      header: section.header,
      address: section.addressOf(0),
      reachesOtherCode: reachesOtherCode(section),
    }));
