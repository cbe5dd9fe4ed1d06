/** The three kinds of header, in the style of GNU readelf. */
import { EM_AMDGPU, SectionFlag, SectionType, SegmentFlag, SegmentType } from '../../elf/constants.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import type { ProgramHeader } from '../../elf/records.js';
import { hex, hexBytes, rightAligned, row } from '../elf/format.js';
import { FILE_TYPES, MACHINES, OS_ABIS, SECTION_FLAGS, SECTION_TYPES, SEGMENT_TYPES } from '../elf/names.js';
import type { Report } from '../elf/report.js';
import { headerFlags } from './header-flags.js';

function fileTypeName(type: number): string {
  const range = type >= 0xff00 ? 'Processor Specific: ' : type >= 0xfe00 ? 'OS Specific: ' : undefined;
  return FILE_TYPES[type]?.[1] ?? (range ? `${range}(${hex(type)})` : `<unknown>: ${hex(type)}`);
}

/** A value that overflowed into the null section follows the stored one in brackets. */
export const storedAndReal = (stored: number, real: number): string =>
  stored === real ? String(real) : `${stored} (${real})`;

export function printFileHeader(elf: ElfFile, report: Report): void {
  const { header, machine } = elf;
  const stored = elf.storedHeader();
  const flags = (machine === EM_AMDGPU && headerFlags(header)) || [];
  report.line('ELF Header:');
  report.line(`  Magic:   ${hexBytes(stored.ident, ' ')}`);
  const fields = {
    Class: 'ELF64',
    Data: "2's complement, little endian",
    Version: `${hex(stored.ident[6])}${stored.ident[6] === 1 ? ' (current)' : ''}`,
    'OS/ABI': OS_ABIS[header.osAbi]?.[1] ?? hex(header.osAbi),
    'ABI Version': header.abiVersion,
    Type: fileTypeName(header.type),
    Machine: MACHINES[machine]?.description ?? hex(machine),
  };
  const layout = {
    Version: `0x${hex(stored.version)}`,
    'Entry point address': `0x${hex(header.entry).toUpperCase()}`,
    'Start of program headers': `${header.segmentTableOffset} (bytes into file)`,
    'Start of section headers': `${header.sectionTableOffset} (bytes into file)`,
    Flags: [`0x${hex(header.flags)}`, ...flags.map(({ short }) => short)].join(', '),
    'Size of this header': `${stored.size} (bytes)`,
    'Size of program headers': `${stored.segmentEntrySize} (bytes)`,
    'Number of program headers': header.segmentCount,
    'Size of section headers': `${stored.sectionEntrySize} (bytes)`,
    'Number of section headers': storedAndReal(stored.sectionCount, header.sectionCount),
    'Section header string table index': storedAndReal(stored.sectionNamesIndex, header.sectionNamesIndex),
  };
  for (const [label, value] of [...Object.entries(fields), ...Object.entries(layout)]) {
    report.line(row([2, 37], [`${label}:`, String(value)]));
  }
}

function sectionTypeName(type: SectionType): string {
  if (type === SectionType.SymtabShndx) return 'SYMTAB SECTION INDICES';
  const name = SECTION_TYPES[type];
  if (name) return type === SectionType.GnuHash ? name : name.replace('GNU_', '').toUpperCase();
  const range = ['LOOS', 'LOPROC', 'LOUSER'][Math.min(type >>> 28, 8) - 6];
  return range ? `${range}+0x${hex(type - Math.min(type >>> 28, 8) * 2 ** 28)}` : `0x${hex(type)}: <unknown>`;
}

const OS_FLAGS = 0x0ff00000;
const PROCESSOR_FLAGS = 0xf0000000;

function flagLetters(flags: number): string {
  let letters = '';
  let others = '';
  // From the lowest bit up. An unknown bit of a reserved range hides the rest of that range.
  for (let rest = flags | 0; rest !== 0; ) {
    const bit = (rest & -rest) >>> 0;
    const letter = SECTION_FLAGS.find(([value]) => value === bit)?.[2];
    const [mask, other] =
      bit & OS_FLAGS ? [OS_FLAGS, 'o'] : bit & PROCESSOR_FLAGS ? [PROCESSOR_FLAGS, 'p'] : [bit, 'x'];
    if (letter) letters += letter;
    else others += other;
    rest &= ~(letter ? bit : mask);
  }
  if (flags >= 2 ** 32) others += 'x';
  return letters + [...'opx'].filter((letter) => others.includes(letter)).join('');
}

const EM_X86_64 = 62;
const SECTION_COLUMNS = [2, 7, 25, 41, 58, 65, 72, 75, 79, 82, 86];

