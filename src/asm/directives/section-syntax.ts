import { SectionFlag, SectionType } from '../../elf/constants.js';
import { sectionDirective } from '../../elf/section-directive.js';
import { formatName } from '../../expr/print.js';
import type { Section, SectionAttributes } from '../layout/section.js';

const { Alloc, Write, ExecInstr, Merge, Strings, Tls } = SectionFlag;

/** The Solaris spelling, as in `#alloc`. */
export const FLAG_WORDS = new Map<string, number>(
  Object.entries({ alloc: Alloc, execinstr: ExecInstr, write: Write, tls: Tls }),
);

/** What a name says of a section. The first match holds. */
const CONVENTIONS: readonly (readonly [RegExp, number, SectionType?])[] = [
  [/^\.(?:text(?:\.|$)|init$|fini$)/, Alloc | ExecInstr],
  [/^\.rodata(?:\.|1?$)/, Alloc],
  [/^\.data(?:\.|1?$)/, Alloc | Write],
  [/^\.bss(?:\.|$)/, Alloc | Write, SectionType.Nobits],
  [/^\.tdata(?:\.|$)/, Alloc | Write | Tls],
  [/^\.tbss(?:\.|$)/, Alloc | Write | Tls, SectionType.Nobits],
  [/^\.init_array(?:\.|$)/, Alloc | Write, SectionType.InitArray],
  [/^\.fini_array(?:\.|$)/, Alloc | Write, SectionType.FiniArray],
  [/^\.preinit_array(?:\.|$)/, Alloc | Write, SectionType.PreinitArray],
  [/^\.note/, 0, SectionType.Note],
];

/** The group that takes part says which convention holds. */
const CONVENTIONAL = new RegExp(CONVENTIONS.map(([pattern]) => `(${pattern.source})`).join('|'));

export function conventionalAttributes(name: string): SectionAttributes {
  const group = CONVENTIONAL.exec(name)?.findLastIndex(Boolean);
  if (!group) return { type: SectionType.Progbits, flags: 0 };
  const [, flags, type = SectionType.Progbits] = CONVENTIONS[group - 1];
  return { type, flags };
}

/** The attributes of a section that is named with none. */
export function defaultAttributes(name: string): SectionAttributes {
  const type = SectionType.Progbits;
  if (name === '.debug_str' || name === '.debug_line_str') return { type, flags: Merge | Strings, entrySize: 1 };
  if (name === '.eh_frame') return { type, flags: Alloc };
  const entrySize = Number(/^\.rodata\.cst(4|8|16|32)$/.exec(name)?.[1]);
  return entrySize ? { type, flags: Alloc | Merge, entrySize } : conventionalAttributes(name);
}

/** The directive that switches to `section`. */
export function formatSection({ name, attributes }: Section): string {
  const { type, flags, entrySize, group, linkedTo, unique } = attributes;
  if ((name === '.text' || name === '.data') && unique === undefined) return `\t${name}`;
  return sectionDirective({
    name,
    type,
    flags,
    entrySize,
    unique,
    linkedTo: linkedTo && formatName(linkedTo.name),
    group: group && { name: group.signature.name, comdat: group.comdat },
  });
}
