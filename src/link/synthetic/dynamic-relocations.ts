import type { Sink } from '../../core/bytes/sink.js';
import { RecordSize, RelocationType, SectionFlag, SectionType } from '../../elf/constants.js';
import type { RelocationRecord } from '../../elf/records.js';
import { writeRelocation } from '../../elf/write-records.js';
import type { Relocation } from '../input/input-section.js';
import { Chunk } from '../layout/chunk.js';

/** An address in the image needs no symbol, only the distance by which the loader moved the image. */
const isRelative = ({ type, symbol }: Relocation): boolean => type === RelocationType.Abs64 && !symbol.preemptible;

/** .rela.dyn */
export class DynamicRelocationsChunk extends Chunk {
  relativeCount = 0;
  private readonly relocations: [Chunk, Relocation][] = [];

  constructor() {
    const flags = SectionFlag.Alloc;
    super({ name: '.rela.dyn', type: SectionType.Rela, flags, alignment: 8, entrySize: RecordSize.Rela });
  }

  add(chunk: Chunk, relocation: Relocation): void {
    this.relocations.push([chunk, relocation]);
    if (isRelative(relocation)) this.relativeCount++;
    this.size += RecordSize.Rela;
  }

  /** Sorted by symbol, which puts the relative ones first and lets a loader look each symbol up once. */
  write(image: Sink): void {
    const records = this.relocations.map(([chunk, relocation]): RelocationRecord => {
      const { type, symbol, addend } = relocation;
      const offset = chunk.addressOf(relocation.offset);
      return isRelative(relocation)
        ? { offset, type: RelocationType.Relative64, symbolIndex: 0, addend: symbol.address(addend) }
        : { offset, type, symbolIndex: symbol.dynamicIndex, addend };
    });
    records.sort((a, b) => a.symbolIndex - b.symbolIndex || a.offset - b.offset);
    for (const record of records) writeRelocation(image, record);
  }
}
