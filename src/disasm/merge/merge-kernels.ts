/**
 * Puts the kernels of one linked code object in the place of those with the same names in another. Both become
 * sources, which are linked together. The new kernels keep their own functions, so no other kernel's code changes.
 */

import { Sink } from '../../core/bytes/sink.js';
import { printable } from '../../core/diagnostics.js';
import { byteString } from '../../core/text/text.js';
import { SectionIndex, SectionType } from '../../elf/constants.js';
import type { ElfFile } from '../../elf/file.js';
import { withFileName } from '../../object/code-object.js';
import { mergeMetadata } from '../../object/metadata/merge.js';
import { NOTE_SECTION } from '../../object/notes.js';
import { type Analysis, analyze } from '../read/analyze.js';
import { FRAME_SECTION } from '../read/frames.js';
import { findSectionOrder } from '../read/link-settings.js';
import { isKernelHeader, type SourceSection, type SourceSymbol } from '../read/section.js';
import { isPadding, type Piece, Pieces, type Selection } from '../select/pieces.js';
import { writeData } from '../write/data-lines.js';
import { spell } from '../write/names.js';
import { SourceWriter } from '../write/write-source.js';
import { namesakeOf, symbolsOf, Variables } from './variables.js';

export interface MergedSources {
  /** To be linked first, since the padding that must end the code is in `rest`. */
  readonly replacement: Uint8Array;
  readonly rest: Uint8Array;
  readonly warnings: readonly string[];
  /** The sections of debug information, which describe code that has moved. */
  readonly droppedSections: readonly string[];
}

interface Side extends Analysis {
  readonly pieces: Pieces;
}

const isNotes = ({ name, header }: SourceSection): boolean => name === NOTE_SECTION && header.type === SectionType.Note;
/** The notes are merged apart from the rest, and the frames are debug information. */
const isRewritten = (section: SourceSection): boolean => isNotes(section) || section.name === FRAME_SECTION;

function read(elf: ElfFile): Side {
  const analysis = withFileName(elf, () => analyze(elf));
  const { linked, target } = analysis.program;
  if (!linked || target.triple.os !== 'amdhsa') elf.fail('only linked code objects for amdhsa can be merged');
  return { ...analysis, pieces: new Pieces(analysis.program) };
}

/** All code moves, so every address in it must be a symbol. */
function requireMovable({ program, pieces }: Side, kept: ReadonlySet<Piece>): void {
  for (const section of program.sections) {
    for (const [offset, text] of section.cautions)
      if (kept.has(pieces.at({ section, offset }) as Piece)) program.elf.fail(`${section.describe(offset)}: ${text}`);
  }
  if (program.losses.length > 0) program.elf.fail(`cannot be linked again: ${program.losses[0]}`);
}

const exportsOf = ({ program }: Side): SourceSymbol[] =>
  program.symbols.filter(({ isLocal, section }) => !isLocal && section);

/** The pieces that are kept for their own sake: those that are exported, and those that nothing in `going` needs. */
function rootsOf(side: Side, going: ReadonlySet<Piece>, replaced: ReadonlySet<SourceSymbol>): Piece[] {
  const { pieces } = side;
  const exported = exportsOf(side).flatMap((symbol) => (replaced.has(symbol) ? [] : (pieces.at(symbol) ?? [])));
  const isFiller = (piece: Piece) => piece.section.isLoaded && piece.section.symbols.length > 0 && isPadding(piece);
  return [
    ...exported,
    ...pieces.all.filter((piece) => !going.has(piece) && !isRewritten(piece.section) && !isFiller(piece)),
  ];
}

/** The names of the kernels' headers and of their code. */
function kernelNames({ program, pieces }: Side): Set<string> {
  const headers = program.symbols.filter(isKernelHeader);
  const entries = headers.flatMap((header) => (header.hasDescriptor ? (pieces.at(header)?.needs ?? []) : []));
  return new Set([...headers, ...entries].flatMap((each) => ('name' in each ? each.name : [])));
}

function mergedNotes(sides: readonly Side[]): string {
  const sections = sides.flatMap(({ program: { elf, sections } }) =>
    sections.filter(isNotes).map(({ bytes }) => ({ file: elf.name, bytes })),
  );
  if (sections.length === 0) return '';
  const bytes = mergeMetadata(sections, 'last');
  const out = new Sink();
  writeData(out, bytes, 0, bytes.length);
  return `\t.section ${NOTE_SECTION},"a",@note\n\t.p2align 2\n${byteString(out.view())}`;
}

