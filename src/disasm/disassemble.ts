/** A code object to a source that builds back into it, and whose references follow an edit. */
import { type Diagnostic, printable } from '../core/diagnostics.js';
import { SectionIndex } from '../elf/constants.js';
import { ElfFile } from '../elf/file.js';
import { blaming } from '../object/code-object.js';
import type { LinkSettings } from '../object/link-settings.js';
import { MACH_MASK } from '../target/elf-identity.js';
import { scanCode } from './code/scan-code.js';
import { resolveFrames } from './read/frames.js';
import { addHeaders } from './read/headers.js';
import { findLinkSettings, findSectionOrder, flagsOfTargetId } from './read/link-settings.js';
import { Program } from './read/program.js';
import { References } from './read/references.js';
import { readRelocations } from './read/relocations.js';
import { type Selection, selectKernel } from './read/select.js';
import { Names } from './write/names.js';
import { SourceWriter } from './write/write-source.js';

/** The source has a comment at each. */
const SHOWN_CAUTIONS = 20;

export interface DisassemblyOptions {
  /** Write only this kernel and what it needs. The name is mangled or demangled. */
  readonly kernel?: string;
}

export interface Disassembly {
  readonly source: Uint8Array;
  /** Warnings and notes. */
  readonly diagnostics: readonly Diagnostic[];
}

function cautionsOf({ sections }: Program, selection: Selection | undefined): string[] {
  const all = sections.flatMap((section) => {
    const ranges = selection ? (selection.ranges.get(section) ?? []) : [{ start: 0, end: section.size }];
    const kept = [...section.cautions].filter(([at]) => ranges.some(({ start, end }) => start <= at && at < end));
    return kept.sort(([a], [b]) => a - b).map(([at, text]) => ({ section, at, text }));
  });
  const shown = all
    .slice(0, SHOWN_CAUTIONS)
    .map(({ section, at, text }) => printable(`${section.describe(at)}: ${text}`));
  const more = all.length - shown.length;
  return more > 0 ? [...shown, `${more} more places where moving code is unsafe are marked in the source`] : shown;
}

function diagnosticsOf(program: Program, selection: Selection | undefined): Diagnostic[] {
  const { warnings, droppedSections } = program;
  const messages = [...(selection ? [] : new Set(warnings)), ...cautionsOf(program, selection)];
  const diagnostics = messages.map((message): Diagnostic => ({ severity: 'warning', message }));
  const dropped = printable(`debug information is left out: ${droppedSections.join(', ')}`);
  return droppedSections.length > 0 ? [...diagnostics, { severity: 'note', message: dropped }] : diagnostics;
}

function run(elf: ElfFile, { kernel }: DisassemblyOptions): Disassembly {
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
    if (linked && section.name === '.eh_frame') resolveFrames(program, names, section);

  const selection = kernel === undefined ? undefined : selectKernel(program, kernel);
  const needsLoader = relocations.some(
    ({ symbol }) => symbol?.entry.sectionIndex === SectionIndex.Undef && (selection?.symbols.has(symbol) ?? true),
  );
  const { symbolic, textRelocations } = linking;
  const layout = selection ? { symbolic, textRelocations } : { ...linking, sectionOrder: findSectionOrder(program) };
  const settings = linked ? { ...layout, allowUndefined: needsLoader || undefined } : {};
  const source = new SourceWriter(program, names, { settings, lanes, selection }).write();
  return { source, diagnostics: diagnosticsOf(program, selection) };
}

/** `name` is for messages. Throws an `InputError` for a damaged file, or a kernel that it does not have. */
export function disassemble(name: string, bytes: Uint8Array, options: DisassemblyOptions = {}): Disassembly {
  const elf = new ElfFile(name, bytes);
  return blaming(elf, () => run(elf, options));
}
