/** `llvm-readobj` and `llvm-readelf`, which differ only in their style. */
import { readable } from '../../core/text/text.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import { dotted, hex, hexRows } from '../elf/format.js';
import { SECTION_TYPES } from '../elf/names.js';
import type { Report } from '../elf/report.js';
import { Tables } from '../elf/tables.js';
import { gnuStyle } from './gnu-style.js';
import { llvmStyle, printNeededLibraries } from './llvm-style.js';
import { Outline } from './outline.js';
import type { View } from './style.js';

export interface ReadobjOptions {
  readonly style: 'GNU' | 'LLVM';
  readonly views: ReadonlySet<View>;
  /** Sections, by name or by index. */
  readonly stringDumps?: readonly string[];
  readonly hexDumps?: readonly string[];
  readonly demangle?: boolean;
  /** The file is a member of an archive, or one of several inputs. */
  readonly isOneOfMany?: boolean;
}

function chooseSections(elf: ElfFile, wanted: readonly string[], report: Report): ElfSection[] {
  if (wanted.length === 0) return [];
  const isIndex = (word: string) => /^(\d+|0x[\da-f]+)$/i.test(word);
  const matches = (word: string, { name, index }: ElfSection) =>
    isIndex(word) ? Number(word) === index : word === readable(name);
  for (const word of new Set(wanted)) {
    if (elf.sections.some((section) => matches(word, section))) continue;
    report.warn(`'${elf.name}': could not find section ${isIndex(word) ? Number(word) : `'${word}'`}`);
  }
  return elf.sections.filter((section) => wanted.some((word) => matches(word, section)));
}

function dumpStrings(elf: ElfFile, section: ElfSection, report: Report): void {
  const bytes = elf.data(section);
  report.line(`\nString dump of section '${section.name}':`);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(0, start);
    if (end < 0) end = bytes.length;
    if (end > start) report.line(`[${hex(start).padStart(6)}] ${dotted(bytes.subarray(start, end))}`);
  }
}

function dumpHex(elf: ElfFile, section: ElfSection, report: Report): void {
  const bytes = elf.data(section);
  report.line(`\nHex dump of section '${section.name}':`);
  for (const { offset, groups, text } of hexRows(bytes)) {
    report.line(`0x${hex(section.address + offset, 8)} ${groups} ${text}`);
  }
}

/** Symbol versions and unwind tables belong to host files. Where a view would hold them, their absence is said. */
function warnOfOmissions(elf: ElfFile, report: Report): void {
  for (const { name, type } of elf.sections) {
    if (name === '.eh_frame' || SECTION_TYPES[type]?.startsWith('GNU_ver')) {
      report.warn(`'${elf.name}': the contents of section '${readable(name)}' are not shown`);
    }
  }
}

/** Prints the chosen views in LLVM's order. Damage in one of them leaves the others to be shown. */
export function readobj(elf: ElfFile, options: ReadobjOptions, report: Report): void {
  const { views, stringDumps = [], hexDumps = [] } = options;
  const style = (options.style === 'GNU' ? gnuStyle : llvmStyle)(new Tables(elf, options.demangle), report, views);
  const show = (...order: View[]) => {
    for (const view of order) if (views.has(view)) report.attempt(() => style[view]?.());
  };
  report.attempt(() => style.title(options.isOneOfMany ?? false));
  show('file-header', 'section-headers', 'program-headers', 'section-mapping', 'dynamic-table');
  if (views.has('needed-libs')) report.attempt(() => printNeededLibraries(elf, new Outline(report)));
  show('relocs', 'dyn-relocations', 'symbols', 'dyn-syms');
  for (const section of chooseSections(elf, stringDumps, report))
    report.attempt(() => dumpStrings(elf, section, report));
  for (const section of chooseSections(elf, hexDumps, report)) report.attempt(() => dumpHex(elf, section, report));
  show('version-info', 'section-groups', 'histogram', 'addrsig', 'notes', 'stack-sizes');
  if ((views.has('symbols') || views.has('dyn-syms')) && elf.header.sectionCount === 0) {
    report.warn(`'${elf.name}': symbols are found through section headers, and it has none`);
  }
  if (views.has('version-info')) warnOfOmissions(elf, report);
}
