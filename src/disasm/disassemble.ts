/** A code object to a source that builds back into it, and whose references follow an edit. */
import type { ByteSource } from '../core/bytes/byte-source.js';
import { type Diagnostic, printable } from '../core/diagnostics.js';
import { ElfFile } from '../elf/file.js';
import { withFileName } from '../object/code-object.js';
import { analyze } from './read/analyze.js';
import { findSectionOrder } from './read/link-settings.js';
import type { Program } from './read/program.js';
import { type KernelSelection, selectKernel } from './select/select-kernel.js';
import { SourceWriter } from './write/write-source.js';

/** The source has a comment at each. */
const SHOWN_CAUTIONS = 20;

export interface DisassemblyOptions {
  /** Write only this kernel and what it needs. The name is its symbol or that in its metadata, mangled or not. */
  readonly kernel?: string;
}

export interface Disassembly {
  readonly source: Uint8Array;
  /** Warnings and notes. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A file that has been read, and whose source is still to be written. */
export interface PreparedDisassembly extends Pick<Disassembly, 'diagnostics'> {
  readonly writer: SourceWriter;
}

function cautionsOf({ sections }: Program, selection: KernelSelection | undefined): string[] {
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

function diagnosticsOf(program: Program, selection: KernelSelection | undefined): Diagnostic[] {
  const { warnings, droppedSections } = program;
  const messages = [...new Set(selection?.warnings.map(printable) ?? warnings), ...cautionsOf(program, selection)];
  const diagnostics = messages.map((message): Diagnostic => ({ severity: 'warning', message }));
  const dropped = printable(`debug information is left out: ${droppedSections.join(', ')}`);
  return droppedSections.length > 0 ? [...diagnostics, { severity: 'note', message: dropped }] : diagnostics;
}

function prepare(elf: ElfFile, { kernel }: DisassemblyOptions): PreparedDisassembly {
  const { program, names, linking, lanes, imports } = analyze(elf);
  const selection = kernel === undefined ? undefined : selectKernel(program, kernel);
  const needsLoader = imports.some((symbol) => selection?.symbols.has(symbol) ?? true);
  const { symbolic, textRelocations } = linking;
  const layout = selection ? { symbolic, textRelocations } : { ...linking, sectionOrder: findSectionOrder(program) };
  const settings = program.linked ? { ...layout, allowUndefined: needsLoader || undefined } : {};
  const writer = new SourceWriter(program, names, { settings, lanes, selection, kernel: selection?.key });
  return { writer, diagnostics: diagnosticsOf(program, selection) };
}

/** `name` is for messages. Throws an `InputError` for a damaged file, or a kernel that it does not have. */
export function prepareDisassembly(
  name: string,
  contents: Uint8Array | ByteSource,
  options: DisassemblyOptions,
): PreparedDisassembly {
  const elf = new ElfFile(name, contents);
  return withFileName(elf, () => prepare(elf, options));
}

/** `prepareDisassembly`, and then the whole source. */
export function disassemble(name: string, bytes: Uint8Array, options: DisassemblyOptions = {}): Disassembly {
  const { writer, diagnostics } = prepareDisassembly(name, bytes, options);
  return { source: writer.write(), diagnostics };
}