export function printSectionHeaders(elf: ElfFile, report: Report): void {
  const { sections } = elf;
  if (sections.length === 0) {
    report.line('\nThere are no sections in this file.');
    return;
  }
  report.line(
    `There are ${sections.length} section headers, starting at offset 0x${hex(elf.header.sectionTableOffset)}:`,
  );
  report.line('\nSection Headers:');
  report.line(row(SECTION_COLUMNS, '[Nr] Name Type Address Off Size ES Flg Lk Inf Al'.split(' ')));
  for (const section of sections) {
    report.line(
      row(SECTION_COLUMNS, [
        `[${rightAligned(section.index, 2)}]`,
        section.name,
        sectionTypeName(section.type),
        hex(section.address, 16),
        hex(section.offset, 6),
        hex(section.size, 6),
        hex(section.entrySize, 2),
        rightAligned(flagLetters(section.flags), 3),
        rightAligned(section.link, 2),
        rightAligned(section.info, 3),
        rightAligned(section.alignment, 2),
      ]),
    );
  }
  report.line(`Key to Flags:
  W (write), A (alloc), X (execute), M (merge), S (strings), I (info),
  L (link order), O (extra OS processing required), G (group), T (TLS),
  C (compressed), x (unknown), o (OS specific), E (exclude),
  R (retain), ${elf.machine === EM_X86_64 ? 'l (large), ' : ''}p (processor specific)`);
}

const SEGMENT_COLUMNS = [2, 17, 26, 45, 64, 73, 82, 86];

export function printProgramHeaders(elf: ElfFile, report: Report): void {
  const { header } = elf;
  const segments = elf.segments();
  if (segments.length === 0) {
    report.line('\nThere are no program headers in this file.');
    return;
  }
  report.line(`\nElf file type is ${fileTypeName(header.type)}\nEntry point 0x${hex(header.entry)}`);
  report.line(`There are ${segments.length} program headers, starting at offset ${header.segmentTableOffset}`);
  report.line('\nProgram Headers:');
  report.line(row(SEGMENT_COLUMNS, 'Type Offset VirtAddr PhysAddr FileSiz MemSiz Flg Align'.split(' ')));
  for (const segment of segments) {
    const letter = (flag: SegmentFlag, text: string) => (segment.flags & flag ? text : ' ');
    report.line(
      row(SEGMENT_COLUMNS, [
        SEGMENT_TYPES[segment.type] ?? `<unknown>: 0x${hex(segment.type)}`,
        `0x${hex(segment.offset, 6)}`,
        `0x${hex(segment.address, 16)}`,
        `0x${hex(segment.physicalAddress, 16)}`,
        `0x${hex(segment.fileSize, 6)}`,
        `0x${hex(segment.memorySize, 6)}`,
        letter(SegmentFlag.Read, 'R') + letter(SegmentFlag.Write, 'W') + letter(SegmentFlag.Execute, 'E'),
        `0x${hex(segment.alignment)}`,
      ]),
    );
  }
}

function holds(segment: ProgramHeader, { type, flags, offset, address, size }: ElfSection): boolean {
  const isStored = type !== SectionType.Nobits;
  const isThreadLocal = (flags & SectionFlag.Tls) !== 0;
  const isTemplate = segment.type === SegmentType.Tls;
  if (type === SectionType.Null || (isTemplate ? !isThreadLocal : isThreadLocal && !isStored)) return false;
  // An empty section belongs to a segment that it starts, unless that is the dynamic table, but not to one it ends.
  const inset = size === 0 && segment.type === SegmentType.Dynamic ? 1 : 0;
  const within = (at: number, start: number, length: number) =>
    at >= start + inset && at + (size || 1) <= start + length;
  return (
    (!isStored || within(offset, segment.offset, segment.fileSize)) &&
    (!(flags & SectionFlag.Alloc) || within(address, segment.address, segment.memorySize))
  );
}

export function printSectionMapping(elf: ElfFile, report: Report): void {
  const names = (sections: readonly ElfSection[]) => sections.map(({ name }) => `${name} `).join('');
  const unmapped = new Set(elf.sections.filter(({ type }) => type !== SectionType.Null));
  report.line('\n Section to Segment mapping:\n  Segment Sections...');
  for (const [index, segment] of elf.segments().entries()) {
    const sections = elf.sections.filter((section) => holds(segment, section));
    for (const section of sections) unmapped.delete(section);
    report.line(`   ${String(index).padStart(2, '0')}     ${names(sections)}`);
  }
  if (unmapped.size > 0) report.line(`   None   ${names([...unmapped])}`);
}