/** The padding between two pieces that stay keeps them as far apart as they were. */
function withPadding({ pieces: { all } }: Side, kept: ReadonlySet<Piece>): Set<Piece> {
  const isBetween = (index: number) => kept.has(all[index - 1]) && kept.has(all[index + 1]);
  const isInner = ({ section, offset, end }: Piece) => offset > 0 && end < section.size;
  return new Set(all.filter((piece, at) => kept.has(piece) || (isBetween(at) && isInner(piece) && isPadding(piece))));
}

/** `ceded` are the symbols that the replacement defines. What is left of those, if anything, becomes local. */
function selectRest({ program, pieces }: Side, kept: ReadonlySet<Piece>, ceded: ReadonlySet<SourceSymbol>): Selection {
  const { ranges, symbols } = pieces.select(kept);
  const declared = program.symbols.filter((symbol) => !symbol.section || (symbols.has(symbol) && !ceded.has(symbol)));
  return { ranges, symbols: new Set(declared) };
}

function writeRest(old: Side, code: Side, selection: Selection, { shared }: Variables): Uint8Array {
  const { program, names, linking, lanes, imports } = old;
  const settings = {
    ...linking,
    fixedBuildId: undefined,
    sectionOrder: findSectionOrder(program),
    allowUndefined: imports.length > 0 || undefined,
  };
  // The replacement can refer only to global symbols, and the linker makes a hidden one local again.
  const exposed = symbolsOf(shared.values())
    .filter(({ isLocal }) => isLocal)
    .map(({ name }) => `\t.globl ${spell(name)}\n\t.hidden ${spell(name)}\n`);
  const ending = exposed.join('') + mergedNotes([old, code]);
  return new SourceWriter(program, names, { settings, lanes, selection, ending }).write();
}

/** An exported function that the rest has too becomes a local copy. */
function writeReplacement(code: Side, rest: Selection, variables: Variables) {
  const { program, pieces, names, linking, lanes, imports } = code;
  const isDefined = ({ entry }: SourceSymbol) => entry.sectionIndex !== SectionIndex.Undef;
  const taken = new Set([...rest.symbols].filter((each) => !each.isLocal && isDefined(each)).map(({ name }) => name));
  const shared = new Set(symbolsOf(variables.shared.keys()));
  const isOwn = (symbol: SourceSymbol) => !shared.has(symbol) && (symbol.isLocal || !taken.has(symbol.name));
  const roots = program.symbols.filter((symbol) => isKernelHeader(symbol) || (!symbol.isLocal && isOwn(symbol)));
  const kept = pieces.reach(
    roots.map((symbol) => pieces.at(symbol)),
    new Set(variables.shared.keys()),
  );
  requireMovable(code, kept);

  const { ranges, symbols } = pieces.select(kept);
  const selection = { ranges, symbols: new Set([...symbols, ...roots].filter(isOwn)) };
  const { symbolic, textRelocations } = linking;
  const settings = { symbolic, textRelocations, allowUndefined: imports.some(isOwn) || undefined };
  const isLast = ![...rest.ranges.keys()].some((section) => section.isCode);
  const source = new SourceWriter(program, names, { settings, lanes, selection, isLast }).write();
  return { source, warnings: variables.warningsFor(kept) };
}

const debugSectionsOf = ({ program: { droppedSections, sections } }: Side): string[] => [
  ...droppedSections,
  ...sections.map(({ name }) => name).filter((name) => name === FRAME_SECTION),
];

/** Throws an `InputError` where the result could differ from what the two files say. */
export function mergeKernels(oldFile: ElfFile, codeFile: ElfFile): MergedSources {
  const [old, code] = [read(oldFile), read(codeFile)];
  const { pieces } = old;
  const names = kernelNames(code);
  const kernels = old.program.symbols.filter(({ name, section }) => section && names.has(name));
  const headers = new Set(kernels.filter(isKernelHeader).flatMap((symbol) => pieces.at(symbol) ?? []));
  const namesakes = symbolsOf(code.pieces.all.flatMap((piece) => namesakeOf(piece, old) ?? []));
  const replaced = new Set([...kernels, ...namesakes]);
  const outgoing = pieces.reach([...replaced].map((symbol) => pieces.at(symbol)));
  const inUse = pieces.reach(rootsOf(old, outgoing, replaced), headers);

  const variables = new Variables(old, code, inUse, outgoing);
  const kept = withPadding(old, pieces.reach([...inUse, ...variables.shared.values()], headers));
  requireMovable(old, kept);
  for (const symbol of symbolsOf(variables.shared.values())) replaced.delete(symbol);
  const rest = selectRest(old, kept, replaced);
  const { source, warnings } = writeReplacement(code, rest, variables);
  return {
    replacement: source,
    rest: writeRest(old, code, rest, variables),
    warnings: [...new Set(warnings)].map(printable),
    droppedSections: [...new Set([old, code].flatMap(debugSectionsOf))],
  };
}
