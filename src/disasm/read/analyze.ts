/** The passes that learn what a code object's bytes mean, before any of it is written. */
import { SectionIndex } from '../../elf/constants.js';
import type { ElfFile } from '../../elf/file.js';
import type { LinkSettings } from '../../object/link-settings.js';
import { MACH_MASK } from '../../target/elf-identity.js';
import { scanCode } from '../code/scan-code.js';
import { Names } from '../write/names.js';
import { FRAME_SECTION, resolveFrames } from './frames.js';
import { addHeaders } from './headers.js';
import { findLinkSettings, flagsOfTargetId } from './link-settings.js';
import { Program } from './program.js';
import { References } from './references.js';
import { readRelocations } from './relocations.js';
import type { SourceSymbol } from './section.js';

export interface Analysis {
  readonly program: Program;
  readonly names: Names;
  readonly linking: LinkSettings;
  /** The wavefront size of code outside kernels. */
  readonly lanes: 32 | 64;
  /** The symbols that relocations name and the file does not define. */
  readonly imports: readonly SourceSymbol[];
}

export function analyze(elf: ElfFile): Analysis {
  const program = new Program(elf);
  const { linked, target } = program;
  if (target.isa.major === 0) elf.fail(`names no GPU: its e_flags have the processor ${elf.header.flags & MACH_MASK}`);
  if (!linked && elf.header.flags !== flagsOfTargetId(target)) program.warnInexact('no target ID gives its e_flags');
  const linking: LinkSettings = linked ? findLinkSettings(program) : {};
  const names = new Names(program);

  // Kernel headers come first, since they say how the code is to be read.
  const relocations = addHeaders(program, names, readRelocations(program), linking.symbolic !== undefined);
  const lanes = scanCode(program);
  new References(program, names).resolve(relocations);
  for (const section of program.sections)
    if (linked && section.name === FRAME_SECTION) resolveFrames(program, names, section);
  const imports = relocations.flatMap(({ symbol }) =>
    symbol?.entry.sectionIndex === SectionIndex.Undef ? symbol : [],
  );
  return { program, names, linking, lanes, imports };
}
