import { InputError } from '../../core/errors.js';
import { alignUp } from '../../core/numbers.js';
import { readable } from '../../core/text/text.js';
import { RecordSize, SectionFlag, SectionType, SegmentFlag, SegmentType } from '../../elf/constants.js';
import type { ProgramHeader } from '../../elf/records.js';
import { type LinkContext, PAGE_SIZE } from '../context.js';
import { InputSection } from '../input/input-section.js';
import { RELRO_PADDING } from './gather-sections.js';
import type { OutputSection } from './output-section.js';

const EXECUTABLE_BASE = 0x10000;
/** The file is built in one array. */
const MAX_FILE_SIZE = 2 ** 31;
/** A GPU's address space. */
const MAX_ADDRESS = 2 ** 48;

export interface Layout {
  /** The address of the ELF header. */
  readonly base: number;
  readonly sections: readonly OutputSection[];
  readonly segments: readonly ProgramHeader[];
  readonly sectionTableOffset: number;
  readonly fileSize: number;
}

interface Segment {
  readonly type: SegmentType;
  readonly flags: number;
  readonly sections: OutputSection[];
}

const permissions = ({ flags }: OutputSection): number =>
  SegmentFlag.Read |
  (flags & SectionFlag.Write ? SegmentFlag.Write : 0) |
  (flags & SectionFlag.ExecInstr ? SegmentFlag.Execute : 0);

/** The first is read-only and begins with the headers, so it may have no section. */
function planLoads(loaded: readonly OutputSection[]): Segment[] {
  let load: Segment = { type: SegmentType.Load, flags: SegmentFlag.Read, sections: [] };
  const loads = [load];
  for (const section of loaded) {
    const flags = permissions(section);
    const previous = load.sections.at(-1);
    const followsZeros = previous?.type === SectionType.Nobits && section.type !== SectionType.Nobits;
    if (flags !== load.flags || followsZeros || (previous?.relro && !section.relro)) {
      load = { type: SegmentType.Load, flags, sections: [] };
      loads.push(load);
    }
    load.sections.push(section);
  }
  return loads;
}

/** The segments that point into the loaded ones. */
function planViews(loaded: readonly OutputSection[]): Segment[] {
  const readWrite = SegmentFlag.Read | SegmentFlag.Write;
  const views: Segment[] = [
    {
      type: SegmentType.Dynamic,
      flags: readWrite,
      sections: loaded.filter(({ type }) => type === SectionType.Dynamic),
    },
    { type: SegmentType.GnuRelro, flags: SegmentFlag.Read, sections: loaded.filter(({ relro }) => relro) },
  ].filter(({ sections }) => sections.length > 0);
  views.push({ type: SegmentType.GnuStack, flags: readWrite, sections: [] });
  loaded.forEach((section, index) => {
    if (section.type !== SectionType.Note) return;
    const previous = loaded[index - 1];
    if (previous?.type !== SectionType.Note || previous.alignment !== section.alignment) {
      views.push({ type: SegmentType.Note, flags: SegmentFlag.Read, sections: [] });
    }
    views[views.length - 1].sections.push(section);
  });
  return views;
}

const strictestAlignment = (sections: readonly OutputSection[], least: number): number =>
  sections.reduce((alignment, section) => Math.max(alignment, section.alignment), least);

/** A part of the image, such as the headers or a section. */
interface Extent {
  readonly address: number;
  readonly offset: number;
  readonly size: number;
  readonly fileSize: number;
}

const NOWHERE: Extent = { address: 0, offset: 0, size: 0, fileSize: 0 };

function programHeader(type: SegmentType, flags: number, parts: readonly Extent[], alignment: number): ProgramHeader {
  const { address, offset } = parts[0] ?? NOWHERE;
  const last = parts.at(-1) ?? NOWHERE;
  const fileSize = last.offset + last.fileSize - offset;
  const memorySize = last.address + last.size - address;
  return { type, flags, offset, address, physicalAddress: address, fileSize, memorySize, alignment };
}

