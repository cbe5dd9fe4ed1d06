import { Sink } from '../../core/bytes/sink.js';
import { printable } from '../../core/diagnostics.js';
import { FileType, RecordSize, SectionType } from '../../elf/constants.js';
import type { ElfIdentity, FileHeader, Word64 } from '../../elf/records.js';
import {
  writeFileHeader,
  writeNullSectionHeader,
  writeProgramHeader,
  writeSectionHeader,
} from '../../elf/write-records.js';
import type { LinkContext } from '../context.js';
import type { Chunk } from '../layout/chunk.js';
import type { Layout } from '../layout/lay-out.js';
import { entryName } from '../resolve/resolve-symbols.js';

const FILE_TYPES = { shared: FileType.Dyn, pie: FileType.Dyn, executable: FileType.Exec, relocatable: FileType.Rel };

function entryAddress(context: LinkContext): Word64 {
  const { symbols, options, shared } = context;
  const { entry = '_start', warn } = options;
  const symbol = symbols.find(entryName(context));
  if (symbol?.defined) return symbol.address();
  if (/^(0x[\da-f]+|\d+)$/i.test(entry)) return BigInt(entry);
  if (options.entry || !shared)
    warn?.(printable(`no input defines the entry symbol '${entry}', so the entry address is 0`));
  return 0;
}

/** The file, with nothing relocated yet. */
export function writeImage(context: LinkContext, layout: Layout, target: ElfIdentity, sectionNames: Chunk): Uint8Array {
  const { sections, segments, sectionTableOffset, fileSize } = layout;
  const type = FILE_TYPES[context.options.kind ?? 'shared'];
  const header: FileHeader = {
    osAbi: target.osAbi,
    abiVersion: target.abiVersion,
    flags: context.options.elfFlags ?? target.flags,
    type,
    entry: type === FileType.Rel ? 0 : entryAddress(context),
    segmentTableOffset: segments.length > 0 ? RecordSize.FileHeader : 0,
    segmentCount: segments.length,
    sectionTableOffset,
    sectionCount: sections.length + 1,
    sectionNamesIndex: sectionNames.outputIndex,
  };
  const image = new Sink(fileSize);
  writeFileHeader(image, header);
  for (const segment of segments) writeProgramHeader(image, segment);
  for (const { type, chunks } of sections) {
    if (type === SectionType.Nobits) continue;
    for (const chunk of chunks) {
      image.length = chunk.fileOffset;
      chunk.write(image);
    }
  }
  image.length = sectionTableOffset;
  writeNullSectionHeader(image, header);
  for (const section of sections) writeSectionHeader(image, section);
  return image.view();
}
