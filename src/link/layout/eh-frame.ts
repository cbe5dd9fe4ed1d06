/** .eh_frame, which `.cfi_startproc` fills unless the source asks for .debug_frame. */
import type { Sink } from '../../core/bytes/sink.js';
import { byteString } from '../../core/text/text.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import { Fields } from '../../elf/fields.js';
import type { LinkContext } from '../context.js';
import { InputSection, type Relocation } from '../input/input-section.js';
import { Pieces } from '../input/pieces.js';
import type { LinkSymbol } from '../resolve/symbol.js';
import { Chunk } from './chunk.js';

/** A record starts with its length and, in an FDE, the distance back to its CIE. */
const CIE_POINTER = 4;
const RECORD_HEADER = 8;
const TERMINATOR_SIZE = 4;

export const isFrameSection = (chunk: Chunk): boolean => chunk.name === '.eh_frame';

export const isCodeReference = ({ section }: LinkSymbol): boolean =>
  section !== undefined && (section.flags & SectionFlag.ExecInstr) !== 0;

interface FrameRecord {
  readonly pieces: Pieces;
  readonly index: number;
}

/** Each distinct CIE, followed by the FDEs that use it and whose code is in the output. */
class FrameChunk extends Chunk {
  private readonly families = new Map<string, { cie: FrameRecord; fdes: FrameRecord[] }>();

  constructor(sections: readonly InputSection[]) {
    super({ name: '.eh_frame', type: SectionType.Progbits, flags: SectionFlag.Alloc, alignment: 1 });
    for (const section of sections) this.add(section);
    for (const { cie, fdes } of this.families.values()) {
      for (const { pieces, index } of [cie, ...fdes]) {
        pieces.kept[index] = 1;
        pieces.outputOffsets[index] = this.size;
        this.size += pieces.bytes(index).length;
      }
    }
    this.size += TERMINATOR_SIZE;
    for (const section of sections) {
      section.relocations = section.relocations.filter(({ offset }) => section.keeps(offset));
    }
  }

  write(image: Sink): void {
    for (const { cie, fdes } of this.families.values()) {
      const cieStart = image.length;
      image.append(cie.pieces.bytes(cie.index));
      for (const { pieces, index } of fdes) {
        const bytes = pieces.bytes(index);
        image.append(bytes.subarray(0, CIE_POINTER));
        image.u32(image.length - cieStart);
        image.append(bytes.subarray(RECORD_HEADER));
      }
    }
  }

  private add(section: InputSection): void {
    if (section.data.length !== section.size) section.fail('has a size but no contents');
    const fields = new Fields(section.data);
    const pieces = new Pieces(section.data, recordStarts(section, fields));
    pieces.container = this;
    pieces.kept.fill(0);
    section.pieces = pieces;
    this.alignment = Math.max(this.alignment, section.alignment);

    // An FDE's first relocation names its code, and a CIE's its personality routine.
    const firstRelocations: (Relocation | undefined)[] = [];
    for (const relocation of section.relocations) {
      const index = pieces.indexAt(relocation.offset);
      if (relocation.offset + 4 > pieces.end(index)) section.fail('has a relocation that spans two records');
      firstRelocations[index] ??= relocation;
    }

    const fdeLists = new Map<number, FrameRecord[]>();
    for (const [index, start] of pieces.starts.entries()) {
      if (start === section.size || fields.u32(start) === 0) break;
      const symbol = firstRelocations[index]?.symbol;
      const distance = fields.u32(start + CIE_POINTER);
      if (distance === 0) {
        const key = `${byteString(pieces.bytes(index))}${symbol?.name ?? ''}`;
        const family = this.families.get(key) ?? { cie: { pieces, index }, fdes: [] };
        this.families.set(key, family);
        fdeLists.set(start, family.fdes);
      } else {
        const fdes = fdeLists.get(start + CIE_POINTER - distance) ?? section.fail(`has no CIE for offset ${start}`);
        if (symbol?.section?.live) fdes.push({ pieces, index });
      }
    }
  }
}

function recordStarts(section: InputSection, fields: Fields): number[] {
  const starts = [0];
  const { length } = section.data;
  for (let at = 0; at < length; ) {
    const size = at + 4 <= length ? fields.u32(at) + 4 : Infinity;
    if (size === TERMINATOR_SIZE) break;
    if (size < RECORD_HEADER || at + size > length) section.fail(`has a damaged record at offset ${at}`);
    at += size;
    if (at < length) starts.push(at);
  }
  return starts;
}

/** Takes the inputs' .eh_frame sections out of the chunks, and returns what replaces them. */
export function mergeFrames(context: LinkContext): Chunk[] {
  const isFrames = (chunk: Chunk): chunk is InputSection => chunk instanceof InputSection && isFrameSection(chunk);
  const sections = context.chunks.filter(isFrames);
  if (sections.length === 0) return [];
  context.chunks = context.chunks.filter((chunk) => !isFrames(chunk));
  return [new FrameChunk(sections)];
}