/** Gives every section its address and its offset in the file. */
export function layOut(context: LinkContext, sections: readonly OutputSection[]): Layout {
  const { maxPageSize: pageSize = PAGE_SIZE, separateSegments, relroPadding = true } = context.options;
  const base = context.positionIndependent ? 0 : EXECUTABLE_BASE;
  const loaded = sections.filter(({ allocated }) => allocated);
  const loads = planLoads(loaded);
  const views = planViews(loaded);

  // Room is made for a segment even if it turns out to be empty, and is left out.
  const tableSize = (1 + loads.length + views.length) * RecordSize.ProgramHeader;
  const tableOffset = RecordSize.FileHeader;
  const table = { address: base + tableOffset, offset: tableOffset, size: tableSize, fileSize: tableSize };
  const headers = { address: base, offset: 0, size: tableOffset + tableSize, fileSize: tableOffset + tableSize };
  const segments = [programHeader(SegmentType.Phdr, SegmentFlag.Read, [table], 8)];

  let address = base + headers.size;
  let offset = headers.size;
  for (const load of loads) {
    const first = load === loads[0];
    // Starting on a new page at the same offset within it needs no padding in the file.
    if (!first) address = alignUp(address, pageSize) + (separateSegments ? 0 : address % pageSize);
    address = assignAddresses(load.sections, address, Math.min(PAGE_SIZE, pageSize));
    const parts = first ? [headers, ...load.sections] : load.sections;
    const alignment = strictestAlignment(load.sections, pageSize);
    const start = parts[0].address;
    if (address === start) {
      offset = assignOffsets(load.sections, offset);
      continue;
    }
    const startOffset = first ? 0 : offset + ((((start - offset) % alignment) + alignment) % alignment);
    if (!first) offset = startOffset;
    for (const section of load.sections) {
      if (section.type !== SectionType.Nobits) offset = startOffset + section.address - start;
      section.offset = offset;
      offset += section.fileSize;
    }
    segments.push(programHeader(load.type, load.flags, parts, alignment));
  }
  for (const { type, flags, sections } of views) {
    const alignment = type === SegmentType.GnuRelro ? 1 : strictestAlignment(sections, 0);
    const header = programHeader(type, flags, sections, alignment);
    const roundsUp = type === SegmentType.GnuRelro && !relroPadding;
    const pageEnd = alignUp(header.offset + header.memorySize, Math.min(PAGE_SIZE, pageSize));
    segments.push(roundsUp ? { ...header, memorySize: pageEnd - header.offset } : header);
  }

  if (address > MAX_ADDRESS) throw tooLarge(context);
  return closeFile(context, { base, sections, segments }, assignOffsets(sections.slice(loaded.length), offset));
}

/** An object has no segments and no addresses. */
export const layOutObject = (context: LinkContext, sections: readonly OutputSection[]): Layout =>
  closeFile(context, { base: 0, sections, segments: [] }, assignOffsets(sections, RecordSize.FileHeader));

/** Puts the section headers after the contents, which stop at `end`. */
function closeFile(
  context: LinkContext,
  contents: Omit<Layout, 'sectionTableOffset' | 'fileSize'>,
  end: number,
): Layout {
  const { base, sections, segments } = contents;
  const sectionTableOffset = alignUp(end, 8);
  const fileSize = sectionTableOffset + (sections.length + 1) * RecordSize.SectionHeader;
  if (fileSize > MAX_FILE_SIZE) throw tooLarge(context);
  return { base, sections, segments, sectionTableOffset, fileSize };
}

/** Returns the address after the last section. */
function assignAddresses(sections: readonly OutputSection[], start: number, pageSize: number): number {
  let address = start;
  for (const section of sections) {
    section.address = alignUp(address, section.alignment);
    // The padding fills its page, which the next segment leaves anyway: it must not shift that segment.
    if (section.relro && section.name === RELRO_PADDING) section.size = alignUp(address, pageSize) - address;
    else address = section.address + section.size;
  }
  return address;
}

/** For sections that no segment loads. Returns the offset after the last. */
function assignOffsets(sections: readonly OutputSection[], start: number): number {
  let offset = start;
  for (const section of sections) {
    section.offset = section.type === SectionType.Nobits ? offset : alignUp(offset, section.alignment);
    offset = section.offset + section.fileSize;
  }
  return offset;
}

function tooLarge({ chunks }: LinkContext): InputError {
  const culprit = chunks.reduce((a, b) => (b.size + b.alignment > a.size + a.alignment ? b : a));
  const origin = culprit instanceof InputSection ? ` of ${culprit.file.name}` : '';
  const shape = `${culprit.size} bytes, aligned to ${culprit.alignment}`;
  return new InputError(`the output is too large: its largest part is ${readable(culprit.name)}${origin} (${shape})`);
}
