/** The bytes of instructions as they are in the linked file, where the linker has filled in their relocations. */

import type { Linked } from '../../api/build/checked-build.js';
import type { Placement } from '../../asm/output/placements.js';
import { groupBy } from '../../core/collections/group-by.js';
import { readable } from '../../core/text/text.js';
import { SegmentType } from '../../elf/constants.js';
import { ElfFile } from '../../elf/file.js';
import type { PlacedSection } from '../../link/options.js';

/** `linked` is made of the one source that the placements are from. */
export function withLinkedBytes(placements: readonly Placement[], linked: Linked): Placement[] {
  const [source] = linked.sources;
  const loaded = new ElfFile(linked.name, linked.bytes).segments().filter(({ type }) => type === SegmentType.Load);
  const byName = groupBy(linked.sections, ({ header }) => readable(header.name));

  /** Sections of different groups may share a name, and then the source line tells them apart. */
  function sectionOf(placement: Placement): PlacedSection | undefined {
    const { section, offset, calls } = placement;
    const named = byName.get(section) ?? [];
    if (named.length < 2) return named.at(0);
    const { line } = calls.at(-1) ?? placement;
    return named.find(({ header }) => offset < header.size && source.locate(header, offset)?.at(-1)?.line === line);
  }

  return placements.map((placement) => {
    const section = sectionOf(placement);
    if (!section) return placement;
    const at = section.address + placement.offset;
    const segment = loaded.find(({ address, fileSize }) => address <= at && at < address + fileSize);
    if (!segment) return placement;
    const start = segment.offset + at - segment.address;
    return { ...placement, bytes: linked.bytes.subarray(start, start + placement.bytes.length) };
  });
}
