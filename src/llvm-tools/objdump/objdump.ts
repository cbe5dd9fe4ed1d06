/** `llvm-objdump`. */
import { readable } from '../../core/text/text.js';
import { SectionFlag, SectionType, SegmentFlag, SegmentType } from '../../elf/constants.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import { region } from '../elf/dynamic.js';
import { formatOf } from '../elf/names.js';
import type { Report } from '../elf/report.js';
import { Tables } from '../elf/tables.js';
import { type DisassemblyOptions, disassemble } from './disassembly.js';
import {
  printContents,
  printDynamicRelocations,
  printFileHeader,
  printPrivateHeaders,
  printRelocations,
  printSectionHeaders,
  printSymbols,
} from './tables.js';

export const OBJDUMP_VIEWS = [
  'file-headers',
  'private-headers',
  'section-headers',
  'syms',
  'dynamic-syms',
  'reloc',
  'dynamic-reloc',
  'full-contents',
  'disassemble',
] as const;
export type ObjdumpView = (typeof OBJDUMP_VIEWS)[number];

export interface ObjdumpOptions extends Omit<DisassemblyOptions, 'relocations'> {
  readonly views: ReadonlySet<ObjdumpView>;
  /** Only the sections with these names. */
  readonly sections?: readonly string[];
  readonly showLoadAddresses?: boolean;
  readonly demangle?: boolean;
}

const holdsCode = ({ type, flags }: ElfSection): boolean =>
  (flags & SectionFlag.ExecInstr) !== 0 && type !== SectionType.Nobits;

/** They stand in for the sections of a file that has been stripped of its section headers. */
const codeSegments = (elf: ElfFile): ElfSection[] =>
  [...elf.segments().entries()]
    .filter(([, { type, flags }]) => type === SegmentType.Load && flags & SegmentFlag.Execute)
    .map(([number, { offset, fileSize, address }], index) => ({
      ...region(`PT_LOAD#${number}`, SectionType.Progbits, offset, fileSize),
      flags: SectionFlag.Alloc | SectionFlag.ExecInstr,
      index,
      address,
    }));

/** Prints the chosen views in LLVM's order. Damage in one of them leaves the others to be shown. */
export function objdump(elf: ElfFile, options: ObjdumpOptions, report: Report): void {
  const { views, sections: names = [], startAddress = 0, stopAddress = Infinity } = options;
  const tables = new Tables(elf, options.demangle);
  const sections = () =>
    (elf.sections.length > 0 ? elf.sections : codeSegments(elf)).filter(
      ({ name }) => names.length === 0 || names.includes(readable(name)),
    );
  const inRange = (address: number) => address >= startAddress && address <= stopAddress;
  const printers: Record<ObjdumpView, () => void> = {
    'file-headers': () => printFileHeader(elf, report),
    'private-headers': () => printPrivateHeaders(elf, report),
    'section-headers': () => printSectionHeaders(elf, sections(), options.showLoadAddresses ?? false, report),
    syms: () => printSymbols(tables, SectionType.Symtab, inRange, report),
    'dynamic-syms': () => printSymbols(tables, SectionType.Dynsym, inRange, report),
    reloc: () => views.has('disassemble') || printRelocations(tables, sections(), inRange, report),
    'dynamic-reloc': () => printDynamicRelocations(tables, report),
    'full-contents': () => {
      for (const section of sections()) report.attempt(() => printContents(elf, section, report));
    },
    disassemble: () =>
      disassemble(
        tables,
        sections().filter((section) => names.length > 0 || options.all || holdsCode(section)),
        { ...options, relocations: views.has('reloc') },
        report,
      ),
  };
  report.line(`\n${tables.fileName}:\tfile format ${formatOf(elf).format}`);
  for (const view of OBJDUMP_VIEWS) if (views.has(view)) report.attempt(printers[view]);
}
