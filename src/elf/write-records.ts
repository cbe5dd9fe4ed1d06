/** Appends ELF64's fixed records to a sink. */
import type { Sink } from '../core/bytes/sink.js';
import { ELF_MAGIC, ELFCLASS64, ELFDATA2LSB, EM_AMDGPU, EV_CURRENT, RecordSize, SectionIndex } from './constants.js';
import type { FileHeader, ProgramHeader, RelocationRecord, SectionHeader, SymbolRecord, Word64 } from './records.js';

export function writeWord64(sink: Sink, value: Word64): void {
  if (typeof value === 'number') {
    sink.u64(value);
  } else {
    sink.u32(Number(BigInt.asIntN(32, value)));
    sink.u32(Number(BigInt.asIntN(32, value >> 32n)));
  }
}

/** A count or an index too large for the header goes in the null section: see `writeNullSectionHeader`. */
export function writeFileHeader(sink: Sink, header: FileHeader, machine = EM_AMDGPU): void {
  sink.text(ELF_MAGIC);
  sink.u8(ELFCLASS64);
  sink.u8(ELFDATA2LSB);
  sink.u8(EV_CURRENT);
  sink.u8(header.osAbi);
  sink.u64(header.abiVersion);
  sink.u16(header.type);
  sink.u16(machine);
  sink.u32(EV_CURRENT);
  writeWord64(sink, header.entry);
  sink.u64(header.segmentTableOffset);
  sink.u64(header.sectionTableOffset);
  sink.u32(header.flags);
  sink.u16(RecordSize.FileHeader);
  sink.u16(header.segmentCount > 0 ? RecordSize.ProgramHeader : 0);
  sink.u16(header.segmentCount);
  sink.u16(RecordSize.SectionHeader);
  sink.u16(header.sectionCount < SectionIndex.LoReserve ? header.sectionCount : 0);
  sink.u16(header.sectionNamesIndex < SectionIndex.LoReserve ? header.sectionNamesIndex : SectionIndex.Xindex);
}

export function writeNullSectionHeader(sink: Sink, { sectionCount, sectionNamesIndex }: FileHeader): void {
  sink.fill(0, 32);
  sink.u64(sectionCount < SectionIndex.LoReserve ? 0 : sectionCount);
  sink.u32(sectionNamesIndex < SectionIndex.LoReserve ? 0 : sectionNamesIndex);
  sink.fill(0, 20);
}

export function writeSectionHeader(sink: Sink, section: SectionHeader): void {
  sink.u32(section.nameOffset);
  sink.u32(section.type);
  sink.u64(section.flags);
  sink.u64(section.address);
  sink.u64(section.offset);
  sink.u64(section.size);
  sink.u32(section.link);
  sink.u32(section.info);
  sink.u64(section.alignment);
  sink.u64(section.entrySize);
}

export function writeProgramHeader(sink: Sink, segment: ProgramHeader): void {
  sink.u32(segment.type);
  sink.u32(segment.flags);
  sink.u64(segment.offset);
  sink.u64(segment.address);
  sink.u64(segment.physicalAddress);
  sink.u64(segment.fileSize);
  sink.u64(segment.memorySize);
  sink.u64(segment.alignment);
}

export function writeSymbol(sink: Sink, symbol: SymbolRecord): void {
  sink.u32(symbol.nameOffset);
  sink.u8((symbol.binding << 4) | symbol.type);
  sink.u8(symbol.other);
  sink.u16(symbol.sectionIndex);
  writeWord64(sink, symbol.value);
  writeWord64(sink, symbol.size);
}

/** An Elf64_Rela, or an Elf64_Rel if there is no addend. */
export function writeRelocation(sink: Sink, relocation: RelocationRecord): void {
  sink.u64(relocation.offset);
  sink.u32(relocation.type);
  sink.u32(relocation.symbolIndex);
  if (relocation.addend !== undefined) writeWord64(sink, relocation.addend);
}
